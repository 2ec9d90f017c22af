"""The inequalities that a function's classes give between the points of a goal, and the squares that go with them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from verify.kernel.algebra.rational import Atom, Value, over, reduced
from verify.kernel.evidence import Fact, Instance, Source
from verify.kernel.meaning.context import Context
from verify.search.prove.occurrences import distinct
from verify.search.prove.readable_terms import Writer
from verify.terms import ONE, AnyFunction, Apply, Grad, Has, Hess, Minimizes, Norm, Prop, Term, Transpose, rel
from verify.terms.statements import FunctionClass

ALL_PAIRS_UP_TO, MOST_POINTS = 5, 8


@dataclass(frozen=True)
class Member:
    """A function, what is known of it, and the points at which it matters."""

    f: AnyFunction
    classes: dict[FunctionClass, Term | None]
    points: list[Term]
    minimisers: list[Term]

    @property
    def mu(self) -> Term | None:
        return self.classes.get("strongly convex")

    @property
    def L(self) -> Term | None:
        return self.classes.get("smooth")

    @property
    def is_convex(self) -> bool:
        return "convex" in self.classes or "strongly convex" in self.classes

    @property
    def has_gradient(self) -> bool:
        return self.is_convex or not self.classes.keys().isdisjoint(("smooth", "differentiable"))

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
        classes: dict[FunctionClass, Term | None] = {
            e.property: e.constant for e in known if isinstance(e, Has) and e.function is f
        }
        minimisers = [each.point for each in known if isinstance(each, Minimizes) and each.function is f]
        used = [
            u.args[0] if isinstance(u, Apply) else u.at
            for u in terms
            if isinstance(u, Apply | Grad | Hess) and u.function is f
        ]
        used += [each for each in extra if each.shape == f.domain]
        if used or any(each in terms for each in minimisers):
            used += [each for each in terms if each.shape == f.domain and each.is_variable and len(used) < 2]
            points = distinct(context, [*minimisers, *used])[:MOST_POINTS]
            found.append(Member(f, classes, sorted(points, key=lambda each: each in minimisers), minimisers))
    return found


def sharpest_facts(member: Member) -> Iterator[Source]:
    """Those that together say all that can be said about the points, unless μ = L."""
    f, mu, L = member.f, member.mu, member.L
    for pair in member.pairs:
        for x, y in (pair, pair[::-1]):
            if mu and L:
                yield Fact("smooth strongly convex", (f, mu, L, x, y))
            elif L:
                yield Fact("smooth convex" if member.is_convex else "smooth nonconvex", (f, L, x, y))
            elif mu:
                yield Fact("strongly convex", (f, mu, x, y))
            elif member.is_convex or "concave" in member.classes:
                yield Fact("convex" if member.is_convex else "concave", (f, x, y))
    for x in member.points:
        if (G := member.classes.get("lipschitz")) and member.has_gradient:
            yield Fact("bounded gradient", (f, G, x))
        for best in member.minimisers if not (L and member.is_convex) else ():
            yield (
                Fact("smooth minimum", (f, L, best, x))
                if L
                else Fact("strong minimum", (f, mu, best, x))
                if mu
                else Fact("minimum", (f, best, x))
            )


def textbook_facts(member: Member) -> Iterator[Source]:
    f, mu, L = member.f, member.mu, member.L
    for pair in member.pairs:
        if mu and L:
            yield Fact("strong cocoercivity", (f, mu, L, *pair))
        for x, y in (pair, pair[::-1]):
            if L:
                yield Fact("smooth upper", (f, L, x, y))
                yield Fact("smooth convex" if member.is_convex else "smooth lower", (f, L, x, y))
            if mu or member.is_convex:
                yield Fact("strongly convex", (f, mu, x, y)) if mu else Fact("convex", (f, x, y))
            if "concave" in member.classes:
                yield Fact("concave", (f, x, y))
    for best in member.minimisers:
        yield from (Fact("minimum", (f, best, x)) for x in member.points)


def curvatures(member: Member, terms: list[Term]) -> Iterator[Source]:
    """The class's bounds on a Hessian, along each vector that is multiplied from the left."""
    places = [u.at for u in terms if isinstance(u, Hess) and u.function is member.f]
    directions = [u.operand for u in terms if isinstance(u, Transpose) and u.operand.shape == member.f.domain]
    for name in [each for each in member.classes if "differentiable" not in each and each != "lipschitz"]:
        bounds = Fact("derivatives from class", (Has(member.f, name, member.classes[name]),))
        yield from (Instance(bounds, (x, v)) for x in places for v in directions or [ONE] * x.is_scalar)


def chords(context: Context, member: Member) -> Iterator[Source]:
    """The definition of convexity, wherever one point lies on the line through two others."""
    kinds = [name for name in member.classes if name in ("convex", "concave", "strongly convex")]
    for middle in member.points if kinds else ():
        for x, y in combinations([each for each in member.points if each is not middle], 2):
            share = _share(context, middle - y, x - y)
            if share is not None and not any(map(context.evident, (rel(share, "<", 0), rel(share, ">", 1)))):
                for name in kinds:
                    yield Instance(Fact("definition", (Has(member.f, name, member.classes[name]),)), (x, y, share))


def _share(context: Context, part: Term, whole: Term) -> Term | None:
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
