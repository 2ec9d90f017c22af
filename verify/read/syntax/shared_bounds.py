"""Two bounds around a list of names: `0 < x, y < 1` puts both x and y between them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from verify.read import vocabulary as v
from verify.read.syntax.spelling import is_letter
from verify.read.tex.tokens import Token, Tokens, cut, split, step, texts

RISING, FALLING = ("<", r"\le"), (">", r"\ge")
DECIMAL = re.compile(r"-?\d+(?:\.\d+)?")
ENDS = {v.GAP, v.ROW, v.PROSE, "&", ",", ";", ":", "(", ")", r"\forall", *v.CONNECTIVES}
LONGEST = 24  # tokens of the names, or of an end


def with_shared_bounds(tokens: Tokens) -> Tokens:
    """Written out as 0 < x < 1, 0 < y < 1, where the ends are numbers or the names are indices."""
    if "," not in texts(tokens):
        return tokens
    depths = [0, *accumulate(map(step, tokens))]
    signs = [place for place, token in enumerate(tokens) if token.text in RISING + FALLING]
    found: list[Token] = []
    done = 0
    for first, second in pairwise(signs):
        if second - first > LONGEST or first < done or depths[first] > 1:
            continue
        start, end = _end_of_side(tokens, first, -1) + 1, _end_of_side(tokens, second, 1)
        low, names, high = tokens[start:first], split(tokens[first + 1 : second], ","), tokens[second + 1 : end]
        is_outer = not depths[first] or (texts(tokens[start - 1 : start]) == ["("] and _is_apart(tokens, start - 1))
        if not (is_outer and names[1:] and all(map(_is_name, names)) and low and high):
            continue
        if (is_rising := tokens[first].text in RISING) != (tokens[second].text in RISING):
            continue
        least, most = (low, high) if is_rising else (high, low)
        are_indices = all(name[0].text in "ijkl" for name in names)
        if _is_number(least) and (_is_below(least, most) if _is_number(most) else are_indices):
            comma = tokens[first + 1 + len(names[0])]
            bounds = [[*low, tokens[first], *name, tokens[second], *high] for name in names]
            # Each bound has tokens of its own, since a link is told by their identity.
            found += [*tokens[done:start], *bounds[0]]
            found += [token._replace(spaced=True) for bound in bounds[1:] for token in (comma, *bound)]
            done = end
    return [*found, *tokens[done:]] if done else tokens


def if_shared(relations: Sequence[Tokens]) -> Iterator[Tokens]:
    """The a < y and x < b that `a < x, y < b` may mean as well."""
    start: tuple[Tokens, Token] | None = None
    names: list[Tokens] = []
    for sides, signs in (cut(part, v.RELATIONS) for each in relations for part in split(each, ",")):
        if not signs:
            names.append(sides[0])
            continue
        is_alike = (
            start and len(signs) == 1 and any({start[1].text, signs[0].text} <= {*way} for way in (RISING, FALLING))
        )
        if start and is_alike and all(map(_is_name, [*names, sides[0]])) and texts(names[0]) != texts(sides[0]):
            yield from ([*start[0], start[1], *name] for name in (*names[1:], sides[0]))
            yield [*names[0], signs[0], *sides[1]]
        start, names = (sides[0], signs[0]) if len(signs) == 1 else None, [sides[-1]]


def _is_below(low: Tokens, high: Tokens) -> bool:
    first, second = "".join(texts(low)), "".join(texts(high))
    if DECIMAL.fullmatch(first) and DECIMAL.fullmatch(second):
        return float(first) < float(second)
    return second == r"\infty" or ((first == "0" or first[0] == "-") and "-" not in second)


def _end_of_side(tokens: Tokens, place: int, direction: int) -> int:
    for _ in range(LONGEST):
        place += direction
        if not 0 <= place < len(tokens) or tokens[place].text in ENDS or tokens[place].text.startswith(r"\end{"):
            break
    return place


def _is_apart(tokens: Tokens, bracket: int) -> bool:
    return bracket == 0 or tokens[bracket - 1].text in (v.GAP, v.PROSE, ",", "&")


def _is_name(tokens: Tokens) -> bool:
    is_plain = ENDS.isdisjoint(texts(tokens)) and (v.RELATIONS | v.SIGNS).isdisjoint(texts(tokens))
    return bool(tokens) and is_letter(tokens[0]) and is_plain and texts(tokens[1:2]) in ([], ["_"], ["'"])


def _is_number(tokens: Tokens) -> bool:
    is_whole = sum(map(step, tokens)) == 0 and v.RELATIONS.isdisjoint(texts(tokens))
    return bool(tokens) and is_whole and all(not is_letter(token) or token.text == r"\pi" for token in tokens)
