"""Theorems are found by their form, so these are written here, under names that the tool has never seen."""

import math

import numpy as np
import pytest

from verify import Theorem, grad, min_of, norm
from verify.apps.data.dataset import from_arrays
from verify.apps.data.descent import descend
from verify.apps.data.guarantees import guarantees
from verify.apps.data.loss import Loss, minimum


def held(theorem, ridge=1.0, minimiser=True):
    loss = Loss(from_arrays([-1, 0, 1, 2, 3], [0, 1, 0, 1, 1]).signed, ridge)
    best = minimum(loss) if minimiser else None
    run = descend(loss, best, 1e-6, 500, lambda stage: None)
    return loss, {each.id.split(".")[1]: each for each in guarantees(theorem.obligations, run, best, 1e-6)}


@pytest.fixture
def rates():
    theorem = Theorem("Rates")
    m, M = theorem.positive("m", "M")
    g = theorem.function("g", strongly_convex=m, smooth=M)
    best, z, k = theorem.minimizer(g, "p"), theorem.sequence("z"), theorem.natural("k")
    theorem.recurrence(z[k + 1], z[k] - (1 / M) * grad(g)(z[k]))
    distance, start = norm(z[k] - best) ** 2, norm(z[0] - best) ** 2
    theorem.claim("linear", distance <= (1 - m / M) ** k * start)
    theorem.claim("too_fast", distance <= (1 - m / M) ** (20 * k) * start)
    theorem.claim("least_gradient", min_of(lambda j: norm(grad(g)(z[j])) ** 2, 0, k) <= M**2 * start / (k + 1))
    theorem.erratum("mistake", distance <= 0)
    return theorem


def test_a_rate_promises_its_steps_and_the_run_needs_fewer(rates):
    loss, found = held(rates)
    linear = found["linear"]
    assert linear.applies
    assert linear.broken_at is None
    assert linear.promised_steps == math.ceil(math.log(1e-6) / math.log(1 - 1 / loss.smoothness))
    assert 0 < linear.observed_steps < linear.promised_steps
    assert np.all(np.array(linear.plot.left) <= linear.plot.right)
    assert found["least_gradient"].broken_at is None
    assert found["least_gradient"].checked == linear.checked


def test_a_false_bound_is_broken_by_the_run_and_an_erratum_is_not_tried(rates):
    _, found = held(rates)
    assert found["too_fast"].broken_at == 1
    assert "mistake" not in found


def test_each_failing_hypothesis_is_named_with_its_remedy(rates):
    _, found = held(rates, ridge=0.0, minimiser=False)
    convexity, existence = found["linear"].unmet
    assert convexity.hypothesis.property == "strongly convex"
    assert "--ridge" in convexity.why
    assert "separated" in existence.why


def test_a_step_size_is_set_to_one_over_L_and_its_conditions_are_checked():
    theorem = Theorem("Steps")
    M, h = theorem.positive("M", "h")
    g, p = theorem.function("g", smooth=M), theorem.vector("p")
    after, slope = g(p - h * grad(g)(p)), norm(grad(g)(p)) ** 2
    theorem.claim("descent", after <= g(p) - h * (1 - M * h / 2) * slope)
    theorem.claim("greedy", after <= g(p) - h * slope)
    theorem.claim("short", after <= g(p), assuming=[h < 1 / (2 * M)])
    _, found = held(theorem)
    assert (found["descent"].broken_at, found["greedy"].broken_at) == (None, 0)
    assert not found["short"].applies


def test_another_method_is_left_out():
    theorem = Theorem("Half steps")
    M = theorem.positive("M")
    g, z, k = theorem.function("g", smooth=M), theorem.sequence("z"), theorem.natural("k")
    theorem.recurrence(z[k + 1], z[k] - grad(g)(z[k]) / (2 * M))
    theorem.claim("falls", g(z[k + 1]) <= g(z[k]))
    assert held(theorem)[1] == {}
