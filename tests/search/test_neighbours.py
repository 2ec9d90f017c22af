"""False formulas that random sampling alone would miss, each beside a true one that must not be caught."""

import tomllib
from pathlib import Path

import pytest

from verify.kernel.proof.witness import check_witness
from verify.read.document import read_document
from verify.search.stress import find_witness

CASES = tomllib.loads(Path(__file__).with_name("neighbours.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_the_false_one_has_a_witness_and_the_true_one_none(project, name):
    case = CASES[name]
    text = f"<!-- verify\n{case['context']}-->\n\n$${case['false']}$$\n\n$${case['true']}$$\n"
    false, true = (each.claim for each in read_document(project.write("a.md", text), None))
    assert check_witness(false, find_witness(false, thorough=True)).verdict == case["verdict"]
    assert find_witness(true) is None
