"""Room to recurse: terms and certificates are trees, and long proofs make deep ones."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
RECURSION_LIMIT = 20_000
STACK_BYTES = 255 * 2**20  # reserved, not used, until a call goes that deep; Windows allows less than 256 MiB


def deeply(function: Callable[P, T], *args: P.args, **named: P.kwargs) -> T:
    """Call the function with a high recursion limit, on a stack that is large enough to reach it."""
    outcome: Future[T] = Future()

    def call() -> None:
        try:
            outcome.set_result(function(*args, **named))
        except BaseException as error:
            outcome.set_exception(error)

    usual_limit, usual_stack = sys.getrecursionlimit(), threading.stack_size(STACK_BYTES)
    sys.setrecursionlimit(max(usual_limit, RECURSION_LIMIT))
    try:
        thread = threading.Thread(target=call, daemon=True)  # so that Ctrl-C need not wait for it
        thread.start()
        thread.join()
    finally:
        threading.stack_size(usual_stack)
        sys.setrecursionlimit(usual_limit)
    return outcome.result()


def deeply_if_needed(function: Callable[P, T], *args: P.args, **named: P.kwargs) -> T:
    """For a quick call with no side effect, which a new thread would make several times as slow."""
    try:
        return function(*args, **named)
    except RecursionError:
        return deeply(function, *args, **named)
