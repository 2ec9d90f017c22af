"""Integrals over whole spaces, their derivatives, and what is taken for granted of unknown functions."""

from contextlib import nullcontext

import numpy as np
import pytest

from verify import terms as t
from verify.kernel.evidence import Fact, Known, Lemma, Model, Proof, Rejected, Samples, Witness
from verify.kernel.meaning.context import Context
from verify.kernel.meaning.derivative import unfolded
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.witness import check_witness
from verify.search.stress.duals import plain
from verify.search.stress.numeric import Batch
from verify.terms import ONE, ZERO, Integral, rel

a, x, f, g = t.Sym("a"), t.Sym("x"), t.Function("f", t.SCALAR), t.Function("g", t.SCALAR, leading=(t.SCALAR,))
i, j, n = t.Sym("i", kind="integer"), t.Sym("j", kind="integer"), t.Sym("n", kind="count")
v, m, S = t.Sym("v", (2, 1)), t.Sym("m", (2, 1)), t.Sym("S", (2, 2))
HALF, TWO = ONE / 2, t.term(2)
POINT = {a: np.full((1, 1, 1), 0.7), m: np.array([[[0.5], [-1.0]]]), S: np.array([[[2.0, 0.5], [0.5, 1.0]]])}
KNOWN = (rel(a, ">", 0), t.Is(S, "positive definite"), t.Has(f, "differentiable"), t.Has(g, "differentiable"))


def exp(u):
    return t.Func("exp", u)


def by_a(u):
    return t.Grad(t.Definition("", (a,), u), a)


def is_evident(prop, *known):
    context = Context(known)
    try:
        return not context.missing(prop) and context.evident(prop)
    except Rejected:
        return False


def in_floats(u):
    with np.errstate(all="ignore"):
        return plain(Batch(POINT, {}, {}).value(u)).item()


@pytest.mark.parametrize(
    "body",
    [
        exp(-a * t.Norm(v) ** 2),
        exp(-t.inner(v, S * v) / 2 + t.inner(m, v)),
        t.inner(m, v) * exp(-t.inner(v - m, t.Inverse(S) * (v - m))),
        t.Norm(v) ** 2 * exp(-(t.Norm(m - v) ** 2) / a),
    ],
    ids=range(4),
)
def test_a_gaussian_integral_agrees_with_quadrature(body):
    closed = Context(KNOWN).algebra.value(integral := Integral(v, None, None, body)).term
    assert not any(isinstance(each, Integral | t.Average) for each in t.walk(closed))
    assert in_floats(closed) == pytest.approx(in_floats(integral), rel=1e-6)


@pytest.mark.parametrize(
    "body",
    [
        ONE,
        exp(t.Norm(v) ** 2),
        exp(-(t.inner(m, v) ** 2)),
        exp(-t.inner(v, S * v) + t.Norm(v) ** 2),
        1 + t.applied(g, a, v.T * v),
    ],
    ids=range(5),
)
def test_an_integral_over_a_space_that_may_diverge_has_no_value(body):
    assert Context(KNOWN).missing(Integral(v, None, None, body))


def test_a_matrix_that_is_only_symmetric_gives_no_gaussian_integral():
    assert Context((t.Is(S, "symmetric"),)).missing(Integral(v, None, None, exp(-t.inner(v, S * v))))


@pytest.mark.parametrize(
    "integral",
    [
        Integral(x, ZERO, ONE, t.Func("sin", a * x**2)),
        Integral(x, -a, a**2, t.Func("cos", a + x**3)),
        Integral(x, a, ZERO, exp(x**2)),
        Integral(x, ZERO, ONE, t.Func("log", a + x**2)),
    ],
    ids=range(4),
)
def test_leibnizs_rule_agrees_with_a_difference_quotient(integral):
    context = Context(KNOWN)
    assert not context.missing(by_a(integral))
    step = ONE / 10**4
    quotient = (t.substitute(integral, {a: a + step}) - t.substitute(integral, {a: a - step})) / (2 * step)
    assert in_floats(context.algebra.value(by_a(integral)).term) == pytest.approx(in_floats(quotient), rel=1e-5)


