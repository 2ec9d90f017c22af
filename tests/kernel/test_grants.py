"""What a lemma's proof took to exist is shown afresh for a formula or a named law."""

from contextlib import nullcontext
from functools import partial

import pytest

from verify import terms as t
from verify.kernel.evidence import Fact, Instance, Known, Lemma, Proof
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.grants import NotGranted
from verify.kernel.proof.hypotheses import conditions_of
from verify.terms import ONE, ZERO, Integral, rel

a, y, z, f = t.Sym("a"), t.Sym("y"), t.Sym("z"), t.Function("f", t.SCALAR)
X, Y = (t.Sym(name, nature="random") for name in "XY")
WAITING, NORMAL = t.Law("Exponential", (ONE,)), t.Law("Normal", (ZERO, ONE))
EVIDENT = Proof("evident")


def exp(u):
    return t.Func("exp", u)


def formula(body):
    return t.Definition("h", (y,), body)


def citing(source):
    return Proof("use", (source,), (EVIDENT,))


def apply(lemma, proof, bindings, *known, by_way_of_another=False):
    """Prove its statement, with the variables replaced."""
    claim = t.substitute(lemma, bindings)
    claim = claim.replace(hypotheses=(*known, *claim.hypotheses))
    granted = {"lemma": check_proof(lemma, proof).granted}
    if by_way_of_another:
        granted = {"lemma": check_proof(lemma, citing(Lemma("lemma")), {"lemma": lemma}, granted).granted}
    cited = citing(Lemma("lemma", tuple(bindings.items())))
    check_proof(claim, cited, {"lemma": lemma}, {"lemma": ()})  # nothing else is wrong with it
    check_proof(claim, cited, {"lemma": lemma}, granted)


def spike(value, outer, its_slope, *known):
    """Of a exp and a waiting time, the mean is a except at z = 0. So its slope is 0, and yet a may be negative."""
    inner = (1 - z**2) * value
    curve = t.Definition("", (z,), t.Expectation(z**2 * outer(inner)))
    slope = t.Expectation(2 * z * outer(inner) - 2 * z**3 * value * its_slope(inner))
    rises = t.ForAll(z, t.given(rel(0, "<=", z), rel(z, "<=", 1), rel(slope, ">=", 0)))
    inside = Proof("split", (), (Proof("split", (), (citing(Instance(Known(rises), (z,))),)),))
    proof = Proof("use", (Fact("mean value", (curve, ZERO, ONE)),), (inside, EVIDENT))
    return t.Claim((*known, *conditions_of(rises), rises), rel(outer(ZERO), ">=", 0)), proof


@pytest.mark.parametrize("by_way_of_another", [False, True])
@pytest.mark.parametrize("law", [WAITING, NORMAL], ids=["waiting", "normal"])
@pytest.mark.parametrize("unknown", ["function", "law", "law of the same symbol"])
def test_a_derivative_inside_a_mean_is_dominated_afresh(unknown, law, by_way_of_another):
    drawn, h = t.Distributed(X, law), formula(a * exp(y))
    lemma, bindings, known = {
        "function": (spike(X, f, partial(t.Grad, f), drawn, t.Has(f, "differentiable")), {f: h}, ()),
        "law": (spike(Y, h, h), {Y: X}, (drawn,)),
        "law of the same symbol": (spike(X, h, h), {}, (drawn,)),
    }[unknown]
    with pytest.raises(NotGranted) if law is WAITING else nullcontext():
        apply(*lemma, bindings, *known, by_way_of_another=by_way_of_another)


@pytest.mark.parametrize("law", [WAITING, NORMAL], ids=["waiting", "normal"])
@pytest.mark.parametrize(
    ("bindings", "known"), [({X: Y}, ()), ({}, (t.Surely(rel(Y, "=", X)),))], ids=["bound", "equal"]
)
def test_a_value_may_get_its_law_from_another_of_the_lemma(bindings, known, law):
    h = formula(a * exp(y))
    with pytest.raises(NotGranted) if law is WAITING else nullcontext():
        apply(*spike(Y, h, h, t.Distributed(X, law)), bindings, *known)


