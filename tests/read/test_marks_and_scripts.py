"""Marks, scripts and brackets that must not be dropped or moved, each beside a neighbour that is decided."""

import pytest

from tests.read.deciding import verdicts
from verify.read import read_document

CONTEXT = r"""
let a, x, y, \bar{x}, \hat{x}, \dot{x}, \hat{\sigma}, \phi \in \mathbb{R}
let r > 0
let n \in \mathbb{N}
let A, B \in \mathbb{R}^{m \times m}
let X, Y \in \mathbb{R} be random
define w = a x^2
"""
OPEN = [
    r"\overline{x^2} - \bar{x}^2 = 0",
    r"\dot{x^2} = 2 x \dot{x}",
    r"\widehat{x^2} = \hat{x}^2",
    r"\overrightarrow{AB} = AB",
    r"1/2 \div 3/4 = 2/3",
    r"1/2 / 3/4 = 2/3",
    r"\Box x = x",
    r"1 + 1 = 2 ②",
    r"𝒜 B = A B",
    r"ϕ = φ",
    r"\sum_{i=j} A_{ij} = \operatorname{tr} A",
    r"\mathop{\sum_{k=1}^{n}}_{k \ne 1} k = n(n+1)/2",
    r"\underset{k \text{ odd}}{\sum_{k=1}^{n}} k = n(n+1)/2",
    r"\underset{X}{\mathbb{E}}[XY] = \mathbb{E}[XY]",
    r"\sum_{1 \le k \le r} 1 \le r",
    r"\sum_{k=1}^{\sqrt{n}} 1 \le n",
    r"[2x] = 2[x]",
    r"[\sqrt{2}] = 1",
    r"{-x}^2 = x^2",
    r"\log{\left(r \right)}^{2} = 2 \log r",
    r"(AB)^2_{ij} = ((AB)_{ij})^2",
    r"\frac{d}{dx} atan(x) = \frac{1}{1+x^2}",
    r"\begin{cases} 0 & x=0, x=1 \\ 1 & \text{otherwise} \end{cases} = 1",
    r"\begin{cases} 1 & x>0 & y>0 \\ 0 & \text{otherwise} \end{cases} = 0",
    r"w[x] = a x^3",
    r"w[2] = 4a",
]
PROVED = [
    r"\widehat{\sigma^2} = \hat\sigma^2",
    r"8 \div 2 \div 2 = 8/2/2",
    r"1/2 \div 3 = 1/6",
    r"x + x = 2x \quad \square",
    r"𝔼[X] = E[X]",
    r"ϕ = \phi",
    r"\overset{n}{\sum_{k=1}} k = n(n+1)/2",
    r"\underset{m \times m}{A} = A",
    r"\frac{d}{dx}[x] = 1",
    r"2[x+1] = 2x+2",
    r"[x]^2_+ = \max(0,x)^2",
    r"(AB)_{ij}^T = (AB)_{ji}",
    r"\sin{(x)}^2 + \cos{(x)}^2 = 1",
    r"\begin{cases} x & 0 < & x \\ -x & \text{if} & x \le 0 \end{cases} = |x|",
    r"w[x+1] = wx + w",
]
REFUTED = [r"(x)^2_+ = x^2", r"(AB)_{ij}^T = (AB)_{ij}", r"1/2 \div 3 = 3/2"]


@pytest.mark.parametrize(
    ("math", "verdict"),
    [(math, name) for name, listed in (("open", OPEN), ("proved", PROVED), ("refuted", REFUTED)) for math in listed],
)
def test_with_declared_symbols(display, math, verdict):
    assert verdicts(display(math, CONTEXT)) == [verdict]


@pytest.mark.parametrize(
    ("math", "verdict"),
    [
        (r"\|Ax\| = \|A\| \|x\|", "open"),
        (r"\det(a+b) = \det(a) + \det(b)", "open"),
        (r"\operatorname{tr}(\rho\sigma) = \operatorname{tr}(\rho)\operatorname{tr}(\sigma)", "open"),
        (r"\|ax\| = |a| \|x\|", "proved"),
        (r"\operatorname{tr}(cA) = c\operatorname{tr}(A)", "proved"),
        (r"x^T A x = \operatorname{tr}(x^T A x)", "proved"),
    ],
)
def test_what_has_a_norm_or_a_trace_is_not_inferred_to_be_a_number(tmp_path, math, verdict):
    (path := tmp_path / "notes.md").write_text(f"$$ {math} $$\n")
    assert verdicts(read_document(path, None)) == [verdict]
