"""The call to the linear programming solver. Its answer is only a suggestion."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verify.search.budget import spend, steps_left

MOST_ITERATIONS = 10_000


@dataclass(frozen=True)
class Columns:
    """A sparse matrix, its entries sorted by column."""

    columns: NDArray[np.int64]
    rows: NDArray[np.int64]
    entries: NDArray[np.float64]
    height: int


def cheapest(
    matrix: Columns, costs: NDArray[np.float64], allowed: NDArray[np.bool_], needs: list[NDArray[np.bool_]]
) -> NDArray[np.float64] | None:
    """A vertex of: matrix x = 0, x >= 0, x = 0 where not allowed, and each group in `needs` adds up to 1 or more."""
    allowed = _cancellable(matrix, allowed)
    if not all((group & allowed).any() for group in needs):
        return None

    import highspy

    kept, number = allowed[matrix.columns], np.cumsum(allowed) - 1
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = int(allowed.sum()), matrix.height
    program.col_cost_ = costs[allowed]
    program.col_lower_, program.col_upper_ = np.zeros(program.num_col_), np.full(program.num_col_, np.inf)
    program.row_lower_ = program.row_upper_ = np.zeros(matrix.height)
    program.a_matrix_.start_ = np.searchsorted(number[matrix.columns[kept]], np.arange(program.num_col_ + 1))
    program.a_matrix_.index_, program.a_matrix_.value_ = matrix.rows[kept], matrix.entries[kept]
    solver = highspy.Highs()
    an_iteration = 1 + int(kept.sum()) // 5000  # steps
    iterations = int(min(MOST_ITERATIONS, max(steps_left(), 0) / an_iteration + 1))
    for option, setting in {"output_flag": False, "solver": "simplex", "simplex_iteration_limit": iterations}.items():
        solver.setOptionValue(option, setting)
    solver.passModel(program)
    for group in needs:
        members = np.flatnonzero(group[allowed])
        solver.addRow(1, np.inf, len(members), members, np.ones(len(members)))
    solver.run()
    spend(int(kept.sum()) // 10 + an_iteration * max(solver.getInfo().simplex_iteration_count, 0))
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    found = np.zeros(len(costs))
    found[allowed] = solver.getSolution().col_value
    return found


def _cancellable(matrix: Columns, allowed: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Without the columns that have an entry which no other column can cancel. Most hopeless programs end here."""
    allowed = allowed.copy()
    while True:
        live = allowed[matrix.columns]
        up, down = (
            np.bincount(matrix.rows[live & side], minlength=matrix.height)
            for side in (matrix.entries > 0, matrix.entries < 0)
        )
        stuck = live & ((up == 0) | (down == 0))[matrix.rows]
        if not stuck.any():
            return allowed
        allowed[matrix.columns[stuck]] = False
