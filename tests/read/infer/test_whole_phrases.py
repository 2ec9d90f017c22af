"""A phrase gives a proof a hypothesis only if the words around it leave its meaning as it is."""

import unicodedata

import pytest

from tests.read.deciding import results_of

# For each formula: words that give its hypothesis, and words that do not.
PHRASES = {
    r"f(y) \ge f(x) + \nabla f(x)^T (y - x)": (
        [
            r"Let $f$ be a convex function on $\mathbb{R}^n$.",
            r"Let $f$ be a convex function from $\mathbb{R}^n$ to $\mathbb{R}$.",
            "Let $f$ be convex and bounded below.",
            "The strong convexity of $f$ implies",
            "Let $f$ be a convex quadratic function.",
            "Take a smooth convex function $f$.",
            "For the rest of this section $f$ is convex.",
            "On the other hand, $f$ is convex.",
        ],
        [
            r"Let $f$ be convex on $\mathbb{R}^n_+$.",
            "Let $f$ be convex outside a ball.",
            "Let $f$ be convex (on $C$).",
            "Let $f$ be convex-concave.",
            "Let $f$ be a convex function plus a smooth term.",
            "The weak convexity of $f$ implies",
            "By the convexity of $f$ on $C$,",
            "Take a Schur convex function $f$.",
            "Near the origin, $f$ is convex.",
            "On this interval the function $f$ is convex.",
        ],
    ),
    r"f(y) \le f(x) + \nabla f(x)^T (y - x) + \frac{L}{2} \|y - x\|^2": (
        ["Suppose $f$ is convex and has an $L$-Lipschitz gradient."],
        [
            "Let $f$ be $L$-smooth relative to $h$.",
            "Suppose $f$ does not have an $L$-Lipschitz gradient.",
            "Suppose $f$ has an $L$-Lipschitz gradient on a ball.",
            "Suppose $f$ is the sum of a rough term and a term with $L$-Lipschitz gradient.",
        ],
    ),
    r"f(x^*) \le f(y)": (
        [r"Let $x^*$ minimize $f$ over $\mathbb{R}^n$."],
        [
            "Suppose $x^*$ minimizes $f$ locally.",
            "Let $x^*$ minimize $f$ such that $Ax = b$.",
            "Let $x^*$ minimize $f$, subject to $Ax = b$.",
        ],
    ),
    "A^T + A = 2A": (
        [r"Let $A$ be an $n \times n$ symmetric matrix.", "Take the sample covariance matrix $A$."],
        ["The matrix obtained from $A$ is symmetric.", "Take the cross covariance matrix $A$."],
    ),
    "|a|^3 = a^3": (
        ["Let $a$ be a positive tuning parameter.", "Let $a$ be the step size used by the method."],
        [
            "Let $a$ be positive unless $b = 0$.",
            "Suppose $b$ times $a$ is positive.",
            "Tune the log learning rate $a$.",
        ],
    ),
    "|a|^5 = a^5": (["Impose the constraint $a > 0$."], ["Relax the constraint $a > 0$.", "Let $a > 0$ initially."]),
    "|a|^{11} = a^{11}": (
        ["Let $a > 0$. Note that $a > 0$ iff $2a > 0$."],
        [
            "Thus $b > 0$ implies $a > 0$.",
            "Note that $b > 0$ would imply $a > 0$.",
            "Note that $a > 0$ iff $b > 0$.",
            "Note that $a > 0$ and $c > 0$ imply $b > 0$.",
        ],
    ),
    "E[X^6] = 15": ([r"As before, $X \sim N(0, 1)$."], [r"As $n \to \infty$, $X \sim N(0, 1)$."]),
    "|a|^9 = a^9": (
        ["Let $b < 0$, while $a > 0$.", "As usual, $a > 0$."],
        ["Typically $a > 0$.", "We loop while $a > 0$.", "While $a > 0$, halve it.", "Here $a > 0$, usually."],
    ),
    "g(3) = 27": (
        ["Let $g(x) = x^3$, with no constant."],
        [
            "Let $g(x) = x^3$ up to a constant.",
            "Ignoring constants, $g(x) = x^3$.",
            "Let $$g(x) = x^3$$ up to an additive constant.",
            r"Let $$g(x) = x^3 \quad \text{up to a constant}.$$",
        ],
    ),
    r"f(x) + \nabla f(x)^T (y - x) \le f(y)": (
        ["Take a difference of convex functions $f$ and $g$.", "Consider the class of convex functions $f$."],
        ["Take a difference of convex functions $f$.", "Take a product of two convex functions $f$."],
    ),
    "|a|^7 = a^7": (
        ["Let $a > 0$. Now $a > 0$ implies $2a > 0$.", "Let $b > 0$ and $a = 2b$. Hence $b > 0$ implies $a > 0$."],
        ["Suppose $a > 0$ implies $b > 0$.", "Note that $b > 0$ implies $a > 0$.", "Let the mean of $a > 0$."],
    ),
    "E[X^4] = 3": (
        [r"Let $X \sim N(0, 1)$ as before."],
        [r"Let $X \sim N(0, 1)$ as $n \to \infty$.", r"Let the log of $X \sim N(0, 1)$."],
    ),
    "g(2) = 8": (["Let $g(x) = x^3$ as before."], ["Let $g(x) = x^3$ plus noise.", "Let $g(x) = x^3$ near 0."]),
    "|a|^3 = -a^3": (["Let $a$ be a negative number."], ["Let $a$ be the negative loss."]),
    "E[X^2] = 1": (
        ["Let $X$ be a standard normal variate.", r"Given $n$, let $X \sim N(0, 1)$."],
        ["Let $X$ be a standard normal mixture.", "Let $X$ be standard normal up to scale."],
    ),
    "E[XY] = E[X] E[Y]": (
        ["For two independent random variables $X$ and $Y$,"],
        ["Let $X$ and $Y$ be independent within each group.", "For fixed $Z$, $X$ and $Y$ are independent."],
    ),
    r"\mathrm{Var}(X) = 1": (
        [r"Given $\mu$, $X \sim N(\mu, 1)$."],
        [r"Given $Y$, $X \sim N(Y, 1)$.", r"Conditional on $m$, $X \sim N(m, 1)$."],
    ),
    r"\mathrm{Var}(X) = 2": ([r"Let $Y \sim N(0, 1)$. Given $Y$, $X \sim N(Y, 1)$."], []),
    r"\int p(x) dx = 1": (["Take the density $p(x)$."], ["Let $p$ be the pressure.", "Take the pressure $p(x)$."]),
    r"KL(p \| q) \ge 0": (["Take the teacher $p(x)$ and the student $q(x)$."], []),
}


