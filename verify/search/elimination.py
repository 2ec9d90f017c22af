"""Exact solutions of sparse linear equations, over the rationals or over rational functions."""

from collections.abc import Callable, Iterable
from operator import not_
from typing import Any, TypeAlias

from gmpy2 import mpq

Combination: TypeAlias = dict[int, Any]  # a coefficient for each unknown that occurs


class Elimination:
    """Equations, each of which says that a combination is zero, solved one after another for an unknown of its own."""

    def __init__(
        self, invert: Callable[[Any], Any] = lambda c: mpq(1) / c, is_zero: Callable[[Any], bool] = not_
    ) -> None:
        self._invert, self._is_zero = invert, is_zero
        self.solved: dict[int, Combination] = {}  # each in terms of the free unknowns, and of those solved after it

    def reduced(self, combination: Combination) -> Combination:
        """The same value, in the free unknowns."""
        found = {k: c for k, c in combination.items() if not self._is_zero(c)}
        for pivot, others in self.solved.items():
            if (c := found.pop(pivot, None)) is not None:
                for k, entry in others.items():
                    found[k] = found[k] + c * entry if k in found else c * entry
                    if self._is_zero(found[k]):
                        del found[k]
        return found

    def add(self, equation: Combination, choose: Callable[[Combination], int | None] = max) -> Combination:
        """Solve for the unknown that `choose` picks. If it picks none, what the equation still asks is returned."""
        row = self.reduced(equation)
        if not row or (pivot := choose(row)) is None:
            return row
        scale = -self._invert(row.pop(pivot))
        self.solved[pivot] = {k: c * scale for k, c in row.items()}
        return {}

    def solve(self, equations: Iterable[Combination]) -> dict[int, Combination]:
        """Some unknowns in terms of the others. The least are the last to be solved for, so 0 can stand for 1."""
        for equation in sorted(equations, key=len):
            self.add(equation)
        for pivot in reversed(list(self.solved)):
            self.solved[pivot] = self.reduced(self.solved[pivot])
        return self.solved
