"""Check a witness against a claim: every hypothesis certainly holds there, and the goal certainly does not."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeVar

from verify import terms as t
from verify.kernel.evidence import Rejected, Witness
from verify.kernel.exact.grids import Grid
from verify.kernel.exact.reals import Undecided, Undefined
from verify.kernel.meaning.evaluate import PRECISIONS, Point
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.interpolation import check_samples
from verify.terms.printing.text import text

T = TypeVar("T")
STEPS_AHEAD = 2  # a recurrence must not break off this soon after the last member that is used


class Holds(Rejected):
    """The goal is true at the witness."""


class TooClose(Undecided):
    """The sides of the goal agree as far as they can be computed."""


@dataclass(frozen=True)
class Finding:
    verdict: Literal["refuted", "ill-posed"]
    reason: str
    left: Grid | None = None  # the sides, where the goal is a relation and they have values
    right: Grid | None = None


def check_witness(claim: t.Claim, witness: Witness) -> Finding:
    """Raises `Rejected` unless the witness shows that the claim is false, or that its goal has no value."""
    claim = t.opened(claim)
    return _with_rising_precision(claim, witness, lambda point: _finding(point, claim.goal))


def check_instance(claim: t.Claim, witness: Witness) -> None:
    """Raises `Rejected` unless every hypothesis holds at the witness."""
    _with_rising_precision(claim, witness, lambda point: None)


def at_witness(prop: t.Prop, witness: Witness) -> t.Prop:
    """What an entry of `Witness.proofs` has to prove: the statement with symbols and formulas put in."""
    given = [pair for pair in witness.values if isinstance(pair[0], t.Sym)]
    formulas = [pair for pair in witness.functions if isinstance(pair[1], t.Definition)]
    counts = {name: value for name, value in given if isinstance(name, t.Sym) and name.kind == "count"}
    return t.substitute(prop, {name: t.substitute(value, counts) for name, value in (*given, *formulas)})


def _with_rising_precision(claim: t.Claim, witness: Witness, ask: Callable[[Point], T]) -> T:
    hypotheses = t.conjuncts(*claim.hypotheses)

    def attempt(bits: int) -> T:
        try:
            point = Point(witness, hypotheses, bits)
            _check_functions(point, hypotheses)
            _check_proofs(point, witness)
            answer = ask(point)  # most false leads end here, before the costlier hypotheses
            _check_hypotheses(point, hypotheses)
            _check_runs(point)
        except Undefined as error:
            raise Rejected(f"a hypothesis has no value at the witness: {error.args[0]}") from error
        except (t.ShapeError, RecursionError) as error:
            raise Rejected(f"the witness is ill-formed: {error}") from error
        return answer

    for bits in PRECISIONS[:-1]:
        with suppress(Undecided):
            return attempt(bits)
    return attempt(PRECISIONS[-1])


def _check_functions(point: Point, hypotheses: list[t.Prop]) -> None:
    for f, given in point.functions.items():
        if isinstance(given, t.Definition):
            z = t.Sym("z", f.domain)
            if point.size(given.domain) != point.size(f.domain) or not point.truth(t.ForAll(z, t.Rel(f(z), "=", f(z)))):
                raise Rejected(f"the formula for {text(f)} does not have a value at every point")
        else:
            about = [prop for prop in hypotheses if isinstance(prop, t.Has | t.Minimizes) and prop.function is f]
            point.known.update(dict.fromkeys(check_samples(point, f, about), True))


def _check_proofs(point: Point, witness: Witness) -> None:
    for prop, proof in witness.proofs:
        for symbol in prop.free & point.values.keys():
            point.value(symbol)  # its shape and kind
        check_proof(t.Claim((), at_witness(prop, witness)), proof)
        point.known[prop] = True


def _check_hypotheses(point: Point, hypotheses: list[t.Prop]) -> None:
    for prop in hypotheses:
        if prop not in point.recurrences.values() and not (answer := point.truth(prop)):
            fault, verb = (Undecided, "may fail") if answer is None else (Rejected, "fails")
            raise fault(f"a hypothesis {verb} at the witness: {text(prop)}")


def _check_runs(point: Point) -> None:
    for rule, made in [(rule, len(point.runs[family])) for family, rule in point.recurrences.items()]:
        start = rule.first + rule.offset
        if start < rule.sequence.first or any(k >= start for k in point.listed.get(rule.sequence, ())):
            raise Rejected(f"the witness gives a member of {text(rule.sequence)} that its recurrence fixes")
        with suppress(Undecided):  # the run may leave a table, whose function goes on
            point.run(rule, made + STEPS_AHEAD - 1)


def _finding(point: Point, goal: t.Prop) -> Finding:
    def side(term: t.Term) -> Grid | None:
        with suppress(Undecided, Undefined):
            return point.value(term)
        return None

    try:
        answer = point.truth(goal)
    except Undefined as error:
        cause, *place = error.args
        subject = text(place[0]) if place else "a term"
        sides = (side(goal.left), side(goal.right)) if isinstance(goal, t.Rel) else ()
        return Finding("ill-posed", f"{subject} has no value at an allowed point: {cause}.", *sides)
    if answer is None:
        raise TooClose("the goal is not decided at the witness")
    if answer:
        raise Holds("the goal holds at the witness")
    if not isinstance(goal, t.Rel):
        return Finding("refuted", "The statement is false at a point that meets every hypothesis.")
    how = (
        "differ" if goal.op == "=" else "are equal" if point.truth(goal.replace(op="=")) else "are the other way round"
    )
    return Finding("refuted", f"The sides {how} at a point that meets every hypothesis.", *map(side, goal.fields[::2]))
