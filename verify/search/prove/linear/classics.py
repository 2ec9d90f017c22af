"""The classical inequalities that may bear on some terms: tangents, monotonicity, Cauchy-Schwarz, the triangle."""

from collections.abc import Iterator
from itertools import combinations, permutations

from verify.kernel.evidence import Fact, Source
from verify.kernel.meaning.context import Context
from verify.kernel.theory import FACTS
from verify.kernel.theory.triggers import AtOperands, AtTerm
from verify.search.prove.instances import indices
from verify.search.prove.occurrences import distinct
from verify.terms import (
    ONE,
    ZERO,
    Add,
    AnyFunction,
    Apply,
    Definition,
    Det,
    Fold,
    Func,
    Grad,
    Mul,
    Norm,
    Num,
    Pow,
    Prop,
    Rel,
    Relation,
    Sym,
    Term,
    Transpose,
    fresh,
    rel,
    walk,
)

MOST = 5


def _arguments(context: Context, terms: list[Term], *names: str) -> list[Term]:
    found = [u.operand for u in terms if isinstance(u, Func) and u.name in names and u.is_scalar]
    return distinct(context, found)[:MOST]


def tangents(context: Context, terms: list[Term]) -> Iterator[Source]:
    """The facts that compare two operands of a function."""
    for name, fact in FACTS.items():
        for trigger in fact.triggers:
            if isinstance(trigger, AtOperands) and (operands := _arguments(context, terms, *trigger.functions)):
                places = distinct(context, [*operands, trigger.neutral])
                yield from (Fact(name, pair) for pair in [*permutations(places, 2), *trigger.further(operands)])


def of_single_terms(terms: list[Term]) -> Iterator[Source]:
    for name, fact in FACTS.items():
        for trigger in fact.triggers:
            if isinstance(trigger, AtTerm):
                yield from (Fact(name, args) for u in terms for args in trigger.arguments(u))


def monotone(context: Context, terms: list[Term], op: Relation) -> Iterator[Source]:
    for name, neutral in (("exp", ZERO), ("log", ONE), ("sqrt", ONE)):
        if inside := _arguments(context, terms, name):
            for u, v in permutations(distinct(context, [*inside, neutral]), 2):
                yield from (Fact("increasing", (Rel(Func(name, u), each, Func(name, v)),)) for each in {op, "<="})
    powers = [u for u in terms if isinstance(u, Pow) and not isinstance(u.exponent, Num)][:MOST]
    for power in powers:
        others = [u.base for u in powers if u.exponent is power.exponent and u is not power]
        for u in _arguments(context, terms, "exp"):
            others.append(Func("exp", (context.algebra.value(u) * context.algebra.value(1 / power.exponent)).term))
        for base in (ONE, *others):
            yield from (
                Fact("power of larger", (*pair, power.exponent)) for pair in ((power.base, base), (base, power.base))
            )


def congruences(context: Context, terms: list[Term]) -> Iterator[Source]:
    """Equal arguments give equal values, for arguments that are not evidently equal."""
    groups: dict[AnyFunction, list[Term]] = {}
    for u in terms:
        if isinstance(u, Apply) and not isinstance(u.function, Definition):
            groups.setdefault(u.function, []).append(u.args[0])
        elif isinstance(u, Func | Norm | Det) and u.is_scalar:
            z = Sym("z", u.operand.shape)
            groups.setdefault(Definition("", (z,), u.replace(operand=z)), []).append(u.operand)
        elif isinstance(u, Grad) and u.is_scalar and not isinstance(u.function, Definition):
            z = fresh(Sym("z"), u)
            groups.setdefault(Definition("", (z,), u.replace(at=z)), []).append(u.at)
    for f, arguments in groups.items():
        yield from (Fact("congruence", (f, *pair)) for pair in combinations(distinct(context, arguments)[:MOST], 2))


def lengths(context: Context, terms: list[Term], vectors: list[Term]) -> Iterator[Source]:
    measured = distinct(context, [*[u.operand for u in terms if isinstance(u, Norm)], *vectors])[: MOST + 2]
    multiplied = [(u.left.operand, u.right) for u in terms if isinstance(u, Mul) and isinstance(u.left, Transpose)]
    for u, v in [*combinations(measured, 2), *multiplied[:MOST]]:
        if u.shape == v.shape:
            yield from (Fact("cauchy schwarz", (u, w)) for w in (v, -v))
            sums = [
                w
                for w in (v, -v)
                if any(len(distinct(context, [u + w, x, -x])) < 3 for x in measured if x.shape == u.shape)
            ]
            yield from (Fact("triangle", pair) for w in sums for pair in ((u, w), (u + w, -w), (u + w, -u)))
    for u in measured:
        yield from (Fact("cauchy schwarz", (w, ONE)) for w in (u, -u) if u.is_scalar)
        yield from (Fact("triangle sum", (each,)) for each in walk(u) if isinstance(each, Fold) and each in terms)
        parts = u.terms[:MOST] if isinstance(u, Add) else ()
        yield from (Fact("triangle", (Add(parts[:k]), parts[k])) for k in range(1, len(parts)))


def extremes(context: Context, terms: list[Term]) -> Iterator[Source]:
    yield from of_single_terms(terms)
    for u in terms:
        if isinstance(u, Fold) and u.op != "prod" and u.is_scalar:
            places = [*indices(terms), *[u.first, u.last] * (u.op != "sum")]
            yield from (Fact("one term", (u, k)) for k in distinct(context, places)[:MOST])


def geometric_sums(context: Context, terms: list[Term]) -> Iterator[Prop]:
    """Closed forms, which induction will have to prove."""
    for fold in terms:
        if isinstance(fold, Fold) and fold.op == "sum" and fold.is_scalar and not isinstance(fold.last, Num):
            inside, k = context.enter(fold)
            for power in [u for u in walk(fold.at(k)) if isinstance(u, Pow) and k in u.exponent.free - u.base.free][:1]:
                now, following = fold.at(k), fold.at(k + 1)
                for ratio in (power.base, power.base**2):
                    if inside.evident(rel(following, "=", ratio * now)):
                        yield rel((1 - ratio) * fold, "=", fold.at(fold.first) - ratio * fold.at(fold.last))
                    elif inside.evident(rel(now, "=", ratio * following)):
                        yield rel((1 - ratio) * fold, "=", fold.at(fold.last) - ratio * fold.at(fold.first))