@pytest.mark.parametrize(
    ("body", "is_bounded"),
    [(exp(y**3), True), (t.Norm(y), True), (t.Cases(((rel(y, ">", 0), 1 / y), (t.TRUE, ZERO))), False)],
    ids=["smooth", "a kink", "a pole"],
)
def test_a_function_that_only_the_proof_integrates_is_integrable_afresh(body, is_bounded):
    proof = citing(Fact("positive integral", (Integral(z, ZERO, ONE, f(z) ** 2),)))
    with nullcontext() if is_bounded else pytest.raises(NotGranted):
        apply(t.Claim((), rel(f(1) ** 2, ">=", 0)), proof, {f: formula(body)})


def test_a_bound_symbol_of_the_proof_is_not_the_lemmas_symbol_of_that_name():
    every = t.ForAll(a, rel(Integral(z, ZERO, ONE, f(a * z) ** 2), ">=", 0))
    pole = formula(t.Cases(((rel(y, ">", 0), 1 / y), (t.TRUE, ZERO))))
    with pytest.raises(NotGranted):
        apply(t.Claim((), rel(f(a) ** 2, ">=", 0)), citing(Known(every)), {f: pole, a: ZERO})


def wave(value):
    """Of 1/X for a uniform X, this mean has a positive slope at z = 0, though what it holds has the slope 0."""
    return t.Expectation(t.Func("sin", z * value) ** 3)


UNIFORM = t.Distributed(X, t.Law("Uniform", (ZERO, ONE)))
TAILS = pytest.mark.parametrize("value", [X, 1 / X], ids=["bounded", "heavy"])


@TAILS
def test_a_derivative_that_only_the_statement_of_a_lemma_takes_is_dominated_afresh(value):
    tangent = t.Claim((t.Has(f, "convex"),), rel(f(a), ">=", f(ZERO) + t.inner(t.Grad(f, ZERO), a - ZERO)))
    curve = t.Definition("", (z,), 9 * z**2 - wave(Y))
    lemma = t.Claim((t.Has(curve, "convex"),), rel(curve(a), ">=", 0))
    granted = {
        "lemma": check_proof(
            lemma, citing(Lemma("tangent", ((f, curve),))), {"tangent": tangent}, {"tangent": ()}
        ).granted
    }
    claim = t.substitute(lemma, {Y: value})
    claim = claim.replace(hypotheses=(UNIFORM, *claim.hypotheses))
    with nullcontext() if value is X else pytest.raises(NotGranted):
        check_proof(claim, citing(Lemma("lemma", ((Y, value),))), {"lemma": lemma}, granted)


@TAILS
def test_a_limit_that_is_known_to_exist_is_moved_inside_afresh(value):
    slope = t.Limit(z, ZERO, "both", wave(Y) / z)
    lemma = t.Claim((rel(slope, "<=", 9),), rel(slope, "=", 0))
    with nullcontext() if value is X else pytest.raises(NotGranted):
        apply(lemma, EVIDENT, {Y: value}, UNIFORM)


@pytest.mark.parametrize("is_proper", [False, True])
def test_a_formula_makes_no_integral_of_a_proof_improper_unless_the_claim_needs_it(is_proper):
    """With g(y)/y² for f, a lemma that no f stays above 1/y² would say that no g stays above 1."""
    g = t.Function("g", t.SCALAR)
    h = formula(g(y) * y**2 if is_proper else t.Cases(((rel(y, ">", 0), g(y) / y**2), (t.TRUE, ZERO))))
    area = Integral(z, ZERO, ONE, f(z) ** 2)
    proof = citing(Fact("positive integral", (area,)))
    apply(t.Claim((), rel(area, ">=", 0)), proof, {f: h})
    with nullcontext() if is_proper else pytest.raises(NotGranted, match="improper"):
        apply(t.Claim((), rel(f(1) ** 2, ">=", 0)), proof, {f: h})


def test_a_claim_that_names_no_law_is_granted_no_mean_under_one():
    """This one is infinite for every f above the identity, and then anything would follow."""
    mean = t.Average(z, NORMAL, f(exp(z**2)))
    lemma, other = t.Claim((), rel(mean, "=", mean)), t.Claim((), rel(f(1) ** 2, ">=", 0))
    proof = citing(Fact("mean by density", (mean,)))
    granted = {"lemma": check_proof(lemma, proof).granted}
    for forged in (proof, citing(Lemma("lemma"))):
        with pytest.raises(NotGranted, match="names no law"):
            check_proof(other, forged, {"lemma": lemma}, granted)
