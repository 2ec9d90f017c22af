"""Nesterov's accelerated method closes the gap at the rate 1/t², for every t: a potential never grows.

The method is from Nesterov, 1983. Potentials of this form are in Su, Boyd and Candès, A differential equation for
modeling Nesterov's accelerated gradient method, 2016.
"""

from verify import Expr, Theorem, norm

from .nesterov_fixed_steps import L, R, f, t, x, x_star, y
from .nesterov_fixed_steps import theorem as method

theorem = Theorem("Nesterov's method, for every t", setting=method)


def potential(k: Expr) -> Expr:
    ahead = x[k] + (k + 2) / 2 * (y[k] - x[k])
    return (k**2 + 2 * k) / 4 * (f(x[k]) - f(x_star)) + L / 2 * norm(ahead - x_star) ** 2


falls = theorem.claim("potential_falls", potential(t + 1) <= potential(t))
bounded = theorem.claim("potential_is_bounded", potential(t) <= L / 2 * R**2, using=[falls])
theorem.claim("rate", f(x[t]) - f(x_star) <= 2 * L * R**2 / (t**2 + 2 * t), assuming=[t >= 1], using=[bounded])
