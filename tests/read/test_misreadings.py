"""Notation that invites a misreading: no verdict is wrong, and each case that is not marked `open` is decided."""

import tomllib
from pathlib import Path

import pytest

from verify.claims.options import Options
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
