"""Taylor's theorem: that a remainder holds at some point, and the bounds that follow from one on a derivative."""

from __future__ import annotations

from itertools import permutations

from verify import terms as t
from verify.kernel.evidence import Fact, Instance, Known, Proof
from verify.kernel.proof.rules import Goal
from verify.search.prove.search import Search, Trail
from verify.search.prove.tactics.means import outermost

MOST_SEGMENTS = 2


def _order(u: t.Node) -> int:
    """How often an unknown function is differentiated in it, at most."""
    if isinstance(u, t.Partial):
        return len(u.by)
    if isinstance(u, t.Grad | t.Hess):
        return 1 + isinstance(u, t.Hess) + _order(u.function)
    return max(map(_order, u.children), default=0)


def _segments(prop: t.Prop, moving: t.Sym | None) -> list[tuple[t.Function, t.Term, t.Term]]:
    """A function with two of its points. The first is one where a derivative is taken, or else the plainer."""
    values = [u for u in outermost(t.Apply, prop) if u.is_scalar and moving not in u.free]
    centres = {u.at for u in outermost(t.Grad, prop)}
    values.sort(key=lambda u: (u.args[0] not in centres, len(list(t.walk(u)))))
    pairs = [(u, v) for u, v in permutations(values, 2) if u.function is v.function and u.function.is_variable]
    return [(u.function, u.args[0], v.args[0]) for u, v in pairs[:MOST_SEGMENTS]]


def by_remainder(search: Search, goal: Goal) -> Proof | None:
    prop = goal.prop
    if isinstance(prop, t.Not) and isinstance(prop.operand, t.ForAll):
        general, relation = [prop.operand], t.conjuncts(t.negation(prop.operand.body))[-1]
    else:
        general, relation = [each for each in goal.context.hypotheses if isinstance(each, t.ForAll)], prop
    helper = search.without(by_remainder)
    for known in [each for each in general if _order(each)]:
        for f, a, b in _segments(relation, known.symbol if known is t.negation(prop) else None):
            if f in known.free and (proof := _on_segment(helper, goal, known, f, a, b)):
                return proof
    return None


def _on_segment(search: Search, goal: Goal, known: t.ForAll, f: t.Function, a: t.Term, b: t.Term) -> Proof | None:
    """The goal's denial leaves the theorem no point."""
    s = t.fresh(t.Sym("s"), goal.prop, *goal.context.hypotheses)
    path = t.Definition("", (s,), a + s * (b - a))
    fact = Fact("taylor", (path.replace(body=f(path.body)), t.term(_order(known))))

    def at_point(left: Goal, share: t.Sym) -> Proof | None:
        is_share = known.symbol.is_scalar and any(known.symbol in u.free - {u} for u in _arguments(known))
        point = share if is_share else path.expand(share)
        if goal.prop is t.negation(known):
            trail = search.have(left, t.negation(known.at(point)))
            return search.finish_evidently(search.use(trail, Instance(Known(known), (point,))))
        trail = search.use(left, Instance(Known(known), (point,)))
        if trail and isinstance(bound := trail.context.added[-1], t.ForAll) and bound.symbol.shape == a.shape:
            trail = search.use(trail, Instance(Known(bound), (b - a,)))
        return search.finish_evidently(search.have(trail, goal.prop))

    def absurd(left: Goal) -> Proof | None:
        if (trail := search.use(left, fact)) is None:
            return None
        nowhere = t.negation(trail.context.added[-1])
        assert isinstance(nowhere, t.ForAll)
        share = trail.context.enter(nowhere)[1]

        def denied(inside: Goal) -> Proof | None:
            return search.apply(inside, "contradiction", by=lambda last: at_point(last, share))

        return search.finish_evidently(search.have(trail, nowhere, lambda each: search.apply(each, "split", by=denied)))

    return search.apply(goal, "contradiction", by=absurd)


def _arguments(prop: t.Prop) -> list[t.Term]:
    return [u.at for u in t.walk(prop) if isinstance(u, t.Grad | t.Hess)]


def by_integral_remainder(search: Search, goal: Goal) -> Proof | None:
    """Along the path g inside an integral, (end - s)ⁿ⁻¹ g⁽ⁿ⁾(s) has the Taylor polynomial about s as its primitive."""
    trail, helper = Trail(goal), search.without(by_integral_remainder)
    for u in [each for each in outermost(t.Integral, goal.prop) if each.lower and each.upper and _order(each)]:
        s = u.variable
        for use in [each for each in [*outermost(t.Hess, u.body), *outermost(t.Grad, u.body)] if s in each.free][:1]:
            if isinstance(inner := _innermost(use), t.Function):
                terms = [inner(use.at)]
                for k in range(1, _order(u) + 1):
                    terms.append(t.derivative(terms[-1], s) / k)
                primitive = t.Add(tuple((u.upper - s) ** k * each for k, each in enumerate(terms[:-1])))
                slope = u.replace(body=(u.upper - s) ** (len(terms) - 2) * (len(terms) - 1) * terms[-1])
                fact = Fact("fundamental theorem", (slope, t.Definition("", (s,), primitive)))
                trail = helper.use(trail, fact) or trail
    return helper.finish(trail) if trail.steps else None


def _innermost(use: t.Grad | t.Hess) -> t.Node | None:
    return next((each for each in t.walk(use.function) if isinstance(each, t.Function)), None)
