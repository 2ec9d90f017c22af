import math
import re

import pytest

from verify import terms as t
from verify.claims.result import Result
from verify.kernel.evidence import Proof, Square, Summand
from verify.kernel.proof.check import check_proof
from verify.report.html import render
from verify.report.html.chart import BOTTOM, TOP, chart
from verify.report.html.graph import BOX_WIDTH, drawings
from verify.report.html.mathml import mathml
from verify.report.html.proof import explained


def result(name, verdict="proved", *lemmas):
    return Result(name, "file.py", 1, verdict, "", lemmas=lemmas)


def test_a_node_is_proved_only_when_all_that_it_rests_on_is():
    results = [result("a"), result("b", "tested"), result("c", "proved", "a", "b"), result("d", "proved", "c", "a")]
    (drawing,) = drawings([*results, result("e", "proved", "a"), result("alone")])
    boxes = {box.id: box for box in drawing.boxes}
    assert {name for name, box in boxes.items() if box.verdict == "proved"} == {"a", "e"}
    assert boxes["a"].y < boxes["c"].y < boxes["d"].y
    assert all(abs(p.x - q.x) >= BOX_WIDTH for p in boxes.values() for q in boxes.values() if p != q and p.y == q.y)


def test_a_long_certificate_is_folded_and_a_short_one_is_not():
    def squares(count):
        symbols = tuple(t.Sym(f"a_{{{k}}}") for k in range(count))
        claim = t.Claim((), t.rel(t.Add(tuple(each**2 for each in symbols)), ">=", 0))
        proof = Proof("combine", (t.ONE, *[Summand(t.ONE, (Square(each),)) for each in symbols]))
        check_proof(claim, proof)
        return Result("squares", "file.py", 1, "proved", "", claim, certificate=proof)

    assert [line.formula for line in explained(squares(2), {}).lines[1:]] == ["a_{0}^{2}", "a_{1}^{2}"]
    assert '<details class="proof" open>' in render([squares(2)])
    assert '<details class="proof">' in render([squares(40)])
    assert "16 more terms" in render([squares(40)])


def test_a_run_that_checked_nothing_fails():
    page = render([])
    assert "The gate failed" in page
    assert "Nothing was checked" in page


def test_results_with_ids_that_look_alike_get_their_own_links():
    anchors = re.findall(r'<article id="([^"]+)"', render([result("a b"), result("a/b"), result("a-b")]))
    assert len(set(anchors)) == 3


@pytest.mark.parametrize(
    ("line", "logarithmic"),
    [([1, 1e-4, 1e-9, 0], True), ([3, 3, 3, 3], False), ([-1, 0, math.nan, 5], False), ([0, 0, math.inf, 0], False)],
)
def test_a_chart_stays_inside_its_frame(line, logarithmic):
    drawn = chart([0, 1, 2, 3], [line])
    heights = [float(y) for y in re.findall(r" ([\d.]+)", drawn.paths[0])]
    assert len(heights) == sum(map(math.isfinite, line))
    assert TOP <= min(heights) <= max(heights) <= BOTTOM
    assert drawn.y.logarithmic == logarithmic
    assert len(drawn.y.ticks()) >= 2


def test_a_formula_may_wrap_only_outside_its_brackets():
    assert mathml("(a + b) - c = -d").count("<math>") == 3
