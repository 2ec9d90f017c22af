"""The problem in floats, with only the pairs of samples that turn out to matter."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
from gmpy2 import mpq

from verify.search.worst_case.exact import Number
from verify.search.worst_case.forms import CONSTANT, Array, Form, Matrices, dense
from verify.search.worst_case.giving_up import MOST_PRODUCTS, GaveUp
from verify.search.worst_case.problem import Constraint, Pair, Problem
from verify.search.worst_case.solver import Infeasible, Optimum, Program, maximise

FEW_PAIRS, MANY_PAIRS = 6, 160  # up to these counts, all pairs are used at once, or from the second round
VIOLATION = 1e-9


@dataclass(frozen=True)
class Solution:
    """An optimum of a relaxation. Its Gram matrix and scalars are in the units of that relaxation."""

    constraints: tuple[Constraint, ...]
    sizes: Array  # what each constraint was divided by, relative to the goal
    optimum: Optimum
    complete: bool  # the worst case meets the pairs that were left out, too

    @property
    def value(self) -> float:
        return float(self.optimum.y[-1])


class Relaxation:
    """Basis vector k is `lengths[k]` times a vector of moderate size, and each scalar unknown is scaled alike."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.constraints: list[Constraint] = []
        self.pairs: set[Pair] = set()
        self.lengths: list[Number] = [mpq(1)] * len(problem.evaluation.basis)
        self.weights = np.zeros(len(problem.evaluation.unknowns))
        self._choose_units()
        self.A, self.B, self.sizes = self._scaled([])
        self._add(problem.constraints)
        self._add_pairs(self._every_pair() if self._pair_count() <= FEW_PAIRS else self._first_pairs())

    def _choose_units(self) -> None:
        problem = self.problem
        points = [x.point for table in problem.samples.values() for x in table]
        for f, table in problem.samples.items():
            kind = problem.classes[f]
            own = [x.own for x in table if x.own is not None]
            if kind.smooth:
                unit = kind.smooth.value
            else:
                step = max((abs(point.get(k, 0)) for point in points for k in own), default=0)
                unit = 1 / step if step else (kind.strong or kind.lipschitz or (None, mpq(1)))[1]
            for k in own:
                self.lengths[k] = unit
            self.weights[[x.value for x in table]] = float(unit)
        self.spread = np.array([float(self.lengths[k]) for k in problem.kept])
        for form in problem.forms * 2:  # any other scalar gets the size of what it is first compared with
            if unknown := [k for k in form.scalars if not self.weights[k]]:
                size = self.size(form)
                known = form.products or len(unknown) < len(form.scalars)
                self.weights[unknown] = [size / abs(float(form.scalars[k])) if known else 0 for k in unknown]
        self.weights[self.weights == 0] = 1

    def size(self, form: Form) -> float:
        return float(self._scaled([form])[2][0])

    def _scaled(self, forms: list[Form]) -> tuple[Matrices, Array, Array]:
        """Matrices and scalar coefficients whose largest entry is 1, and what each form was divided by."""
        A = Matrices.of(forms, len(self.lengths), self.problem.kept, self.spread)
        B = dense([form.scalars for form in forms], len(self.weights)) * self.weights
        sizes = np.maximum(A.largest_entries()[: len(forms)], np.abs(B).max(axis=1))
        sizes[sizes == 0] = 1
        return A.times(1 / sizes), B / sizes[:, None], sizes

    def _add(self, constraints: list[Constraint]) -> None:
        if len(self.A.left) + sum(len(each.form.products) for each in constraints) > MOST_PRODUCTS:
            raise GaveUp("The worst-case problem needs more constraints than fit in its memory limit.")
        if constraints:
            self.constraints += constraints
            A, B, sizes = self._scaled([each.form for each in constraints])
            self.A, self.B, self.sizes = self.A + A, np.concatenate((self.B, B)), np.concatenate((self.sizes, sizes))

    def _add_pairs(self, pairs: Iterable[Pair]) -> bool:
        new = []
        for pair in pairs:
            if pair not in self.pairs:
                new.append(pair)
                self.pairs |= {pair, pair._replace(i=pair.j, j=pair.i)} if pair.fact.is_symmetric else {pair}
        self._add([each for pair in new if (each := self.problem.constraint(pair))])
        return bool(new)

    def _pair_count(self) -> int:
        classes = self.problem.classes
        return sum(
            len(table) * (len(table) - 1) * len(classes[f].pair_facts) for f, table in self.problem.samples.items()
        )

    def _every_pair(self) -> Iterator[Pair]:
        for f, table in self.problem.samples.items():
            for fact in self.problem.classes[f].pair_facts:
                yield from (Pair(f, fact, i, j) for i, j in permutations(range(len(table)), 2))

    def _first_pairs(self) -> Iterator[Pair]:
        """The tangent at each sample, against the sample before it and the first: what most textbook proofs use."""
        for f, table in self.problem.samples.items():
            for fact in self.problem.classes[f].pair_facts:
                for j in range(1, len(table)):
                    yield from (Pair(f, fact, j - 1, j), Pair(f, fact, 0, j))

    def _violated(self, optimum: Optimum, room: float) -> list[Pair]:
        """The pairs left out that the worst case breaks, the most broken first."""
        kept, found = self.problem.kept, []
        gram, scalars = optimum.X * np.outer(self.spread, self.spread), optimum.free * self.weights
        for f, table in self.problem.samples.items():
            points = dense([x.point for x in table], len(self.lengths))[:, kept]
            slopes = dense([x.gradient for x in table], len(self.lengths))[:, kept]
            values = scalars[[x.value for x in table]]
            xx, xg, gg = points @ gram @ points.T, points @ gram @ slopes.T, slopes @ gram @ slopes.T
            rise = values[:, None] - values - xg + xg.diagonal()
            for fact in self.problem.classes[f].pair_facts if table else ():
                quadratic = float(fact.xx) * xx + float(fact.xg) * xg + float(fact.gg) * gg
                spread = quadratic.diagonal()[:, None] + quadratic.diagonal() - quadratic - quadratic.T
                size = float(abs(fact.rise or fact.xg or fact.xx)) * self.weights[table[0].value]
                slack = (float(fact.rise) * rise - spread + float(fact.bound) * scalars[CONSTANT]) / size
                broken = np.argwhere(slack < (room / 4 if room else -VIOLATION)).tolist()
                found += [(slack[i, j], Pair(f, fact, i, j)) for i, j in broken if i != j]
        return [pair for _, pair in sorted(found, key=lambda each: each[0]) if pair not in self.pairs]

    def solutions(self, direction: Form | None = None, room: float = 0) -> Iterator[Solution]:
        """Optima of ever larger relaxations, for as long as there is a pair worth adding.

        Each finds the greatest s for which the constraints imply goal >= s * direction. By default the direction is
        the size of everything, so that s > 0 leaves room for rounding. `room` tightens every inequality by that much.
        """
        while True:
            program, goal_size = self._program(direction, room)
            try:
                optimum = maximise(program, until_positive=direction is None)
            except Infeasible:
                if self._add_pairs(self._reversed_pairs()) or self._add_all_if_few():
                    continue
                raise
            constraints, sizes = tuple(self.constraints), self.sizes / goal_size
            if direction is None and optimum.y[-1] > -VIOLATION:
                yield Solution(constraints, sizes, optimum, complete=len(self.pairs) == self._pair_count())
                if self._add_all_if_few() or self._add_pairs(self._reversed_pairs()):
                    continue
                return
            violated = self._violated(optimum, room)
            yield Solution(constraints, sizes, optimum, complete=not violated)
            if not violated:
                return
            if not self._add_all_if_few():
                self._add_pairs(
                    [*violated[: max(4 * len(self.problem.kept), len(self.pairs))], *self._reversed_pairs()]
                )

    def _reversed_pairs(self) -> Iterator[Pair]:
        return (Pair(f, fact, j, i) for f, fact, i, j in self._first_pairs())

    def _add_all_if_few(self) -> bool:
        return self._pair_count() <= MANY_PAIRS and self._add_pairs(self._every_pair())

    def _program(self, direction: Form | None, room: float) -> tuple[Program, float]:
        C, (e,), (goal_size,) = self._scaled([self.problem.goal])
        signed = np.array([not each.equation for each in self.constraints], dtype=bool)
        if direction is None:
            D, d = replace(self._scaled([Form.of(0)])[0], ridge=np.ones(1)), np.zeros(len(e))
            floors = np.array([1 if each.factors == () else 1 / len(signed) for each in self.constraints])
        else:
            D, (d,), (size,) = self._scaled([direction])
            D, d, floors = D.times(np.array([size / goal_size])), d * size / goal_size, np.zeros(len(signed))
        A = replace(self.A, ridge=-room * signed.astype(float)) + D
        return Program(
            C.combined(np.ones(1)), A, np.flatnonzero(signed), floors[signed], np.vstack((self.B, d)).T, e
        ), goal_size
