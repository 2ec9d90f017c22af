"""From a trial in floats to exact witnesses for the kernel to judge."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise

import numpy as np

from verify import terms as t
from verify.kernel.evidence import Rejected, Samples, Witness
from verify.kernel.exact import grids, reals
from verify.kernel.meaning.point import Point
from verify.search.stress.construct import Constructor
from verify.search.stress.duals import Array
from verify.search.stress.inputs import Layout
from verify.search.stress.numeric import Batch, Key
from verify.search.stress.tidy import constant, fraction, matrix, tidy

Values = dict[t.Sym | t.At, t.Term]
INDEX = t.Sym("k", kind="integer")


def witnesses(constructor: Constructor, state: Array) -> Iterator[Witness]:
    """The same trial in each form that the kernel might accept, the most readable first."""
    layout = constructor.layout
    batch = layout.batch(state[None])
    values: Values = {symbol: t.term(k) for symbol, k in layout.integers.items()}
    values |= {_name(key): constant(batch.values[key][0]) for key in layout.slots}
    _onto_edges(constructor, batch, values)
    functions = tuple((f, _formula(formula, values)) for f, formula in layout.functions.items())
    own = layout.problem.claim.free
    values = {name: value for name, value in values.items() if getattr(name, "family", name) in own}
    witness = Witness(tuple(_without_repeats(values).items()), functions)
    if not layout.kinked:
        yield witness
    if closed := _closed_forms(layout, batch):
        listed = [(name, value) for name, value in witness.values if getattr(name, "family", None) not in closed]
        yield Witness((*listed, *[(t.At(family, INDEX), formula) for family, formula in closed.items()]), functions)
    if functions and not any(f.leading or f.codomain != t.SCALAR for f, _ in functions):
        with suppress(Rejected):
            yield _tabulated(layout, batch, witness)
    if layout.kinked:
        yield witness


def _name(key: Key) -> t.Sym | t.At:
    return key if isinstance(key, t.Sym) else t.At(key[0], INDEX if key[1] is None else t.term(key[1]))


def written(grid: grids.Grid) -> t.Term:
    return matrix(grids.each(reals.form, grid))


def _onto_edges(constructor: Constructor, batch: Batch, values: Values) -> None:
    """A value that sits on a bound, or is set by an equation, takes exactly the value of the other side."""
    layout = constructor.layout
    for key, rules in constructor.rules.items():
        for rule in (rule for rule in rules if rule.op in ("=", "<=", ">=")):
            (other,), indices = rule.others, rule.condition.indices
            if other.free and np.allclose(batch.values[key], rule.condition.frame(batch).value(other), 1e-11, 1e-14):
                with suppress(Rejected):
                    witness = Witness(tuple(values.items()), tuple(layout.functions.items()))
                    point = Point(witness, layout.problem.recurrences.values())
                    values[_name(key)] = written(point.value(t.substitute(other, {i: t.term(k) for i, k in indices})))


def _formula(formula: t.Definition, values: Values) -> t.Definition:
    found: t.Definition = tidy(t.substitute(formula, {v: values[v] for v in formula.free if v in values}))
    return found


def _without_repeats(values: Values) -> Values:
    def general(name: t.Sym | t.At) -> t.Term | None:
        return values.get(name.replace(index=INDEX)) if isinstance(name, t.At) and name.index is not INDEX else None

    return {name: value for name, value in values.items() if general(name) is not value}


def _closed_forms(layout: Layout, batch: Batch) -> dict[t.Family, t.Term]:
    """A formula for each sequence that has a plain one. Only then can the kernel see all of its members."""
    claim, found = layout.problem.claim, {}
    endless = [n for n in t.walk(claim) if isinstance(n, t.Tends | t.ForAll)]
    rules = [prop for prop in layout.problem.hypotheses if isinstance(prop, t.Recurrence)]
    if not any(isinstance(v, t.Family) for node in endless for v in node.free) and len(rules) == len(batch.runs):
        return {}
    for family in (v for v in layout.variables if isinstance(v, t.Family) and v.last is None):
        if formula := _stated(family, layout.problem.hypotheses) or geometric(family, batch):
            found[family] = formula
    return found


def _stated(family: t.Family, hypotheses: list[t.Prop]) -> t.Term | None:
    """The right side of x[t] = ... or x[t] <= ..., where it is a formula in t."""
    for prop in hypotheses:
        for part in t.conjuncts(prop.body) if isinstance(prop, t.ForAll) else [prop]:
            match part:
                case t.Recurrence(_, t.At(f, index), body) | t.Rel(t.At(f, index), "=" | "<=" | ">=", body):
                    if f is family and index in body.free - prop.free and all(isinstance(v, t.Sym) for v in body.free):
                        return t.substitute(body, {index: INDEX})
    return None


def geometric(family: t.Family, batch: Batch) -> t.Term | None:
    """Fit a + b r^k to each entry."""
    run = np.stack([batch.member(family, family.first + k)[0] for k in range(4)])
    before, after, last = (b - a for a, b in pairwise(run))
    ratio = np.where(before == 0, 0, after / before)
    if not np.allclose(last, ratio * after):
        return None
    steps = INDEX - family.first

    def entry(start: float, change: float, r: float) -> t.Term:
        if abs(r - 1) < 1e-9:
            return fraction(start) + fraction(change) * steps
        scale = change / (r - 1)
        return fraction(start - scale) + fraction(scale) * t.Num(fraction(r)) ** steps

    rows = zip(run[0], before, ratio, strict=True)
    return matrix([[tidy(entry(*each)) for each in zip(*row, strict=True)] for row in rows])


class _Recorder(Point):
    """Evaluates a claim while writing down a table of each function, with rational values close to the true ones."""

    def __init__(self, witness: Witness, layout: Layout, batch: Batch) -> None:
        super().__init__(witness, layout.problem.recurrences.values())
        self.batch = batch
        self.rows: dict[t.Function, list[tuple[grids.Grid, ...]]] = {f: [] for f in layout.functions}

    def call(self, kind: Callable[..., t.Term], f: t.Function, at: grids.Grid) -> grids.Grid:
        row = next((row for row in self.rows[f] if grids.equal(row[0], at)), None)
        if kind is t.Hess or (row is None and any(getattr(x, "where", None) for x in grids.entries(at))):
            raise Rejected("a table has neither Hessians nor all points")
        if row is None:
            self.rows[f].append(row := (at, self._rational(t.Grad, f, at), self._rational(t.Apply, f, at)))
        return row[1] if kind is t.Grad else row[2]

    def _rational(self, kind: type[t.Term], f: t.Function, at: grids.Grid) -> grids.Grid:
        with suppress(reals.Undecided):
            grid = super().call(kind, f, at)
            if all(reals.length(x) < 400 and not isinstance(x, reals.Interval) for x in grids.entries(grid)):
                return grid
        z = t.Sym("z", f.domain)
        near = self.batch.bind({z: floats(at)}).value(t.Grad(f, z) if kind is t.Grad else f(z))[0]
        if not np.isfinite(near).all():
            raise Rejected("the function overflows")
        return self.value(matrix([[t.Num(fraction(float(x))) for x in row] for row in near]))


def floats(grid: grids.Grid) -> Array:
    return np.array([grids.each(lambda x: float(min(max(reals.middle(x), -1e300), 1e300)), grid)])


def _tabulated(layout: Layout, batch: Batch, witness: Witness) -> Witness:
    recorder = _Recorder(witness, layout, batch)
    for prop in (*layout.problem.hypotheses, layout.problem.goal):
        if isinstance(prop, t.Minimizes):
            recorder.value(prop.function(prop.point))
        elif not isinstance(prop, t.Has | t.Recurrence):
            with suppress(reals.Undefined):
                recorder.truth(prop)
    tables = [
        (f, Samples(tuple((written(x), written(g), written(v)) for x, g, v in rows)))
        for f, rows in recorder.rows.items()
    ]
    return witness.replace(functions=tuple(tables))
