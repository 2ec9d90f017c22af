"""Work is counted, not timed, so a search ends at the same place on every machine and under any load.

A step is about one small array operation, or 20 µs. Each search says what its work costs, and the open share pays.
Nothing may be counted inside a cached function, unless the cache also gives the count back.
"""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, fields
from math import inf
from typing import TypeVar

T = TypeVar("T")
MONOMIALS_A_STEP = 1  # the proofs that we know of need under half of this


class OutOfBudget(Exception):
    """Raised by `spend`, and caught by the `Share.run` that it was called under."""


@dataclass
class Share:
    limit: float
    spent: int = 0
    cut_short: bool = False  # whether the search that ended last ran past its limit

    def run(self, search: Callable[[], T], most: float = inf) -> T | None:
        """What the search finds with at most this many of the steps that are left. No other share pays for it."""
        whole, self.limit = self.limit, min(self.limit, self.spent + most)
        outer = _OPEN.set(self)
        try:
            spend(0)
            return search()
        except OutOfBudget:
            return None
        finally:
            _OPEN.reset(outer)
            self.cut_short, self.limit = self.spent > self.limit, whole


_OPEN: ContextVar[Share | None] = ContextVar("share", default=None)


def count(steps: int) -> None:
    """Record work, and go on. This is for places where stopping could lose what has been found."""
    if (share := _OPEN.get()) is not None:
        share.spent += steps


def spend(steps: int) -> None:
    """Record work, and stop the search if its share is used up."""
    if (share := _OPEN.get()) is not None:
        share.spent += steps
        if share.spent > share.limit:
            raise OutOfBudget


def steps_left() -> float:
    return inf if (share := _OPEN.get()) is None else share.limit - share.spent


def algebra_meter() -> Callable[[int], None]:
    """Stops a search whose normal forms swell: its steps are priced for formulas of a usual size."""
    left = steps_left() * MONOMIALS_A_STEP

    def charge(monomials: int) -> None:
        nonlocal left
        left -= monomials
        if left < 0:
            spend(int(steps_left()) + 1)

    return charge


def within(most: float, search: Callable[[], T]) -> T | None:
    """A search inside another, which pays for it and goes on if it fails."""
    return (_OPEN.get() or Share(inf)).run(search, most)


@dataclass(frozen=True)
class Budget:
    """The shares of one claim. None can use up another."""

    proof: Share
    worst_case: Share
    witness: Share
    instance: Share  # a point that meets the hypotheses, or a proof that none does
    trials: Share
    repair: Share  # a provable edit, or the slack of a bound
    hypothesis: Share  # a natural hypothesis under which a false claim holds

    @staticmethod
    def of(scale: float, trials: int) -> Budget:
        return Budget(
            proof=Share(scale * 600_000),
            worst_case=Share(scale * 1_000_000),
            witness=Share(scale * 300_000),
            instance=Share(scale * 400_000),
            trials=Share(scale * 1_000 * max(trials, 200)),
            repair=Share(scale * 150_000),
            hypothesis=Share(scale * 60_000),
        )

    @property
    def spent(self) -> int:
        return sum(getattr(self, each.name).spent for each in fields(self))
