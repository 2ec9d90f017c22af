"""Improve a trial: push it towards failing, and make one that fails plain enough to check by hand."""

from collections.abc import Callable

import numpy as np

from verify.stress.construct import Constructor
from verify.stress.duals import Array

PLAINEST = (0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, 4, 0.25)
MOST_SHRUNK = 60  # columns
STARTS, CHILDREN, GENERATIONS = 12, 16, 25


def ugliness(states: Array) -> Array:
    """About how many digits a state takes to write."""
    places = sum(np.abs(states * scale - np.round(states * scale)) > 1e-9 for scale in (1, 2, 4, 20, 100, 1000, 10**6))
    return np.asarray((places + np.log2(1 + np.abs(states)) + 0.2 * (states < 0)).sum(axis=-1))


def shrunk(constructor: Constructor, state: Array, still: Callable[[Array], Array]) -> Array:
    """Give each number in turn the plainest value at which the trial is `still` of interest."""
    layout = constructor.layout
    held = np.zeros(layout.width, dtype=bool)
    columns = [k for key in constructor.rules for k in range(layout.width)[layout.slots[key].columns]]
    for column in columns[:MOST_SHRUNK] * (1 if constructor.has_equations else 2):
        x, held[column] = state[column], True
        rounded = [round(x * scale) / scale for scale in (1, 2, 4, 5)] + [float(f"{x:.{k}g}") for k in (1, 2, 3, 4, 6)]
        options = np.array([*PLAINEST, *rounded])
        options = options[ugliness(options[:, None]) < ugliness(np.array([x])) - 1e-9]
        if len(options):
            trials = np.repeat(state[None], len(options), axis=0)
            trials[:, column] = options
            kept = constructor.construct(trials, held=held) & still(trials)
            gain = np.where(kept, ugliness(trials[:, column, None]) + ugliness(trials) / 2, np.inf)
            if gain.min() < ugliness(np.array([x])) + ugliness(state) / 2 or (kept.any() and constructor.has_equations):
                state = trials[gain.argmin()]
    return state


def climbed(constructor: Constructor, states: Array, rng: np.random.Generator) -> Array:
    """Random local search for the least margin, from several of the best trials, at steps of all sizes."""
    layout = constructor.layout

    def scores(trials: Array) -> Array:
        room = layout.room(trials)
        return np.where(np.isnan(room) | (np.abs(room) < 1e-8), np.inf, room)  # a tie is a trap, not a lead

    best = states[np.argsort(scores(states), kind="stable")[: 2 * STARTS : 2]]
    score, rows = scores(best), np.arange(len(best))
    for _ in range(GENERATIONS):
        if score.min() < -1e-4:
            break
        trials = np.repeat(best, CHILDREN, axis=0)
        reach = 10 ** rng.uniform(-2.5, 0.3, (len(trials), 1)) * (np.abs(trials) + 0.1)
        trials += (
            reach * rng.normal(size=trials.shape) * (rng.random(trials.shape) < rng.uniform(0.2, 1.2, (len(trials), 1)))
        )
        found = np.where(constructor.construct(trials), scores(trials), np.inf).reshape(len(best), CHILDREN)
        child = found.argmin(axis=1)
        better = found[rows, child] < score
        best[better], score[better] = trials[rows * CHILDREN + child][better], found[rows, child][better]
    return best
