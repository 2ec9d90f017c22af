"""The rates of gradient descent on the logistic loss itself, with and without a ridge term."""

from fractions import Fraction

from verify import Theorem, belongs, dot, exists, for_all, grad, largest_eigenvalue, minimizes, norm, rows_of, sum_of

from . import linear_convergence, sublinear_convergence
from .convexity import convex, curvature, nonnegative, second_derivative, v
from .signed_labels import E, N, model, w, x
from .unique_minimiser import unique

theorem = Theorem("Rates for the logistic loss", setting=model)
L, lambda_, mu = theorem.positive("L", "lambda_", "mu")
spread = Fraction(1, 4) * sum_of(lambda i: dot(x[i], v) ** 2, 1, N)

theorem.erratum("strongly_convex", belongs(E, strongly_convex=mu))  # for no data at all: see logistic_limits
bounded = theorem.claim("bounded_curvature", curvature <= spread, using=[second_derivative], cites="G1a")

X = rows_of(x)
spectral = largest_eigenvalue(X.T * X) / 4
within = theorem.claim("spectral_bound", spread <= spectral * norm(v) ** 2, cites="G1a")
theorem.claim("spectral_smoothness", belongs(E, smooth=spectral), using=[nonnegative, bounded, within], cites="G1a")

# The rates hold for that constant and for any larger one.
theorem.assume(for_all(v, spread <= L * norm(v) ** 2))
smooth = theorem.claim("smooth", belongs(E, smooth=L), using=[nonnegative, bounded], cites="G1a")
u, t = theorem.sequence("u"), theorem.natural("t")

plain = Theorem("Without a ridge", setting=theorem)
u_star = plain.minimizer(E, "u_star")
plain.recurrence(u[t + 1], u[t] - grad(E)(u[t]) / L)
plain.claim(
    "sublinear_rate",
    E(u[t]) - E(u_star) <= L * norm(u[0] - u_star) ** 2 / (2 * t),
    assuming=[t >= 1],
    using=[convex, smooth, sublinear_convergence.rate.where(f=E, x=u, x_star=u_star)],
    cites="G1d",
)

ridge = Theorem("With a ridge", setting=theorem)
R = ridge.define("R", w, E(w) + lambda_ / 2 * norm(w) ** 2)
in_class = ridge.claim(
    "ridge_class", belongs(R, strongly_convex=lambda_, smooth=L + lambda_), using=[nonnegative, bounded], cites="G1c"
)
ridge.claim("minimiser_exists", exists(w, minimizes(w, R)), using=[in_class], cites="G1c")
ridge.claim(
    "minimiser_is_unique",
    w == v,
    assuming=[minimizes(w, R), minimizes(v, R)],
    using=[in_class, unique.where(f=R, mu=lambda_)],
    cites="G1c",
)
u_star = ridge.minimizer(R, "u_star")
ridge.recurrence(u[t + 1], u[t] - grad(R)(u[t]) / (L + lambda_))
ridge.claim(
    "linear_rate",
    norm(u[t] - u_star) ** 2 <= (1 - lambda_ / (L + lambda_)) ** t * norm(u[0] - u_star) ** 2,
    using=[in_class, linear_convergence.rate.where(f=R, mu=lambda_, L=L + lambda_, x=u, x_star=u_star)],
    cites="G1c",
)
