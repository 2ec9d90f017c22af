"""Checks documents one at a time in the background, and remembers what an edit has not changed."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing import Pipe
from pathlib import Path

from verify.claims.gate import is_flagged
from verify.claims.obligation import Obligation
from verify.claims.outcome import Problem
from verify.claims.result import Result, result_of
from verify.claims.settings import Settings, UsageError, read_settings
from verify.run.cache import entry_for, moved
from verify.run.graph import Graph, rests_on
from verify.run.loading import cause, load
from verify.run.pool import Pool
from verify.run.task import Task
from verify.terms.stack import deeply


@dataclass(frozen=True)
class Progress:
    """All that is known of a document so far."""

    document: Path
    results: tuple[Result, ...] = ()
    problem: Problem | None = None


class Checker:
    def __init__(self, tell: Callable[[Progress], object]) -> None:
        self._tell = tell
        self._changed = threading.Condition()
        self._waiting: dict[Path, None] = {}
        self._current: Path | None = None
        self._stop, self._stopper = Pipe(duplex=False)
        self._pools: dict[tuple[Task, int], Pool] = {}
        self._known: dict[Path, dict[Path, Result]] = {}  # by document, and then by what decides the result
        threading.Thread(target=deeply, args=(self._serve,), daemon=True).start()

    def request(self, document: Path) -> None:
        """Work on an earlier version of it is given up."""
        with self._changed:
            self._cancel(document)
            self._waiting[document] = None
            self._changed.notify()

    def forget(self, document: Path) -> None:
        with self._changed:
            self._cancel(document)
            self._waiting.pop(document, None)
            self._known.pop(document, None)

    def _cancel(self, document: Path) -> None:
        if document == self._current:
            self._current = None
            self._stopper.send(None)

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._current = None
                self._changed.wait_for(lambda: self._waiting)
                self._current = document = next(iter(self._waiting))
                del self._waiting[document]
                while self._stop.poll():
                    self._stop.recv()
            try:
                self._check(document, read_settings(document.parent))
            except Exception as error:
                message = str(error) if isinstance(error, UsageError) else f"verify crashed: {cause(error)}"
                self._report(Progress(document, problem=Problem(str(document), message, status=2)))

    def _report(self, progress: Progress) -> None:
        with self._changed:
            if progress.document == self._current:
                self._tell(progress)

    def _check(self, document: Path, settings: Settings) -> None:
        graph = Graph()
        if isinstance(loaded := load([document], settings, graph)[document], Problem):
            self._report(Progress(document, problem=loaded))
            return
        obligations, task = {each.id: each for each in graph.needed(loaded)}, Task(settings.options)
        if (task, settings.jobs) not in self._pools:
            self._pools[task, settings.jobs] = Pool(task, settings.jobs)
        pool, known = self._pools[task, settings.jobs], self._known.setdefault(document, {})
        results = pool.results = {}
        used = set()

        def key(obligation: Obligation) -> Path:
            used.add(found := entry_for(Path(), obligation, task.options, task.version, results))
            return found

        for name, each in obligations.items():
            if each.settled and each.inference is None:
                results[name] = result_of(each, each.settled, each.reason)
            elif not each.settled and results.keys() >= {*rests_on(each)} and (earlier := known.get(key(each))):
                results[name] = moved(earlier, each)
        self._report(Progress(document, tuple(results.values())))
        for result in pool.check(obligations.values(), stop=self._stop):
            if not (result.crashed or obligations[result.id].settled):
                known[key(obligations[result.id])] = result
            if is_flagged(result) or len(results) == len(obligations):
                self._report(Progress(document, tuple(results.values())))
        for outdated in known.keys() - used if len(results) == len(obligations) else ():
            del known[outdated]
