"""`verify check` from its paths to its exit status."""

import os
import sys
from collections.abc import Sequence
from contextlib import closing, redirect_stdout
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from time import monotonic

from verify.claims.obligation import Obligation
from verify.claims.outcome import Outcome, Problem
from verify.claims.settings import BUNDLED, STANDARD_STREAM, Settings, UsageError, refuse_to_replace_sources
from verify.report import console, terminal
from verify.report.github import annotations
from verify.report.saving import render_html, write_reports
from verify.run.cache import rendered
from verify.run.discovery import find_files
from verify.run.graph import Graph
from verify.run.loading import appearances, load
from verify.run.pool import Pool
from verify.run.task import Task
from verify.terms.stack import deeply

REPORTS = Path("reports")


def check_bundled(settings: Settings, only: Sequence[str], verbose: bool, github: bool) -> int:
    if not only:  # a partial run does not replace the reports of a whole one
        json, html = settings.json or REPORTS / "results.json", settings.html or REPORTS / "index.html"
        settings = replace(settings, json=json, html=html)
    return check(replace(settings, paths=(BUNDLED,), exclude=()), only, verbose, github)


def check(settings: Settings, only: Sequence[str], verbose: bool, github: bool) -> int:
    started = monotonic()
    files = find_files(settings.paths, settings)
    _refuse_bad_paths(files, settings)
    graph = Graph()
    messages = sys.stderr if STANDARD_STREAM in _reports(settings) else sys.stdout
    with redirect_stdout(messages):  # a module may print
        by_file = load(files, settings, graph)
    loaded = by_file.values()
    documents = appearances([file for file, found in by_file.items() if found and isinstance(found, list)], settings)
    problems = [found for found in loaded if isinstance(found, Problem)]
    stated = [each for found in loaded if isinstance(found, list) for each in found]
    obligations = graph.needed(_selected(stated, only))
    task = Task(settings.options, settings.cache_folder)
    with closing(Pool(task, settings.jobs, "fork" if sys.platform == "linux" else "spawn")) as pool:
        terminal.follow(pool.check(obligations), len(obligations))
    results = tuple(graph.judged(obligation, pool.results) for obligation in obligations)
    outcome = Outcome(results, tuple(problems), settings, monotonic() - started, documents)
    written, errors = write_reports(outcome, partial(rendered, render_html))
    with redirect_stdout(messages):
        console.show(deeply(terminal.report, outcome, verbose, [path for path in written if path != STANDARD_STREAM]))
        if github or os.environ.get("GITHUB_ACTIONS") == "true":
            console.command(deeply(annotations, outcome))
    for error in errors:
        console.complain(error)
    return max(outcome.status, 2 if errors else 0)


def _reports(settings: Settings) -> list[Path]:
    return [report for report in (settings.json, settings.html, settings.junit) if report]


def _refuse_bad_paths(files: Sequence[Path], settings: Settings) -> None:
    contexts = [context for file in files if (context := settings.context_of(file))]
    if missing := [context for context in contexts if not context.exists()]:
        raise UsageError(f"{missing[0]}: no such context file")
    taken = {file.resolve() for file in (*files, *contexts) if file != STANDARD_STREAM}
    for report in _reports(settings):
        if report.resolve() in taken:
            raise UsageError(f"{report} is an input or another report of this run; write to a file of its own")
        taken.add(report.resolve())
    refuse_to_replace_sources(settings.json, settings.html, settings.junit)


def _selected(obligations: list[Obligation], only: Sequence[str]) -> list[Obligation]:
    chosen: set[Obligation] = set()
    for pattern in only:
        matching = [each for each in obligations if each.id == pattern or fnmatchcase(each.id, pattern)]
        if not matching:
            raise UsageError(f"no claim has the id {pattern}; --verbose lists the ids")
        chosen.update(matching)
    return [each for each in obligations if each in chosen or not only]
