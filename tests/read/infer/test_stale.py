"""A formula that is meant in general is not proved from the example of another passage."""

import pytest

from tests.read.deciding import results_of

SQUARE = "Consider $$f(x) = x^2$$"
SYMMETRIC = "$$A = X^T X$$"
VARIANCE = "Here $$a = s^2$$"
HEADING = "\n\n## Second\n\n"


def last(tmp_path, text):
    (path := tmp_path / "note.md").write_text(f"## First\n\n{text}\n")
    return results_of(path)[-1]


@pytest.mark.parametrize(
    ("example", "general"),
    [
        (SQUARE, r"$$f(x) \ge 0$$"),
        (SQUARE, "$$f(xy) = f(x) f(y)$$"),
        (SYMMETRIC, "$$A^T = A$$"),
        (VARIANCE, r"$$\sqrt{a^2} = a$$"),
        (VARIANCE, "$$z = |a| + b = a + b$$"),
    ],
)
def test_it_proves_only_in_its_own_passage_and_excuses_after_it(tmp_path, example, general):
    assert last(tmp_path, f"{example}\n\nThen {general}").verdict == "proved"
    for gap in (HEADING, "\n\nIn general, "):
        found = last(tmp_path, example + gap + general)
        assert (found.verdict, found.suspect) == ("open", False)


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        (SQUARE, "$$f'(x) = 2x$$"),
        (SYMMETRIC, r"$$v^T A v = \|X v\|^2$$"),
        (VARIANCE, r"$$a + 1 \ge 2s$$"),
        ("$$u = a + b$$ $$v = a - b$$ $$w = 4ab$$", r"$$u^2 - v^2 \ge w$$"),
        ("Define $$f(x) = x^2$$", r"$$f(x) \ge 0$$"),
        ("$$a := s^2$$", "$$|a| = a$$"),
        (r"$$\sigma(x) = \frac{1}{1 + e^{-x}}$$", r"$$\sigma(-x) = 1 - \sigma(x)$$"),
    ],
)
def test_a_later_section_may_go_on_with_it(tmp_path, definition, use):
    assert last(tmp_path, definition + HEADING + use).verdict == "proved"
