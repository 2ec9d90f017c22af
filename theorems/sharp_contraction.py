"""The exact factor by which a gradient step contracts, on μ-strongly convex, L-smooth functions.

Taylor, Hendrickx and Glineur, Exact worst-case convergence rates of the proximal gradient method for composite convex
minimization, 2018.
"""

from verify import Theorem, all_of, belongs, grad, maximum, minimizes, norm

theorem = Theorem("Sharp contraction")
mu, L, eta = theorem.positive("mu", "L", "eta")
f = theorem.function("f", strongly_convex=mu, smooth=L)
x, x_star = theorem.vector("x"), theorem.minimizer(f)
g, distance, gap = grad(f)(x), norm(x - x_star) ** 2, f(x) - f(x_star)

theorem.claim("squared_factor", norm(x - g / L - x_star) ** 2 <= (1 - mu / L) ** 2 * distance, cites="G3a")
q = theorem.define("q", x, mu / 2 * norm(x) ** 2)
attained = norm(x - grad(q)(x) / L) ** 2 == (1 - mu / L) ** 2 * norm(x) ** 2
theorem.claim("attained", all_of(belongs(q, strongly_convex=mu, smooth=L), minimizes(0, q), attained), cites="G3a")
best = ((L - mu) / (L + mu)) ** 2
theorem.claim("best_step", norm(x - 2 / (L + mu) * g - x_star) ** 2 <= best * distance, cites="G3b")

theorem.assume(eta <= 2 / L)
factor = maximum((1 - eta * mu) ** 2, (1 - eta * L) ** 2)
theorem.claim("distance_at_any_step", norm(x - eta * g - x_star) ** 2 <= factor * distance)
after = f(x - eta * g) - f(x_star)
short = theorem.claim("gap_at_short_steps", after <= (1 - eta * mu) ** 2 * gap, assuming=[eta <= 2 / (L + mu)])
long = theorem.claim("gap_at_long_steps", after <= (1 - eta * L) ** 2 * gap, assuming=[eta >= 2 / (L + mu)])
theorem.claim("gap_at_any_step", after <= factor * gap, using=[short, long])
