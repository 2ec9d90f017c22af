"""What a class is taken to say besides: that its constant is positive, and whether a gradient is a subgradient."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

CONVEX = r"let f : \mathbb{R}^n \to \mathbb{R} be \mu-strongly convex, L-smooth"
MONOTONE = r"let F : \mathbb{R}^n \to \mathbb{R}^n be \mu-strongly monotone"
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
    ],
)
def test_a_modulus_may_be_zero_where_a_line_says_so(project, lines, formula, verdict):
    assert verdict_of(project, lines, formula) == verdict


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
