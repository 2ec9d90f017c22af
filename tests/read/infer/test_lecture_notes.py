"""Sentences as lecture notes have them: each kind gives a proof, and its near neighbour must not."""

import pytest

from tests.read.deciding import results_of

# For each formula: words under which it is proved, and words under which it is not.
TEXTS = {
    "|x| = -x": (
        ["We work on $x < 0$.", "The offset $x < 0$ controls the shift.", "The loss is $a + x$, where $x < 0$."],
        [
            "The unit vanishes at $x < 0$.",
            "Recall that the slope is zero on $x < 0$.",
            "The loss penalises predictions with $x < 0$.",
            "A point with $x < 0$ is misclassified.",
            "Note that $x < 0$ is allowed.",
            "Let $x < 0$.\n\nLet $x$ denote the log-odds.",
            "Let $x < 0$. For $x$ of either sign,",
            "For a negative constant $c$, $x$ moves downhill.",
            "For small $t$, $x$ is negative.",
        ],
    ),
    "2t = a": (["The least value is at $t = a/2$. Substituting,"], ["The kink at $t = a/2$ is harmless."]),
    "u^T B v = v^T B u": (
        ["Take symmetric matrices $A$ and $B$.", "For a positive number $a$, $B$ is symmetric."],
        ["For a symmetric matrix $A$, $B$ denotes its factor.", "The output is $B$, and $D$ is symmetric."],
    ),
    "e^{A+B} = e^A e^B": (
        ["Let $A$ and $B$ be the entries of the matrix."],
        [
            "Let $A$ and $B$ be matrices.",
            "Let $A$ and $B$ be symmetric.",
            r"Let $A$ and $B$ be $n \times n$.",
            "The matrix exponential satisfies",
            "## Notation\n\nLet $A$ and $B$ be matrices.\n\n## Exponentials",
            r"Let $A, B \in \mathbb{R}^{n \times n}$.",
        ],
    ),
    "(ab)^2 = a^2 b^2": (
        [r"Let $a, b \in \mathbb{R}$."],
        [r"Let $G$ be a group and $a, b \in G$.", r"Let $a, b \in SO(3)$.", "Let $a$ and $b$ be rotation matrices."],
    ),
    r"(a \cdot b) c = a (b \cdot c)": (["Multiplication satisfies"], ["The dot product satisfies"]),
    "E[XY] = E[X] E[Y]": (
        ["Unlike $Z$, $X$ and $Y$ are independent.", "Let $X$ and $Y$ be uncorrelated with mean zero."],
        [
            "Unlike $X$, $Y$ and $Z$ are independent.",
            "Let $X$ and $Y$ have independent increments.",
            "Let $X$ and $Y$ be uncorrelated with the noise.",
            "Within each class, $X$ and $Y$ are independent.",
            "Once we know $Z$, $X$ and $Y$ are independent.",
            "Let $X$ and $Y$ be independent. Independent or not,",
        ],
    ),
    r"E[\|X\|^2] = 1": (
        [r"Let $X \sim N(0, 1)$. Recall that $X$ is normal."],
        [
            r"Let $X \sim N(0, 1)$. Let $X$ be uniform on $[0, 1]$.",
            "Let $X$ be a standard Gaussian vector.",
            "The measurement $X$ has Gaussian noise with mean $0$ and variance $1$.",
        ],
    ),
    r"\operatorname{Var}(X) = E[X^2]": (
        ["Let $X$ have mean $0$."],
        [r"Let $X$ have mean $0$. Suppose $X$ has mean $\mu$.", "Let $X$ have mean zero. For a general mean,"],
    ),
    r"\operatorname{Var}(X + \eta) = \operatorname{Var}(X)": (
        [
            r"The noise level $\eta$ is known.",
            "## A\n\nLet $\\eta \\sim N(0, 1)$.\n\n## B\n\nLet $\\eta$ be a constant.",
        ],
        [
            r"We add Gaussian noise $\eta$.",
            r"We place a prior on $\eta$.",
            r"Draw $\eta$ from the posterior.",
            r"The step size $\eta$ depends on the data.",
            r"Let $\eta \sim G$.",
            r"Let $\eta$ be uniform on $[0, 1]$.",
            "## A\n\nLet $\\eta \\sim N(0, 1)$.\n\n## B",
        ],
    ),
    r"\operatorname{Cov}(X, Y) = \operatorname{Cov}(Y, X)": (
        ["Let $X$ and $Y$ be random variables."],
        ["Let $X$ and $Y$ be multivariate normal."],
    ),
    r"\operatorname{Var}(\sum_{i=1}^n X_i) = \sum_{i=1}^n \operatorname{Var}(X_i)": (
        [r"Let $X_1, \dots, X_n$ be i.i.d. We compute"],
        [r"Let $X_1, \dots, X_n$ be i.i.d. We now sample without replacement."],
    ),
}


def last_result(tmp_path, words, formula):
    (path := tmp_path / "note.md").write_text(f"{words}\n\n$${formula}$$\n")
    return results_of(path)[-1]


@pytest.mark.parametrize(
    ("words", "formula", "holds"),
    [(words, formula, not n) for formula, both in TEXTS.items() for n in (0, 1) for words in both[n]],
)
def test_a_proof_rests_on_what_the_words_say(tmp_path, words, formula, holds):
    assert last_result(tmp_path, words, formula).verdict == ("proved" if holds else "open")


@pytest.mark.parametrize(
    ("words", "formula"),
    [
        ("The data have been centred.", r"\frac1n \sum_{i=1}^n (x_i - \bar{x})^2 = \frac1n \sum_{i=1}^n x_i^2"),
        ("The cross term vanishes, so", r"\|r + f\|^2 = \|r\|^2 + \|f\|^2"),
        ("All points lie on the unit sphere.", r"\|u - v\|^2 = \|u\|^2 - 2 u^T v + \|v\|^2 = 2 - 2 u^T v"),
        ("To first order,", "(x + h)^2 = x^2 + 2xh"),
    ],
)
def test_a_property_that_names_no_symbol_excuses(tmp_path, words, formula):
    assert not last_result(tmp_path, words, formula).suspect
    assert last_result(tmp_path, "We expand.", formula).suspect


def test_centred_data_excuse_no_slip_without_a_sum(tmp_path):
    assert last_result(tmp_path, "The data have been centred.", "(a + b)^2 = a^2 + ab + b^2").suspect


def test_a_temperature_may_fall_to_zero_from_above(tmp_path):
    assert last_result(tmp_path, "In the cold,", r"\lim_{T \to 0} e^{-1/T} = 0").verdict == "open"
