"""Results of earlier runs. The kernel checks their evidence again, and a search that found none is not repeated."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from fractions import Fraction
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from verify.claims.gate import is_flagged
from verify.claims.obligation import OTHER_LAYOUT, InferredLine, Obligation
from verify.claims.options import Options
from verify.claims.outcome import Outcome
from verify.claims.result import Edit, Plot, Result, Shown, Sufficient, UsedLine
from verify.report.files import write_atomically
from verify.terms import Node
from verify.terms.codec import decode, encode

RECORDS = {kind.__name__: kind for kind in (Result, Shown, Plot, Edit, Sufficient, UsedLine)}
PLACE = ("id", "file", "line", "cell", "span", "source", "title", "cites", "expect", "skipped")
SOURCES = (".py", ".html", ".css", ".js")
NAMES_A_LINE = re.compile(r"\blines? \d")


@cache
def source_digest() -> str:
    """Stands for a version, since what a search finds may change with any line of verify."""
    files = sorted(file for file in Path(__file__).parents[1].rglob("*") if file.suffix in SOURCES)
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def entry_for(
    folder: Path, obligation: Obligation, options: Options, version: str, steps: Mapping[str, Result] | None = None
) -> Path:
    """Named by all that decides the result, and not by the claim's place: moving a formula keeps its entry."""
    hints, steps = obligation.hints, steps or {}
    lemmas = tuple(
        (use.lemma.id, use.lemma.claim, use.bindings, _standing(use.lemma.id, steps)) for use in hints.lemmas
    )
    asked = (
        obligation.claim,
        obligation.set_aside,
        obligation.narrower,
        obligation.least,
        obligation.other_layout,
        obligation.rivals,
        obligation.unless_proved,
        obligation.reason,
        obligation.erratum,
        obligation.origin,
        _inferred(obligation, steps),
    )
    chosen = options.examples, options.seed, options.budget
    key = (version, *asked, lemmas, hints.steps, hints.points, hints.example, *chosen)
    return folder / _digest(json.dumps(_plain(key)))


def _standing(name: str, steps: Mapping[str, Result]) -> object:
    step = steps.get(name)
    return step and (step.verdict, step.claim, is_flagged(step) or step.erratum)


def _inferred(obligation: Obligation, steps: Mapping[str, Result]) -> object:
    """What inference supplied, with the verdicts of earlier steps for their ids, and without places."""
    if (inference := obligation.inference) is None:
        return None

    def placeless(lines: tuple[InferredLine, ...]) -> tuple[object, ...]:
        return tuple((replace(one, file="", line=0, cell=None, step=""), _standing(one.step, steps)) for one in lines)

    others = tuple((other.claim, other.may_prove, placeless(other.lines)) for other in inference.others)
    rest = replace(inference, lines=(), premises=(), others=())
    return rest, placeless(inference.lines), placeless(inference.premises), others, obligation.source


def moved(result: Result, obligation: Obligation) -> Result:
    """At the place where its formula, and the lines that it rests on, stand now."""
    inference = obligation.inference
    others = [line for other in inference.others for line in other.lines] if inference else []
    lines = {each.text: each for each in (*others, *inference.premises, *inference.lines)} if inference else {}

    def placed(used: UsedLine) -> UsedLine:
        now = lines.get(used.text) or InferredLine(used.text, obligation.file, obligation.line, obligation.cell)
        return replace(used, file=now.file, line=now.line, cell=now.cell, step=now.step)

    warnings = (*obligation.warnings, *[OTHER_LAYOUT] * (OTHER_LAYOUT in result.warnings))
    place = {name: getattr(obligation, name) for name in PLACE}
    return replace(result, inferred=tuple(map(placed, result.inferred)), warnings=warnings, **place)


def found_nothing(result: Result) -> bool:
    """Whether it rests on no evidence, and claims nothing that would need any."""
    has_evidence = result.certificate or result.witness or result.holds_if
    return result.verdict in ("tested", "open", "given") and not (has_evidence or result.suspect)


def recall(entry: Path) -> Result | None:
    """None if the entry is missing, damaged or that of another claim."""
    try:
        result = _restored(json.loads(_read(entry, entry.name) or "null"))
    except (ValueError, TypeError, KeyError, ArithmeticError, RecursionError):
        return None
    return result if isinstance(result, Result) else None


def remember(entry: Path, result: Result) -> None:
    if not (result.inconsistent or (found_nothing(result) and NAMES_A_LINE.search(result.reason))):  # a line may move
        _write(entry, entry.name, json.dumps(_plain(replace(result, source="")), separators=(",", ":")))


def rendered(render: Callable[[Outcome], str], outcome: Outcome) -> str:
    """The last report, if it was made from the same results. Telling every proof takes longer than checking it."""
    settings = outcome.settings
    if settings.cache_folder is None:
        return render(outcome)
    results = tuple(replace(each, seconds=0, search_seconds=0) for each in outcome.results)
    shown = results, outcome.problems, outcome.documents, settings.require, settings.allow_empty, settings.strict
    entry, key = settings.cache_folder / "report", json.dumps(_plain((source_digest(), *shown)))
    if (text := _read(entry, key)) is None:
        _write(entry, key, text := render(outcome))
    return text


def _read(entry: Path, key: str) -> str | None:
    try:
        digest, _, body = entry.read_bytes().decode().partition("\n")
    except (OSError, ValueError):
        return None
    return body if digest == _digest(key + body) else None


def _write(entry: Path, key: str, body: str) -> None:
    """A cache that cannot be written is no reason to stop."""
    with suppress(OSError):
        if not (ignore := entry.with_name(".gitignore")).exists():
            write_atomically(ignore, "*\n", durable=False)
        write_atomically(entry, f"{_digest(key + body)}\n{body}", durable=False)


def _digest(text: str) -> str:
    return sha256(text.encode(errors="backslashreplace")).hexdigest()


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
