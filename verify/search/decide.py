"""From a claim to its result. Searches propose evidence; the verdict is what the kernel makes of it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import Any

from verify.claims.least import claim_at, room_below
from verify.claims.obligation import Hints, Obligation, Verdict
from verify.claims.options import Options
from verify.claims.result import Result, result_of
from verify.kernel.evidence import Proof, Rejected, Witness
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.witness import check_witness
from verify.search.prove import find_proof
from verify.terms import FALSE, Claim, Recurrence, Sym

Evidence = Proof | Witness | None
USABLE_SHARE = 0.8  # of the timeout, at which the claim's process is stopped
GLANCE, FIRST_TRY, LAST_TRY, SUGGESTING = 2.0, 5.0, 12.0, 4.0  # seconds
BESIDE = "It fails in general, but seems to hold under the condition in the prose beside it; `assume` that."
FOR_A_SUBGOAL = 3_000  # array operations
REMEMBERED = (
    *("suggestion", "suggestion_note", "suggestion_certificate", "best_constant", "lower_witness"),
    *("shown", "sympy", "slack", "trials", "closest", "plots"),
)


def decide(
    obligation: Obligation, lemmas: Mapping[str, Result], options: Options, earlier: Result | None = None
) -> Result:
    """`earlier` is a stored result. Its evidence is checked again, and the kernel raises if it does not fit."""
    started = monotonic()
    if obligation.settled or obligation.claim is None:
        return result_of(obligation, obligation.settled or "open", obligation.reason)
    inquiry = Inquiry(obligation, obligation.claim, lemmas, options, started + USABLE_SHARE * options.timeout)
    result = inquiry.afresh() if earlier is None or inquiry.weak_lemma else inquiry.again(earlier)
    if obligation.origin == "module" and result.verdict == "proved" and result.sympy is None:
        from verify.search.second_opinion import with_second_opinion

        result = with_second_opinion(result)
    return replace(result, seconds=monotonic() - started, search_seconds=inquiry.search_seconds)


@dataclass
class Inquiry:
    obligation: Obligation
    claim: Claim
    lemmas: Mapping[str, Result]
    options: Options
    deadline: float
    search_seconds: float = 0.0
    obstacles: list[str] = field(default_factory=list)

    def within(self, seconds: float) -> float:
        return max(min(seconds, self.deadline - monotonic()), 0)

    @property
    def weak_lemma(self) -> Result | None:
        used = [self.lemmas[use.lemma.id] for use in self.obligation.hints.lemmas]
        weak = [lemma for lemma in used if lemma.verdict != "proved" or lemma.erratum]
        return min(weak, key=lambda lemma: lemma.verdict == "tested", default=None)

    def afresh(self) -> Result:
        if self.obligation.least is not None:
            return self._least(self.obligation.least)
        if self.obligation.unless_proved:
            return self._perhaps_a_condition()
        evidence = next((found for attempt in self._attempts() if self.within(1) and (found := attempt())), None)
        if isinstance(evidence, Witness):
            return self._explained(evidence)
        return self._stressed(self._unsettled() if evidence is None else self._if_satisfiable(evidence))

    def again(self, earlier: Result) -> Result:
        if earlier.best_constant and earlier.lower_witness and (constant := self.obligation.least):
            lower, upper = earlier.best_constant
            if check_witness(room_below(self.claim, constant, lower), earlier.lower_witness).verdict != "refuted":
                raise Rejected("the lower end of the best constant is not confirmed")
            self.claim = claim_at(self.claim, constant, upper)
        if earlier.suggestion is not None:
            check_proof(earlier.suggestion, earlier.suggestion_certificate or Proof("none"))
        if earlier.witness is not None:
            result = self._caught(earlier.witness)
        else:
            result = (self._proved if earlier.verdict == "proved" else self._contradictory)(earlier.certificate)
        return replace(result, **{name: getattr(earlier, name) for name in REMEMBERED})

    def _attempts(self) -> Iterator[Callable[[], Evidence]]:
        from verify.search.worst_case import is_fixed

        fixed = is_fixed(self.claim) and not self.obligation.hints.lemmas
        if fixed and any(isinstance(each, Recurrence) for each in self.claim.hypotheses):
            yield self._worst_case
            fixed = False
        yield lambda: self._witness(thorough=False)
        if self.obligation.erratum:
            yield from (lambda: self._witness(thorough=True), self._worst_case)
        yield lambda: self._proof(GLANCE, effort=0)
        yield from [self._worst_case] * fixed
        yield lambda: self._proof(FIRST_TRY, effort=1)
        if self.obligation.origin == "module":
            yield lambda: self._proof(self.options.timeout / 2)
        yield from (self._worst_case, lambda: self._witness(thorough=True))
        if self.obligation.origin != "module":
            yield lambda: self._proof(LAST_TRY)

    def _proof(self, seconds: float, effort: int = 3, claim: Claim | None = None) -> Proof | None:
        started, hints = monotonic(), Hints() if claim is not None and claim.goal is FALSE else self.obligation.hints
        proof = (
            None
            if self.weak_lemma
            else find_proof(claim or self.claim, hints, self.within(seconds), effort, _counterexample)
        )
        self.search_seconds += monotonic() - started
        return proof

    def _witness(self, *, thorough: bool, claim: Claim | None = None) -> Witness | None:
        from verify.search.stress import find_witness

        example, prove = self.obligation.hints.example, _quick_proof if thorough else None
        return find_witness(claim or self.claim, self.options.seed, example=example, thorough=thorough, prove=prove)

    def _worst_case(self) -> Evidence:
        from verify.search.worst_case import examine

        if self.obstacles:
            return None
        started, outcome = monotonic(), examine(self.claim, self.within(self.options.timeout / 2))
        self.search_seconds += monotonic() - started
        self.obstacles.append(outcome.reason)
        return None if self.weak_lemma and isinstance(outcome.evidence, Proof) else outcome.evidence

    def _result(self, verdict: Verdict, reason: str, **fields: Any) -> Result:
        return replace(result_of(self.obligation, verdict, reason), claim=self.claim, **fields)

    def _proved(self, proof: Proof | None) -> Result:
        usable = {name: lemma.claim for name, lemma in self.lemmas.items() if lemma.verdict == "proved" and lemma.claim}
        basis = check_proof(self.claim, proof or Proof("none"), usable)
        reason = "The kernel accepted a certificate."
        return self._result("proved", reason, certificate=proof, facts=basis.facts, lemmas=basis.lemmas)

    def _contradictory(self, proof: Proof | None) -> Result:
        basis = check_proof(self.claim.replace(goal=FALSE), proof or Proof("none"))
        reason = "The hypotheses contradict each other, so nothing is claimed: drop or weaken one of them."
        return self._result("ill-posed", reason, certificate=proof, facts=basis.facts)

    def _caught(self, witness: Witness) -> Result:
        finding = check_witness(self.claim, witness)
        return self._result(finding.verdict, finding.reason, witness=witness)

    def _without_instance(self) -> Result | None:
        """Anything follows from hypotheses that nothing meets, so a proof counts only once something meets them."""
        from verify.search.stress import has_instance

        if has_instance(self.claim, self.options.seed, _quick_proof):
            return None
        if (proof := self._proof(FIRST_TRY, claim=self.claim.replace(goal=FALSE))) is not None:
            return self._contradictory(proof)
        return self._result("open", "No values were found that meet the hypotheses; they may contradict each other.")

    def _if_satisfiable(self, proof: Proof) -> Result:
        return self._without_instance() or self._proved(proof)

    def _unsettled(self) -> Result:
        if (lemma := self.weak_lemma) is not None:
            reason = f"It rests on {lemma.id}, which is {'an erratum' if lemma.erratum else lemma.verdict}"
            return self._result("tested" if lemma.verdict == "tested" else "open", reason, lemmas=(lemma.id,))
        reason = "; ".join(
            ["No proof was found" if self.within(1) else "The search ran out of time", *filter(None, self.obstacles)]
        )
        return self._without_instance() or self._result("tested", reason.rstrip("."))

    def _stressed(self, result: Result) -> Result:
        """`tested` comes in as a hope, and stays only if the trials bear it out."""
        if result.verdict == "ill-posed" or not (self.options.examples and self.within(1)):
            hope = result.verdict == "tested"
            return (
                replace(result, verdict="open", reason=f"{result.reason}, and no trial was run.")
                if hope
                else self._with_slack(result)
            )
        from verify.search.stress import stress

        trials = stress(self.claim, self.options)
        if trials.witness is not None:
            return replace(self._explained(trials.witness), inconsistent=result.verdict == "proved")
        result = replace(result, trials=trials.count, closest=trials.closest, plots=trials.plots)
        if result.verdict != "tested":
            return self._with_slack(result)
        if trials.doubts or not trials.count:
            why = (
                "trials failed in floating point where the kernel could not confirm it"
                if trials.doubts
                else "no trial met the hypotheses"
            )
            return replace(result, verdict="open", reason=f"{result.reason}, and {why}.")
        return replace(result, reason=f"{result.reason}, and {trials.count:,} trials gave no counterexample.")

    def _with_slack(self, result: Result) -> Result:
        from verify.search.worst_case import slack

        is_rate = result.verdict == "proved" and any(isinstance(each, Recurrence) for each in self.claim.hypotheses)
        loose = is_rate and self.options.examples and (result.closest is None or result.closest > 0.01)
        return replace(result, slack=slack(self.claim, self.within(GLANCE))) if loose else result

    def _explained(self, witness: Witness) -> Result:
        from verify.search.stress import show, witness_plot
        from verify.search.suggest import suggestion

        if self._holds_as_the_prose_has_it():
            return self._result("open", BESIDE)
        plot = witness_plot(self.claim, witness)
        result = replace(self._caught(witness), shown=show(self.claim, witness), plots=(plot,) if plot else ())
        has_repair = self.obligation.erratum and self.obligation.origin == "module"
        with suppress(Rejected):
            if not has_repair and (found := suggestion(self.claim, witness, self.within(SUGGESTING))):
                return replace(
                    result, suggestion=found.claim, suggestion_note=found.note, suggestion_certificate=found.proof
                )
        return result

    def _holds_as_the_prose_has_it(self) -> bool:
        from verify.search.stress import has_instance

        narrower = self.obligation.narrower
        if narrower is None or any(self._witness(thorough=each, claim=narrower) for each in (False, True)):
            return False
        return has_instance(narrower, self.options.seed)

    def _perhaps_a_condition(self) -> Result:
        proof = None if self._witness(thorough=False) else self._proof(GLANCE, effort=1)
        if proof is not None and (result := self._if_satisfiable(proof)).verdict == "proved":
            return self._stressed(result)
        return self._result(self.obligation.unless_proved or "open", self.obligation.reason)

    def _least(self, constant: Sym) -> Result:
        from verify.search.worst_case import least_constant

        found = least_constant(
            self.claim,
            constant,
            self.within(self.options.timeout / 2),
            prove=lambda claim: self._proof(GLANCE, effort=1, claim=claim),
            refute=lambda claim: self._witness(thorough=False, claim=claim),
        )
        if found is None or self.weak_lemma:
            return self._result("open", "No value of the constant was proved to do, or none was shown to be too small.")
        self.claim = found.claim
        result = self._stressed(self._if_satisfiable(found.proof))
        if result.verdict != "proved":
            return result
        return replace(result, best_constant=(found.lower, found.upper), lower_witness=found.witness, slack=None)


def _counterexample(claim: Claim) -> Witness | None:
    from verify.search.stress import find_witness

    return find_witness(claim, work=FOR_A_SUBGOAL)


def _quick_proof(claim: Claim) -> Proof | None:
    return find_proof(claim, seconds=GLANCE, effort=1)