def last_verdict(project, text):
    return results_of(project.write("a.md", text + "\n"))[-1].verdict


@pytest.mark.parametrize(
    ("words", "formula", "verdict"),
    [
        (words, formula, verdict)
        for formula, kinds in PHRASES.items()
        for kind, verdict in zip(kinds, ("proved", "open"), strict=True)
        for words in kind
    ],
)
def test_a_hypothesis_comes_from_a_whole_phrase(project, words, formula, verdict):
    assert last_verdict(project, f"{words} $${formula}$$") == verdict


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        (r"u^T A u \ge 0 \implies \mathrm{tr} A \ge 0", "open"),
        (r"\langle A u, u \rangle \ge 0 \implies \mathrm{tr} A \ge 0", "open"),
        (r"u^T A u \ge 0 \implies A u = 0", "refuted"),
    ],
)
def test_a_quadratic_form_in_a_premise_may_be_bounded_for_all_vectors(project, formula, verdict):
    lines = r"<!-- verify: let A \in \mathbb{R}^{n \times n}; let u \in \mathbb{R}^n -->"
    assert last_verdict(project, f"{lines}\n\n$${formula}$$") == verdict


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        (r"E[\theta \mid X] = \theta", "open"),
        (r"E[E[\theta \mid X]] = E[\theta]", "proved"),
        (r"E[c \mid X] = c", "proved"),
        (r"E[\beta \mid X] + E[Y \mid X] = \beta + E[Y \mid X]", "proved"),
    ],
)
def test_a_parameter_with_a_posterior_mean_is_random(project, formula, verdict):
    assert last_verdict(project, f"$${formula}$$") == verdict


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [("a_{t+1} = a_t", "open"), ("E[a_t X] = a_t E[X]", "proved"), ("E[a_t X] = a_t^2 E[X]", "refuted")],
)
def test_a_constant_sequence_may_have_one_value(project, formula, verdict):
    lines = r"let a_t \in \mathbb{R} for t \in \mathbb{N} be constant; let X \in \mathbb{R} be random"
    assert last_verdict(project, f"<!-- verify: {lines} -->\n\n$${formula}$$") == verdict


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_an_accent_does_not_split_its_word(project, form):
    text = unicodedata.normalize(form, "In the sí layer, $$u = 2v$$\n\nNow $$u^2 = 4v^2$$")
    assert last_verdict(project, text) == "proved"
