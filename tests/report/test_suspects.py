"""Suspects and inferred lines in each kind of report."""

from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest

from verify.claims.outcome import Outcome
from verify.claims.result import Result, UsedLine
from verify.claims.settings import Settings
from verify.report import terminal
from verify.report.github import annotations
from verify.report.html import render
from verify.report.junit import render_junit

LINES = (
    UsedLine("let a > 0 <b>", "n.md", 2),
    UsedLine("assume a = b", "other.md", 4, step="other.md:4", unproved=True),
)


def result(line, verdict, reason, **fields):
    return Result(f"n.md:{line}", "n.md", line, verdict, reason, origin="document", **fields)


RESULTS = (
    result(3, "proved", "", inferred=LINES),
    result(5, "given", "it is a definition"),
    result(7, "open", "it can't be read, " + "for a long reason " * 12),
    result(9, "open", "No shapes fit.", suspect=True, source="x" * 200, inferred=LINES[:1]),
)
LENIENT, STRICT = (Outcome(RESULTS, (), Settings(strict=strict)) for strict in (False, True))


def shown(outcome, verbose=False):
    return [line for line, _ in terminal.report(outcome, verbose, [])]


def test_the_summary_leads_with_coverage_and_then_the_suspects(monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
    lines = shown(LENIENT)
    assert lines[0] == "n.md:9: suspect: No shapes fit."
    counts = "Checked 2 of 4 formulas: 1 proved, 1 suspect, 1 open (not checked), 1 given (definitions and conditions)"
    assert lines[lines.index("") + 1 :][:3] == [counts, "Suspects:", "  n.md:9: No shapes fit."]
    assert "  n.md:3: let a > 0 <b> (line 2); assume a = b (other.md:4, not proved)" in lines
    assert lines[-1] == "PASSED in 0.0 s, with 1 suspect (--strict fails on them) and 2 of 4 formulas checked"
    assert shown(STRICT)[-1] == "FAILED in 0.0 s: 1 failure"


@pytest.mark.parametrize("width", [40, 80])
def test_lines_fit_the_terminal_and_lose_nothing(monkeypatch, width):
    monkeypatch.delenv("COLUMNS", raising=False)
    whole = shown(STRICT, verbose=True)
    monkeypatch.setenv("COLUMNS", str(width))
    lines = shown(STRICT, verbose=True)
    assert max(map(len, lines)) <= width < max(map(len, whole))
    assert "".join("".join(line.removesuffix(" \\") for line in lines).split()) == "".join("".join(whole).split())


def test_a_suspect_warns_and_fails_only_a_strict_gate():
    assert (LENIENT.status, STRICT.status) == (0, 1)
    assert [line.split(",title")[0] for line in annotations(LENIENT)] == ["::warning file=n.md,line=9"]
    assert [line.split(",title")[0] for line in annotations(STRICT)] == ["::error file=n.md,line=9"]
    for outcome, tag in ((LENIENT, "skipped"), (STRICT, "failure")):
        assert "suspect" in fromstring(render_junit(outcome)).find(f".//testcase[@line='9']/{tag}").get("message")


def test_a_suspect_counts_as_a_caught_erratum():
    assert Outcome((replace(RESULTS[3], erratum=True),), (), Settings(strict=True)).passes


def test_the_page_shows_suspects_and_what_was_inferred():
    page = render(RESULTS)
    assert "The gate passed" in page and "The gate failed" in render(RESULTS, strict=True)
    assert page.index('id="suspects"') < page.index('id="unchecked"')
    assert 'data-verdict="suspect"' in page and "let a &gt; 0 &lt;b&gt;" in page
    assert "from other.md:4</span> <strong>not proved" in page
