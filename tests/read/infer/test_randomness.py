"""What is read of random values with no context lines, beside a neighbour that must not be proved or flagged."""

import pytest

from tests.read.deciding import results_of
from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

NORMAL = r"Let $X \sim \mathcal{N}(\mu, \sigma^2)$."
PRODUCT = r"$$\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]$$"
SUM = r"\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)"
SAMPLE = r"Let $X_1, \ldots, X_n$ be {} random variables with mean $\mu$ and variance $\sigma^2$."
OF_MEAN = r"$$\mathrm{Var}\left(\frac{1}{n} \sum_{i=1}^n X_i\right) = \frac{\sigma^2}{n}$$"
TWO_LAWS = r"$$P: x \sim N(a, s^2) \\ Q: x \sim N(b, s^2)$$ so "
GRADIENT = r"$$\mathbb{E}_i \nabla g_i(w) = \frac{1}{m} \sum_{i=1}^m \nabla g_i(w)$$"
PAIR = r"Let $(U, V) \sim N(\begin{pmatrix} a \\ b \end{pmatrix}, \begin{pmatrix} 2 & 1 \\ 1 & 3 \end{pmatrix})$."
SKEW = r"with mean $m$ and variance $v$. $$E[(X - m)^3] = 0$$"
CENTRED = r"$$E\left[\sum_{i=1}^n X_i\right] = 0$$"
CONSTANT = r"$$E[cX] = c E[X]$$"
WALK = r"""<!-- verify
let w_t \sim N(0, 1) for t \in \mathbb{N}
define x_0 = 0
define x_{t+1} = x_t + w_t
-->
"""
STEPS = r"Let $w_t \sim N(0, 1)$ be i.i.d. Let $x_{t+1} = x_t + w_t$."
RATIO = "$$P(X = x | Y = y) = P(X = x, Y = y) / P(Y = y)$$"
# The verdict of the last link. "-" is any that neither proves nor flags it.
CASES = [
    (f"Consider a normal random variable $X$ {SKEW}", "proved"),
    (f"Consider a truncated normal random variable $X$ {SKEW}", "-"),
    (f"Consider an inverse Gaussian random variable $X$ {SKEW}", "-"),
    (f"The distribution of $X$ is normal {SKEW}", "proved"),
    (f"The logarithm of $X$ is normally distributed {SKEW}", "-"),
    (r"Let $X$ be a standard normal random variable multiplied by $s$. $$E[X^2] = 1$$", "-"),
    (r"Let $X$ be a random variable with mean $0$ and variance $v$ at most. $$E[X^2] = v$$", "-"),
    (r"Let $X$ be a random variable with mean one half. $$E[2X] = 2$$", "-"),
    (f"Consider nearly independent random variables $X$ and $Y$. {PRODUCT}", "-"),
    (f"Consider independent random variables $X$ and $Y$ given $Z$. {PRODUCT}", "-"),
    (f"Suppose $X \\perp Y$ given $Z$. {PRODUCT}", "-"),
    (f"Let $X$ and $Y$ be independent from $Z$. {PRODUCT}", "-"),
    (f"Let $X$ and $Y$ be uncorrelated with $Z$. {PRODUCT}", "-"),
    (r"Let $X$ and $Y$ be uncorrelated with mean $m$. $$E[XY] = m^2$$", "proved"),
    (f"Let $X_i \\sim N(0, 1)$ for $i = 1, \\dots, n$. {CENTRED}", "proved"),
    (f"Let $X_i \\sim N(0, 1)$ for $i = 1, \\dots, m$. {CENTRED}", "-"),
    (f"Let $X_i \\sim N(0, 1)$ for odd $i$. {CENTRED}", "-"),
    (r"Let $X \sim N(m, r)$ with precision $r$. $$\mathrm{Var}(X) = 1/r$$", "proved"),
    (r"Let $X \sim N(m, r)$ with precision $r$. $$\mathrm{Var}(X) = r$$", "suspect"),
    (r"Let $X \sim N(m, s)$ with standard deviation $s$. $$\mathrm{Var}(X) = s^2$$", "proved"),
    (r"Let $X \sim N(m, s^2)$ with standard deviation $s$. $$\mathrm{Var}(X) = s^2$$", "proved"),
    (r"Let $X \sim \mathrm{Exp}(b)$, where $b$ is the mean. $$E[X] = b$$", "proved"),
    (r"Let $X \sim \mathrm{Gamma}(a, b)$ with inverse scale $b$. $$E[X] = a/b$$", "proved"),
    (r"Let $X \sim \mathrm{Bernoulli}(1/2)$ on $\{-1, 1\}$. $$E[X] = 1/2$$", "-"),
    (r"Let $P: X \sim N(0, 1)$ truncated to $[0, 1]$. $$E_{X \sim P}[X] = 0$$", "-"),
    (f"Draw $i \\in \\{{1, \\dots, m\\}}$ non-uniformly at random. {GRADIENT}", "-"),
    (f"Let $X$ be a random variable. {CONSTANT}", "proved"),
    (f"Let $X$ and $c$ be random. {CONSTANT}", "-"),
    (f"Let $X$ be a random variable, and let $c$ be a random variable too. {CONSTANT}", "-"),
    (f"Let $X$ be a random variable, and let $c$ depend on $X$. {CONSTANT}", "-"),
    (r"Let $Y \sim N(\mu, 1)$, where $\mu$ is random. $$\mathrm{Var}(Y) = 1$$", "-"),
    (r"Let $X \ge 0$ with probability $1$. $$E[|X|] = E[X]$$", "proved"),
    (r"Let $X \ge 0$ with probability $1/2$. $$E[|X|] = E[X]$$", "-"),
    (r"With probability at least $1 - \delta$, $X \ge 0$. $$E[|X|] = E[X]$$", "-"),
    (r"Let $y$ be binary, with values $\pm 1$. $$P(y = 1) + P(y = 0) = 1$$", "-"),
    (r"$$E_q[z^2] = E_q[z]^2$$", "-"),
    (r"$$E_q[f(x)] = E_p[f(x)]$$", "-"),
    (r"$$\mathbb{E}_{p(x)}[X] = X$$", "-"),
    (r"Let $q(z) = N(z; m, v)$. $$E_{q(z)}[Z^2] = E_{q(z)}[Z]^2$$", "-"),
    (r"$$\mathbb{E}_p[f(x)] = \mathbb{E}_q[f(x) \frac{p(x)}{q(x)}]$$", "proved"),
    (r"$$Var(aX + b) = a^2 Var(X)$$", "proved"),
    (r"$$Var(aX + b) = a Var(X)$$", "suspect"),
    (r"$$E(X + Y) = E(X) + E(Y)$$", "proved"),
    (r"$$E(u + v) = E(u) + E(v)$$", "-"),
    (r"$$\mathbb{E}[\theta^2] + \mathbb{E}[X] = \mathbb{E}[\theta]^2 + \mathbb{E}[X]$$", "-"),
    (r"Let $X, Y$ be random variables. $$\mathbb{E}[XY] = X \mathbb{E}[Y]$$", "-"),
    (r"$$\langle (x - \langle x \rangle)^2 \rangle = \langle x^2 \rangle - \langle x \rangle^2$$", "proved"),
    (f"$${SUM} + 2 \\mathrm{{Cov}}(X, Y)$$", "proved"),
    (f"$${SUM} + \\mathrm{{Cov}}(X, Y)$$", "suspect"),
    (f"$${SUM}$$", "-"),
    (f"Independence helps. $${SUM} + \\mathrm{{Cov}}(X, Y)$$", "-"),
    (f"$$v + 0 = {SUM} = w + 0$$", "-"),
    (f"If $X$ and $Y$ are uncorrelated, then $${SUM}$$", "proved"),
    (f"Let $X$ and $Y$ be independent. {PRODUCT}", "proved"),
    (f"For two independent random variables $X, Y$ we have {PRODUCT}", "proved"),
    (f"Here $X$ is independent of $Y$. {PRODUCT}", "proved"),
    (f"Let $X$ and $Y$ be independent. Now suppose $X$ and $Y$ are correlated. {PRODUCT}", "-"),
    (f"Let $X$ and $Y$ be independent. Now suppose $X$ and $Y$ are not independent. {PRODUCT}", "-"),
    (f"Often $X$ and $Y$ are dependent. Here let $X$ and $Y$ be independent. {PRODUCT}", "proved"),
    (SAMPLE.format("i.i.d.") + r" Now let $X_1, \ldots, X_n$ be correlated. " + OF_MEAN, "-"),
    (r"Let $X \sim N(0, 1)$ truncated to $[0, 1]$. $$E[X] = 0$$", "-"),
    (r"Let $X \sim N(0, 1)$ with probability $1/2$, and $3$ otherwise. $$E[X] = 0$$", "-"),
    (f"Suppose $X \\perp Y$. {PRODUCT}", "proved"),
    (f"Here $X$ and $Y$ are not independent. {PRODUCT}", "-"),
    (f"Here $X$ and $Y$ are independent given $Z$. {PRODUCT}", "-"),
    (f"We show that $X$ and $Y$ are independent. {PRODUCT}", "-"),
    (f"If $X$ and $Y$ are independent, less work is needed. In general, {PRODUCT}", "-"),
    (f"Let $X \\sim N(0, 1)$ and $Y \\sim N(0, 1)$. {PRODUCT}", "-"),
    (NORMAL + r" $$E[X^2] = \mu^2 + \sigma^2$$", "proved"),
    (NORMAL + r" $$E[X^2] = \mu^2 - \sigma^2$$", "suspect"),
    (NORMAL + r" Now let $X$ be a random variable. $$E[(X - E[X])^3] = 0$$", "-"),
    (NORMAL + r" Now let $X \sim \mathrm{Poisson}(\lambda)$. $$\mathrm{Var}(X) = E[X]$$", "proved"),
    (r"Let $X$ be normally distributed with mean $m$ and standard deviation $s$. $$E[(X - m)^4] = 3 s^4$$", "proved"),
    (r"Let $X \sim N(m, s)$. $$\mathrm{Var}(X) = s^2$$", "-"),
    (r"$$X \sim \mathrm{Gam}(a, b)$$ gives $$\mathrm{E}(\ln X) = \psi(a) - \ln b$$", "proved"),
    (r"$$X \sim \mathrm{Gam}(a, b)$$ gives $$\mathrm{E}(\ln X) = \psi(a + 1) - \ln b$$", "suspect"),
    (r"$$X \sim \mathrm{Gam}(a, b)$$ gives $$\mathrm{E}(X) = a b$$", "-"),
    (r"Let $X \sim \mathrm{Gamma}(k, \theta)$. $$\mathrm{E}(X) = k \theta$$", "proved"),
    (r"Let $X \sim t_3$. $$\mathrm{Var}(2X) = 2 \mathrm{Var}(X)$$", "-"),
    (r"$$x \sim \mathcal{N}(m, S) \Rightarrow \langle x x^\top \rangle = S + m m^\top$$", "proved"),
    (r"$$x \sim \mathcal{N}(m, S) \Rightarrow \langle x x^\top \rangle = S$$", "not proved"),
    (SAMPLE.format("i.i.d.") + OF_MEAN, "proved"),
    (SAMPLE.format("") + OF_MEAN, "-"),
    (r"Let $X_1, \dots, X_n \overset{iid}{\sim} N(\mu, \sigma^2)$. " + OF_MEAN, "proved"),
    (r"Let $\epsilon > 0$. $$\mathrm{Pr}(|X - E[X]| \ge \epsilon) \le \mathrm{Var}(X) / \epsilon^2$$", "proved"),
    (
        SAMPLE.format("i.i.d.") + r" For $s > 0$, $$P(|\sum_{i=1}^n X_i - n \mu| < s) \ge 1 - n \sigma^2 / s^2$$",
        "proved",
    ),
    (r"$$P(A \cup B) = P(A) + P(B) - P(A \cap B)$$", "proved"),
    (r"$$P(A \cup B) = P(A) + P(B) + P(A \cap B)$$", "suspect"),
    (r"$$P(A \cap B) = P(A) P(B)$$", "-"),
    (TWO_LAWS + r"$$\mathrm{KL}[P \| Q] = \frac{(a - b)^2}{2 s^2}$$", "proved"),
    (TWO_LAWS + r"$$\mathrm{KL}[P \| Q] = \frac{(a + b)^2}{2 s^2}$$", "suspect"),
    (TWO_LAWS + r"$$\langle x^2 \rangle_{q(x)} = b^2 + s^2$$", "proved"),
    (TWO_LAWS + r"$$\langle x^2 \rangle = b^2 + s^2$$", "-"),
    (
        r"Let $q(z \mid x) = \mathcal{N}(z; m, s^2)$ and $p(z) = \mathcal{N}(0, 1)$. "
        r"$$D_{KL}(q(z \mid x) \| p(z)) = \frac{1}{2} (m^2 + s^2 - 1 - \log s^2)$$",
        "proved",
    ),
    (r"Draw $i \in \{1, \dots, m\}$ uniformly at random. " + GRADIENT, "proved"),
    (r"Draw $i \in \{1, \dots, m\}$ at random. " + GRADIENT, "-"),
    (NORMAL + r" Put $Z = (X - \mu) / \sigma$. Then $$Z \sim \mathcal{N}(0, 1)$$", "proved"),
    (NORMAL + r" Then $$3 X + 1 \sim \mathcal{N}(3 \mu + 1, 3 \sigma^2)$$", "not proved"),
    (NORMAL + r" Then $$3 X + 1 \sim \mathcal{N}(3 \mu - 1, 9 \sigma^2)$$", "suspect"),
    (PAIR + r" Then $$U + V \sim N(a + b, 7)$$", "proved"),
    (PAIR + r" Then $$U + V \sim N(a + b, 5)$$", "not proved"),
    (r"Let $X_1, \ldots, X_n$ be i.i.d. $$E[X_n X_{n+1}] = E[X_n] E[X_{n+1}]$$", "-"),
    (r"Suppose $E[X_t] = 0$ at time $t$. $$E[X_{t+1}] = 0$$", "-"),
    (r"Given $Z$, $X$ and $Y$ are independent. $$E[XY] = E[X] E[Y]$$", "-"),
    (r"Note that $X$, $Y$ and $Z$ are independent in pairs. $$E[XYZ] = E[X] E[Y] E[Z]$$", "-"),
    (r"Under one model $X \sim N(0, 1)$, and under another $X \sim N(1, 1)$. $$E[X] = 1$$", "-"),
    (r"Approximately, $X \sim N(0, 1)$. $$E[X^4] = 3$$", "-"),
    (r"Let $X$ and $Y$ be random variables with covariance $c$. $$2 Var(Y) = 2 c$$", "-"),
    (r"$$\mathbb{E}[X + \hat\theta] = \mathbb{E}[X] + \hat\theta$$", "-"),
    (r"$$\mathrm{Var}(AX) = A \mathrm{Var}(X) A^\top$$", "proved"),
    (r"$$\mathbb{E}_{x \sim D}[2 f(x) + 1] = 2 \mathbb{E}_{x \sim D}[f(x)] + 1$$", "proved"),
    (r"$$\mathbb{E}_{x \sim D_1}[f(x)] = \mathbb{E}_{x \sim D_2}[f(x)]$$", "-"),
    (r"$$\sum_{i=1}^n \mathbb{E}_{x \sim D_i}[f(x)] = n \mathbb{E}_{x \sim D_i}[f(x)]$$", "-"),
    ("<!-- verify\nlet x \\in \\mathbb{R} be random\n-->\n$$E_{x \\sim D}[x] = E_{x \\sim S}[x]$$", "-"),
    (r"$$E_\theta[(X - \theta)^2] = Var_\theta(X) + (E_\theta[X] - \theta)^2$$", "proved"),
    (r"$$\frac{\partial}{\partial \theta} E_\theta[X] = 0$$", "-"),
    (r"Let $X \sim N_d(\mu, I_d)$. $$E \|X - \mu\|^2 = d$$", "proved"),
    (r"Let $M \sim N(0, t^2)$ and $Y \mid M \sim N(M, s^2)$. $$Var(Y) = s^2 + t^2$$", "proved"),
    (r"Let $Y \mid M \sim N(M, s^2)$. $$Var(Y) = s^2$$", "-"),
    (
        r"Let $p \sim Beta(a, b)$. Now $p \mid y \sim Beta(a + y, b)$. $$E[p \mid y] = \frac{a + y}{a + y + b}$$",
        "proved",
    ),
    (r"Let $p \sim Beta(a, b)$. Now $p \mid y \sim Beta(a + y, b)$. $$E[p] = \frac{a + y}{a + y + b}$$", "not proved"),
    (r"Let $p \sim Beta(a, b)$. Now $p \mid y \sim Beta(a + y, b)$. $$E(p) = \frac{a}{a + b}$$", "proved"),
    (r"Since $E[X^2] \ge E[X]^2$, we are done.", "proved"),
    (r"Since $E[X^2] \le E[X]^2$, we are done.", "-"),
    (r"Let $X \sim \mathrm{Exp}(r)$ and $t < r$. $$\mathrm{E}[e^{tX}] = \frac{r}{r - t}$$", "proved"),
    (r"Let $X \sim \chi^2_k$. $$Var(X) = 2 k$$", "proved"),
    (r"Let $X \sim \chi^2(k)$. $$Var(X) = 4 k$$", "suspect"),
    (r"Let $X_i \sim Bern(p)$ independently. $$Var(\sum_{i=1}^n X_i) = n p (1 - p)$$", "proved"),
    (r"Let $X_i \sim Bern(p)$ independently given $p$. $$Var(\sum_{i=1}^n X_i) = n p (1 - p)$$", "-"),
    (r"Assume $u$ has zero mean and is independent of $x$. $$E[x u] = 0$$", "proved"),
    (r"Here $X$ is independent of $Y$ given $Z$. $$E[XY] = E[X] E[Y]$$", "-"),
    (r"Let $u \sim N(0, s^2)$ and $Y = W + u$. $$Var(Y) = s^2$$", "proved"),
    (r"Let $u \sim N(0, s^2)$. $$Var(W + u) = s^2$$", "-"),
    (r"Let $X$ and $Y$ be independent. $$Var(X - Y) = Var(X) - Var(Y)$$", "suspect"),
    (r"Let $X \sim N(0, 1)$. If $X > 0$, then $$E[X] > 0$$", "-"),
    (r"Let $X \sim N(0, 1)$. If $X > 0$, then $$E[2X] = 2 E[X]$$", "proved"),
    (r"Let $X \sim N(0, 1)$. $$E[\sqrt{X^2}] = E[(\sqrt{X})^2]$$", "-"),
    (r"Let $X \sim \mathrm{Exp}(1)$. If $X > 0$, then $$E[X] > 0$$", "proved"),
    (r"Let $X$ be a random variable with mean $0$. If $X > 0$, then $$E[X] > 0$$", "-"),
    (r"Let $X$ be a random variable with mean $m$ and variance $v$. If $X \ge 0$, then $$E[X] \ge 0$$", "proved"),
    (r"Let $X \sim Bern(1/2)$. If $X = 1$, then $$X - E[X] = 0$$", "-"),
    (r"Let $X \sim Bern(1/2)$. If $X = 1$, then $$X - E[X] = \frac12$$", "-"),
    (r"Let $X \sim Bern(p)$. If $X = 1$, then $$E[X] = p$$", "proved"),
    (r"Let $X, Y \sim N(0, 1)$ be independent. $$P(X > 0 \mid Y = 1) = \frac12$$", "-"),
    (WALK + r"$$x_2 \sim N(0, 2)$$", "proved"),
    (WALK + r"$$x_2 \sim N(0, 5)$$", "refuted"),
    (STEPS + r" Let $x_1 \sim N(0, 5)$. Then $$E[x_1^2] = 5$$", "proved"),
    (r"Let $X \sim N(0, 1)$ and $Y \sim N(0, 1)$. " + RATIO, "-"),
    ("Let $X$ and $Y$ be normal random variables. " + RATIO, "-"),
    (r"Let $X \sim N(0, 1)$ and $Y \sim Bern(p)$. " + RATIO, "proved"),
    ("Let $X$ and $Y$ be discrete random variables. " + RATIO, "proved"),
]


@pytest.mark.parametrize(("text", "wanted"), CASES)
def test_chance_is_read_from_the_text(tmp_path, text, wanted):
    (path := tmp_path / "note.md").write_text(text)
    *earlier, last = results_of(path)
    found = "suspect" if last.suspect else "-" if last.verdict in ("open", "given", "tested") else last.verdict
    assert found in ("suspect", "-") if wanted == "not proved" else found == wanted, last.reason
    assert not any(each.suspect for each in earlier)


@pytest.mark.parametrize("claim", [r"Then $$x_2 \sim N(0, 5)$$", r"Let $x_0 = 0$. $$x_1 \sim N(0, 5)$$"])
def test_a_law_for_a_later_member_of_an_inferred_recurrence_is_a_claim(tmp_path, claim):
    (path := tmp_path / "note.md").write_text(f"{STEPS} {claim}")
    assert decide(list(read_document(path))[-1], {}, Options(examples=0)).verdict not in ("given", "proved")
