"""Logistic regression with labels −1 and +1: the sigmoid, the likelihood, and the same loss in another form."""

from verify import Expr, Theorem, all_of, cases, dot, every, exp, iff, log, product_of, sum_of

model = Theorem("The logistic model with signed labels")
N, s, w = model.count("N"), model.real("s"), model.vector("w")
x, y = model.family("x", N), model.family("y", N, among=[-1, 1])
sigma = model.define("sigma", s, exp(s) / (1 + exp(s)))
E = model.define("E", w, sum_of(lambda i: log(1 + exp(-y[i] * dot(w, x[i]))), 1, N))

model.given("score", "A linear model uses the score wᵀx: its sign, its value, or a probability from it.", cites="B1a")
model.given("hypothesis", "The model's probability of the label +1 at x is h(x) = σ(wᵀx).", cites="B3a")
model.given("sigmoid", sigma(s) == exp(s) / (1 + exp(s)), cites="B3b")
model.informal("soft_step", "That σ is a softened step describes its graph.", cites="B4")
model.given("target", "The label at x is +1 with some probability f(x), and otherwise −1.", cites="B7")
model.given("samples", "The likelihood of h is the probability that it gives to the observed labels.", cites="B8a")
model.informal(
    "observed_is_likely",
    "Observed data can be very unlikely: if f = 1/2, any N labels have probability 2⁻ᴺ. Only comparisons count.",
    cites="B8b",
)
model.given("loss", "E is the sum of the errors. Their mean has the same minimisers, and 1/N of its L.", cites="B13a")

theorem = Theorem("The loss with signed labels", setting=model)
u, v = theorem.vector("u", "v")
k = theorem.real("k", among=[-1, 1])
h = sigma(dot(w, u))

theorem.claim("is_a_probability", all_of(h > 0, h < 1), cites="B1c")
theorem.claim("symmetry", sigma(-s) == 1 - sigma(s), cites="B9a")
theorem.claim("one_sample", cases((k == 1, h), (k == -1, 1 - h)) == sigma(k * dot(w, u)), cites="B9b")
theorem.claim("error_of_a_margin", log(1 / sigma(s)) == log(1 + exp(-s)), cites="B13b")


def cross_entropy(target: Expr, probability: Expr) -> Expr:
    return -target * log(probability) - (1 - target) * log(1 - probability)


theorem.claim("cross_entropy", log(1 + exp(-k * dot(w, u))) == cross_entropy((1 + k) / 2, h), cites="B13c")


def likelihood(weights: Expr) -> Expr:
    return product_of(lambda i: sigma(y[i] * dot(weights, x[i])), 1, N)


def mean_error(weights: Expr) -> Expr:
    return sum_of(lambda i: log(1 / sigma(y[i] * dot(weights, x[i]))), 1, N) / N


theorem.claim(
    "most_likely_is_least_error",
    iff(likelihood(w) >= likelihood(v), mean_error(w) <= mean_error(v)),
    steps=[log(likelihood(each)) == -N * mean_error(each) for each in (w, v)],
    cites="B10",
)

b = theorem.family("b", N, among=[0, 1])
theorem.claim(
    "label_conventions",
    sum_of(lambda i: cross_entropy(b[i], sigma(dot(w, x[i]))), 1, N) == E(w),
    assuming=[every(lambda i: y[i] == 2 * b[i] - 1, 1, N)],
    cites="G7",
)
