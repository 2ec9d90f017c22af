"""Mathematics as Python: the expressions that theorem modules compute with, and the functions on them."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational
from typing import Any, Literal, NoReturn, TypeAlias

from verify import terms
from verify.kernel.theory import CLASSES
from verify.terms import Prop, Relation, ShapeError, Sym, Term
from verify.terms.printing.text import text

Number: TypeAlias = int | float | Fraction
Value: TypeAlias = "Expr | Number"
LONGEST_DECIMAL = 12


def term_of(value: Value) -> Term:
    if isinstance(value, Expr):
        return value.term
    if isinstance(value, bool) or not isinstance(value, Rational | float):
        raise ShapeError(f"expected a number or an expression, not {_described(value)}")
    if isinstance(value, float) and not math.isfinite(value):
        raise ShapeError(f"{value} is not a real number; leave the bound out, or state a limit with tends_to")
    if isinstance(value, float) and float(f"{value:.{LONGEST_DECIMAL}g}") != value:
        raise ShapeError(f"{value} has been rounded by Python; write it exactly, as in Fraction(1, 3) or x / 3")
    return terms.term(Fraction(str(value)))


def _shaped(value: Value, shape: terms.Shape) -> Term:
    """The number 0 is also the zero vector and the zero matrix."""
    term = term_of(value)
    return terms.zero(shape) if term is terms.ZERO else term


def related(left: Value, op: Relation, right: Value) -> Prop:
    return terms.Rel(_shaped(left, term_of(right).shape), op, _shaped(right, term_of(left).shape))


def statement(value: object) -> Prop:
    if not isinstance(value, Prop):
        raise ShapeError(f"expected a statement such as a <= b, not {_described(value)}")
    return value


def function_of(value: object) -> terms.AnyFunction:
    if not isinstance(value, Map):
        advice = "; write grad(f)(x), or make a formula a function with `define`" if isinstance(value, Expr) else ""
        raise ShapeError(f"expected a function from `function` or `define`, not {_described(value)}{advice}")
    return value.function


def _described(value: object) -> str:
    match value:
        case Expr():
            return f"the expression {value}"
        case Indexed(family):
            return f"the whole family {text(family)}; pick a member, as in {text(family)}[i]"
        case Map(function):
            return f"the function {text(function)}; apply it to a point"
        case Prop():
            return f"the statement {text(value)}"
        case bool():
            return f"{value}, which Python worked out by itself; one side must be an expression"
    return f"a value of type {type(value).__name__}"


def symbol_of(value: Expr) -> Sym:
    if not isinstance(symbol := term_of(value), Sym):
        raise ShapeError(f"{text(symbol)} is a formula, and a declared symbol is needed here")
    return symbol


def _arithmetic(combine: Callable[[Term, Term], Term]) -> Callable[[Expr, Value], Expr]:
    return lambda self, other: Expr(combine(self.term, term_of(other)))


def _comparison(op: Relation) -> Callable[[Expr, Any], Prop]:
    return lambda self, other: related(self, op, other)


def _refused(advice: str) -> Callable[..., NoReturn]:
    def refuse(*args: object) -> NoReturn:
        raise ShapeError(advice)

    return refuse


@dataclass(frozen=True, eq=False)
class Expr:
    """A scalar, vector or matrix. Comparing two gives a statement; `*` and `@` are both the matrix product."""

    term: Term

    # Python's own `sum` starts from 0, whatever the shape of the terms.
    __add__, __radd__ = _arithmetic(lambda a, b: a + b), _arithmetic(lambda a, b: a if b is terms.ZERO else b + a)
    __sub__, __rsub__ = _arithmetic(lambda a, b: a - b), _arithmetic(lambda a, b: b - a)
    __mul__, __rmul__ = _arithmetic(lambda a, b: a * b), _arithmetic(lambda a, b: b * a)
    __truediv__, __rtruediv__ = _arithmetic(lambda a, b: a / b), _arithmetic(lambda a, b: b / a)
    __pow__, __rpow__ = _arithmetic(lambda a, b: a**b), _arithmetic(lambda a, b: b**a)
    __matmul__ = __mul__
    __lt__, __le__, __gt__, __ge__ = _comparison("<"), _comparison("<="), _comparison(">"), _comparison(">=")
    __xor__ = __rxor__ = _refused("^ is not a power in Python; write ** instead")
    __bool__ = _refused("an expression has no truth value in Python; put conditions in `assuming=` or use `cases`")
    __float__ = _refused("an expression is not a Python number; take exp, log and sqrt from verify, not from math")
    __index__ = _refused("an expression is not a Python integer; for a symbolic range use sum_of or every")
    __iter__ = _refused("an expression can't be unpacked or looped over; declare one name for each symbol")
    __array_ufunc__ = None  # numpy leaves the operation to us

    def __eq__(self, other: object) -> Prop:  # type: ignore[override]
        return _comparison("=")(self, other)

    def __ne__(self, other: object) -> Prop:  # type: ignore[override]
        return _comparison("!=")(self, other)

    def __hash__(self) -> int:
        return hash(self.term)

    def __getitem__(self, index: Value | tuple[Value, Value]) -> Expr:
        """An entry, counting from 1."""
        places = [term_of(each) for each in (index if isinstance(index, tuple) else (index,))]
        wanted = sum(size != 1 for size in self.term.shape)
        if len(places) != wanted or terms.ZERO in places:
            advice = ("declare a `family` or a `sequence`", "write x[i], from i = 1", "write A[i, j], from 1")[wanted]
            raise ShapeError(f"{self} is {terms.describe(self.term.shape)}; to index it, {advice}")
        row, column = (terms.ONE if size == 1 else places.pop(0) for size in self.term.shape)
        return Expr(terms.Entry(self.term, row, column))

    def __repr__(self) -> str:
        return text(self.term)

    def __neg__(self) -> Expr:
        return Expr(-self.term)

    def __abs__(self) -> Expr:
        return norm(self)

    @property
    def T(self) -> Expr:
        return Expr(self.term.T)


class _Whole:
    """Not yet a value: computing with it gets the advice of `term_of`."""

    def _misused(self: Any, *others: object) -> Any:
        return term_of(self)

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __matmul__ = __truediv__ = __pow__ = _misused
    __neg__ = __lt__ = __le__ = __gt__ = __ge__ = _misused
    T = property(_misused)


@dataclass(frozen=True)
class Indexed(_Whole):
    """A family x_1, ..., x_N or a sequence x_0, x_1, ..."""

    family: terms.Family

    def __getitem__(self, index: Value) -> Expr:
        place = term_of(index)
        if isinstance(place, terms.Num) and place.value < self.family.first:
            raise ShapeError(f"{text(self.family)} starts at index {self.family.first}, so it has no member {index}")
        return Expr(self.family[place])

    __iter__ = _refused("a family has any number of members; use sum_of or every to go through them")


@dataclass(frozen=True)
class Map(_Whole):
    """A function: an unknown member of a class, or a formula."""

    function: terms.AnyFunction

    def __call__(self, *args: Value) -> Expr:
        """A function of one number acts on each entry of a vector or a matrix."""
        f, points = self.function, _points(self.function, *args)
        if len(points) == 1 and _shapes(f) == [terms.SCALAR] and terms.value_shape(f) == terms.SCALAR:
            return Expr(terms.on_each_entry(f, points[0]))
        return Expr(terms.applied(f, *points))

    def __getitem__(self, index: Value) -> Map:
        """One of a family of functions."""
        if getattr(self.function, "first", None) is None:
            raise ShapeError(f"{text(self.function)} is one function; declare a family with `functions`")
        return Map(terms.section(self.function, 1, (term_of(index),)))

    __iter__ = _refused("a family has any number of members; use sum_of or every to go through them")


def _shapes(function: terms.AnyFunction) -> list[terms.Shape]:
    return [each.shape for each in function.params] if isinstance(function, terms.Definition) else [*function.arguments]


def _points(function: terms.AnyFunction, *args: Value) -> tuple[Term, ...]:
    shapes = _shapes(function)
    return tuple(map(_shaped, args, shapes) if len(args) == len(shapes) else map(term_of, args))


def grad(f: Map) -> Callable[[Value], Expr]:
    """The gradient of f, as a function."""
    function = function_of(f)
    return lambda at: Expr(terms.Grad(function, _shaped(at, function.domain)))


def hessian(f: Map) -> Callable[[Value], Expr]:
    function = function_of(f)
    return lambda at: Expr(terms.Hess(function, _shaped(at, function.domain)))


def derivative(formula: Expr, variable: Expr) -> Expr:
    """The gradient of a formula with respect to one of its symbols; of a vector by a vector, the Jacobian."""
    body, by = term_of(formula), symbol_of(variable)
    if body.is_scalar or by.is_scalar:
        return Expr(terms.derivative(body, by))
    return Expr(terms.jacobian(terms.Definition("", (by,), body), by))


def norm(u: Value) -> Expr:
    return Expr(terms.Norm(term_of(u)))


def dot(u: Value, v: Value) -> Expr:
    return Expr(terms.inner(term_of(u), term_of(v)))


def exp(u: Value) -> Expr:
    return Expr(terms.Func("exp", term_of(u)))


def log(u: Value) -> Expr:
    return Expr(terms.Func("log", term_of(u)))


def sqrt(u: Value) -> Expr:
    return Expr(terms.Func("sqrt", term_of(u)))


def trace(a: Expr) -> Expr:
    return Expr(terms.Trace(term_of(a)))


def inverse(a: Expr) -> Expr:
    return Expr(terms.Inverse(term_of(a)))


def identity(size: Value) -> Expr:
    return Expr(terms.Identity((term_of(size), term_of(size))))


def maximum(*values: Value) -> Expr:
    return Expr(terms.Extremum("max", tuple(map(term_of, values))))


def minimum(*values: Value) -> Expr:
    return Expr(terms.Extremum("min", tuple(map(term_of, values))))


def cases(*branches: tuple[Prop, Value]) -> Expr:
    """The value of the first branch whose condition holds."""
    return Expr(terms.Cases(tuple((statement(guard), term_of(value)) for guard, value in branches)))


def _bind(body: Callable[[Expr], Any], read: Callable[[Any], terms.Node]) -> tuple[Sym, Any]:
    """An index named after the lambda's parameter, renamed if the body has another use for that name."""
    if not inspect.isfunction(body) or not inspect.signature(body).parameters:
        raise ShapeError("the first argument is a function of the index, as in sum_of(lambda i: x[i], 1, N)")
    name = next(iter(inspect.signature(body).parameters))
    placeholder = Sym(f"{name}#{id(body)}", kind="integer")
    node = read(body(Expr(placeholder)))
    index = terms.fresh(Sym(name, kind="integer"), node)
    return index, terms.substitute(node, {placeholder: index})


