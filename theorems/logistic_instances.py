"""The logistic loss itself on one to three samples, and normalised descent for ever."""

from verify import Theorem, dot, grad, log, minimizes, negated, tends_to

from . import likelihood
from .convexity import convex
from .signed_labels import E, N, model, w, x, y

theorem = Theorem("Instances of the logistic loss", setting=model)
v = theorem.vector("v")
unit = dot(v, v) == 1

one = [N == 1, x[1] == v, y[1] == 1, unit]
theorem.claim("no_root", dot(grad(E)(w), v) < 0, assuming=one, cites="B16c")
three = [N == 3, x[1] == v, x[2] == v, x[3] == v, y[1] == 1, y[2] == 1, y[3] == -1, dot(v, v) > 0]
best = log(2) * v / dot(v, v)
root = theorem.claim("root", grad(E)(best) == 0, assuming=three, cites="B17b")
theorem.claim("closed_form", minimizes(best, E), assuming=three, using=[convex, root], cites="B17b")

two = [N == 2, x[1] == v, x[2] == v, y[1] == 1, y[2] == -1, unit]
theorem.claim("optimum_is_zero", grad(E)(0) == 0, assuming=two, cites="B31b")
stepped = dot(w - grad(E)(w), v)
above = theorem.claim("never_lands", stepped > 0, assuming=[*two, dot(w, v) > 0], cites="B31b")
odd = theorem.claim("odd_slope", dot(grad(E)(-w), v) == -dot(grad(E)(w), v), assuming=two, cites="B31b")
theorem.claim("from_below", stepped < 0, assuming=[*two, dot(w, v) < 0], using=[above.where(w=-w), odd], cites="B31b")

binary = Theorem("Instances with labels 0 and 1", setting=likelihood.model)
M, z, labels, v = likelihood.N, likelihood.x, likelihood.y, binary.vector("v")
loss = binary.define("ell", likelihood.theta, likelihood.loss(likelihood.theta))
one = [M == 1, z[1] == v, labels[1] == 1, dot(v, v) > 0]
binary.claim("residuals_have_no_root", dot(grad(loss)(likelihood.theta), v) < 0, assuming=one, cites="A43b")
three = [M == 3, z[1] == v, z[2] == v, z[3] == v, labels[1] == 1, labels[2] == 1, labels[3] == 0, dot(v, v) > 0]
binary.claim("residuals_have_a_root", grad(loss)(best) == 0, assuming=three, cites="A45b")

cycle = Theorem("Normalised descent on x²/2 never settles")
eta, u, t = cycle.positive("eta"), cycle.sequence("u", dim=1), cycle.natural("t")
cycle.assume(u[0] == eta / 2)
s = cycle.real("s")
slope = grad(cycle.define("f", s, s**2 / 2))
cycle.recurrence(u[t + 1], u[t] - eta * u[t] / abs(u[t]))
away = cycle.claim("stays_away", abs(u[t]) == eta / 2, cites="G4")
cycle.claim("is_descent", u[t + 1] == u[t] - eta * slope(u[t]) / abs(slope(u[t])), using=[away], cites="G4")
cycle.claim("flips", u[t + 1] == -u[t], using=[away], cites="G4")
jumps = cycle.claim("jumps", abs(u[t + 1] - u[t]) >= eta, using=[away], cites="G4")
cycle.claim("no_limit", negated(tends_to(u[t], cycle.real("c"), t)), using=[jumps], at=[eta], cites="G4")
