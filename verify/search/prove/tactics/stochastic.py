"""A step of a stochastic method: first given the iterate, and then in the mean."""

from collections.abc import Mapping

from verify import terms as t
from verify.kernel.evidence import Fact, Known, Proof, Summand
from verify.kernel.proof.combination import margin
from verify.kernel.proof.rules import Goal
from verify.kernel.proof.sources import premises_and_conclusion, statement_of
from verify.kernel.theory import Profile
from verify.search.prove.linear.combination import conclude
from verify.search.prove.search import Search, Trail
from verify.search.prove.tactics.induction import by_plain_induction
from verify.search.prove.tactics.means import by_facts_of_means, by_tangents, outermost


def by_conditioning(search: Search, goal: Goal) -> Proof | None:
    """A bound between means holds if it does given what the hypotheses on each step are given."""
    context, prop = goal
    means = outermost(t.Expectation, prop)
    if not means or any(each.given or not each.is_scalar for each in means):
        return None
    if _knows_plain_means(goal):
        return None  # what is known of plain means is the shorter way
    steps = [each for each in t.variables(prop) if isinstance(each, t.Sym) and each.kind == "natural"][:1]
    general = [each for each in context.hypotheses if isinstance(each, t.ForAll) and each.symbol.kind != "real"]
    stated = [mean for each in general for step in steps for mean in outermost(t.Expectation, each.at(step))]
    for given in dict.fromkeys(each.given for each in stated if each.given):
        inner = {each: each.replace(given=given) for each in means}
        helper = search.without(by_conditioning, by_tangents, by_facts_of_means)
        room, nil = margin(prop)[0], {each: t.zero(each.shape) for each in means}
        averaged = t.Expectation(_replaced(room, inner))
        summands = [Summand(t.ONE, (Known(t.rel(averaged, ">=", 0)),))]
        for each, conditional in inner.items():
            weight = _replaced(room, nil) - _replaced(room, nil | {each: t.ONE})
            summands.append(Summand(weight, (Fact("tower", (conditional,)),)))
        if proof := conclude(search, helper.use(goal, Fact("positive mean", (averaged,))), t.ONE, summands):
            return proof
    return None


def _knows_plain_means(goal: Goal) -> bool:
    stated = [each.body if isinstance(each, t.ForAll) else each for each in goal.context.hypotheses]
    return any(not each.given for each in outermost(t.Expectation, *[p for p in stated if isinstance(p, t.Rel)]))


def by_induction_on_means(search: Search, goal: Goal) -> Proof | None:
    """Once a step is known in the mean, a rate is about numbers, and no fact of means adds to that."""
    is_run = any(isinstance(each, t.Recurrence) for each in goal.context.hypotheses)
    is_rate = is_run and outermost(t.Expectation, goal.prop) and _knows_plain_means(goal)
    return by_plain_induction(search.without(by_induction_on_means), goal) if is_rate else None


def _replaced(u: t.Term, means: Mapping[t.Expectation, t.Term]) -> t.Term:
    if isinstance(u, t.Expectation) or u.binder is not None:
        return means.get(u, u) if isinstance(u, t.Expectation) else u
    return u.map(lambda part: _replaced(part, means) if isinstance(part, t.Term) else part)


def by_descent_in_the_mean(search: Search, goal: Goal) -> Proof | None:
    """For the conditional mean of a smooth f at a step x - d: its upper bound at x, averaged."""
    context, trail = goal.context, Trail(goal)
    helper = search.without(by_conditioning, by_tangents, by_facts_of_means, by_descent_in_the_mean)
    for mean in outermost(t.Expectation, goal.prop):
        for u in outermost(t.Apply, mean.operand) if mean.given else ():
            match u:
                case t.Apply(t.Function() as f, (t.At() as end,)):
                    L, step = Profile.of(f, context.hypotheses).said.get("smooth"), context.algebra.leaf(end)
                    if L is not None and isinstance(step, t.Add):
                        bound = statement_of(Fact("smooth upper", (f, L, end, step.terms[0])), {})
                        room = margin(premises_and_conclusion(bound)[1])[0]
                        trail = helper.use(trail, Fact("positive mean", (mean.replace(operand=room),))) or trail
    return helper.finish(trail) if trail.steps else None
