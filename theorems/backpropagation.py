"""Backpropagation through two layers, for any widths, any differentiable activation and any differentiable loss."""

from verify import Theorem, derivative, grad, hadamard

theorem = Theorem("Backpropagation")
m, k = theorem.count("m"), theorem.count("k")
x, b, c = theorem.vector("x"), theorem.vector("b", dim=m), theorem.vector("c", dim=k)
W, V = theorem.matrix("W", m), theorem.matrix("V", k, m)
sigma, loss = theorem.function("sigma", dim=1, differentiable=True), theorem.function("ell", dim=k, differentiable=True)
s = theorem.real("s")
slope = theorem.define("tau", s, grad(sigma)(s))

z = W * x + b
output = V * sigma(z) + c
cost = loss(output)
outer = grad(loss)(output)
inner = hadamard(V.T * outer, slope(z))

theorem.claim("output_bias", derivative(cost, c) == outer)
theorem.claim("output_weights", derivative(cost, V) == outer * sigma(z).T)
theorem.claim("hidden_bias", derivative(cost, b) == inner)
theorem.claim("hidden_weights", derivative(cost, W) == inner * x.T)
theorem.claim("input", derivative(cost, x) == W.T * inner)
