"""Mathematics as Python: the expressions that theorem modules compute with, and the functions on them."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from verify import terms
from verify.terms import Prop, Relation, ShapeError, Sym, Term
from verify.terms.statements import FunctionClass
from verify.terms.text import text

Number: TypeAlias = int | float | Fraction
Value: TypeAlias = "Expr | Number"
LONGEST_DECIMAL = 12


def term_of(value: Value) -> Term:
    if isinstance(value, Expr):
        return value.term
    if not isinstance(value, Number):
        raise ShapeError(f"expected a number or an expression, not {type(value).__name__}")
    if isinstance(value, float) and float(f"{value:.{LONGEST_DECIMAL}g}") != value:
        raise ShapeError(f"{value} has been rounded by Python; write it exactly, as in Fraction(1, 3) or x / 3")
    return terms.term(Fraction(str(value)) if isinstance(value, float) else value)


def symbol_of(value: Expr) -> Sym:
    if not isinstance(symbol := term_of(value), Sym):
        raise ShapeError(f"{text(symbol)} is a formula, and a declared symbol is needed here")
    return symbol


def _arithmetic(combine: Callable[[Term, Term], Term]) -> Callable[[Expr, Value], Expr]:
    return lambda self, other: Expr(combine(self.term, term_of(other)))


def _comparison(op: Relation) -> Callable[[Expr, Any], Prop]:
    def compare(self: Expr, other: Any) -> Prop:
        right = term_of(other)
        return terms.Rel(self.term, op, terms.zero(self.term.shape) if right is terms.ZERO else right)

    return compare


@dataclass(frozen=True, eq=False)
class Expr:
    """A scalar, vector or matrix. Comparing two gives a statement; `*` and `@` are both the matrix product."""

    term: Term

    __add__, __radd__ = _arithmetic(lambda a, b: a + b), _arithmetic(lambda a, b: b + a)
    __sub__, __rsub__ = _arithmetic(lambda a, b: a - b), _arithmetic(lambda a, b: b - a)
    __mul__, __rmul__ = _arithmetic(lambda a, b: a * b), _arithmetic(lambda a, b: b * a)
    __truediv__, __rtruediv__ = _arithmetic(lambda a, b: a / b), _arithmetic(lambda a, b: b / a)
    __pow__, __rpow__ = _arithmetic(lambda a, b: a**b), _arithmetic(lambda a, b: b**a)
    __matmul__ = __mul__
    __lt__, __le__, __gt__, __ge__ = _comparison("<"), _comparison("<="), _comparison(">"), _comparison(">=")

    def __eq__(self, other: object) -> Prop:  # type: ignore[override]
        return _comparison("=")(self, other)

    def __ne__(self, other: object) -> Prop:  # type: ignore[override]
        return _comparison("!=")(self, other)

    def __hash__(self) -> int:
        return hash(self.term)

    def __bool__(self) -> bool:
        raise TypeError("An expression has no truth value in Python. Put conditions in `assuming=`.")

    def __repr__(self) -> str:
        return text(self.term)

    def __neg__(self) -> Expr:
        return Expr(-self.term)

    def __abs__(self) -> Expr:
        return norm(self)

    @property
    def T(self) -> Expr:
        return Expr(self.term.T)


@dataclass(frozen=True)
class Indexed:
    """A family x_1, ..., x_N or a sequence x_0, x_1, ..."""

    family: terms.Family

    def __getitem__(self, index: Value) -> Expr:
        return Expr(self.family[term_of(index)])

    __iter__ = None  # Python would count through a sequence for ever


@dataclass(frozen=True)
class Map:
    """A function: an unknown member of a class, or a formula."""

    function: terms.AnyFunction

    def __call__(self, *args: Value) -> Expr:
        return Expr(terms.Apply(self.function, _points(self.function, *args)))


def _points(function: terms.AnyFunction, *args: Value) -> tuple[Term, ...]:
    points = tuple(map(term_of, args))
    return (terms.zero(function.domain),) if points == (terms.ZERO,) and _takes_one_real(function) else points


def _takes_one_real(function: terms.AnyFunction) -> bool:
    return isinstance(function, terms.Function) or [each.kind for each in function.params] == ["real"]


def grad(f: Map) -> Callable[[Value], Expr]:
    """The gradient of f, as a function."""
    return lambda at: Expr(terms.Grad(f.function, *_points(f.function, at)))


def hessian(f: Map) -> Callable[[Value], Expr]:
    return lambda at: Expr(terms.Hess(f.function, *_points(f.function, at)))


def derivative(formula: Expr, variable: Expr) -> Expr:
    """The gradient of a formula with respect to one of its symbols."""
    return Expr(terms.derivative(formula.term, symbol_of(variable)))


def norm(u: Value) -> Expr:
    return Expr(terms.Norm(term_of(u)))


def dot(u: Expr, v: Expr) -> Expr:
    return Expr(terms.inner(u.term, v.term))


def exp(u: Value) -> Expr:
    return Expr(terms.Func("exp", term_of(u)))


def log(u: Value) -> Expr:
    return Expr(terms.Func("log", term_of(u)))


def sqrt(u: Value) -> Expr:
    return Expr(terms.Func("sqrt", term_of(u)))


def trace(a: Expr) -> Expr:
    return Expr(terms.Trace(a.term))


def inverse(a: Expr) -> Expr:
    return Expr(terms.Inverse(a.term))


def maximum(*values: Value) -> Expr:
    return Expr(terms.Extremum("max", tuple(map(term_of, values))))


def minimum(*values: Value) -> Expr:
    return Expr(terms.Extremum("min", tuple(map(term_of, values))))


def cases(*branches: tuple[Prop, Value]) -> Expr:
    """The value of the first branch whose condition holds."""
    return Expr(terms.Cases(tuple((guard, term_of(value)) for guard, value in branches)))


def _bind(body: Callable[[Expr], Any]) -> tuple[Sym, Any]:
    """An index named after the lambda's parameter, renamed if the body has another use for that name."""
    (name,) = list(inspect.signature(body).parameters)[:1]
    placeholder = Sym(f"{name}#{id(body)}", kind="integer")
    made = body(Expr(placeholder))
    node = made if isinstance(made, Prop) else term_of(made)
    index = terms.fresh(Sym(name, kind="integer"), node)
    return index, terms.substitute(node, {placeholder: index})


