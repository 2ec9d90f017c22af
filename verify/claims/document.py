"""A document as its readers see it: what the reader hands to the report, beside the results."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from verify.claims.obligation import Span


@dataclass(frozen=True)
class Sign:
    """A relation outside all brackets, where a link can be marked."""

    latex: str
    line: int
    column: int


Cell: TypeAlias = tuple[str | Sign, ...]  # LaTeX, when joined
Row: TypeAlias = tuple[Cell, ...]  # one cell, or the two around the point at which rows are aligned


@dataclass(frozen=True, eq=False)
class Piece:
    """Some words, a formula, or a context line."""

    kind: Literal["prose", "inline", "display", "context"]
    file: str
    cell: int | None
    span: Span
    text: str  # of a formula, its source
    rows: tuple[Row, ...] = ()  # of a formula, with macros expanded; none if it cannot be typeset
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Paragraph:
    pieces: tuple[Piece, ...]
    level: int = 0  # of a heading, from 1
    part: str = ""  # the kind of theorem, proof or the like that it is in
    lead: str = ""  # the name of that part, if it starts here and the text does not say so


@dataclass(frozen=True)
class Document:
    file: str
    paragraphs: tuple[Paragraph, ...]
