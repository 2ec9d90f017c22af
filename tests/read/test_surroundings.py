"""What stands around a statement may excuse it, and gives no proof a hypothesis that its author did not mean."""

import pytest

from tests.read.deciding import results_of

REALS = "<!-- verify: let a, b, x, y, z \\in \\mathbb{R} -->\n\n"
GIVEN = "<!-- verify: given -->\n\n"
CONVEX = r"$$f(y) \ge f(x) + \nabla f(x)^\top (y - x)$$"
CUBE = "$$|a|^3 = a^3$$"
ON_POSITIVES = "Let $g(x) = x^3$ for $x > 0$."
SYMMETRIC = r"$$A^\top + A = 2A$$"
ALL_POSITIVE = r"$$\sum_{i=1}^n |a_i| = \sum_{i=1}^n a_i$$"
SMOOTH = r"$$f(y) \le f(x) + \nabla f(x)^\top (y - x) + \frac{L}{2} \|y - x\|^2$$"
ON_UNIT = "Let $g(x) = x^3$ on $[0, 1]$."
SIGNATURE = r"Let $g : [0, 1] \to \mathbb{R}$ be given by $g(x) = x^3$."
OR_ZERO = r"Let $f(x) = 2x$ for $0 \le x \le 1$ and $0$ otherwise."
UP_TO_N = r"Let $a_i > 0$ for $i = 1, \dots, n$."
DECLARED = {
    r"At equilibrium, $$ax = by$$": "open",
    r"Substituting $2y$ for $x$, $$x^2 = 4y^2$$": "open",
    r"Substituting $2y$ for $x$, $$(2y + 1)^2 = 4y^2 + 1$$": "refuted",
    r"Substituting (3) into (4), $$x^2 = 4y^2$$": "open",
    r"$$|x| = x \text{ if } x \ge 0, \quad (x+1)^2 = x^2 + 1$$": "open",
    r"$$|x| = x \text{ if } x \ge 0, \quad y^2 < 0$$": "open",
    r"$$x^2 + ax + b > 0 \text{ if } b > 0, \quad a^2 < 4b$$": "proved",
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
    r"Consider the equation $$x^2 - 3x + 2 = 0$$": "open",
    r"The circle is given by $$x^2 + y^2 = 1$$": "open",
    r"The square is given by $$(x + y)^2 = x^2 + y^2$$": "refuted",
    r"Find all $x$ with $$x^2 = 4$$": "open",
    r"A common mistake is to write $$(x+y)^2 = x^2+y^2$$": "open",
    r"$$(x+y)^2 = x^2+y^2$$ is false in general.": "open",
    r"$$(x+y)^2 = x^2+y^2$$ holds only if the product is zero.": "open",
    r"If $x > 0$, $$(x+y)^2 = x^2+y^2$$ is positive.": "refuted",
    r"$$x^2 = y \text{ (by definition)}$$": "open",
    r"By definition, $$x^2 = y$$": "open",
    r"$$x^2 = y \quad \text{by (3)} \\ = y + 1$$": "open refuted",
    r"$$(x+y)^2 = x^2 + y^2 \text{ (by definition)}$$": "refuted",
    r"$$x + 2x = 2x + x \quad (= 3x)$$": "proved proved",
    r"$$x + 2x = x \quad (= 4x)$$": "refuted open",
    r"$$x + 2x (= 3x)$$": "proved",
    r"$$x^2 = x x \quad (\ge 0) \\ = x^2$$": "proved proved proved",
    r"$$|x| = x \quad \text{if } x \ge 0$$ and otherwise $$= -x$$": "proved open",
    r"$$|x| = x \quad \text{if } x \ge 0$$ and if it is negative $$\ge 0$$": "proved open",
    r"If $x \ge 0$, $$|x| = x$$ and if $x < 0$, $$= -x$$": "proved open",
    r"$$|x| = x \quad \text{if } x \ge 0$$ which gives $$\ge 0$$": "proved proved",
    r"$$|x| = x \quad \text{if } x \ge 0$$ and if we expand $$= -x$$": "proved refuted",
    r"$$xy < 1 \quad \text{for } 0 < x, y < 1$$": "proved",
    r"$$xy < 1/2 \quad (0 < x, y < 1)$$": "refuted",
    r"$$x^2 \le x, \quad 0 \le x, y \le 1$$": "proved",
    r"Let $0 < x, y < 1$. $$x^2 < x$$": "proved",
    r"$$xy < a^2 \quad \text{for } 0 < x, y < a$$": "open",
    r"$$xy \le a^2 \quad (0 \le x, y \le a)$$": "open",
    r"$$2xy \le a^2 \quad (0 \le x, y \le a)$$": "refuted",
    r"$$xy < 1 \quad \text{for } 1 > x, y > 0$$": "proved",
    r"$$x = 0 \quad \text{for } 0 \le x, y \le 0$$": "open",
    r"Let $0 < x, y < a$. $$xy < a^2$$": "open",
    "<!-- verify: assume 0 < x, y < a -->\n\n$$xy < a^2$$": "open",
    r"$$xy < 1 \quad \text{for } x > 0, y < 1$$": "refuted",
    "<!-- verify: assume 0 < x, y < 1 -->\n\n$$xy < 1$$": "proved",
    "<!-- verify: assume x > 0 or y > 0 and z > 0 -->\n\n$$z^3 > 0$$": "open open",
    "<!-- verify: assume x > 0 if y > 0 and z > 0 if y < 0 -->\n\n$$x^3 > 0 \\text{ if } y > 1$$": "open open",
    "<!-- verify: assume x > 0 and y > 0 if z > 0 -->\n\n$$x^3 > 0$$": "open",
    "<!-- verify: define g(x, y) = x for x \\in \\mathbb{R} for y > 0 -->\n\n$$g(1, -1) = 1$$": "open",
    r"$$|x| = x \quad (x \ge 0), \qquad |x| = -x \quad (x < 0)$$": "proved proved",
    r"$$|x| = x \quad (x \ge 0), \qquad |x| = 5x \quad (x \le 0)$$": "proved refuted",
    r"$$|x| = x, \quad x \ge 0; \qquad |x| = 5x, \quad x \le 0$$": "proved refuted",
    r"$$|x| = x \text{ if } x \ge 0, \qquad |x| = 5x \quad (x \le 0)$$": "proved refuted",
    r"$$|x| = x \text{ for } x \ge 0, \qquad |x| = 5x \text{ when } x \le 0$$": "proved refuted",
    r"$$\text{if } x \ge 0: |x| = x, \quad \text{if } x \le 0: |x| = 5x$$": "proved refuted",
    r"$$|xy| = xy \quad (x \ge 0), \qquad |y| = y \quad (y \ge 0)$$": "open proved",
    r"$$x^2 = y^2 \text{ if } x > 0, x + y = 0 \text{ and } x < 1$$": "proved",
    r"$$x^2 \ge 5x \text{ for } x \le 0 \text{ and for } x \ge 0$$": "open",
    r"$$x^2 \ge 1 \text{ for } x \le -1 \text{ and } x \ge 1$$": "open",
    r"$$x^2 \le 1 \text{ for } x \le 1 \text{ and } x \ge -1$$": "proved",
    r"$$x^2 = 1 \text{ for } x = 1, x = -1$$": "open",
    r"$$|x| = x \text{ if } x \ge 0 \text{ and } 5x \text{ if } x \le 0$$": "open",
    r"We have $$x^2 = 5x$$ for $x \le 0$ and for $x \ge 0$.": "open",
    r"We restrict to the case $$x + y = 1$$": "open",
    r"Given $$x + y = 1$$ find the maximum.": "open",
    r"The fixed points satisfy $$x^2 = x$$": "open",
    r"For which values is $$x^2 > x$$ true?": "open",
    r"There is an $x$ with $$x^2 = 2$$": "open",
    r"Equality holds iff $$x = y$$": "open",
    r"Suppose for contradiction that $$x^2 < 0$$": "open",
    r"Choose $x$ so that $$2x = y + 1$$": "open",
    r"We expand, so that $$(x + y)^2 = x^2 + y^2$$": "refuted",
    r"For $x$ large enough, $$x^2 > 100x$$": "open",
    r"$$x^2 > 100x$$ for sufficiently large $x$.": "open",
    r"For every $x$, $$x^2 > 100x$$": "refuted",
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
    (f"{OR_ZERO} $$\\int_0^1 x f(x) dx = 2/3$$", f"{OR_ZERO} $$\\int_0^2 x f(x) dx = 16/3$$"),
    (f"Let $a_i > 0$, $i = 1, \\dots, n$. {ALL_POSITIVE}", f"Let $a_i > 0$, $i = 2, \\dots, n$. {ALL_POSITIVE}"),
    (f"Let $a_i > 0, i = 1, \\dots, n$. {ALL_POSITIVE}", f"Let $a_i > 0, i = 1, \\dots, n - 1$. {ALL_POSITIVE}"),
    (f"{UP_TO_N} $$|a_i|^3 = a_i^3$$", f"{UP_TO_N} $$|a_{{n+1}}|^3 = a_{{n+1}}^3$$"),
    (f"{UP_TO_N} {ALL_POSITIVE}", f"{UP_TO_N} {ALL_POSITIVE.replace('i=1', 'i=0')}"),
    (f"Let $a > 0$. Replace $x$ by $a + b$. {CUBE}", f"Let $a > 0$. Replace $a$ by $-a$. {CUBE}"),
    (f"Let $a > 0$. Replace $a$ by $2a$. {CUBE}", f"Let $a > 0$. Swap $a$ and $b$. {CUBE}"),
    (f"{SIGNATURE} $$g(p) = p^3$$", f"{SIGNATURE} $$g(-1) = -1$$"),
    (f"{SIGNATURE} $$\\int_0^1 g(t) dt = 1/4$$", f"{SIGNATURE} $$\\int_0^2 g(t) dt = 4$$"),
    (r"Let $g(x) = x^3$ for $x \in S$. $$g(y) + 1 = y^3 + 1$$", r"Let $g(x) = x^3$ for $x \in S$. $$g(-1) = -1$$"),
    (f"{ON_POSITIVES} $$2g(x) = 2x^3$$", r"Let $g(x) = x^3$ for $x > 0$ and $0$ otherwise. $$2g(x) = 2x^3$$"),
    (f"Let $a_i > 0$ for $i \\le n$. {ALL_POSITIVE}", f"Let $a_i > 0$ for $i \\le m$. {ALL_POSITIVE}"),
    (f"For $i \\ge 1$, let $a_i > 0$. {ALL_POSITIVE}", f"For $i \\ge 2$, let $a_i > 0$. {ALL_POSITIVE}"),
    (f"Let $a_i > 0$ for $i = 1, 2, \\dots$. {ALL_POSITIVE}", f"Let $a_i > 0$ for $i = 1, 2$. {ALL_POSITIVE}"),
    (rf"Let $a \ge 0$ and $a \le 1$. {CUBE}", rf"We treat the cases $a \ge 0$ and $a \le 0$. In both, {CUBE}"),
    (f"Take a real symmetric matrix $A$. {SYMMETRIC}", f"Take a skew-symmetric matrix $A$. {SYMMETRIC}"),
    (f"Let $A$ be symmetric. {SYMMETRIC}", f"Let $A$ be symmetric up to rounding. {SYMMETRIC}"),
    (f"Each of $A$ and $B$ is symmetric. {SYMMETRIC}", f"The square of $A$ is symmetric. {SYMMETRIC}"),
    (f"Take a twice-differentiable convex function $f$. {CONVEX}", f"Take a weakly convex function $f$. {CONVEX}"),
    (f"The function $f$ is convex. {CONVEX}", f"The domain of $f$ is convex. {CONVEX}"),
    (f"The gradient of $f$ is $L$-Lipschitz. {SMOOTH}", f"The conjugate of $f$ is $L$-smooth. {SMOOTH}"),
    (f"There exist $a_i > 0$. {ALL_POSITIVE}", f"There exists $j$ with $a_j > 0$. {ALL_POSITIVE}"),
    (f"For each $i$, $a_i > 0$. {ALL_POSITIVE}", f"For some $i$, $a_i > 0$. {ALL_POSITIVE}"),
    (f"Each $a_i > 0$. {ALL_POSITIVE}", f"At least one $a_i > 0$. {ALL_POSITIVE}"),
    (f"Consider the points with $a > 0$. {CUBE}", f"The set of points with $a > 0$ is open. {CUBE}"),
    (f"We know $a > 0$. {CUBE}", f"We cannot conclude $a > 0$. {CUBE}"),
    ("$$u = x^2$$ So $$2u = 2x^2$$", r"$$u = x^2 \text{ if } x > 0$$ So $$2u = 2x^2$$"),
    (r"$$\Omega(w) - \Omega(w) = 0$$", r"$$\Omega(n) - \Omega(n) = 0$$"),
    (r"$$\Theta(x) - \Theta(x) = 0$$", r"$$\Theta(n \log n) - \Theta(n \log n) = 0$$"),
    (r"$$n f(1) - n f(1) = 0$$", r"$$nO(1) - nO(1) = 0$$"),
    (r"$$a \times (b + c) = ab + ac$$", r"$$a \times (b \times c) = (a \times b) \times c$$"),
    (r"The product: $$a \times b = b \times a$$", r"The cross product: $$a \times b = b \times a$$"),
    ("$$a * b = a b$$", "$$f * g = f g$$"),
    (r"Let $z \in \mathbb{C}$. $$(z + 1)^2 = z^2 + 2z + 1$$", r"Let $z \in \mathbb{C}$. $$|z|^2 = z^2$$"),
    ("Let $z$ be a real number. $$|z|^2 = z^2$$", "Let $z$ be a complex number. $$|z|^2 = z^2$$"),
    ("Let $a, b$ be numbers. $$ab = ba$$", "Let $a, b$ be elements of a group. $$ab = ba$$"),
    (f"Let $a > 0$. If $b = -1$, then {CUBE}", f"Let $a > 0$. If $a = -1$, then {CUBE}"),
    (f"{ON_POSITIVES} $$g(2) = 8$$", f"{ON_POSITIVES} $$g(-1) = -1$$"),
    (f"{ON_POSITIVES} $$g'(x) = 3x^2$$", f"{ON_POSITIVES} $$g(x) + g(-x) = 0$$"),
    (f"{ON_POSITIVES} Let $y > 0$. $$g(2xy) = 8x^3y^3$$", f"{ON_POSITIVES} $$g(2xy) = 8x^3y^3$$"),
    (f"{ON_POSITIVES} Let $u = g(x)$. $$2u = 2x^3$$", f"{ON_POSITIVES} Let $u = g(-x)$. $$2u = -2x^3$$"),
    (r"For $x \in \mathbb{R}$, let $g(x) = x^3$. $$g(2) = 8$$", r"For $x \in [0, 1]$, let $g(x) = x^3$. $$g(2) = 8$$"),
    (f"{ON_UNIT} $$g(1 - x) = (1 - x)^3$$", f"{ON_UNIT} $$g(2x) = 8x^3$$"),
    (rf"{ON_UNIT} $$g(\frac{{1}}{{2}}) = 1/8$$", f"{ON_UNIT} $$g(3/2) = 27/8$$"),
    (
        rf"{ON_UNIT} Let $a, b, t \in [0, 1]$. $$g(ta + (1-t)b) = (ta + (1-t)b)^3$$",
        rf"{ON_UNIT} Let $a, b, t \in [0, 1]$. $$g(ta + b) = (ta + b)^3$$",
    ),
    (rf"{ON_POSITIVES} $$\int_0^1 g(x) dx = 1/4$$", rf"{ON_POSITIVES} $$\int_{{-1}}^1 g(x) dx = 0$$"),
    (
        rf"{ON_POSITIVES} $$2g(x) = 2x^3 \text{{ for }} x > 1$$",
        rf"{ON_POSITIVES} $$2g(x) = 2x^3 \text{{ for }} x < 0$$",
    ),
    (f"{ON_POSITIVES} $$2g(x) = 2x^3$$", f"{ON_POSITIVES} For all real $x$, $$2g(x) = 2x^3$$"),
    ("Let $g(x) = x^3$ for positive $x$. $$g(1) = 1$$", "Let $g(x) = x^3$ for positive $x$. $$g(0) = 0$$"),
    (f"We show that for \nall $a > 0$, {CUBE}", f"It is not \ntrue that $a > 0$. {CUBE}"),
    ("Let $$g(x) = x^3$$ for $x > 1$. $$g(2) = 8$$", "Let $$g(x) = x^3$$ for $x > 3$. $$g(2) = 8$$"),
    (f"Let $a > 0$. (a) Show it. (b) Show {CUBE}", f"(a) Let $a > 0$. Show it. (b) Show {CUBE}"),
    (f"**Part 1.** Let $a > 0$. Then {CUBE}", f"**Part 1.** Let $a > 0$. Show it.\n\n**Part 2.** {CUBE}"),
    (f"1. Let $a > 0$.\n2. Let $b > 0$.\n\nThen {CUBE}", f"1. Let $a > 0$. Show it.\n2. Show {CUBE}"),
    (f"(a) Let $a > 0$. Show that\n\n{CUBE}", f"(a) Let $a > 0$.\n\n$$|a| = a$$\n\n(b) Now\n\n{CUBE}"),
    (f"1. Let $a > 0$. Then $|a| = a$.\n2. Hence {CUBE}", f"- Let $a > 0$. Then $|a| = a$.\n- We get {CUBE}"),
    (f"1. Let $a > 0$.\n   - Show it.\n   - Show {CUBE}", f"1. Let $a > 0$.\n   - Show it.\n2. Show {CUBE}"),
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
    (f"We have {CUBE} whenever $a > 1$.", f"We have {CUBE} and this is useful when $a > 1$."),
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


def verdicts(project, text, name="a.md"):
    return [
        "suspect" if each.suspect else each.verdict
        for each in results_of(project.write(name, text + "\n"))
        if each.expect != "open"
    ]


@pytest.mark.parametrize("text", DECLARED)
def test_in_declared_symbols(project, text):
    assert " ".join(verdicts(project, REALS + text)) == DECLARED[text]


@pytest.mark.parametrize(("holds", "ended"), INFERRED)
def test_a_hypothesis_that_may_have_ended_is_in_no_proof(project, holds, ended):
    assert verdicts(project, holds)[-1] == "proved"
    assert verdicts(project, ended)[-1] == "open"


def test_an_item_in_latex_supposes_for_itself(project):
    parts = (
        r"\begin{exercise} %s \begin{enumerate} \item %s Show it. \item Show " + CUBE + r"\end{enumerate}\end{exercise}"
    )
    assert verdicts(project, parts % ("Let $a > 0$.", ""), "a.tex")[-1] == "proved"
    assert verdicts(project, parts % ("", "Let $a > 0$."), "a.tex")[-1] == "open"


@pytest.mark.parametrize("bullet", ["- ", "#. "])
def test_an_item_in_rst_supposes_for_itself(project, bullet):
    indent, positive = " " * len(bullet), "Let :math:`a > 0`."
    parts = f"%s\n\n{bullet}%s Show it.\n{bullet}%s Show\n\n{indent}.. math:: |a|^3 = a^3"
    assert verdicts(project, parts % (positive, "Go on.", "Go on."), "a.rst")[-1] == "proved"
    assert verdicts(project, parts % ("", "Go on.", positive), "a.rst")[-1] == "proved"
    assert verdicts(project, parts % ("", positive, "Go on."), "a.rst")[-1] == "open"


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


@pytest.mark.parametrize(
    ("lines", "formula", "found"),
    [
        (r"let n \in \mathbb{N}; let n \ge 1", r"n^2 \ge 3n - 2", "proved"),
        (r"let n \ge 1; let n \in \mathbb{N}", r"n^3 > 0", "proved"),
        (r"let x \in \mathbb{R}^n; let x \ne 0", r"\|x\|_1 = \|x\|_2", "refuted"),
        (r"let X \sim N(0, 1), Y \sim N(1, 1) be independent", "E[XY] = 0", "proved"),
        (r"let X \sim N(0, 1), Y \sim N(1, 1)", "E[XY] = 0", "refuted"),
        (r"let f : \mathbb{R} \to \mathbb{R}; let z \in \mathbb{R} minimize f", r"f(z) \le f(5)", "proved"),
        (r"let f : \mathbb{R} \to \mathbb{R}; let z \in (0, 1) minimize f", r"f(z) \le f(5)", "open open"),
        (r"let f : \mathbb{R} \to \mathbb{R} be constant", "f(0) = f(1)", "open open"),
        (r"let x \in \mathbb{R}; given x > 0", "x = x + 1", "open open"),
    ],
)
def test_no_part_of_a_context_line_is_dropped(project, lines, formula, found):
    assert " ".join(verdicts(project, f"<!-- verify: {lines} -->\n\n$${formula}$$")) == found


def test_a_bound_declares_its_name_anew_after_a_formula(project):
    text = "<!-- verify: let x \\in \\mathbb{R}^n -->\n\n$$x = x$$\n\n<!-- verify: let x > 0 -->\n\n$$x^3 > 0$$"
    assert verdicts(project, text) == ["proved", "proved"]
