"""The scalars of a worst-case problem: linear in inner products of basis vectors, and in scalar unknowns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from verify.search.worst_case.exact import Number, Vector, combined

Array: TypeAlias = NDArray[np.float64]
CONSTANT = 0  # the scalar unknown that stands for the number 1


@dataclass(frozen=True)
class Form:
    """The sum of c <u, v> over `products`, and of a coefficient times each scalar unknown."""

    products: tuple[tuple[Number, Vector, Vector], ...]
    scalars: Vector

    @staticmethod
    def of(number: Number) -> Form:
        return Form((), {CONSTANT: number} if number else {})

    @staticmethod
    def sum(parts: Iterable[tuple[Number, Form]]) -> Form:
        parts = [(weight, form) for weight, form in parts if weight]
        products = tuple((weight * c, u, v) for weight, form in parts for c, u, v in form.products)
        return Form(products, combined((weight, form.scalars) for weight, form in parts))

    def __sub__(self, other: Form) -> Form:
        return Form.sum(((1, self), (-1, other)))

    def times(self, direction: Vector) -> Vector:
        """Twice the symmetric matrix of the products, times a vector."""
        pairs = [(c * dot(a, direction), b) for c, u, v in self.products for a, b in ((u, v), (v, u))]
        return combined(pair for pair in pairs if pair[0])

    def matrix(self, size: int) -> list[list[Number]]:
        """Twice the symmetric matrix of the products."""
        half = [[0] * size for _ in range(size)]
        for c, u, v in self.products:
            for i, a in u.items():
                row, weight = half[i], c * a
                for j, b in v.items():
                    row[j] += weight * b
        return [[half[i][j] + half[j][i] for j in range(size)] for i in range(size)]

    def at(self, axes: Sequence[Vector], scalars: Vector) -> Number:
        """The value where basis vector k has the coordinate axis[k] on each axis."""
        linear = sum(c * scalars.get(k, 0) for k, c in self.scalars.items())
        return linear + sum(c * dot(u, axis) * dot(v, axis) for c, u, v in self.products for axis in axes)


def dot(u: Vector, v: Vector) -> Number:
    return sum(c * v[k] for k, c in u.items() if k in v)


def dense(vectors: Sequence[Vector], size: int) -> Array:
    rows = np.zeros((len(vectors), size))
    for row, vector in zip(rows, vectors, strict=True):
        row[list(vector)] = list(map(float, vector.values()))
    return rows


def matrices(forms: Sequence[Form], size: int) -> Array:
    """The symmetric matrix of each form's products, in floats."""
    products = [each for form in forms for each in form.products]
    left = dense([u for _, u, _ in products], size) * np.array([float(c) / 2 for c, _, _ in products])[:, None]
    right = dense([v for _, _, v in products], size)
    halves, start = np.empty((len(forms), size, size)), 0
    for half, form in zip(halves, forms, strict=True):
        own = slice(start, start := start + len(form.products))
        np.dot(left[own].T, right[own], out=half)
    return halves + halves.transpose(0, 2, 1)
