"""A condition in the prose beside a display: "for $i ≠ j$ we have", or "whenever $t > 0$"."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from verify.claims.obligation import Obligation
from verify.read.context.scope import Scope
from verify.read.elaborate.claims import read_link
from verify.read.errors import Unreadable
from verify.read.formats.blocks import Formula
from verify.read.syntax.bounds import states_a_range
from verify.read.syntax.clauses import Clause
from verify.read.syntax.links import Link
from verify.terms import ShapeError

NEAR = 3  # lines: a blank one and a delimiter may stand between


@dataclass
class Surroundings:
    """The latest display, and the inline conditions since."""

    display: Formula | None = None
    links: dict[int, Link] = field(default_factory=dict)  # by the place of their obligations
    own: list[Clause] = field(default_factory=list)
    waiting: list[tuple[Formula, Clause]] = field(default_factory=list)

    def meet(self, formula: Formula, links: dict[int, Link], scope: Scope, found: list[Obligation | None]) -> None:
        if formula.display:
            self.display, self.links = formula, links
            self.own = [clause for inline, clause in self.waiting if _is_near(inline, formula)]
            self.waiting = []
        else:
            stated = [Clause("condition", link.tokens) for link in links.values() if states_a_range(link.tokens)]
            self.waiting += [(formula, clause) for clause in stated]
            if not stated or self.display is None or not _is_near(self.display, formula):
                return
            self.own += stated
        for place, link in self.links.items():
            known, added = found[place], (*link.reasons, *self.own)
            if added and known is not None and known.claim is not None and not (known.erratum or known.settled):
                with suppress(Unreadable, ShapeError, RecursionError):
                    narrower = read_link(replace(link, conditions=(*link.conditions, *added)), scope).claim
                    found[place] = known if narrower is known.claim else replace(known, narrower=narrower)


def _is_near(first: Formula, second: Formula) -> bool:
    return first.span[:2] == second.span[:2] and second.span.line - first.span.end_line <= NEAR
