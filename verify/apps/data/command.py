"""`verify data`: a table in; findings on the terminal, and on request as JSON and as a page."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from json import dumps
from pathlib import Path
from time import monotonic

from rich.console import Console
from rich.table import Table

from verify.apps.data.analysis import DataReport, analyse
from verify.apps.data.dataset import DataError
from verify.apps.data.descent import Progress
from verify.apps.data.findings import as_json, findings, headline, outcome, standing
from verify.apps.data.page import render_data
from verify.apps.data.table import read_table
from verify.claims.settings import refuse_to_replace_sources
from verify.report.files import write_atomically

QUIET_SECONDS = 5  # between lines of progress where there is no terminal


def run(
    file: Path,
    label: str,
    ridge: str = "0",
    json: Path | None = None,
    html: Path | None = None,
    *,
    decimal: str | None = None,
    drop: Sequence[str] = (),
    steps: int | None = None,
    accuracy: float = 1e-6,
) -> int:
    """The exit status: 2 for input or output that cannot be used, and 3 if the run breaks a proved bound."""
    out, errors = (Console(stderr=each, markup=False, highlight=False, emoji=False) for each in (False, True))
    try:
        for target in (json, html):
            if target and target.resolve() == file.resolve():
                raise DataError(f"{target} is the data; write the report to another file")
        refuse_to_replace_sources(json, html)
        penalty = _number(ridge)
        with _progress(errors) as progress:
            report = analyse(read_table(file, label, decimal, drop), penalty, steps, accuracy, progress)
        if json:  # before the terminal, whose reader may have gone
            _save(json, dumps(as_json(report), indent=1, allow_nan=False) + "\n")
        if html:
            _save(html, render_data(report, str(file)))
        _show(report, out)
    except DataError as error:
        errors.print(f"error: {error}", soft_wrap=True)
        return 2
    return 3 if any(each.broken_at is not None for each in report.guarantees) else 0


def _number(ridge: str) -> float:
    try:
        return float(Fraction(ridge) if "/" in ridge else ridge)
    except (ValueError, ZeroDivisionError, OverflowError):
        raise DataError(f"the ridge must be a number such as 1, 0.01 or 1/3, not {ridge!r}") from None


def _save(path: Path, text: str) -> None:
    try:
        write_atomically(path, text)
    except OSError as error:
        raise DataError(f"cannot write {path}: {error.strerror or error}") from error


@contextmanager
def _progress(console: Console) -> Iterator[Progress]:
    """A line that changes in place on a terminal, and elsewhere a new line every few seconds."""
    last = monotonic()
    with console.status("Reading the table") as status:

        def tell(stage: str) -> None:
            nonlocal last
            status.update(stage)
            if not console.is_terminal and monotonic() - last > QUIET_SECONDS:
                console.print(stage)
                last = monotonic()

        yield tell


def _show(report: DataReport, console: Console) -> None:
    console.print(headline(report), style="bold")
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    for row in findings(report):
        table.add_row(*row)
    console.print(table)
    for guarantee in report.guarantees:
        console.print(f"\n{guarantee.id}: {standing(guarantee)}", style="bold", soft_wrap=True)
        for sentence in outcome(guarantee, report):
            console.print(f"  {sentence}", soft_wrap=True)
