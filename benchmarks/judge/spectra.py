"""Eigenvalues by Jacobi's rotations, in long floats."""

from __future__ import annotations

from itertools import combinations
from typing import TYPE_CHECKING

import gmpy2
import numpy as np

from benchmarks.judge.numbers import Array, NoValue, length, scalar, table
from verify import terms as t

if TYPE_CHECKING:
    from benchmarks.judge.world import World

SWEEPS = 12


def _diagonalised(world: World, a: Array) -> tuple[Array, Array]:
    if world.sign(length(a - a.T)):
        raise NoValue
    axes = table(a.shape, lambda r, c: r == c)
    for i, j in [*combinations(range(len(a)), 2)] * SWEEPS:
        angle, turn = gmpy2.atan2(2 * a[i, j], a[i, i] - a[j, j]) / 2, table(a.shape, lambda r, c: r == c)
        turn[i, i] = turn[j, j] = gmpy2.cos(angle)
        turn[j, i], turn[i, j] = gmpy2.sin(angle), -gmpy2.sin(angle)
        a, axes = turn.T @ a @ turn, axes @ turn
    return a.diagonal(), axes


def spectral_value(world: World, u: t.LargestEigenvalue | t.OperatorNorm | t.MatrixRoot) -> Array:
    a = world.value(u.operand)
    values, axes = _diagonalised(world, a.T @ a if isinstance(u, t.OperatorNorm) else a)
    if isinstance(u, t.LargestEigenvalue):
        return scalar(max(values))
    if world.sign(min(values)) < 0:
        raise NoValue
    roots = np.array([gmpy2.sqrt(each) if world.sign(each) else gmpy2.mpfr(0) for each in values])
    return scalar(max(roots)) if isinstance(u, t.OperatorNorm) else axes * roots @ axes.T
