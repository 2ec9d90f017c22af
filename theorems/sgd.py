"""Stochastic gradient descent in the mean, for every t, with unbiased gradients of bounded second moment.

Nemirovski, Juditsky, Lan and Shapiro, Robust stochastic approximation approach to stochastic programming, 2009, and
for a smooth function Bottou, Curtis and Nocedal, Optimization methods for large-scale machine learning, 2018.
"""

from verify import Theorem, for_all, grad, mean, norm, sum_of

theorem = Theorem("Stochastic gradient descent")
eta, G = theorem.positive("eta", "G")
f, t = theorem.function("f", differentiable=True), theorem.natural("t")
x, g, x_star = theorem.sequence("x", random=True), theorem.sequence("g", random=True), theorem.minimizer(f)
theorem.recurrence(x[t + 1], x[t] - eta * g[t])
theorem.assume(for_all(t, mean(g[t], given=[x[t]]) == grad(f)(x[t])))
theorem.assume(for_all(t, mean(norm(g[t]) ** 2, given=[x[t]]) <= G**2))
now, following, first = (mean(norm(x[k] - x_star) ** 2) for k in (t, t + 1, 0))

convex = Theorem("Stochastic gradient descent, for a convex f", setting=theorem)
convex.function("f", convex=True)
gaps = sum_of(lambda k: mean(f(x[k]) - f(x_star)), 0, t - 1)
step = convex.claim("convex_step", following <= now - 2 * eta * mean(f(x[t]) - f(x_star)) + eta**2 * G**2)
convex_rate = convex.claim("convex_rate", 2 * eta * gaps + now <= first + t * eta**2 * G**2, using=[step])

strong = Theorem("Stochastic gradient descent, for a strongly convex f", setting=theorem)
mu = strong.positive("mu")
strong.function("f", strongly_convex=mu)
step = strong.claim("strong_step", following <= (1 - 2 * eta * mu) * now + eta**2 * G**2)
strong.claim(
    "strong_rate",
    now <= (1 - 2 * eta * mu) ** t * first + eta * G**2 / (2 * mu),
    assuming=[2 * eta * mu < 1],
    using=[step],
)

smooth = Theorem("Stochastic gradient descent, for a smooth f", setting=theorem)
L = smooth.positive("L")
smooth.function("f", smooth=L)
slopes, noise = sum_of(lambda k: mean(norm(grad(f)(x[k])) ** 2), 0, t - 1), L * eta**2 * G**2 / 2
step = smooth.claim("smooth_step", mean(f(x[t + 1])) <= mean(f(x[t])) - eta * mean(norm(grad(f)(x[t])) ** 2) + noise)
smooth.claim("smooth_rate", eta * slopes + mean(f(x[t])) <= mean(f(x[0])) + t * noise, using=[step])
