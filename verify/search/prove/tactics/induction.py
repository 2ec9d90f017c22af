"""Statements about every t: by induction on the statement itself, or on a potential that the recurrence decreases."""

from collections.abc import Iterator
from dataclasses import replace

from verify.kernel.algebra.signs import NIL
from verify.kernel.evidence import Fact, Instance, Known, Proof
from verify.kernel.meaning.context import Context
from verify.kernel.proof.combination import margin
from verify.kernel.proof.rules import Goal
from verify.search.prove.occurrences import relations, terms_in
from verify.search.prove.search import Search, Trail
from verify.search.prove.tactics.potential import potentials
from verify.terms import (
    At,
    Family,
    Fold,
    ForAll,
    Implies,
    Node,
    Pow,
    Prop,
    Recurrence,
    Rel,
    Sym,
    Term,
    fresh,
    given,
    rel,
    substitute,
    variables,
    walk,
)

LATEST_START = 6


def counters(context: Context, prop: Prop) -> list[Sym]:
    """The integer symbols that say how far a recurrence has run, how long a sum is, or how high a power."""
    ruled = {each.sequence for each in context.hypotheses if isinstance(each, Recurrence)}
    ruled |= {
        each
        for known in context.hypotheses
        if isinstance(known, ForAll)
        for each in known.free
        if isinstance(each, Family)
    }
    places: list[Term] = []
    for u in terms_in(context, prop):
        match u:
            case At(family, index) if family in ruled:
                places.append(index)
            case Fold(_, _, _, last):
                places.append(last)
            case Pow(_, exponent):
                places.append(exponent)
    return [each for each in variables(*places) if isinstance(each, Sym) and each.kind != "real"]


def _from_start(context: Context, t: Sym, *avoid: Node) -> tuple[Sym, int] | None:
    """A natural number s, and the start from which it counts t."""
    start = next((k for k in range(LATEST_START, -1, -1) if context.evident(rel(t, ">=", k))), None)
    return None if start is None else (fresh(Sym("k", kind="natural"), *avoid, *context.hypotheses), start)


def _at(prop: Prop, t: Sym, value: Term) -> Prop:
    """With another value for t, but with the same families: x_1, ..., x_t does not grow."""
    return substitute(prop, {t: value, **{each: each for each in prop.free if each is not t and t in each.free}})


def _premises(context: Context, t: Sym, prop: Prop, value: Term) -> list[Prop]:
    bounds = [
        each
        for each in relations(context)
        if t in each.free and not any(isinstance(u, At | Fold | Pow) for u in walk(each))
    ]
    if any(isinstance(each, Family) and t in each.free for each in prop.free):
        return [rel(value, "<=", t)]
    return [each for bound in bounds if not context.evident(each := _at(bound, t, value))]


def _induced(search: Search, goal: Goal | Trail, statement: ForAll, value: Term) -> Trail | None:
    trail = search.without(*INDUCTIONS).use(goal, Fact("induction", (statement,)))
    return search.use(trail, Instance(Known(statement), (value,)))


def _with_general_step(search: Search, goal: Goal, t: Sym, s: Sym) -> Trail | None:
    """Where the step holds from 0 on, it is proved there: from a later start, each member would unfold twice."""
    context, prop = goal
    step = ForAll(s, Implies(_at(prop, t, s), _at(prop, t, s + 1)))
    is_run = any(isinstance(each, Recurrence) for each in context.hypotheses)
    return search.without(*INDUCTIONS).have(goal, step) if is_run and not context.missing(step) else None


def by_induction(search: Search, goal: Goal) -> Proof | None:
    context, prop = goal
    for t in counters(context, prop)[:2]:
        is_dimension = any(
            isinstance(u, Term) and any(t in getattr(n, "free", ()) for n in u.shape) for u in walk(prop)
        )
        if not is_dimension and (counted := _from_start(context, t, prop)) is not None:
            s, start = counted
            value = s + start if start else s
            statement = ForAll(s, given(*_premises(context, t, prop, value), _at(prop, t, value)))
            trail = _with_general_step(search, goal, t, s) if start else None
            trail = _induced(search, trail or goal, statement, t - start if start else t)
            if proof := search.without(*INDUCTIONS).finish(trail):
                return proof
    return None


def by_plain_induction(search: Search, goal: Goal) -> Proof | None:
    return by_induction(replace(search, effort=0), goal)


def by_potential(search: Search, goal: Goal) -> Proof | None:
    for statement, value in _invariants(search, goal):
        if proof := search.without(*INDUCTIONS).finish(_induced(search, goal, statement, value)):
            return proof
    return None


def _invariants(search: Search, goal: Goal) -> Iterator[tuple[ForAll, Term]]:
    context, prop = goal
    if (
        not isinstance(prop, Rel)
        or margin(prop)[1] == NIL
        or not any(isinstance(e, Recurrence) for e in context.hypotheses)
    ):
        return
    for t in counters(context, prop)[:1]:
        if (counted := _from_start(context, t, prop)) is not None:
            s, start = counted
            for invariant, shift in potentials(
                search, Goal(context, _at(prop, t, s + start if start else s)), s, start
            ):
                yield ForAll(s, invariant), t + (shift - start) if shift != start else t


INDUCTIONS = (by_plain_induction, by_induction, by_potential)
