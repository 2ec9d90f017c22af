"""What the named notions mean, in terms of quantifiers and relations."""

from verify.terms.expressions import SCALAR, ZERO, Grad, Norm, Prop, Sym, inner, zero
from verify.terms.node import fresh, substitute
from verify.terms.statements import (
    And,
    Claim,
    ForAll,
    Has,
    Iff,
    Implies,
    Is,
    Minimizes,
    Recurrence,
    Rel,
    conjuncts,
    for_all,
    rel,
)


def meaning(prop: Prop) -> Prop | None:
    """An equivalent statement one level plainer, or None for a notion that is primitive."""
    match prop:
        case Has():
            return _class_meaning(prop)
        case Minimizes(point, f):
            other = fresh(Sym("z", point.shape), prop)
            return ForAll(other, rel(f(point), "<=", f(other)))
        case Recurrence(index, member, body, first):
            return ForAll(index, Implies(rel(index, ">=", first), Rel(member, "=", body)))
        case Iff(left, right):
            return And((Implies(left, right), Implies(right, left)))
        case Is(matrix, "symmetric"):
            return Rel(matrix, "=", matrix.T)
        case Is(matrix, "positive semidefinite" | "positive definite" as quality):
            v = fresh(Sym("v", (matrix.shape[0], 1)), prop)
            form = inner(v, matrix * v)
            definite = Implies(Rel(v, "!=", zero(v.shape)), rel(form, ">", 0))
            positive = definite if quality == "positive definite" else rel(form, ">=", 0)
            return And((Is(matrix, "symmetric"), ForAll(v, positive)))
    return None


def _class_meaning(prop: Has) -> Prop | None:
    f, constant = prop.function, prop.constant or ZERO
    u, v, s = (fresh(Sym(name, shape), prop) for name, shape in (("u", f.domain), ("v", f.domain), ("s", SCALAR)))
    between, chord = f(s * u + (1 - s) * v), s * f(u) + (1 - s) * f(v)
    match prop.property:
        case "lipschitz":
            return for_all((u, v), rel(Norm(f(u) - f(v)), "<=", constant * Norm(u - v)))
        case "smooth":
            return for_all((u, v), rel(Norm(Grad(f, u) - Grad(f, v)), "<=", constant * Norm(u - v)))
        case "convex":
            bound = rel(between, "<=", chord)
        case "concave":
            bound = rel(between, ">=", chord)
        case "strongly convex":
            bound = rel(between, "<=", chord - constant / 2 * s * (1 - s) * Norm(u - v) ** 2)
        case _:
            return None
    return for_all((u, v, s), Implies(And((rel(0, "<=", s), rel(s, "<=", 1))), bound))


def opened(claim: Claim) -> Claim:
    """An equivalent claim whose goal starts with no quantifier, premise or function class.

    The quantified symbols become free, so a witness can give them values.
    """
    match goal := claim.goal:
        case ForAll(symbol, body):
            return opened(Claim(claim.hypotheses, substitute(body, {symbol: fresh(symbol, claim)})))
        case Implies(premise, conclusion):
            return opened(Claim((*claim.hypotheses, *conjuncts(premise)), conclusion))
        case Has() | Minimizes() | Recurrence() if (plainer := meaning(goal)) is not None:
            return opened(Claim(claim.hypotheses, plainer))
    return claim
