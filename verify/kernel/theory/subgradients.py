"""Subgradients, convex sets, and the steps that yield them: prox, projection and the linear oracle.

"s is a subgradient at x" is a relation and not the value of a function, since a kink has many. Each step is known by
the one subgradient that it yields, and each fact takes such a statement as its argument.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from operator import add, neg
from typing import TYPE_CHECKING, Any

from verify import terms as t
from verify.kernel.algebra.rational import Value
from verify.kernel.algebra.signs import ANY
from verify.kernel.evidence import Rejected
from verify.kernel.exact import grids
from verify.kernel.exact.grids import Grid
from verify.kernel.exact.reals import Undecided, compare, require
from verify.kernel.theory.records import Operator, Relationship, fact, nothing, theory_of
from verify.terms import Belongs, MinimizesOver, Prop, Region, SetIs, Subgradient, Term, given, inner, rel

if TYPE_CHECKING:
    from verify.kernel.meaning.evaluate import Scope
    from verify.kernel.meaning.normal import Algebra

BECK = "Beck, First-Order Methods in Optimization, chapters 3 and 6"


def optimality(step: Term) -> Subgradient | None:
    """What a step is known by."""
    match step:
        case t.Prox(of, size, at):
            return Subgradient((at - step) / size, of, step)
        case t.NearestSubgradient(of, at):
            return Subgradient(step, of, at)
        case t.LinearMinimiser(of, slope):
            return Subgradient(-slope, of, step)
    return None


def _convex(of: t.FunctionOrSet) -> Prop:
    return SetIs(of, "closed convex") if isinstance(of, Region) else t.Has(of, "convex")


def _unknown_entry(algebra: Algebra, u: Any, i: Term, j: Term) -> Value:
    parts = [algebra.matrix(each) for each in u.fields[1:]]
    whole = algebra.ring.atom(u.operator, (u.of, *parts), lambda: type(u)(u.of, *[each.term for each in parts]))
    return algebra.entry_of(whole, u.shape, i, j)


def _no_derivative(*_: object) -> Term:
    raise Rejected("a step of a method need not be differentiable")


def implicit_step(
    name: str, source: str, conditions: Callable[[Any], list[Prop]], value: Callable[[Scope, Any], Grid]
) -> Operator:
    """The record of a step with no formula: all that the normal form knows is that equal arguments give equal steps."""
    return Operator(name, source, conditions, _unknown_entry, lambda *_: ANY, _no_derivative, value)


def solved_in_table(scope: Scope, u: t.Prox | t.Resolvent) -> Grid:
    """The point x of a row (x, s) with x + step * s = at. The caller has shown that there is only one such point."""
    size, target = scope.number(u.step), scope.value(u.at)
    require(compare(size, ">="), "a step of negative size")
    if not compare(size, ">"):
        raise Undecided("a step of size 0 may be taken to stay where it is")
    for place, slope, _ in scope.point.table(u.of):
        if grids.equal(grids.each(lambda x, s: x + size * s, place, slope), target):
            return place
    raise Undecided("a table does not give all that the claim needs")


def _prox(scope: Scope, u: t.Prox) -> Grid:
    if not scope.truth(_convex(u.of)):
        raise Undecided("a proximal step is evaluated only for what is convex")
    return solved_in_table(scope, u)


def _choice(scope: Scope, u: t.NearestSubgradient | t.LinearMinimiser) -> Grid:
    allowed = (
        Subgradient(-u.slope, u.of, u.near) if isinstance(u, t.LinearMinimiser) else Subgradient(u.near, u.of, u.at)
    )
    if scope.truth(t.And((_convex(u.of), allowed))):
        return scope.value(u.near)
    raise Undecided("a choice is evaluated only where the point that it is near to is allowed")


PROX = implicit_step("Prox", BECK, lambda u: [_convex(u.of), *[rel(u.step, ">", 0)] * (u.step is not t.ONE)], _prox)
NEAREST_SUBGRADIENT = implicit_step("NearestSubgradient", BECK, lambda u: [_convex(u.of)], _choice)
LINEAR_MINIMISER = implicit_step("LinearMinimiser", BECK, lambda u: [_convex(u.of), SetIs(u.of, "bounded")], _choice)


def known_slopes(scope: Scope, of: t.FunctionOrSet, at: Term) -> list[Grid]:
    """Some subgradients at a point of a witness. Those of a sum are sums of those of its terms."""
    point = scope.value(at)
    match of:
        case t.Definition(_, (z,), t.Add((t.Apply(t.Function() as f, (u,)), *rest))) if (
            u is z and rest and z not in f.free
        ):
            others = t.Definition("", (z,), t.Add(tuple(rest)))
            pairs = product(known_slopes(scope, f, at), known_slopes(scope, others, at))
            return [grids.each(add, *pair) for pair in pairs]
        case t.Definition(_, (z,), t.Add((t.Apply(t.Function() as f, (u,)),))) if u is z and z not in f.free:
            return known_slopes(scope, f, at)
    if not scope.truth(_convex(of)):
        return []
    if not isinstance(of, Region) and of not in scope.point.samples:
        return [scope.value(t.Grad(of, at))]
    found = [slope for place, slope, _ in scope.point.table(of) if grids.equal(place, point)]
    return [*found, scope.value(t.zero(at.shape))] if found and isinstance(of, Region) else found


def _among(slope: Grid, slopes: list[Grid]) -> bool:
    return any(grids.equal(slope, each) for each in slopes)


def _subgradient_defined(statement: Subgradient) -> Prop:
    slope, of, x = statement.slope, statement.of, statement.at
    z = t.fresh(t.Sym("z", x.shape), statement)
    if isinstance(of, Region):
        return t.And((Belongs(x, of), t.ForAll(z, given(Belongs(z, of), rel(inner(slope, z - x), "<=", 0)))))
    return t.ForAll(z, rel(of(z), ">=", of(x) + inner(slope, z - x)))


def _subgradient_criteria(statement: Subgradient) -> list[Prop]:
    """By how it is written: a step, a gradient, zero at a minimiser, or the balance at a minimiser of a sum."""
    slope, of, x = statement.slope, statement.of, statement.at
    if statement in (optimality(x), optimality(slope)):
        return [t.TRUE]
    match slope:
        case _ if slope is t.zero(x.shape):
            return [Belongs(x, of) if isinstance(of, Region) else t.Minimizes(x, of)]
        case t.Grad(f, at) if f is of and at is x:
            return [t.Has(f, "convex")]
        case t.Neg(t.Grad(f, at)) if at is x and t.value_shape(f) == t.SCALAR:
            z = t.fresh(t.Sym("z", x.shape), statement)
            if isinstance(of, Region):
                return [t.And((t.Has(f, "differentiable"), _convex(of), MinimizesOver(x, f, of)))]
            least = t.Minimizes(x, t.Definition("", (z,), f(z) + of(z)))
            return [t.And((t.Has(f, "differentiable"), _convex(of), least))]
    return []


def _least_over(statement: MinimizesOver) -> Prop:
    best, f, region = statement.point, statement.function, statement.region
    z = t.fresh(t.Sym("z", best.shape), statement)
    return t.And((Belongs(best, region), t.ForAll(z, given(Belongs(z, region), rel(f(best), "<=", f(z))))))


def _balanced(scope: Scope, statement: MinimizesOver) -> bool:
    normals = known_slopes(scope, statement.region, statement.point)
    return any(_among(grids.each(neg, s), normals) for s in known_slopes(scope, statement.function, statement.point))


def _no_wider(statement: SetIs) -> Prop:
    region, bound = statement.region, statement.constant or t.ZERO
    u, v = (t.fresh(t.Sym(name, region.element), statement) for name in "uv")
    return t.for_all((u, v), given(Belongs(u, region), Belongs(v, region), rel(t.Norm(u - v) ** 2, "<=", bound**2)))


def not_negative(statement: SetIs | t.OperatorIs) -> list[Prop]:
    return [] if statement.constant is None else [rel(statement.constant, ">=", 0)]


SUBGRADIENT = Relationship(
    name="subgradient",
    source=BECK,
    implies=lambda each: [Belongs(each.at, each.of)] if isinstance(each.of, Region) else [],
    criteria=_subgradient_criteria,
    definition=_subgradient_defined,
    conditions=nothing,
    confirmed=lambda scope, each: _among(scope.value(each.slope), known_slopes(scope, each.of, each.at)),
)
CONSTRAINED_MINIMISER = Relationship(
    name="constrained minimiser",
    source=BECK,
    implies=lambda each: [Belongs(each.point, each.region)],
    criteria=nothing,
    definition=_least_over,
    conditions=nothing,
    confirmed=_balanced,
)
# Only the check of a set's table confirms these three.
CLOSED_CONVEX = Relationship("set: closed convex", BECK, nothing, nothing, None, nothing, lambda *_: False)
BOUNDED = Relationship("set: bounded", BECK, nothing, nothing, None, nothing, lambda *_: False)
DIAMETER = Relationship(
    name="set: of diameter with a constant",
    source=BECK,
    implies=lambda each: [SetIs(each.region, "bounded")],
    criteria=nothing,
    definition=_no_wider,
    conditions=not_negative,
    confirmed=lambda *_: False,
)


def _function(statement: Subgradient) -> t.AnyFunction:
    if isinstance(statement.of, Region):
        raise Rejected("this is about the subgradients of a function")
    return statement.of


def _region(*statements: Subgradient) -> Region:
    of = statements[0].of
    if not isinstance(of, Region) or any(each.of is not of for each in statements):
        raise Rejected("this is about the normals of one set")
    return of


@fact("a function lies above the plane of a subgradient", BECK)
def subgradient(at: Subgradient, y: Term) -> Prop:
    f = _function(at)
    return given(at, rel(f(y), ">=", f(at.at) + inner(at.slope, y - at.at)))


@fact("strong convexity, with a subgradient", BECK)
def strong_subgradient(at: Subgradient, mu: Term, y: Term) -> Prop:
    f, move = _function(at), y - at.at
    bound = f(at.at) + inner(at.slope, move) + mu / 2 * t.Norm(move) ** 2
    return given(at, t.Has(f, "strongly convex", mu), rel(mu, ">", 0), rel(f(y), ">=", bound))


@fact("the subgradients of a Lipschitz function are bounded", BECK)
def bounded_subgradient(at: Subgradient, G: Term) -> Prop:
    return given(at, t.Has(_function(at), "lipschitz", G), rel(t.Norm(at.slope) ** 2, "<=", G**2))


@fact("the gradient is the only subgradient of a differentiable function", BECK)
def only_subgradient(at: Subgradient) -> Prop:
    f = _function(at)
    return given(at, t.Has(f, "differentiable"), t.Rel(t.Grad(f, at.at), "=", at.slope))


@fact("a set has normals only at its own points", "the definition")
def in_set(at: Subgradient) -> Prop:
    return given(at, Belongs(at.at, _region(at)))


@fact("a normal points away from its set", "the definition")
def normal(at: Subgradient, other: Subgradient) -> Prop:
    _region(at, other)
    return given(at, other, rel(inner(at.slope, other.at - at.at), "<=", 0))


@fact("two points of a set are at most its diameter apart", "the definition")
def diameter(one: Subgradient, other: Subgradient, D: Term) -> Prop:
    wide = SetIs(_region(one, other), "of diameter", D)
    return given(one, other, wide, rel(t.Norm(one.at - other.at) ** 2, "<=", D**2))


@fact("a minimiser over a set has the least value in it", "the definition")
def minimum_over(best: MinimizesOver, other: Subgradient) -> Prop:
    if other.of is not best.region:
        raise Rejected("the point is in another set")
    return given(best, other, rel(best.function(other.at), ">=", best.function(best.point)))


@fact("a convex set holds the segment between two of its points", "the definition")
def segment(one: Subgradient, other: Subgradient, share: Term) -> Prop:
    region, between = _region(one, other), one.at + share * (other.at - one.at)
    return given(one, other, _convex(region), rel(0, "<=", share), rel(share, "<=", 1), Belongs(between, region))


THEORY = theory_of(globals())
