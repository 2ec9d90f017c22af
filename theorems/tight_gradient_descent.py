"""The exact worst case of gradient descent on smooth convex functions. A Huber function attains each bound.

Drori and Teboulle, Performance of first-order methods for smooth convex minimization: a novel approach, 2014.
For the step 1.5/L: Taylor, Hendrickx and Glineur, Smooth strongly convex interpolation and exact worst-case
performance of first-order methods, 2017.
"""

from verify import Theorem, grad, norm

theorem = Theorem("The tight rate of gradient descent")
L, C = theorem.positive("L"), theorem.real("C")
f = theorem.function("f", convex=True, smooth=L)
x, x_star, t = theorem.sequence("x"), theorem.minimizer(f), theorem.natural("t")
theorem.recurrence(x[t + 1], x[t] - grad(f)(x[t]) / L)
R = norm(x[0] - x_star)

for N in range(1, 11):
    theorem.claim(f"after_{N}", f(x[N]) - f(x_star) <= L * R**2 / (4 * N + 2))
    theorem.claim(f"best_constant_after_{N}", f(x[N]) - f(x_star) <= C * L * R**2, least=C)

y = theorem.vector("y")
theorem.claim("long_step", f(y - 1.5 / L * grad(f)(y)) - f(x_star) <= L * norm(y - x_star) ** 2 / 8)
