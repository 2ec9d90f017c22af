"""The syntax of first-order methods: subgradients, convex sets, monotone operators, and the steps made from them.

A set stands for its indicator function: its subgradients are its normals, and its proximal step is the projection.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from verify.terms.expressions import (
    ONE,
    SCALAR,
    AnyFunction,
    Prop,
    Region,
    Shape,
    Term,
    common_shape,
    need,
    need_arguments,
    need_scalars,
    value_shape,
)
from verify.terms.operators import Operation

FunctionOrSet: TypeAlias = AnyFunction | Region


def _need_member(of: Region, point: Term) -> Shape:
    need(isinstance(of, Region), f"{of.name} must be a set here")
    need(point.shape == of.element, f"{of.name} holds points of another shape")
    return point.shape


def _need_argument(of: AnyFunction, point: Term) -> Shape:
    is_real = isinstance(of, AnyFunction) and bool(of.domain) and value_shape(of) == SCALAR
    need(is_real, f"{of.name} must be a real-valued function here")
    need_arguments(of, point)
    return point.shape


def _need_point(of: FunctionOrSet, point: Term) -> Shape:
    return _need_member(of, point) if isinstance(of, Region) else _need_argument(of, point)


def _notion(subject: str, quality: str, constant: Term | None) -> str:
    need("constant" not in quality, f"{quality!r} is no quality")  # or it could pass for one that has a constant
    return f"{subject}: {quality}" + " with a constant" * (constant is not None)


def _need_operator(function: AnyFunction) -> None:
    fits = value_shape(function) == function.domain and function.domain[1] == 1
    need(fits, f"{function.name} must map vectors to vectors of the same length here")


@dataclass(frozen=True, eq=False)
class Prox(Operation):
    """The u that minimises of(u) + |u - at|^2 / (2 step). For a set, the projection."""

    of: FunctionOrSet
    step: Term
    at: Term

    def infer(self) -> Shape:
        need_scalars("a step", self.step)
        need(self.step is ONE or not isinstance(self.of, Region), "a projection has no step")
        return _need_point(self.of, self.at)


@dataclass(frozen=True, eq=False)
class Resolvent(Operation):
    """The u with u + step * of(u) = at."""

    of: AnyFunction
    step: Term
    at: Term

    def infer(self) -> Shape:
        need_scalars("a step", self.step)
        _need_operator(self.of)
        need_arguments(self.of, self.at)
        return self.at.shape


@dataclass(frozen=True, eq=False)
class NearestSubgradient(Operation):
    """The subgradient at a point that is nearest to `near`. With a free `near`, it is any subgradient."""

    of: AnyFunction
    at: Term
    near: Term

    def infer(self) -> Shape:
        _need_argument(self.of, self.at)  # a set has normals only at its own points
        return common_shape("compare", self.at, self.near)


@dataclass(frozen=True, eq=False)
class LinearMinimiser(Operation):
    """Of the points u of a set with the least <slope, u>, the nearest to `near`. With a free `near`, any of them."""

    of: Region
    slope: Term
    near: Term

    def infer(self) -> Shape:
        _need_member(self.of, self.slope)
        return common_shape("compare", self.slope, self.near)


Step: TypeAlias = Prox | Resolvent | NearestSubgradient | LinearMinimiser


class Predicate(Prop):
    """A statement that is not of the core syntax."""

    @property
    def notion(self) -> str:
        """The name of its record."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Subgradient(Predicate):
    """of(z) >= of(at) + <slope, z - at> for all z. For a set: `at` is in it, and `slope` is normal to it there."""

    slope: Term
    of: FunctionOrSet
    at: Term

    def __post_init__(self) -> None:
        _need_point(self.of, self.at)
        common_shape("compare", self.slope, self.at)

    @property
    def notion(self) -> str:
        return "subgradient"


@dataclass(frozen=True, eq=False)
class MinimizesOver(Predicate):
    point: Term
    function: AnyFunction
    region: Region

    def __post_init__(self) -> None:
        _need_argument(self.function, self.point)
        _need_member(self.region, self.point)

    @property
    def notion(self) -> str:
        return "constrained minimiser"


@dataclass(frozen=True, eq=False)
class SetIs(Predicate):
    """A set is "closed convex", and then not empty; "bounded"; or "of diameter" at most a constant."""

    region: Region
    quality: str
    constant: Term | None = None

    def __post_init__(self) -> None:
        need(self.constant is None or self.constant.is_scalar, "a diameter is a scalar")

    @property
    def notion(self) -> str:
        return _notion("set", self.quality, self.constant)


@dataclass(frozen=True, eq=False)
class OperatorIs(Predicate):
    """A map from vectors to vectors is monotone, cocoercive or the like, on the whole space."""

    function: AnyFunction
    quality: str
    constant: Term | None = None

    def __post_init__(self) -> None:
        _need_operator(self.function)
        need(self.constant is None or self.constant.is_scalar, "the constant of a class is a scalar")

    @property
    def notion(self) -> str:
        return _notion("operator", self.quality, self.constant)
