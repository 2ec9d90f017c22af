"""The float rule of each function class: what to probe at two points and one between them.

These are written apart from the kernel's records, so that a stress test is a check on those.
"""

from collections.abc import Callable
from typing import NamedTuple

from verify import terms as t


class Segment(NamedTuple):
    f: t.AnyFunction
    constant: t.Term
    u: t.Term
    v: t.Term
    share: t.Term  # of u in the point between

    @property
    def between(self) -> t.Term:
        return self.f(self.share * self.u + (1 - self.share) * self.v)

    @property
    def chord(self) -> t.Term:
        return self.share * self.f(self.u) + (1 - self.share) * self.f(self.v)

    @property
    def length(self) -> t.Term:
        return t.Norm(self.u - self.v)


RULES: dict[str, Callable[[Segment], t.Prop]] = {
    "differentiable": lambda s: t.TRUE,  # probes can't show that a derivative is missing
    "continuous": lambda s: t.TRUE,
    "twice differentiable": lambda s: t.TRUE,
    "three times differentiable": lambda s: t.TRUE,
    "convex": lambda s: t.rel(s.between, "<=", s.chord),
    "concave": lambda s: t.rel(s.between, ">=", s.chord),
    "strongly convex": lambda s: t.rel(
        s.between, "<=", s.chord - s.constant / 2 * s.share * (1 - s.share) * s.length**2
    ),
    "smooth": lambda s: t.rel(t.Norm(t.Grad(s.f, s.u) - t.Grad(s.f, s.v)), "<=", s.constant * s.length),
    "lipschitz": lambda s: t.rel(t.Norm(s.f(s.u) - s.f(s.v)), "<=", s.constant * s.length),
    "quasiconvex": lambda s: t.rel(s.between, "<=", t.Extremum("max", (s.f(s.u), s.f(s.v)))),
}


def probed(member: t.Has) -> t.Prop:
    f = member.function
    u, v = (t.fresh(t.Sym(name, f.domain), member) for name in "uv")
    share = t.fresh(t.Sym("s"), member)
    rule = RULES[member.property](Segment(f, member.constant or t.ZERO, u, v, share))
    if share in rule.free:
        rule = t.ForAll(share, t.given(t.rel(0, "<=", share), t.rel(share, "<=", 1), rule))
    return rule if rule is t.TRUE else t.for_all((u, v), rule)
