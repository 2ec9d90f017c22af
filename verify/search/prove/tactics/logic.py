"""Goals that are not yet a relation between scalars: connectives, quantifiers, classes and qualities."""

from collections.abc import Iterator
from functools import partial

from verify.kernel.evidence import Fact, Proof
from verify.kernel.proof.rules import Goal
from verify.kernel.theory.table import class_of
from verify.search.prove.occurrences import relations
from verify.search.prove.search import Search
from verify.search.prove.tactics.existence import by_example
from verify.search.prove.tactics.matrices import restating
from verify.search.prove.tactics.rewriting import by_logarithms_of_both
from verify.terms import (
    FALSE,
    And,
    Definition,
    Det,
    Every,
    ForAll,
    Func,
    Has,
    Identity,
    Iff,
    Implies,
    Inverse,
    Is,
    Minimizes,
    Mul,
    Neg,
    Not,
    Or,
    Prop,
    Recurrence,
    Rel,
    Surely,
    Term,
    Transpose,
    negation,
    rel,
    walk,
    zero,
)


def by_form(search: Search, goal: Goal) -> Proof | None:
    return next((proof for proof in _attempts(search, goal) if proof is not None), None)


def _attempts(search: Search, goal: Goal) -> Iterator[Proof | None]:
    def by_fact(name: str, *args: Prop | Term) -> Proof | None:
        return search.finish(search.use(goal, Fact(name, args)))

    def by_way_of(prop: Prop) -> Proof | None:
        return search.finish_evidently(search.have(goal, prop))

    match prop := goal.prop:
        case Iff(Rel(), Rel()) if any(isinstance(each, Func) for each in walk(prop)):
            yield search.apply(goal, "split", by=lambda part: by_logarithms_of_both(search, part) or search.prove(part))
        case And() | Implies() | Iff() | ForAll() | Every() | Surely():
            yield search.apply(goal, "split")
        case Or(parts):
            yield from map(by_way_of, parts)
            yield search.apply(goal, "split")
        case Not(ForAll()):
            yield by_example(search, goal)
            yield search.apply(goal, "contradiction")
        case Not():
            yield search.apply(goal, "contradiction")
        case Has(f):
            record = class_of(prop)
            yield by_fact("class from derivatives", prop) if isinstance(f, Definition) and record.bounds else None
            yield from map(by_way_of, record.criteria(prop))
            yield by_fact("by definition", prop) if record.definition else None
        case Is(a, "invertible"):
            inverses = [_inverse_of(a), *[each for each in search.points if each.shape == a.shape]]
            yield from (by_fact("left inverse", a, each) for each in inverses if each is not None)
            yield by_way_of(Is(a, "positive definite"))
            yield by_way_of(rel(Det(a), "!=", 0))
        case Minimizes() | Recurrence() | Is(_, "symmetric" | "positive semidefinite" | "positive definite"):
            yield by_fact("by definition", prop)
        case Rel(left, "!=", right):
            yield from (by_way_of(Rel(left, op, right)) for op in ((">", "<") if left.is_scalar else ()))
            yield search.easier().apply(goal, "contradiction") if search.effort else None
        case Rel(left, "=", right):
            for one, other in ((left, right), (right, left)):
                if isinstance(one, Inverse) and search.effort:
                    known = Rel(one, "=", other + zero(one.shape))
                    trail = search.use(goal, Fact("left inverse", (one.operand, other)))
                    yield search.finish(trail, partial(restating, search, known=known))
            yield by_fact("same inner products", left, right)
            yield by_fact("zero distance", left, right)


def _inverse_of(a: Term) -> Term | None:
    """The inverse of a product, from those of its factors."""

    def inverse(part: Term) -> Term:
        return 1 / part if part.is_scalar else _inverse_of(part) or Inverse(part)

    match a:
        case Mul(left, right) if left.shape[0] == left.shape[1] and right.shape[0] == right.shape[1]:
            return inverse(right) * inverse(left)
        case Transpose(inside) | Neg(inside):
            return a.replace(operand=inverse(inside))
        case Inverse(inside):
            return inside
        case Identity():
            return a
    return None


def in_an_impossible_case(search: Search, goal: Goal) -> Proof | None:
    """A case split leaves branches in which a hypothesis denies what is evident, or would be if the goal failed."""
    context = goal.context
    absurd = any(context.evident(negation(each)) for each in relations(context) if each.op == "!=")
    if not absurd and not any(isinstance(each, Not) and isinstance(each.operand, And) for each in context.hypotheses):
        return None
    search = search.without(in_an_impossible_case)
    if goal.prop is FALSE:
        return against_a_denial(search, goal)
    return search.apply(
        goal, "contradiction", by=lambda left: search.apply(left, "evident") or against_a_denial(search, left)
    )


def against_a_denial(search: Search, goal: Goal) -> Proof | None:
    """A contradiction, by proving what a hypothesis denies."""
    denials = [each for each in relations(goal.context) if each.op == "!="]
    for denial in [*denials, *[each for each in goal.context.hypotheses if isinstance(each, Not)]]:
        if proof := search.finish(search.easier(against_a_denial).have(goal, negation(denial))):
            return proof
    return None
