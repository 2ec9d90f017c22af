"""Statements about terms, and claims. A statement holds only where each of its terms has a value."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from verify.terms.expressions import (
    SCALAR,
    Add,
    AnyFunction,
    At,
    Family,
    Function,
    Num,
    Operand,
    Prop,
    Region,
    Sym,
    Term,
    common_shape,
    need,
    need_arguments,
    need_index,
    need_scalars,
    need_square,
    term,
    value_shape,
)
from verify.terms.node import Node, substitute

Relation: TypeAlias = Literal["=", "!=", "<", "<=", ">", ">="]
DIFFERENTIABLE = ("differentiable", "twice differentiable", "three times differentiable")
OPPOSITE: dict[Relation, Relation] = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@dataclass(frozen=True, eq=False)
class Rel(Prop):
    left: Term
    op: Relation
    right: Term

    def __post_init__(self) -> None:
        common_shape("compare", self.left, self.right)
        if self.op not in ("=", "!="):
            need_scalars(f"each side of {self.op}", self.left)


@dataclass(frozen=True, eq=False)
class Is(Prop):
    """A quality of a scalar or a square matrix, by the name of its record."""

    subject: Term
    quality: str

    def __post_init__(self) -> None:
        if self.quality == "integer":
            need_scalars("an integer", self.subject)
        need_square(f"being {self.quality}", self.subject)


@dataclass(frozen=True, eq=False)
class Has(Prop):
    """The function belongs to a class, on its whole domain. `property` names the record of the class."""

    function: AnyFunction
    property: str
    constant: Term | None = None

    def __post_init__(self) -> None:
        is_plain = value_shape(self.function) == SCALAR and not getattr(self.function, "leading", ())
        of_any_map = self.property in DIFFERENTIABLE and isinstance(self.function, Function)
        need(bool(self.function.domain) and (is_plain or of_any_map), "a class holds real functions of one argument")
        need(self.constant is None or self.constant.is_scalar, "the constant of a class is a scalar")


@dataclass(frozen=True, eq=False)
class Minimizes(Prop):
    """The point is a global minimiser."""

    point: Term
    function: AnyFunction

    def __post_init__(self) -> None:
        need_arguments(self.function, self.point)
        need(bool(self.function.domain) and value_shape(self.function) == SCALAR, "only a real function has a minimum")


@dataclass(frozen=True, eq=False)
class Belongs(Prop):
    point: Term
    region: Region

    def __post_init__(self) -> None:
        need(self.point.shape == self.region.element, f"{self.region.name} holds points of another shape")


@dataclass(frozen=True, eq=False)
class And(Prop):
    """Read left to right: a part may rely on those before it for its terms to have values."""

    parts: tuple[Prop, ...]


@dataclass(frozen=True, eq=False)
class Or(Prop):
    """Membership of a finite set is an `Or` of equations."""

    parts: tuple[Prop, ...]


@dataclass(frozen=True, eq=False)
class Not(Prop):
    operand: Prop


@dataclass(frozen=True, eq=False)
class Implies(Prop):
    premise: Prop
    conclusion: Prop


@dataclass(frozen=True, eq=False)
class Iff(Prop):
    left: Prop
    right: Prop


@dataclass(frozen=True, eq=False)
class ForAll(Prop):
    """For every value of the symbol's shape and kind."""

    symbol: Sym
    body: Prop
    binder = "symbol"
    scope = ("body",)

    def at(self, value: Term) -> Prop:
        return substitute(self.body, {self.symbol: value})


@dataclass(frozen=True, eq=False)
class Every(Prop):
    """For every integer index in first..last: how hypotheses on a family are stated."""

    index: Sym
    first: Term
    last: Term
    body: Prop
    binder = "index"
    scope = ("body",)

    def __post_init__(self) -> None:
        need(self.index.kind == "integer", "a bound index is a symbol of kind integer")
        need_scalars("a limit", self.first, self.last)

    def at(self, index: Term) -> Prop:
        return substitute(self.body, {self.index: index})


@dataclass(frozen=True, eq=False)
class Recurrence(Prop):
    """`member` = `body` for every integer `index` >= `first`. The member is x[index] or x[index + k]."""

    index: Sym
    member: At
    body: Term
    first: int = 0
    binder = "index"
    scope = ("member", "body")

    def __post_init__(self) -> None:
        need_index(self.index)
        need(self.index.kind == "integer" or self.first >= (self.index.kind == "count"), "the index starts too early")
        common_shape("equate", self.member, self.body)
        need(self.sequence.last is None and self.offset >= 0, "a recurrence defines x[t] or x[t + k] of a sequence")

    @property
    def sequence(self) -> Family:
        family = getattr(self.member, "family", None)  # a model may have put cases in place of the member
        need(isinstance(family, Family), "a recurrence defines a sequence")
        assert isinstance(family, Family)
        return family

    @property
    def offset(self) -> int:
        match self.member.index:
            case Add((self.index, Num(value))) if value.denominator == 1:
                return int(value)
        return 0 if self.member.index is self.index else -1

    @property
    def spelled_out(self) -> ForAll:
        return ForAll(self.index, Implies(rel(self.index, ">=", self.first), Rel(self.member, "=", self.body)))


@dataclass(frozen=True, eq=False)
class Tends(Prop):
    """`value` tends to `limit` as the natural number `index` grows."""

    index: Sym
    value: Term
    limit: Term
    binder = "index"
    scope = ("value",)

    def __post_init__(self) -> None:
        need(self.index.kind == "natural", "a limit is taken over a natural number")
        common_shape("compare", self.value, self.limit)


@dataclass(frozen=True, eq=False)
class Claim(Node):
    """For all values of the free variables that make the hypotheses hold, the goal has a value and holds."""

    hypotheses: tuple[Prop, ...]
    goal: Prop


TRUE, FALSE = And(()), Or(())


def rel(left: Operand, op: Relation, right: Operand) -> Rel:
    return Rel(term(left), op, term(right))


def all_of(*parts: Prop) -> Prop:
    return parts[0] if len(parts) == 1 else And(parts)


def given(*props: Prop) -> Prop:
    """All but the last imply the last."""
    return Implies(all_of(*props[:-1]), props[-1]) if props[1:] else props[0]


def for_all(symbols: tuple[Sym, ...], body: Prop) -> Prop:
    return ForAll(symbols[0], for_all(symbols[1:], body)) if symbols else body


def exists(symbol: Sym, body: Prop) -> Prop:
    """Like a "for all", it has a value only if the body has one at every point."""
    return Not(ForAll(symbol, Not(body)))


def conjuncts(*props: Prop) -> list[Prop]:
    return [part for prop in props for part in (conjuncts(*prop.parts) if isinstance(prop, And) else [prop])]


def negation(prop: Prop) -> Prop:
    """The opposite statement, where the terms of `prop` have values."""
    match prop:
        case Rel(left, op, right):
            return Rel(left, OPPOSITE[op], right)
        case Not(operand):
            return operand
        case Or(parts):
            return And(tuple(map(negation, parts)))
    return FALSE if prop is TRUE else Not(prop)
