"""Inputs for the code. Hypothesis draws sizes and entries, and the stress tests' constructor meets the hypotheses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from hypothesis import strategies as st

from verify import terms as t
from verify.apps.code.formula import Formula
from verify.search.stress.confirm import attempt
from verify.search.stress.construct import Constructor
from verify.search.stress.inputs import Layout
from verify.search.stress.problem import Problem, Structure

# Hypothesis shrinks towards the start of each list.
ENTRIES = (0, 1, -1, 2, -2, 0.5, -0.5, 1.5, -1.5, 0.1, -0.1, 0.3, -0.3, 0.7, -0.7, 1.3, -1.3, 1.9, -1.9)
PLAIN = (1.0, 0.0)  # a scale and an offset
SPANS = (*[(scale, 0.0) for scale in (10, 50, 1000, 1e4, 1e-3, 1e-7, 1e-12)], (1.0, 1e3), (1.0, 1e6), (1.0, 1e8))
LONG = (67, 263)  # for a dimension, and for a number of samples
STEPS, MEMBERS = (0, 1, 2, 3, 5), range(8)


@dataclass(frozen=True)
class Sample:
    constructor: Constructor
    state: tuple[float, ...]  # every entry of every variable, in the order of the constructor's layout


def _problem(formula: Formula, nodes: Sequence[t.Node]) -> Problem:
    members = [each[each.first] for each in nodes if isinstance(each, t.Family) and each not in formula.value.free]
    terms = [formula.value, formula.other_side, *nodes, *members]
    mentions = tuple(t.Rel(each, "=", each) for each in terms if isinstance(each, t.Term))
    return Problem(t.Claim(formula.hypotheses, t.And(mentions)))


def long_samples(formula: Formula, nodes: Sequence[t.Node], seed: int) -> list[Sample]:
    """Each size in turn is a large prime, so that a loop over batches has some left over."""
    problem, random = _problem(formula, nodes), np.random.default_rng(abs(seed))
    dimensions = [each for each in problem.integers if each in problem.dimensions]
    counts = [each for each in problem.integers if each.kind == "count" and each not in dimensions]
    found = []
    for symbol in (*dimensions, *counts):
        sizes = [
            [length if each is symbol else 2 for each in kind] or [2]
            for kind, length in zip((dimensions, counts), LONG, strict=True)
        ]
        with attempt():
            constructor = Constructor(Layout(problem, Structure(tuple(sizes[0]), tuple(sizes[1]))))
            states = random.choice(ENTRIES[1:], (1, constructor.layout.width))
            if constructor.construct(states, random)[0] and np.isfinite(states).all():
                found.append(Sample(constructor, tuple(states[0].tolist())))
    return found


def samples(formula: Formula, nodes: Sequence[t.Node], *, extreme: bool, largest: int = 3) -> st.SearchStrategy[Sample]:
    """Ordinary inputs are near 1 or near a threshold of the formula. Extreme ones are scaled and shifted."""
    problem = _problem(formula, nodes)
    entries = st.sampled_from([*ENTRIES, *_around_thresholds(formula.value)])
    constructor_of = cache(lambda structure: Constructor(Layout(problem, structure)))

    def dealt(choices: Sequence[int], count: int) -> st.SearchStrategy[tuple[int, ...]]:
        return st.tuples(*[st.sampled_from(choices)] * count) if count else st.just((choices[0],))

    dimensions = sum(each in problem.dimensions for each in problem.integers)
    counts = sum(each.kind == "count" and each not in problem.dimensions for each in problem.integers)
    steps = len(problem.integers) - dimensions - counts
    structures = st.builds(
        Structure,
        dealt(range(1, largest + 1), dimensions),
        dealt(range(1, largest + 1), counts),
        dealt(STEPS, steps),
        dealt(MEMBERS, len(problem.classes)),
    )

    @st.composite
    def drawn(draw: st.DrawFn) -> Sample | None:
        structure = draw(structures)
        with attempt():
            constructor = constructor_of(structure)
            states = np.zeros((1, constructor.layout.width))
            shared = draw(st.sampled_from(SPANS)) if extreme else PLAIN
            choices = st.sampled_from([PLAIN, *[shared] * 15, *[PLAIN] * 5, *SPANS])
            spans: dict[object, tuple[float, float]] = {}
            for key, slot in constructor.layout.slots.items():
                if (variable := key[0] if isinstance(key, tuple) else key) not in spans:
                    spans[variable] = draw(choices) if extreme and constructor.movable[slot.columns].all() else PLAIN
                scale, offset = spans[variable]
                for column in range(slot.columns.start, slot.columns.stop):
                    states[0, column] = float(f"{offset + scale * draw(entries):.15g}")
            seed = draw(st.integers(0, 255)) if constructor.layout.conditions else 0
            if constructor.construct(states, np.random.default_rng(seed))[0] and np.isfinite(states).all():
                return Sample(constructor, tuple(states[0].tolist()))
        return None

    return drawn().filter(lambda sample: sample is not None)  # type: ignore[return-value]


def _around_thresholds(term: t.Term) -> list[float]:
    """Entries on both sides of each constant at which the formula changes branch."""
    branches = [node for node in t.walk(term) if isinstance(node, t.Cases | t.Extremum)]
    constants = {abs(float(node.value)) for node in t.walk(*branches) if isinstance(node, t.Num)}
    return [factor * each for each in sorted(constants) if each >= 2 for factor in (1.5, -1.5, 0.75, -0.75)]
