"""The limits of sequences and series, and that one has another limit or none."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from verify import terms as t
from verify.kernel.algebra.signs import NEGATIVE, NIL, POSITIVE
from verify.kernel.evidence import Fact, Proof, Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.rules import Goal
from verify.kernel.theory.limits import limit_of
from verify.search.prove.readable_terms import Writer
from verify.search.prove.search import Search, Trail
from verify.search.prove.tactics.means import outermost
from verify.search.prove.tactics.summation import series_facts


def _fits(context: Context, limit: t.Tends) -> Iterator[tuple[t.Term, ...]]:
    """L, r and the coefficients of P, from the first four members."""
    members = [t.substitute(limit.value, {limit.index: t.term(k)}) for k in range(1, 5)]

    def tidy(u: t.Term) -> t.Term:
        return Writer(context).factored(context.algebra.value(u))

    for r in dict.fromkeys(_ratios(limit)) if limit.value.is_scalar else ():
        with suppress(Rejected):
            end = tidy((members[3] - 3 * r * members[2] + 3 * r**2 * members[1] - r**3 * members[0]) / (1 - r) ** 3)
            p, q, s = ((members[k] - end) / r ** (k + 1) for k in range(3))
            c = (s - 2 * q + p) / 2
            yield end, tidy(r), tidy(3 * p - 3 * q + s), tidy(q - p - 3 * c), tidy(c)


def _ratios(limit: t.Tends) -> Iterator[t.Term]:
    for u in t.walk(limit.value):
        if isinstance(u, t.Pow) and u.base.free <= limit.free and not u.exponent.free <= limit.free:
            yield from (u.base, 1 / u.base, u.base**2)


def by_damping(search: Search, goal: Goal) -> Proof | None:
    if not isinstance(limit := goal.prop, t.Tends):
        return None
    for end, *fit in _fits(goal.context, limit):
        if goal.context.evident(t.Rel(end, "=", limit.limit)) and (
            proof := search.finish(search.use(goal, Fact("damped limit", (limit, *fit))))
        ):
            return proof
    return None


def by_another_limit(search: Search, goal: Goal) -> Proof | None:
    """That a sequence does not tend to a value: it tends to another, or it grows without bound."""
    if not isinstance(goal.prop, t.Not) or not isinstance(limit := goal.prop.operand, t.Tends):
        return None
    ends = [end for end in _ends(goal.context, limit) if not goal.context.evident(t.Rel(end, "=", limit.limit))]
    facts = [Fact("unique limit", (limit, end)) for end in ends]
    facts += [Fact("lasting steps", (limit, each)) for each in search.points if each.is_scalar]
    size, (early, late) = t.term(Fraction(1, 4)), (t.substitute(limit.value, {limit.index: t.term(k)}) for k in (7, 8))
    names = ["divergence"] * limit.value.is_scalar + ["lasting steps"]
    stays_large = not limit.free and goal.context.evident(t.rel(t.Norm(late - early), ">=", size))
    facts += [Fact(name, (limit, size)) for name in names[:: -1 if stays_large else 1]]
    return next(filter(None, (search.finish(search.use(goal, each)) for each in facts)), None)


def by_expansion(search: Search, goal: Goal) -> Proof | None:
    """The limit of a formula is in the normal form."""
    if not isinstance(limit := goal.prop, t.Tends) or _limit_of_formula(goal.context, limit) is None:
        return None
    return search.finish(search.use(goal, Fact("limit of formula", (limit,))))


def _limit_of_formula(context: Context, limit: t.Tends) -> t.Term | None:
    found = limit_of(context, t.Limit(limit.index, None, "below", limit.value)) if limit.value.is_scalar else None
    return None if found is None else found.term


def _ends(context: Context, limit: t.Tends) -> list[t.Term]:
    """What the sequence may tend to."""
    if (end := _limit_of_formula(context, limit)) is not None:
        return [end]
    ends = [end for end, _ in islice(series_facts(context, limit), 2)]
    fitted = (end for end, r, *_ in islice(_fits(context, limit), 1) if context.evident(t.rel(r**2, "<", 1)))
    return list(dict.fromkeys(ends or fitted))


def by_naming_limits(search: Search, goal: Goal) -> Proof | None:
    """A series inside a formula has the value that its partial sums tend to."""
    context, prop = goal
    limits = [prop.limit] if isinstance(prop, t.Finite) else outermost(t.Limit, prop) * isinstance(prop, t.Rel)
    trail, helper = Trail(goal), search.without(by_naming_limits)
    for u in [each for each in limits if each.variable.kind == "natural" and limit_of(context, each) is None]:
        sequence = t.Tends(u.variable, u.body, t.ZERO)
        assumed = [each.limit for each in context.hypotheses if isinstance(each, t.Tends) and each.value is u.body]
        facts = (
            Fact("limit of sequence", (sequence.replace(limit=end),)) for end in assumed or _ends(context, sequence)
        )
        trail = next(filter(None, (helper.use(trail, each) for each in facts)), trail)
    return helper.finish(trail) if trail.steps else _by_signs(search, goal, limits)


def _by_signs(search: Search, goal: Goal, limits: list[t.Limit]) -> Proof | None:
    """A limit such as that of exp(ax) turns on the sign of a."""
    context = goal.context
    for u in [each for each in limits if limit_of(context, each) is None]:
        for a in t.variables(u):
            is_open = isinstance(a, t.Sym) and a.is_scalar and context.sign(a) not in (NEGATIVE, NIL, POSITIVE)
            if is_open and limit_of(context.assume(t.rel(a, ">", 0)), u) is not None:
                return search.apply(goal, "cases", Fact("trichotomy", (a, t.ZERO)))
    return None
