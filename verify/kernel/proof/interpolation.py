"""When a table of points, gradients and values extends to a function of a class.

The conditions are those of Taylor, Hendrickx and Glineur (2017). A class is a range for the curvature: with lower
end m and upper end M, f - m/2 |x|^2 is convex and (M - m)-smooth.
"""

from itertools import combinations, permutations
from operator import sub
from typing import NamedTuple

from gmpy2 import mpq

from verify.kernel.evidence import Rejected
from verify.kernel.exact.grids import dot, entries
from verify.kernel.exact.reals import Real, compare, extreme, length
from verify.kernel.meaning.point import Point
from verify.kernel.theory import Profile
from verify.terms import Apply, Function, Has, Minimizes, Prop


class Sample(NamedTuple):
    point: list[Real]
    gradient: list[Real]
    value: Real


def check_samples(point: Point, f: Function, hypotheses: list[Prop]) -> list[Prop]:
    """Raises `Rejected` unless one function fits the table and the hypotheses on it. Returns what holds of it."""
    known = Profile.of(f, hypotheses)
    _need(not known.beyond_bounds, "has no known test for its class")
    rows = [Sample(entries(at), entries(gradient), value) for at, gradient, value in point.samples[f]]
    best = [
        Sample(entries(at), [mpq(0)] * len(entries(at)), point.call(Apply, f, at)[0][0])
        for at in map(point.value, known.minimisers)
    ]
    numbers = [x for row in rows for x in (*row.point, *row.gradient)]
    point.spend(len(rows) * len(numbers) * (1 + max(map(length, numbers), default=0) // 512) // 2)
    lower, upper, slopes = ([*map(point.number, each)] for each in (known.least, known.greatest, known.steepest))
    low, high = extreme("max", lower) if lower else None, extreme("min", upper) if upper else None
    convex = low is not None and bool(compare(low, ">="))
    for a, b in () if convex else combinations(rows, 2):  # the tests below make a convex one agree with itself
        _need(any(compare(x, "!=", y) for x, y in zip(a.point, b.point, strict=True)), "lists a point twice")
    differentiable = known.derivatives > 0 or not convex  # only a convex function has subgradients
    if low is None and high is None:
        _check_free(rows, best, slopes)
    else:
        _need(known.derivatives < 2, "cannot show a second derivative")
        _check_curved(rows, best, low, high, differentiable)
        for bound in slopes:
            _need(any(end is not None and compare(end, "=") for end in (low, high)), "has no known test for its class")
            _need(compare(bound, ">=") and all(compare(_square(r.gradient), "<=", bound * bound) for r in rows))
    minimisers = [Minimizes(each, f) for each in known.minimisers]
    return [*known.classes, *minimisers, *[Has(f, "differentiable")] * differentiable, *[Has(f, "convex")] * convex]


def _need(condition: bool | None, fault: str = "does not fit the class of its function") -> None:
    if not condition:
        raise Rejected(f"the table {fault}")


def _square(vector: list[Real]) -> Real:
    return dot(vector, vector)


def _check_free(rows: list[Sample], best: list[Sample], bounds: list[Real]) -> None:
    """Bump functions give a smooth interpolant, with room to spare where the inequalities are strict."""
    for row in rows:
        for least in best:
            lowest = compare(row.value, "=", least.value) and compare(_square(row.gradient), "=")
            _need(lowest or compare(row.value, ">", least.value), "goes below its minimum")
    for bound in bounds:
        _need(compare(bound, ">") and all(compare(_square(row.gradient), "<", bound * bound) for row in rows))
        for a, b in permutations(rows, 2):
            rise = a.value - b.value
            _need(compare(rise * rise, "<", bound * bound * _square(list(map(sub, a.point, b.point)))))


def _check_curved(rows: list[Sample], best: list[Sample], low: Real, high: Real, differentiable: bool) -> None:
    if best and not (low is not None and compare(low, ">=")):
        # Without convexity a stationary point need not be a minimiser (Drori and Shamir 2020, Theorem 7).
        known = low is not None and high is not None and compare(low + high, "=") and compare(high, ">")
        _need(known, "has no known test for a minimiser in its class")
        for row in rows:
            drop = _square(row.gradient) / (2 * high)
            _need(all(compare(row.value - drop, ">=", least.value) for least in best), "goes below its minimum")
    width = None if low is None or high is None else high - low
    _need(width is None or compare(width, ">="))
    sign, base = (-1, high) if low is None else (1, low)
    convex = [
        Sample(x, [sign * (g - base * u) for g, u in zip(slope, x, strict=True)], sign * (v - base * _square(x) / 2))
        for x, slope, v in rows + best
    ]
    intercepts = [row.value - dot(row.gradient, row.point) for row in convex]
    for a, (b, intercept) in ((a, pair) for a in convex for pair in zip(convex, intercepts, strict=True)):
        if a is b:  # the gap is zero, which enclosures can't show
            continue
        gap = a.value - intercept - dot(b.gradient, a.point)
        _need(compare(gap, ">="))
        if width is not None or (differentiable and not compare(gap, ">")):
            # With no width given, a large enough one fits every pair whose gap is positive.
            change = _square(list(map(sub, a.gradient, b.gradient)))
            _need(compare(change, "<=", 0 if width is None else 2 * width * gap))
