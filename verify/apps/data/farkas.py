"""Farkas' lemma, decided exactly: a target is a nonnegative combination of some rows, or a hyperplane cuts it off.

The linear program minimises |target - sum q_i row_i|_1 over q >= 0. A floating-point solver suggests a basis, and
the simplex method goes on from there in rationals, so the solver's status and tolerances decide nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import highspy
import numpy as np
from flint import fmpq, fmpq_mat

from verify.apps.data.dataset import Floats

Vector: TypeAlias = list[fmpq]


@dataclass(frozen=True)
class Guess:
    """What floating point makes of the program."""

    basis: tuple[int, ...]  # of the rows, then of the unit vectors, then of their negatives
    direction: Floats


def guess(rows: Floats, target: Floats) -> Guess:
    count, size = rows.shape
    columns = np.vstack([rows, np.eye(size), -np.eye(size)])
    where, entry = np.nonzero(columns)
    solver = highspy.Highs()
    for option, value in (("output_flag", False), ("presolve", "off"), ("solver", "simplex"), ("threads", 1)):
        solver.setOptionValue(option, value)
    solver.addRows(size, target, target, 0, np.zeros(size, np.int32), np.zeros(0, np.int32), np.zeros(0))
    total, costs = len(columns), np.repeat([0.0, 1.0], [count, 2 * size])
    starts = np.searchsorted(where, np.arange(total))
    bounds = np.zeros(total), np.full(total, np.inf)
    solver.addCols(total, costs, *bounds, len(entry), starts, entry, columns[where, entry])
    solver.run()
    basis, basic = solver.getBasis(), highspy.HighsBasisStatus.kBasic
    chosen = [k for k, status in enumerate(basis.col_status) if status == basic]
    chosen += [count + k for k, status in enumerate(basis.row_status) if status == basic]
    return Guess(tuple(chosen), -np.nan_to_num(np.resize(solver.getSolution().row_dual, size)))


def cut_off(rows: Sequence[Vector], target: Vector, start: Sequence[int] = ()) -> Vector | None:
    """A w with row . w >= 0 for each row and target . w < 0; None when nonnegative weights give the target."""
    count, size = len(rows), len(target)
    units = [[fmpq(sign * (j == k)) for k in range(size)] for sign in (1, -1) for j in range(size)]
    columns = [*rows, *units]
    matrix, costs = fmpq_mat(columns), [0] * count + [1] * (2 * size)

    def coordinates(basis: Sequence[int], vector: Vector) -> Vector:
        found: Vector = fmpq_mat([columns[k] for k in basis]).transpose().solve(fmpq_mat(size, 1, vector)).entries()
        return found

    try:
        basis, weights = list(start), coordinates(start, target)
    except (ValueError, ZeroDivisionError):  # no basis after all
        basis = [count + j for j in range(size)]
        weights = list(target)
    # A row of negative weight gives way to a unit vector, and a unit vector to its negative, until all are feasible.
    while wrong := [place for place, k in enumerate(basis) if k < count and weights[place] < 0]:
        inverse = fmpq_mat([columns[k] for k in basis]).solve(fmpq_mat(size, 1, units[wrong[0]])).entries()
        basis[wrong[0]] = count + max(range(size), key=lambda j: abs(inverse[j]))
        weights = coordinates(basis, target)
    basis = [k if q >= 0 else count + (k - count + size) % (2 * size) for k, q in zip(basis, weights, strict=True)]
    weights = list(map(abs, weights))

    stalled = 0
    while any(weight for k, weight in zip(basis, weights, strict=True) if k >= count):
        direction = -fmpq_mat([columns[k] for k in basis]).solve(fmpq_mat(size, 1, [costs[k] for k in basis]))
        reduced = [cost + margin for cost, margin in zip(costs, (matrix * direction).entries(), strict=True)]
        gains = [k for k, cost in enumerate(reduced) if cost < 0]
        if not gains:
            return list(direction.entries())
        entering = gains[0] if stalled > size else min(gains, key=reduced.__getitem__)  # Bland's rule cannot cycle
        change = coordinates(basis, columns[entering])
        step, _, place = min((weights[p] / change[p], basis[p], p) for p in range(size) if change[p] > 0)
        weights = [weight - step * each for weight, each in zip(weights, change, strict=True)]
        basis[place], weights[place] = entering, step
        stalled = 0 if step else stalled + 1
    return None
