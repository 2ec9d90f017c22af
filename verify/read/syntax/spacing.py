"""What a run of spaces says: mostly nothing, but a wide one parts two things as a quad does."""

from __future__ import annotations

import re

from verify.read import vocabulary as v
from verify.read.errors import Unreadable
from verify.read.tex.tokens import Token, Tokens, find, step, texts

EMS = {"~": 0.33, r"\ ": 0.33, r"\space": 0.33, r"\enspace": 0.5, r"\!": -0.17, r"\,": 0.17, r"\thinspace": 0.17}
EMS |= {r"\:": 0.22, r"\>": 0.22, r"\medspace": 0.22, r"\;": 0.28, r"\thickspace": 0.28}
UNITS = {"em": 1, "ex": 0.43, "pt": 0.1, "mu": 1 / 18, "mm": 0.28, "cm": 2.8, "in": 7.2}
LENGTH = re.compile(r"(\{)?(-?(?:\d{1,4}(?:\.\d{0,4})?|\.\d{1,4}))(pt|e[mx]|[mc]m|in|mu)(?(1)\})")
HIDDEN = re.compile(r"\{[A-Za-z]{3,}\}")  # letters that only make room
SPACE, GAP = 0.25, 0.5  # the least widths of a space between words, and of one that parts two things
EQUATION_NUMBER = re.compile(r"\([\d.]+[a-z]?\)[.,]?(?:$|\\\\|\\end)")
BOUND = re.compile(r"(?:[A-Za-z]|\\[a-z]+)(?:[<>=]|\\[lgn]e)-?\d+[.,]?(?:$|\\\\|\\end)")
SEPARATE = v.RELATIONS | v.CONNECTIVES | v.PRODUCTS | v.SIGNS | v.PREFIXES | {",", ":", ";", "&", v.ROW, v.GAP, v.DOTS}
STATEMENT = 80  # tokens that are looked at on each side of a space
ENTRIES = 40  # tokens of a row such as [a b c]


def run_of_spaces(tokens: Tokens, place: int) -> tuple[float, int]:
    """Its width in ems, and the place after it."""
    width = 0.0
    while place < len(tokens):
        text = tokens[place].text
        if text in EMS:
            width, place = width + EMS[text], place + 1
        elif text in v.TEXT and texts(tokens[place + 1 : place + 3]) == ["{", "}"] and tokens[place + 2].spaced:
            width, place = width + EMS["~"], place + 3
        elif text in (*v.KERNS, r"\mspace", r"\hspace") and (length := LENGTH.match(_ahead(tokens, place + 1, 14))):
            ems = float(length[2]) * UNITS[length[3]]
            if text == r"\hspace" and ems >= GAP:  # it is a gap wherever it stands
                break
            width, place = width + ems, place + 1 + length.end()
        elif text in (r"\phantom", r"\hphantom") and (hidden := HIDDEN.match(_ahead(tokens, place + 1, 14))):
            width, place = width + GAP, place + 1 + hidden.end()
        else:
            break
    return width, place


def is_gap(width: float, before: Tokens, tokens: Tokens, place: int) -> bool:
    """Whether the spaces that end at `place` part two things. Raises `Unreadable` where they may or may not."""
    if not before or place == len(tokens) or width <= 0:
        return False
    last, following, ahead = before[-1], tokens[place], _ahead(tokens, place, 9)
    if width >= SPACE and EQUATION_NUMBER.match(ahead):
        return True
    is_operand = following.text not in SEPARATE - v.PREFIXES and following.text not in v.TEXT and step(following) >= 0
    if last.text in SEPARATE or step(last) > 0 or last.words or not is_operand:
        return False
    if width >= GAP:
        return True
    if last.text.isdigit() and ahead[0].isdigit() and not re.match(r"\d{3}(?![\d^])", ahead):  # as in 10 000
        raise Unreadable(r"a space between digits may be a product; write \cdot", following)
    is_related = not v.RELATIONS.isdisjoint(texts(before[-ENTRIES:]))
    if width >= SPACE and (
        (is_related and BOUND.match(ahead))
        or _is_in_row(before, tokens[place : place + ENTRIES])
        or _is_between_statements(before, tokens, place)
    ):
        raise Unreadable(r"this space may part two things or join two factors; write a comma or \cdot", following)
    return False


def is_numbered(tokens: Tokens, place: int) -> bool:
    """Whether an equation number starts here, which blanks alone set off."""
    last, token = tokens[place - 1], tokens[place]
    is_apart = place > 0 and token.text == "(" and last.end_line == token.line and token.column - last.end_column > 2
    return is_apart and EQUATION_NUMBER.match(_ahead(tokens, place, 9)) is not None


def _is_between_statements(before: Tokens, tokens: Tokens, place: int) -> bool:
    """In `a = b c = d`, whether the space is one of text, or b has symbols of a and c has others, which d has."""
    left, right = _to_break(before[: -STATEMENT - 1 : -1]), _to_break(tokens[place : place + STATEMENT])
    if (above := find(left, v.RELATIONS)) is None or (below := find(right, v.RELATIONS)) is None:
        return False
    a, b, c, d = (
        {token.text for token in side if token.text.isalpha() or token.text in v.GREEK}
        for side in (left[above:], left[:above], right[:below], right[below:])
    )
    is_text = place > 2 and tokens[place - 3].text in v.TEXT
    return is_text or bool(a & b and c & d and not c & (a | b) and not d & b)


def _to_break(tokens: Tokens) -> Tokens:
    """Those before the end of the row or of the statement, read either way, less the relations in brackets."""
    kept: list[Token] = []
    depth = 0
    for token in tokens:
        depth += step(token)
        if token.text == v.ROW or (not depth and token.text in v.CONNECTIVES | {",", v.GAP}):
            break
        kept.append(token.saying("") if step(token) or (depth and token.text in v.RELATIONS) else token)
    return kept


def _is_in_row(before: Tokens, after: Tokens) -> bool:
    """Between two of the plain names of [a b], or of (a b) before a transpose or a column."""
    opener = next((token.text for token in reversed(before[-ENTRIES:]) if not _is_plain(token)), "")
    rest = next((_ahead(after, place, 4) for place, token in enumerate(after) if not _is_plain(token)), "")
    if opener == "[":
        return rest.startswith(("]", r"\right]"))
    return opener == "(" and re.match(r"(?:\\right)?\)(?:\^\{?(?:T|\\top)|\\begin)", rest) is not None


def _is_plain(token: Token) -> bool:
    return token.text.isalnum() or token.text in v.GREEK or token.text in EMS or token.text in ("_", "{", "}")


def _ahead(tokens: Tokens, place: int, count: int) -> str:
    return "".join(texts(tokens[place : place + count]))
