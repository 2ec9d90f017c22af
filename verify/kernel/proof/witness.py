"""Check a witness against a claim: every hypothesis certainly holds there, and the goal certainly does not."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeVar

from verify import terms as t
from verify.kernel.algebra.rational import indices_in
from verify.kernel.evidence import Rejected, Witness
from verify.kernel.exact.grids import Grid
from verify.kernel.exact.reals import Undecided, Undefined
from verify.kernel.meaning.point import PRECISIONS, Point
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.extension import check_operator, check_set
from verify.kernel.proof.hypotheses import check_hypotheses, conditions_of, is_taken_to_exist
from verify.kernel.proof.interpolation import check_samples
from verify.kernel.proof.models import in_model
from verify.kernel.proof.planes import met_by_planes
from verify.kernel.proof.recurrences import check_recurrences
from verify.kernel.proof.tails import needs_a_grant
from verify.kernel.theory import opened
from verify.kernel.theory.probability.laws import record_of
from verify.kernel.theory.probability.refusals import check_use_of_chance
from verify.kernel.theory.table import notion_of
from verify.terms.printing.text import text

T = TypeVar("T")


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
    _refuse_unknown_notions(claim.goal)
    check_use_of_chance(claim)
    claim = opened(claim) if witness.model is None else in_model(claim, witness.model)
    return _with_rising_precision(claim, witness, lambda point: _finding(point, claim.goal))


def check_instance(claim: t.Claim, witness: Witness) -> None:
    """Raises `Rejected` unless every hypothesis holds at the witness."""
    check_use_of_chance(claim)
    claim = claim if witness.model is None else in_model(claim.replace(goal=t.FALSE), witness.model)
    _with_rising_precision(claim, witness, lambda point: None)


@lru_cache(maxsize=16)
def _refuse_unknown_notions(goal: t.Prop) -> None:
    """Evaluation may pass over a part, and the name of a notion prints as it is."""
    for each in t.walk(goal):
        if isinstance(each, t.Is | t.Has | t.Predicate):
            notion_of(each)
        elif isinstance(each, t.Law):
            record_of(each)


def _with_rising_precision(claim: t.Claim, witness: Witness, ask: Callable[[Point], T]) -> T:
    hypotheses = t.conjuncts(*claim.hypotheses)

    def attempt(bits: int) -> T:
        try:
            if indices_in((claim, witness)):  # the algebra takes such a symbol to be an index, and so at least 1
                raise Rejected("names that start with # are reserved")
            point = Point(witness, hypotheses, bits)
            for name, _ in witness.values:
                if isinstance(name, t.Sym):
                    point.value(name)  # its shape and kind, even if nothing reads it
            _check_functions(point, hypotheses)
            _check_proofs(point, witness)
            answer = ask(point)  # most false leads end here, before the costlier hypotheses
            met = check_hypotheses(point, hypotheses, [prop for prop, _ in witness.proofs])
            check_recurrences(point, witness, met)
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
        if not f.is_variable:
            raise Rejected("a witness gives a whole function, and not a section of it")
        if isinstance(f, t.Region):
            if isinstance(given, t.Definition):
                raise Rejected("a set is given by a table")
            point.known.update(dict.fromkeys(check_set(point, f, hypotheses), True))
        elif isinstance(given, t.Definition):
            sizes = [[*map(point.size, shapes)] for shapes in ([z.shape for z in given.params], f.arguments)]
            is_real = all(z.kind == "real" for z in given.params[f.first is not None :])
            if sizes[0] != sizes[1] or not is_real or not (_is_plainly_total(f, given) or point.truth(_is_total(f))):
                raise Rejected(f"the formula for {text(f)} does not have a value at every point")
        elif getattr(f, "leading", ()):
            raise Rejected("a table holds a function of one argument")
        else:
            check = check_samples if f.codomain == t.SCALAR else check_operator
            point.known.update(dict.fromkeys(check(point, f, hypotheses), True))
            if f.codomain == t.SCALAR:
                point.known.update(dict.fromkeys(met_by_planes(point, f, given, hypotheses), True))


def _is_plainly_total(f: t.Function, formula: t.Definition) -> bool:
    """Evaluation can't go through an endless family of functions."""
    is_of_numbers = f.first is not None and f.codomain == formula.body.shape == t.SCALAR
    return is_of_numbers and formula.params[0].kind == "integer" and not (formula.free or conditions_of(formula.body))


def _is_total(f: t.Function) -> t.Prop:
    indexed = f.first is not None
    points = tuple(t.fresh(t.Sym(f"z_{k}", shape), f) for k, shape in enumerate(f.arguments[indexed:]))

    def at_all(*index: t.Term) -> t.Prop:
        return t.for_all(points, t.Rel(t.applied(f, *index, *points), "=", t.applied(f, *index, *points)))

    return t.over_members(f, at_all) if indexed else at_all()


def _check_proofs(point: Point, witness: Witness) -> None:
    for prop, proof in witness.proofs:
        special = t.Claim((), witness.put_into(prop))
        if is_taken_to_exist(special.goal) or needs_a_grant(special, proof, check_proof(special, proof).granted):
            raise Rejected("a proof at a witness takes a mean or an integral to exist")
        point.known[prop] = True
        if isinstance(prop, t.Rel) or (isinstance(prop, t.Not) and isinstance(prop.operand, t.Tends)):
            point.known[t.negation(prop)] = False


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
