"""The pytest plugin. pytest loads it in every project, so the checker is imported only once there is work for it."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from verify.claims.settings import UsageError, read_settings, refuse_to_replace_sources
from verify.run.discovery import find_files, is_theorem_module

if TYPE_CHECKING:
    from verify.apps.pytest.items import Summary

DOCUMENTS = pytest.StashKey[frozenset[Path]]()
PARCEL = pytest.StashKey[str]()  # what an item found, on its way to the summary


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("verify_documents", "documents to check: files, folders or glob patterns", type="args")
    group = parser.getgroup("verify", "proofs and refutations (other settings: [tool.verify] in pyproject.toml)")
    group.addoption("--verify-html", type=Path, metavar="FILE", help="write the report of the claims that were run")
    group.addoption("--verify-json", type=Path, metavar="FILE", help="write their results, for `verify recheck`")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "verify: a claim of a theorem module, or a formula of a document")
    try:
        documents = _documents(config)
    except UsageError as error:
        raise pytest.UsageError(f"verify_documents: {error}") from error
    try:
        refuse_to_replace_sources(config.getoption("verify_html"), config.getoption("verify_json"))
    except UsageError as error:
        raise pytest.UsageError(str(error)) from error
    config.stash[DOCUMENTS] = frozenset(document.resolve() for document in documents)
    if config.args_source is pytest.Config.ArgsSource.TESTPATHS:  # plain `pytest` runs them too
        visited = [Path(argument).resolve() for argument in config.args]
        config.args += [str(each) for each in documents if not any(map(each.resolve().is_relative_to, visited))]
    if not hasattr(config, "workerinput"):  # under pytest-xdist, the controller alone sees every result
        config.pluginmanager.register(Listener(config))


def _documents(config: pytest.Config) -> list[Path]:
    if not (patterns := config.getini("verify_documents")):
        return []
    root = config.inipath.parent if config.inipath else config.rootpath
    named = [path for pattern in patterns for path in _matches(root, pattern)]
    return [file for file in find_files(named, read_settings(config.rootpath)) if file.suffix != ".py"]


def _matches(root: Path, pattern: str) -> list[Path]:
    if (path := root / pattern).exists():
        return [path]
    if not (found := sorted(Path(path.anchor).glob(str(path.relative_to(path.anchor))))):
        raise UsageError(f"{pattern}: no such file or folder in {root}")
    return found


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, Sequence[pytest.Collector], Sequence[pytest.Collector]]:
    others = yield
    documents = parent.config.stash[DOCUMENTS]
    if not (is_theorem_module(file_path) or (documents and file_path.resolve() in documents)):
        return others
    from verify.apps.pytest.items import ClaimsFile

    # pytest takes any .py file that is named for a test module, and any .txt file for a doctest, which it would run.
    kept = [] if file_path.suffix in (".py", ".txt") else others
    return [*kept, ClaimsFile.from_parent(parent, path=file_path)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if call.when == "call" and PARCEL in item.stash:
        vars(report)["verify_parcel"] = item.stash[PARCEL]  # pytest-xdist sends a report's attributes along
    return report


class Listener:
    """Waits for the first result, and then hands the session's events to a `Summary`."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.summary: Summary | None = None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if parcel := getattr(report, "verify_parcel", None):
            from verify.apps.pytest.items import Summary

            self.summary = self.summary or Summary(self.config)
            self.summary.add(parcel)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.summary:
            self.summary.finish(session)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.summary:
            self.summary.show(terminalreporter)
