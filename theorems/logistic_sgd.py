"""Stochastic gradient descent on the logistic loss, with one sample drawn anew at each step.

N times the gradient of that sample's error is unbiased, and the data bound its second moment. Shalev-Shwartz and
Ben-David, Understanding Machine Learning, 2014, section 14.3.
"""

from verify import Expr, Theorem, dot, every, exp, for_all, grad, law, mean, norm, sum_of

from . import sgd
from .convexity import convex
from .signed_labels import E, N, model, x, y

theorem = Theorem("Stochastic gradient descent on the logistic loss", setting=model)
eta = theorem.positive("eta")
spread = N * sum_of(lambda k: norm(x[k]) ** 2, 1, N)
t, start = theorem.natural("t"), theorem.vector("a")
u, j = theorem.sequence("u", random=True), theorem.sequence("j", law=law("UniformIndex", N))


def direction(k: Expr) -> Expr:
    return -N * y[k] * x[k] / (1 + exp(y[k] * dot(u[t], x[k])))


slope = direction(j[t])
theorem.assume(u[0] == start)
theorem.recurrence(u[t + 1], u[t] - eta * slope)

theorem.claim("unbiased", mean(slope, given=[u[t]]) == grad(E)(u[t]))
squares = sum_of(lambda k: norm(direction(k)) ** 2, 1, N)
theorem.claim(
    "second_moment",
    mean(norm(slope) ** 2, given=[u[t]]) <= spread,
    steps=[every(lambda k: norm(direction(k)) ** 2 <= N**2 * norm(x[k]) ** 2, 1, N), squares <= N * spread],
)

# The rate needs no more of the directions than those two claims.
rates = Theorem("The rate of stochastic gradient descent on the logistic loss", setting=model)
eta, G = rates.positive("eta", "G")
u_star, g = rates.minimizer(E, "u_star"), rates.sequence("g", random=True)
rates.recurrence(u[t + 1], u[t] - eta * g[t])
rates.assume(for_all(t, mean(g[t], given=[u[t]]) == grad(E)(u[t])))
rates.assume(for_all(t, mean(norm(g[t]) ** 2, given=[u[t]]) <= spread), spread <= G**2)
gaps = sum_of(lambda k: mean(E(u[k]) - E(u_star)), 0, t - 1)
now, first = (mean(norm(u[k] - u_star) ** 2) for k in (t, 0))
rates.claim(
    "rate",
    2 * eta * gaps + now <= first + t * eta**2 * G**2,
    using=[convex, sgd.convex_rate.where(f=E, x=u, x_star=u_star)],
)
