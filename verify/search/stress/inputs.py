"""Inputs that meet a claim's hypotheses. A trial's state is one row of numbers, and a `Layout` says what each is."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from verify import terms as t
from verify.search.stress.duals import Array
from verify.search.stress.margins import margin
from verify.search.stress.numeric import Allowance, Batch, Frame, Key, OutOfReach, scalar
from verify.search.stress.problem import Problem, Structure

WIDEST = 3000  # numbers in one state
SMALL = np.array([-2, -1, -1, 0, 0, 1, 1, 1, 2, 3, 0.5, -0.5])


@dataclass(frozen=True)
class Slot:
    columns: slice
    size: tuple[int, int]

    def of(self, states: Array) -> Array:
        """A view, so it can be written to."""
        return states[:, self.columns].reshape(len(states), *self.size)


@dataclass(frozen=True)
class Condition:
    """A hypothesis, or one instance of a hypothesis on a family."""

    prop: t.Prop
    indices: tuple[tuple[t.Sym, int], ...] = ()

    def frame(self, batch: Batch) -> Frame:
        return batch.bind({index: scalar(k) for index, k in self.indices})


class Layout:
    def __init__(self, problem: Problem, structure: Structure) -> None:
        self.problem, self.integers = problem, problem.sizes(structure)
        self.fixed: dict[Key, Array] = {symbol: scalar(k) for symbol, k in self.integers.items()}
        self.sizes = Batch(self.fixed, {}, {})
        self.allowance = Allowance(np.inf)  # shared by its batches, and set by whoever searches with it
        self.kinked = False
        self.functions: dict[t.Function, t.Definition] = {}
        props = [prop for prop in problem.hypotheses if prop not in problem.recurrences.values()]
        for (f, kind), place in zip(problem.classes.items(), cycle(structure.members), strict=False):
            offered = kind.members(self.sizes.size(f.domain), structure.solved)
            member = offered[place % len(offered)]()
            self.functions[f] = member.formula
            self.kinked |= member.kinked
            props = [*[prop for prop in props if prop not in member.settled], *member.conditions]
        steps = [k for symbol, k in self.integers.items() if symbol not in problem.dimensions]
        self.horizon = min(max([problem.farthest, *steps]) + 2, 40)  # later members of a free sequence are all alike
        self.variables = t.variables(problem.claim, *self.functions.values(), *props)
        self.slots: dict[Key, Slot] = {}
        self.width = 0
        for variable in self.variables:
            for key, shape in self._keys(variable):
                rows, columns = self.sizes.size(shape)
                self.slots[key] = Slot(slice(self.width, self.width + rows * columns), (rows, columns))
                self.width += rows * columns
                if self.width > WIDEST:
                    raise OutOfReach
        self.conditions = [each for prop in props for each in self._instances(Condition(prop))]

    def _keys(self, variable: t.Node) -> Iterator[tuple[Key, t.Shape]]:
        match variable:
            case t.Sym() if variable not in self.integers:
                yield variable, variable.shape
            case t.Family(_, size, first, last):
                rule = self.problem.recurrences.get(variable)
                end = self.horizon if last is None else self.sizes.whole(last) or 0
                end = end if rule is None else rule.first + rule.offset - 1
                yield from (((variable, k), size) for k in range(first, end + 1))
                if rule is None and last is None:
                    yield (variable, None), size

    def _instances(self, condition: Condition) -> Iterator[Condition]:
        prop, indices, frame = condition.prop, condition.indices, condition.frame(self.sizes)
        known = {*self.integers, *dict(indices)}
        parts = None
        match prop:
            case t.And(props):
                parts = [Condition(part, indices) for part in props]
            case t.Every(index, _, _, body) if (span := frame.indices(prop)) is not None:
                parts = [Condition(body, (*indices, (index, k))) for k in span]
            case t.ForAll(t.Sym(kind="natural" | "count" | "integer") as index, body):
                span = range(index.kind == "count", self.horizon + 2)
                parts = [Condition(body, (*indices, (index, k))) for k in span]
            case t.Implies(premise, conclusion) if premise.free <= known:
                parts = [Condition(conclusion, indices)] if margin(frame, premise)[0] >= 0 else []
            case t.Recurrence():
                parts = [Condition(prop.spelled_out, indices)]
            case t.Minimizes(point, f):
                yield Condition(t.Rel(t.Grad(f, point), "=", t.zero(point.shape)), indices)
            case t.ForAll(z, t.Implies(t.Rel(t.Norm(step), "<" | "<="), t.Rel(t.Apply(f, (a,)), _, t.Apply(g, (b,))))):
                # A local extreme. Probes alone would take a slope in a small enough ball for one.
                point = a if b is z else b
                if f is g and z in (a, b) and step in (z - point, point - z):
                    yield Condition(t.Rel(t.Grad(f, point), "=", t.zero(point.shape)), indices)
        yield from [condition] if parts is None else (each for part in parts for each in self._instances(part))

    def key(self, term: t.Term, condition: Condition) -> Key | None:
        """The slot that this term is, if it is one."""
        key: Key | None = term if isinstance(term, t.Sym) and term not in dict(condition.indices) else None
        if isinstance(term, t.At) and isinstance(family := term.family, t.Family):
            k = condition.frame(self.sizes).whole(term.index)
            key = family, None if k is not None and k > self.horizon and family.last is None else k
        return key if key in self.slots else None

    def batch(self, states: Array) -> Batch:
        values = self.fixed | {key: slot.of(states) for key, slot in self.slots.items()}
        return Batch(values, self.functions, self.problem.recurrences, self.allowance)

    def met(self, states: Array) -> Array:
        batch, met = self.batch(states), np.ones(len(states), dtype=bool)
        for condition in self.conditions:
            met &= margin(condition.frame(batch), condition.prop) >= 0
        return met

    def room(self, states: Array) -> Array:
        """The goal's margin; infinite where a run breaks off, since that trial is not one of the claim's."""
        batch = self.batch(states)
        room = margin(batch, self.problem.goal) + np.zeros(len(states))
        for member in batch.members_made():
            room = np.where(np.isfinite(member).all(axis=(-2, -1)), room, np.inf)
        return np.asarray(room)

    def draw(self, rng: np.random.Generator, lanes: int) -> Array:
        """States from plain to wild, with the coincidences that sampling alone would never meet."""
        shape = (lanes, self.width)
        normal, marks = rng.normal(size=shape), rng.choice([0.0, 1.0, *self.problem.numbers], shape)
        styles = [
            rng.integers(-1, 2, shape),
            rng.choice(SMALL, shape),
            rng.choice(SMALL, shape) * (rng.random(shape) < 0.5),
            np.abs(rng.choice(SMALL, shape)),
            np.round(normal, 2),
            np.round(3 * normal, 1),
            np.round(normal, 2) * 10.0 ** rng.integers(-2, 3, shape),
            np.round(normal, 2) * 10.0 ** rng.choice([-6, -3, -2, -1, -1, 1, 1, 2, 2, 3, 6], (lanes, 1)),
            np.where(rng.random(shape) < 0.5, marks * rng.choice([1, 1, -1, 2], shape), 0) + rng.choice(SMALL, shape),
        ]
        states = np.choose(rng.integers(len(styles), size=(lanes, 1)), styles).astype(float)
        earlier: dict[tuple[int, int], list[Slot]] = {}
        for slot in self.slots.values():
            if alike := earlier.setdefault(slot.size, []):
                copied = rng.random(lanes) < 0.15
                factors = rng.choice([1, 1, 1, -1, 2], (lanes, 1, 1))
                slot.of(states)[copied] = (factors * alike[rng.integers(len(alike))].of(states))[copied]
            alike.append(slot)
        states[:2] = np.arange(min(lanes, 2))[:, None]
        return states
