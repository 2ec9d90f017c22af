"""Equality, the excluded middle, and the whole numbers."""

from __future__ import annotations

from verify.kernel.evidence import Rejected
from verify.kernel.exact import reals
from verify.kernel.theory.ranges import integers
from verify.kernel.theory.records import Quality, fact, nothing, theory_of
from verify.terms import (
    ONE,
    ZERO,
    And,
    AnyFunction,
    Every,
    Fold,
    ForAll,
    Implies,
    Or,
    Prop,
    Rel,
    Term,
    fresh,
    given,
    negation,
    rel,
)

LOGIC = "logic"

INTEGER = Quality(
    name="integer",
    source="the natural numbers",
    implies=nothing,
    criteria=nothing,
    definition=None,
    test=lambda grid: reals.is_whole(grid[0][0]),
)


@fact("equal arguments give equal values", LOGIC)
def congruence(f: AnyFunction, u: Term, v: Term) -> Prop:
    return given(Rel(u, "=", v), Rel(f(u), "=", f(v)))


@fact("a statement or its negation holds", LOGIC)
def excluded_middle(prop: Prop) -> Prop:
    return Or((prop, negation(prop)))


@fact("equal terms make equal sums, products and extremes", LOGIC)
def same_terms(one: Fold, other: Fold) -> Prop:
    if (one.op, one.first, one.last) != (other.op, other.first, other.last):
        raise Rejected("the two must be of one kind and run over one range")
    k = fresh(one.index, one, other)
    return given(Every(k, one.first, one.last, Rel(one.at(k), "=", other.at(k))), Rel(one, "=", other))


@fact("a sum or product is its first or last term with the others", LOGIC)
def end_terms(fold: Fold) -> Prop:
    if fold.op not in ("sum", "prod"):
        raise Rejected("only a sum or product can be split")
    splits = [(fold.replace(last=fold.last - 1), fold.last), (fold.replace(first=fold.first + 1), fold.first)]
    wholes = [rest + fold.at(end) if fold.op == "sum" else rest * fold.at(end) for rest, end in splits]
    return given(rel(fold.first, "<=", fold.last), And(tuple(Rel(fold, "=", whole) for whole in wholes)))


@fact("induction", "the natural numbers")
def induction(statement: ForAll) -> Prop:
    t = statement.symbol
    if t.kind != "natural":
        raise Rejected("induction is over a natural number")
    return given(statement.at(ZERO), ForAll(t, Implies(statement.body, statement.at(t + ONE))), statement)


@fact("different integers are at least 1 apart", "the natural numbers")
def integer_gap(a: Term, b: Term) -> Prop:
    return given(*integers(a, b), rel(a, "<", b), rel(a + 1, "<=", b))


THEORY = theory_of(globals())
