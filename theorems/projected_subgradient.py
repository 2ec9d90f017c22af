"""The projected subgradient method with a constant step, for any choice of subgradients.

Bubeck, Convex Optimization: Algorithms and Complexity, 2015, section 3.1.
"""

from verify import Theorem, norm, subgradient, sum_of

theorem = Theorem("The projected subgradient method")
G, eta = theorem.positive("G", "eta")
f, C = theorem.function("f", convex=True, lipschitz=G), theorem.convex_set("C")
x_star, t = theorem.minimizer(f, over=C), theorem.natural("t")
x, wish = theorem.sequence("x"), theorem.sequence("w")
theorem.recurrence(x[t + 1], C.project(x[t] - eta * subgradient(f, x[t], wish[t])))
gaps = sum_of(lambda k: f(x[k]) - f(x_star), 0, t - 1)
now, following, first = (norm(x[k] - x_star) ** 2 for k in (t, t + 1, 0))

step = theorem.claim("one_step", following <= now - 2 * eta * (f(x[t]) - f(x_star)) + eta**2 * G**2)
total = theorem.claim("summed", 2 * eta * gaps + now <= first + t * eta**2 * G**2, using=[step])
theorem.claim("rate", gaps / t <= first / (2 * eta * t) + eta * G**2 / 2, assuming=[t >= 1], using=[total])
