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
let F : \mathbb{R}^m \to \mathbb{R} be differentiable
let W \in \mathbb{R}^{m \times 2}
let U \in \mathbb{R}^m be random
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
open     \frac{\partial \operatorname{tr}(AB)}{\partial A} = B
proved   \frac{\partial \operatorname{tr}(AB)}{\partial A} = B^T
refuted  \frac{\partial \operatorname{tr}(AB)}{\partial A} = 2B
refuted  \nabla_A \operatorname{tr}(AB) = B
ill-posed \frac{\partial}{\partial W} \operatorname{tr}(W^T W) = 2 W^T
open     \frac{\partial F}{\partial v}(u) = \nabla F(u)^T v
ill-posed \frac{\partial F}{\partial u}(u) = \nabla F(u)^T v
open     x + \cancel{y} = x
proved   x + \cancel{0 y} = x
refuted  \cancel{y} + x \cancel{- y} = 2x
open     \sqrt{2} = 1.414
open     2/3 = 0.666
refuted  \sqrt{2} = 1.416
refuted  0.1 + 0.2 = 0.4
open     x/3 = .33 x
refuted  x/3 = 0.35 x
refuted  (1 - 0.9) x = 0.2 x
open     2^{20} = 1.05 \times 10^6
open     \frac13 (1, -2) = (0.33, -0.67)
refuted  \frac13 (1, -2) = (0.33, 0.67)
open     |u| = \sum_i |u_i|
refuted  |u + v| = |u| + |v|
open     u \cdot v = u \odot v
ill-posed u \cdot v = A
open     \operatorname{Var}(U) = E \|U - E U\|^2
ill-posed \operatorname{Var}(U) = E U
open     \|A\|_2^2 = \operatorname{tr}(A^T A)
refuted  \|A\|_2 = \|A\|_F
open     \sum_{i=1}^N p_i - a = \sum_i p_i - N a
refuted  \sum_{i=1}^N (p_i - a) = \sum_i p_i - a
open     \operatorname{sign}(x)^2 = 1
refuted  \operatorname{sign}(x) = 1
open     \log 1 + e^x = \log(1 + e^x)
refuted  \log 1 - \log s = \log s
open     0 \log 0 = 0
open     \log 2 \cdot s + \log 2 \cdot r + \sin 2x + \sin (a+b) x = \log(2s) + \log(2r) + \sin(2x) + \sin(ax+bx)
open     |x| = \begin{cases} x & x \ge 0 \\ -x & x \le 1 \end{cases}
open     |x| = \begin{cases} -x & x \le 1 \\ x & x \ge 0 \end{cases}
proved   |x| = \begin{cases} x & x \ge 0 \\ -x & x \le 0 \end{cases}
refuted  |x| = \begin{cases} -x & x \ge 0 \\ x & x \le 0 \end{cases}
open     \begin{cases} 1 & x \ge 0 \\ 2 & x \ge s \\ 0 & \text{otherwise} \end{cases} \ge 2 \cdot \mathbf{1}[x \ge s]
open     \nabla F(Au) = A^T \nabla F(Au)
open     \nabla F(Au + v) = A^T \nabla F(Au + v)
open     \nabla f(u^T v) = f'(u^T v) v
refuted  \nabla F(Au) = A \nabla F(Au)
refuted  \nabla_u F(Au) = \nabla F(Au)
open     F'(u) = \nabla F(u)^T
ill-posed F'(u) = A
open     1000/3 = 333
open     1000 \cdot 1.1^{10} = 2594
open     \sqrt{1000} = 32
refuted  1000/3 = 335
refuted  37 \cdot 9 = 334
refuted  7/2 = 3
refuted  45/2 = 22
open     \frac{1}{3000} = 3.3 \times 10^{-4}
open     \frac{1}{3000} = 3 \times 10^{-4}
refuted  \frac{1}{3000} = 3.3 \times 10^{-3}
open     1/6 = 0.1(6)
refuted  0.5(4) = 3
open     \arctan 1 = 45
refuted  \arctan 1 = 30
open     \sin 20 = \cos 70
open     \sin(90 - x) = \cos x
refuted  \sin(90 - x) = \sin x
open     \tan 50 = \cot 40
refuted  \log^2 s = \log \log s
open     \log_10 100 = 2
proved   \log_28 = 3
open     \sqrt{-1}^2 = -1
open     (A + x)u = Au + x u
open     \begin{pmatrix} 0 & 1 \\ -1 & 0 \end{pmatrix}^2 = -1
open     1 = A^{-1} A
ill-posed (A + x)u = (A + x I) u
ill-posed A + u^T u = A
ill-posed u u^T = x
open     A W + u = u + A W
open     \langle u | v \rangle = u^T v
open     \langle x | y \rangle = x
proved   \langle a X + b \rangle = a \langle X \rangle + \langle b \rangle
open     \sum_{i=1}^N (p_i - a)^2 = \sum_{i=1}^N p_i^2 - 2 a p_i + a^2
refuted  \sum_{i=1}^N (p_i - a)^2 = \sum_{i=1}^N p_i^2 - 2 a p_i - a^2
refuted  \sum_{i=1}^N (p_i - a)^2 = \sum_i p_i^2 - 2 a \sum_i p_i + a^2
open     \sum_{i=1}^N p_i + a + b = \sum_i p_i + N a + N b
open     1 + 2 + \dots + 64 = 127
refuted  1 + 2 + 3 + \dots + 64 = 127
open     \binom{2}{1} + \binom{3}{1} = \binom{5}{2}
open     \binom{1}{2} + \binom{3}{4} = \binom{4}{7}
open     \begin{pmatrix} 1 & 0 \\ 0 & 2 \end{pmatrix} \binom{1}{1} = \binom{1}{2}
proved   \binom{4}{1} + \binom{4}{2} = \binom{5}{2}
refuted  \binom{4}{1} + \binom{4}{2} = \binom{6}{2}
open     \begin{vmatrix} 3 \\ 4 \end{vmatrix} = 5
ill-posed u u^T = 1
ill-posed \nabla_u^2 (s u^T u) = A + u^T u
ill-posed \nabla_u \|A u - v\|^2 = 2 (A^T A - v)
ill-posed \nabla F(u) = A B + u
open     \nabla_u (v^T u) = v^T
open     \nabla_u F(Au) = \nabla F(Au) A
ill-posed \nabla F(u)^T v = \nabla F(u) A v
ill-posed f'(u) = u^T
refuted  f'(2x) = 2 f'(2x)
open     E[XY]^2 = E[X^2 Y^2]
proved   E[XY]^2 \le E[X^2] E[Y^2]
refuted  E[XY]^2 \ge E[X^2] E[Y^2]
refuted  E[XY]^2 = E[(XY)^2]
refuted  E[X]^2 = E[X^2]
refuted  100 = 101
refuted  0.12 = 0.13
refuted  2 \cdot 10^3 = 3 \cdot 10^3
refuted  4000 = 3.0 \cdot 10^3
open     2593.7 = 2594
""".strip().splitlines()


@pytest.mark.parametrize("case", CASES)
def test_a_formula(display, case):
    verdict, formula = case.split(maxsplit=1)
    assert [decide(each, {}, Options(examples=10)).verdict for each in display(formula, CONTEXT)] == [verdict]


@pytest.mark.parametrize(
    ("line", "formulas"),
    [
        (r"define w = \log 8", {"w = 3": "open", "w = 4": "refuted", r"w = 3 \ln 2": "proved"}),
        (r"assume x \ge \log 8", {r"x \ge 3": "open", r"x \ge 4": "refuted", r"x \ge \ln 8": "proved"}),
        ("define w = a x^2", {"w(3) = 9a": "open", "w(x + 1) = a (x + 1)^2": "open", "w(3) = 8a": "refuted"}),
        ("define w = a x^2", {"w(x) = a x^3": "open", "w(-x) = -w(x)": "open", "w(3) = 3a x^2": "open"}),
        ("define w = a x^2", {"w(x + y) = w(x) + w(y)": "open", "2w(3) = 6w": "proved", "w(x) = a": "refuted"}),
        ("define h(x) = x^2", {"(h + h)(2x) = 8x^2": "open", "(h + h)(h - 1) = 2 h^2": "refuted"}),
        (
            "define G(u) = u^T u",
            {r"\nabla G(Av - u) = 2 A^T (Av - u)": "open", r"\nabla G(Au - v) = 2 (v - Au)": "refuted"},
        ),
        (
            r"let z_k \in \mathbb{R} for k \ge 0",
            {
                r"z_0 + \dots + z_{2n} = \sum_{k=0}^{2n} z_k": "proved",
                r"z_0 + \dots + z_{2n} = \sum_{k=0}^n z_{2k}": "open",
                r"z_0 \cdots z_{2n} = \prod_{k=0}^n z_{2k}": "open",
                r"z_0 + \dots + z_{2n} = \sum_{k=0}^n z_k": "refuted",
                r"z_0 + z_1 + \dots + z_{2n} = \sum_{k=0}^n z_{2k}": "refuted",
            },
        ),
        ("define h(x) = x^2", {"(h + h)(x) = 2x^2": "open", "(h + h) x = 2x^3": "proved"}),
        ("define h(x, y) = x^2 y", {r"\partial_x h(y, x) = 2xy": "open", r"\partial_x h(x, y) = xy": "refuted"}),
        ("assume s = 2^n", {r"\log s = n": "open", r"\log s = -1": "refuted"}),
        (r"define H(t) = -t \log t - (1-t) \log(1-t)", {"H(1/2) = 1": "open", "H(1/2) = 2": "refuted"}),
        (
            "define w = \\sin (a+b) x\ndefine z = 2w",
            {r"z = 2 \sin(ax + bx)": "open", "z = 2x": "refuted", r"z = 2x \sin(a+b)": "proved"},
        ),
        (
            "define h_0 = 1\ndefine h_{t+1} = h_t / s \\cdot r",
            {r"h_1 = \frac{1}{s r}": "open", "h_1 = s": "refuted", r"h_1 = \frac{r}{s}": "proved"},
        ),
        (
            r"define h(t) = \begin{cases} 1 & t \ge 0 \\ -1 & t \le 0 \end{cases}",
            {"h(0) = 1": "open", "h(0) = -1": "open", "h(0) = 0": "refuted", "h(x) x = |x|": "proved"},
        ),
    ],
)
def test_a_context_line_has_second_readings_and_keeps_its_usual_one(document, line, formulas):
    found = document("".join(f"$$ {each} $$\n\n" for each in formulas), context=CONTEXT + line)
    assert [decide(each, {}, Options(examples=10)).verdict for each in found] == [*formulas.values()]


@pytest.mark.parametrize(
    ("formula", "is_suspect"),
    [
        (r"\delta(xy) = x \delta y + y \delta x", False),
        (r"\sigma^2(aX) = a^2 \sigma^2(X)", False),
        (r"\sigma^2 (a + b) = a \sigma^2 - b \sigma^2", True),
    ],
)
def test_an_inferred_letter_may_be_an_operator(tmp_path, formula, is_suspect):
    (path := tmp_path / "notes.md").write_text(f"$$ {formula} $$\n")
    assert bool(decide(*read_document(path, None), {}, Options()).suspect) == is_suspect


@pytest.mark.parametrize(
    ("formula", "elsewhere", "verdict"),
    [
        ("(A^T A + s) u = v", "A + s I", "ill-posed"),
        ("(A^T A + s) u = v", "I(X; Y)", "open"),
        (r"\nabla_u (v^T u) = v^T", r"u - \eta \nabla F(u)", "ill-posed"),
        (r"\nabla_u (v^T u) = v^T", r"\nabla_u F(u)^\top v", "ill-posed"),
        (r"\nabla_u (v^T u) = v^T", r"u - \eta \nabla F(u)^T", "open"),
    ],
)
def test_the_notation_of_other_formulas_rules_out_a_reading(document, formula, elsewhere, verdict):
    assert [each.settled for each in document(f"$${formula}$$\n\nTake ${elsewhere}$.\n", context=CONTEXT)] == [verdict]


def test_a_formula_with_too_many_readings_is_not_refuted(display):
    formula = r"\sin (a+b) x + \cos (a+b) x + \exp (a+b) x + \tanh (a+b) x + x/s \cdot r = 0"
    assert decide(*display(formula, CONTEXT), {}, Options()).reason.endswith("read in yet another way")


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
