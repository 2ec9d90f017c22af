"""Two things that must not be read as one, and things that must not be held while another moves."""

import pytest

from verify.claims.options import Options
from verify.search.decide import decide

STEPS = r"let w, b \in \mathbb{R}; let t \in \mathbb{N}; define h_{t+1} = w h_t + b"
GAINS = r"let t \in \mathbb{N}; let a_t \in \mathbb{R} for t \in \mathbb{N}; define h_{t+1} = a_t h_t"
RANDOM = r"let X, Y \in \mathbb{R} be random"
FUNCTION = r"let x, y, w \in \mathbb{R}; let f : \mathbb{R} \to \mathbb{R}"
MIDPOINT = r"f((x + y)/2) \le (f(x) + f(y))/2 \quad \text{(by convexity)}"
CASES = {
    r"let p be a density; let z, u_0 \in \mathbb{R}; let x_i \in \mathbb{R} for i = 1..n": [
        (r"p(x'_{1:n}) = p(x_{1:n})", "open"),
        (r"p(x_{1:n}') = p(x_{1:n})", "open"),
        (r"p(x_1', \dots, x_n') = p(x_1, \dots, x_n)", "open"),
        (r"p(x_1', \dots, x_n) = p(x_1, \dots, x_n)", "open"),
        (r"p(x_1', \dots, x_n') = p(x'_{1:n})", "proved"),
        (r"p(X_{1:n} = a_1) = p(X_{1:n} = a_2)", "open"),
        (r"p(X_{1:n} = a + 1) = p(X_{1:n} = a)", "open"),
        (r"p(X_1 = a_2, \dots, X_n = a_n) = p(X_1 = a_1, \dots, X_n = a_n)", "open"),
        (r"p(X_1 = a_1, \dots, X_n = a_n) = p(X_{1:n} = a_{1:n})", "proved"),
        (r"\sum_{i=1}^n p(X_{1:T} = x_i) = n p(X_{1:T} = x_1)", "open"),
        (r"p(u_{0:T}) = p(u_{1:T} \mid u_0) p(u_0)", "proved"),
        (r"\sum_{x_{1:n}} p(x_{1:n}, z) = p(z)", "proved"),
        (r"p(s' = 1 \mid s = 0) = p(s = 1 \mid s' = 0)", "open"),
        (r"p(s' = 1 \mid s = 0) p(s = 0) = p(s = 0, s' = 1)", "proved"),
    ],
    "let p, q be distributions of x, z": [
        ("p(x' = 1) = p(x = 1)", "open"),
        ("p(x_1 = 1) = p(x_2 = 1)", "open"),
        ("p(x = 1) = p(x = 0)", "refuted"),
        (r"E_q[\log p(x, z) - \log q(z \mid x)] \le \log p(x)", "open"),
        (r"KL(q \| p) = \sum_z q(z) \log \frac{q(z)}{p(z)}", "open"),
        (r"E_q[\log q(z)] = \sum_z q(z) \log q(z)", "proved"),
        (r"H(q) = \sum_z \sum_x q(x, z) \log q(x, z)", "refuted"),
        (r"p(x, z) = p(x) p(z) \quad \text{(by independence)}", "open"),
    ],
    r"let p be a density; let x, m \in \mathbb{R}; define p(x \mid m) = \exp(-(x - m)^2)": [
        (r"\log p(x \mid m) = -(x - m)^2", "proved"),
    ],
    r"let g : \mathbb{R} \times \mathbb{R} \to \mathbb{R}; let x, y \in \mathbb{R}": [
        (r"g(x \mid y) = g(x, y)", "open"),
        (r"g(x \mid y) + g(x \mid y) = 2 g(x; y)", "proved"),
    ],
    STEPS: [
        (r"\int_0^1 h_1 \, dw = h_1", "open"),
        (r"\int_0^1 h_1 \, dh_0 = h_1", "open"),
        (r"\sum_{b=1}^2 h_1 = 2 h_1", "open"),
        (r"\left. \frac{d h_2}{d b} \right|_{w=0} = 1", "open"),
        (r"\sum_{t=0}^1 h_t = (1 + w) h_0 + b", "proved"),
        (r"\int_0^1 h_1 \, du = h_1", "proved"),
        (r"\frac{\partial h_t}{\partial h_{t+1}} = 1/w", "open"),
        (r"\frac{\partial h_{t+1}}{\partial h_t} = 1/w", "refuted"),
    ],
    GAINS + "; define h_0 = a_0": [(r"\frac{d h_1}{d a_0} = a_0", "open"), (r"\frac{d h_1}{d a_0} = 2 a_0", "open")],
    GAINS + "; define h_0 = 3": [(r"\frac{d h_1}{d a_0} = 3", "proved")],
    FUNCTION + "; assume y = w^2": [(r"(y)|_{w=0} = y", "open"), (r"(x y)|_{x=1} = y", "proved")],
    FUNCTION + "; assume f(x) = w x for all x": [
        (r"\int_0^1 f(1) \, dw = w", "open"),
        (r"1 + \frac{\partial}{\partial w} (2 f(y)) = 1", "open"),
        (r"\frac{d}{dy} (2 f(y)) = 2 f'(y)", "proved"),
    ],
    "let x > 0": [
        (r"|x| = x, \quad x \in \mathbb{R}", "open"),
        (r"|x| \ge x \quad (x \in \mathbb{R})", "proved"),
        (r"|x| = x \text{ where } x \in \mathbb{R}", "proved"),
    ],
    "let x > 0; let a > 0": [
        (r"|x| = x, \quad x \in [-1, 1]", "open"),
        (r"|x| = x, \quad -a \le x \le a", "open"),
        (r"|x| = x \quad (|x| \le 1)", "open"),
        (r"|x| = x, \quad x \in \{-1, 1\}", "open"),
        (r"x^2 \le |x|, \quad x \in [-1, 1]", "proved"),
        (r"x^2 \le x, \quad x \le 1", "proved"),
        (r"x^2 \ge a^2, \quad x \ge a", "proved"),
        (r"x^2 \le x, \quad x \in (0, 2)", "refuted"),
        (r"(x - a)^2 = x^2 - a^2 \quad \text{(mean squared error)}", "refuted"),
        (r"(x - a)^2 = x^2 - a^2 \quad \text{(a common error)}", "open"),
    ],
    r"let x > 0; let b \in \{0, 1\}; let v \in [0, 1]^n": [
        (r"|x| = x, \quad x \in (-\infty, 1]", "open"),
        (r"|x| = x, \quad x \in \mathbb{R} \setminus \{0\}", "open"),
        (r"|x| = x, \quad -\infty < x < \infty", "open"),
        (r"b^2 = b, \quad b \in [0, 1]", "open"),
        (r"b^2 = b, \quad b \in \{-1, 1\}", "open"),
        (r"b^2 = 1, \quad b \in \{0, 1\}", "refuted"),
        (r"\sum_i v_i \ge 0, \quad v \in [-1, 1]^n", "open"),
        (r"\sum_i v_i \ge 0, \quad v \in [0, 1]^n", "proved"),
    ],
    FUNCTION + r"; let X \in \mathbb{R} be random; assume f(x) \le 1": [
        (r"E[f(X)] \le 1", "open"),
        (r"f(x) + f(x) \le 1", "refuted"),
    ],
    r"let g : \mathbb{R} \times \mathbb{R} \to \mathbb{R}; let x, y \in \mathbb{R}; assume g(x, y) \ge 0": [
        (r"\sum_{k=1}^2 g(k, y) \ge 0", "open"),
        (r"g(x, y) + x^2 \ge 1", "refuted"),
    ],
    r"let n \in \mathbb{N}": [
        (r"|n| = n, \quad n \in \mathbb{Z}", "open"),
        (r"|n| = n, \quad -1 \le n \le 1", "open"),
        (r"|n| = n, \quad n > -1", "proved"),
    ],
    r"let p be a density; let x \in \mathbb{R}; let c > 0; define p(x \mid c) = \mathrm{Exp}(c)": [
        (r"p(x \mid c) = c e^{-c x}, \quad x > 0", "proved"),
        (r"p(x \mid c) = e^c", "refuted"),
    ],
    r"let p be a density; let w < 0; define p(y = 1 \mid w) = \exp(w)": [(r"p(y = 1 \mid w) = e^w", "proved")],
    r"let p be a density; let v \in \mathbb{R}^n; let x_i \in \mathbb{R} for i = 1..n": [
        (r"p(\mathbf{x}_{1:n}) = p(x_{1:n})", "open"),
        (r"p(\mathbf{x}_{1:n}) = p(\mathbf{x}_1, \dots, \mathbf{x}_n)", "proved"),
        (r"p(x^{(1:n)}) = p(x_{1:n})", "open"),
        (r"p(\mathbf{u} = 1) = p(u = 1)", "open"),
        (r"p^*(x_1) = p_*(x_1)", "open"),
        (r"\sum_{i \in \mathbf{S}} x_i = \sum_{i \in S} x_i", "open"),
        (r"|||v||| = \|v\|", "open"),
        (r"\big| \|v\| - \|v\| \big| = 0", "proved"),
    ],
    FUNCTION + r"; assume y = w^2; define c = (y)|_{w=0}; define b = (x y)|_{x=1}; define G(w) = y + w": [
        ("c = y", "open"),
        ("b = y", "proved"),
        ("G(0) = y", "open"),
        ("G(w) = y + w", "proved"),
        (r"\nabla_u f(x) = \nabla_v f(x)", "open"),
        (r"\nabla_u f(x) = f'(x)", "proved"),
    ],
    FUNCTION + r"; assume y = w^2; assume x = \int_0^1 y \, dw": [("x = y", "open")],
    FUNCTION + r"; assume y = w^2; assume x = \int_0^1 y \, du": [("x = y", "proved")],
    FUNCTION + "; assume f(1) = w": [(r"\int_0^1 f(1) \, dw = w", "open"), (r"\int_0^1 f(1) \, dy = w", "proved")],
    FUNCTION + "; assume w x = f(x) for all x > 0": [(r"\int_0^1 f(1) \, dw = w", "open")],
    FUNCTION + "; assume y - w = 0; define G(w) = y": [(r"\sum_{w=1}^2 y = 2 y", "open"), ("G(0) = y", "open")],
    FUNCTION + "; assume w x = y; define g(x) = w x - y": [("g(0) = -y", "proved")],
    FUNCTION + r"; assume y = w^2; assume x = \frac{d}{dw} (y + w)": [("x = 1", "open")],
    FUNCTION + "; define g(x) = w x^2 + y x": [(r"2 w x + y = 0 \text{ if } \frac{d}{dx} g(x) = 0", "proved")],
    FUNCTION + "; assume w x + y = 0; define g(x) = w x + y": [("g(0) = y", "proved")],
    r"let w \in \mathbb{R}; define f(x) = (x - w)^2; let y minimize f": [(r"\int_0^1 y \, dw = y", "open")],
    RANDOM: [
        (r"E[XY] = E[X] E[Y] \quad \text{(by independence)}", "open"),
        (r"E[XY] \overset{\text{indep}}{=} E[X] E[Y]", "open"),
        (r"E[X + Y] = E[X] - E[Y] \quad \text{(by linearity)}", "refuted"),
    ],
    RANDOM + "; assume X, Y are independent": [(r"E[XY] = E[X] + E[Y] \quad \text{(by independence)}", "refuted")],
    FUNCTION: [(MIDPOINT, "open")],
    FUNCTION + " be concave": [(MIDPOINT, "refuted")],
    r"let A \in \mathbb{R}^{n \times n}": [(r"A^T = A \quad \text{(by symmetry)}", "open")],
}


@pytest.mark.parametrize(
    ("context", "formula", "verdict"), [(context, *case) for context, cases in CASES.items() for case in cases]
)
def test_a_formula(display, context, formula, verdict):
    assert [decide(each, {}, Options(examples=10)).verdict for each in display(formula, context)] == [verdict]
