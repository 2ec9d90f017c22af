"""A result says what its proof took for granted, and what the proofs of its lemmas did."""

from dataclasses import replace

import pytest

from verify.claims.options import Options
from verify.kernel.evidence import Lemma, Proof
from verify.read import read_document
from verify.search.decide import decide
from verify.search.inquiry import EXCHANGED, TAKEN_TO_EXIST, Inquiry


@pytest.mark.parametrize("granted", ["", TAKEN_TO_EXIST, TAKEN_TO_EXIST + EXCHANGED])
def test_what_a_lemma_took_for_granted_is_handed_on(tmp_path, granted):
    (path := tmp_path / "a.md").write_text("<!-- verify\nlet a \\in \\mathbb{R}\n-->\n\n$$a^2 \\ge 0$$\n", "utf-8")
    obligation = read_document(path)[-1]
    plain = decide(obligation, {}, Options())
    lemmas = {"square": replace(plain, reason=plain.reason + granted)}
    inquiry = Inquiry(obligation, plain.claim, lemmas, Options(), None, print)
    cited = replace(plain, certificate=Proof("use", (Lemma("square"),), (Proof("evident"),)))
    assert inquiry.again(cited).reason == plain.reason + granted
