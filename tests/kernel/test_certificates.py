"""A certificate proves its own claim only, and no longer does once it is changed."""

from contextlib import nullcontext
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theorems import descent_lemma, linear_convergence, polyak_lojasiewicz, sharp_contraction, tight_gradient_descent
from verify import terms as t
from verify.kernel.evidence import Lemma, Proof, Rejected, Summand
from verify.kernel.meaning.context import Context
from verify.kernel.proof.check import check_proof
from verify.search.prove import find_proof
from verify.search.worst_case import examine

CLAIMS = {
    each.id: each.claim
    for module in (descent_lemma, linear_convergence, polyak_lojasiewicz, sharp_contraction, tight_gradient_descent)
    for each in module.theorem.obligations
}
NAMES = [
    "descent_lemma.any_step",
    "linear_convergence.contraction",
    "polyak_lojasiewicz.inequality",
    "sharp_contraction.best_step",
    "tight_gradient_descent.after_3",
]


@cache
def certificate(name):
    return examine(CLAIMS[name]).evidence if name.startswith("tight") else find_proof(CLAIMS[name])


def replaced(node, old, new):
    return new if node is old else node.map(lambda part: replaced(part, old, new))


@pytest.mark.parametrize("name", NAMES)
def test_one_changed_multiplier_is_rejected(name):
    proof = certificate(name)
    check_proof(CLAIMS[name], proof)

    @given(
        st.sampled_from([each for each in t.walk(proof) if isinstance(each, Summand)]),
        st.sampled_from([-1, 0, 2, Fraction(1, 2), 1 + Fraction(1, 10**30)]),
    )
    def change(summand, factor):
        with pytest.raises(Rejected):
            check_proof(CLAIMS[name], replaced(proof, summand, summand.replace(weight=factor * summand.weight)))

    change()


@pytest.mark.parametrize("name", NAMES)
def test_a_certificate_needs_its_class_and_its_direction(name):
    claim = CLAIMS[name]
    classless = claim.replace(hypotheses=tuple(each for each in claim.hypotheses if not isinstance(each, t.Has)))
    for other in (classless, claim.replace(goal=t.negation(claim.goal))):
        with pytest.raises(Rejected):
            check_proof(other, certificate(name))


a, b = t.Sym("a"), t.Sym("b")
positive, small = t.rel(a, ">", 0), t.rel(b, "<", 1)


@pytest.mark.parametrize(
    ("hypotheses", "true", "false"),
    [
        ([t.rel(a, ">=", 0), t.rel(a, "!=", 0)], positive, t.rel(a, ">", 1)),
        ([t.rel(a, "!=", 0), t.rel(b, "!=", 0)], t.rel(a * b, "!=", 0), t.rel(a + b, "!=", 0)),
        ([positive, t.rel(b, ">", 1)], t.Not(t.And((positive, small))), t.Not(t.And((positive, t.rel(b, "<", 2))))),
        (
            [positive],
            t.Implies(t.Not(t.And((positive, positive))), t.FALSE),
            t.Implies(t.Not(t.And((positive, small))), t.FALSE),
        ),
    ],
)
def test_what_is_evident_and_what_is_not(hypotheses, true, false):
    check_proof(t.Claim(tuple(hypotheses), true), Proof("evident"))
    with pytest.raises(Rejected):
        check_proof(t.Claim(tuple(hypotheses), false), Proof("evident"))


@pytest.mark.parametrize(("members", "applies"), [(1, True), (2, False)])
def test_a_lemma_on_a_whole_family_is_not_one_on_a_longer_family(members, applies):
    f, g = (t.Function(name, t.SCALAR, t.SCALAR, (t.SCALAR,), 1, t.term(n)) for name, n in (("f", 1), ("g", members)))
    each = t.of_members(f, lambda member, _: t.Has(member, "differentiable"))
    whole = t.Claim(tuple(each), t.Has(f, "differentiable"))
    one = t.Claim((), t.rel(t.applied(f, t.ONE, t.ZERO) ** 2, ">=", 0))
    proof = Proof("use", (Lemma("lemma", ((f, g),)),), (Proof("evident"),))
    for lemma, holds in ((whole, applies), (one, True)):
        check_proof(lemma, Proof("evident"))
        with nullcontext() if holds else pytest.raises(Rejected, match="range"):
            check_proof(t.substitute(lemma, {f: g}), proof, {"lemma": lemma}, {"lemma": ()})


def test_a_maximum_of_nothing_may_stand_in_a_sum_that_may_be_empty():
    i, k, n = t.Sym("i", kind="integer"), t.Sym("k", kind="integer"), t.Sym("n", kind="natural")
    total = t.Fold("sum", k, t.ONE, n, t.Fold("max", i, t.ONE, t.ZERO, k))
    assert Context().evident(t.rel(total + 1, ">", total))
    assert Context().missing(total)
