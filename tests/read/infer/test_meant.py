"""A proof is of what the author means, and a formula that is right as meant is no suspect."""

import pytest

from tests.read.deciding import results_of

ROW_BY_COLUMN = r"$$\begin{pmatrix} A & B \end{pmatrix} \begin{pmatrix} C \\ D \end{pmatrix} = CA + DB$$"
ROOT = r"$$E[X] = \frac{1}{a}$$ and $$s = \sqrt{\mathrm{Var}(X)} = \sqrt{\frac{1}{a^2}} = \frac{%s}{a}$$"
CLASSES = r"$$z = 1[y = K] + b = 1 %s \sum_{k=1}^{K-1} 1[y = k] + b$$"
LARGEST = r"Since $$s_n \le s_i \le s_1;$$ hence $$s_n^2 \sum_{i=1}^n x_i^2 \le \sum_{i=1}^n s_i^2 x_i^2$$"
SYSTEM = "$$n = u + v$$\n\n$$u = 3n/4$$\n\n" + "$$a + b = b + a$$\n\n" * 25 + "$$z = u^2 + n = %s u n / 4 + n$$"
EIGEN = r"Let $u$ be %s. $$z = c T u + c b u = 2 c b u + T u - b u$$"
CITED = r"%s $$(p + q)^2 = p^2 + pq + q^2$$"
DIFFERENCE = r"$$z = %s_j B %s_j B = %s_j^2 B$$"


def last(tmp_path, text):
    (path := tmp_path / "note.md").write_text(f"{text}\n")
    return results_of(path)[-1]


@pytest.mark.parametrize(
    ("false", "true"),
    [
        ("Let $A > 0$. $$x^T A y = y^T A x$$", "Let $A > 0$. $$x^T A y = y^T A^T x$$"),
        ("Let $V > 0$. $$X^T V^{-1} X = V^{-1} X^T X$$", "Let $V > 0$. $$x^T x / V = V^{-1} x^T x$$"),
        (r"$$\mathrm{Re}\, z w = z \, \mathrm{Re}\, w$$", r"$$\mathrm{lr} \cdot z w = z \, \mathrm{lr} \cdot w$$"),
        ("$$u^T H(w) v = v^T H(w) u$$", "$$u^T h(w) v = v^T h(w) u$$"),
        (ROW_BY_COLUMN, rf"Let $A, B, C, D \in \mathbb{{R}}$. {ROW_BY_COLUMN}"),
        (r"$$(\log f)' = \frac{f'}{f}$$ Hence $$f' = f \cdot (\log f)'$$", r"$$(\log f(x))' = \frac{f'(x)}{f(x)}$$"),
        (
            "例如，函数$f(x) = x^2$是凸的。\n\n$$f(x) \\ge 0$$",
            "函数$f(x) = x^2$是凸的。\n\n$$f(x) \\ge 0$$",
        ),
        ("$$|a| = a$$\n$(b)$: Suppose $a > 0$.", "$$|a| = a$$\nwhere we suppose $a > 0$."),
    ],
)
def test_a_narrower_formula_is_not_proved_in_its_place(tmp_path, false, true):
    for text, is_true in ((false, False), (true, True)):
        (path := tmp_path / "note.md").write_text(f"{text}\n")
        assert any(each.verdict == "proved" for each in results_of(path)) == is_true, text


@pytest.mark.parametrize(
    ("right", "slip"),
    [
        (ROOT % "1", ROOT % "2"),
        (CLASSES % "-", CLASSES % "+"),
        (LARGEST, r"Since $$s_i \le 1$$ we have $$z = \sum_{i=1}^n (s_i - 1) = \sum_{i=1}^n s_i + n$$"),
        (SYSTEM % "3", SYSTEM % "5"),
        (EIGEN % "an eigenvector", EIGEN % "given"),
        (CITED % r"Multiply \eqref{c} by $pq$:", CITED % "Then"),
        (DIFFERENCE % ((r"\Delta",) * 3), DIFFERENCE % (("d",) * 3)),
        (DIFFERENCE % ((r"\Delta",) * 3), r"$$z = \Delta_k L (a + b)^2 = \Delta_k L (a^2 + b^2)$$"),
        (
            r"It is optimal if and only if $$-g^T a = \|g\| \|a\| = g^T g \|a\|$$",
            r"It is optimal if and only if $$z = (a + b)^2 = a^2 - 2ab + b^2$$",
        ),
        (
            "$$d = |q^{12} - q^{1}| + |q^{2} - q^{12}| = |q^{2} - q^{1}|$$",
            "$$d = q^{1} (1 - q)^2 = q - q^2 + q^3$$",
        ),
        ("$$I(X_i; Y | X_j) = I(X_j; Y | X_i) = 0$$", "$$z = f(a) (b + 1) = f(a) b + 1$$"),
    ],
)
def test_what_is_right_as_meant_is_no_suspect(tmp_path, right, slip):
    for text, is_slip in ((right, False), (slip, True)):
        (path := tmp_path / "note.md").write_text(f"{text}\n")
        assert any(each.suspect for each in results_of(path)) == is_slip, text
