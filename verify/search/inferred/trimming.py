"""The least of the inferred hypotheses that a proof needs."""

from collections.abc import Callable

from verify.kernel.evidence import Proof, Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.hypotheses import mentions
from verify.search.inferred.grounds import related
from verify.terms import Claim, Converges, Distributed, Expectation, Prop

MOST_SEARCHES = 4


def trimmed(
    claim: Claim, proof: Proof, optional: list[Prop], prove: Callable[[Claim], Proof | None]
) -> tuple[Claim, Proof]:
    """First without what the certificate can do without, and then without what another one can. Later ones go first."""
    needed_for_a_value = _behind_doubtful_means(claim)
    optional = [each for each in optional if each not in needed_for_a_value]
    if not optional or _proves(proof, bare := _without(claim, *optional)):
        return (bare if optional else claim), proof
    needed = []
    for prop in reversed(optional):
        if _proves(proof, fewer := _without(claim, prop)):
            claim = fewer
        else:
            needed.append(prop)
    for prop in needed[:MOST_SEARCHES]:
        if (other := prove(fewer := _without(claim, prop))) is not None:
            claim, proof = fewer, other
    return claim, proof


def _behind_doubtful_means(claim: Claim) -> set[Prop]:
    """A mean that its law does not evidently give a value would be taken to have one as soon as the law was gone."""
    means = [each for each in claim.hypotheses if mentions(Converges, each) and mentions(Expectation, each)]
    if not means or not any(mentions(Distributed, each) for each in claim.hypotheses):
        return set()
    context = Context(_without(claim, *means).hypotheses)
    return {prop for each in means if not context.evident(each) for prop in related(each, claim.hypotheses)}


def _without(claim: Claim, *props: Prop) -> Claim:
    return claim.replace(hypotheses=tuple(each for each in claim.hypotheses if each not in props))


def _proves(proof: Proof, claim: Claim) -> bool:
    try:
        check_proof(claim, proof)
    except Rejected:
        return False
    return True
