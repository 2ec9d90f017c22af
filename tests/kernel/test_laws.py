"""Means under named laws, and the laws of formulas in their values."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import stats
from scipy.integrate import quad

from tests.kernel.test_chance import HALF, THIRD, THREE, TWO, exp, is_evident, number
from verify import terms as t
from verify.kernel.evidence import Fact, Model, Proof, Rejected, Witness
from verify.kernel.meaning.context import Context
from verify.kernel.proof.witness import check_witness
from verify.kernel.theory.probability.growth import takes_existence
from verify.kernel.theory.probability.laws import density
from verify.terms import Expectation as E
from verify.terms import rel

X, Y = (t.Sym(name, nature="random") for name in "XY")
x, a, b = t.Sym("x"), t.Sym("a"), t.Sym("b")
i, j, n = t.Sym("i", kind="integer"), t.Sym("j", kind="integer"), t.Sym("n", kind="count")
PLAIN = Model((t.ONE,), (), (), (), t.ONE)


def log(u):
    return t.Func("log", u)


def law(name, *parameters):
    return t.Law(name, tuple(map(t.term, parameters)))


def total(index, body):
    return t.Fold("sum", index, t.ONE, n, body)


GAMMA = law("Gamma", THREE / 2, 2), stats.gamma(1.5, scale=0.5)
BETA = law("Beta", THREE / 2, THREE), stats.beta(1.5, 3)
EXPONENTIAL = law("Exponential", 3), stats.expon(scale=1 / 3)


@pytest.mark.parametrize(
    ("peers", "body", "function"),
    [
        (GAMMA, log(x), np.log),
        (GAMMA, x * log(x), lambda z: z * np.log(z)),
        (GAMMA, 1 / x, lambda z: 1 / z),
        (GAMMA, x**THIRD * exp(x) * log(3 * x), lambda z: z ** (1 / 3) * np.exp(z) * np.log(3 * z)),
        (BETA, x * log(x), lambda z: z * np.log(z)),
        (BETA, log(x / (1 - x)), lambda z: np.log(z / (1 - z))),
        (BETA, x / (1 - x), lambda z: z / (1 - z)),
        (BETA, log(1 - x) / (x - 1), lambda z: np.log(1 - z) / (z - 1)),
        (EXPONENTIAL, t.Func("sqrt", x), np.sqrt),
    ],
)
def test_a_logarithmic_or_fractional_moment_agrees_with_quadrature(peers, body, function):
    named, peer = peers
    wanted = peer.expect(function, ub=min(peer.support()[1], 60))
    assert number(t.Average(x, named, body)) == pytest.approx(wanted, rel=1e-6)


@pytest.mark.parametrize(
    ("named", "body"),
    [
        (EXPONENTIAL[0], 1 / x),
        (GAMMA[0], log(x) / x**2),
        (GAMMA[0], exp(2 * x) * log(x)),
        (BETA[0], 1 / (1 - x) ** 3),
        (law("Gamma", a, b), 1 / x),
    ],
)
def test_a_moment_that_may_be_infinite_has_no_closed_form(named, body):
    mean = t.Average(x, named, body)
    assert not is_evident(t.Converges(mean), rel(a, ">", 0), rel(b, ">", 0))


def test_the_index_of_a_law_is_kept_apart_from_that_of_a_sum_under_its_mean():
    w, m = (t.Family(name, t.SCALAR, 1, n) for name in "wm")
    mean = total(i, t.Average(x, law("Normal", m[i], 1), total(j, exp(w[j] * x))))
    assert is_evident(rel(mean, "=", total(i, total(j, exp(w[j] * m[i] + w[j] ** 2 / 2)))))
    assert not is_evident(rel(mean, "=", n * total(j, exp(w[j] * m[j] + w[j] ** 2 / 2))))


def test_a_model_does_not_give_a_count_a_law_that_may_be_zero():
    def refute(value):
        claim = t.Claim((t.Distributed(value, law("Bernoulli", HALF)),), rel(E(value), ">=", 1))
        return check_witness(claim, Witness((), model=PLAIN))

    assert refute(X.replace(kind="natural")).verdict == "refuted"
    with pytest.raises(Rejected, match="kind"):
        refute(X.replace(kind="count"))


def test_a_random_exponent_may_jump_at_the_one_point_of_a_witness():
    def refute(base):
        claim = t.Claim((t.Distributed(X, law("Normal", 0, 1)),), rel(base ** (X**2 + 1 - t.Func("cos", X)), "=", 0))
        return check_witness(claim, Witness(((t.Sym(r"X(\omega)"), t.ZERO),), model=PLAIN))

    assert refute(TWO).verdict == "refuted"
    with pytest.raises(Rejected, match="one point"):
        refute(t.ZERO)


def test_existence_is_taken_wherever_a_value_has_no_law():
    named = t.Claim((t.Distributed(X, law("Exponential", 1)),), rel(E(X), ">", 0))
    assert not takes_existence(named)
    assert takes_existence(named.replace(hypotheses=(*named.hypotheses, t.Surely(rel(X, "=", log(Y))))))
    assert takes_existence(named, Proof("use", (Fact("positive mean", (E(Y**2),)),)))


SAMPLE = t.Family("Z", t.SCALAR, 1, n, "random")
EACH_NORMAL = t.Every(i, t.ONE, n, t.Distributed(SAMPLE[i], law("Normal", a, 2)))
V, A = t.Sym("V", (n, 1), nature="random"), t.Sym("A", (n, n))
SPREAD = t.Sym("S", (n, n))
VECTOR = t.Distributed(V, t.Law("Normal", (t.zero((n, 1)), SPREAD)))


def both(one, other, *, independent=True):
    return t.Distributed(X, one), t.Distributed(Y, other), *[t.Independent((X, Y))] * independent


@pytest.mark.parametrize(
    ("hypotheses", "subject", "named", "holds"),
    [
        (both(law("Normal", a, 1), law("Normal", 1, 2)), X - 2 * Y + b, law("Normal", a - 2 + b, 9), True),
        (both(law("Normal", a, 1), law("Normal", 1, 2)), X - 2 * Y + b, law("Normal", a - 2 + b, 5), False),
        (both(law("Normal", 0, 1), law("Normal", 0, 1), independent=False), X + Y, law("Normal", 0, 2), False),
        (both(law("Normal", 0, 1), law("Normal", 0, 1)), X * Y, law("Normal", 0, 1), False),
        (both(law("Normal", 0, 1), law("Normal", 0, 1)), X**2, law("Normal", 1, 2), False),
        (both(law("Normal", 0, 1), law("Laplace", 0, 1)), X + Y, law("Normal", 0, 3), False),
        (both(law("Normal", 0, 1), law("Normal", 0, 1)), X - X, law("Normal", 0, 0), False),
        (both(law("Poisson", 1), law("Poisson", 2)), X + Y, law("Poisson", 3), True),
        (both(law("Poisson", 1), law("Poisson", 2)), X + Y, law("Normal", 3, 3), False),
        (both(law("Poisson", 1), law("Poisson", 2)), 2 * X, law("Poisson", 2), False),
        (both(law("Exponential", 2), law("Gamma", 3, 2)), X + Y, law("Gamma", 4, 2), True),
        (both(law("Exponential", 2), law("Gamma", 3, 1)), X + Y, law("Gamma", 4, 2), False),
        (both(law("Exponential", 2), law("Gamma", 3, 1)), -X, law("Exponential", 2), False),
        (both(law("Bernoulli", THIRD), law("Binomial", 2, THIRD)), X + Y, law("Binomial", 3, THIRD), True),
        (both(law("Uniform", 0, 1), law("Uniform", 0, 1)), 1 - 2 * X, law("Uniform", -1, 1), True),
        (both(law("Uniform", 0, 1), law("Uniform", 0, 1)), X + Y, law("Uniform", 0, 2), False),
        ((EACH_NORMAL, t.Sample(SAMPLE, "any")), total(j, SAMPLE[j]) / n, law("Normal", a, 2 / n), True),
        ((EACH_NORMAL,), total(j, SAMPLE[j]) / n, law("Normal", a, 2 / n), False),
        ((VECTOR, t.Is(SPREAD, "positive definite")), 2 * V, t.Law("Normal", (t.zero((n, 1)), 4 * SPREAD)), True),
        ((VECTOR, t.Is(SPREAD, "positive definite")), A * V, t.Law("Normal", (t.zero((n, 1)), SPREAD)), False),
    ],
)
def test_the_law_of_a_formula(hypotheses, subject, named, holds):
    stated = t.Distributed(subject, named)
    context = Context(hypotheses)
    may_lack_a_value = subject.is_scalar and bool(context.missing(stated))
    assert (bool(context.evident(stated)) and not may_lack_a_value) == holds


NORMAL, LAPLACE = (law("Normal", 1, 4), stats.norm(1, 2)), (law("Laplace", 1, 2), stats.laplace(1, 2))
UNIFORM = law("Uniform", 1, 3), stats.uniform(1, 2)
POISSON, BINOMIAL = (law("Poisson", 2), stats.poisson(2)), (law("Binomial", 3, THIRD), stats.binom(3, 1 / 3))


def where(left, op, right):
    return t.indicator(rel(left, op, right))


@pytest.mark.parametrize(
    ("peers", "body", "function"),
    [
        (NORMAL, t.Norm(x - 1) * x**2, lambda z: abs(z - 1) * z**2),
        (NORMAL, x * where(2 - 2 * x, ">", 0), lambda z: z * (z < 1)),
        (LAPLACE, t.Norm(x + 1), lambda z: abs(z + 1)),
        (LAPLACE, x * where(x, ">", 0) * where(x, "<=", 3), lambda z: z * (z > 0) * (z <= 3)),
        (EXPONENTIAL, x**2 * where(x, ">=", HALF), lambda z: z**2 * (z >= 0.5)),
        (EXPONENTIAL, x * where(x, ">", -1), lambda z: z),
        (UNIFORM, x * where(x, ">", 2), lambda z: z * (z > 2)),
        (UNIFORM, x * where(x, ">", 4), lambda z: 0 * z),
        (UNIFORM, log(x - 1), lambda z: np.log(z - 1)),
        (POISSON, x * where(x, ">", THREE / 2), lambda z: z * (z > 1.5)),
        (POISSON, t.Norm(x - 2), lambda z: abs(z - 2)),
        (POISSON, where(2 * x, "=", 1), lambda z: 0 * z),
        (POISSON, where(t.Norm(x - 2), "=", 0), lambda z: z == 2),
        (BINOMIAL, where(x, "=", 2), lambda z: z == 2),
        (BINOMIAL, x * where(x, "<=", 5), lambda z: z),
    ],
)
def test_a_mean_with_jumps_or_kinks_agrees_with_its_peer(peers, body, function):
    named, peer = peers
    low, high = np.clip(peer.support(), -60, 60)
    pieces = [low, *(each for each in (-1, 0, 0.5, 1, 2, 3) if low < each < high), high]
    is_discrete = hasattr(peer, "pmf")
    parts = [(low, high)] if is_discrete else pairwise(pieces)
    wanted = sum(peer.expect(function, lb=start, ub=end) for start, end in parts)
    assert number(t.Average(x, named, body)) == pytest.approx(wanted, rel=1e-6, abs=1e-9)


def test_a_normal_law_with_one_variance_has_the_density_of_its_peer():
    point, centre = (t.Matrix(((t.term(u),), (t.term(v),))) for u, v in ((1, 2), (0, 1)))
    named = t.Law("Normal", (centre, THREE * t.Identity((2, 2))))
    assert number(density(point, named)) == pytest.approx(stats.multivariate_normal([0, 1], 3).pdf([1, 2]))


@pytest.mark.parametrize(
    ("upper", "body", "function"),
    [
        (None, x**HALF * log(x) * exp(-3 * x), lambda z: z**0.5 * np.log(z) * np.exp(-3 * z)),
        (t.ONE, x**HALF * log(1 - x), lambda z: z**0.5 * np.log(1 - z)),
        (t.ONE, log(x), np.log),
        (None, log(x), None),
        (None, log(x) * exp(-x) / x, None),
        (t.ONE, log(x) / x, None),
    ],
)
def test_an_integral_with_a_logarithm_has_a_closed_form_only_if_it_converges(upper, body, function):
    integral = t.Integral(x, t.ZERO, upper, body)
    assert bool(is_evident(t.Converges(integral))) == (function is not None)
    if function is not None:
        assert number(integral) == pytest.approx(quad(function, 0, 1 if upper else np.inf)[0])


def test_a_hypothesis_may_hold_a_mean_under_a_law_that_is_tilted():
    f = t.Function("f", t.SCALAR)
    mean = t.Average(x, EXPONENTIAL[0], f(x))
    assert is_evident(rel(2 * mean, ">", 0), rel(mean, ">", 0))
    assert not is_evident(rel(2 * mean, ">", 1), rel(mean, ">", 0))
