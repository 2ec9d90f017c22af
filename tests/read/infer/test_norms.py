"""A norm, an inner product or another notation that the text gives a meaning of its own is not read as usual."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

ONE = r"Here $\|\cdot\|$ is the 1-norm."
DECLARED = "<!-- verify: let x \\in \\mathbb{R}^n -->\n\n"
BOTH_DECLARED = DECLARED.replace("let x", "let x, y")
ANY = r"Let $\|\cdot\|$ be a norm."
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
            "All norms are Euclidean.",
            "All norms are equivalent. The norm is one.",
            r"We use the $\ell_1$ norm as a penalty.",
            "All norms are 1-norms. From now on we use the Euclidean norm.",
            "Let $V$ be a Banach space. Let $H$ be a Hilbert space.",
            r"All vectors are complex. Let $x \in \mathbb{R}^n$.",
            r"Define $\|A\| = \max_{i,j} |A_{ij}|$.",
            ONE + r" From now on $\|\cdot\|$ is the Euclidean norm.",
        ],
        [
            ONE,
            DECLARED + ONE,
            ONE + " Let $H$ be a Hilbert space.",
            "All norms below are the\nmaximum norm.",
            DECLARED + r"Throughout, we use the $\ell_1$ norm.",
            r"Unless stated otherwise, norms are $\ell_\infty$.",
            'Here and below, "norm" means the 1-norm.',
            "The space carries the maximum norm.",
            "Norms are not necessarily Euclidean.",
            "We measure errors in the energy norm.",
            "Let $V$ be a Banach space.",
            r"Here $\|\cdot\|$ is the total variation norm.",
            "Throughout, all vectors are complex.",
            "Vectors are row vectors.",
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
    r"\|x + y\| \le \|x\| + \|y\|": ([ANY, ONE, DECLARED + ANY], [r"Let $\|\cdot\|$ be the $\ell_{1/2}$ norm."]),
    r"\|c x\| = |c| \|x\|": ([ANY + r" Let $c \in \mathbb{R}$."], [r"Let $\|\cdot\|$ be the $\ell_0$ norm."]),
    r"\|t x + (1 - t) y\| \le t \|x\| + (1 - t) \|y\|": ([ANY + r" Let $t \in [0, 1]$."], []),
    r"\|x\| \le \|x\|_2": ([], [ANY]),
    r"\|x\| \le \|x + y\|": (
        ["Assume $x^T y = 0$."],
        [ANY + " Assume $x^T y = 0$.", BOTH_DECLARED + ANY + " Assume $x^T y = 0$.", ANY + "\n\n$$x^T y = 0$$\n\n"],
    ),
    r"f(y) \le f(x) + \nabla f(x)^T (y - x) + \frac{L}{2} \|y - x\|_2^2": (
        ["Let $f$ be $L$-smooth."],
        [ONE + " Let $f$ be $L$-smooth.", "Let $f$ be $L$-smooth. All norms are 1-norms."],
    ),
    r"\log(2x) = \log 2 + \log x": (["All logs are base 2. Let $x > 0$."], []),
    r"\log x \le x - 1": (
        ["Logarithms are natural. Let $x > 0$.", r"We write $\log_2$ for the logarithm to base 2. Let $x > 0$."],
        ["All logs are base 2. Let $x > 0$.", r"Here $\log$ denotes the base-2 logarithm. Let $x > 0$."],
    ),
    r"\sin^2 x + \cos^2 x = 1": (["All angles are in degrees."], []),
    r"\frac{d}{dx} \sin x = \cos x": (["Angles are in radians."], ["All angles are in degrees."]),
    "(a + b)^2 = a^2 + b^2": ([], ["All arithmetic is modulo 2.", r"Let $a, b \in \mathbb{F}_2$."]),
    "|x|^2 = x^T x": (["Here $|x|$ denotes the Euclidean norm."], ["Here $|x|$ denotes the 1-norm."]),
    r"x^T x \le 1": ([r"Let $\|x\| \le 1$."], [ONE + r" Let $\|x\| \le 1$.", DECLARED + ONE + r" Let $\|x\| \le 1$."]),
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
