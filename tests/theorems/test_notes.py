"""`verify` in an empty folder gives every claim of the two notes its outcome, with evidence that replays."""

import tomllib
from pathlib import Path

import pytest

OUTCOMES = tomllib.loads(Path(__file__).with_name("outcomes.toml").read_text(encoding="utf-8"))
ROWS = {row: outcome for outcome, rows in OUTCOMES.items() for row in rows.split()}
ALLOWED = {
    "proved": [{"proved"}],
    "erratum": [{"caught", "proved"}],
    "caveat": [{"proved"}, {"caught"}],
    "given": [{"given"}, {"proved"}],
    "informal": [{"open"}, {"proved"}],
}


@pytest.fixture(scope="module")
def results(shared_project):
    done = shared_project.verify("--examples", "0")
    assert done.returncode == 0, done.stdout
    return shared_project.results("reports/results.json")


def test_every_row_has_its_outcome_and_the_evidence_replays(results, shared_project):
    found = {}
    for result in results:
        caught = result["erratum"] and result["verdict"] in ("refuted", "ill-posed")
        for row in result["cites"]:
            found.setdefault(row, set()).add("caught" if caught else result["verdict"])
    assert len(ROWS) == 121
    assert found.keys() == ROWS.keys()
    assert {row: found[row] for row, outcome in ROWS.items() if found[row] not in ALLOWED[outcome]} == {}
    assert "logistic_gradient.as_printed" in shared_project.read("reports/index.html")
    assert shared_project.verify("recheck", "reports/results.json").returncode == 0
