"""Polyak's heavy ball, tuned for quadratics with curvature from 1 to 25, can move far away on other such functions.

Lessard, Recht and Packard, Analysis and design of optimization algorithms via integral quadratic constraints, 2016,
give a function of this class on which it cycles.
"""

from fractions import Fraction

from verify import Theorem, grad, norm

theorem = Theorem("The heavy ball beyond quadratics")
f = theorem.function("f", strongly_convex=1, smooth=25)
x, v, x_star, t = theorem.sequence("x"), theorem.sequence("v"), theorem.minimizer(f), theorem.natural("t")
theorem.assume(v[0] == 0)
theorem.recurrence(v[t + 1], Fraction(4, 9) * v[t] - grad(f)(x[t]) / 9)
theorem.recurrence(x[t + 1], x[t] + v[t + 1])
R = norm(x[0] - x_star)

theorem.erratum("stays_near", norm(x[10] - x_star) ** 2 <= 20 * R**2)
