"""Layers, activations and classes in a document that declares nothing."""

import pytest

from verify.claims.options import Options
from verify.read import read_document
from verify.search.decide import decide

LAYER = r"""
$$\mathbf{z} = \mathbf{W} \mathbf{x} + \mathbf{b}$$
$$C = \frac12 \|\phi(\mathbf{z}) - \mathbf{y}\|^2$$
"""
CHAIN = r"$$z^{(l+1)} = W^{(l+1)} \sigma(z^{(l)})$$"
STEPS = r"$$z^{[l]} = W^{[l]} a^{[l-1]}$$ $$a^{[l]} = g(z^{[l]})$$"
SCORES = r"$$L = -s_y + \log \sum_j e^{s_j}$$"


@pytest.mark.parametrize(
    ("before", "formula", "slip"),
    [
        (
            LAYER,
            r"\frac{\partial C}{\partial \mathbf{z}} = (\phi(\mathbf{z}) - \mathbf{y}) \odot \phi'(\mathbf{z})",
            ("-", "+"),
        ),
        (
            CHAIN,
            r"\frac{\partial z^{(l+1)}}{\partial z^{(l)}} = W^{(l+1)} \operatorname{diag}(\sigma'(z^{(l)}))",
            ("= ", "= -"),
        ),
        (SCORES, r"\frac{\partial L}{\partial s_k} = \frac{e^{s_k}}{\sum_j e^{s_j}} - \mathbb{1}(k = y)", ("-", "+")),
        (r"$$f(x) = x e^x$$", r"f(x) \approx -e^{-1} + \frac{1}{2e} (x + 1)^2", ("2e", "e")),
        (
            STEPS,
            r"\frac{\partial a^{[l]}}{\partial a^{[l-1]}} = \operatorname{diag}(g'(z^{[l]})) W^{[l]}",
            ("= ", "= -"),
        ),
    ],
    ids=["activation", "jacobian", "class", "taylor polynomial", "two names"],
)
def test_it_is_proved_and_its_slip_is_a_suspect(tmp_path, before, formula, slip):
    def outcome(written):
        (path := tmp_path / "notes.md").write_text(f"{before}\n\n$${written}$$\n")
        result = decide(read_document(path)[-1], {}, Options(examples=20))
        return result.verdict, bool(result.suspect)

    assert outcome(formula) == ("proved", False)
    assert outcome(formula.replace(*slip)) == ("open", True)
