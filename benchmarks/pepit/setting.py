"""What the examples share: their table, and short ways to say the usual things."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Any

from verify import ConvexSet, Expr, Map, Theorem, dot, grad, norm, sqrt


@dataclass(frozen=True)
class Example:
    path: str  # of PEPit's module, below its examples
    parameters: dict[str, Any]  # under PEPit's names
    state: Callable[..., Expr]  # declares the method in a setting, and returns what is measured


EXAMPLES: list[Example] = []


def example(path: str, **parameters: Any) -> Callable[[Callable[..., Expr]], Callable[..., Expr]]:
    """Strings among the parameters are exact numbers."""

    def record(state: Callable[..., Expr]) -> Callable[..., Expr]:
        EXAMPLES.append(Example(path, {name: _exact(value) for name, value in parameters.items()}, state))
        return state

    return record


def _exact(value: Any) -> Any:
    return Fraction(value) if isinstance(value, str) else list(map(_exact, value)) if isinstance(value, list) else value


class Setting(Theorem):
    def __init__(self) -> None:
        super().__init__("An example")
        self._numbers = count()

    def point(self) -> Expr:
        return self.vector(f"p_{{{next(self._numbers)}}}")

    def curved(self, mu: Any = 0, L: Any = None, **more: Any) -> Map:
        """A convex function with curvature between mu and L."""
        classes = {"strongly_convex": mu} if mu else {"convex": True}
        return self.function(f"f_{{{next(self._numbers)}}}", **classes, **({"smooth": L} if L else {}), **more)

    def region(self, diameter: Any = None) -> ConvexSet:
        return self.convex_set(f"C_{{{next(self._numbers)}}}", diameter=diameter)

    def inside(self, *regions: ConvexSet) -> Expr:
        point = self.point()
        self.assume(*[each.contains(point) for each in regions])
        return point

    def near(self, centre: Expr, radius: Any = 1) -> Expr:
        point = self.point()
        self.assume(square(point - centre) <= radius**2)
        return point

    def low(self, f: Map, best: Expr) -> Expr:
        """A point at most 1 above the minimum."""
        point = self.point()
        self.assume(f(point) - f(best) <= 1)
        return point

    def zero_of(self, F: Map) -> Expr:
        point = self.point()
        self.assume(F(point) == 0)
        return point

    def roughly(self, slope: Expr, share: Any) -> Expr:
        direction = self.point()
        self.assume(square(direction - slope) <= share**2 * square(slope))
        return direction

    def searched(self, f: Map, start: Expr, *directions: Expr) -> Expr:
        """By what an exact search along the directions gives: the new gradient is normal to them and to the move."""
        end = self.point()
        self.assume(*[dot(grad(f)(end), each) == 0 for each in (end - start, *directions)])
        return end


def square(u: Expr) -> Expr:
    return norm(u) ** 2


def bregman(h: Callable[[Expr], Expr], slope: Callable[[Expr], Expr], x: Expr, y: Expr) -> Expr:
    return h(x) - h(y) - dot(slope(y), x - y)


def next_weight(weight: Any, factor: int = 4) -> Expr:
    """Nesterov's sequence."""
    return (1 + sqrt(1 + factor * weight**2)) / 2


def mean(terms: Any) -> Any:
    terms = list(terms)
    return sum(terms) / len(terms)
