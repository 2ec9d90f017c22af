"""Capitals that their place makes matrices: the A of xᵀAy, since a number would stand in front, and blocks."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from verify.read.infer.symbols import Habits, Symbol, Written
from verify.read.shapes.solver import Form
from verify.read.syntax import tree as t
from verify.read.syntax.names import TRANSPOSES
from verify.read.syntax.spine import Spine, spine

OF_A_MATRIX = ("^- 1", *TRANSPOSES[:2])


def sandwiched(tree: t.Tree, habits: Habits, forms: Mapping[Symbol, Form]) -> Iterator[Written]:
    """Those between a transposed factor and another, or between two capitals that their section makes arrays."""

    def is_array(factor: t.Tree) -> bool:
        written = _capital(factor, habits)
        return written is not None and forms.get(written.symbol, "scalar") != "scalar"

    for product in (each for each in t.subtrees(tree) if isinstance(each, t.Product)):
        factors = product.factors
        for n in range(1, len(factors) - 1):
            if (middle := _capital(factors[n], habits)) is None or any(product.signs[n - 1 : n + 1]):
                continue
            left, right = factors[n - 1], factors[n + 1]
            is_transposed = isinstance(left, t.Scripted) and any(each.label in TRANSPOSES[:2] for each in left.scripts)
            if is_transposed or (is_array(left) and is_array(right)):
                yield middle


def blocks(tree: t.Tree, habits: Habits) -> Iterator[Written]:
    """Those that fill a cell of a matrix."""
    cells = (cell for each in t.subtrees(tree) if isinstance(each, t.Grid) for row in each.rows for cell in row)
    return filter(None, (_capital(cell, habits) for cell in cells))


def _capital(factor: t.Tree, habits: Habits) -> Written | None:
    """The capital that is the whole factor, perhaps inverted or transposed."""
    row = Spine(spine(factor))
    if not isinstance(row.item(), t.Letter):
        return None
    written = habits.take(row)
    is_whole = row.item() is None and all(each.label in OF_A_MATRIX for each in written.rest)
    return written if is_whole and written.is_capital and not written.is_pair else None
