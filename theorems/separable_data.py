"""If a hyperplane separates the classes, the logistic loss keeps falling along its normal and has no minimiser."""

from verify import Theorem, dot, every, grad, minimizes, negated

from .signed_labels import E, N, model, w, x, y

theorem = Theorem("Separable data", setting=model)
v = theorem.vector("v")
theorem.assume(every(lambda i: y[i] * dot(x[i], v) > 0, 1, N))

falling = theorem.claim("always_falling", dot(grad(E)(w), v) < 0, cites="G2")
no_root = theorem.claim("no_stationary_point", grad(E)(w) != 0, using=[falling], cites="G2")
theorem.claim("no_minimiser", negated(minimizes(w, E)), using=[no_root], cites="G2")
