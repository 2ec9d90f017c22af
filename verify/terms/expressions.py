"""The core syntax. Every value is a real matrix: a scalar is 1 by 1 and a vector is a column. Indices start at 1."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal, TypeAlias

from verify.terms.node import Node, ShapeError, substitute

Dim: TypeAlias = "int | Term"  # a number, a symbol of kind "count", or a sum of such
Shape: TypeAlias = "tuple[Dim, Dim]"
Operand: TypeAlias = "Term | int | Fraction"
Kind: TypeAlias = Literal["real", "integer", "natural", "count"]  # naturals start at 0, counts at 1
Nature: TypeAlias = Literal["fixed", "random"]
SCALAR: Shape = (1, 1)


class Prop(Node):
    """A statement; see `statements`."""

    def __bool__(self) -> bool:
        raise TypeError("A statement has no truth value in Python. Write 0 < x < 1 as two statements, 0 < x and x < 1.")


class Term(Node):
    """An expression. `==` is sameness of trees; equations are built with `Rel`."""

    shape: Shape

    def __post_init__(self) -> None:
        object.__setattr__(self, "shape", self.infer())

    def infer(self) -> Shape:
        return SCALAR

    @property
    def is_scalar(self) -> bool:
        return self.shape == SCALAR

    @property
    def T(self) -> Term:
        return self if self.is_scalar else Transpose(self)

    def __add__(self, other: Operand) -> Term:
        return Add((*(self.terms if isinstance(self, Add) else (self,)), term(other)))

    def __radd__(self, other: Operand) -> Term:
        return term(other) + self

    def __sub__(self, other: Operand) -> Term:
        return self + Neg(term(other))

    def __rsub__(self, other: Operand) -> Term:
        return term(other) - self

    def __neg__(self) -> Term:
        return Neg(self)

    def __mul__(self, other: Operand) -> Term:
        return Mul(self, term(other))

    def __rmul__(self, other: Operand) -> Term:
        return Mul(term(other), self)

    def __truediv__(self, other: Operand) -> Term:
        return Div(self, term(other))

    def __rtruediv__(self, other: Operand) -> Term:
        return Div(term(other), self)

    def __pow__(self, other: Operand) -> Term:
        return Pow(self, term(other))


def term(value: Operand) -> Term:
    return value if isinstance(value, Term) else _whole(value) if type(value) is int else Num(Fraction(value))


@lru_cache(maxsize=1024)  # fractions are slow to make and to hash
def _whole(value: int) -> Term:
    return Num(Fraction(value))


def describe(shape: Shape) -> str:
    """A shape in words, for messages."""
    rows, columns = map(_dimension_name, shape)
    if shape[1] == 1:
        return "a scalar" if shape[0] == 1 else f"a vector of length {rows}"
    return f"a row vector of length {columns}" if shape[0] == 1 else f"a matrix of size {rows} by {columns}"


def _dimension_name(dim: Dim) -> str:
    match dim:
        case Sym(name):
            return name
        case Add(terms):
            return "+".join(map(_dimension_name, terms))
        case Num(value):
            return str(value)
    return str(dim)


def need(condition: bool, message: str) -> None:
    if not condition:
        raise ShapeError(message)


def need_scalars(role: str, *terms: Term) -> Shape:
    for part in terms:
        if not part.is_scalar:
            raise ShapeError(f"{role} must be a scalar, not {describe(part.shape)}; take a norm or an inner product")
    return SCALAR


def common_shape(action: str, *terms: Term) -> Shape:
    need(bool(terms), f"nothing to {action}")
    first = terms[0].shape
    for other in terms:
        if other.shape != first:
            advice = "transpose one of them" if other.shape == first[::-1] else "give both the same shape"
            raise ShapeError(f"cannot {action} {describe(first)} and {describe(other.shape)}; {advice}")
    return first


def need_square(role: str, matrix: Term) -> Shape:
    need(matrix.shape[0] == matrix.shape[1], f"{role} needs a square matrix, not {describe(matrix.shape)}")
    return matrix.shape


def need_index(*symbols: Sym) -> None:
    need(all(symbol.kind != "real" for symbol in symbols), "an index must be an integer symbol")


def settle_size(node: Node, field: str) -> Shape:
    """Check a declared shape, and write its numbers as ints so that equal shapes compare equal."""
    rows, columns = (_dimension(dim) for dim in getattr(node, field))
    object.__setattr__(node, field, (rows, columns))
    return rows, columns


def _dimension(dim: Dim) -> Dim:
    match dim:
        case int() if dim >= 1:
            return dim
        case Num(value) if value.denominator == 1:
            return _dimension(int(value))
        case Add((Num(value), Num(extra))):
            return _dimension(Num(value + extra))
        case Sym(kind="count"):
            return dim
        case Add((Sym(kind="count"), Num(extra))) if extra.denominator == 1 and extra > 0:
            return dim
        case Add(terms) if terms:
            return _summed([term(_dimension(each)) for each in terms])
    raise ShapeError("a dimension is a positive whole number, a count n, or a sum of such")


def _summed(dims: list[Term]) -> Dim:
    """Counts in the order of their names, and then a number, so that equal sums are one node."""
    parts = [part for dim in dims for part in (dim.terms if isinstance(dim, Add) else (dim,))]
    counts: list[Term] = [*sorted((each for each in parts if isinstance(each, Sym)), key=lambda each: each.name)]
    number = int(sum(each.value for each in parts if isinstance(each, Num)))
    whole = counts + [term(number)] * bool(number)
    return number if not counts else whole[0] if len(whole) == 1 else Add(tuple(whole))


@dataclass(frozen=True, eq=False)
class Num(Term):
    value: Fraction

    def infer(self) -> Shape:
        need(isinstance(self.value, Fraction), "numbers are exact: use a Fraction")
        return SCALAR


@dataclass(frozen=True, eq=False)
class Sym(Term):
    """A variable. Its name is LaTeX, such as `\\mu` or `x_*`. Names that start with # are the kernel's own."""

    name: str
    size: Shape = SCALAR
    kind: Kind = "real"
    nature: Nature = "fixed"
    is_variable = True
    added_fields = 1

    def infer(self) -> Shape:
        shape = settle_size(self, "size")
        need(self.kind == "real" or shape == SCALAR, "only a scalar can be an integer")
        return shape


