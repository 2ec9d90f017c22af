"""The regret of online gradient descent against any fixed point of the set, whatever the losses.

By convexity, a loss with the subgradient g at x costs at most <g, x - u> more at x than at u. Zinkevich, Online convex
programming and generalized infinitesimal gradient ascent, 2003.
"""

from verify import Theorem, dot, for_all, norm, sum_of

theorem = Theorem("Online gradient descent")
G, D, eta = theorem.positive("G", "D", "eta")
C, u, t = theorem.convex_set("C", diameter=D), theorem.vector("u"), theorem.natural("t")
x, g = theorem.sequence("x"), theorem.sequence("g")
theorem.recurrence(x[t + 1], C.project(x[t] - eta * g[t]))
theorem.assume(C.contains(u), C.contains(x[0]), for_all(t, norm(g[t]) ** 2 <= G**2))
regret = sum_of(lambda k: dot(g[k], x[k] - u), 0, t - 1)
now, following, first = (norm(x[k] - u) ** 2 for k in (t, t + 1, 0))

step = theorem.claim("one_step", following <= now - 2 * eta * dot(g[t], x[t] - u) + eta**2 * G**2)
total = theorem.claim("summed", 2 * eta * regret + now <= first + t * eta**2 * G**2, using=[step])
scaled = theorem.claim(
    "scaled_regret", 2 * eta * regret <= D**2 + t * eta**2 * G**2, steps=[first <= D**2], using=[total]
)
theorem.claim("regret", regret <= D**2 / (2 * eta) + eta * G**2 * t / 2, using=[scaled])
