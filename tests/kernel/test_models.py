"""A model meets a hypothesis only where it has a value, also in the parts that the model leaves no trace of."""

import pytest

from verify import terms as t
from verify.kernel.evidence import Model, Proof, Rejected, Witness
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.models import copy_of, in_model
from verify.kernel.proof.witness import check_witness
from verify.terms import Expectation as E
from verify.terms import rel

B, X, Y = (t.Sym(name, nature="random") for name in "BXY")
a, z, k = t.Sym("a"), t.Sym("z"), t.Sym("k", kind="count")
f, HALF = t.Function("f", t.SCALAR), t.ONE / 2
run, noise = (t.Family(name, t.SCALAR, 1, None, "random") for name in "xw")
PLAIN = Model((t.ONE,), (), (), (), t.ONE)
SPACE = t.Space("x", "counting")
HEIGHTS = ((t.Sym("p(x = 0)"), t.term(2) / 3), (t.Sym("p(x = 1)"), t.ONE / 3))


def drawn(subject, name, *parameters):
    return t.Distributed(subject, t.Law(name, tuple(map(t.term, parameters))))


def formula(body):
    return ((f, t.Definition("", (z,), body)),)


def is_met(*hypotheses, values=(), functions=(), **model):
    witness = Witness(values, functions, model=PLAIN.replace(**model))
    try:
        return check_witness(t.Claim(hypotheses, rel(0, "=", 1)), witness).verdict == "refuted"
    except Rejected:
        return False


COIN = drawn(B, "Bernoulli", HALF)
NORMALS = (drawn(X, "Normal", 0, 1), drawn(Y, "Normal", 0, 1), t.Independent((X, Y)))


@pytest.mark.parametrize(("shift", "has_a_value"), [(0, False), (1, True)])
class TestADivisionByWhatMayBeZero:
    def test_in_a_law(self, shift, has_a_value):
        low = 1 / (B + shift)
        assert is_met(COIN, drawn(X, "Uniform", low, low + 1)) == has_a_value

    def test_in_what_is_given(self, shift, has_a_value):
        assert is_met(COIN, t.Surely(rel(E(t.ONE, (1 / (B + shift),)), "=", 1))) == has_a_value

    def test_in_the_parameter_of_a_density(self, shift, has_a_value):
        density = t.Density(t.Joint("p", (SPACE,), (1 / a,)), (t.ZERO,))
        assert is_met(rel(density, ">", 0), values=((a, t.term(shift)), *HEIGHTS)) == has_a_value

    def test_in_the_size_of_a_sample(self, shift, has_a_value):
        family = t.Family("W", t.SCALAR, 1, 1 / a, "random")
        assert is_met(t.Sample(family, "any"), values=((a, t.term(shift)),), draws=((family, (0, 1)),)) == has_a_value


def test_a_function_of_a_witness_is_not_taken_to_be_bounded():
    steep = formula(t.Func("exp", z**4))
    assert not is_met(*NORMALS, rel(E(f(X) * Y), "=", 0), functions=steep)
    assert is_met(*NORMALS, rel(E(f(t.ONE) * Y), "=", 0), functions=steep)
    assert is_met(*NORMALS, rel(E(f(X) * Y), "=", 0), formulas=formula(z**4))


def test_nor_is_it_inside_a_definition():
    steep, g = formula(t.Func("exp", z**4)), t.Definition("g", (a,), f(a))
    assert not is_met(*NORMALS, rel(E(g(X) * Y), "=", 0), functions=steep)
    assert not is_met(*NORMALS, rel(E(t.Integral(z, t.ZERO, None, g(z)) * Y), "=", 0), functions=steep)
    assert is_met(*NORMALS, rel(E(g(t.ONE) * Y), "=", 0), functions=steep)
    i = t.Sym("i", kind="integer")
    assert is_met(*NORMALS, rel(E(t.Fold("sum", i, t.ONE, t.term(2), g(i) * Y)), "=", 0), functions=steep)


