"""A certificate takes few means to exist besides those of its claim, and the kernel names them."""

import json
from contextlib import nullcontext
from pathlib import Path

import pytest

from verify import terms as t
from verify.apps.recheck import recheck
from verify.claims.options import Options
from verify.kernel.evidence import Fact, Instance, Known, Lemma, Proof, Rejected, Square, Summand, Witness
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.grants import NotGranted
from verify.kernel.proof.witness import check_witness
from verify.kernel.theory.probability.growth import takes_existence
from verify.read import read_document
from verify.search.decide import decide
from verify.terms import ONE, ZERO, rel
from verify.terms import Expectation as E
from verify.terms.printing.text import text

a, z, f, g = t.Sym("a"), t.Sym("z"), t.Function("f", t.SCALAR), t.Function("g", t.SCALAR)
X, Y, Z = (t.Sym(name, nature="random") for name in "XYZ")
NORMAL = t.Law("Normal", (ZERO, ONE))
DRAWN, ABOVE = t.Distributed(X, NORMAL), t.ForAll(z, rel(f(z), ">=", z))


def exp(u):
    return t.Func("exp", u)


def citing(source):
    return Proof("use", (source,), (Proof("evident"),))


def mentioning(mean):
    return citing(Known(rel(mean, "=", mean)))


def about(own, *hypotheses):
    return t.Claim(hypotheses, rel(own, "=", own))


def slope(u):
    return t.Grad(t.Definition("", (a,), t.Func("sin", a * u)), ZERO)


@pytest.mark.parametrize(
    ("claim", "mean"),
    [
        (about(f(0), DRAWN, ABOVE), E(f(exp(X**2)))),
        (about(f(0), DRAWN, ABOVE), E(f(X))),
        (about(E(g(X)), DRAWN, ABOVE), E(f(X))),
        (about(E(f(X)), DRAWN, ABOVE), E(f(exp(X**2)))),
        (about(E(f(X)), DRAWN, ABOVE), E(exp(f(X) ** 2))),
        (about(E(f(X)), DRAWN, ABOVE), E(slope(f(exp(X**2))))),
        (about(E(f(X)), DRAWN, ABOVE), E(t.Func("sin", a * exp(f(X) ** 2)))),
        (about(E(f(X)), DRAWN, ABOVE), t.Average(z, NORMAL, f(exp(z**2)))),
        (about(E(f(X)), t.Distributed(X, t.Law("Uniform", (ZERO, ONE))), ABOVE), E(f(1 / X))),
        (about(E(f(X)), t.Distributed(X, t.Law("Bernoulli", (ONE / 2,)))), t.Average(z, NORMAL, f(z))),
        (about(t.Integral(z, ZERO, None, f(z) * exp(-z)), ABOVE), t.Average(z, NORMAL, f(exp(z**2)))),
        (about(E(f(X)), DRAWN, ABOVE), E(t.Average(z, t.Law("Normal", (f(exp(X**2)), ONE)), z))),
        (about(a, t.Distributed(X, t.Law("Normal", (Y, ONE)))), E(X**2)),
        (about(E(X), DRAWN, t.Surely(rel(Y, ">=", exp(X**2)))), E(Y)),
        (about(E(Y), DRAWN, t.Surely(rel(Y, ">=", X))), E(exp(Y**2))),
        (about(a, t.ForAll(z, t.given(rel(z, ">=", 1), rel(z * E(t.indicator(rel(Y, ">=", z))), ">=", 1)))), E(Y)),
    ],
    ids=range(16),
)
def test_a_mean_that_the_hypotheses_may_force_to_diverge_is_not_granted(claim, mean):
    check_proof(claim, Proof("evident"))
    with pytest.raises(NotGranted):
        check_proof(claim, mentioning(mean))


