"""The scalars of a worst-case problem: linear in inner products of basis vectors, and in scalar unknowns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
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
    return sum([u[k] * v[k] for k in u.keys() & v.keys()])


def dense(vectors: Sequence[Vector], size: int) -> Array:
    rows = np.zeros((len(vectors), size))
    for row, vector in zip(rows, vectors, strict=True):
        row[list(vector)] = list(map(float, vector.values()))
    return rows


@dataclass(frozen=True)
class Matrices:
    """Symmetric matrices of low rank. The i-th is the sum of (u v' + v u')/2 over its rows, plus ridge[i] I."""

    left: Array
    right: Array
    starts: NDArray[np.intp]  # the first row of each; every one has a row
    ridge: Array

    @staticmethod
    def of(forms: Sequence[Form], size: int, kept: Sequence[int], spread: Array) -> Matrices:
        """Of the forms' products, in the basis vectors that are kept, each scaled by its spread."""
        groups = [form.products or ((0, {}, {}),) for form in forms]
        products = [each for group in groups for each in group]
        left = dense([u for _, u, _ in products], size) * np.array([float(c) for c, _, _ in products])[:, None]
        right = dense([v for _, _, v in products], size)
        starts = np.cumsum([0, *map(len, groups)])[:-1]
        return Matrices(left[:, kept] * spread, right[:, kept] * spread, starts, np.zeros(len(forms)))

    @cached_property
    def owners(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=len(self.left)))

    def __add__(self, more: Matrices) -> Matrices:
        """One list after the other."""
        starts = np.concatenate((self.starts, more.starts + len(self.left)))
        left, right = np.concatenate((self.left, more.left)), np.concatenate((self.right, more.right))
        return Matrices(left, right, starts, np.concatenate((self.ridge, more.ridge)))

    def times(self, factors: Array) -> Matrices:
        return Matrices(self.left * factors[self.owners, None], self.right, self.starts, self.ridge * factors)

    def largest_entries(self) -> Array:
        ends = pairwise([*self.starts.tolist(), len(self.left)])
        halves = (self.left[a:b].T @ self.right[a:b] for a, b in ends)
        return np.array([np.abs(half + half.T).max() / 2 for half in halves])

    @cached_property
    def _halves(self) -> Array:
        return np.ascontiguousarray(self.left.T) / 2

    def combined(self, weights: Array) -> Array:
        half = (self._halves * weights[self.owners]) @ self.right
        whole: Array = half + half.T
        whole.ravel()[:: len(whole) + 1] += weights @ self.ridge
        return whole

    def against(self, X: Array) -> Array:
        """The inner product of each with a matrix."""
        rows = np.vecdot(self._halves.T @ (X + X.T), self.right)
        return np.asarray(np.add.reduceat(rows, self.starts) + self.ridge * X.trace())

    def paired(self, R: Array, S: Array) -> Array:
        """tr(A[i] X A[j] Y) for all i and j, where X = R R' and Y = S S'. This is the costly part of a step."""
        uR, vR, uS, vS = self.left @ R, self.right @ R, self.left @ S, self.right @ S
        # Half of it, up to a transpose. It is built in place, since new memory costs more than the arithmetic.
        rows, one, other = self._work
        np.matmul(uR, uR.T, out=rows)
        rows *= np.matmul(vS, vS.T, out=one)
        rows += np.multiply(np.matmul(vR, vR.T, out=one), np.matmul(uS, uS.T, out=other), out=one)
        rows += np.multiply(np.matmul(2 * uR, vR.T, out=one), np.matmul(vS, uS.T, out=other), out=one)
        half = self._summed(np.ascontiguousarray(self._summed(rows).T))
        product = R @ (R.T @ S) @ S.T
        half += np.outer(8 * self.against(product) - 4 * product.trace() * self.ridge, self.ridge)
        return np.asarray((half + half.T) / 8)

    @cached_property
    def _work(self) -> Array:
        return np.empty((3, len(self.left), len(self.left)))

    @cached_property
    def _later_rows(self) -> list[NDArray[np.intp]]:
        """The second rows of all that have one, then the third, and so on."""
        places = np.arange(len(self.left)) - self.starts[self.owners]
        return [np.flatnonzero(places == k) for k in range(1, places.max() + 1)]

    def _summed(self, rows: Array) -> Array:
        sums = rows[self.starts]
        for later in self._later_rows:
            sums[self.owners[later]] += rows[later]
        return sums
