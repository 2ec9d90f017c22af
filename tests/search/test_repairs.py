"""Each kind of slip gets the repair that a person would make, and no repair makes a claim empty."""

import pytest

from verify import terms as t
from verify.claims.obligation import Obligation
from verify.claims.options import Options
from verify.search.decide import decide
from verify.search.suggest import suggestion

a, b, c, eta = map(t.Sym, ("a", "b", "c", r"\eta"))
n, k, i = t.Sym("n", kind="count"), t.Sym("k", kind="natural"), t.Sym("i", kind="integer")
A, B, x, y = t.Sym("A", (n, n)), t.Sym("B", (n, n)), t.Sym("x", (n, 1)), t.Sym("y", (n, 1))
u, f = t.Family("u", t.SCALAR, 0, None), t.Function("f", (n, 1))


def exp(term):
    return t.Func("exp", term)


def total(last):
    return t.Fold("sum", i, t.ZERO, last, u[i])


def caught(goal, *hypotheses):
    result = decide(Obligation("slip", "n.md", 1, t.Claim(hypotheses, goal)), {}, Options(examples=0))
    assert result.verdict in ("refuted", "ill-posed")
    return result


@pytest.mark.parametrize(
    ("left", "right", "kind", "note"),
    [
        ((a + b) ** 2, a**2 + b**2, "term", "add 2 a b on the right"),
        ((a + b) * (a + c), a**2 + a * c + b * c, "term", "add a b on the right"),
        (a * (b + c), a * b + a * c + a * c, "term", "drop a c on the right"),
        ((a + b) * (a - b), a**2 - b, "power", "write b^2 for b on the right"),
        (exp(-a) * exp(b) * c, c * exp(b) * exp(a), "sign", None),
        ((A * B).T, A.T * B.T, "order", "write Bᵀ Aᵀ for Aᵀ Bᵀ on the right"),
        (2 * a + b, b - 2 * a, "sign", "write b + 2 a for b - 2 a on the right"),
        ((a - b) ** 2 + exp(c), a**2 + 2 * a * b + b**2 + exp(c), "sign", "turn the sign of 2 a b on the right"),
        (exp(a + b), exp(a) + exp(b), "operation", None),
        (t.Trace(c * t.Identity((n, n))), c, "factor", "write n c for c on the right"),
        (total(k + 1), total(k) + u[k], "index", None),
    ],
)
def test_a_slip_is_repaired(left, right, kind, note):
    result = caught(t.Rel(left, "=", right))
    assert result.suggestion.goal.op == "="
    assert kind in (None, result.suggestion_edit.kind) and note in (None, result.suggestion_note)


def test_no_repair_adds_a_term_that_cancels_another():
    assert caught(t.rel(a + b, "=", a - b)).suggestion is None


def test_a_lost_inverse_is_put_back():
    result = caught(t.Rel(x, "=", A * y), t.Is(A, "invertible"), t.Rel(A * x, "=", y))
    assert result.suggestion.goal.right is t.Inverse(A) * y


@pytest.mark.parametrize("goal", [t.rel(a**2, "<=", b**2), t.rel(b**2 - a**2, ">=", 0), t.rel(a**2 + 1, "<=", b**2)])
def test_no_repair_negates_a_square(goal):
    edit = caught(goal, t.rel(a, "<=", b)).suggestion_edit
    assert edit is None or edit.new is t.term(3)  # cubes do keep the order


def test_a_sign_is_turned_where_the_term_matters():
    linear, square = f(x) + t.inner(t.Grad(f, x), y - x), c / 2 * t.Norm(y - x) ** 2
    result = caught(t.rel(f(y), "<=", linear - square), t.rel(c, ">", 0), t.Has(f, "smooth", c))
    assert result.suggestion.goal in (t.rel(f(y), "<=", linear + square), t.rel(f(y), ">=", linear - square))


@pytest.mark.parametrize(
    ("goal", "hypothesis"),
    [
        (t.Rel(x.T * A * y, "=", y.T * A * x), t.Is(A, "symmetric")),
        (t.rel(a - eta * b**2, "<=", a), t.rel(eta, ">=", 0)),
        (t.rel(a / a, "=", 1), t.rel(a, "!=", 0)),
        (
            t.rel(t.Func("log", a * b), "=", t.Func("log", a) + t.Func("log", b)),
            t.And((t.rel(a, ">", 0), t.rel(b, ">", 0))),
        ),
        (t.rel((a + b) ** 2, "=", a**2 + b**2), None),
    ],
)
def test_the_weakest_natural_hypothesis_that_suffices_is_named(goal, hypothesis):
    found = caught(goal).holds_if
    assert (found and found.hypothesis) is hypothesis


@pytest.mark.parametrize(("added", "is_offered"), [(t.rel(c, "<", 0), False), (t.rel(c, ">", 100), True)])
def test_a_repair_assumes_only_what_can_be_met(added, is_offered):
    result = caught(t.rel(2 * a + b, "=", b - 2 * a), t.rel(c, ">", 0))
    found = suggestion(result.claim, result.witness, 1e5, None, lambda goal: t.Claim((t.rel(c, ">", 0), added), goal))
    assert (found is not None) == is_offered