@dataclass(frozen=True, eq=False)
class Family(Node):
    """Values x_first, ..., x_last; a sequence when `last` is None."""

    name: str
    size: Shape
    first: int
    last: Term | None
    nature: Nature = "fixed"
    is_variable = True
    added_fields = 1

    def __post_init__(self) -> None:
        settle_size(self, "size")
        need(self.last is None or self.last.is_scalar, "a family ends at a scalar index")

    def __getitem__(self, index: Operand) -> Term:
        return At(self, term(index))


@dataclass(frozen=True, eq=False)
class Function(Node):
    """An unknown function, with a value at every point of `domain`. Hypotheses give its class.

    With `leading` arguments before that one, it is used through its sections (see `maps`). With a `first` index it is
    a family of functions, and the first of those arguments is the index.
    """

    name: str
    domain: Shape
    codomain: Shape = SCALAR
    leading: tuple[Shape, ...] = ()
    first: int | None = None
    last: Term | None = None
    is_variable = True
    added_fields = 4

    def __post_init__(self) -> None:
        settle_size(self, "domain")
        settle_size(self, "codomain")
        object.__setattr__(self, "leading", tuple(Sym("", shape).shape for shape in self.leading))
        is_indexed = self.leading[:1] == (SCALAR,) and (self.last is None or self.last.is_scalar)
        need(self.last is None if self.first is None else is_indexed, "a family of functions has a scalar index")

    @property
    def arguments(self) -> tuple[Shape, ...]:
        return (*self.leading, self.domain)

    def __call__(self, point: Operand) -> Term:
        return Apply(self, (term(point),))


