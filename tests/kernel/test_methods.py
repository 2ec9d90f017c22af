"""Subgradients, sets and operators: each fact on real methods and beside a false neighbour, and forged evidence."""

from fractions import Fraction
from itertools import permutations

import pytest
from gmpy2 import mpq

from tests.kernel.test_random_runs import CASES as RUN_CASES
from verify import terms as t
from verify.claims.options import Options
from verify.kernel.evidence import Fact, Known, Proof, Rejected, Samples, Summand, Witness
from verify.kernel.meaning.domain import Domain
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.combination import is_positive_semidefinite
from verify.kernel.proof.sources import premises_and_conclusion
from verify.kernel.proof.witness import check_instance, check_witness
from verify.kernel.theory import FACTS
from verify.kernel.theory.subgradients import optimality
from verify.search.stress import stress
from verify.terms import Has, Norm, OperatorIs, SetIs, Subgradient, inner, rel
from verify.terms.codec import decode, encode
from verify.terms.printing.latex import latex
from verify.terms.printing.text import text

space = (t.Sym("n", kind="count"), 1)
u, v, w, x = (t.Sym(name, space) for name in "uvwx")
c, eta = t.Sym("c"), t.Sym("eta")
g, F, C = t.Function("g", space), t.Function("F", space, space), t.Region("C", space)
step, near, far = t.Prox(g, eta, u), t.Prox(C, t.ONE, u), t.LinearMinimiser(C, v, w)
picked, solved = t.NearestSubgradient(g, u, w), t.Resolvent(F, eta, u)
at, on, edge = map(optimality, (step, near, far))
best = t.MinimizesOver(x, g, C)
SETTING = (Has(g, "convex"), rel(eta, ">", 0), SetIs(C, "closed convex"), SetIs(C, "bounded"), rel(c, ">", 0))
rise = g(v) - g(step) - inner(at.slope, v - step)

# The arguments of each fact, and a conclusion that does not follow.
STEP_CASES = {
    "subgradient": ((at, v), rel(rise, ">=", Norm(v - step) ** 2 / 10)),
    "strong subgradient": ((at, c, v), rel(rise, ">=", c * Norm(v - step) ** 2)),
    "bounded subgradient": ((optimality(picked), c), rel(Norm(picked) ** 2, "<=", c**2 / 2)),
    "only subgradient": ((at,), t.Rel(t.Grad(g, u), "=", at.slope)),
    "in set": ((on,), t.Belongs(u, C)),
    "normal": ((on, edge), rel(inner(on.slope, far - near), ">=", 0)),
    "diameter": ((on, edge, c), rel(Norm(near - far) ** 2, "<=", c**2 / 4)),
    "minimum over": ((best, on), rel(g(near), "<=", g(x))),
    "segment": ((on, edge, c), t.Belongs(near - c * (far - near), C)),
    "operator class": (
        (OperatorIs(F, "cocoercive", c), u, v),
        rel(inner(F(u) - F(v), u - v), ">=", 2 * c * Norm(F(u) - F(v)) ** 2),
    ),
    "resolvent": ((solved,), t.Rel(F(u), "=", (u - solved) / eta)),
    "linear growth": ((g, t.Sym("mu"), c), rel(t.Sym("mu"), "<", 0)),
}
CASES = STEP_CASES | RUN_CASES


def claims(name):
    args, neighbour = CASES[name]
    premises, conclusion = premises_and_conclusion(FACTS[name].at(args))
    assumed = (*SETTING, *[each for each in premises if not isinstance(each, Subgradient)])
    assumed += Domain().conditions(conclusion)
    used = t.And((conclusion, *premises, neighbour)).free
    assumed = tuple(each for each in dict.fromkeys(assumed) if each.free <= used)
    return t.Claim(assumed, conclusion), t.Claim(assumed, neighbour)


def cite(name, claim):
    check_proof(claim, Proof("use", (Fact(name, CASES[name][0]),), (Proof("evident"),)))


@pytest.mark.parametrize("name", STEP_CASES)
def test_a_fact_holds_on_real_methods_and_its_neighbour_does_not(name):
    claim, neighbour = claims(name)
    cite(name, claim)
    with pytest.raises(Rejected):
        cite(name, neighbour)
    trials, wrong = stress(claim, Options(examples=60)), stress(neighbour, Options(examples=200))
    assert (trials.count > 0, trials.witness, trials.doubts) == (True, None, 0)
    assert wrong.doubts or wrong.witness


