"""The theorems of the mean value and of Taylor, and limits of sequences."""

from __future__ import annotations

import math
from collections.abc import Callable

from verify.kernel.evidence import Rejected
from verify.kernel.theory.records import fact, theory_of
from verify.terms import (
    ONE,
    SCALAR,
    ZERO,
    Add,
    And,
    Definition,
    ForAll,
    Grad,
    Implies,
    Norm,
    Num,
    Or,
    Prop,
    Rel,
    Sym,
    Tends,
    Term,
    derivative,
    exists,
    fresh,
    given,
    rel,
    substitute,
)

CALCULUS = "calculus"
HIGHEST_ORDER = 6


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


@fact("Taylor's theorem, with Lagrange's remainder", CALCULUS)
def taylor(f: Definition, order: Num) -> Prop:
    """From 0 to 1. The remainder holds the derivative of this order."""
    if order.value not in range(1, HIGHEST_ORDER + 1) or f.domain != SCALAR or not f.body.is_scalar:
        raise Rejected("Taylor's theorem is about a real function of one number, and an order from 1 on")
    s = fresh(Sym(r"\theta"), f)
    derivatives = [f(s)]
    for _ in range(int(order.value)):
        derivatives.append(derivative(derivatives[-1], s))
    *early, last = (each / math.factorial(k) for k, each in enumerate(derivatives))
    expansion = Rel(f(ONE), "=", Add((*substitute(tuple(early), {s: ZERO}), last)))
    is_smooth = ForAll(s, given(rel(0, "<=", s), rel(s, "<=", 1), Rel(last, "=", last)))
    return given(is_smooth, exists(s, And((rel(0, "<", s), rel(s, "<", 1), expansion))))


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
