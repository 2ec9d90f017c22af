"""Certificate search. It may be wrong harmlessly: what it returns has been checked afresh by the kernel."""

from contextlib import suppress
from time import monotonic

from verify.kernel.evidence import Proof, Rejected
from verify.kernel.proof import check_proof
from verify.kernel.rules import first_goal
from verify.prove.hints import with_hints
from verify.prove.search import OutOfTime, Search
from verify.terms import Claim, Hints, ShapeError

MOST_EFFORT = 3


def find_proof(claim: Claim, hints: Hints = Hints(), seconds: float = 10, effort: int = MOST_EFFORT) -> Proof | None:  # noqa: B008
    """The lemmas among the hints are taken as proved. At effort 0, only what needs no guess is tried."""
    from verify.prove.strategy import attack  # brings in numpy

    lemmas = {use.lemma.id: use.lemma.claim for use in hints.lemmas if use.lemma.claim is not None}
    deadline = monotonic() + seconds
    memory: dict[object, Proof | None] = {}
    with suppress(OutOfTime, Rejected, ShapeError, RecursionError):
        goal = first_goal(claim)
        for level in range(min(effort, 1), effort + 1):
            search = Search(attack, lemmas, hints.points, deadline, level, memory=memory)
            if (proof := with_hints(search, goal, hints)) is not None:
                check_proof(claim, proof, lemmas)
                return proof
    return None
