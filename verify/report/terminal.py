"""A run in plain text: each failure in full, then a short summary."""

import os
import re
import shlex
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import get_args

from verify.claims import gate
from verify.claims.obligation import Verdict
from verify.claims.options import Options
from verify.claims.outcome import Outcome
from verify.claims.result import Result
from verify.claims.settings import BUNDLED, INSTALLED, Settings
from verify.report.console import is_terminal
from verify.report.evidence import readable_witness
from verify.terms.printing.latex import definitions
from verify.terms.printing.text import text, text_definition

Line = tuple[str, str | None]  # with its colour
LISTED = 10  # entries in a list of the summary, unless it is verbose
PLACES = 3  # beside each entry
OPINIONS: dict[str | None, str] = {"agrees": " sympy agrees.", "undecided": " sympy is undecided."}
POSITION = re.compile(r" \(line \d+, column \d+\)")


def follow(results: Iterable[Result], total: int) -> None:
    """Wait for the results, counting them on one line of the terminal."""

    def rewrite(line: str) -> None:
        if is_terminal(sys.stderr):
            print(f"\r{line:<40}\r", end="", file=sys.stderr, flush=True)

    try:
        rewrite(f"checked 0 of {total:,}")
        for done, _ in enumerate(results, 1):
            rewrite(f"checked {done:,} of {total:,}")
    finally:
        rewrite("")


def report(outcome: Outcome, verbose: bool, written: Sequence[Path]) -> list[Line]:
    lines: list[Line] = []
    if verbose:
        lines += [
            (f"{each.label:<10}{_name(each)}: {each.reason}{OPINIONS.get(each.sympy, '')}", None)
            for each in outcome.results
        ]
        lines += [("", None)]
    for result in (*outcome.suspects, *outcome.failures):
        head, *rest = details(result, outcome.settings)
        lines += [(head, "red" if outcome.failure(result) else "yellow"), *((line, None) for line in (*rest, ""))]
    lines += [(f"error: {problem.message}", "red") for problem in outcome.problems]
    lines += [(line, None) for line in summary(outcome, verbose)]
    lines += [(f"Wrote {', '.join(map(str, written))}", None)] if written else []
    return [*lines, (conclusion(outcome), "green" if outcome.passes else "red")]


def details(result: Result, settings: Settings) -> list[str]:
    """All that is known about one result. The first line is `file:line: verdict: reason`."""
    rows = list(_rows(result, settings))
    indented = (f"  {label:<13}" + value.replace("\n", "\n" + " " * 15) for label, value in rows)
    return [f"{result.place}: {result.label}: {result.reason}", *indented]


def _rows(result: Result, settings: Settings) -> Iterator[tuple[str, str]]:
    if result.origin == "module":
        yield "claim", result.id
    if result.source:
        yield "written", " ".join(result.source.split())
    if claim := result.claim:
        yield "read as", text(claim.goal)
        if named := definitions(claim):
            yield "where", "\n".join(map(text_definition, named))
        if claim.hypotheses:
            yield "assuming", ", ".join(map(text, claim.hypotheses))
    if claim and result.witness:
        witness = readable_witness(claim, result.witness)
        if witness.values:
            yield "witness", ", ".join(f"{name} = {value}" for name, value in witness.values.items())
        yield from ((f"{side} side", at) for side, at in (("left", witness.left), ("right", witness.right)) if at)
    if result.suggestion:
        yield "did you mean", f"{text(result.suggestion.goal)}\n({result.suggestion_note}; proved)"
    if result.holds_if:
        yield "holds if", f"{text(result.holds_if.hypothesis)} (proved)"
    if result.inferred:
        yield "inferred", "\n".join(inferred_lines(result))
    yield from (("warning", warning) for warning in result.warnings)
    if (failure := gate.failure(result, settings.require, settings.strict)) and failure != f"it is {result.verdict}":
        yield "fails since", failure
    yield "replay", replay_command(result, settings)


