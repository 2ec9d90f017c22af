"""What each kind of evidence lets be proved, beside a neighbour that it must not."""

import pytest

from tests.read.deciding import results_of
from verify.read import read_document
from verify.read.document import inferred_context
from verify.run.graph import Graph

CONVEX = r"$$f(y) \ge f(x) + \nabla f(x)^\top (y - x)$$"
GRADIENT = r"$$\nabla_w (w^\top A w) = 2 A w$$"
SLOPE = r"$$\frac{d}{dw} (w^2 - 2 a w) = 2 w - 2 a.$$"
LIPSCHITZ = r"\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|"
UPPER = r"$$f(v) \le f(u) + \nabla f(u)^\top (v - u) + \frac{L}{2} \|v - u\|^2$$"
PRODUCT = r"Let $p_t = \prod_{i=1}^t a_i$. "
WEIGHTED = r"$$\sum_{j=1}^q w_j (c + x_j) = c + \sum_{j=1}^q w_j x_j$$"
LOSS = r"Let $p_j = u_j^2$ and $c(\mathbf{y}, \mathbf{p}) = \sum_{j=1}^q y_j p_j$. "
LEAKY = r"$$u_t = c u_{t-1} + \mathbf{h}_{t, t-1}$$ and so "
AVERAGE = r"$$v_t = c v_{t-1} + g_t,$$ where $c > 0$."
SLOPE_BOUND = r"$$\|\nabla f(x)\|^2 \le 2 L (f(x) - "
LEMMA = r"\begin{{lemma}} {} \end{{lemma}} \begin{{proof}} \[ {} \] \end{{proof}}"
# The verdict of the last link. "-" is any that neither proves nor flags it.
MARKDOWN = [
    (r"$$(A B)^\top = B^\top A^\top$$", "proved"),
    (r"$$A B = B A$$", "not proved"),
    (r"$$(a + b)^2 = a^2 + 2 a b + b^2$$", "proved"),
    (r"$$\|u\|_2^2 \|v\|^2_2 = (u^\top v)^2$$", "not proved"),
    (r"$$\sum_{i=1}^N -w_i \mathbf{x}_i = -\sum_{i=1}^N w_i \mathbf{x}_i$$", "proved"),
    (r"$$w^\top x = \sum_{j=1}^d w_j x_j$$", "proved"),
    (r"$$\sum_{i=1}^N (x_i - \bar{x}) = 0$$", "proved"),
    (r"$$\sum_{i=1}^N x_{\sigma(i)} = N x_{\sigma(i)}$$", "-"),
    (r"$$g(a + b) = g(a) + g(b)$$", "-"),
    (r"$$c (a + b) = c a + c b$$", "proved"),
    (r"$$loss(a + b) = loss(a + b) + 0$$", "-"),
    (r"$$\frac{\partial u}{\partial x} = \frac{\partial u}{\partial y} \frac{\partial y}{\partial x}$$", "-"),
    (r"Let $u = \int_0^x g(s) \, ds$. $$\frac{\partial}{\partial x} (x u) = u$$", "-"),
    (r"$$h(x) = x_1^2 + x_2^2$$ so $$h(a) - h(b) = 0$$", "-"),
    (r"$$J(w, b) = (w x + b)^2$$ so $$\frac{\partial J}{\partial b} = 2 (w x + b)$$", "proved"),
    (r"$$J(w, b) = (w x + b)^2$$ so $$\frac{\partial J}{\partial b} = 2 (w x - b)$$", "suspect"),
    (r"$$2 s = 2 a + 2 b,$$ where $s = a + b$.", "proved"),
    (r"$$v_t = \beta v_{t-1} + g_t = \beta^2 v_{t-2} + \beta g_{t-1} + g_t$$", "proved"),
    (r"$$v_t = \beta v_{t-1} + g_t = \beta v_{t-2} + \beta g_{t-1} + g_t$$", "suspect"),
    (f"Let $f$ be convex. {CONVEX}", "proved"),
    (f"Let $f$ be a smooth function that is not necessarily convex. {CONVEX}", "-"),
    (f"Here $f$ is convex on a ball. {CONVEX}", "-"),
    (f"We show that $f$ is convex. {CONVEX}", "-"),
    (f"# One\n\nLet $f$ be convex.\n\n# Two\n\n{CONVEX}", "-"),
    (f"Take a symmetric matrix $A$. {GRADIENT}", "proved"),
    (f"If $A$ is symmetric, less work is needed. In general, {GRADIENT}", "not proved"),
    (r"设 $a > 1$。$$a^2 > a$$", "proved"),
    (r"We cannot assume that nothing fails for $b$, and not $a > 1$. $$a^2 > a$$", "not proved"),
    (r"$$2 a + b = c$$ and hence $$4 a = 2 c - 2 b$$", "proved"),
    (r"$$2 a + b = c$$ and hence $$4 a = 2 c + 2 b$$", "suspect"),
    (r"Put $u = (u_1, \dots, u_n)$. $$u^\top u + 0 = \|u\|^2 = (u^\top u)^3 + u^\top u - 7$$", "suspect"),
    (r"$$O(h) - O(h) = 0$$", "-"),
    (r"We want to show $$2 a + b = c$$ or equally $$4 a = 2 c - 2 b$$", "-"),
    (r"We need $a > 1$, that is $$a > 1$$", "-"),
    (r"Let $A, B \in \mathbb{R}^{m \times n}$. $$(A B)^\top = B^\top A^\top$$", "suspect"),
    (r"$$p(x, z) = p(z \mid x) p(x)$$", "proved"),
    (r"$$\mathbb{E}[X] \cdot 2 = 2 X$$", "not proved"),
    (r"Take a step size $\eta$. $$a + \eta > a$$", "proved"),
    (r"Take a number $\eta$. $$a + \eta > a$$", "-"),
    (f"$f$는 convex이다. {CONVEX}", "proved"),
    (f"$f$는 convex가 아니다. {CONVEX}", "-"),
    (f"设 $f$ 是凸函数。{CONVEX}", "proved"),
    (f"证明 $f$ 是凸函数。{CONVEX}", "-"),
    (f"{SLOPE} Setting this to $0$ gives $$w = a$$", "proved"),
    (f"{SLOPE} Setting the derivative equal to zero gives $$w = -a$$", "suspect"),
    (f"{SLOPE} Setting this to $1$ gives $$w = a$$", "-"),
    (f"{SLOPE} Setting the bias to zero gives $$w = a$$", "-"),
    (r"$$\sum_{j=1}^q w_j (c + x_j) = \sum_{j=1}^q w_j c + \sum_{j=1}^q w_j x_j = c + \sum_{j=1}^q w_j x_j$$", "-"),
    (f"Assume ${LIPSCHITZ}$ for all $x, y$. {UPPER}", "proved"),
    (f"Assume ${LIPSCHITZ}$ for all $x, y \\in C$. {UPPER}", "-"),
    (f"We need ${LIPSCHITZ}$. {UPPER}", "-"),
    (r"$$u = 2 s \quad \text{where } s = a + b.$$ Then $$2 s = 2 a + 2 b$$", "proved"),
    (r"$$u = 2 s \quad \text{if } s = a + b.$$ Then $$2 s = 2 a + 2 b$$", "-"),
    (r"Find the points where $x^2 - x = 0$. Next, $$x (x + 1) = 2 x$$", "not proved"),
    (r"Suppose that $x^2 - x = 0$. Next, $$x (x + 1) = 2 x$$", "proved"),
    (r"$$(a + b)^2 = a^2 - 2 a b + b^2 \quad \text{(a known rule)}$$", "suspect"),
    (r"$$2 a b + c = c$$ and so $$(a + b)^2 + c = a^2 - 2 a b + b^2 + c$$", "suspect"),
    (PRODUCT + r"$$\sqrt{p_{t-1}} / \sqrt{p_t} = 1 / \sqrt{a_t}$$", "proved"),
    (PRODUCT + r"$$2 p_t = 2 a_{t-1} p_{t-1}$$", "suspect"),
    (r"$$b \sum_{j \ne i}^n a_j + a_i b = b \sum_{j=1}^n a_j$$", "proved"),
    (r"$$b \sum_{j \ne i}^n a_j + 2 a_i b = b \sum_{j=1}^n a_j$$", "not proved"),
    (rf"The label $\mathbf{{w}}$ is a one-hot vector. {WEIGHTED}", "proved"),
    (rf"The weights $w_j$ sum to one. {WEIGHTED}", "proved"),
    (rf"The label $\mathbf{{w}}$ is not a one-hot vector. {WEIGHTED}", "-"),
    (rf"It is easy if $\mathbf{{w}}$ is a probability vector. In general, {WEIGHTED}", "-"),
    (LOSS + r"$$2 c(\mathbf{y}, \mathbf{p}) = 2 \sum_{j=1}^q y_j u_j^2$$", "proved"),
    (LOSS + r"$$2 c(\mathbf{y}, \mathbf{r}) = 2 \sum_{j=1}^q y_j u_j^2$$", "-"),
    (LOSS + r"$$2 c(\mathbf{y}, \mathbf{p}) = 2 \sum_{j=1}^q y_j u_j$$", "not proved"),
    (r"$$I = \int_0^1 x \, dx$$ so $$4 I^2 = 1$$", "proved"),
    (r"$$I = \int_0^1 x \, dx$$ so $$I^2 = 1$$", "not proved"),
    (r"$$\sum_{i=1}^k x_i - \bar{x} = 0$$", "-"),
    (r"$$2 \sum_{i=1}^k f(x_i) - f(b) \ge \sum_{i=1}^k f(x_i) - f(b) + \sum_{i=1}^k f(x_i)$$", "-"),
    (r"$$\frac{1}{k} \sum_{i=1}^k f(x_k) - f(b) = f(x_k) - f(b)$$", "proved"),
    (r"Let $\mathbf{A} = c \mathbf{I}$. $$\mathbf{x}^\top \mathbf{A} \mathbf{x} = c \|\mathbf{x}\|^2$$", "proved"),
    (r"Let $\mathbf{A} = c \mathbf{I}$. $$\mathbf{x}^\top \mathbf{A} \mathbf{x} = \|\mathbf{x}\|^2$$", "not proved"),
    (LEAKY + r"$$u_t = c^2 u_{t-2} + c \mathbf{h}_{t-1, t-2} + \mathbf{h}_{t, t-1}$$", "proved"),
    (LEAKY + r"$$u_t = c^2 u_{t-2} + c \mathbf{h}_{t-2, t-1} + \mathbf{h}_{t, t-1}$$", "not proved"),
    (r"$$\sum_{n=1}^N \sum_{k=1}^K z_{nk} w_n = \sum_{n=1}^N w_n \sum_{k=1}^K z_{nk}$$", "proved"),
    (r"$$\sum_{n=1}^N \sum_{k=1}^N z_{nk} w_n = \sum_{n=1}^N w_n \sum_{k=1}^N z_{kn}$$", "not proved"),
    (r"$$\sum_{t=1}^T G_{t:T} = T G_{T:T}$$", "not proved"),
    (r"The square is given by $$(a + b)^2 = a^2 + a b + b^2$$", "suspect"),
    (r"We are given $$(a + b)^2 = a^2 + a b + b^2$$", "-"),
    (rf"Let $v_0 = 0$ and {AVERAGE} Unrolling, $$v_t = \sum_{{s=1}}^t c^{{t-s}} g_s$$", "proved"),
    (rf"Let $v_0 = 0$ and {AVERAGE} Unrolling, $$v_t = \sum_{{s=1}}^t c^{{t+s}} g_s$$", "not proved"),
    (rf"It is easy if $v_0 = 0$. {AVERAGE} Unrolling, $$v_t = \sum_{{s=1}}^t c^{{t-s}} g_s$$", "-"),
    (rf"Let $f$ be $L$-smooth and $m = \min_x f(x)$. {SLOPE_BOUND} m)$$", "proved"),
    (rf"Let $f$ be $L$-smooth and $m = \min_{{x \in C}} f(x)$. {SLOPE_BOUND} m)$$", "-"),
    (rf"Let $f$ be $L$-smooth and $u \in \arg\min_x f(x)$. {SLOPE_BOUND} f(u))$$", "proved"),
    (rf"Let $f$ be $L$-smooth with minimizer $u$. {SLOPE_BOUND} f(u))$$", "proved"),
    (rf"Let $f$ be $L$-smooth with minimizer $u$ on a ball. {SLOPE_BOUND} f(u))$$", "-"),
    (r"Let $k_n = k_0 + n$. $$2 k_n = 2 k_0 + 3 n$$", "not proved"),
    (r"Let $Q$ be an orthogonal matrix. $$\|Q x\|^2 = \|x\|^2$$", "proved"),
    (r"Let $Q$ be a square matrix. $$\|Q x\|^2 = \|x\|^2$$", "not proved"),
]
LATEX = [
    (LEMMA.format(r"Let $a > 1$. Then $a^3 > a$.", "a^2 > a"), "proved"),
    (LEMMA.format(r"Let $b > 0$. Then $a > 1$.", "a^2 > a"), "not proved"),
    (LEMMA.format(r"We have \[ 2 a + b = c. \]", "4 a = 2 c - 2 b"), "-"),
    (LEMMA.format(r"We have \[ s = a + b. \]", "2 s = 2 a + 2 b"), "-"),
    (r"\begin{equation}\label{e} 2 a + b = c \end{equation} \section{B} By \eqref{e}, \[ 4 a = 2 c - 2 b \]", "proved"),
]


