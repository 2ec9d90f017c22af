"""A gradient step on an L-smooth function, convex or not, lowers it by a multiple of the squared gradient."""

from verify import Theorem, dot, grad, iff, norm

theorem = Theorem("Descent lemma")
L, eta = theorem.positive("L", "eta")
f = theorem.function("f", smooth=L)
x, y = theorem.vector("x", "y")
g = grad(f)(y)
y_next = y - g / L

upper_bound = theorem.claim(
    "upper_bound", f(x) <= f(y) + dot(g, x - y) + L / 2 * norm(x - y) ** 2, cites=["A67", "A76"]
)
descent = theorem.chain(
    "descent",
    f(y_next),
    ("<=", f(y) + dot(g, y_next - y) + L / 2 * norm(y_next - y) ** 2, "A80"),
    ("<=", f(y) - norm(g) ** 2 / L + L / 2 * (1 / L**2) * norm(g) ** 2, "A81"),
    ("=", f(y) - norm(g) ** 2 / (2 * L), "A82"),
    cites="A85b",
)

any_step = theorem.claim("any_step", f(y - eta * g) <= f(y) - eta * (1 - L * eta / 2) * norm(g) ** 2, cites="G5")
theorem.claim("strict_descent", f(y - eta * g) < f(y), assuming=[eta < 2 / L, g != 0], using=[any_step], cites="G5")

x_star = theorem.minimizer(f)
gap = f(y) - f(x_star)

least = theorem.claim("not_below_the_minimum", f(x_star) <= f(y_next), cites="A85a")
gap_bound = theorem.claim("gap_bound", norm(g) ** 2 / (2 * L) <= gap, using=[least, descent], cites="A87a")
theorem.claim("same_bound", iff(norm(g) ** 2 / (2 * L) <= gap, norm(g) ** 2 <= 2 * L * gap), cites="A87b")
gradient_bound = theorem.claim("gradient_bound", norm(g) ** 2 <= 2 * L * gap, using=[gap_bound], cites="A87b")
