"""A note under or over a term that gives its value, which the author may know from elsewhere."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Iterator

from verify.read import vocabulary as v
from verify.read.tex.tokens import Token, Tokens, group_end, outermost, texts

BRACES = {r"\underbrace": "_", r"\overbrace": "^"}
STACKS = (r"\underset", r"\overset")
STRIKES = v.commands("cancel bcancel xcancel")
VALUES = ("0", "1", "I", "zero")
NAMING = ("=", ":", v.DEFINED)
LETTERING = {"{", "}", *v.TEXT, *v.UPRIGHT, *v.BOLD}


def with_valued_terms(written: Tokens, spelled: list[Token]) -> list[Token]:
    """The relation after such a term is qualified, since that step uses the value. Where none follows, the last is."""
    if not (valued := list(_valued(written))):
        return spelled
    signs = [place for place, token in outermost(spelled) if token.text in v.RELATIONS]
    positions = [(spelled[place].line, spelled[place].column) for place in signs]
    using = {signs[min(bisect(positions, (term.line, term.column)), len(signs) - 1)] for term in valued if signs}
    return [token._replace(font=v.QUALIFIED) if place in using else token for place, token in enumerate(spelled)]


def naming_notes(written: Tokens) -> Iterator[list[Token]]:
    """The z of a note such as `z` or `=: z`, which may give the term that name."""
    for _, note in _notes(written):
        shown = [each for each in note if v.SAME.get(each.text, each.text) not in NAMING]
        yield from [shown] if shown else []


def _struck_alone(tokens: Tokens) -> Iterator[Token]:
    """What is struck out, and cancels against no copy of itself, is said to vanish."""
    strikes = [(token, _argument(tokens, at + 1)[0]) for at, token in enumerate(tokens) if token.text in STRIKES]
    struck = [(token, tuple(text for text in _shown(part) if text not in v.SIGNS)) for token, part in strikes]
    copies = Counter(part for _, part in struck)
    return (token for token, part in struck if copies[part] == 1 and v.RELATIONS.isdisjoint(part))


def _valued(tokens: Tokens) -> Iterator[Token]:
    yield from _struck_alone(tokens)
    for token, written in _notes(tokens):
        note = _shown(written)
        # "= 0" and "≤ 1" speak of the term, and so do a bare 0 and what a later side has in the term's place.
        is_taken_up = len(note) > 1 and " ".join(_shown(tokens)).count(" ".join(note)) > 1
        if not v.RELATIONS.isdisjoint(note) or "".join(note) in VALUES or is_taken_up:
            yield token


def _notes(tokens: Tokens) -> Iterator[tuple[Token, Tokens]]:
    for place, token in enumerate(tokens):
        if token.text in BRACES:
            end = _argument(tokens, place + 1)[1]
            note = _argument(tokens, end + 1)[0] if texts(tokens[end : end + 1]) == [BRACES[token.text]] else []
        elif token.text in STACKS:
            note, end = _argument(tokens, place + 1)
            base = _argument(tokens, end)[0]
            note = note if (v.RELATIONS | v.CONNECTIVES).isdisjoint(_shown(base)) else []
        else:
            continue
        yield token, note


def _argument(tokens: Tokens, place: int) -> tuple[Tokens, int]:
    """What it holds, and the place after it."""
    if texts(tokens[place : place + 1]) != ["{"]:
        return tokens[place : place + 1], place + 1
    end = group_end(tokens, place)
    return tokens[place + 1 : end], end + 1


def _shown(tokens: Tokens) -> list[str]:
    return [v.SAME.get(text, text) for text in texts(tokens) if text not in LETTERING]
