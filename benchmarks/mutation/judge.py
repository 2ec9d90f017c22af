"""What the judge makes of a claim, and of a witness against it."""

from contextlib import suppress
from functools import lru_cache
from typing import Literal

import gmpy2

from benchmarks.mutation.instances import constants, drawn, interpolates, of_witness
from benchmarks.mutation.world import BITS, NoValue, Table, Unknown, World
from verify import terms as t
from verify.kernel.evidence import Witness

INSTANCES, DRAWS = 30, 400


def _meets(world: World, hypotheses: list[t.Prop]) -> bool:
    try:
        return all(map(world.holds, hypotheses))
    except NoValue:
        return False


def _fails(world: World, goal: t.Prop) -> bool:
    try:
        return not world.holds(goal)
    except NoValue:
        return True


@lru_cache(maxsize=8)
def _instances(hypotheses: tuple[t.Prop, ...]) -> list[World]:
    found: list[World] = []
    stated = t.conjuncts(*hypotheses)
    built = [each for each in stated if isinstance(each, t.Has) and isinstance(each.function, t.Function)]
    unbuilt = [each for each in stated if each not in built and not isinstance(each, t.Recurrence)]
    for seed in range(DRAWS):
        with suppress(Unknown, NoValue):
            world = drawn(stated, seed)
            if len(found) < INSTANCES and _meets(world, unbuilt) and all(world.get(each.function) for each in built):
                found.append(world)
    return found


def on_instances(claim: t.Claim) -> Literal["false", "survives", "unsure"]:
    outcome: Literal["survives", "unsure"] = "unsure"
    with gmpy2.context(precision=BITS):
        for world in _instances(claim.hypotheses):
            with suppress(Unknown):
                if _fails(world, claim.goal):
                    return "false"
                outcome = "survives"
    return outcome


def at_witness(claim: t.Claim, witness: Witness) -> Literal["false", "survives", "unsure"]:
    claim = t.opened(claim)
    stated = t.conjuncts(*claim.hypotheses)
    world = of_witness(stated, witness)
    with gmpy2.context(precision=BITS), suppress(Unknown):
        if not _fails(world, claim.goal):
            return "unsure" if world.probed else "survives"
        tables = [(f, table) for f, _ in witness.functions if isinstance(table := world.get(f), Table)]
        real = all(interpolates(table, constants(world, stated, f)) for f, table in tables)
        met = _meets(world, [each for each in stated if not isinstance(each, t.Recurrence)])
        return "false" if real and met else "survives"
    return "unsure"
