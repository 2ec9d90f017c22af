"""What the editor is told, and the edits that it is offered."""

from multiprocessing import Pipe
from queue import Queue

import pytest

from verify.apps.lsp.checker import Checker
from verify.apps.lsp.fixes import replacement
from verify.claims.options import Options
from verify.read import read_document
from verify.run.pool import Pool
from verify.run.task import Task
from verify.search.decide import decide


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        (r"\left(a+b\right)^2 = a^2 + 3ab + b^2", r"\left(a+b\right)^2 = a^2 + 2ab + b^2"),
        (r"\begin{aligned} a a + b a &= a (a + b) \\ &= a^2 - ab \end{aligned}", r"&= a^2 + ab \end{aligned}"),
        (r"a^2+b^2\le 2ab", r"a^2+b^2\ge 2ab"),
    ],
)
def test_a_repair_keeps_the_rest_of_the_source_as_it_is(project, written, mended):
    path = project.document("a.md", written)
    source, result = path.read_text(), decide(read_document(path)[-1], {}, Options(examples=0))
    start, end, text = replacement(result, path, source)
    assert mended in source[:start] + text + source[end:]
    assert path.read_text() == source


def test_no_edit_is_offered_that_would_not_read_as_the_repair(project):
    path = project.document("a.md", r"\newcommand{\wrong}{a + a = 3a} \wrong")
    result = decide(read_document(path)[-1], {}, Options(examples=0))
    assert result.suggestion is not None
    assert replacement(result, path, path.read_text()) is None


def test_a_formula_that_only_moved_is_known_at_once(project):
    told = Queue()
    checker, path = Checker(told.put), project.document("a.md", "a = b")
    checker.request(path)
    assert [len(told.get(timeout=300).results) for _ in range(2)] == [0, 1]
    project.document("a.md", "a = a", "a = b")
    checker.request(path)
    assert [(each.line, each.verdict) for each in told.get(timeout=300).results] == [(7, "refuted")]


def test_work_that_is_given_up_leaves_the_pool_usable(project):
    links = read_document(project.document("a.md", "a = a", "a = b", "b = b"))
    (stop, stopper), pool = Pipe(duplex=False), Pool(Task(Options(examples=0)))
    for _ in pool.check(links, stop):
        stopper.send(None)
    assert len(pool.results) == 1
    assert [each.verdict for each in pool.check(links)] == ["refuted", "proved"]
    pool.close()
