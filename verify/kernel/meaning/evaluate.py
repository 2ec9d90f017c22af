"""The value of a term and the truth of a statement at a point. Each answer is certain, or there is none.

An answer is right wherever `Domain` says that there is a value. Having an answer does not show that there is one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache, partial, reduce
from operator import add, mul, neg
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.exact import grids, reals
from verify.kernel.exact.grids import Grid, each, entries, every, negated, table
from verify.kernel.exact.reals import Interval, Real, Undecided, Undefined, compare, require
from verify.kernel.meaning.derivative import unfolded
from verify.kernel.meaning.quantifiers import quantified_truth
from verify.kernel.theory.integrals import with_known_integrands
from verify.kernel.theory.table import operator_of, quality_of

if TYPE_CHECKING:
    from verify.kernel.meaning.point import Point

LARGEST_DIMENSION = 500


_unfolded = lru_cache(maxsize=512)(unfolded)


class Scope:
    """Values of bound symbols, inside those of a `Point`."""

    def __init__(self, point: Point, outer: Scope | None, bound: Mapping[t.Sym, Grid]) -> None:
        self.point: Point = point
        self.outer, self.bound = outer, frozenset(bound)
        self.known: dict[t.Node, Any] = dict(bound.items())

    def bind(self, bound: Mapping[t.Sym, Grid]) -> Scope:
        return Scope(self.point, self, bound)

    def at(self, symbol: t.Sym, number: Real) -> Scope:
        return self.bind({symbol: ((mpq(number) if isinstance(number, int) else number,),)})

    def _owner(self, node: t.Node) -> Scope:
        scope = self
        while scope.outer is not None and scope.bound.isdisjoint(node.free):
            scope = scope.outer
        return scope

    def value(self, term: t.Term) -> Grid:
        scope = self._owner(term)
        if term not in scope.known:
            try:
                scope.known[term] = self.point.charged(scope._value(term))
            except Undefined as error:
                if len(error.args) == 1:
                    error.args += (term,)  # the innermost term that has no value
                raise
        found: Grid = scope.known[term]
        return found

    def number(self, term: t.Term) -> Real:
        return self.value(term)[0][0]

    def whole(self, term: t.Term) -> int:
        number = self.number(term)
        require(reals.is_whole(number), "an index that is not a whole number")
        if isinstance(number, Interval):
            raise Undecided("an index is not known exactly")
        return int(number)

    def size(self, shape: t.Shape) -> tuple[int, int]:
        rows, columns = (dim if isinstance(dim, int) else self.whole(dim) for dim in shape)
        if not 1 <= min(rows, columns) <= max(rows, columns) <= LARGEST_DIMENSION:
            raise Rejected(f"a dimension must be between 1 and {LARGEST_DIMENSION}")
        return rows, columns

    def over(self, binder: t.Fold | t.Every) -> Iterable[Scope]:
        first, last = self.whole(binder.first), self.whole(binder.last)
        self.point.spend(10 * max(last - first, 0))
        return (self.at(binder.index, k) for k in range(first, last + 1))

    def _value(self, term: t.Term) -> Grid:
        point, value = self.point, self.value
        match term:
            case t.Sym():
                return point.given(term)
            case t.At(t.Family() as family, index):
                return point.member(family, self.number(index))
            case t.At(t.Definition() as f, index):
                return self.bind({f.params[0]: value(index)}).value(f.body)
            case t.Apply(t.Definition(_, params, body), args):
                return self.bind(dict(zip(params, map(value, args), strict=True))).value(body)
            case t.Grad(t.Definition() as f, at) | t.Hess(t.Definition() as f, at):
                return self.derivative(type(term), f, value(at))
            case t.Apply(t.Section() as s, (at,)) | t.Grad(t.Section() as s, at) | t.Hess(t.Section() as s, at):
                return point.call_section(self, type(term), s, at)
            case t.Apply(t.Function() as g, (at,)) | t.Grad(t.Function() as g, at) | t.Hess(t.Function() as g, at):
                return point.call(type(term), g, value(at))
            case t.Add(parts):
                return self._combined(add, map(value, parts))
            case t.Neg(operand):
                return each(neg, value(operand))
            case t.Mul(left, right) if left.is_scalar or right.is_scalar:
                factor, other = (left, right) if left.is_scalar else (right, left)
                return each(partial(mul, self.number(factor)), value(other))
            case t.Mul(left, right):
                rows, columns = value(left), grids.transposed(value(right))
                point.spend(len(rows) * len(columns) * len(rows[0]) * grids.weight(rows + columns))
                return table((len(rows), len(columns)), lambda i, j: grids.dot(rows[i], columns[j]))
            case t.Div(numerator, denominator):
                above, below = value(numerator), self.number(denominator)
                require(compare(below, "!="), "division by zero")
                return each(lambda x: x / below, above)
            case t.Operation():
                return operator_of(term).value(self, term)
            case t.Fold("sum", _, _, _, body):
                nothing = table(self.size(body.shape), lambda i, j: mpq(0))
                return self._combined(add, (inside.value(body) for inside in self.over(term)), nothing)
            case t.Cases(branches):
                for guard, branch in branches:
                    if (applies := self.truth(guard)) is not False:
                        require(applies, "another case")
                        return value(branch)
                raise Undefined("none of the cases applies")
            case t.Transpose(operand):
                return grids.transposed(value(operand))
            case t.Identity(size):
                return table(self.size(size), lambda i, j: mpq(i == j))
            case t.Table((row, column), size, body):
                return table(self.size(size), lambda i, j: self.at(row, i + 1).at(column, j + 1).number(body))
        return ((self._number(term),),)

    def _number(self, term: t.Term) -> Real:
        effort = self.point.effort
        match term:
            case t.Num(number):
                return mpq(number)
            case t.Pow(t.Norm(operand), t.Num(n)) if n % 2 == 0:
                numbers = entries(self.value(operand))
                return reals.power(grids.dot(numbers, numbers), mpq(n / 2), effort)
            case t.Pow(base, exponent):
                return reals.power(self.number(base), self.number(exponent), effort)
            case t.Fold("prod", _, _, _, body):
                return self._combined(mul, (inside.value(body) for inside in self.over(term)), ((mpq(1),),))[0][0]
            case t.Fold(op, _, _, _, body):
                return reals.extreme(op, [inside.number(body) for inside in self.over(term)])
            case t.Entry(operand, row, column):
                grid, i, j = self.value(operand), self.whole(row), self.whole(column)
                require(1 <= i <= len(grid) and 1 <= j <= len(grid[0]), "an index out of range")
                return grid[i - 1][j - 1]
        raise Rejected(f"no rule evaluates {type(term).__name__}")

    def _combined(self, operation: Callable[[Real, Real], Real], parts: Iterable[Grid], *start: Grid) -> Grid:
        return reduce(lambda a, b: self.point.charged(each(operation, a, b)), parts, *start)

    def square(self, term: t.Term) -> Grid:
        """A matrix that is about to be eliminated."""
        grid = self.value(term)
        self.point.spend(len(grid) ** 4 * grids.weight(grid))
        return grid

    def derivative(self, kind: Callable[..., t.Term], f: t.Definition, at: Grid) -> Grid:
        f = with_known_integrands(self, f)
        inside = self.bind({f.params[0]: at})
        inside.value(f.body)
        written = _unfolded(kind(f, f.params[0]))
        assert written is not None
        try:
            return inside.value(written)
        except Undefined as error:
            raise Undecided("the chain rule does not apply here, though there may be a derivative") from error

    def truth(self, prop: t.Prop) -> bool | None:
        """None where the statement is not decided."""
        scope = self._owner(prop)
        if prop not in scope.known:
            self.point.spend(10)
            scope.known[prop] = scope._truth(prop)
        found: bool | None = scope.known[prop]
        return found

    def _truth(self, prop: t.Prop) -> bool | None:
        match prop:
            case t.Rel(left, op, right):
                with suppress(Undecided):  # a right side with no value settles more than an unknown left side
                    self.value(left)
                b, a = self.value(right), self.value(left)
                if op in ("=", "!="):
                    return grids.equal(a, b) if op == "=" else negated(grids.equal(a, b))
                return compare(a[0][0], op, b[0][0])
            case t.Is(subject):
                return quality_of(prop).test(self.square(subject))
            case t.And(parts):
                return self._in_order(parts)
            case t.Implies(premise, conclusion):
                return negated(self._in_order((premise, t.Not(conclusion))))
            case t.Or(parts):
                answers: list[bool | None] = []
                for part in parts:
                    try:
                        answers.append(self._truth_if(set(answers) <= {False}, part))
                    except Undecided:  # another part may settle it
                        answers.append(None)
                return negated(every(map(negated, answers)))
            case t.Not(operand):
                return negated(self.truth(operand))
            case t.Iff(left_side, right_side):
                sides = self.truth(left_side), self.truth(right_side)
                return None if None in sides else sides[0] == sides[1]
            case t.Every(_, _, _, body):
                return every([inside.truth(body) for inside in self.over(prop)])
        return quantified_truth(self, prop)

    def _in_order(self, parts: tuple[t.Prop, ...]) -> bool | None:
        found: bool | None = True
        for part in parts:
            if (answer := self._truth_if(found is True, part)) is False:
                return False
            found = found and answer
        return found

    def _truth_if(self, needed: bool, prop: t.Prop) -> bool | None:
        """A part that may not be needed is no ground for saying that the whole has no value."""
        try:
            return self.truth(prop)
        except Undefined as error:
            raise (error if needed else Undecided("a part of the statement has no value")) from None
