"""The points at which a statement about all values is tried: edges first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, combinations, islice, pairwise, product
from random import Random
from typing import TYPE_CHECKING

import numpy as np
from gmpy2 import mpfr

from benchmarks.judge.numbers import QUICK, Array, NoValue, Unknown, adjugate, table
from verify import terms as t

if TYPE_CHECKING:
    from benchmarks.judge.world import World

LATE = (100, 101, 1000, 2000)
MOST_ROOTS = 12


def probes(world: World, symbol: t.Sym, body: t.Node, nesting: int = 1) -> Iterator[Array | int]:
    """Fewer, the more quantifiers there are to share them."""
    instance = world.instance
    instance.sampled = True
    for part in t.walk(body):  # so that probes are made at their values
        if isinstance(part, t.Term) and part.free <= body.free - {symbol}:
            with suppress(NoValue, Unknown):
                world.value(part)
    count = max(round(instance.care.probes ** (1 / nesting)), 3)
    if symbol.kind != "real":
        near = range(symbol.kind == "count", min(count, 6 if instance.care is QUICK else 24))
        whole = chain(near, () if instance.care is QUICK else LATE)
        yield from (side * k for k in whole for side in ((1, -1) if symbol.kind == "integer" else (1,)))
        return
    points = list(islice(_points(world, world.size(symbol.shape)), min(count, 400) if nesting > 1 else count // 2))
    yield from points
    if instance.care is not QUICK:
        yield from islice(_roots(world, symbol, body, points[:60]), MOST_ROOTS)


def _points(world: World, size: tuple[int, int]) -> Iterator[Array]:
    instance, random = world.instance, Random(len(world.bound))
    seen = [x for x in (*world.bound.values(), *instance.values.values(), *instance.terms.values()) if hasattr(x, "T")]
    singular = [x for x in seen if size[1] == 1 and x.shape == (size[0], size[0]) and 1 < len(x) < 4]
    kernels = [column.reshape(size) for x in singular * (instance.care is not QUICK) for column in adjugate(x).T]
    known = [np.full(size, mpfr(0)), *[x for x in seen if x.shape == size], *kernels]
    known = list({tuple(x.flat): x for x in known}.values())[:30]
    middles = ((x + y) / 2 for x, y in combinations(known, 2))
    lattice = (table(size, lambda r, c, x=x: x[r * size[1] + c]) for x in _lattice(size[0] * size[1]))
    exact = chain(known, islice(lattice, 4), islice(middles, 40), islice(lattice, 130))
    while True:
        yield from islice(exact, 2)
        spread = random.choice([1e-9, 0.02, 0.5, 0.5, 2, 2, 6, 30, 1000])
        yield random.choice(known) + table(size, lambda r, c, spread=spread: random.gauss(0, spread))


def _lattice(entries: int) -> Iterator[tuple[float, ...]]:
    return product((1, -1, 0.5, 0, 2) if entries > 1 else (1, -1, 0.5, 2, -2, -0.5, 3, -3), repeat=entries)


def _roots(world: World, symbol: t.Sym, body: t.Node, points: list[Array]) -> Iterator[Array]:
    """Where a part of the body changes sign between two points. Poles, kinks and ties lie there."""
    parts = [part.left - part.right if isinstance(part, t.Rel) else part for part in t.walk(body)]
    parts = [t.Det(part.operand) if isinstance(part, t.Inverse) else part for part in parts]
    parts += [a - b for part in parts if isinstance(part, t.Extremum) for a, b in combinations(part.terms, 2)]
    points = sorted(points, key=lambda x: x[0, 0])
    for part in reversed(parts):
        if isinstance(part, t.Term) and part.is_scalar and symbol in part.free and part.free <= body.free:
            yield from islice(_crossings(world, symbol, part, points), 3)


def _crossings(world: World, symbol: t.Sym, part: t.Term, points: list[Array]) -> Iterator[Array]:
    def side(x: Array) -> int:
        with suppress(NoValue, Unknown):
            return world.sign(world.where(symbol, x).number(part))
        return 0

    for (low, start), (high, end) in pairwise((x, side(x)) for x in points):
        for _ in range(world.instance.care.unit if start * end < 0 else 0):
            if not (here := side(middle := (low + high) / 2)):
                yield middle
                break
            low, high = (middle, high) if here == start else (low, middle)
