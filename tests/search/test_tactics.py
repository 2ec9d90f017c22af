"""For each tactic that no stored case needs, a formula that only it proves, and a false neighbour."""

from functools import partial

import pytest

from verify.read.document import read_document
from verify.search.budget import Share
from verify.search.prove import find_proof, strategy
from verify.search.schedule import counterexample

FAMILY, REALS = r"let p_i > 0 for i = 1..N", r"let x, y \in \mathbb{R}"
CASES = {
    "for_all_terms": (
        r"let p_i \in \mathbb{R} for i = 1..N",
        r"\max_{1 \le i \le N} p_i^2 \le \sum_{j=1}^N p_j^2",
        r"\max_{1 \le i \le N} p_i^2 < \sum_{j=1}^N p_j^2",
    ),
    "by_logarithms": (
        FAMILY,
        r"\prod_{i=1}^N p_i^2 \le \exp\left(\sum_{i=1}^N (2 p_i - 2)\right)",
        r"\prod_{i=1}^N p_i^2 \le \exp\left(\sum_{i=1}^N (2 p_i - 3)\right)",
    ),
    "by_exponentials": (REALS, r"\log(e^x + e^y) \ge x", r"\log(e^x + e^y) \ge x + y"),
    "by_induction": (
        "let N \\in \\mathbb{N}\nassume N \\ge 1",
        r"\sum_{i=1}^N \frac{1}{i} \le 1 + \log N",
        r"\sum_{i=1}^N \frac{1}{i} \le \log(N + 1)",
    ),
    "by_derivative": ("let a > 0", r"\log(1 + a) \ge \frac{2a}{2 + a}", r"\log(1 + a) \ge \frac{3a}{3 + a}"),
    "from_both_sides": (
        "let f : \\mathbb{R}^n \\to \\mathbb{R} be convex\nlet u minimize f\nlet v minimize f",
        "f(u) = f(v)",
        "f(u) = f(2v)",
    ),
    "against_a_denial": (
        "let f : \\mathbb{R}^n \\to \\mathbb{R} be \\mu-strongly convex, differentiable\n"
        "let x, y \\in \\mathbb{R}^n\nassume x \\ne y",
        r"\nabla f(x) \ne \nabla f(y)",
        r"f(x) \ne f(y)",
    ),
    "at_edges": (
        "let u \\in \\mathbb{R}^n\nlet c \\ge 0\nassume \\|u\\|^2 \\le c \\|u\\|",
        r"\|u\| \le c",
        r"\|u\| < c",
    ),
}


def is_proved(obligation):
    return Share(35_000).run(partial(find_proof, obligation.claim, refute=counterexample)) is not None


@pytest.mark.parametrize("tactic", CASES)
def test_a_formula_needs_the_tactic(project, monkeypatch, tactic):
    context, *formulas = CASES[tactic]
    text = f"<!-- verify\n{context}\n-->\n\n" + "".join(f"$${formula}$$\n\n" for formula in formulas)
    true, false = read_document(project.write("a.md", text), None)
    assert (is_proved(true), is_proved(false)) == (True, False)
    for table in ("FOR_RELATIONS", "FOR_CONTRADICTIONS"):
        monkeypatch.setattr(strategy, table, [each for each in getattr(strategy, table) if each[1].__name__ != tactic])
    assert not is_proved(true)
