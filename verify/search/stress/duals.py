"""Forward-mode derivatives of batches of matrices. The last two axes of an array are rows and columns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from operator import matmul, mul
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Value: TypeAlias = Any  # an Array or a Dual
NOTHING = np.zeros((1, 1, 1))


@dataclass(frozen=True, slots=True)
class Dual:
    """A value and its derivative. Both may be duals of a lower level, which is how derivatives nest."""

    level: int
    x: Value
    dx: Value
    __array_ufunc__ = None  # so that `array + dual` comes here

    @property
    def size(self) -> int:
        """For counting work: each array stands for some operations on it."""
        return int(self.x.size + self.dx.size + 500)

    def __add__(self, other: Value) -> Dual:
        level, (a, da), (b, db) = _parts(self, other)
        return Dual(level, a + b, db if da is None else da if db is None else da + db)

    def __neg__(self) -> Dual:
        return Dual(self.level, -self.x, -self.dx)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __mul__(self, other: Value) -> Dual:
        return _product(mul, self, other)

    def __matmul__(self, other: Value) -> Dual:
        return _product(matmul, self, other)

    def __rmatmul__(self, other: Value) -> Dual:
        return _product(matmul, other, self)

    __radd__, __rmul__ = __add__, __mul__


def parts(u: Value, level: int) -> tuple[Value, Value | None]:
    return (u.x, u.dx) if isinstance(u, Dual) and u.level == level else (u, None)


def _parts(u: Value, v: Value) -> tuple[int, tuple[Value, Value], tuple[Value, Value]]:
    level = max(getattr(u, "level", -1), getattr(v, "level", -1))
    return level, parts(u, level), parts(v, level)


def _product(times: Callable[[Value, Value], Value], u: Value, v: Value) -> Dual:
    level, (a, da), (b, db) = _parts(u, v)
    change = times(a, db) if da is None else times(da, b) if db is None else times(da, b) + times(a, db)
    return Dual(level, times(a, b), change)


def plain(u: Value) -> Array:
    return plain(u.x) if isinstance(u, Dual) else np.asarray(u)


def linear(change: Callable[[Array], Array], u: Value) -> Value:
    return Dual(u.level, linear(change, u.x), linear(change, u.dx)) if isinstance(u, Dual) else change(u)


def total(u: Value) -> Value:
    return linear(lambda a: a.sum(axis=(-2, -1), keepdims=True), u)


def transposed(u: Value) -> Value:
    return linear(lambda a: a.swapaxes(-2, -1), u)


def where(chosen: Array, u: Value, v: Value) -> Value:
    level, (a, da), (b, db) = _parts(u, v)
    if level < 0:
        return np.where(chosen, u, v)
    return Dual(level, where(chosen, a, b), where(chosen, NOTHING if da is None else da, NOTHING if db is None else db))


def power(u: Value, exponent: Array | float) -> Value:
    """NaN stands for no value, here and below."""
    if isinstance(u, Dual):
        slope = where(np.equal(exponent, 0), NOTHING, exponent * power(u.x, exponent - 1))
        return Dual(u.level, power(u.x, exponent), slope * u.dx)
    return np.where((u == 0) & (exponent < 0) | np.isnan(u + exponent), np.nan, u**exponent)


def elementary(name: str, u: Value) -> Value:
    if isinstance(u, Dual):
        y = elementary(name, u.x)
        return Dual(u.level, y, SLOPES[name](u.x, y) * u.dx)
    return np.log(np.where(u == 0, np.nan, u)) if name == "log" else getattr(np, name)(u)


SLOPES: dict[str, Callable[[Value, Value], Value]] = {
    "exp": lambda x, y: y,
    "log": lambda x, y: power(x, -1.0),
    "sqrt": lambda x, y: 0.5 * power(y, -1.0),
    "sinh": lambda x, y: elementary("cosh", x),
    "cosh": lambda x, y: elementary("sinh", x),
    "tanh": lambda x, y: 1 - y * y,
    "arctan": lambda x, y: power(1 + x * x, -1.0),
    "sin": lambda x, y: elementary("cos", x),
    "cos": lambda x, y: -elementary("sin", x),
}


def norm(u: Value) -> Value:
    """At zero the derivative is taken to be zero, which is a subgradient."""
    squared = total(u * u)
    return where(plain(squared) == 0, NOTHING, elementary("sqrt", squared))


def inverse(u: Value) -> Value:
    if isinstance(u, Dual):
        y = inverse(u.x)
        return Dual(u.level, y, -(y @ u.dx @ y))
    regular = (regularity(u) > 0)[..., None, None]
    return np.where(regular, np.linalg.inv(np.where(regular, u, np.eye(u.shape[-1]))), np.nan)


def spectrum(u: Value, least: float = -np.inf) -> tuple[Array, Array]:
    """Eigenvalues and eigenvectors; NaN unless the matrix is symmetric, with none below `least` but for rounding."""
    a = plain(u)
    values, vectors = np.linalg.eigh(np.where(np.isfinite(a), a, 0))
    rounding = 1e-11 * np.abs(a).max(axis=(-2, -1))
    fits = (np.abs(a - a.swapaxes(-2, -1)).max(axis=(-2, -1)) <= rounding) & (values[..., 0] >= least - rounding)
    return np.where(fits[..., None], np.maximum(values, least), np.nan)[..., None, :], vectors


def regularity(u: Array) -> Array:
    """Positive where the rows are independent by more than rounding."""
    return np.asarray(np.abs(np.linalg.det(u)) / (np.linalg.norm(u, axis=-1).prod(axis=-1) + 1e-300) - 1e-12)


def determinant(u: Value) -> Value:
    if isinstance(u, Dual):
        y = determinant(u.x)
        return Dual(u.level, y, y * total(transposed(inverse(u.x)) * u.dx))
    return np.linalg.det(u)[..., None, None]
