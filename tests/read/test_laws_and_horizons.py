"""The parameters of named laws, the end of a recurrence, and a derivative by a row."""

import pytest

from verify.claims.options import Options
from verify.search.decide import decide

SYMBOLS = r"""
let a, \theta, \sigma, \lambda > 0
let N, t \in \mathbb{N}
assume N \ge 2
let u \in \mathbb{R}^m
let F : \mathbb{R}^m \to \mathbb{R} be differentiable
"""
STEPS = "define x_0 = 0\ndefine x_{t+1} = x_t + 1/N for t = 0..N-1"
CASES = [
    (r"let Z \sim Unif\{-1, 1\}", "E[Z^2] = 1/3", "open"),
    (r"let Z \sim Unif(\{-1, 1\})", "E[Z^2] = 1", "open"),
    (r"let Z \sim U([[0, 1]])", "E[Z^2] = 1/3", "open"),
    ("", r"E_{w \sim U\{-1, 1\}}[w^2] = 1/3", "open"),
    (r"let Z \sim Unif([-1, 1])", "E[Z^2] = 1/3", "proved"),
    (r"let Z \sim Unif\{1, \dots, 3\}", "E[Z] = 2", "proved"),
    (r"let Z \sim U(1, N)", r"\mathrm{Var}(Z) = (N^2 - 1)/12", "open"),
    (r"let Z \sim U(1, N)", "E[Z] = N/2", "refuted"),
    (r"let Z \sim Gamma(a, \theta)", r"E[Z] = a \theta", "open"),
    (r"let Z \sim Gamma(a, \theta)", r"E[Z] = a / \theta", "proved"),
    (r"let Z \sim Gamma(a, \theta)", r"E[Z] = a \theta^2", "refuted"),
    (r"let Z \sim Exp(\theta)", r"E[Z] = \theta", "open"),
    (r"let Z \sim Exp(\lambda)", r"E[Z] = \lambda", "refuted"),
    (r"let Z \sim N(a, \sigma)", r"\mathrm{Var}(Z) = \sigma^2", "open"),
    (r"let Z \sim N(a, \sigma)", r"E[Z^2] = \sigma^2", "refuted"),
    (r"let Z \sim N(a, \sigma^2)", r"\mathrm{Var}(Z) = \sigma", "refuted"),
    (STEPS, "x_{N+1} = x_N + 1/N", "open"),
    (STEPS, r"\sum_{k=0}^N (x_{k+1} - x_k) = 1 + 1/N", "open"),
    (STEPS, r"x_t \le 1", "open"),
    (STEPS, "x_N = x_{N-1} + 1/N", "proved"),
    (STEPS, "x_{t+1} - x_t = 1/N", "proved"),
    (STEPS, "x_N = 2", "refuted"),
    ("define x_{t+1} = 2 x_t for t = 0..N-1", "x_{t+2} = 2 x_t", "refuted"),
    ("define x_t = 2 x_{t-1} for t = 1..3", "x_4 = 2 x_3", "open"),
    ("define x_t = 2 x_{t-1} for t = 1..3", "x_3 = 2 x_2", "proved"),
    ("", r"\frac{\partial F(u)}{\partial q^T} = \nabla F(u)^T", "proved"),
    ("", r"\nabla_{q^\top} F(u) = \nabla F(u)^T", "proved"),
    ("", r"\frac{\partial F(u)}{\partial q^T} = \nabla F(u)", "open"),
]


@pytest.mark.parametrize(("lines", "math", "verdict"), CASES)
def test_verdict(display, lines, math, verdict):
    assert decide(display(math, SYMBOLS + lines)[-1], {}, Options(examples=10)).verdict == verdict
