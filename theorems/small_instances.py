"""Data sets of one to three samples with one feature, each of which shows the limit of something often said."""

from verify import Expr, Theorem, all_of, dot, exp, grad, implies, log, minimizes, norm

from .signed_labels import E, model, w

theorem = Theorem("Small instances")
s, eta = theorem.real("s"), theorem.positive("eta")
chance = 1 / (1 + exp(-s))


def error(margin: Expr) -> Expr:
    return log(1 + exp(-margin))


one = theorem.define("E_1", s, error(s))  # x = 1, y = +1
theorem.claim("residual_has_no_root", 1 - chance > 0, cites="A43b")
theorem.claim("gradient_has_no_root", grad(one)(s) < 0, cites="B16c")
theorem.claim("no_floor", all_of(one(s) > 0, one(s + 1) < one(s)), cites="B31c")

three = theorem.define("E_3", s, 2 * error(s) + error(-s))  # x = 1 each time, two of three labels positive
theorem.claim("residuals_have_a_root", 2 * (1 - chance) + (0 - chance) == 0, assuming=[s == log(2)], cites="A45b")
theorem.claim("closed_form", minimizes(log(2), three), cites="B17b")
theorem.informal("linear_regression", "The closed form of least squares belongs to another subject.", cites="B17a")

two = theorem.define("E_2", s, error(s) + error(-s))  # x = 1 each time, one label of each kind
theorem.claim("never_lands", all_of(minimizes(0, two), implies(s != 0, s - grad(two)(s) != 0)), cites="B31b")

parabola = theorem.define("q", s, s**2 / 2)
normalised = s - eta * grad(parabola)(s) / abs(grad(parabola)(s))
theorem.claim("normalised_descent_cycles", normalised == -s, assuming=[abs(s) == eta / 2], cites="G4")

neighbours = Theorem("The best neighbour", setting=model)
v, step, g = neighbours.vector("v"), neighbours.positive("eta"), grad(E)(w)
on_circle = norm((w + step * v) - w) == step
neighbours.erratum(
    "constraint", implies(abs(dot(v, g)) == 1, on_circle), repair=implies(norm(v) == 1, on_circle), cites="B24b"
)
neighbours.erratum(
    "best_neighbour",
    E(w - step * g / norm(g)) <= E(w + step * v),
    repair=E(w) + dot(g, -step * g / norm(g)) <= E(w) + dot(g, step * v),
    assuming=[g != 0, norm(v) == 1],
    cites="B25",
)