def last_verdict(path, context=None):
    last = [each for each in results_of(path, context) if each.expect != "open"][-1]
    return "suspect" if last.suspect else "-" if last.verdict in ("open", "given") else last.verdict


@pytest.mark.parametrize(
    ("name", "text", "expected"), [*(("a.md", *case) for case in MARKDOWN), *(("a.tex", *case) for case in LATEX)]
)
def test_verdict(project, name, text, expected):
    verdict = last_verdict(project.write(name, text + "\n"))
    assert verdict in (("-", "suspect") if expected == "not proved" else (expected,))


def test_a_line_names_its_source(project):
    *_, link = read_document(project.write("a.md", "Let $a > 1$.\n\n$$a^2 > a$$\n"))
    assert [(each.text, each.line) for each in link.inference.lines] == [
        (r"let a \in \mathbb{R}", 3),
        ("assume a > 1", 1),
    ]


def test_a_declared_line_wins(project):
    text = "<!-- verify: let A, B \\in \\mathbb{R} -->\n\n$$A B x = B A x$$\n"
    assert last_verdict(project.write("a.md", text)) == "proved"


def test_an_adopted_hypothesis_ends_where_the_inferred_one_did(project):
    document = project.write("a.md", "# One\n\nLet $a > 1$.\n\n$$a^2 > a$$\n\n# Two\n\n$$a^3 > a$$\n")
    context = project.write("a.context", "\n".join(inferred_context(document)))
    assert last_verdict(document, context) == "refuted"


def test_advice_can_be_pasted_and_calls_no_operator_a_number(project):
    formula = "$$\\operatorname{score}(A^T x) = \\operatorname{score}(A^T x)$$\n"
    (link,) = read_document(project.write("a.md", formula), infer=False)
    advice = link.reason.partition("such as: ")[2]
    assert r"\mathrm{score} :" in advice
    assert "let T" not in advice
    (again,) = read_document(project.write("b.md", f"<!-- verify: {advice} -->\n{formula}"), infer=False)
    assert again.claim is not None


def test_a_premise_from_the_prose_reaches_the_checker(project):
    *_, link = Graph().add(read_document(project.write("a.md", f"{SLOPE} Setting this to zero gives $$w = a$$\n")))
    assert "assume 2w-2a = 0" in [each.text for each in link.inference.premises]
