"""What the formulas of a document show of its author's notation. It rules out second readings, and adds none."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from verify.read.tex.tokens import Tokens, texts

IDENTITY = re.compile(r" (?:I|\\mathbb\{I\}) (?![(\[]|\\\{|_ \{ (?:\\\{|[^}]*[<>=]))")  # no indicator or information
GRADIENT = r"\\nabla (?:_ \{ [^{}]*\} )?[^ (]+ (?:_ \{ [^{}]*\} )?\( [^()]*\) "
TRANSPOSE = r"\^ \{ (?:T|\\top) \} "
COLUMN = re.compile(rf"{GRADIENT}{TRANSPOSE}(?:\(|[A-Za-z]) |- (?:\\eta|\\alpha|\\gamma) {GRADIENT}(?!\^)")


class Style(NamedTuple):
    writes_identity: bool = False
    has_column_gradients: bool = False  # as in ∇f(x)ᵀv and x − η∇f(x)


def style_of(formulas: Iterable[Tokens]) -> Style:
    spelled = [f" {' '.join(texts(each))} " for each in formulas]
    return Style(any(map(IDENTITY.search, spelled)), any(map(COLUMN.search, spelled)))
