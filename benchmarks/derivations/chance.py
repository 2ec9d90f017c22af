"""Formulas about random values, densities and integrals, and the arguments of the facts about them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify import terms as t

if TYPE_CHECKING:
    from benchmarks.derivations.formulas import Formulas

KINDS = (t.Expectation, t.Average, t.Total, t.Density, t.Integral, t.Special, t.Assertion)
X, Y, Z = (t.Sym(name, nature="random") for name in "XYZ")
a, b, x, y = map(t.Sym, "abxy")
SPACES = (t.Space("x", "counting"), t.Space("y", "length"))
DRAWS, RUN = (t.Family(name, t.SCALAR, 0, None, "random") for name in "WV")
P, Q = (t.Joint(name, SPACES) for name in "pq")


def polynomial(g: Formulas, *leaves: t.Term) -> t.Term:
    one, other, third = (g.pick(*leaves, *leaves, a, g.number()) for _ in range(3))
    return g.pick(one, one * other, one + other, (one - other) ** 2, one * other - third, one * (other + third))


def event(g: Formulas) -> t.Prop:
    one, other = (g.relation(g.pick(X, Y, Z), g.pick(t.ZERO, t.ONE, a, Y)) for _ in range(2))
    return g.pick(one, one, t.And((one, other)), t.Or((one, other)), t.Not(one))


def random_value(g: Formulas, depth: int = 1) -> t.Term:
    u = polynomial(g, X, Y, Z, *[mean(g, depth - 1)] * 2 if depth else ())
    kinds = (t.Norm(u), t.Func("exp", u), t.Func("log", u), 1 / u, t.indicator(event(g)) * u, t.indicator(event(g)))
    return g.pick(u, u, u, g.pick(*kinds))


def mean(g: Formulas, depth: int = 1) -> t.Expectation:
    return t.Expectation(random_value(g, depth), g.pick((), (), (), (X,), (Y,), (X, Z), (X + Y,)))


def density(g: Formulas) -> t.Density:
    return t.Density(g.pick(P, Q), g.pick((x, y), (x, y), (x, None), (None, y)))


def total(g: Formulas, body: t.Term) -> t.Total:
    order = g.pick((0, 1), (1, 0), (0,), (1,))
    for place in order:
        body = t.Total((x, y)[place], SPACES[place], body)
    assert isinstance(body, t.Total)
    return body


def integral(g: Formulas) -> t.Integral:
    return t.Integral(x, g.pick(t.ZERO, a, -t.ONE), g.pick(t.ONE, b, a), polynomial(g, x) * g.pick(x, t.ONE, 1 / x))


def term(g: Formulas) -> t.Term:
    law = g.pick(t.Law("Bernoulli", (g.pick(a, t.ONE / 2),)), t.Law("Binomial", (t.term(2), a)))
    summed = density(g) * g.pick(t.ONE, x, density(g), 1 / density(g), t.Func("log", density(g)))
    special = t.Special(g.pick("gamma", "digamma"), g.pick(a, a**2, t.ZERO) + g.pick(1, 2, t.ONE / 2))
    others = (t.Average(x, law, polynomial(g, x)), total(g, summed), integral(g), special)
    return g.pick(mean(g), mean(g), mean(g) - mean(g, 0), mean(g, 0) * X, *others)


def product_of_draws(g: Formulas) -> t.Fold:
    """Now and then its factors share a value."""
    k = t.Sym("k", kind="integer")
    factor = polynomial(g, DRAWS[k], g.pick(k, k, b, b, DRAWS[k + 1], DRAWS[0], X))
    return t.Fold("prod", k, g.pick(t.ZERO, t.ZERO, t.ONE), t.term(g.pick(0, 1, 1, 2)), factor)


def step(g: Formulas) -> t.Recurrence:
    """Now and then its draw is not new. It is linear in the iterate, which would soon be too large otherwise."""
    k, first = t.Sym("k", kind="natural"), g.pick(0, 0, 1)
    draw = DRAWS[g.pick(k, k, k, k + 1, k - 1 if first else k, t.ZERO)]
    push = g.pick(draw, draw**2, k * draw, a, DRAWS[k + 1])
    return t.Recurrence(k, RUN[k + 1], g.pick(draw, a + draw, t.ONE) * RUN[k] + push, first)


def hypotheses(g: Formulas) -> tuple[t.Prop, ...]:
    """Some speak of one outcome, which must teach nothing about a mean."""
    sign = g.relation(g.pick(X, Y), g.pick(t.ZERO, t.ZERO, a))
    moment = t.rel(t.Expectation(g.pick(X, Y, X * Y)), g.pick("=", ">="), 0)
    coin = t.Distributed(X, t.Law("Bernoulli", (g.pick(a, t.ONE / 2),)))
    options = (
        sign,
        sign,
        t.Surely(sign),
        t.Independent((X, Y)),
        t.Independent((X, Y)),
        t.Independent((Y, Z)),
        moment,
        coin,
    )
    return tuple(g.pick(*options) for _ in range(g.pick(0, 1, 1, 2)))


def arguments(g: Formulas, fact: str) -> tuple[t.Node, ...] | None:
    z = t.Sym("z")
    match fact:
        case "positive mean" | "tower":
            return (mean(g),)
        case "equal means" | "mean cauchy schwarz":
            first = mean(g, 0)
            return first, g.pick(first.operand, random_value(g, 0))
        case "jensen":
            f = g.pick(t.Function("f", t.SCALAR), t.Definition("", (z,), g.number() * z**2))
            return t.Has(f, g.pick("convex", "concave")), mean(g, 0)
        case "independent product":
            return (t.Expectation(product_of_draws(g), g.pick((), (), (), (X,))),)
        case "fresh draw":
            return step(g), g.pick(a, a, t.ONE, t.ZERO, DRAWS[0])
        case "mean by density":
            return (t.Average(x, g.pick(t.Law("Uniform", (a, b)), t.Law("Bernoulli", (a,))), polynomial(g, x)),)
        case "positive total":
            return (total(g, density(g) * polynomial(g, x, y)),)
        case "log sum":
            return total(g, density(g)), density(g) * g.pick(t.ONE, a, density(g))
        case "mass":
            first = t.Density(P, (x, g.pick(y, None)))
            return first, g.pick(first.replace(at=(None, first.at[1])), density(g))
        case "positive integral":
            return (integral(g),)
        case "same integrands":
            one = integral(g)
            return one, one.replace(body=g.pick(one.body + 0 * x, one.body * a, integral(g).body))
        case "adjacent intervals":
            return integral(g), g.pick(a, b, t.ONE)
        case "fundamental theorem":
            primitive = t.Definition("", (z,), polynomial(g, z) * z)
            return integral(g).replace(body=g.pick(t.Grad(primitive, x), t.Grad(primitive, x), x)), primitive
    return None
