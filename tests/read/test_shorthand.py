"""Notation that leaves something unsaid: dots, ±, constants, sets, and operators that have no meaning here."""

import tomllib
from pathlib import Path

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

GROUPS = tomllib.loads(Path(__file__).with_name("shorthand.toml").read_text("utf-8"))
OUTCOMES = {"proved": ["proved"], "caught": ["refuted", "ill-posed"], "open": ["open"], "given": ["given"]}
OUTCOMES["unrefuted"] = ["proved", "tested"]  # true, and read, but search finds no proof yet
CASES = [
    (name, each, formula) for name, group in GROUPS.items() for each in OUTCOMES for formula in group.get(each, ())
]


@pytest.mark.parametrize(("group", "outcome", "formula"), CASES)
def test_a_formula_has_its_outcome(display, group, outcome, formula):
    result = decide(display(formula, GROUPS[group]["context"])[-1], {}, Options(examples=20))
    assert result.verdict in OUTCOMES[outcome], result.reason


@pytest.mark.parametrize(
    ("formula", "is_proved"),
    [
        (r"\sum_{i \in B} (x_i + y_i) = \sum_{i \in B} x_i + \sum_{i \in B} y_i", True),
        (r"\frac{1}{|B|} \sum_{i \in B} (x_i - c) = -c + \frac{1}{|B|} \sum_{i \in B} x_i", True),
        (r"\sum_{i < j} x_i x_j = \sum_{j > i} x_j x_i", True),
        (r"(x + 1)^2 = x^2 + 2x + \text{const}", True),
        (r"(a \pm b)^2 = a^2 \pm 2ab + b^2", True),
        (r"(\operatorname{foo}(x) + 1)^2 = \operatorname{foo}(x)^2 + 2 \operatorname{foo}(x) + 1", True),
        (r"\operatorname{foo}(x + y) = \operatorname{foo}(x) + \operatorname{foo}(y)", False),
        (r"\operatorname{foo}(A) \operatorname{bar}(B) = \operatorname{bar}(B) \operatorname{foo}(A)", False),
        (r"\operatorname{foo}(x) \operatorname{bar}(x) = \operatorname{bar}(x) \operatorname{foo}(x)", False),
        (r"\sum_{i=1}^N \operatorname{foo}(x_i) = N \operatorname{foo}(x_1)", False),
        (r"\frac{d}{dx} (x \operatorname{foo}(y)) = \operatorname{foo}(y)", False),
        (r"2 \|x\|_p - \|x\|_p = \|x\|_p", True),
    ],
)
def test_with_no_context_it_is_proved_or_left_alone(tmp_path, formula, is_proved):
    (path := tmp_path / "notes.md").write_text(f"$${formula}$$\n")
    result = decide(read_document(path)[-1], {}, Options(examples=20))
    assert (result.verdict, bool(result.suspect)) == ("proved" if is_proved else "open", False), result.reason


def test_a_slip_in_a_sum_over_a_set_is_a_suspect(tmp_path):
    (path := tmp_path / "notes.md").write_text(
        r"$$\sum_{i \in B} (x_i + y_i) = \sum_{i \in B} x_i - \sum_{i \in B} y_i$$"
    )
    result = decide(read_document(path)[-1], {}, Options(examples=20))
    assert (result.verdict, result.suspect, result.suggestion_edit.kind) == ("open", True, "sign")
