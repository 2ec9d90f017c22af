"""Labelled samples, held twice: as floats to compute with, and as the exact decimals that were written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]

LARGEST = 1e100  # squares of sums of these still fit a float
MOST_FEATURES = 2000
NO_LABEL = frozenset({"", "nan", "na", "n/a", "#n/a", "<na>", "null", "?", "inf", "+inf", "-inf", "infinity"})


class DataError(ValueError):
    """Data that cannot be used as it is. The message names the place and the cause."""


@dataclass(frozen=True, eq=False)
class Dataset:
    names: tuple[str, ...]  # of the weights: the intercept, then the features
    classes: tuple[str, str]  # the labels that stand for -1 and +1
    signed: Floats  # row i is y_i (1, x_i), so that `signed @ w` gives the margins
    written: Callable[[int], Sequence[str]]  # the features of a row as decimals

    def exact(self, row: int) -> list[Decimal]:
        """A row of `signed` without rounding."""
        entries = [Decimal(1), *map(Decimal, self.written(row))]
        return entries if self.signed[row, 0] > 0 else [entry.copy_negate() for entry in entries]


def dataset(
    names: Sequence[str],
    features: Floats,
    labels: Sequence[str],
    written: Callable[[int], Sequence[str]],
    place: Callable[[int], str],
    label: str,
) -> Dataset:
    """Check the samples and sign them. `place` names a row for a message, and `label` the column of labels."""
    if len(names) > MOST_FEATURES:
        raise DataError(f"there are {len(names):,} features, and the limit is {MOST_FEATURES:,}")
    for row, column in np.argwhere(~(np.abs(features) <= LARGEST))[:1]:
        cause = f"{written(row)[column]} is not a finite number of size at most {LARGEST:g}"
        raise DataError(f"{place(row)}, column {names[column]!r}: {cause}")
    for row, value in enumerate(labels):
        if value.casefold() in NO_LABEL:
            cause = f"{value!r} is not a class" if value else "the label is missing"
            raise DataError(f"{place(row)}, column {label!r}: {cause}; fill it in or remove the row")
    classes, signs = _two_classes(labels, place, label)
    signed = np.column_stack([signs, features * signs[:, None]])
    return Dataset(("intercept", *names), classes, signed, written)


def _two_classes(labels: Sequence[str], place: Callable[[int], str], label: str) -> tuple[tuple[str, str], Floats]:
    """The label that sorts last is +1. Labels that are all numbers are compared as numbers, so 1.0 is 1."""
    spellings = list(dict.fromkeys(labels))
    try:
        keys: dict[str, float | str] = {each: float(each.replace("−", "-").replace(",", ".")) for each in spellings}
    except ValueError:
        keys = {each: each for each in spellings}
    spelling = {keys[each]: each for each in reversed(spellings)}
    counts = Counter(keys[each] for each in labels)
    if len(counts) != 2:
        found = [
            f"{spelling[key]!r} ({count:,} of the rows, first at {place(labels.index(spelling[key]))})"
            for key, count in counts.most_common(4)
        ]
        amount = "only one class" if len(counts) == 1 else f"{len(counts):,} classes"
        listed = ", ".join(found) + (", ..." if len(counts) > len(found) else "")
        raise DataError(f"column {label!r} has {amount}, and logistic regression needs exactly two: {listed}")
    low, high = sorted(counts)
    return (spelling[low], spelling[high]), np.array([1.0 if keys[each] == high else -1.0 for each in labels])


def from_arrays(x: ArrayLike, y: ArrayLike, names: Sequence[str] | None = None) -> Dataset:
    """Each float stands for the shortest decimal that prints it, as it would in a saved file."""
    try:
        features = np.asarray(x, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise DataError(f"x must be a table of numbers: {error}") from error
    features = features[:, None] if features.ndim == 1 else features
    labels = np.asarray(y)
    if features.ndim != 2 or labels.shape != features.shape[:1] or not len(labels):
        shapes = f"x has shape {features.shape} and y {labels.shape}"
        raise DataError(f"x needs one row, and y one label, for each of at least two samples; {shapes}")
    if names is None:
        names = [str(name) for name in getattr(x, "columns", (f"x{k + 1}" for k in range(features.shape[1])))]
    if len(names) != features.shape[1]:
        raise DataError(f"there are {len(names)} names for {features.shape[1]} features")
    return dataset(
        names,
        features,
        ["" if each is None else str(each) for each in labels.tolist()],
        lambda row: list(map(repr, features[row].tolist())),
        lambda row: f"row {row} (counted from 0)",
        "y",
    )
