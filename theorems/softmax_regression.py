"""Softmax regression on one sample: the gradient of the cross-entropy, and its Hessian in the scores."""

from verify import Theorem, derivative, diag, dot, grad, hessian, log, logsumexp, softmax, sum_of

theorem = Theorem("Softmax regression")
K = theorem.count("K")
z, y = theorem.vector("z", "y", dim=K)
x, W = theorem.vector("x"), theorem.matrix("W", K)
p = softmax(z)

theorem.claim("probabilities", sum_of(lambda k: p[k], 1, K) == 1)
theorem.claim("jacobian", derivative(p, z) == diag(p) - p * p.T)

# For labels y that add up to 1, the cross-entropy is log-sum-exp less a linear function.
loss = theorem.define("ell", z, logsumexp(z) - dot(y, z))
theorem.claim("cross_entropy", -dot(y, log(p)) == loss(z), assuming=[sum_of(lambda k: y[k], 1, K) == 1])
theorem.claim("score_gradient", grad(loss)(z) == p - y)
theorem.claim("weight_gradient", derivative(loss(W * x), W) == (softmax(W * x) - y) * x.T)
theorem.claim("score_hessian", hessian(loss)(z) == diag(p) - p * p.T)
