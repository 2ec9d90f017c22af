"""The bundled theorems, each made a little too strong or short of a hypothesis, beside the true statement."""

import pytest

from theorems import signed_labels
from verify import Theorem, belongs, for_all, grad, implies, maximum, min_of, norm, sqrt


def setting(**classes):
    """The constants are named by strings: strongly_convex="mu"."""
    theorem = Theorem("A class")
    mu, L = theorem.positive("mu", "L")
    f = theorem.function("f", **{name: {"mu": mu, "L": L}.get(value, value) for name, value in classes.items()})
    return theorem, f, mu, L, theorem.vector("x"), theorem.minimizer(f)


@pytest.mark.parametrize(
    ("step", "power", "verdict"), [(1, 1, "proved"), (1, 2, "proved"), (1, 3, "refuted"), (3, 1, "refuted")]
)
def test_contraction(judge, step, power, verdict):
    theorem, f, mu, L, x, best = setting(strongly_convex="mu", smooth="L")
    goal = norm(x - step / L * grad(f)(x) - best) ** 2 <= (1 - mu / L) ** power * norm(x - best) ** 2
    assert judge(theorem, goal).verdict == verdict


def test_contraction_needs_strong_convexity(judge):
    theorem, f, mu, L, x, best = setting(convex=True, smooth="L")
    after, before = norm(x - grad(f)(x) / L - best) ** 2, norm(x - best) ** 2
    assert judge(theorem, after <= before).verdict == "proved"
    assert judge(theorem, after <= (1 - mu / L) * before, assuming=[mu <= L]).verdict == "refuted"


@pytest.mark.parametrize(("share", "verdict"), [(0.5, "proved"), (0.5001, "refuted"), (1, "refuted")])
def test_decrease(judge, share, verdict):
    theorem, f, _, L, x, _ = setting(smooth="L")
    g = grad(f)(x)
    assert judge(theorem, f(x - g / L) <= f(x) - share * norm(g) ** 2 / L).verdict == verdict


def test_local_is_global_needs_convexity(judge):
    theorem = Theorem("Any function")
    f, r = theorem.function("f"), theorem.positive("r")
    x, y, z = theorem.vector("x", "y", "z")
    local = for_all(z, implies(norm(z - x) < r, f(x) <= f(z)))
    assert judge(theorem, f(x) <= f(y), assuming=[local]).verdict == "refuted"


@pytest.mark.parametrize(("shape", "verdict"), [("convex", "proved"), ("concave", "refuted")])
def test_the_shape_of_the_loss(judge, shape, verdict):
    assert judge(signed_labels.model, belongs(signed_labels.E, **{shape: True})).verdict == verdict


@pytest.mark.parametrize(("share", "verdict"), [(2, "proved"), (2.001, "refuted")])
def test_polyak_lojasiewicz(judge, share, verdict):
    theorem, f, mu, _, x, best = setting(differentiable=True, strongly_convex="mu")
    assert judge(theorem, norm(grad(f)(x)) ** 2 >= share * mu * (f(x) - f(best))).verdict == verdict


def test_the_gap_contracts_by_no_less_than_the_larger_factor(judge):
    theorem, f, mu, L, x, best = setting(strongly_convex="mu", smooth="L")
    eta = theorem.positive("eta")
    after, gap = f(x - eta * grad(f)(x)) - f(best), f(x) - f(best)
    for factor in ((1 - eta * mu) ** 2, (1 - eta * L) ** 2, 0.999 * maximum((1 - eta * mu) ** 2, (1 - eta * L) ** 2)):
        assert judge(theorem, after <= factor * gap, assuming=[eta <= 2 / L]).verdict == "refuted"


def descent(theorem, f, step):
    x, t = theorem.sequence("z"), theorem.natural("t")
    theorem.recurrence(x[t + 1], x[t] - step * grad(f)(x[t]))
    return x, t


NEAR = pytest.mark.parametrize(("share", "verdict"), [(1, "proved"), (0.99999, "refuted")])


@NEAR
def test_five_steps_on_a_convex_function(judge, share, verdict):
    theorem, f, _, L, _, best = setting(convex=True, smooth="L")
    x, _ = descent(theorem, f, 1 / L)
    assert judge(theorem, f(x[5]) - f(best) <= share * L / 22 * norm(x[0] - best) ** 2).verdict == verdict


@NEAR
def test_the_least_gradient_without_convexity(judge, share, verdict):
    theorem = Theorem("Smooth")
    L = theorem.positive("L")
    f = theorem.function("f", smooth=L)
    x, _ = descent(theorem, f, 1 / L)
    least = min_of(lambda k: norm(grad(f)(x[k])) ** 2, 0, 3)
    assert judge(theorem, least <= share * 4 * L * (f(x[0]) - f(x[3])) / 9).verdict == verdict


@NEAR
def test_subgradient_steps(judge, share, verdict):
    theorem, f, R, G, _, best = setting(convex=True, lipschitz="L")
    x, _ = descent(theorem, f, R / (G * sqrt(4)))
    least = min_of(lambda k: f(x[k]) - f(best), 0, 3)
    assert judge(theorem, least <= share * G * R / 2, assuming=[norm(x[0] - best) <= R]).verdict == verdict


@pytest.mark.parametrize(("power", "verdict"), [(1, "proved"), (2, "refuted")])
def test_a_rate_for_every_step(judge, power, verdict):
    theorem, f, _, L, _, best = setting(convex=True, smooth="L")
    x, t = descent(theorem, f, 1 / L)
    goal = f(x[t]) - f(best) <= L * norm(x[0] - best) ** 2 / (2 * t**power)
    assert judge(theorem, goal, assuming=[t >= 1]).verdict == verdict


def test_nesterovs_method_is_no_faster_than_one_over_t_squared(judge):
    from theorems.nesterov_fixed_steps import L, R, f, t, theorem, x, x_star

    assert judge(theorem, f(x[t]) - f(x_star) <= 2 * L * R**2 / t**3, assuming=[t >= 1]).verdict == "refuted"


@NEAR
def test_one_long_step(judge, share, verdict):
    theorem, f, _, L, x, best = setting(convex=True, smooth="L")
    goal = f(x - 1.5 / L * grad(f)(x)) - f(best) <= share * L * norm(x - best) ** 2 / 8
    assert judge(theorem, goal).verdict == verdict


@NEAR
def test_the_distance_at_any_step(judge, share, verdict):
    theorem, f, mu, L, x, best = setting(strongly_convex="mu", smooth="L")
    eta = theorem.positive("eta")
    factor = share * maximum((1 - eta * mu) ** 2, (1 - eta * L) ** 2)
    goal = norm(x - eta * grad(f)(x) - best) ** 2 <= factor * norm(x - best) ** 2
    assert judge(theorem, goal, assuming=[eta <= 2 / L]).verdict == verdict


@NEAR
def test_three_steps_of_nesterovs_method(judge, share, verdict):
    from theorems.nesterov_fixed_steps import L, R, f, theorem, x, x_star

    assert judge(theorem, f(x[3]) - f(x_star) <= share * L * R**2 / 15).verdict == verdict


@pytest.mark.parametrize(("bound", "verdict"), [(20, "refuted"), (100, "proved")])
def test_how_far_the_heavy_ball_strays(judge, bound, verdict):
    from theorems.heavy_ball import R, theorem, x, x_star

    assert judge(theorem, norm(x[10] - x_star) ** 2 <= bound * R**2).verdict == verdict
