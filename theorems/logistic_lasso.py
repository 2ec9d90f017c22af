"""Proximal gradient descent on the logistic loss with an ℓ₁ penalty closes the gap at the rate 1/t.

Beck, First-Order Methods in Optimization, 2017, section 10.4.
"""

from verify import Theorem, belongs, grad, norm, prox, sum_of

from . import logistic_rates, proximal_gradient
from .convexity import convex
from .logistic_rates import L, lambda_, smooth, t, u
from .signed_labels import E, w

theorem = Theorem("The logistic loss with an ℓ₁ penalty", setting=logistic_rates.theorem)
n = theorem.count("n")
P = theorem.define("P", w, lambda_ * sum_of(lambda j: abs(w[j]), 1, n))
penalty = theorem.claim("convex_penalty", belongs(P, convex=True))

u_star = theorem.minimizer([E, P], "u_star")
theorem.recurrence(u[t + 1], prox(P, 1 / L, u[t] - grad(E)(u[t]) / L))
gap, distance = E(u[t]) + P(u[t]) - E(u_star) - P(u_star), norm(u[0] - u_star) ** 2
theorem.claim(
    "rate",
    gap <= L * distance / (2 * t),
    assuming=[t >= 1],
    using=[convex, smooth, penalty, proximal_gradient.rate.where(f=E, g=P, x=u, x_star=u_star)],
)
