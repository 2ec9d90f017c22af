"""The theorems of probability, each short of a hypothesis or a little too strong."""

from theorems import bias_variance as bv
from theorems import divergences as kl
from theorems import least_squares_estimate as ls
from theorems import sample_likelihood as sl
from verify import Theorem, cases, covariance, inverse, log, mean, probability, product_of


def test_a_prediction_that_has_seen_the_noise_breaks_the_decomposition(judge):
    parts = bv.bias**2 + covariance(bv.prediction) + covariance(bv.noise)
    assert judge(bv.theorem, bv.error == parts, assuming=bv.unseen).verdict == "proved"
    assert judge(bv.theorem, bv.error == parts).verdict == "refuted"


def test_least_squares_is_biased_by_noise_with_a_mean(judge):
    assert judge(ls.theorem, mean(ls.estimate) == ls.beta).verdict == "refuted"


def test_the_covariance_of_least_squares_has_the_variance_and_not_its_root(judge):
    goal = covariance(ls.estimate) == ls.sigma * inverse(ls.gram)
    assert judge(ls.theorem, goal, assuming=[ls.white]).verdict == "refuted"


def test_the_lower_bound_is_not_the_evidence(judge):
    assert judge(kl.theorem, log(kl.p(kl.x)) >= kl.bound).verdict == "proved"
    assert judge(kl.theorem, log(kl.p(kl.x)) <= kl.bound).verdict == "refuted"


def test_a_divergence_may_be_zero_and_needs_its_constant(judge):
    assert judge(kl.gaussians, kl.between > 0).verdict == "refuted"
    without = log(kl.sigma / kl.s) + (kl.s**2 + (kl.m - kl.mu) ** 2) / (2 * kl.sigma**2)
    assert judge(kl.gaussians, kl.between == without).verdict == "refuted"


def test_dependent_samples_do_not_factor(judge):
    setting = Theorem("Dependent")
    N = setting.count("N")
    drawn = setting.sample("Z", N)
    joint = mean(product_of(lambda i: cases((drawn[i] > 0, 1), (drawn[i] <= 0, 0)), 1, N))
    assert judge(setting, joint == product_of(lambda i: probability(drawn[i] > 0), 1, N)).verdict == "refuted"


def test_the_model_does_not_beat_the_truth(judge):
    assert judge(sl.theorem, sl.of_model >= sl.of_truth).verdict == "refuted"
