"""Relations between integrals and sums over densities, and what follows from an equation between unknown densities."""

from __future__ import annotations

from functools import reduce
from itertools import combinations

from verify import terms as t
from verify.kernel.algebra.signs import NIL, POSITIVE
from verify.kernel.evidence import Fact, Proof
from verify.kernel.proof.combination import margin
from verify.kernel.proof.rules import Goal
from verify.search.prove.occurrences import relations, target_of
from verify.search.prove.search import Search, Trail
from verify.search.prove.tactics.means import finished, outermost

MOST_TOTALS = 3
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


def by_densities_of_laws(search: Search, goal: Goal) -> Proof | None:
    """Beside an integral, a mean under a named law is one too."""
    if not outermost(t.Integral, goal.prop):
        return None
    trail = Trail(goal)
    for mean in outermost(t.Average, target_of(goal).term)[:MOST_TOTALS]:
        named = mean.replace(variable=(x := t.fresh(Z.replace(size=mean.variable.shape), mean)), body=mean.at(x))
        trail = search.easier(by_densities_of_laws).use(trail, Fact("mean by density", (named,))) or trail
    return finished(search, trail) if trail.steps else None


def by_written_logarithms(search: Search, goal: Goal) -> Proof | None:
    """Jensen's inequality for Σ w log u, and that a divergence is not negative, are both the log sum inequality."""
    trail, helper = Trail(goal), search.easier(by_written_logarithms)
    for total in outermost(t.Total, goal.prop)[:MOST_TOTALS] if margin(goal.prop)[1] != NIL else ():
        nest = [total]
        while isinstance(nest[-1].body, t.Total):
            nest.append(nest[-1].body)
        match nest[-1].body:
            case t.Mul(weight, t.Func("log", inside)):
                whole = reduce(lambda body, each: each.replace(body=body), reversed(nest), weight)
                for other in (weight * inside, weight / inside):
                    trail = helper.use(trail, Fact("log sum", (whole, other))) or trail
    return finished(search, trail) if trail.steps else None


def by_summands(search: Search, goal: Goal) -> Proof | None:
    """Two means under one density compare as what they average does."""
    if not isinstance(prop := goal.prop, t.Rel) or prop.op not in ("<=", ">="):
        return None
    match (prop.left, prop.right) if prop.op == ">=" else (prop.right, prop.left):
        case t.Total(x, space, t.Mul(weight, large)), t.Total(y, same, t.Mul(other, small)):
            if (x, space, weight) == (y, same, other):
                trail = search.have(goal, t.ForAll(x, t.rel(large, ">=", small)))
                gap = t.Total(x, space, weight * (large - small))
                return finished(search, search.without(by_summands).use(trail, Fact("positive total", (gap,))))
    return None