@pytest.mark.parametrize(
    ("hypotheses", "goal"),
    [
        ((Has(g, "convex"),), rel(g(step), "=", g(step))),
        ((rel(eta, ">", 0),), rel(g(step), "=", g(step))),
        ((SetIs(C, "closed convex"),), t.Rel(far, "=", far)),
        ((OperatorIs(F, "monotone"), rel(eta, ">", 0)), t.Rel(solved, "=", solved)),
        (SETTING, t.Rel(step, "=", t.Prox(g, 2 * eta, u))),
        (SETTING, t.Rel(picked, "=", t.NearestSubgradient(g, u, v))),
        (SETTING, t.Rel(t.Grad(g, step), "=", at.slope)),
        (SETTING, at.replace(slope=-at.slope)),
        ((*SETTING, best), Subgradient(-t.Grad(g, x), C, x)),
        ((*SETTING, best), Subgradient(t.zero(space), g, x)),
        ((SetIs(C, "of diameter", c),), SetIs(C, "closed convex")),
        ((SetIs(C, "open"),), SetIs(C, "open")),
        ((OperatorIs(F, "lipschitz", c),), OperatorIs(F, "monotone")),
        ((OperatorIs(F, "cocoercive", t.ZERO),), OperatorIs(F, "continuous")),
        ((OperatorIs(F, "lipschitz", c),), OperatorIs(F, "cocoercive", c)),
    ],
)
def test_what_does_not_follow_is_not_evident(hypotheses, goal):
    with pytest.raises(Rejected):
        check_proof(t.Claim(hypotheses, goal), Proof("evident"))


def test_a_cited_number_is_computed():
    def cited(bound):
        gap = t.Func("sqrt", t.term(2)) - bound
        proof = Proof("combine", (t.ONE, Summand(c**2, (Known(rel(gap, ">=", 0)),))))
        check_proof(t.Claim((), rel(c**2 * gap, ">=", 0)), proof)

    cited(Fraction(14142, 10000))
    with pytest.raises(Rejected):
        cited(Fraction(14143, 10000))


def fits(subject, hypotheses, *rows):
    def written(number):
        return t.Matrix(((t.term(Fraction(number)),),))

    table = Samples(tuple((written(place), written(slope), t.term(value)) for place, slope, value in rows))
    try:
        check_instance(t.Claim(hypotheses, t.FALSE), Witness(((space[0], t.ONE),), ((subject, table),)))
    except Rejected:
        return False
    return True


def test_a_table_is_a_witness_only_where_it_extends():
    kink, convex = ((0, 1, 0), (0, -1, 0)), Has(g, "convex")
    assert fits(g, (convex,), *kink)
    assert not fits(g, (convex,), (0, 1, 0), (0, -1, 1))
    assert not any(fits(g, (convex, more), *kink) for more in (Has(g, "differentiable"), Has(g, "smooth", t.ONE)))
    assert not fits(g, (), *kink)
    narrow = (SetIs(C, "closed convex"), SetIs(C, "of diameter", t.ONE))
    assert fits(C, narrow, (0, -1, 0), (1, 1, 0))
    assert not any(fits(C, narrow, *rows) for rows in (((0, 1, 0), (1, 1, 0)), ((0, -1, 0), (2, 1, 0)), ()))
    monotone, slow = OperatorIs(F, "monotone"), OperatorIs(F, "lipschitz", t.ONE)
    assert [fits(F, (monotone,), (0, 0, 0), (1, image, 0)) for image in (5, -1)] == [True, False]
    assert [fits(F, (slow,), (0, 0, 0), (1, image, 0)) for image in (-1, 2)] == [True, False]
    assert not fits(F, (monotone,), (0, 0, 0), (0, 1, 0))
    assert not fits(F, (monotone, slow), (0, 0, 0), (1, 1, 0))


def test_each_node_is_stored_and_prints_unlike_the_others():
    nodes = [step, near, far, picked, solved, at, on, best, *SETTING[2:4], SetIs(C, "of diameter", c)]
    nodes += [OperatorIs(F, "monotone"), OperatorIs(F, "lipschitz", c)]
    assert all(decode(encode(node), t.Node) is node for node in nodes)
    assert len(set(map(text, nodes))) == len(set(map(latex, nodes))) == len(nodes)
    assert [text(each) for each in (step, near, picked)] == ["prox_{eta g}(u)", "Π_C(u)", "Π_{∂g(u)}(w)"]


