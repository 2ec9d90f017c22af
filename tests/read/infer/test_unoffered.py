"""What the text only mentions, or has since replaced, is no hypothesis."""

import pytest

from tests.read.deciding import results_of

# For each formula: words that give its hypothesis, and words that do not.
TEXTS = {
    "|a| = a": (
        ["This guarantees that $a > 0$.", "We work in the region $a > 0$."],
        [
            "There is no guarantee that $a > 0$.",
            "There is no need to assume $a > 0$.",
            "Note that $a > 0$ is not guaranteed.",
            "We hope that $a > 0$.",
            "The unit is active in the region $a > 0$.",
        ],
    ),
    "x^T A y = y^T A x": (
        ["Let $A$ be symmetric. Now take any vector $x$.", "Let $A$ be symmetric. Here $A$ is just a matrix."],
        [
            "A common mistake is to assume that $A$ is symmetric.",
            "In many applications $A$ is symmetric.",
            "So far we have assumed that $A$ is symmetric.",
            "Let $A$ be symmetric. We now turn to general matrices.",
            "A symmetric matrix $A$ has real eigenvalues. Now take any square matrix $A$.",
        ],
    ),
    r"f(y) \ge f(x) + \nabla f(x)^T (y - x)": (
        ["Let $f$ be convex. Let $g$ be concave."],
        ["Let $f$ be convex. For concave $f$,", "Let $f$ be convex. If $f$ is merely smooth,"],
    ),
    "E[XY] = E[X] E[Y]": (
        ["Let $X$ and $Y$ be independent. Call $Y$ the dependent variable."],
        ["Let $X$ and $Y$ be independent. Now suppose they are correlated."],
    ),
}


@pytest.mark.parametrize(
    ("words", "formula", "is_given"),
    [(words, formula, not n) for formula, both in TEXTS.items() for n in (0, 1) for words in both[n]],
)
def test_a_proof_uses_only_what_is_offered(tmp_path, words, formula, is_given):
    (path := tmp_path / "note.md").write_text(f"{words}\n\n$${formula}$$\n")
    result = results_of(path)[-1]
    assert result.verdict == ("proved" if is_given else "open")
    assert not result.suspect


@pytest.mark.parametrize(
    ("words", "formula"),
    [
        ("Let $P$ be a {}matrix.", "(I - P)^2 = I - P"),
        ("Here $u$ and $v$ are {}vectors.", r"\|u + v\|^2 = \|u\|^2 + \|v\|^2"),
    ],
)
@pytest.mark.parametrize("is_special", [True, False])
def test_a_property_with_no_context_line_excuses(tmp_path, words, formula, is_special):
    quality = ("projection " if "P" in words else "perpendicular ") * is_special
    (path := tmp_path / "note.md").write_text(f"{words.format(quality)}\n\n$${formula}$$\n")
    assert bool(results_of(path)[-1].suspect) != is_special
