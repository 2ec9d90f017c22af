"""True and false formulas in many authors' notation, each read from a document and decided.

A case marked `open` is not decided yet, and only must not get the wrong verdict.
"""

import tomllib
from pathlib import Path

import pytest

from verify.claims.gate import CAUGHT
from verify.claims.options import Options
from verify.search.decide import decide

FILES = sorted((Path(__file__).parents[1] / "cases").glob("*.toml"))
CASES = {f"{f.stem}/{case['id']}": case for f in FILES for case in tomllib.loads(f.read_text("utf-8"))["case"]}


@pytest.mark.parametrize("name", CASES)
def test_a_true_case_is_proved_and_a_false_one_is_caught(document, name):
    case = CASES[name]
    last = document(f"<!-- verify\n{case['context']}-->\n\n$$\n{case['math']}$$\n")[-1]
    result = decide(last, {}, Options(examples=50))
    right, wrong = (["proved"], CAUGHT) if case["holds"] else (CAUGHT, ["proved"])
    assert result.verdict not in wrong if case.get("open") else result.verdict in right, result.reason
