"""Integrals that the normal form leaves: by a primitive, which the kernel differentiates, or by their integrands."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations
from typing import Any

from verify import terms as t
from verify.kernel.algebra.signs import NIL
from verify.kernel.evidence import Fact, Proof
from verify.kernel.proof.combination import margin
from verify.kernel.proof.rules import Goal
from verify.search.budget import spend
from verify.search.prove.closed_forms import by_sympy
from verify.search.prove.search import Search, Trail
from verify.search.prove.tactics.means import finished, outermost

LONGEST_INTEGRAND = 30  # nodes


def by_primitives(search: Search, goal: Goal) -> Proof | None:
    integrals = [each for each in outermost(t.Integral, goal.prop) if each.lower and each.upper]
    trail, helper = Trail(goal), search.easier(by_primitives, by_integrands)
    for one, other in permutations(integrals, 2):
        if one.lower is other.lower and one.upper is not other.upper and one.at(one.upper) is other.at(one.upper):
            trail = helper.use(trail, Fact("adjacent intervals", (one, other.upper))) or trail
    for integral in integrals:
        for body in _primitives(integral):
            primitive = t.Definition("", (integral.variable,), body)
            if longer := helper.use(trail, Fact("fundamental theorem", (integral, primitive))):
                trail = longer
                break
    return search.without(by_primitives).finish(trail) if trail.steps else None


def by_integrands(search: Search, goal: Goal) -> Proof | None:
    """Compare the integrands, with the rest of the margin spread evenly over the interval."""
    gap, wanted = margin(goal.prop)
    integrals = outermost(t.Integral, gap)
    if wanted == NIL or len({(each.lower, each.upper) for each in integrals}) != 1 or not integrals[0].is_scalar:
        return None
    first = integrals[0]
    if first.lower is None or first.upper is None:
        return None
    x, length = t.fresh(first.variable, gap), first.upper - first.lower

    def spread(node: Any) -> Any:
        return length * node.at(x) if node in integrals else node.map(spread)

    whole = t.Integral(x, first.lower, first.upper, spread(gap) / length)
    return finished(search, search.without(by_integrands).use(goal, Fact("positive integral", (whole,))))


def _primitives(integral: t.Integral) -> Iterator[t.Term]:
    x = integral.variable
    for part in t.walk(integral.body):
        if isinstance(part, t.Grad | t.Hess) and x in part.at.free:
            found = part.function(part.at) if isinstance(part, t.Grad) else t.Grad(part.function, part.at)
            if found.shape == integral.shape:
                yield found
    if len(list(t.walk(integral.body))) <= LONGEST_INTEGRAND:
        spend(5_000)
        with suppress(NotImplementedError):
            yield by_sympy(_primitive, integral.body, x)


def _primitive(integrand: Any, x: Any) -> Any:
    from sympy.integrals.manualintegrate import manualintegrate

    return manualintegrate(integrand, x)
