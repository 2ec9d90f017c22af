"""The worlds in which a claim is judged: drawn at random, or read from a witness."""

from collections.abc import Callable
from itertools import product
from random import Random
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpfr

from benchmarks.mutation.world import Array, Table, Unknown, World, dot, length, scalar, sign
from verify import terms as t
from verify.kernel.evidence import Witness

PLAIN = (0, 1, -1, 2, -2, 0.5, -0.5, 3)


def by_recurrence(world: World, hypotheses: list[t.Prop], key: Any) -> Array | None:
    for rule in hypotheses:
        if isinstance(rule, t.Recurrence) and isinstance(key, tuple) and rule.member.family is key[0]:
            step = key[1] - world.where(rule.index, 0).whole(rule.member.index)
            if step >= world.whole(rule.first):
                return world.where(rule.index, step).value(rule.body)
    return None


def constants(world: World, hypotheses: list[t.Prop], f: t.Function) -> dict[str, Any]:
    members = [each for each in hypotheses if isinstance(each, t.Has) and each.function is f]
    return {each.property: world.number(each.constant or t.ZERO) for each in members}


def curvatures(classes: dict[str, Any], widest: Any) -> tuple[Any, Any]:
    high = 0 if "concave" in classes else classes.get("smooth", widest + classes.get("strongly convex", 0))
    return classes.get("strongly convex", 0 if "convex" in classes else -classes.get("smooth", widest)), high


def of_witness(hypotheses: list[t.Prop], witness: Witness) -> World:
    given: dict[Any, Any] = dict(witness.functions) | dict(witness.values)

    def missing(world: World, key: Any) -> Any:
        if (made := by_recurrence(world, hypotheses, key)) is not None:
            return made
        if isinstance(key, tuple):
            for member, value in witness.values:
                if isinstance(member, t.At) and member.family is key[0]:
                    if isinstance(member.index, t.Sym):
                        return world.where(member.index, key[1]).value(value)
                    if world.whole(member.index) == key[1]:
                        return world.value(value)
        if key not in given:
            raise Unknown
        if isinstance(value := given[key], t.Term | t.Definition):
            return world.value(value) if isinstance(value, t.Term) else world.function(value)
        return Table([tuple(map(world.value, row)) for row in value.rows])

    return World(missing)


def interpolates(table: Table, classes: dict[str, Any]) -> bool:
    """Taylor, Hendrickx and Glineur's condition, for the range of curvature of a smooth class."""
    low, high = curvatures(classes, 0)
    for (x, gx, fx), (y, gy, fy) in product(table.rows, repeat=2) if "smooth" in classes else ():
        rise = (fx - fy)[0, 0] - dot(gy, x - y) - low / 2 * length(x - y) ** 2
        if sign(2 * (high - low) * rise, length(gx - gy - low * (x - y)) ** 2) < 0:
            return False
    return True


def drawn(hypotheses: list[t.Prop], seed: int) -> World:
    """Equations, finite sets, classes and minimisers are met by construction. The rest is left to chance."""
    random = Random(seed)
    plain = random.random() < 0.5

    def entry() -> Any:
        return mpfr(random.choice(PLAIN) if plain else random.gauss(0, 1.5))

    def missing(world: World, key: Any) -> Any:
        if isinstance(key, t.Function):
            return _member(world, hypotheses, key, random)
        if (made := by_recurrence(world, hypotheses, key)) is not None:
            return made
        name = t.At(key[0], t.term(key[1])) if isinstance(key, tuple) else key
        if any(isinstance(each, t.ForAll) and each.symbol.shape[0] is name for each in hypotheses):
            return scalar(1)  # probes cover a line well, and a plane badly
        if isinstance(name, t.Sym) and name.kind != "real":
            return scalar(random.choice([1, 1, 2, 3] if name.kind == "count" else [0, 1, 1, 2, 3, 5]))
        rows, columns = world.size(name.shape)
        value = np.array([[entry() for _ in range(columns)] for _ in range(rows)], dtype=object)
        for prop in hypotheses:
            match prop.at(name.index) if isinstance(prop, t.Every) and isinstance(name, t.At) else prop:
                case t.Or((t.Rel(left, "="), *_) as choices) if left is name:
                    value = world.value(random.choice(choices).right)
                case t.Rel(left, "=", right) if left is name and name not in t.walk(right):
                    return world.value(right)
                case t.Rel(t.Norm(inside), "=", right) if inside is name and length(value):
                    value = value * world.number(right) / length(value)
                case t.Rel(left, ">", t.ZERO) if left is name:
                    value = scalar(abs(value[0, 0]) or 0.25)
        return value

    return World(missing)


def _member(world: World, hypotheses: list[t.Prop], f: t.Function, random: Random) -> Callable[[Array], Array]:
    """A sum of functions of one coordinate each, or a cone."""
    classes, size = constants(world, hypotheses, f), world.size(f.domain)
    best = [each.point for each in hypotheses if isinstance(each, t.Minimizes) and each.function is f]
    centre = world.value(best[0]) if best else np.full(size, mpfr(random.choice(PLAIN)))
    level, (low, high) = random.choice(PLAIN), curvatures(classes, 3)
    if "lipschitz" in classes:
        steepness = classes["lipschitz"] * random.choice([1, 0.5])
        return lambda x: scalar(level + steepness * length(x - centre))
    if low > high:
        raise Unknown
    low = max(low, 0) if best else low
    shapes = [random.choice(_bends(mpfr(random.choice([0.05, 0.3, 1, 2])))) for _ in range(centre.size)]
    return lambda x: scalar(
        level + sum(low * z**2 / 2 + (high - low) * bend(z) for bend, z in zip(shapes, (x - centre).flat, strict=True))
    )


def _bends(width: Any) -> list[Callable[[Any], Any]]:
    """Least at 0, with a second derivative between 0 and 1."""
    return [
        lambda z: 0,
        lambda z: z**2 / 2,
        lambda z: z**2 / 2 if abs(z) < width else width * (abs(z) - width / 2),
        lambda z: max(abs(z) - width, 0) ** 2 / 2,
        lambda z: z**2 / 4 + (1 - gmpy2.cos(z / width)) * width**2 / 2,
    ]
