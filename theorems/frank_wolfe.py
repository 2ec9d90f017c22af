"""The method of Frank and Wolfe closes the gap at the rate 1/t, for any answers of its linear oracle.

Jaggi, Revisiting Frank-Wolfe: projection-free sparse convex optimization, 2013.
"""

from verify import Theorem, grad

theorem = Theorem("The method of Frank and Wolfe")
L, D = theorem.positive("L", "D")
f, C = theorem.function("f", convex=True, smooth=L), theorem.convex_set("C", diameter=D)
x_star, t = theorem.minimizer(f, over=C), theorem.natural("t")
x, wish = theorem.sequence("x"), theorem.sequence("w")
theorem.recurrence(x[t + 1], x[t] + 2 / (t + 2) * (C.lowest(grad(f)(x[t]), wish[t]) - x[t]))
theorem.assume(C.contains(x[0]))
gap = f(x[t]) - f(x_star)

theorem.claim("feasible", C.contains(x[t]))
step = theorem.claim("one_step", f(x[t + 1]) - f(x_star) <= t / (t + 2) * gap + 2 * L * D**2 / (t + 2) ** 2)
theorem.claim("rate", gap <= 2 * L * D**2 / (t + 2), assuming=[t >= 1], using=[step])
