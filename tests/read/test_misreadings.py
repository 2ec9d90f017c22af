"""Notation that invites a misreading: no verdict is wrong, and each case that is not marked `open` is decided."""

import tomllib
from pathlib import Path

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

SOURCE = Path(__file__).with_name("misreadings.toml").read_text("utf-8")
CASES = {case["id"]: case for case in tomllib.loads(SOURCE)["case"]}


@pytest.mark.parametrize("name", CASES)
def test_a_case(document, name):
    case = CASES[name]
    found = document(f"<!-- verify\n{case['context']}-->\n\n$$\n{case['math']}$$\n")
    verdicts = {decide(each, {}, Options(examples=20)).verdict for each in found} - {"given"}
    is_caught, is_proved = bool(verdicts & {"refuted", "ill-posed"}), verdicts == {"proved"}
    is_right, is_wrong = (is_proved, is_caught) if case["holds"] else (is_caught, is_proved)
    assert found and not is_wrong
    assert is_right or case.get("open")


@pytest.mark.parametrize("math", [r"\min_{n \ge 1} (n - 3/2)^2 = 0", r"\arg\min_{i} (i - 3/2)^2 = 3/2"])
def test_inference_does_not_make_a_counter_real_under_an_optimum(tmp_path, math):
    (path := tmp_path / "notes.md").write_text(f"$$ {math} $$\n")
    (found,) = read_document(path, None)
    assert found.settled == "open" and "say over which set" in found.reason
