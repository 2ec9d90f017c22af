import math

import numpy as np
import pytest
from scipy.special import expit, logsumexp, softmax
from sklearn._loss.loss import HalfBinomialLoss
from sklearn.linear_model._linear_loss import LinearModelLoss
from sklearn.metrics import log_loss

from verify import Theorem, check_code, dot, exp, grad, log, norm, sum_of

LOGISTIC = r"""
let w \in \mathbb{R}^d
let x_i \in \mathbb{R}^d for i = 1..N
let y_i \in \{0, 1\} for i = 1..N
define E(w) = \frac{1}{N} \sum_{i=1}^N \left( \ln(1 + e^{w^\top x_i}) - y_i w^\top x_i \right)
"""
REAL = r"let z \in \mathbb{R}"
SOFTPLUS = r"\ln(1 + e^{-z})"
SAMPLES = r"let z_i \in \mathbb{R} for i = 1..N"
DESCENT = r"""
let f : \mathbb{R}^n \to \mathbb{R} be convex, L-smooth
let \eta \in (0, \infty)
let t \in \mathbb{N}
assume \eta \le \frac{1}{L}
define x_{t+1} = x_t - \eta \nabla f(x_t)
"""


def failure(*args, **options):
    with pytest.raises(AssertionError) as caught:
        check_code(*args, **options)
    return caught.value


def gradient(w, x, y):
    return (expit(x @ w) - y) @ x / len(y)


def hessian(w, x, y):
    return x.T * expit(x @ w) * expit(-x @ w) @ x / len(y)


def test_a_right_gradient_and_hessian_are_tested():
    outcome = check_code(gradient, r"\nabla E(w)", LOGISTIC)
    assert outcome.verdict == "tested"
    assert outcome.trials > 200
    assert check_code(hessian, r"\nabla^2 E(w)", LOGISTIC, examples=50).trials > 50


@pytest.mark.parametrize("seed", range(3))
def test_a_sign_error_fails_with_one_sample(seed):
    error = failure(lambda w, X, y: (y - expit(X @ w)) @ X / len(y), r"\nabla E(w)", LOGISTIC, seed=seed, examples=50)
    assert error.kind == "wrong"
    assert "the sign is reversed" in str(error)
    assert error.inputs["X"].shape == (1, 1)
    assert error.got == -error.expected != 0
    assert f"true value: {error.expected.tolist()}" in str(error)


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda g, y: g * len(y), "a factor 1/N is missing"),
        (lambda g, y: g / 2, "1/2 times the true value"),
        (lambda g, y: g + 1, "off by the constant 1"),
        (lambda g, y: g * abs(g), "a wrong formula."),
    ],
)
def test_the_slip_is_named(slip, words):
    assert words in str(failure(lambda w, x, y: slip(gradient(w, x, y), y), r"\nabla E(w)", LOGISTIC, examples=50))


@pytest.mark.parametrize("library", [np, math])
def test_the_plain_softplus_overflows(library):
    error = failure(lambda z: library.log(1 + library.exp(-z)), SOFTPLUS, REAL)
    assert error.kind == "overflow"
    assert error.expected == -error.inputs["z"] > 709


def test_logaddexp_passes_in_double_and_single_precision():
    assert check_code(lambda z: np.logaddexp(0, -z), SOFTPLUS, REAL).trials > 50
    assert check_code(lambda z: np.logaddexp(np.float32(0), -np.float32(z)), SOFTPLUS, REAL).trials > 50


VARIANCE = r"\frac{1}{N} \sum_{i=1}^N \left(z_i - \frac{1}{N} \sum_{j=1}^N z_j \right)^2"


@pytest.mark.parametrize(
    ("formula", "context", "careful", "careless", "kind"),
    [
        ("e^z - 1", REAL, np.expm1, lambda z: np.exp(z) - 1, "inexact"),
        (VARIANCE, SAMPLES, np.var, lambda z: np.mean(z**2) - np.mean(z) ** 2, "inexact"),
        (r"\ln \sum_{i=1}^N e^{z_i}", SAMPLES, logsumexp, lambda z: np.log(np.exp(z).sum()), "overflow"),
        (r"\ln \frac{1}{1 + e^z}", REAL, lambda z: -np.logaddexp(0, z), lambda z: np.log(1 - expit(z)), "inexact"),
        (r"\frac{e^{z_1}}{\sum_{i=1}^N e^{z_i}}", SAMPLES, lambda z: softmax(z)[0], lambda z: z[0], "wrong"),
        (r"\min(z, 10)", REAL, lambda z: min(z, 10), lambda z: z, "wrong"),
        (r"\pi z", REAL, lambda z: np.pi * z, lambda z: 3.1416 * z, "inexact"),
        ("10^{-20} z", REAL, lambda z: z / 1e20, lambda z: -z / 1e20, "wrong"),
    ],
)
def test_careful_code_passes_and_its_careless_neighbour_does_not(formula, context, careful, careless, kind):
    assert check_code(careful, formula, context, examples=100).trials > 20
    assert failure(careless, formula, context).kind == kind


