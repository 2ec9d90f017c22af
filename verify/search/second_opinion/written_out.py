"""Terms in small dimensions, entry by entry, as sympy's matrices. Derivatives are sympy's own."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import sympy as sp

from verify import terms as t

Expr: TypeAlias = Any
Grid: TypeAlias = Any  # a sympy matrix
Bound: TypeAlias = Mapping[t.Sym, Grid]
MOST_ENTRIES, MOST_NODES, LARGEST_EXPONENT, LARGEST_INVERTED = 4_000, 3_000, 64, 3
FOLDS = {"sum": sp.Add, "prod": sp.Mul, "min": sp.Min, "max": sp.Max}


class Unwritable(Exception):
    """Too large, or of a kind that has no form in sympy."""


def single(entry: Expr) -> Grid:
    return sp.Matrix([[entry]])


@dataclass
class Writer:
    """`free` gives the entries of a symbol or of a member x[3], and `unknown` a function's value at some entries."""

    free: Callable[[t.Sym | t.At], Grid]
    unknown: Callable[[t.Function, Grid], Expr]
    written: int = 0
    nodes: dict[Expr, int] = field(default_factory=dict)

    def scalar(self, u: t.Term, bound: Bound) -> Expr:
        return self.grid(u, bound)[0, 0]

    def whole(self, u: t.Dim, bound: Bound) -> int:
        number = sp.Integer(u) if isinstance(u, int) else self.scalar(u, bound)
        if not number.is_Integer or abs(number) > MOST_ENTRIES:
            raise Unwritable
        return int(number)

    def size(self, shape: t.Shape, bound: Bound) -> tuple[int, int]:
        rows, columns = (self.whole(dim, bound) for dim in shape)
        if rows * columns > MOST_ENTRIES:
            raise Unwritable
        return rows, columns

    def over(self, binder: t.Fold | t.Every, bound: Bound) -> Iterator[Bound]:
        for k in range(self.whole(binder.first, bound), self.whole(binder.last, bound) + 1):
            yield {**bound, binder.index: single(k)}

    def grid(self, u: t.Term, bound: Bound) -> Grid:
        found = self._grid(u, bound)
        self.written += len(found)
        if self.written > MOST_ENTRIES or sum(map(self._nodes, found)) > MOST_NODES:
            raise Unwritable
        return found

    def _nodes(self, entry: Expr) -> int:
        """The size as a tree, which is what sympy's algorithms walk. A long number counts by its length."""
        if entry not in self.nodes:
            length = (abs(entry.p) * entry.q).bit_length() // 8 if entry.is_Rational else 0
            self.nodes[entry] = 1 + length + sum(map(self._nodes, entry.args))
        return self.nodes[entry]

    def _grid(self, u: t.Term, bound: Bound) -> Grid:
        def of(part: t.Term) -> Grid:
            return self.grid(part, bound)

        match u:
            case t.Sym():
                return bound[u] if u in bound else self.free(u)
            case t.At(t.Family() as family, index):
                return self.free(t.At(family, t.term(self.whole(index, bound))))
            case t.At(t.Definition() as f, index):
                return self._call(f, [of(index)], bound)
            case t.Apply(f, args):
                return self._call(f, list(map(of, args)), bound)
            case t.Grad(f, at) | t.Hess(f, at):
                return self._derivative(f, of(at), 1 + isinstance(u, t.Hess), bound)
            case t.Add(terms):
                return sum(map(of, terms[1:]), of(terms[0]))
            case t.Neg(a):
                return -of(a)
            case t.Mul(a, b):
                return of(a)[0, 0] * of(b) if a.is_scalar else of(a) * (of(b)[0, 0] if b.is_scalar else of(b))
            case t.Div(a, b):
                return of(a) / of(b)[0, 0]
            case t.Hadamard(a, b):
                return of(a).multiply_elementwise(of(b))
            case t.Func(name, a):
                return of(a).applyfunc(getattr(sp, name))
            case t.Transpose(a):
                return of(a).T
            case t.Inverse(a):
                return self._small(of(a)).adjugate() / of(a).det(method="berkowitz")
            case t.Diag(a):
                return sp.diag(*of(a))
            case t.Identity(shape):
                return sp.eye(self.size(shape, bound)[0])
            case t.Fill(entry, shape):
                return sp.ones(*self.size(shape, bound)) * of(entry)[0, 0]
            case t.Matrix(rows):
                return sp.Matrix([[of(entry)[0, 0] for entry in row] for row in rows])
            case t.Table((i, j), shape, body):
                return sp.Matrix(
                    *self.size(shape, bound),
                    lambda r, c: self.scalar(body, {**bound, i: single(r + 1), j: single(c + 1)}),
                )
            case t.Fold("sum", body=body):
                return sum(
                    (self.grid(body, each) for each in self.over(u, bound)), sp.zeros(*self.size(u.shape, bound))
                )
            case t.Cases(branches):
                return self._cases(branches, self.size(u.shape, bound), bound)
        return single(self._scalar(u, bound))

    def _scalar(self, u: t.Term, bound: Bound) -> Expr:
        match u:
            case t.Num(value):
                return sp.Rational(value.numerator, value.denominator)
            case t.Pi():
                return sp.pi
            case t.Pow(base, exponent):
                power = self.scalar(exponent, bound)
                if power.is_Rational and abs(power) > LARGEST_EXPONENT:
                    raise Unwritable
                return self.scalar(base, bound) ** power
            case t.Norm(a):
                entries = self.grid(a, bound)
                return abs(entries[0]) if len(entries) == 1 else sp.sqrt(sum(entry**2 for entry in entries))
            case t.Extremum(op, terms):
                return FOLDS[op](*[self.scalar(each, bound) for each in terms])
            case t.Fold(op, body=body):
                return FOLDS[op](*[self.scalar(body, each) for each in self.over(u, bound)])
            case t.Trace(a):
                return self.grid(a, bound).trace()
            case t.Det(a):
                return self._small(self.grid(a, bound)).det(method="berkowitz")
            case t.Entry(a, row, column):
                entries, i, j = self.grid(a, bound), self.whole(row, bound), self.whole(column, bound)
                if 1 <= i <= entries.rows and 1 <= j <= entries.cols:
                    return entries[i - 1, j - 1]
        raise Unwritable

    def _small(self, square: Grid) -> Grid:
        if square.rows > LARGEST_INVERTED:
            raise Unwritable
        return square

    def _call(self, f: t.AnyFunction, args: list[Grid], bound: Bound) -> Grid:
        if isinstance(f, t.Function):
            return single(self.unknown(f, args[0]))
        return self.grid(f.body, {**bound, **dict(zip(f.params, args, strict=True))})

    def _derivative(self, f: t.AnyFunction, at: Grid, order: int, bound: Bound) -> Grid:
        point = sp.Matrix(*at.shape, lambda r, c: sp.Dummy(real=True))
        value = self._call(f, [point], bound)
        for _ in range(order):
            if len(point) == 1:
                value = value.diff(point[0])
            else:
                value = point.applyfunc(value[0].diff) if len(value) == 1 else value.jacobian(point)
        return value.xreplace(dict(zip(point, at, strict=True)))

    def _cases(self, branches: tuple[tuple[t.Prop, t.Term], ...], size: tuple[int, int], bound: Bound) -> Grid:
        live = []
        for guard, branch in branches:
            if (condition := self.condition(guard, bound)) is not sp.false:
                live.append((self.grid(branch, bound), condition))
            if condition is sp.true:
                break
        return sp.Matrix(*size, lambda r, c: sp.Piecewise(*[(value[r, c], where) for value, where in live]))

    def condition(self, prop: t.Prop, bound: Bound) -> Expr:
        match prop:
            case t.Rel(left, op, right):
                gaps = self.grid(left, bound) - self.grid(right, bound)
                return (sp.Or if op == "!=" else sp.And)(*[sp.Rel(gap, 0, "==" if op == "=" else op) for gap in gaps])
            case t.And(parts) | t.Or(parts):
                return (sp.And if isinstance(prop, t.And) else sp.Or)(*[self.condition(each, bound) for each in parts])
            case t.Not(inside):
                return sp.Not(self.condition(inside, bound))
        raise Unwritable
