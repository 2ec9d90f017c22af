"""The certificate of a lower end has to hold of its witness, so it may take nothing to exist."""

from fractions import Fraction

import pytest

from verify import terms as t
from verify.kernel.evidence import Known, Model, Proof, Rejected, Witness
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.least import check_lower_end, none_below
from verify.terms import ONE, ZERO, rel

C, a, z, f = t.Sym("C"), t.Sym("a"), t.Sym("z"), t.Function("f", t.SCALAR)
BOUND, FLAT = rel(f(0) ** 2, "<=", C * f(0) ** 2), Witness((), ((f, t.Definition("", (z,), ONE)),))
EVIDENT = Proof("evident")


def lower_end(claim, proof=None, witness=FLAT):
    return check_lower_end(claim, C, Fraction(1), witness, proof)


def is_refused(claim, proof, witness=FLAT):
    check_proof(none_below(claim, C, Fraction(1)), proof)
    try:
        return lower_end(claim, proof, witness) is not proof
    except Rejected as error:
        assert "at every smaller constant" in str(error)
        return True


def usual():
    return lower_end(t.Claim((), BOUND))


def has_a_value(u):
    return rel(u, "=", u)


def transform(rate):
    return t.Integral(z, ZERO, None, f(z) * t.Func("exp", -rate * z))


def test_a_further_integral_is_refused():
    area = Known(has_a_value(t.Integral(z, ZERO, ONE, f(z))))
    assert is_refused(t.Claim((), BOUND), Proof("use", (area,), (usual(),)))
    assert not is_refused(t.Claim((), BOUND), usual())


@pytest.mark.parametrize(
    "claim",
    [
        t.Claim((has_a_value(transform(C)),), BOUND),
        t.Claim((), t.Implies(has_a_value(transform(C)), BOUND)),
        t.Claim((has_a_value(t.Definition("g", (a,), transform(a))(C)),), BOUND),
        t.Claim((t.Implies(rel(C, "<", 0), has_a_value(transform(ZERO))),), BOUND),
    ],
    ids=["in a hypothesis", "in a premise", "in a definition", "under a condition"],
)
def test_so_is_an_integral_that_a_smaller_constant_needs(claim):
    assert is_refused(claim, Proof("split", (), (EVIDENT, usual())))


def test_but_not_one_that_the_witness_has_shown_to_converge():
    assert not is_refused(t.Claim((has_a_value(C * transform(ONE)),), BOUND), Proof("split", (), (EVIDENT, usual())))


@pytest.mark.parametrize(("rate", "refused"), [(C, True), (ONE, False)])
def test_a_total_that_moves_with_the_constant_is_refused(rate, refused):
    claim = t.Claim((has_a_value(C * t.Total(z, t.Space("z", "length"), f(rate * z))),), BOUND)
    witness = FLAT.replace(model=Model((ONE,), (), (), (), ONE))
    assert is_refused(claim, Proof("split", (), (EVIDENT, usual())), witness) == refused


def total(body, measure="length"):
    return t.Total(z, t.Space("z", measure), body)


def pole(u):
    return t.Cases(((rel(u, "!=", 0), 1 / u**2), (t.TRUE, ZERO)))


@pytest.mark.parametrize("measure", ["length", "counting"])
@pytest.mark.parametrize(
    "stated",
    [
        lambda over: has_a_value(f(0) * over(pole(z + C))),
        lambda over: t.Implies(rel(C, "<", 0), has_a_value(over(f(z)))),
        lambda over: has_a_value(t.Definition("g", (a,), over(f(a * z)))(C)),
    ],
    ids=["of a formula", "under a condition", "in a definition"],
)
def test_so_is_any_other_that_the_witness_has_not_shown_unless_it_is_a_finite_sum(stated, measure):
    claim = t.Claim((rel(a, ">", 0), stated(lambda body: total(body, measure))), BOUND)
    witness = FLAT.replace(values=((a, ONE),), model=Model((ONE,), (), (), (), ONE))
    assert is_refused(claim, Proof("split", (), (EVIDENT, usual())), witness) == (measure == "length")


@pytest.mark.parametrize("measure", ["length", "counting"])
def test_a_hypothesis_on_the_size_of_a_space_is_not_one_on_the_constant_alone(measure):
    bound, witness = rel(total(ONE, measure), "<=", C), Witness((), model=Model((ONE,), (), (), (), ONE))
    check_lower_end(t.Claim((rel(0, "<", C),), bound), C, Fraction(2), witness, None)
    with pytest.raises(Rejected, match="at every smaller constant"):
        check_lower_end(t.Claim((bound,), bound), C, Fraction(2), witness, None)


@pytest.mark.parametrize(("factor", "refused"), [(f(z), True), (z, False)])
def test_a_derivative_of_an_integral_of_an_unknown_function_is_refused(factor, refused):
    slope = t.Grad(t.Definition("", (a,), t.Integral(z, ZERO, ONE, a * factor)), ONE)
    assert is_refused(t.Claim((has_a_value(slope),), BOUND), usual()) == refused
