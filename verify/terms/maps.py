"""Unknown functions of several arguments, families of them and maps between vectors, by their real-valued sections."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from verify.terms.expressions import (
    ONE,
    SCALAR,
    AnyFunction,
    Apply,
    Definition,
    Entry,
    Function,
    Grad,
    Hess,
    Prop,
    Shape,
    Sym,
    Table,
    Term,
    describe,
    need,
    need_scalars,
    term,
)
from verify.terms.node import fresh, map_nodes
from verify.terms.operators import Operation
from verify.terms.statements import DIFFERENTIABLE, Every, ForAll, Has, given, rel

Coordinate: TypeAlias = tuple[int, Term, Term]  # the place of an argument, and a row and a column in it


@dataclass(frozen=True, eq=False)
class Section(Function):
    """`whole` as a function of its argument at `place`, with the `others` held; or one `entry` of that."""

    name: str = field(init=False)
    domain: Shape = field(init=False)
    codomain: Shape = field(init=False)
    leading: tuple[Shape, ...] = field(init=False, default=())
    first: int | None = field(init=False, default=None)
    last: Term | None = field(init=False, default=None)
    whole: Function
    place: int
    others: tuple[Term, ...]
    entry: tuple[Term, ...]  # a row and a column, or nothing
    is_variable = False
    added_fields = 0

    def __post_init__(self) -> None:
        whole, place, shapes = self.whole, self.place, self.whole.arguments
        need(whole.is_variable and bool(self.others or self.entry), "a section holds an argument or picks an entry")
        need((whole.first is not None) <= place < len(shapes), f"{whole.name} has no real argument at that place")
        wanted = shapes[:place] + shapes[place + 1 :]
        need(wanted == tuple(each.shape for each in self.others), f"{whole.name} takes {_listed(shapes)}")
        need(len(self.entry) in (0, 2 * (whole.codomain != SCALAR)), "an entry has a row and a column")
        need_scalars("an index", *self.entry)
        object.__setattr__(self, "name", whole.name)
        object.__setattr__(self, "domain", shapes[place])
        object.__setattr__(self, "codomain", SCALAR if self.entry else whole.codomain)

    def map(self, change: Callable[[Any], Any]) -> Any:
        return section(*map_nodes(change, self.fields))


def _listed(shapes: tuple[Shape, ...]) -> str:
    return ", ".join(map(describe, shapes))


def section(whole: AnyFunction, place: int, others: tuple[Term, ...], entry: tuple[Term, ...] = ()) -> AnyFunction:
    """The function of one argument. That of a formula is a formula."""
    if isinstance(whole, Function):
        entry = entry if whole.codomain != SCALAR else ()
        if isinstance(whole, Section):
            need(not (place or others), f"{whole.name} takes one argument")
            return Section(whole.whole, whole.place, whole.others, entry or whole.entry)
        return Section(whole, place, others, entry) if others or entry or whole.leading else whole
    z = fresh(whole.params[place], whole, *others, *entry)
    value = whole(*others[:place], z, *others[place:])
    return Definition("", (z,), Entry(value, *entry) if entry else value)


def applied(function: AnyFunction, *args: Term) -> Term:
    """The value at any number of arguments."""
    if isinstance(function, Function) and function.leading and args:
        return Apply(section(function, len(function.leading), args[:-1]), args[-1:])
    return Apply(function, args)


class Call(NamedTuple):
    """A use of an unknown function, with all its arguments."""

    whole: Function
    args: tuple[Term, ...]
    entry: tuple[Term, ...]

    @staticmethod
    def of(f: Function, at: Term) -> Call:
        if isinstance(f, Section):
            return Call(f.whole, (*f.others[: f.place], at, *f.others[f.place :]), f.entry)
        return Call(f, (at,), ())

    def along(self, place: int) -> AnyFunction:
        return section(self.whole, place, self.args[:place] + self.args[place + 1 :], self.entry)

    @property
    def value(self) -> Term:
        whole = applied(self.whole, *self.args)
        return Entry(whole, *self.entry) if self.entry else whole

    def partial(self, *by: Coordinate) -> Term:
        """Its derivative by these coordinates: an entry of a gradient or a Hessian where it is one."""
        (place, row, column), *rest = by
        if not rest:
            return Entry(Grad(self.along(place), self.args[place]), row, column)
        if [each[0] for each in rest] == [place] and self.args[place].shape[1] == 1:
            return Entry(Hess(self.along(place), self.args[place]), row, rest[0][1])
        return Partial(*self, by)


@dataclass(frozen=True, eq=False)
class Partial(Operation):
    """A mixed or third partial derivative of an unknown function, or of an entry of it."""

    whole: Function
    args: tuple[Term, ...]
    entry: tuple[Term, ...]
    by: tuple[tuple[int, Term, Term], ...]

    def infer(self) -> Shape:
        need(isinstance(self.whole, Function) and self.whole.is_variable, "only an unknown function has such a partial")
        need(1 < len(self.by) <= len(DIFFERENTIABLE), "derivatives of an unknown function go up to the third")
        for place, row, column in self.by:
            need(0 <= place < len(self.args), f"{self.whole.name} has no argument at that place")
            need_scalars("a coordinate or an entry", row, column, self.call.along(place)(self.args[place]))
        need(self.whole.codomain != SCALAR or not self.entry, "a number has no entries")
        return SCALAR

    @property
    def call(self) -> Call:
        return Call(self.whole, self.args, self.entry)


def on_each_entry(f: Callable[[Term], Term], array: Term) -> Term:
    """A function of one number, applied to each entry."""
    if array.is_scalar:
        return f(array)
    a, b = (fresh(Sym(name, kind="integer"), array, f(ONE)) for name in "ab")
    return Table((a, b), array.shape, f(Entry(array, a, ONE if array.shape[1] == 1 else b)))


def jacobian(f: AnyFunction, at: Term) -> Term:
    """One row for each output, and one column for each input."""
    value = f(at)
    need(value.shape[1] == at.shape[1] == 1, f"cannot differentiate {describe(value.shape)} by {describe(at.shape)}")
    if at.is_scalar or value.shape == at.shape:
        return Grad(f, at)
    if value.is_scalar:
        return Grad(f, at).T
    a, b = (fresh(Sym(name, kind="integer"), value) for name in "ab")
    return Table((a, b), (value.shape[0], at.shape[0]), Entry(Grad(section(f, 0, (), (a, ONE)), at), b, ONE))


def over_members(family: Function, said: Callable[[Sym], Prop], name: str = "i") -> Prop:
    """A statement for each index of a family of functions."""
    assert family.first is not None
    i = fresh(Sym(name, kind="integer"), family)
    if family.last is not None:
        return Every(i, term(family.first), family.last, said(i))
    return ForAll(i, given(rel(i, ">=", family.first), said(i)))


def of_members(family: Function, said: Callable[[AnyFunction, Sym], Prop], name: str = "i") -> list[Prop]:
    """A statement about each function of a family. If it makes them differentiable, that is said of the family too."""
    each = over_members(family, lambda i: said(section(family, 1, (i,)), i), name)
    index = Sym(name, kind="integer")
    one = said(member := section(family, 1, (index,)), index)
    if isinstance(one, Has) and one.function is member and one.property in ("smooth", *DIFFERENTIABLE):
        return [each, Has(family, one.property.replace("smooth", DIFFERENTIABLE[0]))]
    return [each]
