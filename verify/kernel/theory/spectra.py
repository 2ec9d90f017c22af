"""The largest eigenvalue of a symmetric matrix, the operator norm, and the square root of a semidefinite matrix."""

from __future__ import annotations

from collections.abc import Callable
from operator import sub
from typing import TYPE_CHECKING, Any, NoReturn

from flint import ctx, fmpq, fmpq_mat
from gmpy2 import mpq

from verify import terms as t
from verify.kernel.algebra.rational import Value
from verify.kernel.algebra.signs import ANY, NONNEGATIVE, POSITIVE, Signs
from verify.kernel.evidence import Rejected
from verify.kernel.exact import grids, reals
from verify.kernel.exact.grids import Grid
from verify.kernel.exact.reals import Interval, Real, Undecided, compare, require
from verify.kernel.theory.records import Operator, fact, nothing, theory_of

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context
    from verify.kernel.meaning.evaluate import Scope
    from verify.kernel.meaning.normal import Algebra

HORN = "Horn and Johnson, Matrix Analysis, sections 4.2, 5.6 and 7.2"


def no_derivative(_: object, u: t.Term) -> NoReturn:
    raise Rejected(f"no rule differentiates {type(u).__name__}")


def _atom(signs: Signs, symmetric: bool = False) -> Callable[[Algebra, Any, t.Term, t.Term], Value]:
    def entry(algebra: Algebra, u: Any, i: t.Term, j: t.Term) -> Value:
        inside, kind = algebra.matrix(u.operand), type(u)
        whole = algebra.ring.atom(u.operator, (inside,), lambda: kind(inside.term), sign=lambda _: signs)
        return algebra.entry_of(whole, u.shape, i, j, symmetric)

    return entry


def _root(x: Real, scope: Scope) -> Real:
    return reals.power(x, mpq(1, 2), scope.point.effort)


def _largest(a: Grid, scope: Scope) -> Real:
    """In closed form up to size 2, and beyond that a root of the characteristic polynomial."""
    if len(a) <= 2:
        mean, half = (a[0][0] + a[-1][-1]) / 2, (a[0][0] - a[-1][-1]) / 2
        return mean + _root(half * half + a[0][1] * a[0][1], scope) if len(a) == 2 else mean
    if any(isinstance(x, Interval) for x in grids.entries(a)):
        raise Undecided("the eigenvalues of a large matrix are found only for rational entries")
    polynomial: Any = fmpq_mat([[fmpq(int(x.numerator), int(x.denominator)) for x in row] for row in a]).charpoly()
    for root, _ in polynomial.roots():
        exact = mpq(int(root.p), int(root.q))
        if grids.is_definite(grids.each(sub, _multiple(exact, a), a), False):
            return exact
    with ctx.workprec(scope.point.effort.bits):
        roots = [root.real for root, _ in polynomial.complex_roots()]
        ends = max(each.lower() for each in roots), max(each.upper() for each in roots)
    written = t.LargestEigenvalue(t.Matrix(grids.each(reals.form, a)))
    return Interval(ends, scope.point.effort, lambda: written)


def _multiple(x: Real, like: Grid) -> Grid:
    return grids.table(grids.size_of(like), lambda i, j: x if i == j else mpq(0))


def _eigenvalue(scope: Scope, u: t.LargestEigenvalue) -> Grid:
    a = scope.square(u.operand)
    if not grids.equal(a, grids.transposed(a)):
        raise Undecided("the eigenvalues of a matrix that is not symmetric may be real or not")
    return ((_largest(a, scope),),)


def _matrix_root(scope: Scope, u: t.MatrixRoot) -> Grid:
    a = scope.square(u.operand)
    if not grids.equal(a, grids.transposed(a)):
        raise Undecided("a matrix that is not symmetric may have a root, as a product of definite ones has")
    require(scope.truth(t.Is(u.operand, "positive semidefinite")), "the root of a matrix that is not semidefinite")
    if all(compare(x, "=") for i, row in enumerate(a) for j, x in enumerate(row) if i != j):
        return grids.table(grids.size_of(a), lambda i, j: _root(a[i][i], scope) if i == j else mpq(0))
    if len(a) > 2 or not compare(grids.trace(a), ">"):
        raise Undecided("the root of a large matrix is found only if that is diagonal")
    s = _root(a[0][0] * a[1][1] - a[0][1] * a[0][1], scope)  # by the Cayley-Hamilton theorem
    trace = _root(grids.trace(a) + 2 * s, scope)
    return grids.each(lambda x, y: (x + y) / trace, a, _multiple(s, a))


