"""The inquiry into one claim. Searches propose evidence; the verdict is what the kernel makes of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from verify.claims.obligation import Obligation, Verdict
from verify.claims.options import Options
from verify.claims.result import ACCEPTED, Result, result_of
from verify.kernel.evidence import Proof, Witness
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.grants import NotGranted
from verify.kernel.proof.least import check_lower_end, claim_at, may_take, may_vary, room_below
from verify.kernel.proof.witness import check_instance, check_witness
from verify.kernel.theory.probability.growth import takes_existence
from verify.kernel.theory.probability.refusals import refusal
from verify.search.conventions import conventions, exchanges, provided, unshown_convergence
from verify.search.schedule import Schedule
from verify.search.set_aside import extends
from verify.terms import FALSE, Claim, Recurrence, Sym
from verify.terms.printing.text import text

if TYPE_CHECKING:
    from verify.search.suggest import Suggestion

BESIDE = "It fails in general, but seems to hold under the condition in the prose beside it; `assume` that."
SPECIAL_CASE = "The kernel accepted a certificate, and yet the claim fails on a run of its method."
TAKEN_TO_EXIST = " The expectations and integrals of unknown laws and functions that it uses are taken to exist."
REMEMBERED = (
    *("suggestion", "suggestion_note", "suggestion_certificate", "suggestion_edit", "holds_if"),
    *("best_constant", "lower_witness", "lower_certificate"),
    *("shown", "sympy", "slack", "trials", "closest", "plots", "steps"),
)


class SetAsideMatters(Exception):
    """A witness was found that may not meet the hypotheses that were set aside."""


def weak_lemma(obligation: Obligation, lemmas: Mapping[str, Result]) -> Result | None:
    used = [lemmas[use.lemma.id] for use in obligation.hints.lemmas]
    weak = [lemma for lemma in used if lemma.verdict != "proved" or lemma.erratum]
    return min(weak, key=lambda lemma: lemma.verdict == "tested", default=None)


def illustrated(result: Result) -> Result:
    from verify.search.stress import show, witness_plot

    assert result.claim is not None and result.witness is not None
    plot = witness_plot(result.claim, result.witness)
    return replace(result, shown=show(result.claim, result.witness), plots=(plot,) if plot else ())


def repaired(result: Result, found: Suggestion | None) -> Result:
    if found is None:
        return result
    result = replace(result, suggestion=found.claim, suggestion_certificate=found.proof)
    return replace(result, suggestion_note=found.note, suggestion_edit=found.edit)


@dataclass
class Inquiry:
    obligation: Obligation
    claim: Claim
    lemmas: Mapping[str, Result]
    options: Options
    schedule: Schedule
    hand_over: Callable[[Result], object]

    def afresh(self) -> Result:
        if (fault := refusal(self.claim)) is not None:
            return self._result("open", f"It has {fault}, which is not supported.")
        if self.obligation.least is not None:
            return self._least(self.obligation.least)
        if self.obligation.unless_proved:
            return self._perhaps_a_condition()
        evidence = self.schedule.evidence(self.claim)
        if isinstance(evidence, Witness):
            return self._explained(evidence)
        return self._stressed(self._unsettled() if evidence is None else self._if_satisfiable(evidence))

    def again(self, earlier: Result) -> Result:
        if earlier.best_constant and (constant := self.obligation.least):
            (lower, upper), witness = earlier.best_constant, earlier.lower_witness or Witness(())
            check_lower_end(self.claim, constant, lower, witness, earlier.lower_certificate)
            self.claim = claim_at(self.claim, constant, upper)
        if earlier.suggestion is not None:
            check_proof(earlier.suggestion, earlier.suggestion_certificate or Proof("none"))
        if earlier.holds_if is not None:
            check_proof(narrower := earlier.holds_if.added_to(self.claim), earlier.holds_if.certificate)
            check_instance(narrower, earlier.holds_if.instance)
        return replace(self._replayed(earlier), **{name: getattr(earlier, name) for name in REMEMBERED})

    def _replayed(self, earlier: Result) -> Result:
        if earlier.witness is not None:
            return self._caught(earlier.witness)
        if earlier.verdict == "proved":
            check_instance(self.claim, instance := earlier.instance or Witness(()))
            return self._proved(earlier.certificate, instance)
        return self._contradictory(earlier.certificate)

    def _result(self, verdict: Verdict, reason: str, **fields: Any) -> Result:
        return replace(result_of(self.obligation, verdict, reason), claim=self.claim, **fields)

    def _proved(self, proof: Proof | None, instance: Witness) -> Result:
        usable = {name: lemma.claim for name, lemma in self.lemmas.items() if lemma.verdict == "proved" and lemma.claim}
        granted = {name: self.lemmas[name].granted for name in usable}
        basis = check_proof(self.claim, proof or Proof("none"), usable, granted)
        used = [self.claim, *filter(None, [proof]), *(usable[name] for name in basis.lemmas)]
        inherited = "".join(self.lemmas[name].reason for name in basis.lemmas)  # what their own proofs took for granted
        reason = ACCEPTED + conventions(self.claim)
        if TAKEN_TO_EXIST in inherited or takes_existence(*used):
            reason += TAKEN_TO_EXIST + exchanges(basis.granted)
        reason += provided(basis.further)
        evidence = {"certificate": proof, "instance": instance, "granted": basis.granted}
        return self._result("proved", reason, facts=basis.facts, lemmas=basis.lemmas, **evidence)

    def _contradictory(self, proof: Proof | None) -> Result:
        basis = check_proof(self.claim.replace(goal=FALSE), proof or Proof("none"))
        reason = "The hypotheses contradict each other, so nothing is claimed: drop or weaken one of them."
        reason += conventions(self.claim) + provided(basis.further)
        return self._result("ill-posed", reason, certificate=proof, facts=basis.facts)

    def _caught(self, witness: Witness) -> Result:
        finding = check_witness(self.claim, witness)
        return self._result(finding.verdict, finding.reason, witness=witness)

    def _without_instance(self) -> Result:
        if (proof := self.schedule.contradiction(self.claim)) is not None:
            return self._contradictory(proof)
        if doubt := unshown_convergence(self.claim):
            return self._result("open", f"{doubt}.")
        reason = "No values were found that meet the hypotheses; they may contradict each other"
        stopped = f", and the search ran {self.schedule.out_of_budget}" * self.schedule.budget.instance.cut_short
        return self._result("open", f"{reason}{stopped}.")

    def _if_satisfiable(self, proof: Proof) -> Result:
        """Anything follows from hypotheses that nothing meets, so a proof counts only once something meets them."""
        instance = self.schedule.instance(self.claim)
        try:
            return self._without_instance() if instance is None else self._proved(proof, instance)
        except NotGranted as error:
            return self._result("open", f"A lemma may not apply: {error}.")

    def _unsettled(self) -> Result:
        if (lemma := weak_lemma(self.obligation, self.lemmas)) is not None:
            reason = f"It rests on {lemma.id}, which is {'an erratum' if lemma.erratum else lemma.verdict}"
            return self._result("tested" if lemma.verdict == "tested" else "open", reason, lemmas=(lemma.id,))
        if self.schedule.instance(self.claim) is None:
            return self._without_instance()
        causes = self.schedule.why_unsettled(), unshown_convergence(self.claim)
        return self._result("tested", "; ".join(filter(None, causes)))

    def _stressed(self, result: Result) -> Result:
        """`tested` comes in as a hope, and stays only if the trials bear it out."""
        if result.verdict == "tested" and not self.options.examples:
            return replace(result, verdict="open", reason=f"{result.reason}, and no trial was run.")
        if result.verdict == "proved":
            self.hand_over(result)
        if result.verdict == "ill-posed" or not self.options.examples:
            return result
        from verify.search.stress import Trials, stress

        share = self.schedule.budget.trials
        trials = share.run(partial(stress, self.claim, self.options)) or Trials()
        if trials.witness is not None:
            return self._explained(trials.witness, inconsistent=result.verdict == "proved")
        result = replace(result, trials=trials.count, closest=trials.closest, plots=trials.plots)
        if trials.special_case_fails and result.verdict == "proved":
            return replace(result, verdict="open", reason=SPECIAL_CASE, inconsistent=True)
        if result.verdict != "tested":
            return result if self.schedule.brief else self._with_slack(result)
        if trials.doubts:
            why = "trials failed in floating point where the kernel could not confirm it"
        elif not trials.count:
            why = f"the trials ran {self.schedule.out_of_budget}" if share.cut_short else "no trial met the hypotheses"
        else:
            return replace(result, reason=f"{result.reason}, and {trials.count:,} trials gave no counterexample.")
        return replace(result, verdict="open", reason=f"{result.reason}, and {why}.")

    def _with_slack(self, result: Result) -> Result:
        from verify.search.worst_case import slack

        is_rate = result.verdict == "proved" and any(isinstance(each, Recurrence) for each in self.claim.hypotheses)
        loose = is_rate and not result.best_constant and (result.closest is None or result.closest > 0.01)
        return replace(result, slack=self.schedule.budget.repair.run(partial(slack, self.claim))) if loose else result

    def _explained(self, witness: Witness, inconsistent: bool = False) -> Result:
        if self._holds_as_the_prose_has_it():
            return self._result("open", BESIDE, inconsistent=inconsistent)
        if not inconsistent:
            self._meet_the_rest(self.claim, witness)
        self.hand_over(result := replace(self._caught(witness), inconsistent=inconsistent))
        self.hand_over(result := illustrated(result))
        if self.obligation.erratum and self.obligation.origin == "module":
            return result  # its repair stands beside it
        result = repaired(result, self.schedule.repair(self.claim, witness))
        likely = self.schedule.likely_hypotheses(self.claim, lacks_value=result.verdict == "ill-posed")
        return replace(result, holds_if=self.schedule.sufficient(self.claim, likely))

    def _meet_the_rest(self, claim: Claim, witness: Witness) -> None:
        if not extends(witness, claim, self.obligation.set_aside, self.schedule):
            raise SetAsideMatters

    def _holds_as_the_prose_has_it(self) -> bool:
        narrower = self.obligation.narrower
        if narrower is None or any(self.schedule.witness(narrower, thorough=each) for each in (False, True)):
            return False
        return self.schedule.instance(narrower) is not None

    def _perhaps_a_condition(self) -> Result:
        proof = None if self.schedule.witness(self.claim) else self.schedule.proof(self.claim)
        if proof is not None and (result := self._if_satisfiable(proof)).verdict == "proved":
            return self._stressed(result)
        return self._result(self.obligation.unless_proved or "open", self.obligation.reason)

    def _least(self, constant: Sym) -> Result:
        if not may_vary(self.claim, constant):
            return self._result("open", f"The constant {text(constant)} must be a number in the bound, and not a size.")
        found = self.schedule.least(self.claim, constant) if self.schedule.may_prove else None
        if found is None:
            return self._no_constant(constant, "No value was proved to do, or none was shown to be too small")
        if not may_take(constant, found.upper):
            return self._result("open", f"{found.upper} will do, but {text(constant)} can't be that; declare it real.")
        if (proof := self.schedule.none_smaller(self.claim, constant, found)) is None:
            return self._no_constant(
                constant, f"{found.upper} will do, but the values far below were not all ruled out"
            )
        check_lower_end(self.claim, constant, found.lower, found.witness, proof)
        self._meet_the_rest(room_below(self.claim, constant, found.lower), found.witness)
        self.claim = found.claim
        result = self._if_satisfiable(found.proof)
        if result.verdict == "proved":
            ends = found.lower, found.upper
            result = replace(result, best_constant=ends, lower_witness=found.witness, lower_certificate=proof)
        return self._stressed(result)

    def _no_constant(self, constant: Sym, reason: str) -> Result:
        budget = self.schedule.budget
        if budget.proof.cut_short or budget.worst_case.cut_short:
            return self._result("open", f"{reason}; the search ran {self.schedule.out_of_budget}.")
        name = text(constant)
        return self._result("open", f"{reason}; if the bound need not grow with {name}, give {name} a range.")
