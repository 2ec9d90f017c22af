"""From the solver's worst case to exact points, gradients and values."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from gmpy2 import mpq

from verify import terms as t
from verify.search.worst_case.axes import exact_axes
from verify.search.worst_case.exact import Number, Vector, combined, difference, near, simplest, solve_near
from verify.search.worst_case.forms import CONSTANT, Array, Form, dot
from verify.search.worst_case.problem import Problem
from verify.search.worst_case.relaxation import Relaxation, Solution
from verify.search.worst_case.solver import Infeasible

MORE_DIGITS = 4
TOLERANCES = (0.2, 0.05, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8)


@dataclass(frozen=True)
class Example:
    """Basis vector k has the coordinate axis[k] on each axis."""

    axes: list[Vector]
    scalars: Vector


def on_a_line(relaxation: Relaxation, solution: Solution) -> Iterator[Example]:
    """Examples in one dimension that break the goal, those with the shortest numbers first."""
    problem = relaxation.problem
    factor, scalars = _factored(relaxation, solution)
    line = factor[:, :1]
    if not np.abs(line).max(initial=0):
        return
    lead = float(line[np.argmax(np.abs(line) > np.abs(line).max() / 20), 0])
    floats = dict(zip(problem.kept, (line[:, 0] * relaxation.spread / lead).tolist(), strict=True))
    values = dict(enumerate((scalars / lead**2).tolist()))
    for tolerance in TOLERANCES:
        (axis,) = exact_axes(relaxation, line / lead, tolerance)
        stretch = simplest(abs(lead) * (1 - tolerance), abs(lead) * (1 + 1e-6)) if _has_constants(problem) else 1
        exact = _values_on_a_line(problem, axis, Example([floats], values), tolerance)
        example = _completed(
            problem, [combined([(stretch, axis)])], combined([(stretch**2, exact)]), scalars, tolerance
        )
        if _breaks_goal(problem, example):
            yield example


def with_room(relaxation: Relaxation, solution: Solution) -> Iterator[Example]:
    """Give up some of the violation for room in every inequality, then round a factor of the Gram matrix."""
    problem = relaxation.problem
    first_room = -solution.value / (1 + np.abs(solution.optimum.y).sum()) / 2
    for room in (first_room, first_room / 30):
        with suppress(Infeasible):
            *_, inner = relaxation.solutions(room=room)
            factor, scalars = _factored(relaxation, inner)
            sizes = np.sum(factor**2, axis=0)
            for share in (1, 1e-3) if inner.value < 0 else ():
                rank = max(1, int(np.sum(sizes > sizes.sum() * room * share)))
                triangle = np.linalg.qr(factor[:, :rank].T).R
                triangle *= np.where(triangle.diagonal() < 0, -1, 1)[:, None]
                offered: list[int] = []
                for digits in range(1, 14):
                    # Short numbers may break a pair that the program left out, so one longer rounding follows them.
                    if offered and digits != offered[0] + MORE_DIGITS:
                        continue
                    step = mpq(10) ** (int(np.log10(np.abs(triangle).max())) - digits)
                    axes = [
                        {
                            k: _rounded(entry, step) * relaxation.lengths[k]
                            for k, entry in zip(problem.kept, row, strict=True)
                        }
                        for row in triangle.tolist()
                    ]
                    values = _rounded_values(relaxation, scalars, step**2 * 10 ** (digits - 1))
                    example = _completed(problem, axes, values, scalars, float(step))
                    if _breaks_goal(problem, example) and _meets(inner, example):
                        yield example
                        offered.append(digits)


def _has_constants(problem: Problem) -> bool:
    return any(CONSTANT in form.scalars for form in problem.forms)


def _factored(relaxation: Relaxation, solution: Solution) -> tuple[Array, Array]:
    """A factor of the Gram matrix, longest column first, and the scalars; scaled so that the constant is 1."""
    eigenvalues, vectors = np.linalg.eigh(solution.optimum.X)
    factor, scalars = (vectors * np.sqrt(eigenvalues.clip(0)))[:, ::-1], solution.optimum.free * relaxation.weights
    norms = np.sum(factor**2, axis=1)
    size = scalars[CONSTANT] if _has_constants(relaxation.problem) else norms[np.argmax(norms > norms.max() / 400)]
    return (factor / np.sqrt(size), scalars / size) if size > 0 else (0 * factor, scalars)


def _rounded(value: float, step: Number) -> Number:
    return round(value / float(step)) * step


def _rounded_values(relaxation: Relaxation, scalars: Array, step: Number) -> Vector:
    """The function values, less the first of each function."""
    values: Vector = {}
    for table in relaxation.problem.samples.values():
        for x in table:
            own_step = step * mpq(10) ** int(np.floor(np.log10(relaxation.weights[x.value])))
            values[x.value] = _rounded(scalars[x.value] - scalars[table[0].value], own_step)
    return values


def _values_on_a_line(problem: Problem, axis: Vector, floats: Example, tolerance: float) -> Vector:
    """Between neighbours the class leaves an interval for the rise. Take the same place in it as the solver did."""
    values: Vector = {}
    for f, table in problem.samples.items():
        if problem.classes[f].own_facts is not None:
            continue
        fact = next((each for each in problem.classes[f].pair_facts if each.rise), None)
        ordered = sorted(table, key=lambda x: (dot(x.point, axis), dot(x.gradient, axis)))
        heights = {x.value: mpq(0) for x in ordered[:1]}
        for a, b in pairwise(ordered):
            if fact is None:
                rise = near(floats.scalars[b.value] - floats.scalars[a.value], tolerance)
            else:
                up, down = fact.form(b, a), fact.form(a, b)
                above, below = (max(float(each.at(floats.axes, floats.scalars)), 0) for each in (up, down))
                share = min(max(near(above / (above + below), 2 * tolerance), 0), 1) if above else 0
                rise = (share * down.at([axis], {}) - (1 - share) * up.at([axis], {})) / mpq(fact.rise)
            heights[b.value] = heights[a.value] + rise
        values |= {k: height - heights[table[0].value] for k, height in heights.items()}
    return values


def _completed(problem: Problem, axes: list[Vector], values: Vector, floats: Array, tolerance: float) -> Example:
    """Lift each function to its level where that matters, and add the scalars that follow from the others."""
    scalars = {**values, CONSTANT: mpq(1)}
    for table in problem.samples.values():
        own = {x.value: 1 for x in table}
        moved: Vector = dict(own)
        for extreme in problem.evaluation.extremes:
            moved[extreme.unknown] = dot(extreme.parts[0][1].scalars, moved)
        if any(dot(form.scalars, moved) for form in problem.forms):
            level = near(floats[table[0].value], tolerance)
            scalars |= {k: scalars.get(k, 0) + level for k in own}
    equations = [each.form for each in problem.constraints if each.equation]
    if products := [form for form in equations if not form.scalars.keys() - {CONSTANT}]:
        # After a line search the move and the old gradient are parallel, so the new gradient can't meet both equations.
        basis, start = problem.evaluation.basis, axes
        as_stated = dict.fromkeys(k for form in products for _, u, v in form.products for k in sorted({*u, *v}))
        orders = (sorted(as_stated), sorted(as_stated, key=lambda k: not isinstance(basis[k], t.Grad)))
        attempts = [_moved_onto(products, start, scalars, each) for each in orders]
        met = [each for each in attempts if not any(form.at(each, scalars) for form in products)]
        axes = min(met or attempts, key=partial(_distance, start))
    if any(form.at(axes, scalars) for form in equations):
        count = len(problem.evaluation.unknowns)
        rows = [combined([(1, form.scalars), (form.at(axes, {}), {CONSTANT: 1})]) for form in equations]
        solved = solve_near(rows, [scalars.get(k, 0) for k in range(count)], [0] + [1] * (count - 1))
        scalars = dict(enumerate(solved)) if solved else scalars
    for u, unknown, parts, _ in problem.evaluation.extremes:
        scalars[unknown] = (min if u.op == "min" else max)(form.at(axes, scalars) for _, form in parts)
    return Example(axes, scalars)


def _distance(axes: list[Vector], others: list[Vector]) -> Number:
    return sum(c * c for pair in zip(axes, others, strict=True) for c in difference(*pair).values())


def _moved_onto(equations: list[Form], axes: list[Vector], scalars: Vector, order: list[int]) -> list[Vector]:
    """Meet equations between inner products: each by the last basis vector in it, where it is linear in that."""
    by_last: dict[int, list[Form]] = {}
    for form in equations:
        pairs = [(u.keys(), v.keys()) for _, u, v in form.products]
        linear = {k for u, v in pairs for k in u | v} - {k for u, v in pairs for k in u & v}
        if linear:
            by_last.setdefault(max(linear, key=order.index), []).append(form)
    for k, forms in sorted(by_last.items(), key=lambda each: order.index(each[0])):
        without = [{j: c for j, c in axis.items() if j != k} for axis in axes]
        rows = [
            dict(enumerate([*[dot(form.times({k: 1}), axis) for axis in without], form.at(without, scalars)]))
            for form in forms
        ]
        if solved := solve_near(rows, [*[axis.get(k, 0) for axis in axes], 1], [1] * len(axes) + [0]):
            axes = [axis | {k: entry} for axis, entry in zip(without, solved, strict=False)]
    return axes


def _breaks_goal(problem: Problem, example: Example) -> bool:
    margin = problem.goal.at(example.axes, example.scalars)
    strict = isinstance(problem.claim.goal, t.Rel) and problem.claim.goal.op in ("<", ">")
    return bool(margin < 0 or (strict and margin == 0))


def _meets(solution: Solution, example: Example) -> bool:
    return all(each.form.at(example.axes, example.scalars) >= 0 for each in solution.constraints if not each.equation)
