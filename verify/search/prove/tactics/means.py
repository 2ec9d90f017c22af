"""Inequalities between expectations, and between sums or integrals of densities."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from operator import mul
from typing import Any

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.algebra.rational import Value, fraction
from verify.kernel.algebra.signs import NIL
from verify.kernel.evidence import Fact, Proof
from verify.kernel.meaning.derivative import Motion, unfolded
from verify.kernel.proof.combination import margin
from verify.kernel.proof.rules import Goal
from verify.search.prove.linear.candidates import from_hypotheses
from verify.search.prove.occurrences import relations, target_of
from verify.search.prove.search import Search, Trail

MOST_MEANS = 4


def finished(search: Search, trail: Trail | None) -> Proof | None:
    return search.finish(trail, lambda left: search.apply(left, "evident") or from_hypotheses(search, left))


def outermost(kind: type[Any], *nodes: t.Node) -> list[Any]:
    """The terms of this kind that no other holds, with definitions written out and no bound symbol in them."""
    found: list[Any] = []
    for node in nodes:
        if isinstance(node, kind):
            found.append(node)
        elif isinstance(node, t.Apply) and (plain := unfolded(node)) is not None:
            found += outermost(kind, plain)
        elif not isinstance(node, t.Assertion):
            found += [each for each in outermost(kind, *node.children) if each.free <= node.free]
    return list(dict.fromkeys(found))


class _Deviation(Motion):
    """Each mean moves towards the value that it is the mean of."""

    def __init__(self, given: tuple[Any, ...]) -> None:
        super().__init__(t.Sym(""), t.ZERO)
        self.given = given

    def moves(self, *nodes: t.Node) -> bool:
        return any(isinstance(each, t.Expectation) and each.given == self.given for each in t.walk(*nodes))

    def _of(self, term: t.Term) -> t.Term:
        if isinstance(term, t.Expectation):
            return term.operand - term if term.given == self.given else t.zero(term.shape)
        return super()._of(term)


def by_tangents(search: Search, goal: Goal) -> Proof | None:
    """The margin is the mean of its tangent at the means, so it is enough that the tangent is surely nonnegative.

    This is Markov's and Chebyshev's inequality, the union bound, and Jensen's inequality for a formula.
    """
    gap, wanted = margin(goal.prop)
    for given in dict.fromkeys(each.given for each in outermost(t.Expectation, gap)):
        tangent, easier = gap + _Deviation(given).of(gap), search.without(by_tangents, by_facts_of_means)
        mean = t.Expectation(tangent, given)
        fact = Fact("equal means", (mean, t.ZERO)) if wanted == NIL else Fact("positive mean", (mean,))
        if proof := finished(search, easier.use(goal, fact)):
            return proof
    return None


def by_facts_of_means(search: Search, goal: Goal) -> Proof | None:
    """Take in what is always true of the means at hand, and combine it with the hypotheses."""
    means = outermost(t.Expectation, goal.prop, *relations(goal.context))[: 2 * MOST_MEANS]
    if not outermost(t.Expectation, goal.prop):
        return None
    trail, helper = Trail(goal), search.easier(by_tangents, by_facts_of_means)
    for fact in dict.fromkeys(_facts(goal, means)):
        trail = helper.use(trail, fact) or trail
    return finished(search, trail) if trail.steps else None


def _facts(goal: Goal, means: list[t.Expectation]) -> Iterator[Fact]:
    functions = [each for each in t.variables(goal.prop) if isinstance(each, t.Function)]
    for mean in means:
        u = mean.operand
        for f in functions:
            if f.domain == u.shape and f.codomain == t.SCALAR:
                yield from (Fact("jensen", (t.Has(f, kind), mean)) for kind in ("convex", "concave"))
        if u.shape[1] == 1 and margin(goal.prop)[1] != NIL:
            yield Fact("positive mean", (mean.replace(operand=t.Norm(u - mean) ** 2),))
        if isinstance(u, t.Fold) and u.op == "prod":
            yield Fact("independent product", (mean,))
        if u.is_scalar and t.Norm(mean) in t.walk(goal.prop):
            yield from (Fact("positive mean", (mean.replace(operand=t.Norm(u) + side * u),)) for side in (1, -1))
        yield from _tails(goal, mean) if margin(goal.prop)[1] != NIL else ()
        for one, other in _halves(u):
            yield Fact("mean cauchy schwarz", (mean.replace(operand=one), other))
    for each in t.variables(goal.prop) if margin(goal.prop)[1] != NIL else ():
        if isinstance(each, t.Sym) and each.is_random and each.shape[1] == 1:
            yield Fact("positive mean", (t.Expectation(t.Norm(each - t.Expectation(each)) ** 2),))
    for stated in relations(goal.context.sure):
        yield from _averaged(stated, means)
    for one, other in combinations([each for each in means if each.is_scalar][:MOST_MEANS], 2):
        match one.operand, other.operand:
            case t.Pow(u, power), t.Pow(v, same) if power is same is t.term(2):
                yield Fact("positive mean", (one.replace(operand=(u - v) ** 2),))
        if one.given == other.given and goal.context.sure.evident(t.rel(one.operand, ">=", other.operand)):
            yield Fact("positive mean", (one.replace(operand=one.operand - other.operand),))


def _tails(goal: Goal, mean: t.Expectation) -> Iterator[Fact]:
    """Markov's inequality, for a value or for the square of a distance."""
    match mean.operand:
        case t.Cases(((t.Rel(left, op, right) as guard, t.ONE), (t.TRUE, t.ZERO))) if left.is_random != right.is_random:
            value, level = (left, right) if left.is_random else (right, left)
            beyond = guard if (">" in op) == left.is_random else t.negation(guard)
            is_distance = isinstance(value, t.Norm)
            # The excess over the indicator, branch by branch, so that its sign is evident.
            excess, rest = ((value - level) * (value + level), value**2) if is_distance else (value - level, value)
            if op not in ("=", "!=") and goal.context.evident(t.rel(level, ">", 0)) and mean in t.walk(goal.prop):
                yield Fact("positive mean", (mean.replace(operand=t.Cases(((beyond, excess), (t.TRUE, rest)))),))


