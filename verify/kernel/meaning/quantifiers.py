"""Statements about infinitely many values, evaluated on whole ranges at once by interval arithmetic."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from operator import sub
from typing import TYPE_CHECKING

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.exact import grids, reals
from verify.kernel.exact.reals import Real, Undecided, Undefined, compare
from verify.kernel.theory.maps import is_plainly_smooth
from verify.kernel.theory.notions import bounds_of, meaning
from verify.kernel.theory.subgradients import known_slopes
from verify.kernel.theory.table import class_of, relationship_of

if TYPE_CHECKING:
    from verify.kernel.meaning.evaluate import Scope

Range = tuple[Real | None, Real | None]
MOST_PIECES = 24
LATE = (4, 64, 4096)  # where the tail of a sequence is taken to start


def quantified_truth(scope: Scope, prop: t.Prop) -> bool | None:
    match prop:
        case t.ForAll(t.Sym(kind="real") as symbol, body):
            with suppress(Undecided):
                return _all_reals(scope, symbol, lambda inside: inside.truth(body))
            if _least_at_zero(scope, symbol, body):
                return True
            raise Undecided("a statement about all values is not decided by evaluation")
        case t.ForAll(symbol, body):
            return _all_integers(scope, symbol, body)
        case t.Converges(t.Integral() as integral):
            return bool(scope.value(integral))
        case t.Finite(limit):
            with suppress(Undefined):
                return bool(scope.value(limit))
            return False
        case t.Tends():
            return _tends(scope, prop)
        case t.Has(f) if f not in scope.point.samples:
            return _member(scope, prop)
        case t.Predicate():
            with suppress(Undecided):
                if relationship_of(prop).confirmed(scope, prop):
                    return True
        case t.Belongs(point, region) if known_slopes(scope, region, point):
            return True
        case t.Minimizes(best, t.Definition() as f) if not f.free.isdisjoint(scope.point.samples):
            return scope.truth(t.Subgradient(t.zero(best.shape), f, best))
        case t.Minimizes(best, f):
            with suppress(Undecided):
                if scope.truth(t.And((t.Rel(t.Grad(f, best), "=", t.zero(best.shape)), t.Has(f, "convex")))):
                    return True
    if isinstance(prop, t.Has) or (plainer := meaning(prop)) is None:
        raise Undecided("no rule evaluates this statement")
    return scope.truth(plainer)


def _member(scope: Scope, member: t.Has) -> bool | None:
    """Membership of a class, from derivatives that exist everywhere, or else from what is enough for it."""
    g = member.function
    is_beyond = getattr(g, "leading", ()) or t.value_shape(g) != t.SCALAR or member.property == t.DIFFERENTIABLE[-1]
    if isinstance(g, t.Function) and is_beyond:
        return _has_derivatives(scope, member, g.whole if isinstance(g, t.Section) else g)
    if (bounds := bounds_of(member)) is None:
        for criterion in class_of(member).criteria(member):
            with suppress(Undecided):
                if scope.truth(criterion):
                    return True
        return None
    f = member.function
    z, answers = t.fresh(t.Sym("z", f.domain), member), []
    if bounds.least or bounds.greatest or bounds.derivatives > 1:
        if f.domain[1] != 1:
            raise Undecided("a function of a matrix has no Hessian")
        hessian = t.Hess(f, z)
        ends = [(side, end) for side, end in ((-1, bounds.greatest), (1, bounds.least)) if end]
        gaps = [side * (hessian - end * t.Identity(hessian.shape)) for side, end in ends] or [0 * hessian]
        answers.append(
            _all_reals(scope, z, lambda at: grids.every(grids.is_definite(at.value(g), False) for g in gaps))
        )
    slope, limit = t.Grad(f, z), bounds.steepest
    if limit is not None:
        gentle = t.And((t.rel(limit, ">=", 0), t.rel(t.Norm(slope) ** 2, "<=", limit**2)))
        answers.append(scope.truth(t.ForAll(z, gentle)))
    return grids.every(answers or [scope.truth(t.ForAll(z, t.Rel(slope, "=", slope)))])


def _has_derivatives(scope: Scope, member: t.Has, f: t.Function) -> bool | None:
    """Where a gradient and a Hessian can't tell: several arguments, several values, or a third derivative."""
    if is_plainly_smooth(scope.point.formula(f).body):
        return True
    if f.first is not None and len(f.leading) == 1 and f is member.function and f.codomain == t.SCALAR:
        return scope.truth(t.of_members(f, lambda each, _: member.replace(function=each))[0])
    return None


