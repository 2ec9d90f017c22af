"""Check a certificate against a claim."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from verify.kernel.evidence import Fact, Lemma, Proof, Rejected
from verify.kernel.proof.grants import Grants, grants_of, new_symbols, shown_afresh
from verify.kernel.proof.improper import ImproperIntegrals
from verify.kernel.proof.rules import Goal, apply_rule, first_goal
from verify.kernel.proof.sources import statement_of
from verify.kernel.proof.tails import taken_to_exist
from verify.kernel.theory.probability.refusals import check_use_of_chance
from verify.terms import Claim, Node, ShapeError, walk

__all__ = ["Basis", "check_proof", "statement_of"]


@dataclass(frozen=True)
class Basis:
    """What a proof rests on."""

    facts: tuple[str, ...]
    lemmas: tuple[str, ...]
    granted: Grants
    further: Grants = ()  # the claim is proved if these exist, besides its own terms


def check_proof(
    claim: Claim, proof: Proof, lemmas: Mapping[str, Claim] | None = None, granted: Mapping[str, Grants] | None = None
) -> Basis:
    """Raises `Rejected` unless the proof shows the claim from `lemmas`, which must be proved claims.

    `granted` must have, for every lemma, what its basis lists.
    """
    lemmas, granted = lemmas or {}, granted or {}
    return _checked(
        claim, proof, tuple(lemmas.items()), tuple((name, granted[name]) for name in lemmas if granted[name])
    )


@lru_cache(maxsize=1)  # a search checks what it finds, and then the verdict asks again
def _checked(
    claim: Claim, proof: Proof, lemmas: tuple[tuple[str, Claim], ...], grants: tuple[tuple[str, Grants], ...]
) -> Basis:
    proved, granted = dict(lemmas), dict(grants)
    try:
        check_use_of_chance(claim, proof)
        improper = ImproperIntegrals(proof, proved)
        pending: list[tuple[tuple[Goal, ...], Proof]] = [((first_goal(claim),), proof)]
        general: set[Node] = set()
        while pending:
            path, step = pending.pop()
            left = apply_rule(path[-1], step.rule, step.args, proved)
            general |= new_symbols(*path[-1]) if step.rule == "split" else set()
            improper.check(step, path)
            for use in (each for each in walk(*step.args) if isinstance(each, Lemma)) if granted else ():
                improper.check_lemma(use, shown_afresh(path[-1].context, use, proved, granted.get(use.id, ())), path)
            if len(left) != len(step.parts):
                raise Rejected(f"the rule {step.rule!r} leaves {len(left)} goals, and {len(step.parts)} are proved")
            pending += [((*path, goal), part) for goal, part in zip(left, step.parts, strict=True)]
        own = grants_of(claim, proof, proved, granted, general)
        brought = grants_of(claim, proof, proved, granted, general, stated=False) if own else ()
        further = taken_to_exist(claim, proof, brought)
    except (ShapeError, RecursionError) as error:
        raise Rejected(f"the certificate is ill-formed: {error}") from error
    nodes = list(walk(proof))
    facts = {node.name for node in nodes if isinstance(node, Fact)}
    cited = {node.id for node in nodes if isinstance(node, Lemma)}
    return Basis(tuple(sorted(facts)), tuple(sorted(cited)), own, further)
