"""Under white noise, least squares is unbiased and has the covariance σ²(XᵀX)⁻¹."""

from verify import Theorem, covariance, identity, inverse, mean

theorem = Theorem("The mean and covariance of least squares")
N, d, sigma = theorem.count("N"), theorem.count("d"), theorem.positive("sigma")
X, beta = theorem.matrix("X", N, d), theorem.vector("beta", dim=d)
gram = theorem.matrix("G", d, d, "invertible")
noise = theorem.random("epsilon", dim=N)
theorem.assume(gram == X.T @ X)
estimate = inverse(gram) @ X.T @ (X @ beta + noise)

theorem.claim("unbiased", mean(estimate) == beta, assuming=[mean(noise) == 0])
white = covariance(noise) == sigma**2 * identity(N)
theorem.claim("covariance", covariance(estimate) == sigma**2 * inverse(gram), assuming=[white])
