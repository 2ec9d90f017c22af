"""Probability and integrals in theorem modules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from verify import terms as t
from verify.author.notation import Expr, Indexed, Value, statement, symbol_of, term_of
from verify.kernel.theory.probability import laws

Given: TypeAlias = "Expr | Sequence[Expr]"


def _listed(values: Given) -> tuple[t.Term, ...]:
    return tuple(map(term_of, [values] if isinstance(values, Expr) else values))


@dataclass(frozen=True)
class Law:
    """A named law. Called at a value, it gives its density there."""

    law: t.Law

    def __call__(self, value: Value) -> Expr:
        return Expr(laws.density(term_of(value), self.law))


def law(name: str, *parameters: Value) -> Law:
    if name not in laws.LAWS:
        raise t.ShapeError(f"the law {name!r} is not known; choose from {', '.join(laws.LAWS)}")
    if len(parameters) != len(wanted := laws.LAWS[name].parameters):
        raise t.ShapeError(f"the law {name} takes its {' and its '.join(wanted)}")
    return Law(t.Law(name, tuple(map(term_of, parameters))))


@dataclass(frozen=True)
class Density:
    """Named by its arguments: p(x, z), p(x), p(z, given=x)."""

    joint: t.Joint

    def __call__(self, *of: Expr, given: Given = ()) -> Expr:
        whole = self._at(*map(term_of, of), *_listed(given))
        return Expr(whole / self._at(*_listed(given)) if _listed(given) else whole)

    def _at(self, *variables: t.Term) -> t.Term:
        point = {self._space(each): each for each in variables}
        if len(point) < len(variables):
            raise t.ShapeError(f"{self.joint.name} is given one variable twice")
        return t.Density(self.joint, tuple(map(point.get, self.joint.spaces)))

    def _space(self, variable: t.Term) -> t.Space:
        for space in self.joint.spaces:
            if variable is t.Sym(space.name):
                return space
        raise t.ShapeError(f"{self.joint.name} is not a density of {Expr(variable)}")

    def total(self, body: Value, *over: Expr) -> Expr:
        """The sum or integral over all the values of these variables."""
        found = term_of(body)
        for each in map(symbol_of, reversed(over)):
            found = t.Total(each, self._space(each), found)
        return Expr(found)


def mean(u: Value, *, given: Given = ()) -> Expr:
    return Expr(t.Expectation(term_of(u), _listed(given)))


def covariance(u: Value, v: Value | None = None, *, given: Given = ()) -> Expr:
    """Of one value, its variance or its covariance matrix."""
    return Expr(t.covariance(term_of(u), term_of(u if v is None else v), _listed(given)))


def probability(event: t.Prop, *, given: t.Prop | None = None) -> Expr:
    if given is None:
        return Expr(t.chance(statement(event)))
    return Expr(t.chance(t.And((statement(event), statement(given)))) / t.chance(given))


def independent(*parts: Expr | Indexed) -> t.Prop:
    """Mutually. A family counts as one part."""
    return t.Independent(tuple(each.family if isinstance(each, Indexed) else term_of(each) for each in parts))


def entropy(of: Law) -> Expr:
    return Expr(laws.entropy(of.law))


def divergence(one: Law, other: Law) -> Expr:
    """That of Kullback and Leibler."""
    return Expr(laws.divergence(one.law, other.law))


def integral(body: Value, variable: Expr, lower: Value | None = None, upper: Value | None = None) -> Expr:
    """A limit that is left out is infinite."""
    ends = [None if each is None else term_of(each) for each in (lower, upper)]
    return Expr(t.Integral(symbol_of(variable), ends[0], ends[1], term_of(body)))


def gamma(u: Value) -> Expr:
    return Expr(t.Special("gamma", term_of(u)))
