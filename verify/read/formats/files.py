"""Opening a document of any format, with the files that it includes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from heapq import merge
from pathlib import Path
from typing import TypeAlias

from verify.claims.settings import SUFFIXES
from verify.read import size_limits as limits
from verify.read.errors import DocumentError, Unreadable
from verify.read.formats.blocks import Anchor, Block, ContextLine, Formula, Problem, Span
from verify.read.formats.latex import tex_pieces
from verify.read.formats.markdown import markdown_pieces
from verify.read.formats.source import Piece, Source
from verify.read.tex.macros import Macros
from verify.read.tex.tokens import Token, tokenize

Place: TypeAlias = tuple[int, int]  # the cell (1 outside notebooks) and the line
AT = re.compile(r"at(?:\s+cell\s+(\d{1,9}),?)?(?:\s+line\s+(\d{1,9}))?\s*:?\s*")


def read_text(path: Path, most: int = limits.FILE_BYTES) -> str:
    try:
        if path.stat().st_size > most:
            raise DocumentError(f"{path}: the file is larger than the limit of {most // 10**6} MB")
        if not path.is_file():
            raise DocumentError(f"{path}: this is not a file")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DocumentError(f"{path}: cannot open the file: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line, byte = error.object.count(b"\n", 0, error.start) + 1, error.object[error.start]
        raise DocumentError(f"{path}:{line}: the file is not UTF-8 (byte 0x{byte:02x}); save it as UTF-8") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise DocumentError(f"{path}:{line}: the file is not UTF-8 text (it has a zero byte); save it as UTF-8")
    return text


def read_blocks(path: Path, context: Path | None = None) -> list[Block]:
    """The blocks of a document, among them the lines of its context file. Raises `DocumentError`."""
    placed = merge(context_pieces(context) if context else [], document_pieces(path), key=lambda each: each[0])
    return list(_blocks(placed))


def formula_blocks(formula: str, context: str = "") -> list[Block]:
    """Context lines and one display, which are in no file."""
    pieces = [Piece("directive", line, "", None, number) for number, line in enumerate(context.split("\n"), 1)]
    return list(_blocks(((1, 0), piece) for piece in [*pieces, Piece("display", formula, "", None, 1)]))


def _blocks(placed: Iterable[tuple[Place, Piece]]) -> Iterator[Block]:
    macros, last = Macros(), None
    for place, piece in placed:
        text, anchor = piece.text, Anchor(*place)
        end_column = len(text) - text.rfind("\n") if "\n" in text else piece.column + len(text)
        span = Span(piece.file, piece.cell, piece.line, piece.column, piece.line + text.count("\n"), end_column)
        if piece.kind == "problem":
            yield Problem(span=span, anchor=anchor, cause=text)
            continue
        tokens, error = list[Token](), ""
        written = text.replace("$", " ") if piece.kind == "directive" else text
        try:
            tokens = macros.expand(tokenize(written, piece.line, piece.column))
        except Unreadable as cause:
            error = str(cause)
        if piece.kind == "directive" and (tokens or error) and text.lstrip()[:1] != "#":
            inside = _line_within(last, piece, anchor) if last else None
            yield ContextLine(
                span=span,
                anchor=anchor,
                text=text,
                macros=macros.snapshot(),
                from_context_file=piece.from_context_file,
                inside=inside,
            )
        elif piece.kind in ("display", "inline"):
            last = Formula(
                span=span,
                anchor=anchor,
                display=piece.kind == "display",
                tokens=tuple(tokens),
                source=text,
                error=error,
            )
            yield last


def _line_within(formula: Formula, line: Piece, anchor: Anchor) -> int | None:
    span = formula.span
    if line.from_context_file:
        return anchor.line if anchor <= (formula.anchor.cell, formula.anchor.line + span.end_line - span.line) else None
    same_text = (line.file, line.cell) == (span.file, span.cell)
    return line.line + 1 if same_text and span.line <= line.line < span.end_line else None


def document_pieces(path: Path) -> Iterator[tuple[Place, Piece]]:
    """Each piece with its place in this file, which for an included piece is where it is included."""
    if path.suffix.lower() not in SUFFIXES:
        raise DocumentError(f"{path}: not a document; the formats are {', '.join(SUFFIXES)}")
    return _Inclusion(path).pieces(path, ())


def context_pieces(path: Path) -> list[tuple[Place, Piece]]:
    """The lines of a context file, each with the place in the document from which it holds."""
    place, found = (1, 0), []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not re.match(r"\s*at\s", line):
            found.append((place, Piece("directive", line, str(path), None, number, from_context_file=True)))
        elif (at := AT.fullmatch(line.strip())) and any(at.groups()):
            place = int(at[1] or place[0]), int(at[2] or 0)
        else:
            raise DocumentError(f"{path}:{number}: expected `at line N`, or `at cell C line N` for a notebook")
    return sorted(found, key=lambda placed: placed[0])


def _markdown_cells(path: Path) -> Iterator[Source]:
    try:
        notebook = json.loads(read_text(path, limits.NOTEBOOK_BYTES))
    except json.JSONDecodeError as error:
        raise DocumentError(f"{path}:{error.lineno}: the notebook is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise DocumentError(f"{path}: the notebook's JSON is nested too deeply or has too long a number") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise DocumentError(f'{path}: the notebook has no list of "cells"; it must be in format version 4')
    size = 0
    for number, cell in enumerate(cells, 1):
        if not isinstance(cell, dict) or cell.get("cell_type") not in ("markdown", "code", "raw"):
            raise DocumentError(f'{path}: cell {number} of the notebook has no "cell_type" of markdown, code or raw')
        if cell["cell_type"] == "markdown":
            lines = cell.get("source")
            if not isinstance(lines, str | list) or not all(isinstance(line, str) for line in lines):
                raise DocumentError(f'{path}: the "source" of cell {number} of the notebook is not text')
            text = re.sub("\r\n?", "\n", "".join(lines)).encode(errors="replace").decode()
            if (size := size + len(text)) > limits.FILE_BYTES:
                raise DocumentError(f"{path}: its Markdown is larger than the limit of {limits.FILE_BYTES // 10**6} MB")
            yield Source(text, str(path), number)


class _Inclusion:
    """A document, read through its includes."""

    def __init__(self, root: Path) -> None:
        self.root, self.files, self.size = root, 0, 0
        self.shorthands: dict[str, str] = {}

    def pieces(self, path: Path, within: tuple[Path, ...]) -> Iterator[tuple[Place, Piece]]:
        suffix, within = path.suffix.lower(), (*within, path.resolve())
        self.files += 1
        for source in _markdown_cells(path) if suffix == ".ipynb" else [Source(read_text(path), str(path))]:
            self.size += len(source.text)
            if self.files > limits.INCLUDED_FILES or self.size > limits.INCLUDED_BYTES or len(within) > limits.NESTING:
                raise DocumentError(f"{self.root}: it includes more files or more text than the limits allow")
            is_tex = suffix == ".tex" or suffix not in SUFFIXES
            found = tex_pieces(source, self.shorthands) if is_tex else markdown_pieces(source, plain=suffix == ".txt")
            for piece in found:
                place = piece.cell or 1, piece.line
                if piece.kind == "include":
                    yield from ((place, each) for each in self.included(piece, path, within))
                elif suffix != ".sty" or piece.kind == "macros":
                    yield place, piece

    def included(self, piece: Piece, parent: Path, within: tuple[Path, ...]) -> Iterator[Piece]:
        names = (piece.text + ".tex", piece.text) if len(piece.text) < 250 else ()
        options = (folder / name for folder in (self.root.parent, parent.parent) for name in names)
        found = next((option for option in options if option.is_file()), None)
        if found and found.resolve() not in within:
            yield from (each for _, each in self.pieces(found, within))
        elif not piece.text.endswith(".sty"):  # a package that is not beside the document is an installed one
            cause = "includes itself" if found else "was not found, so its formulas and macros are missing"
            yield replace(piece, kind="problem", text=f"the file {piece.text} {cause}")
