"""A condition in the prose beside a display: "for $i ≠ j$ we have", or "whenever $t > 0$"."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from verify.claims.obligation import Obligation
from verify.read.chains import Link, states_a_range
from verify.read.claims import read_link
from verify.read.clauses import Clause
from verify.read.errors import Unreadable
from verify.read.pieces import Piece
from verify.read.scope import Scope
from verify.terms import ShapeError

NEAR = 3  # lines: a blank one and a delimiter may stand between


@dataclass
class Surroundings:
    """The latest display, and the inline conditions since."""

    display: Piece | None = None
    links: dict[int, Link] = field(default_factory=dict)  # by the place of their obligations
    own: list[Clause] = field(default_factory=list)
    waiting: list[tuple[Piece, Clause]] = field(default_factory=list)

    def meet(self, piece: Piece, links: dict[int, Link], scope: Scope, found: list[Obligation | None]) -> None:
        if piece.kind == "display":
            self.display, self.links = piece, links
            self.own = [clause for inline, clause in self.waiting if _is_near(inline, piece)]
            self.waiting = []
        else:
            stated = [Clause("condition", link.tokens) for link in links.values() if states_a_range(link.tokens)]
            self.waiting += [(piece, clause) for clause in stated]
            if not stated or self.display is None or not _is_near(self.display, piece):
                return
            self.own += stated
        for place, link in self.links.items() if self.own else ():
            if (known := found[place]) is not None and known.claim is not None and not known.erratum:
                with suppress(Unreadable, ShapeError, RecursionError):
                    narrower = read_link(replace(link, conditions=(*link.conditions, *self.own)), scope).claim
                    found[place] = known if narrower is known.claim else replace(known, narrower=narrower)


def _is_near(first: Piece, second: Piece) -> bool:
    end = first.line + first.text.count("\n")
    return (first.file, first.cell) == (second.file, second.cell) and second.line - end <= NEAR
