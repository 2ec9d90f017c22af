"""The authoring API: what it refuses, and what a claim is taken to say."""

import pytest

from verify import ShapeError, Theorem, dot, every, grad, log, norm, product_of, sum_of


@pytest.fixture
def theorem():
    return Theorem("Under test")


def test_shapes_are_checked_where_they_are_written(theorem):
    x, short, a = theorem.vector("x"), theorem.vector("y", dim=2), theorem.real("a")
    for mistake in (lambda: x + a, lambda: x * x, lambda: dot(x, short), lambda: a / x, lambda: x <= x + short):
        with pytest.raises(ShapeError):
            mistake()


def test_a_statement_has_no_truth_value(theorem):
    a = theorem.real("a")
    with pytest.raises(TypeError, match="two statements"):
        assert 0 < a < 1


def test_a_name_is_used_once(theorem):
    a = theorem.real("a")
    theorem.claim("same", a == a + 0)
    with pytest.raises(ValueError, match="same"):
        theorem.claim("same", a == a * 1)


def test_a_claim_has_only_the_hypotheses_before_it(theorem):
    a = theorem.real("a")
    theorem.claim("early", a >= 0)
    theorem.assume(a > 1)
    theorem.claim("late", a >= 0)
    assert [len(each.claim.hypotheses) for each in theorem.obligations] == [0, 1]


def test_a_float_is_its_decimal(theorem, judge):
    a = theorem.real("a")
    assert judge(theorem, 0.1 * a + 0.2 * a == 0.3 * a).verdict == "proved"


def test_contradictory_hypotheses_give_no_free_proof(theorem, judge):
    a = theorem.real("a")
    assert judge(theorem, a == 5, assuming=[a > 1, a < 0]).verdict == "ill-posed"


def test_a_false_step_does_not_help(theorem, judge):
    a = theorem.real("a")
    assert judge(theorem, a**2 >= 1, steps=[a >= 1]).verdict == "refuted"


def test_a_side_condition_must_follow_from_the_hypotheses(theorem, judge):
    a = theorem.real("a")
    assert judge(theorem, log(a**2) == 2 * log(a)).verdict == "ill-posed"
    assert judge(theorem, log(a**2) == 2 * log(a), assuming=[a > 0]).verdict == "proved"


@pytest.mark.parametrize(("weight", "verdict"), [(1, "proved"), (2, "refuted")])
def test_a_point_between_two_is_below_the_chord(theorem, judge, weight, verdict):
    f, c = theorem.function("f", convex=True), theorem.positive("c")
    x, y = theorem.vector("x", "y")
    goal = f(c * x + (1 - c) * y) <= c * f(x) + (1 - c) * f(y)
    assert judge(theorem, goal, assuming=[c <= weight]).verdict == verdict


@pytest.mark.parametrize(("power", "verdict"), [(3, "proved"), (2, "refuted")])
def test_products_with_equal_factors(theorem, judge, power, verdict):
    N = theorem.count("N")
    y = theorem.family("y", N, among=[-1, 1])
    goal = product_of(lambda i: y[i] ** power, 1, N) == product_of(lambda i: y[i], 1, N)
    assert judge(theorem, goal).verdict == verdict


@pytest.mark.parametrize(("share", "verdict"), [(1, "proved"), (0.9, "refuted")])
def test_what_holds_for_any_vector_holds_for_a_long_gradient(theorem, judge, share, verdict):
    N, w, v = theorem.count("N"), theorem.vector("w"), theorem.vector("v")
    x = theorem.family("x", N)
    g = grad(theorem.define("E", w, sum_of(lambda i: log(1 + dot(w, x[i]) ** 2), 1, N)))(w)
    assert judge(theorem, dot(g, v) <= share * norm(g), assuming=[norm(v) == 1]).verdict == verdict


def test_trials_count_only_those_that_met_the_hypotheses(theorem, judge):
    N = theorem.count("N")
    p = theorem.family("p", N, dim=1)
    result = judge(theorem, sum_of(lambda i: p[i], 1, N) >= N, assuming=[every(lambda i: p[i] >= 1, 1, N)], examples=64)
    assert (result.verdict, result.trials) == ("proved", 64)
    assert result.closest >= 0
