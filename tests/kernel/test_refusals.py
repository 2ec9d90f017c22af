"""Uses of chance that have no meaning in the kernel are refused, in proofs and witnesses alike."""

import pytest

from verify import terms as t
from verify.claims.options import Options
from verify.kernel.evidence import Lemma, Model, Proof, Rejected, Witness
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.witness import check_instance, check_witness
from verify.kernel.theory.probability.refusals import refusal
from verify.read import read_document
from verify.search.decide import decide
from verify.terms import Expectation as E
from verify.terms import rel

X, Y = (t.Sym(name, nature="random") for name in "XY")
a, n, i = t.Sym("a"), t.Sym("n", kind="count"), t.Sym("i", kind="integer")
N, J = n.replace(nature="random"), i.replace(nature="random")
run = t.Family("x", t.SCALAR, 1, None, "random")
EVIDENT, PLAIN = Proof("evident"), Model((t.ONE,), (), (), (), t.ONE)


def normal(mean, subject=X):
    return t.Distributed(subject, t.Law("Normal", (mean, t.ONE)))


def step(guard):
    return t.Surely(t.Recurrence(n, run[n + 1], t.indicator(guard), 1))


@pytest.mark.parametrize(
    ("make", "refused", "allowed"),
    [
        (lambda size: rel(t.Family("u", t.SCALAR, 1, size)[1], ">", 0), N, n),
        (lambda size: rel(t.Norm(t.Sym("u", (size, 1))), ">", 0), N, n),
        (lambda size: rel(t.Trace(t.Identity((size, size))), ">", 0), N, n),
        (step, t.Sample(run, "identical"), rel(E(Y), ">", 0)),
        (normal, E(X, (Y,)), Y),
        (normal, E(Y), a),
        (lambda index: normal(t.Fold("max", index, t.ONE, n, index)), J, i),
    ],
    ids=range(7),
)
def test_a_claim_is_neither_proved_nor_refuted_nor_met(make, refused, allowed):
    check_proof(t.Claim((make(allowed),), t.TRUE), EVIDENT)
    claim = t.Claim((make(refused),), t.TRUE)
    with pytest.raises(Rejected, match="not supported"):
        check_proof(claim, EVIDENT)
    for check in (check_witness, check_instance):
        for model in (None, PLAIN):
            with pytest.raises(Rejected, match="not supported"):
                check(claim.replace(goal=t.FALSE), Witness((), model=model))


def test_a_law_that_is_claimed_may_name_a_mean():
    check_proof(t.Claim((normal(a),), normal(E(X))), EVIDENT)


def shifted(symbol):
    """Uniform if X is, though it leaves the support at the one outcome where X is the symbol."""
    value = t.Cases(((rel(X, "=", symbol), t.term(2)), (t.TRUE, X)))
    return t.Distributed(value, t.Law("Uniform", (t.ZERO, t.ONE)))


def is_refused(hypotheses, goal):
    return refusal(t.Claim(hypotheses, goal)) is not None


def apart(symbol):
    """True if X is continuous."""
    return t.Independent((t.indicator(rel(X, "=", symbol)), X))


@pytest.mark.parametrize(
    "make", [shifted, apart, lambda symbol: t.Surely(rel(X, "!=", symbol))], ids=["law", "independence", "surely"]
)
def test_outcomes_are_not_ruled_out_for_every_real_number(make):
    b = t.Sym("b")
    every, countable = t.ForAll(a, make(a)), t.ForAll(n, make(n))
    for suppose in (t.Not, lambda p: t.Implies(p, t.FALSE), lambda p: t.Iff(p, t.FALSE)):
        assert is_refused((), suppose(every))
        assert not is_refused((), suppose(countable))
    assert is_refused((), t.exists(a, t.ForAll(b, t.Implies(make(b), rel(a, "!=", b)))))
    assert not is_refused((), every)
    assert not is_refused((), t.ForAll(a, t.Implies(make(a), rel(X, "!=", a))))
    assert is_refused((), t.Surely(t.ForAll(a, t.Implies(make(a), rel(X, "!=", a)))))
    assert not is_refused((), t.Surely(t.ForAll(a, t.Implies(make(b), rel(X, "!=", a)))))
    assert not is_refused((), t.And((t.ForAll(a, t.Implies(make(a), rel(E(X), "!=", a))),)))
    assert not is_refused((), t.exists(a, make(a)))


def test_a_hypothesis_holds_at_every_outcome_but_names_no_law_for_every_real_number():
    assert is_refused((t.Or((t.ForAll(a, shifted(a)), rel(n, ">", 1))),), t.TRUE)
    assert is_refused((t.ForAll(a, apart(a)),), t.TRUE)
    assert is_refused((t.Surely(t.exists(a, t.And((rel(X, "=", a), shifted(a))))),), t.TRUE)
    assert not is_refused((t.exists(a, shifted(a)),), t.TRUE)
    assert not is_refused((t.ForAll(a, t.Surely(rel(X + a**2, ">", 0))),), t.TRUE)


def test_nothing_turns_on_a_convergence_that_is_granted():
    converges, positive = t.Converges(E(X)), rel(a, ">", 0)
    with pytest.raises(Rejected, match="not supported"):
        check_proof(t.Claim((t.Not(converges),), t.FALSE), Proof("have", (converges,), (EVIDENT, EVIDENT)))
    assert is_refused((t.Implies(converges, positive),), positive)
    assert is_refused((), rel(t.indicator(converges), "=", 1))
    check_proof(t.Claim((t.Implies(positive, converges),), t.TRUE), EVIDENT)


def test_no_step_of_a_proof_brings_one_in():
    known = t.Claim((), t.Implies(normal(Y), normal(Y)))

    def cite(mean):
        check_proof(t.Claim((), t.TRUE), Proof("use", (Lemma("L", ((Y, mean),)),), (EVIDENT,)), {"L": known}, {"L": ()})

    with pytest.raises(Rejected, match="not supported"):
        cite(E(X, (Y,)))
    with pytest.raises(Rejected, match="not supported"):
        check_proof(t.Claim((), t.TRUE), Proof("have", (rel(t.Trace(t.Identity((N, N))), ">", 0),), (EVIDENT, EVIDENT)))


def test_a_result_says_what_is_refused(tmp_path):
    context = "let Y \\sim \\mathcal{N}(0, 1)\nlet Z \\sim \\mathcal{N}(\\mathbb{E}[Y], 1)"
    (path := tmp_path / "a.md").write_text(f"<!-- verify\n{context}\n-->\n\n$$\\mathbb{{E}}[Z] = 0$$\n", "utf-8")
    result = decide(read_document(path)[-1], {}, Options())
    assert result.verdict == "open"
    assert "a mean in its parameters" in result.reason
