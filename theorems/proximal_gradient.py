"""Proximal gradient descent closes the gap of f + g at the rate 1/t, and contracts if f is strongly convex.

Beck, First-Order Methods in Optimization, 2017, sections 10.4 and 10.6.
"""

from verify import Theorem, grad, norm, prox

theorem = Theorem("Proximal gradient descent")
L, mu = theorem.positive("L", "mu")
f, g = theorem.function("f", convex=True, smooth=L), theorem.function("g", convex=True)
x_star, x, t = theorem.minimizer([f, g]), theorem.sequence("x"), theorem.natural("t")
theorem.recurrence(x[t + 1], prox(g, 1 / L, x[t] - grad(f)(x[t]) / L))
gap, distance = f(x[t]) + g(x[t]) - f(x_star) - g(x_star), norm(x[0] - x_star) ** 2

sublinear = Theorem("Proximal gradient descent, for a convex f", setting=theorem)
rate = sublinear.claim("rate", gap <= L * distance / (2 * t), assuming=[t >= 1])

linear = Theorem("Proximal gradient descent, for a strongly convex f", setting=theorem)
linear.function("f", strongly_convex=mu, smooth=L)
step = linear.claim("contracts", norm(x[t + 1] - x_star) ** 2 <= (1 - mu / L) * norm(x[t] - x_star) ** 2)
linear.claim("linear_rate", norm(x[t] - x_star) ** 2 <= (1 - mu / L) ** t * distance, using=[step])