@pytest.mark.parametrize("digits", [3, 12, 13, 40])
def test_rounding_never_makes_a_matrix_definite(digits):
    tiny = mpq(1, 10**digits)
    answers = [is_positive_semidefinite([[mpq(1), 1 + off], [1 + off, mpq(1)]]) for off in (-tiny, 0 * tiny, tiny)]
    assert answers == [True, True, False]


def test_a_step_from_a_random_point_is_random():
    noisy = t.Prox(g, eta, t.Sym("X", space, nature="random"))
    check_proof(t.Claim(SETTING, t.Rel(t.Expectation(step), "=", step)), Proof("evident"))
    with pytest.raises(Rejected):
        check_proof(t.Claim(SETTING, t.Rel(t.Expectation(noisy), "=", noisy)), Proof("evident"))


@pytest.mark.parametrize(
    ("rise", "more", "is_met"),
    [
        ("1/2", [], True),
        ("3/5", [], False),
        ("1/2", ["differentiable"], False),
        ("1/2", ["shifted"], False),
    ],
)
def test_a_convex_table_meets_a_bound_on_growth_only_if_each_plane_does(rise, more, is_met):
    f, z, best = t.Function("f", t.SCALAR), t.Sym("z"), t.Sym("b")
    at = z + 1 if "shifted" in more else z
    growth = t.ForAll(z, rel(f(best), ">=", f(at) + t.Grad(f, z) * (best - z) + t.Grad(f, z) ** 2 / 2))
    classes = [Has(f, each) for each in ("convex", *more) if each != "shifted"]
    table = Samples(((t.ZERO, t.ZERO, t.ZERO), (t.ONE, t.ONE, t.term(Fraction(rise)))))
    claim = t.Claim((*classes, t.Minimizes(best, f), growth), t.FALSE)
    try:
        check_instance(claim, Witness(((best, t.ZERO),), ((f, table),)))
    except Rejected:
        assert not is_met
    else:
        assert is_met


def test_an_empty_table_meets_no_statement_about_all_points():
    h, z = t.Function("h", t.SCALAR), t.Sym("z")
    claim = t.Claim((t.Has(h, "convex"), t.ForAll(z, rel(h(z) ** 2, "<", 0))), t.FALSE)
    with pytest.raises(Rejected):
        check_instance(claim, Witness((), ((h, Samples(())),)))


@pytest.mark.parametrize("name", "zpsh")
def test_the_name_of_the_bound_point_does_not_matter_to_a_plane(name):
    f, z = t.Function("f", t.SCALAR), t.Sym(name)

    def is_met(general):
        table = Samples(((t.ONE, t.ONE, t.ONE),))  # f(z) = z
        try:
            check_instance(t.Claim((Has(f, "convex"), t.ForAll(z, general)), t.FALSE), Witness((), ((f, table),)))
        except Rejected:
            return False
        return True

    assert is_met(rel(f(z), "=", z))
    false = [rel(f(z), "<=", 1), rel(t.Grad(f, z), "=", z), rel(f(z), "=", 2 * z - 1)]
    assert not any(map(is_met, false))


def test_one_point_written_in_two_ways_has_one_chosen_subgradient():
    f, root = t.Function("f", (2, 1)), t.Func("sqrt", t.term(2))

    def pair(a, b):
        return t.Matrix(((t.term(a),), (t.term(b),)))

    def differ(a, b):
        table = Samples(((pair(a, 0), pair(0, 1), t.ZERO), (pair(b, 0), pair(0, -1), t.ZERO)))
        apart = t.Rel(t.Grad(f, pair(a, 0)), "!=", t.Grad(f, pair(b, 0)))
        check_instance(t.Claim((Has(f, "convex"), apart), t.FALSE), Witness((), ((f, table),)))

    differ(t.Func("sqrt", 3 + root), 1 + root)
    with pytest.raises(Rejected):
        differ(t.Func("sqrt", 3 + 2 * root), 1 + root)


@pytest.mark.parametrize(
    "build",
    [
        lambda: t.NearestSubgradient(C, u, w),  # it would put u in C
        lambda: t.LinearMinimiser(g, v, w),
        lambda: t.MinimizesOver(x, C, C),
        lambda: t.MinimizesOver(x, g, g),
    ],
)
def test_a_set_and_a_function_do_not_stand_for_each_other(build):
    with pytest.raises(t.ShapeError):
        build()


