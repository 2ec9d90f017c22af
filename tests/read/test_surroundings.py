"""What stands around a statement may excuse it, and gives no proof a hypothesis that its author did not mean."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

REALS = "<!-- verify: let a, b, x, y, z \\in \\mathbb{R} -->\n\n"
GIVEN = "<!-- verify: given -->\n\n"
CONVEX = r"$$f(y) \ge f(x) + \nabla f(x)^\top (y - x)$$"
CUBE = "$$|a|^3 = a^3$$"
DECLARED = {
    r"$$e^x = y \\ x = \log y$$": "open open",
    r"$$e^x = y \\ x = 2 \log y$$": "open refuted",
    r"$$2(x+y) = a \\ x+y = a/2$$": "open open",
    r"$$2(x+y) = a$$ so $$x+y = a/2$$": "open open",
    r"$$(x+y)^2 = x^2 + y^2 \\ (x-y)^2 = x^2 - 2xy + y^2$$": "refuted proved",
    r"$$x > 1 \implies x^2 > x \\ x^3 > x$$": "given proved open",
    r"$$xy = 0 \implies x = 0 \\ \text{or } y = 0$$": "given proved",
    r"$$\underbrace{x+y}_{z} + a = z + a$$ and $$z - x = y$$": "open open",
    r"$$\underbrace{x+y}_{z} + a = x + a$$": "refuted",
    r"$$|x| + 1 = x + 1 \\ > 0 \quad \text{if } x \ge 0$$": "open proved",
    r"$$|x| + 1 = x + 2 \\ > 0 \quad \text{if } x \ge 0$$": "refuted proved",
    r"$$|x| + 1 = x + 1 \\ > 0 \quad \forall x \ge 0$$": "proved proved",
    r"$$\text{if } x > 0: |x| = x \\ \text{if } x < 0: |x| = -x$$": "proved proved",
    r"$$\text{if } x > 0: |x| = x \\ \text{otherwise}: |x| = x$$": "open open",
    r"$$\text{for } x > 0 \\ |x| = x \\ \text{for } x < 0 \\ |x| = x$$": "open open",
    r"$$x^2 > 0, \text{ and if } x > 0 \text{ then } x^3 > 0$$": "open proved",
    r"$$x^2 \ge 0, \quad x^2 > x$$": "proved open",
    r"$$\exists a: x < a$$": "open",
    r"$$(x+y)^2 \ne x^2 + y^2$$": "open",
    r"Solve $$2x + 3 = 7$$": "open",
    r"We have $$2x + 3 = 7$$": "refuted",
    r"If $$x > 1$$ then $$x^2 > x$$": "open open",
    r"It is not true that $$(x+y)^2 = x^2+y^2$$": "open",
    f"Suppose $a > 0$. In general {CUBE}": "open",
    "Suppose $a > 0$. In general $$|a|^3 = a^3 + 1$$": "refuted",
    r"<!-- verify: define g(x) = x for x \in \mathbb{R}^+ -->" "\n\n$$g(-1) = -1$$": "open",
    r"<!-- verify: define g(x) = x for x \in \mathbb{R} -->" "\n\n$$g(-1) = -1$$": "proved",
}
# The first proves its last formula, and the second must neither prove nor flag it.
INFERRED = [
    ("$$|e^{ax}| = e^{ax}$$", "$$|e^{ix}| = e^{ix}$$"),
    (r"$$c(xy) = x\,cy$$", r"$$d(xy) = x\,dy$$"),
    (f"Let $a > 0$. Now take cubes. {CUBE}", f"Let $a > 0$. Now drop that assumption. {CUBE}"),
    (f"We assume that $a > 0$. {CUBE}", f"Let $a > 0$. We no longer assume that $a > 0$. {CUBE}"),
    (f"In general, let $a > 0$. {CUBE}", f"Let $a > 0$. In general, {CUBE}"),
    (f"If $a > 0$ then {CUBE}", f"If $a > 0$ then $$|a| = a$$ and otherwise {CUBE}"),
    (f"Under $H_0$ we assume $a > 0$. Then {CUBE}", f"Under $H_0$ we assume $a > 0$. Under $H_1$, {CUBE}"),
    (f"Let $a > 0$. For arbitrary $b$, {CUBE}", f"Let $a > 0$. For arbitrary $a$, {CUBE}"),
    (f"Without loss of generality assume $a > 0$. {CUBE}", f"Without assuming $a > 0$, {CUBE}"),
    (f"Let $a > 0$ and $b > 0$. {CUBE}", f"Let $a > 0$ or $b > 0$. {CUBE}"),
    (f"We have {CUBE} when $a > 0$.", f"We have {CUBE} except when $a > 0$."),
    (f"We have {CUBE} since $a > 0$.", f"We have {CUBE} which means $a > 0$."),
    (f"For $a > 0$ we have {CUBE}", f"It increases for $a > 0$. We have {CUBE}"),
    (f"Let $a > 0$. {CUBE}", rf"Note $b > 0 \implies a > 0$. {CUBE}"),
    (f"Let $f$ be convex. Now let $g$ be concave. {CONVEX}", f"Let $f$ be convex. Now let $f$ be concave. {CONVEX}"),
    (f"Let $f$ be convex. It may be nonsmooth. {CONVEX}", f"Let $f$ be convex. Next, the nonconvex case. {CONVEX}"),
    ("Let $y = 2x$. In general $$y^3 = 8x^3$$", "Suppose $y = 2x$. In general $$y^3 = 8x^3$$"),
    (
        r"Suppose $a \ge b$. Suppose also $b \ge a$. Then $$a^2 = b^2$$",
        r"Suppose $a \ge b$. Suppose $b \ge a$. Then $$a^2 = b^2$$",
    ),
    (
        r"Let $x_i > 0$ for all $i$. Then $$\sum_{i=1}^n x_i > 0$$",
        r"Let $x_i > 0$ for some $i$. Then $$\sum_{i=1}^n x_i > 0$$",
    ),
]


def verdicts(project, text):
    results = {}
    for each in read_document(project.write("a.md", text + "\n")):
        results[each.id] = decide(each, {step: results[step] for step in each.earlier_steps}, Options(examples=0))
    return ["suspect" if each.suspect else each.verdict for each in results.values() if each.expect != "open"]


@pytest.mark.parametrize("text", DECLARED)
def test_in_declared_symbols(project, text):
    assert " ".join(verdicts(project, REALS + text)) == DECLARED[text]


@pytest.mark.parametrize(("holds", "ended"), INFERRED)
def test_a_hypothesis_that_may_have_ended_is_in_no_proof(project, holds, ended):
    assert verdicts(project, holds)[-1] == "proved"
    assert verdicts(project, ended)[-1] == "open"


@pytest.mark.parametrize(
    ("given", "verdict"),
    [
        ("x > 0", "proved"),
        (r"x > 0 \\ x + y = 1", "proved"),
        (r"x > 0 \implies y > 0", "open"),
        (r"x > 0 \quad \text{unless } y = 0", "open"),
        (r"x > 0 \\ \text{or } y > 0", "open"),
        (r"x \approx 2", "open"),
        (r"x > 0 \text{ for some } x", "open"),
        (r"x y > 0, \quad y > 0", "open"),
        ("x > -1", "refuted"),
    ],
)
def test_a_given_formula_is_assumed_only_as_far_as_it_is_read(project, given, verdict):
    assert verdicts(project, f"{REALS}{GIVEN}$${given}$$\n\n$$x^3 > 0$$")[-1] == verdict
