"""What stands at an end of a row, and may be a label, a note or punctuation instead of mathematics."""

from __future__ import annotations

import re

from verify.read import vocabulary as v
from verify.read.syntax.spacing import EQUATION_NUMBER, SEPARATE, SPACE, STATEMENT, run_of_spaces
from verify.read.tex.tokens import Token, Tokens, find, step, texts

FACTOR_OR_LABEL = r"the bracket at an end of its row may be a factor or a label; write \cdot or \tag"
SIDE_NOTE = "what is set off at its end may be a note on the next step; remove the space if it is not"
EXCLAMATION = "the ! at its end may be an exclamation mark; put the factorial in brackets"
LABEL = re.compile(r"\((?:\d{1,2}|[a-hA-E]|[ivx]{1,3}|[IV]{1,3})\)")
ROW_END = re.compile(r"[.,]?(?:$|\\\\|\\end)")
LETTERING = (r"\mathrm", r"\text", "{", "}")
NOTE = 5  # tokens after the sign, as in -(12) or /2a
COUNTING = v.commands("int prod sum Gamma binom partial frac mathbb{E}") | {v.DOTS, "'"}


def possible_label(before: Tokens, tokens: Tokens, start: int, place: int) -> tuple[list[Token], int] | None:
    """The (2) or (a) at `place`, if what stands around it sets it off, and the place after it. Its end is marked."""
    if "(" not in texts(tokens[place : place + 1]) and texts(tokens[place : place + 3]) != [r"\mathrm", "{", "("]:
        return None
    shown = [at for at in range(place, min(place + 12, len(tokens))) if tokens[at].text not in LETTERING]
    spelled = [tokens[at].text for at in shown]
    ahead, last = "".join(spelled), before[-1].text if before else v.ROW
    if not ((label := LABEL.match(ahead)) or EQUATION_NUMBER.match(ahead)):
        return None
    *opening, closing = shown[: spelled.index(")") + 1]
    end, width = closing + 1 + (tokens[place].text != "("), run_of_spaces(tokens, start)[0]
    if sum(map(step, tokens[place:end])) != 0:
        return None
    if last in (v.ROW, "&") and label:
        after, following = run_of_spaces(tokens, end)
        is_cell = texts(tokens[following : following + 1]) == ["&"]
        first = texts(tokens[following + is_cell : following + is_cell + 1])
        is_apart = (is_cell or after >= SPACE) and (SEPARATE - {"-"}).isdisjoint(first)
    elif last in SEPARATE | v.OPERATORS or width <= 0 or find(before[-STATEMENT:], v.RELATIONS) is None:
        is_apart = False
    else:
        is_apart = bool(
            EQUATION_NUMBER.match(ahead) or (label and width >= SPACE and ROW_END.match(ahead, label.end()))
        )
    return ([*(tokens[at] for at in opening), tokens[closing]._replace(font=v.QUALIFIED)], end) if is_apart else None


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