@pytest.mark.parametrize(
    ("taken", "others", "needed"),
    [
        (step, (), Has(g, "convex")),
        (picked, (Has(g, "lipschitz", c),), Has(g, "convex")),
        (near, (SetIs(C, "bounded"),), SetIs(C, "closed convex")),
        (far, (SetIs(C, "closed convex"),), SetIs(C, "bounded")),
        (solved, (OperatorIs(F, "lipschitz", c),), OperatorIs(F, "monotone")),
        (solved, (OperatorIs(F, "monotone"),), OperatorIs(F, "continuous")),
    ],
)
def test_naming_a_step_does_not_give_the_class_that_it_needs(taken, others, needed):
    k, run = t.Sym("k", kind="integer"), t.Family("y", space, 0, None)
    for said in (t.Rel(x, "=", taken), t.Recurrence(k, run[k + 1], t.substitute(taken, {u: run[k], v: run[k]}))):
        check_proof(t.Claim((said, *others, needed), said), Proof("evident"))
        for goal in (said, needed):
            with pytest.raises(Rejected):
                check_proof(t.Claim((said, *others), goal), Proof("evident"))


def test_a_gradient_in_a_step_needs_no_convexity():
    f = t.Function("f", space)
    said = t.Rel(x, "=", t.Prox(g, eta, u - t.Grad(f, u)))
    check_proof(t.Claim((Has(g, "strongly convex", c), rel(c, ">", 0), said), said), Proof("evident"))


def test_the_step_of_a_formula_is_used_once_its_class_is_proved():
    y, z = t.Sym("y"), t.Sym("z")
    parabola = t.Definition("", (z,), c * z**2)
    said, convex = rel(y, "=", t.Prox(parabola, t.ONE, eta)), Has(parabola, "convex")
    proof = Proof("use", (Fact("class from derivatives", (convex,)),), (Proof("evident"),))
    check_proof(t.Claim((rel(c, ">", 0), said), said), proof)
    for attempt in (proof, Proof("evident")):
        with pytest.raises(Rejected):
            check_proof(t.Claim((said,), convex), attempt)


@pytest.mark.parametrize("taken", [step, solved])
def test_naming_a_step_does_not_rule_out_a_size_of_zero_that_is_allowed(taken):
    k, run, sizes = t.Sym("k", kind="natural"), t.Family("y", space, 0, None), t.Family("h", t.SCALAR, 0, None)
    classes = (Has(g, "convex"), OperatorIs(F, "monotone"), OperatorIs(F, "continuous"))
    once = t.Rel(x, "=", taken)
    always = t.Recurrence(k, run[k + 1], t.substitute(taken, {u: run[k], eta: sizes[k]}))
    for said, size in ((once, lambda op: rel(eta, op, 0)), (always, lambda op: t.ForAll(k, rel(sizes[k], op, 0)))):
        check_proof(t.Claim((*classes, size(">"), said), said), Proof("evident"))
        check_proof(t.Claim((*classes, said), said), Proof("evident"))
        for goal in (said, size(">")):
            with pytest.raises(Rejected):
                check_proof(t.Claim((*classes, size(">="), said), goal), Proof("evident"))


@pytest.mark.parametrize("size", [c ** Fraction(1, 3), t.derivative(c**2, c) ** 2])
def test_a_size_of_zero_is_allowed_by_any_hypothesis_in_any_order(size):
    said, setting = t.Rel(x, "=", step), (Has(g, "convex"), rel(c, ">=", 0))
    for both in permutations((said, rel(eta, "=", size))):
        with pytest.raises(Rejected):
            check_proof(t.Claim((*setting, *both), rel(eta, ">", 0)), Proof("evident"))
    for both in permutations((said, rel(eta, "=", size + 1))):
        check_proof(t.Claim((*setting, *both), said), Proof("evident"))


def test_a_step_of_size_zero_is_not_ill_posed():
    h = t.Function("h", t.SCALAR)
    claim = t.Claim((Has(h, "convex"),), rel(t.Prox(h, eta, t.ZERO), "=", 0))
    flat = ((h, Samples(((t.ZERO, t.ZERO, t.ZERO),))),)
    assert check_witness(claim, Witness(((eta, t.term(-1)),), flat)).verdict == "ill-posed"
    with pytest.raises(Rejected):
        check_witness(claim, Witness(((eta, t.ZERO),), flat))
