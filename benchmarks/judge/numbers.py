"""Matrices of long floats, and how closely the judge looks at them."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpfr

Array = Any  # two-dimensional, of mpfr
LARGEST, SMALLEST = mpfr(1e40), mpfr(1e-40)


class NoValue(Exception):
    """The term is undefined here."""


class Unknown(Exception):
    """The judge cannot tell."""


class Unsupported(Unknown):
    """The judge has not been taught this kind of term, or this notion."""


class Care:
    """Differences are taken over 2^-unit, and those inside them over the square of that."""

    def __init__(self, unit: int, probes: int, work: int) -> None:
        self.unit, self.probes, self.work = unit, probes, work
        self.bits = 5 * unit

    @cached_property
    def steps(self) -> list[Any]:
        return [mpfr(2) ** -self.unit, mpfr(2) ** (-2 * self.unit)]

    @cached_property
    def ties(self) -> list[Any]:
        """Numbers this close are equal: outside a derivative, and inside one."""
        return [mpfr(2) ** (-3 * self.unit // 4), mpfr(2) ** (-9 * self.unit // 2)]


QUICK, THOROUGH = Care(200, 24, 20_000), Care(400, 1_000, 300_000)


def scalar(x: Any) -> Array:
    grid = np.empty((1, 1), dtype=object)
    grid[0, 0] = mpfr(x)
    return grid


def table(size: tuple[int, int], entry: Callable[[int, int], Any]) -> Array:
    return np.array([[mpfr(entry(r, c)) for c in range(size[1])] for r in range(size[0])], dtype=object)


def dot(u: Array, v: Array) -> Any:
    return (u * v).sum()


def length(u: Array) -> Any:
    return abs(u[0, 0]) if u.size == 1 else gmpy2.sqrt(dot(u, u))


def minor(a: Array, row: int, column: int) -> Array:
    return np.delete(np.delete(a, row, 0), column, 1)


def determinant(a: Array) -> Any:
    if len(a) > 5:
        raise Unknown
    if len(a) <= 1:
        return a[0, 0] if len(a) else mpfr(1)
    return sum((-1) ** c * a[0, c] * determinant(minor(a, 0, c)) for c in range(len(a)))


def adjugate(a: Array) -> Array:
    return table(a.shape, lambda r, c: (-1) ** (r + c) * determinant(minor(a, c, r)))
