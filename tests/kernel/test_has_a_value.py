"""Proofs and witnesses agree on where a term has a value, and so on what meets a hypothesis."""

from fractions import Fraction

import pytest

from verify import terms as t
from verify.kernel.evidence import Fact, Instance, Known, Proof, Rejected, Witness
from verify.kernel.meaning.context import Context
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.least import may_take
from verify.kernel.proof.witness import check_instance, check_witness
from verify.terms import ONE, ZERO, Fold, Func, Norm, rel

x, z, c, N = t.Sym("x"), t.Sym("z"), t.Sym("c"), t.Sym("N", kind="count")
step, (i, k) = t.Sym("t", kind="natural"), (t.Sym(name, kind="integer") for name in "ik")
u, v, data = t.Family("u", t.SCALAR, 0, None), t.Family("v", t.SCALAR, 0, None), t.Family("a", t.SCALAR, 1, N)
f, EVIDENT = t.Function("f", t.SCALAR), Proof("evident")


def accepted(check, *arguments):
    try:
        check(*arguments)
    except Rejected:
        return False
    return True


def exp(a):
    return Func("exp", a)


def log(a):
    return Func("log", a)


def sqrt(a):
    return Func("sqrt", a)


@pytest.mark.parametrize(("last", "goal", "proves"), [(0, t.FALSE, False), (1, t.TRUE, True)])
def test_an_argument_of_a_fact_has_a_value(last, goal, proves):
    attained = Fact("extremum attained", (Fold("min", i, ONE, t.term(last), ZERO),))
    assert accepted(check_proof, t.Claim((), goal), Proof("cases", (attained,), (EVIDENT,) * last)) == proves


@pytest.mark.parametrize(("value", "proves"), [(log(x), False), (log(1 + x**2), True)])
def test_so_has_a_value_at_which_a_hypothesis_is_taken(value, proves):
    general = t.ForAll(z, rel(c, ">", 0))
    proof = Proof("use", (Instance(Known(general), (value,)),), (EVIDENT,))
    assert accepted(check_proof, t.Claim((general,), rel(c, ">", 0)), proof) == proves


def total(body, op="sum"):
    return Fold(op, k, ONE, N - 1, body)


@pytest.mark.parametrize(
    "goal",
    [
        rel(Norm(x) * exp(total(log(x * k))), ">", 0),
        rel(Norm(x) * total(x * k, "prod"), ">", 0),
        rel(x * total(1 / (x * k)), "=", total(1 / k)),
        rel(x**2 * exp(total(log(x * k) + log(x / k))), ">", 0),
    ],
    ids=range(4),
)
def test_only_what_has_a_value_leaves_a_sum_that_may_be_empty(goal):
    in_range = [t.Every(k, ONE, N - 1, each) for each in (rel(x * k, ">", 0), rel(x / k, ">", 0), rel(x * k, "!=", 0))]
    assert not accepted(check_proof, t.Claim(tuple(in_range), goal), EVIDENT)
    assert accepted(check_proof, t.Claim((rel(x, ">", 0),), goal), EVIDENT)


@pytest.mark.parametrize("kind", ["natural", "count"])
def test_an_inner_sum_whose_length_may_have_no_value_stays_inside(kind):
    outer, row, column = t.Sym("M", kind=kind), t.Sym("r", kind="integer"), t.Sym("c", kind="integer")
    nested = Fold("sum", k, ONE, outer, Fold("sum", i, ONE, N / outer, exp((row - 1) * (row - 2) * k * i)))
    divides = t.Every(k, ONE, outer, t.Is(N / outer, "integer"))
    goal = rel(t.Trace(t.Table((row, column), (2, 2), nested)), "=", 2 * N)  # it is 0 where M = 0
    hypotheses = (divides, *Context().domain.conditions(goal))
    assert accepted(check_proof, t.Claim(hypotheses, goal), EVIDENT) == (kind == "count")


