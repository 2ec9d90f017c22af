"""What the logistic loss lacks: strong convexity on any data, and a floor that it reaches on separable data."""

from verify import Expr, Theorem, all_of, belongs, dot, every, exists, exp, grad, implies, log, negated, norm, sum_of

from .signed_labels import E, N, model, w, x, y

general = Theorem("The slope of a strongly convex function grows without bound")
mu, s = general.positive("mu", "r")
f, v = general.function("f", differentiable=True), general.vector("v")
growth = general.claim(
    "growth",
    negated(belongs(f, strongly_convex=mu)),
    assuming=[dot(grad(f)(s * v) - grad(f)(0), v) < mu * s * norm(v) ** 2],
    steps=[implies(belongs(f, strongly_convex=mu), dot(grad(f)(s * v) - grad(f)(0), v) >= mu * s * norm(v) ** 2)],
)

theorem = Theorem("No data make the loss strongly convex", setting=model)
mu, s = theorem.positive("mu", "r")
v = theorem.vector("v")
ceiling = sum_of(lambda i: 1 + dot(x[i], v) ** 2, 1, N)
bounded = theorem.claim("bounded_slope", dot(grad(E)(s * v) - grad(E)(0), v) <= ceiling, cites="G1b")
far = 2 * ceiling / (mu * norm(v) ** 2)
theorem.claim(
    "never_strongly_convex",
    negated(belongs(E, strongly_convex=mu)),
    assuming=[norm(v) ** 2 > 0],  # any direction will do
    using=[bounded.where(r=far), growth.where(f=E, r=far)],
    cites="G1b",
)

separable = Theorem("On separable data the infimum is 0, and is not attained", setting=model)
epsilon, s = separable.positive("epsilon", "r")
v = separable.vector("v")
separable.assume(every(lambda i: y[i] * dot(x[i], v) > 0, 1, N))
scale = sum_of(lambda i: 1 / (y[i] * dot(x[i], v)), 1, N)


def margin(i: Expr) -> Expr:
    return s * y[i] * dot(x[i], v)


tails = [
    every(lambda i: exp(-margin(i)) <= 1 / margin(i), 1, N),
    every(lambda i: log(1 + exp(-margin(i))) <= 1 / margin(i), 1, N),
]
along = separable.claim("along_the_normal", E(s * v) <= scale / s, steps=tails, cites="B31c")
separable.claim(
    "infimum",
    all_of(E(w) > 0, exists(w, E(w) <= epsilon)),
    using=[along.where(r=scale / epsilon)],
    at=[scale / epsilon * v],
    cites="B31c",
)
