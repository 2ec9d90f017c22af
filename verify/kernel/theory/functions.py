"""Classes of real functions, their minimisers, and the inequalities that they give between points."""

from __future__ import annotations

from collections.abc import Callable

from verify.kernel.theory.maps import of_the_whole
from verify.kernel.theory.records import Bounds, FunctionClass, fact, nothing, theory_of
from verify.kernel.theory.triggers import AtPoints
from verify.terms import (
    ONE,
    SCALAR,
    ZERO,
    And,
    AnyFunction,
    Entry,
    Extremum,
    ForAll,
    Grad,
    Has,
    Minimizes,
    Norm,
    Prop,
    Rel,
    Sym,
    Term,
    all_of,
    exists,
    for_all,
    fresh,
    given,
    inner,
    rel,
    zero,
)

NESTEROV = "Nesterov, Introductory Lectures on Convex Optimization, section 2.1"
TAYLOR = "Taylor, Hendrickx and Glineur, exact worst-case performance of first-order methods, 2017"
BOYD = "Boyd and Vandenberghe, Convex Optimization, section 3.4"
CALCULUS = "calculus"


def _on_segments(bound: Callable[[AnyFunction, Term, Term, Term, Term], Prop]) -> Callable[[Has], Prop]:
    """A definition by the value at a point between two others, given (f, constant, u, v, share of u)."""

    def definition(member: Has) -> Prop:
        f = member.function
        u, v, s = (fresh(Sym(name, shape), member) for name, shape in (("u", f.domain), ("v", f.domain), ("s", SCALAR)))
        return for_all((u, v, s), given(rel(0, "<=", s), rel(s, "<=", 1), bound(f, member.constant or ZERO, u, v, s)))

    return definition


def _changes_slowly(quantity: Callable[[AnyFunction, Term], Term]) -> Callable[[Has], Prop]:
    def definition(member: Has) -> Prop:
        f, bound = member.function, member.constant or ZERO
        u, v = (fresh(Sym(name, f.domain), member) for name in "uv")
        return for_all((u, v), rel(Norm(quantity(f, u) - quantity(f, v)), "<=", bound * Norm(u - v)))

    return definition


def _mixed(u: Term, v: Term, share: Term) -> Term:
    return share * u + (1 - share) * v


def _monotone(member: Has) -> list[Prop]:
    """Each says that the function is of one variable and never turns."""
    f = member.function
    z = fresh(Sym("z", f.domain), member)
    on_a_line, slope = [rel(dim, "=", 1) for dim in f.domain], Entry(Grad(f, z), ONE, ONE)
    return [all_of(*on_a_line, ForAll(z, rel(side * slope, ">=", 0))) for side in (1, -1)]


DIFFERENTIABLE = FunctionClass(
    name="differentiable",
    source=CALCULUS,
    takes_constant=False,
    implies=nothing,
    criteria=of_the_whole,
    definition=None,
    bounds=lambda _: Bounds(derivatives=1),
)
TWICE_DIFFERENTIABLE = FunctionClass(
    name="twice differentiable",
    source=CALCULUS,
    takes_constant=False,
    implies=lambda member: [Has(member.function, "differentiable")],
    criteria=of_the_whole,
    definition=None,
    bounds=lambda _: Bounds(derivatives=2),
)
CONVEX = FunctionClass(
    name="convex",
    source=NESTEROV,
    takes_constant=False,
    implies=nothing,
    criteria=nothing,
    definition=_on_segments(lambda f, _, u, v, s: rel(f(_mixed(u, v, s)), "<=", _mixed(f(u), f(v), s))),
    bounds=lambda _: Bounds(least=ZERO),
)
CONCAVE = FunctionClass(
    name="concave",
    source=NESTEROV,
    takes_constant=False,
    implies=nothing,
    criteria=nothing,
    definition=_on_segments(lambda f, _, u, v, s: rel(f(_mixed(u, v, s)), ">=", _mixed(f(u), f(v), s))),
    bounds=lambda _: Bounds(greatest=ZERO),
)
STRONGLY_CONVEX = FunctionClass(
    name="strongly convex",
    source=NESTEROV,
    takes_constant=True,
    implies=lambda member: [given(rel(member.constant, ">=", 0), Has(member.function, "convex"))],
    criteria=nothing,
    definition=_on_segments(
        lambda f, mu, u, v, s: rel(
            f(_mixed(u, v, s)), "<=", _mixed(f(u), f(v), s) - mu / 2 * s * (1 - s) * Norm(u - v) ** 2
        )
    ),
    bounds=lambda mu: Bounds(least=mu),
)
SMOOTH = FunctionClass(
    name="smooth",
    source=NESTEROV,
    takes_constant=True,
    implies=lambda member: [Has(member.function, "differentiable")],
    criteria=nothing,
    definition=_changes_slowly(Grad),
    bounds=lambda L: Bounds(least=-L, greatest=L, derivatives=1),
)
LIPSCHITZ = FunctionClass(
    name="lipschitz",
    source=CALCULUS,
    takes_constant=True,
    implies=nothing,
    criteria=nothing,
    definition=_changes_slowly(lambda f, u: f(u)),
    bounds=lambda G: Bounds(steepest=G),
)
QUASICONVEX = FunctionClass(
    name="quasiconvex",
    source=BOYD,
    takes_constant=False,
    implies=nothing,
    criteria=lambda member: [Has(member.function, "convex"), *_monotone(member)],
    definition=_on_segments(lambda f, _, u, v, s: rel(f(_mixed(u, v, s)), "<=", Extremum("max", (f(u), f(v))))),
    bounds=None,
)


