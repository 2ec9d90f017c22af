"""What the judge makes of a claim, and of a witness against it. It objects only after a thorough second look."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple

import gmpy2

from benchmarks.judge.functions import Table, classes_of
from benchmarks.judge.instances import drawn, of_witness
from benchmarks.judge.numbers import QUICK, THOROUGH, Care, NoValue, Unknown
from benchmarks.judge.world import World
from verify import terms as t
from verify.kernel.evidence import Witness

Opinion = Literal["false", "survives", "unsure"]


class Judgement(NamedTuple):
    opinion: Opinion
    point: str = ""  # at which the claim is false


def _holds(world: World, prop: t.Prop) -> bool:
    try:
        return world.holds(prop)
    except NoValue:
        return False


def _meets(world: World, hypotheses: list[t.Prop]) -> bool:
    cheapest_first = sorted(hypotheses, key=lambda prop: not isinstance(prop, t.Rel | t.Is))
    return all(_holds(world, prop) for prop in cheapest_first)


def on_instances(claim: t.Claim, instances: int = 30, draws: int = 400, seed: int = 0) -> Judgement:
    """Stops when the claim has survived at so many points that meet its hypotheses."""
    hypotheses, survived, second_looks = t.conjuncts(*claim.hypotheses), 0, 0
    with gmpy2.context(precision=QUICK.bits):
        for draw in range(seed * draws * 4, seed * draws * 4 + draws):
            with suppress(Unknown):
                world = drawn(hypotheses, draw, QUICK)
                if not _meets(world, hypotheses):
                    continue
                if _holds(world, claim.goal):
                    survived += 1
                else:
                    second_looks += 1
                    if (point := _confirmed(claim, world, partial(drawn, hypotheses, draw))) is not None:
                        return Judgement("false", point)
            if survived >= instances or second_looks > instances // 3:
                break
    return Judgement("survives" if survived else "unsure")


def _confirmed(claim: t.Claim, first: World, redrawn: Callable[[Care], World]) -> str | None:
    with gmpy2.context(precision=THOROUGH.bits):
        world = redrawn(THOROUGH)
        for key in first.instance.values:  # in the same order, so that the same numbers are drawn
            with suppress(NoValue, Unknown):
                world.get(key)
        if _holds(world, claim.goal) or not _meets(world, t.conjuncts(*claim.hypotheses)):
            return None
        values = [(key, value) for key, value in world.instance.values.items() if hasattr(value, "tolist")]
        names = [f"{key[0].name}[{key[1]}]" if isinstance(key, tuple) else key.name for key, _ in values]
        return ", ".join(
            f"{name} = {x.astype(float).tolist()}" for name, (_, x) in zip(names[:20], values, strict=False)
        )


def at_witness(claim: t.Claim, witness: Witness) -> Opinion:
    """The goal must start with no quantifier whose symbol the witness gives a value."""
    opinion = _at_witness(claim, witness, QUICK)
    return _at_witness(claim, witness, THOROUGH) if opinion == "survives" else opinion


def _at_witness(claim: t.Claim, witness: Witness, care: Care) -> Opinion:
    hypotheses = t.conjuncts(*claim.hypotheses)
    world = of_witness(hypotheses, witness, care)
    with gmpy2.context(precision=care.bits), suppress(Unknown):
        if _holds(world, claim.goal):
            return "unsure" if world.instance.sampled else "survives"
        tables = [(f, table) for f, _ in witness.functions if isinstance(table := world.get(f), Table)]
        if tables:  # a run may leave a table, whose function goes on
            hypotheses = [each for each in hypotheses if not isinstance(each, t.Recurrence)]
        if not _meets(world, hypotheses):
            return "survives"
        real = all(table.interpolates(world, classes_of(world, hypotheses, f)) for f, table in tables)
        return "false" if real else "survives"
    return "unsure"
