"""What an operator acts on and by what, each beside a neighbour that is decided."""

import pytest

from tests.read.deciding import verdicts
from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

CONTEXT = r"""
let a, x, y, x^*, w' \in \mathbb{R}
let N \in \mathbb{N}
let u \in \mathbb{R}^m
let A \in \mathbb{R}^{m \times m}
let f, g : \mathbb{R} \to \mathbb{R} be differentiable
let F : \mathbb{R}^m \to \mathbb{R} be differentiable
let X, Y \in \mathbb{R} be random
let q be a density of w, z
define c_{t+1} = c_t + 1
define c_N = 0
define s_{t+1} = s_t + 1
define s_0 = 0
let b_i \in \mathbb{R} for i = 1..n
define b_1 = 0
"""
OPEN = [
    r"\nabla_{xy} (xy)^2 = 2xy",
    r"\frac{\partial F(u)}{\partial u_1} = \nabla F(u)",
    r"\partial_i F(u) = \partial_j F(u)",
    r"\frac{\partial f(x)}{\partial \sigma^2} = f'(x)",
    r"\frac{d}{dx} f(x) \cdot g(x) = f'(x) g(x) + f(x) g'(x)",
    r"\frac{d}{dx} f(x) + g(x) = f'(x) + g'(x)",
    r"\frac{d}{dx} f(x)_+ = \max(0, f'(x))",
    r"H(w | z = a) \le H(w)",
    r"E(X - a)_+ = \max(0, E[X] - a)",
    r"E[X - a]_+ = \max(0, E[X] - a)",
    r"E(X - a) \cdot (Y - x) = E[(X - a)(Y - x)]",
    r"E(X - a) |Y| = E[(X - a) |Y|]",
    r"\mathbb{E}{X + Y} = E[X] + E[Y]",
    r"E_{(X, a) \sim D}[X a] = a E[X]",
    r"E_{X \sim D}[X] = E_{Y \sim D}[Y]",
    r"H(w; z) = H(w, z)",
    r"c_{N+1} = 1",
    r"c_3 = 0",
    r"\sum_{i=1}^n b_i = \sum_{i=2}^n b_i",
    r"\|A\| = \|A\|_2",
    r"\|Au\| = \|A\| \|u\|",
    r"s_1 \star \dots \star s_n = \prod_{k=1}^n s_k",
    r"a \star x = x \star a",
    r"x {}^3\sqrt{8} = 2x",
    r"x {^3}\sqrt{8} = 2x",
    r"x \, ^3\sqrt{8} = 2x",
]
PROVED = [
    r"\partial_{xy} (xy)^2 = 4xy",
    r"\partial_{xxx} x^3 = 6",
    r"\nabla_\theta F(u) = \nabla F(u)",
    r"\frac{d}{dx} f(x) \cdot g(x) = f'(x) g(x)",
    r"\frac{d}{dx} [x^2 + 1]_+ = 2x",
    r"E(X - a)_+ = E[\max(0, X - a)]",
    r"E[X]_+ = \max(0, E[X])",
    r"E(X - a) \cdot E(Y) = (E[X] - a) E[Y]",
    r"H(w | z) \le H(w)",
    r"E_{w \sim q}[E_{w' \sim q}[w w']] = E_{q(w)}[w]^2",
    r"\|Au\| \le \|A\| \|u\|",
    r"a * x^\star = x^* a",
    r"x^3\sqrt{4} = 2x{}^3",
]
REFUTED = [
    r"\partial_{xy} (xy)^2 = 2xy",
    r"\frac{d}{dx} f(x) \cdot g(x) = f'(x) g'(x)",
    r"\frac{d}{dx} [x]_+ = 1",
    r"E_{w' \sim q}[w'] = w'",
    r"s_1 = 2",
    r"E_{X \sim D}[X^2] = E_{X \sim D}[X]^2",
    r"E(X + Y) \cdot a = a E[X]",
]


@pytest.mark.parametrize(
    ("math", "verdict"),
    [(math, name) for name, listed in (("open", OPEN), ("proved", PROVED), ("refuted", REFUTED)) for math in listed],
)
def test_with_declared_symbols(display, math, verdict):
    assert verdicts(display(math, CONTEXT)) == [verdict]


@pytest.mark.parametrize(
    ("math", "verdict"),
    [
        (r"x[n-1] + x[n+1] = x[n-2] + x[n+2]", "open"),
        (r"x(t-1) + x(t+1) = x(t-2) + x(t+2)", "open"),
        (r"x[n-1] y[n+1] = y[n+1] x[n-1]", "proved"),
        (r"a[n+1] = an + a", "proved"),
        (r"a(n+1) - a(n-1) = 2a", "proved"),
        (r"\|AB\| = \|BA\|", "open"),
        (r"\|LDx\|^2 = L^2 D^2 \|x\|^2", "proved"),
        (r"\|Ax\| \le \|A\| \|x\|", "proved"),
    ],
)
def test_with_inferred_symbols(tmp_path, math, verdict):
    (path := tmp_path / "notes.md").write_text(f"$$ {math} $$\n")
    assert verdicts(read_document(path, None)) == [verdict]


@pytest.mark.parametrize(("norm", "is_suspect"), [("", False), ("_*", False), ("_F", True)])
def test_only_a_norm_that_is_known_makes_a_suspect(tmp_path, norm, is_suspect):
    right = "B + A" if is_suspect else "B - A"
    math = rf"\|A - B\|{norm} = \|{right}\|{norm}"
    (path := tmp_path / "notes.md").write_text(rf"Let $A, B \in \mathbb{{R}}^{{n \times n}}$. $$ {math} $$")
    assert bool(decide(read_document(path, None)[-1], {}, Options(examples=10)).suspect) == is_suspect
