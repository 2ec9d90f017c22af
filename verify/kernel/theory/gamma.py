"""Γ and ψ at positive numbers. Factorials and binomial coefficients are written with Γ."""

from __future__ import annotations

from functools import partial
from math import comb, floor
from typing import TYPE_CHECKING, Any

from flint import arb
from gmpy2 import fac, mpq

from verify.kernel.algebra.rational import UNIT, Value, add, constant, product
from verify.kernel.algebra.signs import ANY, POSITIVE
from verify.kernel.evidence import Rejected
from verify.kernel.exact import enclosures, reals
from verify.kernel.exact.grids import Grid
from verify.kernel.theory.records import Operator, theory_of
from verify.terms import Func, Pi, Special, Term, rel

if TYPE_CHECKING:
    from verify.kernel.meaning.derivative import Motion
    from verify.kernel.meaning.evaluate import Scope
    from verify.kernel.meaning.normal import Algebra

MOST_STEPS, MOST_TERMS, LARGEST_FACTORIAL = 200, 1000, 1000


def _entry(algebra: Algebra, use: Special, *_: Term) -> Value:
    """Γ(u + 1) = u Γ(u) and ψ(u + 1) = ψ(u) + 1/u, down to the last argument that is evidently positive."""
    u, passed = algebra.value(use.operand), []
    is_gamma = use.name == "gamma"
    for step in range(min(floor(u.top.get((), 0)) + 2, MOST_STEPS) if not u.bottom else 0):
        is_long = comb(step + len(u.top), step + 1) > MOST_TERMS  # the product of the factors, expanded
        if is_long or algebra.sign(u - UNIT) != POSITIVE:
            break
        passed.append(u := u - UNIT)
    if is_gamma and u.number in (1, mpq(1, 2)):
        last = UNIT if u == UNIT else algebra.value(Func("sqrt", Pi()))
    else:
        signs = POSITIVE if is_gamma else ANY
        last = algebra.ring.atom(use.name, (u,), lambda: Special(use.name, u.term), sign=lambda _: signs).value
    return (
        product([last, *passed]) if is_gamma else add([constant(0), last, *[algebra.ring.power(p, -1) for p in passed]])
    )


def _derivative(motion: Motion, use: Special) -> Term:
    if use.name != "gamma":
        raise Rejected("the derivative of ψ is not known")
    return use * Special("digamma", use.operand) * motion.of(use.operand)


def _value(scope: Scope, use: Special) -> Grid:
    x = scope.number(use.operand)
    if not reals.compare(x, ">"):
        is_pole = reals.compare(x, "<=") and reals.is_whole(x)
        reals.require(False if is_pole else None, f"a pole of the {use.name} function")
    if use.name == "gamma" and not isinstance(x, reals.Interval) and x.denominator == 1 and x <= LARGEST_FACTORIAL:
        return ((mpq(fac(int(x) - 1)),),)

    def enclose(ends: Any) -> enclosures.Ends:
        ball = (arb.gamma if use.name == "gamma" else arb.digamma)(ends[0].union(ends[1]))
        return (ball.lower(), ball.upper()) if ball.is_finite() else (enclosures.BELOW_ALL, enclosures.ABOVE_ALL)

    return ((reals.derived(enclose, partial(Special, use.name), x, effort=scope.point.effort),),)


SPECIAL = Operator(
    name="Special",
    source="the Digital Library of Mathematical Functions, chapter 5",
    conditions=lambda use: [rel(use.operand, ">", 0)],
    entry=_entry,
    sign=lambda _, use: POSITIVE if use.name == "gamma" else ANY,
    derivative=_derivative,
    value=_value,
)

THEORY = theory_of(globals())
