"""Random steps of methods and statements about them. Built at random from their fields, few would have a value."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from verify import terms as t
from verify.kernel.theory.subgradients import optimality

if TYPE_CHECKING:
    from benchmarks.derivations.formulas import Formulas, Scope

OPERATOR_CLASSES = {"monotone": 0, "continuous": 0, "strongly monotone": 1, "cocoercive": 1, "lipschitz": 1}


def built(g: Formulas, kind: type, shape: t.Shape, depth: int, scope: Scope) -> Any:
    f, F, region = t.Function("f", shape), t.Function("F", shape, shape), t.Region("R", shape)
    u, v = (g.term(shape, depth - 1, scope) for _ in "uv")
    size = g.pick(t.ONE, t.term(2), g.number(), g.leaf(t.SCALAR, scope))
    steps = {
        t.Prox: lambda: t.Prox(region, t.ONE, u) if g.chance(0.5) else t.Prox(f, size, u),
        t.NearestSubgradient: lambda: t.NearestSubgradient(f, u, v),
        t.LinearMinimiser: lambda: t.LinearMinimiser(region, u, v),
    }
    match kind:
        case t.Subgradient if g.chance(0.6):
            exact = optimality(g.pick(*steps.values())())
            return exact if g.chance(0.8) else exact.replace(slope=g.pick(-exact.slope, 2 * exact.slope))
        case t.Subgradient:
            return t.Subgradient(g.pick(v, t.zero(shape), t.Grad(f, u), -t.Grad(f, u)), g.pick(f, region), u)
        case t.Resolvent:
            return t.Resolvent(F, size, u)
        case t.MinimizesOver:
            return t.MinimizesOver(u, f, region)
        case t.SetIs:
            return g.pick(*[t.SetIs(region, *each) for each in (["closed convex"], ["bounded"], ["of diameter", size])])
        case t.OperatorIs:
            quality = g.pick(*OPERATOR_CLASSES)
            return t.OperatorIs(F, quality, size if OPERATOR_CLASSES[quality] else None)
    return steps[kind]()
