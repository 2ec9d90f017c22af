"""Improve a trial: push it towards failing, and make one that fails plain enough to check by hand."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from verify.search.stress.construct import Constructor
from verify.search.stress.duals import Array
from verify.search.stress.numeric import OutOfReach
from verify.search.stress.tidy import guesses

PLAINEST = (0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, 4, 0.25)
DENOMINATORS = np.array([1, 2, 3, 4, 5, 6, 7, 8, 10, 20, 100, 1000, 10_000])
STARTS, CHILDREN, GENERATIONS = 12, 16, 25


def ugliness(states: Array) -> Array:
    """About how many bits a state takes to write."""
    scaled = states[..., None] * DENOMINATORS
    bits = np.where(np.abs(scaled - np.round(scaled)) < 1e-9, np.log2(DENOMINATORS), 16).min(axis=-1)
    bits += 8 * ((np.abs(states) < 1e-4) & (states != 0))
    return np.asarray((bits + np.log2(1 + np.abs(states)) + 0.2 * (states < 0)).sum(axis=-1))


def shrunk(constructor: Constructor, state: Array, still: Callable[[Array], Array]) -> Array:
    """Make each variable, then each number in turn, as plain as it can be while the trial is `still` of interest."""
    layout = constructor.layout
    held = np.zeros(layout.width, dtype=bool)

    def best(columns: slice, options: Array, bonus: Array | float = 0) -> Array:
        trials = np.repeat(state[None], len(options), axis=0)
        trials[:, columns] = options
        kept = constructor.construct(trials, held=held) & still(trials)
        cost = np.where(kept, ugliness(trials[:, columns]) + ugliness(trials) - bonus, np.inf)
        return trials[cost.argmin()] if cost.min() < ugliness(state[columns]) + ugliness(state) else state

    slots = [layout.slots[key].columns for key in constructor.rules]
    with suppress(OutOfReach):
        for span in (slice(None), *[span for span in slots if span.stop > span.start + 1]):
            if (entries := state[span]).any():
                scales = np.array([0, 1, 2, 3, 5, 10]) / np.abs(entries).max()
                state = best(span, np.round(np.append(scales, 1)[:, None] * entries) + 0.0)
        for column in [k for span in slots for k in range(span.start, span.stop)] * 2:
            x, held[column] = state[column], True
            rounded = [round(x * k) / k for k in (1, 2, 3, 4, 5)] + [float(f"{x:.{k}g}") for k in (1, 2, 3, 4, 6)]
            plainer = np.unique([*PLAINEST, *rounded])
            plainer = plainer[ugliness(plainer[:, None]) < ugliness(np.array([x])) - 1e-9]
            if options := [*plainer, *[guess for guess in guesses(x) if guess != x]]:
                guessed = np.arange(len(options)) >= len(plainer)
                state = best(slice(column, column + 1), np.array(options)[:, None], guessed.astype(float))
    return state


def climbed(constructor: Constructor, states: Array, rng: np.random.Generator) -> Array:
    """Random local search for the least margin, from several of the best trials, at steps of all sizes."""
    layout = constructor.layout

    def scores(trials: Array) -> Array:
        room = layout.room(trials)
        return np.where(np.isnan(room) | (np.abs(room) < 1e-8), np.inf, room)  # a tie is a trap, not a lead

    best = states[np.argsort(scores(states), kind="stable")[: 2 * STARTS : 2]]
    score, rows = scores(best), np.arange(len(best))
    reserve = layout.allowance.left / 2
    for _ in range(GENERATIONS):
        if score.min() < -1e-4 or layout.allowance.left < reserve:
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
