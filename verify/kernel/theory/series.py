"""Infinite series, as limits of their partial sums."""

from __future__ import annotations

from verify import terms as t
from verify.kernel.evidence import Rejected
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


THEORY = theory_of(globals())
