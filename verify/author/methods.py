"""Proximal steps, convex sets and monotone operators in theorem modules."""

from __future__ import annotations

from dataclasses import dataclass

from verify import terms as t
from verify.author.notation import Expr, Map, Value, function_of, term_of
from verify.kernel.theory.monotone import SECTORS


@dataclass(frozen=True)
class ConvexSet:
    """A closed convex set that is not empty."""

    region: t.Region

    def contains(self, point: Value) -> t.Prop:
        return t.Belongs(_point(point, self.region.element), self.region)

    def project(self, point: Value) -> Expr:
        return Expr(t.Prox(self.region, t.ONE, _point(point, self.region.element)))

    def lowest(self, slope: Value, near: Value) -> Expr:
        """A point u of the set with the least <slope, u>: the one nearest to `near`, so any if that is left free."""
        return Expr(t.LinearMinimiser(self.region, term_of(slope), term_of(near)))

    def __contains__(self, point: object) -> bool:
        raise t.ShapeError("Python makes `in` a truth value; write C.contains(x)")


def _point(value: Value, shape: t.Shape) -> t.Term:
    term = term_of(value)
    return t.zero(shape) if term is t.ZERO else term


def prox(f: Map, step: Value, at: Value) -> Expr:
    """The u that minimises f(u) + ‖u − at‖²/(2 step). For an operator, its resolvent: u + step f(u) = at."""
    function = function_of(f)
    kind = t.Prox if t.value_shape(function) == t.SCALAR else t.Resolvent
    return Expr(kind(function, term_of(step), _point(at, function.domain)))


def subgradient(f: Map, at: Value, near: Value) -> Expr:
    """The subgradient of f at a point that is nearest to `near`, so any subgradient if that is left free."""
    function = function_of(f)
    return Expr(t.NearestSubgradient(function, _point(at, function.domain), term_of(near)))


def is_subgradient(slope: Value, of: Map | ConvexSet, at: Value) -> t.Prop:
    """For a set: the point is in it, and the slope is normal to it there."""
    subject = of.region if isinstance(of, ConvexSet) else function_of(of)
    shape = subject.element if isinstance(subject, t.Region) else subject.domain
    return t.Subgradient(_point(slope, shape), subject, _point(at, shape))


def operator_classes(F: t.AnyFunction, classes: dict[str, Value | bool]) -> list[t.Prop]:
    known = [*[name.replace(" ", "_") for name in SECTORS], "nonexpansive", "continuous"]
    found: list[t.Prop] = []
    for key, value in classes.items():
        if key not in known:
            raise t.ShapeError(f"there is no class of operators {key}; choose from {', '.join(known)}")
        if value is False:
            continue
        if (key in ("monotone", "nonexpansive", "continuous")) != (value is True):
            raise t.ShapeError(f"write {key}=True" if value is not True else f"{key} takes its constant, as in {key}=C")
        name, constant = ("lipschitz", 1) if key == "nonexpansive" else (key.replace("_", " "), value)
        found.append(t.OperatorIs(F, name, None if constant is True else term_of(constant)))
    return found
