"""The least of the inferred hypotheses that a proof needs."""

from collections.abc import Callable

from verify.kernel.evidence import Proof, Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.hypotheses import mentions
from verify.search.inferred.grounds import related
from verify.terms import Claim, Converges, Distributed, Expectation, Node, Prop, Recurrence, Surely

MOST_SEARCHES = 4


def trimmed(
    claim: Claim, proof: Proof, optional: list[Prop], prove: Callable[[Claim], Proof | None]
) -> tuple[Claim, Proof]:
    """Without the optional hypotheses that neither help the proof nor may rule out what it needs."""
    kept = _behind_doubtful_means(claim)
    while True:
        fewer, shorter = _least(claim, proof, [each for each in optional if each not in kept], prove)
        if not (lost := _on_confined_values(claim, fewer, shorter).difference(fewer.hypotheses)):
            return fewer, shorter
        kept |= lost


def _least(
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


def _behind_doubtful_means(claim: Claim) -> set[Prop]:
    """A mean that its law does not evidently give a value would be taken to have one as soon as the law was gone."""
    means = [each for each in claim.hypotheses if mentions(Converges, each) and mentions(Expectation, each)]
    if not means or not any(mentions(Distributed, each) for each in claim.hypotheses):
        return set()
    context = Context(_without(claim, *means).hypotheses)
    return {prop for each in means if not context.evident(each) for prop in related(each, claim.hypotheses)}


def _on_confined_values(whole: Claim, claim: Claim, proof: Proof) -> set[Prop]:
    """The laws and moments of the values that the proof needs a bound on at every outcome.

    No normal X is always positive. With its law gone, "if X > 0" would pass for a case that can arise.
    """
    said = [each for each in whole.hypotheses if mentions(Distributed | Expectation, each)]
    said = [each for each in said if not isinstance(each, Surely)]
    described = frozenset().union(*map(_random_values, said))
    bounds = [each for each in claim.hypotheses if isinstance(each, Surely) and _random_values(each) <= described]
    bounds = [each for each in bounds if not mentions(Expectation | Recurrence, each)]
    needed = (each for each in bounds if not _proves(proof, _without(claim, each)))
    confined = frozenset().union(*map(_random_values, needed))
    return {each for each in said if not confined.isdisjoint(each.free)}


def _random_values(prop: Prop) -> frozenset[Node]:
    return frozenset(each for each in prop.free if each.is_random)


def _without(claim: Claim, *props: Prop) -> Claim:
    return claim.replace(hypotheses=tuple(each for each in claim.hypotheses if each not in props))


def _proves(proof: Proof, claim: Claim) -> bool:
    try:
        check_proof(claim, proof)
    except Rejected:
        return False
    return True
