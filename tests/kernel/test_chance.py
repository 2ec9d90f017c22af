"""What must not be proved or refuted about chance, and the named laws beside scipy's."""

import numpy as np
import pytest
from scipy import stats

from verify import terms as t
from verify.kernel.evidence import Fact, Instance, Known, Lemma, Model, Proof, Rejected, Witness
from verify.kernel.meaning.context import Context
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.witness import check_witness
from verify.kernel.theory.probability import growth, laws
from verify.kernel.theory.probability.growth import takes_existence
from verify.kernel.theory.probability.sources import replaced
from verify.read import Unreadable, read_claim
from verify.search.stress.numeric import Batch
from verify.terms import Expectation as E
from verify.terms import rel
from verify.terms.codec import decode, encode

X, Y = (t.Sym(name, nature="random") for name in "XY")
a, x, k = t.Sym("a"), t.Sym("x"), t.Sym("k", kind="integer")
HALF, THIRD, TWO, THREE = t.ONE / 2, t.ONE / 3, t.term(2), t.term(3)
NORMAL = t.Distributed(X, t.Law("Normal", (t.ZERO, t.ONE)))
PEERS = {
    "Normal": ((HALF, TWO), stats.norm(0.5, 2**0.5)),
    "Bernoulli": ((THIRD,), stats.bernoulli(1 / 3)),
    "Binomial": ((THREE, THIRD), stats.binom(3, 1 / 3)),
    "Poisson": ((TWO,), stats.poisson(2)),
    "UniformIndex": ((THREE,), stats.randint(1, 4)),
    "Uniform": ((THIRD, TWO), stats.uniform(1 / 3, 5 / 3)),
    "Exponential": ((TWO,), stats.expon(scale=0.5)),
    "Gamma": ((THREE, TWO), stats.gamma(3, scale=0.5)),
    "Beta": ((TWO, THREE), stats.beta(2, 3)),
    "Laplace": ((HALF, THIRD), stats.laplace(0.5, 1 / 3)),
}


def exp(u):
    return t.Func("exp", u)


def number(u):
    with np.errstate(all="ignore"):
        return Batch({}, {}, {}).value(Context().algebra.value(u).term).item()


def is_evident(goal, *hypotheses):
    context = Context(hypotheses)
    return not context.missing(goal) and context.evident(goal)


@pytest.mark.parametrize("name", laws.LAWS)
def test_a_law_has_the_moments_and_the_density_of_its_peer(name):
    parameters, peer = PEERS[name]
    law = t.Law(name, parameters)
    record = laws.record_of(law)
    assert [number(t.Average(x, law, x**n)) for n in range(1, 5)] == pytest.approx([*map(peer.moment, range(1, 5))])
    at, height = (t.ONE, peer.pmf(1)) if record.is_discrete else (HALF, peer.pdf(0.5))
    assert number(laws.density(at, law)) == pytest.approx(height)
    if record.log_density:
        assert number(record.log_density(at, *parameters)) == pytest.approx(np.log(height))
    if record.generating:
        low, high = np.clip(peer.support(), -40, 40)
        tilted = peer.expect(lambda z: z * np.exp(z / 4), lb=low, ub=high)
        assert number(t.Average(x, law, x * exp(x / 4))) == pytest.approx(tilted, rel=1e-6)
    if record.cumulative:
        assert number(t.Average(x, law, t.indicator(rel(1 - 2 * x, ">=", 0)))) == pytest.approx(peer.cdf(0.5))


@pytest.mark.parametrize(
    "integral",
    [
        t.Integral(x, None, None, x**2 * exp(x - 2 * x**2)),
        t.Integral(x, t.ZERO, None, x**HALF * exp(-3 * x)),
        t.Integral(x, t.ZERO, None, x**3 * exp(-2 * x**2)),
        t.Integral(x, None, t.ONE, x**2 * exp(2 * x)),
        t.Integral(x, TWO, None, x**-3),
        t.Integral(x, None, -TWO, x**-3),
        t.Integral(x, -THREE, -t.ONE, 1 / x),
        t.Integral(x, THREE, t.ONE, x * exp(-x)),
        t.Integral(x, t.ZERO, t.ONE, x**HALF * (1 - x) ** THIRD),
    ],
    ids=range(9),
)
def test_a_closed_form_agrees_with_quadrature(integral):
    assert not any(isinstance(each, t.Integral) for each in t.walk(Context().algebra.value(integral).term))
    with np.errstate(all="ignore"):
        assert number(integral) == pytest.approx(Batch({}, {}, {}).value(integral).item())


