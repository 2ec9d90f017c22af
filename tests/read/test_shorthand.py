"""Notation that leaves something unsaid: dots, ±, constants, sets, and operators that have no meaning here."""

import tomllib
from pathlib import Path

import pytest

from verify.claims.options import Options
from verify.search.decide import decide

GROUPS = tomllib.loads(Path(__file__).with_name("shorthand.toml").read_text("utf-8"))
OUTCOMES = {"proved": ["proved"], "caught": ["refuted", "ill-posed"], "open": ["open"], "given": ["given"]}
CASES = [
    (name, each, formula) for name, group in GROUPS.items() for each in OUTCOMES for formula in group.get(each, ())
]


@pytest.mark.parametrize(("group", "outcome", "formula"), CASES)
def test_a_formula_has_its_outcome(display, group, outcome, formula):
    result = decide(display(formula, GROUPS[group]["context"])[-1], {}, Options(examples=20))
    assert result.verdict in OUTCOMES[outcome], result.reason
