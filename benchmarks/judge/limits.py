"""Limits, from values very near the point."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gmpy2 import mpfr

from benchmarks.judge.numbers import Array, NoValue, Unknown, scalar

if TYPE_CHECKING:
    from benchmarks.judge.world import World
    from verify import terms as t


def value(world: World, u: t.Limit) -> Array:
    """A limit that is approached slowly, or at infinity, is out of reach unless its body has settled."""
    directions = [each for each, other in ((-1, "above"), (1, "below")) if u.side != other]
    if world.depth:
        raise Unknown
    point = None if u.point is None else world.number(u.point)
    first, last = (found := [_from_side(world, u, point, each) for each in directions])[0], found[-1]
    if world.sign(first, last):
        raise NoValue
    return scalar(first)


def _from_side(world: World, u: t.Limit, point: mpfr | None, direction: int) -> mpfr:
    step = world.instance.care.steps[0]
    places = (
        [-direction * k for k in (mpfr(41), mpfr(80))]
        if point is None
        else [point + direction * step * k for k in (2**20, 1)]
    )
    inside = type(world)(world.instance, world.bound, world.depth + 1)  # such places are not ties
    try:
        near, nearer = (inside.where(u.variable, scalar(place)).number(u.body) for place in places)
    except NoValue as error:
        raise (Unknown if point is None else error) from None
    if world.sign(near, nearer):
        raise Unknown
    return nearer
