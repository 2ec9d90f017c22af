"""Going through a document in order: context lines change the scope, and each link of a formula is an obligation."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from heapq import merge
from pathlib import Path

from verify.read import vocabulary as v
from verify.read.assumptions import assume
from verify.read.chains import Link, Step, links, steps
from verify.read.claims import read_link
from verify.read.clauses import Clause, has_relation, rows
from verify.read.definitions import define
from verify.read.directives import Marks, obey
from verify.read.errors import Mismatch, PastLimit, Undeclared, Unreadable
from verify.read.files import Place, context_pieces, document_pieces
from verify.read.macros import Macros
from verify.read.phrases import Phrase
from verify.read.pieces import Piece
from verify.read.scope import Entry, Scope
from verify.read.spelling import standardized
from verify.read.tokens import Token, tokenize
from verify.terms import Claim, Obligation, Prop, Rel, ShapeError, Term

SOURCE_LENGTH = 2_000
INLINE = "an inline formula may be a condition; mark it `claim` to have it tested"


def read_document(path: Path, context: Path | None = None) -> list[Obligation]:
    """One obligation for each link of each formula, and one for each context line that cannot be read."""
    placed = merge(context_pieces(context) if context else [], document_pieces(path), key=lambda each: each[0])
    return _Reader(str(path)).read(placed)


def read_claim(formula: str, context: str = "") -> Claim:
    """The claim of a formula with one relation, under context lines. Raises `Unreadable`."""
    pieces = [Piece("directive", line, "", None, number) for number, line in enumerate(context.split("\n"), 1)]
    found = _Reader("").read(((1, 0), piece) for piece in [*pieces, Piece("display", formula, "", None, 1)])
    for each in found:
        if each.claim is None:
            raise Unreadable(each.reason)
    if len(found) != 1 or found[0].claim is None:
        raise Unreadable(f"the formula states {len(found)} relations, not one")
    return found[0].claim


def read_term(formula: str, context: str = "") -> tuple[Term, tuple[Prop, ...]]:
    """An expression, and the hypotheses that bear on it. Raises `Unreadable`."""
    claim = read_claim(f"{formula} = 0", context)
    if not isinstance(claim.goal, Rel):
        raise Unreadable("the formula is not one expression")
    return claim.goal.left, claim.hypotheses


@dataclass
class Formula:
    piece: Piece
    tokens: list[Token]
    inside: deque[tuple[int, Piece]]  # the context lines between its rows, each with the line from which it holds


class _Reader:
    def __init__(self, root: str) -> None:
        self.root, self.macros, self.scope, self.marks = root, Macros(), Scope(), Marks()
        self.last: dict[str, Step | None] = {"display": None, "inline": None}
        self.lines: dict[Entry, Piece] = {}
        self.ids: Counter[str] = Counter()
        self.found: list[Obligation] = []

    def read(self, placed: Iterable[tuple[Place, Piece]]) -> list[Obligation]:
        waiting: Formula | None = None  # the next piece may be the rest of it
        end: Place = (0, 0)
        for place, piece in placed:
            if waiting and piece.kind == "directive" and _stands_inside(piece, place, waiting, end):
                waiting.inside.append((piece.line if piece.file == waiting.piece.file else place[1], piece))
                continue
            tokens = self.tokens(piece) if piece.kind in ("display", "inline", "macros") else []
            if waiting and isinstance(tokens, list) and _goes_on(waiting, piece, tokens):
                waiting.tokens += [tokens[0].saying(v.ROW), *tokens]
                continue
            if waiting:
                self.formula(waiting)
            waiting = None
            if isinstance(tokens, Unreadable) or piece.kind == "problem":
                self.unreadable(piece, str(tokens or piece.text))
            elif piece.kind == "directive":
                self.directive(piece)
            elif piece.kind != "macros":
                waiting, end = Formula(piece, tokens, deque()), (place[0], place[1] + piece.text.count("\n"))
        if waiting:
            self.formula(waiting)
        self.report_context()
        return self.found

    def tokens(self, piece: Piece) -> list[Token] | Unreadable:
        try:
            return standardized(self.macros.expand(tokenize(piece.text, piece.line, piece.column)))
        except Unreadable as error:
            return [] if piece.kind == "macros" else error

    def directive(self, piece: Piece) -> None:
        if not piece.text.strip() or piece.text.lstrip().startswith(("#", "%")):
            return
        phrase = Phrase(piece.text.replace("$", " "), piece.line, piece.column, self.macros)
        if phrase.text.lstrip().startswith("\\") and self.tokens(piece) == []:  # it only defines macros
            return
        known = len(self.scope.added)
        scope, self.marks = obey(phrase, self.scope, self.marks, f"the context line `{piece.text.strip()[:80]}`")
        self.lines |= dict.fromkeys(self.scope.added[known:], piece)
        if scope is not self.scope:
            self.report_context()
            self.scope, self.last = scope, dict.fromkeys(self.last)

    def report_context(self) -> None:
        unread = {self.lines[e]: s for e, s in self.scope.states() if e in self.lines and not e.was_read}
        for piece, state in unread.items():
            self.found.append(self.settled(piece, f"this context line is unreadable: {state}"))

    def settled(self, piece: Piece, reason: str) -> Obligation:
        return replace(self.obligation(piece, piece.line, piece.text), settled="open", reason=reason)

    def unreadable(self, piece: Piece, reason: str) -> None:
        words, self.marks = self.marks.words, Marks()
        self.last[piece.kind] = None
        found = replace(self.settled(piece, reason), erratum="erratum" in words, skipped="skip" in words)
        self.found.append(replace(found, expect="open") if piece.kind == "inline" and not words else found)

    def obligation(self, piece: Piece, line: int, source: str) -> Obligation:
        where = f"{piece.file}:{f'cell {piece.cell}:' if piece.cell else ''}{line}"
        where = where if piece.file == self.root else f"{self.root}:{where}"
        self.ids[where] += 1
        name = where if self.ids[where] == 1 else f"{where}#{self.ids[where]}"
        return Obligation(name, piece.file, line, None, piece.cell, source.strip()[:SOURCE_LENGTH], origin="document")

    def formula(self, formula: Formula) -> None:
        piece = formula.piece
        found = steps(rows(formula.tokens), self.last[piece.kind])
        if found:
            self.last["inline"] = self.last[piece.kind] = found[-1]
        stated = list(links(found))
        marks, on_row, row = self.marks, Marks(), 0
        self.marks = Marks() if stated else marks
        lines = piece.text.split("\n")
        for link in stated:
            if link.sign.line != row:
                while formula.inside and formula.inside[0][0] <= link.sign.line:
                    self.directive(formula.inside.popleft()[1])
                on_row, self.marks, row = self.marks, Marks(), link.sign.line
            span = [max(token.line - piece.line, 0) for token in (link.tokens[0], link.tokens[-1])]
            blank = self.obligation(piece, link.sign.line, "\n".join(lines[min(span) : max(span) + 1]))
            both = Marks(marks.words | on_row.words, marks.least or on_row.least)
            self.found.append(self.link(link, blank, both, piece.kind == "inline"))
        for _, line in formula.inside:
            self.directive(line)

    def link(self, link: Link, blank: Obligation, marks: Marks, inline: bool) -> Obligation:
        if "skip" in marks.words:
            return replace(blank, settled="open", reason="skipped by a context line", skipped=True)
        insisted = bool(marks.words & {"claim", "erratum"}) or marks.least is not None
        casual = inline and not insisted
        blank = replace(blank, erratum="erratum" in marks.words, expect="open" if casual else None)
        found = _read(link, self.scope, marks, blank, insisted, casual)
        if "given" not in marks.words:
            return found if isinstance(found, Obligation) else _unread(found, link, blank, casual)
        self.take_as_given(link, found, f"the given formula on line {blank.line}")
        claim = found.claim if isinstance(found, Obligation) else None
        return replace(blank, claim=claim, settled="given", reason="marked as given")

    def take_as_given(self, link: Link, found: Obligation | Unreadable, origin: str) -> None:
        """A given equation for a new name defines it. Any other given formula is assumed from here on."""
        if isinstance(found, Undeclared) and found.at == link.tokens[0] and not link.conditions:
            with suppress(Unreadable):
                return define(self.scope, link.tokens, (), origin)
        premises = [Clause("condition", tokens) for tokens in link.premises]
        assume(self.scope, link.tokens, [*link.conditions, *premises], origin, pointwise=False)
        return None


def _read(
    link: Link, scope: Scope, marks: Marks, blank: Obligation, insisted: bool, casual: bool
) -> Obligation | Unreadable:
    try:
        reading = read_link(link, scope, marks.least)
    except Unreadable as error:
        return error
    except ShapeError as error:
        return Unreadable(str(error), link.sign)
    except RecursionError:
        return PastLimit("the formula is nested too deeply", link.sign)
    found = replace(blank, claim=reading.claim, warnings=reading.warnings, least=reading.least)
    if casual:
        return replace(found, unless_proved="open", reason=INLINE)
    if link.condition_because and not insisted:
        return replace(found, unless_proved="given", reason=link.condition_because)
    return replace(found, unless_proved="open", reason=reading.doubts[0]) if reading.doubts else found


def _unread(error: Unreadable, link: Link, blank: Obligation, casual: bool) -> Obligation:
    if link.sign.text == v.DEFINED and not isinstance(error, PastLimit):
        return replace(blank, settled="given", reason="it is a definition")
    certain = isinstance(error, Mismatch) and not casual and not link.doubts
    return replace(blank, settled="ill-posed" if certain else "open", reason=str(error))


def _stands_inside(line: Piece, place: Place, formula: Formula, end: Place) -> bool:
    """Whether a context line holds from one of the formula's later rows."""
    if line.file == formula.piece.file:
        return line.cell == formula.piece.cell and line.line < formula.piece.line + formula.piece.text.count("\n")
    return place <= end and line.file.endswith(".tex") is False


def _goes_on(formula: Formula, piece: Piece, tokens: list[Token]) -> bool:
    """Whether a display is the rest of a side of the one before it."""
    shown: Iterator[Token] = (token for token in tokens if token.text not in ("&", v.GAP))
    first = next(shown, None)
    if first is None or (formula.piece.kind, formula.piece.file, formula.piece.cell) != (
        "display",
        piece.file,
        piece.cell,
    ):
        return False
    return piece.kind == "display" and (
        first.text in v.PRODUCTS | {"+"} or (first.text == "-" and not has_relation(tokens))
    )
