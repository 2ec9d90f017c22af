"""The gradient of the negative log-likelihood of logistic regression, and the sign that is easily lost on the way."""

from collections.abc import Callable

from verify import Expr, Theorem, derivative, dot, grad, sum_of

from .likelihood import N, loss, model, mu, theta, x, y

theorem = Theorem("Logistic gradient", setting=model)


def d(formula: Expr) -> Expr:
    return derivative(formula, theta)


def total(term: Callable[[Expr, Expr, Expr], Expr]) -> Expr:
    """The sum over the samples of a term in x_i, y_i and μ(x_i)."""
    return sum_of(lambda i: term(x[i], y[i], mu(x[i])), 1, N)


def expanded(inner: Callable[[Expr], Expr]) -> Expr:
    """The chain rule carried through μ, with the gradient of `inner` as the last factor."""
    return total(
        lambda x, y, m: -y / m * (m * (1 - m) * d(inner(x))) - (1 - y) / (1 - m) * (-m * (1 - m) * d(inner(x)))
    )


gradient = d(loss(theta))
by_chain_rule = total(lambda x, y, m: -y / m * d(m) - (1 - y) / (1 - m) * d(1 - m))
with_wrong_sign, with_right_sign = expanded(lambda x: -dot(theta, x)), expanded(lambda x: dot(theta, x))
printed, correct = total(lambda x, y, m: (y - m) * x), total(lambda x, y, m: (m - y) * x)

theorem.claim("chain_rule", gradient == by_chain_rule, cites="A38")
theorem.erratum("inner_sign", by_chain_rule == with_wrong_sign, repair=by_chain_rule == with_right_sign, cites="A39")
theorem.chain(
    "simplified",
    with_wrong_sign,
    ("=", total(lambda x, y, m: y * (1 - m) * x - (1 - y) * m * x), "A40"),
    ("=", total(lambda x, y, m: (y * (1 - m) - (1 - y) * m) * x), "A41"),
    ("=", total(lambda x, y, m: (y - y * m - m + y * m) * x), "A42"),
    ("=", printed, "A43a"),
)
formula = theorem.erratum("as_printed", gradient == printed, repair=gradient == correct, cites="A43c")

first_order = Theorem("The first-order condition")
f = first_order.function("f", differentiable=True)
x_star = first_order.minimizer(f)
first_order.claim("stationary", grad(f)(x_star) == 0, cites="A35")