@pytest.mark.parametrize(
    ("claim", "mean"),
    [
        (about(E(f(X)), DRAWN), E(f(X) ** 2)),
        (about(E(f(X)), DRAWN), E(exp(X) * f(2 * X + 1))),
        (about(E(exp(f(X))), DRAWN), E((exp(f(X)) - f(X)) ** 2)),
        (about(t.Average(z, NORMAL, exp(f(z)))), t.Average(a, NORMAL, a * exp(f(a)))),
        (about(E(g(X)), DRAWN, t.ForAll(z, rel(f(z), "<=", g(z)))), E(f(X))),
        (about(E(X), t.Surely(rel(Y, "<=", X))), E(exp(Y))),
        (about(E(t.indicator(rel(Y, ">", 1)))), E(Y**2)),
        (about(f(0)), t.Integral(z, ZERO, ONE, f(z))),
    ],
    ids=range(8),
)
def test_what_is_granted_besides_is_named_also_through_a_lemma(claim, mean):
    basis = check_proof(claim, mentioning(mean))
    assert basis.further == (mean,)
    assert check_proof(claim, citing(Lemma("it")), {"it": claim}, {"it": basis.granted}).further == (mean,)


@pytest.mark.parametrize("mean", [E(f(exp(X**2))), E(X**4), E(t.indicator(rel(Y, ">", f(X))))], ids=range(3))
def test_the_claims_own_means_and_those_that_exist_are_not_named(mean):
    assert check_proof(about(E(f(exp(X**2))), DRAWN), mentioning(mean)).further == ()


def test_a_mean_outside_the_premise_that_it_stands_under_is_named():
    claim = about(f(0), DRAWN, t.given(rel(a, "<", 0), rel(mean := E(f(a * X)), ">=", 0)))
    assert check_proof(claim, mentioning(mean)).further == (mean,)


@pytest.mark.parametrize(
    "own",
    [
        t.Grad(t.Definition("", (z,), E(t.Func("sin", z * Y))), a),
        t.Limit(z, ZERO, "both", E(t.Func("sin", z * Y)) / z),
        t.Total(z, t.Space("z", "length"), f(a * z)),
    ],
    ids=["derivative", "limit", "total"],
)
def test_so_is_a_derivative_a_limit_or_a_total(own):
    waves, negative = t.ForAll(z, rel(E(t.Func("sin", z * Y)), "<=", 1)), rel(a, "<", 0)
    stated, i, n = rel(own, ">=", 0), t.Sym("i", kind="integer"), t.Sym("n", kind="natural")
    assert not check_proof(about(a, waves, stated), mentioning(own)).further
    for guarded in (
        t.given(negative, stated),
        t.Not(t.And((negative, stated))),
        rel(t.Cases(((negative, own), (t.TRUE, ZERO))), ">=", 0),
        t.Every(i, ONE, n, stated),
    ):
        assert check_proof(about(a, waves, guarded), mentioning(own)).further == (own,)


def splitting(proof):
    return Proof("split", (), (proof,))


def test_a_mean_is_named_if_a_new_symbol_only_looks_like_that_of_the_claim():
    own, every = E(f(t.fresh(a, a) * X)), t.ForAll(a, rel(a, "=", a))
    claim = about(own, DRAWN, rel(a, ">", 0))
    assert not check_proof(claim, mentioning(own)).further
    basis = check_proof(claim, Proof("have", (every,), (splitting(mentioning(own)), Proof("evident"))))
    assert len(basis.further) == 1


