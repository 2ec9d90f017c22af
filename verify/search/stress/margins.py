"""How much room a statement has in each trial: at least 0 where it holds, negative where it fails, NaN for no value.

Rounding is allowed for here, once. A statement about all values is tried at a fixed set of probes.
"""

from __future__ import annotations

from functools import lru_cache, reduce
from typing import TYPE_CHECKING

import numpy as np

from verify import terms as t
from verify.search.stress.classes import probed
from verify.search.stress.duals import Array, plain, regularity

if TYPE_CHECKING:
    from verify.search.stress.numeric import Frame

RELATIVE, ABSOLUTE = 1e-9, 1e-11
PROBES, WHOLE_PROBES = 48, 8
LATE = 24  # a limit is judged from this member and the one twice as far
SURE = np.ones(1)


def margin(frame: Frame, prop: t.Prop, relative: bool = True) -> Array:
    """Relative margins are shares of the size of the sides, so at most about 1."""

    def of(part: t.Prop) -> Array:
        return margin(frame, part, relative)

    match prop:
        case t.Rel(left, op, right):
            return _compared(plain(frame.value(left)), op, plain(frame.value(right)), relative)
        case t.And(parts):
            return reduce(_then, map(of, parts)) if parts else SURE
        case t.Or(parts):
            return reduce(np.fmax, map(of, parts)) if parts else -SURE
        case t.Not(operand):
            return -of(operand)
        case t.Implies(premise, conclusion):
            return -_then(of(premise), -of(conclusion))
        case t.Iff(left_side, right_side):
            a, b = of(left_side), of(right_side)
            return np.asarray(np.sign(a * b) * np.minimum(abs(a), abs(b)))
        case t.Is(subject, quality):
            return _quality(plain(frame.value(subject)), quality, relative)
        case t.Every(index, _, _, body):
            if (indices := frame.indices(prop)) is None:
                return SURE * np.nan
            return reduce(np.minimum, [margin(frame.at(index, k), body, relative) for k in indices] or [SURE])
        case t.ForAll(t.Sym(kind="real")):
            return _probed(frame, prop, relative)
        case t.ForAll(index, body):
            first = {"natural": 0, "count": 1}.get(index.kind, -WHOLE_PROBES // 2)
            return reduce(np.minimum, [margin(frame.at(index, first + k), body, relative) for k in range(WHOLE_PROBES)])
        case t.Tends(index, value, limit):
            late, later = (_size(frame.at(index, k).value(value) - frame.value(limit)) for k in (LATE, 2 * LATE))
            share = 0.99 if any(isinstance(each, t.Family) for each in value.free) else 0.8  # a run may be slow
            return np.asarray((share * late + 1e-6 - later) / (late + later + 1e-6))
        case t.Has():
            return of(probed(prop))
        case t.Minimizes(best, f):
            other = t.fresh(t.Sym("z", best.shape), prop)
            return of(t.ForAll(other, t.rel(f(best), "<=", f(other))))
        case t.Converges(u) | t.Finite(u):
            return of(t.Rel(u, "=", u))
        case t.Recurrence():
            return of(prop.spelled_out)
    return SURE * np.nan


def _then(first: Array, second: Array) -> Array:
    """Both hold. The second needs no value where the first fails."""
    return np.where(first < 0, np.fmin(first, second), np.minimum(first, second))


def _size(u: Array) -> Array:
    return np.asarray(np.abs(u).max(axis=(-2, -1)))


def _compared(left: Array, op: t.Relation, right: Array, relative: bool) -> Array:
    size = _size(left) + _size(right)
    rounding = RELATIVE * size + ABSOLUTE
    if op in ("=", "!="):
        room = (rounding - _size(left - right)) * (1 if op == "=" else -1)
    else:
        room = (right - left if "<" in op else left - right)[..., 0, 0] + (rounding if "=" in op else -rounding)
    return np.asarray(room / (size + ABSOLUTE) if relative else room)


def _quality(u: Array, quality: str, relative: bool) -> Array:
    if quality == "integer":
        return _compared(u, "=", np.round(u), relative)
    if quality == "invertible":
        return regularity(u)
    symmetry = _compared(u, "=", u.swapaxes(-2, -1), relative)
    if quality == "symmetric":
        return symmetry
    if quality not in ("positive semidefinite", "positive definite"):
        return SURE * np.nan
    least = np.linalg.eigvalsh(np.where(np.isfinite(u), u, 0))[..., :1, None]
    size = _size(u)[..., None, None]
    definite = _compared(least + size, ">" if quality == "positive definite" else ">=", size, relative)
    return np.where(symmetry >= 0, definite, symmetry)


@lru_cache(maxsize=64)
def _offsets(size: tuple[int, int], place: int) -> Array:
    """The same probes every time, from tiny to huge, so that a margin is a function of the trial alone."""
    rng = np.random.default_rng(place)
    scales = np.concatenate([np.zeros(8), 10 ** np.linspace(-3, 2, PROBES - 18), np.full(10, 0.5)])
    offsets = rng.normal(size=(PROBES, *size)) * scales[:, None, None]
    offsets[9::2] = -offsets[8::2]
    return rng.permutation(np.abs(offsets) if place > 1 else offsets) if place else offsets


def _probed(frame: Frame, prop: t.Prop, relative: bool) -> Array:
    """Probes lie at and around zero and the free points of the same shape: that is where a claim will look."""
    front = (PROBES, *[1] * (frame.depth + 1))
    bound: dict[t.Sym, Array] = {}
    while isinstance(prop, t.ForAll) and prop.symbol.kind == "real":
        size = frame.size(prop.symbol.shape)
        centres = [0.0, *[value for value in frame.batch.values.values() if value.shape[-2:] == size][:7]]
        turn = (np.arange(PROBES) // (2 if bound else 1) + len(bound)) % len(centres)
        turn[8:] = np.arange(PROBES - 8) // 2 % len(centres)
        near = sum((turn == k).reshape(*front, 1, 1) * centre for k, centre in enumerate(centres))
        bound[prop.symbol] = near + _offsets(size, len(bound)).reshape(*front, *size)
        prop = prop.body
    rooms = margin(frame.bind(bound, 1), prop, relative) + np.zeros(front)
    # Far probes overflow, so a few without a value are passed over.
    return np.where(np.isnan(rooms).mean(axis=0) > 0.2, np.nan, np.fmin.reduce(rooms, axis=0))
