"""Nesterov's accelerated method with momentum t/(t + 3), on smooth convex functions, for one to five steps.

The method is from Nesterov, A method for solving the convex programming problem with convergence rate O(1/k²), 1983.
The constants are worst cases in the sense of Taylor, Hendrickx and Glineur, Smooth strongly convex interpolation and
exact worst-case performance of first-order methods, 2017.
"""

from verify import Theorem, grad, norm

theorem = Theorem("Nesterov's method, step by step")
L = theorem.positive("L")
f = theorem.function("f", convex=True, smooth=L)
x, y, x_star, t = theorem.sequence("x"), theorem.sequence("y"), theorem.minimizer(f), theorem.natural("t")
theorem.assume(y[0] == x[0])
theorem.recurrence(x[t + 1], y[t] - grad(f)(y[t]) / L)
theorem.recurrence(y[t + 1], x[t + 1] + t / (t + 3) * (x[t + 1] - x[t]))
R = norm(x[0] - x_star)

for N in range(1, 6):
    theorem.claim(f"after_{N}", f(x[N]) - f(x_star) <= 2 * L * R**2 / (N**2 + 5 * N + 6))