def inferred_lines(result: Result) -> Iterator[str]:
    for line in result.inferred:
        place = f"line {line.line}" if (line.file, line.cell) == (result.file, result.cell) else line.place
        yield f"{line.text}  ({place}{', not proved' * line.unproved})"


def replay_command(result: Result, settings: Settings) -> str:
    including, found, _ = result.id.partition(f":{result.file}:")  # the id of an included formula starts so
    file = Path(including if found else result.file)
    bundled = not file.exists() and (INSTALLED / file).is_relative_to(BUNDLED)
    context = settings.context_of(file) if result.origin == "document" else None
    words = ["verify", *([] if bundled else ["check", f"./{file}" if str(file).startswith("-") else str(file)])]
    words += ["--only", result.id, "--seed", str(settings.seed)]
    words += ["--context", os.path.relpath(context)] if context else []
    words += ["--require", settings.require] if settings.require else []
    words += ["--strict"] * settings.strict
    words += ["--examples", str(settings.examples)] if settings.examples != Options.examples else []
    words += ["--budget", str(settings.budget)] if settings.budget != Options.budget else []
    words += ["--timeout", f"{settings.timeout:g}"] if settings.timeout != Options.timeout else []
    return shlex.join(words)


def summary(outcome: Outcome, verbose: bool = False) -> list[str]:
    """What passed with a remark, what was not checked and why, and the counts."""
    passing = [result for result in outcome.results if not outcome.failure(result)]
    lists = {
        "Known errata, caught": [f"{_name(each)}: {each.verdict}" for each in passing if each.erratum],
        "Best constants": [_best_constant(each) for each in outcome.results if each.best_constant],
        "Warnings": _grouped((warning, each) for each in passing for warning in each.warnings),
        "Tested, not proved": [_name(each) for each in passing if each.verdict == "tested"],
        "Not checked": _grouped((each.reason, each) for each in passing if each.verdict == "open"),
    }
    lines = []
    for heading, entries in lists.items():
        shown = entries if verbose else entries[:LISTED]
        lines += [f"{heading}:", *(f"  {entry}" for entry in shown)] if entries else []
        lines += [f"  and {len(entries) - len(shown):,} more; --verbose lists all"] if shown != entries else []
    return [*lines, _counts(outcome.results)]


def conclusion(outcome: Outcome) -> str:
    if outcome.passes:
        return f"PASSED in {outcome.seconds:.1f} s"
    counted = {"failure": len(outcome.failures), "unusable file": len(outcome.problems)}
    causes = [_plural(count, what) for what, count in counted.items() if count]
    return f"FAILED in {outcome.seconds:.1f} s: {', '.join(causes) or 'nothing was checked'}"


def _name(result: Result) -> str:
    return f"{result.id} ({result.place})" if result.origin == "module" else result.id


def _best_constant(result: Result) -> str:
    assert result.best_constant is not None
    lower, upper = result.best_constant
    interval = f"between {lower} and {upper}, about {float(upper):.7g}"
    return f"{_name(result)}: {f'exactly {upper}' if lower == upper else interval}"


def _grouped(remarks: Iterable[tuple[str, Result]]) -> list[str]:
    """Each remark once with the places that it is about, the most frequent first."""
    groups: dict[str, list[tuple[str, str]]] = {}
    for remark, result in remarks:
        groups.setdefault(POSITION.sub("", remark), []).append((result.place, remark))
    lines = []
    for remark, group in sorted(groups.items(), key=lambda item: -len(item[1])):
        places = list(dict.fromkeys(place for place, _ in group))
        more = f" and {len(places) - PLACES:,} more" if len(places) > PLACES else ""
        lines.append(f"{', '.join(places[:PLACES])}{more}: {group[0][1] if len(group) == 1 else remark}")
    return lines


def _counts(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    verdicts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in get_args(Verdict) if counts[verdict])
    noun = "formula" if all(result.origin == "document" for result in results) else "claim"
    head = f"Checked {gate.checked(results):,} of {_plural(len(results), noun)}"
    return f"{head}: {verdicts}" if results else "Found no formula and no claim"


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
