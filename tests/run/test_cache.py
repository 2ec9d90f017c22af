from dataclasses import replace

import pytest

import verify.search.decide
from verify.claims.obligation import Obligation
from verify.claims.options import Options
from verify.claims.outcome import Outcome
from verify.claims.result import result_of
from verify.claims.settings import Settings
from verify.read import read_claim
from verify.run import cache
from verify.run.task import Task

TRUE, FALSE = (
    Obligation("id", "notes.md", 1, read_claim(formula, r"let a, b \in \mathbb{R}"), origin="document")
    for formula in (r"2ab \le a^2 + b^2", r"3ab \le a^2 + b^2")
)


@pytest.fixture
def task(tmp_path):
    return Task(Options(examples=20), tmp_path)


def entry(task, obligation):
    return cache.entry_for(task.cache_folder, obligation, task.options, task.version)


@pytest.mark.parametrize("obligation", [TRUE, FALSE])
def test_a_moved_claim_gets_its_earlier_evidence_at_its_new_place(task, monkeypatch, obligation):
    first = task(obligation, {})
    assert cache.recall(entry(task, obligation)) == replace(first, seconds=0, search_seconds=0)
    offered, decide = [], verify.search.decide.decide
    monkeypatch.setattr(verify.search.decide, "decide", lambda *args: offered.append(args[3]) or decide(*args))
    second = task(replace(obligation, id="moved", line=9), {})
    assert offered == [cache.recall(entry(task, obligation))]
    assert second == replace(first, id="moved", line=9, seconds=second.seconds, search_seconds=second.search_seconds)


def test_what_changes_a_result_changes_its_entry(task):
    others = [replace(task, options=Options(20, seed=1)), replace(task, options=Options(0)), replace(task, version="9")]
    others += [replace(task, options=Options(20, budget=2))]
    assert len({entry(task, TRUE), entry(task, FALSE), *(entry(other, TRUE) for other in others)}) == 6


def test_swapped_entries_cost_no_verdict(task):
    proved, refuted = task(TRUE, {}), task(FALSE, {})
    cache.remember(entry(task, TRUE), replace(refuted, claim=TRUE.claim))
    cache.remember(entry(task, FALSE), replace(proved, claim=FALSE.claim))
    assert (task(TRUE, {}).verdict, task(FALSE, {}).verdict) == ("proved", "refuted")
    assert cache.recall(entry(task, TRUE)).certificate is proved.certificate


def test_a_search_that_found_nothing_is_not_repeated(task, monkeypatch):
    starved = replace(task, options=Options(examples=20, budget=1e-9))
    first = starved(TRUE, {})
    assert first.verdict in ("tested", "open")
    monkeypatch.delattr(verify.search.decide, "_inquiry")
    second = starved(replace(TRUE, id="moved", line=9), {})
    assert second == replace(first, id="moved", line=9, seconds=second.seconds, search_seconds=second.search_seconds)
    assert task(TRUE, {}).crashed  # with more budget it is


def test_the_entry_of_another_claim_hides_no_refutation(task):
    cache.remember(entry(task, TRUE), result_of(TRUE, "tested", "No proof was found."))
    entry(task, TRUE).rename(entry(task, FALSE))
    assert task(FALSE, {}).verdict == "refuted"


def test_an_entry_without_evidence_proves_nothing(task):
    cache.remember(entry(task, FALSE), result_of(FALSE, "proved", "Trust me."))
    assert task(FALSE, {}).verdict == "refuted"


def test_the_verdict_of_an_entry_is_not_believed(task):
    cache.remember(entry(task, FALSE), replace(task(FALSE, {}), verdict="proved"))
    assert task(FALSE, {}).verdict == "refuted"


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-20], lambda data: b"\xff", lambda data: data.replace(b"2", b"7")]
)
def test_a_damaged_entry_is_replaced(task, damage):
    first = task(TRUE, {})
    entry(task, TRUE).write_bytes(damage(entry(task, TRUE).read_bytes()))
    assert cache.recall(entry(task, TRUE)) is None
    assert task(TRUE, {}).trials == first.trials
    assert cache.recall(entry(task, TRUE)).verdict == "proved"


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert Task(Options(examples=0), tmp_path / "file")(TRUE, {}).verdict == "proved"


def test_a_report_is_rendered_again_only_for_other_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made, result = [], result_of(TRUE, "open", "It was skipped.")

    def report(result, **settings):
        outcome = Outcome((result,), (), Settings(**settings))
        return cache.rendered(lambda _: made.append(result) or f"report\n{len(made)}", outcome)

    assert report(result) == report(replace(result, seconds=3)) == "report\n1"
    assert report(replace(result, line=2)) == "report\n2"
    assert report(replace(result, line=2), strict=True) == "report\n3"
    assert report(replace(result, line=2), strict=True, cache=False) == "report\n4"
