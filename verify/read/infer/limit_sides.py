"""A limit that names no side may be meant only within the range that the text gives its variable."""

from __future__ import annotations

from dataclasses import replace

from verify import terms as t
from verify.claims.obligation import Obligation
from verify.read.elaborate.bound_variables import stem_of
from verify.read.infer.facts import Assuming, Memory
from verify.read.syntax.links import Link
from verify.read.tex.tokens import texts
from verify.terms.limits import Side

SIDES: tuple[Side, ...] = ("above", "below")
POSITIVE = ("T", r"\tau", r"\sigma", r"\epsilon", r"\varepsilon")  # by custom: a temperature, a spread, a tolerance


def with_one_sided_rivals(found: Obligation, link: Link, memory: Memory) -> Obligation:
    """The variable is bound, so no hypothesis on it comes with the claim. One that may have ended still excuses it."""
    if found.claim is None or found.settled or found.unless_proved:
        return found
    limits = [each for each in t.walk(found.claim.goal) if isinstance(each, t.Limit) and each.side == "both"]
    ranged = [each for each in limits if _has_a_range(each.variable, link, memory)]
    if not ranged:
        return found
    rivals = [
        (f"the limit is taken from {side}", found.claim.replace(goal=_from(side, found.claim.goal, ranged)))
        for side in SIDES
    ]
    return replace(found, rivals=(*found.rivals, *rivals))


def _has_a_range(x: t.Sym, link: Link, memory: Memory) -> bool:
    letter = stem_of(x.name)
    beside = [*link.premises, *(each.tokens for each in (*link.conditions, *link.nearby, *link.reasons))]
    said = (fact for symbol, facts in memory.about.items() if stem_of(symbol.key.head) == letter for fact in facts)
    is_positive = x.name.endswith(("^2", "^{2}")) or x.name in POSITIVE
    return is_positive or any(letter in texts(each) for each in beside) or any(isinstance(f, Assuming) for f in said)


def _from(side: Side, goal: t.Prop, limits: list[t.Limit]) -> t.Prop:
    done: dict[t.Node, t.Node] = {}

    def visit(node: t.Node) -> t.Node:
        if node not in done:
            inside = node if node.is_variable else node.map(visit)
            done[node] = inside.replace(side=side) if node in limits else inside
        return done[node]

    return goal.map(visit)