@pytest.mark.parametrize(
    ("part", "refutes"),
    [
        (t.Is(x, "integer"), True),
        (t.Is(x, "real, or 1 = 1"), False),
        (t.Has(f, "real, or 1 = 1"), False),
        (t.Distributed(t.Sym("X", nature="random"), t.Law("any law, or 1 = 1", (x,))), False),
    ],
    ids=range(4),
)
def test_a_refuted_goal_has_only_known_notions_even_where_it_is_not_evaluated(part, refutes):
    assert accepted(check_witness, t.Claim((), t.And((rel(0, ">", 1), part))), Witness(())) == refutes


def test_a_sum_is_linear_even_if_its_first_term_may_have_no_value():
    goal = rel(total(c * data[k + 1] + x), "=", c * total(data[k + 1]) + (N - 1) * x)
    conditions = t.Every(k, ONE, N - 1, t.And((rel(1, "<=", k + 1), rel(k + 1, "<=", N))))
    assert accepted(check_proof, t.Claim((conditions,), goal), EVIDENT)


@pytest.mark.parametrize(("bottom", "met"), [(z - Fraction(1234567, 1000), False), (-1 - z**2, True)])
def test_a_quantified_hypothesis_has_a_value_everywhere(bottom, met):
    denied = t.Not(t.ForAll(z, rel(x / bottom, ">=", 0)))
    assert accepted(check_instance, t.Claim((denied,), t.FALSE), Witness(((x, ONE),))) == met


@pytest.mark.parametrize(("body", "met"), [(z**2, True), (z**2 - Norm(z - 5), False)])
def test_a_gradient_in_a_hypothesis_needs_its_function_to_have_one_everywhere(body, met):
    claim = t.Claim((rel(t.Grad(f, x), ">", 0),), t.FALSE)
    assert accepted(check_instance, claim, Witness(((x, ONE),), ((f, t.Definition("", (z,), body)),))) == met


def rule(sequence, body, offset=1):
    return t.Recurrence(step, sequence[step + offset if offset else step], body)


