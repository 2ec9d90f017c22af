"""The facts of strong convexity need μ > 0. Where μ may be 0, a claim is proved for μ > 0 and for μ = 0 apart."""

from collections.abc import Callable

from verify.kernel.evidence import Fact, Proof, Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.check import check_proof
from verify.terms import Claim, Has, OperatorIs, Term, rel, walk


def modulus_that_may_vanish(claim: Claim) -> Term | None:
    moduli = [each.constant for each in walk(*claim.hypotheses) if isinstance(each, Has | OperatorIs)]
    context = Context(claim.hypotheses)
    for mu in filter(None, moduli):
        if context.evident(rel(mu, ">=", 0)) and not any(context.evident(rel(mu, op, 0)) for op in (">", "=")):
            return mu
    return None


def by_sign(claim: Claim, mu: Term, prove: Callable[[Claim], Proof | None]) -> Proof | None:
    positive, vanishing = rel(mu, ">", 0), rel(mu, "=", 0)
    above = prove(claim.replace(hypotheses=(*claim.hypotheses, positive)))
    if above is None or (at_zero := prove(claim.replace(hypotheses=(*claim.hypotheses, vanishing)))) is None:
        return None
    otherwise = Proof("have", (positive,), (Proof("evident"), above))
    proof = Proof("cases", (Fact("excluded middle", (vanishing,)),), (at_zero, otherwise))
    try:
        check_proof(claim, proof)
    except Rejected:
        return None
    return proof
