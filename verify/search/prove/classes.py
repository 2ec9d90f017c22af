"""The inequalities that a function's classes give between the points of a goal, and the squares that go with them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from verify.kernel.algebra.rational import Atom, Value, over, reduced
from verify.kernel.evidence import Fact, Instance, Source
from verify.kernel.meaning.context import Context
from verify.kernel.theory import FACTS, Profile, meaning
from verify.kernel.theory.notions import bounds_of
from verify.kernel.theory.triggers import AtPoints
from verify.search.prove.occurrences import distinct
from verify.search.prove.readable_terms import Writer
from verify.terms import (
    ONE,
    SCALAR,
    AnyFunction,
    Apply,
    ForAll,
    Grad,
    Has,
    Hess,
    Minimizes,
    MinimizesOver,
    Norm,
    Prop,
    Term,
    Transpose,
    rel,
    value_shape,
)

ALL_PAIRS_UP_TO, MOST_POINTS = 5, 8


@dataclass(frozen=True)
class Member:
    """A function, what is known of it, and the points at which it matters."""

    f: AnyFunction
    classes: dict[str, Term | None]
    stated: tuple[Has, ...]
    points: list[Term]
    minimisers: list[Term]
    constrained: list[Term]  # its minimisers over a set

    @property
    def best(self) -> Term | None:
        return next(iter(self.minimisers + self.constrained), None)

    @property
    def mu(self) -> Term | None:
        return self.classes.get("strongly convex")

    @property
    def L(self) -> Term | None:
        return self.classes.get("smooth")

    @property
    def is_convex(self) -> bool:
        return "convex" in self.classes

    @property
    def has_gradient(self) -> bool:
        return self.is_convex or "differentiable" in self.classes

    @property
    def pairs(self) -> list[tuple[Term, Term]]:
        every = list(combinations(self.points, 2))
        near = list(zip(self.points, self.points[1:], strict=False))
        return [
            pair for pair in every if len(self.points) <= ALL_PAIRS_UP_TO or pair in near or pair[1] in self.minimisers
        ]


def members(context: Context, terms: list[Term], extra: tuple[Term, ...] = ()) -> list[Member]:
    known = [each for each in context.hypotheses if isinstance(each, Has | Minimizes)]
    found = []
    for f in dict.fromkeys(each.function for each in known):
        if getattr(f, "leading", ()) or value_shape(f) != SCALAR:
            continue
        profile = Profile.of(f, known)
        minimisers = list(profile.minimisers)
        over = [each.point for each in context.hypotheses if isinstance(each, MinimizesOver) and each.function is f]
        used = [
            u.args[0] if isinstance(u, Apply) else u.at
            for u in terms
            if isinstance(u, Apply | Grad | Hess) and u.function is f
        ]
        used += [each for each in extra if each.shape == f.domain]
        if used or any(each in terms for each in minimisers):
            used += [each for each in terms if each.shape == f.domain and each.is_variable and len(used) < 2]
            points = distinct(context, [*minimisers, *over, *used])[:MOST_POINTS]
            found.append(
                Member(
                    f,
                    _usable(context, profile.said),
                    profile.classes,
                    sorted(points, key=lambda each: each in minimisers),
                    minimisers,
                    over,
                )
            )
    return found


def _usable(context: Context, said: dict[str, Term | None]) -> dict[str, Term | None]:
    """The facts of strong convexity need μ > 0. Where μ may be 0, those of convexity take their place."""
    mu = said.get("strongly convex")
    if mu is not None and not context.evident(rel(mu, ">", 0)) and context.evident(rel(mu, ">=", 0)):
        return {name: constant for name, constant in said.items() if name != "strongly convex"}
    return said


def sharpest_facts(member: Member) -> Iterator[Source]:
    """Those that together say all that can be said about the points, unless μ = L."""
    return _triggered(member, "sharpest")


def textbook_facts(member: Member) -> Iterator[Source]:
    return _triggered(member, "textbook")


def _triggered(member: Member, stage: str) -> Iterator[Source]:
    said = member.classes
    usable = [
        (name, trigger)
        for name, fact in FACTS.items()
        for trigger in fact.triggers
        if isinstance(trigger, AtPoints) and trigger.stage == stage
        if said.keys() >= {*trigger.of} and said.keys().isdisjoint(trigger.unless)
    ]
    places: list[tuple[str, tuple[Term, ...]]] = []
    for pair in member.pairs:
        places += [("pair", pair), ("ordered pair", pair), ("ordered pair", pair[::-1])]
    for x in member.points:
        places += [("one", (x,)), *[("minimiser and one", (best, x)) for best in member.minimisers]]
    for kind, points in places:
        for name, trigger in usable:
            if trigger.points == kind:
                yield Fact(name, (member.f, *filter(None, map(said.get, trigger.of)), *points))


def curvatures(member: Member, terms: list[Term]) -> Iterator[Source]:
    """The class's bounds on a Hessian, along each vector that is multiplied from the left."""
    places = [u.at for u in terms if isinstance(u, Hess) and u.function is member.f]
    directions = [u.operand for u in terms if isinstance(u, Transpose) and u.operand.shape == member.f.domain]
    for each in member.stated:
        if (bounds := bounds_of(each)) is not None and (bounds.least or bounds.greatest):
            fact = Fact("derivatives from class", (each,))
            yield from (Instance(fact, (x, v)) for x in places for v in directions or [ONE] * x.is_scalar)


