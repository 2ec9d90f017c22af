"""Whether a statement holds at an instance. One about all points is tried at some, and the instance notes that."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import combinations, islice, pairwise, permutations
from typing import TYPE_CHECKING, Any

import numpy as np

from benchmarks.judge import chance, methods
from benchmarks.judge.functions import Member, Table
from benchmarks.judge.maps import has_all_derivatives
from benchmarks.judge.numbers import QUICK, Array, NoValue, Unknown, Unsupported, determinant, dot, length
from benchmarks.judge.probes import probes
from verify import terms as t

if TYPE_CHECKING:
    from benchmarks.judge.world import World

SIGNS = {"<": [-1], "<=": [-1, 0], "=": [0], ">=": [0, 1], ">": [1], "!=": [-1, 1]}
# How much room the class leaves on a segment, from the constant, the values at its ends and middle, and its length.
ON_SEGMENTS: dict[str, Callable[..., Any]] = {
    "convex": lambda c, a, middle, b, span: (a + b) / 2 - middle,
    "concave": lambda c, a, middle, b, span: middle - (a + b) / 2,
    "strongly convex": lambda c, a, middle, b, span: (a + b) / 2 - middle - c / 8 * span**2,
    "quasiconvex": lambda c, a, middle, b, span: max(a, b) - middle,
    "lipschitz": lambda c, a, middle, b, span: c * span - abs(a - b),
}
# The same from x to y of a table: the constant, f(x) - f(y), its linear part, the distance, the change of gradient.
IN_TABLES: dict[str, Callable[..., Any]] = {
    "convex": lambda c, rise, linear, span, turn: rise - linear,
    "concave": lambda c, rise, linear, span, turn: linear - rise,
    "strongly convex": lambda c, rise, linear, span, turn: rise - linear - c / 2 * span**2,
    "quasiconvex": lambda c, rise, linear, span, turn: max(rise, -linear),
    "lipschitz": lambda c, rise, linear, span, turn: c * span - abs(rise),
    "smooth": lambda c, rise, linear, span, turn: min(c * span - turn, c / 2 * span**2 - abs(rise - linear)),
    "differentiable": lambda *_: 0,
    "twice differentiable": lambda *_: 0,
}


def holds(world: World, prop: t.Prop) -> bool:
    """Every term needs a value, except after a part of an `And`, or a premise, that fails."""
    match prop:
        case t.Rel(left, op, right):
            signs = map(world.sign, world.value(left).flat, world.value(right).flat)
            return max(signs, key=abs) in SIGNS[op]
        case t.And(parts):
            return all(map(world.holds, parts))
        case t.Or(parts):
            return True in [world.holds(part) for part in parts]
        case t.Not(inside):
            return not world.holds(inside)
        case t.Implies(premise, conclusion):
            return not world.holds(premise) or world.holds(conclusion)
        case t.Iff(left, right):
            return world.holds(left) == world.holds(right)
        case t.Is(subject, quality):
            return _has_quality(world, world.value(subject), quality)
        case t.Every(_, _, _, body):
            return False not in [each.holds(body) for each in world.over(prop)]
        case t.ForAll(_, t.Not(t.Minimizes(_, t.Function()))):  # no probe need be where a drawn function is least
            raise Unknown
        case t.ForAll(z, body):
            nesting = sum(isinstance(part, t.ForAll | t.Has | t.Minimizes) for part in t.walk(prop)) + len(world.bound)
            return _at_all(world, probes(world, z, body, nesting), lambda x: world.where(z, x).holds(body))
        case t.Recurrence(index, member, body, first):
            steps = (k for k in probes(world, index, body) if k >= first)
            return _at_all(world, steps, lambda k: world.where(index, k).holds(t.Rel(member, "=", body)))
        case t.Has() | t.Minimizes() if _is_built(world, prop):
            return True
        case t.Minimizes(point, f):
            return _minimizes(world, world.value(point), f)
        case t.Has(f, "continuous"):
            return _is_continuous(world, f)
        case t.Has(f, name, constant):
            return _belongs(world, f, name, world.number(constant or t.ZERO))
        case t.Finite(limit):
            return _has_a_value(world, limit)
        case t.Assertion():
            return chance.holds(world, prop)
        case t.Predicate():
            return methods.holds(world, prop)
        case t.Belongs(point, region) if isinstance(ball := world.get(region), methods.Ball):
            return ball.holds(world, world.value(point))
        case t.Belongs(_, region) if isinstance(world.get(region), Table):
            raise Unknown
        case t.Belongs(point, region):
            return world.sign(dot(world.get(region), world.value(point)), 1) < 0  # every other set is a half-space
        case t.Tends():
            return _tends(world, prop)
    raise Unsupported(type(prop).__name__)


def _is_built(world: World, prop: t.Has | t.Minimizes) -> bool:
    """A thorough look takes nothing for granted."""
    if prop.function.is_variable:
        world.get(prop.function)
    return world.instance.care is QUICK and prop in world.instance.built and prop.free.isdisjoint(world.bound)


def _at_all(world: World, points: Iterable[Any], test: Callable[[Any], bool]) -> bool:
    """A few points out of the judge's reach are passed over."""
    answers, passed_over = [], 0
    for point in points:
        try:
            answers.append(test(point))
        except Unknown as error:
            if isinstance(error, Unsupported) or world.instance.work > world.instance.care.work:
                raise
            passed_over += 1
        if answers and not answers[-1]:
            return False
    if not answers or passed_over > len(answers) // 4:
        raise Unknown
    return True


