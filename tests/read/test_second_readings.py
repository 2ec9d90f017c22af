"""Notation with a second reading. What holds in either is not convicted, and its false neighbour still is."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

CONTEXT = r"""
let a, b, x, y \in \mathbb{R}
let r, s > 0
let n, N \in \mathbb{N}
let p_i \in \mathbb{R} for i = 1..N
let u, v \in \mathbb{R}^m
let A, B \in \mathbb{R}^{m \times m}
let f : \mathbb{R} \to \mathbb{R} be differentiable
let X, Y \in \mathbb{R} be random
"""
CASES = r"""
proved   \begin{pmatrix} 4 \\ 2 \end{pmatrix} = 6
proved   \left(\begin{array}{c} 4 \\ 2 \end{array}\right) = 6
refuted  \begin{pmatrix} 4 \\ 2 \end{pmatrix} = 7
open     \begin{pmatrix} 5 \\ 2 \end{pmatrix} = \begin{pmatrix} 5 \\ 3 \end{pmatrix}
refuted  \begin{pmatrix} 5 \\ 2 \end{pmatrix} = \begin{pmatrix} 5 \\ 1 \end{pmatrix}
proved   2 \begin{pmatrix} n \\ 1 \end{pmatrix} = \begin{pmatrix} 2n \\ 2 \end{pmatrix}
ill-posed \begin{pmatrix} x \\ y \end{pmatrix} = x
open     \binom{-1}{2} = 0
open     \sin (a+b)x = \sin(ax+bx)
refuted  \sin (a+b)x = \sin(ax+b)
proved   \sin (a+b)x = x \sin(a+b)
open     \exp(x+y)^2 = e^{(x+y)^2}
refuted  \exp(x+y)^2 = e^{x+y}
open     \log (s+r)/2 = \log(s+r) - \log 2
open     \log s \cdot r = \log s + \log r
open     \log \frac{1}{2} \sum_{i=1}^2 e^x = x
open     \log 2 \cosh x = \log(e^x + e^{-x})
open     \log 2\pi n = n \log (2\pi)
refuted  \sin x \cos x = \sin 2x
open     \log 8 = 3
open     \log s = \frac{\ln s}{\ln 10}
refuted  \ln 8 = 3
refuted  \log 8 = 4
open     \cos 60 = \frac12
refuted  \cos 60 = 2
open     \exp{x+y} = \exp(x+y)
open     \sum_{i=1}^N{p_i + 1} = \sum_i p_i + N
proved   \sum_{i=1}^N{p_i + p_i} = 2 \sum_i p_i
open     x/s \cdot r = \frac{x}{s r}
refuted  x/s \cdot r = \frac{x s}{r}
open     √16 = 4
open     1.2.3 = 6
open     \underbrace{2}_{a}\underbrace{3}_{b} = 6
open     2^2^3 = 256
open     {-x}^2 = -x^2
open     x^{\underline{2}} = x(x-1)
open     (x^3)^{(2)} = 6x
proved   (-1)^{(2)} = 1
open     [n/2] + [n/2] = n
proved   [x/2] + [x/2] = x
open     [x^2](1+x)^2 = 1
proved   \left| a|x|b \right| = |axb|
proved   \big| a|x|b \big| = |axb|
proved   \big|a\big| |x| \big|b\big| = |axb|
refuted  \left| a|x|b \right| = |a| x |b|
open     \sum_{j \ne i} p_j + p_i = \sum_j p_j
open     \sum_{i=2n,\dots,n} 1 = n+1
proved   \sum_{i=n+1}^{n} 1 = 0
open     \sum_{0 < i < 2.5} 1 = 2
open     \max_{x=0}^{1} x(1-x) = 0
open     (x) + (x^2)|_{x=2} = 6
open     \frac{d}{dx}[x+1] e^x = (x+2) e^x
refuted  \frac{d}{dx}[x+1] e^x = (x+3) e^x
open     \frac{\partial}{\partial x} x^2 + y^2 = 2x
refuted  \frac{\partial}{\partial x} x^2 + y^2 = 2y
open     \frac{df(0)}{dx} + 1 = 1
proved   \frac{\partial}{\partial x} f(y) = 0
open     \partial_x f(x)^2 = f'(x)^2
open     (\|u\|^2)' = \|u\|^2
proved   (u'v)' = v'u
open     \det (A+B)A = \det(A+B) \det A
open     \operatorname{tr} A \cdot B = \operatorname{tr}(BA)
open     \mathbb{1} A = A
open     3 - 2 = \mathbf{1}
open     \mathbf{0}_m + A = A
ill-posed u + A = A
ill-posed \operatorname{tr}(A) B = \operatorname{tr}(AB)
refuted  \operatorname{tr}(A) B = \operatorname{tr}(B) A
proved   \sum_{i=0}^{1} \sum_{j=0}^{1-i} 1 = 3
open     I_{2 \times 3} I_{3 \times 2} = I_2
open     A \circ B = AB
refuted  A \odot B = AB
open     \mathbf{1}_{x>0}(x) \le 1
open     \langle x, x^2 \rangle = \int_0^1 x^3 dx
open     \int_0^1 dx \, x + x^2 = 5/6
open     \int_0^1 \int_0^2 dx\, dy\, x = 1
open     \int_0^1 x\,df(x) = x/2
proved   \int_0^1 dx \, x + y = 1/2 + y
proved   \lim_{x \to +0} \frac{|x|}{x} = 1
proved   \lim_{x \to 1-0} \frac{|x-1|}{x-1} = -1
open     E[X - E X]^2 = 0
open     E(X - E X)Y = 0
open     E(XY)^2 = E[X^2 Y^2]
refuted  E[X]^2 = E[X^2]
open     E X E[Y|X] = E[XY]
open     \|X\|_1 = E|X|
open     \begin{matrix} x + y \\ + a \end{matrix} = x+y+a
""".strip().splitlines()


@pytest.mark.parametrize("case", CASES)
def test_a_formula(display, case):
    verdict, formula = case.split(maxsplit=1)
    assert [decide(each, {}, Options(examples=10)).verdict for each in display(formula, CONTEXT)] == [verdict]


def test_the_result_names_the_other_reading(display):
    excused, refitted = (
        decide(*display(each, CONTEXT), {}, Options()) for each in (r"\log 8 = 3", r"A + \mathbb{1} = A")
    )
    assert excused.reason == "it may hold if log is to the base 2"
    assert refitted.reason == "the shapes fit only if 1 is the identity matrix"


def test_no_conviction_is_handed_over_before_the_other_readings_are_tried(display):
    early = []
    decide(*display(r"\log 8 = 3", CONTEXT), {}, Options(), hand_over=early.append)
    assert "refuted" not in [each.verdict for each in early]


@pytest.mark.parametrize(
    "formula",
    [
        r"\begin{pmatrix} n \\ 2 \end{pmatrix} = \frac{n(n-1)}{2}",
        r"\begin{pmatrix} 5 \\ 2 \end{pmatrix} p^2 = 10 p^2",
        r"(1+x)^n = \sum_{k=0}^n \begin{pmatrix} n \\ k \end{pmatrix} x^k",
    ],
)
def test_inference_finds_shapes_for_a_binomial_coefficient(tmp_path, formula):
    (path := tmp_path / "notes.md").write_text(f"$$ {formula} $$\n")
    (found,) = read_document(path, None)
    assert not (found.inference and found.inference.misfit) and not decide(found, {}, Options()).suspect