@pytest.mark.parametrize(
    "integral",
    [
        Integral(x, ZERO, None, a**3 * exp(-(a**2) * x)),  # at a = 0 its derivative is 1, and that of its integrand 0
        Integral(x, ZERO, ONE, t.indicator(rel(x, "<", a))),
        Integral(x, ZERO, ONE, a * x / (a**2 + x**4)),
        Integral(x, ZERO, None, f(x) * a**3 * exp(-(a**2) * x)),
        t.Total(x, t.Space("x", "length"), exp(f(x)) * a**3 * exp(-(a**2) * x**2) / exp(f(x))),
        Integral(x, ZERO, None, t.applied(g, a, x) + a**3 * exp(-(a**2) * x)),
    ],
    ids=range(6),
)
def test_a_derivative_does_not_enter_an_integral_where_that_may_be_wrong(integral):
    derivative = t.Grad(t.Definition("", (a,), integral), ZERO)
    assert not is_evident(rel(derivative, "=", derivative), *KNOWN)


def test_a_limit_that_moves_adds_a_term():
    moving, inside = by_a(Integral(x, ZERO, a, a * f(x))), Integral(x, ZERO, a, f(x))
    assert is_evident(rel(moving, "=", inside + a * f(a)), t.Has(f, "continuous"))
    assert not is_evident(rel(moving, "=", inside), t.Has(f, "continuous"))
    assert not is_evident(rel(moving, "=", inside + a * f(a)))
    assert not is_evident(rel(by_a(Integral(x, ZERO, a, t.Definition("h", (a,), f(a))(x))), "=", f(a)))


def test_a_mean_is_differentiated_inside_only_where_it_is_smooth_and_exists_nearby():
    X = t.Sym("X", nature="random")
    normal, E = t.Distributed(X, t.Law("Normal", (ZERO, ONE))), t.Expectation
    assert is_evident(rel(by_a(E(exp(a * X))), "=", E(X * exp(a * X))))
    assert is_evident(rel(by_a(E(t.Func("sin", a * X))), "=", E(X * t.Func("cos", a * X))), normal)
    assert not is_evident(rel(by_a(E(exp(a * X))), "=", E(exp(a * X))))
    assert not is_evident(rel(by_a(E(t.indicator(rel(X, "<", a)))), "=", 0), t.Surely(rel(X, "!=", a)))
    cusp = t.Grad(t.Definition("", (a,), E(exp(-(a**2) * exp(X**2)))), ZERO)
    assert not is_evident(rel(cusp, "=", 0), normal)


@pytest.mark.parametrize(
    "law", [t.Law("Normal", (a**2, a)), t.Law("Bernoulli", (1 / (1 + a),))], ids=lambda law: law.name
)
def test_a_law_that_moves_is_differentiated_as_its_closed_form_is(law):
    mean, context = t.Average(x, law, a * x**3), Context(KNOWN)
    closed = context.algebra.value(mean).term
    assert is_evident(rel(by_a(mean), "=", by_a(closed)), *KNOWN)
    assert not is_evident(rel(by_a(mean), "=", t.Average(x, law, x**3)), *KNOWN)


def test_a_support_that_moves_is_not_differentiated():
    derivative = by_a(t.Average(x, t.Law("Uniform", (ZERO, a)), f(x)))
    assert not is_evident(rel(derivative, "=", derivative), *KNOWN)


def test_only_what_some_function_could_meet_is_taken_to_converge():
    for integral in (Integral(x, ZERO, None, x * f(x) ** 2), Integral(x, ZERO, ONE, exp(f(x) ** 2))):
        assert not Context().missing(integral)
    for integral in (Integral(x, ZERO, None, exp(f(x) ** 2)), Integral(x, ZERO, ONE, exp(f(x) ** 2) / x)):
        assert Context().missing(integral)


def test_a_certificate_brings_in_no_improper_integral():
    tail = Integral(x, ZERO, None, f(x) ** 2)
    proof = Proof("use", (Fact("positive integral", (tail,)),), (Proof("evident"),))
    check_proof(t.Claim((), rel(tail, ">=", 0)), proof)
    with pytest.raises(Rejected, match="improper"):
        check_proof(t.Claim((), rel(a**2, ">=", 0)), proof)