@pytest.mark.parametrize("is_renamed", [False, True])
def test_an_improper_integral_does_not_converge_at_a_new_symbol_of_the_same_name(is_renamed):
    """The claim's integrals converge only where their factor is 0, and there it is false."""
    c, x, evident = t.Sym("c"), t.Sym("x"), Proof("evident")
    factor, rate = (t.fresh(each, each) if is_renamed else each for each in (a, c))

    def gap(rate):
        return f(x) - exp(-x / (1 + rate**2))

    def adding(*summands):
        return Proof("combine", (ONE, *[Summand(weight, tuple(factors)) for weight, *factors in summands]))

    above = t.ForAll(c, t.ForAll(x, t.given(rel(0, "<", x), rel(gap(c), ">=", 0))))
    area, excess = (t.Integral(x, ZERO, None, factor * each) for each in (f(x), gap(rate)))
    claim = t.Claim((above, *[rel(a, "=", c)] * is_renamed), rel(area + excess, "=", 1))
    inside = splitting(splitting(adding((factor, Instance(Known(above), (rate, x))))))
    positive = Fact("positive integral", (excess,))
    bound = Proof("use", (positive,), (inside, adding((ONE, Known(rel(excess, ">=", 0))))))
    large, ratio = t.ForAll(c, rel(area, ">=", factor * (1 + c**2))), area / factor
    clash = adding((ONE, Instance(Known(large), (ratio,))), (factor, Square(ratio - ONE / 2)), (factor * 3 / 4,))
    none = t.ForAll(a, t.Implies(rel(a, ">", 0), t.FALSE))
    end = Proof("use", (Instance(Known(none), (ONE,)),), (Proof("contradiction", (), (evident,)),))
    forged = Proof("have", (none,), (splitting(splitting(Proof("have", (large,), (splitting(bound), clash)))), end))
    with pytest.raises(Rejected, match="improper"):
        check_proof(claim, forged)
    other = Proof("have", (t.ForAll(z, rel(z, "=", z)),), (splitting(mentioning(area)), evident))
    assert not check_proof(about(area), other).further


def test_a_case_of_a_hypothesis_may_have_a_fast_mean():
    every = t.ForAll(a, rel(E(exp(a * Y)), "<=", exp(a**2)))
    case = citing(Instance(Known(every), (ONE,)))
    proof = Proof("use", (Fact("positive mean", (E(exp(ONE * Y) ** 2),)),), (case,))
    assert E(exp(ONE * Y) ** 2) in check_proof(about(E(X), DRAWN, every), proof).further


@pytest.mark.parametrize(
    "ties",
    [
        [t.Surely(rel(X, "=", f(Z)))],
        [t.Surely(rel(X, "=", Y)), t.Surely(rel(Y, "=", f(Z) + 1))],
        [t.Has(f, "differentiable"), t.Surely(rel(X, "=", t.Grad(f, Z)))],
    ],
    ids=range(3),
)
def test_a_value_that_equals_an_unknown_function_keeps_the_tails_of_its_law(ties):
    child = t.Sym("V", nature="random")
    hypotheses = DRAWN, t.Distributed(Z, NORMAL), t.Distributed(child, t.Law("Normal", (exp(X**4), ONE))), *ties
    for mean in (E(exp(X**4)), E(child)):
        with pytest.raises(Rejected):
            check_proof(about(a, *hypotheses), mentioning(mean))
    check_proof(about(E(X**2 * exp(X)), *hypotheses), Proof("evident"))


def test_a_member_at_a_random_index_is_not_bounded_because_an_unknown_function_gives_it():
    n, index, c = (
        t.Sym("n", kind="natural"),
        t.Sym("K", kind="natural", nature="random"),
        t.Family("c", t.SCALAR, 0, None),
    )
    hypotheses = t.Distributed(index, t.Law("Poisson", (ONE,))), t.Recurrence(n, c[n + 1], f(n))
    with pytest.raises(Rejected):
        check_proof(about(a, *hypotheses), mentioning(E(c[index + 1])))
    check_proof(t.Claim(hypotheses, rel(E(c[1] * index), "=", f(0))), Proof("evident"))


@pytest.mark.parametrize(
    ("mean", "shown"),
    [
        (E(t.Definition("f", (z,), f(z) ** 8)(Y)), "𝔼[f(Y)^8]"),
        (E(t.Definition("Y", (), f(Y) ** 8)()), "𝔼[f(Y)^8]"),
        (E(exp(t.Sym("a", kind="natural") * Y)), "𝔼[e^{s_1 Y}]"),
        (E(exp(t.Sym("0") * Y)), "𝔼[e^{s_1 Y}]"),
    ],
    ids=range(4),
)
def test_no_name_from_a_certificate_disguises_what_is_granted(mean, shown):
    (further,) = check_proof(about(E(f(Y)), rel(a, "=", 0)), mentioning(mean)).further
    assert text(further) == shown


