"""Logistic regression with labels 0 and 1: from the Bernoulli likelihood to the loss that is minimised."""

from verify import Expr, Theorem, cases, dot, every, exp, iff, log, product_of, sum_of

model = Theorem("The logistic model")
N = model.count("N")
theta, u = model.vector("theta", "u")
x, y = model.family("x", N), model.family("y", N, among=[0, 1])


def chance(weights: Expr, point: Expr) -> Expr:
    return 1 / (1 + exp(-dot(weights, point)))


def loss(weights: Expr) -> Expr:
    return sum_of(lambda i: -y[i] * log(chance(weights, x[i])) - (1 - y[i]) * log(1 - chance(weights, x[i])), 1, N)


mu = model.define("mu", u, chance(theta, u))
model.given("samples", "The samples (x_i, y_i) are independent draws from one distribution.", cites="A4")
model.given("chance", "μ(x) is the probability of the label 1 at x.", cites=["A5", "A9a", "A9b"])
model.given("logistic", mu(u) == chance(theta, u), cites="A7")
model.given("likelihood", "The likelihood of θ is the probability of the data under θ.", cites="A18")

theorem = Theorem("Maximum likelihood", setting=model)
p, k = theorem.positive("p"), theorem.real("k", among=[0, 1])


def bernoulli(label: Expr, success: Expr) -> Expr:
    return cases((label == 1, success), (label == 0, 1 - success))


def as_powers(label: Expr, success: Expr) -> Expr:
    return success**label * (1 - success) ** (1 - label)


theorem.claim("bernoulli", bernoulli(k, p) == as_powers(k, p), assuming=[p < 1], cites="A12")
theorem.claim("bernoulli_at_x", as_powers(k, p) == as_powers(k, mu(u)), assuming=[p == mu(u)], cites="A13")

P = theorem.family("P", N, dim=1)
theorem.assume(every(lambda i: P[i] > 0, 1, N))
of_inputs = sum_of(lambda i: log(P[i]), 1, N)


def likelihood(weights: Expr) -> Expr:
    return product_of(lambda i: as_powers(y[i], chance(weights, x[i])) * P[i], 1, N)


def of_labels(weights: Expr) -> Expr:
    return sum_of(lambda i: y[i] * log(chance(weights, x[i])) + (1 - y[i]) * log(1 - chance(weights, x[i])), 1, N)


theorem.claim("product", product_of(lambda i: bernoulli(y[i], mu(x[i])) * P[i], 1, N) == likelihood(theta), cites="A22")
as_sum = log(likelihood(theta)) == sum_of(lambda i: log(as_powers(y[i], mu(x[i]))), 1, N) + of_inputs
theorem.claim("product_to_sum", as_sum, cites="A24")
misplaced = sum_of(lambda i: log(mu(x[i]) ** y[i] * (1 - mu(x[i]) ** (1 - y[i]))), 1, N)
theorem.erratum("bracket", log(likelihood(theta)) == misplaced + of_inputs, repair=as_sum, cites="A26b")
theorem.claim("log_likelihood", log(likelihood(theta)) == of_labels(theta) + of_inputs, cites="A27b")

a, b = theorem.positive("a", "b")
monotone = theorem.claim("log_is_increasing", iff(a < b, log(a) < log(b)), cites="A29a")

# A maximiser need not exist, so each step says that two objectives rank any two parameters alike.
phi = theorem.vector("phi")
by_likelihood = likelihood(theta) <= likelihood(phi)
by_logarithm = log(likelihood(theta)) <= log(likelihood(phi))
by_sums = of_labels(theta) + of_inputs <= of_labels(phi) + of_inputs
by_labels = of_labels(theta) <= of_labels(phi)
by_loss = loss(theta) >= loss(phi)
theorem.claim("ranks_as_its_logarithm", iff(by_likelihood, by_logarithm), cites="A29b")
theorem.claim("ranks_as_the_sums", iff(by_logarithm, by_sums), cites="A31")
theorem.claim("inputs_do_not_matter", iff(by_sums, by_labels), cites="A32")
theorem.claim("most_likely_is_least_loss", iff(by_labels, by_loss), cites="A33")