LATE = t.Cases(((rel(step, "<", 50), u[step]), (t.TRUE, u[step + 1] + 1)))
RUNS = {
    "a root that ends": ([rule(u, u[step] + sqrt(100 - step))], 1, False),
    "a root that goes on": ([rule(u, u[step] + sqrt(100 + step))], 1, True),
    "data that runs out": ([rule(u, u[step] + data[step + 1])], 1, False),
    "falling below 0": ([rule(u, 2 * sqrt(u[step]) ** 2 - 1)], Fraction(99, 100), False),
    "staying above 1": ([rule(u, 2 * sqrt(u[step]) ** 2 - 1)], 1, True),
    "Heron from above 0": ([rule(u, (u[step] + 2 / u[step]) / 2)], 1, True),
    "Heron from below 0": ([rule(u, (u[step] + 2 / u[step]) / 2)], -1, True),
    "a pole ahead": ([rule(u, u[step] - 1 + 0 / u[step])], 9, False),
    "a pole that the constant avoids": ([rule(u, u[step] / (step + c))], 1, True),
    "a pole that the constant meets": ([rule(u, u[step] / (step - 9 * c))], 1, False),
    "a member made of itself, late": ([rule(u, LATE)], 1, False),
    "two that take turns": ([rule(u, u[step] + v[step]), rule(v, 1 / (1 + u[step] ** 2), 0)], 1, True),
    "two that wait for each other": ([rule(u, v[step + 1] + 1), rule(v, u[step], 0)], 1, False),
    "one that looks ahead in another": ([rule(u, 1 / v[step + 3]), rule(v, 1 + step**2, 0)], 1, True),
    "a bound that another breaks": ([rule(u, sqrt(u[step]) + v[step]), rule(v, 50 - step, 0)], 1, False),
    "the whole history": ([rule(u, Fold("sum", k, ZERO, step, u[k]))], 1, True),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_recurrence_is_met_only_if_it_goes_on_for_ever(name):
    rules, start, met = RUNS[name]
    values = ((u[0], t.term(start)), (c, ONE), (N, t.term(5)), (data[k], ONE))
    assert accepted(check_instance, t.Claim(tuple(rules), t.FALSE), Witness(values)) == met


@pytest.mark.parametrize(
    ("at", "inside", "met"), [(0, 1, True), (0, 0, False), (-1, 0, False), (Fraction(1, 2), 0, False)]
)
def test_a_value_is_of_its_kind_even_if_only_a_later_step_reads_it(at, inside, met):
    n = t.Sym("n", kind="natural")
    once = rule(u, t.Cases(((rel(step, "=", n), log(c)), (t.TRUE, ZERO))))
    assert accepted(check_instance, t.Claim((once,), t.FALSE), Witness(((n, t.term(at)), (c, t.term(inside))))) == met


def test_a_witness_does_not_make_two_families_one():
    M = t.Sym("M", kind="count")
    other = data.replace(last=M)
    same = rel(data[1], "=", other[1])
    witness = Witness(((N, ONE), (M, ONE), (data[1], ZERO), (other[1], ONE)), proofs=((same, EVIDENT),))
    assert not accepted(check_instance, t.Claim((same,), t.FALSE), witness)


def test_no_hypothesis_has_an_index_of_the_kernel():
    own = t.Sym("#0", kind="integer")
    slopes = [t.Grad(t.Definition("", (x,), body), at) for body, at in ((log(x), c), (c * x, ZERO))]
    hypotheses = (rel(slopes[0] * own, "<=", 0), rel(slopes[1], ">", 0))
    assert not accepted(check_proof, t.Claim(hypotheses, rel(0, "=", 1)), EVIDENT)


def test_a_best_constant_is_of_its_kind():
    assert [may_take(N, Fraction(value)) for value in (1, 0, "3/2")] == [True, False, False]
    assert may_take(c, Fraction(-1, 2))


def test_a_size_is_no_parameter():
    ones, vector = t.Fill(ONE, (N, 1)), t.Sym("y", (N, 1))
    for params, body in (((N,), ones), ((N, vector), Norm(vector))):
        with pytest.raises(t.ShapeError, match="can't be the size"):
            t.Definition("g", params, body)
    assert accepted(check_proof, t.Claim((), rel(t.Definition("g", (N,), Norm(ones) ** 2)(3), "=", 3)), EVIDENT)


def test_an_entry_outside_its_vector_stays_in_an_empty_sum():
    j, m, M = t.Sym("j", kind="integer"), t.Sym("m", kind="integer"), t.Sym("M", kind="natural")
    pair, members = t.Table((i, j), (2, 1), 1 / (3 - i)), t.Family("x", (2, 1), 1, None)
    both = t.Trace(t.Table((k, j), (2, 2), Fold("sum", m, ONE, M, t.Entry(members[k], 3 - M, ONE))))
    context = Context((rel(M, "<=", 2), t.Rel(members[1], "=", pair), t.Rel(members[2], "=", pair)))
    assert not context.evident(rel(both, "=", 2))
    assert context.assume(rel(M, ">=", 1)).evident(rel(both, "=", 2))


@pytest.mark.parametrize(("last", "goes_on"), [(t.term(3), False), (None, True)])
def test_a_run_ends_with_the_family_of_functions_that_drives_it(last, goes_on):
    steps = t.Function("f", t.SCALAR, t.SCALAR, (t.SCALAR,), 0, last)
    claim = t.Claim((t.Recurrence(step, u[step + 1], t.applied(steps, step, u[step])),), t.TRUE)
    witness = Witness(((u[0], ZERO),), ((steps, t.Definition("", (i, z), z + 1)),))
    assert accepted(check_instance, claim, witness) == goes_on


@pytest.mark.parametrize(("name", "second", "is_met"), [("y", ONE, False), ("y", ZERO, False), (None, ZERO, True)])
def test_two_symbols_in_the_values_of_a_witness_do_not_become_one(name, second, is_met):
    vector, scalar, same = t.Sym("y", (N, 1)), t.Sym(name or "w"), rel(x, "=", z)
    values = ((x, t.Entry(vector, ONE, ONE)), (z, scalar), (N, ONE), (vector, ZERO), (scalar, second))
    witness = Witness(values, (), ((same, EVIDENT),) if name else ())
    assert accepted(check_instance, t.Claim((same,), t.TRUE), witness) == is_met


def test_only_what_is_said_of_each_member_is_said_of_a_family():
    family = t.Function("g", t.SCALAR, t.SCALAR, (t.SCALAR,), 1, N)
    whole = t.Has(family, "differentiable")
    assert whole in t.of_members(family, lambda member, _: t.Has(member, "differentiable"))
    assert whole not in t.of_members(family, lambda *_: t.Has(f, "differentiable"))


def test_the_name_of_a_quality_cannot_stand_in_for_its_constant():
    member = t.OperatorIs(t.Function("F", (2, 1), (2, 1)), "lipschitz with a constant")
    use = Proof("use", (Fact("definition", (member,)),), (EVIDENT,))
    assert not accepted(check_proof, t.Claim((member,), t.TRUE), use)


def test_learning_hypotheses_about_nested_sums_comes_to_an_end():
    """To see that the inner sum has a value, a new context would learn them again."""
    m = t.Sym("m", kind="natural")
    nested = [rel(Fold("sum", i, ONE, m, Fold("sum", k, ONE, N, 1 / (data[k] + n))), ">", 0) for n in range(3)]
    context = Context(tuple(nested))
    assert context.evident(rel(2 * nested[0].left, ">", 0))
    assert not context.evident(rel(nested[0].left, ">", 1))


def test_a_recurrence_that_sums_its_own_members_is_unfolded_once():
    earlier = Fold("sum", i, ZERO, step, u[i])
    context = Context((t.Recurrence(step, u[step + 1], 1 - earlier),))
    assert context.evident(rel(u[step + 1] + earlier, "=", 1))
    assert not context.evident(rel(u[step + 1], "=", 1))


def test_small_arrays_are_compared_entry_by_entry():
    column = t.Sym("c", (2, 1))
    first, second = (t.Entry(column, t.term(row), ONE) for row in (1, 2))
    assert Context().evident(t.Rel(column, "=", t.Matrix(((first,), (second,)))))
    assert not Context().evident(t.Rel(column, "=", t.Matrix(((first,), (first,)))))


def test_a_recurrence_defines_a_member_and_nothing_else():
    assert t.Recurrence(step, u[step + 1], ONE).sequence is u
    with pytest.raises(t.ShapeError, match="defines a sequence"):
        t.Recurrence(step, t.Cases(((rel(x, ">", 0), u[step + 1]),)), ONE)


A, B = (t.Sym(name, (N, N)) for name in "AB")
matrices, noise = t.Family("M", (N, N), 1, N), t.Sym("R", (N, N), nature="random")


def of_each(said):
    return t.Every(i, ONE, N, said(matrices[i]))


@pytest.mark.parametrize(
    ("said", "symmetric"),
    [
        (rel(t.LargestEigenvalue(A), "<=", 1), t.Is(A, "symmetric")),
        (rel(c, "<=", 1 / t.least_eigenvalue(A)), t.Is(A, "positive definite")),
        (t.Rel(B, "=", t.MatrixRoot(A)), t.Is(A, "symmetric")),
        (of_each(lambda a: rel(t.Trace(t.MatrixRoot(a)), "<=", 1)), of_each(lambda a: t.Is(a, "positive definite"))),
        (rel(t.Expectation(t.LargestEigenvalue(noise)), "<=", 1), t.Surely(t.Is(noise, "symmetric"))),
    ],
)
def test_naming_an_eigenvalue_or_a_root_does_not_make_a_matrix_symmetric(said, symmetric):
    for goal in (said, Context().domain.conditions(said)[0]):
        assert accepted(check_proof, t.Claim((said, symmetric), goal), EVIDENT)
        assert not accepted(check_proof, t.Claim((said,), goal), EVIDENT)


def test_a_hessian_is_symmetric_unasked():
    g, point = t.Function("g", (N, 1)), t.Sym("p", (N, 1))
    said = t.ForAll(point, rel(t.LargestEigenvalue(t.Hess(g, point)), "<=", 1))
    assert accepted(check_proof, t.Claim((said,), said), EVIDENT)


def test_two_roots_do_not_vouch_for_each_other():
    roots = (t.Rel(A, "=", t.MatrixRoot(B)), t.Rel(B, "=", t.MatrixRoot(A)))
    assert not accepted(check_proof, t.Claim(roots, t.Is(A, "symmetric")), EVIDENT)
    assert accepted(check_proof, t.Claim((t.Is(B, "symmetric"), roots[0]), t.Is(A, "symmetric")), EVIDENT)


@pytest.mark.parametrize(
    "value",
    [
        t.Special("gamma", x),
        t.Special("digamma", x),
        x ** (ONE / 3),
        x ** (1 / N),
        t.Definition("g", (z,), x**z)(2 * ONE / 3),
        Fold("sum", k, ONE, N, t.Special("gamma", k * x)),
    ],
    ids=range(6),
)
def test_naming_gamma_or_an_odd_root_does_not_make_a_number_positive(value):
    said = rel(c, "=", value)
    for goal in (said, t.all_of(*Context().domain.conditions(said))):
        assert accepted(check_proof, t.Claim((said, rel(x, ">", 0)), goal), EVIDENT)
        assert not accepted(check_proof, t.Claim((said,), goal), EVIDENT)


@pytest.mark.parametrize("value", [x ** (ONE / 2), x ** (N / 2), x**z, t.Special("gamma", N - k)], ids=range(4))
def test_a_hypothesis_brings_the_conditions_that_its_value_implies(value):
    said = rel(c, "=", value)
    assert accepted(check_proof, t.Claim((said,), said), EVIDENT)


AT_ZERO, RATIO = rel(x, "=", 0), rel(c / x, ">", 1)


@pytest.mark.parametrize(
    "said",
    [
        t.Or((AT_ZERO, RATIO)),
        t.Or((RATIO, t.And((AT_ZERO, rel(c, "=", 1))))),
        t.Or((rel(x, "<=", c), rel(log(x), ">", 1))),
        t.Iff(rel(x, ">", 0), rel(log(x), ">", c)),
        t.Implies(t.And((RATIO, t.negation(AT_ZERO))), rel(z, ">", 0)),
        t.Not(t.And((RATIO, t.negation(AT_ZERO)))),
        rel(z, "=", t.Cases(((RATIO, ONE), (AT_ZERO, c), (t.TRUE, ZERO)))),
        t.ForAll(step, t.Or((AT_ZERO, rel(u[step] / x, ">", 1)))),
    ],
    ids=range(8),
)
def test_a_hypothesis_does_not_rule_out_a_case_that_it_allows(said):
    assert not accepted(check_proof, t.Claim((said,), t.negation(AT_ZERO)), EVIDENT)
    assert accepted(check_proof, t.Claim((said, rel(x, ">", 0)), said), EVIDENT)


@pytest.mark.parametrize(
    "said",
    [
        t.Or((rel(z, "=", 0), rel(z, "=", 1 / x))),
        t.Or((RATIO, rel(c / x, "<", 0))),
        t.And((RATIO, rel(x, "<", c))),
        t.Implies(t.negation(AT_ZERO), RATIO),
        t.Every(i, ONE, N - 1, t.Or((rel(data[i], "=", 0), rel(data[i + 1], "=", 0)))),
    ],
    ids=range(5),
)
def test_a_compound_hypothesis_is_used_where_no_part_may_guard_another(said):
    assert accepted(check_proof, t.Claim((said,), said), EVIDENT)


def test_a_limit_says_nothing_of_the_early_terms():
    said = t.Tends(step, log(u[step]) / c, ZERO)
    for goal in (said, t.all_of(*Context().domain.conditions(said))):
        assert accepted(check_proof, t.Claim((said, t.ForAll(step, rel(u[step], ">", 0))), goal), EVIDENT)
        assert not accepted(check_proof, t.Claim((said,), goal), EVIDENT)


@pytest.mark.parametrize("name", ["h", "#0"])
def test_no_name_in_a_witness_lets_a_recurrence_divide_by_zero(name):
    height = t.Sym(name, kind="integer")
    claim = t.Claim((t.Recurrence(step, u[step + 1], 1 / f(u[step])),), rel(f(u[0]), "!=", 0))
    flat = Witness(((u[0], ONE), (height, ZERO)), ((f, t.Definition("", (z,), height)),))
    assert not accepted(check_witness, claim, flat)
    assert not accepted(check_instance, claim, flat)
    assert accepted(check_instance, claim, Witness(((u[0], ONE),), ((f, t.Definition("", (z,), ONE)),)))
