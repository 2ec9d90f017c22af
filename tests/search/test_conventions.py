from html import escape

import pytest

from verify import terms as t
from verify.claims.obligation import Obligation
from verify.claims.options import Options
from verify.read.document import read_document
from verify.report.html import render
from verify.search.conventions import conventions
from verify.search.decide import decide

x, f = t.Sym("x"), t.Function("f", t.SCALAR)
FLAT, CURVED = t.rel(t.Grad(f, x), "=", 0), t.rel(t.Hess(f, x), ">", 0)


@pytest.mark.parametrize(
    ("hypotheses", "said"),
    [
        ((FLAT,), "f is differentiable"),
        ((FLAT, t.Has(f, "convex")), ""),
        ((FLAT, t.Has(f, "smooth", t.ONE)), ""),
        ((CURVED, t.Has(f, "differentiable")), "f is twice differentiable"),
        ((CURVED, t.Has(f, "twice differentiable")), ""),
    ],
)
def test_a_derivative_in_a_hypothesis_is_said_to_exist_everywhere(hypotheses, said):
    assert conventions(t.Claim(hypotheses, t.rel(x, "=", x))).partition(": ")[2].rstrip(".") == said


@pytest.mark.parametrize(("quality", "is_said"), [("positive semidefinite", True), ("positive definite", False)])
def test_a_normal_law_is_said_to_have_a_density(project, quality, is_said):
    lines = [
        r"let m \in \mathbb{R}^n",
        rf"let C \in \mathbb{{R}}^{{n \times n}} be {quality}",
        r"let X \sim \mathcal{N}(m, C)",
    ]
    path = project.write("a.md", "\n".join(["<!-- verify", *lines, "-->", "", r"$$\mathbb{E}[X] = m$$"]))
    (obligation,) = read_document(path, None)
    result = decide(obligation, {}, Options(examples=0))
    assert (result.verdict, "taken to say: C ≻ 0" in result.reason) == ("proved", is_said)


@pytest.mark.parametrize(("signs", "said"), [((), "h > 0"), ((">",), ""), ((">=",), "")])
def test_a_step_whose_size_has_no_sign_is_said_to_be_positive(signs, said):
    h = t.Sym("h")
    hypotheses = (t.Has(f, "convex"), t.rel(x, "=", t.Prox(f, h, t.ONE)), *[t.rel(h, op, 0) for op in signs])
    assert conventions(t.Claim(hypotheses, t.rel(x, "=", x))).partition(": ")[2].rstrip(".") == said


y, n, i = t.Sym("y"), t.Sym("n", kind="natural"), t.Sym("i", kind="integer")
LOGARITHM = t.Implies(t.rel(t.Func("log", x), ">", 0), t.rel(y, ">", 0))
ROOT = t.rel(y, "=", t.Func("sqrt", x))


@pytest.mark.parametrize(
    ("hypotheses", "said"),
    [
        ((LOGARITHM,), "x > 0"),
        ((LOGARITHM, t.rel(x, ">", 2)), ""),
        ((t.Implies(t.rel(x, ">", 0), LOGARITHM),), ""),
        ((ROOT,), "x ≥ 0"),
        ((t.rel(x, "=", t.Func("sqrt", x) ** 2),), "x ≥ 0"),
        ((ROOT, t.rel(x, "=", y**2)), ""),
        ((t.rel(t.Func("log", x), "=", y), t.rel(x, "=", t.Func("exp", t.Func("log", x)))), "x > 0"),
        ((t.rel(y, "=", t.Fold("sum", i, t.ONE, n / 2, i)),), "n/2 is an integer"),
        ((t.rel(y, "=", t.Family("u", t.SCALAR, 1, None)[n]),), "1 ≤ n"),
    ],
    ids=range(9),
)
def test_each_side_condition_is_said_unless_the_other_hypotheses_show_it(hypotheses, said):
    assert conventions(t.Claim(hypotheses, t.rel(x, "=", x))).partition(": ")[2].rstrip(".") == said


@pytest.mark.parametrize(("more", "verdict"), [((), "proved"), ((t.rel(x, "<", 0),), "ill-posed")])
def test_the_report_shows_what_a_verdict_takes_for_granted(more, verdict):
    claim = t.Claim((LOGARITHM, *more), t.rel(x, ">", 0))
    result = decide(Obligation("a", "a.md", 1, claim), {}, Options(examples=0))
    assert result.verdict == verdict
    assert f"<dd>{escape(result.reason)}</dd>" in render([result]) and result.reason.endswith("to say: x > 0.")


def test_the_report_has_no_reason_for_a_proof_that_takes_nothing_for_granted():
    result = decide(Obligation("a", "a.md", 1, t.Claim((), t.rel(x**2, ">=", 0))), {}, Options(examples=0))
    assert result.verdict == "proved" and "<dt>Reason</dt>" not in render([result])


@pytest.mark.parametrize("keyword", ["", "assume"])
def test_a_derivative_that_the_kernel_has_no_rule_for_decides_nothing(project, keyword):
    equation = r"\nabla_A \|A\|_2^2 = 2 A"
    lines = [r"let A \in \mathbb{R}^{n \times n}", keyword and f"{keyword} {equation}"]
    path = project.write("a.md", "\n".join(["<!-- verify", *lines, "-->", "", f"$${equation}$$"]))
    (obligation,) = read_document(path, None)
    assert decide(obligation, {}, Options(examples=0)).verdict == "open"
