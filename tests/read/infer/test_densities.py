"""Densities and integrals with no context lines, each beside a neighbour that must not be proved."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

ODDS = r"$$\frac{\Pr(C = 1 | u)}{\Pr(C = 0 | u)} = \frac{\Pr(C = 1) \Pr(u | C = 1)}{\Pr(C = 0) \Pr(u | C = %d)}$$"
WAITING = r"$$p(x | r) = r e^{-r x}$$ Hence $$\log \prod_{i=1}^n p(x_i | r) = n \log r %s r \sum_{i=1}^n x_i$$"
LOGISTIC = r"$$P(c = 1 | u) = \frac{1}{1 + e^{-u}}$$ So $$\log \frac{P(c = 1 | u)}{P(c = 0 | u)} = u$$"
OTHER_CLASS = r"$$P(c = 1 | u) = g(u)$$ and so $$P(c = 0 | u) = 1 %s g(u)$$"
BASELINE = r"$$\mathbb{E}_{a_t \sim \pi_w}[\nabla_w \log \pi_w(a_t | s_t) \, b(%s)] = 0$$"
FACTORED = r"$$P(Y | X) = \prod_{i=1}^n P(y_i | x_i)$$ Hence "
JENSEN = r"$$\log \mathbb{E}_{q(z_{1:n})}[p(z_{1:n})] %s \mathbb{E}_{q(z_{1:n})}[\log p(z_{1:n})]$$"
MOVED = r"$$\nabla_w \mathbb{E}_{x \sim %s}[f(x, w)] = \mathbb{E}_{x \sim \mathcal{D}}[\nabla_w f(x, w)]$$"
FISHER = r"""<!-- verify
let w \in \mathbb{R}
let p_w be a density of x
-->
$$E_{p_w}[(\frac{\partial}{\partial w} \log p_w(x))^2] = %s E_{p_w}[\frac{\partial^2}{\partial w^2} \log p_w(x)]$$"""
TOTAL = r"$$P(X = x) = \sum_{k=1}^3 P(Z = k) P(X = x | Z = k)$$"
# The verdict of the last link. "-" is any that neither proves nor flags it.
CASES = [
    (r"$$P(Z_i = k | y_i) P(y_i) = P(y_i | Z_i = k) P(Z_i = k)$$", "proved"),
    (r"$$P(Z_i = k | y_i) = P(y_i | Z_i = k)$$", "-"),
    (ODDS % 0, "proved"),
    (ODDS % 1, "suspect"),
    (r"$$a + 0 = p(x | y) p(y) = p(x) p(y)$$", "-"),
    (r"$$q(x_t | x_{t-1}, x_0) q(x_{t-1} | x_0) = q(x_{t-1} | x_t, x_0) q(x_t | x_0)$$", "proved"),
    (r"$$q(x_t | x_{t-1}, x_0) = q(x_t | x_{t-1})$$", "-"),
    (r"$$q(x_t | x_{t-1}) = q(x_{t-1} | x_t)$$", "-"),
    (r"$$q(x' | x) q(x) = q(x | x') q(x')$$", "-"),
    (r"$$\sum_{x'} q(x' | x) = 1$$", "proved"),
    (r"$$\sum_{x} q(x' | x) = 1$$", "-"),
    (r"$$f_{X|Y}(a | b) f_Y(b) = f_{Y,X}(b, a)$$", "proved"),
    (r"$$f_{X|Y}(a | b) f_Y(b) = f_{Y,X}(a, b)$$", "-"),
    (r"$$\log \prod_{i=1}^n p(y^{(i)} | x^{(i)}; w) = \sum_{i=1}^n \log p(y^{(i)} | x^{(i)}; w)$$", "proved"),
    (r"$$\prod_{i=1}^n p(x_i | w) = p(x_1 | w)^n$$", "-"),
    (r"$$\sum_{k=1}^n p_k(x | w) = n \, p_k(x | w)$$", "-"),
    (r"$$\prod_{t=1}^n p(x_t | x_{<t}) = \prod_{t=1}^n p(x_t | x_{<n})$$", "-"),
    (r"$$P(X = x) > 0$$", "-"),
    (r"$$P(X = 1 | Y = 2) > 0$$", "-"),
    (r"Let $q$ be an unnormalised density. $$\int q(x) \, dx = 1$$", "-"),
    (r"Take the polynomial $Q(x)$. $$\int Q(x) \, dx = 1$$", "-"),
    (r"Let $q$ be a normalised density. $$\int q(x) \, dx = 1$$", "proved"),
    (r"If $c \in \{0, 1\}$, we stop. In general, " + LOGISTIC, "-"),
    (r"If all goes well we see $u$, where $c \in \{0, 1\}$ is its class. " + LOGISTIC, "proved"),
    (r"Let $A$ be the event that $c \in \{0, 1\}$. " + LOGISTIC, "-"),
    (r"$$\sum_a \pi(a | s) Q(s, a) \ge 0$$", "-"),
    # Definitions
    (WAITING % "-", "proved"),
    (WAITING % "+", "suspect"),
    (r"$$p(x | r) = r g$$ Hence $$\prod_{i=1}^n p(x_i | r) = r^n g^n$$", "-"),
    (r"$$p(x | r) = r e^{-r x}$$ Hence $$\log p(r | x) = \log r - r x$$", "-"),
    (r"$$p(x) = 3 e^{-x^2}$$ Hence $$\int p(x) \, dx = 1$$", "-"),
    (r"Let $c \in \{0, 1\}$. " + LOGISTIC, "proved"),
    (LOGISTIC, "-"),
    ("Here $c$ is binary. " + LOGISTIC, "proved"),
    ("Here $c$ is not binary. " + LOGISTIC, "-"),
    ("Note that $c$ can only be $0$ or $1$. " + LOGISTIC, "proved"),
    ("Note that $c$ can only be $0$ or $1$ or $2$. " + LOGISTIC, "-"),
    ("The label is $c = 0$ or $c = 1$. " + OTHER_CLASS % "-", "proved"),
    ("The label is $c = 0$ or $c = 1$. " + OTHER_CLASS % "+", "-"),
    ("Sometimes $c = 0$ or $c = 1$. " + OTHER_CLASS % "-", "-"),
    (r"Let $Z \in \{1, \dots, K\}$. " + TOTAL.replace("^3", "^K"), "proved"),
    (FACTORED + r"$$\log P(Y | X) = \sum_{i=1}^n \log P(y_i | x_i)$$", "proved"),
    (FACTORED + r"$$\log P(Y | X) = \sum_{i=1}^n P(y_i | x_i)$$", "-"),
    # Sums and integrals
    (r"$$P(X = x) = \sum_y P(X = x | Y = y) P(Y = y)$$", "proved"),
    (r"$$P(X = x) = \sum_y P(X = x | Y = y)$$", "-"),
    (r"Let $Z \in \{1, \dots, 3\}$. " + TOTAL, "proved"),
    (r"Let $Z \in \{1, \dots, 4\}$. " + TOTAL, "-"),
    (TOTAL, "-"),
    (r"$$\sum_{x \in \mathcal{X}} p(x | y) = 1$$", "proved"),
    (r"$$\sum_{x \in A} p(x | y) = 1$$", "-"),
    (r"$$\int_A p_w(x | y_i) \, dx + a = 1 + a$$", "-"),
    (r"$$\int_0^\infty p(x | y) \, dx = 1$$", "-"),
    (r"$$p(x_0) = \int p(x_0, \ldots, x_T) \, dx_1 \ldots dx_T$$", "proved"),
    (r"$$p(x_1) = \int p(x_0, \ldots, x_T) \, dx_1 \ldots dx_T$$", "-"),
    (r"$$\mathbb{E}_{q(x_{1:T} | x_0)}[g(x_0)] = g(x_0)$$", "proved"),
    (r"$$\mathbb{E}_{q(x_{1:T} | x_0)}[g(x_t)] = g(x_t)$$", "-"),
    (r"$$\mathbb{E}_{q(x_{1:T} | x_0)}[g(x_1)] = g(x_1)$$", "-"),
    (r"$$\mathbb{E}_{q(x_t | y)}[\sum_{i=1}^n x_i] = \sum_{i=1}^n x_i$$", "-"),
    (r"$$\mathbb{E}_{q(x_t | y)}[\sum_{t=1}^n x_t] = n \mathbb{E}_{q(x_t | y)}[x_t]$$", "-"),
    (r"$$\mathbb{E}_{\tau \sim p_w}[r(s_t) \nabla_w \log p_w(\tau)] = 0$$", "-"),
    (r"$$\mathbb{E}_{Z|X}[X Z] = X \mathbb{E}_{Z|X}[Z]$$", "proved"),
    (r"$$\mathbb{E}_{Z|X}[X Z] = Z \mathbb{E}_{Z|X}[X]$$", "-"),
    (r"$$\int_\Omega (f(x) + 2 g(x)) \, dx = \int_\Omega f(x) \, dx + 2 \int_\Omega g(x) \, dx$$", "proved"),
    (r"$$\int_\Omega (f(x) + 2 g(x)) \, dx = \int_\Omega f(x) \, dx - 2 \int_\Omega g(x) \, dx$$", "suspect"),
    (r"$$\int_A f(x) \, dx = \int_B f(x) \, dx$$", "-"),
    (r"$$\int_{\mathbb{R}^n} \exp(-\|x\|^2 / 2) \, dx = (2 \pi)^{n/2}$$", "proved"),
    (r"$$\int_{\mathbb{R}^n} \exp(-\|x\|^2) \, dx = (2 \pi)^{n/2}$$", "suspect"),
    (r"$$KL(q(x_t | x_0) \| p(x_t | x_{t+1})) \ge 0$$", "proved"),
    (JENSEN % r"\ge", "proved"),
    (JENSEN % r"\le", "-"),
    (r"$$p(x_{1:t}) = p(x_{1:t-1}) p(x_t | x_{1:t-1})$$", "proved"),
    (r"$$p(x_{1:t}) = p(x_{1:t-1}) p(x_t)$$", "-"),
    (r"$$p(x_t | y) = \int p(x_t | x_{t-1}, y) p(x_{t-1} | y) \, dx_{t-1}$$", "proved"),
    (r"$$p(x_t | y) = \int p(x_t | x_{t-1}, y) p(x_{t-1} | y) \, dx_t$$", "-"),
    (r"$$KL(q \| p) = \sum_x q(x) \log \frac{q(x)}{p(x)}$$", "proved"),
    (r"$$KL(q \| p) \ge 0$$", "proved"),
    (r"$$\mathbb{E}_{x \sim p}[f(x)] = \mathbb{E}_{x \sim q}[\frac{p(x)}{q(x)} f(x)]$$", "proved"),
    (r"$$(a + b)^2 + \log P(x_i | w) = a^2 + a b + b^2 + \log P(x_i | w)$$", "suspect"),
    # Derivatives
    (MOVED % r"\mathcal{D}", "proved"),
    (MOVED % r"\mathcal{D}_w", "-"),
    (r"Let $x \sim p_w$. $$\nabla_w \mathbb{E}[f(x, w)] = \mathbb{E}[\nabla_w f(x, w)]$$", "-"),
    (r"Let $X \sim \mathcal{N}(w, 1)$. $$\frac{\partial}{\partial w} \mathbb{E}[w X] = \mathbb{E}[X]$$", "-"),
    (FISHER % "-", "proved"),
    (FISHER % "", "-"),
    (r"$$\nabla_w p(x | w) = p(x | w) \nabla_w \log p(x | w)$$", "proved"),
    (r"$$\nabla_w p(x | w) = \nabla_w \log p(x | w)$$", "-"),
    (r"$$\int_x \nabla_w p_w(x) = 0$$", "proved"),
    (r"$$\mathbb{E}_{x \sim q}[\nabla_w \log p_w(x)] = 0$$", "-"),
    (
        r"$$\nabla_\phi \mathbb{E}_{q_\phi(z)}[f(z)] = \mathbb{E}_{q_\phi(z)}[f(z) \nabla_\phi \log q_\phi(z)]$$",
        "proved",
    ),
    (r"$$\nabla_\phi \mathbb{E}_{q_\phi(z)}[f(z, \phi)] = \mathbb{E}_{q_\phi(z)}[\nabla_\phi f(z, \phi)]$$", "-"),
    (BASELINE % "s_t", "proved"),
    (BASELINE % "a_t", "-"),
]


@pytest.mark.parametrize(("text", "verdict"), CASES)
def test_a_formula_gets_its_verdict(tmp_path, text, verdict):
    (path := tmp_path / "notes.md").write_text(text, "utf-8")
    results = {}
    for each in read_document(path):
        results[each.id] = last = decide(each, results, Options(examples=20))
    found = "suspect" if last.suspect else last.verdict if last.verdict in ("proved", "refuted", "ill-posed") else "-"
    assert found == verdict, last.reason
    assert not last.inconsistent