EXPONENTIAL, POISSON = (t.Law(name, (ONE,)) for name in ("Exponential", "Poisson"))
POSITIVE, WAITING = t.Surely(rel(Y, ">", 0)), (t.Distributed(Z, EXPONENTIAL), t.Independent((Y, Z)))


def beyond(u):
    """exp(-u), with u only in a guard."""
    return t.Average(z, EXPONENTIAL, t.indicator(rel(z, ">", u)))


@pytest.mark.parametrize(
    ("mean", "hypotheses"),
    [
        (E(1 / beyond(Y)), (POSITIVE,)),
        (E(1 / beyond(f(X) ** 2)), (DRAWN,)),
        (E(slope(1 / beyond(Y))), (POSITIVE,)),
        (E(1 / t.chance(rel(Z, ">", Y), (Y,))), (POSITIVE, *WAITING)),
        (t.Average(a, NORMAL, 1 / beyond(f(a) ** 2)), ()),
        (t.Average(a, NORMAL, 1 / t.chance(rel(Z, ">", f(a) ** 2))), WAITING),
        (E(X), (POSITIVE, t.Distributed(X, t.Law("Normal", (1 / beyond(Y), ONE))))),
        (E(1 / E(X, (Y,))), (t.Distributed(X, t.Law("Bernoulli", (ONE / 2,))), t.Surely(rel(E(X, (Y,)), ">", 0)))),
    ],
    ids=range(8),
)
def test_a_mean_may_diverge_by_what_only_chooses_a_case_or_is_given(mean, hypotheses):
    with pytest.raises(NotGranted):
        check_proof(about(f(0), *hypotheses), mentioning(mean))


def test_such_a_mean_is_named_where_it_is_granted():
    chance = t.chance(rel(X, ">", 0), (Y,))
    claim = about(E(X + Y), t.Surely(rel(chance, ">", 0)))
    assert check_proof(claim, mentioning(E(1 / chance))).further == (E(1 / chance),)


@pytest.mark.parametrize("mean", [E(t.indicator(rel(X, "<", Y)) * X), E(E(X, (Y,)) ** 2), t.chance(rel(f(X), ">", Y))])
def test_one_that_is_bounded_whatever_the_case_needs_no_grant(mean):
    assert not check_proof(about(a, DRAWN), mentioning(mean)).further


def uniform(low, high):
    return t.Law("Uniform", (t.term(low), t.term(high)))


def test_averages_under_two_laws_do_not_cancel():
    one, other = (t.Average(z, uniform(k, k + 1), t.indicator(rel(z, ">", Y))) for k in (0, 1))
    gap = 1 + one - other  # |Y - 1| between 0 and 2
    claim = about(a, POSITIVE, t.Surely(rel(gap, ">", 0)))
    assert check_proof(claim, mentioning(E(1 / gap))).further == (E(1 / gap),)
    assert not check_proof(claim, mentioning(E(gap**2))).further


@pytest.mark.parametrize(
    ("mean", "hypotheses"),
    [
        (E(X), (t.Distributed(Y, EXPONENTIAL), t.Distributed(X, t.Law("Normal", (f(beyond(Y)), ONE))))),
        (E(exp(2 * X)), (POSITIVE, t.Distributed(X, uniform(0, Y)), t.Distributed(X, EXPONENTIAL))),
    ],
    ids=["a function of a probability", "a second law"],
)
def test_a_mean_under_an_unknown_mixture_is_named(mean, hypotheses):
    assert check_proof(about(a, *hypotheses), mentioning(mean)).further == (mean,)


@pytest.mark.parametrize("value", [f(Z), Y])
def test_a_mean_is_named_if_a_hypothesis_writes_an_unknown_into_it(value):
    given = E(X, (Z,))
    claim = about(a, DRAWN, t.Distributed(Z, NORMAL), t.Surely(rel(given, "=", value)))
    assert check_proof(claim, mentioning(E(exp(given**2)))).further == (E(exp(given**2)),)
    assert not check_proof(claim, mentioning(E(given**2))).further


