"""A verdict does not turn on the name of a symbol, even one that the kernel would choose for a symbol of its own."""

import pytest

from verify import terms as t
from verify.kernel.evidence import Model, Proof, Rejected, Witness
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.models import copy_of
from verify.kernel.proof.presumptions import presuming
from verify.kernel.proof.witness import Holds, check_witness
from verify.terms import ONE, TRUE, ZERO, rel
from verify.terms import Expectation as E

x, y, a, eta = map(t.Sym, ("x", "y", "a", r"\eta"))
n, X = t.Sym("n", kind="count"), t.Sym("X", nature="random")
EXPONENTIAL = t.Law("Exponential", (ONE,))


def is_evident(goal, *hypotheses):
    try:
        check_proof(t.Claim(hypotheses, goal), Proof("evident"))
    except Rejected:
        return False
    return True


@pytest.mark.parametrize("name", "sr")
def test_a_closed_form_does_not_capture_what_an_equation_writes(name):
    s = t.Sym(name)
    mean = t.Average(x, EXPONENTIAL, t.Func("log", x) * t.Cases(((rel(x, ">", 0), x**a), (TRUE, ZERO))))
    known = rel(a, "=", s), rel(s, ">", 0)
    assert is_evident(rel(mean, "=", t.Special("gamma", s + 1) * t.Special("digamma", s + 1)), *known)
    assert not is_evident(rel(mean, "=", 2 * t.Special("digamma", ONE)), *known)


@pytest.mark.parametrize("converges", [False, True])
class TestTheGrowthOfAFormula:
    def has_a_mean(self, u, *hypotheses):
        return is_evident(t.Converges(E(u)), t.Distributed(X, EXPONENTIAL), *hypotheses)

    @pytest.mark.parametrize("name", ["j", "i^{(1)}"])
    def test_a_row_is_not_taken_for_a_column(self, name, converges):
        i, j, k = (t.Sym(each, kind="integer") for each in ("i", name, "k"))
        table = t.Table((i, j), (n, n), t.Func("exp", (-((i - j) ** 2) if converges else i - j) * X))
        assert self.has_a_mean(t.Fold("max", k, ZERO, n, t.Norm(table)), rel(i, ">", 0)) == converges

    @pytest.mark.parametrize("name", ["k", "#1"])
    def test_an_index_is_not_taken_to_be_positive(self, name, converges):
        k = t.Sym(name, kind="integer")
        assert self.has_a_mean(t.Fold("max", k, -n, n, t.Func("exp", -(k**2 if converges else k) * X))) == converges


@pytest.mark.parametrize("name", "zw")
@pytest.mark.parametrize(("first", "has_a_value"), [(-1, False), (2, True)])
def test_a_side_condition_does_not_capture_a_weight(name, first, has_a_value):
    weight, below = t.Sym(name), x**2 + E(X)
    either = t.Or((t.Surely(rel(X, "!=", 0)), t.Minimizes(ZERO, t.Definition("", (x,), 1 / below))))
    values = (weight, ONE / 2), (copy_of(X, (0,)), t.term(first)), (copy_of(X, (1,)), ONE)
    witness = Witness(values, model=Model((weight, 1 - weight), ((X, (0,)),), (), (), ONE))
    try:
        is_met = check_witness(t.Claim((either,), rel(E(X), "<", 0)), witness).verdict == "refuted"
    except Rejected:
        is_met = False
    assert is_met == has_a_value


@pytest.mark.parametrize("name", ["k", "#0"])
def test_a_model_does_not_take_an_index_to_be_positive(name):
    k = t.Sym(name, kind="integer")
    total, law = t.Fold("sum", k, -ONE, ONE, E(t.Norm(k) * X)), t.Distributed(X, EXPONENTIAL)
    witness = Witness((), model=Model((ONE,), (), (), (), ONE))
    assert check_witness(t.Claim((law,), rel(total, "=", 0)), witness).verdict == "refuted"
    with pytest.raises(Holds):
        check_witness(t.Claim((law,), rel(total, "=", 2)), witness)


@pytest.mark.parametrize(
    "equations",
    [
        [rel(x, "=", x - eta * (x - a) / eta)],
        [rel(x - eta * (x - a) / eta, "=", x)],
        [rel(y, "=", x + 1), rel(x, "=", y - x + a - 1)],
        [rel(y, "=", x + 1), rel(x, "=", y - y + a)],
    ],
)
def test_a_variable_may_cancel_on_the_other_side_of_its_equation(equations):
    assert is_evident(rel(x, "=", a), *equations)
    assert not is_evident(rel(x, "=", a + 1), *equations)


def test_a_value_may_cancel_where_it_is_written_in_another_way():
    f, run, time = t.Function("f", t.SCALAR), t.Family("x", t.SCALAR, 0, None), t.Sym("t", kind="natural")
    for u, *known in (
        (f(2 * x), rel(f(2 * x), "=", f(x + x) - f(x + x) + a)),
        (run[0], t.Recurrence(time, run[time + 1], run[time] + a, 0), rel(run[0], "=", run[2] - run[1])),
    ):
        assert is_evident(rel(u, "=", a), *known)
        assert not is_evident(rel(u, "=", a + 1), *known)


