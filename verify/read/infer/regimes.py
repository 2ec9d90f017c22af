"""Where the sentence of an approximation says that it holds: "for large x", "near x = 1", "as h → 0"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from verify.read import vocabulary as v
from verify.read.infer.sentences import Sentence
from verify.read.syntax.links import Regime
from verify.read.syntax.spelling import is_letter
from verify.read.tex.tokens import Tokens, cut, texts

SIZE = r"(?:(?P<large>large|big|high)|small|tiny|low)"
SIZE_BEFORE = re.compile(rf"(?i)\b{SIZE}(?: enough| values of)?\s*$")
SIZE_AFTER = re.compile(rf"\s*(?:is|gets|becomes|grows) (?:very |sufficiently )?{SIZE}\b")
NEAR = re.compile(r"(?i)\b(?:near|around|about|close to)(?: the point)?\s*$")
GOES_TO = (r"\to", r"\approx", r"\gg", r"\ll")
ENDS = {v.GAP, v.ROW, ",", ".", ";", ")"}


def regimes(sentence: Sentence, formulas: Sequence[Tokens]) -> Iterator[Regime]:
    for tokens, before, after in zip(formulas, sentence.gaps, sentence.gaps[1:], strict=False):
        tokens = [each for each in tokens if each.text != "|"]
        sides, signs = cut(tokens, v.RELATIONS)
        if len(tokens) == 1 and (size := SIZE_BEFORE.search(before[-40:]) or SIZE_AFTER.match(after)):
            yield Regime(tokens[0].text, [tokens[0].saying(r"\infty" if size["large"] else "0")])
        elif len(signs) == 1 and len(sides[0]) == 1 and signs[0].text == "=" and NEAR.search(before[-40:]):
            yield Regime(tokens[0].text, sides[1])
        elif re.fullmatch(r"\\?[A-Za-z]+(?:>|\\ge)[1-9]\d*", "".join(texts(tokens))):
            yield Regime(tokens[0].text, [tokens[0].saying(r"\infty")])
        else:
            yield from _in_symbols(tokens)


def _in_symbols(tokens: Tokens) -> Iterator[Regime]:
    """x → a, x ≈ a, x ≫ 1 or x ≪ 1, by itself or beside a formula."""
    for k, sign in enumerate(tokens[1:-1], 1):
        name, is_alone = tokens[k - 1], k == 1 or tokens[k - 2].text in {*ENDS, "("} - {")"} or tokens[k - 2].words
        if sign.text in GOES_TO and is_letter(name) and is_alone:
            end = next((n for n in range(k + 1, len(tokens)) if tokens[n].text in {*ENDS, "^"}), len(tokens))
            point = {r"\gg": r"\infty", r"\ll": "0"}.get(sign.text)
            yield Regime(name.text, [sign.saying(point)] if point else tokens[k + 1 : end])