def test_no_definition_fact_or_lemma_hides_an_improper_integral():
    hidden = Integral(x, ZERO, None, t.Definition("h", (a,), exp(f(a)))(x))
    near = Integral(x, ONE, TWO, f(x) / x)
    lemma = t.Claim((), rel(Integral(x, ZERO, None, f(x) ** 2), ">=", 0))
    for source in (
        Fact("positive integral", (hidden,)),
        Fact("adjacent intervals", (near, ZERO)),
        Lemma("squares", ((f, t.Definition("", (a,), exp(f(a)))),)),
    ):
        with pytest.raises(Rejected, match="improper"):
            check_proof(
                t.Claim((), rel(near, "=", near)),
                Proof("use", (source,), (Proof("evident"),)),
                {"squares": lemma},
                {"squares": ()},
            )


def test_a_sum_in_an_integrand_does_not_capture_the_index_of_a_limit():
    rates, ends = (t.Family(name, t.SCALAR, 1, n) for name in "cm")
    positive = t.Every(i, ONE, n, rel(rates[i], ">", 0))
    inner = t.Fold("sum", j, ONE, n, exp(rates[j] * x))
    whole = t.Fold("sum", i, ONE, n, Integral(x, ZERO, ends[i], inner))
    captured = n * t.Fold("sum", j, ONE, n, (exp(rates[j] * ends[j]) - 1) / rates[j])
    right = t.Fold("sum", i, ONE, n, t.Fold("sum", j, ONE, n, (exp(rates[j] * ends[i]) - 1) / rates[j]))
    assert Context((positive,)).evident(rel(whole, "=", right))
    assert not Context((positive,)).evident(rel(whole, "=", captured))


def test_a_model_says_nothing_of_a_density_outside_its_cells():
    model = Model((ONE,), (), (), (), ONE)
    mass, height = (t.Joint("p", (t.Space("x", measure),)) for measure in ("counting", "length"))
    masses = Witness(((t.Sym("p(x = 0)"), HALF), (t.Sym("p(x = 1)"), HALF)), model=model)
    heights = Witness(((t.Sym("p(0 < x < 1)"), HALF), (t.Sym("p(1 < x < 2)"), HALF)), model=model)
    two, three = (t.Add(tuple(t.Density(mass, (t.term(k),)) for k in range(count))) for count in (2, 3))
    assert check_witness(t.Claim((), rel(two, "<", 1)), masses).verdict == "refuted"
    for total, witness in [
        (three, masses),
        (t.Fold("sum", i, ONE, t.term(3), t.Density(mass, (i,))), masses),
        (Integral(x, t.term(5), t.term(10), t.Density(height, (x,))), heights),
    ]:
        with pytest.raises(Rejected):
            check_witness(t.Claim((), rel(total, "<=", 1)), witness)


def test_a_mean_that_exists_only_because_it_vanishes_is_not_differentiated_inside():
    def conditions(law, body):
        return t.all_of(*Context().domain.conditions(by_a(t.Average(x, law, body))))

    waiting, normal = t.Law("Exponential", (ONE,)), t.Law("Normal", (ZERO, ONE))
    means = [each for each in t.walk(conditions(waiting, a**3 * exp((1 - a**2) * x))) if isinstance(each, t.Converges)]
    at_zero = [t.substitute(each, {t.Sym("z"): ZERO}) for each in means if t.Sym("z") in each.free]
    assert [is_evident(each) for each in at_zero] == [True, True, True, False]
    assert is_evident(rel(by_a(t.Average(x, normal, exp(a * x))), "=", a * exp(a**2 / 2)))


def test_a_mean_does_not_bring_in_the_improper_integrals_that_it_holds():
    def cite(body):
        use = Fact("mean by density", (t.Average(a, law := t.Law("Normal", (ZERO, ONE)), body),))
        own = t.Average(a, law, f(a) ** 2)
        check_proof(t.Claim((), rel(own, "=", own)), Proof("use", (use,), (Proof("evident"),)))

    cite(f(a))
    with pytest.raises(Rejected, match="brings in"):
        cite(Integral(x, ZERO, None, exp(f(x))))


def test_a_limit_that_moves_reads_a_function_of_two_arguments():
    slope = rel(by_a(Integral(x, ZERO, a, t.applied(g, TWO, x))), "=", t.applied(g, TWO, a))
    assert is_evident(slope, *KNOWN)
    assert not is_evident(slope, KNOWN[0])


X, Y, y = t.Sym("X", nature="random"), t.Sym("Y", nature="random"), t.Sym("y")
NORMAL, WAITING = t.Law("Normal", (ZERO, ONE)), t.Law("Exponential", (ONE,))
SIGMOID = t.Definition("s", (y,), 1 / (1 + exp(-y)))


