"""A few points that meet a claim's hypotheses, in floats: enough to throw out almost every wrong guess at once."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from verify import terms as t
from verify.kernel.evidence import Model, Rejected, Witness
from verify.kernel.proof.models import OF_CHANCE, in_model, needs_a_model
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

    def knows(self, node: t.Node) -> bool:
        """Whether it is of a kind that it can judge."""
        return True

    def holds(self, prop: t.Prop) -> bool:
        return bool(self.batches) and self.knows(prop) and not self.fails(prop)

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


class ScreenInModel(Screen):
    """For a claim about chance. Its means are worked out once, so an edit outside them costs no more than any other."""

    def __init__(self, claim: t.Claim, model: Model) -> None:
        means = list(dict.fromkeys(_means(_by_moments(claim.goal))))
        listed = in_model(claim.replace(goal=t.And(tuple(t.Rel(each, "=", each) for each in means))), model)
        values = (each.children[0] for each in t.conjuncts(listed.goal))
        self.values: dict[t.Node, t.Node] = dict(zip(means, values, strict=True))
        plain = listed.replace(goal=t.And((listed.goal, self._plain(_by_moments(claim.goal)))))
        self.variables = plain.free
        super().__init__(plain)

    def knows(self, node: t.Node) -> bool:
        plain = self._plain(_by_moments(node))
        return plain.free <= self.variables and not needs_a_model(plain)

    def _plain(self, node: Any) -> Any:
        return self.values.get(node) or (node.map(self._plain) if needs_a_model(node) else node)

    def fails(self, prop: t.Prop, or_lacks_value: bool = False) -> bool:
        return self.knows(prop) and super().fails(self._plain(_by_moments(prop)), or_lacks_value)

    def ratio(self, term: t.Term, unit: t.Term) -> Fraction | None:
        return super().ratio(self._plain(term), self._plain(unit)) if self.knows(term) and self.knows(unit) else None


def screen_for(claim: t.Claim, witness: Witness) -> Screen:
    with suppress(Rejected, ValueError):
        if witness.model is not None and not claim.goal.is_random:
            return ScreenInModel(claim, witness.model)
    return Screen(claim)


def _by_moments(prop: t.Node) -> t.Node:
    if not isinstance(prop, t.Distributed) or prop.law.name != "Normal":
        return prop
    moments = (t.Expectation(prop.subject), t.covariance(prop.subject, prop.subject))
    return t.And(tuple(t.Rel(u, "=", v) for u, v in zip(moments, prop.law.parameters, strict=True)))


def _means(node: t.Node) -> Iterator[t.Term]:
    """Outermost. A sum of means counts as one."""
    if isinstance(node, t.Term) and needs_a_model(node) and (node.binder or isinstance(node, OF_CHANCE)):
        yield node
    else:
        yield from (mean for each in node.children for mean in _means(each))


def _value(batch: Batch, term: t.Term) -> Array:
    return plain(batch.value(term))
