"""Without strong convexity, gradient descent at step 1/L still closes the gap, at the rate 1/t."""

from verify import Theorem, grad, norm

theorem = Theorem("Sublinear convergence")
L = theorem.positive("L")
f = theorem.function("f", convex=True, smooth=L)
x, x_star, t = theorem.sequence("x"), theorem.minimizer(f), theorem.natural("t")
theorem.recurrence(x[t + 1], x[t] - grad(f)(x[t]) / L)

rate = theorem.claim(
    "rate", f(x[t]) - f(x_star) <= L * norm(x[0] - x_star) ** 2 / (2 * t), assuming=[t >= 1], cites="G1d"
)
