"""What the classes of f_1, ..., f_N give between two points, summed over the family."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

from verify import terms as t
from verify.kernel.evidence import Fact, Instance, Known, Rejected, Source
from verify.kernel.meaning.context import Context
from verify.kernel.proof.sources import premises_and_conclusion, statement_of
from verify.search.prove import classes
from verify.search.prove.occurrences import distinct

MOST_POINTS = 3


def families(context: Context) -> list[t.Every]:
    """One hypothesis on each family of functions."""
    found = {}
    for prop in context.hypotheses:
        match prop:
            case t.Every(_, _, _, t.Has(t.Section(whole))):
                found[whole] = prop
    return list(found.values())


def class_constants(context: Context) -> Iterator[Source]:
    """μ ≤ L, from the first member."""
    stated = [each for each in context.hypotheses if isinstance(each, t.Every) and isinstance(each.body, t.Has)]
    for one, other in permutations(stated, 2):
        match one.at(one.first), other.at(other.first):
            case t.Has(f, "strongly convex", t.Term() as mu), t.Has(g, "smooth", t.Term() as L) if f is g:
                if not context.evident(t.rel(mu, "<=", L)):
                    yield from (Instance(Known(each), (each.first,)) for each in (one, other))
                    yield Fact("class constants", (f, mu, L))


def facts(context: Context, terms: list[t.Term]) -> Iterator[Source]:
    mentioned = t.variables(*terms)
    for stated in families(context):
        if not any(isinstance(each, t.Function) and each in mentioned for each in stated.free):
            continue
        inside, k = context.enter(stated, *terms)
        member = stated.at(k)
        assert isinstance(member, t.Has) and isinstance(member.function, t.Section)
        f = member.function
        points = distinct(context, _points(context, f.whole, terms))[:MOST_POINTS]
        for each in classes.members(inside, [f(x) for x in points]):
            if each.f is f:
                for relation in dict.fromkeys(_relations(replace(each, points=points))):
                    yield Fact("termwise", (stated.replace(index=k, body=relation),))


def _points(context: Context, whole: t.Function, terms: list[t.Term]) -> Iterator[t.Term]:
    """Where a member is used, also under a sum, and where a sum of the members is least."""
    for u in t.walk(*terms):
        if isinstance(u, t.Apply | t.Grad) and whole in u.function.free:
            at = u.args[0] if isinstance(u, t.Apply) else u.at
            yield from [at] * (at in terms and at.shape == whole.domain)
    yield from (e.point for e in context.hypotheses if isinstance(e, t.Minimizes) and whole in e.function.free)


def _relations(member: classes.Member) -> Iterator[t.Prop]:
    for source in classes.textbook_facts(member):
        with suppress(Rejected, t.ShapeError):
            yield premises_and_conclusion(statement_of(source, {}))[1]
    slopes = [t.Grad(member.f, x) for x in member.points] * member.has_gradient
    # The last kind gives ‖u‖² ≤ 2‖u − v‖² + 2‖v‖².
    roots = [*slopes, *[u - c * v for u, v in permutations(slopes, 2) for c in (1, 2)]]
    yield from (t.rel(t.Norm(root) ** 2, ">=", 0) for root in roots)
