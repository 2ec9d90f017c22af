"""The gradient of the least-squares loss, as a sum over samples and with a design matrix."""

from verify import Theorem, derivative, dot, norm, sum_of

theorem = Theorem("Least squares")
N, w = theorem.count("N"), theorem.vector("w")
x, y = theorem.family("x", N), theorem.family("y", N, dim=1)
X, b = theorem.matrix("X", N), theorem.vector("b", dim=N)

loss = sum_of(lambda i: (dot(w, x[i]) - y[i]) ** 2, 1, N) / 2
theorem.claim("gradient", derivative(loss, w) == sum_of(lambda i: (dot(w, x[i]) - y[i]) * x[i], 1, N))
theorem.claim("gradient_with_a_matrix", derivative(norm(X @ w - b) ** 2 / 2, w) == X.T @ (X @ w - b))
