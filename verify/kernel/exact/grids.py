"""Matrices of certain numbers, and three-valued logic: None is "cannot tell"."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from gmpy2 import mpq

from verify.kernel.exact.reals import Interval, Real, Undecided, compare, length

Grid: TypeAlias = tuple[tuple[Real, ...], ...]


def every(answers: Iterable[bool | None]) -> bool | None:
    found: bool | None = True
    for answer in answers:
        if answer is False:
            return False
        found = found and answer
    return found


def negated(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def entries(grid: Grid) -> list[Real]:
    return [entry for row in grid for entry in row]


def size_of(grid: Grid) -> tuple[int, int]:
    return len(grid), len(grid[0])


def table(size: tuple[int, int], entry: Callable[[int, int], Real]) -> Grid:
    return tuple([tuple([entry(i, j) for j in range(size[1])]) for i in range(size[0])])


def each(operation: Callable[..., Real], *grids: Grid) -> Grid:
    return tuple([tuple(map(operation, *rows)) for rows in zip(*grids, strict=True)])


def transposed(grid: Grid) -> Grid:
    return tuple(zip(*grid, strict=True))


def dot(left: Iterable[Real], right: Iterable[Real]) -> Real:
    return sum((a * b for a, b in zip(left, right, strict=True)), mpq(0))


def trace(grid: Grid) -> Real:
    return sum((row[k] for k, row in enumerate(grid)), mpq(0))


def weight(grid: Grid) -> int:
    """What one operation on its entries costs."""
    return max(length(x) // 128 + 1 + 10 * isinstance(x, Interval) for row in grid for x in row)


def equal(left: Grid, right: Grid) -> bool | None:
    return every(compare(a, "=", b) for a, b in zip(entries(left), entries(right), strict=True))


def inverted(grid: Grid) -> tuple[Real, Grid | None]:
    """The determinant, and the inverse if there is one, by Gauss-Jordan elimination."""
    n, determinant = len(grid), mpq(1)
    rows = [[*row, *(mpq(i == j) for j in range(n))] for i, row in enumerate(grid)]
    for k in range(n):
        chosen = next((i for i in range(k, n) if compare(rows[i][k], "!=")), None)
        if chosen is None:
            if all(compare(row[k], "=") for row in rows[k:]):
                return mpq(0), None
            raise Undecided("cannot tell whether a matrix is singular")
        rows[k], rows[chosen] = rows[chosen], rows[k]
        determinant *= rows[k][k] if chosen == k else -rows[k][k]
        unit = [entry / rows[k][k] for entry in rows[k]]
        rows = [[a - row[k] * b for a, b in zip(row, unit, strict=True)] for row in rows]
        rows[k] = unit
    return determinant, tuple(tuple(row[n:]) for row in rows)


def is_definite(grid: Grid, strictly: bool) -> bool | None:
    """Whether a symmetric matrix is positive definite or semidefinite, by Schur complements."""
    while grid:
        (pivot, *edge), *rest = grid
        if not (allowed := compare(pivot, ">" if strictly else ">=")):
            return allowed
        if compare(pivot, ">"):
            grid = tuple(tuple(a - row[0] * b / pivot for a, b in zip(row[1:], edge, strict=True)) for row in rest)
        elif apart := every(compare(entry, "=") for entry in edge):
            grid = tuple(row[1:] for row in rest)
        else:
            return apart if compare(pivot, "=") else None
    return True
