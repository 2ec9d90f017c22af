"""Random values, laws and densities. What they mean is in `verify.kernel.theory.probability`.

A statement about a random value speaks of one outcome, the same throughout a claim. `Surely` speaks of all of them.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from verify.terms.expressions import (
    ONE,
    SCALAR,
    ZERO,
    Cases,
    Definition,
    Family,
    Prop,
    Shape,
    Sym,
    Term,
    need,
    need_scalars,
)
from verify.terms.node import Node, substitute, walk
from verify.terms.operators import Operation
from verify.terms.statements import TRUE

Observed: TypeAlias = Term | Family | Definition  # a value, or all the members of a family at once


@dataclass(frozen=True, eq=False)
class Law(Node):
    """A named law, by the name of its record."""

    name: str
    parameters: tuple[Term, ...]

    def __post_init__(self) -> None:
        need(bool(self.parameters), "a law has parameters")
        if self.name == "Normal" and len(self.parameters) == 2:
            (rows, columns), spread = self.shape, self.parameters[1].shape
            need(columns == 1 and spread == (rows, rows), "a normal law takes a mean and a covariance of its size")
        else:
            need_scalars("a parameter of a law", *self.parameters)

    @property
    def shape(self) -> Shape:
        return self.parameters[0].shape


@dataclass(frozen=True, eq=False)
class Expectation(Operation):
    """The mean of `operand`, conditional on what is `given`."""

    operand: Term
    given: tuple[Observed, ...] = ()
    spans_outcomes = True

    def infer(self) -> Shape:
        sizes = [dim for dim in self.operand.shape if isinstance(dim, Term)]
        need(not any(dim.is_random for dim in sizes), "a value whose size is random has no mean")
        return self.operand.shape

    @property
    def is_random(self) -> bool:
        return any(each.is_random for each in self.given)


@dataclass(frozen=True, eq=False)
class Average(Operation):
    """The mean of `body` when `variable` is drawn afresh from `law`."""

    variable: Sym
    law: Law
    body: Term
    binder = "variable"
    scope = ("body",)

    def infer(self) -> Shape:
        need_real(self.variable)
        need(self.variable.shape == self.law.shape, "the law is of another shape than its variable")
        return self.body.shape

    def at(self, value: Term) -> Term:
        return substitute(self.body, {self.variable: value})


class Assertion(Prop):
    """A statement that no single point settles. Its record has the name of its class."""


class AboutAllOutcomes(Assertion):
    spans_outcomes = True

    @property
    def is_random(self) -> bool:
        return False


@dataclass(frozen=True, eq=False)
class Surely(AboutAllOutcomes):
    statement: Prop


@dataclass(frozen=True, eq=False)
class Independent(AboutAllOutcomes):
    """Mutually."""

    parts: tuple[Observed, ...]


@dataclass(frozen=True, eq=False)
class Sample(AboutAllOutcomes):
    """The members of the family are mutually independent."""

    family: Family | Definition
    laws: Literal["any", "identical"]


@dataclass(frozen=True, eq=False)
class Distributed(AboutAllOutcomes):
    """The subject has this law, conditional on the random symbols in its parameters."""

    subject: Term
    law: Law

    def __post_init__(self) -> None:
        need(self.subject.shape == self.law.shape, "the law is of another shape than its variable")


@dataclass(frozen=True, eq=False)
class Converges(Assertion):
    """An expectation or an integral converges absolutely. This is one of its side conditions."""

    operand: Term


@dataclass(frozen=True, eq=False)
class Space(Node):
    """Where the variable of this name lies: in a finite set, or in a set of positive length or volume."""

    name: str
    measure: Literal["counting", "length"]


@dataclass(frozen=True, eq=False)
class Joint(Node):
    """An unknown density that is positive on the product of its spaces. It may vary with its parameters."""

    name: str
    spaces: tuple[Space, ...]
    parameters: tuple[Term, ...] = ()
    is_variable = True

    def __post_init__(self) -> None:
        need(0 < len(self.spaces) == len({each.name for each in self.spaces}), "a density names each variable once")


@dataclass(frozen=True, eq=False)
class Density(Operation):
    """At one point of each space; those with None are integrated out."""

    joint: Joint
    at: tuple[Term | None, ...]

    def infer(self) -> Shape:
        need(len(self.at) == len(self.joint.spaces), f"{self.joint.name} has another number of variables")
        need_scalars("an argument of a density", *filter(None, self.at))
        return SCALAR


@dataclass(frozen=True, eq=False)
class Total(Operation):
    """The sum or integral over a whole space."""

    variable: Sym
    space: Space
    body: Term
    binder = "variable"
    scope = ("body",)

    def infer(self) -> Shape:
        need_real(self.variable)
        return self.body.shape

    def at(self, value: Term) -> Term:
        return substitute(self.body, {self.variable: value})


def spaces_in(*roots: Node) -> frozenset[Space]:
    """Each is an unknown that `free` does not show. Any density on it or total over it may say how large it is."""
    return frozenset(each for each in walk(*roots) if isinstance(each, Space))


def need_real(variable: Term) -> None:
    is_real = isinstance(variable, Sym) and variable.kind == "real"
    need(is_real and not variable.is_random, "a variable of integration is a real symbol, not random")


def surely(statement: Prop) -> Prop:
    """How a hypothesis on a random value is meant."""
    return Surely(statement) if statement.is_random else statement


def indicator(event: Prop) -> Term:
    return Cases(((event, ONE), (TRUE, ZERO)))


def chance(event: Prop, given: tuple[Observed, ...] = ()) -> Term:
    return Expectation(indicator(event), given)


def covariance(u: Term, v: Term, given: tuple[Observed, ...] = ()) -> Term:
    """Of vectors, the cross-covariance matrix."""
    need(u.shape[1] == v.shape[1] == 1, "a covariance is of numbers or of column vectors")
    return Expectation((u - Expectation(u, given)) * (v - Expectation(v, given)).T, given)
