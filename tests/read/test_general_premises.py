"""A premise may be meant of every outcome, index or argument."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

CONTEXT = r"""
let a, x, y \in \mathbb{R}
let z_i, w_i \in \mathbb{R} for i = 1..N
let u \in \mathbb{R}^n
let A \in \mathbb{R}^{n \times n}
let f : \mathbb{R} \to \mathbb{R} be differentiable
let X, Y, Z, W \in \mathbb{R} be random
assume \mathbb{E}[Z] = 0
assume W \ge 0
"""
CASES = r"""
proved   X \ge 0, a > 0 \implies P(X \ge a) \le \mathbb{E}[X]/a
refuted  X \ge 0, a > 0 \implies P(X \ge a) \le \mathbb{E}[X]/(2a)
proved   \mathbb{E}[X] \le \mathbb{E}[Y] \quad \text{if } X \le Y
refuted  \mathbb{E}[X^2] \le \mathbb{E}[Y^2] \quad \text{if } X \le Y
proved   \mathbb{E}[X \mid Y] = 0 \implies \mathbb{E}[X] = 0
proved   X \ge 0 \implies \mathbb{E}[X \mid Y] \ge 0
proved   X \ge \mathbb{E}[X] + 1 \implies (X - \mathbb{E}[X])^2 \ge 1
open     X \ge 0 \implies X + \mathbb{E}[X] \ge 0
refuted  X \ge 0 \implies X - \mathbb{E}[X] \ge 0
open     Z \ge 0 \implies Z = 0
refuted  X > 0 \implies X^2 > 1
proved   W \ge 0 \implies W + \mathbb{E}[W] \ge 0
open     \sum_{i=1}^N z_i \ge 0 \quad \text{if } z_i \ge 0 \text{ for all } i
refuted  \sum_{i=1}^N z_i \ge 1 \quad \text{if } z_i \ge 0 \text{ for all } i
open     z_i \le w_i \implies \sum_{i=1}^N z_i \le \sum_{i=1}^N w_i
open     z_i \ge 0 \implies z_i \le \sum_{j=1}^N z_j
proved   z_i \ge 1 \implies \max_j z_j \ge 1
open     A_{ij} = A_{ji} \implies A = A^T
refuted  A_{ij} = A_{ji} \implies A = -A^T
open     f'(x) \ge 0 \implies f(1) \ge f(0)
refuted  f'(x) = 0 \implies f(x) \le f(y)
open     A = 0 \quad \text{if } A u = 0 \text{ for all } u
refuted  a \le y \quad \text{for all } x > 0
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_verdict(tmp_path, case):
    verdict, formula = case.split(maxsplit=1)
    (path := tmp_path / "premise.md").write_text(f"<!-- verify{CONTEXT}-->\n\n$${formula}$$\n")
    *_, obligation = read_document(path)
    assert decide(obligation, {}, Options()).verdict == verdict
