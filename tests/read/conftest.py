import pytest

from verify.read import read_document
from verify.terms.printing.text import text

REALS = r"let a, b, c, x, y \in \mathbb{R}"


@pytest.fixture
def document(tmp_path):
    """The obligations of a file with this text."""

    def read(content, name="notes.md", context=None):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if context is not None:
            (tmp_path / "notes.context").write_text(context, encoding="utf-8")
        return read_document(path, None if context is None else tmp_path / "notes.context", infer=False)

    return read


@pytest.fixture
def display(document):
    """The obligations of one display, which starts on line 1."""
    return lambda formula, context=REALS: document(f"$${formula}$$\n", context=context)


@pytest.fixture
def stated(display):
    """Each link in plain text. A ? marks one that cannot be refuted, and ?? one that cannot be proved either.

    An unread one gives its verdict.
    """

    def shown(each):
        if each.claim is None:
            return each.settled
        if each.settled == "open":
            return f"?? {text(each.claim)}"
        return {None: "", "open": "? ", "given": "given? "}[each.unless_proved] + text(each.claim)

    return lambda *arguments: [shown(each) for each in display(*arguments)]