def _rise(f: AnyFunction, x: Term, y: Term) -> Term:
    """How far f(x) is above the tangent at y."""
    return f(x) - f(y) - inner(Grad(f, y), x - y)


def _smooth(f: AnyFunction, L: Term) -> Prop:
    return And((Has(f, "smooth", L), rel(L, ">", 0)))


def _strong(f: AnyFunction, mu: Term) -> Prop:
    return And((Has(f, "strongly convex", mu), rel(mu, ">", 0)))


@fact("the quadratic upper bound of a smooth function", NESTEROV, AtPoints("textbook", "ordered pair", ("smooth",)))
def smooth_upper(f: AnyFunction, L: Term, x: Term, y: Term) -> Prop:
    return given(_smooth(f, L), rel(f(x), "<=", f(y) + inner(Grad(f, y), x - y) + L / 2 * Norm(x - y) ** 2))


@fact(
    "the quadratic lower bound of a smooth function",
    NESTEROV,
    AtPoints("textbook", "ordered pair", ("smooth",), unless=("convex",)),
)
def smooth_lower(f: AnyFunction, L: Term, x: Term, y: Term) -> Prop:
    return given(_smooth(f, L), rel(f(x), ">=", f(y) + inner(Grad(f, y), x - y) - L / 2 * Norm(x - y) ** 2))


@fact(
    "co-coercivity of a smooth convex function",
    NESTEROV,
    AtPoints("sharpest", "ordered pair", ("convex", "smooth"), unless=("strongly convex",)),
    AtPoints("textbook", "ordered pair", ("convex", "smooth")),
)
def smooth_convex(f: AnyFunction, L: Term, x: Term, y: Term) -> Prop:
    bound = Norm(Grad(f, x) - Grad(f, y)) ** 2 / (2 * L)
    return given(Has(f, "convex"), _smooth(f, L), rel(_rise(f, x, y), ">=", bound))


@fact(
    "a convex function lies above its tangents",
    NESTEROV,
    AtPoints("sharpest", "ordered pair", ("convex",), unless=("smooth", "strongly convex")),
    AtPoints("textbook", "ordered pair", ("convex",), unless=("strongly convex",)),
)
def convex(f: AnyFunction, x: Term, y: Term) -> Prop:
    return given(Has(f, "convex"), rel(f(x), ">=", f(y) + inner(Grad(f, y), x - y)))


@fact(
    "strong convexity",
    NESTEROV,
    AtPoints("sharpest", "ordered pair", ("strongly convex",), unless=("smooth",)),
    AtPoints("textbook", "ordered pair", ("strongly convex",)),
)
def strongly_convex(f: AnyFunction, mu: Term, x: Term, y: Term) -> Prop:
    return given(_strong(f, mu), rel(f(x), ">=", f(y) + inner(Grad(f, y), x - y) + mu / 2 * Norm(x - y) ** 2))


@fact(
    "a concave function lies below its tangents",
    NESTEROV,
    AtPoints("sharpest", "ordered pair", ("concave",), unless=("smooth", "convex")),
    AtPoints("textbook", "ordered pair", ("concave",)),
)
def concave(f: AnyFunction, x: Term, y: Term) -> Prop:
    return given(Has(f, "concave"), Has(f, "differentiable"), rel(_rise(f, x, y), "<=", 0))


@fact(
    "interpolation by a smooth, strongly convex function",
    TAYLOR,
    AtPoints("sharpest", "ordered pair", ("strongly convex", "smooth")),
)
def smooth_strongly_convex(f: AnyFunction, mu: Term, L: Term, x: Term, y: Term) -> Prop:
    dx, dg = x - y, Grad(f, x) - Grad(f, y)
    bound = Norm(dg) ** 2 / 2 + mu * L / 2 * Norm(dx) ** 2 - mu * inner(dg, dx)
    return given(_strong(f, mu), _smooth(f, L), rel((L - mu) * _rise(f, x, y), ">=", bound))


