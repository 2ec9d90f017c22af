"""What a sum, an integral or a mean in a document may take to be fixed, or to converge."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

LINKED = r"""<!-- verify
let \mu, y, z \in \mathbb{R}
let k, m \in \mathbb{N}
let X \in \mathbb{R} be random
assume X \sim \mathcal{N}(\mu, 1)
assume y = 2z
assume m = 2k
-->"""
DENSITY = "Let $p$ be a probability density."
NORMAL = r"Let $X \sim \mathcal{N}(0, 1)$. Let $f : \mathbb{R} \to \mathbb{R}$ be differentiable."


@pytest.fixture
def result(tmp_path):
    def of(context, formula):
        (path := tmp_path / "note.md").write_text(f"{context}\n\n$${formula}$$\n")
        return decide(read_document(path)[-1], {}, Options(examples=0))

    return of


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        (r"\int_0^1 \mathbb{E}[X] \, d\mu = \frac12", "open"),
        (r"\int_0^1 \mathbb{E}[X] \, d\mu = \mu", "open"),
        (r"\int_0^1 y \, dz = 1", "open"),
        (r"\sum_{k=1}^3 m = 12", "open"),
        (r"\int_0^1 \mathbb{E}[X] \, dz = \mu", "proved"),
        (r"\int_0^y z \, dz = y^2 / 2", "proved"),
        (r"\int_0^1 z \, dy = z", "open"),
        (r"\int_0^1 z \, dy = \frac14", "open"),
        (r"\int_0^1 z \, d\mu = z", "proved"),
    ],
)
def test_what_depends_on_the_variable_is_not_held_fixed(result, formula, verdict):
    assert result(LINKED, formula).verdict == verdict


@pytest.mark.parametrize(("part", "verdict"), [("x", "open"), ("x p(x)", "proved")])
def test_a_density_does_not_make_the_rest_of_its_integrand_converge(result, part, verdict):
    formula = rf"\int_{{\mathbb{{R}}}} (p(x) + {part}) \, dx = \int_{{\mathbb{{R}}}} (2 p(x) + {part}) \, dx - 1"
    assert result(DENSITY, formula).verdict == verdict


@pytest.mark.parametrize(("body", "verdict"), [("e^{X^4}", "open"), ("e^{X}", "proved"), ("e^{f(X)}", "proved")])
def test_an_inferred_law_is_not_dropped_for_a_mean_to_exist(result, body, verdict):
    assert result(NORMAL, rf"\mathbb{{E}}[{body}] > 0").verdict == verdict


def test_a_limit_inside_a_mean_is_said_to_be_granted(result):
    reason = result(NORMAL, r"\lim_{h \to 0} \mathbb{E}[f(X + h)] = \mathbb{E}[f(X)]").reason
    assert "for a limit to move inside" in reason


@pytest.mark.parametrize("context", [NORMAL, LINKED], ids=["inferred", "declared"])
def test_a_mean_that_is_not_shown_to_converge_is_named(result, context):
    assert "𝔼[e^{X^4}] is not shown to converge" in result(context, r"\mathbb{E}[e^{X^4}] > 0").reason
