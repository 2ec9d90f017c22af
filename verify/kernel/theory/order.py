"""The order of the real numbers: minima, maxima, and inequalities between sums."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.kernel.algebra.rational import Value
from verify.kernel.algebra.signs import ANY, NEGATIVE, NONNEGATIVE, POSITIVE, Signs, of_product, within
from verify.kernel.evidence import Rejected
from verify.kernel.exact import reals
from verify.kernel.theory.ranges import between
from verify.kernel.theory.records import Operator, fact, nothing, theory_of
from verify.kernel.theory.triggers import AtTerm
from verify.terms import Add, Cases, Every, Extremum, Fold, Num, Or, Prop, Rel, Term, all_of, fresh, given, rel

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context
    from verify.kernel.meaning.derivative import Motion
    from verify.kernel.meaning.normal import Algebra


ORDER = "the order of the real numbers"
MOST_COMPARED, MOST_TRIED = 4, 50


def _side(u: Extremum) -> int:
    return 1 if u.op == "max" else -1


def _largest_sign(parts: list[Signs]) -> Signs:
    return next((low for low in (POSITIVE, NONNEGATIVE) if any(within(s, low) for s in parts)), ANY)


def _entry(algebra: Algebra, u: Extremum, *_: Term) -> Value:
    """A minimum is minus a maximum, which keeps only the terms that may be the largest."""
    kept: list[Value] = []
    for value in sorted({algebra.value(each).scaled(_side(u)) for each in u.terms}, key=lambda each: each.key):
        if len(u.terms) > MOST_COMPARED:
            kept.append(value)
        elif not any(algebra.at_least(other - value, 0) for other in kept):
            kept = [other for other in kept if not algebra.at_least(value - other, 0)] + [value]
    if len(kept) == 1:
        return kept[0].scaled(_side(u))
    atom = algebra.ring.atom(
        "max",
        tuple(kept),
        lambda: Extremum("max", tuple(each.term for each in kept)),
        sign=lambda of: _largest_sign([of(each) for each in kept]),
    )
    return atom.value.scaled(_side(u))


def _sign(context: Context, u: Extremum) -> Signs:
    side = POSITIVE if u.op == "max" else NEGATIVE
    return of_product(side, _largest_sign([of_product(side, context.sign(each)) for each in u.terms]))


def _derivative(motion: Motion, u: Extremum) -> Term:
    def wins(a: Term) -> Prop:
        return all_of(*[rel(a, "<" if u.op == "min" else ">", b) for b in u.terms if b is not a])

    return Cases(tuple((motion.inside(wins(each)), motion.of(each)) for each in u.terms))


EXTREMUM = Operator(
    name="Extremum",
    source=ORDER,
    conditions=nothing,
    entry=_entry,
    sign=_sign,
    derivative=_derivative,
    value=lambda scope, u: ((reals.extreme(u.op, [scope.number(each) for each in u.terms]),),),
)


def _with_each_term(u: Term) -> list[tuple[Term, Term]]:
    match u:
        case Extremum():
            return [(u, each) for each in u.terms]
        case Fold("min" | "max", _, Num(first), Num(last)) if last - first < MOST_TRIED:
            return [(u, each) for each in _terms(u)]
    return []


def _terms(extreme: Extremum | Fold) -> tuple[Term, ...]:
    match extreme:
        case Extremum(_, terms):
            return terms
        case Fold("min" | "max", _, Num(first), Num(last)) if last - first < 1000:
            return tuple(extreme.at(k) for k in range(int(first), int(last) + 1))
    raise Rejected("not a minimum or maximum of a fixed number of terms")


@fact("a minimum is at most, and a maximum at least, each of its terms", ORDER, AtTerm(_with_each_term))
def extremum_bound(extreme: Extremum | Fold, u: Term) -> Prop:
    among = Or(tuple(rel(u, "=", each) for each in _terms(extreme)))
    return given(among, rel(extreme, "<=" if extreme.op == "min" else ">=", u))


@fact("a minimum or maximum is one of its terms", ORDER)
def extremum_attained(extreme: Extremum | Fold) -> Prop:
    return Or(tuple(rel(extreme, "=", each) for each in _terms(extreme)))


@fact("a minimum, a maximum or a sum of nonnegative terms bounds each term", ORDER)
def one_term(fold: Fold, index: Term) -> Prop:
    if fold.op == "prod":
        raise Rejected("a product does not bound its factors")
    signs = [Every(fold.index, fold.first, fold.last, rel(fold.body, ">=", 0))] * (fold.op == "sum")
    return given(
        *between(index, fold.first, fold.last), *signs, rel(fold, "<=" if fold.op == "min" else ">=", fold.at(index))
    )


@fact("a bound on every term bounds the minimum and the maximum", ORDER)
def all_terms(bound: Rel) -> Prop:
    match bound:
        case Rel(Fold("min" | "max", index, first, last) as fold, op, other) if op != "!=":
            k = fresh(index, bound)
            return given(Every(k, first, last, Rel(fold.at(k), op, other)), bound)
    raise Rejected("the left side must be a minimum or maximum")


@fact("relations may be summed", ORDER)
def termwise(each: Every) -> Prop:
    if not isinstance(relation := each.body, Rel) or relation.op == "!=":
        raise Rejected("only equations and inequalities can be summed")

    def summed(side: Term) -> Term:
        parts = side.terms if isinstance(side, Add) else (side,)
        return Add(tuple(Fold("sum", each.index, each.first, each.last, part) for part in parts))

    nonempty = [rel(each.first, "<=", each.last)] * (relation.op in ("<", ">"))
    return given(each, *nonempty, Rel(summed(relation.left), relation.op, summed(relation.right)))


@fact("numbers compare as their squares do", ORDER)
def compare_squares(a: Term, b: Term) -> Prop:
    return given(rel(b, ">=", 0), rel(a**2, "<=", b**2), rel(a, "<=", b))


@fact("one of two numbers is larger, or they are equal", ORDER)
def trichotomy(a: Term, b: Term) -> Prop:
    return Or((rel(a, "<", b), rel(a, "=", b), rel(a, ">", b)))


@fact("two opposite inequalities make an equation", ORDER)
def antisymmetry(a: Term, b: Term) -> Prop:
    return given(rel(a, "<=", b), rel(a, ">=", b), rel(a, "=", b))


THEORY = theory_of(globals())
