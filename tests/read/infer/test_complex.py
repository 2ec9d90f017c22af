"""What holds only of real numbers is not proved of complex ones."""

import pytest

from tests.read.deciding import results_of

SQUARE = "$$|z|^2 = z^2$$"
SYMMETRY = r"$$\langle x, y \rangle = \langle y, x \rangle$$"


@pytest.mark.parametrize(
    ("false", "true"),
    [
        (rf"Let $z \in \CC$. {SQUARE}", r"Let $z \in \CC$. $$(z + 1)^2 = z^2 + 2z + 1$$"),
        (rf"Let $z \in \mathbf{{C}}$. {SQUARE}", rf"Let $z \in C$. {SQUARE}"),
        (rf"Let $x \in \mathbb{{R}}, z \in \BbbC$. {SQUARE}", rf"Let $z \in \mathbb{{R}}, x \in \BbbC$. {SQUARE}"),
        (rf"Let $0 \ne z \in \mathbb{{C}}$. {SQUARE}", rf"Let $0 \ne z \in \mathbb{{R}}$. {SQUARE}"),
        (r"$$|z|^2 = z^2, \quad z \in \mathbb{C}$$", r"$$|z|^2 = z^2, \quad z \in \mathbb{R}$$"),
        (r"Let $z \in \mathbb{C}$. $$\abs{z}^2 = z^2$$", r"$$\abs{z}^2 = z^2$$"),
        (rf"Let $w \in \mathbb{{C}}$ and $z = 2w$. {SQUARE}", rf"Let $w \in \mathbb{{C}}$ and $z = |w|$. {SQUARE}"),
        (r"Let $f : A \to \mathbb{C}$. $$|f(z)|^2 = f(z)^2$$", rf"Let $f : A \to \mathbb{{C}}$. {SQUARE}"),
        (
            rf"Let $V$ be a complex inner product space, $x, y \in V$. {SYMMETRY}",
            rf"Let $V$ be a real inner product space, $x, y \in V$. {SYMMETRY}",
        ),
        (r"Let $U$ be unitary. $$\|Ux\|^2 = x^T U^T U x$$", r"Let $U$ be real. $$\|Ux\|^2 = x^T U^T U x$$"),
    ],
)
def test_a_complex_symbol_is_not_read_as_real(tmp_path, false, true):
    for text, is_true in ((false, False), (true, True)):
        (path := tmp_path / "note.md").write_text(f"{text}\n")
        assert any(each.verdict == "proved" for each in results_of(path)) == is_true, text