def _averaged(stated: t.Rel, means: list[t.Expectation]) -> Iterator[Fact]:
    """A relation that holds at every outcome holds of the means."""
    if stated.is_random and stated.op != "!=":
        for given in dict.fromkeys([(), *[each.given for each in means]]):
            if stated.op == "=":
                yield Fact("equal means", (t.Expectation(stated.left, given), stated.right))
            else:
                yield Fact("positive mean", (t.Expectation(margin(stated)[0], given),))


def _halves(u: t.Term) -> Iterator[tuple[t.Term, t.Term]]:
    match u:
        case t.Mul(one, other) if u.is_scalar and one.is_random and other.is_random:
            yield (one.operand if isinstance(one, t.Transpose) else one.T), other
        case t.Norm(t.Mul(one, other)) if one.is_scalar and other.is_scalar:
            yield t.Norm(one), t.Norm(other)


def by_log_sum(search: Search, goal: Goal) -> Proof | None:
    """The logarithms of densities in the margin, gathered under one weight, are a relative entropy."""
    terms = list(_logarithms(target_of(goal)))
    if not terms or margin(goal.prop)[1] == NIL:
        return None
    spaces = {space: x for _, _, _, bound in terms for space, x in bound.items()}
    weight = max((each for _, each, _, _ in terms), key=lambda each: len(each.free))
    ratio = reduce(mul, [inside ** fraction(c) for c, _, inside, _ in terms])
    nest: t.Term = weight
    for space, x in spaces.items():
        nest = t.Total(x, space, nest)
    if proof := finished(search, search.easier(by_log_sum).use(goal, Fact("log sum", (nest, weight / ratio)))):
        return proof
    return None


def _logarithms(target: Value) -> Iterator[tuple[Any, t.Term, t.Term, dict[t.Space, t.Sym]]]:
    """(c, w, u, variables) for each term c Σ w log u, with one variable for each space."""
    for monomial, c in target.top.items():
        totals = [atom for atom, n in monomial if atom.kind == "total" and n == 1]
        if len(totals) == 1:
            bound, body = totals[0].args
            body *= Value({tuple(each for each in monomial if each[0] != totals[0]): mpq(1)})
            logs = [each for each in body.atoms if each.kind == "log"]
            named = {space: t.Sym(f"{space.name}^{{(0)}}") for _, space in bound}
            if len(logs) == 1:
                weight = body * Value({((logs[0], -1),): mpq(1)})
                names = {x: named[space] for x, space in bound}
                yield c, t.substitute(weight.term, names), t.substitute(logs[0].args[0].term, names), named


def by_masses(search: Search, goal: Goal) -> Proof | None:
    """On finite sets a probability is at most its marginals, so an entropy is not negative."""
    target = target_of(goal)
    trail, helper = Trail(goal), search.easier(by_masses, by_log_sum)
    densities = outermost(t.Density, goal.prop)
    for one in densities:
        for other in (*densities, one.replace(at=(None,) * len(one.at))):
            kept = zip(one.joint.spaces, one.at, other.at, strict=False)
            if one is not other and all(v is u or (not v and s.measure == "counting") for s, u, v in kept):
                trail = helper.use(trail, Fact("mass", (one, other))) or trail
    if trail.steps:
        return search.without(by_masses).finish(trail)
    terms = list(_logarithms(target))
    if not terms or margin(goal.prop)[1] == NIL:
        return None
    weight = max((each for _, each, _, _ in terms), key=lambda each: len(each.free))
    nest: t.Term = weight * t.Func("log", reduce(mul, [inside ** fraction(c) for c, _, inside, _ in terms]))
    for space, x in {space: x for _, _, _, bound in terms for space, x in bound.items()}.items():
        nest = t.Total(x, space, nest)
    return finished(search, search.without(by_log_sum).use(goal, Fact("positive total", (nest,))))
