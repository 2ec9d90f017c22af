"""Decide a claim by its worst case: split it into inequalities, solve each, and let the kernel judge the evidence."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.evidence import Fact, Proof, Rejected, Witness
from verify.kernel.proof.check import check_proof
from verify.kernel.theory import opened
from verify.search.budget import spend
from verify.search.checks import checked_instance, checked_witness
from verify.search.methods import uses_methods
from verify.search.worst_case.certificate import certificates
from verify.search.worst_case.evaluation import NeedsLength, NeedsSign
from verify.search.worst_case.exact import Number
from verify.search.worst_case.examples import Example, on_a_line, with_room
from verify.search.worst_case.forms import CONSTANT
from verify.search.worst_case.giving_up import MOST_POINTS_SEARCHED, GaveUp, Unsupported
from verify.search.worst_case.parameters import Parameters
from verify.search.worst_case.problem import TWO, NeedsCase, Problem
from verify.search.worst_case.relaxation import VIOLATION, Relaxation
from verify.search.worst_case.units import Units
from verify.search.worst_case.witness import witnesses

Evidence: TypeAlias = Proof | Witness | None


@dataclass(frozen=True)
class Outcome:
    """A proof or a witness that the kernel accepted. With neither, `reason` says why, if the search had a try."""

    evidence: Evidence
    reason: str = ""


def examine(claim: t.Claim) -> Outcome:
    if not _has_a_class(t.walk(claim)):
        return Outcome(None)
    search = Search(claim)
    try:
        with _without_collections():
            evidence = search.run()
    except Rejected:  # a term that the kernel does not unfold, such as the derivative of an integral
        return Outcome(None)
    return Outcome(evidence, "" if evidence else search.reason)


@contextmanager
def _without_collections() -> Iterator[None]:
    """A long run makes many small objects that all stay in use, and looking through them would take a third longer."""
    before = gc.get_threshold()
    gc.set_threshold(500_000, *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _has_a_class(nodes: Iterable[t.Node]) -> bool:
    return any(
        isinstance(each, t.SetIs) or (isinstance(each, t.Has | t.OperatorIs) and isinstance(each.function, t.Function))
        for each in nodes
    )


def instance(claim: t.Claim) -> Witness | None:
    """A point that meets the hypotheses of a claim about a class: everything at zero, or else what a program finds."""
    claim = plain(claim.replace(goal=t.rel(1, "<=", 0)))
    if not _has_a_class(claim.hypotheses):
        return None
    with suppress(Unsupported, GaveUp, RecursionError, OverflowError):
        parameters = Parameters.of(claim)
        for values in islice(parameters.instances(), 2):
            problem = Problem(claim, values, parameters.scalar_points, may_be_empty=True)
            for witness in witnesses(claim, problem, Example([{}], {CONSTANT: mpq(1)})):
                with suppress(Rejected):
                    checked_instance(claim, witness)
                    return witness
    found = Search(claim).run() if uses_methods(claim) else None
    return found if isinstance(found, Witness) else None


def is_fixed(claim: t.Claim) -> bool:
    """Whether the claim is about a function class, with no parameter but scales: one program then decides it."""
    claim = opened(plain(claim))
    if not _has_a_class(claim.hypotheses):
        return False
    parameters = Parameters.of(claim)
    return claim.goal.free.isdisjoint(parameters.integers) and len(parameters.units().scales) == len(parameters.reals)


def plain(claim: t.Claim) -> t.Claim:
    return t.Claim(tuple(t.conjuncts(*claim.hypotheses)), claim.goal)


def _assuming(claim: t.Claim, *props: t.Prop, goal: t.Prop | None = None) -> t.Claim:
    return t.Claim((*claim.hypotheses, *t.conjuncts(*props)), claim.goal if goal is None else goal)


def _joined(rule: str, args: tuple[t.Node, ...], parts: Iterable[Evidence]) -> Evidence:
    """The first witness against a part, or else the proof made of proofs of all the parts."""
    found = []
    for part in parts:
        if isinstance(part, Witness):
            return part
        found.append(part)
    proofs = tuple(part for part in found if part is not None)
    return Proof(rule, args, proofs) if len(proofs) == len(found) else None


class Search:
    """Witnesses are checked against `target`, of which the claim must be a special case."""

    def __init__(self, claim: t.Claim, target: t.Claim | None = None) -> None:
        self.claim, self.target = claim, target or claim
        self.reason = ""
        self.points = 0
        self.checked: dict[Proof, t.Claim] = {}

    def run(self) -> Evidence:
        try:
            evidence = self._split(plain(self.claim))
        except GaveUp as error:
            self.reason = str(error)
            return None
        except (RecursionError, OverflowError):  # a recurrence that needs its own member; numbers past the floats
            return None
        return None if isinstance(evidence, Proof) and not self._proves(evidence, self.claim) else evidence

    def _proves(self, proof: Proof, claim: t.Claim) -> bool:
        if self.checked.get(proof) is not claim:
            try:
                check_proof(claim, proof)
            except Rejected:
                return False
            self.checked[proof] = claim
        return True

    def _split(self, claim: t.Claim, lengths: tuple[t.Term, ...] = ()) -> Evidence:
        parts: list[t.Claim]
        match goal := claim.goal:
            case t.Rel(_, "<" | "<=" | ">" | ">="):
                return self._with_lengths(claim, lengths)
            case t.Rel(left, "=", right) if left.is_scalar:
                sides = [t.Rel(left, "<=", right), t.Rel(left, ">=", right)]
                rest = Proof("use", (Fact("antisymmetry", (left, right)),), (Proof("evident"),))
                both = self._split(_assuming(claim, goal=t.And(tuple(sides))))
                return _joined("have", (t.And(tuple(sides)),), (both, rest))
            case t.Implies(premise, conclusion):
                parts = [_assuming(claim, premise, goal=conclusion)]
            case t.And(each):
                parts = [_assuming(claim, *each[:k], goal=part) for k, part in enumerate(each)]
            case t.ForAll(symbol):
                parts = [_assuming(claim, goal=goal.at(t.fresh(symbol, claim)))]
            case _:
                return None
        return _joined("split", (), map(self._split, parts))

    def _with_lengths(self, claim: t.Claim, lengths: tuple[t.Term, ...]) -> Evidence:
        """A norm that is not compared as a square is either positive, and then a parameter, or zero."""
        try:
            return self._inequality(claim, lengths)
        except NeedsLength as need:
            norm = need.norm
        positive = t.rel(norm, ">", 0)
        if not isinstance(norm, t.Norm) or not {positive, t.negation(positive)}.isdisjoint(claim.hypotheses):
            return None

        def at_zero() -> Evidence:
            match inside := norm.operand:
                case t.Add((a, t.Neg(b))):
                    pass
                case _:
                    a, b = inside, t.zero(inside.shape)
            rest = self._split(_assuming(claim, t.negation(positive), t.Rel(a, "=", b)), lengths)
            equal = _joined("use", (Fact("zero distance", (a, b)),), [rest])
            return _joined("use", (Fact("power of larger", (norm, t.ZERO, TWO)),), [equal])

        cases: list[Callable[[], Evidence]] = [
            lambda: self._split(_assuming(claim, positive), (*lengths, norm)),
            at_zero,
        ]
        return _joined("cases", (Fact("excluded middle", (positive,)),), (case() for case in cases))

    def _inequality(self, claim: t.Claim, lengths: tuple[t.Term, ...]) -> Evidence:
        parameters = Parameters.of(claim, lengths)
        units, ones = parameters.units(), dict.fromkeys(parameters.reals, mpq(1))
        general = len(units.scales) == len(ones)
        if general and (evidence := self._at(claim, parameters, ones, units)):
            return evidence
        for values in parameters.instances():
            if self.points > MOST_POINTS_SEARCHED:
                break
            if not (general and values == ones) and isinstance(found := self._at(claim, parameters, values), Witness):
                return found
        return None

    def _at(
        self, claim: t.Claim, parameters: Parameters, values: Mapping[t.Term, Number], units: Units | None = None
    ) -> Evidence:
        """A witness at these values; or, given their units, a proof for all values."""
        spend(200)
        try:
            problem = Problem(claim, values, parameters.scalar_points)
        except NeedsSign as need:
            sign = t.rel(need.inside, ">=", 0)
            source, cases = Fact("excluded middle", (sign,)), [sign, t.negation(sign)]
        except NeedsCase as need:
            u, _, parts, _ = need.extreme
            source, cases = Fact("extremum attained", (u,)), [t.Rel(u, "=", part) for part, _ in parts]
        except NeedsLength:
            raise
        except Unsupported:
            self.points += 10
            return None
        else:
            spend(50 * len(problem.kept))
            self.points += 4 + len(problem.kept) ** 2 // 8
            refutable = values.keys() >= set(parameters.integers) and parameters.allow(values)
            return self._solve(problem, units, refutable)
        return _joined("cases", (source,), (self._at(_assuming(claim, c), parameters, values, units) for c in cases))

    def _solve(self, problem: Problem, units: Units | None, refutable: bool) -> Evidence:
        relaxation = Relaxation(problem)
        strict = problem.relation.op in ("<", ">")
        try:
            for solution in relaxation.solutions():
                noise = max(VIOLATION, 10 * solution.optimum.error)
                if units and solution.value > -noise:
                    for proof in certificates(relaxation, solution, units):
                        spend(len(problem.kept) ** 3 // 5 + 50 * len(solution.constraints))
                        if self._proves(proof, problem.claim):
                            return proof
                if refutable and solution.value < noise and (solution.value < -noise or units or strict):
                    if found := self._refutation(problem, on_a_line(relaxation, solution)):
                        return found
                    if solution.value < -noise and solution.complete:
                        found = self._refutation(problem, with_room(relaxation, solution))
                        if not found:
                            self.reason = (
                                "The worst-case program gives no proof, and none of its examples was confirmed."
                            )
                        return found
                if not units and solution.value > -noise:
                    return None
        except GaveUp as error:
            self.reason = str(error)
            return None
        if solution.value > -noise:
            self.reason = "The solver finds no worst case that breaks the claim, but its proof could not be made exact."
        return None

    def _refutation(self, problem: Problem, examples: Iterable[Example]) -> Witness | None:
        for example in examples:
            spend(10 * len(problem.kept) ** 2)
            if all(each.form.at(example.axes, example.scalars) >= 0 for each in problem.constraints):
                for witness in witnesses(self.target, problem, example):
                    with suppress(Rejected):
                        if checked_witness(self.target, witness).verdict == "refuted":
                            return witness
        return None
