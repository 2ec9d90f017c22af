"""Arguments for the facts about series, which random terms would never fit. Some are off by a little."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify import terms as t
from verify.kernel.theory.series import POWER_SERIES

if TYPE_CHECKING:
    from benchmarks.derivations.formulas import Formulas

a, b, z = map(t.Sym, "abz")
k, n = t.Sym("k", kind="integer"), t.Sym("n", kind="natural")


def arguments(g: Formulas, name: str) -> tuple[t.Node, ...] | None:
    first, weight, small = g.pick(t.ZERO, t.ONE), g.pick(t.ONE, g.number(), b), g.pick(t.ONE / 2, t.ONE / 4, a)
    slip = g.pick(0, 0, 0, 1)
    match name:
        case "power series":
            function = t.Func(g.pick(*POWER_SERIES), small)
            member = POWER_SERIES[function.name].term
            series = t.Fold("sum", k, first, n, weight * member(small, k))
            total = weight * (function - first * member(small, t.ZERO)) + slip
            return t.Tends(n, series, total), first + g.pick(0, 2), function, t.ZERO, t.Matrix(((weight,),))
        case "telescoping series":
            series = t.Fold("sum", k, t.ONE, n, weight * small**k * (small - 1))
            return t.Tends(n, series, slip - weight * small), t.ONE + first, t.Tends(n, weight * small**n, t.ZERO)
        case "binomial theorem":
            weights = (weight, g.number(), g.number())
            factor = weights[0] + weights[1] * k + weights[2] * k * (k - 1 + slip)
            body = t.binomial(n, k) * small**k * b ** (n - k) * factor
            return t.Fold("sum", k, first, n, body), small, b, t.Matrix((weights,))
        case "limit of formula" | "limit of sequence":
            return (t.Tends(n, weight + g.pick(t.ZERO, t.Func("exp", -2 * n), small**n), weight + slip),)
        case "taylor":
            body = g.pick(weight * z, weight * z**2, (z + a) ** 2, t.Norm(z - small), t.Func("exp", z))
            return t.Definition("", (z,), body), t.term(g.pick(1, 2, 2))
    return None
