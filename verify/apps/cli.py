"""The `verify` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import os
import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from typer import Argument, Option

from verify.claims.settings import EXPECTED, LARGEST, Settings, UsageError, read_settings
from verify.report.console import complain, prepare_streams

INTERRUPTED = 130
EXIT_STATUS = (
    "Exit status: 0 the gate passes; 1 it fails; 2 bad usage, or a file that can't be read or written; "
    "3 verify contradicted itself or crashed."
)


class Floor(StrEnum):
    proved = "proved"
    tested = "tested"


def _positive(value: float | None) -> float | None:
    if value is not None and not 0 < value <= LARGEST:
        raise typer.BadParameter(f"must be above 0 and at most {LARGEST:,}")
    return value


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"verify {version('verify-derivations')}")
        raise typer.Exit


Json = Annotated[Path | None, Option("--json", metavar="FILE", help="Write the results as JSON.")]
Html = Annotated[Path | None, Option("--html", metavar="FILE", help="Write a report that works offline.")]
Junit = Annotated[Path | None, Option("--junit", metavar="FILE", help="Write JUnit XML.")]
Examples = Annotated[
    int | None, Option(min=0, metavar="N", help=f"Stress trials a claim (default {Settings.examples}); 0 for none.")
]
Seed = Annotated[int | None, Option(min=0, metavar="N", help=f"Seed of the trials (default {Settings.seed}).")]
Budget = Annotated[
    float | None, Option(callback=_positive, metavar="FACTOR", help="Multiply the steps that each search may take.")
]
Timeout = Annotated[
    float | None,
    Option(callback=_positive, metavar="SECONDS", help=f"Stop a claim that hangs (default {Settings.timeout:g})."),
]
Jobs = Annotated[int | None, Option("-j", "--jobs", min=1, metavar="N", help="Cores to use (default: all, up to 8).")]
Cache = Annotated[bool | None, Option("--cache/--no-cache", help="Reuse earlier results; evidence is checked again.")]
Only = Annotated[list[str] | None, Option(metavar="ID", help="Check just this claim. Takes * and may be repeated.")]
Verbose = Annotated[bool, Option("-v", "--verbose", help="List every result.")]
Github = Annotated[bool, Option("--github", help="Annotate failing lines; on by itself in GitHub Actions.")]

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)


@app.callback(invoke_without_command=True, epilog=EXIT_STATUS)
def bundled(
    invocation: typer.Context,
    json: Json = None,
    html: Html = None,
    junit: Junit = None,
    examples: Examples = None,
    seed: Seed = None,
    budget: Budget = None,
    timeout: Timeout = None,
    jobs: Jobs = None,
    cache: Cache = None,
    only: Only = None,
    verbose: Verbose = False,
    github: Github = False,
    _: Annotated[bool, Option("--version", is_eager=True, callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Prove or refute the mathematics of machine learning and optimisation.

    With no command, checks the bundled theorems and writes reports/index.html and reports/results.json.
    """
    if command := invocation.invoked_subcommand:
        if _given(invocation):
            raise UsageError(f"options go after the command: verify {command} [OPTIONS]")
        return
    from verify.apps.check import check_bundled

    raise typer.Exit(check_bundled(_settings(invocation), only or (), verbose, github))


@app.command(epilog=EXIT_STATUS)
def check(
    invocation: typer.Context,
    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="PATH...", help="Documents, modules or folders; - is Markdown on standard input.", readable=False
        ),
    ] = None,
    json: Json = None,
    html: Html = None,
    junit: Junit = None,
    context: Annotated[Path | None, Option(metavar="FILE", help="Context lines for the documents.")] = None,
    require: Annotated[Floor | None, Option(help="The least verdict that a document's formulas must reach.")] = None,
    infer: Annotated[
        bool | None, Option("--infer/--no-infer", help="Infer the context that a document does not declare (default).")
    ] = None,
    examples: Examples = None,
    seed: Seed = None,
    budget: Budget = None,
    timeout: Timeout = None,
    jobs: Jobs = None,
    cache: Cache = None,
    only: Only = None,
    verbose: Verbose = False,
    github: Github = False,
    strict: Annotated[bool | None, Option("--strict/--no-strict", help="Let a suspect fail the gate.")] = None,
    force_exclude: Annotated[bool, Option("--force-exclude", help="Apply `exclude` to named files too.")] = False,
    allow_empty: Annotated[bool, Option("--allow-empty", help="Pass even if there is nothing to check.")] = False,
) -> None:
    """Check documents, theorem modules, or folders of them."""
    from verify.apps.check import check as run

    settings = _settings(invocation)
    settings = replace(settings, paths=tuple(paths or settings.paths), contexts={} if context else settings.contexts)
    if not settings.paths:
        raise UsageError("name a file or folder to check, or set paths in [tool.verify] of pyproject.toml")
    raise typer.Exit(run(settings, only or (), verbose, github))


