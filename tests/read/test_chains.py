"""Rows, links, premises and conditions."""

import pytest


@pytest.mark.parametrize(
    ("formula", "links"),
    [
        (r"a = b \le c", ["a = b", "b ≤ c"]),
        (r"a &= b \\ =& c \\ &= x", ["a = b", "b = c", "c = x"]),
        (r"& a \\ = {} & b", ["a = b"]),
        (r"a &= b & c &= x", ["a = b", "c = x"]),
        (r"a = b, \quad c = x.", ["a = b", "c = x"]),
        (r"a &= b + \\ & + c \\ &= x", ["a = b + c", "b + c = x"]),
        (r"a &= b \\ &\quad - c", ["a = b - c"]),
        (r"a &= b \\ -c &= x", ["a = b", "-c = x"]),
        (r"a &= \left( b \right. \\ &\left. + c \right) x", ["a = (b + c) x"]),
        (r"a &= b && \text{by algebra} \\ &= c \quad \text{(since $x > 0$)} \qquad (2)", ["a = b", "b = c"]),
        (r"\begin{array}{rcl} a &=& b \\ &<& c \end{array}", ["a = b", "b < c"]),
        (r"a = b$$ then $$= c", ["a = b", "b = c"]),
        (r"a = b$$ $$+ c", ["a = b + c"]),
        (
            r"\require{cancel} \boxed{a \stackrel{(i)}{=} \cancel{(b + c)} x} \quad \Rightarrow\Leftarrow",
            ["? a = (b + c) x"],
        ),
    ],
)
def test_each_link_stands_alone(stated, formula, links):
    assert stated(formula) == links


@pytest.mark.parametrize(
    ("formula", "links"),
    [
        (r"x > 1 \implies x^2 > 1 \implies x \ne 0", ["given? x > 1", "x > 1 ⟹ x^2 > 1", "x^2 > 1 ⟹ x ≠ 0"]),
        (r"2x &= 4 \\ \therefore x &= 2", ["given? 2 x = 4", "2 x = 4 ⟹ x = 2"]),
        (r"2x = 4$$ $$\Rightarrow x = 2", ["given? 2 x = 4", "2 x = 4 ⟹ x = 2"]),
        (r"a b &= a + b \\ \implies x &= 2", ["a b = a + b", "a b = a + b ⟹ x = 2"]),
        (r"x > 0 \iff 2x > 0", ["x > 0 ⟹ 2 x > 0", "2 x > 0 ⟹ x > 0"]),
        (r"x > 0 \impliedby x > 1", ["x > 1 ⟹ x > 0"]),
        (r"x^2 = 1 \implies x = 1 \text{ or } x = -1", ["given? x^2 = 1", "x^2 = 1 ⟹ x ∈ {1, -1}"]),
        (r"\log x < x, \quad x > 0", ["x > 0 ⟹ log(x) < x"]),
        (r"|x| = x \quad (x \ge 0)", ["x ≥ 0 ⟹ |x| = x"]),
        (r"|x| = x \text{ if } x > 0 \\ |x| = -x \text{ if } x < 0", ["x > 0 ⟹ |x| = x", "x < 0 ⟹ |x| = -x"]),
        (r"\forall z > 0: \log z < z", ["z > 0 ⟹ log(z) < z"]),
        (r"s^2 > 0, \quad \text{where } s = e^x", ["(e^x)^2 > 0"]),
        (r"x^2 \ge 0, \quad e^x > 0", ["x^2 ≥ 0", "e^x > 0"]),
    ],
)
def test_premises_and_conditions(stated, formula, links):
    assert stated(formula) == links


@pytest.mark.parametrize(
    ("formula", "links"),
    [
        (r"\frac{d}{dx} [x^2] = 2x = 0", ["d/dx[x^2] = 2 x", "given? 2 x = 0"]),
        (
            r"\frac{d}{dx} [x^2] = x = 0 \implies a = 0",
            ["d/dx[x^2] = x", "given? x = 0", "d/dx[x^2] = x, x = 0 ⟹ a = 0"],
        ),
        (r"a + b = 2x = 0", ["a + b = 2 x", "2 x = 0"]),
        (r"a := b^2", ["given? a = b^2"]),
        (r"z \triangleq b^2", ["given"]),
        (r"x = x - a y", ["given? x = x - a y"]),
        (r"a = b$$ and $c + x$ is $$= y", ["a = b", "?? b = y"]),
        (r"a + b \\ c = x", ["?? c = x"]),
        (r"x = x + 1", ["x = x + 1"]),
        (r"a &= b \text{ noting that } x = y \\ &= c", ["? a = b", "? b = c", "? x = y"]),
        (r"a = b \text{ noting that } x = y$$ $$= c", ["? a = b", "? x = y", "b = c"]),
        (r"|x| = x \quad \text{for positive } x", ["? |x| = x"]),
        (r"\begin{cases} a = b \\ c = x \end{cases}", ["? a = b", "? c = x"]),
        (r"a &= b \\ & (c + x) \\ &= y", ["?? a = b", "?? c + x = y"]),
    ],
)
def test_what_may_be_a_condition_is_never_refuted(stated, formula, links):
    assert stated(formula) == links


@pytest.mark.parametrize("side", ["b!!", "(b", "b)", r"\frac{(b}{c}", r"\int b", "z", r"b + \text{other terms}"])
def test_an_unreadable_side_opens_only_the_links_that_touch_it(display, side):
    found = display(f"a \\\\\n= {side} \\\\\n= c \\\\\n= x")
    assert [(each.line, each.settled) for each in found] == [(2, "open"), (3, "open"), (4, None)]
    assert "line 2, column" in found[1].reason


def test_a_symbol_that_the_document_defines_is_not_taken_to_be_free(stated):
    assert stated("y := 2x$$ $$y - x = x") == ["given? y = 2 x", "? y - x = x"]
    assert stated(r"\frac{d}{dx}[xy] = 4x", r"let x, y \in \mathbb{R}; assume y = 2x")[0].startswith("?? ")


def test_a_mark_covers_the_next_formula_that_states_something(document):
    content = "<!-- verify: skip -->\nFor $x$:\n$$a = b = c$$\n<!-- verify claim -->\n$a = b$ and $a = c$\n"
    found = document(content + "<!-- verify\nerratum\n-->\n$$a = c$$", context=r"let a, b, c \in \mathbb{R}")
    assert [(each.skipped, each.unless_proved, each.erratum) for each in found] == [
        (True, None, False),
        (True, None, False),
        (False, None, False),
        (False, "open", False),
        (False, None, True),
    ]
    assert len({each.id for each in found}) == 5


def test_a_mark_between_rows_covers_the_next_row(document):
    rows = "\\begin{align}\na &= b \\\\\n% verify: skip\n&= c \\\\\n&= a\n\\end{align}"
    assert [each.skipped for each in document(rows, "notes.tex", r"let a, b, c \in \mathbb{R}")] == [False, True, False]
    found = document(rows.replace("% verify: skip", ""), context="let a, b, c \\in \\mathbb{R}\nat line 4\nskip")
    assert [each.skipped for each in found] == [False, True, False]
