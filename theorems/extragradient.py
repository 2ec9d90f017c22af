"""An extragradient step comes closer to every zero of a monotone Lipschitz operator, and the residuals are summable.

Korpelevich, The extragradient method for finding saddle points and other problems, 1976.
"""

from verify import Theorem, norm, sum_of

theorem = Theorem("The extragradient method")
L, eta = theorem.positive("L", "eta")
F, x_star = theorem.operator("F", monotone=True, lipschitz=L), theorem.vector("x_star")
x, t = theorem.sequence("x"), theorem.natural("t")
theorem.assume(F(x_star) == 0)
theorem.recurrence(x[t + 1], x[t] - eta * F(x[t] - eta * F(x[t])))
gain = eta**2 * (1 - eta**2 * L**2)
now, following, first = (norm(x[k] - x_star) ** 2 for k in (t, t + 1, 0))

step = theorem.claim("one_step", following <= now - gain * norm(F(x[t])) ** 2)
theorem.claim("summed", gain * sum_of(lambda k: norm(F(x[k])) ** 2, 0, t - 1) + now <= first, using=[step])
