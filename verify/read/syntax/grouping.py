"""Grouping that the source has and the page hardly shows: braces around a sum, and bars of one size."""

from __future__ import annotations

from verify.read import vocabulary as v
from verify.read.tex.tokens import Tokens, find, is_sum, split, step, texts

NEARBY = 80  # tokens that are looked at for an operator or a matching bar
OWNERS = v.FUNCTIONS | {"/", r"\mathbb{E}"}  # of an operand
BREAKS = v.RELATIONS | v.CONNECTIVES | {"&", ",", v.ROW, v.GAP}


def may_be_an_operand(before: Tokens, inside: Tokens) -> bool:
    r"""Whether the braces around a sum may be meant as brackets, as in \exp{a + b} or \sum_i{x_i + 1}."""
    if not is_sum(inside) or find(inside, BREAKS) is not None:
        return False
    owner, letters = _last_sign(before[-NEARBY:])
    last_term = texts(split(inside, *v.SIGNS)[-1])
    return owner in OWNERS or (owner in (r"\sum", r"\prod") and letters.isdisjoint(last_term))


def _last_sign(tokens: Tokens) -> tuple[str, set[str]]:
    """The last one outside braces, with the letters of its scripts."""
    sign, letters, depth = "", set[str](), 0
    for text in texts(tokens):
        if not depth and text not in "^_{}":
            sign, letters = text, set()
        elif text.isalpha() or text in v.GREEK:
            letters.add(text)
        depth = max(depth + (text == "{") - (text == "}"), 0)
    return sign, letters


def side_of_bar(tokens: Tokens, place: int, closers: dict[int, str]) -> str:
    """The side of the sized bar before `place`, where it and the next of its size hold plain ones.

    `closers` keeps the side of each bar that closes an earlier one, by the place after it.
    """
    if place in closers:
        return closers[place]
    (size, bar), ahead = texts(tokens[place - 2 : place]), tokens[place : place + NEARBY]
    if (end := find(ahead, {size, *v.RELATIONS})) is None or texts(ahead[end : end + 2]) != [size, bar]:
        return ""
    plain = texts(ahead[:end]).count(bar)
    holds_bars = plain > 0 and plain % 2 == 0 and not sum(map(step, ahead[:end]))
    closers[place + end + 2] = "r" * holds_bars
    return "l" * holds_bars
