"""A strongly convex function has at most one minimiser."""

from verify import Theorem, minimizes, norm

theorem = Theorem("Strong convexity and minimisers")
mu = theorem.positive("mu")
f = theorem.function("f", strongly_convex=mu)
w, v = theorem.vector("w", "v")

unique = theorem.claim("unique", w == v, assuming=[minimizes(w, f), minimizes(v, f)], steps=[norm(w - v) ** 2 <= 0])
