"""The trusted facts. Each is true for all arguments at which its terms have values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import get_type_hints

from verify.kernel.evidence import Rejected
from verify.kernel.meaning.domain import between, integers
from verify.terms import (
    ONE,
    ZERO,
    Add,
    And,
    AnyFunction,
    Definition,
    Det,
    Every,
    Extremum,
    Fold,
    ForAll,
    Func,
    Grad,
    Has,
    Hess,
    Identity,
    Implies,
    Inverse,
    Is,
    Minimizes,
    Node,
    Norm,
    Num,
    Or,
    Prop,
    Rel,
    Sym,
    Tends,
    Term,
    all_of,
    for_all,
    fresh,
    inner,
    meaning,
    negation,
    rel,
    substitute,
    zero,
)

NESTEROV = "Nesterov, Introductory Lectures on Convex Optimization, section 2.1"
TAYLOR = "Taylor, Hendrickx and Glineur, exact worst-case performance of first-order methods, 2017"
CALCULUS, LINEAR, ORDER, LOGIC = "calculus", "linear algebra", "the order of the real numbers", "logic"


@dataclass(frozen=True)
class Trusted:
    title: str
    source: str
    state: Callable[..., Prop]
    types: tuple[type, ...]

    def at(self, args: tuple[Node, ...]) -> Prop:
        if len(args) != len(self.types) or not all(map(isinstance, args, self.types)):
            raise Rejected(f"wrong arguments for {self.title}")
        return self.state(*args)


FACTS: dict[str, Trusted] = {}


def fact(title: str, source: str) -> Callable[[Callable[..., Prop]], None]:
    def register(state: Callable[..., Prop]) -> None:
        types = tuple(hint for name, hint in get_type_hints(state).items() if name != "return")
        FACTS[state.__name__.replace("_", " ")] = Trusted(title, source, state, types)

    return register


def given(*props: Prop) -> Prop:
    """All but the last imply the last."""
    return Implies(all_of(*props[:-1]), props[-1]) if props[1:] else props[0]


def _rise(f: AnyFunction, x: Term, y: Term) -> Term:
    """How far f(x) is above the tangent at y."""
    return f(x) - f(y) - inner(Grad(f, y), x - y)


def _smooth(f: AnyFunction, L: Term) -> Prop:
    return And((Has(f, "smooth", L), rel(L, ">", 0)))


def _strong(f: AnyFunction, mu: Term) -> Prop:
    return And((Has(f, "strongly convex", mu), rel(mu, ">", 0)))


@fact("a convex function lies above its tangents", NESTEROV)
def convex(f: AnyFunction, x: Term, y: Term) -> Prop:
    return given(Has(f, "convex"), rel(f(x), ">=", f(y) + inner(Grad(f, y), x - y)))


@fact("a concave function lies below its tangents", NESTEROV)
def concave(f: AnyFunction, x: Term, y: Term) -> Prop:
    return given(Has(f, "concave"), Has(f, "differentiable"), rel(_rise(f, x, y), "<=", 0))


@fact("strong convexity", NESTEROV)
def strongly_convex(f: AnyFunction, mu: Term, x: Term, y: Term) -> Prop:
    return given(_strong(f, mu), rel(f(x), ">=", f(y) + inner(Grad(f, y), x - y) + mu / 2 * Norm(x - y) ** 2))


@fact("the quadratic upper bound of a smooth function", NESTEROV)
def smooth_upper(f: AnyFunction, L: Term, x: Term, y: Term) -> Prop:
    return given(_smooth(f, L), rel(f(x), "<=", f(y) + inner(Grad(f, y), x - y) + L / 2 * Norm(x - y) ** 2))


@fact("the quadratic lower bound of a smooth function", NESTEROV)
def smooth_lower(f: AnyFunction, L: Term, x: Term, y: Term) -> Prop:
    return given(_smooth(f, L), rel(f(x), ">=", f(y) + inner(Grad(f, y), x - y) - L / 2 * Norm(x - y) ** 2))


@fact("co-coercivity of a smooth convex function", NESTEROV)
def smooth_convex(f: AnyFunction, L: Term, x: Term, y: Term) -> Prop:
    bound = Norm(Grad(f, x) - Grad(f, y)) ** 2 / (2 * L)
    return given(Has(f, "convex"), _smooth(f, L), rel(_rise(f, x, y), ">=", bound))


@fact("interpolation by a smooth, strongly convex function", TAYLOR)
def smooth_strongly_convex(f: AnyFunction, mu: Term, L: Term, x: Term, y: Term) -> Prop:
    dx, dg = x - y, Grad(f, x) - Grad(f, y)
    bound = Norm(dg) ** 2 / 2 + mu * L / 2 * Norm(dx) ** 2 - mu * inner(dg, dx)
    return given(_strong(f, mu), _smooth(f, L), rel((L - mu) * _rise(f, x, y), ">=", bound))


@fact("co-coercivity of a smooth, strongly convex function", NESTEROV)
def strong_cocoercivity(f: AnyFunction, mu: Term, L: Term, x: Term, y: Term) -> Prop:
    dx, dg = x - y, Grad(f, x) - Grad(f, y)
    return given(_strong(f, mu), _smooth(f, L), rel(inner(dg - mu * dx, L * dx - dg), ">=", 0))


@fact("interpolation by a smooth function", TAYLOR)
def smooth_nonconvex(f: AnyFunction, L: Term, x: Term, y: Term) -> Prop:
    dx, gx, gy = x - y, Grad(f, x), Grad(f, y)
    bound = f(y) + inner(gx + gy, dx) / 2 + Norm(gx - gy) ** 2 / (4 * L) - L / 4 * Norm(dx) ** 2
    return given(_smooth(f, L), rel(f(x), ">=", bound))


@fact("the modulus of convexity is at most the smoothness constant", NESTEROV)
def class_constants(f: AnyFunction, mu: Term, L: Term) -> Prop:
    return given(_strong(f, mu), _smooth(f, L), rel(mu, "<=", L))


@fact("the gradients of a Lipschitz function are bounded", CALCULUS)
def bounded_gradient(f: AnyFunction, G: Term, x: Term) -> Prop:
    return given(Has(f, "lipschitz", G), rel(Norm(Grad(f, x)) ** 2, "<=", G**2))


@fact("the gradient vanishes at a minimiser", CALCULUS)
def stationary(f: AnyFunction, best: Term) -> Prop:
    return given(Minimizes(best, f), Has(f, "differentiable"), Rel(Grad(f, best), "=", zero(best.shape)))


@fact("a minimiser has the least value", "the definition")
def minimum(f: AnyFunction, best: Term, x: Term) -> Prop:
    return given(Minimizes(best, f), rel(f(x), ">=", f(best)))


@fact("a gradient step does not pass below the minimum", NESTEROV)
def smooth_minimum(f: AnyFunction, L: Term, best: Term, x: Term) -> Prop:
    return given(Minimizes(best, f), _smooth(f, L), rel(f(x) - Norm(Grad(f, x)) ** 2 / (2 * L), ">=", f(best)))


@fact("quadratic growth around a minimiser", NESTEROV)
def strong_minimum(f: AnyFunction, mu: Term, best: Term, x: Term) -> Prop:
    return given(Minimizes(best, f), _strong(f, mu), rel(f(x), ">=", f(best) + mu / 2 * Norm(x - best) ** 2))


def _by_derivatives(member: Has) -> Prop:
    """Equivalent to `member` wherever the derivatives that it names exist."""
    f, constant = member.function, member.constant or ZERO
    z, v = (fresh(Sym(name, f.domain), member) for name in "zv")
    if member.property in ("differentiable", "lipschitz"):
        slope = Grad(f, z)
        bounded = And((rel(constant, ">=", 0), rel(Norm(slope) ** 2, "<=", constant**2)))
        return ForAll(z, bounded if member.constant else Rel(slope, "=", slope))
    curvature, bound = inner(v, Hess(f, z) * v), constant * Norm(v) ** 2
    above, below = (
        rel(curvature, ">=", bound if member.constant else 0),
        rel(curvature, "<=", bound if member.constant else 0),
    )
    condition = {
        "convex": above,
        "strongly convex": above,
        "concave": below,
        "smooth": And((below, rel(curvature, ">=", -bound))),
        "twice differentiable": rel(curvature, "=", curvature),
    }
    return for_all((z, v), condition[member.property])


@fact("a function class from the derivatives of a formula", NESTEROV)
def class_from_derivatives(member: Has) -> Prop:
    if not isinstance(member.function, Definition):
        raise Rejected("only a formula can be differentiated")
    return given(_by_derivatives(member), member)


@fact("the derivatives of a member of a function class", NESTEROV)
def derivatives_from_class(member: Has) -> Prop:
    return given(member, _by_derivatives(member))


def _meaning(notion: Prop) -> Prop:
    plainer = meaning(notion)
    if plainer is None:
        raise Rejected("that notion has no definition to unfold")
    # A convex function has subgradients, and the definition of smoothness is not about those.
    smooth = isinstance(notion, Has) and notion.property == "smooth"
    return And((Has(notion.function, "differentiable"), plainer)) if smooth and isinstance(notion, Has) else plainer


@fact("what a notion means", "the definition")
def definition(notion: Prop) -> Prop:
    return given(notion, _meaning(notion))


@fact("a notion holds when its definition does", "the definition")
def by_definition(notion: Prop) -> Prop:
    return given(_meaning(notion), notion)


@fact("a function with a nonnegative derivative does not decrease", "the mean value theorem")
def mean_value(f: Definition, a: Term, b: Term) -> Prop:
    z = fresh(Sym("z"), f, a, b)
    rising = ForAll(z, given(rel(a, "<=", z), rel(z, "<=", b), rel(Grad(f, z), ">=", 0)))
    return given(rel(a, "<=", b), rising, rel(f(a), "<=", f(b)))


@fact("a function with a positive derivative increases", "the mean value theorem")
def strict_mean_value(f: Definition, a: Term, b: Term) -> Prop:
    z = fresh(Sym("z"), f, a, b)
    positive = Or((rel(z, "=", a), rel(z, "=", b), rel(Grad(f, z), ">", 0)))
    return given(rel(a, "<", b), ForAll(z, given(rel(a, "<=", z), rel(z, "<=", b), positive)), rel(f(a), "<", f(b)))


@fact("exp lies above its tangents", CALCULUS)
def exp_tangent(u: Term, a: Term) -> Prop:
    return rel(Func("exp", u), ">=", Func("exp", a) * (1 + u - a))


@fact("log lies below its tangents", CALCULUS)
def log_tangent(u: Term, a: Term) -> Prop:
    return rel(Func("log", u), "<=", Func("log", a) + u / a - 1)


@fact("exp, log and the square root are strictly increasing", CALCULUS)
def increasing(comparison: Rel) -> Prop:
    match comparison:
        case Rel(Func("exp" | "log" | "sqrt" as name, a), op, Func(other, b)) if name == other:
            return given(Rel(a, op, b), comparison)
    raise Rejected("both sides must apply the same increasing function")


@fact("a power with a nonnegative exponent grows with its base", CALCULUS)
def power_of_larger(a: Term, b: Term, p: Term) -> Prop:
    return given(rel(0, "<=", a), rel(a, "<=", b), rel(p, ">=", 0), rel(a**p, "<=", b**p))


@fact("numbers compare as their squares do", ORDER)
def compare_squares(a: Term, b: Term) -> Prop:
    return given(rel(b, ">=", 0), rel(a**2, "<=", b**2), rel(a, "<=", b))


@fact("the Cauchy-Schwarz inequality", LINEAR)
def cauchy_schwarz(u: Term, v: Term) -> Prop:
    return rel(inner(u, v), "<=", Norm(u) * Norm(v))


@fact("the Cauchy-Schwarz inequality, squared", LINEAR)
def cauchy_schwarz_squared(u: Term, v: Term) -> Prop:
    return rel(inner(u, v) ** 2, "<=", Norm(u) ** 2 * Norm(v) ** 2)


@fact("the triangle inequality", LINEAR)
def triangle(u: Term, v: Term) -> Prop:
    return rel(Norm(u + v), "<=", Norm(u) + Norm(v))


@fact("the triangle inequality for a sum", LINEAR)
def triangle_sum(fold: Fold) -> Prop:
    summed = fold.replace(op="sum")
    return rel(Norm(summed), "<=", summed.replace(body=Norm(fold.body)))


@fact("only zero has norm zero", LINEAR)
def zero_distance(u: Term, v: Term) -> Prop:
    return given(rel(Norm(u - v) ** 2, "<=", 0), Rel(u, "=", v))


@fact("what has the same inner products is equal", LINEAR)
def same_inner_products(u: Term, v: Term) -> Prop:
    probe = fresh(Sym("p", u.shape), u, v)
    return given(ForAll(probe, rel(inner(probe, u), "=", inner(probe, v))), Rel(u, "=", v))


@fact("an inverse undoes its matrix", LINEAR)
def inverse(a: Term) -> Prop:
    return And((Rel(a * Inverse(a), "=", Identity(a.shape)), Rel(Inverse(a) * a, "=", Identity(a.shape))))


@fact("a square matrix with a left inverse is invertible", LINEAR)
def left_inverse(a: Term, b: Term) -> Prop:
    return given(
        Rel(b * a, "=", Identity(a.shape)), And((Is(a, "invertible"), Rel(Inverse(a), "=", b + zero(a.shape))))
    )


@fact("the determinant of a product", LINEAR)
def determinant_product(a: Term, b: Term) -> Prop:
    if a.shape != b.shape:
        raise Rejected("the factors must be square matrices of one size")
    return rel(Det(a * b), "=", Det(a) * Det(b))


@fact("the determinant of an invertible or definite matrix", LINEAR)
def determinant_sign(a: Term) -> Prop:
    invertible = given(Is(a, "invertible"), And((rel(Det(a), "!=", 0), rel(Det(a) * Det(Inverse(a)), "=", 1))))
    return And((invertible, given(Is(a, "positive definite"), rel(Det(a), ">", 0))))


@fact("a minimum is at most, and a maximum at least, each of its terms", ORDER)
def extremum_bound(extreme: Extremum | Fold, u: Term) -> Prop:
    among = Or(tuple(rel(u, "=", each) for each in _terms(extreme)))
    return given(among, rel(extreme, "<=" if extreme.op == "min" else ">=", u))


@fact("a minimum or maximum is one of its terms", ORDER)
def extremum_attained(extreme: Extremum | Fold) -> Prop:
    return Or(tuple(rel(extreme, "=", each) for each in _terms(extreme)))


def _terms(extreme: Extremum | Fold) -> tuple[Term, ...]:
    match extreme:
        case Extremum(_, terms):
            return terms
        case Fold("min" | "max", _, Num(first), Num(last)) if last - first < 1000:
            return tuple(extreme.at(k) for k in range(int(first), int(last) + 1))
    raise Rejected("not a minimum or maximum of a fixed number of terms")


@fact("a minimum, a maximum or a sum of nonnegative terms bounds each term", ORDER)
def one_term(fold: Fold, index: Term) -> Prop:
    if fold.op == "prod":
        raise Rejected("a product does not bound its factors")
    signs = [Every(fold.index, fold.first, fold.last, rel(fold.body, ">=", 0))] * (fold.op == "sum")
    return given(
        *between(index, fold.first, fold.last), *signs, rel(fold, "<=" if fold.op == "min" else ">=", fold.at(index))
    )


@fact("a bound on every term bounds the minimum and the maximum", ORDER)
def all_terms(bound: Rel) -> Prop:
    match bound:
        case Rel(Fold("min" | "max", index, first, last) as fold, op, other) if op != "!=":
            k = fresh(index, bound)
            return given(Every(k, first, last, Rel(fold.at(k), op, other)), bound)
    raise Rejected("the left side must be a minimum or maximum")


@fact("relations may be summed", ORDER)
def termwise(each: Every) -> Prop:
    if not isinstance(relation := each.body, Rel) or relation.op == "!=":
        raise Rejected("only equations and inequalities can be summed")

    def summed(side: Term) -> Term:
        parts = side.terms if isinstance(side, Add) else (side,)
        return Add(tuple(Fold("sum", each.index, each.first, each.last, part) for part in parts))

    nonempty = [rel(each.first, "<=", each.last)] * (relation.op in ("<", ">"))
    return given(each, *nonempty, Rel(summed(relation.left), relation.op, summed(relation.right)))


@fact("equal terms make equal sums, products and extremes", LOGIC)
def same_terms(one: Fold, other: Fold) -> Prop:
    if (one.op, one.first, one.last) != (other.op, other.first, other.last):
        raise Rejected("the two must be of one kind and run over one range")
    k = fresh(one.index, one, other)
    return given(Every(k, one.first, one.last, Rel(one.at(k), "=", other.at(k))), Rel(one, "=", other))


@fact("a sum or product is its first or last term with the others", LOGIC)
def end_terms(fold: Fold) -> Prop:
    if fold.op not in ("sum", "prod"):
        raise Rejected("only a sum or product can be split")
    splits = [(fold.replace(last=fold.last - 1), fold.last), (fold.replace(first=fold.first + 1), fold.first)]
    wholes = [rest + fold.at(end) if fold.op == "sum" else rest * fold.at(end) for rest, end in splits]
    return given(rel(fold.first, "<=", fold.last), And(tuple(Rel(fold, "=", whole) for whole in wholes)))


@fact("induction", "the natural numbers")
def induction(statement: ForAll) -> Prop:
    t = statement.symbol
    if t.kind != "natural":
        raise Rejected("induction is over a natural number")
    return given(statement.at(ZERO), ForAll(t, Implies(statement.body, statement.at(t + ONE))), statement)


def _squeezed(limit: Tends, bound: Callable[[Term], Term], *avoid: Term) -> Prop:
    t = fresh(limit.index, limit, *avoid)
    distance = Norm(substitute(limit.value, {limit.index: t}) - limit.limit)
    return ForAll(t, Implies(rel(t, ">=", 1), rel(distance, "<=", bound(t))))


@fact("what is bounded by a geometric sequence tends to zero", CALCULUS)
def geometric_limit(limit: Tends, scale: Term, ratio: Term) -> Prop:
    squeezed = _squeezed(limit, lambda t: scale * ratio**t, scale, ratio)
    return given(rel(0, "<=", ratio), rel(ratio, "<", 1), squeezed, limit)


@fact("what is bounded by C/t tends to zero", CALCULUS)
def harmonic_limit(limit: Tends, scale: Term) -> Prop:
    return given(_squeezed(limit, lambda t: scale / t, scale), limit)


@fact("different integers are at least 1 apart", "the natural numbers")
def integer_gap(a: Term, b: Term) -> Prop:
    return given(*integers(a, b), rel(a, "<", b), rel(a + 1, "<=", b))


@fact("one of two numbers is larger, or they are equal", ORDER)
def trichotomy(a: Term, b: Term) -> Prop:
    return Or((rel(a, "<", b), rel(a, "=", b), rel(a, ">", b)))


@fact("two opposite inequalities make an equation", ORDER)
def antisymmetry(a: Term, b: Term) -> Prop:
    return given(rel(a, "<=", b), rel(a, ">=", b), rel(a, "=", b))


@fact("equal arguments give equal values", LOGIC)
def congruence(f: AnyFunction, u: Term, v: Term) -> Prop:
    return given(Rel(u, "=", v), Rel(f(u), "=", f(v)))


@fact("a statement or its negation holds", LOGIC)
def excluded_middle(prop: Prop) -> Prop:
    return Or((prop, negation(prop)))
