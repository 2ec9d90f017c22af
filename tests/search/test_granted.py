"""A result says what its proof took for granted, and what the proofs of its lemmas did."""

from dataclasses import replace

import pytest

from verify import Theorem
from verify.claims.options import Options
from verify.kernel.evidence import Fact, Lemma, Proof
from verify.read import read_document
from verify.search.decide import decide
from verify.search.inquiry import TAKEN_TO_EXIST, Inquiry
from verify.search.schedule import Schedule
from verify.terms import ONE, ZERO, Integral, Sym


@pytest.mark.parametrize("granted", ["", TAKEN_TO_EXIST])
def test_what_a_lemma_took_for_granted_is_handed_on(tmp_path, granted):
    (path := tmp_path / "a.md").write_text("<!-- verify\nlet a \\in \\mathbb{R}\n-->\n\n$$a^2 \\ge 0$$\n", "utf-8")
    obligation = read_document(path)[-1]
    plain = decide(obligation, {}, Options())
    lemmas = {"square": replace(plain, reason=plain.reason + granted)}
    inquiry = Inquiry(obligation, plain.claim, lemmas, Options(), None, print)
    cited = replace(plain, certificate=Proof("use", (Lemma("square"),), (Proof("evident"),)))
    assert inquiry.again(cited).reason == plain.reason + granted


@pytest.mark.parametrize(("body", "verdict"), [(lambda y: y**2, "proved"), (lambda y: 1 / y, "open")], ids=range(2))
def test_a_lemma_is_not_granted_of_a_formula_what_it_was_of_an_unknown_function(body, verdict):
    theorem = Theorem("Hidden")
    f, y = theorem.function("f", dim=1), theorem.real("y")
    lemma = theorem.claim("lemma", f(1) ** 2 >= 0)
    theorem.claim("use", (h := theorem.define("h", y, body(y)))(1) ** 2 >= 0, using=[lemma.where(f=h)])
    first, second = theorem.obligations
    (use,) = second.hints.lemmas
    ((unknown, _),), z = use.bindings, Sym("z")
    hidden = Fact("positive integral", (Integral(z, ZERO, ONE, unknown(z) ** 2),))
    proofs = [Proof("use", (each,), (Proof("evident"),)) for each in (hidden, Lemma(first.id, use.bindings))]
    proved = decide(first, {}, Options(), replace(decide(first, {}, Options()), certificate=proofs[0]))
    schedule = Schedule(second, Options(), may_prove=True)
    inquiry = Inquiry(second, second.claim, {first.id: proved}, Options(), schedule, print)
    assert inquiry._if_satisfiable(proofs[1]).verdict == verdict
