"""An interior-point method for one linear matrix inequality in few unknowns.

A general conic solver factors a matrix with a row for each entry of the Gram matrix, n^6 work a step. Here the matrix
has a row for each constraint. The direction is that of Helmberg, Kojima and Monteiro, with Mehrotra's corrector.
"""

from dataclasses import dataclass, replace
from math import inf

import numpy as np
from numpy.typing import NDArray

from verify.search.budget import spend
from verify.search.worst_case.forms import Array, Matrices
from verify.search.worst_case.giving_up import GaveUp

MOST_STEPS, WANTED_ERROR, USABLE_ERROR = 60, 1e-11, 1e-5


class Infeasible(GaveUp):
    """The solver found no solution that can be used."""

    def __init__(self) -> None:
        super().__init__("The worst-case solver did not converge.")


@dataclass(frozen=True)
class Program:
    """Maximise y[-1] where C - sum(y[i] A[i]) is positive semidefinite, y[signed] >= floors y[-1], and E y = e."""

    C: Array
    A: Matrices
    signed: NDArray[np.intp]
    floors: Array
    E: Array
    e: Array


@dataclass(frozen=True)
class Optimum:
    """`X`, `x` and `free` are the multipliers of the program's three conditions."""

    y: Array
    Z: Array
    X: Array
    x: Array
    free: Array
    error: float


def maximise(program: Program, *, until_positive: bool = False) -> Optimum:
    """Approaches the centre of the set of optima. With `until_positive`, any clearly positive value will do."""
    left, sizes, E = np.linalg.svd(program.E, full_matrices=False)
    rank = int(np.sum(sizes > 1e-11))
    mixing, E = left[:, :rank] / sizes[:rank], E[:rank]
    e = program.e @ mixing
    if np.abs(program.E @ (e @ E) - program.e).max(initial=0) > 1e-9:
        raise Infeasible
    path = _Path(replace(program, E=E, e=e))
    best, stalled = None, 0
    m, (rows, n) = len(program.A.starts), program.A.left.shape
    cost = 40 + (rows * rows * (6 * n + 100) + 100 * n**3 + (m + rank) ** 3) // 200_000
    with np.errstate(all="ignore"):
        for _ in range(MOST_STEPS):
            spend(cost)
            gap, infeasibility, residual = path.measure()
            enough = until_positive and path.y[-1] > max(gap, 1e4 * infeasibility, residual)
            error = 0 if enough else max(gap, infeasibility, residual)
            stalled += 1
            if error < (best.error if best else inf):
                best, stalled = Optimum(path.y, path.pair[1], path.pair[0], path.x, mixing @ path.free, error), 0
            if not error > WANTED_ERROR or stalled > (1 if best and best.error < 1e-8 else 8):
                break
            try:
                path.advance()
            except np.linalg.LinAlgError:
                break
    if best is None or best.error > USABLE_ERROR:
        raise Infeasible
    return best


class _Path:
    """The current iterate. `pair` holds X and Z, and `z` stands for G y = y[signed] - floors y[-1]."""

    def __init__(self, program: Program) -> None:
        self.program, m, n = program, len(program.A.starts), len(program.C)
        self.y, self.free = np.zeros(m), np.zeros(len(program.e))
        self.pair = np.array([np.eye(n), np.eye(n)])
        self.x, self.z = np.ones(len(program.signed)), np.ones(len(program.signed))
        self.G = np.eye(m)[program.signed]
        self.G[:, -1] = -program.floors
        self.system = np.zeros((m + len(self.free),) * 2)
        self.system[m:, :m], self.system[:m, m:] = program.E, program.E.T

    def measure(self) -> tuple[float, float, float]:
        """The duality gap, how far y is from feasible, and how far the multipliers are."""
        p, (X, Z) = self.program, self.pair
        self.Z_residual = p.C - p.A.combined(self.y) - Z
        self.z_residual, self.e_residual = self.G @ self.y - self.z, p.e - p.E @ self.y
        self.residual = self.x @ self.G - p.A.against(X) - self.free @ p.E
        self.residual[-1] += 1
        self.gap = float(np.vdot(X, Z) + self.x @ self.z)
        outside = np.concatenate((self.Z_residual.ravel(), self.z_residual, self.e_residual))
        return self.gap, float(np.abs(outside).max()), float(np.abs(self.residual).max())

    def advance(self) -> None:
        p, (X, Z), x, z = self.program, self.pair, self.x, self.z
        m, n = len(self.y), len(X)
        factors = np.linalg.cholesky(self.pair)
        inverses = np.linalg.inv(factors)
        Z_inverse = inverses[1].T @ inverses[1]
        self.system[:m, :m] = p.A.paired(factors[0], inverses[1].T)
        border = (self.G[:, -1] * x / z) @ self.G  # the rest of G' diag(x / z) G is diagonal
        self.system[p.signed, p.signed] += x / z
        self.system[m - 1, :m] += border
        self.system[: m - 1, m - 1] += border[:-1]

        outside = X @ self.Z_residual @ Z_inverse

        def direction(aim: Array, linear_aim: Array) -> tuple[Array, Array, Array, Array, float, float]:
            """The step that changes X Z by `aim` Z, and x z by `linear_aim` z; and how far each side can follow it."""
            rest = aim - outside
            right = self.residual - p.A.against(rest) + (linear_aim - x * self.z_residual / z) @ self.G
            step = np.linalg.solve(self.system, np.concatenate((right, self.e_residual))).astype(float, copy=False)
            dZ, dz = self.Z_residual - p.A.combined(step[:m]), self.z_residual + self.G @ step[:m]
            dX, dx = aim - X @ dZ @ Z_inverse, linear_aim - x * dz / z
            change = np.array([(dX + dX.T) / 2, dZ])
            least = np.linalg.eigvalsh(inverses @ change @ inverses.transpose(0, 2, 1))[:, 0]
            primal, dual = (
                -1 / (dx / x).min(initial=min(least[0], -0.5)),
                -1 / (dz / z).min(initial=min(least[1], -0.5)),
            )
            return step, change, dx, dz, primal, dual

        _, (dX, dZ), dx, dz, primal, dual = direction(-X, -x)
        primal, dual = min(primal, 1), min(dual, 1)
        reached = np.vdot(X + primal * dX, Z + dual * dZ) + (x + primal * dx) @ (z + dual * dz)
        centre = (max(reached, 0) / self.gap) ** max(1, 3 * min(primal, dual) ** 2) * self.gap / (n + len(x))
        step, change, dx, dz, primal, dual = direction(
            centre * Z_inverse - X - dX @ dZ @ Z_inverse, (centre - dx * dz) / z - x
        )
        caution = 0.9 + 0.09 * min(primal, dual, 1)
        primal, dual = min(caution * primal, 1), min(caution * dual, 1)
        self.pair = np.array([X + primal * change[0], Z + dual * change[1]])
        self.x, self.free = x + primal * dx, self.free + primal * step[m:]
        self.y, self.z = self.y + dual * step[:m], z + dual * dz
