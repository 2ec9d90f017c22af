"""How the range of an index is written: under a sum, after `for`, or as a set with dots."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from verify.read import vocabulary as v
from verify.read.syntax.names import Name, as_name
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.spine import spine
from verify.read.syntax.tree import Group, Listed, Related, Script, Tree
from verify.read.tex.tokens import PAIRS, Token, Tokens, cut, find, is_bracketed, split, texts

Side = Literal["both", "below", "above"]
SIDES: dict[str, Side] = {"+": "above", "-": "below"}
ARROWS: dict[str, Side] = {r"\to": "both", r"\downarrow": "above", r"\searrow": "above"}
ARROWS |= {r"\uparrow": "below", r"\nearrow": "below"}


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
    """The least and greatest of 1..N, 1, 2, ..., N or N..1. There is no last when the list goes on for ever."""
    if len(halves := split(tokens, v.DOTS)) != 2:
        return None
    before, after = ([part for part in split(half, ",") if part] for half in halves)
    numbers = ["".join(texts(part)) for part in before]
    steps_by_one = len(numbers) == 1 or numbers in (list("0123"[start : start + len(numbers)]) for start in (0, 1))
    if not before or not steps_by_one:
        return None
    if not after:
        return parse(before[0]), None
    first, *_, last = ends = [numbers[0], *("".join(texts(part)) for part in after)]
    if not all(_precedes(*pair) for pair in pairwise(ends[1:])):
        return None
    falls = _is_numeral(last) and (int(first) > int(last) if _is_numeral(first) else is_letter(before[0][0]))
    if falls and (len(numbers) > 1 or after[1:] or not (_is_numeral(first) or int(last) <= 1)):
        return None
    return (parse(after[-1]), parse(before[0])) if falls else (parse(before[0]), parse(after[-1]))


def _is_numeral(spelled: str) -> bool:
    return re.fullmatch(r"-?[0-9]{1,18}", spelled) is not None


def _precedes(one: str, other: str) -> bool:
    """Whether `other` is plainly 1 more, as after 4, N-2, N-1 or N."""
    (stem, shift), (other_stem, other_shift) = (_shifted(each) for each in (one, other))
    return stem == other_stem and shift + 1 == other_shift


def _shifted(spelled: str) -> tuple[str, int]:
    found = re.search(r"(?:^|[-+])[0-9]{1,18}$", spelled)
    return (spelled[: found.start()], int(found[0])) if found else (spelled, 0)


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
            if listed is not sides[1] and PAIRS.get(sides[1][0].text) != sides[1][-1].text:
                return None
            if (ends := dotted_ends(listed)) is not None:
                return WrittenRange(letters, End(ends[0]), End(ends[1]) if ends[1] else None, is_whole=True)
            if spelled == ["="]:
                return WrittenRange(letters, end(1), last, is_whole=True)
            if sides[1] and sides[1][0].text == "[" and "," not in texts(listed):
                one = parse([signs[0].saying("1")])
                return WrittenRange(letters, End(one), End(parse(listed, signs[0])), is_whole=True)
        case [r"\ne"]:
            return WrittenRange(letters, None, last, end(1))
        case [r"\le" | "<" as sign] if above is None:  # with a limit above, i < j runs over both
            return WrittenRange(letters, None, end(1, -(sign == "<")))
        case [r"\le" | "<" as lower, r"\le" | "<" as upper]:
            return WrittenRange(letters, end(0, int(lower == "<")), end(2, -(upper == "<")))
    return None


def without_guards(below: Tokens) -> tuple[Tokens, list[Tokens]]:
    """The range under a Σ, and the conditions after it: `j = 1, j ≠ i`, `i : y_i = 1`, or the rows of a substack."""
    parts = split([token for token in below if token.text != r"\substack"], ":", v.ROW)
    if len(parts) == 1 and len(listed := split(parts[0], ",")) > 1:
        parts = listed if all(find(each, v.RELATIONS) is not None for each in listed) else parts
    return parts[0], parts[1:]


def named_set(below: Tokens) -> tuple[Token, Tree] | None:
    """The i and the S of i ∈ S, where S may have scripts and arguments. ℕ and its kin are not finite."""
    if len(below) < 3 or below[1].text != r"\in" or not is_letter(below[0]) or not is_letter(below[2]):
        return None
    _, *rest = spine(name := parse(below[2:]))
    is_name = all(isinstance(each, Script | Group) for each in rest) and not isinstance(name, Listed | Related)
    return (below[0], name) if is_name and not below[2].text.startswith(r"\mathbb") else None


class WrittenPair(NamedTuple):
    lower: Token
    upper: Token
    is_strict: bool
    ends: Tokens = ()  # its range with one index, as in 1 ≤ i ≤ N


def written_pair(below: Tokens) -> WrittenPair | None:
    """i < j, j ≥ i or 1 ≤ i < j ≤ N."""
    sides, signs = cut(below, v.RELATIONS)
    middle = {1: 0, 3: 1}.get(len(signs))
    if middle is None or signs[middle].text not in ("<", r"\le", *((">", r"\ge") if not middle else ())):
        return None
    first, second = sides[middle : middle + 2]
    if not all(len(each) == 1 and is_letter(each[0]) for each in (first, second)) or texts(first) == texts(second):
        return None
    lower, upper = (first[0], second[0])[:: -1 if signs[middle].text in (">", r"\ge") else 1]
    ends = [*sides[0], signs[0], lower, signs[2], *sides[3]] if middle else []
    return WrittenPair(lower, upper, signs[middle].text in "<>", ends)


class Approach(NamedTuple):
    name: Name
    point: Tree | None  # None is ∞ from below, and -∞ from above
    side: Side


def approach(tokens: Tokens) -> Approach | None:
    """What stands under a limit: x → a, x → a⁺, x → 0+, x ↓ a or x → -∞."""
    parts, arrows = cut(tokens, ARROWS)
    if len(arrows) != 1 or not all(parts) or (name := as_name(parse(parts[0]))) is None:
        return None
    side, point, spelled = ARROWS[arrows[0].text], parts[1], texts(parts[1])
    if spelled in ([r"\infty"], ["+", r"\infty"], ["-", r"\infty"]):
        return Approach(name, None, "above" if spelled[0] == "-" else "below")
    for mark, said in SIDES.items():
        if side == "both" and spelled[-2:] == [mark, "0"]:  # x → +0 and x → 1 - 0
            return Approach(name, parse(point[:-2] or point[-1:]), said)
        for ending in (["^", "{", mark, "}"], ["_", "{", mark, "}"], [mark]):
            if side == "both" and point[: -len(ending)] and spelled[-len(ending) :] == ending:
                return Approach(name, parse(point[: -len(ending)]), said)
    return Approach(name, parse(point), side)
