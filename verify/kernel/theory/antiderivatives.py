"""Integrals in closed form: of x^p exp(cx + qx²) and of x^p (1 - x)^r, each only where it converges absolutely."""

from __future__ import annotations

from math import factorial
from typing import TYPE_CHECKING

from verify import terms as t
from verify.kernel.algebra.rational import NOTHING, Value
from verify.kernel.algebra.ring import atom_of
from verify.kernel.evidence import Rejected
from verify.kernel.theory.probability.averages import tilted
from verify.kernel.theory.probability.laws import exp, gamma, log
from verify.terms import ONE, ZERO, Term, rel

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context

HIGHEST_POWER = 12


def closed_form(inside: Context, outside: Context, body: Term, u: t.Integral) -> Term | None:
    """`inside` knows the range of the variable. A derivative suggests the pattern, and a division confirms it."""
    x, algebra = u.variable, inside.algebra
    try:
        elasticity = x * t.Grad(t.Definition("", (x,), body), x) / body
        match _coefficients(inside, elasticity, x):
            case [p, c, twice]:
                q = algebra.value(twice / 2).term
                pattern, found = x**p * exp(c * x + q * x**2), _of_power(outside, u.lower, u.upper, p, c, q)
            case _ if (u.lower, u.upper) == (ZERO, ONE) and (line := _coefficients(inside, elasticity * (1 - x), x)):
                p, r = line[0], -line[0] - line[1]
                converges = outside.evident(t.And((rel(p, ">", -1), rel(r, ">", -1))))
                pattern = x**p * (1 - x) ** r
                found = gamma(p + 1) * gamma(r + 1) / gamma(p + r + 2) if converges else None
            case _:
                return _with_a_logarithm(inside, outside, body, u)
        scale = algebra.value(body / pattern).term
    except Rejected:
        return None
    return None if found is None or x in scale.free else scale * found


def _with_a_logarithm(inside: Context, outside: Context, body: Term, u: t.Integral) -> Term | None:
    """Over (0, ∞) or (0, 1), as a mean under the exponential or the uniform law."""
    x = u.variable
    if u.lower is not ZERO or u.upper not in (None, ONE):
        return None
    law, weight = (t.Law("Uniform", (ZERO, ONE)), ONE) if u.upper else (t.Law("Exponential", (ONE,)), exp(x))
    return tilted(outside.algebra, inside.algebra.value(body * weight), x, law)


def _coefficients(context: Context, u: Term, x: t.Sym) -> list[Term]:
    """Of a polynomial in x of degree at most 2."""
    value, variable = context.algebra.value(u), atom_of(context.algebra.value(x))
    found = [NOTHING] * 3
    for monomial, c in value.top.items():
        if (n := dict(monomial).get(variable, 0)) not in (0, 1, 2):  # type: ignore[arg-type]
            return []
        found[int(n)] += Value({tuple(each for each in monomial if each[0] is not variable): c}, value.bottom)
    return [] if any(x in each.term.free for each in found) else [each.term for each in found]


def _of_power(context: Context, a: Term | None, b: Term | None, p: Term, c: Term, q: Term) -> Term | None:
    def holds(u: Term | None, op: t.Relation, bound: int = 0) -> bool:
        return u is not None and context.evident(rel(u, op, bound))

    power = context.algebra.value(p).number
    k = int(power) if power is not None and power % 1 == 0 and 0 <= power <= HIGHEST_POWER else None
    half_line = b is None and holds(a, "=") and holds(p, ">", -1)
    if q is not ZERO:
        if holds(q, "<") and a is None and b is None and k is not None:
            z = t.fresh(t.Sym("z"), c, q)
            moment = t.Average(z, t.Law("Normal", (-c / (2 * q), -1 / (2 * q))), z**k)
            return t.Func("sqrt", t.Pi() / -q) * exp(-(c**2) / (4 * q)) * moment
        return gamma((p + 1) / 2) / (2 * (-q) ** ((p + 1) / 2)) if holds(q, "<") and half_line and c is ZERO else None
    if c is not ZERO:
        if half_line and holds(c, "<"):
            return gamma(p + 1) / (-c) ** (p + 1)
        if k is None or not holds(c, "!=") or not ((a or holds(c, ">")) and (b or holds(c, "<"))):
            return None
        ends = [ZERO if end is None else _exponential_primitive(end, k, c) for end in (a, b)]
        return ends[1] - ends[0]
    positive, negative = (all(end is None or holds(end, op) for end in (a, b)) for op in (">", "<"))
    is_whole = power is not None and power % 1 == 0
    avoids_zero = (positive and a is not None) or (negative and b is not None and is_whole)
    if a is None or b is None:
        return (b or a or ZERO) ** (p + 1) / (p + 1) * (1 if b else -1) if avoids_zero and holds(p, "<", -1) else None
    if power == -1:
        return log(b / a) if avoids_zero else None
    is_natural = context.evident(t.Is(p, "integer")) and holds(p, ">=")
    from_zero = holds(a, ">=") and holds(b, ">=") and holds(p, ">", -1)
    return (
        (b ** (p + 1) - a ** (p + 1)) / (p + 1)
        if is_natural or from_zero or (avoids_zero and holds(p, "!=", -1))
        else None
    )


def _exponential_primitive(x: Term, k: int, c: Term) -> Term:
    terms = ((-1) ** j * (factorial(k) // factorial(k - j)) * x ** (k - j) / c ** (j + 1) for j in range(k + 1))
    return exp(c * x) * t.Add(tuple(terms))
