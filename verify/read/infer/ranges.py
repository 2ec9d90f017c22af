"""Whether an argument such as 1 - p is seen to keep a bound, from the numbers that its letters lie between."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

from verify.read import vocabulary as v
from verify.read.syntax.spelling import is_letter
from verify.read.tex.tokens import Tokens, cut, split, step, texts

ORDERS = {">", r"\ge", "<", r"\le", r"\ne"}
TURNED = {"<": ">", r"\le": r"\ge"}
NUMBER = re.compile(r"\d{1,20}(?:\.\d{1,20})?")
HALF_LINE = re.compile(r"\\mathbb\{R\}[_^]\{(\+\+?|>0|\\ge0)\}")
POSITIVE_SIGNS = {*"+/(){}^", r"\cdot", r"\frac", r"\sqrt"}
LONGEST, MOST_LETTERS = 60, 6
FAR = Fraction(10**1000)  # stands for a missing end: no numbers in so few tokens outweigh it
Multilinear: TypeAlias = dict[frozenset[str], Fraction]  # the coefficient of each product of letters


class Bound(NamedTuple):
    """Its sign is >, ≥ or ≠."""

    left: Tokens
    sign: str
    right: Tokens

    @property
    def spelled(self) -> tuple[str, str, str]:
        return _spelled(self.left), self.sign, _spelled(self.right)


def bounds_in(tokens: Tokens) -> Iterator[Bound]:
    """Each of those in `0 < x < 1`, `x, y > 0` or `x ∈ [0, 1)`."""
    sides, signs = cut(tokens, v.RELATIONS)
    if texts(signs) == [r"\in"]:
        ends, spelled = split(sides[1][1:-1], ","), _spelled(sides[1])
        for name in split(sides[0], ","):
            if len(ends) == 2 and spelled[0] in "([]" and spelled[-1] in ")][":
                yield Bound(name, r"\ge" if spelled[0] == "[" else ">", ends[0])
                yield Bound(ends[1], r"\ge" if spelled[-1] == "]" else ">", name)
            elif half := HALF_LINE.fullmatch(spelled):
                yield Bound(name, ">" if half[1] in ("++", ">0") else r"\ge", [signs[0].saying("0")])
            else:
                yield Bound(name, r"\in", sides[1])
        return
    for place, sign in enumerate(texts(signs)):
        for left, right in product(split(sides[place], ","), split(sides[place + 1], ",")):
            yield Bound(right, TURNED[sign], left) if sign in TURNED else Bound(left, sign, right)


def follows(bound: Bound, known: list[Bound]) -> bool:
    left, sign, right = bound.spelled
    said = {each.spelled for each in known}
    if bound.spelled in said or (sign in ORDERS and (left, ">", right) in said):
        return True
    if sign not in ORDERS:
        return False
    if left.lstrip("+") == r"\infty" or right == r"-\infty" or (right == "0" and _is_positive(bound.left, said)):
        return True
    return _holds_at_the_corners(bound, known)


def _spelled(tokens: Tokens) -> str:
    """Without a bracket around all of it."""
    is_wrapped = texts(tokens[:1]) == ["("] and _closing(tokens) == len(tokens) - 1 and "," not in texts(tokens)
    return "".join(texts(tokens[1:-1] if is_wrapped else tokens))


def _closing(tokens: Tokens) -> int:
    depth = 0
    for place, token in enumerate(tokens):
        if (depth := depth + step(token)) == 0:
            return place
    return len(tokens)


def _is_positive(value: Tokens, said: set[tuple[str, str, str]]) -> bool:
    digits = "".join(each if each in "0123456789." else " " for each in texts(value)).split()
    others = (each for each in value if each.text not in "0123456789.")
    return all(each.strip("0.") for each in digits) and all(
        (each.text, ">", "0") in said if is_letter(each) else each.text in POSITIVE_SIGNS for each in others
    )


def _holds_at_the_corners(bound: Bound, known: list[Bound]) -> bool:
    """A multilinear function on a box is least at a corner, and is so inside only if it is constant."""
    left, right = _multilinear(bound.left), _multilinear(bound.right)
    if left is None or right is None:
        return False
    gap = _sum([*left.items(), *((letters, -each) for letters, each in right.items())])
    letters = sorted(frozenset().union(*gap))
    ends = [_ends(letter, known) for letter in letters]
    if len(letters) > MOST_LETTERS:
        return False
    corners = (dict(zip(letters, corner, strict=True)) for corner in product(*ends))
    least = min(sum(each * prod(at[name][0] for name in names) for names, each in gap.items()) for at in corners)
    is_inside = bool(letters) and all(is_open for each in ends for _, is_open in each)
    return (
        least > 0
        or (least == 0 and (bound.sign == r"\ge" or is_inside))
        or (bound.sign == r"\ne" and not letters and least < 0)
    )


def _ends(letter: str, known: list[Bound]) -> list[tuple[Fraction, bool]]:
    """A number below it and one above it, each with whether it is left out."""
    orders = [each for each in known if each.sign in (">", r"\ge")]
    lows = [(_number(each.right), each.sign == ">") for each in orders if texts(each.left) == [letter]]
    highs = [(_number(each.left), each.sign == ">") for each in orders if texts(each.right) == [letter]]
    return [
        next(((at, is_open) for at, is_open in side if at is not None), (far, True))
        for side, far in ((lows, -FAR), (highs, FAR))
    ]


def _number(tokens: Tokens) -> Fraction | None:
    found = _multilinear(tokens)
    return None if found is None or any(found) else found.get(frozenset(), Fraction())


def _sum(terms: Iterable[tuple[frozenset[str], Fraction]]) -> Multilinear:
    found: Multilinear = {}
    for letters, each in terms:
        found[letters] = found.get(letters, Fraction()) + each
    return {letters: each for letters, each in found.items() if each}


def _multilinear(tokens: Tokens) -> Multilinear | None:
    """None for anything but sums and products in which no letter meets itself, and quotients by numbers."""
    if not tokens or len(tokens) > LONGEST:
        return None
    terms, signs = cut(tokens, {"+", "-"})
    found: list[tuple[frozenset[str], Fraction]] = []
    for sign, term in list(zip(["+", *texts(signs)], terms, strict=True))[not terms[0] :]:
        if (value := _product(term)) is None:
            return None
        found += [(letters, each if sign == "+" else -each) for letters, each in value.items()]
    return _sum(found)


def _product(tokens: Tokens) -> Multilinear | None:
    if not tokens:
        return None
    if NUMBER.fullmatch(spelled := "".join(texts(tokens))):
        return _sum([(frozenset(), Fraction(spelled))])
    if len(tokens) == 1:
        return {frozenset([spelled]): Fraction(1)} if is_letter(tokens[0]) else None
    if len(parts := split(tokens, "/")) == 2:
        return _quotient(*parts)
    end = _closing(tokens) + 1
    if tokens[0].text in "({" and end == len(tokens):
        return _multilinear(tokens[1:-1])
    if tokens[0].text == r"\frac":
        middle = 2 + _closing(tokens[1:])
        if (end := middle + _closing(tokens[middle:]) + 1) == len(tokens):
            return _quotient(tokens[1:middle], tokens[middle:])
    elif number := NUMBER.match(spelled):
        end = len(number[0])
    rest = tokens[end + (texts(tokens[end : end + 1]) == [r"\cdot"]) :]
    if not rest or (first := _product(tokens[:end])) is None or (second := _product(rest)) is None:
        return None
    if len(first) * len(second) > LONGEST or any(one & other for one in first for other in second):
        return None
    return _sum((one | other, first[one] * second[other]) for one in first for other in second)


def _quotient(above: Tokens, below: Tokens) -> Multilinear | None:
    value, divisor = _product(above), _number(below)
    return {letters: each / divisor for letters, each in value.items()} if value is not None and divisor else None
