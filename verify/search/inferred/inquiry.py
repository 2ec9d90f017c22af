"""The inquiry into a link with inferred context: a proof says what it used, and a failure must survive each excuse."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from verify.claims.obligation import Inference, Verdict
from verify.claims.result import Result
from verify.kernel.evidence import Proof, Rejected, Witness
from verify.kernel.proof.witness import check_witness
from verify.search.inferred import suspects
from verify.search.inferred.grounds import Grounds, related
from verify.search.inferred.trimming import trimmed
from verify.search.inquiry import Inquiry, illustrated, repaired
from verify.search.schedule import GLANCE, Schedule
from verify.terms import ZERO, Claim, Rel, negation

NEAREST, MOST_PREMISES = 1, 6


@dataclass
class InferredInquiry(Inquiry):
    grounds: Grounds
    witnesses: dict[Claim, Witness | None] = field(default_factory=dict)  # of its other forms, each sought once

    @property
    def inference(self) -> Inference:
        return self.grounds.inference

    def afresh(self) -> Result:
        if line := self.grounds.obstacle:
            return self._result("open", f"it rests on line {line.line}, which is flagged")
        return super().afresh()

    def again(self, earlier: Result) -> Result:
        claim = earlier.least[0] if earlier.least else earlier.claim
        readings = [self.grounds, *(other for other, may_prove in self.grounds.others if may_prove)]
        for grounds in readings if claim else ():
            whole = grounds.under(grounds.premises)
            if claim and claim.goal is whole.goal and set(claim.hypotheses) <= set(whole.hypotheses):
                self.grounds, self.claim = grounds, claim
                return super().again(earlier)
        raise Rejected("the stored result is about another claim")

    def _replayed(self, earlier: Result) -> Result:
        stated = set(self.grounds.claim.hypotheses) - set(self.grounds.has_a_value)
        if earlier.witness is not None and not stated <= set(self.claim.hypotheses):
            raise Rejected("the stored witness was not held to every hypothesis")
        if earlier.witness is not None and self.inference.in_inferred_symbols:
            return self._suspect(earlier.reason, earlier.witness)
        if earlier.holds_if and earlier.witness is None:
            return self._result("open", earlier.reason)
        return super()._replayed(earlier)

    def _result(self, verdict: Verdict, reason: str, **fields: Any) -> Result:
        lines = self.grounds.used_by(self.claim)
        if verdict == "proved" and (taken := [str(each.line) for each in lines if each.unproved]):
            places = f"line {taken[0]}, which is" if len(taken) == 1 else f"lines {', '.join(taken)}, which are"
            reason = f"{reason} It rests on {places} not proved."
        return super()._result(verdict, reason, inferred=lines, **fields)

    def _brief_schedule(self) -> Schedule:
        """Another reading, or the claim with premises, is another claim, and has a budget of its own."""
        return Schedule(self.obligation, self.options, may_prove=True, brief=True)

    def _witness(self, claim: Claim) -> Witness | None:
        if claim not in self.witnesses:
            self.witnesses[claim] = self._brief_schedule().witness(claim)
        return self.witnesses[claim]

    # Proofs

    def _if_satisfiable(self, proof: Proof) -> Result:
        if self.obligation.least is not None:
            return super()._if_satisfiable(proof)
        whole, schedule = self.claim, self._brief_schedule()

        def prove(claim: Claim) -> Proof | None:
            return None if schedule.witness(claim) else schedule.proof(claim, part=GLANCE)

        self.claim, proof = trimmed(whole, proof, self.grounds.undeclared(whole), prove)
        if self.claim is not whole and self._leans_on_a_contradiction(whole):
            return self._result("open", suspects.CONTRADICTORY)
        if self._has_values_only_on_an_edge():
            return self._result("open", suspects.ONLY_AN_EDGE)
        return super()._if_satisfiable(proof)

    def _has_values_only_on_an_edge(self) -> bool:
        """√x = √(-x) holds wherever both sides have a value, and no author means that."""
        values = [each for each in self.claim.hypotheses if each in self.grounds.has_a_value]
        edges = [each for each in values if isinstance(each, Rel) and each.op == ">=" and each.right is ZERO]
        inside = [
            each.replace(op=">") for each in edges if any(getattr(v, "kind", "real") == "real" for v in each.free)
        ]
        roomy = self.claim.replace(hypotheses=(*self.claim.hypotheses, *inside))
        return bool(inside) and self._brief_schedule().instance(roomy) is None

    def _leans_on_a_contradiction(self, whole: Claim) -> bool:
        """Of x > 0 and x < 0, either may be the one that was misread. So may the log x that needs x > 0."""
        near = set().union(*(related(each, whole.hypotheses) for each in self.grounds.undeclared(self.claim)))
        if near <= set(self.grounds.has_a_value):
            return False
        if near <= set(self.claim.hypotheses):
            return False
        claim = whole.replace(hypotheses=tuple(each for each in whole.hypotheses if each in near))
        schedule = self._brief_schedule()
        return schedule.contradiction(claim) is not None

    def _contradictory(self, proof: Proof | None) -> Result:
        whole, optional = self.claim, self.grounds.undeclared(self.claim)
        declared = whole.replace(hypotheses=tuple(each for each in whole.hypotheses if each not in optional))
        if declared is not whole and not self.inference.in_inferred_symbols:
            proof = self._brief_schedule().contradiction(declared)
        if proof is None or self.inference.in_inferred_symbols:
            return self._result("open", suspects.CONTRADICTORY)
        self.claim = declared
        return super()._contradictory(proof)

    def _without_instance(self) -> Result:
        return self._never_has_a_value() or super()._without_instance()

    def _never_has_a_value(self) -> Result | None:
        values, schedule = self.grounds.has_a_value, self._brief_schedule()
        if not values or self.inference.never_suspect or self.obligation.unless_proved:
            return None
        stated = tuple(each for each in self.grounds.claim.hypotheses if each not in values)
        never = (Claim((*stated, *values[:k]), negation(each)) for k, each in enumerate(values))
        if not any(not schedule.witness(each) and schedule.proof(each, part=GLANCE) for each in never):
            return None
        if (witness := schedule.witness(anywhere := self.grounds.claim.replace(hypotheses=stated))) is None:
            return None
        self.claim = anywhere
        return illustrated(self._suspect(suspects.NO_VALUE, witness))

    def _unsettled(self) -> Result:
        return self._proved_otherwise() or super()._unsettled()

    def _stressed(self, result: Result) -> Result:
        return super()._stressed(result) if result.verdict in ("proved", "tested") else result

    def _perhaps_a_condition(self) -> Result:
        result = super()._perhaps_a_condition()
        if result.verdict == "proved" or self.obligation.unless_proved == "given":
            return result
        self.claim = self.grounds.claim
        other = self._proved_otherwise() or self._with_a_wrong_sign()
        return self._stressed(other) if other else result

    def _proved_otherwise(self) -> Result | None:
        """In another reading, or from the earlier steps."""
        first, claim = self.grounds, self.claim
        nearest = first.premises[:MOST_PREMISES]
        attempts = [(other, other.claim) for other, may_prove in first.others if may_prove]
        if (line := first.repeated) is None and nearest and self._witness(first.under(nearest)) is None:
            attempts += [(first, first.under(lines)) for lines in (nearest[:NEAREST], nearest)]
        for self.grounds, self.claim in {each: (grounds, each) for grounds, each in attempts}.values():
            proof = None if self._witness(self.claim) else self._brief_schedule().proof(self.claim)
            if proof and (result := self._if_satisfiable(proof)).verdict == "proved":
                takes_a_step = any(each.unproved for each in result.inferred)
                return (self._with_a_wrong_sign() if takes_a_step else None) or result
        self.grounds, self.claim = first, claim
        return self._result("given", f"it repeats line {line.line}, which is not proved") if line else None

    # Failures

    def _explained(self, witness: Witness, inconsistent: bool = False) -> Result:
        inference = self.inference
        if inconsistent:
            return self._result("open", "A witness was found against a proof.", inconsistent=True)
        if other := self._proved_otherwise():
            return self._stressed(other)
        if excuse := self._excuse():
            return self._let_off(excuse)
        if not all(self._witness(other.claim) for other, _ in self.grounds.others):
            named = None if inference.redefines else self._under_a_natural_hypothesis(witness)
            return named if named and named.holds_if else self._let_off(suspects.OTHER_READING)
        if self.grounds.binding:
            whole = self.grounds.under(self.grounds.binding)
            found = self._witness(whole)
            if not (found or inference.in_inferred_symbols):
                found = self.schedule.witness(whole, thorough=True)
            if found is None:
                return self._let_off(suspects.PREMISES)
            self.claim, witness = whole, found
        return self._perhaps_suspect(witness) if inference.in_inferred_symbols else super()._explained(witness)

    def _excuse(self) -> str:
        from verify.search.inferred.rounding import is_rounded

        guessed = self.inference.in_inferred_symbols
        if guessed and self.inference.never_suspect:
            return self.inference.never_suspect
        if guessed and self.inference.unread:
            return self.inference.unread
        if guessed and not suspects.telling_edits(self.inference, self.claim.goal):
            return suspects.no_sign(self.inference)
        if (guessed or not self.claim.goal.free) and is_rounded(self.claim, self.obligation.source):
            return suspects.ROUNDED
        return ""

    def _under_a_natural_hypothesis(self, witness: Witness) -> Result | None:
        lacks_value = check_witness(self.claim, witness).verdict == "ill-posed"
        if self.inference.one_sided:
            return None
        # Random points seldom meet the equations of earlier steps, so it is also tried without them.
        for claim in dict.fromkeys((self.claim, self.grounds.claim)):
            if likely := self.schedule.likely_hypotheses(claim, lacks_value):
                self.claim = claim
                return self._result("open", suspects.NATURAL, holds_if=self.schedule.sufficient(claim, likely))
        return None

    def _may_hold_as_the_prose_has_it(self) -> bool:
        """Under what the text only may mean, together with a natural hypothesis."""
        stated = set(self.grounds.stated.hypotheses)
        others = (each for each, _ in self.grounds.others if set(each.stated.hypotheses) > stated)
        return any(self._brief_schedule().likely_hypotheses(each.claim, False) for each in others)

    def _let_off(self, reason: str) -> Result:
        self.claim = self.grounds.claim
        if self.inference.redefines:
            return self._result("given", suspects.REDEFINED)
        is_final = reason in (suspects.ROUNDED, suspects.OTHER_READING)
        return (None if is_final else self._with_a_wrong_sign()) or self._result("open", reason)

    def _with_a_wrong_sign(self) -> Result | None:
        """If another sign proves an equation with no step at all, nothing that was left unread explains this one."""
        inference, first, goal = self.inference, self.grounds, self.claim.goal
        is_claimed = inference.in_inferred_symbols and not inference.never_suspect and not inference.redefines
        if not (is_claimed and isinstance(goal, Rel) and goal.op == "="):
            return None
        if not all(self._witness(each.claim) for each in (first, *(other for other, _ in first.others))):
            return None
        for grounds in (first, *(other for other, may_prove in first.others if may_prove)):
            claim, witness = grounds.claim, self._witness(grounds.claim)
            if witness is None or check_witness(claim, witness).verdict == "ill-posed":
                continue
            if found := self._brief_schedule().repair(claim, witness, suspects.SIGN, grounds.claim_of):
                self.grounds, self.claim = grounds, claim
                self._meet_the_rest(claim, witness)
                return repaired(illustrated(self._suspect(suspects.REPAIRED, witness)), found)
        return None

    def _perhaps_suspect(self, witness: Witness) -> Result:
        inference, schedule, claim = self.inference, self.schedule, self.claim
        premises = claim.hypotheses[len(self.grounds.claim.hypotheses) :]
        if excused := self._under_a_natural_hypothesis(witness):
            return excused
        if check_witness(claim, witness).verdict == "ill-posed" or self._holds_as_the_prose_has_it():
            return self._let_off(suspects.NO_SIGN)
        if self._may_hold_as_the_prose_has_it():
            return self._let_off(suspects.NATURAL)
        kinds = suspects.telling_edits(inference, claim.goal)
        found = schedule.repair(claim, witness, kinds, lambda goal: self.grounds.claim_of(goal, *premises))
        in_chain = inference.in_chain and not inference.one_sided and not inference.redefines
        if in_chain and not found and inference.tacit:
            in_chain = self._witness(claim.replace(hypotheses=(*claim.hypotheses, *inference.tacit))) is not None
        if not (found or in_chain):
            return self._let_off(suspects.no_sign(inference))
        self._meet_the_rest(claim, witness)
        return repaired(illustrated(self._suspect(suspects.REPAIRED if found else suspects.IN_CHAIN, witness)), found)

    def _suspect(self, reason: str, witness: Witness) -> Result:
        check_witness(self.claim, witness)
        return self._result("open", reason, witness=witness, suspect=True)
