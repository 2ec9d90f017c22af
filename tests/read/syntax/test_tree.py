"""Any mathematics gets a tree, with no context, and each part knows where it was written."""

import pytest

from verify.read.syntax import tree as t
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import standardized
from verify.read.tex.tokens import spell, tokenize


def tree_of(source):
    return parse(standardized(tokenize(source)))


def outline(tree):
    if not tree.children:
        return spell(tree.tokens) or "_"
    return f"{type(tree).__name__}({' '.join(map(outline, tree.children))})"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a + b c = d", "Related(Sum(a Product(b c)) d)"),
        ("f(x)", "Product(f Group(x))"),
        ("x_i^T", "Scripted(x Script(i) Script(T))"),
        ("2|x|", "Product(2 Bars(x))"),
        ("||x| - |y||", "Bars(Sum(Bars(x) Bars(y)))"),
        ("p(x, y | z)", "Product(p Group(Listed(Listed(x y) z)))"),
        ("p(x | |y|)", "Product(p Group(Listed(x Bars(y))))"),
        ("P(X = 1 | Y > 2)", "Product(P Group(Listed(Related(X 1) Related(Y 2))))"),
        ("D(q || p)", "Product(D Group(Listed(q p)))"),
        (r"\{x : |x| < 1\}", "Group(Listed(x Related(Bars(x) 1)))"),
        (r"\int_0^1 x \, dx", r"Product(Scripted(\int Script(0) Script(1)) x d x)"),
        (r"\mathbb{E}_{x \sim p}[x]", r"Product(Scripted(\mathbb{E} Script(Related(x p))) Group(x))"),
        (r"\lim_{x \to 0^+} x", r"Product(Scripted(\lim Script(Related(x Scripted(0 Script(+))))) x)"),
        (r"\arg\min_w w", r"Product(Scripted(\argmin Script(w)) w)"),
        (r"w \leftarrow w \pm 1", "Related(w Sum(w 1))"),
        (r"p \propto q \approx r", "Related(p q r)"),
        (r"x_1 \cdots x_n", r"Product(Scripted(x Script(1)) \dots Scripted(x Script(n)))"),
        (r"\binom{n}{k} k!", "Product(Command(n k) Postfix(k))"),
        (r"\frac{\partial^2 f}{\partial x \partial y}", "Derivative(f x y)"),
        (r"\frac{d}{d + 1}", "Quotient(d Sum(d 1))"),
        (r"\begin{bmatrix} A & 0 \\ 0 & B \end{bmatrix}", "Grid(A 0 0 B)"),
        (r"\begin{cases} 1 & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}", "Branches(1 Related(x 0) 0)"),
        (r"\operatorname{prox}_g(v)", r"Product(Scripted(\mathrm{prox} Script(g)) Group(v))"),
        (r"\lfloor x \rfloor \|\cdot\|", r"Product(Bars(x) Bars(\cdot))"),
        (r"\mathbb{R}_{\ge 0}", r"Scripted(\mathbb{R} Script(Related(_ 0)))"),
    ],
)
def test_the_tree_of_a_formula(source, expected):
    assert outline(tree_of(source)) == expected


@pytest.mark.parametrize(
    ("source", "cause", "column"),
    [("a + b)", "cannot read )", 6), ("a +", "missing after +", 3), ("f(a ? b) + c", "cannot read ?", 5)],
)
def test_what_follows_no_grammar_has_a_position_and_a_cause(source, cause, column):
    (fault,) = (part for part in t.subtrees(tree_of(source)) if isinstance(part, t.Unparsed))
    assert (cause in fault.cause, fault.at.column) == (True, column)


def test_a_part_knows_its_span():
    left, right = tree_of("a + \\alpha\n  = \\frac{b}{c}").sides
    assert (left.span, right.span) == ((1, 1, 1, 11), (2, 5, 2, 16))


def test_a_link_has_the_span_of_both_sides(document):
    found = document("Hence\n\n$$a = b + 1\n  \\le c$$\n")
    assert [each.span for each in found] == [(3, 3, 3, 12), (3, 7, 4, 8)]


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        (r"z = \oint x \, dx", "contour integrals are not checked"),
        (r"z = a!", "factorials"),
        (r"z \approx a", r"\approx is informal"),
        (r"z = \loss{a} + b", r"\loss is an unknown macro"),
        (r"a \myeq b", r"\myeq is an unknown macro"),
    ],
)
def test_what_has_a_tree_and_no_meaning_is_named(display, formula, cause):
    (found,) = display(formula)
    assert (found.settled, cause in found.reason) == ("open", True), found.reason
