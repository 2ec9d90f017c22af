"""Conditions and context lines that say more, or something else, than their plainest reading."""

import pytest

from verify.claims.options import Options
from verify.search.decide import decide

REALS = r"let x, y \in \mathbb{R}; let a > 0"
FAMILY = r"let x_i \in \mathbb{R} for i = 1..N"
FUNCTION = r"let x, y \in \mathbb{R}; let f : \mathbb{R} \to \mathbb{R}"
CONVEX = r"f((x + y)/2) \le (f(x) + f(y))/2"
CASES = {
    r"let a, b, d, x \in \mathbb{R}": [
        (r"1 + \frac{da}{db} = 1", "open"),
        (r"\frac{da}{db} = 0", "given"),
        (r"\frac{d x^2}{dx} = x", "open"),
        (r"\frac{d x^2}{dx} = 2x", "proved"),
        (r"\frac{d x^2}{dx} = 3x", "refuted"),
        (r"\frac{\mathrm{d} x^2}{\mathrm{d} x} = x", "refuted"),
        (r"\frac{d}{dx} x^2 = x", "refuted"),
    ],
    FAMILY: [
        (r"\sum_{j \ne i}^N x_i x_j = (\sum_k x_k)^2 - \sum_k x_k^2", "open"),
        (r"\sum_{j \ne i}^N x_j = (N - 1) \sum_k x_k", "open"),
        (r"\sum_{j \ne i}^N x_i x_j = x_i (\sum_k x_k) - x_i^2", "proved"),
        (r"\sum_{j \ne i}^N x_i x_j = x_i (\sum_k x_k)", "refuted"),
        (r"\sum_{j \ne i}^N x_j = \sum_k x_k", "refuted"),
        (r"\sum_i x_i = \sum_{k=1}^N x_k, \quad i = 2..N", "open"),
        (r"\sum_i x_i = \sum_{k=1}^N x_k, \quad i = 1..N", "proved"),
        (r"x_i + \sum_j x_j = \sum_k x_k \quad (j \ne i)", "open"),
        (r"\sum_i \sum_j x_i x_j = (\sum_k x_k)^2 \quad (i \ne j)", "open"),
    ],
    REALS: [
        (r"\min_x x^2 = 0 \text{ s.t. } x \ge 1", "open"),
        (r"\min_x x^2 = 1, \quad x \ge 1", "open"),
        (r"\min_x x^2 = 1 \\ x \ge 1", "open open"),
        (r"\max_{x \in [0, 1]} y = y \text{ where } y = x", "open"),
        (r"\min_x y x^2 = 0 \text{ for } y > 0", "proved"),
        (r"\min_x a x^2 = 1, \quad x \in \mathbb{R}", "refuted"),
        (r"x^2 > a^2 \text{ for } x < -a \text{ and } x > a", "open"),
        (r"x \ne 1 \text{ for } x < 1 - a \text{ and } x > 1 + a", "open"),
        (r"x^3 = y^3 \text{ for } x = y \text{ and } x = -y", "open"),
        (r"x^2 = 1 \text{ for } x \in [0, 1] \text{ and } x \in [1, 2]", "open"),
        (r"x \ne 1 \text{ for } 0 < x < \frac12 \text{ and } x > 1", "open"),
        (r"x^2 < a^2 \text{ for } x < a \text{ and } x > -a", "proved"),
        (r"x^2 < a \text{ for } x > -a \text{ and } x < a", "refuted"),
        (r"x^2 > 4 \implies x > 2 \text{ and } x < -2", "given open open"),
        (r"x^2 < 4 \implies x < 1 \text{ and } x > -2", "given refuted proved"),
        (r"xy > 0 \text{ if } x > 0, y > 0 \text{ or } x < 0, y < 0", "open"),
        (r"xy = 0 \implies x = 0 \text{ or } x \ne 0 \text{ and } y = 0", "given open open"),
        (r"x = 0 \lor x = 1 \land y = 1 \implies y = 1", "given given open"),
        (r"xy = 0 \implies x = 0 \text{ or } y = 0", "given proved"),
        (r"xy > 0 \implies (x > 0 \land y > 0) \lor (x < 0 \land y < 0)", "given open"),
        (r"x > 0 \implies xy > 0 \iff y > 0", "given open open open"),
        (r"x^2 \ge 0 \land (x > 1 \lor x < -1)", "proved open"),
        (r"x > 0 \land (y > 0 \lor y < 0) \implies xy \ne 0", "given proved open"),
        (r"x^2 = 1 \text{ for } x = 1 \text{ and for } y = 1", "open"),
        (r"xy > 0 \text{ for } x > 0 \text{ and for } y > 0", "proved"),
        (r"x > 1 \implies x > 0 \text{ and vice versa}", "given open"),
        (r"x \text{ and } y > 0 \implies xy > 0", "given open"),
        (r"xy = 0 \implies x = 0 \\ \lor y = 0", "given proved"),
        (r"x^2 > 1 \implies x > 1 \\ x < -1", "given open open"),
        (r"x^2 \le x \quad \text{in the unit interval}", "open"),
        (r"x^2 \le x \quad \text{by convexity}", "refuted"),
        (r"|a| = a \text{ for all real } a", "open"),
        (r"|a| \ge a \text{ for all real } a", "proved"),
        (r"\prod_{k=1}^2 k \prod_{j=1}^2 j = 8", "open"),
    ],
    REALS + "; assume x > 0, y > 0 or x < 0, y < 0": [("xy > 0", "open open")],
    FUNCTION: [
        (r"f(x) = x^2 \implies f'(x) = 2x", "given open"),
        (r"f(x + 1) = 2 f(x) \text{ where } f(x) = 2^x", "open"),
        (r"f'(x) = 2x, \quad f(x) = x^2", "open open"),
        (r"f(x) = x^2 \\ f'(x) = 2x", "open open"),
        (r"f(x) = 0 \implies f'(x) = 0", "given refuted"),
        (r"f(x) = x^2 \implies f(x) = x", "given refuted"),
        (r"y = x^2 \\ \frac{d}{dx}(xy) = 3x^2", "open open"),
        (r"1\{0 < x, y < 1\} \le 1\{x < 1\}", "proved"),
        (r"1\{0 < x, y < 1\} = 1\{0 < x\} 1\{y < 1\}", "refuted"),
        (r"\begin{cases} 1 & x = y, x = -y \\ 0 & \text{otherwise} \end{cases} \ge 1\{x = y\}", "open"),
    ],
    FUNCTION + "; assume f(-x) = f(x)": [("f(1) = f(-1)", "open"), ("f(x) = 2 f(-x)", "refuted")],
    FUNCTION + " be non-strongly convex": [(CONVEX, "open open")],
    FUNCTION + " be C^1-smooth": [(r"|f'(x) - f'(y)| \le C |x - y|", "open open")],
    FUNCTION + " be L_{max}-smooth": [(r"|f'(x) - f'(y)| \le L_{max} |x - y|", "proved")],
    FUNCTION + r" be convex; let f : \mathbb{R} \to \mathbb{R} be L-smooth": [(CONVEX, "open")],
    FUNCTION + "; assume f(x) = 0 for x = 1": [("f(1) = 0", "open")],
    FUNCTION + "; assume f(x) > 0 for x < -1 and x > 1": [("f(2) > 0", "open open")],
    r"let x \in [0, 1]; let x \in \mathbb{Z}": [("x^2 = x", "open")],
    r"let x, y \in \mathbb{R}; let x \in \mathbb{Z}": [("x^2 = x", "refuted")],
    r"let \sigma^2 > 0; let \sigma > 0": [(r"\sqrt{\sigma^2} = \sigma", "open"), (r"2 \sigma > \sigma", "proved")],
    r"let \sigma^2 > 0": [(r"\sigma^2 > 1", "refuted")],
    REALS + "; let xy > 0": [("x / y > 0", "open"), ("a > 1", "refuted")],
    REALS + r"; define g(a^2) = a^2 + \log a; define h(a^2) = 2 a^2": [("g(1) = 1", "open"), ("h(1) = 2", "proved")],
    "define x_{t+1} = 2 x_t; define x_1 = 1": [("x_t = 2^{t-1}", "open"), ("x_t = 2^t", "refuted")],
}


@pytest.mark.parametrize(
    ("context", "formula", "verdicts"), [(context, *case) for context, cases in CASES.items() for case in cases]
)
def test_a_formula(display, context, formula, verdicts):
    assert [decide(each, {}, Options(examples=10)).verdict for each in display(formula, context)] == verdicts.split()
