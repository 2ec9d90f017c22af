"""Whether the logistic loss has a minimiser, in exact arithmetic.

Write a_i = y_i (1, x_i). With no ridge term, a minimiser exists unless some direction w has a_i . w >= 0 for every
row and > 0 for one (Albert and Anderson 1984). There is no such w when positive weights make some rows sum to zero
(Stiemke's lemma) and those rows span all the others. Both answers are sought on a few rows, and then put to all of
them: rows that object join the few.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal, Inexact, localcontext
from operator import mul
from typing import Literal, TypeAlias

import numpy as np
from flint import fmpq, fmpq_mat

from verify.apps.data.dataset import Dataset, Floats
from verify.apps.data.farkas import Vector, cut_off, guess

Direction: TypeAlias = tuple[int, ...]
EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[Inexact])
ROWS_A_COLUMN = 6  # among the first few rows
NOISE = 1e-9  # floats pick the rows worth trying, and margins below this tell them nothing


@dataclass(frozen=True)
class Separation:
    kind: Literal["none", "quasi-complete", "complete"]
    direction: Direction | None = None  # along which the loss falls for ever
    ties: int = 0  # the rows on its boundary
    balanced: int = 0  # the rows whose positive weights rule every direction out
    collinear: tuple[Direction, ...] = ()  # without separation: a basis of the directions that change no margin


def separation(data: Dataset) -> Separation:
    count, size = data.signed.shape
    few = _Few(data, np.unique(np.linspace(0, count - 1, ROWS_A_COLUMN * size + 50).astype(int)).tolist())
    if (strict := _strict_direction(few)) is not None:
        return Separation("complete", strict)
    while True:
        rows, scaled = few.exact(), few.scaled[few.rows]
        target = [-sum(column, fmpq()) for column in zip(*rows, strict=True)]
        if (found := cut_off(rows, target, guess(scaled, -scaled.sum(axis=0)).basis)) is not None:
            if few.add_doubters(unit(_whole(found)), -NOISE):
                continue
            direction = few.unscaled(found)
            signs = margin_signs(data, direction)
            if not few.add(np.flatnonzero(signs < 0)):
                return Separation("quasi-complete", direction, ties=int(np.sum(signs == 0)))
        else:
            flat = _null_space(rows)
            if sum(few.add_doubters(sign * unit(_whole(each)), -NOISE, 2) for each in flat for sign in (1, -1)):
                continue
            collinear = tuple(max(w, tuple(-entry for entry in w)) for w in map(few.unscaled, flat))
            if not any(few.add(np.flatnonzero(margin_signs(data, each))) for each in collinear):
                return Separation("none", balanced=len(rows), collinear=collinear)


def _strict_direction(few: _Few) -> Direction | None:
    """A w with every a_i . w > 0, unless 0 is a convex combination of the rows (Gordan's lemma)."""
    target = [0] * few.scaled.shape[1] + [1]
    while True:
        guessed = guess(np.pad(few.scaled[few.rows], ((0, 0), (0, 1)), constant_values=1), np.array(target, float))
        rough, margin = guessed.direction[:-1], -guessed.direction[-1]
        if margin > NOISE:
            if few.add_doubters(rough, NOISE):
                continue
            if margin_signs(few.data, direction := _rounded(few, rough)).min() > 0:
                return direction
        found = cut_off([[*row, fmpq(1)] for row in few.exact()], list(map(fmpq, target)), guessed.basis)
        if found is None:
            return None
        if not few.add(np.flatnonzero(margin_signs(few.data, direction := few.unscaled(found[:-1])) <= 0)):
            return direction


def _rounded(few: _Few, rough: Floats) -> Direction:
    """The direction with as few digits as still seem to separate."""
    for digits in range(1, 18):
        entries = [Decimal(f"{entry:.{digits}g}") for entry in np.ldexp(np.round(rough, digits + 1), -few.powers)]
        if (few.data.signed @ np.array(entries, dtype=float)).min() > NOISE:
            break
    return _whole([fmpq(*entry.as_integer_ratio()) for entry in entries])


def margin_signs(data: Dataset, direction: Direction) -> Floats:
    """The sign of a_i . w for every row, from the decimals as written."""
    used = [k for k, entry in enumerate(direction) if entry]
    weights = [Decimal(direction[k]) for k in used]
    signs = np.empty(len(data.signed))
    with localcontext(EXACT):
        for row in range(len(signs)):
            cells = ["1", *data.written(row)]
            margin = sum(map(mul, weights, map(Decimal, map(cells.__getitem__, used))))
            signs[row] = (margin > 0) - (margin < 0)
    return signs * data.signed[:, 0]


class _Few:
    """The rows that the linear programs see, with each column divided by a power of two to bring it near 1."""

    def __init__(self, data: Dataset, rows: list[int]) -> None:
        self.data, self.rows = data, rows
        self.powers = np.frexp(np.abs(data.signed).max(axis=0))[1].clip(-400)
        self.scaled = np.ldexp(data.signed, -self.powers)
        self._factors = [fmpq(2) ** -int(power) for power in self.powers]
        self._exact: list[Vector] = []

    def exact(self) -> list[Vector]:
        for row in self.rows[len(self._exact) :]:
            entries = [fmpq(*entry.as_integer_ratio()) for entry in self.data.exact(row)]
            self._exact.append(list(map(mul, entries, self._factors)))
        return self._exact

    def unscaled(self, direction: Vector) -> Direction:
        return _whole(list(map(mul, direction, self._factors)))

    def add(self, rows: Sequence[int] | np.ndarray, most: int | None = None) -> bool:
        """Take in the first of these rows that are new, and say whether there were any."""
        new = np.asarray(rows)[~np.isin(rows, self.rows)][: most or 2 * len(self.powers) + 20].tolist()
        self.rows += new
        return bool(new)

    def add_doubters(self, direction: Floats, least: float, most: int | None = None) -> bool:
        """Take in the rows whose margins fall furthest below `least`."""
        margins = self.scaled @ direction
        return self.add(np.argsort(margins, kind="stable")[: np.sum(margins < least)], most)


def _null_space(rows: Sequence[Vector]) -> list[Vector]:
    matrix = fmpq_mat(rows).numer_denom()[0]
    basis, nullity = (matrix.transpose() * matrix).nullspace()
    return [list(map(fmpq, column)) for column in basis.transpose().tolist()[:nullity]]


def unit(direction: Direction) -> Floats:
    """In floats, with 1 as the largest size of an entry."""
    largest = max(map(abs, direction))
    return np.array([entry / largest for entry in direction])


def _whole(direction: Vector) -> Direction:
    """The same direction in coprime integers."""
    entries = [int(entry) for entry in fmpq_mat([direction]).numer_denom()[0].entries()]
    common = math.gcd(*entries) or 1
    return tuple(entry // common for entry in entries)
