"""From the pieces of a document to its formulas: macros are written out, and broken displays put together."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from verify.read import vocabulary as v
from verify.read.clauses import has_relation
from verify.read.errors import Unreadable
from verify.read.files import Place
from verify.read.macros import Macros
from verify.read.pieces import Piece
from verify.read.spelling import standardized
from verify.read.tokens import Token, Tokens, tokenize

SOURCE_LENGTH = 2_000


@dataclass
class Formula:
    piece: Piece
    tokens: list[Token]
    error: str = ""  # why it has no tokens
    written: dict[int, str] = field(default_factory=dict)  # by line
    inside: deque[tuple[int, Piece]] = field(default_factory=deque)  # context lines, each from a line of it on

    def source(self, tokens: Tokens) -> str:
        lines = sorted({token.line for token in tokens} & self.written.keys())
        return "\n".join(self.written[line][:SOURCE_LENGTH] for line in lines)


def formulas(placed: Iterable[tuple[Place, Piece]], macros: Macros) -> Iterator[Formula | Piece]:
    """The formulas and the context lines, in order."""
    waiting: Formula | None = None  # the next piece may be part of it
    end: Place = (0, 0)
    for place, piece in placed:
        if waiting and piece.kind == "directive" and (line := _line_within(waiting, end, piece, place)):
            waiting.inside.append((line, piece))
            continue
        if waiting and piece.kind != "display":
            yield waiting
            waiting = None
        if piece.kind == "directive":
            yield piece
            continue
        formula = _formula(piece, macros)
        if waiting and _goes_on(waiting, formula):
            waiting.tokens += [formula.tokens[0].saying(v.ROW), *formula.tokens]
            waiting.written |= formula.written
        elif piece.kind != "macros":
            yield from [waiting] if waiting else []
            waiting = formula
        end = place[0], place[1] + piece.text.count("\n")
    yield from [waiting] if waiting else []


def _formula(piece: Piece, macros: Macros) -> Formula:
    if piece.kind == "problem":
        return Formula(replace(piece, text=""), [], piece.text)
    try:
        tokens = standardized(macros.expand(tokenize(piece.text, piece.line, piece.column)))
    except Unreadable as error:
        return Formula(piece, [], str(error))
    return Formula(piece, tokens, written=dict(enumerate(piece.text.split("\n"), piece.line)))


def _line_within(formula: Formula, end: Place, directive: Piece, place: Place) -> int | None:
    """The line of the formula from which a context line holds, if it holds from within it."""
    if directive.from_context_file:
        return place[1] if place <= end else None
    last = formula.piece.line + formula.piece.text.count("\n")
    same_text = (directive.file, directive.cell) == (formula.piece.file, formula.piece.cell)
    return directive.line + 1 if same_text and formula.piece.line <= directive.line < last else None


def _goes_on(above: Formula, below: Formula) -> bool:
    """Whether a display is the rest of a side of the one before it, or follows from it."""
    first = next((token.text for token in below.tokens if token.text not in ("&", v.GAP)), "")
    if not above.tokens or any(getattr(above.piece, f) != getattr(below.piece, f) for f in ("kind", "file", "cell")):
        return False
    return first in v.PRODUCTS | v.CONNECTIVES | {"+"} or (first == "-" and not has_relation(below.tokens))
