"""What a relation looks like, before any symbol has a meaning: a bound, a value, a constraint or a zero."""

from __future__ import annotations

import re
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from verify.read import vocabulary as v
from verify.read.syntax.names import as_name
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.tree import Derivative, subtrees
from verify.read.tex.tokens import Tokens, cut, find, split, texts

COMPOSITE = v.OPERATORS | {"^", r"\frac", "("}
SIDES = {"<": -1, r"\le": -1, "=": 0, ">": 1, r"\ge": 1}
NUMBER = re.compile(r"(-?)(?:(\d{1,30}(?:\.\d{1,30})?)(?:/([1-9]\d{0,30}))?|\\frac\{(\d{1,30})\}\{([1-9]\d{0,30})\})")


def is_constant(side: Tokens) -> bool:
    return all(token.text == "I" or not is_letter(token) for token in side)


def limits_values(tokens: Tokens) -> bool:
    """x + y = 1, ‖u‖ ≤ 1 or a < b: short, with no function in it, and a bound or with a constant for a side."""
    sides, signs = cut(tokens, v.RELATIONS)
    if not signs or len(tokens) > 40 or not v.OPERATORS.isdisjoint(texts(tokens)) or any(map(differentiates, sides)):
        return False
    return is_plain_bound(tokens) or (len(signs) == 1 and any(map(is_constant, sides)) and "(" not in texts(tokens))


def differentiates(side: Tokens) -> bool:
    spelled = texts(side)
    if r"\nabla" in spelled or r"\partial" in spelled or ("'", "(") in pairwise(spelled):
        return True
    return any(isinstance(part, Derivative) for part in subtrees(parse(side)))


def is_bound(tokens: Tokens) -> bool:
    """x > 0, a, b ∈ S, 0 < η ≤ 2/L, |x| < 1 or i = 1..N: how a range of values is written."""
    sides, signs = cut(tokens, v.RELATIONS)
    if not signs or "=" in texts(signs):
        return v.DOTS in texts(tokens)
    named = [[token for token in side if token.text not in ("|", r"\|")] for side in sides]
    return len(tokens) < 30 and any(all(map(is_symbol, split(side, ","))) for side in named)


def is_range(tokens: Tokens) -> bool:
    """A bound that does not have its symbol on both sides, as x² > x has."""
    sides = cut(tokens, v.RELATIONS)[0]
    lone = [side[0].text for side in sides if len(side) == 1 and is_letter(side[0])]
    return is_bound(tokens) and not (lone and all(texts(tokens).count(each) > 1 for each in lone))


def is_plain_bound(tokens: Tokens) -> bool:
    return is_bound(tokens) and set(texts(tokens)).isdisjoint(COMPOSITE)


def states_a_range(tokens: Tokens) -> bool:
    """A bound, or one value as in η = 1/L."""
    sides = split(tokens, "=")
    return is_bound(tokens) or (len(sides) == 2 and is_symbol(sides[0]) and len(tokens) < 30)


def are_alternatives(one: Tokens, other: Tokens) -> bool:
    """x ≤ 0 and x ≥ 0, or x = 1 and x = 2: together they leave one value at most, so each is a case of its own."""
    return any(_exclude(*sorted(pair)) for pair in product(_bounds(one), _bounds(other)))


def may_be_alternatives(one: Tokens, other: Tokens) -> bool:
    """x = a and x = b, or x < a and x > b: an interval is rarely written with its upper end first."""
    first, second = _bounds(one), _bounds(other)
    if len(first) != 1 or len(second) != 1 or first[0].subject != second[0].subject:
        return False
    is_apart = (first[0].side, second[0].side) in ((-1, 1), (0, 0)) and first[0].end != second[0].end
    return is_apart and None in (_value(first[0].end), _value(second[0].end))


class Bound(NamedTuple):
    subject: str
    side: int  # whether that is below, at or above the end
    end: str
    is_strict: bool


def _exclude(low: Bound, high: Bound) -> bool:
    if low.subject != high.subject:
        return False
    least, most = _value(low.end), _value(high.end)
    if low.side == high.side:
        return low.side == 0 and least is not None and most is not None and least != most
    if low.end == high.end:
        return low.side * high.side < 0 or low.is_strict or high.is_strict
    return low.end == f"-{high.end}" or (least is not None and most is not None and least < most)


def _value(spelled: str) -> Fraction | None:
    if (found := NUMBER.fullmatch(spelled)) is None:
        return None
    return Fraction(found[1] + (found[2] or found[4])) / int(found[3] or found[5] or 1)


def _bounds(tokens: Tokens) -> list[Bound]:
    """Of x > 0, |x| ≤ 1, 0 < x ≤ 1 or x ∈ (0, 1]."""
    sides, signs = cut(tokens, v.RELATIONS)
    if len(tokens) > 30 or not all(sides):
        return []
    spelled = ["".join(texts(side)) for side in sides]
    if texts(signs) == [r"\in"] and len(ends := split(sides[1][1:-1], ",")) == 2:
        opener, closer = sides[1][0].text, sides[1][-1].text
        low, high = ("".join(texts(end)) for end in ends)
        found = [Bound(spelled[0], 1, low, opener == "("), Bound(spelled[0], -1, high, closer == ")")]
        return found if opener in "([" and closer in ")]" and _is_subject(sides[0]) else []
    if len(signs) not in (1, 2) or any(sign.text not in SIDES for sign in signs):
        return []
    place = 1 if signs[1:] or not _is_subject(sides[0]) else 0
    return [
        Bound(spelled[place], SIDES[sign.text] * (-1 if k < place else 1), spelled[k + (k >= place)], sign.text in "<>")
        for k, sign in enumerate(signs if _is_subject(sides[place]) else ())
    ]


def _is_subject(side: Tokens) -> bool:
    return is_symbol([token for token in side if token.text not in ("|", r"\|")] or side)


def is_symbol(tokens: Tokens) -> bool:
    name = as_name(parse(tokens))
    return name is not None and len(name.head) == 1 and all(s.slot != "^#" or s.label == "^*" for s in name.scripts)


def is_constraint(tokens: Tokens) -> bool:
    sides, signs = cut(tokens, v.RELATIONS)
    if not signs or len(tokens) > 40 or any(map(differentiates, sides)):
        return False
    if "=" not in texts(signs) and any(map(is_zero, sides)):  # the sign of a term in one symbol is a fact about it
        return len({token.text for token in tokens if is_letter(token)} - {"e"}) > 1
    has_constant = any(map(is_constant, sides))
    is_named = len(sides) == 2 and is_symbol(sides[1])
    return has_constant or is_named or "=" not in texts(signs) or set(texts(tokens)).isdisjoint(COMPOSITE - {"^"})


def gives_a_function(tokens: Tokens, other: Tokens) -> bool:
    """Whether this is `f(x) = ...` for an f that the other statement mentions."""
    sides = split(tokens, "=")
    if len(sides) != 2 or len(sides[0]) != 4 or texts(sides[0][1::2]) != ["(", ")"]:
        return False
    name, x = texts(sides[0][::2])
    return name in texts(other) and name not in texts(sides[1]) and x in texts(sides[1])


def sets_symbol(tokens: Tokens, main: Tokens) -> bool:
    """Whether this is `x = ...` for an x that the main statement mentions."""
    sides = split(tokens, "=")
    return len(sides) == 2 and as_name(parse(sides[0])) is not None and sides[0][0].text in texts(main)


def is_zero(side: Tokens) -> bool:
    return texts(side[:2]) in (["0"], ["0", "_"], ["0", "^"]) and find(side, v.SIGNS) is None
