"""A bound in a declaration holds over the range that follows it, whether or not the index is declared."""

import pytest

from verify.claims.options import Options
from verify.search.decide import decide

STEPS = r"let \eta_t > 0 for t \in \mathbb{N}"
WEIGHTS = r"let 0 < w_i < 1 for i = 1..n"


@pytest.mark.parametrize("indices", ["", "let t, i \\in \\mathbb{N}\n"])
@pytest.mark.parametrize(
    ("line", "formula", "verdict"),
    [
        (STEPS, r"\eta_{t+1} + \eta_t > 0", "proved"),
        (STEPS, r"\eta_{t+1} - \eta_t > 0", "refuted"),
        (r"let \eta_t > 0 for t \ge 1", r"\eta_{t+2} > 0", "proved"),
        (WEIGHTS, r"\sum_{j=1}^n w_j \le n", "proved"),
        (WEIGHTS, r"\sum_{j=1}^n w_j \le 1", "refuted"),
    ],
)
def test_a_bound_covers_its_range(display, indices, line, formula, verdict):
    (obligation,) = display(formula, indices + line)
    assert decide(obligation, {}, Options(examples=30)).verdict == verdict


def test_a_bound_says_nothing_before_its_range(display):
    (obligation,) = display(r"\eta_0 > 0", r"let \eta_t > 0 for t \ge 1")
    assert decide(obligation, {}, Options(examples=30)).verdict != "proved"