def test_so_is_the_derivative_of_a_bounded_mean():
    given = E(X, (Z,))
    claim = about(a, DRAWN, t.Distributed(Z, NORMAL), t.Surely(rel(given, "=", f(Z))))
    wild, tame = (t.Grad(t.Definition("", (a,), E(t.Func("cos", a * u))), ZERO) for u in (exp(given**2), given))
    assert check_proof(claim, mentioning(wild)).further == (wild,)
    assert not check_proof(claim, mentioning(tame)).further


def test_so_is_the_limit_of_a_bounded_mean():
    given = E(X, (Z,))
    claim = about(a, DRAWN, t.Distributed(Z, NORMAL), t.Surely(rel(given, "=", f(Z))))
    wild, tame = (t.Limit(z, ZERO, "both", E(t.Func("sin", z * u)) / z) for u in (exp(given**2), X))
    assert check_proof(claim, mentioning(wild)).further == (wild,)
    assert not check_proof(claim, mentioning(tame)).further


@pytest.mark.parametrize("has_an_unknown", [True, False])
def test_so_is_an_average_over_the_members_whose_laws_hold_an_unknown(has_an_unknown):
    n, draws = t.Sym("n", kind="natural"), t.Family("W", t.SCALAR, 0, None, nature="random")
    laws = t.ForAll(n, t.Distributed(draws[n], t.Law("Normal", (f(n) if has_an_unknown else n, ONE))))
    mean = t.Average(z, POISSON, E(draws[z]))
    assert (mean in check_proof(about(g(0), laws), mentioning(mean)).further) == has_an_unknown
    assert takes_existence(about(mean, laws)) == has_an_unknown


def test_one_fixed_value_of_an_unknown_in_a_law_needs_no_grant():
    claim = about(a, t.Distributed(X, t.Law("Normal", (f(a), ONE))))
    assert not check_proof(claim, mentioning(E(exp(X)))).further


@pytest.mark.parametrize(("body", "exists"), [(a, True), (exp(a**4), False), (f(a), False)], ids=range(3))
def test_a_finite_law_whose_count_is_averaged_over_is_not_taken_for_bounded(body, exists):
    mean = t.Average(z, POISSON, t.Average(a, t.Law("Binomial", (z, ONE / 2)), body))
    with nullcontext() if exists else pytest.raises(Rejected):
        assert not check_proof(about(f(0)), mentioning(mean)).further


@pytest.mark.parametrize(("mean", "is_named"), [(E(exp(2 * X)), True), (E(X**2), False)])
def test_a_mean_is_named_if_only_lemmas_have_the_unknown_mixture(mean, is_named):
    named, mixed, evident = t.Distributed(X, EXPONENTIAL), (POSITIVE, t.Distributed(X, uniform(0, Y))), Proof("evident")
    either = t.Claim((), t.Or((t.all_of(*mixed), t.Not(t.all_of(*mixed)))))
    lemmas = {"either": either, "mixed": about(a, *mixed, named)}
    granted = {"either": (), "mixed": check_proof(lemmas["mixed"], mentioning(mean)).granted}
    proof = Proof("cases", (Lemma("either", ()),), (citing(Lemma("mixed", ())), evident))
    assert check_proof(about(a, named), proof, lemmas, granted).further == (mean,) * is_named


@pytest.mark.parametrize("is_stated", [True, False], ids=["in its statement", "in its proof"])
@pytest.mark.parametrize(("mean", "is_named"), [(E(exp(E(X, (Z,)) ** 2)), True), (E(E(X, (Z,)) ** 2), False)])
def test_a_mean_is_named_if_only_a_lemma_writes_an_unknown_into_it(mean, is_named, is_stated):
    claim, evident = about(a, DRAWN, t.Distributed(Z, NORMAL)), Proof("evident")
    step = t.Or((claim.goal, t.Implies(t.Surely(rel(E(X, (Z,)), "=", f(Z))), rel(mean, ">=", 0))))
    lemma = claim.replace(goal=step) if is_stated else claim
    granted = check_proof(lemma, evident if is_stated else Proof("have", (step,), (evident, evident))).granted
    basis = check_proof(claim, citing(Lemma("L", ())), {"L": lemma}, {"L": granted})
    assert basis.further == (mean,) * is_named


