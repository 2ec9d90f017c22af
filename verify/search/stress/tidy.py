"""Constants as people write them: floats recognised as exact numbers, and formulas with their constants folded."""

from collections.abc import Sequence
from fractions import Fraction
from math import copysign, exp, log, pi, sqrt
from typing import Any

import numpy as np
from mpmath import findpoly

from verify import terms as t

DENOMINATORS = (100, 10**4, 10**6, 10**9)


def fraction(x: float, tolerance: float = 1e-13) -> Fraction:
    """The simplest fraction that is this float but for rounding."""
    exact = Fraction(x)
    near = (exact.limit_denominator(limit) for limit in DENOMINATORS)
    return next((each for each in near if abs(each - exact) <= tolerance * (abs(x) + 0.1)), Fraction(f"{x:.14g}"))


def recognised(x: float) -> t.Term:
    """A short fraction; else a multiple of pi, a logarithm, a power of e or a quadratic's root; else a long one."""

    def short(y: float) -> t.Term | None:
        return t.Num(near) if (near := fraction(y)) and near.denominator <= 200 and abs(near) < 1e4 else None

    if fraction(x).denominator > 10**5 and 1e-3 < abs(x) < 1e3:
        if found := short(x / pi):
            return found * t.Pi()
        if abs(x) < 9 and (found := short(exp(x))):
            return t.Func("log", found)
        if x > 0 and (found := short(log(x))):
            return t.Func("exp", found)
        coefficients: list[int] = findpoly(x, 2, maxcoeff=300, tol=1e-12) or []
        if len(coefficients) == 3 and coefficients[0]:
            a, b, c = coefficients
            centre = Fraction(-b, 2 * a)
            root = t.Func("sqrt", t.Num(centre**2 - Fraction(c, a)))
            return (centre + root if x > centre else centre - root) if centre else root if x > 0 else -root
    return t.Num(fraction(x))


def guesses(x: float) -> list[float]:
    """Numbers with a short formula near one that is known to a few digits only, as a double root is."""

    def near(y: float) -> float:
        return float(Fraction(y).limit_denominator(30))

    found = [near(x), near(x / pi) * pi] if 1e-3 < abs(x) < 1e3 else []
    found += [copysign(sqrt(near(x * x)), x), copysign(exp(near(log(abs(x)))), x)] if found else []
    found += [log(near(exp(x)))] if found and abs(x) < 3 else []
    return [guess for guess in found if abs(guess - x) < 1e-4 * abs(x)]


def matrix(rows: Sequence[Sequence[t.Term]]) -> t.Term:
    return rows[0][0] if len(rows) == len(rows[0]) == 1 else t.Matrix(tuple(map(tuple, rows)))


def constant(values: np.ndarray) -> t.Term:
    return matrix([[recognised(float(x)) for x in row] for row in values])


def _is_zero(term: t.Term) -> bool:
    return term is t.ZERO or (isinstance(term, t.Matrix | t.Fill) and all(map(_is_zero, _entries(term))))


def _entries(term: t.Matrix | t.Fill) -> list[t.Term]:
    return [term.value] if isinstance(term, t.Fill) else [entry for row in term.rows for entry in row]


def tidy(node: Any) -> Any:
    """The same formula without its zeros, ones and sums of numbers."""
    node = node.map(tidy)
    match node:
        case t.Add(terms):
            number = sum(each.value for each in terms if isinstance(each, t.Num))
            kept = [each for each in terms if not isinstance(each, t.Num) and not _is_zero(each)]
            kept += [t.term(number) if number > 0 or not kept else -t.term(-number)] * (number != 0)
            return t.Add(tuple(kept)) if len(kept) > 1 else kept[0] if kept else t.zero(node.shape)
        case t.Neg(t.Num(a)):
            return t.Num(-a)
        case t.Neg(a) | t.Transpose(a) | t.Div(a, _) | t.Mul(a, _) | t.Trace(a) if _is_zero(a):
            return t.zero(node.shape)
        case t.Mul(_, a) if _is_zero(a):
            return t.zero(node.shape)
        case t.Transpose(a) if a.is_scalar:
            return a
        case t.Mul(t.Num(a), t.Num(b)):
            return t.Num(a * b)
        case t.Mul(t.Num(a), t.Mul(t.Num(b), rest)):
            return tidy(a * b * rest)
        case t.Mul(t.Num(a), rest) | t.Div(rest, t.Num(a)) if abs(a) == 1:
            return rest if a == 1 else -rest
        case t.Div(t.Num(a), t.Num(b)) if b:
            return t.Num(a / b)
        case t.Pow(t.Norm(t.Matrix() as a), t.Num(n)) if n == 2 and all(isinstance(x, t.Num) for x in _entries(a)):
            return tidy(t.Add(tuple(x * x for x in _entries(a))))
        case t.Pow(t.Norm(a), t.Num(n)) if n == 2 and a.is_scalar:
            return tidy(a**2)
        case t.Pow(t.Num(a), t.Num(n)) if n == 2:
            return t.Num(a * a)
    return node
