"""Exact coordinates for a worst case that the solver gave in floats.

A worst case presses against the limits of its class: between two samples the slope of the gradient is often exactly
mu or L. Imposing such relations recovers numbers like 0.9^20, which no rounding could.
"""

import numpy as np
from gmpy2 import mpq

from verify import terms as t
from verify.search.worst_case.classes import FunctionClass, Sample
from verify.search.worst_case.exact import Number, Vector, combined, difference, near
from verify.search.worst_case.forms import Array, dense, dot
from verify.search.worst_case.relaxation import Relaxation

SHARP = 2e-7


def echelon(span: Array) -> tuple[Array, list[int]]:
    """Columns with the same span that hold an identity matrix in some early rows, and those rows."""
    rest, pivots = span.copy(), []
    for _ in range(span.shape[1]):
        sizes = np.linalg.norm(rest, axis=1)
        pivots.append(int(np.argmax(sizes > sizes.max() / 20)))
        unit = rest[pivots[-1]] / sizes[pivots[-1]]
        rest -= np.outer(rest @ unit, unit)
    return span @ np.linalg.inv(span[pivots]), pivots


def exact_axes(relaxation: Relaxation, columns: Array, tolerance: float, rest: Array | None = None) -> list[Vector]:
    """For each column, the exact coordinate of every basis vector. A lone axis is fitted to the function classes.

    Given the matrix `rest` that vanishes on the columns, they are first sharpened.
    """
    problem, lengths = relaxation.problem, relaxation.lengths
    floats = np.zeros((len(lengths), columns.shape[1]))
    floats[problem.kept] = columns * relaxation.spread[:, None]
    relations = {}
    for f, table in problem.samples.items():
        kind = problem.classes[f]
        points = dense([x.point for x in table], len(lengths)) @ floats
        slopes = dense([x.gradient for x in table], len(lengths)) @ floats
        ends = [end for end in kind.curvature if end is not None]
        curvatures = np.array(list(map(float, ends)))[:, None, None]
        shifted = slopes - curvatures * points
        for i, x in enumerate(table):
            # A proximal step or a resolvent makes the point, and its slope follows from that.
            k = next(iter(x.point)) if x.own is None and isinstance(x.term, t.Prox | t.Resolvent) and i else x.own
            if k is None or (x.own is None and (k in relations or k not in x.gradient)):
                continue
            scale = float(lengths[k] * abs(x.gradient[k]))
            misses = np.abs(shifted[:, :i] - shifted[:, i : i + 1]).max(axis=2, initial=0) / scale
            relation = None
            if misses.min(initial=np.inf) <= tolerance:
                end, j = divmod(int(misses.argmin()), i)
                dg, dx = difference(x.gradient, table[j].gradient), difference(x.point, table[j].point)
                nil = combined(((1, dg), (-ends[end], dx)))
                relation = combined([(-1 / nil.pop(k), nil)]) if max(nil, default=None) == k else None
            relations[k] = kind, x, table[:i], relation
    if rest is not None and columns.size:
        related = {k: found[3] for k, found in relations.items() if found[3] is not None}
        columns, tolerance = _sharpened(relaxation, columns, related, rest), SHARP
    axes: list[Vector] = [{} for _ in range(columns.shape[1])]
    for k, row in zip(problem.kept, columns.tolist(), strict=True):
        for axis, entry in zip(axes, row, strict=True):
            relation = relations[k][3] if k in relations else None
            exact = near(entry, tolerance) * lengths[k] if relation is None else mpq(dot(relation, axis))
            if len(axes) == 1 and k in relations and relations[k][1].own is not None:
                exact = _fitted(exact, axis, *relations[k][:3])
            if exact:
                axis[k] = exact
    return axes


def _sharpened(relaxation: Relaxation, columns: Array, related: dict[int, Vector], rest: Array) -> Array:
    """The kernel of `rest` among the vectors that meet the relations, where it is much better conditioned."""
    kept, size = relaxation.problem.kept, len(relaxation.lengths)
    free = [k for k in kept if k not in related]
    span = np.zeros((size, len(free)))
    span[free, range(len(free))] = 1
    for k in sorted(related):
        span[k] = dense([related[k]], size)[0] @ span
    frame = np.linalg.qr(span[kept] / relaxation.spread[:, None]).Q
    if frame.shape[1] < columns.shape[1]:
        return columns
    return echelon(frame @ np.linalg.eigh(frame.T @ rest @ frame)[1][:, : columns.shape[1]])[0]


def _fitted(slope: Number, axis: Vector, kind: FunctionClass, x: Sample, earlier: list[Sample]) -> Number:
    """The nearest derivative that a function of the class on a line can have, given the earlier samples."""
    low, high = kind.curvature
    here = dot(x.point, axis)
    for other in earlier:
        step, there = here - dot(other.point, axis), dot(other.gradient, axis)
        least, most = (low, high) if step > 0 else (high, low) if step else (0, 0)
        slope = slope if least is None else max(slope, there + least * step)
        slope = slope if most is None else min(slope, there + most * step)
    return slope
