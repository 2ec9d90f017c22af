"""Infinite series, as limits of their partial sums, and the binomial theorem."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import mul
from typing import NamedTuple

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.theory.ranges import integers
from verify.kernel.theory.records import fact, theory_of

CALCULUS = "calculus"


def _late(limit: t.Tends, *avoid: t.Term) -> tuple[t.Sym, t.Term]:
    n = t.fresh(limit.index, limit, *avoid)
    return n, t.substitute(limit.value, {limit.index: n})


@fact("a geometric sequence times a quadratic tends to zero", CALCULUS)
def damped_limit(limit: t.Tends, ratio: t.Term, a: t.Term, b: t.Term, c: t.Term) -> t.Prop:
    n, value = _late(limit, ratio, a, b, c)
    closed = t.Rel(value, "=", limit.limit + ratio**n * (a + n * b + n**2 * c))
    return t.given(t.rel(-1, "<", ratio), t.rel(ratio, "<", 1), t.ForAll(n, t.given(t.rel(n, ">=", 1), closed)), limit)


@fact("a sequence whose steps are at least C/t has no limit", "the harmonic series")
def divergence(limit: t.Tends, scale: t.Term) -> t.Prop:
    if not limit.value.is_scalar:
        raise Rejected("only numbers are compared")
    n, value = _late(limit, scale)
    step = t.substitute(value, {n: n + 1}) - value
    rising = t.ForAll(n, t.given(t.rel(n, ">=", 1), t.rel(step, ">=", scale / n)))
    return t.given(t.rel(scale, ">", 0), rising, t.Not(limit))


@fact("a sequence whose steps stay large has no limit", "Cauchy's criterion")
def lasting_steps(limit: t.Tends, size: t.Term) -> t.Prop:
    n, value = _late(limit, size)
    step = t.Norm(t.substitute(value, {n: n + 1}) - value)
    return t.given(t.rel(size, ">", 0), t.ForAll(n, t.given(t.rel(n, ">=", 1), t.rel(step, ">=", size))), t.Not(limit))


@fact("a sequence has at most one limit", CALCULUS)
def unique_limit(limit: t.Tends, other: t.Term) -> t.Prop:
    return t.given(t.Rel(other, "!=", limit.limit), limit.replace(limit=other), t.Not(limit))


@fact("the limit of a sequence is what it tends to", "the definition")
def limit_of_sequence(limit: t.Tends) -> t.Prop:
    if not limit.value.is_scalar:
        raise Rejected("only a limit of numbers is a term")
    u = t.Limit(limit.index, None, "below", limit.value)
    return t.given(limit, t.And((t.Finite(u), t.Rel(u, "=", limit.limit))))


def _sum(first: t.Term, last: t.Term, of: Callable[[t.Term], t.Term], *avoid: t.Node) -> t.Term:
    k = t.fresh(t.Sym("k", kind="integer"), first, last, *avoid)
    return t.Fold("sum", k, first, last, of(k))


def _by_its_tail(limit: t.Tends, start: t.Term, model: Callable[[t.Term], t.Term], tail: t.Term) -> list[t.Prop]:
    """What makes a series converge, if the model's terms from `start` on sum to `tail`."""
    fold = limit.value
    if not (isinstance(fold, t.Fold) and fold.op == "sum" and fold.last is limit.index and fold.is_scalar):
        raise Rejected("not the partial sums of a series of numbers")
    if limit.index in fold.replace(last=t.ZERO).free:
        raise Rejected("the terms of a series do not depend on how many are taken")
    m = t.fresh(t.Sym("m", kind="natural"), limit, start, tail, model(t.ZERO))
    alike = t.ForAll(m, t.Rel(fold.at(start + m), "=", model(start + m)))
    total = t.Rel(limit.limit, "=", fold.replace(last=start - 1) + tail)
    return [*integers(start), t.rel(fold.first, "<=", start), alike, total]


@fact("a telescoping series", CALCULUS)
def telescoping_series(limit: t.Tends, start: t.Term, rest: t.Tends) -> t.Prop:
    def member(k: t.Term) -> t.Term:
        return t.substitute(rest.value, {rest.index: k})

    tail = _by_its_tail(limit, start, lambda k: member(k + 1) - member(k), rest.limit - member(start))
    return t.given(t.rel(start, ">=", 1), rest, *tail, limit)


