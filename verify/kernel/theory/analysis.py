"""The mean value theorem, and limits of sequences."""

from __future__ import annotations

from collections.abc import Callable

from verify.kernel.theory.records import fact, theory_of
from verify.terms import (
    Definition,
    ForAll,
    Grad,
    Implies,
    Norm,
    Or,
    Prop,
    Sym,
    Tends,
    Term,
    fresh,
    given,
    rel,
    substitute,
)

CALCULUS = "calculus"


@fact("a function with a nonnegative derivative does not decrease", "the mean value theorem")
def mean_value(f: Definition, a: Term, b: Term) -> Prop:
    z = fresh(Sym("z"), f, a, b)
    rising = ForAll(z, given(rel(a, "<=", z), rel(z, "<=", b), rel(Grad(f, z), ">=", 0)))
    return given(rel(a, "<=", b), rising, rel(f(a), "<=", f(b)))


@fact("a function with a positive derivative increases", "the mean value theorem")
def strict_mean_value(f: Definition, a: Term, b: Term) -> Prop:
    z = fresh(Sym("z"), f, a, b)
    positive = Or((rel(z, "=", a), rel(z, "=", b), rel(Grad(f, z), ">", 0)))
    return given(rel(a, "<", b), ForAll(z, given(rel(a, "<=", z), rel(z, "<=", b), positive)), rel(f(a), "<", f(b)))


def _squeezed(limit: Tends, bound: Callable[[Term], Term], *avoid: Term) -> Prop:
    t = fresh(limit.index, limit, *avoid)
    distance = Norm(substitute(limit.value, {limit.index: t}) - limit.limit)
    return ForAll(t, Implies(rel(t, ">=", 1), rel(distance, "<=", bound(t))))


@fact("what is bounded by a geometric sequence tends to zero", CALCULUS)
def geometric_limit(limit: Tends, scale: Term, ratio: Term) -> Prop:
    squeezed = _squeezed(limit, lambda t: scale * ratio**t, scale, ratio)
    return given(rel(0, "<=", ratio), rel(ratio, "<", 1), squeezed, limit)


@fact("what is bounded by C/t tends to zero", CALCULUS)
def harmonic_limit(limit: Tends, scale: Term) -> Prop:
    return given(_squeezed(limit, lambda t: scale / t, scale), limit)


THEORY = theory_of(globals())