def test_one_under_a_mixture_of_named_laws_needs_no_grant():
    claim = about(a, t.Distributed(Y, NORMAL), t.Distributed(X, t.Law("Normal", (Y, ONE))))
    assert not check_proof(claim, mentioning(E(X**2))).further


def test_an_unknown_function_is_not_bounded_for_being_reached_through_an_index():
    n, i, index = t.Sym("n", kind="natural"), t.Sym("i", kind="integer"), t.Sym("K", kind="natural", nature="random")
    c = t.Family("c", t.SCALAR, 0, None)
    rule = t.Recurrence(n, c[n + 1], f(n))
    for value in (c[index + 1], t.Fold("sum", i, index, index, f(i))):
        hypotheses = DRAWN, rule, t.Surely(rel(X, "=", value))
        with pytest.raises(Rejected):
            check_proof(about(a, *hypotheses), mentioning(E(exp(X**4))))
        check_proof(about(E(X**2), *hypotheses), Proof("evident"))
    with pytest.raises(Rejected):
        check_proof(about(a, rule), mentioning(t.Average(z, POISSON, t.indicator(rel(z, ">", 0)) * c[z])))
    check_proof(t.Claim((rule,), rel(t.Average(z, POISSON, z * c[1]), "=", f(0))), Proof("evident"))


def test_a_proof_at_a_witness_is_granted_nothing():
    square = t.ForAll(z, rel(f(z) ** 2, ">=", 0))
    claim = t.Claim((square,), rel(0, "=", 1))
    assert check_witness(claim, Witness((), (), ((square, Proof("evident")),))).verdict == "refuted"
    with pytest.raises(Rejected, match="to exist"):
        check_witness(claim, Witness((), (), ((square, mentioning(t.Integral(z, ZERO, ONE, f(z)))),)))


@pytest.mark.parametrize(
    ("own", "exists"),
    [
        (E(exp(Y)), False),
        (t.Total(z, t.Space("z", "length"), f(z) ** 2), False),
        (t.Average(z, NORMAL, z**2), True),
        (t.Integral(z, ZERO, ONE, exp(z**3)), True),
    ],
    ids=range(4),
)
def test_nor_is_the_statement_that_it_proves(own, exists):
    stated = rel(own, ">=", 0)
    with nullcontext() if exists else pytest.raises(Rejected, match="to exist"):
        check_witness(t.Claim((stated,), rel(0, "=", 1)), Witness((), (), ((stated, Proof("evident")),)))


def test_the_reason_names_them(tmp_path):
    lines = "<!-- verify\nlet X \\in \\mathbb{R} be random\n-->\n\n$$|\\mathbb{E}[X]| \\le \\mathbb{E}[|X|]$$\n"
    (path := tmp_path / "a.md").write_text(lines, "utf-8")
    result = decide(read_document(path)[-1], {}, Options())
    assert result.verdict == "proved" and "provided that these exist too" in result.reason


def test_recheck_names_them_whatever_the_reason_says():
    entries = json.loads((Path(__file__).parents[1] / "released/5b398fa/documents.json").read_bytes())["results"]
    replay = recheck([each for each in entries if "absolute-mean-right" in each["id"]])
    assert not replay.rejected and any("𝔼[|X - 𝔼[X]|^2]" in note for _, note in replay.notes)


def test_a_finite_law_with_a_random_count_has_endlessly_many_values():
    count, drawn = (t.Sym(name, kind="natural", nature="random") for name in "NK")
    wild = E(f(exp(drawn**2)))
    fixed, mixed = (about(E(f(drawn)), t.Distributed(drawn, t.Law("Binomial", (n, ONE / 2)))) for n in (ONE, count))
    check_proof(fixed, mentioning(wild))
    with pytest.raises(NotGranted, match="may grow too fast"):
        check_proof(mixed, mentioning(wild))


