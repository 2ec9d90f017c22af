"""The Polyak-Łojasiewicz inequality: a strongly convex function has a large gradient wherever its value is large."""

from verify import Theorem, grad, norm

theorem = Theorem("The Polyak-Łojasiewicz inequality")
mu = theorem.positive("mu")
f = theorem.function("f", differentiable=True, strongly_convex=mu)
x, x_star = theorem.vector("x"), theorem.minimizer(f)

theorem.claim("inequality", norm(grad(f)(x)) ** 2 >= 2 * mu * (f(x) - f(x_star)))