@pytest.mark.parametrize(
    "limits_and_body",
    [(-t.ONE, t.ONE, 1 / x), (t.ZERO, t.ONE, 1 / x), (t.ONE, None, 1 / x), (None, None, x), (t.ZERO, None, exp(x))],
    ids=range(5),
)
def test_a_divergent_integral_has_no_value(limits_and_body):
    integral = t.Integral(x, *limits_and_body)
    assert not is_evident(rel(integral, "=", integral))


def test_what_holds_at_one_outcome_is_not_used_under_an_expectation():
    for known, goal in [(rel(X, ">", 0), rel(E(t.Norm(X)), "=", E(X))), (rel(X, "=", a), rel(E(X), "=", a))]:
        assert is_evident(goal, t.Surely(known))
        assert not is_evident(goal, known)
        with pytest.raises(Rejected):
            check_proof(t.Claim((known,), t.Surely(known)), Proof("split", (), (Proof("evident"),)))


def test_a_random_value_does_not_replace_a_constant_under_an_expectation():
    index = t.Sym("I", kind="natural", nature="random")
    general = t.Every(k, t.ONE, TWO, rel(E(k * Y), "=", 0))
    claim = t.Claim((general, rel(index, ">=", 1), rel(index, "<=", 2)), rel(E(index * Y), "=", 0))
    with pytest.raises(Rejected):
        check_proof(claim, Proof("use", (Instance(Known(general), (index,)),), (Proof("evident"),)))
    congruent = Fact("congruence", (t.Definition("", (Y,), E(Y)), X, t.ZERO))
    with pytest.raises(Rejected):
        check_proof(t.Claim((rel(X, "=", 0),), rel(E(X), "=", 0)), Proof("use", (congruent,), (Proof("evident"),)))


def test_under_a_named_law_a_mean_must_be_shown_to_exist():
    assert is_evident(rel(E(exp(t.Norm(X))), ">", 0), NORMAL)
    assert not is_evident(rel(E(exp(X**2)), ">", 0), NORMAL)
    waiting = t.Distributed(X, t.Law("Exponential", (t.ONE,)))
    assert is_evident(rel(E(exp(X / 2)), "=", 2), waiting)
    for heavy in (exp(X), exp(2 * X), 1 / X):
        assert not is_evident(rel(E(heavy), "=", E(heavy)), waiting)
    rate = t.Distributed(Y, t.Law("Uniform", (t.ZERO, t.ONE)))
    assert not is_evident(rel(E(X), "=", 0), rate, t.Distributed(X, t.Law("Normal", (t.ZERO, 1 / Y**4))))


def test_independence_in_pairs_is_not_mutual():
    Z = t.Sym("Z", nature="random")
    factors = rel(E(X * Y * Z), "=", E(X) * E(Y) * E(Z))
    assert is_evident(factors, t.Independent((X, Y, Z)))
    assert not is_evident(factors, *[t.Independent(pair) for pair in ((X, Y), (X, Z), (Y, Z))])
    given_a_third = rel(E(X * Y, (Z,)), "=", E(X, (Z,)) * E(Y, (Z,)))
    assert not is_evident(given_a_third, t.Independent((X, Y)))


def test_a_model_must_have_the_independence_and_the_weights_that_it_claims():
    signs = [(t.Sym(rf"{name}(\omega_{{{face}}})"), t.term(2 * face - 3)) for name in "XY" for face in (1, 2)]
    model = Model((HALF, HALF), ((X, (0,)), (Y, (0,))), (), (), t.ONE)
    witness, claim = Witness(tuple(signs), model=model), t.Claim((), rel(E(X * Y), "=", E(X) * E(Y)))
    assert check_witness(claim, decode(encode(witness), Witness)).verdict == "refuted"
    with pytest.raises(Rejected):
        check_witness(claim.replace(hypotheses=(t.Independent((X, Y)),)), witness)
    with pytest.raises(Rejected):
        check_witness(claim.replace(hypotheses=(NORMAL,)), witness)
    for weights in ((HALF, THIRD), (TWO, -t.ONE)):
        with pytest.raises(Rejected):
            check_witness(claim, witness.replace(model=model.replace(weights=weights)))


@pytest.mark.parametrize(
    ("line", "reason"), [("Cauchy(0, 1)", "the law Cauchy is not known"), ("Bernoulli(2)", "probability of Bernoulli")]
)
def test_an_unknown_law_or_a_parameter_out_of_range_is_named(line, reason):
    with pytest.raises(Unreadable, match=reason):
        read_claim("E[X] = 0", rf"let X \sim {line}")