def guards_of(mean):
    (guard, _), *_ = unfolded(by_a(mean)).branches
    return t.conjuncts(guard)


@pytest.mark.parametrize(
    "hidden",
    [t.Average(y, t.Law("Normal", ((1 - a**2) * X, ONE)), exp(y)), Integral(y, ZERO, (1 - a**2) * X, exp(y))],
    ids=["in a law", "in a limit"],
)
def test_no_inner_mean_or_integral_hides_an_exponential_that_moves(hidden):
    with pytest.raises(Rejected, match="dominated"):
        guards_of(t.Expectation(a**3 * hidden))
    assert guards_of(t.Expectation(a**3 * hidden.replace(body=f(y))))


@pytest.mark.parametrize("body", [ONE, f(y)], ids=["a constant", "an unknown function"])
def test_the_limits_of_an_inner_integral_are_dominated_too(body):
    def is_dominated(end, law):
        mean = t.Expectation(a**3 * Integral(y, ZERO, end, body))
        return all(is_evident(each, t.Distributed(X, law), *KNOWN[2:]) for each in guards_of(mean)[2:])

    assert not is_dominated(exp((1 - a**2) * X), WAITING)  # with 1 inside, the mean is a
    assert is_dominated(exp((1 - a**2) * X), NORMAL)


@pytest.mark.parametrize(
    "body",
    [t.Fold("sum", i, TWO, TWO, t.Func("sin", a / x)), t.Trace(t.Table((i, j), (2, 2), t.Func("sin", a / x)))],
    ids=["a sum", "a table"],
)
def test_an_index_in_a_mean_does_not_capture_that_of_its_law(body):
    assert all(i in each.free for each in guards_of(t.Average(x, t.Law("Beta", (i, ONE)), body)))


@pytest.mark.parametrize(
    ("law", "body"),
    [
        (WAITING, a**3 * exp(X) * (1 - t.Func("tanh", a**2 * X))),  # its mean is a log 2
        (t.Law("Beta", (t.term(5), ONE)), a**4 * (1 / (a**2 + X**2)) ** 4),  # near 0 its mean is a multiple of |a|
    ],
    ids=range(2),
)
def test_having_a_mean_at_every_point_does_not_dominate_a_derivative(law, body):
    mean = t.Expectation(body)
    both_exist = guards_of(mean)[:2]
    assert not is_evident(rel(by_a(mean), "=", by_a(mean)), t.Distributed(X, law), *both_exist)


@pytest.mark.parametrize(
    "body",
    [
        (Y - a * X) ** 2,
        f(a + 2 * X),
        X * t.Func("tanh", a * X) ** 3,
        t.Func("log", 1 + (a * X) ** 2),
        Y * t.Func("log", SIGMOID(a * X)) + (1 - Y) * t.Func("log", 1 - SIGMOID(a * X)),
        t.Fold("sum", i, ONE, n, t.Func("cos", a * i * X)),
        t.Func("log", t.Fold("sum", i, ONE, n, exp(a * i * X))),
    ],
    ids=range(7),
)
def test_a_derivative_enters_a_mean_that_is_dominated(body):
    slope = rel(by_a(t.Expectation(body)), "=", t.Expectation(by_a(body)))
    assert is_evident(slope, t.Has(f, "differentiable"))
    assert not is_evident(slope.replace(right=slope.right + 1), t.Has(f, "differentiable"))
    normal = [t.Distributed(each, NORMAL) for each in (X, Y)]
    assert all(is_evident(each, *normal, *KNOWN) for each in guards_of(t.Expectation(body))[2:])


def test_a_normal_law_that_moves_needs_the_mean_under_wider_ones():
    def slope(body):
        return by_a(t.Average(x, t.Law("Normal", (a, 1 / (1 + a**4))), body))

    edge = slope(exp(x**2 / 2) / (1 + x**4))  # its mean is finite, and not continuous at 0
    finite = [each for each in t.walk(*Context().domain.conditions(edge)) if isinstance(each, t.Converges)]
    assert not is_evident(rel(edge, "=", edge), *[each for each in finite if each.free == {a}])
    assert is_evident(rel(slope(f(x)), "=", slope(f(x))))


