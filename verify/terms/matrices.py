"""Matrices in blocks, and what their eigenvalues give: the extreme ones, the operator norm and the square root."""

from __future__ import annotations

from dataclasses import dataclass

from verify.terms.expressions import SCALAR, Add, Definition, Dim, Shape, Sym, Term, need, need_square, term
from verify.terms.operators import Operation


def total_size(sizes: list[Dim]) -> Dim:
    return Sym("", (Add(tuple(map(term, sizes))), 1)).shape[0]


@dataclass(frozen=True, eq=False)
class Blocks(Operation):
    rows: tuple[tuple[Term, ...], ...]

    def infer(self) -> Shape:
        need(len({len(row) for row in self.rows}) == 1 and bool(self.rows[0]), "the rows must have the same length")
        heights, widths = [row[0].shape[0] for row in self.rows], [each.shape[1] for each in self.rows[0]]
        shapes = [[(height, width) for width in widths] for height in heights]
        need(shapes == [[each.shape for each in row] for row in self.rows], "the sizes of the blocks do not line up")
        return total_size(heights), total_size(widths)


@dataclass(frozen=True, eq=False)
class LargestEigenvalue(Operation):
    """Of a symmetric matrix."""

    operand: Term
    word = "eigmax"

    def infer(self) -> Shape:
        need_square("an eigenvalue", self.operand)
        return SCALAR


@dataclass(frozen=True, eq=False)
class OperatorNorm(Operation):
    """The largest singular value."""

    operand: Term
    word = "opnorm"


@dataclass(frozen=True, eq=False)
class MatrixRoot(Operation):
    """The positive semidefinite square root of a positive semidefinite matrix."""

    operand: Term
    word = "sqrtm"

    def infer(self) -> Shape:
        return need_square("a square root", self.operand)


def least_eigenvalue(a: Term) -> Term:
    z = Sym("Z", a.shape)
    return Definition(r"\mathrm{eigmin}", (z,), -LargestEigenvalue(-z))(a)