@app.command("context")
def print_context(
    invocation: typer.Context,
    document: Annotated[Path, Argument(metavar="DOCUMENT", help="- is Markdown on standard input.", readable=False)],
    context: Annotated[Path | None, Option(metavar="FILE", help="Context lines that it has already.")] = None,
) -> None:
    """Print the context lines that are inferred for a document, to correct and pass to --context."""
    from verify.apps.context import run

    settings = _settings(invocation)
    raise typer.Exit(run(document, replace(settings, contexts={} if context else settings.contexts)))


@app.command()
def recheck(results: Annotated[Path, Argument(metavar="RESULTS.json", help="A file written by --json.")]) -> None:
    """Replay every certificate and witness with the kernel alone."""
    from verify.apps.recheck import run

    raise typer.Exit(run(results))


@app.command()
def lsp(stdio: Annotated[bool, Option("--stdio", hidden=True)] = True) -> None:  # some clients insist on that option
    """Mark findings in an editor: a language server on standard input and output."""
    from verify.apps.lsp.server import server

    server.start_io()


@app.command()
def data(
    file: Annotated[Path, Argument(metavar="FILE.csv", help="A table with a header row.")],
    label: Annotated[str, Option(metavar="COLUMN", help="The column that holds the two classes.")],
    ridge: Annotated[str, Option(metavar="LAMBDA", help="The weight of the ridge term, such as 1 or 1/2.")] = "0",
    json: Json = None,
    html: Html = None,
    decimal: Annotated[str | None, Option(metavar="MARK", help="The decimal mark (. or ,) if it is unclear.")] = None,
    drop: Annotated[list[str] | None, Option(metavar="COLUMN", help="Leave a column out. May be repeated.")] = None,
    steps: Annotated[int | None, Option(min=1, metavar="N", help="The budget of gradient descent.")] = None,
    accuracy: Annotated[float, Option(metavar="GAP", help="The accuracy for which steps are counted.")] = 1e-6,
) -> None:
    """Say which theorems apply to logistic regression on a table, and run them."""
    from verify.apps.data.command import run

    raise typer.Exit(
        run(file, label, ridge, json, html, decimal=decimal, drop=drop or (), steps=steps, accuracy=accuracy)
    )


def _given(invocation: typer.Context) -> dict[str, Any]:
    """The options on the command line."""
    sources = {name: invocation.get_parameter_source(name) for name in invocation.params}
    return {name: invocation.params[name] for name, by in sources.items() if by and by.name == "COMMANDLINE"}


def _settings(invocation: typer.Context) -> Settings:
    """The project's settings, with each option that was given in the place of the setting of its name."""
    given: dict[str, Any] = {name: value for name, value in _given(invocation).items() if name in EXPECTED}
    given |= {name: Path(given[name]) for name in ("json", "html", "junit", "context") if name in given}
    return replace(read_settings(Path.cwd()), **given)


def main() -> NoReturn:
    prepare_streams()
    sys.exit(_status())


def _status() -> int:
    try:
        app(prog_name="verify")
    except SystemExit as ending:
        if ending.code == INTERRUPTED:
            complain("interrupted; no report is left half written")
        raise
    except UsageError as error:
        complain(str(error))
        return 2
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 2
    except Exception as error:
        if os.environ.get("VERIFY_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        complain(f"verify crashed: {type(error).__name__}: {error} (VERIFY_DEBUG=1 shows where)")
        return 3
    return 0
