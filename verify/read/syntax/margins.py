"""What stands at an end of a row, and may be a label, a note or punctuation instead of mathematics."""

from __future__ import annotations

import re

from verify.read import vocabulary as v
from verify.read.syntax.spacing import EQUATION_NUMBER, SEPARATE, SPACE, STATEMENT, run_of_spaces
from verify.read.tex.tokens import Token, Tokens, find, texts

FACTOR_OR_LABEL = r"the bracket at an end of its row may be a factor or a label; write \cdot or \tag"
SIDE_NOTE = "what is set off at its end may be a note on the next step; remove the space if it is not"
EXCLAMATION = "the ! at its end may be an exclamation mark; put the factorial in brackets"
LABEL = re.compile(r"\((?:\d{1,2}|[a-h]|[ivx]{1,3})\)")
ROW_END = re.compile(r"[.,]?(?:$|\\\\|\\end)")
NOTE = 5  # tokens after the sign, as in -(12) or /2a
COUNTING = v.commands("int prod sum Gamma binom partial frac mathbb{E}") | {v.DOTS, "'"}


def possible_label(before: Tokens, tokens: Tokens, start: int, place: int) -> list[Token]:
    """The (2) or (a) at `place`, if the spaces from `start` or those after it set it off. Its end is marked."""
    if texts(tokens[place : place + 1]) != ["("]:
        return []
    spelled = texts(tokens[place : place + 9])
    ahead, last = "".join(spelled), before[-1].text if before else v.ROW
    if not ((label := LABEL.match(ahead)) or EQUATION_NUMBER.match(ahead)):
        return []
    end, width = place + spelled.index(")"), run_of_spaces(tokens, start)[0]
    if last in (v.ROW, "&") and label:
        after, following = run_of_spaces(tokens, end + 1)
        is_apart = after >= SPACE and SEPARATE.isdisjoint(texts(tokens[following : following + 1]))
    elif last in SEPARATE | v.OPERATORS or width <= 0 or find(before[-STATEMENT:], v.RELATIONS) is None:
        is_apart = False
    else:
        is_apart = bool(
            EQUATION_NUMBER.match(ahead) or (label and width >= SPACE and ROW_END.match(ahead, label.end()))
        )
    return [*tokens[place:end], tokens[end]._replace(font=v.QUALIFIED)] if is_apart else []


def margin_guesses(left: Tokens, right: Tokens) -> list[str]:
    is_labelled = any(token.text == ")" and token.font == v.QUALIFIED for token in (*left[:5], *right[-1:]))
    return [FACTOR_OR_LABEL] * is_labelled + [SIDE_NOTE] * _ends_in_note(texts(right[-NOTE - 3 :]))


def _ends_in_note(ending: list[str]) -> bool:
    """A gap before a last operation, as in `/2`, or around the dash that leads to an equation number."""
    for place in range(1, len(ending) - 2):
        pair, rest = ending[place : place + 2], ending[place + 2 :]
        if pair[0] == v.GAP and pair[1] in v.SIGNS | v.PRODUCTS and v.GAP not in (*rest, *ending[: place - 1]):
            return True
        if pair == ["-", v.GAP] and EQUATION_NUMBER.match("".join(rest)):
            return True
    return False


def may_exclaim(chain: Tokens) -> bool:
    """Whether a last ! is the only sign of a factorial, as in 1 + 2 = 3!"""
    *others, last = texts(chain)
    return last == "!" and "!" not in others and COUNTING.isdisjoint(others)
