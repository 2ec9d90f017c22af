"""Claims as pytest items, and the summary that ends their session."""

import os
import pickle
from base64 import b64decode, b64encode
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import pytest

from verify.claims import gate
from verify.claims.obligation import Obligation
from verify.claims.outcome import Outcome, Problem
from verify.claims.result import Result
from verify.claims.settings import Settings, UsageError, read_settings
from verify.report import terminal
from verify.report.console import ascii_locale, fitted, in_ascii, inert
from verify.report.saving import write_reports
from verify.report.summary import summary
from verify.run.graph import Graph
from verify.run.loading import appearances, load
from verify.run.pool import Pool
from verify.run.task import Task
from verify.terms.stack import deeply


@dataclass(frozen=True)
class Run:
    """What the items of one pytest process share."""

    settings: Settings
    graph: Graph
    pool: Pool
    documents: list[Path]
    positions: Iterator[int]  # the order of collection, which is the same in each process of pytest-xdist

    def claims_of(self, file: Path) -> list[Obligation] | Problem:
        return (load([file], self.settings, self.graph) if file.suffix == ".py" else self._read)[file]

    @cached_property
    def _read(self) -> dict[Path, list[Obligation] | Problem]:
        """All documents at once, since one may include another."""
        return load(self.documents, self.settings, self.graph)


RUN = pytest.StashKey[Run]()


def _settings(config: pytest.Config) -> Settings:
    try:
        return read_settings(config.rootpath)
    except UsageError as error:
        raise pytest.Collector.CollectError(str(error)) from error


def _run_of(config: pytest.Config, named: frozenset[Path] = frozenset()) -> Run:
    if RUN not in config.stash:
        settings = _settings(config)
        pool = Pool(Task(settings.options, settings.cache_folder))
        config.add_cleanup(pool.close)
        documents = [Path(os.path.relpath(each)) for each in sorted(named)]
        config.stash[RUN] = Run(settings, Graph(), pool, documents, count())
    return config.stash[RUN]


class ClaimsFile(pytest.File):
    def __init__(self, *, documents: frozenset[Path], **named: Any) -> None:
        super().__init__(**named)
        self.documents = documents  # all that the session names

    def collect(self) -> Iterator[pytest.Item]:
        run = _run_of(self.config, self.documents)
        loaded = run.claims_of(Path(os.path.relpath(self.path.resolve())))
        if isinstance(loaded, Problem):  # as an item: an error of collection would stop the other files too
            yield ClaimItem.from_parent(self, name="load", subject=loaded)
            return
        for obligation in loaded:
            name = obligation.id.removeprefix(f"{obligation.file}:").removeprefix(f"{self.path.stem}.")
            yield ClaimItem.from_parent(self, name=name, subject=obligation)


class ClaimItem(pytest.Item):
    def __init__(self, *, subject: Obligation | Problem, **named: Any) -> None:
        super().__init__(**named)
        self.subject = subject
        self.verify_parcel = ""  # what it found, on its way to the summary
        self.position = next(_run_of(self.config).positions)
        self.add_marker("verify")

    def runtest(self) -> None:
        run = _run_of(self.config)
        if isinstance(self.subject, Problem):
            self._send([self.subject])
            pytest.fail(_for_terminal(self.subject.message), pytrace=False)
        needed = run.graph.needed([self.subject])
        list(run.pool.check(needed))
        results = [run.graph.judged(each, run.pool.results) for each in needed]
        self._send([*results])
        if gate.failure(result := results[0], run.settings.require, run.settings.strict):
            pytest.fail(_for_terminal("\n".join(deeply(terminal.details, result, run.settings))), pytrace=False)
        if excuse := gate.excuse(result):
            (pytest.xfail if result.erratum else pytest.skip)(_for_terminal(excuse))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.subject.line - 1, f"[verify] {self.name}"

    def _send(self, found: list[Result | Problem]) -> None:
        """The item's own result comes first, and then those of its lemmas."""
        self.verify_parcel = b64encode(deeply(pickle.dumps, (self.position, found))).decode()


class Summary:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.found: dict[int, list[Result | Problem]] = {}
        self.remarks: list[str] = []

    def add(self, parcel: str) -> None:
        position, found = deeply(pickle.loads, b64decode(parcel))  # from a process of this same session
        self.found[position] = found

    @cached_property
    def outcome(self) -> Outcome:
        groups = [self.found[position] for position in sorted(self.found)]
        everything = [*(group[0] for group in groups), *(lemma for group in groups for lemma in group[1:])]
        results = {each.id: each for each in everything if isinstance(each, Result)}
        problems = [each for each in everything if isinstance(each, Problem)]
        html, json = (self.config.getoption(name) for name in ("verify_html", "verify_json"))
        settings = replace(_settings(self.config), html=html, json=json, junit=None)
        files = dict.fromkeys(Path(each.id.partition(":")[0]) for each in results.values() if each.origin == "document")
        return Outcome(tuple(results.values()), tuple(problems), settings, documents=appearances(files, settings))

    def finish(self, session: pytest.Session) -> None:
        if session.exitstatus == pytest.ExitCode.INTERRUPTED and not session.shouldfail and not session.testsfailed:
            return  # earlier reports are worth more than those of half a run
        written, errors = write_reports(self.outcome)
        self.remarks += [f"Wrote {path}" for path in written] + [f"error: {error}" for error in errors]
        if self.outcome.empty and not self._narrowed():
            errors.append("nothing was checked")
            self.remarks.append("FAILED: nothing was checked")
        if errors and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def show(self, reporter: pytest.TerminalReporter) -> None:
        reporter.write_sep("=", "proof summary")
        for line in (*summary(self.outcome, self.config.get_verbosity() > 0), *self.remarks):
            reporter.write_line(_for_terminal("\n".join(fitted(line))))

    def _narrowed(self) -> bool:
        """Whether the user picked out some items, which may well be definitions only."""
        picked = any(self.config.getoption(name, None) for name in ("keyword", "lf", "deselect"))
        return picked or any("::" in argument for argument in self.config.args)


def _for_terminal(text: str) -> str:
    return in_ascii(inert(text)) if ascii_locale() else inert(text)
