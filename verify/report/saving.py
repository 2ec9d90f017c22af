"""Write the report files that the settings ask for."""

import sys
from collections.abc import Callable
from pathlib import Path

from verify.claims.outcome import Outcome
from verify.claims.settings import STANDARD_STREAM
from verify.report.files import write_atomically
from verify.report.json import render_json
from verify.report.junit import render_junit
from verify.terms.stack import deeply


def render_html(outcome: Outcome) -> str:
    from verify.report.html import render

    problems, settings = [problem.message for problem in outcome.problems], outcome.settings
    return render(outcome.results, settings.require, problems, settings.allow_empty, settings.strict, outcome.documents)


def write_reports(outcome: Outcome, html: Callable[[Outcome], str] = render_html) -> tuple[list[Path], list[str]]:
    """The files written, and a message for each that could not be."""
    settings = outcome.settings
    written, errors = [], []
    for path, render in ((settings.json, render_json), (settings.junit, render_junit), (settings.html, html)):
        if path:
            try:
                (_print if path == STANDARD_STREAM else write_atomically)(path, deeply(render, outcome))
                written.append(path)
            except OSError as error:
                errors.append(f"cannot write {path}: {error.strerror or error}; any earlier file is left as it was")
    return written, errors


def _print(_: Path, text: str) -> None:
    sys.stdout.buffer.write(text.encode("utf-8", errors="backslashreplace"))
    sys.stdout.flush()
