"""Opening a document of any format."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from verify.claims.settings import STANDARD_STREAM, SUFFIXES
from verify.read import size_limits as limits
from verify.read.errors import DocumentError
from verify.read.formats.blocks import Anchor, Block, Span
from verify.read.formats.configuration import take_configuration
from verify.read.formats.latex import read_latex
from verify.read.formats.latex_root import root_of
from verify.read.formats.markdown import read_markdown
from verify.read.formats.markdown_blocks import FRONT_MATTER
from verify.read.formats.outline import outlined
from verify.read.formats.reading import Format, PlacedLine, Reading
from verify.read.formats.source import Source, read_text, with_plain_line_ends
from verify.read.tex.macros import built_in

AT = re.compile(r"at(?:\s+cell\s+(\d{1,9}),?)?(?:\s+line\s+(\d{1,9}))?\s*:?\s*")
FORMATS: dict[str, Format] = {".tex": "latex", "latex": "latex", ".rst": "rst", "rst": "rst"}
RAW_CELLS = {"text/latex": "latex", "text/markdown": "", "text/restructuredtext": "rst", "text/html": "html"}
RAW_CELLS |= {"text/x-rst": "rst"}
COLAB_TEXT = re.compile(r"(?m)^[ \t]*#[ ]?@markdown\b")
END = Anchor(sys.maxsize, 0)


def _read_rst(reading: Reading, source: Source) -> None:
    from verify.read.formats.rst import read_rst  # docutils is slow to import

    read_rst(reading, source)


READERS: dict[Format, Callable[[Reading, Source], None]] = {
    "latex": read_latex,
    "markdown": read_markdown,
    "rst": _read_rst,
}


def read_blocks(path: Path, context: Path | None = None) -> list[Block]:
    """The blocks of a document, among them the lines of its context file. Raises `DocumentError`."""
    suffix = path.suffix.lower()
    if path != STANDARD_STREAM and os.path.isdir(path):  # noqa: PTH112 - this one never raises
        raise DocumentError(f"{path}: cannot open the folder, so what it holds was not checked")
    if suffix not in SUFFIXES and path != STANDARD_STREAM:
        raise DocumentError(f"{path}: not a document; the formats are {', '.join(SUFFIXES)}")
    lines = _context_file(context) if context else []
    sources = _markdown_cells(path) if suffix == ".ipynb" else [Source(read_text(path), path)]
    root = root_of(sources[0]) if suffix == ".tex" else None
    reading = Reading(path, root[0] if root else built_in(), READERS, lines)
    if root:
        reading.folder = root[1]
    elif suffix not in (".tex", ".txt"):
        take_configuration(reading)
    for source in sources:
        reading.break_paragraph()
        READERS[FORMATS.get(source.shown_as or suffix, "markdown")](reading, reading.add(source))
    reading.reach(END)
    return outlined(reading.events)


def formula_blocks(formula: str, context: str = "") -> list[Block]:
    """Context lines and one display, which are in no file."""
    reading, source = Reading(Path(), built_in(), READERS), Source(formula, Path())
    for number, line in enumerate(context.split("\n"), 1):
        reading.context_line(source, Span("", None, number, 1, number, len(line) + 1), line)
    reading.formula(source, source.span(0, len(formula)), reading.alone(formula), True)
    return outlined(reading.events)


def _context_file(path: Path) -> list[PlacedLine]:
    anchor, found = Anchor(1, 0), []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not re.match(r"\s*at\s", line):
            found.append(PlacedLine(anchor, Span(str(path), None, number, 1, number, len(line) + 1), line))
        elif (at := AT.fullmatch(line.strip())) and any(at.groups()):
            anchor = Anchor(int(at[1] or anchor.cell), int(at[2] or 0))
        else:
            raise DocumentError(f"{path}:{number}: expected `at line N`, or `at cell C line N` for a notebook")
    return sorted(found, key=lambda line: line.anchor)


def _markdown_cells(path: Path) -> list[Source]:
    """All are measured before any is parsed."""
    cells = list(_cells(path))
    if sum(len(cell.text) for cell in cells) > limits.FILE_BYTES:
        raise DocumentError(f"{path}: its Markdown is larger than the limit of {limits.FILE_BYTES // 10**6} MB")
    return cells


def _typeset(cell: dict[str, object]) -> tuple[object, str] | None:
    """The source of a cell that is shown as text, and how: by its type, its first line or its format."""
    lines, metadata = cell.get("source"), cell.get("metadata")
    if cell["cell_type"] == "markdown":
        return lines, ""
    text = "".join(map(str, lines)) if isinstance(lines, list) else str(lines)
    if cell["cell_type"] == "code" and COLAB_TEXT.search(text):
        found = map(COLAB_TEXT.match, text.split("\n"))
        return "\n".join(" " * each.end() + each.string[each.end() :] if each else "" for each in found), "html"
    if cell["cell_type"] == "code":  # MathJax is given %%latex as it is given HTML
        magic = re.match(r"(\s*)%(?:%(latex|html|HTML)|%markdown|%?md)\b", text)
        return (magic[1] + text[magic.end() :], "html" * bool(magic[2])) if magic else None
    formats = [metadata.get(key) for key in ("format", "raw_mimetype")] if isinstance(metadata, dict) else []
    known = next((shown_as for name, shown_as in RAW_CELLS.items() if name in formats), None)
    return (lines, known or "") if known is not None or FRONT_MATTER.fullmatch(text) else None


def _cells(path: Path) -> Iterator[Source]:
    try:
        notebook = json.loads(read_text(path, limits.NOTEBOOK_BYTES))
    except json.JSONDecodeError as error:
        raise DocumentError(f"{path}:{error.lineno}: the notebook is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise DocumentError(f"{path}: the notebook's JSON is nested too deeply or has too long a number") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise DocumentError(f'{path}: the notebook has no list of "cells"; it must be in format version 4')
    for number, cell in enumerate(cells, 1):
        if not isinstance(cell, dict) or cell.get("cell_type") not in ("markdown", "code", "raw"):
            raise DocumentError(f'{path}: cell {number} of the notebook has no "cell_type" of markdown, code or raw')
        if typeset := _typeset(cell):
            lines, shown_as = typeset
            if not isinstance(lines, str | list) or not all(isinstance(line, str) for line in lines):
                raise DocumentError(f'{path}: the "source" of cell {number} of the notebook is not text')
            text = with_plain_line_ends("".join(lines)).encode(errors="replace").decode()
            filled = metadata.get("variables") if isinstance(metadata := cell.get("metadata"), dict) else None
            variables = frozenset(map(str.strip, filled if isinstance(filled, dict) else ()))
            yield Source(text, path, number, shown_as=shown_as, variables=variables)