def test_a_model_keeps_bound_symbols_apart_from_free_ones():
    scaled = t.Definition("f", (a,), E(t.Norm(a) * X**2))
    claim = t.Claim((NORMAL, rel(a, ">", 0)), rel(scaled(-1), "=", 1))
    witness = Witness(((a, t.ONE),), model=Model((t.ONE,), (), (), (), t.ONE))
    with pytest.raises(Rejected, match="holds"):
        check_witness(claim, witness)
    assert check_witness(claim.replace(goal=rel(scaled(-1), "=", -1)), witness).verdict == "refuted"
    with pytest.raises(Rejected, match="a weight"):
        check_witness(claim, witness.replace(model=witness.model.replace(weights=(a,))))


n, i, j = t.Sym("n", kind="count"), t.Sym("i", kind="integer"), t.Sym("j", kind="integer")
XS = t.Family("X", t.SCALAR, 1, n, "random")


def total(index, body, last=n):
    return t.Fold("sum", index, t.ONE, last, body)


def drawn(subject, name, *parameters):
    return t.Distributed(subject, t.Law(name, tuple(map(t.term, parameters))))


def test_a_sum_under_an_expectation_does_not_capture_the_index_of_its_condition():
    given_each = total(i, E(total(j, XS[j]), (XS[i],)))
    assert not is_evident(t.Rel(given_each, "=", n * total(j, XS[j])))
    assert is_evident(t.Rel(given_each, "=", total(i, total(j, E(XS[j], (XS[i],))))))


def test_a_random_index_does_not_move_under_an_expectation():
    vector, index = t.Sym("V", (n, 1), nature="random"), drawn(Y, "UniformIndex", n)
    assert not is_evident(t.Rel(t.Entry(E(vector), Y, t.ONE), "=", E(t.Entry(vector, Y, t.ONE))), index)
    picked = total(i, t.Entry(t.Identity((n, n)), i, Y) * E(XS[i]))
    with pytest.raises(Rejected):
        check_proof(t.Claim((index,), t.Rel(picked, "=", E(XS[Y]))), Proof("evident"))
    assert is_evident(t.Rel(t.Entry(E(vector), t.ONE, t.ONE), "=", E(t.Entry(vector, t.ONE, t.ONE))))


def test_a_lemma_needs_the_kind_of_a_random_symbol_at_every_outcome():
    whole = t.Sym("N", kind="natural", nature="random")
    lemmas = {"mean": t.Claim((), rel(E(whole), ">=", 0))}
    use = Proof("use", (Lemma("mean", ((whole, Y),)),), (Proof("evident"),))
    with pytest.raises(Rejected):
        check_proof(
            t.Claim((), t.Implies(rel(Y, "=", 1), rel(E(Y), ">=", 0))),
            Proof("split", (), (use,)),
            lemmas,
            dict.fromkeys(lemmas, ()),
        )
    assert check_proof(
        t.Claim((t.Surely(rel(Y, "=", 1)),), rel(E(Y), ">=", 0)), use, lemmas, dict.fromkeys(lemmas, ())
    ).lemmas == ("mean",)


def test_a_law_is_not_conditional_on_members_that_it_does_not_use():
    chain = t.Family("X", t.SCALAR, 1, THREE, "random")
    first, last = drawn(chain[1], "Normal", 0, 1), drawn(chain[3], "Normal", chain[2], 1)
    middle = drawn(chain[2], "Normal", total(j, chain[j], t.ONE), 1)
    assert not is_evident(t.Rel(E(chain[2], (chain[1], chain[3])), "=", chain[1]), first, middle, last)
    assert Context((first, middle, last)).algebra.value(E(chain[3], (chain[2],))).term is chain[2]


def test_a_point_of_mass_zero_is_not_evaluated():
    mass, coin = a * X + (1 - a) * (1 - X), drawn(X, "Bernoulli", a)
    assert not is_evident(rel(E(1 / mass), "=", 2), coin, t.Surely(rel(mass, ">", 0)))
    assert is_evident(rel(E(1 / (X + 1)), "=", 1 - a / 2), coin)


def test_no_mean_comes_of_signs_that_cancel_or_of_another_name():
    coin = drawn(Y, "Bernoulli", HALF), t.Independent((X, Y))
    assert not is_evident(rel(E(exp(X**2) * t.Func("arctan", (2 * Y - 1) * X)), "=", 0), NORMAL, *coin)
    assert is_evident(rel(E(exp(X) * (2 * Y - 1)), "=", 0), NORMAL, *coin)
    alias = t.Surely(rel(Y, ">", 0)), t.Surely(rel(X, "=", t.Func("log", Y)))
    assert not is_evident(rel(E(exp(X)), ">", 0), drawn(X, "Exponential", 1), *alias)


