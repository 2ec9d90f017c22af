"""The logistic loss is convex: its curvature in any direction is a sum of squares with positive weights."""

from verify import Theorem, belongs, dot, grad, hessian, minimizes, sum_of

from . import likelihood
from .logistic_gradient import printed
from .signed_labels import E, N, model, sigma, w, x, y

theorem = Theorem("Convexity of the logistic loss", setting=model)
v = theorem.vector("v")
curvature = dot(v, hessian(E)(w) @ v)
weighted_squares = sum_of(lambda i: sigma(dot(w, x[i])) * (1 - sigma(dot(w, x[i]))) * dot(x[i], v) ** 2, 1, N)

theorem.claim("gradient", grad(E)(w) == sum_of(lambda i: -y[i] * sigma(-y[i] * dot(w, x[i])) * x[i], 1, N))
second_derivative = theorem.claim("second_derivative", curvature == weighted_squares, cites="B16b")
nonnegative = theorem.claim("nonnegative_curvature", curvature >= 0, using=[second_derivative], cites="B16b")
convex = theorem.claim("convex", belongs(E, convex=True), using=[nonnegative], cites="B16b")
theorem.claim("stationary_is_optimal", minimizes(w, E), assuming=[grad(E)(w) == 0], using=[convex], cites="B16c")

uphill = Theorem("Descending along the gradient with the wrong sign", setting=likelihood.model)
eta, theta = uphill.positive("eta"), likelihood.theta
J = uphill.define("J", theta, likelihood.loss(theta))
convex_too = uphill.claim("convex_with_labels_0_and_1", belongs(J, convex=True))
uphill.claim("never_lowers_the_loss", J(theta - eta * printed) >= J(theta), using=[convex_too], cites="G6")
