"""A local minimiser of a convex function is a global one, whatever the radius of the neighbourhood."""

from verify import Expr, Map, Prop, Theorem, all_of, for_all, implies, minimizes, negated, norm

from .convexity import convex
from .signed_labels import E, model, w

theorem = Theorem("Local is global")
f = theorem.function("f", convex=True)
r, c = theorem.positive("r", "c")
w_l, w_g, z = theorem.vector("w_l", "w_g", "z")


def is_local_minimum(g: Map, point: Expr) -> Prop:
    return for_all(z, implies(norm(z - point) < r, g(point) <= g(z)))


def between(share: Expr) -> Expr:
    return share * w_l + (1 - share) * w_g


distance = norm(w_g - w_l)
inside = theorem.erratum(
    "inside",
    implies(c < 1, norm(between(c) - w_l) < r),
    repair=implies(all_of(c < 1, (1 - c) * distance < r), norm(between(c) - w_l) < r),
    cites="B35",
)
is_local = is_local_minimum(f, w_l)
nearby = theorem.claim(
    "by_a_near_point",
    f(w_l) <= f(w_g),
    assuming=[is_local, c < 1, (1 - c) * distance < r],
    steps=[norm(between(c) - w_l) < r, f(w_l) <= f(between(c)), f(between(c)) <= c * f(w_l) + (1 - c) * f(w_g)],
)
general = theorem.claim(
    "any_convex_function",
    f(w_l) <= f(w_g),
    assuming=[is_local],
    using=[nearby.where(c=(distance + 1) / (distance + 1 + r))],
    cites="B20",
)

logistic = Theorem("Local is global for the logistic loss", setting=model)
logistic.positive("r")
logistic.claim(
    "logistic_loss",
    minimizes(w, E),
    assuming=[is_local_minimum(E, w)],
    using=[convex, general.where(f=E, w_l=w)],
    cites="B20",
)
logistic.erratum(
    "strictly_below",
    implies(norm(z - w) < r, E(w) < E(z)),
    repair=implies(norm(z - w) < r, E(w) <= E(z)),
    assuming=[is_local_minimum(E, w)],
    cites="B34",
)

# The argument by contradiction. Its premises can't all hold, so each step has only those that it uses.
argument = Theorem("The argument by contradiction", setting=theorem)
argument.assume(c < 1)
w_tilde = argument.vector(r"\tilde{w}")
argument.given("supposition", all_of(w_g != w_l, f(w_g) < f(w_l)), cites="B33")
punctured = for_all(z, implies(all_of(norm(z - w_l) < r, z != w_l), f(w_l) < f(z)))
argument.claim(
    "neighbour_is_higher",
    f(w_l) < f(w_tilde),
    assuming=[punctured, norm(w_tilde - w_l) < r, w_tilde != w_l],
    cites="B38a",
)
argument.claim("neighbour_is_between", f(w_tilde) == f(between(c)), assuming=[w_tilde == between(c)], cites="B38b")
chord = c * f(w_l) + (1 - c) * f(w_g)
argument.claim("below_the_chord", f(between(c)) <= chord, cites="B38c")
scaled = (1 - c) * f(w_l) < (1 - c) * f(w_g)
argument.claim("rearranged", scaled, assuming=[f(w_l) < chord], cites="B39a")
argument.claim("cancelled", f(w_l) < f(w_g), assuming=[scaled], cites="B39b")
argument.claim("contradiction", negated(f(w_g) < f(w_l)), assuming=[f(w_l) <= f(w_g)], cites="B39c")
