"""When a formula in random values has a named law. `context` holds at every outcome."""

from __future__ import annotations

from contextlib import suppress
from itertools import product
from typing import TYPE_CHECKING

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.theory.probability import sources as s
from verify.kernel.theory.probability.laws import exp, record_of, support

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context

COMPARED = 4  # moments
MOST_COINS = 4


def has_law(context: Context, subject: t.Term, law: t.Law) -> bool:
    if law.is_random:
        return False
    for rule in (_as_stated, _by_linearity, _within_its_support):
        with suppress(Rejected):
            if rule(context, subject, law):
                return True
    return False


def strays_with_no_chance(context: Context, subject: t.Term, law: t.Law) -> bool:
    """Whether it has the law once the outcomes at which it leaves the support are set aside, as one claim may do."""
    with suppress(Rejected):
        is_in_doubt = not (law.is_random or stays_in_support(context, subject, law))
        return is_in_doubt and _by_generating_function(context, subject, law)
    return False


def moments(subject: t.Term, law: t.Law) -> list[t.Rel]:
    """What must hold if the subject has the law: its mean and its covariance agree, and of a number two more."""
    x = t.fresh(t.Sym("x", law.shape), law)

    def raised(u: t.Term) -> list[t.Term]:
        return [u**k for k in range(1, COMPARED + 1)] if u.is_scalar else [u, u * u.T]

    pairs = zip(raised(subject), raised(x), strict=True)
    return [t.Rel(t.Expectation(u), "=", t.Average(x, law, power)) for u, power in pairs]


def _holds(context: Context, statement: t.Prop) -> bool:
    return not context.missing(statement) and bool(context.evident(statement))


def _as_stated(context: Context, subject: t.Term, law: t.Law) -> bool:
    source = s.plain(context, subject)
    known = None if source is None else s.law_of(context, source)
    if known is None or known.name != law.name or known.is_random:
        return False
    return all(context.evident(t.Rel(u, "=", v)) for u, v in zip(known.parameters, law.parameters, strict=True))


def _by_linearity(context: Context, subject: t.Term, law: t.Law) -> bool:
    """An affine image of independent normal values is normal, so its mean and its covariance settle its law."""
    if law.name != "Normal" or not _is_affine(written := context.algebra.matrix(subject).term):
        return False
    wholes = s.in_order({s.whole(each) for each in s.sources(written)})
    for k, each in enumerate(wholes):
        if not _is_normal(context, each) or not s.independent(context, frozenset([each]), frozenset(wholes[:k])):
            return False
    found = (t.Expectation(subject), t.covariance(subject, subject))
    return all(context.evident(t.Rel(u, "=", v)) for u, v in zip(found, law.parameters, strict=True))


def _is_normal(context: Context, source: s.Source) -> bool:
    if isinstance(source, t.Family):
        if not s.is_sample(context, source):
            return False
        source = t.At(source, t.fresh(t.Sym("k", kind="integer"), source, *context.hypotheses))
    law = s.law_of(context, source)
    return law is not None and law.name == "Normal" and not law.is_random


def _is_affine(u: t.Node) -> bool:
    match u:
        case _ if not u.is_random:
            return True
        case t.Sym() | t.Family():
            return not any(each.is_random for each in u.children)
        case t.Add() | t.Neg() | t.Transpose():
            return all(map(_is_affine, u.children))
        case t.Mul(one, other):
            return not (one.is_random and other.is_random) and _is_affine(one) and _is_affine(other)
        case t.Div(inner, _) | t.Entry(inner) | t.At(inner) | t.Table(_, _, inner) | t.Fold("sum", _, _, _, inner):
            return sum(each.is_random for each in u.children) == 1 and inner.is_random and _is_affine(inner)
    return False


def _within_its_support(context: Context, subject: t.Term, law: t.Law) -> bool:
    return stays_in_support(context, subject, law) and _by_generating_function(context, subject, law)


def stays_in_support(context: Context, subject: t.Term, law: t.Law) -> bool:
    """Whether the subject, if it has the law, is in the support at every outcome.

    Exceptions of probability 0, one for each real number, could be all the outcomes.
    """
    found = s.in_order(s.sources(context.algebra.matrix(subject).term))
    own = {each: s.law_of(context, each) for each in found}
    if all(
        _has_mass_everywhere(context, own[each]) and s.independent(context, frozenset([each]), frozenset(found[:k]))
        for k, each in enumerate(found)
    ):
        return True
    coins = [u for u, its in own.items() if isinstance(u, t.Term) and its and its.name == "Bernoulli"][:MOST_COINS]
    tosses = product(*[(t.rel(coin, "=", 0), t.rel(coin, "=", 1)) for coin in coins])
    return all(context.assume(*faces).evident(t.all_of(*support(subject, law))) for faces in tosses)


def _has_mass_everywhere(context: Context, law: t.Law | None) -> bool:
    if law is None or law.is_random or not record_of(law).is_discrete:
        return False
    p = law.parameters[-1]
    return law.name in ("Poisson", "UniformIndex") or context.evident(t.And((t.rel(p, ">", 0), t.rel(p, "<", 1))))


def _by_generating_function(context: Context, subject: t.Term, law: t.Law) -> bool:
    """Two laws are the same if 𝔼 exp(sX) is finite and the same under both for all s < 0 (Billingsley, section 22)."""
    generating = record_of(law).generating
    if generating is None or not subject.is_scalar:
        return False
    step = t.fresh(t.Sym("s"), subject, law, *context.hypotheses)
    below = context.assume(t.rel(step, "<", 0))
    formula, conditions = generating(step, *law.parameters)
    return _holds(below, t.all_of(*conditions, t.rel(t.Expectation(exp(step * subject)), "=", formula)))
