"""Links with inferred context, handed to the checker as the reader would hand them."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from verify import terms as t
from verify.apps.recheck import recheck
from verify.claims import gate
from verify.claims.obligation import Inference, InferredLine, Obligation, OtherReading
from verify.claims.options import Options
from verify.claims.outcome import Outcome
from verify.claims.settings import Settings
from verify.report.json import render_json
from verify.run.graph import Graph, rests_on
from verify.run.task import Task
from verify.search.decide import decide
from verify.terms.printing.text import text

OPTIONS = Options(examples=20)
a, b, c, s = map(t.Sym, "abcs")
n = t.Sym("n", kind="count")
A, w = t.Sym("A", (n, n)), t.Sym("w", (n, 1))
SLIP = t.rel((a - b) ** 2, "=", a**2 + 2 * a * b + b**2)
WILD = t.rel((a - b) ** 2, "=", t.Func("exp", a) * b**3 + 7)  # no small edit mends it
GRADIENT = t.Rel(t.derivative(w.T * A * w, w), "=", 2 * A * w)


def line(number, prop, step=""):
    return InferredLine(f"assume {text(prop)}", "n.md", number, hypotheses=(prop,), step=step)


def link(goal, *inferred, declared=(), guessed=True, number=9, source="", **told):
    claim = t.Claim((*declared, *inferred), goal)
    lets = [InferredLine(f"let {each.name}", "n.md", 1, variables=(each,)) for each in t.variables(claim) if guessed]
    lines = (*lets, *(line(k, prop) for k, prop in enumerate(inferred, 2)))
    inference = Inference(lines, guessed, **told)
    return Obligation(f"n.md:{number}", "n.md", number, claim, source=source, origin="document", inference=inference)


def checked(*links, folder=None):
    results = {}
    for each in Graph().add(links):
        results[each.id] = Task(OPTIONS, folder)(each, {name: results[name] for name in rests_on(each)})
        assert not results[each.id].crashed, results[each.id].reason
    return list(results.values())


def result(*arguments, **named):
    return checked(link(*arguments, **named))[0]


def assumed(found):
    return [each.text for each in found.inferred if each.text.startswith("assume")]


def after(first, goal, **named):
    return checked(first, link(goal, premises=(line(first.line, first.claim.goal, first.id),), **named))


def entries(*results):
    return json.loads(render_json(Outcome(results, (), Settings())))["results"]


def test_a_proof_lists_only_the_lines_that_it_needs():
    found = result(t.rel(t.Norm(a), "=", a), t.rel(c, ">", 1), t.rel(a, ">", 0), t.rel(b, "<", a))
    assert (found.verdict, found.claim.hypotheses) == ("proved", (t.rel(a, ">", 0),))
    assert [(each.text, each.line) for each in found.inferred] == [("let a", 1), ("assume a > 0", 3)]


def test_an_identity_is_meant_where_it_has_a_value_unless_its_range_is_declared():
    found = result(t.rel(a / a, "=", 1))
    assert (found.verdict, assumed(found)) == ("proved", [r"assume a \ne 0"])
    assert result(t.rel(a / a, "=", 1), t.rel(a, "<", 5), guessed=False).verdict == "ill-posed"


@pytest.mark.parametrize(
    ("power", "needed"),
    [(-(t.term(3) / 2), "assume a > 0"), (t.term(-1) / 2, "assume a > 0"), (t.ONE / 2, r"assume a \ge 0")],
)
def test_a_fractional_power_has_a_value_by_the_sign_of_its_base(power, needed):
    found = result(t.rel(a**power, ">=", 0))
    assert (found.verdict, assumed(found)) == ("proved", [needed])


def test_a_fraction_that_is_whole_allows_a_negative_base():
    assert result(t.rel(a ** t.Div(t.term(-6), t.term(2)), ">=", 0)).verdict != "proved"


def test_no_proof_and_no_repair_lives_on_the_edge_of_a_root():
    root = t.Func("sqrt", a)
    assert result(t.rel(root, "=", t.Func("sqrt", -a))).label == "open"
    assert result(t.rel(root**2, "=", a)).verdict == "proved"
    assert result(t.rel(root * t.Func("exp", b), "=", root * (b**3 + 7))).label == "open"


def test_a_side_that_never_has_a_value_is_a_suspect():
    assert result(t.rel(t.Func("log", -(a**2) - 1), "=", a)).suspect


@pytest.mark.parametrize("guessed", [True, False])
@pytest.mark.parametrize("goal", [WILD, t.rel(t.Norm(a), "=", a)])
def test_inferred_hypotheses_that_contradict_each_other_decide_nothing(goal, guessed):
    found = result(goal, t.rel(a, ">", 0), t.rel(a, "<", 0), guessed=guessed)
    assert (found.label, "contradict" in found.reason) == ("open", True)


def test_sides_must_have_values_where_the_hypotheses_hold():
    goal = t.rel(t.Func("log", a * b), "=", t.Func("log", a) + t.Func("log", b))
    assert result(goal, t.rel(a, "<", 0)).verdict == "open"
    assert result(goal, t.rel(a, "<", 5)).verdict == "proved"


def test_a_step_is_not_proved_where_its_hypothesis_has_ended():
    fact = t.rel(a**2, ">", a)
    lemma = link(fact, t.rel(a, ">", 1), number=3)
    _, found = checked(lemma, link(t.rel(2 * a**2, ">", 2 * a), premises=(line(3, fact, lemma.id),)))
    assert (found.verdict, [each.line for each in found.inferred if each.unproved]) == ("proved", [3])


def test_declared_hypotheses_that_contradict_each_other_stay_ill_posed():
    found = result(WILD, t.rel(b, ">", 0), declared=(t.rel(a, ">", 0), t.rel(a, "<", 0)), guessed=False)
    assert found.verdict == "ill-posed"


def test_a_slip_is_a_suspect_and_fails_only_a_strict_gate():
    handed = []
    found = decide(link(SLIP), {}, OPTIONS, None, handed.append)
    assert (found.verdict, found.suspect, found.suggestion_edit.kind) == ("open", True, "sign")
    assert all(each.verdict == "open" for each in handed)
    assert gate.passes([found]) and not gate.passes([found], strict=True)


@pytest.mark.parametrize(
    ("goal", "told", "label"),
    [
        (WILD, {}, "open"),
        (WILD, {"in_chain": True}, "suspect"),
        (WILD, {"redefines": True, "in_chain": True}, "given"),
        (SLIP, {"redefines": True}, "suspect"),
        (SLIP, {"never_suspect": "it is a goal", "in_chain": True}, "open"),
        (t.rel((a + b) ** 2, "=", s**2), {"one_sided": (s,), "in_chain": True}, "open"),
        (t.rel(2 * a * b, "=", a**2 + b**2), {}, "open"),  # ≤ for = is no sign
        (t.rel(2 * a * b, ">=", a**2 + b**2), {}, "suspect"),
        (t.rel(2 * a * b, "<", a**2 + b**2), {}, "open"),
        (SLIP, {"others": (OtherReading(t.Claim((t.rel(b, "=", 0),), SLIP)),)}, "open"),
        (SLIP, {"others": (OtherReading(t.Claim((t.rel(b, "=", 0),), SLIP), may_prove=True),)}, "proved"),
        (SLIP, {"others": (OtherReading(t.Claim((t.rel(b, "=", 1),), SLIP)),)}, "suspect"),
    ],
)
def test_a_failure_needs_a_sign_against_it_and_no_excuse(goal, told, label):
    assert result(goal, **told).label == label


@pytest.mark.parametrize(
    "others", [(), (OtherReading(t.Claim((), t.Rel(t.derivative(a * b * a, a), "=", 2 * b * a))),)]
)
def test_a_natural_hypothesis_excuses_and_is_named(others):
    found = result(GRADIENT, in_chain=True, others=others)
    assert (found.label, found.holds_if.hypothesis) == ("open", t.Is(A, "symmetric"))


@pytest.mark.parametrize(("decimal", "verdict"), [("0.693", "open"), ("0.7", "open"), ("0.694", "refuted")])
def test_only_a_correctly_rounded_decimal_is_excused(decimal, verdict):
    goal = t.rel(t.Func("log", t.term(2)), "=", Fraction(decimal))
    assert result(goal, guessed=False, source=rf"\ln 2 = {decimal}").verdict == verdict


def test_short_decimals_in_a_sum_are_exact():
    goal = t.rel(t.term(Fraction("0.1")) + Fraction("0.2"), "=", Fraction("0.4"))
    assert result(goal, guessed=False, source="0.1 + 0.2 = 0.4").verdict == "refuted"


def test_a_flagged_step_is_no_premise():
    assert [each.label for each in after(link(SLIP, number=3), SLIP)] == ["suspect", "suspect"]


def test_a_proof_from_an_unproved_step_says_so_and_a_repeat_is_given():
    equation = link(t.rel(2 * a + b, "=", 5), number=3, never_suspect="it is being solved")
    _, solved = after(equation, t.rel(a, "=", (5 - b) / 2))
    assert (solved.verdict, "line 3, which is not proved" in solved.reason) == ("proved", True)
    assert [each.line for each in solved.inferred if each.unproved] == [3]
    assert after(equation, t.rel(5, "=", 2 * a + b))[1].verdict == "given"
    slip = after(equation, t.rel(a, "=", (5 + b) / 2))[1]
    assert (slip.label, equation.claim.goal in slip.claim.hypotheses) == ("suspect", True)


def test_a_declared_formula_is_refuted_only_where_the_inferred_hypotheses_hold():
    goal = t.rel(a**2, "<=", a)
    assert result(goal, t.rel(a, ">", 0), t.rel(a, "<", 1), guessed=False).verdict == "proved"
    found = result(goal, t.rel(a, ">", 7), guessed=False)
    assert (found.verdict, assumed(found)) == ("refuted", ["assume a > 7"])


def test_shapes_that_do_not_fit_make_a_suspect_without_a_witness():
    misfit = replace(link(SLIP, misfit="cannot add a vector and a matrix"), claim=None)
    (found,) = checked(misfit)
    assert (found.label, found.witness, recheck(entries(found)).rejected) == ("suspect", None, [])


def test_the_cache_gives_the_same_results_with_the_new_places(tmp_path):
    links = [link(SLIP, number=1), link(GRADIENT, number=2), link(t.rel(a / a, "=", 1), t.rel(b, ">", 0), number=3)]
    first = checked(*links, folder=tmp_path)
    stored = {entry: entry.stat().st_mtime_ns for entry in tmp_path.glob("[0-9a-f]*")}
    second = checked(*links[:2], replace(links[2], line=30), folder=tmp_path)
    assert len(stored) == 3 and stored == {entry: entry.stat().st_mtime_ns for entry in stored}
    timeless = [replace(each, seconds=0, search_seconds=0) for each in (*first, *second)]
    assert timeless[:2] == timeless[3:5]
    assert [each.line for each in second[2].inferred] == [1, 30]


def test_recheck_replays_suspects_and_hypotheses_and_rejects_forged_ones():
    true = link(t.rel((a + b) ** 2, "=", SLIP.right), number=3)
    slip, gradient, proved = entries(*checked(link(SLIP, number=1), link(GRADIENT, number=2), true))
    replay = recheck([slip, gradient, proved])
    assert (replay.rejected, replay.confirmed) == ([], {"suspect": 1, "proved": 1})
    suspect, holds_if = slip["suspect"], gradient["holds_if"]
    forged = [
        proved | {"suspect": suspect},
        proved | {"verdict": "open", "certificate": None, "instance": None, "suspect": suspect},
        slip | {"suspect": suspect | {"witness": None}},
        slip | {"suspect": suspect | {"witness": suspect["witness"] | {"left": "12345"}}},
        slip | {"suspect": suspect | {"suggestion": suspect["suggestion"] | {"statement": "a = b"}}},
        slip | {"holds_if": holds_if},
        gradient | {"holds_if": holds_if | {"text": "A is invertible"}},
        gradient | {"holds_if": holds_if | {"instance": None}},
    ]
    assert [len(recheck([each]).rejected) for each in forged] == [1] * len(forged)
