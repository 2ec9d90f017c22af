"""A limit that names no side is not convicted for a side that the text has ruled out."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

FLAT = r"$$\lim_{t \to 0} e^{-1/t} = 0$$"
CASES = [
    ("Let $t > 0$. " + FLAT, "open"),
    ("Let $t$ be positive. " + FLAT, "open"),
    (FLAT + " where $t > 0$.", "open"),
    (r"$$\lim_{t \to 0} e^{-1/t} = 0, \quad t > 0$$", "open"),
    (r"Let $t > 0$. $$\lim_{t \to 0} \frac{1}{t} = \infty$$", "open"),
    (r"Let $0 < p < 1$. $$\lim_{p \to 1} e^{-1/(1 - p)} = 0$$", "open"),
    (r"$$\lim_{\sigma^2 \to 0} e^{-1/\sigma^2} = 0$$", "open"),
    (FLAT, "ill-posed"),
    ("Let $s > 0$. " + FLAT, "ill-posed"),
    (r"Let $t > 0$. $$\lim_{t \to 0} e^{-1/t} = 1$$", "ill-posed"),
    (r"Let $t > 0$. $$\lim_{t \to 0} \frac{\sin t}{t} = 2$$", "refuted"),
    (r"Let $t > 0$. $$\lim_{t \to 0} \frac{\sin t}{t} = 1$$", "proved"),
    (r"Let $t > 0$. $$\lim_{t \to 0^+} e^{-1/t} = 0$$", "proved"),
]


@pytest.mark.parametrize(("text", "verdict"), CASES)
def test_a_range_in_the_text_excuses_only_what_holds_from_one_side(tmp_path, text, verdict):
    (path := tmp_path / "notes.md").write_text(text, "utf-8")
    (limit,) = (each for each in read_document(path) if r"\lim" in each.source)
    assert decide(limit, {}, Options(examples=20)).verdict == verdict