def chords(context: Context, member: Member) -> Iterator[Source]:
    """The definitions that speak of a segment, wherever one point lies on the line through two others."""
    kinds = [each for each in member.stated if _speaks_of_segments(each)]
    for middle in member.points if kinds else ():
        for x, y in combinations([each for each in member.points if each is not middle], 2):
            share = share_of(context, middle - y, x - y)
            if share is not None and not any(map(context.evident, (rel(share, "<", 0), rel(share, ">", 1)))):
                yield from (Instance(Fact("definition", (each,)), (x, y, share)) for each in kinds)


def _speaks_of_segments(member: Has) -> bool:
    match meaning(member):
        case ForAll(_, ForAll(_, ForAll(share))):
            return share.is_scalar
    return False


def share_of(context: Context, part: Term, whole: Term) -> Term | None:
    """The scalar by which `whole` is multiplied in `part`, read off the coefficients of one of its entries."""
    place = context.algebra.probes(whole)[:2]
    some, total = (context.algebra.entry(each, *place) for each in (part, whole))
    for atom in [each for each in total.atoms if each.indices or whole.is_scalar][:2]:
        above, below = _coefficient(some, atom), _coefficient(total, atom)
        if below.top and not (above.indices or below.indices) and not (some * below - total * above).top:
            writer = Writer(context, part, whole)
            return writer.scalar(above) / writer.scalar(below)
    return None


def _coefficient(value: Value, atom: Atom) -> Value:
    return reduced({over(m, ((atom, 1),)): c for m, c in value.top.items() if (atom, 1) in m}, dict(value.bottom))


def length_facts(member: Member) -> Iterator[Source | Prop]:
    """The same classes in terms of norms that are not squared."""
    f, L, G = member.f, member.L, member.classes.get("lipschitz")
    for x, y in member.pairs:
        if L:
            yield rel(Norm(Grad(f, x) - Grad(f, y)), "<=", L * Norm(x - y))
        if G:
            yield Instance(Fact("definition", (Has(f, "lipschitz", G),)), (x, y))
            yield from (Fact("cauchy schwarz", (f(u) - f(v), ONE)) for u, v in ((x, y), (y, x)))
    if G and member.has_gradient:
        yield from (rel(Norm(Grad(f, x)), "<=", G) for x in member.points)


def differences(member: Member) -> Iterator[Term]:
    """Δx, Δg, Δg − μΔx and Δg − LΔx for each pair of points."""
    if member.has_gradient:
        yield from (Grad(member.f, x) for x in member.points if x not in member.minimisers)
    for x, y in member.pairs:
        yield x - y
        if member.has_gradient:
            flat = y in member.minimisers and member.L is not None
            change = Grad(member.f, x) if flat else Grad(member.f, x) - Grad(member.f, y)
            yield change
            yield from (change - c * (x - y) for c in (member.mu, member.L) if c)
            if member.L and not member.is_convex:
                yield change + member.L * (x - y)


def vectors(member: Member) -> Iterator[Term]:
    """Those between which the class's inequalities take inner products."""
    if member.has_gradient:
        yield from (Grad(member.f, x) for x in member.points if x not in member.minimisers)
        for x, y in member.pairs:
            yield from (x - y, Grad(member.f, x) - Grad(member.f, y))
