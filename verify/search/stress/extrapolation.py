"""Limits in floats, apart from the kernel. They are rough, so a failure here is only ever a lead."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from verify import terms as t
from verify.search.stress.duals import Value, plain, where

if TYPE_CHECKING:
    from verify.search.stress.numeric import Frame

STEPS = [2.0**-k for k in range(3, 8)]
SETTLED, APART = 1e-9, 0.02
OFF_THE_INTEGERS = 2**0.1  # at which cos(2πx) would seem to settle


def limit(frame: Frame, u: t.Limit) -> Value:
    sides = [_from_side(frame, u, direction) for direction, other in ((-1, "above"), (1, "below")) if u.side != other]
    return where(_are_close(sides[0], sides[-1], APART), (sides[0] + sides[-1]) * _number(0.5), _number(np.nan))


def _number(x: float) -> Value:
    return np.full((1, 1, 1), x)


def _are_close(u: Value, v: Value, tolerance: float) -> np.ndarray:
    return np.asarray(abs(plain(u) - plain(v)) <= tolerance * (1 + abs(plain(v))))


def _from_side(frame: Frame, u: t.Limit, direction: int) -> Value:
    """The last value if it has settled, and otherwise Richardson's extrapolation."""
    far = -direction * (OFF_THE_INTEGERS if u.variable.kind == "real" else 1)
    places = [_number(far / h) if u.point is None else frame.value(u.point) + _number(direction * h) for h in STEPS]
    values = table = [frame.bind({u.variable: place}).value(u.body) for place in places]
    for k in range(1, len(STEPS)):
        table = [fine + (fine + -rough) * _number(1 / (2**k - 1)) for rough, fine in pairwise(table)]
    return where(_are_close(values[-2], values[-1], SETTLED), values[-1], table[0])
