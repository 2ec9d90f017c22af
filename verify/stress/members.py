"""Members of a function class, as formulas with parameters. Conditions on the parameters keep them in the class."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from verify import terms as t
from verify.stress.optima import Loss, unit_loss


@dataclass(frozen=True)
class Member:
    formula: t.Definition
    conditions: tuple[t.Prop, ...]


class FunctionClass:
    """What the hypotheses say about an unknown function, as bounds on its curvature and its slope."""

    def __init__(self, f: t.Function, hypotheses: Iterable[t.Prop]) -> None:
        about = [p for p in hypotheses if isinstance(p, t.Has | t.Minimizes) and p.function is f]
        classes = [p for p in about if isinstance(p, t.Has) and (p.constant is None or f not in p.constant.free)]
        least = [p for p in about if isinstance(p, t.Minimizes) and f not in p.point.free][:1]
        self.settled: list[t.Prop] = [*classes, *least]  # every member meets these

        def constants(*names: str) -> list[t.Term]:
            return [p.constant or t.ZERO for p in classes if p.property in names]

        self.lower = constants("convex", "strongly convex") + [-each for each in constants("smooth")]
        self.upper, self.slopes = constants("concave", "smooth"), constants("lipschitz")
        self.convex, self.concave = bool(constants("convex", "strongly convex")), bool(constants("concave"))
        self.twice = bool(constants("twice differentiable"))
        self.differentiable = bool(constants("differentiable", "smooth")) or self.twice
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
        free = not (self.lower or self.upper or self.slopes)
        losses = size[1] == 1 and not self.slopes and (solved or not self.has_minimum)
        offered: list[tuple[Callable[[], Member], bool]] = [
            (self._linear, bool(self.slopes)),
            (partial(self._quadratic, size), not self.slopes),
            (self._cone, not (self.differentiable or self.concave)),
            (self._huber, not self.twice),
            (self._wave, not (self.convex or self.concave)),
            (self._hinge, not self.differentiable),
            (self._cubic, free and not self.has_minimum),
            (self._sigmoid, free and not self.has_minimum),
            (self._exponential, not (self.upper or self.slopes or self.has_minimum)),
            (self._quartic, not (self.upper or self.slopes)),
            (self._hyperbola, True),
            (partial(self._loss, "logistic", size[0]), losses),
            (partial(self._loss, "log-sum-exp", size[0]), losses),
        ]
        return [make for make, allowed in offered if allowed]

    def _member(self, body: t.Term, *conditions: t.Prop, slope: t.Term | None = None) -> Member:
        steepness = [t.rel(slope, "<=", bound) for bound in self.slopes if slope is not None]
        if not (self.has_minimum or self.slopes):
            body += t.inner(self.tilt, self.z)
        return Member(t.Definition("", (self.z,), body + self.level), (*conditions, *steepness))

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
        return Member(t.Definition("", (self.z,), self.q / (1 + t.Func("exp", self.along)) + self.level), ())
