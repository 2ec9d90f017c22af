"""Limits, by a geometric or harmonic bound on the distance."""

from collections.abc import Iterator

from verify.kernel.evidence import Fact, Proof
from verify.kernel.proof.rules import Goal
from verify.search.prove import classes
from verify.search.prove.occurrences import distinct, terms_in
from verify.search.prove.search import Search
from verify.terms import ONE, ZERO, Div, ForAll, Grad, Implies, Mul, Norm, Pow, Recurrence, Rel, Tends, substitute, walk


def by_squeezing(search: Search, goal: Goal) -> Proof | None:
    if not isinstance(limit := goal.prop, Tends):
        return None
    for fact in dict.fromkeys(_bounds(goal, limit)):
        if proof := search.finish(search.use(goal, fact)):
            return proof
    return None


def _bounds(goal: Goal, limit: Tends) -> Iterator[Fact]:
    context, t = goal.context, limit.index
    first = [Norm(substitute(limit.value, {t: k}) - limit.limit) for k in (ZERO, ONE)]
    known = [
        (each.symbol, each.body)
        for each in context.hypotheses
        if isinstance(each, ForAll) and each.symbol.kind == "natural"
    ]
    for s, body in known:
        while isinstance(body, Implies):
            body = body.conclusion
        if isinstance(body, Rel) and body.op in ("<=", "<"):
            for power in [u for u in walk(body.right) if isinstance(u, Pow) and s in u.exponent.free - u.base.free]:
                yield Fact("geometric limit", (limit, substitute(body.right, {s: ZERO}), power.base))
            yield Fact("harmonic limit", (limit, substitute(body.right, {s: ONE})))
    ratios = [u.base for u in walk(limit.value) if isinstance(u, Pow) and t in u.exponent.free - u.base.free]
    ratios = [Norm(each) for each in ratios]
    for rule in [each for each in context.hypotheses if isinstance(each, Recurrence)]:
        steps = [u.left for u in walk(rule.body) if isinstance(u, Mul) and isinstance(u.right, Grad)]
        steps += [1 / u.denominator for u in walk(rule.body) if isinstance(u, Div) and isinstance(u.numerator, Grad)]
        for member in classes.members(context, terms_in(context, rule.body)):
            ratios += [1 - member.mu * step for step in steps if member.mu and rule.index not in step.free]
        ratios += [
            Norm(u.left)
            for u in walk(rule.body)
            if isinstance(u, Mul) and u.left.is_scalar and rule.index in u.right.free - u.left.free
        ]
    if not context.missing(first[0]):
        yield from (Fact("geometric limit", (limit, first[0], ratio)) for ratio in distinct(context, ratios)[:3])
    yield from (Fact("harmonic limit", (limit, c * first[1])) for c in (1, 2))
