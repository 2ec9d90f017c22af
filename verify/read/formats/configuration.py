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
from verify.read.formats.captions import STRING
from verify.read.formats.page import Page
from verify.read.formats.reading import Reading, first_file
from verify.read.formats.source import Source, read_text
from verify.read.tex.macros import DEFINER

YAML_FILES = ("_config.yml", "myst.yml", "_quarto.yml", "_metadata.yml", "_output.yml", "mkdocs.yml")
LEVELS = 6  # of folders, from the page's own upwards
TABLES = ("macros", "Macros", "math", "katex_macros")
HEADERS = ("include-in-header", "include-before-body", "in_header", "before_body")
SCRIPTS = {"extra_javascript": "docs", "html_js_files": "_static"}  # with the folder that they count from
OUTPUTS = ("format", "output")
SCRIPT_TABLE = re.compile(r"""\b[Mm]acros["']?\s*:\s*\{""")
GAP = r"(?:[\s,]|//[^\n]*|/\*(?s:.*?)\*/)*+"
SCRIPT_ENTRY = re.compile(
    rf"""{GAP}["']?\\*(?P<name>\w+)["']?\s*:\s*(?P<list>\[\s*)?(?P<body>{STRING}|(?:String\.raw)?`[^`$]*`)
    (?(list)(?:\s*,\s*(?P<count>\d)(?:\s*,\s*(?P<default>{STRING}))?)?\s*\])(?=\s*(?:[,}}]|/[/*]))""",
    re.VERBOSE,
)
OTHER_ENTRY = re.compile(rf"{GAP}(?:{STRING}|`[^`]*`|\[(?:{STRING}|[^\]])*+\]|[^,{{}}\[\"'`])++")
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


def take_script(reading: Reading, text: str) -> None:
    """The table of macros in the JavaScript that sets up MathJax or KaTeX, as far as it holds plain strings."""
    for table in SCRIPT_TABLE.finditer(text):
        place = table.end()
        while entry := SCRIPT_ENTRY.match(text, place) or OTHER_ENTRY.match(text, place):
            if entry.re is SCRIPT_ENTRY:
                parts = filter(None, entry.group("body", "count", "default"))
                reading.alone(_definition(entry["name"], list(map(_script_value, parts))))
            place = entry.end()


def _script_value(literal: str) -> str:
    if literal.startswith("String.raw"):
        return literal.split("`")[1]
    return literal if literal.isdecimal() else re.sub(r"\\(.)", r"\1", literal[1:-1])


def _yaml(text: str) -> object:
    """Strings, lists and tables alone: no tag is obeyed."""
    return (
        yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        if re.search(r"\\|header|body|[Mm]acros|physics|extra_javascript|metadata-file", text)
        else None
    )


def _python_values(text: str) -> object:
    """The literals that Sphinx's conf.py assigns. It is never run."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)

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
        return None

    def name(node: ast.Assign | ast.AugAssign) -> str:
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        return str(value(target.slice)) if isinstance(target, ast.Subscript) else getattr(target, "id", "")

    return [{name(node): value(node.value)} for node in ast.walk(tree) if isinstance(node, ast.Assign | ast.AugAssign)]


def _take(reading: Reading, settings: object, folder: Path) -> None:
    """Where there are several formats of output, each may have definitions of its own."""
    table = dict(settings) if isinstance(settings, dict) else {"": settings}
    outputs = [table.pop(key) for key in OUTPUTS if isinstance(listed := table.get(key), dict) and len(listed) > 1]
    for key, name in _entries("", table, set()):
        if key.startswith("metadata-file") and isinstance(name, str):
            with suppress(DocumentError):
                _take_entries(reading, _yaml(read_text(folder / name)), folder)
    _take_entries(reading, table, folder)
    reading.open_choice()
    try:
        _take_entries(reading, outputs, folder)
    finally:
        reading.close_choice()


def _take_entries(reading: Reading, settings: object, folder: Path) -> None:
    for key, value in _entries("", settings, set()):
        if key in SCRIPTS and isinstance(value, str):
            with suppress(DocumentError):
                if path := first_file([folder / SCRIPTS[key] / value]):
                    take_script(reading, read_text(path))
        elif key in TABLES and isinstance(value, dict):
            for name, meaning in value.items():
                reading.alone(_definition(name, meaning))
        elif key in ("[+]", "packages", "load") and value in ("physics", "[tex]/physics"):
            reading.load_physics()
        elif isinstance(value, str) and re.search(rf"{DEFINER}|\\(?:usepackage|input)|{SCRIPT_TABLE.pattern}", value):
            _take_header(reading, value, folder / "header")
        elif key in (*HEADERS, "file") and isinstance(value, str) and value.endswith((".tex", ".sty", ".html", "md")):
            with suppress(DocumentError):
                above = folders_above(folder / "x") if value.startswith("/") else []  # from the project's root
                if path := first_file([folder / value, *(each / value.lstrip("/") for each in above)]):
                    _take_header(reading, read_text(path), path)


def _take_header(reading: Reading, text: str, path: Path) -> None:
    """LaTeX, or HTML, in whose tags % starts no comment."""
    take_script(reading, text)
    text = TAG.sub(" ", text)
    reading.readers["latex"](reading, reading.add(Source(text, path, is_package=True), is_file=False))


def _entries(key: str, value: object, seen: set[int]) -> Iterator[tuple[str, object]]:
    """An alias is followed once."""
    if id(value) not in seen:
        seen.add(id(value))
        yield key, value
        if isinstance(value, dict | list):
            for name, inner in value.items() if isinstance(value, dict) else ((key, each) for each in value):
                yield from _entries(name, inner, seen)


def _definition(name: str, meaning: object) -> str:
    """From MathJax's `[body, count, default]`, or from a body alone, whose arguments are those that it uses."""
    meaning = meaning.get("macro") if isinstance(meaning, dict) else meaning
    parts = meaning if isinstance(meaning, list) else [meaning]
    if not parts or not all(isinstance(part, str) for part in parts) or not re.fullmatch(r"\\?[A-Za-z]+", name):
        return ""
    count = parts[1] if parts[1:] else max(re.findall(r"#(\d)", str(parts[0])), default="0")
    default = "".join(f"[{each}]" for each in parts[2:3])
    return "\\newcommand\\" + f"{name.lstrip(chr(92))}[{count}]{default}{{{parts[0]}}}"