@fact(
    "co-coercivity of a smooth, strongly convex function",
    NESTEROV,
    AtPoints("textbook", "pair", ("strongly convex", "smooth")),
)
def strong_cocoercivity(f: AnyFunction, mu: Term, L: Term, x: Term, y: Term) -> Prop:
    dx, dg = x - y, Grad(f, x) - Grad(f, y)
    return given(_strong(f, mu), _smooth(f, L), rel(inner(dg - mu * dx, L * dx - dg), ">=", 0))


@fact(
    "interpolation by a smooth function", TAYLOR, AtPoints("sharpest", "ordered pair", ("smooth",), unless=("convex",))
)
def smooth_nonconvex(f: AnyFunction, L: Term, x: Term, y: Term) -> Prop:
    dx, gx, gy = x - y, Grad(f, x), Grad(f, y)
    bound = f(y) + inner(gx + gy, dx) / 2 + Norm(gx - gy) ** 2 / (4 * L) - L / 4 * Norm(dx) ** 2
    return given(_smooth(f, L), rel(f(x), ">=", bound))


@fact("the modulus of convexity is at most the smoothness constant", NESTEROV)
def class_constants(f: AnyFunction, mu: Term, L: Term) -> Prop:
    return given(_strong(f, mu), _smooth(f, L), rel(mu, "<=", L))


@fact("no Lipschitz function on the whole space is strongly convex", NESTEROV)
def linear_growth(f: AnyFunction, mu: Term, G: Term) -> Prop:
    return given(Has(f, "strongly convex", mu), Has(f, "lipschitz", G), rel(mu, "<=", 0))


@fact(
    "the gradients of a Lipschitz function are bounded",
    CALCULUS,
    AtPoints("sharpest", "one", ("lipschitz", "convex")),
    AtPoints("sharpest", "one", ("lipschitz", "differentiable"), unless=("convex",)),
)
def bounded_gradient(f: AnyFunction, G: Term, x: Term) -> Prop:
    return given(Has(f, "lipschitz", G), rel(Norm(Grad(f, x)) ** 2, "<=", G**2))


@fact("the gradient vanishes at a minimiser", CALCULUS)
def stationary(f: AnyFunction, best: Term) -> Prop:
    return given(Minimizes(best, f), Has(f, "differentiable"), Rel(Grad(f, best), "=", zero(best.shape)))


@fact(
    "a minimiser has the least value",
    "the definition",
    AtPoints("sharpest", "minimiser and one", (), unless=("smooth", "strongly convex")),
    AtPoints("textbook", "minimiser and one", ()),
)
def minimum(f: AnyFunction, best: Term, x: Term) -> Prop:
    return given(Minimizes(best, f), rel(f(x), ">=", f(best)))


@fact(
    "a gradient step does not pass below the minimum",
    NESTEROV,
    AtPoints("sharpest", "minimiser and one", ("smooth",), unless=("convex",)),
)
def smooth_minimum(f: AnyFunction, L: Term, best: Term, x: Term) -> Prop:
    return given(Minimizes(best, f), _smooth(f, L), rel(f(x) - Norm(Grad(f, x)) ** 2 / (2 * L), ">=", f(best)))


@fact(
    "quadratic growth around a minimiser",
    NESTEROV,
    AtPoints("sharpest", "minimiser and one", ("strongly convex",), unless=("smooth",)),
)
def strong_minimum(f: AnyFunction, mu: Term, best: Term, x: Term) -> Prop:
    return given(Minimizes(best, f), _strong(f, mu), rel(f(x), ">=", f(best) + mu / 2 * Norm(x - best) ** 2))


@fact(
    "the gradient of a quasiconvex function points away from lower values",
    BOYD,
    AtPoints("textbook", "ordered pair", ("quasiconvex", "differentiable")),
)
def quasiconvex(f: AnyFunction, x: Term, y: Term) -> Prop:
    member = And((Has(f, "quasiconvex"), Has(f, "differentiable")))
    return given(member, rel(f(x), "<=", f(y)), rel(inner(Grad(f, y), x - y), "<=", 0))


@fact("a strongly convex function has a minimiser", NESTEROV)
def minimiser_exists(f: AnyFunction, mu: Term) -> Prop:
    best = fresh(Sym("z", f.domain), f, mu)
    return given(_strong(f, mu), exists(best, Minimizes(best, f)))


THEORY = theory_of(globals())
