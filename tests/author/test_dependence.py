"""What the hypotheses tie together: an iterate and its step size, or a dimension and the vectors in it."""

from verify import Theorem, belongs, derivative, dot, for_all, integral, law, mean, norm, tends_to


def descent():
    setting = Theorem("An iterate depends on its step size")
    t, eta, x = setting.natural("t"), setting.real("eta"), setting.sequence("x", dim=1)
    setting.recurrence(x[t + 1], x[t] - eta * x[t])
    return setting, t, eta, x


def test_an_iterate_is_differentiated_through_its_recurrence(judge):
    setting, _, eta, x = descent()
    assert judge(setting, derivative(x[2], eta) == -2 * (1 - eta) * x[0]).verdict == "proved"
    assert judge(setting, derivative(x[2], eta) == 0).verdict == "refuted"
    assert judge(setting, belongs(setting.define("g", eta, x[3]), convex=True)).verdict == "refuted"


def test_a_dependence_that_cannot_be_written_out_is_open(judge):
    setting, t, eta, x = descent()
    a, b, c = setting.real("a", "b", "c")
    best = setting.minimizer(setting.define("h", c, (c - eta) ** 2), "m")
    setting.assume(a == eta**2, b**2 + eta**2 == 1)
    for moving in (x[t], a * eta, b, best):
        result = judge(setting, derivative(moving, eta) == 0)
        assert (result.verdict, "depends on η" in result.reason) == ("open", True)


def test_equations_need_not_be_solved_for_what_they_determine(judge):
    setting = Theorem("Implicit")
    eta, z, a, b, c = setting.real("eta", "z", "a", "b", "c")
    f, x = setting.function("f", dim=1), setting.sequence("x", dim=1)
    for hypotheses, moving in [
        ([for_all(z, f(z) == eta * z)], f(1)),
        ([2 * a == eta], a),
        ([b + c == eta, b - c == 0], b),
        ([x[1] - x[0] == -eta * x[0]], x[1]),
    ]:
        assert judge(setting, derivative(moving + eta, eta) == 1, assuming=hypotheses).verdict == "open"


def test_an_integral_or_a_limit_does_not_hold_fixed_what_depends_on_its_variable(judge):
    setting, t, eta, x = descent()
    y, w, a = setting.real("y", "w", "a")
    setting.assume(y == 2 * eta, w == 1 / (t + 1))
    for goal in (integral(y, eta, 0, 1) == y, integral(y, eta, 0, 1) == 1, tends_to(w, w, t), tends_to(w, 0, t)):
        assert "depends on" in judge(setting, goal).reason
    for goal in (
        2 * integral(x[1], eta, 0, 1) == x[0],
        integral(y, a, 0, 1) == y,
        2 * integral(eta, eta, 0, y) == y**2,
    ):
        assert judge(setting, goal).verdict == "proved"


def test_a_bound_symbol_of_a_hypothesis_ties_nothing(judge):
    setting = Theorem("The same name")
    z, f = setting.real("z"), setting.function("f", dim=1)
    assert "depends on" not in judge(setting, integral(f(z), z, 0, 1) == 1, assuming=[for_all(z, f(z) == 1)]).reason


def test_a_mean_is_not_held_fixed_while_its_law_moves(judge):
    setting = Theorem("A law that moves")
    mu, a = setting.real("mu", "a")
    X = setting.random("X", law("Normal", mu, 1))
    Y, Z = setting.random("Y", law("Normal", X, 1)), setting.random("Z")
    for value, known in ((X, []), (Y, []), (Z, [2 * X == Z])):
        for goal in (derivative(mean(value), mu) == 0, integral(mean(value), mu, 0, 1) == mu):
            assert "depends on μ" in judge(setting, goal, assuming=known).reason
    for goal in (mean(derivative((X - mu) ** 2, mu)) == 0, derivative(mean(a * X), a) == mu):
        assert judge(setting, goal).verdict == "proved"


def test_a_constraint_leaves_a_partial_derivative_as_it_is(judge):
    setting = Theorem("On a plane")
    u, v = setting.vector("u", "v")
    setting.assume(dot(u, v) == 0)
    assert judge(setting, derivative(dot(u, v), u) == v).verdict == "proved"


def test_a_witness_meets_the_hypotheses_that_were_set_aside(judge):
    setting = Theorem("Two orthonormal vectors")
    n, w = setting.count("n"), setting.vector("w")
    u, v = setting.vector("u", "v")
    setting.assume(dot(u, v) == 0, norm(u) == 1, norm(v) == 1)
    assert judge(setting, n >= 2).verdict in ("proved", "tested", "open")
    refuted = judge(setting, norm(w) <= 1)
    assert refuted.verdict == "refuted"
    assert dict(refuted.witness.values)[n.term].value >= 2


def test_nothing_is_refuted_under_hypotheses_that_nothing_meets(judge):
    setting = Theorem("Impossible")
    a, b = setting.real("a", "b")
    setting.assume(a**2 < 0)
    assert judge(setting, b > 0).verdict == "ill-posed"
