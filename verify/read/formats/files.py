"""Opening a document of any format."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

from verify.claims.settings import STANDARD_STREAM, SUFFIXES
from verify.read.errors import DocumentError
from verify.read.formats.blocks import Anchor, Block, Span
from verify.read.formats.configuration import take_configuration
from verify.read.formats.latex import read_latex
from verify.read.formats.latex_root import root_of
from verify.read.formats.markdown import read_markdown
from verify.read.formats.notebook import NOT_SHOWN, cells_of, take_macros
from verify.read.formats.outline import outlined
from verify.read.formats.reading import Format, PlacedLine, Reading
from verify.read.formats.source import Source, read_text
from verify.read.tex.macros import built_in

AT = re.compile(r"at(?:\s+cell\s+(\d{1,9}),?)?(?:\s+line\s+(\d{1,9}))?\s*:?\s*")
FORMATS: dict[str, Format] = {".tex": "latex", "latex": "latex", ".rst": "rst", "rst": "rst"}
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
    sources = cells_of(path) if suffix == ".ipynb" else [Source(read_text(path), path)]
    root = root_of(sources[0]) if suffix == ".tex" else None
    reading = Reading(path, root[0] if root else built_in(), READERS, lines)
    if root:
        reading.folder = root[1]
    elif suffix not in (".tex", ".txt"):
        take_configuration(reading)
    # What code sets also holds for the cells above it, once they are shown again.
    for source in [*(each for each in sources if each.shown_as in ("javascript", "code")), *sources]:
        reading.break_paragraph()
        if source.shown_as in NOT_SHOWN:
            take_macros(reading, source)
        else:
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