def test_the_derivative_of_a_kink_is_not_smooth():
    jump = t.Grad(t.Definition("", (y,), t.Norm(y)), a - X)
    with pytest.raises(Rejected, match="smooth"):
        guards_of(t.Expectation(jump))


def citing(source, hypotheses, goal, *, after_a_split=False):
    proof = Proof("use", (source,), (Proof("evident"),))
    check_proof(t.Claim(hypotheses, goal), Proof("split", (), (proof,)) if after_a_split else proof)


@pytest.mark.parametrize(
    "body",
    [t.Grad(t.Definition("", (a,), Integral(y, ZERO, a, exp(f(y)))), x), t.Limit(y, x, "both", exp(f(y)))],
    ids=["a derivative", "a limit"],
)
def test_an_improper_integral_is_seen_where_only_the_normal_form_has_its_function(body):
    continuous = (t.Has(f, "continuous"),)
    with pytest.raises(Rejected, match="improper"):
        citing(Fact("positive integral", (Integral(x, ZERO, None, body),)), continuous, t.TRUE)


def test_the_claims_improper_integral_converges_only_where_the_claim_needs_it():
    transform, positive = Integral(x, ZERO, None, exp(-a * x) * f(x) ** 2), rel(a, ">", 0)
    same, fact = rel(transform, "=", transform), Fact("positive integral", (transform,))
    citing(fact, (positive,), same)
    citing(fact, (), t.Implies(positive, same), after_a_split=True)
    with pytest.raises(Rejected, match="improper"):
        citing(fact, (), t.Implies(positive, same))
    for elsewhere in (
        rel(t.Definition("h", (a,), transform)(0), ">=", 0),
        t.ForAll(a, rel(transform, ">=", 0)),
        t.ForAll(a, t.Converges(transform)),
    ):
        with pytest.raises(Rejected, match="improper"):
            citing(Known(elsewhere), (positive,), same)


@pytest.mark.parametrize(
    "body", [Integral(x, ZERO, ONE, f(x) + 0 * n), t.Limit(x, ZERO, "both", f(x) + 0 * n)], ids=["integral", "limit"]
)
def test_a_bound_count_does_not_capture_the_symbol_of_a_witness(body):
    h, witness = t.Definition("h", (n,), body), Witness(((n, ONE),), ((f, t.Definition("", (y,), n + 0 * y)),))
    assert check_witness(t.Claim((), rel(h(2), "=", 2)), witness).verdict == "refuted"
    with pytest.raises(Rejected, match="holds"):
        check_witness(t.Claim((), rel(h(1), "=", h(2))), witness)


def test_the_gamma_function_of_a_long_sum_is_not_expanded_far():
    parts = [t.Sym(name) for name in "abcd"]
    total, positive = t.Add(tuple(parts)), [rel(each, ">", 0) for each in parts]
    assert len(Context(tuple(positive)).algebra.value(t.factorial(total + 150)).top) <= 1000
    assert is_evident(rel(t.factorial(total + 3), "=", (total + 3) * t.factorial(total + 2)), *positive)
    assert not is_evident(rel(t.factorial(total + 3), "=", (total + 2) * t.factorial(total + 2)), *positive)


@pytest.mark.parametrize("place", ["recurrence", "for all"])
@pytest.mark.parametrize(("formula", "meets"), [(ONE, False), (exp(-(x**2)), True)], ids=["diverges", "converges"])
def test_a_witness_takes_no_integral_to_converge(place, formula, meets):
    whole, run = Integral(x, None, None, f(x) ** 2), t.Family("u", t.SCALAR, 0, None)
    passed_over = t.ForAll(a, t.Or((rel(a**2, ">=", 0), rel(Integral(x, None, None, a * f(x) ** 2), ">", 0))))
    hypothesis = t.Recurrence(i, run[i + 1], whole) if place == "recurrence" else passed_over
    proofs = ((passed_over, Proof("evident")),) * (meets and place == "for all")
    witness = Witness((), ((f, t.Definition("", (x,), formula)),), proofs)
    with nullcontext() if meets else pytest.raises(Rejected):
        check_witness(t.Claim((hypothesis,), rel(f(0), "=", 0)), witness)


