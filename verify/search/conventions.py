"""What a proof takes for granted, or may not, for the reason of a result to spell out."""

from collections.abc import Iterator
from contextlib import suppress

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.grants import MEANS, Grants
from verify.kernel.proof.hypotheses import as_meant, conditions_of
from verify.kernel.proof.rules import taken_to_have_values
from verify.kernel.proof.tails import proviso
from verify.search.budget import within
from verify.terms.printing.text import text

FOR_CONVERGENCE = 100_000  # steps


def conventions(claim: t.Claim) -> str:
    """Each side condition that a proof may take for granted. Empty if the hypotheses state as much."""
    unsaid = dict.fromkeys(text(as_meant(each)) for each in _unsaid(t.conjuncts(*taken_to_have_values(claim))))
    return f" The notation of its hypotheses is taken to say: {'; '.join(unsaid)}." if unsaid else ""


def exchanges(granted: Grants) -> str:
    """What a proof may have moved inside its means and integrals."""
    limits = [each for each in granted if isinstance(each, t.Limit)]
    moved = {
        "a derivative": any(isinstance(each, t.Grad | t.Hess | t.Has) for each in granted),
        "a limit": any(isinstance(u, MEANS) and each.variable in u.free for each in limits for u in t.walk(each.body)),
    }
    words = " or ".join(filter(moved.get, moved))
    return f" They are taken to be regular enough for {words} to move inside them." if words else ""


def provided(further: Grants) -> str:
    return f" That is so {proviso(further)}." if further else ""


def unshown_convergence(claim: t.Claim) -> str:
    """Names the first mean or integral in it that the kernel neither shows nor takes to converge, if there is one."""
    stated = t.conjuncts(*claim.hypotheses)

    def first() -> t.Converges | None:
        with suppress(Rejected):  # a term that the kernel cannot work with has no known conditions
            needs = [each for prop in (*stated, claim.goal) for each in (*conditions_of(prop), prop)]
            wanted = [each for each in needs if isinstance(each, t.Converges)]
            known = Context(tuple(each for each in stated if wanted and each not in wanted))
            return next((each for each in wanted if not known.evident(each)), None)
        return None

    found = within(FOR_CONVERGENCE, first)
    return f"{text(found.operand)} is not shown to converge" if found is not None else ""


def _unsaid(waiting: list[t.Prop]) -> Iterator[t.Prop]:
    """A context takes its terms to have values, so a hypothesis joins it only after its own side conditions."""
    known = Context()
    while waiting:
        ready = [each for each in waiting if not known.missing(each)]
        if not ready:
            ready = [min(waiting, key=lambda each: len(known.missing(each)))]
            for condition in known.missing(ready[0]):
                if not known.evident(condition):
                    yield condition
                    known = known.assume(condition)
        known = known.assume(*ready)
        waiting = [each for each in waiting if each not in ready]