def _fold(op: Literal["sum", "prod", "min", "max"]) -> Callable[[Callable[[Expr], Value], Value, Value], Expr]:
    def fold(body: Callable[[Expr], Value], first: Value, last: Value) -> Expr:
        index, each = _bind(body, term_of)
        return Expr(terms.Fold(op, index, term_of(first), term_of(last), each))

    return fold


sum_of, product_of, min_of, max_of = _fold("sum"), _fold("prod"), _fold("min"), _fold("max")


def every(body: Callable[[Expr], Prop], first: Value, last: Value) -> Prop:
    """The statement holds for each index from first to last."""
    index, each = _bind(body, statement)
    return terms.Every(index, term_of(first), term_of(last), each)


def for_all(variable: Expr, body: Prop) -> Prop:
    """For every value of the variable's shape. Hypotheses on the declared symbol do not apply inside."""
    return terms.ForAll(symbol_of(variable), statement(body))


def all_of(*statements: Prop) -> Prop:
    return terms.all_of(*map(statement, statements))


def any_of(*statements: Prop) -> Prop:
    return terms.Or(tuple(map(statement, statements)))


def implies(premise: Prop, conclusion: Prop) -> Prop:
    return terms.Implies(statement(premise), statement(conclusion))


def iff(left: Prop, right: Prop) -> Prop:
    return terms.Iff(statement(left), statement(right))