def test_nor_does_a_proof_at_a_witness():
    """Only the zero function is convex and has a square with an integral."""
    exists = rel(Integral(x, None, None, f(x) ** 2), ">=", 0)
    witness = Witness((), ((f, Samples(((ZERO, ZERO, ONE),))),), ((exists, Proof("evident")),))
    with pytest.raises(Rejected, match="to exist"):
        check_witness(t.Claim((t.Has(f, "convex"), exists), rel(f(0), "=", 0)), witness)


def test_a_recurrence_does_not_make_an_integral_converge_unseen():
    h, k, step = t.Family("h", t.SCALAR, 0, None), t.Sym("k", kind="natural"), t.indicator(rel(x, ">", 1))
    integral = Integral(x, ZERO, None, h[1 + step**2])
    *in_range, converges = Context().domain.conditions(integral)
    known = (t.Recurrence(k, h[k + 1], f(k)), *in_range)
    assert not is_evident(converges, *known)
    assert is_evident(t.Converges(integral.replace(body=f(step))), *known)


def test_the_variable_of_an_integral_does_not_capture_the_place_of_an_entry():
    integral = Integral(y, ZERO, ONE, t.Matrix(((y,), (ONE,))))
    context = Context()
    assert not context.evident(rel(t.Entry(integral, 1 + t.indicator(rel(x, ">", 0)), ONE), "=", 1))
    assert context.evident(rel(t.Entry(integral, TWO, ONE), "=", 1))


def verdict_with(formula, goal):
    witness = Witness(((a, ZERO),), ((f, t.Definition("", (y,), formula)),))
    try:
        return check_witness(t.Claim((), goal), witness).verdict
    except Rejected:
        return None


@pytest.mark.parametrize(
    ("body", "formula"),
    [(a**3 * t.Grad(f, a**2 * x), -exp(-y)), (a**3 * exp(-(a**2) * f(x)) * t.Grad(f, x), y)],
    ids=range(2),
)
def test_a_witness_is_not_granted_a_derivative_inside_an_integral(body, formula):
    assert verdict_with(formula, rel(by_a(Integral(x, ZERO, None, body)), "=", 1)) is None  # the integral is a


@pytest.mark.parametrize(
    ("integral", "formula"),
    [
        (Integral(x, ZERO, None, (a + 1) * f(x)), exp(-y)),
        (Integral(x, ZERO, None, f(x - a)), exp(-y)),
        (Integral(x, ZERO, ONE, 2 * f(a * x)), t.Func("sin", y)),
        (Integral(x, ZERO, a, f(x)), exp(y**3)),
    ],
    ids=range(4),
)
def test_a_witness_differentiates_the_integral_of_its_formula(integral, formula):
    assert verdict_with(formula, rel(by_a(integral), "=", 2)) == "refuted"
    assert verdict_with(formula, rel(by_a(integral), "=", 1)) is None


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_case_that_only_the_range_chooses_does_not_leave_an_empty_interval(is_nested):
    flat = t.Cases(((rel(x, "<", a), 2 / (2 * (a - x) + 2 * x)), (t.TRUE, ZERO)))  # 1/a
    whole = rel(Integral(x, ZERO, a, Integral(y, ZERO, ONE, flat) if is_nested else flat), "=", 1)
    assert is_evident(whole, rel(a, ">", 0))
    assert not is_evident(whole, rel(a, ">=", 0))
    assert is_evident(rel(Integral(x, ZERO, a, t.indicator(rel(x, "<", a))), "=", a), rel(a, ">=", 0))


@pytest.mark.parametrize(
    "integral",
    [
        Integral(x, ZERO, None, exp(x**3)),
        Integral(x, None, None, 1 + t.Func("sin", x)),
        Integral(x, ONE, None, 1 / x),
        Integral(x, ZERO, ONE, 1 / (1 - x)),
        Integral(v, None, None, exp(t.Norm(v) ** 2)),
    ],
    ids=range(5),
)
def test_an_integral_that_diverges_has_no_value_in_a_trial(integral):
    assert np.isnan(in_floats(integral))


def test_an_integral_that_converges_slowly_or_overflows_has_its_value_in_a_trial():
    assert in_floats(Integral(x, ONE, None, x ** (-3 * HALF))) == pytest.approx(2)
    assert in_floats(Integral(x, ZERO, ONE, 1 / t.Func("sqrt", 1 - x))) == pytest.approx(2)
    assert in_floats(Integral(x, None, None, exp(x) / (1 + exp(x)) ** 2)) == pytest.approx(1)
