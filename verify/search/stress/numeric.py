"""Terms in floating point, many trials at once. It shares no algebra with the kernel, and so is a check on it.

A value has the axes (..., trial, row, column). Each enclosing derivative or quantifier adds one in front.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import add, mul
from typing import TypeAlias

import numpy as np

from verify import terms as t
from verify.search.budget import count
from verify.search.stress import duals, extrapolation, quadrature
from verify.search.stress.duals import Array, Dual, Value, linear, plain, where
from verify.search.stress.margins import margin

Key: TypeAlias = t.Sym | tuple[t.Family, int | None]  # a symbol, a member, or with None all later members
LONGEST = 2000  # terms of a sum, or steps of a run
LARGEST_DIMENSION = 100


class OutOfReach(Exception):
    """The claim is too large, at these sizes, to be tried."""


@dataclass
class Allowance:
    """The steps that one batch may still take. Past them it is left out, and the search goes on to the next."""

    left: float = 100_000
    spent: int = 0

    def spend(self, work: int) -> None:
        count(work)
        self.spent += work
        self.left -= work
        if self.left < 0:
            raise OutOfReach


def scalar(number: float) -> Array:
    return np.full((1, 1, 1), number, dtype=float)


class Frame:
    """Values of bound symbols, inside those of a `Batch`."""

    def __init__(self, batch: Batch, outer: Frame | None, bound: Mapping[t.Sym, Value], depth: int) -> None:
        self.batch, self.outer, self.bound, self.depth = batch, outer, frozenset(bound), depth
        self.known: dict[t.Term, Value] = dict(bound.items())

    def bind(self, bound: Mapping[t.Sym, Value], new_axes: int = 0) -> Frame:
        return Frame(self.batch, self, bound, self.depth + new_axes)

    def at(self, symbol: t.Sym, number: int) -> Frame:
        return self.bind({symbol: scalar(number)})

    def value(self, term: t.Term) -> Value:
        frame = self
        while frame.outer is not None and frame.bound.isdisjoint(term.free):
            frame = frame.outer
        if (found := frame.known.get(term)) is None:
            found = frame.known[term] = frame._value(term)
            self.batch.allowance.spend(1 + found.size // 500)
        return found

    def whole(self, term: t.Term) -> int | None:
        """An index or a size. All the trials of a batch have the same."""
        number = float(plain(self.value(term)).flat[0])
        return round(number) if abs(number) < 1e15 and abs(number - round(number)) < 1e-9 else None

    def size(self, shape: t.Shape) -> tuple[int, int]:
        rows, columns = (dim if isinstance(dim, int) else self.whole(dim) or 0 for dim in shape)
        if not 1 <= min(rows, columns) <= max(rows, columns) <= LARGEST_DIMENSION:
            raise OutOfReach
        return rows, columns

    def indices(self, binder: t.Fold | t.Every) -> range | None:
        first, last = self.whole(binder.first), self.whole(binder.last)
        if first is None or last is None:
            return None
        if last - first > LONGEST:
            raise OutOfReach
        return range(first, last + 1)

    def filled(self, shape: t.Shape, number: float) -> Array:
        return np.full((1, *self.size(shape)), number)

    def _value(self, term: t.Term) -> Value:
        value = self.value
        match term:
            case t.Mul(left, right):
                return value(left) * value(right) if left.is_scalar or right.is_scalar else value(left) @ value(right)
            case t.Add(terms):
                return reduce(add, map(value, terms))
            case t.Neg(operand):
                return -value(operand)
            case t.Num(number):
                return scalar(float(number) if abs(number) < 1e300 else np.inf if number > 0 else -np.inf)
            case t.Sym():
                return self.batch.values[term]
            case t.Div(numerator, denominator):
                return value(numerator) * duals.power(value(denominator), -1.0)
            case t.Pow(t.Norm(operand), t.Num(n)) if n == 2:
                return duals.total(value(operand) * value(operand))
            case t.Pow(base, exponent) if isinstance(value(exponent), Dual):
                return duals.elementary("exp", value(exponent) * duals.elementary("log", value(base)))
            case t.Pow(base, exponent):
                return duals.power(value(base), value(exponent))
            case t.Transpose(operand):
                return duals.transposed(value(operand))
            case t.Func(name, operand):
                return duals.elementary(name, value(operand))
            case t.At(t.Family() as family, index):
                return self.batch.member(family, self.whole(index))
            case t.At(t.Definition() as f, index):
                return self._call(f, value(index))
            case t.Apply(f, args):
                return self._call(f, *map(value, args))
            case t.Grad(f, at):
                return self._gradient(f, value(at), 1)
            case t.Hess(f, at):
                return self._gradient(f, value(at), 2)
            case t.Norm(operand):
                return duals.norm(value(operand))
            case t.Fold():
                return self._fold(term)
            case t.Extremum(op, terms):
                return _extreme(op, list(map(value, terms)))
            case t.Cases(branches):
                found = self.filled(term.shape, np.nan)
                for guard, branch in reversed(branches):
                    room = margin(self, guard)[..., None, None]
                    found = where(room >= 0, value(branch), where(room < 0, found, scalar(np.nan)))
                return found
        return self._matrix_value(term)

    def _matrix_value(self, term: t.Term) -> Value:
        value = self.value
        match term:
            case t.Partial():
                return value(_by_gradients(term))
            case t.Integral():
                return quadrature.integral(self, term)
            case t.Limit():
                return extrapolation.limit(self, term)
            case t.Special(name, operand):
                return quadrature.special(name, value(operand))
            case t.LargestEigenvalue(a) | t.OperatorNorm(a) | t.MatrixRoot(a) if isinstance(value(a), Dual):
                raise OutOfReach
            case t.LargestEigenvalue(a):
                return duals.spectrum(value(a))[0][..., -1:]
            case t.OperatorNorm(a):
                return np.sqrt(duals.spectrum(value(a.T * a), 0)[0][..., -1:])
            case t.MatrixRoot(a):
                values, vectors = duals.spectrum(value(a), 0)
                return vectors * np.sqrt(values) @ duals.transposed(vectors)
            case t.Blocks():
                return self._blocks(term)
            case t.Pi():
                return scalar(np.pi)
            case t.Hadamard(left, right):
                return value(left) * value(right)
            case t.Inverse(operand):
                return duals.inverse(value(operand))
            case t.Det(operand):
                return duals.determinant(value(operand))
            case t.Trace(operand):
                return duals.total(value(operand) * np.eye(*self.size(operand.shape)))
            case t.Diag(operand):
                return value(operand) * np.eye(*self.size(term.shape))
            case t.Identity(size):
                return np.eye(*self.size(size))[None]
            case t.Fill(entry, size):
                return value(entry) * self.filled(size, 1.0)
            case t.Matrix(rows):
                return _assembled([value(entry) for row in rows for entry in row], self.size(term.shape))
            case t.Table((row, column), size, body):
                places = np.ndindex(self.size(size))
                return _assembled(
                    [self.at(row, i + 1).at(column, j + 1).value(body) for i, j in places], self.size(size)
                )
            case t.Entry(operand, row, column):
                i, j, (height, width) = self.whole(row) or 0, self.whole(column) or 0, self.size(operand.shape)
                inside = 1 <= i <= height and 1 <= j <= width
                return linear(lambda a: a[..., i - 1 : i, j - 1 : j], value(operand)) if inside else scalar(np.nan)
        raise OutOfReach

    def _blocks(self, u: t.Blocks) -> Value:
        (height, width), top, parts = self.size(u.shape), 0, []
        for row in u.rows:
            left = 0
            for block in row:
                rows, columns = self.size(block.shape)
                parts.append(np.eye(height, rows, -top) @ self.value(block) @ np.eye(columns, width, left))
                left += columns
            top += rows
        return reduce(add, parts)

    def _fold(self, fold: t.Fold) -> Value:
        if (indices := self.indices(fold)) is None:
            return self.filled(fold.shape, np.nan)
        terms = [self.at(fold.index, k).value(fold.body) for k in indices]
        if fold.op == "sum":
            return reduce(add, terms) if terms else self.filled(fold.shape, 0.0)
        if fold.op == "prod":
            return reduce(mul, terms, scalar(1))
        return _extreme(fold.op, terms) if terms else scalar(np.nan)

    def _call(self, f: t.AnyFunction, *args: Value) -> Value:
        if isinstance(f, t.Section):
            return self._section(f, *args)
        formula, outer = (f, self) if isinstance(f, t.Definition) else (self.batch.functions[f], self.batch)
        return Frame(self.batch, outer, dict(zip(formula.params, args, strict=True)), self.depth).value(formula.body)

    def _section(self, f: t.Section, at: Value) -> Value:
        whole, others = f.whole, [*map(self.value, f.others)]
        if whole.first is not None:
            index = self.whole(f.others[0])
            if index is None or index < whole.first or (whole.last and index > (self.whole(whole.last) or 0)):
                return self.filled(f.codomain, np.nan)
        found = self._call(whole, *others[: f.place], at, *others[f.place :])
        held = t.Sym("#value", whole.codomain)
        return self.bind({held: found}).value(t.Entry(held, *f.entry)) if f.entry else found

    def _gradient(self, f: t.AnyFunction, at: Value, order: int) -> Value:
        """Every coordinate direction at once, along a new axis."""
        size, inside = self.size(f.domain), self.bind({}, 1)
        count = size[0] * size[1]
        front = (count, *[1] * (self.depth + 1))
        moving = Dual(self.depth, at, np.eye(count).reshape(*front, *size))
        found = inside._call(f, moving) if order == 1 else inside._gradient(f, moving, 1)
        there, change = duals.parts(found, self.depth)
        result = plain(there).shape[-2:]
        shape = size if result == (1, 1) else result if count == 1 else (result[0], count)

        def gathered(a: Array) -> Array:
            a = np.moveaxis(a + np.zeros((*front, *result)), 0, -1)
            return a.reshape(*a.shape[:-3], *shape)

        missing = (0 * duals.total(plain(there)) + np.zeros((*front, 1, 1)))[0]  # no value, so no derivative
        return linear(gathered, duals.NOTHING if change is None else change) + missing


def _by_gradients(u: t.Partial) -> t.Term:
    params = tuple(t.Sym(f"#argument {k}", each.shape) for k, each in enumerate(u.args))
    body = u.call._replace(args=params).value
    for place, row, column in u.by:
        body = t.Entry(t.derivative(body, params[place]), row, column)
    return t.Definition("", params, body)(*u.args)


def _assembled(entries: list[Value], size: tuple[int, int]) -> Value:
    return reduce(add, map(mul, entries, np.eye(len(entries)).reshape(-1, 1, *size)))


def _extreme(op: str, values: list[Value]) -> Value:
    def better(u: Value, v: Value) -> Value:
        lead = plain(v) - plain(u) if op == "max" else plain(u) - plain(v)
        return where((lead > 0) | np.isnan(plain(v)), v, u)

    return reduce(better, values)


class Batch(Frame):
    """The free variables of many trials. Sequences are real runs of their recurrences."""

    def __init__(
        self,
        values: Mapping[Key, Array],
        functions: Mapping[t.Function, t.Definition],
        recurrences: Mapping[t.Family, t.Recurrence],
        allowance: Allowance | None = None,
    ) -> None:
        super().__init__(self, None, {}, 0)
        self.values, self.functions, self.recurrences = values, functions, recurrences
        self.runs: dict[t.Family, list[Array]] = {family: [] for family in recurrences}
        self.allowance = allowance or Allowance()

    def member(self, family: t.Family, index: int | None) -> Array:
        last = index if family.last is None else self.whole(family.last)
        if index is None or last is None or not family.first <= index <= last:
            return self.filled(family.size, np.nan)
        rule = self.recurrences.get(family)
        if rule is None or (step := index - rule.first - rule.offset) < 0:
            return self.values[(family, index) if (family, index) in self.values else (family, None)]
        if step > LONGEST:
            raise OutOfReach
        run = self.runs[family]
        while len(run) <= step:
            run.append(self.at(rule.index, rule.first + len(run)).value(rule.body))
        return run[step]

    def members_made(self) -> Iterator[Array]:
        return (member for run in self.runs.values() for member in run)
