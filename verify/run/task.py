"""What a worker does with one claim."""

import importlib
import os
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import monotonic

from verify.claims.obligation import Obligation
from verify.claims.options import Options
from verify.claims.result import Result, result_of
from verify.run import cache
from verify.run.loading import cause

Receiver = Callable[[Result], object]
SHORT_TIMEOUT = 20  # seconds; below it, importing a solver on first use would take a real share of a claim's time
ON_FIRST_USE = ("verify.search.prove", "verify.search.stress", "cvxpy")


@dataclass(frozen=True)
class Task:
    """Checks a claim, through the cache if there is one."""

    options: Options
    cache_folder: Path | None = None
    version: str = field(default_factory=cache.source_digest)

    def prepare(self) -> None:
        """The work that no claim's timeout should pay for."""
        for threads in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
            os.environ.setdefault(threads, "1")  # one core a worker
        for module in ("verify.search.decide", *(ON_FIRST_USE if self.options.timeout < SHORT_TIMEOUT else ())):
            importlib.import_module(module)

    def __call__(
        self, obligation: Obligation, lemmas: Mapping[str, Result], hand_over: Receiver = lambda result: None
    ) -> Result:
        """`hand_over` gets each verdict that the kernel accepts on the way, in case the end is never reached."""
        started = monotonic()
        accepted: Result | None = None

        def timed(result: Result) -> Result:
            seconds = monotonic() - started
            return replace(result, seconds=seconds, search_seconds=accepted.search_seconds if accepted else seconds)

        def keep(result: Result) -> None:
            nonlocal accepted
            hand_over(accepted := timed(result))

        try:
            return timed(self._check(obligation, lemmas, keep))
        except RecursionError:
            return timed(
                unfinished(obligation, "working it out nests too deeply; a definition may use itself", accepted)
            )
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            return crashed(obligation, f"{cause(error)} (at {Path(frame.filename).name}:{frame.lineno})", accepted)

    def _check(self, obligation: Obligation, lemmas: Mapping[str, Result], hand_over: Receiver) -> Result:
        from verify.search.decide import decide

        if self.cache_folder is None or obligation.settled or obligation.claim is None:
            return decide(obligation, lemmas, self.options, None, hand_over)
        entry = cache.entry_for(self.cache_folder, obligation, self.options, self.version, lemmas)
        earlier, result = cache.recall(entry), None
        if earlier and cache.found_nothing(earlier):
            return cache.moved(earlier, obligation)
        if earlier:
            with suppress(Exception):  # whatever is wrong with an entry, the claim is checked afresh
                result = decide(obligation, lemmas, self.options, earlier, hand_over)
        result = result or decide(obligation, lemmas, self.options, None, hand_over)
        if not earlier or _evidence(earlier) != _evidence(result):
            cache.remember(entry, result)
        return result


def _evidence(result: Result) -> tuple[object, ...]:
    return result.certificate, result.instance, result.witness, result.lower_witness, result.lower_certificate


def unfinished(obligation: Obligation, why: str, accepted: Result | None) -> Result:
    """A verdict that the kernel has accepted stands, whatever became of the work after it."""
    if accepted is None:
        return result_of(obligation, "open", why)
    return replace(accepted, warnings=(*accepted.warnings, f"after its verdict was reached, {why}"))


def crashed(obligation: Obligation, why: str, accepted: Result | None) -> Result:
    return replace(unfinished(obligation, f"the check crashed: {why}", accepted), crashed=True)
