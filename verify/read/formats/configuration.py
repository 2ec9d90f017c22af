"""Macros that stand outside the text: in front matter, and in the configuration of a book or a site."""

from __future__ import annotations

import ast
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import yaml

from verify.read.errors import DocumentError
from verify.read.formats.page import Page
from verify.read.formats.reading import Reading, first_file
from verify.read.formats.scripts import TABLE, take_linked_scripts, take_macro, take_script_file, take_settings
from verify.read.formats.source import Source, read_text
from verify.read.tex.macros import DEFINER

YAML_FILES = ("_config.yml", "myst.yml", "_quarto.yml", "_metadata.yml", "_output.yml", "mkdocs.yml")
LEVELS = 6  # of folders, from the page's own upwards
TABLES = ("macros", "Macros", "math", "katex_macros")
HEADERS = ("include-in-header", "include-before-body", "in_header", "before_body")
FOOTERS = ("include-after-body", "after_body")
SCRIPTS = ("extra_javascript", "html_js_files", "add_js_file", "mathjax_config_path")
SCRIPT_FOLDERS = ("docs", "_static", "static")
OUTPUTS = ("format", "output")
TAG = re.compile(r"</?(?:div|span|p|script|link|meta)\b[^<>]*>|<style\b[^<]*")


def folders_above(path: Path) -> list[Path]:
    """The page's own is first. The search stops at the top of a repository."""
    folders = [path.parent]
    while len(folders) < LEVELS and not os.path.exists(folders[-1] / ".git"):  # noqa: PTH110 - this one never raises
        folders.append(folders[-1].parent if folders[-1].name not in ("", "..") else folders[-1] / "..")
    return folders


def is_jekyll_site(path: Path, front_matter: str) -> bool:
    if re.search(r"(?m)^(?:layout|permalink):", front_matter) or "_posts" in path.parts:
        return True
    found = first_file(folder / "_config.yml" for folder in folders_above(path))
    with suppress(DocumentError):
        return found is not None and bool(
            re.search("jekyll|kramdown|baseurl|(?m:^(?:remote_)?theme:)", read_text(found))
        )
    return False


def take_configuration(reading: Reading) -> None:
    """Those nearer to the page win."""
    for folder in reversed(folders_above(reading.path)):
        for name in (*YAML_FILES, "conf.py"):
            if path := first_file([folder / name]):
                with suppress(DocumentError, yaml.YAMLError, SyntaxError, ValueError, RecursionError, MemoryError):
                    text = read_text(path)
                    reading.sphinx = text if name == "conf.py" else reading.sphinx
                    _take(reading, _python_values(text) if name == "conf.py" else _yaml(text), folder)
    if (index := _bookdown_index(reading.path)) is not None:
        with suppress(DocumentError):
            other = Reading(index, reading.meanings.get, reading.readers)
            reading.readers["markdown"](other, other.add(Source(read_text(index), index)))
            for name, macro in other.meanings.defined().items():
                reading.meanings.define(name, macro)


def _bookdown_index(chapter: Path) -> Path | None:
    """The chapters of such a book are one text, which starts with this file."""
    index = first_file([chapter.parent / "index.Rmd"])
    is_chapter = chapter.suffix.lower() == ".rmd" and chapter.name != "index.Rmd"
    return index if is_chapter and first_file([chapter.parent / "_bookdown.yml"]) else None


def take_front_matter(page: Page, start: int, end: int) -> None:
    text = page.text[start:end]
    try:
        _take(page.reading, _yaml(text), page.source.path.parent)
    except (yaml.YAMLError, RecursionError):
        if re.search(DEFINER, text):
            page.problem(start, start, "the front matter is not valid YAML, so its macros are missing")


def _yaml(text: str) -> object:
    """Strings, lists and tables alone: no tag is obeyed."""
    return (
        yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        if re.search(r"\\|header|body|[Mm]acros|physics|extra_javascript|_js_files|metadata-file|extends", text)
        else None
    )