class PowerSeries(NamedTuple):
    term: Callable[[t.Term, t.Term], t.Term]  # from the argument, and a number k = 0, 1, …
    converges: Callable[[t.Term], list[t.Prop]] = lambda _: []


def _alternating(k: t.Term) -> t.Term:
    return t.term(-1) ** k


POWER_SERIES = {
    "exp": PowerSeries(lambda x, k: x**k / t.factorial(k)),
    "cos": PowerSeries(lambda x, k: _alternating(k) * x ** (2 * k) / t.factorial(2 * k)),
    "sin": PowerSeries(lambda x, k: _alternating(k) * x ** (2 * k + 1) / t.factorial(2 * k + 1)),
    "cosh": PowerSeries(lambda x, k: x ** (2 * k) / t.factorial(2 * k)),
    "sinh": PowerSeries(lambda x, k: x ** (2 * k + 1) / t.factorial(2 * k + 1)),
    "log": PowerSeries(lambda x, k: -((1 - x) ** (k + 1)) / (k + 1), lambda x: [t.rel(0, "<", x), t.rel(x, "<=", 2)]),
    "arctan": PowerSeries(
        lambda x, k: _alternating(k) * x ** (2 * k + 1) / (2 * k + 1), lambda x: [t.rel(-1, "<=", x), t.rel(x, "<=", 1)]
    ),
}


def _weighted(weights: t.Matrix) -> list[tuple[int, t.Term]]:
    return [(j, weight) for j, weight in enumerate(weights.rows[0]) if weight is not t.ZERO]


@fact("the power series of an elementary function", CALCULUS)
def power_series(limit: t.Tends, start: t.Term, function: t.Func, shift: t.Term, weights: t.Matrix) -> t.Prop:
    """Its term k is the function's term k + shift - j times weight j, summed over j = 0, 1, …"""
    if function.name not in POWER_SERIES or not function.is_scalar:
        raise Rejected("no power series is known of this function")
    (member, converges), x, parts = POWER_SERIES[function.name], function.operand, _weighted(weights)

    def model(k: t.Term) -> t.Term:
        return sum((weight * member(x, k + shift - j) for j, weight in parts), t.ZERO)

    heads = [(weight, _sum(t.ZERO, start + shift - j - 1, lambda k: member(x, k), x)) for j, weight in parts]
    tail = sum((weight * (function - head) for weight, head in heads), t.ZERO)
    begun = [*integers(shift), t.rel(start + shift, ">=", len(weights.rows[0]) - 1)]
    return t.given(*converges(x), *begun, *_by_its_tail(limit, start, model, tail), limit)


@fact("the binomial theorem", "algebra")
def binomial_theorem(fold: t.Fold, a: t.Term, b: t.Term, weights: t.Matrix) -> t.Prop:
    """Weight j goes with the factor k (k - 1) … (k - j + 1), which j derivatives in a bring down."""
    if fold.op != "sum":
        raise Rejected("the binomial theorem is about a sum")
    n, parts = fold.last, _weighted(weights)

    def falling(u: t.Term, count: int) -> t.Term:
        return reduce(mul, [u - i for i in range(count)], t.ONE)

    def model(k: t.Term) -> t.Term:
        return t.binomial(n, k) * a**k * b ** (n - k) * sum((weight * falling(k, j) for j, weight in parts), t.ZERO)

    whole = sum((weight * falling(n, j) * a**j * (a + b) ** (n - j) for j, weight in parts), t.ZERO)
    k = t.fresh(fold.index, fold, a, b, weights)
    alike = t.Every(k, fold.first, n, t.Rel(fold.at(k), "=", model(k)))
    in_range = t.rel(0, "<=", n), t.rel(0, "<=", fold.first), t.rel(fold.first, "<=", n + 1)
    return t.given(*in_range, alike, t.Rel(fold, "=", whole - _sum(t.ZERO, fold.first - 1, model, n, a, b, weights)))


THEORY = theory_of(globals())
