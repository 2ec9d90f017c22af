"""A norm or an inner product that the text gives a meaning of its own is not read as the Euclidean one."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

ONE = r"Here $\|\cdot\|$ is the 1-norm."
DECLARED = "<!-- verify: let x \\in \\mathbb{R}^n -->\n\n"
ANY_PRODUCT = r"Let $\langle \cdot, \cdot \rangle$ be an inner product."
WEIGHTED = r"Define $\langle x, y \rangle = x^T M y$."
# For each formula: words that leave it true, and words that do not.
TEXTS = {
    r"\|x\|^2 = x^T x": (
        [
            r"Here $\|\cdot\|$ is the Euclidean norm.",
            r"Let $\|\cdot\|$ denote the $\ell_2$-norm.",
            r"Here $\|x\|$ is the norm of $x$.",
            r"Define $\|x\| := \sqrt{\sum_{i=1}^n x_i^2}$.",
            r"Define $\|x\| = (x^\top x)^{1/2}$.",
            r"Define $\|u\| = \sqrt{\langle u, u \rangle}$.",
            r"The norm is $\|v\| = \sqrt{v_1^2 + \cdots + v_n^2}$.",
            r"Here $\|\cdot\|_1$ is the 1-norm.",
            r"Let $\|y\| = 1$.",
            r"Define $\|A\| = \max_{i,j} |A_{ij}|$.",
            ONE + r" From now on $\|\cdot\|$ is the Euclidean norm.",
        ],
        [
            ONE,
            DECLARED + ONE,
            r"Let $\|\cdot\|$ be an arbitrary norm.",
            r"Let $\lVert\,\cdot\,\rVert$ be a norm on $\mathbb{R}^n$.",
            r"We write $||x||$ for the $\ell_\infty$ norm.",
            r"Let $(X, \|\cdot\|)$ be a normed space.",
            r"Fix a norm $\|\cdot\|$.",
            r"Consider $\mathbb{R}^n$ with the $\ell_1$ norm, as before.",
            r"Let $\|x\| := \max_i |x_i|$.",
            r"$$\|x\| := \max_i |x_i|$$",
            r"$$\|x\| = \sum_i |x_i|$$",
            r"Define $\|x\|^2 = x^T M x$.",
            WEIGHTED + r" Let $\|x\| = \sqrt{\langle x, x \rangle}$.",
        ],
    ),
    r"\|x\|_2^2 = x^T x": ([ONE], []),
    "|x|^2 = x^T x": (["Here $|x|$ denotes the Euclidean norm."], ["Here $|x|$ denotes the 1-norm."]),
    r"x^T x \le 1": ([r"Let $\|x\| \le 1$."], [r"Let $\|\cdot\|$ be the max norm. Let $\|x\| \le 1$."]),
    "g(x) = x^T x": ([r"Let $g(x) = \|x\|^2$."], [ONE + r" Let $g(x) = \|x\|^2$."]),
    r"\|Ax\| \le \|A\| \|x\|": (
        [
            r"Here $\|A\|$ is the operator norm.",
            r"Define $\|A\| = \max_{\|x\| = 1} \|Ax\|$.",
            r"Define $\|A\| = \sup_{x \ne 0} \frac{\|Ax\|}{\|x\|}$.",
            r"Define $\|A\| = \sqrt{\mathrm{tr}(A^T A)}$.",
        ],
        [r"$$\|A\| = \max|A_{ij}|$$", r"Let $\|A\| = \max_{i,j} |a_{ij}|$."],
    ),
    r"\langle x, y \rangle = x^T y": (
        [
            r"Let $\langle \cdot, \cdot \rangle$ be the standard inner product.",
            r"Define $\langle a, b \rangle = \sum_{i=1}^n a_i b_i$.",
        ],
        [ANY_PRODUCT, WEIGHTED],
    ),
    r"\langle x, y \rangle = \langle y, x \rangle": ([ANY_PRODUCT], [WEIGHTED]),
}
CASES = [
    (words, formula, is_true)
    for formula, both in TEXTS.items()
    for is_true, listed in zip((True, False), both, strict=True)
    for words in listed
]


@pytest.mark.parametrize(("words", "formula", "is_true"), CASES)
def test_bars_and_brackets_mean_what_the_text_says(tmp_path, words, formula, is_true):
    (path := tmp_path / "note.md").write_text(f"{words} Then\n\n$${formula}$$\n")
    result = decide(list(read_document(path))[-1], {}, Options(examples=0))
    assert (result.verdict == "proved") == is_true, result.reason
    assert result.verdict != "refuted"
    assert not result.suspect
