import pytest

from verify import terms as t
from verify.claims.options import Options
from verify.read.document import read_document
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
