"""Arrays built from their entries, traces, norms, and the inequalities of inner products."""

from __future__ import annotations

from collections.abc import Callable
from operator import mul
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from verify.kernel.algebra import powers
from verify.kernel.algebra.rational import Value, add, constant, indices_in, product
from verify.kernel.algebra.signs import ANY, of_power
from verify.kernel.algebra.sums import total, unused_indices
from verify.kernel.exact import grids, reals
from verify.kernel.exact.grids import Grid
from verify.kernel.theory.records import Operator, fact, nothing, theory_of
from verify.terms import (
    ONE,
    Diag,
    Fill,
    Fold,
    ForAll,
    Func,
    Hadamard,
    Matrix,
    Norm,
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
)

if TYPE_CHECKING:
    from verify.kernel.meaning.evaluate import Scope
    from verify.kernel.meaning.normal import Algebra


LINEAR = "linear algebra"


def _linear(
    name: str, entry: Callable[[Algebra, Any, Term, Term], Value], value: Callable[[Scope, Any], Grid]
) -> Operator:
    """The record of an operator that is linear in its operands together, and has a value wherever they have."""
    return Operator(
        name=name,
        source=LINEAR,
        conditions=nothing,
        entry=entry,
        sign=lambda *_: ANY,
        derivative=lambda motion, u: u.map(motion.of),
        value=value,
    )


def _written_entry(algebra: Algebra, u: Matrix, i: Term, j: Term) -> Value:
    return add(
        algebra.delta(i, term(r), len(u.rows)) * algebra.delta(j, term(c), len(row)) * algebra.value(each)
        for r, row in enumerate(u.rows, 1)
        for c, each in enumerate(row, 1)
    )


def _trace(algebra: Algebra, u: Trace, *_: Term) -> Value:
    (k,) = unused_indices(1, indices_in((u,)))
    return total(algebra, algebra.entry(u.operand, k, k), {k: algebra.size(u.operand.shape[0])})


def _diagonal(scope: Scope, u: Diag) -> Grid:
    return grids.table(scope.size(u.shape), lambda i, j: scope.value(u.operand)[i][0] if i == j else mpq(0))


def _norm(algebra: Algebra, norm: Norm, *_: Term) -> Value:
    u = norm.operand
    if u.is_scalar:
        return algebra.value(u) if algebra.evident(rel(u, ">=", 0)) else powers.absolute(algebra, algebra.value(u))
    ring, (i, j, ranges) = algebra.ring, algebra.probes(u)
    lead, factors = ring.factors(algebra.entry(u, i, j))
    scale = product(ring.power(p, n) for p, n in factors if p.indices.isdisjoint(ranges)).scaled(lead)
    rest = product(ring.power(p, n) for p, n in factors if not p.indices.isdisjoint(ranges))
    length = powers.power(algebra, total(algebra, rest * rest, ranges), constant(mpq(1, 2)))
    return powers.absolute(algebra, scale) * length


def _length(scope: Scope, u: Norm) -> Grid:
    if scope.size(u.operand.shape) == (1, 1):
        return ((reals.absolute(scope.number(u.operand)),),)
    return scope.value(Func("sqrt", u**2))


MATRIX = _linear("Matrix", _written_entry, lambda scope, u: grids.each(scope.number, u.rows))
DIAG = _linear(
    "Diag", lambda algebra, u, i, j: algebra.delta(i, j, u.shape[0]) * algebra.entry(u.operand, i, ONE), _diagonal
)
TRACE = _linear("Trace", _trace, lambda scope, u: ((grids.trace(scope.value(u.operand)),),))
FILL = Operator(
    name="Fill",
    source=LINEAR,
    conditions=nothing,
    entry=lambda algebra, u, *_: algebra.value(u.value),
    sign=lambda *_: ANY,
    derivative=lambda motion, u: Fill(motion.of(u.value), u.size),
    value=lambda scope, u: grids.table(scope.size(u.size), lambda *_: scope.number(u.value)),
)
HADAMARD = Operator(
    name="Hadamard",
    source=LINEAR,
    conditions=nothing,
    entry=lambda algebra, u, i, j: algebra.entry(u.left, i, j) * algebra.entry(u.right, i, j),
    sign=lambda *_: ANY,
    derivative=lambda motion, u: motion.of_product(Hadamard, u.left, u.right),
    value=lambda scope, u: grids.each(mul, scope.value(u.left), scope.value(u.right)),
)
NORM = Operator(
    name="Norm",
    source=LINEAR,
    conditions=nothing,
    entry=_norm,
    sign=lambda context, u: of_power(context.sign(u.operand if u.operand.is_scalar else u**2), 2),
    derivative=lambda motion, u: inner(u.operand, motion.of(u.operand)) / u,
    value=_length,
)


@fact("the Cauchy-Schwarz inequality", LINEAR)
def cauchy_schwarz(u: Term, v: Term) -> Prop:
    return rel(inner(u, v), "<=", Norm(u) * Norm(v))


@fact("the Cauchy-Schwarz inequality, squared", LINEAR)
def cauchy_schwarz_squared(u: Term, v: Term) -> Prop:
    return rel(inner(u, v) ** 2, "<=", Norm(u) ** 2 * Norm(v) ** 2)


@fact("the triangle inequality", LINEAR)
def triangle(u: Term, v: Term) -> Prop:
    return rel(Norm(u + v), "<=", Norm(u) + Norm(v))


@fact("the triangle inequality for a sum", LINEAR)
def triangle_sum(fold: Fold) -> Prop:
    summed = fold.replace(op="sum")
    return rel(Norm(summed), "<=", summed.replace(body=Norm(fold.body)))


@fact("only zero has norm zero", LINEAR)
def zero_distance(u: Term, v: Term) -> Prop:
    return given(rel(Norm(u - v) ** 2, "<=", 0), Rel(u, "=", v))


@fact("what has the same inner products is equal", LINEAR)
def same_inner_products(u: Term, v: Term) -> Prop:
    probe = fresh(Sym("p", u.shape), u, v)
    return given(ForAll(probe, rel(inner(probe, u), "=", inner(probe, v))), Rel(u, "=", v))


THEORY = theory_of(globals())
