"""The theorems on proximal, constrained and operator methods, each made a little too strong."""

from fractions import Fraction
from importlib import import_module

import numpy as np
import pytest

from benchmarks.pepit import composite, operators, unconstrained
from benchmarks.pepit.setting import Setting
from verify import Theorem, grad, mean, norm, prox, sqrt
from verify.kernel.evidence import Proof, Witness
from verify.search.budget import within
from verify.search.prove import find_proof
from verify.search.stress import find_witness
from verify.search.worst_case import examine


def evidence(setting, goal, **guidance):
    theorem = Theorem("Under test", setting=setting)
    theorem.claim("claim", goal, **guidance)
    return type(examine(theorem.obligations[0].claim).evidence)


NEAR_MISSES = {
    "proximal_gradient": lambda m: (m.theorem, m.gap <= m.L * m.distance / (4.1 * m.t)),
    "projected_subgradient": lambda m: (m.theorem, m.gaps <= m.first / (2 * m.eta) + 0.95 * m.t * m.eta * m.G**2 / 2),
    "frank_wolfe": lambda m: (m.theorem, m.gap <= 1.4 * m.L * m.D**2 / (m.t + 2)),
    "fista": lambda m: (m.theorem, m.gap(m.t) <= 1.99 * m.L * m.distance / (m.t**2 + 5 * m.t + 2)),
    "extragradient": lambda m: (m.theorem, m.following <= m.now - (m.gain + m.eta**2) * norm(m.F(m.x[m.t])) ** 2),
    "halpern": lambda m: (m.theorem, norm(m.residual) ** 2 <= 3.99 * norm(m.away) ** 2 / (m.t + 1) ** 2),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_is_refuted(name):
    module = import_module(f"theorems.{name}")
    assert evidence(*NEAR_MISSES[name](module), assuming=[module.t >= 1]) is Witness


def test_proximal_gradient_contracts_no_faster():
    m = import_module("theorems.proximal_gradient")
    assert evidence(m.linear, norm(m.x[1] - m.x_star) ** 2 <= (1 - m.mu / m.L) ** 3 * m.distance) is Witness


def test_the_regret_needs_its_term_in_the_diameter():
    m = import_module("theorems.online_gradient_descent")
    assert evidence(m.theorem, m.regret <= m.eta * m.G**2 * m.t / 2, assuming=[m.t >= 1]) is Witness


@pytest.mark.parametrize(
    ("state", "parameters", "worst"),
    [
        (unconstrained.silver, (10, 7), "0.184215"),
        (unconstrained.triple_momentum, (Fraction(1, 10), 1, 4), "0.238925"),
        (unconstrained.information_theoretic, (Fraction(1, 10), 1, 2), "0.376939"),
        (unconstrained.line_search, (1, Fraction(1, 10), 2), "0.448125"),
        (unconstrained.accelerated_proximal_point, (5, [Fraction(10, 11), Fraction(20, 11)], 2), "0.0329135"),
        (unconstrained.conjugate_gradient, (1, 2), "0.0618942"),
        (unconstrained.descent_with_growth, (1, Fraction(1, 5), 4), "0.192308"),
        (composite.frank_wolfe, (1, 1, 10), "0.0782896"),
        (composite.alternating, (5,), "0.038742"),
        (operators.proximal_point, (2, 10), "0.038742"),
    ],
)
def test_a_worst_case_is_decided_on_both_sides(state, parameters, worst):
    for share, kind in (("1.0001", Proof), ("0.99", Witness)):
        setting = Setting()
        measured = state(setting, *parameters)
        assert evidence(setting, measured <= Fraction(worst) * Fraction(share)) is kind


def test_nesterovs_own_sequence_as_a_recurrence(judge):
    theorem = Theorem("Roots")
    L, t = theorem.positive("L"), theorem.natural("t")
    f, x, y = theorem.function("f", convex=True, smooth=L), theorem.sequence("x"), theorem.sequence("y")
    best, weight = theorem.minimizer(f), theorem.sequence("theta", dim=1)
    theorem.assume(weight[0] == 1, y[0] == x[0])
    theorem.recurrence(weight[t + 1], (1 + sqrt(1 + 4 * weight[t] ** 2)) / 2)
    theorem.recurrence(x[t + 1], y[t] - grad(f)(y[t]) / L)
    theorem.recurrence(y[t + 1], x[t + 1] + (weight[t] - 1) / weight[t + 1] * (x[t + 1] - x[t]))
    assert judge(theorem, f(x[4]) - f(best) <= 0.046838 * L * norm(x[0] - best) ** 2).verdict == "proved"


def test_strongly_convex_and_lipschitz_contradict_each_other(judge):
    theorem = Theorem("No such function")
    mu, G = theorem.positive("mu", "G")
    f, x = theorem.function("f", strongly_convex=mu, lipschitz=G), theorem.vector("x")
    assert judge(theorem, f(x) <= f(2 * x)).verdict == "ill-posed"


def test_a_step_needs_a_convex_function(judge):
    theorem = Theorem("Not convex")
    f, x = theorem.function("f", differentiable=True), theorem.vector("x")
    assert judge(theorem, f(prox(f, 1, x)) <= f(x)).verdict == "open"


@pytest.mark.parametrize("pays", [True, False])
def test_a_step_of_sgd_is_proved_only_with_its_noise(pays):
    m = import_module("theorems.sgd")
    theorem = Theorem("Under test", setting=m.convex)
    theorem.claim("claim", m.following <= (m.now + m.eta**2 * m.G**2 if pays else m.now))
    assert (within(15_000, lambda: find_proof(theorem.obligations[0].claim, efforts=range(1))) is not None) == pays


def test_the_logistic_loss_with_a_penalty_closes_its_gap_no_faster():
    """The search has no witness with the step of a formula, so the run is made here: one sample and one weight."""
    m = import_module("theorems.logistic_lasso")
    (rate,) = [each.claim.goal for each in m.theorem.obligations if each.id.endswith(".rate")]
    assert rate is (m.gap <= m.L * m.distance / (2 * m.t))
    L, weight, start = 0.25, 0.1, -3.0
    best = np.log(1 / weight - 1)
    moved = start + 1 / (1 + np.exp(start)) / L
    step = np.sign(moved) * max(abs(moved) - weight / L, 0)
    gap = np.logaddexp(0, -step) + weight * abs(step) - np.logaddexp(0, -best) - weight * best
    assert L * (start - best) ** 2 / 40 < gap <= L * (start - best) ** 2 / 2


@pytest.mark.parametrize("name", ["penalty", "bias", "moment"])
def test_a_near_miss_on_the_logistic_loss_is_refuted(name):
    lasso, m = (import_module(f"theorems.logistic_{each}") for each in ("lasso", "sgd"))
    theorem = Theorem("Under test", setting=lasso.logistic_rates.theorem if name == "penalty" else m.theorem)
    near_misses = {
        "penalty": lasso.P(lasso.w) <= lasso.lambda_ * norm(lasso.w),
        "bias": mean(m.slope, given=[m.u[m.t]]) == grad(m.E)(m.u[m.t]) / m.N,
        "moment": mean(norm(m.slope) ** 2, given=[m.u[m.t]]) <= m.spread / 4,
    }
    theorem.claim("claim", near_misses[name])
    assert find_witness(theorem.obligations[0].claim) is not None
