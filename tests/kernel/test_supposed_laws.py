"""A law counts wherever a claim supposes it, and a law that is proved rules out no outcome."""

import pytest

from verify import terms as t
from verify.kernel.evidence import Lemma, Proof, Rejected
from verify.kernel.proof.check import check_proof
from verify.terms import Expectation as E
from verify.terms import rel

X, Y = (t.Sym(name, nature="random") for name in "XY")
a, k, n = t.Sym("a"), t.Sym("k", kind="integer"), t.Sym("n", kind="count")
W = t.Family("W", t.SCALAR, 1, n, "random")
EVIDENT = Proof("evident")


def drawn(subject, name, *parameters):
    return t.Distributed(subject, t.Law(name, tuple(map(t.term, parameters))))


def is_proved(hypotheses, goal, proof=EVIDENT, lemma=None):
    try:
        check_proof(t.Claim(hypotheses, goal), proof, lemma and {"L": lemma}, {"L": ()})
    except Rejected:
        return False
    return True


def by_lemma(*bindings):
    return Proof("use", (Lemma("L", bindings),), (EVIDENT,))


@pytest.mark.parametrize(
    ("value", "supposing"),
    [
        (X, lambda goal: ((), t.Implies(drawn(X, "Exponential", 1), goal))),
        (X, lambda goal: ((t.Implies(rel(Y, ">", 0), drawn(X, "Exponential", 1)), rel(Y, ">", 0)), goal)),
        (X, lambda goal: ((drawn(X, "Exponential", t.Pow(a, t.ONE / 3)),), goal)),
        (W[1], lambda goal: ((), t.Implies(t.Every(k, t.ONE, n, drawn(W[k], "Exponential", 1)), goal))),
    ],
    ids=["premise", "at one outcome", "odd root", "family"],
)
def test_a_mean_under_a_law_that_is_not_a_plain_hypothesis_is_shown_to_exist(value, supposing):
    assert not is_proved(*supposing(rel(E(t.Func("exp", value**2)), ">", 0)))
    assert is_proved(*supposing(rel(E(value**2 + 1), ">", 0)))


def test_a_lemma_does_not_pass_on_a_convergence_that_it_was_granted():
    law, heavy = drawn(X, "Exponential", 1), t.Func("exp", 2 * X)
    assert not is_proved((law,), rel(E(heavy), ">", 0), by_lemma((Y, heavy)), t.Claim((), t.Converges(E(Y))))


def test_a_law_whose_support_is_left_with_probability_zero_is_proved_but_not_used():
    laplace, folded = drawn(X, "Laplace", 0, 1), drawn(t.Norm(X), "Exponential", 1)
    never_zero = rel(t.Norm(X), ">", 0)
    assert is_proved((laplace,), folded)
    assert not is_proved((laplace,), drawn(t.Norm(X), "Exponential", 2))
    assert not is_proved((laplace,), never_zero, Proof("have", (folded,), (EVIDENT, EVIDENT)))
    assert not is_proved((laplace,), never_zero, by_lemma(), t.Claim((laplace,), folded))


@pytest.mark.parametrize(
    ("name", "total"), [("Exponential", drawn(X + Y, "Gamma", 2, 1)), ("Poisson", drawn(X + Y, "Poisson", 2))]
)
def test_a_law_whose_support_is_never_left_is_used(name, total):
    hypotheses = (drawn(X, name, 1), drawn(Y, name, 1), t.Independent((X, Y)))
    assert is_proved(hypotheses, total, Proof("have", (total,), (EVIDENT, EVIDENT)))
    assert is_proved(hypotheses, total, by_lemma(), t.Claim(hypotheses, total))


def test_a_discrete_law_that_is_proved_rules_out_no_value_of_mass_zero():
    """A lemma that did could be applied to the indicator of X = a, for every a."""
    never, doubled, small = drawn(Y, "Bernoulli", 0), drawn(2 * Y, "Bernoulli", 0), rel(2 * Y, "<=", 1)
    assert is_proved((never,), doubled)
    assert not is_proved((never,), small, Proof("have", (doubled,), (EVIDENT, EVIDENT)))
    assert not is_proved((never,), small, by_lemma(), t.Claim((never,), doubled))


@pytest.mark.parametrize(
    ("law", "image"),
    [
        (drawn(X, "Bernoulli", a), drawn(1 - X, "Bernoulli", 1 - a)),
        (drawn(X, "Bernoulli", a), drawn(X**2, "Bernoulli", a)),
    ],
)
def test_a_discrete_law_whose_support_is_never_left_is_used(law, image):
    assert is_proved((law,), image, Proof("have", (image,), (EVIDENT, EVIDENT)))
    assert is_proved((law,), image, by_lemma(), t.Claim((law,), image))
