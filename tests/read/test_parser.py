"""Spellings that mean the same, what types decide, and what is refused."""

import pytest

from verify.read import Unreadable, read_claim, read_term
from verify.terms.printing.text import text

CONTEXT = r"""
let a, b, c, \mu \in \mathbb{R}
let x, y, w \in \mathbb{R}^n
let A, B \in \mathbb{R}^{n \times n}
let X \in \mathbb{R}^{m \times n}
let p_i \in \mathbb{R} for i = 1..N
let f : \mathbb{R}^n \to \mathbb{R}
define g(a) = a^3
"""


def read(formula):
    return read_term(formula, CONTEXT)[0]


@pytest.mark.parametrize(
    "spellings",
    [
        ("x^T y", r"x^\top y", "x'y", r"x^{\mathsf{T}} y", r"\langle x, y \rangle", r"x \cdot y", "xᵀy", "⟨x, y⟩"),
        (r"\|x\|", "||x||", "|x|", r"\lVert x \rVert_2", r"\left\| \mathbf{x} \right\|", r"\norm{\vec x}", "‖𝐱‖"),
        (r"\frac{1}{2} a", r"\frac12 a", r"\tfrac 1 2\,a", "0.5a", "(1/2)a", r"{1 \over 2} a", "½a"),
        (r"\nabla f(x)", r"\nabla_x f(x)", "f'(x)", r"\frac{\partial f(x)}{\partial x}", "∇f(x)", r"\partial_x f(x)"),
        (r"\nabla^2 f(x)", r"\frac{\partial^2 f(x)}{\partial x \partial x^T}", "f''(x)", r"\nabla_{xx} f(x)"),
        ("g'(a)", r"g^{\prime}(a)", r"\frac{dg}{da}", r"\frac{\mathrm{d} g(a)}{\mathrm{d} a}", "dg/da"),
        ("g'(0) b", r"\frac{dg}{da}(0) b", r"\left.\frac{dg}{da}\right|_{a=0} b"),
        (r"\exp(-a)", "e^{-a}", r"\mathrm{e}^{-a}", r"\exp\bigl\{-a\bigr\}", "exp(−a)"),
        (r"\log(a)", r"\ln a", r"\log_e a", r"\text{log}\left[a\right]"),
        (r"\sum_{i=1}^N p_i", r"\sum_i p_i", r"\sum p_i", r"\sum\limits_{i \in [N]} p_i", r"\sum_{1 \le i \le N} p_i"),
        (r"a + \sum_{i=1}^N b p_i", r"a + b p_1 + \dots + b p_N", r"a + b p_1 + b p_2 + \cdots + b p_N"),
        (r"\sum_i (p_i - a + p_i^2) - b", r"\sum_i p_i - a + p_i^2 - b"),
        (r"\operatorname{tr}(AB)", r"\mathrm{Tr}\,AB", r"\text{trace}[AB]"),
        (r"a + \mu", r"\underbrace{a}_{\text{one}} + \textcolor{red}{\mu} \tag{3}", "a + μ"),
        (r"\nabla_w [w^T A w - x^T w]", r"\nabla_w w^T A w - x^T w"),
        (r"g(a) (1 - g(a))", "g (1 - g)"),
        (r"\det \begin{pmatrix} a & b \\ c & a \end{pmatrix}", r"\begin{vmatrix} a & b \\ c & a \end{vmatrix}"),
    ],
    ids=lambda spellings: spellings[0],
)
def test_spellings_of_one_term(spellings):
    assert [text(read(each)) for each in spellings if read(each) is not read(spellings[0])] == []


def test_only_a_declared_function_takes_arguments():
    assert (text(read("c(w)")), text(read("f(w)")), text(read("g(c)(w)"))) == ("c w", "f(w)", "g(c) w")


def test_two_vectors_side_by_side_are_an_inner_product_with_a_warning(display):
    (found,) = display(r"\nabla f(x) (x - y) = a", CONTEXT)
    assert found.claim is read_claim(r"\nabla f(x)^T (x - y) = a", CONTEXT)
    assert "a transpose is missing" in found.warnings[0]


