"""The worlds in which a claim is judged: drawn at random, or read from a witness."""

from random import Random
from typing import Any

import numpy as np

from benchmarks.judge import chance, methods
from benchmarks.judge.functions import PLAIN, Table, member
from benchmarks.judge.maps import smooth_map
from benchmarks.judge.numbers import Array, Care, Unknown, length, scalar, table
from benchmarks.judge.world import Instance, World
from verify import terms as t
from verify.kernel.evidence import Witness

WHOLE = {"count": (1, 1, 2, 2, 3), "natural": (0, 0, 1, 1, 2, 3, 5), "integer": (0, 1, 1, 1, 2, 2, 3, -1)}


def by_recurrence(world: World, hypotheses: list[t.Prop], key: Any) -> Array | None:
    for rule in hypotheses:
        if isinstance(rule, t.Recurrence) and isinstance(key, tuple) and rule.member.family is key[0]:
            step = key[1] - world.where(rule.index, 0).whole(rule.member.index)
            if step > 110:
                raise Unknown
            if step >= rule.first:
                if step > rule.first:
                    world.get((key[0], key[1] - 1))
                return world.where(rule.index, step).value(rule.body)
    return None


def of_witness(hypotheses: list[t.Prop], witness: Witness, care: Care) -> World:
    given: dict[Any, Any] = dict(witness.functions) | dict(witness.values)

    def make(world: World, key: Any) -> Any:
        if isinstance(key, tuple):
            members = [
                (name, value) for name, value in witness.values if isinstance(name, t.At) and key[0] in name.free
            ]
            for name, value in sorted(members, key=lambda pair: isinstance(pair[0].index, t.Sym)):
                if isinstance(name.index, t.Sym):
                    return world.where(name.index, key[1]).value(value)
                if world.whole(name.index) == key[1]:
                    return world.value(value)
        if (made := by_recurrence(world, hypotheses, key)) is not None:
            return made
        if key not in given:
            raise Unknown
        if isinstance(value := given[key], t.Term | t.Definition):
            return world.value(value) if isinstance(value, t.Term) else value
        return Table([tuple(map(world.value, row)) for row in value.rows])

    return World(Instance(make, care))


def drawn(hypotheses: list[t.Prop], seed: int, care: Care) -> World:
    """Equations, signs, finite sets, classes and minimisers are met by construction. The rest is left to chance.

    Of every four seeds, one is mostly zeros at the least sizes, two have small plain numbers, and one is generic.
    """
    random, style = Random(seed), seed % 4

    def entry(*_: int) -> Any:
        if style == 3:
            return random.gauss(0, 1.5)
        return 0 if style == 0 and random.random() < 0.75 else random.choice(PLAIN)

    def make(world: World, key: Any) -> Any:
        if isinstance(key, t.Function | t.Region) and (own := methods.made(world, hypotheses, key, random)):
            return own
        if isinstance(key, t.Function):
            if key.leading or key.codomain != t.SCALAR:
                return smooth_map(world, key, random)
            return member(world, hypotheses, key, random) if key.codomain == t.SCALAR else _map(key, random)
        if isinstance(key, t.Region):
            return table(world.size(key.element), entry)
        if isinstance(key, tuple) and len(key) == 3:
            return chance.member(world, hypotheses, *key)
        if (made := by_recurrence(world, hypotheses, key)) is not None:
            return made
        name = t.At(key[0], t.term(key[1])) if isinstance(key, tuple) else key
        if isinstance(name, t.Sym) and name.kind != "real":
            if any(isinstance(each, t.ForAll) and each.symbol.shape[0] is name for each in hypotheses):
                return scalar(1)  # probes cover a line well, and a plane badly
            return scalar(random.choice(WHOLE[name.kind][: 2 if style == 0 else None]))
        value = table(world.size(name.shape), entry)
        for prop in hypotheses:
            if isinstance(prop, t.Every) and isinstance(name, t.At) and key[0] in prop.free:
                if world.whole(prop.first) <= key[1] <= world.whole(prop.last):
                    value = _adjusted(world, name, value, prop.at(name.index), random)
            else:
                value = _adjusted(world, name, value, prop, random)
        return value

    return World(Instance(make, care))


def _map(f: t.Function, random: Random) -> t.Definition:
    z = t.Sym("z", f.domain)
    level = t.Fill(t.Entry(z, t.ONE, t.ONE) ** 2 + random.randint(-2, 2), f.codomain)
    return t.Definition("", (z,), level + random.randint(-2, 2) * z if f.domain == f.codomain else level)


def _adjusted(world: World, name: t.Term, value: Array, prop: t.Prop, random: Random) -> Array:
    match prop:
        case t.Rel(left, "=", right) if left is name and name not in t.walk(right):
            return world.value(right)
        case t.Rel(t.Norm(inside), "=", right) if inside is name and length(value):
            return value * world.number(right) / length(value)
        case t.Rel(left, ">" | ">=" as op, t.ZERO) if left is name:
            return scalar(abs(value[0, 0]) or 0.25 * (op == ">"))
        case t.Or((t.Rel(left, "="), *_) as choices) if left is name:
            return _adjusted(world, name, value, random.choice(choices), random)
        case t.Is(subject, "symmetric") if subject is name:
            return value + value.T
        case t.Is(subject, "positive semidefinite" | "positive definite" as quality) if subject is name:
            return value @ value.T + np.eye(len(value), dtype=object) * (quality == "positive definite")
    return methods.adjusted(world, name, value, prop)