@pytest.mark.parametrize("k", [t.Sym("k"), t.Sym("k", kind="natural"), t.Sym("#0", kind="integer")])
def test_a_mean_in_a_definition_is_named_whatever_its_parameter_is_said_to_be(k):
    given = E(X, (X + Y,))
    claim = about(f(0), DRAWN, t.Distributed(Y, NORMAL), t.Independent((X, Y)), t.Surely(rel(given, "=", f(X + Y))))
    wild, tame = (t.Definition("", (k,), E((t.Norm(k) - k) * u))(-t.term(2)) for u in (exp(2 * given**2), X))
    assert len(check_proof(claim, mentioning(wild)).further) == 1
    assert not check_proof(claim, mentioning(tame)).further


def test_two_values_of_an_unknown_do_not_cancel():
    claim = about(E(f(X)), DRAWN, ABOVE)
    check_proof(claim, mentioning(E(f(exp(-((f(X) - f(-X)) ** 2))))))
    k = t.Sym("#0", kind="integer")
    summed = t.Fold("sum", k, -ONE, -ONE, E(f(exp(-k * X**2))))
    for wild in (E(f(exp((f(X) - f(-X)) ** 2))), summed):
        with pytest.raises(NotGranted):
            check_proof(claim, mentioning(wild))


def test_nor_do_two_members_of_a_random_family():
    W = t.Family("W", t.SCALAR, 1, None, nature="random")
    claim = about(E(f(X) + W[1]), DRAWN, ABOVE)
    check_proof(claim, mentioning(E(f(W[1] - W[2]))))
    with pytest.raises(NotGranted, match="may grow too fast"):
        check_proof(claim, mentioning(E(f(exp((W[1] - W[2]) ** 2)))))


@pytest.mark.parametrize("kind", ["integer", "natural", "count"])
def test_a_mean_that_the_claim_has_at_whole_numbers_is_not_its_own_at_others(kind):
    k = t.Sym("k", kind=kind)
    mean = E(f(k * X))
    claim = about(f(0), DRAWN, t.ForAll(k, rel(mean, ">=", 0)))
    assert len(check_proof(claim, mentioning(t.Definition("", (k,), mean)(-ONE / 2))).further) == 1
    assert not check_proof(claim, citing(Known(t.ForAll(k, rel(mean, "=", mean))))).further


@pytest.mark.parametrize("k", [t.Sym("k", kind="natural"), t.Sym("#0", kind="integer")])
@pytest.mark.parametrize("is_tame", [False, True])
def test_a_lemmas_mean_is_shown_afresh_whatever_its_bound_symbol_is_said_to_be(k, is_tame):
    drawn = t.Distributed(X, t.Law("Exponential", (ONE,)))
    mean, lemma = E(f((t.Norm(k) - k) * X)), about(E(f(X)), drawn)
    at = t.Definition("", (k,), mean)(-t.term(2)) if k.kind == "natural" else t.Fold("sum", k, -ONE, -ONE, mean)
    granted = {"L": check_proof(lemma, mentioning(at)).granted}
    use = Lemma("L", ((f, t.Definition("", (z,), z**2 if is_tame else exp(z / 2))),))
    with nullcontext() if is_tame else pytest.raises(NotGranted):
        check_proof(about(a, drawn), citing(use), {"L": lemma}, granted)


@pytest.mark.parametrize("name", ["k", "#0"])
def test_an_index_inside_a_mean_is_not_taken_for_positive(name):
    k, claim = t.Sym(name, kind="integer"), about(E(f(X)), DRAWN, ABOVE)
    wild, tame = (E(t.Fold("sum", k, -ONE, -ONE, f(exp(-k * u)))) for u in (X**2, X))
    check_proof(claim, mentioning(tame))
    with pytest.raises(NotGranted, match="may grow too fast"):
        check_proof(claim, mentioning(wild))
