"""The loss f(w) = sum_i ln(1 + exp(-y_i w . x_i)) + (ridge / 2) |w|^2, its constants, and its minimum."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verify.apps.data.dataset import Floats

SOLVER_ENTRIES = 30_000  # of the table that cvxpy is given; a larger one is thinned, and polishing does the rest
NEWTON_STEPS = 200
STATIONARY = 1e-9
FLAT = 1e-13  # a singular value this far below the largest is rounding


@dataclass(frozen=True, eq=False)
class Loss:
    signed: Floats  # the rows y_i (1, x_i)
    ridge: float

    @cached_property
    def gram(self) -> Floats:
        return self.signed.T @ self.signed

    @cached_property
    def smoothness(self) -> float:
        """The Hessian is largest at w = 0, where it is X^T X / 4 + ridge I, so no smaller L will do."""
        return float(np.linalg.eigvalsh(self.gram)[-1] / 4 + self.ridge)

    def at(self, w: Floats) -> tuple[float, Floats]:
        """The value and the gradient."""
        margins = self.signed @ w
        small = np.exp(-np.abs(margins))
        value = np.sum(np.log1p(small) - np.minimum(margins, 0)) + self.ridge / 2 * (w @ w)
        return float(value), self.ridge * w - (np.where(margins > 0, small, 1) / (1 + small)) @ self.signed

    def curvatures(self, w: Floats) -> Floats:
        """The second derivative of each sample's loss in its margin."""
        small = np.exp(-np.abs(self.signed @ w))
        return np.asarray(small / (1 + small) ** 2)


@dataclass(frozen=True, eq=False)
class Optimum:
    weights: Floats
    value: float
    gradient_norm: float
    stationary: bool  # the gradient is negligible beside the terms that cancel in it


def flat_directions(signed: Floats) -> list[Floats]:
    """A basis of the directions that change no margin, as far as floating point can tell."""
    scale = np.abs(signed).max(axis=0)
    scale[scale == 0] = 1
    _, spectrum, directions = np.linalg.svd(np.linalg.qr(signed / scale, mode="r"))
    flat = directions[np.sum(spectrum > FLAT * spectrum[0]) :]
    return list(np.where(np.abs(flat) > FLAT, flat, 0) / scale)


def minimum(loss: Loss, flat: Sequence[Floats] = ()) -> Optimum:
    """The minimiser, which must exist. Of several, which differ by `flat` directions, the one nearest 0."""
    size = loss.signed.shape[1]
    scale = np.sqrt(np.mean(loss.signed**2, axis=0) + loss.ridge / len(loss.signed))
    scale[scale == 0] = 1
    w = _polished(loss, min(np.zeros(size), _solved(loss, scale), key=lambda w: loss.at(w)[0]), scale)
    if flat and not loss.ridge:
        across = np.linalg.qr(np.array(flat).T)[0]
        w = w - across @ (across.T @ w)
    value, gradient = loss.at(w)
    cancelling = np.exp(-np.logaddexp(0, loss.signed @ w)) @ np.abs(loss.signed) + loss.ridge * np.abs(w)
    stationary = bool(np.max(np.abs(gradient) / scale) <= STATIONARY * np.max(cancelling / scale))
    return Optimum(w, value, float(np.linalg.norm(gradient)), stationary)


def _solved(loss: Loss, scale: Floats) -> Floats:
    """cvxpy's answer. Its status is not read: the gradient says how good the answer is."""
    import cvxpy

    stride = min(-(-loss.signed.size // SOLVER_ENTRIES), len(loss.signed))
    v = cvxpy.Variable(len(scale))
    fit = cvxpy.sum(cvxpy.logistic(-(loss.signed[::stride] / scale) @ v))
    # A thinned table may be separable, so it gets a ridge of its own.
    penalty = loss.ridge / stride / scale**2 + (stride > 1)
    try:
        with warnings.catch_warnings(action="ignore"):
            cvxpy.Problem(cvxpy.Minimize(fit + penalty / 2 @ v**2)).solve(solver=cvxpy.CLARABEL)
    except cvxpy.SolverError:
        return np.zeros(len(scale))
    return np.zeros(len(scale)) if v.value is None else np.asarray(v.value / scale)


def _polished(loss: Loss, w: Floats, scale: Floats) -> Floats:
    """Damped Newton steps, until rounding stops them from helping."""
    value, gradient = loss.at(w)
    for _ in range(NEWTON_STEPS):
        # The Hessian is R^T R. Solving with R keeps the digits that forming the Hessian would lose.
        weighted = loss.signed * np.sqrt(loss.curvatures(w))[:, None]
        root = np.linalg.qr(np.vstack([weighted, np.sqrt(loss.ridge) * np.eye(len(w))]) / scale, mode="r")
        inverse = np.linalg.pinv(root, rcond=FLAT) / scale[:, None]
        step, progress = inverse @ (inverse.T @ gradient), np.linalg.norm(inverse.T @ gradient)
        for length in 0.5 ** np.arange(40):
            new_value, new_gradient = loss.at(w - length * step)
            level = new_value <= value * (1 + 1e-14)
            if new_value < value * (1 - 1e-14) or (level and np.linalg.norm(inverse.T @ new_gradient) < progress / 2):
                break
            if level:
                return w
        else:
            return w
        w, value, gradient = w - length * step, new_value, new_gradient
    return w


def conditioning(loss: Loss, w: Floats, flat: int = 0) -> tuple[float, float]:
    """L over the least curvature at `w`: as the columns are, and with each centred and scaled to variance 1.

    Near a minimiser this ratio sets the pace of gradient descent. The `flat` directions do not count.
    """
    plain = loss.signed * loss.signed[:, :1]
    spread = plain[:, 1:].std(axis=0)
    standard = plain.copy()
    standard[:, 1:] = (plain[:, 1:] - plain[:, 1:].mean(axis=0)) / np.where(spread > 0, spread, 1)
    root = np.sqrt(loss.curvatures(w))[:, None]

    def ratio(table: Floats) -> float:
        spectrum = np.linalg.svd(table * root, compute_uv=False)
        least = spectrum[min(table.shape[1] - flat, len(spectrum)) - 1] ** 2 + loss.ridge
        return Loss(table, loss.ridge).smoothness / float(least) if least > 1e-200 else np.inf

    return ratio(plain), ratio(standard)
