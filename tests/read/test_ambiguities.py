"""Notation that is easy to misread. A true formula is never refuted, and a false one never proved or dropped."""

import pytest

from verify.claims.options import Options
from verify.search.decide import decide

CONTEXT = r"""
let A, B \in \mathbb{R}^{n \times n}
let S \in \mathbb{S}^n_{++}
let u, v \in \mathbb{R}^n
let x, y \in \mathbb{R}
let s > 0
let t \in \mathbb{N}
let N \in \mathbb{N}
let p_i \in \mathbb{R} for i = 1..N
define m_0 = 0
define m_{t+1} = x m_t + 1
"""
CASES = {
    r"\nabla_A \operatorname{tr} AB^T = B": "proved",
    r"\nabla_A \operatorname{tr} AB^T = B^T": "refuted",
    r"\nabla_A \operatorname{tr}(AB)^T = B": "open",
    r"\nabla_v (u^T v)^T = u": "open",
    r"A^T_{ij} = A_{ji}": "proved",
    r"A^\top_{ij} = A_{ij}": "refuted",
    r"A_{ij}^T = A_{ij}": "refuted",
    r"u^T S^{-1} u = \sum_{i,j} u_i S^{-1}_{ij} u_j": "proved",
    r"\operatorname{tr}(A^2) = \sum_i A^2_{ii}": "open",
    r"\frac{\partial}{\partial v} u^T v = u^T": "open",
    r"(x+1)^2 &= x^2+2x+1 & (x-1)^2 &= x^2-2x+1 \\ &\ge 2x+1 & &\ge 1-2x": "proved proved proved proved",
    r"(x+1)^2 &= x^2+2x+1 & (x+2)^2 &= x^2+4x+4 \\ &= x^2+4x+4 & &= (x+2)(x+2)": "proved refuted proved proved",
    r"\text{If } x \ge 0: \quad |x| = -x": "refuted",
    r"\text{When } x \ge 0, \quad |x| = x": "proved",
    r"\text{Let } y = x: \quad x + y = 3x": "refuted",
    r"\text{if } x \ge 0 \quad \text{and} \quad y \ge 0: xy \ge 0": "proved",
    r"|x| = x \\ \text{if } x \ge 0: |x| = x": "refuted proved",
    r"x \ge 0 : \quad |x| = x": "proved",
    r"xy \le 1 \quad \forall y \iff xy \le 1": "open open",
    r"\forall y: \quad x \le y \iff -y \le -x": "proved proved",
    r"\forall y: x < y \iff x \le y": "proved refuted",
    r"\forall y, \quad y^2 \ge y": "refuted",
    r"\text{if } x < y \iff x \le y": "open",
    r"\text{for } x > 0": "open",
    r"u^T v = 0 \quad \forall v \implies u = 0": "given open",
    r"(x+1)^2 = x^2+2x+1 \ \ \ \ (3)": "proved",
    r"(x+1)^2 = x^2+2x+\frac12 ~~~~(2)": "refuted",
    r"(x-1)^2 &= x^2 - \\ &\quad - 2x + 1": "proved",
    r"(x+1)^2 &= x^2 - \\ &\quad - 2x + 1": "refuted",
    r"|x| \overset{x \ge 0}{=} x": "open",
    r"|x| \overset{(a)}{=} x": "refuted",
    r"|x| = x \tag{if $x \ge 0$}": "proved",
    r"|x| = x \quad \text{(when $x \ge 0$)}": "proved",
    r"|x| = x \quad \text{(if $x$ is nonnegative)}": "open",
    r"(-1)^t = 1 \quad \text{(t even)}": "open",
    r"x^2 &\ge 0 \intertext{and if $x \ge 1$ then} x^2 &\ge x": "proved open open",
    r"\nabla_v \|v - u\|^2 &= 0 \\ v &= u": "given open",
    r"\sum_{i=1}^N p_i - p_1 = \sum_{i=1}^N (p_i - p_1)": "open",
    r"\log \frac{1}{2 s} \exp(-x^2) = -\log(2 s) - x^2": "open",
    r"\log (1 + s) s = \log s + \log(1 + s)": "open",
    r"m_t = x m_{t-1} + 1": "proved",
    r"m_t = x m_{t-1} + 2": "refuted",
    r"1,000 x = 1000 x": "open",
}


def verdicts(obligations):
    return " ".join(decide(each, {}, Options(examples=20)).verdict for each in obligations)


@pytest.mark.parametrize("formula", CASES)
def test_a_display(document, formula):
    assert verdicts(document(f"$${formula}$$\n", context=CONTEXT)) == CASES[formula]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("For $x \\ge 1$ we have\n\n$$x^2 \\ge x$$\n", "open"),
        ("$$x^2 \\ge x$$\nwhenever $x \\ge 1$.\n", "open"),
        ("Setting $x = 1$ gives\n$$x y = y$$\n", "open"),
        ("For $x \\ge 1$ we have\n\n$$x^2 \\ge 2 x$$\n", "refuted"),
        ("For $y \\ge 1$ we have\n\n$$x^2 \\ge x$$\n", "refuted"),
        ("For $x \\ge 1$ all is well.\n\nOther things.\n\nAnd then\n\n$$x^2 \\ge x$$\n", "refuted"),
    ],
)
def test_a_condition_in_the_prose_beside_it(document, text, verdict):
    assert verdicts(each for each in document(text, context=CONTEXT) if not each.unless_proved) == verdict