def test_a_member_is_not_replaced_under_a_binder_of_its_index():
    largest = t.Fold("max", i, t.ONE, n, XS[i])
    assert replaced(XS[j] * largest, XS[j], a) is a * largest
    with pytest.raises(Rejected, match="hides"):
        replaced(XS[i] * largest, XS[i], a)


def test_a_mean_inside_a_mean_is_not_taken_to_be_bounded():
    inner = E(exp(2 * x * X) * exp(t.Func("sin", X * Y)))
    both = NORMAL, drawn(Y, "Normal", 0, 1), t.Independent((X, Y))
    assert not is_evident(rel(t.Integral(x, None, None, exp(-(x**2)) * inner), ">=", 0), *both)
    assert is_evident(rel(t.Integral(x, None, None, exp(-(x**2)) * E(exp(x * X))), ">=", 0), *both)


def test_existence_is_said_to_be_taken_unless_every_member_has_a_law():
    goal = rel(E(XS[n] ** 2), ">=", 0)
    assert takes_existence(t.Claim((drawn(XS[1], "Normal", 0, 1),), goal))
    assert not takes_existence(t.Claim((t.Every(i, t.ONE, n, drawn(XS[i], "Normal", 0, 1)),), goal))
    assert takes_existence(t.Claim((t.Implies(rel(a, ">", 0), NORMAL),), rel(E(X**2), ">=", 0)))
    density = t.Density(t.Joint("p", (t.Space("x", "length"),)), (x,))
    assert takes_existence(t.Integral(x, t.ZERO, None, x**2 * density))


def test_a_model_does_not_pin_a_variable_that_is_bound_again():
    space = t.Space("x", "length")
    density = t.Density(t.Joint("p", (space,)), (x,))
    heights = ((t.Sym("p(0 < x < 1)"), t.ONE / 10), (t.Sym("p(1 < x < 2)"), t.term(9) / 10))
    witness = Witness(heights, model=Model((t.ONE,), (), (), (), t.ONE))
    with pytest.raises(Rejected, match="bound twice"):
        check_witness(
            t.Claim((), rel(t.Total(x, space, density * t.Integral(x, t.ZERO, x, density)), "<=", 1)), witness
        )
    assert check_witness(t.Claim((), rel(t.Total(x, space, density), "<", 1)), witness).verdict == "refuted"


def test_a_model_replaces_no_part_of_a_function_and_copies_no_value_into_its_own_law():
    section = t.Section(t.Function("f", t.SCALAR, leading=(t.SCALAR,)), 1, (a,), ())
    partly = Model((t.ONE,), (), (), ((section, t.Definition("", (x,), t.ONE)),), t.ONE)
    with pytest.raises(Rejected, match="whole function"):
        check_witness(t.Claim((), rel(section(x), "=", 0)), Witness((), model=partly))
    claim = t.Claim((NORMAL, drawn(Y, "Normal", Y / 2, 1)), rel(E(Y), "=", 0))
    circular = Model((t.ONE,), ((Y, (0,)),), ((Y, X),), (), t.ONE)
    with pytest.raises(Rejected, match="fixed parameters"):
        check_witness(claim, Witness(((t.Sym(r"Y(\omega_{1})"), TWO),), model=circular))


def test_a_law_whose_parameter_is_its_own_mean_is_not_unfolded():
    assert not is_evident(rel(E(X), "=", HALF), drawn(X, "Bernoulli", E(X)))
    assert is_evident(rel(E(X), "=", HALF), drawn(X, "Bernoulli", HALF))


def test_the_law_in_a_lemma_is_not_that_of_the_claim():
    named, lawless = t.Claim((NORMAL,), rel(E(X), "=", 0)), t.Claim((), rel(E(X**2), ">=", 0))
    assert takes_existence(lawless, named)
    assert takes_existence(named, lawless)
    assert not takes_existence(named, t.Claim((drawn(Y, "Normal", 0, 1),), rel(E(Y), "=", 0)))


def test_an_inner_mean_of_zero_hides_no_factor_without_a_mean():
    W = t.Sym("W", nature="random")
    known = (*[drawn(each, "Normal", 0, 1) for each in (X, Y, W)], t.Independent((X, Y)))
    assert not is_evident(rel(E(E(W, (Y,)) * X * exp(Y**2)), "=", 0), *known)
    assert is_evident(rel(E(E(W, (Y,)) * X * exp(Y)), "=", 0), *known)


