"""Witnesses against a bound on a stochastic method, whose directions are known only by their moments.

Each direction is its stated mean, plus noise that the tosses of a few coins decide in the first steps. After those the
run on a quadratic is geometric, and with that formula the kernel can confirm the hypotheses at every step.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

from verify import terms as t
from verify.kernel.evidence import Model, Rejected, Witness
from verify.kernel.exact import reals
from verify.kernel.meaning.point import Point
from verify.kernel.proof.models import Outcome, copy_of, needs_a_model
from verify.kernel.theory.probability.sources import drawn_variable
from verify.search.budget import spend
from verify.search.checks import checked_witness
from verify.search.stress.exact import INDEX
from verify.search.stress.models import FOR_A_MODEL, random_runs, steps_of

FEW_COINS = 5  # of those tried, the ones for a quick search
LATE = 8  # a step at which most runs that grow have broken their bounds
TRIED = ((1, 0), (1, 1), (2, 1), (2, 2), (2, 3), (1, 6), (3, 3), (3, 4), (1, 20))  # coins, and the step of the goal


@dataclass(frozen=True)
class NoisyRun:
    claim: t.Claim  # in the model, with a recurrence for the directions at each outcome
    model: Model
    coins: int
    time: int

    def checked(self, whole: t.Claim, _: t.Claim, witness: Witness) -> object:
        return checked_witness(whole, self.for_ever(witness))

    def for_ever(self, witness: Witness) -> Witness:
        """With the first members of each sequence, and a formula for the later ones."""
        point = Point(witness, self.claim.hypotheses)
        values: list[tuple[Any, t.Term]] = [
            (name, value)
            for name, value in witness.values
            if getattr(name, "family", None) not in point.recurrences and not _is_noise(name)
        ]
        for family, rule in point.recurrences.items():
            late = max(rule.first + rule.offset, self.coins + 1)
            run = [point.value(family[k])[0][0] for k in range(family.first, late + 3)]
            if any(isinstance(each, reals.Interval) for each in run):
                raise Rejected("the run is not rational")
            if run[-2] == run[-1] != run[-3]:
                late += 1
                run.append(run[-1])
            values += [(family[k], reals.form(each)) for k, each in enumerate(run[:-3], family.first)]
            values.append((t.At(family, INDEX), _geometric(INDEX - late, *run[-3:])))
        return Witness(tuple(values), witness.functions, (), self.model)


def _geometric(steps: t.Term, first: Any, second: Any, third: Any) -> t.Term:
    if third - second == second - first:
        return reals.form(first) + reals.form(second - first) * steps if second != first else reals.form(first)
    if second == first:
        raise Rejected("the run is not geometric")
    ratio = (third - second) / (second - first)
    scale = (second - first) / (ratio - 1)
    return reals.form(first - scale) + reals.form(scale) * reals.form(ratio) ** steps


def _noise(direction: t.Family, step: int, coin: int) -> t.Sym:
    return t.Sym(f"noise {step} {coin} of {direction.name}", direction.size)


def _is_noise(name: t.Node) -> bool:
    return isinstance(name, t.Sym) and name.name.startswith("noise ")


def with_noise(claim: t.Claim) -> Iterator[NoisyRun] | None:
    """None unless the random values are runs, and sequences whose means are stated."""
    hypotheses, runs = t.conjuncts(*claim.hypotheses), random_runs(claim)
    free = [each for each in t.variables(claim) if each.is_random and each not in runs]
    means = {each: _stated_mean(each, hypotheses) for each in free}
    if not runs or not free or None in means.values() or any(map(drawn_variable, hypotheses)):
        return None
    return _runs(claim, means)


def _stated_mean(direction: t.Node, hypotheses: list[t.Prop]) -> t.ForAll | None:
    for stated in hypotheses:
        match prop := stated.statement if isinstance(stated, t.Surely) else stated:
            case t.ForAll(k, t.Rel(t.Expectation(t.At(family, at)), "=")) if family is direction and at is k:
                return prop
    return None


def _runs(claim: t.Claim, means: dict[t.Family, Any]) -> Iterator[NoisyRun]:
    random = [each for each in t.variables(claim) if each.is_random]
    fair = {t.Surely(each) for each in means.values() if each.body.left.given}  # met by how the noise is made
    hypotheses = [each for each in t.conjuncts(*claim.hypotheses) if each not in fair]
    for coins, time in TRIED:
        spend(FOR_A_MODEL)
        outcomes, times = list(product((0, 1), repeat=coins)), {each: t.term(time) for each in steps_of(claim)}
        model = Model((t.ONE / 2,) * 2, tuple((each, tuple(range(coins))) for each in random), (), (), t.ONE)
        with suppress(t.ShapeError):
            stated = [each for faces in outcomes for each in _at_an_outcome(claim, means, faces)]
            stated += [_tossed(each, outcomes[0]) for each in hypotheses]
            stated += [t.Rel(symbol, "=", k) for symbol, k in times.items()]
            goal = _tossed(t.substitute(claim.goal, times), outcomes[0])
            yield NoisyRun(t.Claim(tuple(dict.fromkeys(t.conjuncts(*stated))), goal), model, coins, time)


def _tossed(node: Any, faces: Outcome) -> Any:
    """Much as the kernel's model has it, but quicker in floats: step k knows the first k coins."""
    outcomes = list(product((0, 1), repeat=len(faces)))
    match node:
        case t.Family() if node.is_random:
            return copy_of(node, faces)
        case t.Surely(statement):
            return t.And(tuple(_tossed(statement, each) for each in outcomes))
        case t.ForAll(t.Sym(kind="natural")) if needs_a_model(node):
            return t.And(tuple(_tossed(node.at(t.term(k)), faces) for k in (*range(len(faces) + 1), LATE)))
        case t.Expectation(operand, given):
            places = [u.index for u in t.walk(*given) if isinstance(u, t.At)]
            known = max((int(k.value) for k in places if isinstance(k, t.Num)), default=0)
            alike = [each for each in outcomes if each[:known] == faces[:known]]
            return t.Add(tuple(_tossed(operand, each) for each in alike)) / len(alike)
    return node.map(lambda part: _tossed(part, faces))


def _at_an_outcome(claim: t.Claim, means: dict[t.Family, Any], faces: Outcome) -> Iterator[t.Prop]:
    here = {each: copy_of(each, faces) for each in claim.free if each.is_random}
    for family, rule in random_runs(claim).items():
        for k in range(family.first, rule.first + rule.offset) if any(faces) else ():
            yield t.Rel(here[family][k], "=", copy_of(family, (0,) * len(faces))[k])
    for direction, stated in means.items():
        time, mean, is_fair = stated.symbol, stated.body.right, bool(stated.body.left.given)
        mean = mean.operand if isinstance(mean, t.Expectation) else mean
        cases = []
        for step in range(len(faces)):
            coins = [step] if is_fair else range(step + 1)
            noise = t.Add(tuple((1 - 2 * faces[coin]) * _noise(direction, step, coin) for coin in coins))
            cases.append((t.rel(time, "=", direction.first + step), noise))
        body = t.substitute(mean, here) + t.Cases((*cases, (t.TRUE, t.zero(direction.size))))
        yield t.Recurrence(time, here[direction][time], body, direction.first)