def _python_values(text: str) -> object:
    """The literals that Sphinx's conf.py assigns. It is never run."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
    assigned: list[dict[str, object]] = []
    tables: dict[str, dict[str, object]] = {}

    def value(node: ast.expr | None) -> object:
        match node:
            case ast.Dict(keys, values):
                return {str(value(key)): value(each) for key, each in zip(keys, values, strict=True)}
            case ast.Call(ast.Name("dict"), [], keywords):
                return {each.arg: value(each.value) for each in keywords if each.arg}
            case ast.List(items) | ast.Tuple(items):
                return [value(each) for each in items]
            case ast.Constant(constant):
                return str(constant)
            case ast.Name(name):
                return tables.get(name)
        return None

    for node in ast.walk(tree):
        match node:
            case ast.Assign([target, *_], given) | ast.AugAssign(target, _, given) | ast.AnnAssign(target, _, given):
                entry = value(given)
                while isinstance(target, ast.Subscript):
                    entry, target = {str(value(target.slice)): entry}, target.value
                assigned.append({(name := getattr(target, "id", "")): entry})
                if isinstance(entry, dict):
                    tables.setdefault(name, {}).update(entry)
            case ast.Call(ast.Attribute(_, "add_js_file"), arguments):
                assigned.append({"add_js_file": [value(each) for each in arguments]})
    return assigned


def _take(reading: Reading, settings: object, folder: Path) -> None:
    """Where there are several formats of output, each may have definitions of its own."""
    table = dict(settings) if isinstance(settings, dict) else {"": settings}
    outputs = [table.pop(key) for key in OUTPUTS if isinstance(listed := table.get(key), dict) and len(listed) > 1]
    for key, name in _entries("", table, set()):
        if key.startswith(("metadata-file", "extends")) and isinstance(name, str):
            with suppress(DocumentError):
                _take_entries(reading, _yaml(read_text(folder / name)), folder)
    _take_entries(reading, table, folder)
    reading.open_choice()
    try:
        _take_entries(reading, outputs, folder)
    finally:
        reading.close_choice()


def _take_entries(reading: Reading, settings: object, folder: Path) -> None:
    preambles = []
    for key, value in _entries("", settings, set()):
        if key in SCRIPTS and isinstance(name := value.get("path") if isinstance(value, dict) else value, str):
            take_script_file(reading, (folder / each / name for each in SCRIPT_FOLDERS))
        elif key.endswith("preamble") and isinstance(value, str):
            preambles.append(value)
        elif key in TABLES and isinstance(value, dict):
            for name, meaning in value.items():
                take_macro(reading, name, meaning)
        elif key in ("[+]", "packages", "load") and value in ("physics", "[tex]/physics"):
            reading.load_physics()
        elif isinstance(value, str) and re.search(rf"{DEFINER}|\\(?:usepackage|input)|{TABLE.pattern}", value):
            _take_header(reading, value, folder / "header")
        if isinstance(value, str):
            for name in _headers(key, value):
                above = folders_above(folder / "x") if name.startswith("/") else []  # from the project's root
                with suppress(DocumentError):
                    if path := first_file([folder / name, *(each / name.lstrip("/") for each in above)]):
                        _take_header(reading, read_text(path), path)
    for text in preambles:
        take_latex_only(reading, text, folder / "header")


def take_latex_only(reading: Reading, text: str, path: Path) -> None:
    """Its macros must agree with those of the other outputs."""
    reading.open_choice()
    try:
        _take_header(reading, text, path)
    finally:
        reading.close_choice()


def _headers(key: str, value: str) -> list[str]:
    """The files that a setting brings to every page."""
    if key == "rst_prolog":
        return re.findall(r"\.\. include:: *(\S+)", value)
    if key == "templates_path":
        return [f"{value}/layout.html"]
    is_header = key in (*HEADERS, "file") and value.endswith((".tex", ".sty", ".html", "md"))
    return [value] if is_header or (key in FOOTERS and value.endswith(".html")) else []


def _take_header(reading: Reading, text: str, path: Path) -> None:
    """LaTeX, or HTML, in whose tags % starts no comment."""
    take_settings(reading, text)
    take_linked_scripts(reading, text, folders_above(path))
    text = TAG.sub(" ", text)
    reading.readers["latex"](reading, reading.add(Source(text, path, is_package=True), is_file=False))


def _entries(key: str, value: object, seen: set[tuple[str, int]]) -> Iterator[tuple[str, object]]:
    """An alias is followed once for each key."""
    if (key, id(value)) not in seen:
        seen.add((key, id(value)))
        yield key, value
        if isinstance(value, dict | list):
            for name, inner in value.items() if isinstance(value, dict) else ((key, each) for each in value):
                yield from _entries(name, inner, seen)
