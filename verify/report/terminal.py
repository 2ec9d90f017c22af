"""A run in plain text: each failure in full, then a short summary."""

import os
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from verify.claims import gate
from verify.claims.options import Options
from verify.claims.outcome import Outcome
from verify.claims.result import Result
from verify.claims.settings import BUNDLED, INSTALLED, Settings
from verify.report.console import fitted, is_terminal
from verify.report.evidence import readable_witness
from verify.report.summary import conclusion, inferred_lines, name, summary
from verify.terms.printing.latex import definitions
from verify.terms.printing.text import text, text_definition

Line = tuple[str, str | None]  # with its colour
ROW_INDENT = 15
OPINIONS: dict[str | None, str] = {"agrees": " sympy agrees.", "undecided": " sympy is undecided."}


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

    def add(*texts: str, colour: str | None = None) -> None:
        lines.extend((line, colour) for each in texts for line in fitted(each))

    if verbose:
        for each in outcome.results:
            add(f"{each.label:<10}{name(each)}: {each.reason}{OPINIONS.get(each.sympy, '')}")
            add(*(f"{'':<12}from {line}" for line in inferred_lines(each) if each.verdict == "proved"))
        add("")
    for result in sorted((*outcome.suspects, *outcome.failures), key=lambda each: not each.suspect):
        head, *rows, replay = details(result, outcome.settings)
        add(head, colour="red" if outcome.failure(result) else "yellow")
        lines += [(line, None) for row in rows for line in fitted(row, ROW_INDENT)]
        lines += [(line, None) for line in (*fitted(replay, ROW_INDENT, continued=" \\"), "")]
    add(*(f"error: {problem.message}" for problem in outcome.problems), colour="red")
    add(*summary(outcome, verbose))
    if written:
        add(f"Wrote {', '.join(map(str, written))}")
    add(conclusion(outcome), colour="red" if not outcome.passes else "yellow" if outcome.suspects else "green")
    return lines


def details(result: Result, settings: Settings) -> list[str]:
    """All that is known about one result. The first line is `file:line: verdict: reason`."""
    rows = list(_rows(result, settings))
    indented = (f"  {label:<13}" + value.replace("\n", "\n" + " " * ROW_INDENT) for label, value in rows)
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
            yield "witness", ", ".join(f"{variable} = {value}" for variable, value in witness.values.items())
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
