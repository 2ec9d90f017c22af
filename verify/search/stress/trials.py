"""Stress a claim: Hypothesis draws the structure of each batch, and numpy runs its trials."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from verify import terms as t
from verify.claims.options import Options
from verify.claims.result import Plot
from verify.kernel.evidence import Witness
from verify.kernel.proof.models import needs_a_model
from verify.kernel.theory import opened
from verify.search.budget import steps_left, within
from verify.search.checks import checked_witness
from verify.search.methods import uses_methods
from verify.search.stress.confirm import Judge, attempt
from verify.search.stress.construct import Constructor
from verify.search.stress.inputs import Layout
from verify.search.stress.margins import RELATIVE
from verify.search.stress.methods import with_formulas
from verify.search.stress.models import modelled
from verify.search.stress.plots import run_plots
from verify.search.stress.problem import Problem, Structure
from verify.search.stress.search import find_witness

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

FEWEST_BATCHES, LARGEST_BATCH, FOR_A_BATCH = 8, 250, 100_000
FOR_A_TRIAL, FEWEST_TRIALS = 300, 200  # hypotheses that are hard to meet get fewer trials, not more work


@dataclass(frozen=True)
class Trials:
    count: int = 0  # that met the hypotheses
    closest: float | None = None  # the least relative margin that an inequality was left with
    witness: Witness | None = None
    plots: tuple[Plot, ...] = ()
    doubts: int = 0  # clear failures in floats that the kernel could neither confirm nor clear
    special_case_fails: bool = False  # the kernel refuted the claim with formulas for its steps, which is no witness


def structures() -> SearchStrategy[Structure]:
    from hypothesis import strategies as st

    def pair(*choices: int) -> SearchStrategy[tuple[int, ...]]:
        # Hypothesis mixes constants from the modules that happen to be loaded into its integers, but not into its
        # coin flips. Choosing by flips keeps a seed's structures the same in every process.
        places = st.tuples(*[st.booleans()] * 4).map(lambda bits: sum(bit << k for k, bit in enumerate(bits)))
        one = places.map(lambda place: choices[place % len(choices)])
        return st.tuples(one, one)

    steps = pair(0, 1, 2, 3, 5, 8, 1, 12)
    return st.builds(Structure, pair(1, 2, 3, 5), pair(1, 2, 3, 6), steps, pair(*range(16)), st.just(True))


@lru_cache(maxsize=8)
def _drawn(seed: int) -> tuple[Structure, ...]:
    import hypothesis

    drawn: list[Structure] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=64,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(structures())
    def collect(structure: Structure) -> None:
        drawn.append(structure)

    collect()
    return tuple(drawn)


def _in_a_model(claim: t.Claim, options: Options) -> Trials:
    """The richest in which trials meet the hypotheses."""
    for model, plain in modelled(claim, plainest_first=False):
        trials = stress(plain, options)
        if trials.count or trials.witness:
            return replace(trials, witness=trials.witness and trials.witness.replace(model=model), plots=())
    return Trials()


def stress(claim: t.Claim, options: Options) -> Trials:
    """Runs `options.examples` trials that meet the hypotheses, or fewer if one fails or they are hard to meet."""
    if options.examples <= 0:
        return Trials()
    if needs_a_model(claim):
        return _in_a_model(claim, options)
    if uses_methods(claim):
        return _with_formulas(claim, options)
    problem, seed = Problem(opened(claim)), abs(options.seed)
    rng, judge = np.random.default_rng(seed), Judge(claim, checked_witness, patience=6, stamina=2)
    lanes = min(max(options.examples // FEWEST_BATCHES, 8), LARGEST_BATCH)
    drawn = _drawn(seed)
    order = [0, *np.random.default_rng([seed, len(list(t.walk(claim)))]).permutation(range(1, len(drawn)))]
    count, closest, spent = 0, np.inf, 0
    for batch in range(3 * max(options.examples // lanes, 4)):
        with attempt():
            constructor = Constructor(Layout(problem, drawn[order[batch % len(drawn)]]))
            constructor.layout.allowance.left = FOR_A_BATCH
            states = constructor.draw(rng, lanes)[::-1][: options.examples - count]
            if not len(states):
                continue
            room = constructor.layout.room(states)
            if witness := judge.confirmed(constructor, states, room):
                plainer = within(FOR_A_BATCH, lambda: find_witness(claim, seed))
                return Trials(count + int((room != np.inf).sum()), None, plainer or witness)
            passed = room[np.isfinite(room) & (room >= 0)]
            count, closest = count + len(passed), min(closest, passed.min(initial=np.inf))
            spent += constructor.layout.allowance.spent
        if count >= options.examples or steps_left() < 0 or spent > FOR_A_TRIAL * max(options.examples, FEWEST_TRIALS):
            break
    bounded = count and isinstance(problem.goal, t.Rel) and problem.goal.op not in ("=", "!=")
    nearest = (0.0 if closest < 10 * RELATIVE else float(closest)) if bounded else None
    doubts = 0 if isinstance(problem.goal, t.Tends) else judge.doubts  # slow convergence looks like none
    return Trials(count, nearest, None, run_plots(problem, rng) if bounded else (), doubts)


def _with_formulas(claim: t.Claim, options: Options) -> Trials:
    cases = list(with_formulas(opened(claim)))
    runs = [stress(each, replace(options, examples=-(-options.examples // len(cases)))) for each in cases]
    fails = any(each.witness is not None for each in runs)
    closest = min((each.closest for each in runs if each.closest is not None), default=None)
    doubts = fails + sum(each.doubts for each in runs)
    return Trials(sum(each.count for each in runs), closest, None, runs[0].plots if runs else (), doubts, fails)
