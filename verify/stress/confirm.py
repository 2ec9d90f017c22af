"""A failure in floats is only a lead. Here it is made exact and put to the kernel."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np

from verify.kernel.evidence import Rejected, Witness
from verify.kernel.reals import Undecided
from verify.kernel.witness import Holds
from verify.stress.construct import Constructor
from verify.stress.duals import Array
from verify.stress.exact import witnesses
from verify.stress.numeric import OutOfReach
from verify.stress.refine import shrunk, ugliness


@contextmanager
def attempt() -> Iterator[None]:
    """Overflow is routine in a trial, and a structure that is too large to try is passed over."""
    with np.errstate(all="ignore"), suppress(OutOfReach, RecursionError):
        yield


@dataclass
class Judge:
    check: Callable[[Witness], object]  # raises `Rejected`
    patience: int  # leads to follow in all
    doubts: int = 0  # leads that the kernel could neither confirm nor clear

    def accepted(self, constructor: Constructor, state: Array) -> Witness | Rejected:
        refusal = Rejected()
        for witness in witnesses(constructor, state):
            try:
                self.check(witness)
            except Holds as error:
                return error
            except Rejected as error:
                refusal = error
            else:
                return witness
        return refusal

    def confirmed(self, constructor: Constructor, states: Array, room: Array) -> Witness | None:
        """Follows the plainest failure, the clearest, and the plainest trial with no value."""
        layout, order = constructor.layout, ugliness(states)
        failing, missing = room < 0, np.isnan(room)
        leads = [np.where(failing, order, np.inf), np.where(failing, room + order / 1000, np.inf)]
        leads += [np.where(missing, order, np.inf)]
        for lane in dict.fromkeys(int(lead.argmin()) for lead in leads if np.isfinite(lead).any()):
            if self.patience <= 0:
                break
            self.patience -= 1
            if isinstance(found := self.accepted(constructor, states[lane]), Holds):
                continue

            def still(trials: Array, undefined: bool = missing[lane]) -> Array:
                return np.isnan(layout.room(trials)) if undefined else layout.room(trials) < 0

            plainer = shrunk(constructor, states[lane], still)
            again = found if np.array_equal(plainer, states[lane]) else self.accepted(constructor, plainer)
            for answer in (again, found):
                if isinstance(answer, Witness):
                    return answer
            self.doubts += bool(room[lane] < -1e-6) and isinstance(again, Undecided)
        return None
