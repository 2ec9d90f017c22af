"""Square matrices: inverses, determinants, symmetry and definiteness."""

from __future__ import annotations

from functools import partial
from itertools import combinations, permutations
from typing import TYPE_CHECKING

from verify.kernel.algebra.rational import Value
from verify.kernel.algebra.signs import ANY
from verify.kernel.evidence import Rejected
from verify.kernel.exact import grids, reals
from verify.kernel.exact.grids import Grid
from verify.kernel.theory.records import Operator, Quality, fact, nothing, theory_of
from verify.terms import (
    Add,
    And,
    Det,
    Entry,
    ForAll,
    Identity,
    Implies,
    Inverse,
    Is,
    Matrix,
    MatrixRoot,
    Prop,
    Rel,
    Sym,
    Term,
    Trace,
    fresh,
    given,
    inner,
    rel,
    term,
    zero,
)

if TYPE_CHECKING:
    from verify.kernel.meaning.evaluate import Scope
    from verify.kernel.meaning.normal import Algebra


LINEAR = "linear algebra"
LARGEST_WRITTEN_OUT = 3


def _minor(a: Term, rows: list[int], columns: list[int]) -> Term:
    terms = []
    for order in permutations(columns):
        part = term((-1) ** sum(p > q for p, q in combinations(order, 2)))
        for row, column in zip(rows, order, strict=True):
            part *= Entry(a, term(row), term(column))
        terms.append(part)
    return Add(tuple(terms))


def _places(a: Term) -> list[int]:
    """The numbers of the rows, if the matrix is small enough to write out."""
    n = a.shape[0]
    return list(range(1, n + 1)) if isinstance(n, int) and n <= LARGEST_WRITTEN_OUT else []


def _determinant(algebra: Algebra, u: Det, *_: Term) -> Value:
    a = u.operand
    if every := _places(a):
        return algebra.value(_minor(a, every, every))
    least = min(algebra.matrix(a), algebra.matrix(a.T))
    return algebra.ring.atom("det", (least,), lambda: Det(least.term)).value


def _inverse_entry(algebra: Algebra, u: Inverse, i: Term, j: Term) -> Value:
    a = u.operand
    if every := _places(a):
        without = {k: [other for other in every if other != k] for k in every}
        adjugate = tuple(tuple((-1) ** (r + c) * _minor(a, without[c], without[r]) for c in every) for r in every)
        return algebra.entry(Matrix(adjugate) / _minor(a, every, every), i, j)
    straight, turned = algebra.matrix(a), algebra.matrix(a.T)
    least = min(straight, turned)
    whole = algebra.ring.atom("inverse", (least,), lambda: Inverse(least.term))
    i, j = (i, j) if least == straight else (j, i)
    return algebra.entry_of(whole, u.shape, i, j, symmetric=straight == turned)


def _inverse_value(scope: Scope, u: Inverse) -> Grid:
    if (inverted := grids.inverted(scope.square(u.operand))[1]) is None:
        raise reals.Undefined("the inverse of a singular matrix")
    return inverted


DET = Operator(
    name="Det",
    source=LINEAR,
    conditions=nothing,
    entry=_determinant,
    sign=lambda *_: ANY,
    derivative=lambda motion, u: u * Trace(Inverse(u.operand) * motion.of(u.operand)),
    value=lambda scope, u: ((grids.inverted(scope.square(u.operand))[0],),),
)
INVERSE = Operator(
    name="Inverse",
    source=LINEAR,
    conditions=lambda u: [Is(u.operand, "invertible")],
    entry=_inverse_entry,
    sign=lambda *_: ANY,
    derivative=lambda motion, u: -(u * motion.of(u.operand) * u),
    value=_inverse_value,
)


def _is_symmetric(grid: Grid) -> bool | None:
    return grids.equal(grid, grids.transposed(grid))


def _definite(strictly: bool, statement: Is) -> Prop:
    a = statement.subject
    v = fresh(Sym("v", (a.shape[0], 1)), a)
    form = inner(v, a * v)
    positive = Implies(Rel(v, "!=", zero(v.shape)), rel(form, ">", 0)) if strictly else rel(form, ">=", 0)
    return And((Is(a, "symmetric"), ForAll(v, positive)))


def _by_its_square(said: Is) -> list[Prop]:
    return [said.replace(subject=said.subject.operand)] if isinstance(said.subject, MatrixRoot) else []


SYMMETRIC = Quality(
    name="symmetric",
    source=LINEAR,
    implies=nothing,
    criteria=lambda said: [Rel(said.subject, "=", said.subject.T)],
    definition=lambda said: Rel(said.subject, "=", said.subject.T),
    test=_is_symmetric,
)
POSITIVE_SEMIDEFINITE = Quality(
    name="positive semidefinite",
    source=LINEAR,
    implies=lambda said: [Is(said.subject, "symmetric")],
    criteria=nothing,
    definition=partial(_definite, False),
    test=lambda grid: _is_symmetric(grid) and grids.is_definite(grid, False),
)
POSITIVE_DEFINITE = Quality(
    name="positive definite",
    source=LINEAR,
    implies=lambda said: [Is(said.subject, "positive semidefinite"), Is(said.subject, "invertible")],
    criteria=nothing,
    definition=partial(_definite, True),
    test=lambda grid: _is_symmetric(grid) and grids.is_definite(grid, True),
)
INVERTIBLE = Quality(
    name="invertible",
    source=LINEAR,
    implies=nothing,
    criteria=lambda said: [rel(Det(said.subject), "!=", 0), *_by_its_square(said)],
    definition=None,
    test=lambda grid: grids.inverted(grid)[1] is not None,
)


@fact("an inverse undoes its matrix", LINEAR)
def inverse(a: Term) -> Prop:
    return And((Rel(a * Inverse(a), "=", Identity(a.shape)), Rel(Inverse(a) * a, "=", Identity(a.shape))))


@fact("a square matrix with a left inverse is invertible", LINEAR)
def left_inverse(a: Term, b: Term) -> Prop:
    return given(
        Rel(b * a, "=", Identity(a.shape)), And((Is(a, "invertible"), Rel(Inverse(a), "=", b + zero(a.shape))))
    )


@fact("the determinant of a product", LINEAR)
def determinant_product(a: Term, b: Term) -> Prop:
    if a.shape != b.shape:
        raise Rejected("the factors must be square matrices of one size")
    return rel(Det(a * b), "=", Det(a) * Det(b))


@fact("the determinant of an invertible or definite matrix", LINEAR)
def determinant_sign(a: Term) -> Prop:
    invertible = given(Is(a, "invertible"), And((rel(Det(a), "!=", 0), rel(Det(a) * Det(Inverse(a)), "=", 1))))
    return And((invertible, given(Is(a, "positive definite"), rel(Det(a), ">", 0))))


THEORY = theory_of(globals())
