"""An accent or an arrow over more than a letter: where it still marks a name, and where it acts on what it covers."""

from __future__ import annotations

import re

from verify.read import vocabulary as v
from verify.read.tex.tokens import Token, Tokens, group_end, is_bracketed, outermost, texts

OPERATIONS = v.commands("bar dot ddot")  # a mean or a rate, which a power does not pass through
LABELS = (["*"], ["T"], [r"\top"])


def marks_a_name(accent: str, letter: Token, rest: Tokens) -> bool:
    """Whether it may stand on the letter alone. The mean of x² is not x̄², but an estimate of σ² is written σ̂²."""
    powers: list[Tokens] = []
    while rest and rest[0].text in ("_", "^"):
        script = rest[2 : (end := group_end(rest, 1))]
        powers += [script] * (rest[0].text == "^" and texts(script) not in LABELS and not is_bracketed(script))
        rest = rest[end + 1 :]
    if rest:
        return False
    if accent in OPERATIONS:
        return not powers
    is_numeric = any(re.fullmatch(r"[2-9]|-\d", "".join(texts(each))) for each in powers)
    return accent in v.ALPHABETS or letter.text in v.GREEK or not is_numeric


def joins_points(arrow: str, covered: Tokens) -> bool:
    """An arrow over AB or P₁P₂ goes from one point to another."""
    names = [token.text for _, token in outermost(covered) if token.text not in ("_", "'")]
    is_pair = len(names) == 2 and all(name.isalpha() for name in names) and names[0] != "d"
    return is_pair and (arrow == r"\overrightarrow" or "".join(names).isupper())
