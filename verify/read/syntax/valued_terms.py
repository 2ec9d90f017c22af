"""A note under or over a term that gives its value, which the author may know from elsewhere."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator

from verify.read import vocabulary as v
from verify.read.tex.tokens import Token, Tokens, group_end, outermost, texts

BRACES = {r"\underbrace": "_", r"\overbrace": "^"}
STACKS = (r"\underset", r"\overset")
VALUES = ("0", "1", "I", "zero")
LETTERING = {"{", "}", *v.TEXT, *v.UPRIGHT, *v.BOLD}


def with_valued_terms(written: Tokens, spelled: list[Token]) -> list[Token]:
    """The relation after such a term is qualified, since that step uses the value. Where none follows, the last is."""
    if not (valued := list(_valued(written))):
        return spelled
    signs = [place for place, token in outermost(spelled) if token.text in v.RELATIONS]
    positions = [(spelled[place].line, spelled[place].column) for place in signs]
    using = {signs[min(bisect(positions, (term.line, term.column)), len(signs) - 1)] for term in valued if signs}
    return [token._replace(font=v.QUALIFIED) if place in using else token for place, token in enumerate(spelled)]


def _valued(tokens: Tokens) -> Iterator[Token]:
    for place, token in enumerate(tokens):
        if token.text in BRACES:
            end = _argument(tokens, place + 1)[1]
            note = _argument(tokens, end + 1)[0] if texts(tokens[end : end + 1]) == [BRACES[token.text]] else []
        elif token.text in STACKS:
            note, end = _argument(tokens, place + 1)
            base = _argument(tokens, end)[0]
            note = note if (v.RELATIONS | v.CONNECTIVES).isdisjoint(base) else []
        else:
            continue
        # "= 0" and "≤ 1" speak of the term, and so does a bare 0. A note with no relation is otherwise its name.
        if not v.RELATIONS.isdisjoint(note) or "".join(note) in VALUES:
            yield token


def _argument(tokens: Tokens, place: int) -> tuple[list[str], int]:
    """What it shows, and the place after it."""
    end = group_end(tokens, place) + 1 if texts(tokens[place : place + 1]) == ["{"] else place + 1
    return [v.SAME.get(text, text) for text in texts(tokens[place:end]) if text not in LETTERING], end