def _has_quality(world: World, a: Array, quality: str) -> bool:
    match quality:
        case "integer":
            return world.is_whole(a[0, 0])
        case "invertible":
            return world.sign(determinant(a)) != 0
        case "symmetric":
            return not world.sign(length(a - a.T))
        case "positive semidefinite" | "positive definite":
            subsets = (rows for count in range(len(a)) for rows in combinations(range(len(a)), count + 1))
            least = min(world.sign(determinant(a[np.ix_(rows, rows)])) for rows in subsets)
            return _has_quality(world, a, "symmetric") and least >= (quality == "positive definite")
    raise Unsupported(quality)


def _points(world: World, f: t.AnyFunction) -> list[Array]:
    """A formula is in no class, and has no minimum, unless it has a value at all of them."""
    formula = world.get(f) if f.is_variable else f
    z, body = (formula.params[0], formula.body) if isinstance(formula, t.Definition) else (t.Sym("", f.domain), t.ZERO)
    points = list(probes(world, z, body, 1 + bool(world.bound)))
    _at_all(world, points, lambda x: world.call(f, x) is not None)
    return points


def _minimizes(world: World, best: Array, f: t.AnyFunction) -> bool:
    if f.is_variable and isinstance(given := world.get(f), Table):
        world.instance.sampled = True
        points = [row[0] for row in given.rows]
    else:
        points = _points(world, f)
    return _at_all(world, points, lambda z: world.sign(world.call(f, best)[0, 0], world.call(f, z)[0, 0]) <= 0)


def _is_continuous(world: World, f: t.AnyFunction) -> bool:
    if isinstance(f, t.Function):
        return True  # every function that is drawn is
    points, step = _points(world, f), world.instance.care.steps[0]
    return all(abs(world.call(f, x + side * step) - world.call(f, x))[0, 0] < 1e-9 for x in points for side in (1, -1))


def _belongs(world: World, f: t.AnyFunction, name: str, c: Any) -> bool:
    if name == "three times differentiable" or getattr(f, "leading", ()) or t.value_shape(f) != t.SCALAR:
        return has_all_derivatives(world, f)
    if name not in IN_TABLES:
        raise Unsupported(name)
    given = world.get(f) if f.is_variable else None
    if isinstance(given, Table):
        world.instance.sampled = True
        return all(
            world.sign(IN_TABLES[name](c, (fx - fy)[0, 0], dot(gy, x - y), length(x - y), length(gx - gy))) >= 0
            for (x, gx, fx), (y, gy, fy) in permutations(given.rows, 2)
        )
    order = {"differentiable": 1, "smooth": 1, "twice differentiable": 2}.get(name, 0)
    if isinstance(given, Member) and (given.derivatives < order or "differentiable" in name):
        return given.derivatives >= order
    points = _points(world, f)
    pairs = _pairs(world, points)

    def fits(pair: tuple[Array, Array]) -> bool:
        x, y = pair
        if name == "smooth":
            return world.sign(c * length(x - y), length(world.gradient(f, x) - world.gradient(f, y))) >= 0
        values = (world.call(f, z)[0, 0] for z in (x, (x + y) / 2, y))
        return world.sign(ON_SEGMENTS[name](c, *values, length(x - y))) >= 0

    derivative = world.hessian if order == 2 else world.gradient
    try:
        if order:
            _at_all(world, points, lambda x: derivative(f, x) is not None)
        return "differentiable" in name or _at_all(world, pairs, fits)
    except NoValue:
        if order:
            return False
        raise


def _pairs(world: World, points: list[Array]) -> list[tuple[Array, Array]]:
    """Far apart, and in a thorough look also close together on both sides of each point."""
    pairs = list(pairwise(points))
    if world.instance.care is not QUICK:
        pairs += combinations(points[:45], 2)
        pairs += [(x - (y - x) / 2**12, x + (y - x) / 2**12) for x, y in islice(pairs, len(points))]
    return pairs


def _tends(world: World, limit: t.Tends) -> bool:
    """By whether the distance from the limit keeps shrinking. Every member from the first on needs a value."""

    def distance(k: int) -> Any:
        return length(world.where(limit.index, k).value(limit.value) - world.value(limit.limit))

    _at_all(world, filter(None, probes(world, limit.index, limit.value)), lambda k: distance(k) is not None)
    early, late = (
        max(map(distance, range(k, k + 4))) for k in ((12, 36) if world.instance.care is QUICK else (25, 80))
    )
    # The members of a family may be drawn at random, and then come somewhat closer by chance.
    clear = 0.05 if any(isinstance(each, t.Family) for each in limit.value.free) else 0.7
    if world.sign(late) and clear * early < late < 0.98 * early:
        raise Unknown
    return not world.sign(late) or late <= 0.7 * early


def _has_a_value(world: World, u: t.Term) -> bool:
    try:
        world.value(u)
    except NoValue:
        return False
    return True
