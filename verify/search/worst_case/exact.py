"""From floats to exact numbers: short fractions, and exact solutions of linear equations near a float one."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import floor, frexp
from typing import Any, TypeAlias

from gmpy2 import mpq

from verify.search.elimination import Elimination

Number: TypeAlias = Any  # an int or a gmpy2.mpq
Vector: TypeAlias = dict[int, Number]  # sparse: a coefficient for each index, none of them zero


def combined(parts: Iterable[tuple[Number, Vector]]) -> Vector:
    total: Vector = {}
    for c, vector in parts:
        for k, entry in vector.items():
            total[k] = total[k] + c * entry if k in total else c * entry
    return {k: entry for k, entry in total.items() if entry}


def difference(u: Vector, v: Vector) -> Vector:
    return combined(((1, u), (-1, v)))


def fraction(number: Number) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))


def simplest(low: Number, high: Number) -> Number:
    """The fraction with the least denominator in a closed interval."""
    low, high = mpq(low), mpq(high)
    if low <= 0 <= high:
        return mpq(0)
    if high < 0:
        return -simplest(-high, -low)
    whole = mpq(floor(low))
    if whole == low or whole + 1 <= high:
        return whole + (whole != low)
    return whole + 1 / simplest(1 / (high - whole), 1 / (low - whole))


def near(value: float, tolerance: float) -> Number:
    return simplest(float(value - tolerance), float(value + tolerance))


def on_grid(value: float, tolerance: float) -> Number:
    """Rounded to a multiple of a power of two, so that sums of such numbers stay short."""
    step = mpq(2) ** (frexp(tolerance)[1] - 1)
    return round(value / float(step)) * step


def solve_near(equations: Sequence[Vector], guess: Sequence[Number], freedom: Sequence[float]) -> list[Number] | None:
    """Values with sum(equation[k] * value[k]) = 0 for each equation, or None if there are none.

    They are the guess, but for one in each equation, preferably one with much freedom. Those with none never move.
    """

    def freest(row: Vector) -> int | None:
        return max((k for k in row if freedom[k]), key=lambda k: abs(float(row[k])) * freedom[k], default=None)

    elimination, values = Elimination(), list(guess)
    for equation in sorted(equations, key=len):
        if sum(c * guess[k] for k, c in elimination.add(equation, freest).items()):
            return None
    for k, others in reversed(elimination.solved.items()):
        values[k] = sum((c * values[j] for j, c in others.items()), mpq(0))
    return values
