"""Both sides of a claim along one variable: a real run under its bound, or the surroundings of a witness."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from verify import terms as t
from verify.claims.result import Plot
from verify.kernel.evidence import Rejected, Witness
from verify.kernel.meaning.point import Point
from verify.kernel.theory import opened
from verify.search.stress.confirm import attempt
from verify.search.stress.construct import Constructor
from verify.search.stress.duals import Array
from verify.search.stress.exact import floats
from verify.search.stress.inputs import Layout
from verify.search.stress.margins import margin
from verify.search.stress.numeric import Batch, Key
from verify.search.stress.problem import LEAST, Problem, Structure
from verify.terms.printing.text import text

STEPS, POINTS = 20, 81


def run_plots(problem: Problem, rng: np.random.Generator) -> tuple[Plot, ...]:
    """For a bound on a recurrence, one run along its steps: of those drawn, the nearest to the bound in the end."""
    goal = problem.goal
    steps = [v for v in problem.integers if v in goal.free and v not in problem.dimensions]
    if problem.recurrences.keys().isdisjoint(goal.free) or len(steps) != 1 or not isinstance(goal, t.Rel):
        return ()
    with attempt():
        layout = Layout(problem, Structure((2,), (3,), (3,)))
        states = Constructor(layout).draw(rng, 48)
        points = range(LEAST.get(steps[0].kind, 0), STEPS + 1)
        if len(states):
            sides = _along(layout.batch(states), problem, goal, steps[0], points) + np.zeros(len(states))
            small, large = sides if "<" in goal.op else sides[::-1]
            falling = np.abs(large[-1]) < 0.9 * np.nanmax(np.abs(large), axis=0, initial=0)
            lively = falling.astype(float) + (np.abs(small[-1]) > 1e-6) + (np.abs(large[-1] - small[-1]) > 1e-7)
            lane = np.nan_to_num(
                lively - np.abs(large[-1] - small[-1]) / (np.abs(sides[:, -1]).sum(axis=0) + 1e-9)
            ).argmax()
            return tuple(filter(None, [_plot(steps[0], np.array(points), sides[..., lane], None)]))
    return ()


def _along(batch: Batch, problem: Problem, goal: t.Rel, index: t.Sym, points: Iterable[int]) -> Array:
    """Both sides for each value of a whole number, with the axes (side, point, trial)."""
    own = t.And(tuple(prop for prop in problem.hypotheses if index in prop.free))
    columns = []
    for frame in (batch.at(index, k) for k in points):
        allowed = np.where(margin(frame, own) >= 0, 1, np.nan)
        columns += [frame.value(side)[:, 0, 0] * allowed for side in (goal.left, goal.right)]
    return np.stack(np.broadcast_arrays(*columns)).reshape(len(columns) // 2, 2, -1).swapaxes(0, 1)


def _plot(variable: t.Term, points: Array, sides: Array, marked: float | None) -> Plot | None:
    kept = np.isfinite(sides).all(axis=0)
    if kept.sum() < 4 or not np.ptp(sides[:, kept], axis=1).any():
        return None
    left, right = (tuple(side[kept].tolist()) for side in sides)
    return Plot(text(variable), tuple(points[kept].astype(float).tolist()), left, right, marked)


def witness_plot(claim: t.Claim, witness: Witness) -> Plot | None:
    """Along the steps of a run, or else along the first number that can move while the hypotheses hold."""
    problem = Problem(opened(claim))
    goal = problem.goal
    functions = {
        f: given for f, given in witness.functions if isinstance(f, t.Function) and isinstance(given, t.Definition)
    }
    if witness.model or not isinstance(goal, t.Rel) or len(functions) < len(problem.classes):
        return None
    # A witness may leave out what its own point does not need, hence the KeyError.
    with attempt(), suppress(Rejected, KeyError):
        point = Point(witness, ())
        names = {_key(name): name for name, value in witness.values if not value.free}
        values = {key: floats(point.value(dict(witness.values)[name])) for key, name in names.items()}
        if point.size(goal.left.shape) != (1, 1):
            return None
        for index in (v for v in problem.integers if v in goal.free and problem.recurrences):
            if index not in problem.dimensions:
                here = int(values[index].item())
                points = range(LEAST.get(index.kind, 0), min(max(2 * here, 10), 200) + 1)
                sides = _along(Batch(values, functions, problem.recurrences), problem, goal, index, points)
                if plot := _plot(index, np.array(points), sides[..., 0], here):
                    return plot
        for key, name in names.items():
            real = getattr(name, "kind", "real") == "real" and key not in problem.integers
            if real and values[key].size == 1 and getattr(name, "family", name) in goal.free:
                centre = values[key].item()
                line = centre + np.linspace(-1, 1, POINTS) * max(2, abs(centre))
                batch = Batch(values | {key: line[:, None, None]}, functions, problem.recurrences)
                own = [p for p in problem.hypotheses if getattr(name, "family", name) in p.free]
                met = margin(batch, t.And(tuple(p for p in own if not isinstance(p, t.Recurrence)))) >= 0
                both = [
                    np.where(met, batch.value(side)[:, 0, 0] + 0 * line, np.nan) for side in (goal.left, goal.right)
                ]
                if plot := _plot(name, line, np.stack(both), centre):
                    return plot
    return None


def _key(name: t.Sym | t.At) -> Key:
    if isinstance(name, t.Sym):
        return name
    assert isinstance(name.family, t.Family)
    return name.family, int(name.index.value) if isinstance(name.index, t.Num) else None
