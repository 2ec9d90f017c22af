"""The results file. docs/results-format.md describes it, and `verify.apps.recheck` reads it."""

import json
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from verify.claims.outcome import Outcome
from verify.claims.result import Result, Sufficient
from verify.kernel.evidence import Proof, Witness
from verify.report.evidence import proof_steps, readable_values, readable_witness
from verify.report.statement import readable_claim, unseen_sizes
from verify.terms import Claim
from verify.terms.codec import encode
from verify.terms.printing.latex import latex
from verify.terms.printing.text import text

SCHEMA = 1


def render_json(outcome: Outcome) -> str:
    """One result a line: the file stays small, and compares well from run to run."""
    head = {
        "schema": SCHEMA,
        "version": version("verify-derivations"),
        "passed": outcome.passes,
        "options": asdict(outcome.settings.options)
        | {"require": outcome.settings.require, "strict": outcome.settings.strict},
        "problems": [{"file": each.file, "line": each.line, "message": each.message} for each in outcome.problems],
    }
    members = "".join(f'"{key}": {_dumps(value)},\n' for key, value in head.items())
    entries = ",\n".join(_dumps(_entry(result, outcome.failure(result))) for result in outcome.results)
    return f'{{\n{members}"results": [\n{entries}\n]}}\n'


def _dumps(value: object) -> str:
    return json.dumps(value, allow_nan=False, ensure_ascii=False)


def _entry(result: Result, failure: str | None) -> dict[str, Any]:
    claim, proof = result.claim, result.certificate
    witness = witness_fields(claim, result.witness) if claim and result.witness else None
    evidence = {"witness": witness, "suggestion": _suggestion(result)}
    # A suspect's evidence stands apart, since a witness beside the verdict has always meant that the claim is refuted.
    own = dict.fromkeys(evidence) if result.suspect else evidence
    return {
        "id": result.id,
        "file": result.file,
        "line": result.line,
        "cell": result.cell,
        "span": result.span._asdict() if result.span else None,
        "verdict": result.verdict,
        "reason": result.reason,
        "failure": failure,
        "erratum": result.erratum,
        "cites": result.cites,
        "title": result.title,
        "source": result.source,
        "warnings": result.warnings,
        "sympy": result.sympy,
        "trials": result.trials,
        "closest": result.closest,
        "slack": None if result.slack is None else str(result.slack),
        "steps": result.steps,
        "seconds": round(result.seconds, 3),
        "search_seconds": round(result.search_seconds, 3),
        "lemmas": result.lemmas,
        "facts": result.facts,
        **claim_fields(claim),
        "sizes": unseen_sizes(claim) if claim else [],
        "witness": own["witness"],
        "certificate": certificate_fields(proof) if proof else None,
        "instance": instance_fields(result.instance) if result.instance else None,
        "suggestion": own["suggestion"],
        "best_constant": None if (ends := result.best_constant) is None else _ends(*map(str, ends)),
        "least": _least(result),
        "inferred": [asdict(line) | {"step": line.step or None} for line in result.inferred],
        "suspect": {"reason": result.reason, **evidence} if result.suspect else None,
        "holds_if": holds_if_fields(result.holds_if) if result.holds_if else None,
    }


def claim_fields(claim: Claim | None) -> dict[str, Any]:
    """The claim as data, and all that a reader needs to see of it."""
    if claim is None:
        return {"statement": "", "declarations": [], "definitions": [], "claim": None}
    return readable_claim(claim) | {"claim": {"nodes": encode(claim)}}


def witness_fields(claim: Claim, witness: Witness) -> dict[str, Any]:
    return asdict(readable_witness(claim, witness)) | {"nodes": encode(witness)}


def instance_fields(instance: Witness) -> dict[str, Any]:
    return {"values": readable_values(instance), "nodes": encode(instance)}


def certificate_fields(proof: Proof) -> dict[str, Any]:
    return {"steps": proof_steps(proof), "nodes": encode(proof)}


def _suggestion(result: Result) -> dict[str, Any] | None:
    if result.suggestion is None:
        return None
    proof = result.suggestion_certificate
    certificate = certificate_fields(proof) if proof else None
    edit = result.suggestion_edit
    change = edit and vars(edit) | {"old": latex(edit.old), "new": latex(edit.new)}
    return {
        "note": result.suggestion_note,
        **claim_fields(result.suggestion),
        "certificate": certificate,
        "edit": change,
    }


def holds_if_fields(found: Sufficient) -> dict[str, Any]:
    return {
        "text": text(found.hypothesis),
        "hypothesis": {"nodes": encode(found.hypothesis)},
        "certificate": certificate_fields(found.certificate),
        "instance": instance_fields(found.instance),
    }


def _ends(lower: str, upper: str) -> dict[str, str]:
    return {"lower": lower, "upper": upper}


def _least(result: Result) -> dict[str, Any] | None:
    """What `best_constant` is about, and the evidence for its lower end."""
    if result.best_constant is None or result.least is None:
        return None
    claim, constant = result.least
    witness = {"nodes": encode(result.lower_witness)} if result.lower_witness else None
    proof = certificate_fields(result.lower_certificate) if result.lower_certificate else None
    return {**claim_fields(claim), "constant": {"nodes": encode(constant)}, "witness": witness, "certificate": proof}
