"""On a μ-strongly convex, L-smooth function, gradient descent at step 1/L closes in on the minimiser geometrically."""

from theorems.descent_lemma import gradient_bound
from verify import Theorem, all_of, dot, grad, implies, minimizes, norm, tends_to

theorem = Theorem("Linear convergence")
mu, L, eta = theorem.positive("mu", "L", "eta")
f = theorem.function("f", strongly_convex=mu, smooth=L)
u, v = theorem.vector("u", "v")

theorem.claim("lower_bound", f(u) >= f(v) + dot(grad(f)(v), u - v) + mu / 2 * norm(u - v) ** 2, cites="A65")
theorem.erratum("constants", all_of(mu > 0, mu < L), repair=all_of(mu > 0, mu <= L), cites="A111b")
factor = 1 - mu / L
theorem.erratum("factor", all_of(factor > 0, factor < 1), repair=all_of(factor >= 0, factor < 1), cites="A111c")

x_star = theorem.minimizer(f)
theorem.claim("unique_minimiser", u == x_star, assuming=[minimizes(u, f)], cites="A72")

x, t = theorem.sequence("x"), theorem.natural("t")
theorem.recurrence(x[t + 1], x[t] - grad(f)(x[t]) / L)
contraction = theorem.claim("contraction", norm(x[t + 1] - x_star) ** 2 <= factor * norm(x[t] - x_star) ** 2, cites="A110")
rate = theorem.claim("rate", norm(x[t] - x_star) ** 2 <= factor**t * norm(x[0] - x_star) ** 2, using=[contraction], cites="A111d")
theorem.claim("limit", tends_to(norm(x[t] - x_star) ** 2, 0, t), using=[rate], cites=["A108", "A111d"])