@pytest.mark.parametrize(
    "using",
    [
        lambda u: (*NORMALS, t.Surely(rel((X * u) ** 2, ">=", 0))),
        lambda u: (*NORMALS, t.Independent((u, X))),
        lambda u: (drawn(Y, "Normal", 0, 1), drawn(X, "Normal", u, 1)),
    ],
    ids=["almost surely", "independence", "law"],
)
def test_an_integral_in_a_statement_about_a_named_law_is_shown_to_converge(using):
    assert not is_met(*using(t.Integral(z, t.ZERO, None, f(z) * Y)), functions=formula(t.ONE))
    assert is_met(*using(f(Y)), functions=formula(t.ONE))


def test_a_jump_at_one_value_refutes_nothing_whatever_the_kind_of_a_parameter():
    m, there = t.Sym("m", kind="natural"), ((t.Sym(r"X(\omega)"), t.ZERO),)

    def vanishes(base):
        return t.Claim(NORMALS, rel(t.Definition("g", (m,), t.Pow(base, m))(X**2), "=", 0))

    with pytest.raises(Rejected, match="not decided at one point"):
        check_witness(vanishes(t.ZERO), Witness(there, model=PLAIN))
    assert check_witness(vanishes(t.term(2)), Witness(there, model=PLAIN)).verdict == "refuted"


def test_a_model_gives_no_function_of_several_arguments():
    g = t.Function("g", t.SCALAR, t.SCALAR, (t.SCALAR,))
    assert not is_met(rel(t.applied(g, t.ONE, t.ONE), "=", 1), formulas=((g, t.Definition("", (z,), z)),))


def test_a_formula_is_in_the_class_that_a_gradient_needs():
    slope = rel(t.Grad(f, t.ONE), "=", -1)
    assert not is_met(slope, formulas=formula(-t.Norm(z)))
    assert is_met(slope, formulas=formula(-z))


def test_a_run_goes_on_only_if_its_means_exist():
    def goes_on(step):
        rule = t.Recurrence(k, run[k + 1], noise[k] + step, 1)
        return is_met(t.ForAll(k, drawn(noise[k], "Normal", 0, 1)), t.Surely(rel(run[1], "=", 0)), t.Surely(rule))

    assert not goes_on(E(t.Func("exp", run[k] ** 2)))
    assert goes_on(t.Func("exp", run[k] ** 2))


def test_only_a_symbol_is_copied():
    assert not is_met(drawn(noise[1], "Normal", 0, 1), NORMALS[1], copies=((noise[1], Y),))
    assert is_met(*NORMALS[:2], copies=((X, Y),))


def test_a_count_does_not_reach_the_cell_of_zero():
    def is_larger_somewhere(index):
        at = [t.Density(t.Joint("p", (SPACE,)), (each,)) for each in (index, t.ONE)]
        return is_met(t.Not(t.ForAll(index, rel(at[0], "<=", at[1]))), values=HEIGHTS)

    assert not is_larger_somewhere(k)
    assert is_larger_somewhere(k.replace(kind="natural"))


def test_one_point_decides_only_what_is_continuous():
    def at_one_point(u):
        return in_model(t.Claim((NORMALS[0],), rel(u**2, "=", 1)), PLAIN)

    assert not at_one_point(t.Norm(X)).is_random
    assert not at_one_point(t.Apply(t.Definition("g", (z,), t.term(2) ** z), (X,))).is_random
    for jump in (t.LinearMinimiser(t.Region("C", t.SCALAR), z, a), t.ZERO ** (z**2)):
        for u in (t.substitute(jump, {z: X}), t.Apply(t.Definition("g", (z,), jump), (X,))):
            with pytest.raises(Rejected, match="one point"):
                at_one_point(u)


def test_a_run_is_not_written_out_inside_a_law():
    rule = t.Recurrence(k, run[k + 1], noise[k], 1)
    known = t.ForAll(k, drawn(noise[k], "Normal", 0, 1)), t.Surely(rel(run[1], "=", 0)), t.Surely(rule)
    assert is_met(*known, drawn(X, "Normal", 0, 1))
    with pytest.raises(Rejected, match="inside a law"):
        in_model(t.Claim((*known, drawn(X, "Normal", run[1], 1)), t.FALSE), PLAIN)


def test_a_conditional_mean_has_a_value_only_if_the_mean_converges():
    def has_a_value(u):
        return is_met(NORMALS[1], t.Surely(rel(E(t.Func("exp", u), (Y,)), ">", 0)))

    assert not has_a_value(Y**2)
    assert has_a_value(Y)


