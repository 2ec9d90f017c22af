"""Integrals and Γ in floats, apart from the kernel."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from verify import terms as t
from verify.search.stress.duals import Array, Dual, Value, linear, plain

if TYPE_CHECKING:
    from verify.search.stress.numeric import Frame

STEP, PLANE_STEP = 1 / 64, 1 / 16
LAST_SHARE = 1e-4  # of the whole, in the last term of a sum that has settled
STEPS = np.arange(-250, 251) * STEP  # of the double exponential rules of Takahasi and Mori


def integral(frame: Frame, u: t.Integral) -> Value:
    """Every node at once, along a new axis. The nodes crowd towards the ends, where the integrand may be unbounded."""
    if frame.size(u.variable.shape) != (1, 1):
        return _over_a_plane(frame, u)
    steps = STEPS.reshape(-1, *[1] * (frame.depth + 3))
    inner, speed = np.pi / 2 * np.sinh(steps), STEP * np.pi / 2 * np.cosh(steps)
    lower, upper = (None if end is None else frame.value(end) for end in (u.lower, u.upper))
    if lower is not None and upper is not None:
        share = 1 / (1 + np.exp(-2 * inner))
        weights = (upper - lower) * (speed / (2 * np.cosh(inner) ** 2) * (share < 1 - 1e-15))
        nodes = lower + (upper - lower) * np.minimum(share, 1 - 1e-15)
    elif lower is None and upper is None:
        nodes, weights = np.sinh(inner / 8), np.cosh(inner / 8) * speed / 8
        nodes, weights = nodes * 8, weights * 8
    else:
        nodes = upper - np.exp(inner) if lower is None else lower + np.exp(inner)
        weights = np.exp(inner) * speed
    heights = frame.bind({u.variable: nodes}, 1).value(u.body)
    far = np.abs(steps) > 1  # where a vanishing factor may meet one that overflows
    return linear(lambda a: _sum_if_it_settles(a, (far & ~np.isfinite(a)) | (plain(weights) == 0)), heights * weights)


def _sum_if_it_settles(terms: Array, is_lost: Array) -> Array:
    """NaN if the outermost term that floats can hold still counts, as it does where the integral diverges."""
    terms, is_lost = np.broadcast_arrays(terms, is_lost)
    terms = np.where(is_lost, 0, terms)
    ends = [np.take_along_axis(terms[::way], is_lost[::way].argmin(axis=0)[None], axis=0)[0] for way in (1, -1)]
    is_settled = np.abs(ends).max(axis=0) <= LAST_SHARE * np.abs(terms).sum(axis=0)
    return np.where(is_settled, terms.sum(axis=0), np.nan)


def _over_a_plane(frame: Frame, u: t.Integral) -> Value:
    """By the trapezoidal rule, on nodes that thin out far from the origin."""
    from verify.search.stress.numeric import OutOfReach

    if frame.size(u.variable.shape) != (2, 1):
        raise OutOfReach
    line = np.arange(-60, 61) * PLANE_STEP
    steps = np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, *[1] * (frame.depth + 1), 2, 1)
    weights = (2 * PLANE_STEP * np.cosh(steps)).prod(axis=-2, keepdims=True)
    heights = frame.bind({u.variable: 2 * np.sinh(steps)}, 1).value(u.body)
    reach = np.abs(steps).max(axis=-2, keepdims=True)

    def summed(terms: Array) -> Array:
        kept, rim = np.where((reach > 1) & ~np.isfinite(terms), 0, terms), np.where(reach == line[-1], terms, 0)
        is_settled = np.nansum(np.abs(rim), axis=0) - LAST_SHARE * np.abs(kept).sum(axis=0) <= 0  # not if both are ∞
        return np.where(is_settled, kept.sum(axis=0), np.nan)

    return linear(summed, heights * weights)


def special(name: str, u: Value, order: int = 0) -> Value:
    """Γ, or this derivative of ψ."""
    from scipy.special import gamma, polygamma

    if isinstance(u, Dual):
        y = special(name, u.x, order)
        slope = y * special("digamma", u.x) if name == "gamma" else special(name, u.x, order + 1)
        return Dual(u.level, y, slope * u.dx)
    return np.where(u > 0, gamma(u) if name == "gamma" else polygamma(order, np.abs(u)), np.nan)
