"""The searches on one claim, in their order, each on its own share of the budget."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from verify.claims.obligation import Hints, Obligation
from verify.claims.options import Options
from verify.claims.result import EditKind, Sufficient
from verify.kernel.evidence import Proof, Rejected, Witness
from verify.kernel.proof.least import check_lower_end, none_below
from verify.search.budget import Budget, Share, within
from verify.search.checks import checked_witness
from verify.search.methods import is_run, uses_methods
from verify.search.prove import MOST_EFFORT, find_proof
from verify.search.zero_modulus import by_sign, modulus_that_may_vanish
from verify.terms import FALSE, Claim, Prop, Sym

if TYPE_CHECKING:
    from verify.search.suggest import Suggestion
    from verify.search.worst_case import LeastConstant

Evidence: TypeAlias = Proof | Witness | None
GLANCE, FIRST_TRY, LAST_TRY = 0.1, 0.65, 0.25  # of the share for proofs
NEAR = 0.7  # of what is left for witnesses; the rest is for those far away
FOR_A_SUBGOAL, FOR_A_HYPOTHESIS = 3_000, 100_000  # steps
BRIEF = 0.2  # of the budget, for a link in inferred symbols: a document has hundreds, and few repay a long search
RAISE_IT = "out of budget (--budget {:g} gives it four times as many steps)"


@dataclass
class Schedule:
    obligation: Obligation
    options: Options
    may_prove: bool  # not where a lemma is unproved
    brief: bool = False  # with a part of the budget, and only the searches that are likely to pay
    obstacle: str | None = None  # what the worst-case search met, once it has run
    budget: Budget = field(init=False)

    def __post_init__(self) -> None:
        self.budget = Budget.of(self.options.budget, self.options.examples)
        if self.brief:
            budget = self.budget
            for share in (budget.proof, budget.worst_case, budget.witness, budget.instance, budget.trials):
                share.limit *= BRIEF

    @property
    def out_of_budget(self) -> str:
        return RAISE_IT.format(4 * self.options.budget)

    def evidence(self, claim: Claim) -> Evidence:
        return next(filter(None, (attempt(claim) for attempt in self._attempts(claim))), None)

    def _attempts(self, claim: Claim) -> Iterator[Callable[[Claim], Evidence]]:
        """The cheapest first, and for a known erratum all that might refute it."""
        from verify.search.worst_case import is_fixed

        fixed = is_fixed(claim) and not self.obligation.hints.lemmas
        if fixed and (is_run(claim) or uses_methods(claim)):
            yield self.worst_case
        yield self.witness
        thorough = partial(self.witness, thorough=True)
        yield from (thorough, self.worst_case) if self.obligation.erratum else ()
        yield partial(self.proof, efforts=range(1), part=GLANCE)
        yield from [self.worst_case] * fixed
        if (mu := modulus_that_may_vanish(claim)) is not None:
            yield partial(by_sign, mu=mu, prove=self._proof_of_a_case)
        yield partial(self.proof, part=FIRST_TRY)
        yield self.worst_case
        if self.brief:
            return
        yield from () if self.obligation.erratum else [thorough]
        if not self.budget.proof.cut_short:  # more guessing only adds to what was already too much
            yield partial(self.proof, efforts=range(2, MOST_EFFORT + 1), part=LAST_TRY)

    def proof(self, claim: Claim, efforts: range = range(1, 2), part: float = LAST_TRY) -> Proof | None:
        share, hints = self.budget.proof, self.obligation.hints
        search = partial(find_proof, claim, hints, efforts, counterexample)
        return share.run(search, part * share.limit) if self.may_prove else None

    def _proof_of_a_case(self, claim: Claim) -> Proof | None:
        from verify.search.worst_case import examine

        if (proof := self.proof(claim, range(2), FIRST_TRY / 2)) is not None or not self.may_prove:
            return proof
        outcome = self.budget.worst_case.run(partial(examine, claim), self.budget.worst_case.limit / 2)
        return outcome.evidence if outcome and isinstance(outcome.evidence, Proof) else None

    def witness(self, claim: Claim, *, thorough: bool = False) -> Witness | None:
        from verify.search.stress import far_point, find_witness

        example, prove = self.obligation.hints.example, _quick_proof if thorough else None
        search = partial(find_witness, claim, self.options.seed, example=example, thorough=thorough, prove=prove)
        share = self.budget.witness
        if not thorough or uses_methods(claim):
            return share.run(search)
        near, was_cut_short = share.run(search, NEAR * (share.limit - share.spent)), share.cut_short
        found = near or share.run(partial(far_point, claim, checked_witness))
        share.cut_short |= was_cut_short
        return found

    def worst_case(self, claim: Claim) -> Evidence:
        from verify.search.worst_case import examine

        if self.obstacle is not None:
            return None
        outcome = self.budget.worst_case.run(partial(examine, claim))
        self.obstacle = outcome.reason if outcome else ""
        return outcome.evidence if outcome and (self.may_prove or isinstance(outcome.evidence, Witness)) else None

    def instance(self, claim: Claim) -> Witness | None:
        from verify.search.stress import find_instance
        from verify.search.worst_case import instance

        share = self.budget.instance
        found = share.run(partial(instance, claim), share.limit / 4) if uses_methods(claim) or is_run(claim) else None
        return found or share.run(partial(find_instance, claim, self.options.seed, _quick_proof, share.limit / 2))

    def contradiction(self, claim: Claim) -> Proof | None:
        efforts = range(1, 2 if self.brief else MOST_EFFORT + 1)
        search = partial(find_proof, claim.replace(goal=FALSE), Hints(), efforts, counterexample)
        return self.budget.instance.run(search)

    def least(self, claim: Claim, constant: Sym) -> LeastConstant | None:
        from verify.search.worst_case import least_constant

        search = partial(least_constant, claim, constant, self.proof, self.witness)
        # The proofs at trial values leave a part of their share for `none_smaller`.
        return self.budget.proof.run(lambda: self.budget.worst_case.run(search), FIRST_TRY * self.budget.proof.limit)

    def none_smaller(self, claim: Claim, constant: Sym, found: LeastConstant) -> Proof | None:
        with suppress(Rejected):
            return check_lower_end(claim, constant, found.lower, found.witness, None)
        search = partial(find_proof, none_below(claim, constant, found.lower), refute=counterexample)
        if (proof := self.budget.proof.run(search)) is not None:
            with suppress(Rejected):  # it may take a mean to exist
                return check_lower_end(claim, constant, found.lower, found.witness, proof)
        return None

    def repair(
        self,
        claim: Claim,
        witness: Witness,
        kinds: Collection[EditKind] | None = None,
        claim_of: Callable[[Prop], Claim] | None = None,
    ) -> Suggestion | None:
        from verify.search.suggest import suggestion

        share = self.budget.repair
        with suppress(Rejected):
            return share.run(partial(suggestion, claim, witness, share.limit / 2, kinds, claim_of))
        return None

    def likely_hypotheses(self, claim: Claim, lacks_value: bool) -> list[Prop]:
        from verify.search.suggest import likely_hypotheses

        found: list[Prop] = []
        share = self.budget.hypothesis
        share.run(lambda: found.extend(likely_hypotheses(claim, lacks_value)), share.limit / 2)
        return found

    def sufficient(self, claim: Claim, likely: list[Prop]) -> Sufficient | None:
        from verify.search.suggest import sufficient

        share = self.budget.hypothesis
        with suppress(Rejected):
            return share.run(partial(sufficient, claim, likely, share.limit / 2))
        return None

    def why_unsettled(self) -> str:
        searches: dict[str, Share] = {
            "the search for one": self.budget.proof,
            "the worst-case search": self.budget.worst_case,
            "the search for a counterexample": self.budget.witness,
        }
        stopped = " and ".join(name for name, share in searches.items() if share.cut_short)
        causes = ["No proof was found", stopped and f"{stopped} ran {self.out_of_budget}", self.obstacle]
        return "; ".join(filter(None, causes)).rstrip(".")


def counterexample(claim: Claim) -> Witness | None:
    from verify.search.stress import find_witness

    return find_witness(claim, work=FOR_A_SUBGOAL)


def _quick_proof(claim: Claim) -> Proof | None:
    return within(FOR_A_HYPOTHESIS, partial(find_proof, claim, efforts=range(1, 2)))
