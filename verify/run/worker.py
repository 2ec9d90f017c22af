"""A process that checks one claim at a time. Only a process can be stopped in the middle of a solver."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Mapping
from dataclasses import replace
from math import inf
from multiprocessing.connection import Connection
from time import monotonic
from typing import Any, Literal

from verify.claims.obligation import Obligation
from verify.claims.result import Result
from verify.run.task import Task, crashed, unfinished
from verify.terms.stack import deeply, deeply_if_needed

StartMethod = Literal["fork", "spawn"]
STARTED = b""


class Worker:
    def __init__(self, task: Task, start: StartMethod) -> None:
        context: Any = multiprocessing.get_context(start)
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, task), daemon=True)
        self.process.start()
        theirs.close()
        self.timeout = task.options.timeout
        self.obligation: Obligation | None = None
        self.accepted: Result | None = None  # handed over while the work on its claim goes on
        self.started = inf  # when it took up its claim; starting the process is not on the claim's clock

    @property
    def deadline(self) -> float:
        return inf if self.obligation is None or self.obligation.settled else self.started + self.timeout

    def give(self, obligation: Obligation, lemmas: Mapping[str, Result]) -> None:
        self.obligation, self.accepted, self.started = obligation, None, inf
        try:
            self.connection.send_bytes(deeply_if_needed(pickle.dumps, (obligation, lemmas)))
        except OSError:
            self.process.kill()  # `collect` finds it dead

    def collect(self) -> Result | None:
        """The result, once there is one. After a timeout or a death the worker is stopped for good."""
        obligation = self.obligation
        assert obligation is not None
        try:
            while self.connection.poll():
                if (message := self.connection.recv_bytes()) == STARTED:
                    self.started = monotonic()
                    continue
                sent: tuple[Result, bool] = deeply_if_needed(pickle.loads, message)
                self.accepted, is_last = sent
                if is_last:
                    self.obligation = None
                    return self.accepted
        except (EOFError, OSError):
            self.stop()
            return crashed(obligation, f"its process {_ending(self.process.exitcode)}", self.accepted)
        if monotonic() < self.deadline:
            return None
        self.stop()
        reason = f"out of time: stopped at the timeout of {self.timeout:g} s (--timeout raises it)"
        return replace(unfinished(obligation, reason, self.accepted), seconds=self.timeout)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


def _ending(code: int) -> str:
    return f"ended on signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exited with status {code}"


def _serve(connection: Connection, task: Task) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent stops its workers
    threading.Thread(target=_end_with_parent, daemon=True).start()
    task.prepare()
    deeply(_answer, connection, task)


def _answer(connection: Connection, task: Task) -> None:
    def send(result: Result, is_last: bool = False) -> None:
        connection.send_bytes(pickle.dumps((result, is_last)))

    try:
        while True:
            obligation, lemmas = pickle.loads(connection.recv_bytes())
            connection.send_bytes(STARTED)
            send(task(obligation, lemmas, send), is_last=True)
    except (EOFError, ConnectionError):
        return  # the parent is gone


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
