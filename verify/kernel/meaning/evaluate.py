"""The value of a term and the truth of a statement at a witness. Each answer is certain, or there is none."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache, partial, reduce
from operator import add, mul, neg
from typing import Any

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.evidence import Rejected, Samples, Witness
from verify.kernel.exact import grids, reals
from verify.kernel.exact.grids import Grid, each, entries, every, negated, table
from verify.kernel.exact.reals import Interval, Real, Undecided, Undefined, compare, require
from verify.kernel.meaning.derivative import unfolded
from verify.kernel.meaning.quantifiers import quantified_truth
from verify.terms.printing.text import text

PRECISIONS = (128, 2048)  # bits
LARGEST_DIMENSION = 500
Row = tuple[Grid, Grid, Real]  # a point, the gradient there, the value there

_unfolded = lru_cache(maxsize=512)(unfolded)


def holds(prop: t.Prop) -> bool | None:
    """The truth of a statement without free variables. None if it is unknown, or if a term has no value."""
    for bits in PRECISIONS:
        with suppress(Rejected, RecursionError):
            if (answer := Point(Witness(()), (), bits).truth(prop)) is not None:
                return answer
    return None


class Scope:
    """Values of bound symbols, inside those of a `Point`."""

    def __init__(self, point: Point, outer: Scope | None, bound: Mapping[t.Sym, Grid]) -> None:
        self.point, self.outer, self.bound = point, outer, frozenset(bound)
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
                point.spend(len(rows) * len(columns) * len(rows[0]) * _weight(rows + columns))
                return table((len(rows), len(columns)), lambda i, j: grids.dot(rows[i], columns[j]))
            case t.Hadamard(left, right):
                return each(mul, value(left), value(right))
            case t.Div(numerator, denominator):
                above, below = value(numerator), self.number(denominator)
                require(compare(below, "!="), "division by zero")
                return each(lambda x: x / below, above)
            case t.Func(name, operand):
                point.spend(10 * len(entries(value(operand))) * _weight(value(operand)))
                return each(lambda x: reals.elementary(name, x, point.effort), value(operand))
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
            case t.Inverse(operand):
                if (inverse := grids.inverted(self._square(operand))[1]) is None:
                    raise Undefined("the inverse of a singular matrix")
                return inverse
            case t.Diag(operand):
                return table(self.size(term.shape), lambda i, j: value(operand)[i][0] if i == j else mpq(0))
            case t.Identity(size):
                return table(self.size(size), lambda i, j: mpq(i == j))
            case t.Fill(entry, size):
                return table(self.size(size), lambda i, j: self.number(entry))
            case t.Matrix(written):
                return each(self.number, written)
            case t.Table((row, column), size, body):
                return table(self.size(size), lambda i, j: self.at(row, i + 1).at(column, j + 1).number(body))
        return ((self._number(term),),)

    def _number(self, term: t.Term) -> Real:
        effort = self.point.effort
        match term:
            case t.Num(number):
                return mpq(number)
            case t.Pi():
                return reals.pi(effort)
            case t.Pow(t.Norm(operand), t.Num(n)) if n % 2 == 0:
                return reals.power(self._squared_norm(operand), mpq(n / 2), effort)
            case t.Pow(base, exponent):
                return reals.power(self.number(base), self.number(exponent), effort)
            case t.Norm(operand) if self.size(operand.shape) == (1, 1):
                return reals.absolute(self.number(operand))
            case t.Norm(operand):
                return reals.elementary("sqrt", self._squared_norm(operand), effort)
            case t.Extremum(op, parts):
                return _extreme(op, [self.number(part) for part in parts])
            case t.Fold("prod", _, _, _, body):
                return self._combined(mul, (inside.value(body) for inside in self.over(term)), ((mpq(1),),))[0][0]
            case t.Fold(op, _, _, _, body):
                return _extreme(op, [inside.number(body) for inside in self.over(term)])
            case t.Trace(operand):
                return sum((row[k] for k, row in enumerate(self.value(operand))), mpq(0))
            case t.Det(operand):
                return grids.inverted(self._square(operand))[0]
            case t.Entry(operand, row, column):
                grid, i, j = self.value(operand), self.whole(row), self.whole(column)
                require(1 <= i <= len(grid) and 1 <= j <= len(grid[0]), "an index out of range")
                return grid[i - 1][j - 1]
        raise Rejected(f"no rule evaluates {type(term).__name__}")

    def _combined(self, operation: Callable[[Real, Real], Real], parts: Iterable[Grid], *start: Grid) -> Grid:
        return reduce(lambda a, b: self.point.charged(each(operation, a, b)), parts, *start)

    def _squared_norm(self, term: t.Term) -> Real:
        return grids.dot(entries(self.value(term)), entries(self.value(term)))

    def _square(self, term: t.Term) -> Grid:
        """A matrix that is about to be eliminated."""
        grid = self.value(term)
        self.point.spend(len(grid) ** 4 * _weight(grid))
        return grid

    def derivative(self, kind: Callable[..., t.Term], f: t.Definition, at: Grid) -> Grid:
        inside = self.bind({f.params[0]: at})
        inside.value(f.body)
        written = _unfolded(kind(f, f.params[0]))
        assert written is not None
        try:
            return inside.value(written)
        except Undefined as error:
            raise Undecided("the chain rule does not apply here, though there may be a derivative") from error

    def truth(self, prop: t.Prop) -> bool | None:
        """None where the terms have values, but the statement is not decided."""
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
            case t.Is(subject, "integer"):
                return reals.is_whole(self.number(subject))
            case t.Is(subject, "invertible"):
                return grids.inverted(self._square(subject))[1] is not None
            case t.Is(subject, quality):
                grid = self._square(subject)
                symmetric = grids.equal(grid, grids.transposed(grid))
                return symmetric and (quality == "symmetric" or grids.is_definite(grid, quality == "positive definite"))
            case t.And(parts):
                return self._in_order(parts)
            case t.Implies(premise, conclusion):
                return negated(self._in_order((premise, t.Not(conclusion))))
            case t.Or(parts):
                answers: list[bool | None] = []
                for part in parts:
                    answers.append(self._truth_if(set(answers) <= {False}, part))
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


def _extreme(op: str, numbers: list[Real]) -> Real:
    require(bool(numbers), f"the {op}imum of no terms")
    return reduce(reals.larger, numbers) if op == "max" else -reduce(reals.larger, map(neg, numbers))


def _weight(grid: Grid) -> int:
    return max(reals.length(x) // 128 + 1 + 10 * isinstance(x, Interval) for row in grid for x in row)


class Point(Scope):
    """The free variables at a witness. A sequence with no general member runs by its first recurrence."""

    def __init__(self, witness: Witness, hypotheses: Iterable[t.Prop], bits: int = PRECISIONS[0]) -> None:
        super().__init__(self, None, {})
        self.effort, self.symbols_made = reals.Effort(bits), 0
        self.spend = self.effort.spend
        self.values, self.functions = dict(witness.values), dict(witness.functions)
        if len(self.values) + len(self.functions) < len(witness.values) + len(witness.functions):
            raise Rejected("the witness gives one variable two values")
        self.listed: dict[t.Family, dict[int, t.Term]] = {}
        self.general: dict[t.Family, tuple[t.Sym, t.Term]] = {}
        for name, value in witness.values:
            self._declare(name, value)
        self.recurrences: dict[t.Family, t.Recurrence] = {}
        for prop in hypotheses:
            if isinstance(prop, t.Recurrence) and prop.sequence not in self.general:
                self.recurrences.setdefault(prop.sequence, prop)
        self.runs: dict[t.Family, list[Grid | None]] = {family: [] for family in self.recurrences}
        self.samples = {f: self._rows(f, given) for f, given in witness.functions if isinstance(given, Samples)}

    def _declare(self, name: t.Sym | t.At, value: t.Term) -> None:
        match name:
            case t.At(t.Family() as family, t.Num(k)) if k.denominator == 1:
                self.listed.setdefault(family, {})[int(k)] = value
            case t.At(t.Family() as family, t.Sym() as index) if family not in self.general:
                self.general[family] = index, value
            case t.At():
                raise Rejected("a member is given at a whole number, or once at a symbol for all the others")

    def _rows(self, f: t.Function, given: Samples) -> list[Row]:
        shapes = (f.domain, f.domain, t.SCALAR)
        rows = [[self.constant(*pair, self) for pair in zip(row, shapes, strict=True)] for row in given.rows]
        return [(at, gradient, value[0][0]) for at, gradient, value in rows]

    def charged(self, grid: Grid) -> Grid:
        weight = _weight(grid)
        self.spend(10 + len(grid) * len(grid[0]) * weight)
        return grid if weight == 1 else each(lambda x: reals.shortened(x, self.effort), grid)

    def constant(self, term: t.Term, shape: t.Shape, scope: Scope) -> Grid:
        """A term of the witness. If it has no value, that is the fault of the witness and not of the claim."""
        if not all(isinstance(variable, t.Sym) for variable in term.free):
            raise Rejected("a value of the witness is not a constant")
        try:
            grid = scope.value(term)
        except Undefined as error:
            raise Rejected(f"the witness contains {error.args[0]}") from error
        if grids.size_of(grid) != self.size(shape):
            raise Rejected("a value of the witness has the wrong shape")
        return grid

    def given(self, symbol: t.Sym) -> Grid:
        if symbol not in self.values:
            raise Rejected(f"the witness gives no value for {text(symbol)}")
        grid = self.constant(self.values[symbol], symbol.shape, self)
        least = {"natural": 0, "count": 1}.get(symbol.kind)
        number = grid[0][0]
        if symbol.kind != "real" and not (reals.is_whole(number) and (least is None or compare(number, ">=", least))):
            raise Rejected(f"{text(symbol)} is not of its kind, {symbol.kind}")
        return grid

    def member(self, family: t.Family, index: Real) -> Grid:
        require(reals.is_whole(index), "an index that is not a whole number")
        require(compare(index, ">=", family.first), "an index out of range")
        require(family.last is None or compare(index, "<=", self.number(family.last)), "an index out of range")
        listed, rule = self.listed.get(family, {}), self.recurrences.get(family)
        if isinstance(index, Interval):
            if family not in self.general or (listed and not compare(index, ">", max(listed))):
                raise Undecided("the members of a sequence are not known for all indices")
        elif rule is not None and index >= rule.first + rule.offset:
            return self.run(rule, int(index) - rule.first - rule.offset)
        elif index in listed:
            return self.constant(listed[index], family.size, self)
        if family not in self.general:
            raise Rejected(f"the witness gives no value for a member of {text(family)}")
        symbol, formula = self.general[family]
        return self.constant(formula, family.size, self.at(symbol, index))

    def run(self, rule: t.Recurrence, step: int) -> Grid:
        """The member that this step of the recurrence makes, counting from 0."""
        done = self.runs[rule.sequence]
        while len(done) <= step and (not done or done[-1] is not None):
            done.append(None)
            try:
                done[-1] = self.at(rule.index, rule.first + len(done) - 1).value(rule.body)
            except Undefined as error:
                raise Rejected(f"a recurrence breaks off with {error.args[0]}") from error
            except Undecided:
                done.pop()
                raise
        if len(done) <= step or (member := done[step]) is None:
            raise Rejected("a recurrence needs a member that it has not made yet")
        return member

    def call(self, kind: Callable[..., t.Term], f: t.Function, at: Grid) -> Grid:
        """The value, gradient or Hessian of an unknown function."""
        match self.functions.get(f):
            case t.Definition(_, (x,), body) as formula:
                value = self.constant(body, t.SCALAR, self.bind({x: at}))
                return value if kind is t.Apply else self.derivative(kind, formula, at)
            case Samples():
                self.spend(len(self.samples[f]))
                for place, gradient, number in self.samples[f]:
                    if kind is not t.Hess and grids.equal(place, at):
                        return gradient if kind is t.Grad else ((number,),)
                raise Undecided(f"the table of {text(f)} does not give all that the claim needs")
        raise Rejected(f"the witness gives no function for {text(f)}")
