"""The earlier steps that a link may follow from."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field

from verify.claims.obligation import InferredLine
from verify.read.formats.blocks import REFERENCE
from verify.read.infer.facts import Known, is_under
from verify.read.infer.sentences import Place
from verify.read.infer.symbols import Symbol
from verify.terms import Claim, Node

RECENT = 24  # steps that are looked at
MOST = 4  # that are handed on, beside those cited


@dataclass(frozen=True)
class Step:
    line: InferredLine
    place: Place
    symbols: frozenset[Symbol]
    count: int  # of the facts that were known by then


@dataclass
class Steps:
    recent: deque[Step] = field(default_factory=lambda: deque(maxlen=RECENT))
    labelled: dict[str, list[Step]] = field(default_factory=dict)

    def add(self, step: Step) -> None:
        self.recent.appendleft(step)
        labels = [each for each in step.place.formula.labels if each.line >= step.line.line]
        for label in labels[:1]:
            self.labelled.setdefault(label.name, []).append(step)

    def mention(self, symbol: Symbol, here: Place) -> bool:
        """Whether a step just before speaks of the symbol, so that an equation for it may follow from that."""
        return any(symbol in step.symbols and step.place.section is here.section for step in list(self.recent)[:MOST])

    def premises(self, claims: list[Claim], known: Known) -> tuple[InferredLine, ...]:
        """Those that are cited, then the nearest of the same proof or section that speak of the same symbols."""
        here = known.here
        labels = REFERENCE.findall(f"{here.lead} {here.formula.source}")
        cited = [step for label in labels[:MOST] for step in self.labelled.get(label, [])[-MOST:]]
        near = [step for step in self.recent if (step.place.holder, step.place.section) == (here.holder, here.section)]
        own = frozenset[Node]().union(*(claim.free for claim in claims))
        usable = [step for step in near if _fits(step, own, known, 1)][:MOST]
        return tuple(dict.fromkeys(step.line for step in (*(s for s in cited if _fits(s, own, known, 4)), *usable)))


def _fits(step: Step, own: frozenset[Node], known: Known, most_new: int) -> bool:
    """A theorem is no premise in its own proof, and a symbol must still mean what it did."""
    place, free = step.place, step.line.hypotheses[0].free
    if place.holder and place.is_conclusion and is_under(place.holder, known.here):
        return False
    names = {each.name for each in own}  # type: ignore[attr-defined]
    new = [each for each in free - own if getattr(each, "kind", "real") == "real" or each.name in names]
    if not free & own or len(new) > most_new or any(each.name in names for each in new):
        return False
    return all(known.is_current(symbol, step.count, place) for symbol in step.symbols)
