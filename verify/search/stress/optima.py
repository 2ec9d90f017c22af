"""Convex functions whose minimiser has no formula: log-sum-exp and the ridge logistic loss, on drawn data."""

from fractions import Fraction
from functools import lru_cache, partial
from math import inf
from typing import Literal

import numpy as np

from verify import terms as t
from verify.search.budget import Share
from verify.search.stress.duals import Array
from verify.search.stress.numeric import Batch, OutOfReach

Loss = Literal["log-sum-exp", "logistic"]
ROWS, RIDGE = 3, Fraction(1, 8)


def column(entries: Array) -> t.Term:
    return t.Matrix(tuple((t.term(Fraction(entry)),) for entry in entries))


def _data(dimension: int) -> Array:
    return np.random.default_rng(dimension).choice([-2.0, -1.0, 1.0, 2.0, 3.0], size=(ROWS, dimension))


def loss(kind: Loss, scores: list[t.Term], point: t.Term) -> t.Term:
    powers = [t.Func("exp", score) for score in scores]
    fit = t.Add(tuple(t.Func("log", 1 + each) for each in powers)) if kind == "logistic" else None
    return (fit or t.Func("log", t.Add(tuple(powers)))) + RIDGE / 2 * t.Norm(point) ** 2


def unit_loss(kind: Loss, dimension: int, centred: bool) -> t.Definition:
    """A loss with curvature between 0 and 1; when `centred`, moved so that its minimiser is zero."""
    z, data = t.Sym("z", (dimension, 1)), _data(dimension)
    point = z + column(_minimiser(kind, dimension)) if centred else z
    curvature = Fraction(int((data**2).sum()), 4 if kind == "logistic" else 1) + RIDGE
    return t.Definition("", (z,), loss(kind, [t.inner(column(row), point) for row in data], point) / curvature)


@lru_cache(maxsize=32)
def _minimiser(kind: Loss, dimension: int) -> Array:
    best = Share(inf).run(partial(_solved, kind, dimension))  # no claim pays, since only the first would
    assert best is not None
    return best


def _solved(kind: Loss, dimension: int) -> Array:
    """From cvxpy, polished by Newton's method. The gradient decides whether to trust it, not the solver's status."""
    import cvxpy

    w = cvxpy.Variable(dimension)
    scores = _data(dimension) @ w
    fit = cvxpy.sum(cvxpy.logistic(scores)) if kind == "logistic" else cvxpy.log_sum_exp(scores)
    cvxpy.Problem(cvxpy.Minimize(fit + float(RIDGE) / 2 * cvxpy.sum_squares(w))).solve(solver=cvxpy.CLARABEL)
    f = unit_loss(kind, dimension, centred=False)
    (z,), best = f.params, np.reshape(w.value, (1, dimension, 1))
    for _ in range(5):
        there = Batch({z: best}, {}, {})
        if np.abs(gradient := there.value(t.Grad(f, z))).max() < 1e-15:
            return best.ravel()
        best = best - np.linalg.solve(there.value(t.Hess(f, z)), gradient)
    raise OutOfReach
