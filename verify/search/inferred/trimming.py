"""The least of the inferred hypotheses that a proof needs."""

from collections.abc import Callable

from verify.kernel.evidence import Proof, Rejected
from verify.kernel.proof.check import check_proof
from verify.terms import Claim, Prop

MOST_SEARCHES = 4


def trimmed(
    claim: Claim, proof: Proof, optional: list[Prop], prove: Callable[[Claim], Proof | None]
) -> tuple[Claim, Proof]:
    """First without what the certificate can do without, and then without what another one can. Later ones go first."""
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


def _without(claim: Claim, *props: Prop) -> Claim:
    return claim.replace(hypotheses=tuple(each for each in claim.hypotheses if each not in props))


def _proves(proof: Proof, claim: Claim) -> bool:
    try:
        check_proof(claim, proof)
    except Rejected:
        return False
    return True
