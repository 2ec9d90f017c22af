"""Halpern's iteration brings the residual of a nonexpansive map down at the rate 1/t, which is the best constant.

Lieder, On the convergence rate of the Halpern-iteration, 2021. The potential is from Diakonikolas, Halpern iteration
for near-optimal and parameter-free monotone inclusion and strong solutions to variational inequalities, 2020.
"""

from verify import Expr, Theorem, dot, norm

theorem = Theorem("Halpern's iteration")
T, x_star = theorem.operator("T", nonexpansive=True), theorem.vector("x_star")
x, t = theorem.sequence("x"), theorem.natural("t")
theorem.assume(T(x_star) == x_star)
theorem.recurrence(x[t + 1], (x[0] + (t + 1) * T(x[t])) / (t + 2))
residual, away = x[t] - T(x[t]), x[0] - x_star


def potential(k: Expr) -> Expr:
    return k * (k + 1) / 2 * norm(x[k] - T(x[k])) ** 2 + (k + 1) * dot(x[k] - T(x[k]), x[k] - x[0])


falls = theorem.claim("potential_falls", potential(t + 1) <= potential(t))
bounded = theorem.claim("potential_is_bounded", potential(t) <= 0, using=[falls])
theorem.claim(
    "rate",
    norm(residual) ** 2 <= 4 * norm(away) ** 2 / (t + 1) ** 2,
    steps=[norm((t + 1) * residual - 2 * away) ** 2 >= 0],
    using=[bounded],
)
