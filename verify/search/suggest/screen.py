"""A few points that meet a claim's hypotheses, in floats: enough to throw out almost every wrong guess at once."""

from fractions import Fraction

import numpy as np

from verify import terms as t
from verify.search.budget import spend
from verify.search.stress.confirm import attempt
from verify.search.stress.construct import Constructor
from verify.search.stress.duals import Array, plain
from verify.search.stress.inputs import Layout
from verify.search.stress.margins import margin
from verify.search.stress.numeric import Batch
from verify.search.stress.problem import Problem, Structure

STRUCTURES = (Structure((2, 3), (3, 4), (2, 1), (1, 2)), Structure((3, 2), (2, 3), (1, 2), (0, 3)))
LANES, TAME, CLEARLY, FOR_A_DRAW = 48, 10, 1e-6, 15_000
LARGEST_COEFFICIENT, MOSTLY_MISSING = 12, 0.4


class Screen:
    def __init__(self, claim: t.Claim) -> None:
        self.batches: list[Batch] = []
        problem, rng = Problem(claim), np.random.default_rng(0)
        for structure in STRUCTURES:
            spend(50)
            with attempt():
                layout = Layout(problem, structure)
                layout.allowance.left = FOR_A_DRAW
                states = Constructor(layout).draw(rng, LANES)
                layout.allowance.left = np.inf
                if len(tame := states[(np.abs(states) <= TAME).all(axis=1)]):
                    self.batches.append(layout.batch(tame))

    def fails(self, prop: t.Prop, or_lacks_value: bool = False) -> bool:
        """Whether it clearly fails at some point, or has a value at too few: √(-x) = √x holds wherever it has one."""
        has_values = []
        for batch in self.batches:
            spend(5)
            with attempt():
                room = margin(batch, prop)
                if (room < -CLEARLY).any() or (or_lacks_value and np.isnan(room).any()):
                    return True
                has_values.append(np.isnan(room).mean() < MOSTLY_MISSING)
        return bool(has_values) and not any(has_values)

    def holds(self, prop: t.Prop) -> bool:
        return bool(self.batches) and not self.fails(prop)

    def ratio(self, term: t.Term, unit: t.Term) -> Fraction | None:
        """The small fraction by which `term` seems to be a multiple of `unit`."""
        spend(10)
        with attempt():
            for batch in self.batches[:1]:
                a, b = (each.ravel() for each in np.broadcast_arrays(*(_value(batch, u) for u in (term, unit))))
                usable = np.isfinite(a) & np.isfinite(b) & (np.abs(b) > CLEARLY)
                if usable.any() and np.ptp(ratios := a[usable] / b[usable]) < CLEARLY:
                    found = Fraction(float(ratios[0])).limit_denominator(LARGEST_COEFFICIENT)
                    return found if 0 < abs(found.numerator) <= LARGEST_COEFFICIENT else None
        return None


def _value(batch: Batch, term: t.Term) -> Array:
    return plain(batch.value(term))
