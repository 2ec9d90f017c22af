"""Steps of methods and the statements about them, on functions, sets and operators whose steps have a formula."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from benchmarks.judge.functions import PLAIN, Member, classes_of, curvatures
from benchmarks.judge.numbers import Array, NoValue, Unknown, adjugate, determinant, dot, length, table
from benchmarks.judge.probes import probes
from verify import terms as t

if TYPE_CHECKING:
    from benchmarks.judge.world import World


@dataclass(frozen=True)
class Ball:
    centre: Array
    radius: Any

    def nearest(self, x: Array) -> Array:
        return self.centre + (x - self.centre) * (self.radius / max(length(x - self.centre), self.radius))

    def holds(self, world: World, x: Array) -> bool:
        return world.sign(length(x - self.centre), self.radius) <= 0


@dataclass(frozen=True)
class Cone(Member):
    """Its smooth part is bend |z|^2 / 2."""

    bend: Any = 0

    def slopes(self, world: World, x: Array) -> Ball | Array:
        away = x - self.centre
        if world.sign(length(away)):
            return away * (self.bend + self.kink / length(away))
        return Ball(away * 0, self.kink) if self.kink else away * 0

    def nearest_slope(self, world: World, x: Array, wish: Array) -> Array:
        return found.nearest(wish) if isinstance(found := self.slopes(world, x), Ball) else found


def made(world: World, hypotheses: list[t.Prop], key: Any, random: Random) -> Any:
    """A function, set or operator of which a hypothesis speaks as a method would; or None."""
    about = [each for each in t.walk(*hypotheses) if isinstance(each, t.Step | t.Predicate) and key in each.children]
    if not about:
        return None
    shape = key.element if isinstance(key, t.Region) else key.domain
    centre = table(world.size(shape), lambda *_: random.choice((0, 0, *PLAIN)))
    if isinstance(key, t.Region):
        return Ball(centre, random.choice([0.25, 0.5, 1, 1, 2]))
    if key.codomain != t.SCALAR or any(isinstance(each, t.OperatorIs | t.Resolvent) for each in about):
        z, i = t.Sym("z", shape), t.Sym("i", kind="integer")
        first, last = (t.Entry(z, each, t.ONE) for each in (t.ONE, t.term(shape[0])))
        turned = t.Table((i, t.Sym("j", kind="integer")), shape, (shape[0] - i) * last - (i - 1) * first)
        stretch, turn = random.choice([0, 1, 1, 2, -1]), random.choice([0, 0, 1])
        return t.Definition("", (z,), stretch * z / 2 + turn * turned + t.Fill(t.term(random.choice([0, 1])), shape))
    classes = classes_of(world, hypotheses, key)
    least, most = curvatures(classes)
    bend = max(least or 0, 0) or (
        0 if "lipschitz" in classes else min(random.choice([0, 1]), 1 if most is None else most)
    )
    is_smooth = most is not None or any("differentiable" in name for name in classes)
    kink = 0 if is_smooth else classes.get("lipschitz", random.choice([0, 1, 2]))
    if bend < 0 or kink < 0:
        raise Unknown
    world.instance.values[key, "centre"] = centre
    return Cone(centre, lambda z: bend * dot(z, z) / 2, 0 if kink else 2, kink, centre * 0, bend)


def _subject(world: World, of: Any, kind: type) -> Any:
    if isinstance(of, t.Definition) or not isinstance(found := world.get(of), kind):
        raise Unknown
    return found


def _positive(world: World, step: t.Term) -> Any:
    if world.sign(size := world.number(step)) <= 0:
        raise NoValue
    return size


def value(world: World, u: t.Step) -> Array:
    match u:
        case t.Prox(t.Region() as region, _, at):
            return _subject(world, region, Ball).nearest(world.value(at))
        case t.Prox(f, step, at):
            cone, size = _subject(world, f, Cone), _positive(world, step)
            away = world.value(at) - cone.centre
            reach = max(length(away) - size * cone.kink, 0) / (1 + size * cone.bend)
            return cone.centre + (away * (reach / length(away)) if reach else away * 0)
        case t.NearestSubgradient(f, at, wish):
            return _subject(world, f, Cone).nearest_slope(world, world.value(at), world.value(wish))
        case t.LinearMinimiser(region, slope, wish):
            ball, down, near = _subject(world, region, Ball), -world.value(slope), world.value(wish)
            return ball.centre + down * (ball.radius / length(down)) if world.sign(length(down)) else ball.nearest(near)
    size, target = _positive(world, u.step), world.value(u.at)
    if not world.holds(t.OperatorIs(u.of, "monotone")):
        raise NoValue
    units = np.eye(len(target), dtype=object)
    shift = world.call(u.of, target * 0)
    matrix = units + size * np.hstack([world.call(u.of, unit[:, None] + target * 0) - shift for unit in units])
    solution = adjugate(matrix) @ (target - size * shift) / determinant(matrix)
    if world.sign(length(solution + size * world.call(u.of, solution) - target)):
        raise Unknown  # it is not affine
    return solution


def _points(world: World, shape: t.Shape) -> list[Array]:
    return list(probes(world, t.Sym("", shape), t.ZERO, 1 + bool(world.bound)))


def _constant(world: World, prop: t.SetIs | t.OperatorIs) -> Any:
    if world.sign(c := world.number(prop.constant or t.ZERO)) < 0:
        raise NoValue
    return c


def holds(world: World, prop: t.Predicate) -> bool:
    match prop:
        case t.Subgradient(slope, t.Region() as region, at):
            ball, s, x = _subject(world, region, Ball), world.value(slope), world.value(at)
            return ball.holds(world, x) and world.sign(dot(s, ball.centre - x) + ball.radius * length(s)) <= 0
        case t.Subgradient(slope, f, at):
            s, x = world.value(slope), world.value(at)
            return not world.sign(length(s - _subject(world, f, Cone).nearest_slope(world, x, s)))
        case t.MinimizesOver(point, f, region):
            ball, x = _subject(world, region, Ball), world.value(point)
            lowest = world.call(f, ball.nearest(_subject(world, f, Cone).centre))
            return ball.holds(world, x) and world.sign(world.call(f, x)[0, 0], lowest[0, 0]) <= 0
        case t.SetIs(region, _, width):
            radius = _subject(world, region, Ball).radius
            return width is None or world.sign(2 * radius, _constant(world, prop)) <= 0
        case t.OperatorIs(F, quality) if quality != "continuous" or isinstance(F, t.Function):
            c, points = _constant(world, prop), _points(world, F.domain)
            changes = [(x - y, world.call(F, x) - world.call(F, y)) for x, y in pairwise(points)]
            if quality == "continuous" and not isinstance(world.get(F), t.Definition):
                raise Unknown
            return all(world.sign(ROOM[quality](c, dx, dF)) >= 0 for dx, dF in changes)
    raise Unknown


ROOM = {
    "continuous": lambda *_: 0,
    "monotone": lambda c, dx, dF: dot(dx, dF),
    "strongly monotone": lambda c, dx, dF: dot(dx, dF - c * dx),
    "cocoercive": lambda c, dx, dF: dot(dF, dx - c * dF),
    "lipschitz": lambda c, dx, dF: c * length(dx) - length(dF),
}


def adjusted(world: World, name: t.Term, drawn: Array, prop: t.Prop) -> Array:
    """A symbol that a hypothesis makes a subgradient, a member or a minimiser is moved to be one."""
    match prop:
        case t.Subgradient(slope, t.Function() as f, at) if slope is name and name not in at.free:
            return _subject(world, f, Cone).nearest_slope(world, world.value(at), drawn)
        case t.Subgradient(_, t.Region() as region, at) if at is name:
            return _subject(world, region, Ball).nearest(drawn)
        case t.MinimizesOver(point, f, region) if point is name:
            return _subject(world, region, Ball).nearest(_subject(world, f, Cone).centre)
    return drawn
