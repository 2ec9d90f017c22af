"""Equations between integrals by their integrands, and what follows from an equation between unknown densities."""

from __future__ import annotations

from itertools import combinations

from verify import terms as t
from verify.kernel.algebra.signs import POSITIVE
from verify.kernel.evidence import Fact, Proof
from verify.kernel.proof.rules import Goal
from verify.search.prove.occurrences import relations
from verify.search.prove.search import Search, Trail
from verify.search.prove.tactics.means import finished, outermost

Z = t.Sym("z")
LOG = t.Definition("", (Z,), t.Func("log", Z))


def by_logarithms_of_premises(search: Search, goal: Goal) -> Proof | None:
    """An unknown density is the exponential of an unknown function, for which the logarithm of an equation solves."""
    context, trail = goal.context, Trail(goal)
    for known in relations(context):
        if known.op != "=" or not known.left.is_scalar:
            continue
        exponents = [
            each.args[0] for each in context.algebra.value(known.left - known.right).atoms if each.kind == "exp"
        ]
        if not any(atom.kind == "value" for each in exponents for atom in each.atoms):
            continue
        if POSITIVE in (context.sign(known.left), context.sign(known.right)):
            trail = (
                search.easier(by_logarithms_of_premises).use(trail, Fact("congruence", (LOG, known.left, known.right)))
                or trail
            )
    return search.without(by_logarithms_of_premises).finish(trail) if trail.steps else None


def by_same_integrands(search: Search, goal: Goal) -> Proof | None:
    if not isinstance(goal.prop, t.Rel) or goal.prop.op != "=":
        return None
    for one, other in combinations(outermost(t.Integral, goal.prop)[:3], 2):
        if (one.lower, one.upper, one.shape) == (other.lower, other.upper, other.shape):
            trail = search.without(by_same_integrands).use(goal, Fact("same integrands", (one, other)))
            if proof := finished(search, trail):
                return proof
    return None
