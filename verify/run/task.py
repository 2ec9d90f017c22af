"""What a worker does with one claim."""

import importlib
import os
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from verify.claims.obligation import Obligation
from verify.claims.options import Options
from verify.claims.result import Result, result_of
from verify.run import cache
from verify.run.loading import cause

SHORT_TIMEOUT = 20  # seconds; below it, importing a solver on first use would take a real share of a claim's time
ON_FIRST_USE = ("verify.search.prove", "verify.search.stress", "cvxpy")


@dataclass(frozen=True)
class Task:
    """Checks a claim, through the cache if there is one."""

    options: Options
    cache_folder: Path | None = None
    version: str = version("verify-derivations")

    def prepare(self) -> None:
        """The work that no claim's timeout should pay for."""
        for threads in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
            os.environ.setdefault(threads, "1")  # one core a worker
        for module in ("verify.search.decide", *(ON_FIRST_USE if self.options.timeout < SHORT_TIMEOUT else ())):
            importlib.import_module(module)

    def __call__(self, obligation: Obligation, lemmas: Mapping[str, Result]) -> Result:
        try:
            return self._check(obligation, lemmas)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            return crashed(obligation, f"{cause(error)} (at {Path(frame.filename).name}:{frame.lineno})")

    def _check(self, obligation: Obligation, lemmas: Mapping[str, Result]) -> Result:
        from verify.search.decide import decide

        if self.cache_folder is None or obligation.settled:
            return decide(obligation, lemmas, self.options)
        entry = cache.entry_for(self.cache_folder, obligation, self.options, self.version)
        earlier, result = cache.recall(entry), None
        if earlier:
            with suppress(Exception):  # whatever is wrong with an entry, the claim is checked afresh
                result = decide(obligation, lemmas, self.options, earlier)
        result = result or decide(obligation, lemmas, self.options)
        if not earlier or (earlier.certificate, earlier.witness) != (result.certificate, result.witness):
            cache.remember(entry, result)
        return result


def crashed(obligation: Obligation, why: str) -> Result:
    return replace(result_of(obligation, "open", f"the check crashed: {why}"), crashed=True)
