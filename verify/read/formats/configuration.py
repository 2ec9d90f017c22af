"""Macros that stand outside the text: in front matter, and in the configuration of a book or a site."""

from __future__ import annotations

import ast
import os
import re
import tomllib
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import yaml

from verify.read.errors import DocumentError
from verify.read.formats.page import Page
from verify.read.formats.reading import Reading, first_file
from verify.read.formats.scripts import TABLE, take_linked_scripts, take_macro, take_script_file, take_settings
from verify.read.formats.source import Source, read_text
from verify.read.formats.unfollowed import UNSHOWN
from verify.read.tex.macros import DEFINER

YAML_NAMES = ("_config", "myst", "_quarto", "_metadata", "_site", "_output", "mkdocs")
YAML_FILES = [f"{name}.{suffix}" for name in YAML_NAMES for suffix in ("yaml", "yml")]
HUGO_FILES = [
    f"{folder}{name}.{suffix}"
    for folder in ("", "config/_default/")
    for name in ("hugo", "config")
    for suffix in ("toml", "yaml", "yml")
]
SITE_SCRIPTS = [
    f"{name}.{suffix}"
    for name in ("docusaurus.config", "astro.config", "next.config", ".vitepress/config", ".vuepress/config")
    for suffix in ("js", "mjs", "ts", "mts")
]
MOST_TEMPLATES = 200  # in one folder and those below it
LEVELS = 6  # of folders, from the page's own upwards
TABLES = ("macros", "Macros", "math", "katex_macros")
HEADERS = ("include-in-header", "include-before-body", "in_header", "before_body")
FOOTERS = ("include-after-body", "after_body")
SCRIPTS = ("extra_javascript", "html_js_files", "add_js_file", "mathjax_config_path")
SCRIPT_FOLDERS = ("docs", "_static", "static")
OUTPUTS = ("format", "output")
ANY_FORMULA = re.compile(r"(?s)\$\$.+?\$\$|\$[^$]+\$|\\\(.{1,20000}?\\\)|\\\[.{1,20000}?\\\]")
MAY_MATTER = re.compile(
    r"\\|\$\$|header|body|[Mm]acros|physics|extra_javascript|_js_files|metadata-file|extends|custom_dir"
)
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
        with suppress(DocumentError, tomllib.TOMLDecodeError, RecursionError):
            _take_mdbook(reading, tomllib.loads(read_text(folder / "book.toml")), folder)
        _take_site(reading, folder)
    if (index := _bookdown_index(reading.path)) is not None:
        with suppress(DocumentError):
            other = Reading(index, reading.meanings.get, reading.readers)
            reading.readers["markdown"](other, other.add(Source(read_text(index), index)))
            for name, macro in other.meanings.defined().items():
                reading.meanings.define(name, macro)


def _take_site(reading: Reading, folder: Path) -> None:
    """Which of these files bear on the page is not known, so their macros must agree."""
    reading.open_choice("the settings of the site")
    try:
        for name in (*SITE_SCRIPTS, ".vscode/settings.json"):
            take_script_file(reading, [folder / name])
        if first_file(folder / name for name in HUGO_FILES):
            _take_layouts(reading, folder / "layouts", [folder / "static", folder / "assets"])
        if os.path.isdir(folder / ".obsidian"):  # noqa: PTH112 - this one never raises
            with suppress(DocumentError):
                _take_header(reading, read_text(folder / "preamble.sty"), folder / "preamble.sty")
    finally:
        reading.close_choice()


def _take_layouts(reading: Reading, layouts: Path, script_folders: list[Path]) -> None:
    """Any of them may be that of the page."""
    reading.open_choice("a template")
    try:
        with suppress(OSError):
            for path in sorted(islice(layouts.rglob("*.html"), MOST_TEMPLATES)):
                with suppress(DocumentError):
                    take_html(reading, read_text(path), script_folders)
    finally:
        reading.close_choice()


def _take_mdbook(reading: Reading, settings: object, folder: Path) -> None:
    """Its KaTeX has a file of lines such as `\\name:body`, and its MathJax is set up by a script or by the theme."""
    for key, name in [("theme", "theme"), *_entries("", settings, set())]:
        if key == "additional-js" and isinstance(name, str):
            take_script_file(reading, [folder / name])
        elif key == "macros" and isinstance(name, str):
            with suppress(DocumentError):
                for macro, body in re.findall(r"(?m)^(\\[A-Za-z]+)[ ]*:(.*)", read_text(folder / name)):
                    take_macro(reading, macro, body)
        elif key == "theme" and isinstance(name, str):
            for template in ("index", "head", "header"):
                with suppress(DocumentError):
                    take_html(reading, read_text(folder / name / f"{template}.hbs"), [folder, folder / "src"])


def take_html(reading: Reading, html: str, folders: list[Path]) -> None:
    """The macros that a template sets: in its scripts, in those that it links in these folders, and in its formulas."""
    take_settings(reading, html)
    take_linked_scripts(reading, html, folders)
    for formula in ANY_FORMULA.finditer(UNSHOWN.sub("", html)):
        if re.search(DEFINER, formula[0]):
            reading.alone(formula[0])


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
        elif re.search(r"(?m)^(?:\$\$|\\\[|\\begin)", text):
            page.problem(start, start, "the front matter is not valid YAML, and the display in it was not read")


def _yaml(text: str) -> object:
    """Strings, lists and tables alone: no tag is obeyed."""
    return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)) if MAY_MATTER.search(text) else None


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
    pages = [str(settings.get("docs_dir", "docs"))] if isinstance(settings, dict) else []
    for key, value in _entries("", settings, set()):
        if key in SCRIPTS and isinstance(name := value.get("path") if isinstance(value, dict) else value, str):
            take_script_file(reading, (folder / each / name for each in (*pages, *SCRIPT_FOLDERS)))
        elif key == "custom_dir" and isinstance(value, str):
            _take_layouts(reading, folder / value, [folder / each for each in (value, *pages)])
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
