"""The divergence of Kullback and Leibler: its sign, its value between Gaussians, and the evidence lower bound."""

from verify import Theorem, divergence, law, log

theorem = Theorem("The evidence lower bound")
x, z = theorem.real("x", "z")
p, q = theorem.density("p", x, z), theorem.density("q", x, z)
bound = q.total(q(z, given=x) * log(p(x, z) / q(z, given=x)), z)
gap = q.total(q(z, given=x) * log(q(z, given=x) / p(z, given=x)), z)

theorem.claim("gibbs", q.total(q(z) * log(q(z) / p(z)), z) >= 0)
theorem.claim("evidence", log(p(x)) == bound + gap)
theorem.claim("lower_bound", log(p(x)) >= bound)

gaussians = Theorem("The divergence of two Gaussians")
(m, mu), (s, sigma) = gaussians.real("m", "mu"), gaussians.positive("s", "sigma")
between = divergence(law("Normal", m, s**2), law("Normal", mu, sigma**2))
gaussians.claim("of_gaussians", between == log(sigma / s) + (s**2 + (m - mu) ** 2) / (2 * sigma**2) - 0.5)
