"""Why gradient descent steps against the gradient: to first order, no direction lowers a function faster."""

from verify import Theorem, all_of, dot, grad, implies, norm

theorem = Theorem("Steepest descent")
L, gamma, eta = theorem.positive("L", "gamma", "eta")
f = theorem.function("f", smooth=L)
x, step, d = theorem.vector("x", r"\Delta", "d")
g = grad(f)(x)

theorem.informal("purpose", "Without convexity, gradient descent finds stationary points, not minima.", cites="A47")
theorem.informal("local_search", "Moving to better neighbours need never stop.", cites="B19")
taylor = theorem.claim("taylor", abs(f(x + step) - f(x) - dot(g, step)) <= L / 2 * norm(step) ** 2, cites="A50")

theorem.given("length_and_direction", all_of(step == gamma * d, norm(d) == 1), cites="A51")
on_a_circle = abs(f(x + gamma * d) - f(x) - gamma * dot(g, d)) <= L / 2 * gamma**2
theorem.claim("taylor_on_a_circle", on_a_circle, assuming=[norm(d) == 1], cites=["A52", "B24a"])
theorem.claim("cauchy_schwarz", abs(dot(g, d)) <= norm(g) * norm(d), cites="A54a")
theorem.claim("unit_direction", norm(g) * norm(d) == norm(g), assuming=[norm(d) == 1], cites="A54b")

steepest = -g / norm(g)
is_steepest = all_of(norm(steepest) == 1, dot(g, steepest) <= dot(g, d))
theorem.erratum("direction", is_steepest, repair=implies(g != 0, is_steepest), assuming=[norm(d) == 1], cites="A56")
has_length = norm((x - eta * g / norm(g)) - x) == eta
theorem.erratum("normalised_step", has_length, repair=implies(g != 0, has_length), cites="B26")

theorem.informal("rescaling", "A fixed length γ and a fixed rate η = γ/‖∇f‖ are different methods.", cites="A57")
theorem.given("update", "A step moves x to x + ηd, with η > 0.", cites=["A58", "A69"])
theorem.given("gradient_step", "Gradient descent takes d = −∇f(x), of any length.", cites=["A60", "A71", "B29"])
theorem.claim("step_length", norm((x - eta * g) - x) == eta * norm(g), cites="B30")
theorem.informal("cost", "D steps on N samples cost O(ND) only if the number of features is fixed.", cites="B31a")
