"""One mutant: its verdict, and what the judge says to it."""

from typing import NamedTuple
from unittest.mock import patch

from benchmarks.judge.verdicts import at_witness, on_instances
from verify.claims.obligation import Obligation
from verify.claims.options import Options
from verify.claims.result import result_of
from verify.kernel.theory import opened
from verify.search.decide import decide

OPTIONS = Options(examples=50, budget=0.25)


class Trial(NamedTuple):
    id: str
    verdict: str
    on_instances: str
    at_witness: str | None

    @property
    def contradicted(self) -> bool:
        return (self.verdict, self.on_instances) == ("proved", "false") or self.at_witness == "survives"

    @property
    def caught(self) -> bool:
        return self.verdict in ("refuted", "ill-posed")


def tried(mutant: Obligation) -> Trial:
    lemmas = {use.lemma.id: result_of(use.lemma, "proved", "") for use in mutant.hints.lemmas}
    with patch("verify.search.suggest.suggestion", return_value=None):  # takes seconds, and decides nothing
        result = decide(mutant, lemmas, OPTIONS)
    witnessed = None if result.witness is None else at_witness(opened(mutant.claim), result.witness)
    # A stress test that overturns a proof has still met a false proof.
    return Trial(
        mutant.id, "proved" if result.inconsistent else result.verdict, on_instances(mutant.claim).opinion, witnessed
    )
