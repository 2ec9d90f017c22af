import pytest

from verify.claims import gate
from verify.claims.outcome import Outcome, Problem
from verify.claims.result import Result
from verify.claims.settings import Settings


def result(verdict, origin="document", **fields):
    return Result("id", "file", 1, verdict, "reason", origin=origin, **fields)


@pytest.mark.parametrize(
    ("found", "require", "fails"),
    [
        (result("proved"), "proved", False),
        (result("refuted"), None, True),
        (result("ill-posed"), None, True),
        (result("refuted", expect="open"), None, True),
        (result("refuted", erratum=True), "proved", False),
        (result("ill-posed", erratum=True), None, False),
        (result("proved", erratum=True), None, True),
        (result("open", erratum=True), None, True),
        (result("open"), None, False),
        (result("open"), "tested", True),
        (result("tested"), "tested", False),
        (result("tested"), "proved", True),
        (result("given"), "proved", False),
        (result("open", skipped=True), "proved", False),
        (result("tested", "module"), None, True),
        (result("tested", "module"), "tested", True),
        (result("tested", "module", expect="tested"), "proved", False),
        (result("open", "module", expect="tested"), None, True),
        (result("open", crashed=True), None, True),
        (result("refuted", erratum=True, inconsistent=True), None, True),
    ],
)
def test_what_fails(found, require, fails):
    assert (gate.failure(found, require) is not None) == fails


@pytest.mark.parametrize(
    ("results", "problems", "status"),
    [
        ([result("proved"), result("open")], [], 0),
        ([result("tested")], [], 0),
        ([], [], 1),
        ([result("given"), result("open")], [], 1),
        ([result("proved"), result("refuted")], [], 1),
        ([result("proved")], [1], 1),
        ([result("refuted")], [1, 2], 2),
        ([result("open", inconsistent=True)], [2], 3),
        ([result("proved"), result("open", crashed=True)], [], 3),
    ],
)
def test_exit_status(results, problems, status):
    assert Outcome(results, [Problem("file", "message", each) for each in problems], Settings()).status == status
