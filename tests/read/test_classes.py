"""What a class is taken to say besides: that its constant is positive, and whether a gradient is a subgradient."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

CONVEX = r"let f : \mathbb{R}^n \to \mathbb{R} be \mu-strongly convex, L-smooth"
MONOTONE = r"let F : \mathbb{R}^n \to \mathbb{R}^n be \mu-strongly monotone"
FAMILY = r"let f_i : \mathbb{R}^n \to \mathbb{R} be %s for i = 1..N"
STRONG = r"let f : \mathbb{R}^n \to \mathbb{R} be %s-strongly convex"
GROWTH = r"\langle \nabla f(x) - \nabla f(y), x - y \rangle \ge %s \|x - y\|^2"


def verdict_of(project, lines, formula):
    text = "\n".join(["<!-- verify", r"let x, y \in \mathbb{R}^n", *lines, "-->", f"$${formula}$$", ""])
    (obligation,) = read_document(project.write("a.md", text), None)
    return decide(obligation, {}, Options(examples=0)).verdict


@pytest.mark.parametrize(
    ("lines", "formula", "verdict"),
    [
        ([CONVEX], r"1 - \mu/L < 1", "proved"),
        ([r"let \mu \ge 0", CONVEX], r"1 - \mu/L < 1", "open"),
        ([CONVEX, r"assume 0 \le \mu \le L"], r"1 - \mu/L < 1", "open"),
        ([r"let \mu \ge 0", CONVEX, r"assume \mu > 0"], r"1 - \mu/L < 1", "proved"),
        ([r"let \mu \ge 0", CONVEX], GROWTH % r"\mu", "proved"),
        ([r"let \mu \ge 0", CONVEX.removesuffix(", L-smooth")], GROWTH % r"\mu", "proved"),
        ([r"let \mu \ge 0", CONVEX], GROWTH % r"2 \mu", "refuted"),
        ([MONOTONE, "assume F(x) = F(y)"], r"\|x - y\| = 0", "proved"),
        ([r"let \mu \ge 0", MONOTONE, "assume F(x) = F(y)"], r"\|x - y\| = 0", "open"),
        ([r"let \mu \ge 0", STRONG % r"2\mu"], r"\mu > 0", "open"),
        ([STRONG % r"2\mu"], r"\mu > 0", "proved"),
        ([r"let \mu \ge 0", FAMILY % r"\mu-strongly convex"], r"\mu > 0", "open"),
        ([r"let \mu_i \ge 0 for i = 1..N", FAMILY % r"\mu_i-strongly convex"], r"\sum_{i=1}^N \mu_i > 0", "open"),
        ([FAMILY % r"\mu_i-strongly convex"], r"\sum_{i=1}^N \mu_i > 0", "proved"),
        ([CONVEX, r"assume \mu = 0"], GROWTH % "0", "proved"),
        ([CONVEX, r"assume \mu = 0"], GROWTH % "L", "refuted"),
        ([STRONG % "0"], GROWTH % "0", "proved"),
    ],
)
def test_a_modulus_may_be_zero_where_a_line_says_so(project, lines, formula, verdict):
    assert verdict_of(project, lines, formula) == verdict


@pytest.mark.parametrize(("factor", "verdict"), [("1", "proved"), ("2", "refuted")])
def test_a_rate_is_decided_where_the_modulus_may_be_zero(project, factor, verdict):
    lines = [r"let \mu \ge 0", CONVEX, "let x_* minimize f", r"let t \in \mathbb{N}"]
    lines += [r"define u_{t+1} = u_t - \frac{1}{L} \nabla f(u_t)"]
    formula = rf"f(u_{{t+1}}) - f(x_*) \le (1 - {factor} \mu/L) (f(u_t) - f(x_*))"
    assert verdict_of(project, lines, formula) == verdict


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("line", "formula", "verdict"),
    [
        (FAMILY % "L_i-smooth", r"\sum_{i=1}^N L_i \ge N", "proved"),
        (FAMILY % "L_i-smooth", r"\sum_{i=1}^N L_i \ge 2 N", "refuted"),
        (STRONG % "L_1", r"L_1 \ge 1", "proved"),
        (STRONG % "L_0", r"L_0 > 0", "proved"),
        (r"let u \in \mathbb{R}^{L_1}", r"L_1 \ge 2", "open"),
        (STRONG % "L_f", r"L_f \ge 1", "refuted"),
    ],
)
def test_a_constant_hides_no_member_of_a_family(project, line, formula, verdict, order):
    assert verdict_of(project, [r"let L_i \ge 1 for i = 1..N", line][::order], formula) == verdict


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        (r"\langle \nabla f(x_*), x - x_* \rangle \ge 0", "open"),
        (r"\|\nabla f(x)\| \le G", "proved"),
        (r"\|\nabla f(x)\| \le G/2", "refuted"),
    ],
)
def test_a_kink_alone_does_not_refute_a_formula_with_a_gradient(project, formula, verdict):
    lines = [r"let f : \mathbb{R}^n \to \mathbb{R} be convex, G-Lipschitz", "let x_* minimize f"]
    assert verdict_of(project, lines, formula) == verdict


@pytest.mark.parametrize("line", ["assume x = x_*", "assume f(x) = f(x_*)"])
def test_nor_does_a_kink_at_a_minimiser_of_another_name(project, line):
    lines = [r"let f : \mathbb{R}^n \to \mathbb{R} be convex, G-Lipschitz", "let x_* minimize f", line]
    assert verdict_of(project, lines, r"\|\nabla f(x)\| \le 0") == "open"


@pytest.mark.parametrize(
    ("line", "formula", "verdict"),
    [
        (STRONG % r"\lambda_{\min}(A)", r"x^\top A x \ge \lambda_{\min}(A) \|x\|^2", "proved"),
        (STRONG % r"\lambda_{\min}(A)", GROWTH % r"\lambda_{\min}(A)", "proved"),
        (STRONG % r"\lambda_{\min}", GROWTH % r"\lambda_{\min}", "proved"),
        (STRONG % r"2\pi", r"\pi > 3", "proved"),
        (r"let C \subseteq \mathbb{R}^n be closed, convex, of diameter 2\pi", r"\pi > 3", "proved"),
    ],
)
def test_a_constant_takes_no_name_from_a_number_or_an_eigenvalue(project, line, formula, verdict):
    assert verdict_of(project, [r"let A \in \mathbb{R}^{n \times n} be positive definite", line], formula) == verdict


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("lines", "formula", "verdict"),
    [
        (["let R > 0", STRONG % r"\frac{R^2}{4}"], r"\sqrt{R^2} = R", "proved"),
        (["let R > 0", STRONG % "R^2"], GROWTH % "2 R R", "refuted"),
        ([STRONG % "R^2"], r"\sqrt{R^2} = R", "open"),
        ([r"let \sigma^2 > 0", STRONG % r"\sigma^2"], GROWTH % r"2 \sigma^2", "refuted"),
        ([STRONG % "x_1"], r"x_1 \le \|x\|", "open"),
        ([STRONG % r"\pi^2"], r"\pi^2 > 9", "proved"),
        (
            [r"let A \in \mathbb{R}^{n \times n}", STRONG % r"\lambda_{\min}(A^\top A)"],
            r"x^\top A^\top y = y^\top A x",
            "proved",
        ),
    ],
)
def test_a_power_or_an_entry_in_a_constant_is_no_new_symbol(project, lines, formula, verdict, order):
    assert verdict_of(project, lines[::order], formula) == verdict
