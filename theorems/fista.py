"""FISTA closes the gap of f + g at the rate 1/t², for every t: a potential never grows.

Beck and Teboulle, A fast iterative shrinkage-thresholding algorithm for linear inverse problems, 2009, with the
momentum t/(t + 3) of Tseng, On accelerated proximal gradient methods for convex-concave optimization, 2008.
"""

from verify import Expr, Theorem, grad, norm, prox

theorem = Theorem("FISTA")
L = theorem.positive("L")
f, g = theorem.function("f", convex=True, smooth=L), theorem.function("g", convex=True)
x_star, t = theorem.minimizer([f, g]), theorem.natural("t")
x, y = theorem.sequence("x"), theorem.sequence("y")
theorem.recurrence(x[t + 1], prox(g, 1 / L, y[t] - grad(f)(y[t]) / L))
theorem.recurrence(y[t + 1], x[t + 1] + t / (t + 3) * (x[t + 1] - x[t]))
theorem.assume(y[0] == x[0])
distance = norm(x[0] - x_star) ** 2


def gap(k: Expr) -> Expr:
    return f(x[k]) + g(x[k]) - f(x_star) - g(x_star)


def potential(k: Expr) -> Expr:
    ahead = x[k] + (k + 2) / 2 * (y[k] - x[k])
    return (k**2 + 2 * k) / 4 * gap(k) + L / 2 * norm(ahead - x_star) ** 2


falls = theorem.claim("potential_falls", potential(t + 1) <= potential(t))
bounded = theorem.claim("potential_is_bounded", potential(t) <= L / 2 * distance, using=[falls])
scaled = theorem.claim("scaled_rate", (t**2 + 2 * t) / 4 * gap(t) <= L / 2 * distance, using=[bounded])
theorem.claim("rate", gap(t) <= 2 * L * distance / (t**2 + 2 * t), assuming=[t >= 1], using=[scaled])
