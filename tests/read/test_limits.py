"""Past a limit a formula is open, and the next one is still read."""

import pytest

from verify.terms.printing.text import text

LET = r"let x \in \mathbb{R}"
DOUBLING = "".join(rf"\def\{'m' * (k + 1)}{{\{'m' * k}\{'m' * k}}}" for k in range(1, 40))
PAST = {
    "tower": ("9^{9^{9^9}}", "past the limit"),
    "power": ("(x+1)^{1000000}", "past the limit"),
    "powers of powers": ("((((x+1)^{30})^{30})^{30})", "past the limit"),
    "exponentials": (r"e^{e^{e^{e^{e^{9}}}}}", "past the limit"),
    "digits": ("7" * 5000, "more than 1,000 digits"),
    "brackets": ("(" * 20_000 + "x" + ")" * 20_000, "nested more than 50"),
    "braces": ("{" * 20_000 + "x" + "}" * 20_000, "nested more than 50"),
    "bars": ("|" * 5_000 + "x" + "|" * 5_000, "nested|steps"),
    "roots": (r"\sqrt" * 20_000 + " x", "nested more than 50"),
    "functions": (r"\log" * 20_000 + " x", "nested"),
    "signs": ("-" * 20_000 + "x", "signs in a row"),
    "factors": ("x " * 20_000, "more than 120 factors"),
    "tokens": ("x+" * 100_000 + "x", "more than 50,000 tokens"),
    "terms": (r"\sum_{i=1}^{1000000000} i", "more than 100,000 terms"),
    "macro": (r"\def\again{\again} \again", "calls itself"),
    "growing macro": (r"\def\again#1{\again{#1#1}} \again x", "past the limit"),
    "doubling macros": (rf"\def\m{{x}} {DOUBLING} \{'m' * 40}", "past the limit"),
}


@pytest.mark.parametrize("name", PAST)
def test_a_formula_past_a_limit_is_open(document, name):
    formula, cause = PAST[name]
    refused, following = document(f"$$ {formula} = 1 $$\n\n$$x = 2$$", context=LET)
    assert refused.settled == "open"
    assert any(words in refused.reason for words in cause.split("|")), refused.reason
    assert text(following.claim) == "x = 2"


@pytest.mark.parametrize(
    "formula", ["(x+1)^{50}", "10^{300}", "10^{-300}", "e^{1000}", "(" * 40 + "x" + ")" * 40, "x + " * 2000 + "x"]
)
def test_real_use_is_within_the_limits(display, formula):
    assert display(f"{formula} = 1", LET)[0].claim is not None


def test_definitions_that_double_are_refused(display):
    lines = [LET, "define a_{0} = x", *(f"define a_{{{k + 1}}} = a_{{{k}}} + a_{{{k}}}" for k in range(60))]
    assert "too large" in display("a_{60} = 1", "\n".join(lines))[0].reason


def test_a_huge_dimension_is_refused(display):
    assert "dimension is past the limit" in display("x = x", r"let x \in \mathbb{R}^{1000000000}")[0].reason
