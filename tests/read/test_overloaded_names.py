"""One sign or name with two uses. Neither is decided as the other, and the plain neighbours still are decided."""

import pytest

from verify.claims.options import Options
from verify.search.decide import decide

CASES = {
    r"""
    let p be a density
    let c \in \{0, 1\}
    let z \in \{1, \dots, K\}
    let r > 0
    let m \in \mathbb{N}
    """: r"""
    open     p(c=2) / p(c=2) = 1
    open     p(z=0) / p(z=0) = 1
    open     p(z=K+1) / p(z=K+1) = 1
    open     p(r=-1) / p(r=-1) = 1
    open     p(m=1/2) / p(m=1/2) = 1
    open     \sum_{k=0}^2 p(c=k) / p(c=k) = 3
    proved   p(c=1) / p(c=1) = 1
    proved   p(r=1) / p(r=1) = 1
    proved   \sum_{k=1}^K p(z=k) = 1
    """,
    r"""
    let p be a distribution of c
    let c \in \{0, 1\}
    """: r"""
    open     p(c=2) / p(c=2) = 1
    proved   p(c=1) / p(c=1) = 1
    """,
    r"""
    let w, b \in \mathbb{R}
    let t \in \mathbb{N}
    define h_{t+1} = w h_t + b
    define o_t = w h_t
    """: r"""
    open     \frac{\partial h_{t+1}}{\partial w} = h_t
    open     \frac{\partial h_t}{\partial w} = h_{t-1}
    open     \frac{\partial o_t}{\partial w} = h_t
    open     \frac{d h_{t+1}}{dw} = \frac{\partial h_{t+1}}{\partial w} + w \frac{d h_t}{dw}
    proved   \frac{\partial h_{t+1}}{\partial w} = h_t + w \frac{\partial h_t}{\partial w}
    refuted  \frac{\partial h_{t+1}}{\partial w} = 2 h_t
    refuted  \frac{d h_{t+1}}{dw} = h_t
    """,
    r"""
    let x > 0
    let a_i \in \mathbb{R} for i = 1..N
    define y = x^2
    define z = x y
    define L(x) = x y
    define \mu = \frac{1}{N} \sum_i a_i
    define v = \sum_i (a_i - \mu)^3
    """: r"""
    open     \frac{\partial z}{\partial x} = y
    open     \frac{dz}{dx} = \frac{\partial z}{\partial x} + \frac{\partial z}{\partial y} \frac{dy}{dx}
    open     \frac{\partial v}{\partial a_j} = 3 (a_j - \mu)^2
    open     \frac{\partial L}{\partial x} = y
    proved   \frac{\partial L}{\partial x} = 3y
    proved   \frac{\partial z}{\partial x} = 3y
    refuted  \frac{\partial z}{\partial x} = 2y
    refuted  \frac{dz}{dx} = y
    open     \int_0^1 x \, dy = 2/3
    open     \int_0^1 x \, dy = x
    proved   \int_0^1 y \, dy = 1/2
    proved   \int_0^1 y \, dx = 1/3
    open     \sum_{i < j \le N} 2 a_i a_j = (\sum_i a_i)^2 - \sum_i a_i^2
    open     \sum_{j=1}^i j = i (i + 1) / 2
    refuted  \sum_{j=1}^i a_j = a_i
    """,
    r"""
    let u \in \mathbb{R}^d
    let r, s > 0
    """: r"""
    open     \frac{dr}{d \log r} = r
    open     \frac{d \|u\|^2}{d \|u\|} = 2 \|u\|
    open     \frac{d^2 r^3}{(dr)^2} = 6r
    open     \frac{-d r^2}{dr} = -2r
    open     d(rs) = r \, ds + s \, dr
    open     \mathrm{d} r^2 = 2r \, \mathrm{d} r
    proved   \frac{d + 1}{d r + r} = \frac{1}{r}
    refuted  \frac{d - 1}{d r} = 0
    proved   d (r + s) = d r + d s
    refuted  d r^2 + d s^2 = d (r + s)^2
    refuted  \frac{d r^2}{dr} = r
    """,
    r"""
    let X \in \mathbb{R} be random
    let Z, W \in \{0, 1\} be random
    let A be an event
    define Y = X^2
    """: r"""
    proved   P(A, X > 2) + P(A, X \le 2) = P(A)
    proved   P(X > 2, A) \le P(A)
    refuted  P(A, X > 2) = 0
    open     P(Z, W = 1) = P(Z = 1, W = 1)
    open     P(Z) = P(Z = 1)
    proved   P(Z, W > 0) = P(Z > 0, W > 0)
    open     E_{X \sim \mathcal{N}(0, 1)}[Y] = 1
    open     E_{X \sim \mathcal{N}(0, 1)}[Y] = Y
    proved   E_{X \sim \mathcal{N}(0, 1)}[X^2] = 1
    """,
    r"""
    let x, y, z \in \mathbb{R}
    define f(x) = \begin{cases} 0 & x \ne \pm 1 \\ 1 & \text{otherwise} \end{cases}
    """: r"""
    proved   f(1) = 1
    refuted  f(1) = 0
    proved   \frac{x^2 - 1}{x^2 - 1} = 1 \quad \text{if } x \ne \pm 1
    open     \frac{x - z}{x - z} = 1 \quad \text{if } x \ne y \ne z
    proved   \frac{x - y}{x - y} = 1 \quad \text{if } x \ne y \ne z
    """,
    r"""
    let x, z \in \mathbb{R}
    let p be a density
    assume z = x^2
    """: r"""
    open     E_{p(x)}[z] = z
    open     E_{x \sim \mathcal{N}(0, 1)}[z] = 1
    open     \sum_{x \in S} z = |S| z
    open     \int_0^1 x \, dz = 2/3
    proved   \int_0^1 z \, dz = 1/2
    """,
    r"""
    let p be a density of x
    let x \in \mathbb{R}^n
    let c \in \mathbb{R}
    """: r"""
    open     E_p[x] = x
    proved   E_p[c] = c
    """,
    r"""
    let x \in \mathbb{R}^n
    let t \in \mathbb{R}
    let f : \mathbb{R}^n \to \mathbb{R} be differentiable
    let r, s \in \mathbb{R}
    let g : \mathbb{R} \times \mathbb{R} \to \mathbb{R} be differentiable
    """: r"""
    open     \frac{d}{dt} g(tr, s) = r \frac{\partial g(tr, s)}{\partial r}
    open     \frac{d}{dt} f(tx) = \nabla_x f(tx)^T x
    open     \frac{d}{dt} f(tx) = \sum_i x_i \frac{\partial f(tx)}{\partial x_i}
    refuted  \frac{d}{dt} f(tx) = 2 \nabla_x f(tx)^T x
    refuted  \nabla_x f(tx) = \nabla f(tx)
    proved   t \nabla f(tx) = \nabla_x f(tx)
    """,
}


def lines(block):
    return [line.strip() for line in block.strip().splitlines()]


@pytest.mark.parametrize(
    ("case", "context"),
    [pytest.param(case, context, id=case) for context, cases in CASES.items() for case in lines(cases)],
)
def test_a_formula(display, case, context):
    verdict, formula = case.split(maxsplit=1)
    found = display(formula, "\n".join(lines(context)))
    assert [decide(each, {}, Options(examples=10)).verdict for each in found] == [verdict]
