"""What hypotheses say only by having a value, for the reason of a result to spell out."""

from collections.abc import Iterator

from verify import terms as t
from verify.kernel.meaning.context import Context
from verify.kernel.proof.hypotheses import as_meant
from verify.kernel.proof.rules import taken_to_have_values
from verify.terms.printing.text import text


def conventions(claim: t.Claim) -> str:
    """Each side condition that a proof may take for granted. Empty if the hypotheses state as much."""
    unsaid = dict.fromkeys(text(as_meant(each)) for each in _unsaid(t.conjuncts(*taken_to_have_values(claim))))
    return f" The notation of its hypotheses is taken to say: {'; '.join(unsaid)}." if unsaid else ""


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