def test_an_ill_conditioned_problem_is_not_blamed_on_the_code():
    context = r"let A \in \mathbb{R}^{n \times n} be positive definite" + "\n" + r"let b \in \mathbb{R}^n"

    def solve(A, b):
        assert np.array_equal(A, A.T)
        return np.linalg.solve(A, b)

    assert check_code(solve, "A^{-1} b", context, examples=100).trials > 100


def test_the_loss_and_gradient_that_scikit_learn_trains_with_pass():
    model = LinearModelLoss(HalfBinomialLoss(), fit_intercept=False)
    assert check_code(model.loss, "E(w)", LOGISTIC, inputs=["w", "x", "y"]).trials > 200
    assert check_code(model.gradient, r"\nabla E(w)", LOGISTIC, inputs=["w", "x", "y"]).trials > 200


def test_log_loss_of_scikit_learn_is_inexact_at_large_margins():
    error = failure(lambda w, x, y: log_loss(y, expit(x @ w), labels=[0, 1]), "E(w)", LOGISTIC, examples=100)
    assert error.kind == "inexact"
    assert np.abs(error.inputs["x"] @ error.inputs["w"]).max() > 30


def test_an_update_step_with_the_gradient_as_a_function_or_as_an_array():
    def step(x, eta, grad_f, L):
        assert 0 < eta <= 1 / L
        x -= eta * grad_f(x)
        return x

    assert check_code(step, "x_{t+1}", DESCENT, examples=30).trials > 30
    inputs = ["x_t", r"\nabla f(x_t)", "eta"]
    assert check_code(lambda p, g, rate: p - rate * g, "x_{t+1}", DESCENT, inputs=inputs, examples=30).trials > 30
    error = failure(lambda x, eta, grad: x + eta * grad(x), "x_{t+1}", DESCENT, examples=10)
    assert error.kind == "wrong"
    assert "f = z ↦" in str(error)


def test_a_whole_run():
    def descend(x0, eta, grad_f, t):
        return descend(x0 - eta * grad_f(x0), eta, grad_f, t - 1) if t else x0

    assert check_code(descend, "x_t", DESCENT, examples=30, extremes=False).trials > 20


@pytest.fixture
def loss():
    theorem = Theorem("Exponential loss")
    N, w = theorem.count("N"), theorem.vector("w")
    x, lam = theorem.family("x", N), theorem.positive("lambda")
    E = theorem.define("E", w, log(sum_of(lambda i: exp(dot(w, x[i])), 1, N)) + lam / 2 * norm(w) ** 2)
    mean = sum_of(lambda i: exp(dot(w, x[i])) * x[i], 1, N) / sum_of(lambda i: exp(dot(w, x[i])), 1, N)
    return theorem, grad(E)(w), mean, lam * w


def test_expressions_and_claims_of_the_python_api(loss):
    theorem, slope, mean, pull = loss

    def code(w, x, lam):
        return softmax(x @ w) @ x + lam * w

    assert check_code(code, slope, theorem, examples=30).trials > 30
    assert check_code(code, theorem.claim("gradient", slope == mean + pull), examples=30).trials > 30
    with pytest.raises(ValueError, match="the equation itself is false"):
        check_code(code, theorem.claim("false", slope == mean - pull), examples=30)
    with pytest.raises(ValueError, match="is an erratum"):
        check_code(code, theorem.erratum("known", slope == mean))


def test_a_rate_stands_for_the_step_that_it_is_about():
    theorem = Theorem("Descent")
    L, x, t = theorem.positive("L"), theorem.sequence("x"), theorem.natural("t")
    f = theorem.function("f", smooth=L)
    theorem.recurrence(x[t + 1], x[t] - grad(f)(x[t]) / L)
    falls = theorem.claim("falls", f(x[t]) <= f(x[0]))
    assert check_code(lambda x, grad_f, L: x - grad_f(x) / L, falls, examples=20).trials > 20
    assert failure(lambda x, grad_f, L: x - grad_f(x) * L, falls, examples=20).kind == "wrong"


def test_code_that_raises_or_returns_another_shape():
    error = failure(lambda w, x, y: x[1], r"\nabla E(w)", LOGISTIC, examples=20)
    assert (error.kind, type(error.__cause__)) == ("error", IndexError)
    assert "returns the shape" in str(failure(lambda w, x, y: y, r"\nabla E(w)", LOGISTIC, examples=20))
    assert "not real numbers" in str(failure(lambda z: None, "z", REAL, examples=5))


@pytest.mark.parametrize(
    ("code", "formula", "context", "message"),
    [
        (lambda theta, x, y: 0, "E(w)", LOGISTIC, "nothing named 'theta', only N, d, w, x, y"),
        (lambda w, x: 0, "E(w)", LOGISTIC, "depends on y"),
        (abs, "q^2", REAL, "q"),
        (abs, r"z \le z^2", REAL, "no equation"),
        (abs, r"\sqrt{-1 - z^2}", REAL, "no input was found"),
    ],
)
def test_a_check_that_cannot_be_made_is_an_error_and_no_pass(code, formula, context, message):
    with pytest.raises(ValueError, match=message):
        check_code(code, formula, context, examples=10)
