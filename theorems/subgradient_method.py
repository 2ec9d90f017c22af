"""The best iterate of the subgradient method, on convex Lipschitz functions. Here ∇f is any choice of subgradients.

Nesterov, Introductory Lectures on Convex Optimization, 2004, section 3.2. That no method does better is in Drori and
Teboulle, An optimal variant of Kelley's cutting-plane method, 2016.
"""

from verify import Theorem, grad, min_of, norm, sqrt

theorem = Theorem("The subgradient method")
G, R = theorem.positive("G", "R")
f = theorem.function("f", convex=True, lipschitz=G)
x_star, t = theorem.minimizer(f), theorem.natural("t")


def state(name: str, N: int) -> None:
    x = theorem.sequence(name)
    theorem.recurrence(x[t + 1], x[t] - R / (G * sqrt(N + 1)) * grad(f)(x[t]))
    best = min_of(lambda k: f(x[k]) - f(x_star), 0, N)
    theorem.claim(f"after_{N}", best <= G * R / sqrt(N + 1), assuming=[norm(x[0] - x_star) <= R])


state("x", 3)
state("y", 8)
