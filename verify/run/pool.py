"""Check claims on several workers, each after its lemmas. The results do not depend on how many workers there are."""

import gc
from collections import deque
from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter
from multiprocessing.connection import Connection, wait
from time import monotonic

from verify.claims.obligation import Obligation
from verify.claims.result import Result
from verify.run.graph import rests_on
from verify.run.task import Task
from verify.run.worker import StartMethod, Worker

LONGEST_WAIT = 60.0  # seconds, while no claim has a deadline


class Pool:
    """Keeps its workers and its results between calls, so a lemma is checked once however many claims use it.

    Forking is quicker than spawning, but safe only on Linux and in a process that has run no threaded library.
    """

    def __init__(self, task: Task, jobs: int = 1, start: StartMethod = "spawn") -> None:
        self.results: dict[str, Result] = {}
        self._task, self._jobs, self._start = task, jobs, start
        self._workers: list[Worker] = []
        if start == "fork":
            task.prepare()  # once for all workers
            gc.freeze()  # or each worker's collector would visit, and so copy, all that was loaded

    def check(self, obligations: Iterable[Obligation], stop: Connection | None = None) -> Iterator[Result]:
        """The new results, as they come. The obligations are what one `Graph` says is needed.

        Once there is something to read on `stop`, the claims under way are given up.
        """
        pending = {each.id: each for each in obligations if each.id not in self.results}
        order = TopologicalSorter(dict.fromkeys(pending, ()))
        for name, obligation in pending.items():
            order.add(name, *(each for each in rests_on(obligation) if each in pending))
        order.prepare()
        ready: deque[str] = deque()
        while order.is_active():
            if stop and stop.poll():
                for busy in [each for each in self._workers if each.obligation]:
                    self._workers.remove(busy)
                    busy.stop()
                return
            ready += order.get_ready()
            while ready and (worker := self._idle_worker()):
                obligation = pending[ready.popleft()]
                worker.give(obligation, {each: self.results[each] for each in rests_on(obligation)})
            for result in self._finished(stop):
                self.results[result.id] = result
                order.done(result.id)
                yield result

    def close(self) -> None:
        while self._workers:
            self._workers.pop().stop()
        if self._start == "fork":
            gc.unfreeze()

    def _idle_worker(self) -> Worker | None:
        self._workers = [worker for worker in self._workers if worker.obligation or worker.process.is_alive()]
        idle = next((worker for worker in self._workers if worker.obligation is None), None)
        if idle is None and len(self._workers) < self._jobs:
            self._workers.append(idle := Worker(self._task, self._start))
        return idle

    def _finished(self, stop: Connection | None) -> list[Result]:
        busy = [worker for worker in self._workers if worker.obligation]
        soonest = min(worker.deadline for worker in busy) - monotonic()
        wait(
            [*(worker.connection for worker in busy), *filter(None, [stop])], timeout=min(max(soonest, 0), LONGEST_WAIT)
        )
        results = [result for worker in busy if (result := worker.collect())]
        self._workers = [worker for worker in self._workers if not worker.connection.closed]
        return results
