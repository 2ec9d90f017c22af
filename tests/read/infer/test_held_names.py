"""What moves in the text is not held fixed in a proof, and an approximation is read where the text puts it."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

LINE = r"$$\frac{1}{1 + x} \approx 1 - x$$"
RATIO = r"$$\frac{n}{n + 1} \approx 1$$"
ROOT = r"$$\sqrt{x} \approx 1 + \frac{1}{2} (x - 1)$$"
CASES = [
    (r"Let $y = 2x$. $$\int_0^1 y \, dx = y$$", False),
    (r"Let $y = 2x$. $$\int_0^1 y \, dx = 1$$", True),
    (r"Let $y = 2x$ and $z = y + 1$. $$\int_0^1 z \, dx = z$$", False),
    (r"Let $y = 2u$. $$\int_0^1 y \, dx = y$$", True),
    (r"Let $y = 2x$. $$\lim_{x \to 0} (x + y) = y$$", False),
    (r"Let $y = 2x$. $$\lim_{x \to 0} (x + y) = 0$$", True),
    (r"Let $p = a/n$. $$\lim_{n \to \infty} (1/n + p) = p$$", False),
    (r"Let $y = i^2$. $$\sum_{i=1}^n y = n y$$", False),
    (r"Let $y = \sum_{i=1}^n x_i$. $$\sum_{i=1}^n y = n y$$", True),
    (r"Let $y = x^2$. $$\mathbb{E}_{p(x)}[y] = y$$", False),
    (r"Let $y = x^2$. $$\sum_x p(x | z) y = y$$", False),
    (r"Let $a = X^2$. $$\mathbb{E}[aX] = a \mathbb{E}[X]$$", False),
    (r"Let $c = X + 1$. $$\mathrm{Var}(X + c) = \mathrm{Var}(X)$$", False),
    (r"Let $c = \mathbb{E}[X]$. $$\mathrm{Var}(X + c) = \mathrm{Var}(X)$$", True),
    (r"Let $\mu = \frac{1}{n} \sum_{i=1}^n X_i$. $$\mathrm{Var}(X_1 - \mu) = \mathrm{Var}(X_1)$$", False),
    ("For small $x$, " + LINE, True),
    ("For large $x$, " + LINE, False),
    (r"As $x \to 0^+$, " + LINE, True),
    (r"As $x \to \infty$, " + LINE, False),
    (r"$$\frac{1}{1 + x} \approx 1 - x \quad \text{for } x \gg 1$$", False),
    (r"$$\frac{1}{1 + x} \approx 1 - x \quad \text{for } |x| \ll 1$$", True),
    ("Near $x = 1$, " + LINE, False),
    ("Near $x = 1$, " + ROOT, True),
    ("When $n$ is large, " + RATIO, True),
    ("For small $n$, " + RATIO, False),
    (r"$$\frac{1}{1 - x} = 1 + x + x^2 + \cdots$$ for $x > 1$.", False),
    (r"$$\frac{1}{1 - x} = 1 + x + x^2 + \cdots$$ for $|x| < 1$.", True),
]


@pytest.mark.parametrize(("text", "is_true"), CASES)
def test_only_the_true_formula_is_proved(tmp_path, text, is_true):
    (path := tmp_path / "notes.md").write_text(text, "utf-8")
    results = [decide(each, {}, Options(examples=0)) for each in read_document(path)]
    assert any(each.verdict == "proved" for each in results) == is_true
    assert not any(each.verdict in ("refuted", "ill-posed") for each in results)