@pytest.mark.parametrize(("elsewhere", "has_a_value"), [(0, False), (2, True)])
def test_all_that_is_given_has_a_value_at_the_other_outcomes(elsewhere, has_a_value):
    values = tuple((copy_of(X, (face,)), t.term(u)) for face, u in enumerate((1, elsewhere)))
    known = rel(E(t.ONE, (X, 1 / X)), "=", 1)
    assert is_met(known, values=values, weights=(HALF, HALF), draws=((X, (0,)),)) == has_a_value


def test_a_sum_over_a_space_says_nothing_of_points_outside_it():
    def weighted(u):
        return rel(t.Total(z, SPACE, t.Density(t.Joint("p", (SPACE,)), (z,)) / u), "=", t.term(5) / 6)

    assert is_met(weighted(z + 1), values=HEIGHTS)
    with pytest.raises(Rejected):
        check_proof(t.Claim((weighted(z + 1),), t.ForAll(z, rel(z + 1, "!=", 0))), Proof("evident"))
    check_proof(t.Claim((weighted(z**2 + 1),), weighted(z**2 + 1)), Proof("evident"))
    check_proof(t.Claim((weighted(a),), rel(a, "!=", 0)), Proof("evident"))


@pytest.mark.parametrize(("second", "has_a_value"), [(0, False), (1, True)])
@pytest.mark.parametrize(
    "denied",
    [t.Surely(rel(1 / X, ">", 0)), drawn(X, "Bernoulli", 1 / (2 * a))],
    ids=["surely", "law"],
)
def test_what_has_no_value_is_not_denied(denied, second, has_a_value):
    values = ((copy_of(X, (0,)), t.term(-1)), (copy_of(X, (1,)), t.term(second)), (a, t.term(second) + t.ONE / 4))
    assert is_met(t.Not(denied), values=values, weights=(HALF, HALF), draws=((X, (0,)),)) == has_a_value


def test_nor_is_an_independence_that_has_none():
    assert not is_met(t.Not(t.Independent((1 / X, a))), values=((copy_of(X, (0,)), t.ZERO),), draws=((X, (0,)),))


@pytest.mark.parametrize("kind", ["natural", "count"])
@pytest.mark.parametrize("use", [t.Definition.__call__, t.At])
def test_a_mean_in_a_definition_is_taken_at_the_argument_whatever_the_kind_of_the_parameter(kind, use):
    n, normal = t.Sym("n", kind=kind), NORMALS[0]
    for mean in (E(t.Norm(n) * X**2), t.Average(z, normal.law, t.Norm(n) * z**2)):
        value = use(t.Definition("", (n,), mean), t.term(-2))
        assert is_met(normal, rel(value, "=", 2))
        assert not is_met(normal, rel(value, "=", -2))


@pytest.mark.parametrize("below", [0, 1])
def test_an_argument_needs_a_value_even_if_the_mean_does_not_use_it(below):
    value = t.Definition("", (k,), E(X**2))(1 / a)
    assert is_met(NORMALS[0], rel(value, "=", 1), values=((a, t.term(below)),)) == bool(below)


KINKED, CUBE_ROOT = t.derivative(a * t.Norm(a), a), a ** (t.ONE / 3)


@pytest.mark.parametrize(
    ("goal", "at", "verdict"),
    [
        (rel(E(KINKED * X**2), "=", 2 * t.Norm(a)), 0, None),
        (rel(E(CUBE_ROOT * X), "=", 0), -1, None),
        (t.Independent((KINKED * X, Y)), 0, None),
        (t.Independent((CUBE_ROOT * X, Y)), -1, None),
        (rel(E(KINKED * X**2), "=", a), 1, "refuted"),
        (rel(E(X**2 / a), "=", 1 / a), 0, "ill-posed"),
        (t.Independent((X / a, Y)), 0, "ill-posed"),
    ],
)
def test_a_side_condition_that_is_only_sufficient_convicts_nothing(goal, at, verdict):
    try:
        found = check_witness(t.Claim(NORMALS, goal), Witness(((a, t.term(at)),), model=PLAIN)).verdict
    except Rejected:
        found = None
    assert found == verdict