def test_an_equation_is_not_solved_for_a_limit_of_its_integral():
    area = t.Integral(y, ZERO, x, t.Function("f", t.SCALAR)(y))
    assert is_evident(rel(x + 1, ">", area), rel(x, "=", area))
    assert not is_evident(rel(x - 1, ">", area), rel(x, "=", area))


def test_an_equation_may_lead_back_to_its_value_only_once_more_is_known():
    f, run = t.Function("f", t.SCALAR), t.Family("r", t.SCALAR, 0, None)
    k, time = (t.Sym(name, kind="natural") for name in "kt")
    for u, *known in (
        (f(x), rel(f(x), "=", f(t.Norm(x))), rel(x, ">", 0)),
        (run[k], rel(run[k], "=", run[t.Extremum("min", (k, n))]), rel(k, "<=", n)),
        (x, t.Recurrence(time, run[time + 1], run[time] + x, 0), rel(x, "=", run[k]), rel(k, ">=", 1)),
        (run[0], rel(run[0], "=", run[run[2]]), rel(run[run[1]], "=", 2 * run[0]), rel(run[2], "=", run[1])),
    ):
        assert is_evident(rel((u + 1) ** 2, "=", u**2 + 2 * u + 1), *known)
        assert not is_evident(rel((u + 1) ** 2, "=", u**2 + 2 * u + 2), *known)
    halved = rel(f(x), "=", f(t.Norm(x)) / 2 + 1), rel(x, ">", 0)
    assert is_evident(rel(f(x), "=", 2), *halved)
    assert not is_evident(rel(f(x), "=", 1), *halved)


def test_a_member_that_is_defined_by_itself_is_not_written_out_for_ever():
    run, time = t.Family("Z", t.SCALAR, 0, None, nature="random"), t.Sym("t", kind="natural")
    goal = rel(E(run[1], (run[1],)), "=", run[1])
    assert not is_evident(goal, t.Surely(t.Recurrence(time, run[time + 1], run[time + 1], 0)))
    assert is_evident(goal, t.Surely(t.Recurrence(time, run[time + 1], run[time], 0)))


@pytest.mark.parametrize("name", ["k", "#0"])
def test_the_argument_of_gamma_is_not_taken_to_be_whole_at_a_negative_index(name):
    k = t.Sym(name, kind="integer")
    for u, is_presumed in ((1 + (k - t.Norm(k)) * 3 / 4, True), (k + 2, False)):
        assert bool(presuming([t.Every(k, -ONE, n, rel(t.Special("gamma", u), "<", x))])) == is_presumed


def test_a_hypothesis_may_lead_back_to_itself_inside_an_integral():
    f, run = t.Function("f", t.SCALAR), t.Family("r", (n, 1), 0, None)
    k, time = (t.Sym(name, kind="natural") for name in "kt")

    def area(body, upper=ONE):
        return t.Integral(y, ZERO, upper, body)

    bounded = t.ForAll(a, rel(f(a), "<=", 1 + area(t.Norm(f(y)), a)))
    for u, *known in (
        (f(x), bounded),
        (f(x), t.ForAll(a, rel(f(a), ">=", t.Norm(f(a + 1))))),
        (f(x), rel(f(x), "=", area(y * f(x + t.Norm(y) - y)))),
        (run[k], rel(run[k], "=", area(y * run[t.Extremum("min", (k, n))])), rel(k, "<=", n)),
        (run[1], t.Recurrence(time, run[time + 1], area(y * run[time + 1]), 0)),
    ):
        assert is_evident(rel(t.Norm(2 * u), "=", 2 * t.Norm(u)), *known)
        assert not is_evident(rel(t.Norm(2 * u), "=", 2 * t.Norm(u) + 1), *known)
    assert is_evident(rel(t.Norm(f(x)), "=", f(x)), bounded, t.ForAll(a, rel(f(a), ">", 0)))
    halved = t.Recurrence(time, run[time + 1], area(y * run[time]), 0)
    assert is_evident(rel(32 * run[5], "=", run[0]), halved)
    assert not is_evident(rel(run[1], "=", run[0]), t.Recurrence(time, run[time + 1], area(y * run[time + 2]), 0))


def test_a_hypothesis_may_hold_a_mean_whose_range_is_random():
    Y, normal = t.Sym("Y", nature="random"), t.Law("Normal", (ZERO, ONE))
    apart = t.Distributed(X, normal), t.Distributed(Y, normal), t.Independent((X, Y))
    for mean in (E(t.Norm(X + Y)), t.chance(rel(X, ">", Y))):
        assert is_evident(rel(mean, "<", a + 1), *apart, rel(mean, "<=", a))
        assert not is_evident(rel(mean, "<", a - 1), *apart, rel(mean, "<=", a))
