"""What an unknown function is in an instance: a table from a witness, or a member of its class made at random."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import TYPE_CHECKING, Any

import gmpy2
from gmpy2 import mpfr

from benchmarks.judge.numbers import Array, NoValue, Unknown, dot, length, scalar, table
from verify import terms as t

if TYPE_CHECKING:
    from benchmarks.judge.world import World

PLAIN = (0, 0, 1, 1, -1, 2, -2, 0.5, -0.5, 3)
WIDEST = 3  # the range of curvature, where the class leaves it open


@dataclass(frozen=True)
class Table:
    rows: list[tuple[Array, Array, Array]]  # point, gradient, value

    def _row(self, world: World, x: Array) -> tuple[Array, Array, Array]:
        for row in self.rows:
            if not world.sign(length(row[0] - x)):
                return row
        raise Unknown

    def value(self, world: World, x: Array) -> Array:
        return self._row(world, x)[2]

    def gradient(self, world: World, x: Array) -> Array:
        return self._row(world, x)[1]

    def interpolates(self, world: World, classes: dict[str, Any]) -> bool:
        """Taylor, Hendrickx and Glineur's condition, for the range of curvature of a smooth class."""
        low, high = curvatures(classes)
        for (x, gx, fx), (y, gy, fy) in product(self.rows, repeat=2) if "smooth" in classes else ():
            rise = (fx - fy)[0, 0] - dot(gy, x - y) - low / 2 * length(x - y) ** 2
            if world.sign(2 * (high - low) * rise, length(gx - gy - low * (x - y)) ** 2) < 0:
                return False
        return True


@dataclass(frozen=True)
class Member:
    """A differentiable function of x - centre, plus `kink` times the length of that."""

    centre: Array
    smooth_part: Callable[[Array], Any]
    derivatives: int
    kink: Any = 0
    subgradient: Array | None = None  # of the length at the centre; None unless the function is convex

    def value(self, world: World, x: Array) -> Array:
        return scalar(self.smooth_part(x - self.centre) + self.kink * length(x - self.centre))

    def gradient(self, world: World, x: Array) -> Array:
        z = x - self.centre
        slope = world.slopes(lambda _, point: scalar(self.smooth_part(point)), z)
        if not self.kink:
            return slope
        if self.subgradient is None:
            raise NoValue
        return slope + self.kink * (z / length(z) if world.sign(length(z)) else self.subgradient)


def classes_of(world: World, hypotheses: list[t.Prop], f: t.Function) -> dict[str, Any]:
    """The strongest constant of each class."""
    found: dict[str, Any] = {}
    for each in hypotheses:
        if isinstance(each, t.Has) and each.function is f:
            constant, strongest = world.number(each.constant or t.ZERO), max if "convex" in each.property else min
            found[each.property] = strongest(constant, found.get(each.property, constant))
    return found


def curvatures(classes: dict[str, Any]) -> tuple[Any, Any]:
    """The least and the greatest that the classes allow, or None."""
    lows = [classes[name] for name in ("convex", "strongly convex") if name in classes]
    highs = [classes[name] for name in ("concave", "smooth") if name in classes]
    return max(lows + ([-classes["smooth"]] if "smooth" in classes else []), default=None), min(highs, default=None)


def member(world: World, hypotheses: list[t.Prop], f: t.Function, random: Random) -> Member:
    """Meets the classes that the hypotheses give f, and the first minimiser."""
    classes, size = classes_of(world, hypotheses, f), world.size(f.domain)
    best = [each for each in hypotheses if isinstance(each, t.Minimizes) and each.function is f][:1]
    centre = world.value(best[0].point) if best else table(size, lambda r, c: random.choice(PLAIN))
    world.instance.values[f, "centre"] = centre  # for the probes
    world.instance.built.update(best, (each for each in hypotheses if isinstance(each, t.Has) and each.function is f))
    level, (least, most) = random.choice(PLAIN), curvatures(classes)
    if "quasiconvex" in classes and classes.keys() <= {"quasiconvex", "differentiable"} and random.random() < 0.7:
        return Member(centre, lambda z: level + (gmpy2.log1p(dot(z, z)) if best else gmpy2.atan(z[0, 0])), 2)
    if best or "quasiconvex" in classes:
        least = max(least or 0, 0)
    needed = 2 if classes.keys() & t.DIFFERENTIABLE[1:] else int("differentiable" in classes or "smooth" in classes)
    high = WIDEST + max(least or 0, 0) if most is None else most
    low = min(high, 0) - random.choice([0, WIDEST]) if least is None else least
    if low > high:
        raise Unknown
    side = 0 if needed else random.choice([0, *[1] * (most is None), *[-1] * (least is None)])
    low = max(low, 0) if side > 0 else low  # so that it is plain whether there are subgradients
    if low >= 0 and side >= 0:
        world.instance.built.add(t.Has(f, "convex"))
    corner = table(size, lambda r, c: (r == c == 0) * random.choice([0, 1, -1])) if side > 0 else None
    if "lipschitz" in classes:
        if low > 0 or high < 0 or classes["lipschitz"] < 0:
            raise Unknown
        steepness, bend = classes["lipschitz"] * random.choice([1, 1, 0.5]), random.choice([low, high])
        if side and steepness:
            return Member(centre, lambda z: level, 0, side * steepness, centre * 0 if side > 0 else None)
        if not (bend and steepness):
            return Member(centre, lambda z: level + (0 if best else steepness * z[0, 0]), 2)
        width = steepness / abs(bend)
        return Member(centre, lambda z: level + bend * width * (gmpy2.sqrt(width**2 + dot(z, z)) - width), 2)
    bends = _bends(mpfr(random.choice([0.05, 0.25, 1, 2])))
    chosen = [random.choice([each for each in bends if each[0] >= needed]) for _ in range(centre.size)]
    tilt = 0 if best else random.choice(PLAIN)

    def smooth_part(z: Array) -> Any:
        entries = zip(chosen, z.flat, strict=True)
        return level + sum(tilt * x + low * x * x / 2 + (high - low) * bend(x) for (_, bend), x in entries)

    return Member(centre, smooth_part, 0 if side else min(order for order, _ in chosen), side, corner)


def _bends(width: Any) -> list[tuple[int, Callable[[Any], Any]]]:
    """Least at 0, with a second derivative between 0 and 1. Each comes with its number of derivatives."""
    return [
        (2, lambda z: 0),
        (2, lambda z: z**2 / 2),
        (1, lambda z: z**2 / 2 if abs(z) < width else width * (abs(z) - width / 2)),
        (1, lambda z: max(abs(z) - width, 0) ** 2 / 2),
        (2, lambda z: width * (gmpy2.sqrt(width**2 + z**2) - width)),
    ]
