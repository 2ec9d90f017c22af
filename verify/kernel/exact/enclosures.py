"""Intervals, by Arb at their ends. Arb's own balls cannot be half-lines, and a statement about all x > 0 needs those.

Each end is an exact number or infinite. An operation encloses its results at all points where it has a value.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from flint import arb, fmpq
from gmpy2 import mpq

Ends: TypeAlias = tuple[Any, Any]
Enclosure: TypeAlias = Callable[..., Ends]
NIL, UNIT, BELOW_ALL, ABOVE_ALL = arb(0), arb(1), arb.neg_inf(), arb.pos_inf()


def _outward(low: arb, high: arb) -> Ends:
    """Where Arb has no finite answer, nothing is claimed."""
    return low.lower() if low.is_finite() else BELOW_ALL, high.upper() if high.is_finite() else ABOVE_ALL


def of_rational(x: mpq) -> Ends:
    ball = arb(fmpq(int(x.numerator), int(x.denominator)))
    return _outward(ball, ball)


def rational(end: arb) -> mpq:
    mantissa, exponent = end.man_exp()
    return int(mantissa) * mpq(2) ** int(exponent)


def magnitude(ends: Ends) -> int:
    """How far the binary exponents of the finite ends are from 0."""
    parts = [end.man_exp() for end in ends if end.is_finite()]
    return max((abs(int(exponent) + mantissa.bit_length()) for mantissa, exponent in parts), default=0)


def add(a: Ends, b: Ends) -> Ends:
    return _outward(a[0] + b[0], a[1] + b[1])


def negate(a: Ends) -> Ends:
    return _outward(-a[1], -a[0])


def multiply(a: Ends, b: Ends) -> Ends:
    def corner(p: arb, q: arb) -> Ends:
        if p.is_zero() or q.is_zero():
            return NIL, NIL
        if p.is_finite() and q.is_finite():
            return _outward(ball := p * q, ball)
        return (ABOVE_ALL, ABOVE_ALL) if (p > 0) == (q > 0) else (BELOW_ALL, BELOW_ALL)

    lows, highs = zip(*[corner(p, q) for p in a for q in b], strict=True)
    return min(lows), max(highs)


def _reciprocal(a: Ends) -> Ends:
    return (BELOW_ALL, ABOVE_ALL) if a[0] < 0 < a[1] else _outward(1 / a[1], 1 / a[0])


def divide(a: Ends, b: Ends) -> Ends:
    return multiply(a, _reciprocal(b))


def larger(a: Ends, b: Ends) -> Ends:
    return max(a[0], b[0]), max(a[1], b[1])


def absolute(a: Ends) -> Ends:
    return larger(larger(a, negate(a)), (NIL, NIL))


def whole_power(a: Ends, n: int) -> Ends:
    if n < 0:
        return _reciprocal(whole_power(a, -n))
    low, high = a if n % 2 else absolute(a)
    return _outward(low**n, high**n)


def power(base: Ends, exponent: Ends) -> Ends:
    """Of a base that is not negative."""
    return exp(multiply(log(base), exponent))


def _within(ends: Ends, low: arb, high: arb) -> Ends:
    return max(ends[0], low), min(ends[1], high)


def _increasing(function: Callable[[arb], arb], least: arb = BELOW_ALL, most: arb = ABOVE_ALL) -> Enclosure:
    return lambda a: _within(_outward(function(a[0]), function(a[1])), least, most)


def _wave(function: Callable[[arb], arb], slope: Callable[[arb], arb]) -> Enclosure:
    def enclose(a: Ends) -> Ends:
        ball = a[0].union(a[1])
        low, high = a if slope(ball) > 0 else a[::-1] if slope(ball) < 0 else (ball, ball)
        return _within(_outward(function(low), function(high)), -UNIT, UNIT)

    return enclose


exp, log, sqrt = _increasing(arb.exp, NIL), _increasing(arb.log), _increasing(arb.sqrt, NIL)
sinh, tanh = _increasing(arb.sinh), _increasing(arb.tanh, -UNIT, UNIT)
arctan = _increasing(arb.atan, -2 * UNIT, 2 * UNIT)
sin, cos = _wave(arb.sin, arb.cos), _wave(arb.cos, lambda x: -x.sin())


def cosh(a: Ends) -> Ends:
    return _increasing(arb.cosh, UNIT)(absolute(a))


def pi() -> Ends:
    return _outward(arb.pi(), arb.pi())
