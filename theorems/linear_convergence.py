"""On a μ-strongly convex, L-smooth function, gradient descent at step 1/L closes in on the minimiser geometrically."""

from verify import Theorem, all_of, dot, grad, minimizes, norm, tends_to

from .descent_lemma import gradient_bound

theorem = Theorem("Linear convergence")
mu, L = theorem.positive("mu", "L")
f = theorem.function("f", strongly_convex=mu, smooth=L)
u, v = theorem.vector("u", "v")
factor = 1 - mu / L

theorem.claim("lower_bound", f(u) >= f(v) + dot(grad(f)(v), u - v) + mu / 2 * norm(u - v) ** 2, cites="A65")
theorem.erratum("constants", all_of(mu > 0, mu < L), repair=all_of(mu > 0, mu <= L), cites="A111b")
theorem.erratum("factor", all_of(factor > 0, factor < 1), repair=all_of(factor >= 0, factor < 1), cites="A111c")

x_star, x, t = theorem.minimizer(f), theorem.sequence("x"), theorem.natural("t")
theorem.claim("unique_minimiser", u == x_star, assuming=[minimizes(u, f)], cites="A72")
g, gap = grad(f)(x[t]), f(x[t]) - f(x_star)
before, after = norm(x[t] - x_star) ** 2, norm(x[t + 1] - x_star) ** 2

steps = Theorem("One step of any length", setting=theorem)
eta = steps.positive("eta")
steps.recurrence(x[t + 1], x[t] - eta * g)
bounded = steps.claim("gradient_bound", norm(g) ** 2 <= 2 * L * gap, using=[gradient_bound.where(y=x[t])], cites="A89")
tangent = f(x_star) >= f(x[t]) + dot(g, x_star - x[t]) + mu / 2 * norm(x_star - x[t]) ** 2
steps.claim("above_the_tangent", tangent, cites="A92")
slope = steps.claim("slope", dot(g, x_star - x[t]) <= -gap - mu / 2 * before, assuming=[tangent], cites="A93")

moved = x[t] - x_star - eta * g
steps.chain("distance", after, ("=", norm(x[t] - eta * g - x_star) ** 2, "A97"), ("=", dot(moved, moved), "A98"))

# As printed, the middle term has the gradient at a point that nothing ties to x_t.
stray = before + 2 * eta * dot(grad(f)(u), x_star - x[t]) + eta**2 * norm(g) ** 2
square = before + 2 * eta * dot(g, x_star - x[t]) + eta**2 * norm(g) ** 2
estimate = before + 2 * eta * (-gap - mu / 2 * before) + 2 * eta**2 * L * gap
second_term = 2 * eta * (eta * L - 1) * gap
steps.erratum("expansion", dot(moved, moved) == stray, repair=dot(moved, moved) == square, cites="A99")
expanded = steps.erratum("expanded_distance", after == stray, repair=after == square, cites="A103")
estimated = steps.erratum(
    "estimate", stray <= estimate, repair=square <= estimate, using=[bounded, slope], cites="A104"
)
collected = steps.claim("collected", estimate == (1 - eta * mu) * before + second_term, cites="A105a")
one_step = steps.claim(
    "one_step", after <= (1 - eta * mu) * before + second_term, using=[expanded, estimated, collected], cites="A105b"
)
steps.claim(
    "second_term_need_not_vanish",
    all_of(second_term < 0, after < before),
    assuming=[eta * L < 1, x[t] != x_star],
    using=[one_step],
    cites="A109a",
)
steps.claim("long_steps_do_not_shrink", after >= before, assuming=[abs(1 - eta * mu) >= 1], cites="A109b")
steps.claim("chosen_step", all_of(second_term == 0, abs(1 - eta * mu) < 1), assuming=[eta == 1 / L], cites="A109c")

theorem.recurrence(x[t + 1], x[t] - g / L)
contraction = theorem.claim("contraction", after <= factor * before, using=[one_step.where(eta=1 / L)], cites="A110")
rate = theorem.claim("rate", before <= factor**t * norm(x[0] - x_star) ** 2, using=[contraction], cites="A111d")
theorem.claim("limit", tends_to(before, 0, t), using=[rate], cites=["A108", "A111d"])
