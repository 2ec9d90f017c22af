"""The Python names of what networks and matrices are written with."""

from __future__ import annotations

from collections.abc import Sequence

from verify import terms as t
from verify.author.notation import Expr, Indexed, Value, statement, symbol_of, term_of


def softmax(u: Expr) -> Expr:
    return Expr(t.softmax(term_of(u)))


def logsumexp(u: Expr) -> Expr:
    return Expr(t.logsumexp(term_of(u)))


def hadamard(u: Expr, v: Expr) -> Expr:
    """The product entry by entry."""
    return Expr(t.Hadamard(term_of(u), term_of(v)))


def diag(u: Expr) -> Expr:
    return Expr(t.Diag(term_of(u)))


def blocks(*rows: Sequence[Value]) -> Expr:
    """A matrix from its rows of blocks."""
    return Expr(t.Blocks(tuple(tuple(map(term_of, row)) for row in rows)))


def rows_of(vectors: Indexed) -> Expr:
    """The matrix whose rows are the members of a family, such as the design matrix of the samples."""
    if not isinstance(vectors, Indexed) or (family := vectors.family).last is None:
        raise t.ShapeError("rows_of takes a `family` of vectors")
    i, j = (t.fresh(t.Sym(name, kind="integer"), family) for name in "ij")
    return Expr(t.Table((i, j), (family.last, family.size[0]), t.Entry(family[i], j, t.ONE)))


def largest_eigenvalue(a: Expr) -> Expr:
    """Of a symmetric matrix. The least is `-largest_eigenvalue(-a)`."""
    return Expr(t.LargestEigenvalue(term_of(a)))


def operator_norm(a: Expr) -> Expr:
    return Expr(t.OperatorNorm(term_of(a)))


def matrix_root(a: Expr) -> Expr:
    return Expr(t.MatrixRoot(term_of(a)))


def exists(variable: Expr, body: t.Prop) -> t.Prop:
    """For some value of the variable's shape. A claim's `at` gives the values to try."""
    return t.exists(symbol_of(variable), statement(body))
