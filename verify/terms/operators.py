"""How each operator is written and typed. What it means is in its record, under `verify.kernel.theory`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, Literal

from verify.terms.expressions import (
    SCALAR,
    ZERO,
    Shape,
    Term,
    common_shape,
    describe,
    need,
    need_scalars,
    need_square,
    settle_size,
)

ELEMENTARY = ("exp", "log", "sqrt", "sinh", "cosh", "tanh", "sin", "cos", "arctan")


class Operation(Term):
    """A term that is not of the core syntax."""

    word: ClassVar[str] = ""  # if it has one, it prints as word(operands)

    @property
    def operator(self) -> str:
        """The name of its record."""
        return type(self).__name__


@dataclass(frozen=True, eq=False)
class Pi(Operation):
    """The circle constant."""


@dataclass(frozen=True, eq=False)
class Func(Operation):
    """One of `ELEMENTARY`, applied to each entry."""

    name: str
    operand: Term

    @property
    def operator(self) -> str:
        return self.name

    def infer(self) -> Shape:
        need(self.name in ELEMENTARY, f"{self.name} is not one of {', '.join(ELEMENTARY)}")
        return self.operand.shape


@dataclass(frozen=True, eq=False)
class Norm(Operation):
    """The absolute value of a scalar, the Euclidean norm of a vector, the Frobenius norm of a matrix."""

    operand: Term


@dataclass(frozen=True, eq=False)
class Extremum(Operation):
    op: Literal["min", "max"]
    terms: tuple[Term, ...]

    def infer(self) -> Shape:
        need(bool(self.terms), f"{self.op} needs an argument")
        return need_scalars(f"an argument of {self.op}", *self.terms)


@dataclass(frozen=True, eq=False)
class Inverse(Operation):
    operand: Term

    def infer(self) -> Shape:
        return need_square("an inverse", self.operand)


@dataclass(frozen=True, eq=False)
class Trace(Operation):
    operand: Term
    word = "tr"

    def infer(self) -> Shape:
        need_square("a trace", self.operand)
        return SCALAR


@dataclass(frozen=True, eq=False)
class Det(Operation):
    operand: Term
    word = "det"

    def infer(self) -> Shape:
        need_square("a determinant", self.operand)
        return SCALAR


@dataclass(frozen=True, eq=False)
class Hadamard(Operation):
    left: Term
    right: Term

    def infer(self) -> Shape:
        return common_shape("multiply entry by entry", self.left, self.right)


@dataclass(frozen=True, eq=False)
class Diag(Operation):
    """The diagonal matrix of a vector."""

    operand: Term
    word = "diag"

    def infer(self) -> Shape:
        rows, columns = self.operand.shape
        need(columns == 1, f"diag needs a vector, not {describe(self.operand.shape)}")
        return rows, rows


@dataclass(frozen=True, eq=False)
class Fill(Operation):
    """Every entry is `value`: the zero vector, the vector of ones."""

    value: Term
    size: Shape

    def infer(self) -> Shape:
        need_scalars("an entry", self.value)
        return settle_size(self, "size")


@dataclass(frozen=True, eq=False)
class Matrix(Operation):
    """A matrix or vector written out, row by row."""

    rows: tuple[tuple[Term, ...], ...]

    def infer(self) -> Shape:
        need(len({len(row) for row in self.rows}) == 1 and bool(self.rows[0]), "the rows must have the same length")
        need_scalars("an entry", *[entry for row in self.rows for entry in row])
        return len(self.rows), len(self.rows[0])


def zero(shape: Shape) -> Term:
    return ZERO if shape == SCALAR else Fill(ZERO, shape)


def inner(left: Term, right: Term) -> Term:
    """The inner product of two scalars, vectors or matrices of one shape."""
    _, columns = common_shape("take the inner product of", left, right)
    return left.T * right if columns == 1 else Trace(left.T * right)
