"""Functions of several arguments, families of functions and maps between vectors, at an instance."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

import gmpy2

from benchmarks.judge.functions import PLAIN, Member
from benchmarks.judge.numbers import Array, NoValue, Unknown, dot, scalar, table
from verify import terms as t

if TYPE_CHECKING:
    from benchmarks.judge.world import World

MAY_HAVE_KINKS = (t.Cases, t.Extremum, t.Fold, t.Inverse, t.Div)


@dataclass(frozen=True)
class SmoothMap:
    """Each entry is s² + sin s, for its own linear form s of all the arguments."""

    size: tuple[int, int]
    weights: dict[tuple[int, int], list[Array]]

    def value(self, world: World, *args: Array) -> Array:
        forms = {place: sum(map(dot, weights, args)) for place, weights in self.weights.items()}
        return table(self.size, lambda r, c: forms[r, c] ** 2 + gmpy2.sin(forms[r, c]))


def smooth_map(world: World, f: t.Function, random: Random) -> SmoothMap:
    def weights() -> list[Array]:
        return [table(world.size(shape), lambda r, c: random.choice(PLAIN)) for shape in f.arguments]

    rows, columns = world.size(f.codomain)
    return SmoothMap((rows, columns), {(r, c): weights() for r in range(rows) for c in range(columns)})


def has_all_derivatives(world: World, f: t.AnyFunction) -> bool:
    given = world.get(f.whole if isinstance(f, t.Section) else f) if isinstance(f, t.Function) else f
    if isinstance(given, Member):  # those with two derivatives have all
        return given.derivatives >= 2
    if isinstance(given, t.Definition) and not any(isinstance(each, MAY_HAVE_KINKS) for each in t.walk(given)):
        world.instance.sampled = True
    elif not isinstance(given, SmoothMap):
        raise Unknown
    return True


def _entry(world: World, array: Array, place: tuple[t.Term, ...]) -> Array:
    if not place:
        return array
    row, column = map(world.whole, place)
    if not (1 <= row <= array.shape[0] and 1 <= column <= array.shape[1]):
        raise NoValue
    return scalar(array[row - 1, column - 1])


def _value(world: World, f: t.Function, args: list[Array], entry: tuple[t.Term, ...]) -> Array:
    if f.first is not None:
        index = args[0][0, 0]
        if not world.is_whole(index) or index < f.first or (f.last is not None and index > world.whole(f.last)):
            raise NoValue
    return _entry(world, world.call(f, *args), entry)


def section_value(world: World, f: t.Section, x: Array) -> Array:
    args = [world.value(each) for each in f.others]
    args.insert(f.place, x)
    return _value(world, f.whole, args, f.entry)


def partial_value(world: World, u: t.Partial) -> Array:
    def taken(inside: World, args: list[Array], left: int) -> Array:
        if not left:
            return _value(inside, u.whole, args, u.entry)
        k, row, column = u.by[left - 1]
        slopes = inside.slopes(lambda near, z: taken(near, [*args[:k], z, *args[k + 1 :]], left - 1), args[k])
        return _entry(world, slopes, (row, column))

    return taken(world, [world.value(each) for each in u.args], len(u.by))
