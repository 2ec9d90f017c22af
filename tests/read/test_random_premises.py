"""A premise on a random value holds at every outcome, unless its conclusion varies with it."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

CONTEXT = r"""
let a \in \mathbb{R}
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
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_verdict(tmp_path, case):
    verdict, formula = case.split(maxsplit=1)
    (path := tmp_path / "premise.md").write_text(f"<!-- verify{CONTEXT}-->\n\n$${formula}$$\n")
    *_, obligation = read_document(path)
    assert decide(obligation, {}, Options()).verdict == verdict