def test_fonts_tell_names_apart_only_when_both_are_declared():
    both = "let x \\in \\mathbb{R}\nlet \\mathbf{x} \\in \\mathbb{R}^n"
    assert text(read_term(r"x \mathbf{x}", both)[0]) == "x 𝐱"


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("1/2a", "how far the denominator reaches"),
        (r"\log a b", r"how far \\log reaches"),
        (r"\log(a)^2", "whether the power is inside"),
        (r"\frac{d}{da} (a^2)(a + 1)", "how far this derivative reaches"),
        ("a^10", "needs braces"),
        ("(1 - a)^T", "T is not declared"),
        ("2e-3", "power of ten"),
        ("a {b + c}^2", "braces do not show"),
        (r"\nabla_x (x x^T)", "cannot differentiate"),
        ("x * y", "ambiguous"),
        ("x^2", "power of a vector"),
        ("f(x, y)", "does not match its declaration"),
        ("f(a)", "does not match its declaration"),
        (r"p_1 + p_3 + \dots + p_N", "no plain pattern"),
        (r"p_1 p_3 \cdots p_N", "no plain pattern"),
        (r"\mathbb{E}[a]", "nothing under this expectation is declared random"),
        (r"\hat a", r"\\hat\{a\} is not declared"),
    ],
)
def test_a_guess_is_refused(formula, cause):
    with pytest.raises(Unreadable, match=cause):
        read(formula)


@pytest.mark.parametrize(
    "formula",
    [
        r"\frac{d}{da} a^2 + a = b",
        r"\frac{dg}{da}(1 - b) = c",
        r"\sum_{i<j} p_i p_j = p_j",
        r"2\frac12 = a",
        r"\log(1 - a) a = b",
        r"A_{ij}^2 = A^2_{ij}",
        r"\nabla_A \det A B = B",
    ],
)
def test_a_guess_is_shown_and_is_neither_proved_nor_refuted(display, formula):
    (found,) = display(formula, CONTEXT)
    assert (found.settled, found.claim is not None) == ("open", True)


@pytest.mark.parametrize("formula", [r"\frac{db}{da} = c", r"\exists a : a = b"])
def test_what_may_be_meant_more_weakly_cannot_be_refuted(display, formula):
    assert display(formula, CONTEXT)[0].unless_proved == "open"


@pytest.mark.parametrize("formula", ["|A| = a", r"\pi = a", "e = a", "A^{-1}_{ij} = a"])
def test_a_convention_is_named_and_cannot_be_refuted(display, formula):
    (found,) = display(formula, CONTEXT)
    assert (found.unless_proved, "was read as" in found.warnings[0]) == ("open", True)


@pytest.mark.parametrize("formula", ["A + x^T x = B", "x = y^T", "AX = X", "Xx = x", r"\nabla f(x) = x + A"])
def test_shapes_that_disagree_are_ill_posed_in_a_display_only(document, formula):
    found = document(f"$${formula}$$ and ${formula}$", context=CONTEXT)
    assert [each.settled for each in found] == ["ill-posed", "open"]


@pytest.mark.parametrize("formula", ["A + 1 = B", "x_i = y", r"x \ge 0", "x y = w"])
def test_shapes_that_may_be_our_misreading_are_open(display, formula):
    assert display(formula, CONTEXT)[0].settled == "open"


@pytest.mark.parametrize(
    "formula", ["z = q x + r y", r"\sum_{k=1}^K u_k^T x = v^T C x", r"h(x) \le \lambda \|x - x^*\|^2", r"z^{(t+1)} = x"]
)
def test_the_suggested_let_lines_make_the_formula_readable(display, formula):
    (refused,) = display(formula, CONTEXT)
    lines = refused.reason.partition("such as: ")[2]
    assert lines.startswith("let ")
    assert [each.settled for each in display(formula, CONTEXT + lines)] == [None]
