"""How the range of an index is written: under a sum, after `for`, or as a set with dots."""

from __future__ import annotations

from typing import NamedTuple

from verify.read import vocabulary as v
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.tree import Tree
from verify.read.tex.tokens import Token, Tokens, cut, is_bracketed, split, texts


class End(NamedTuple):
    value: Tree
    shift: int = 0  # a strict bound moves the end by one


class WrittenRange(NamedTuple):
    letters: list[Token]
    first: End | None = None  # None: as far as the family goes
    last: End | None = None
    excluded: End | None = None
    is_whole: bool = False  # unlike 0 ≤ x ≤ 1, it can only be a range of integers


def dotted_ends(tokens: Tokens) -> tuple[Tree, Tree | None] | None:
    """The first and last of 1..N or 1, 2, ..., N. There is no last when the list goes on for ever."""
    if len(halves := split(tokens, v.DOTS)) != 2:
        return None
    before, after = ([part for part in split(half, ",") if part] for half in halves)
    numbers = ["".join(texts(part)) for part in before]
    steps_by_one = len(numbers) == 1 or numbers in (list("0123"[start : start + len(numbers)]) for start in (0, 1))
    return (parse(before[0]), parse(after[-1]) if after else None) if before and steps_by_one else None


def written_range(tokens: Tokens, above: Tree | None = None) -> WrittenRange | None:
    """i, i = 1 (with a limit above), i = 1..N, 1 ≤ i ≤ N, i ∈ [N] or j ≠ i; also for i, j together."""
    sides, signs = cut(tokens, v.RELATIONS)
    spelled = texts(signs)
    letters = [token for token in sides[len(sides) == 3] if token.text != ","]
    if not letters or not all(map(is_letter, letters)):
        return None
    last = End(above) if above else None

    def end(side: int, shift: int = 0) -> End:
        return End(parse(sides[side], signs[0]), shift)

    match spelled:
        case []:
            return WrittenRange(letters, None, last)
        case ["=" | r"\in"]:
            listed = sides[1][1:-1] if spelled != ["="] and is_bracketed(sides[1]) else sides[1]
            if (ends := dotted_ends(listed)) is not None:
                return WrittenRange(letters, End(ends[0]), End(ends[1]) if ends[1] else None, is_whole=True)
            if spelled == ["="]:
                return WrittenRange(letters, end(1), last, is_whole=True)
            if sides[1] and sides[1][0].text == "[" and "," not in texts(listed):
                one = parse([signs[0].saying("1")])
                return WrittenRange(letters, End(one), End(parse(listed, signs[0])), is_whole=True)
        case [r"\ne"]:
            return WrittenRange(letters, None, last, end(1))
        case [r"\le" | "<" as sign]:
            return WrittenRange(letters, None, end(1, -(sign == "<")))
        case [r"\le" | "<" as lower, r"\le" | "<" as upper]:
            return WrittenRange(letters, end(0, int(lower == "<")), end(2, -(upper == "<")))
    return None
