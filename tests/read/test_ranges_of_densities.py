"""A formula in densities is not refuted at an end of a support, nor on a range that the author has ruled out."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

RATE = r"let \lambda, a > 0; let x \ge 0"
UNIT = r"let x \in [0, 1]"
FINITE, CONTINUOUS = "let p be distributions of x", "let p be densities of x"


@pytest.fixture
def verdict(tmp_path):
    def of(context, formula):
        lines = context.replace("; ", "\n")
        (path := tmp_path / "note.md").write_text(f"<!-- verify\n{lines}\n-->\n\n$${formula}$$\n")
        return decide(read_document(path)[-1], {}, Options()).verdict

    return of


@pytest.mark.parametrize(
    ("context", "formula", "expected"),
    [
        (RATE, r"\mathrm{Exponential}(x \mid \lambda) = \lambda e^{-\lambda x}", "proved"),
        (RATE, r"\log \mathrm{Exponential}(x \mid \lambda) = \log \lambda - \lambda x", "proved"),
        (RATE, r"\mathrm{Exponential}(x \mid \lambda) = e^{-\lambda x}", "refuted"),
        (RATE, r"\mathrm{Exponential}(0 \mid \lambda) = 0", "open"),
        (RATE, r"\mathrm{Gamma}(x \mid a, \lambda) \ge 0", "proved"),
        (f"{RATE}; assume a = 1", r"\mathrm{Gamma}(0 \mid a, \lambda) = \lambda", "proved"),
        (f"{RATE}; assume a = 1", r"\mathrm{Beta}(1 \mid \lambda, a) = \lambda", "proved"),
        (UNIT, r"\mathrm{Uniform}(x \mid 0, 1) = 1", "proved"),
        (UNIT, r"\mathrm{Beta}(x \mid 2, 1) = 2x", "proved"),
        (UNIT, r"\mathrm{Beta}(x \mid 2, 1) = x", "refuted"),
    ],
)
def test_a_named_density_at_an_end_of_its_support(verdict, context, formula, expected):
    assert verdict(context, formula) == expected


@pytest.mark.parametrize(
    ("context", "true", "false"),
    [
        (f"let x > 0; {FINITE}", r"\sum_x p(x) \log x \le \log \sum_x p(x) x", r"\sum_x p(x)^2 = 1"),
        (rf"{FINITE}; let x \in \{{1, \dots, 6\}}", r"\sum_x x p(x) \ge 1", "p(x) = 1"),
        (rf"{FINITE}; let x \in \{{-1, 1\}}", r"\sum_x x^2 p(x) = 1", r"\sum_x p(x)^2 = 1"),
        (rf"{FINITE}; let x \in \{{0, 1\}}", r"\sum_x x^2 p(x) = \sum_x x p(x)", r"\sum_x x p(x) = p(x = 0)"),
        (rf"{FINITE}; let x \in \{{0, 1, 2\}}", "p(x = 0) + p(x = 1) < 1", "p(x) = 1"),
        (f"{CONTINUOUS}; {UNIT}", r"\int p(x)^2 dx \ge 1", "p(x) = 1"),
        (rf"{CONTINUOUS}; assume x \ge 1", r"\mathbb{E}_{p(x)}[x] \ge 1", r"\int p(x) dx = 2"),
        (CONTINUOUS, r"\mathbb{E}_{p(x)}[\mathcal{N}(x \mid 0, 1) / p(x)] = 1", r"\mathbb{E}_{p(x)}[x] = 0"),
    ],
)
def test_the_range_of_the_variable_of_a_density(verdict, context, true, false):
    assert verdict(context, true) not in ("refuted", "ill-posed")
    assert verdict(context, false) == "refuted"


@pytest.mark.parametrize(
    ("context", "formula", "expected"),
    [
        (r"assume p(x) \le 1/3", r"\sum_x p(x)^2 \le 1/3", "open"),
        (r"assume p(x) \le 1/3", r"p(x) \le 1/4", "refuted"),
        (r"assume p(x) \le 2/3 for all x", r"\sum_x p(x)^2 \le 1/3", "refuted"),
    ],
)
def test_an_assumption_on_a_density_may_be_meant_at_every_point(verdict, context, formula, expected):
    assert verdict(f"{FINITE}; {context}", formula) == expected


def test_a_variable_of_integration_is_not_the_point_of_an_assumption(verdict):
    context = r"let x \in \mathbb{R}; let f : \mathbb{R} \to \mathbb{R}; assume f(x) = x^2"
    assert verdict(context, r"\int_0^1 f(x) dx = 1/3") == "open"
    assert verdict(context, "f(x) = x") == "refuted"


def test_a_bound_on_an_integrand_may_be_meant_at_every_point(verdict):
    context = r"let x \in \mathbb{R}; let f : \mathbb{R} \to \mathbb{R}; assume f(x) \ge 0"
    assert verdict(context, r"\int_0^1 f(y) dy \ge 0") == "open"
    assert verdict(context, r"f(x) \ge 1") == "refuted"
    assert verdict(context, r"\frac{d}{dx} f(x)^2 = 2 f(x)") == "refuted"