@dataclass(frozen=True, eq=False)
class Region(Node):
    """An unknown set of points of one shape."""

    name: str
    element: Shape
    is_variable = True

    def __post_init__(self) -> None:
        settle_size(self, "element")


@dataclass(frozen=True, eq=False)
class Definition(Node):
    """A function given by a formula, or with no parameters an abbreviation. The name is "" when it has none."""

    name: str
    params: tuple[Sym, ...]
    body: Term
    binder = "params"
    scope = ("body",)

    def __post_init__(self) -> None:
        need(len(set(self.params)) == len(self.params), f"{self.name} names one parameter twice")
        sizes = [dim for each in (self.body, *self.params) for dim in each.shape if isinstance(dim, Term)]
        is_sized = all(dim.free.isdisjoint(self.params) for dim in sizes)
        need(is_sized, f"a parameter of {self.name or 'a function'} can't be the size of its value or of an argument")

    @property
    def domain(self) -> Shape:
        one_real = len(self.params) == 1 and self.params[0].kind == "real"
        need(one_real, f"{self.name} must be a function of exactly one real argument here")
        return self.params[0].shape

    def __call__(self, *args: Operand) -> Term:
        return Apply(self, tuple(map(term, args)))

    def expand(self, *args: Term) -> Term:
        return substitute(self.body, {old: new for old, new in zip(self.params, args, strict=True) if old is not new})


AnyFunction: TypeAlias = Function | Definition


def value_shape(function: AnyFunction) -> Shape:
    return function.body.shape if isinstance(function, Definition) else function.codomain


def need_arguments(function: AnyFunction, *args: Term) -> None:
    wanted = [param.shape for param in function.params] if isinstance(function, Definition) else [*function.arguments]
    if wanted != [arg.shape for arg in args] or (isinstance(function, Function) and function.leading):
        takes, given = (", ".join(map(describe, shapes)) or "nothing" for shapes in (wanted, [a.shape for a in args]))
        raise ShapeError(f"{function.name} takes {takes}, but is given {given}")


@dataclass(frozen=True, eq=False)
class At(Term):
    """A member of a family. A definition stands for a family only after a substitution."""

    family: Family | Definition
    index: Term

    def infer(self) -> Shape:
        need_scalars("an index", self.index)
        if isinstance(self.family, Family):
            return self.family.size
        need_arguments(self.family, self.index)
        return self.family.body.shape


@dataclass(frozen=True, eq=False)
class Apply(Term):
    function: AnyFunction
    args: tuple[Term, ...]

    def infer(self) -> Shape:
        need_arguments(self.function, *self.args)
        return value_shape(self.function)


@dataclass(frozen=True, eq=False)
class Grad(Term):
    """The derivative at a point: a gradient, shaped like the point; d/dx of any shape; or a square Jacobian.

    For a convex unknown function that is not said to be differentiable, it is any fixed choice of subgradient.
    """

    function: AnyFunction
    at: Term

    def infer(self) -> Shape:
        need_arguments(self.function, self.at)
        value, point = value_shape(self.function), self.function.domain
        if SCALAR in (value, point):
            return point if value == SCALAR else value
        need(value == point and point[1] == 1, f"cannot differentiate {describe(value)} by {describe(point)}")
        return point[0], point[0]


@dataclass(frozen=True, eq=False)
class Hess(Term):
    """The second derivative of a real-valued function of a scalar or a vector."""

    function: AnyFunction
    at: Term

    def infer(self) -> Shape:
        need_arguments(self.function, self.at)
        rows, columns = self.function.domain
        need(columns == 1 and value_shape(self.function) == SCALAR, "a Hessian needs a scalar function of a vector")
        return rows, rows