def test_a_mean_given_endlessly_many_coins_may_come_near_zero():
    coins = t.Family("C", t.SCALAR, 1, None, "random")
    known = drawn(X, "Bernoulli", HALF), t.ForAll(n, drawn(coins[n], "Bernoulli", HALF))

    def has_a_mean(given, power):
        return is_evident(rel(E(E(X, (given,)) ** power), ">", 0), *known, t.Surely(rel(E(X, (given,)), ">", 0)))

    assert not has_a_mean(coins, -1)
    assert has_a_mean(coins, 2)
    assert has_a_mean(coins[1], -1)


def test_a_hypothesis_on_means_is_passed_over_at_a_random_index():
    bounds, pick = t.Family("b", t.SCALAR, 1, n), t.Sym("J", kind="integer", nature="random")
    known = t.Every(i, t.ONE, n, rel(bounds[i], ">", E(XS[i] ** 2))), drawn(pick, "UniformIndex", n)
    assert is_evident(rel(bounds[pick] ** 2 + 1, ">", 0), *known)
    assert not is_evident(rel(bounds[pick], ">", E(XS[pick] ** 2)), *known)


def test_a_sum_of_means_of_a_random_length_is_left_whole():
    values = t.Family("V", t.SCALAR, 1, None, "random")
    total = t.Fold("sum", i, t.ONE, t.Sym("N", kind="count", nature="random") + 1, E(values[i]))
    assert is_evident(rel(2 * total, "=", total + total))
    assert not is_evident(rel(total, "=", E(total)))


@pytest.mark.parametrize("over", [lambda u: t.Fold("max", i, t.ONE, n, u), lambda u: t.Table((i, j), (n, 1), u)])
def test_a_hypothesis_on_a_free_index_does_not_tame_a_bound_one(over):
    def grows(index):
        context = Context((rel(index, "<=", 0),))
        return growth.growth(context, over(exp(index * X**2)), {X: growth.LIGHT}.get)

    assert (grows(i), grows(k)) == (growth.UNKNOWN, growth.BOUNDED)


def test_bounded_entries_do_not_bound_a_vector_of_a_random_size():
    size = t.Sym("N", kind="count", nature="random")

    def grows(rows):
        ones = t.Table((i, j), (rows, 1), t.Func("cos", X))
        return growth.growth(Context(), t.Norm(ones), {X: growth.LIGHT, size: growth.LIGHT}.get)

    assert (grows(size), grows(n)) == (growth.UNKNOWN, growth.BOUNDED)


RUN, NOISE = (t.Family(name, t.SCALAR, 1, None, "random") for name in "xw")
STEP = t.Surely(t.Recurrence(n, RUN[n + 1], 2 * NOISE[n], 1))


@pytest.mark.parametrize(
    ("subject", "law", "equation"),
    [
        (2 * X, drawn(2 * X, "Normal", 0, 1), t.Surely(rel(X, "=", Y))),
        (RUN[1], drawn(RUN[1], "Normal", 0, 1), t.Surely(rel(RUN[1], "=", 2 * Y))),
        (RUN[2], t.ForAll(n, drawn(RUN[n], "Normal", 0, 1)), STEP),
    ],
    ids=range(3),
)
def test_an_equation_does_not_make_a_value_of_a_named_law_bounded(subject, law, equation):
    goal = rel(E(exp(subject**2)), ">", 0)
    assert not is_evident(goal, law, equation)
    assert is_evident(goal, equation)


def test_the_law_of_a_start_says_nothing_of_the_steps():
    assert is_evident(rel(E(exp(RUN[2] ** 2)), ">", 0), drawn(RUN[1], "Normal", 0, 1), STEP)


def test_the_mean_of_a_vector_has_no_normal_form_at_a_random_place():
    pick, V = t.Sym("J", kind="integer", nature="random"), t.Sym("V", (n, 1), nature="random")
    unit = t.Table((i, j), (n, 1), t.Entry(t.Identity((n, n)), i, pick))
    assert not is_evident(rel(unit.T * E(V), "=", E(unit.T * V)), drawn(pick, "UniformIndex", n))


def test_a_conditional_mean_may_share_a_denominator_with_what_varies():
    below, positive = X + E(X, (Y,)), t.Surely(rel(X, ">", 0))
    assert is_evident(rel(E(2 / below), "=", 2 * E(1 / below)), positive)
    assert is_evident(rel(E(X / E(X, (Y,))), "=", 1), positive)
