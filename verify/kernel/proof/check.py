"""Check a certificate against a claim."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from verify.kernel.evidence import Fact, Lemma, Proof, Rejected
from verify.kernel.meaning.domain import Domain
from verify.kernel.proof.rules import apply_rule, first_goal
from verify.kernel.proof.sources import statement_of
from verify.kernel.theory.integrands import may_be_improper
from verify.terms import Claim, Integral, ShapeError, walk

__all__ = ["Basis", "check_proof", "statement_of"]


@dataclass(frozen=True)
class Basis:
    """What a proof rests on."""

    facts: tuple[str, ...]
    lemmas: tuple[str, ...]


def check_proof(claim: Claim, proof: Proof, lemmas: Mapping[str, Claim] | None = None) -> Basis:
    """Raises `Rejected` unless the proof shows the claim from `lemmas`, which must be proved claims."""
    return _checked(claim, proof, tuple((lemmas or {}).items()))


@lru_cache(maxsize=1)  # a search checks what it finds, and then the verdict asks again
def _checked(claim: Claim, proof: Proof, lemmas: tuple[tuple[str, Claim], ...]) -> Basis:
    proved = dict(lemmas)
    try:
        _refuse_other_improper_integrals(claim, proof, proved)
        pending = [(first_goal(claim), proof)]
        while pending:
            goal, step = pending.pop()
            left = apply_rule(goal, step.rule, step.args, proved)
            if len(left) != len(step.parts):
                raise Rejected(f"the rule {step.rule!r} leaves {len(left)} goals, and {len(step.parts)} are proved")
            pending += zip(left, step.parts, strict=True)
    except (ShapeError, RecursionError) as error:
        raise Rejected(f"the certificate is ill-formed: {error}") from error
    nodes = list(walk(proof))
    facts = {node.name for node in nodes if isinstance(node, Fact)}
    return Basis(tuple(sorted(facts)), tuple(sorted({node.id for node in nodes if isinstance(node, Lemma)})))


def _refuse_other_improper_integrals(claim: Claim, proof: Proof, lemmas: Mapping[str, Claim]) -> None:
    """Those of the claim, and those that are means, are taken to converge. Any other might never do so."""
    if not any(isinstance(each, Integral) for each in walk(proof, *lemmas.values())):
        return
    cited = {each: statement_of(each, lemmas) for each in walk(proof) if isinstance(each, Fact | Lemma)}
    means = [said for each, said in cited.items() if isinstance(each, Fact) and each.name == "mean by density"]
    own = {*walk(claim), *[side for said in means for side in said.children]}
    brought = (each for each in walk(proof, *cited.values()) if isinstance(each, Integral) and each not in own)
    if any(may_be_improper(each, Domain().conditions) for each in brought):
        raise Rejected("the certificate brings in an improper integral of an unknown function")
