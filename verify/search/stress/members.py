"""Members of a function class, as formulas with parameters. Conditions on the parameters keep them in the class."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain, zip_longest

from verify import terms as t
from verify.kernel.theory import CLASSES, Profile
from verify.search.stress.optima import Loss, unit_loss


@dataclass(frozen=True)
class Member:
    formula: t.Definition
    conditions: tuple[t.Prop, ...]
    settled: tuple[t.Prop, ...]  # the hypotheses that these conditions take the place of

    @property
    def kinked(self) -> bool:
        """The kernel reads a class off the Hessian, so a formula in pieces is better given to it as a table."""
        nodes = list(t.walk(self.formula))
        squared = {node.base for node in nodes if isinstance(node, t.Pow)}
        bare = [
            node
            for node in nodes
            if isinstance(node, t.Norm) and node not in squared and self.formula.params[0] in node.free
        ]
        return bool(bare) or any(isinstance(node, t.Cases | t.Extremum) for node in nodes)


class FunctionClass:
    """What the hypotheses say about an unknown function, as bounds on its curvature and its slope."""

    def __init__(self, f: t.Function, hypotheses: list[t.Prop]) -> None:
        about = [p for p in hypotheses if isinstance(p, t.Has | t.Minimizes) and p.function is f]
        classes = [p for p in about if isinstance(p, t.Has) and (p.constant is None or f not in p.constant.free)]
        least = [p for p in about if isinstance(p, t.Minimizes) and f not in p.point.free][:1]
        known = Profile.of(f, classes)
        self.settled = (*[each for each in classes if each not in known.beyond_bounds], *least)
        self.ranges = [p for p in hypotheses if isinstance(p, t.ForAll) and _bounds_values(p, f)]
        self.f, self.hypotheses, self.beyond_bounds = f, hypotheses, known.beyond_bounds
        self.lower, self.upper, self.slopes = known.least, known.greatest, known.steepest
        self.convex, self.concave = any(not isinstance(each, t.Neg) for each in self.lower), t.ZERO in self.upper
        self.differentiable, self.twice = known.derivatives > 0, known.derivatives > 1
        self.has_minimum = bool(least)

        def parameter(name: str, shape: t.Shape = t.SCALAR) -> t.Sym:
            return t.Sym(f"{name} of {f.name}", shape)

        self.z = t.fresh(t.Sym("z", f.domain), *about)
        self.u = self.z - (least[0].point if least else parameter("centre", f.domain))
        self.level, self.p, self.q, self.width = map(parameter, ("level", "curvature", "weight", "width"))
        self.tilt, self.w = parameter("tilt", f.domain), parameter("direction", f.domain)
        self.along = t.inner(self.w, self.u)

    def members(self, size: tuple[int, int], solved: bool) -> list[Callable[[], Member]]:
        """Plainest first. Those that need a solver for their minimiser are left out unless `solved`."""
        for said in self.beyond_bounds:  # probes let too many through, so take those that are in the class for a reason
            if criteria := CLASSES[said.property].criteria(said):
                offers = [self._by_criterion(said, each, size, solved) for each in criteria]
                return list(filter(None, chain(*zip_longest(*offers))))
        free = not (self.lower or self.upper or self.slopes)
        losses = size[1] == 1 and not self.slopes and (solved or not self.has_minimum)
        offered: list[tuple[Callable[[], Member], bool]] = [
            (self._sigmoid, free and not self.has_minimum and bool(self.ranges)),
            (self._linear, bool(self.slopes)),
            (partial(self._quadratic, size), not self.slopes),
            (self._cubic, free and not self.has_minimum),
            (self._cone, not (self.differentiable or self.concave)),
            (self._huber, not self.twice),
            (self._plateau, not (self.convex or self.concave or self.twice)),
            (self._hinge, not self.differentiable),
            (self._wave, not (self.convex or self.concave)),
            (self._sigmoid, free and not self.has_minimum and not self.ranges),
            (self._exponential, not (self.upper or self.slopes or self.has_minimum)),
            (self._quartic, not (self.upper or self.slopes)),
            (self._hyperbola, True),
            (partial(self._loss, "logistic", size[0]), losses),
            (partial(self._loss, "log-sum-exp", size[0]), losses),
        ]
        return [make for make, allowed in offered if allowed]

    def _by_criterion(
        self, said: t.Has, criterion: t.Prop, size: tuple[int, int], solved: bool
    ) -> list[Callable[[], Member]]:
        def instead(make: Callable[[], Member]) -> Member:
            member = make()
            conditions = (*member.conditions, *[criterion] * (criterion not in member.settled))
            return Member(member.formula, conditions, (*member.settled, said))

        narrower = FunctionClass(self.f, [criterion if each is said else each for each in self.hypotheses])
        return [partial(instead, make) for make in narrower.members(size, solved)]

    def _member(self, body: t.Term, *conditions: t.Prop, slope: t.Term | None = None) -> Member:
        steepness = [t.rel(slope, "<=", bound) for bound in self.slopes if slope is not None]
        if not (self.has_minimum or self.slopes):
            body += t.inner(self.tilt, self.z)
        return Member(t.Definition("", (self.z,), body + self.level), (*conditions, *steepness), self.settled)

    def _curving(self, *values: t.Term, convex: bool = False) -> list[t.Prop]:
        lower = [*self.lower, *[t.ZERO] * (convex and self.has_minimum)]
        above = [t.rel(bound, "<=", value) for bound in lower for value in values]
        return [*above, *[t.rel(value, "<=", bound) for bound in self.upper for value in values]]

    def _between(self, shape: t.Term, *conditions: t.Prop, slope: t.Term = t.ONE) -> Member:
        """Curvature between p and q, from a shape with curvature between 0 and 1 that is least at the centre."""
        p, q = self.p, self.q
        if self.slopes:
            curving = self._curving(t.ZERO, q, convex=True)
            return self._member(q * shape, *conditions, *curving, slope=t.Norm(q) * slope)
        body = p / 2 * t.Norm(self.u) ** 2 + (q - p) * shape
        return self._member(body, *conditions, *self._curving(p, q, convex=True))

    def _above(self, shape: t.Term, slope: t.Term = t.ONE) -> Member:
        """A quadratic plus a multiple of a convex shape whose curvature has no bound."""
        p, q = t.ZERO if self.slopes else self.p, self.q
        sign = [t.rel(q, ">=", 0)] * (self.convex or self.has_minimum) + [t.rel(q, "<=", 0)] * self.concave
        body = p / 2 * t.Norm(self.u) ** 2 + q * shape
        return self._member(body, *sign, *self._curving(p, convex=True), slope=t.Norm(q) * slope)

    def _linear(self) -> Member:
        if self.has_minimum:
            return self._member(t.ZERO, *self._curving(t.ZERO), slope=t.ZERO)
        return self._member(t.inner(self.w, self.z), *self._curving(t.ZERO), slope=t.Norm(self.w))

    def _quadratic(self, size: tuple[int, int]) -> Member:
        if size == (1, 1):
            return self._member(self.p / 2 * t.Norm(self.u) ** 2, *self._curving(self.p, convex=True))
        return self._between(self.along**2 / (2 * t.Norm(self.w) ** 2), t.rel(t.Norm(self.w), ">", 0))

    def _huber(self) -> Member:
        distance, width = t.Norm(self.u), self.width
        shape = t.Cases(((t.rel(distance, "<=", width), distance**2 / 2), (t.TRUE, width * (distance - width / 2))))
        return self._between(shape, t.rel(width, ">", 0), slope=width)

    def _plateau(self) -> Member:
        """A bowl that levels out, so that its far points are stationary and not least."""
        q, width = self.q, self.width
        inner, outer = (t.Extremum("max", (t.ZERO, t.Norm(self.u) - k * width)) ** 2 for k in (1, 2))
        conditions = [t.rel(width, ">", 0), *[t.rel(q, ">=", 0)] * self.has_minimum, *self._curving(q, -q)]
        return self._member(q * (t.Norm(self.u) ** 2 / 2 - inner + outer / 2), *conditions, slope=t.Norm(q) * width)

    def _hyperbola(self) -> Member:
        return self._between(t.Func("sqrt", 1 + t.Norm(self.u) ** 2))

    def _loss(self, kind: Loss, dimension: int) -> Member:
        point = t.Matrix(tuple((t.Entry(self.u, t.term(k + 1), t.ONE),) for k in range(dimension)))
        return self._between(unit_loss(kind, dimension, self.has_minimum)(point))

    def _cone(self) -> Member:
        return self._above(t.Norm(self.u))

    def _hinge(self) -> Member:
        return self._above(t.Extremum("max", (self.along, t.ZERO)), t.Norm(self.w))

    def _exponential(self) -> Member:
        return self._above(t.Func("exp", self.along))

    def _quartic(self) -> Member:
        return self._above((t.Norm(self.u) ** 2) ** 2)

    def _wave(self) -> Member:
        q, frequency = self.q, t.Norm(self.w)
        conditions = [t.rel(q, ">=", 0), t.rel(frequency, ">", 0), *self._curving(q, -q)]
        return self._member(-(q * t.Func("cos", self.along) / frequency**2), *conditions, slope=q / frequency)

    def _cubic(self) -> Member:
        return self._member(self.p * t.Norm(self.u) ** 2 + self.along**3)

    def _sigmoid(self) -> Member:
        """Its values lie between two levels, so it is within any range that they are within."""
        body = self.level + (self.q - self.level) / (1 + t.Func("exp", self.along))
        within = [_at_level(prop, self.f, level) for prop in self.ranges for level in (self.level, self.q)]
        return Member(t.Definition("", (self.z,), body), tuple(within), (*self.settled, *self.ranges))


def _bounds_values(prop: t.ForAll, f: t.Function) -> bool:
    """Whether it says no more than that all values of f lie in an interval."""

    def is_bound(part: t.Prop) -> bool:
        if not isinstance(part, t.Rel) or part.op in ("=", "!=") or prop.symbol.shape != f.domain:
            return False
        moving = [side for side in (part.left, part.right) if side.free & {f, prop.symbol}]
        return moving == [f(prop.symbol)]

    return all(map(is_bound, t.conjuncts(prop.body)))


def _at_level(prop: t.ForAll, f: t.Function, level: t.Term) -> t.Prop:
    return t.And(tuple(part.map(lambda side: level if f in side.free else side) for part in t.conjuncts(prop.body)))
