"""Exact solutions of sparse linear equations, over the rationals or over rational functions."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

F = TypeVar("F", bound=Any)


def solve(
    equations: Iterable[dict[int, F]], invert: Callable[[F], F], is_zero: Callable[[F], bool]
) -> dict[int, dict[int, F]]:
    """Each equation says that a combination of unknowns is zero. Gives some unknowns as combinations of the others.

    Those with the least numbers are the last to be solved for, so number 0 can stand for the constant 1.
    """
    solved: dict[int, dict[int, F]] = {}

    def replaced(combination: dict[int, F]) -> dict[int, F]:
        found: dict[int, F] = {}
        for unknown, c in combination.items():
            for other, d in [(k, c * e) for k, e in solved[unknown].items()] if unknown in solved else [(unknown, c)]:
                found[other] = found[other] + d if other in found else d
        return {unknown: c for unknown, c in found.items() if not is_zero(c)}

    for equation in sorted(equations, key=len):
        if left := replaced(equation):
            pivot = max(left)
            scale = -invert(left.pop(pivot))
            solved[pivot] = {unknown: c * scale for unknown, c in left.items()}
            solved.update({unknown: replaced(rest) for unknown, rest in solved.items() if pivot in rest})
    return solved
