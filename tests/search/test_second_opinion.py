"""sympy agrees with true equations, objects to false ones, and says nothing where it has no point to show."""

import json
from dataclasses import replace
from unittest.mock import patch

import pytest

from benchmarks.mutation.mutants import proved_claims
from verify import Theorem
from verify import terms as t
from verify.claims.options import Options
from verify.claims.outcome import Outcome
from verify.claims.result import Result
from verify.claims.settings import Settings
from verify.kernel.theory import OPERATORS
from verify.report.json import render_json
from verify.search.decide import decide
from verify.search.second_opinion import with_second_opinion

a, b, z = map(t.Sym, "abz")
d, N, i = t.Sym("d", kind="count"), t.Sym("N", kind="count"), t.Sym("i", kind="integer")
u, v, A = t.Sym("u", (d, 1)), t.Sym("v", (d, 1)), t.Sym("A", (d, d))
f, y, x = t.Function("f", (d, 1)), t.Family("y", (1, 1), 1, N), t.Family("x", (1, 1), 0, None)
LABELS = t.Every(i, t.ONE, N, t.Or((t.rel(y[i], "=", -1), t.rel(y[i], "=", 1))))
FORM = t.Definition("q", (u,), t.inner(u, A * u))
EQUATIONS = {  # hypotheses, left side, right side, a wrong right side
    "gradient": ((), t.Grad(FORM, v), (A + A.T) * v, 2 * A * v),
    "Hessian at zero": ((), t.Hess(FORM, t.zero(u.shape)), A + A.T, 2 * A),
    "symmetry": ((t.Is(A, "symmetric"),), t.Grad(FORM, v), 2 * A * v, A * v),
    "chain rule": ((t.Has(f, "differentiable"),), t.derivative(f(A * u), u), A.T * t.Grad(f, A * u), t.Grad(f, u)),
    "determinant": ((t.Is(A, "invertible"),), t.derivative(t.Det(A), A), t.Det(A) * t.Inverse(A).T, t.Inverse(A)),
    "Jacobian": ((), t.derivative(A * u, u), A, A.T),
    "sign": ((t.rel(a, "<", 0),), t.Func("sqrt", a**2), -a, a),
    "labels": ((LABELS,), t.Fold("sum", i, t.ONE, N, y[i] ** 2), N, t.Fold("sum", i, t.ONE, N, y[i])),
    "recurrence": ((t.Recurrence(i, x[i + 1], a * x[i]),), x[3], a**3 * x[0], a**2 * x[0]),
    "fixed": ((t.rel(a, "=", t.Func("log", t.term(2))),), t.Func("exp", a), t.term(2), t.term(3)),
    "trigonometry": ((), t.Func("sin", 2 * a), 2 * t.Func("sin", a) * t.Func("cos", a), 2 * t.Func("sin", a)),
}


def opinion(hypotheses, goal):
    return with_second_opinion(Result("claim", "notes.py", 1, "proved", "", t.Claim(hypotheses, goal))).sympy


@pytest.mark.parametrize("name", EQUATIONS)
def test_sympy_tells_an_equation_from_its_false_neighbour(name):
    hypotheses, left, right, wrong = EQUATIONS[name]
    assert [opinion(hypotheses, t.rel(left, "=", each)) for each in (right, wrong)] == ["agrees", "disagrees"]


@pytest.mark.parametrize(
    ("hypotheses", "goal"),
    [
        ((t.rel(a**3, "=", b**3),), t.rel(a, "=", b)),  # the sides differ only where the hypothesis fails
        ((t.Minimizes(v, f), t.Has(f, "differentiable")), t.rel(t.Grad(f, v), "=", t.zero(v.shape))),
        ((), t.rel((a + b + z + 1) ** 60, "=", (a + b + z) * (a + b + z + 1) ** 59 + (a + b + z + 1) ** 59)),
        ((), t.rel(t.Fold("sum", i, t.ONE, t.term(10**9), a), "=", 10**9 * a)),
    ],
)
def test_what_needs_another_hypothesis_or_is_too_large_is_undecided(hypotheses, goal):
    assert opinion(hypotheses, goal) == "undecided"


def test_sympy_agrees_with_most_of_the_bundled_equations():
    equations = [each for each in proved_claims() if isinstance(goal := each.claim.goal, t.Rel) and goal.op == "="]
    opinions = {each.id: opinion(each.claim.hypotheses, each.claim.goal) for each in equations}
    assert set(opinions.values()) <= {"agrees", "undecided"}
    assert list(opinions.values()).count("agrees") >= 25
    assert opinions["logistic_gradient.as_printed_repaired"] == "agrees"


def obligation(state):
    theorem = Theorem("Under test")
    theorem.claim("claim", state(theorem.real("a")))
    return theorem.obligations[0]


def test_only_equations_of_modules_are_asked_about():
    square, bound = obligation(lambda a: a * a == a**2), obligation(lambda a: a**2 >= 0)
    results = [decide(each, {}, Options(examples=0)) for each in (square, bound, replace(square, origin="document"))]
    assert [(each.verdict, each.sympy) for each in results] == [
        ("proved", "agrees"),
        ("proved", None),
        ("proved", None),
    ]


def test_a_wrong_rule_of_differentiation_is_exit_status_3():
    wrong = t.Claim((), t.rel(t.derivative(t.Func("cos", 3 * a), a), "=", 3 * t.Func("sin", 3 * a)))
    planted = replace(obligation(lambda a: a == a), claim=wrong)
    rule = replace(OPERATORS["cos"], derivative=lambda motion, u: t.Func("sin", u.operand) * motion.of(u.operand))
    with patch("verify.kernel.theory.table.OPERATORS", {**OPERATORS, "cos": rule}):
        result = decide(planted, {}, Options(examples=0))
    outcome = Outcome((result,), (), Settings())
    (entry,) = json.loads(render_json(outcome))["results"]
    assert (outcome.status, entry["verdict"], entry["sympy"]) == (3, "proved", "disagrees")
    assert "sympy disagrees" in entry["failure"]
    assert "differ at a = " in entry["reason"]


def test_the_opinion_is_shown_and_comes_back_from_the_cache(project):
    project.module("squares.py", 'theorem.claim("square", (a + b) ** 2 == a**2 + 2 * a * b + b**2)')
    for _ in range(2):
        done = project.verify("check", "squares.py", "-j", "1", "--verbose", "--json", "out.json", "--html", "out.html")
        assert (done.returncode, project.results()[0]["sympy"]) == (0, "agrees")
        assert "sympy agrees" in done.stdout
        assert "sympy agrees" in project.read("out.html")
