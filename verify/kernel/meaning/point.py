"""A witness as the evaluator sees it: the values of symbols, the runs of sequences, and the unknown functions."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from verify import terms as t
from verify.kernel.evidence import Rejected, Samples, Witness
from verify.kernel.exact import grids, reals
from verify.kernel.exact.grids import Grid, each
from verify.kernel.exact.reals import Interval, Real, Undecided, Undefined, compare, require
from verify.kernel.meaning.context import Context
from verify.kernel.meaning.evaluate import Scope
from verify.kernel.theory.maps import written_out
from verify.terms.printing.text import text

PRECISIONS = (128, 2048)  # bits
Row = tuple[Grid, Grid, Real]  # a point, the gradient there, the value there


def holds(prop: t.Prop) -> bool | None:
    """The truth of a statement without free variables. None if it is unknown."""
    for bits in PRECISIONS:
        with suppress(Rejected, RecursionError):
            if (answer := Point(Witness(()), (), bits).truth(prop)) is not None:
                return answer
    return None


class Point(Scope):
    """The free variables at a witness. A sequence with no general member runs by its first recurrence."""

    def __init__(self, witness: Witness, hypotheses: Iterable[t.Prop], bits: int = PRECISIONS[0]) -> None:
        super().__init__(self, None, {})
        self.effort: reals.Effort = reals.Effort(bits, Context)
        self.symbols_made = 0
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

    def table(self, of: t.FunctionOrSet) -> list[Row]:
        if isinstance(of, t.Definition) or of not in self.samples:
            raise Undecided(f"the steps and points of {text(of)} are evaluated only in a table")
        self.spend(len(self.samples[of]))
        return self.samples[of]

    def _rows(self, f: t.Function | t.Region, given: Samples) -> list[Row]:
        if isinstance(f, t.Function) and f.codomain not in (t.SCALAR, f.domain):
            raise Rejected("a table holds a real-valued function, an operator or a set")
        space = f.element if isinstance(f, t.Region) else f.domain
        shapes = (space, space, t.SCALAR)
        rows = [[self.constant(*pair, self) for pair in zip(row, shapes, strict=True)] for row in given.rows]
        return [(at, gradient, value[0][0]) for at, gradient, value in rows]

    def charged(self, grid: Grid) -> Grid:
        weight = grids.weight(grid)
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

    def formula(self, f: t.Function) -> t.Definition:
        if not isinstance(found := self.functions.get(f), t.Definition) or len(found.params) != len(f.arguments):
            raise Rejected(f"the witness gives no formula for {text(f)}")
        return found

    def _inside(self, scope: Scope, call: t.Call) -> tuple[Scope, t.Definition, tuple[t.Term, ...]]:
        """The formula of a call with its parameters bound, and the numbers of its entry."""
        f, formula = call.whole, self.formula(call.whole)
        if f.first is not None:
            index = scope.whole(call.args[0])
            require(f.first <= index and (f.last is None or index <= scope.whole(f.last)), "an index out of range")
        inside = self.bind(dict(zip(formula.params, map(scope.value, call.args), strict=True)))
        self.constant(formula.body, f.codomain, inside)
        return inside, formula, tuple(t.term(scope.whole(each)) for each in call.entry)

    def partial(self, scope: Scope, call: t.Call, by: tuple[t.Coordinate, ...]) -> Grid:
        inside, formula, entry = self._inside(scope, call)
        places = tuple((k, t.term(scope.whole(row)), t.term(scope.whole(column))) for k, row, column in by)
        return inside.value(written_out(formula, entry, places))

    def call_section(self, scope: Scope, kind: Callable[..., t.Term], f: t.Section, at: t.Term) -> Grid:
        inside, formula, entry = self._inside(scope, t.Call.of(f, at))
        z, body = formula.params[f.place], written_out(formula, entry, ())
        return inside.value(body if kind is t.Apply else kind(t.Definition("", (z,), body), z))

    def call(self, kind: Callable[..., t.Term], f: t.Function, at: Grid) -> Grid:
        """The value, gradient or Hessian of an unknown function."""
        match self.functions.get(f):
            case t.Definition(_, (x,), body) as formula:
                value = self.constant(body, f.codomain, self.bind({x: at}))
                return value if kind is t.Apply else self.derivative(kind, formula, at)
            case Samples():
                if (listed := self._listed(kind, f, at)) is None:
                    raise Undecided(f"the table of {text(f)} does not give all that the claim needs")
                return listed
        raise Rejected(f"the witness gives no function for {text(f)}")

    def _listed(self, kind: Callable[..., t.Term], f: t.Function, at: Grid) -> Grid | None:
        """The chosen subgradient is that of the first row at the point, so no row that may be there is passed over."""
        is_real = f.codomain == t.SCALAR
        passed: list[Grid] = []
        for place, slope, number in self.table(f) if kind is t.Apply or (is_real and kind is t.Grad) else ():
            if (is_there := grids.equal(place, at)) is None:
                passed.append(slope)
            elif is_there and kind is t.Apply:
                return ((number,),) if is_real else slope
            elif is_there:
                return slope if all(grids.equal(slope, each) for each in passed) else None
        return None
