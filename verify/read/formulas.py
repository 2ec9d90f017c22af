"""From the blocks of a document to its formulas: spelling is standardized, and broken displays put together."""

from __future__ import annotations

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


@dataclass
class Joined:
    """A formula, with the displays that go on from it."""

    block: Formula
    tokens: list[Token]
    error: str = ""  # why it has no tokens
    written: dict[int, str] = field(default_factory=dict)  # by line
    inside: deque[tuple[int, ContextLine]] = field(default_factory=deque)  # each from a line of it on
    after_prose: bool = False  # words stand between it and the block before

    def source(self, tokens: Tokens) -> str:
        lines = sorted({token.line for token in tokens} & self.written.keys())
        return "\n".join(self.written[line][:SOURCE_LENGTH] for line in lines)


def formulas(blocks: Iterable[Block]) -> Iterator[Joined | ContextLine]:
    """The formulas and the context lines, in order."""
    waiting: Joined | None = None  # the next block may be part of it
    for before, block in pairwise(chain([None], blocks)):
        if block is None or isinstance(block, Prose):
            continue
        if waiting and isinstance(block, ContextLine) and block.inside:
            waiting.inside.append((block.inside, block))
            continue
        if waiting and not (isinstance(block, Formula) and block.display):
            yield waiting
            waiting = None
        if isinstance(block, ContextLine):
            yield block
            continue
        formula = _formula(block)
        formula.after_prose = isinstance(before, Prose)
        if waiting and _goes_on(waiting, formula):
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


def _goes_on(above: Joined, below: Joined) -> bool:
    """Whether a display is the rest of a side of the one before it, or follows from it."""
    first = next((token.text for token in below.tokens if token.text not in ("&", v.GAP)), "")
    if not above.tokens or not above.block.display or above.block.span[:2] != below.block.span[:2]:
        return False
    is_subtracted = first == "-" and not has_relation(below.tokens) and not below.after_prose
    return first in v.PRODUCTS | v.CONNECTIVES | {"+"} or is_subtracted
