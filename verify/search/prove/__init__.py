"""Certificate search. It may be wrong harmlessly: what it returns has been checked afresh by the kernel."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from verify.claims.obligation import Hints
from verify.kernel.evidence import Proof, Rejected
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.rules import first_goal
from verify.search.budget import algebra_meter
from verify.search.prove.search import Search
from verify.search.prove.tactics.hints import with_hints
from verify.terms import Claim, ShapeError

MOST_EFFORT = 3


def find_proof(
    claim: Claim,
    hints: Hints | None = None,
    efforts: range = range(1, MOST_EFFORT + 1),
    refute: Callable[[Claim], object] = lambda claim: None,
) -> Proof | None:
    """The lemmas among the hints are taken as proved. At effort 0, only what needs no guess is tried.

    `refute` may look for a counterexample to a subgoal. It only saves work.
    """
    from verify.search.prove.strategy import attack

    hints = hints or Hints()
    lemmas = {use.lemma.id: use.lemma.claim for use in hints.lemmas if use.lemma.claim is not None}
    search = Search(attack, lemmas, (), refute, efforts[0])
    with suppress(Rejected, ShapeError, RecursionError):
        goal = first_goal(claim)
        goal.context.ring.meter = algebra_meter()
        search.refuted[tuple(goal.context.hypotheses), goal.prop] = False  # that is for the caller to find out
        for level in efforts:
            if (proof := with_hints(replace(search, effort=level), goal, hints)) is not None:
                check_proof(claim, proof, lemmas, dict.fromkeys(lemmas, ()))  # the verdict checks their grants
                return proof
    return None
