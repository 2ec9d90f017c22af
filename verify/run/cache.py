"""Certificates and witnesses of earlier runs. The kernel checks them again, so an entry can only save or cost time."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import Any

from verify.claims.gate import is_flagged
from verify.claims.obligation import InferredLine, Obligation
from verify.claims.options import Options
from verify.claims.result import Edit, Plot, Result, Shown, Sufficient
from verify.report.files import write_atomically
from verify.terms import Node
from verify.terms.codec import decode, encode

RECORDS = {kind.__name__: kind for kind in (Result, Shown, Plot, Edit, Sufficient)}


def entry_for(
    folder: Path, obligation: Obligation, options: Options, version: str, steps: Mapping[str, Result] | None = None
) -> Path:
    """Named by all that decides the result, and not by the claim's place: moving a formula keeps its entry."""
    hints = obligation.hints
    lemmas = tuple((use.lemma.id, use.lemma.claim, use.bindings) for use in hints.lemmas)
    asked = (
        obligation.claim,
        obligation.set_aside,
        obligation.narrower,
        obligation.least,
        obligation.unless_proved,
        obligation.erratum,
        obligation.origin,
        _inferred(obligation, steps or {}),
    )
    chosen = options.examples, options.seed, options.budget
    key = (version, *asked, lemmas, hints.steps, hints.points, hints.example, *chosen)
    return folder / _digest(json.dumps(_plain(key)))


def _inferred(obligation: Obligation, steps: Mapping[str, Result]) -> object:
    """What inference supplied, with the verdicts of earlier steps for their ids, and without places."""
    if (inference := obligation.inference) is None:
        return None

    def placeless(lines: tuple[InferredLine, ...]) -> tuple[object, ...]:
        return tuple((replace(line, file="", line=0, cell=None, step=""), standing(line.step)) for line in lines)

    def standing(name: str) -> object:
        step = steps.get(name)
        return step and (step.verdict, step.claim, is_flagged(step) or step.erratum)

    others = tuple((other.claim, other.may_prove, placeless(other.lines)) for other in inference.others)
    rest = replace(inference, lines=(), premises=(), others=())
    return rest, placeless(inference.lines), placeless(inference.premises), others, obligation.source


def recall(entry: Path) -> Result | None:
    """None if the entry is missing or damaged."""
    try:
        digest, body = entry.read_text(encoding="utf-8").split("\n")
        result = _restored(json.loads(body)) if digest == _digest(body) else None
    except (OSError, ValueError, TypeError, KeyError, ArithmeticError, RecursionError):
        return None
    return result if isinstance(result, Result) else None


def remember(entry: Path, result: Result) -> None:
    """Keep a result that has evidence. A cache that cannot be written is no reason to stop."""
    if not (result.certificate or result.witness or result.holds_if) or result.inconsistent:
        return
    body = json.dumps(_plain(replace(result, source="", inferred=())), separators=(",", ":"))
    with suppress(OSError):
        if not (ignore := entry.with_name(".gitignore")).exists():
            write_atomically(ignore, "*\n", durable=False)
        write_atomically(entry, f"{_digest(body)}\n{body}", durable=False)


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def _plain(value: object) -> object:
    match value:
        case Node():
            return {"nodes": encode(value)}
        case Fraction():
            return {"rational": str(value)}
        case tuple():
            return [_plain(item) for item in value]
        case _ if is_dataclass(value):
            return {"record": type(value).__name__, "fields": [_plain(getattr(value, f.name)) for f in fields(value)]}
    return value


def _restored(value: object) -> Any:
    match value:
        case {"nodes": rows}:
            return decode(rows, Node)
        case {"rational": str(number)}:
            return Fraction(number)
        case list():
            return tuple(map(_restored, value))
        case {"record": str(kind), "fields": list(items)}:
            return RECORDS[kind](*map(_restored, items))
    return value