@dataclass(frozen=True, eq=False)
class Add(Term):
    terms: tuple[Term, ...]

    def infer(self) -> Shape:
        return common_shape("add", *self.terms)


@dataclass(frozen=True, eq=False)
class Neg(Term):
    operand: Term

    def infer(self) -> Shape:
        return self.operand.shape


@dataclass(frozen=True, eq=False)
class Mul(Term):
    """Scaling when either side is a scalar, and otherwise the matrix product."""

    left: Term
    right: Term

    def infer(self) -> Shape:
        left, right = self.left.shape, self.right.shape
        if SCALAR in (left, right):
            return right if left == SCALAR else left
        if left[1] != right[0]:
            advice = "transpose the first" if left[0] == right[0] else "the inner dimensions must agree"
            raise ShapeError(f"cannot multiply {describe(left)} by {describe(right)}; {advice}")
        return left[0], right[1]


@dataclass(frozen=True, eq=False)
class Div(Term):
    numerator: Term
    denominator: Term

    def infer(self) -> Shape:
        need_scalars("a denominator", self.denominator)
        return self.numerator.shape


@dataclass(frozen=True, eq=False)
class Pow(Term):
    """Has a value for a positive base; for base 0 and exponent >= 0 (0^0 = 1); for a negative base and an integer."""

    base: Term
    exponent: Term

    def infer(self) -> Shape:
        return need_scalars("a base or an exponent", self.base, self.exponent)


@dataclass(frozen=True, eq=False)
class Fold(Term):
    """A sum, product, minimum or maximum over first..last. An empty sum is 0 and an empty product 1."""

    op: Literal["sum", "prod", "min", "max"]
    index: Sym
    first: Term
    last: Term
    body: Term
    binder = "index"
    scope = ("body",)

    def infer(self) -> Shape:
        need(self.index.kind == "integer", "a bound index is a symbol of kind integer")
        need_scalars("a limit", self.first, self.last)
        return self.body.shape if self.op == "sum" else need_scalars(f"the body of {self.op}", self.body)

    def at(self, index: Operand) -> Term:
        return substitute(self.body, {self.index: term(index)})


@dataclass(frozen=True, eq=False)
class Cases(Term):
    """The value of the first branch whose guard holds; no value if none does."""

    branches: tuple[tuple[Prop, Term], ...]

    def infer(self) -> Shape:
        return common_shape("choose between", *[value for _, value in self.branches])


@dataclass(frozen=True, eq=False)
class Transpose(Term):
    operand: Term

    def infer(self) -> Shape:
        return self.operand.shape[1], self.operand.shape[0]


@dataclass(frozen=True, eq=False)
class Identity(Term):
    size: Shape

    def infer(self) -> Shape:
        rows, columns = settle_size(self, "size")
        need(rows == columns, "an identity matrix is square")
        return rows, columns


@dataclass(frozen=True, eq=False)
class Table(Term):
    """The matrix whose entry at `indices` = (row, column) is `body`."""

    indices: tuple[Sym, Sym]
    size: Shape
    body: Term
    binder = "indices"
    scope = ("body",)

    def infer(self) -> Shape:
        row, column = self.indices
        need(row is not column and row.kind == column.kind == "integer", "a table needs two integer indices")
        need_scalars("an entry", self.body)
        return settle_size(self, "size")

    def at(self, row: Term, column: Term) -> Term:
        return substitute(self.body, {self.indices[0]: row, self.indices[1]: column})


@dataclass(frozen=True, eq=False)
class Entry(Term):
    """One entry of a vector or matrix. Kronecker's delta is an entry of `Identity`."""

    operand: Term
    row: Term
    column: Term

    def infer(self) -> Shape:
        return need_scalars("an index", self.row, self.column)


ZERO, ONE = term(0), term(1)


def derivative(body: Term, variable: Sym) -> Term:
    """The derivative of an expression with respect to one of its symbols."""
    return Grad(Definition("", (variable,), body), variable)
