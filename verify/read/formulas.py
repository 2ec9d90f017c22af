"""From the blocks of a document to its formulas: spelling is standardized, and broken displays put together."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise

from verify.read import vocabulary as v
from verify.read.errors import Unreadable
from verify.read.formats.blocks import Block, ContextLine, Formula, Problem, Prose
from verify.read.syntax.clauses import has_relation
from verify.read.syntax.spelling import standardized
from verify.read.tex.tokens import Token, Tokens

SOURCE_LENGTH = 2_000
LONGEST_LINK = 60  # words between two displays of one chain
LONGEST_GAP = 5  # columns between two inline formulas, with their delimiters
SPLIT = "a side may go on from one formula into the next; write it as one formula"
LINKING = re.compile(
    r"(?i)\b(?:this|that|which|it|these|so|thus|hence|therefore|by|since|because|from|we|gives?|yields?|above|last"
    r"|and|or|now|then|next|finally|also|again|use|apply|expand|simplify|substitute|factor|collect|cancel|rearrange|rewrite|plug|take|\w{2,}ing)\b"
)
NEW_SUBJECT = re.compile(
    r"(?i)\b(?:the|its|their|an?|our)\b(?!.*\b(?:this|which|it|above|last)\b).*\b(?:is|are|equals)\W*$"
    r"|, (?:the|its|their|our)(?: \w+){1,2}\W*$"
)


@dataclass
class Joined:
    """A formula, with the displays that go on from it."""

    block: Formula
    tokens: list[Token]
    error: str = ""  # why it has no tokens
    written: dict[int, str] = field(default_factory=dict)  # by line
    inside: deque[tuple[int, ContextLine]] = field(default_factory=deque)  # each from a line of it on
    after_prose: bool = False  # words stand between it and the block before
    is_linked: bool = True  # the prose since the last display lets a chain go on

    def source(self, tokens: Tokens) -> str:
        lines = sorted({token.line for token in tokens} & self.written.keys())
        return "\n".join(self.written[line][:SOURCE_LENGTH] for line in lines)


def formulas(blocks: Iterable[Block]) -> Iterator[Joined | ContextLine]:
    """The formulas and the context lines, in order."""
    waiting: Joined | None = None  # the next block may be part of it
    between: list[Prose] = []
    for before, block in pairwise(chain([None], blocks)):
        between += [block] if isinstance(block, Prose) else []
        if block is None or isinstance(block, Prose):
            continue
        if waiting and isinstance(block, ContextLine) and block.inside:
            waiting.inside.append((block.inside, block))
            continue
        formula = None if isinstance(block, ContextLine) else _formula(block)
        if waiting and formula and not isinstance(before, Prose) and _is_split(waiting, formula):
            waiting.error = SPLIT
        if waiting and not (isinstance(block, Formula) and block.display):
            yield waiting
            waiting = None
        if isinstance(block, ContextLine):
            yield block
        if formula is None:
            continue
        formula.after_prose = isinstance(before, Prose)
        if formula.block.display:
            formula.is_linked, between = _links_displays(between), []
        goes_on = waiting is not None and _goes_on(waiting, formula)
        if waiting and goes_on and formula.after_prose and _may_stand_alone(formula):
            if formula.is_linked:
                waiting.error = formula.error = SPLIT
            goes_on = False
        if waiting and goes_on:
            waiting.tokens += [formula.tokens[0].saying(v.ROW), *formula.tokens]
            waiting.written |= formula.written
        else:
            yield from [waiting] if waiting else []
            waiting = formula
    yield from [waiting] if waiting else []


def _formula(block: Formula | Problem) -> Joined:
    if isinstance(block, Problem):
        return Joined(
            Formula(span=block.span, anchor=block.anchor, display=True, tokens=(), source=""), [], block.cause
        )
    try:
        tokens = standardized(block.tokens)
    except Unreadable as error:
        return Joined(block, [], str(error))
    return Joined(block, tokens, block.error, dict(enumerate(block.source.split("\n"), block.span.line)))


def _links_displays(between: list[Prose]) -> bool:
    """A word or two, or a last sentence that refers back or names a step, with no heading before it."""
    words = " ".join(each.text for each in between).split()
    if len(words) > LONGEST_LINK or any(each.in_title for each in between):
        return False
    sentence = re.split(r"[.?!] (?=[A-Z])", " ".join(words))[-1]
    is_slight = len(words) <= 3 and (len(words) < 2 or not sentence.isascii() or not sentence[0].isupper())
    return not NEW_SUBJECT.search(sentence) and (is_slight or LINKING.search(sentence) is not None)


def _first(formula: Joined) -> str:
    return next((token.text for token in formula.tokens if token.text not in ("&", v.GAP)), "")


def _may_stand_alone(display: Joined) -> bool:
    return _first(display) == "+" and has_relation(display.tokens)


def _is_split(left: Joined, right: Joined) -> bool:
    """Whether an inline statement may go on in the next formula, as in `$a = b$ $+ c$`."""
    first, second = left.block, right.block
    if first.display or second.display or first.paragraph != second.paragraph or not has_relation(left.tokens):
        return False
    is_beside = second.span.line > first.span.end_line or second.span.column - first.span.end_column <= LONGEST_GAP
    is_signed = _first(right) == "-" and not has_relation(right.tokens)
    return is_beside and (is_signed or _first(right) in v.PRODUCTS | {"+"})


def _goes_on(above: Joined, below: Joined) -> bool:
    """Whether a display is the rest of a side of the one before it, or follows from it."""
    first = _first(below)
    if not above.tokens or not above.block.display or above.block.span[:2] != below.block.span[:2]:
        return False
    is_subtracted = first == "-" and not has_relation(below.tokens) and not below.after_prose
    return first in v.PRODUCTS | v.CONNECTIVES | {"+"} or is_subtracted
