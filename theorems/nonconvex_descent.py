"""Without convexity, gradient descent at step 1/L still passes a point with a small gradient. The bound is tight.

Taylor, Convex interpolation and performance estimation of first-order methods for convex optimization, 2017;
Abbaszadehpeivasti, de Klerk and Zamani, The exact worst-case convergence rate of the gradient method with fixed step
lengths for L-smooth functions, 2022.
"""

from verify import Theorem, grad, min_of, norm

theorem = Theorem("Gradient descent without convexity")
L = theorem.positive("L")
f = theorem.function("f", smooth=L)
x, t = theorem.sequence("x"), theorem.natural("t")
theorem.recurrence(x[t + 1], x[t] - grad(f)(x[t]) / L)

for N in range(1, 6):
    least_gradient = min_of(lambda k: norm(grad(f)(x[k])) ** 2, 0, N)
    theorem.claim(f"after_{N}", least_gradient <= 4 * L * (f(x[0]) - f(x[N])) / (3 * N))
