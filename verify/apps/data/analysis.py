"""Everything that theory and one run say about logistic regression on a dataset."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from verify.apps.data.dataset import LARGEST, DataError, Dataset, from_arrays
from verify.apps.data.descent import Progress, budget, descend
from verify.apps.data.guarantees import Guarantee, bundled, guarantees
from verify.apps.data.loss import Loss, conditioning, flat_directions, minimum
from verify.apps.data.separation import Separation, separation


@dataclass(frozen=True)
class DataReport:
    """The loss is sum_i ln(1 + exp(-y_i w . x_i)) + (mu / 2) |w|^2, with a leading 1 in each x_i."""

    rows: int
    names: tuple[str, ...]  # of the weights: the intercept, then the features
    classes: tuple[str, str]  # the labels that stand for -1 and +1
    L: float
    mu: float
    separation: Separation
    flat: int  # independent directions that change no margin, or none by more than rounding
    optimum: float | None
    weights: tuple[float, ...] | None  # of several minimisers, the one nearest 0
    gradient_norm: float | None  # at `weights`
    stationary: bool  # whether that gradient is down to rounding
    local_condition: float | None  # L over the least curvature at the minimiser
    scaling_gain: float  # the factor by which standardising the columns would lower such a ratio
    accuracy: float
    budget: int
    steps: int
    last_value: float
    guarantees: tuple[Guarantee, ...]

    @property
    def features(self) -> int:
        return len(self.names) - 1

    @property
    def step_size(self) -> float:
        return 1 / self.L

    @property
    def condition_number(self) -> float:
        return self.L / self.mu if self.mu else math.inf

    @property
    def minimizer_exists(self) -> bool:
        return self.mu > 0 or self.separation.kind == "none"

    @property
    def minimizer_unique(self) -> bool:
        return self.mu > 0 or (self.minimizer_exists and not self.separation.collinear)


def check_data(
    x: ArrayLike, y: ArrayLike, ridge: float = 0, *, steps: int | None = None, accuracy: float = 1e-6
) -> DataReport:
    """Say which theorems apply to logistic regression of the labels `y` on the rows of `x`, and run them on it.

    `x` has no column for the intercept. `steps` is the budget of gradient descent, and `accuracy` is its target, as a
    fraction of the error at the start. Raises `ValueError` for data that cannot be used.
    """
    return analyse(from_arrays(x, y), float(ridge), steps, accuracy)


def analyse(
    data: Dataset, ridge: float, steps: int | None, accuracy: float, progress: Progress = lambda stage: None
) -> DataReport:
    if not (ridge == 0 or 1 / LARGEST <= ridge <= LARGEST):
        raise DataError(f"the ridge must be 0 or a positive number from {1 / LARGEST:g} to {LARGEST:g}, not {ridge:g}")
    if not 0 < accuracy < 1:
        raise DataError(f"the accuracy must be between 0 and 1, not {accuracy:g}")
    if steps is not None and steps < 2:
        raise DataError(f"the budget must be at least 2 steps, not {steps}")
    progress("Deciding whether the classes are separated")
    loss, split = Loss(data.signed, ridge), separation(data)
    flat = flat_directions(data.signed)
    progress("Finding the optimum")
    best = minimum(loss, flat) if ridge or split.kind == "none" else None
    limit = budget(loss, steps)
    run = descend(loss, best, accuracy, limit, progress)
    local, standardised = conditioning(loss, best.weights if best else np.zeros(len(data.names)), len(flat))
    return DataReport(
        rows=len(data.signed),
        names=data.names,
        classes=data.classes,
        L=loss.smoothness,
        mu=ridge,
        separation=split,
        flat=len(flat),
        optimum=best.value if best else None,
        weights=tuple(best.weights.tolist()) if best else None,
        gradient_norm=best.gradient_norm if best else None,
        stationary=bool(best and best.stationary),
        local_condition=local if best else None,
        scaling_gain=local / standardised if standardised < math.inf else 1.0,
        accuracy=accuracy,
        budget=limit,
        steps=run.steps,
        last_value=float(run.values[-1]),
        guarantees=guarantees(bundled(), run, best, accuracy),
    )
