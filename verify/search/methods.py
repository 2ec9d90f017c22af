"""Whether a claim is about a method, which decides the order of the searches."""

from verify import terms as t


def uses_methods(claim: t.Claim) -> bool:
    """It speaks of subgradients, sets or operators."""
    return any(isinstance(node, t.Step | t.Predicate) for node in t.walk(claim))


def is_run(claim: t.Claim) -> bool:
    return any(isinstance(each, t.Recurrence) for each in claim.hypotheses)