def _fold(op: Literal["sum", "prod", "min", "max"]) -> Callable[[Callable[[Expr], Value], Value, Value], Expr]:
    def fold(body: Callable[[Expr], Value], first: Value, last: Value) -> Expr:
        index, each = _bind(body)
        return Expr(terms.Fold(op, index, term_of(first), term_of(last), each))

    return fold


sum_of, product_of, min_of, max_of = _fold("sum"), _fold("prod"), _fold("min"), _fold("max")


def every(body: Callable[[Expr], Prop], first: Value, last: Value) -> Prop:
    """The statement holds for each index from first to last."""
    index, each = _bind(body)
    return terms.Every(index, term_of(first), term_of(last), each)


def for_all(variable: Expr, statement: Prop) -> Prop:
    """For every value of the variable's shape. Hypotheses on the declared symbol do not apply inside."""
    return terms.ForAll(symbol_of(variable), statement)


def all_of(*statements: Prop) -> Prop:
    return terms.all_of(*statements)


def implies(premise: Prop, conclusion: Prop) -> Prop:
    return terms.Implies(premise, conclusion)


def iff(left: Prop, right: Prop) -> Prop:
    return terms.Iff(left, right)


def negated(statement: Prop) -> Prop:
    return terms.negation(statement)


def tends_to(value: Expr, limit: Value, index: Expr) -> Prop:
    """The value tends to the limit as the natural number `index` grows."""
    end = term_of(limit)
    return terms.Tends(symbol_of(index), value.term, terms.zero(value.term.shape) if end is terms.ZERO else end)


def minimizes(point: Value, f: Map) -> Prop:
    return terms.Minimizes(_points(f.function, point)[0], f.function)


def belongs(
    f: Map,
    *,
    differentiable: bool = False,
    convex: bool = False,
    concave: bool = False,
    strongly_convex: Value | None = None,
    smooth: Value | None = None,
    lipschitz: Value | None = None,
) -> Prop:
    """The statement that f is in every class named."""
    plain: dict[FunctionClass, bool] = {"differentiable": differentiable, "convex": convex, "concave": concave}
    constants: dict[FunctionClass, Value | None]
    constants = {"strongly convex": strongly_convex, "smooth": smooth, "lipschitz": lipschitz}
    return terms.all_of(
        *[terms.Has(f.function, name) for name, wanted in plain.items() if wanted],
        *[terms.Has(f.function, name, term_of(c)) for name, c in constants.items() if c is not None],
    )