def negated(denied: Prop) -> Prop:
    return terms.negation(statement(denied))


def tends_to(value: Expr, limit: Value, index: Expr) -> Prop:
    """The value tends to the limit as the natural number `index` grows."""
    term = term_of(value)
    return terms.Tends(symbol_of(index), term, _shaped(limit, term.shape))


def minimizes(point: Value, f: Map) -> Prop:
    function = function_of(f)
    return terms.Minimizes(_shaped(point, function.domain), function)


def belongs(f: Map, **classes: Value | bool) -> Prop:
    """The statement that f is in every class named."""
    known = [name.replace(" ", "_") for name in CLASSES]
    if unknown := sorted(set(classes) - set(known)):
        raise ShapeError(f"there is no function class {unknown[0]}; choose from {', '.join(known)}")
    return terms.all_of(*[part for key in known for part in _membership(function_of(f), key, classes.get(key, False))])


def _membership(function: terms.AnyFunction, key: str, value: Any) -> list[Prop]:
    name = key.replace("_", " ")
    if value is False:
        return []
    if CLASSES[name].takes_constant == (value is True):
        raise ShapeError(f"write {key}=True" if value is not True else f"{key} takes its constant, as in {key}=C")
    return [terms.Has(function, name, None if value is True else term_of(value))]
