from dataclasses import replace

import pytest

from verify.claims.obligation import Hints, LemmaUse, Obligation
from verify.claims.result import result_of
from verify.run.graph import CycleError, Graph


def claim(name, *lemmas, file="/a/m.py", **fields):
    return Obligation(name, file, 1, None, hints=Hints(tuple(map(LemmaUse, lemmas))), **fields)


def test_lemmas_from_outside_join_the_run():
    graph = Graph()
    placed = graph.add([claim("top", claim("middle", claim("base", file="/b/n.py"))), claim("other")])
    assert [each.id for each in graph.needed(placed)] == ["top", "other", "middle", "base"]


def test_a_module_imported_twice_counts_once():
    graph = Graph()
    base, top = graph.add([claim("base"), claim("top", claim("base"))])
    assert [use.lemma for use in top.hints.lemmas] == [base]


def test_modules_of_one_name_keep_their_claims_apart():
    theirs = claim("m.x", file="/b/m.py")
    ours, user = Graph().add([claim("m.x"), claim("user", theirs)])
    used = user.hints.lemmas[0].lemma
    assert (ours.id, used.id, used.file) == ("m.x", "/b/m.py:m.x", "/b/m.py")


def test_a_cycle_is_an_error():
    with pytest.raises(CycleError, match=r"^egg uses hen uses egg$"):
        Graph().add([claim("farm", claim("egg", claim("hen", claim("egg"))))])


@pytest.mark.parametrize(("second", "marks"), [("refuted", [False, True]), ("proved", [True, True])])
def test_an_erratum_mark_needs_one_link_of_its_formula_to_be_caught(second, marks):
    graph = Graph()
    first = claim("first", erratum=True, formula="f")
    links = graph.add([first, replace(first, id="second"), replace(first, id="apart", formula="g")])
    assert graph.needed(links[:1]) == links[:2]
    verdicts = zip(links, ("proved", second, "proved"), strict=True)
    results = {link.id: result_of(link, verdict, "") for link, verdict in verdicts}
    assert [graph.judged(link, results).erratum for link in links] == [*marks, True]
