"""The cells of a notebook that are shown as text, and the macros that its other cells set."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path

from verify.read import size_limits as limits
from verify.read.errors import DocumentError
from verify.read.formats.configuration import take_latex_only
from verify.read.formats.markdown_blocks import FRONT_MATTER
from verify.read.formats.reading import Reading
from verify.read.formats.scripts import doubt_macros, take_script
from verify.read.formats.source import Source, read_text, with_plain_line_ends
from verify.read.tex.macros import DEFINER

RAW_CELLS = {"text/latex": "latex", "text/markdown": "", "text/restructuredtext": "rst", "text/html": "html"}
RAW_CELLS |= {"text/x-rst": "rst"}
COLAB_TEXT = re.compile(r"(?m)^[ \t]*#[ ]?@markdown\b")
JAVASCRIPT = re.compile(r"\s*%%(?:javascript|js)\b")
DISPLAYS = re.compile(r"(?i)\b(?:display_)?(?:latex|math|markdown|html|javascript)\(")
SETS_MACROS = re.compile(rf"{DEFINER}|[Mm]acro")
NOT_SHOWN = ("javascript", "code", "raw")


def take_macros(reading: Reading, cell: Source) -> None:
    """Of a cell that is not shown as text."""
    if cell.shown_as == "javascript":
        take_script(reading, cell.text)
    elif cell.shown_as == "code":
        doubt_macros(reading, cell.text)
    else:  # a raw cell is handed to LaTeX when the notebook is exported
        take_latex_only(reading, cell.text, cell.path)


def cells_of(path: Path) -> list[Source]:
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
    text = _joined(lines)
    if cell["cell_type"] == "code" and COLAB_TEXT.search(text):
        found = map(COLAB_TEXT.match, text.split("\n"))
        return "\n".join(" " * each.end() + each.string[each.end() :] if each else "" for each in found), "html"
    if cell["cell_type"] == "code":  # MathJax is given %%latex as it is given HTML
        magic = re.match(r"(\s*)%(?:%(latex|html|HTML)|%markdown|%?md)\b", text)
        return (magic[1] + text[magic.end() :], "html" * bool(magic[2])) if magic else None
    formats = [metadata.get(key) for key in ("format", "raw_mimetype")] if isinstance(metadata, dict) else []
    known = next((shown_as for name, shown_as in RAW_CELLS.items() if name in formats), None)
    return (lines, known or "") if known is not None or FRONT_MATTER.fullmatch(text) else None


def _not_shown(cell: dict[str, object]) -> tuple[object, str] | None:
    """What may set macros in any other cell: its source, and the text that it displayed when it was run."""
    text, outputs = _joined(cell.get("source")), cell.get("outputs")
    kind = "raw" if cell["cell_type"] == "raw" else "javascript" if JAVASCRIPT.match(text) else "code"
    if kind == "code":
        shown = [each.get("data") for each in outputs if isinstance(each, dict)] if isinstance(outputs, list) else []
        texts = [
            data.get(key, "") for data in shown if isinstance(data, dict) for key in ("text/latex", "text/markdown")
        ]
        text = "\n".join(filter(SETS_MACROS.search, [text if DISPLAYS.search(text) else "", *map(_joined, texts)]))
    return (text, kind) if SETS_MACROS.search(text) else None


def _joined(lines: object) -> str:
    return "".join(map(str, lines)) if isinstance(lines, list) else str(lines)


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
        if found := _typeset(cell) or _not_shown(cell):
            lines, shown_as = found
            if not isinstance(lines, str | list) or not all(isinstance(line, str) for line in lines):
                raise DocumentError(f'{path}: the "source" of cell {number} of the notebook is not text')
            text = with_plain_line_ends("".join(lines)).encode(errors="replace").decode()
            filled = metadata.get("variables") if isinstance(metadata := cell.get("metadata"), dict) else None
            variables = frozenset(map(str.strip, filled if isinstance(filled, dict) else ()))
            yield Source(text, path, number, shown_as=shown_as, variables=variables)
