"""Exact coordinates for a worst case that the solver gave in floats.

A worst case presses against the limits of its class: between two samples the slope of the gradient is often exactly
mu or L. Imposing such relations recovers numbers like 0.9^20, which no rounding could.
"""

import numpy as np
from gmpy2 import mpq

from verify.search.worst_case.classes import FunctionClass, Sample
from verify.search.worst_case.exact import Number, Vector, combined, difference, near
from verify.search.worst_case.forms import Array, dense, dot
from verify.search.worst_case.relaxation import Relaxation


def echelon(span: Array) -> tuple[Array, list[int]]:
    """Columns with the same span that hold an identity matrix in some early rows, and those rows."""
    rest, pivots = span.copy(), []
    for _ in range(span.shape[1]):
        sizes = np.linalg.norm(rest, axis=1)
        pivots.append(int(np.argmax(sizes > sizes.max() / 20)))
        unit = rest[pivots[-1]] / sizes[pivots[-1]]
        rest -= np.outer(rest @ unit, unit)
    return span @ np.linalg.inv(span[pivots]), pivots


def exact_axes(relaxation: Relaxation, columns: Array, tolerance: float) -> list[Vector]:
    """For each column, the exact coordinate of every basis vector. A lone axis is fitted to the function classes."""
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
            if (k := x.own) is not None:
                misses = np.abs(shifted[:, :i] - shifted[:, i : i + 1]).max(axis=2) / float(lengths[k])
                relation = None
                if misses.min(initial=np.inf) <= tolerance:
                    end, j = divmod(int(misses.argmin()), i)
                    relation = combined(((1, table[j].gradient), (ends[end], difference(x.point, table[j].point))))
                relations[k] = kind, x, table[:i], relation
    axes: list[Vector] = [{} for _ in range(columns.shape[1])]
    for k, row in zip(problem.kept, columns.tolist(), strict=True):
        for axis, entry in zip(axes, row, strict=True):
            relation = relations[k][3] if k in relations else None
            exact = near(entry, tolerance) * lengths[k] if relation is None else mpq(dot(relation, axis))
            if len(axes) == 1 and k in relations:
                exact = _fitted(exact, axis, *relations[k][:3])
            if exact:
                axis[k] = exact
    return axes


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
