"""Workflow commands, which GitHub Actions shows on the failing or suspect line of a pull request."""

import os
from pathlib import Path

from verify.claims.outcome import Outcome
from verify.report.terminal import details

MOST_SHOWN = 10  # errors of one step
IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
IN_PROPERTY = IN_MESSAGE | {":": "%3A", ",": "%2C"}


def annotations(outcome: Outcome) -> list[str]:
    lines = [
        _command("error", each.file, each.line, "verify: unusable file", each.message) for each in outcome.problems
    ]
    for result in (*outcome.failures, *outcome.suspects):
        line = result.line if result.cell is None else 1  # a cell's lines are not the file's
        message = "\n".join(details(result, outcome.settings))
        level = "error" if outcome.failure(result) else "warning"
        lines.append(_command(level, result.file, line, f"verify: {result.label}", message))
    if (more := len(outcome.problems) + len(outcome.failures) - MOST_SHOWN) > 0:
        lines.append(f"::warning title=verify::GitHub shows {MOST_SHOWN} of the failures. The log has {more:,} more.")
    return lines


def _command(level: str, file: str, line: int, title: str, message: str) -> str:
    in_repository = Path(os.path.relpath(file, os.environ.get("GITHUB_WORKSPACE"))).as_posix()
    where = f"file={_escaped(in_repository, IN_PROPERTY)},line={line},title={_escaped(title, IN_PROPERTY)}"
    return f"::{level} {where}::{_escaped(message, IN_MESSAGE)}"


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return text.translate(str.maketrans(escapes))
