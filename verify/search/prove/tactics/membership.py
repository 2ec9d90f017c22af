"""That a point is in a convex set: it is a step onto the set, or between two points of it, or so by induction."""

from itertools import permutations

from verify import terms as t
from verify.kernel.evidence import Fact, Instance, Known, Proof
from verify.kernel.proof.rules import Goal
from verify.search.prove.classes import share_of
from verify.search.prove.methods import subgradients
from verify.search.prove.occurrences import distinct, terms_in
from verify.search.prove.search import Search, Trail


def by_steps(search: Search, goal: Goal) -> Proof | None:
    context, prop = goal
    if not isinstance(prop, t.Belongs):
        return None
    terms = terms_in(context, prop)
    known = [each for each in subgradients(context, terms) if each.of is prop.region]
    for each in known:
        if context.evident(t.Rel(each.at, "=", prop.point)):
            return search.finish_evidently(search.use(goal, Fact("in set", (each,))))
    for one, other in permutations(known, 2):
        if (share := share_of(context, prop.point - one.at, other.at - one.at)) is not None:
            trail = search.use(goal, Fact("segment", (one, other, share)))
            if proof := search.finish_evidently(trail):
                return proof
    return None


def by_invariance(search: Search, goal: Goal) -> Proof | None:
    if not isinstance(goal.prop, t.Belongs):
        return None
    trail = with_feasible_iterates(search, Trail(goal))
    return search.without(by_invariance).finish(trail) if trail.steps else None


def with_feasible_iterates(search: Search, trail: Trail) -> Trail:
    """A run that starts in a set and never leaves it, at the members that the goal mentions."""
    for start in list(trail.context.hypotheses):
        match start:
            case t.Belongs(t.At(t.Family(first=0, last=None) as family, t.ZERO), region):
                pass
            case _:
                continue
        terms = terms_in(trail.context, trail.goal.prop)
        members = distinct(trail.context, [u for u in terms if isinstance(u, t.At) and u.family is family])
        wanted = [u for u in members if isinstance(u, t.At) and t.Belongs(u, region) not in trail.context.hypotheses]
        k = t.Sym("j", kind="natural")
        always = t.ForAll(k, t.Belongs(family[k], region))
        if wanted and k not in family.free | region.free:
            if always not in trail.context.hypotheses:
                helper = search.without(by_invariance)
                trail = helper.use(trail, Fact("induction", (always,))) or trail
            for u in wanted[:4] if always in trail.context.hypotheses else ():
                trail = search.use(trail, Instance(Known(always), (u.index,))) or trail
    return trail