def _sign(context: Context, u: t.LargestEigenvalue) -> Signs:
    a = u.operand
    if context.evident(t.Is(a, "positive definite")):
        return POSITIVE
    is_gram = isinstance(a, t.Mul) and (a.left is a.right.T or a.right is a.left.T)
    return NONNEGATIVE if is_gram or context.evident(t.Is(a, "positive semidefinite")) else ANY


LARGEST_EIGENVALUE = Operator(
    name="LargestEigenvalue",
    source=HORN,
    conditions=lambda u: [t.Is(u.operand, "symmetric")],
    entry=_atom(ANY),
    sign=_sign,
    derivative=no_derivative,
    value=_eigenvalue,
)
OPERATOR_NORM = Operator(
    name="OperatorNorm",
    source=HORN,
    conditions=nothing,
    entry=_atom(NONNEGATIVE),
    sign=lambda *_: NONNEGATIVE,
    derivative=no_derivative,
    value=lambda scope, u: ((_root(_largest(scope.square(u.operand.T * u.operand), scope), scope),),),
)
MATRIX_ROOT = Operator(
    name="MatrixRoot",
    source=HORN,
    conditions=lambda u: [t.Is(u.operand, "positive semidefinite")],
    entry=_atom(NONNEGATIVE, symmetric=True),  # the sign is asked for only where it is 1 by 1
    sign=lambda *_: NONNEGATIVE,
    derivative=no_derivative,
    value=_matrix_root,
)


def _direction(a: t.Term, *avoid: t.Term) -> t.Sym:
    return t.fresh(t.Sym("v", (a.shape[1], 1)), a, *avoid)


@fact("a Rayleigh quotient is at most the largest eigenvalue", HORN)
def rayleigh(a: t.Term) -> t.Prop:
    v = _direction(a)
    return t.ForAll(v, t.rel(t.inner(v, a * v), "<=", t.LargestEigenvalue(a) * t.Norm(v) ** 2))


@fact("a bound on all Rayleigh quotients bounds the largest eigenvalue", HORN)
def eigenvalue_bound(a: t.Term, c: t.Term) -> t.Prop:
    v = _direction(a, c)
    return t.given(
        t.ForAll(v, t.rel(t.inner(v, a * v), "<=", c * t.Norm(v) ** 2)), t.rel(t.LargestEigenvalue(a), "<=", c)
    )


@fact("a matrix stretches a vector by at most its operator norm", HORN)
def operator_norm(a: t.Term) -> t.Prop:
    v, size = _direction(a), t.OperatorNorm(a)
    stretch = t.ForAll(v, t.rel(t.Norm(a * v), "<=", size * t.Norm(v)))
    return t.And((t.rel(size**2, "=", t.LargestEigenvalue(a.T * a)), stretch))


@fact("a bound on all stretches bounds the operator norm", HORN)
def operator_norm_bound(a: t.Term, c: t.Term) -> t.Prop:
    v = _direction(a, c)
    return t.given(t.ForAll(v, t.rel(t.Norm(a * v), "<=", c * t.Norm(v))), t.rel(t.OperatorNorm(a), "<=", c))


@fact("a bound on a symmetric matrix's quadratic form bounds its operator norm", HORN)
def symmetric_norm_bound(a: t.Term, c: t.Term) -> t.Prop:
    v = _direction(a, c)
    sides = [t.ForAll(v, t.rel(sign * t.inner(v, a * v), "<=", c * t.Norm(v) ** 2)) for sign in (1, -1)]
    return t.given(t.Is(a, "symmetric"), *sides, t.rel(t.OperatorNorm(a), "<=", c))


@fact("the square root of a matrix", HORN)
def matrix_root(a: t.Term) -> t.Prop:
    root, definite = t.MatrixRoot(a), "positive definite"
    kept = t.given(t.Is(a, definite), t.Is(root, definite))
    return t.And((t.Rel(root * root, "=", a), t.Is(root, "positive semidefinite"), kept))


THEORY = theory_of(globals())