def _unknown(scope: Scope, kind: t.Kind, low: Real | None, high: Real | None) -> Real:
    point = scope.point
    point.symbols_made += 1
    return reals.anywhere(t.Sym(f"z_{point.symbols_made}", kind=kind), low, high, point.effort)


def _all_reals(scope: Scope, symbol: t.Sym, truth: Callable[[Scope], bool | None]) -> bool | None:
    """Everywhere at once; for a single number, also piece by piece."""
    rows, columns = scope.size(symbol.shape)
    scope.point.spend(100 * rows * columns)

    def on(low: Real | None, high: Real | None) -> bool | None:
        single = low is not None and low == high
        values = grids.table((rows, columns), lambda i, j: low if single else _unknown(scope, "real", low, high))
        with suppress(Undecided):
            return truth(scope.bind({symbol: values}))
        return None

    if on(None, None):
        return True
    if False in (on(mpq(k), mpq(k)) for k in (0, 1, -1)):
        return False
    pieces = deque(_halves(None, None))
    for _ in range(MOST_PIECES if rows * columns == 1 else 0):
        if (answer := on(*(piece := pieces.popleft()))) is None:
            pieces += _halves(*piece)
        elif not answer or not pieces:
            return answer
    raise Undecided("a statement about all values is not decided by evaluation")


def _halves(low: Real | None, high: Real | None) -> tuple[Range, Range]:
    if low is None or high is None:
        middle = 2 * low + 1 if low is not None else 2 * high - 1 if high is not None else mpq(0)
    else:
        middle = (low + high) / 2
    return (low, middle), (middle, high)


def _least_at_zero(scope: Scope, symbol: t.Sym, body: t.Prop) -> bool:
    """An inequality between quadratic forms, say: its gap is convex and least at zero, where it holds."""
    if not isinstance(body, t.Rel) or body.op in ("=", "!="):
        return False
    gap = t.Definition("", (symbol,), body.right - body.left if "<" in body.op else body.left - body.right)
    origin = t.zero(symbol.shape)
    flat = t.Rel(t.Grad(gap, origin), "=", origin)
    return bool(scope.truth(t.And((t.substitute(body, {symbol: origin}), flat, t.Has(gap, "convex")))))


def _tails(scope: Scope, start: int, period: int) -> Iterator[Real]:
    """The integers from `start` on, as one range for each remainder."""
    return (period * _unknown(scope, "natural", mpq(0), None) + (start + k) for k in range(period))


def _all_integers(scope: Scope, symbol: t.Sym, body: t.Prop) -> bool | None:
    def on(numbers: Iterator[Real]) -> bool | None:
        with suppress(Undecided):
            return grids.every(scope.at(symbol, number).truth(body) for number in numbers)
        return None

    first = {"natural": 0, "count": 1}.get(symbol.kind, -LATE[0])
    late = LATE[0] + max([0, *(k for members in scope.point.listed.values() for k in members)])
    early = [on(iter(range(first, late)))]
    if symbol.kind == "integer":
        early.append(on(-number for number in _tails(scope, 1 - first, 1)))
    for period in (1, 2):
        if False in early or (answer := grids.every([*early, on(_tails(scope, late, period))])) is False:
            return False
        if answer:
            return True
    raise Undecided("a statement about all integers is not decided by evaluation")


def _tends(scope: Scope, limit: t.Tends) -> bool | None:
    """True if the sequence ends up at the limit; false if every other member stays away from it."""
    target = scope.value(limit.limit)

    def gaps(index: Real) -> list[Real]:
        return grids.entries(grids.each(sub, scope.at(limit.index, index).value(limit.value), target))

    for start in LATE:
        # A member with no value, early or late, is left to the side conditions.
        with suppress(Undecided, Undefined):
            tails = [gaps(tail) for tail in _tails(scope, start, 2)]
            if all(compare(gap, "=") for tail in tails for gap in tail):
                return True
            for k, tail in enumerate(tails):
                for gap, sample in zip(tail, gaps(start + k), strict=True):
                    if compare(sample, "!=") and compare(gap / sample, ">=", mpq(1, 16)):
                        return False
    raise Undecided("a limit is not decided by evaluation")
