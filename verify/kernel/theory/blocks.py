"""Matrices in blocks, and the determinants that elimination by blocks gives."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING, TypeAlias

from verify import terms as t
from verify.kernel.algebra.rational import Value
from verify.kernel.algebra.signs import ANY
from verify.kernel.evidence import Rejected
from verify.kernel.exact.grids import Grid
from verify.kernel.theory.records import Operator, fact, nothing, theory_of

if TYPE_CHECKING:
    from verify.kernel.meaning.evaluate import Scope
    from verify.kernel.meaning.normal import Algebra

LINEAR = "linear algebra"
Parts: TypeAlias = list[list[t.Term]]


def _entry(algebra: Algebra, u: t.Blocks, i: t.Term, j: t.Term) -> Value:
    rows = tuple(tuple(map(algebra.matrix, row)) for row in u.rows)
    build = lambda: t.Blocks(tuple(tuple(each.term for each in row) for row in rows))  # noqa: E731
    return algebra.entry_of(algebra.ring.atom("blocks", rows, build), u.shape, i, j)


def _value(scope: Scope, u: t.Blocks) -> Grid:
    return tuple(tuple(chain(*line)) for row in u.rows for line in zip(*map(scope.value, row), strict=True))


BLOCKS = Operator(
    name="Blocks",
    source=LINEAR,
    conditions=nothing,
    entry=_entry,
    sign=lambda *_: ANY,
    derivative=lambda motion, u: u.map(motion.of),
    value=_value,
)


def _shapes(parts: Parts) -> list[list[t.Shape]]:
    return [[each.shape for each in row] for row in parts]


def _alike(*terms: t.Term) -> list[Parts]:
    """Terms of one shape, cut at the same places. An identity or a constant matrix is cut as the others are."""
    model = _shapes(max(map(in_parts, terms), key=lambda parts: len(parts) * len(parts[0])))
    is_square = [row[0][0] for row in model] == [columns for _, columns in model[0]]

    def cut(u: t.Term) -> Parts:
        if isinstance(u, t.Fill) and len(model) + len(model[0]) > 2:
            return [[t.Fill(u.value, shape) for shape in row] for row in model]
        if isinstance(u, t.Identity) and is_square:
            return [[t.Identity(s) if r == c else t.zero(s) for c, s in enumerate(row)] for r, row in enumerate(model)]
        return in_parts(u)

    found = [cut(each) for each in terms]
    if any(_shapes(each) != model for each in found):
        raise Rejected("the matrices are not cut at the same places")
    return found


def in_parts(u: t.Term) -> Parts:
    """The blocks of a term, with its sums and products worked out by blocks. Any other term is one block."""
    if not any(isinstance(each, t.Blocks) for each in t.walk(u)):
        return [[u]]
    match u:
        case t.Blocks(rows):
            return [list(row) for row in rows]
        case t.Apply(t.Definition() as f, args):
            return in_parts(f.expand(*args))
        case t.Transpose(a):
            return [[each.T for each in column] for column in zip(*in_parts(a), strict=True)]
        case t.Neg(a) | t.Div(a, _):
            return [[u.replace(operand=each, numerator=each) for each in row] for row in in_parts(a)]
        case t.Add(terms):
            return [[t.Add(each) for each in zip(*rows, strict=True)] for rows in zip(*_alike(*terms), strict=True)]
        case t.Mul(a, b) if a.is_scalar or b.is_scalar:
            scale, other = (a, b) if a.is_scalar else (b, a)
            return [[in_parts(scale)[0][0] * each for each in row] for row in in_parts(other)]
        case t.Mul(a, b):
            left, right = in_parts(a), in_parts(b)
            if [each.shape[1] for each in left[0]] == [row[0].shape[0] for row in right]:
                columns = list(zip(*right, strict=True))
                return [[t.Add(tuple(map(t.Mul, row, column))) for column in columns] for row in left]
        case t.Pow(t.Norm(a), t.Num(n)) if n == 2:
            return [[t.Add(tuple(t.Norm(each) ** 2 for row in in_parts(a) for each in row))]]
        case t.Trace(a):
            parts, _ = _alike(a, t.Identity(a.shape))
            return [[t.Add(tuple(t.Trace(row[k]) for k, row in enumerate(parts)))]]
    return [[u]]


@fact("matrices are added, multiplied and compared by their blocks", LINEAR)
def blockwise(relation: t.Rel) -> t.Prop:
    if relation.op == "!=":
        raise Rejected("matrices may differ in just one block")
    left, right = (chain(*parts) for parts in _alike(relation.left, relation.right))
    return t.given(*[t.Rel(a, relation.op, b) for a, b in zip(left, right, strict=True)], relation)


@fact("a determinant by the Schur complement of either diagonal block", LINEAR)
def schur_determinant(a: t.Term, b: t.Term, c: t.Term, d: t.Term) -> t.Prop:
    whole = t.Det(t.Blocks(((a, b), (c, d))))
    parts = [
        t.given(t.Is(p, "invertible"), t.rel(whole, "=", t.Det(p) * t.Det(s - r * t.Inverse(p) * q)))
        for p, q, r, s in ((a, b, c, d), (d, c, b, a))
    ]
    triangular = t.Or(tuple(t.Rel(each, "=", t.zero(each.shape)) for each in (b, c)))
    return t.And((*parts, t.given(triangular, t.rel(whole, "=", t.Det(a) * t.Det(d)))))


@fact("the determinant of a multiple, and of the identity", LINEAR)
def determinant_multiple(c: t.Term, a: t.Term) -> t.Prop:
    scaled = t.rel(t.Det(c * a), "=", c ** t.term(a.shape[0]) * t.Det(a))
    return t.And((scaled, t.rel(t.Det(t.Identity(a.shape)), "=", 1)))


@fact("the determinant of a matrix plus a product", "the matrix determinant lemma")
def determinant_update(a: t.Term, u: t.Term, v: t.Term) -> t.Prop:
    if (u.shape[0], v.shape) != (a.shape[0], u.shape[::-1]):
        raise Rejected("the factors must have transposed shapes")
    small = t.Identity((u.shape[1], u.shape[1])) + v * t.Inverse(a) * u
    return t.rel(t.Det(a + u * v), "=", t.Det(a) * t.Det(small))


THEORY = theory_of(globals())
