"""The document itself, with each result marked where its author wrote the link."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from verify.claims.document import Cell, Document, Piece, Sign
from verify.claims.result import Result
from verify.report.html.mathml import mathml, slot


@dataclass
class Marks:
    """The results of one piece."""

    on_signs: dict[int, Result] = field(default_factory=dict)  # by the sign's identity: a macro's share one place
    after: list[Result] = field(default_factory=list)  # those that no one sign stands for

    @property
    def results(self) -> list[Result]:
        return [*self.on_signs.values(), *self.after]

    def typeset(self, cell: Cell, display: bool, mark: Callable[[Result, str], Markup]) -> Markup:
        """`mark` makes the link for a result and its sign."""
        latex, slots = "", list[Markup]()
        for part in cell:
            if isinstance(part, Sign) and id(part) in self.on_signs:
                latex += slot(len(slots))
                slots.append(mark(self.on_signs[id(part)], mathml(part.latex).striptags()))
            else:
                latex += f"{part.latex} " if isinstance(part, Sign) else part
        typeset = mathml(latex, tuple(slots), display) if latex.strip() else Markup()
        return typeset if all(each in typeset for each in slots) else typeset + Markup(" ").join(slots)


def placed(documents: Sequence[Document], results: Sequence[Result]) -> Mapping[Piece, Marks]:
    """Each result goes to the last formula or context line that starts no later than its link ends."""
    marks: dict[Piece, Marks] = defaultdict(Marks)
    left = [result for result in results if result.origin == "document"]
    for document in documents:
        pieces = defaultdict(list)
        for piece in (each for paragraph in document.paragraphs for each in paragraph.pieces if each.kind != "prose"):
            pieces[piece.file, piece.cell].append(piece)
        for beside in pieces.values():
            beside.sort(key=lambda piece: piece.span)
        for result in left:
            # A file that two documents include has results in each, whose ids start with that document.
            if (beside := pieces.get((result.file, result.cell), [])) and result.id.startswith(f"{document.file}:"):
                _place(result, beside, marks)
    return marks


def _place(result: Result, pieces: Sequence[Piece], marks: Mapping[Piece, Marks]) -> None:
    start, end = (result.span[:2], result.span[2:]) if result.span else ((result.line, 0), (result.line + 1, 0))
    first, last = (max(bisect_right(pieces, at, key=lambda piece: piece.span[:2]) - 1, 0) for at in (start, end))
    # A link may go on from an earlier formula, or into a later one.
    touched = [piece for piece in pieces[first : last + 1] if piece.span[:2] < end] or [pieces[first]]
    signs = [
        (piece, sign)
        for piece in touched
        for row in piece.rows
        for cell in row
        for sign in cell
        if isinstance(sign, Sign) and start <= (sign.line, sign.column) < end and id(sign) not in marks[piece].on_signs
    ]
    if len({(sign.line, sign.column) for _, sign in signs}) == 1:
        piece, sign = signs[0]
        marks[piece].on_signs[id(sign)] = result
    else:
        marks[min(touched, key=lambda piece: (piece.span.end_line < result.line, piece.span))].after.append(result)
