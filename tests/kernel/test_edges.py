"""False claims at the edges of the algebra and of interval arithmetic, which no evidence may prove."""

from fractions import Fraction

import pytest

from verify import terms as t
from verify.kernel.evidence import Proof, Rejected, Witness
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.witness import check_witness
from verify.kernel.theory import FACTS
from verify.terms import ONE, Fold, Func, rel

x, y, n = t.Sym("x"), t.Sym("y"), t.Sym("n", kind="count")
s, steps = t.Sym("s", kind="natural"), t.Sym("t", kind="natural")
i, k, a, b = (t.Sym(name, kind="integer") for name in "ikab")
u = t.Family("u", t.SCALAR, 0, None)


def proves(rule, goal, *hypotheses):
    try:
        check_proof(t.Claim(hypotheses, goal), Proof(rule))
    except Rejected:
        return False
    return True


@pytest.mark.parametrize("rule", ["evident", "compute"])
def test_a_matrix_is_scaled_from_either_side(rule):
    for scaled in (t.Identity((2, 2)) * 2, 2 * t.Identity((2, 2))):
        assert proves(rule, rel(t.Norm(scaled) ** 2, "=", 8))
        assert not proves(rule, rel(t.Norm(scaled) ** 2, "=", 4))


def test_scaling_is_no_product_of_determinants():
    with pytest.raises(Rejected):
        FACTS["determinant product"].at((t.term(2), t.Identity((2, 2))))


@pytest.mark.parametrize("power", range(40, 150, 7))
def test_enclosures_hold_for_tiny_arguments(power):
    tiny = t.term(Fraction(1, 2**power))
    for true in (rel(Func("exp", x), ">", 1 + x + x**2 / 2), rel(Func("log", 1 + x), ">", x - x**2 / 2)):
        with pytest.raises(Rejected):
            check_witness(t.Claim((), true), Witness(((x, tiny),)))
    assert not proves("compute", rel(Func("exp", tiny), "=", 1 + tiny))


@pytest.mark.parametrize(
    ("goal", "hypotheses"),
    [
        (
            rel(Fold("sum", i, ONE, steps, u[steps - 1]) + y + steps, ">=", 1),
            [t.ForAll(s, rel(steps * u[s] + y + s, ">=", 0)), t.Every(i, ONE, steps, rel(0, "<=", steps - 1))],
        ),
        (
            rel(Fold("sum", k, ONE, n, Fold("sum", i, ONE, k - 1, t.Entry(t.Identity((n, n)), k, t.term(2)))), "=", 1),
            [t.Every(k, ONE, n, t.Every(i, ONE, k - 1, rel(2, "<=", n)))],
        ),
        (
            rel(
                t.inner(
                    t.Table(
                        (a, b),
                        (2, 1),
                        Fold("sum", i, ONE, steps, t.Cases(((rel(a, "=", 1), 1 / steps), (t.TRUE, t.ZERO)))),
                    ),
                    t.Fill(ONE, (2, 1)),
                ),
                "=",
                1,
            ),
            [t.Every(i, ONE, steps, rel(steps, "!=", 0))],
        ),
    ],
)
def test_a_term_with_no_value_stays_in_a_sum_that_may_be_empty(goal, hypotheses):
    assert not proves("evident", goal, *hypotheses)


def test_a_term_with_a_value_leaves_such_a_sum():
    assert proves("evident", rel(Fold("sum", i, ONE, steps, u[steps]), "=", steps * u[steps]))


def test_a_hypothesis_may_hold_the_absolute_value_of_a_sum():
    bounded = rel(t.Norm(Fold("sum", i, ONE, steps, u[i])), "<=", x)
    assert proves("evident", rel(y**2 + x, ">=", 0), bounded, rel(x, ">", 0))
    assert not proves("evident", rel(y + x, ">=", 0), bounded, rel(x, ">", 0))


def test_a_family_that_stands_for_itself_is_the_same_under_a_binder():
    N = t.Sym("N", kind="count")
    data = t.Family("y", t.SCALAR, 1, N)
    both = data[1] + Fold("sum", i, ONE, N, data[i])
    assert t.substitute(both, {N: n, data: data}) is data[1] + Fold("sum", i, ONE, n, data[i])


@pytest.mark.parametrize("size", [n, n + n])
def test_sizes_that_are_equal_under_a_premise_are_not_equal_outside_it(size):
    m, j = t.Sym("m", kind="count"), t.Sym("j", kind="count")

    def picked(dim):
        column = Fold("sum", k, ONE, m, t.Entry(t.Identity((dim, dim)), k, j) / (a + k))
        return t.Trace(t.Table((a, b), (2, 2), column))

    fits = (rel(j, "<=", size), t.Every(k, ONE, m, rel(k, "<=", size)))
    goal = rel(picked(size), "=", 1 / (1 + j) + 1 / (2 + j))
    aside = t.Implies(rel(m, "=", size), rel(1 / (1 + picked(m) ** 2), ">", 0))
    proof = Proof("have", (aside,), (Proof("evident"), Proof("evident")))
    witness = Witness(((n, t.term(2)), (m, ONE), (j, t.term(2))))
    assert check_witness(t.Claim(fits, goal), witness).verdict == "refuted"
    with pytest.raises(Rejected):
        check_proof(t.Claim(fits, goal), proof)
    check_proof(t.Claim((*fits, rel(m, "=", size)), goal), proof)


def test_identities_of_equal_sizes_have_equal_entries():
    m = t.Sym("m", kind="count")
    inside = [each for index in (i, k) for each in (rel(1, "<=", index), rel(index, "<=", n))]
    one, other = (t.Entry(t.Identity((dim, dim)), i, k) for dim in (m, n))
    assert proves("evident", rel(one, "=", other), rel(m, "=", n), *inside)


@pytest.mark.parametrize("is_finite", [True, False])
def test_a_hypothesis_may_have_a_case_that_speaks_of_all_members(is_finite):
    count, index, level = t.Sym("n", kind="count"), t.Sym("i", kind="integer"), t.Sym("y")
    first = rel(index, ">=", 1)
    positive = rel(t.Family("x", t.SCALAR, 1, count if is_finite else None)[index], ">", 0)
    guard = t.Every(index, ONE, count, positive) if is_finite else t.ForAll(index, t.Implies(first, positive))
    above = rel(level, ">", t.Cases(((guard, ONE), (t.TRUE, t.ZERO))))
    check_proof(t.Claim((above,), above.replace(op=">=")), Proof("evident"))
    check_proof(t.Claim((guard, above), rel(level, ">", 1)), Proof("evident"))
    with pytest.raises(Rejected, match="does not apply"):
        check_proof(t.Claim((above,), rel(level, ">", 1)), Proof("evident"))
