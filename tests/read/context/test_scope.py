"""Inferred lines stand beside declared ones, and a claim knows the lines that it used."""

from itertools import permutations

import pytest

from verify.read import read_claim
from verify.read.context.entries import Origin
from verify.read.context.line_text import LineText
from verify.read.context.scope import Scope
from verify.read.elaborate.claims import read_link
from verify.read.elaborate.directives import obey
from verify.read.syntax.chains import steps
from verify.read.syntax.clauses import rows
from verify.read.syntax.links import links
from verify.read.syntax.spelling import standardized
from verify.read.tex.macros import Macros
from verify.read.tex.tokens import tokenize
from verify.terms.printing.text import text


def reading(formula, *lines):
    scope = Scope()
    for kind, line in lines:
        obey(LineText(line, 1, 1, Macros()), scope, Origin(line, kind=kind))
    (link,) = links(steps(rows(standardized(tokenize(formula))), None))
    return read_link(link, scope)


def test_a_claim_knows_the_lines_that_it_used():
    used = [("declared", r"let a \in \mathbb{R}"), ("inferred", "define b = 2a"), ("inferred", "assume a > 1")]
    found = reading("b > 2", *used, ("inferred", "let c > 0"))
    assert [(each.kind, each.text) for each in found.lines] == used


@pytest.mark.parametrize("turn", [1, -1])
def test_a_declared_line_wins_over_an_inferred_one(turn):
    lines = [("declared", r"let a \in (0, 1)"), ("inferred", r"let a \in \mathbb{R}^n")]
    assert text(reading("a = a", *lines[::turn]).claim) == "a > 0, a < 1 ⟹ a = a"


@pytest.mark.parametrize(
    "lines",
    list(
        permutations(
            [
                r"define y_t = \frac{t}{t+2} x_t + \frac{2}{t+2} z_t",
                "define z_0 = x_0",
                r"define x_{t+1} = y_t - \nabla f(y_t)",
                r"define z_{t+1} = z_t - \nabla f(y_t)",
            ]
        )
    ),
)
def test_an_abbreviation_may_stand_among_recurrences_in_any_order(lines):
    claim = read_claim("y_1 = x_1", "\n".join([r"let f : \mathbb{R}^n \to \mathbb{R} be L-smooth", *lines]))
    assert (claim.goal.left.shape[0].name, len(claim.hypotheses)) == ("n", 5)


def test_definitions_that_only_refer_to_each_other_are_unreadable(display):
    found = display("u = 1", "define u = v + 1\ndefine v = 2u")
    assert "defined in terms of itself" in found[-1].reason


def test_an_assumption_with_two_readings_is_in_no_claim(display):
    (found,) = display("a = b", "let a, b \\in (0, 1)\nassume \\log(1 - a) a = b")
    assert ("log" in text(found.claim), found.unless_proved) == (False, "open")


@pytest.mark.parametrize(
    ("between", "skipped"),
    [("For $a > 0$ see\n", [False, True, False]), ("$a > 0$ and so\n", [True, False, False])],
)
def test_a_mark_is_for_the_next_display_unless_an_inline_formula_follows_at_once(document, between, skipped):
    found = document(f"<!-- verify: skip -->\n{between}\n$$a = 1$$\n\n$$a = 2$$\n", context=r"let a \in \mathbb{R}")
    assert [each.skipped for each in found] == skipped
