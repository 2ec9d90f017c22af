"""A limit at infinity is over the reals where the text says that its variable is real."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

WAVE = r"$$\lim_{k \to \infty} \cos(2 \pi k) = 1$$"
CASES = [
    (r"Let $k \in \mathbb{R}$. " + WAVE, "open"),
    ("Let $k > 0$ be real. " + WAVE, "open"),
    (WAVE, "tested"),
    (WAVE.replace("k", "t"), "open"),
    (WAVE.replace("k", "x"), "open"),
    (r"Let $t \in \mathbb{N}$. " + WAVE.replace("k", "t"), "tested"),
    (r"$$\lim_{t \to \infty} e^{-t} \cos t = 0$$", "proved"),
    (r"$$\lim_{t \to \infty} e^{-t} \cos t = 1$$", "refuted"),
]


@pytest.mark.parametrize(("text", "verdict"), CASES)
def test_a_real_variable_takes_the_values_between_the_whole_numbers(tmp_path, text, verdict):
    (path := tmp_path / "notes.md").write_text(text, "utf-8")
    (limit,) = (each for each in read_document(path) if r"\lim" in each.source)
    assert decide(limit, {}, Options(examples=20)).verdict == verdict
