"""The inequalities that subgradients, sets and operators give between the points of a goal."""

from collections.abc import Iterator
from itertools import combinations, permutations

from verify import terms as t
from verify.kernel.evidence import Fact, Source
from verify.kernel.meaning.context import Context
from verify.kernel.theory import Profile
from verify.kernel.theory.monotone import SECTORS
from verify.kernel.theory.subgradients import optimality
from verify.search.prove.occurrences import distinct, terms_in

MOST_POINTS = 6


def subgradients(context: Context, terms: list[t.Term]) -> list[t.Subgradient]:
    """Those that the steps among the terms yield, and those that the hypotheses state or imply."""
    found = [why for u in terms if (why := optimality(u)) is not None]
    for prop in context.hypotheses:
        match prop:
            case t.Subgradient():
                found.append(prop)
            case t.Belongs(point, t.Region() as region):
                found.append(t.Subgradient(t.zero(point.shape), region, point))
            case t.MinimizesOver(best, f, region):
                found += [t.Subgradient(each, region, best) for each in (t.zero(best.shape), -t.Grad(f, best))]
            case t.Minimizes(best, t.Definition(_, _, t.Add((t.Apply(f), t.Apply(g))))) if _fit(best, f, g):
                found += [t.Subgradient(-t.Grad(a, best), b, best) for a, b in ((f, g), (g, f))]
    return [each for each in dict.fromkeys(found) if not context.missing(each) and context.evident(each)]


def _fit(best: t.Term, *functions: t.AnyFunction) -> bool:
    shapes = [[z.shape for z in f.params] if isinstance(f, t.Definition) else [f.domain] for f in functions]
    return all(each == [best.shape] for each in shapes)


def with_their_points(context: Context, terms: list[t.Term]) -> list[t.Term]:
    """The terms, and the values of a function where one of its subgradients is known."""
    if not _any_in(context, terms):
        return terms
    values = [each.of(each.at) for each in subgradients(context, terms) if not isinstance(each.of, t.Region)]
    smooth = [f(u) for u in terms if isinstance(u, t.Prox) for f in _balanced(context, u.of)]
    return list(dict.fromkeys([*terms, *terms_in(context, *values, *smooth)]))


def _balanced(context: Context, of: t.FunctionOrSet) -> Iterator[t.AnyFunction]:
    return (each.function for each in context.hypotheses if isinstance(each, t.MinimizesOver) and each.region is of)


def _any_in(context: Context, terms: list[t.Term]) -> bool:
    return any(isinstance(each, t.Step | t.Predicate) for each in (*context.hypotheses, *terms))


def _points(context: Context, f: t.AnyFunction, terms: list[t.Term], extra: tuple[t.Term, ...]) -> list[t.Term]:
    used = [u.args[0] for u in terms if isinstance(u, t.Apply) and u.function is f]
    used += [u for u in terms if isinstance(u, t.Resolvent) and u.of is f]
    return distinct(context, [*used, *[each for each in extra if each.shape == f.domain]])[:MOST_POINTS]


def facts(context: Context, terms: list[t.Term], extra: tuple[t.Term, ...]) -> Iterator[Source]:
    if not _any_in(context, terms):
        return
    known = subgradients(context, terms)[: 2 * MOST_POINTS]
    for at in known:
        if isinstance(at.of, t.Region):
            yield from (Fact("normal", (at, other)) for other in known if other.of is at.of and other is not at)
            continue
        said = Profile.of(at.of, context.hypotheses).said
        for y in _points(context, at.of, terms, extra):
            mu = said.get("strongly convex")
            yield Fact("strong subgradient", (at, mu, y)) if mu else Fact("subgradient", (at, y))
        yield from [Fact("bounded subgradient", (at, G)) for G in [said.get("lipschitz")] if G]
    for prop in context.hypotheses:
        match prop:
            case t.MinimizesOver(region=region):
                yield from (Fact("minimum over", (prop, other)) for other in known if other.of is region)
            case t.SetIs(region, _, t.Term() as D):
                inside = [each for each in known if each.of is region]
                yield from (Fact("diameter", (*pair, D)) for pair in combinations(inside, 2))
            case t.OperatorIs(F, quality) if quality in SECTORS:
                pairs = combinations(_points(context, F, terms, extra), 2)
                yield from (Fact("operator class", (prop, *pair)) for pair in pairs)


def differences(context: Context, terms: list[t.Term], extra: tuple[t.Term, ...]) -> Iterator[t.Term]:
    """Vectors whose squares go with those facts."""
    if not _any_in(context, terms):
        return
    known = subgradients(context, terms)[:MOST_POINTS]
    steps = distinct(context, [u for u in terms if isinstance(u, t.Prox | t.Resolvent)])[:MOST_POINTS]
    moves = [u.at - u for u in steps if isinstance(u, t.Prox | t.Resolvent)]
    yield from moves
    yield from (u - v for u, v in combinations(moves, 2) if u.shape == v.shape)
    for a, b in combinations(known, 2):
        if a.of is b.of:
            yield from (a.at - b.at, a.slope - b.slope, a.slope + b.slope)
    for prop in context.hypotheses:
        if isinstance(prop, t.OperatorIs):
            F = prop.function
            yield from (F(u) - F(v) for u, v in combinations(_points(context, F, terms, extra), 2))


def equations(context: Context, terms: list[t.Term]) -> Iterator[Source]:
    """What the normal form can learn: a gradient at a proximal step, and an image at a resolvent."""
    for one, other in permutations([each for each in context.hypotheses if isinstance(each, t.Has)], 2):
        if (one.property, other.property, one.function) == ("strongly convex", "lipschitz", other.function):
            yield Fact("linear growth", (one.function, *filter(None, (one.constant, other.constant))))
    if _any_in(context, terms):
        yield from (Fact("resolvent", (u,)) for u in terms[::-1] if isinstance(u, t.Resolvent))
        for each in subgradients(context, terms[::-1]):
            if isinstance(each.of, t.Function):
                yield Fact("only subgradient", (each,))
