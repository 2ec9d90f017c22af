"""The pytest plugin. pytest loads it in every project, and a project may have a `verify` of its own.

So it is installed as a module apart from the package, and imports that only once there is work for it.
"""

from __future__ import annotations

import re
from collections.abc import Generator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from verify.apps.pytest.items import Summary

DOCUMENTS = pytest.StashKey[frozenset[Path]]()
COLLECTED = pytest.StashKey[set[Path]]()
MAY_BE_A_MODULE = re.compile(rb"(?m)^\W*(from|import)\s+verify\b")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("verify_documents", "documents to check: files, folders or glob patterns", type="args")
    group = parser.getgroup("verify", "proofs and refutations (other settings: [tool.verify] in pyproject.toml)")
    group.addoption("--verify-html", type=Path, metavar="FILE", help="write the report of the claims that were run")
    group.addoption("--verify-json", type=Path, metavar="FILE", help="write their results, for `verify recheck`")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "verify: a claim of a theorem module, or a formula of a document")
    config.stash[DOCUMENTS], config.stash[COLLECTED] = frozenset(), set()
    if config.getini("verify_documents") or config.getoption("verify_html") or config.getoption("verify_json"):
        if not _package_is_ours():
            raise pytest.UsageError("this project has a `verify` of its own, which hides the checker; rename it")
        from verify.apps.pytest.configuration import checked_documents

        config.stash[DOCUMENTS] = checked_documents(config)
    if not hasattr(config, "workerinput"):  # under pytest-xdist, the controller alone sees every result
        config.pluginmanager.register(Listener(config))


def _package_is_ours() -> bool:
    found = find_spec("verify")
    return any(
        Path(folder, "kernel", "evidence.py").exists() for folder in (found and found.submodule_search_locations) or ()
    )


def _is_theorem_module(path: Path) -> bool:
    with suppress(OSError):
        source = path.read_bytes() if path.suffix == ".py" else b""
        if b"Theorem" in source and MAY_BE_A_MODULE.search(source) and _package_is_ours():
            from verify.run.discovery import is_theorem_module

            return is_theorem_module(path)
    return False


def _claims_in(path: Path, parent: pytest.Collector) -> pytest.Collector:
    from verify.apps.pytest.items import ClaimsFile

    parent.config.stash[COLLECTED].add(path.resolve())
    return ClaimsFile.from_parent(parent, path=path, documents=parent.config.stash[DOCUMENTS])


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, Sequence[pytest.Collector], Sequence[pytest.Collector]]:
    others = yield
    documents = parent.config.stash[DOCUMENTS]
    if not (_is_theorem_module(file_path) or (documents and file_path.resolve() in documents)):
        return others
    # pytest takes any .py file that is named for a test module, and any .txt file for a doctest, which it would run.
    has_tests = any(map(file_path.match, parent.config.getini("python_files")))
    return [*(others if has_tests or file_path.suffix not in (".py", ".txt") else ()), _claims_in(file_path, parent)]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, config: pytest.Config, items: list[pytest.Item]) -> None:
    """Plain `pytest` runs the named documents, also those in folders that it does not enter."""
    if config.args_source is not pytest.Config.ArgsSource.ARGS:
        here = config.invocation_params.dir.resolve()
        for path in sorted(config.stash[DOCUMENTS] - config.stash[COLLECTED]):
            if here == config.rootpath.resolve() or path.is_relative_to(here):
                items += session.genitems(_claims_in(path, session))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if call.when == "call" and (parcel := getattr(item, "verify_parcel", None)):
        vars(report)["verify_parcel"] = parcel  # pytest-xdist sends a report's attributes along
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
