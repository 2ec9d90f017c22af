"""What a document assumes of a set with only a name bears on each integral over it."""

import pytest

from verify import terms as t
from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide


@pytest.mark.parametrize(("region", "count"), [(r"\Omega", 2), ("D", 0)])
def test_a_hypothesis_on_its_size_is_kept_though_it_shares_no_variable(tmp_path, region, count):
    context = rf"""<!-- verify
let c \in \mathbb{{R}}
assume \int_{region} 1 \, dx = c
assume c \le 1
-->
"""
    formula = r"$$\int_\Omega (f(x) + 1) \, dx \le \int_\Omega f(x) \, dx + 1$$"
    (path := tmp_path / "a.md").write_text(f"{context}\n{formula}\n", "utf-8")
    (obligation,) = read_document(path)
    assert sum(t.Sym("c") in each.free for each in obligation.claim.hypotheses) == count


def verdict_of(tmp_path, context, formula):
    (path := tmp_path / "a.md").write_text(f"<!-- verify\n{context}\n-->\n\n$${formula}$$\n", "utf-8")
    return decide(read_document(path)[-1], {}, Options()).verdict


@pytest.mark.parametrize(
    ("assumed", "formula", "verdict"),
    [
        (r"q(x) \ge 1 \text{ for all } x", r"\int p(x)^2 \, dx \ge 1", "open"),
        (r"\int q(x) / q(x) \, dx \le 1", r"\int p(x)^2 \, dx \ge 1", "open"),
        (r"\int q(x) x \, dx = 0", r"\int p(x) \, dx = 1", "proved"),
        (r"r(z) \ge 1 \text{ for all } z", r"\int p(x)^2 \, dx \ge 1", "refuted"),
    ],
)
def test_a_hypothesis_on_another_density_may_bound_their_support(tmp_path, assumed, formula, verdict):
    context = f"let p, q be densities of x\nlet r be a density of z\nassume {assumed}"
    assert verdict_of(tmp_path, context, formula) == verdict


@pytest.mark.parametrize(
    ("context", "formula", "is_true"),
    [
        (r"define m(A) := \int_A f(x) \, dx", r"m(S) = m(T)", False),
        (r"define B := [0, T]", r"\frac{d}{dT} \int_B f(x) \, dx + T = T", False),
        ("", r"\frac{d}{dT} \int_T f(x) \, dx + T = T", False),
        ("", r"\left. \int_T f(x) \, dx \right|_{T = 1} = \left. \int_T f(x) \, dx \right|_{T = 2}", False),
        ("", r"\sum_{K=1}^2 (-1)^K \int_K f(x) \, dx = 0", False),
        ("", r"\frac{d}{dS} \int_T S f(x) \, dx = \int_T f(x) \, dx", True),
        ("", r"T \int_T 2 f(x) \, dx = 2 T \int_T f(x) \, dx", True),
    ],
)
def test_a_name_that_varies_is_no_fixed_set(tmp_path, context, formula, is_true):
    declared = "let f : \\mathbb{R} \\to \\mathbb{R}\nlet S, T \\in \\mathbb{R}"
    assert verdict_of(tmp_path, f"{declared}\n{context}", formula) == ("proved" if is_true else "open")


def last_result(tmp_path, document):
    (path := tmp_path / "a.md").write_text(document, "utf-8")
    done = {}
    for each in read_document(path):
        done[each.id] = result = decide(each, done, Options())
    return result


@pytest.mark.parametrize(("density", "verdict"), [("q(x)", "open"), ("r(z)", "refuted")])
def test_a_hypothesis_in_the_prose_may_bound_a_support_too(tmp_path, density, verdict):
    context = "<!-- verify\nlet p, q be densities of x\nlet r be a density of z\n-->"
    supposed = rf"Suppose that $${density} \ge 1 \text{{ for all }} {density[2]}$$"
    assert last_result(tmp_path, f"{context}\n\n{supposed}\n\nThen $$\\int p(x)^2 dx \\ge 1$$\n").verdict == verdict


@pytest.mark.parametrize(("region", "is_suspect"), [(r"\Omega", False), ("D", True)])
def test_an_earlier_step_on_the_same_set_may_excuse_a_formula(tmp_path, region, is_suspect):
    formula = r"$$\int_\Omega (a+x)^2 \, dx = \int_\Omega (a^2 + ax + x^2) \, dx$$"
    result = last_result(tmp_path, f"$$\\int_{region} (b^2 + 1) x \\, dx = 0$$\n\nThen\n\n{formula}\n")
    assert bool(result.suspect) == is_suspect


@pytest.mark.parametrize("region", ["[0, r]", r"\{x : \|x\| \le r\}"])
@pytest.mark.parametrize(("by", "verdict"), [("r", "open"), ("a", "proved")])
def test_a_set_that_the_prose_defines_moves_with_its_variables(tmp_path, region, by, verdict):
    formula = rf"\frac{{d}}{{d{by}}} \int_B {by} f(x) dx = \int_B f(x) dx"
    assert last_result(tmp_path, f"Let $B = {region}$. Then\n$${formula}$$\n").verdict == verdict
