"""A real run of gradient descent from 0 at the step 1/L, and the value of a term at each of its iterates."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from verify import terms as t
from verify.apps.data.dataset import Floats
from verify.apps.data.loss import Loss, Optimum

Progress: TypeAlias = Callable[[str], None]  # is told what is being done

MOST_STEPS, LEAST_STEPS = 100_000, 10
WORK = 5 * 10**9  # the default budget, in entries of the table visited
MOST_KEPT = 2 * 10**7  # entries of the iterates


@dataclass(frozen=True, eq=False)
class Run:
    loss: Loss
    iterates: Floats  # one row for each of w_0, ..., w_steps
    values: Floats
    gradients: Floats

    @property
    def steps(self) -> int:
        return len(self.iterates) - 1

    def at(self, points: Floats) -> tuple[Floats, Floats]:
        """The loss and its gradient at each row. The run has them already where row k is w_k or w_(k+1)."""
        places = np.arange(len(points))
        places += ~self._are(points, places) & (places < self.steps)
        values, gradients = self.values[places], self.gradients[places]
        for row in np.flatnonzero(~self._are(points, places)):
            values[row], gradients[row] = self.loss.at(points[row])
        return values, gradients

    def _are(self, points: Floats, places: NDArray[np.int_]) -> NDArray[np.bool_]:
        return np.asarray(np.abs(points - self.iterates[places]).max(axis=1) <= 1e-15 * np.abs(points).max(axis=1))


def budget(loss: Loss, steps: int | None) -> int:
    affordable = min(max(WORK // loss.signed.size, LEAST_STEPS), MOST_STEPS)
    return min(steps or affordable, MOST_KEPT // loss.signed.shape[1])


def descend(loss: Loss, optimum: Optimum | None, accuracy: float, steps: int, progress: Progress) -> Run:
    """Stops early once the gap in value and the squared distance are both `accuracy` times what they were."""
    iterates, gradients = np.zeros((2, steps + 1, loss.signed.shape[1]))
    values = np.zeros(steps + 1)
    for step, w in enumerate(iterates):
        values[step], gradients[step] = loss.at(w)
        if step == steps:
            break
        if optimum and step >= LEAST_STEPS and values[step] - optimum.value <= accuracy * (values[0] - optimum.value):
            before, now = optimum.weights, optimum.weights - w
            if now @ now <= accuracy * (before @ before):
                break
        iterates[step + 1] = w - gradients[step] / loss.smoothness
        if step % 50 == 0:
            progress(f"Gradient descent: step {step:,} of at most {steps:,}")
    return Run(loss, iterates[: step + 1], values[: step + 1], gradients[: step + 1])


def along(term: t.Term, run: Run, known: Mapping[t.Node, Floats]) -> Floats:
    """A scalar or a vector with one row for each iterate, or a single row if it is the same for all.

    The unknown function is the loss and the sequence is the run. `known` has the symbols.
    Raises `NotImplementedError` for a term that is not made of numbers, points, gradients and values.
    """

    def value(part: t.Term) -> Floats:
        return along(part, run, known)

    match term:
        case t.Sym() if term in known:
            return known[term]
        case t.Num(number):
            return np.full((1, 1), float(number))
        case t.Add(terms):
            return reduce(np.add, map(value, terms))
        case t.Neg(operand):
            return -value(operand)
        case t.Transpose(operand):
            return value(operand)
        case t.Mul(left, right) if left.is_scalar or right.is_scalar:
            return value(left) * value(right)
        case t.Mul(left, right) if term.is_scalar:
            return np.asarray(np.sum(value(left) * value(right), axis=1, keepdims=True))
        case t.Div(numerator, denominator):
            return value(numerator) / value(denominator)
        case t.Pow(base, exponent):
            return value(base) ** value(exponent)
        case t.Func(name, operand):
            return np.asarray(getattr(np, name)(value(operand)))
        case t.Norm(operand):
            return np.asarray(np.linalg.norm(value(operand), axis=1, keepdims=True))
        case t.At(t.Family(first=first), index):
            return _rows(run.iterates, value(index) - first)
        case t.Apply(t.Function(), (point,)):
            return run.at(value(point))[0][:, None]
        case t.Grad(t.Function(), point):
            return run.at(value(point))[1]
        case t.Apply(t.Definition() as definition, args):
            return value(definition.expand(*args))
        case t.Fold(op, index, t.Num(first), last, body) if not any(len(known.get(v, ())) > 1 for v in body.free):
            each = along(body, run, {**known, index: np.arange(float(first), run.steps + 1)[:, None]})
            combine = {"sum": np.add, "prod": np.multiply, "min": np.minimum, "max": np.maximum}[op]
            return _rows(combine.accumulate(each), value(last) - float(first))
    raise NotImplementedError(type(term).__name__)


def _rows(table: Floats, places: Floats) -> Floats:
    """NaN stands for a row that the table does not have."""
    inside = (places >= 0) & (places < len(table))
    return np.where(inside, table[np.where(inside, places, 0)[:, 0].astype(int)], np.nan)
