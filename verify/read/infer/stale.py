"""A definition that the text has moved on from, whose letter may now stand for anything."""

from __future__ import annotations

import re
from collections.abc import Iterable

from verify.read.infer.facts import Defining, Known, has_turned
from verify.read.infer.proposals import Proposer
from verify.read.infer.statements import Statements
from verify.read.infer.symbols import Symbol
from verify.read.syntax.spelling import standardized
from verify.read.tex.tokens import texts
from verify.read.vocabulary import DEFINED

ANY_FUNCTION = {*"fghpq"}
PLAIN = re.compile(r"(?:\\boldsymbol\{)?\\?[A-Za-z]+\}?")
FOR_GOOD = re.compile(r"(?i)\b(?:defin\w+|denot\w+|throughout|from now on|henceforth)\b|定[义義]")
MOST_REACHED = 100  # symbols, which keeps reading linear


def is_stale(definition: Defining, proposer: Proposer) -> bool:
    """Whether it is from another passage, and could only narrow the link to a special case."""
    known, link, (name,) = proposer.known, proposer.link, definition.subjects
    if not (_is_in_passing(definition) and (known.is_far(definition) or has_turned(definition.place, known.here))):
        return False
    said = Statements(proposer.habits, known.here)
    sides = [_reached(said.mentions(side), known, name) for side in link.tree.children]
    is_worked_out = link.sign.text == "=" and sum(name in side for side in sides) == 1
    parts = _reached(definition.mentions, known, name) - {name}
    return not is_worked_out and all(map(parts.isdisjoint, sides))


def _is_in_passing(definition: Defining) -> bool:
    """Whether it gives a value to a letter that anything may be called, and not as a lasting name."""
    place, written, head = definition.place, definition.written, definition.subjects[0].key.head
    is_plain = PLAIN.fullmatch(head) and not written.name.scripts and written.index is None
    is_common = is_plain and (definition.parameters is None or head in ANY_FUNCTION)
    is_lasting = FOR_GOOD.search(place.words_before) or DEFINED in texts(standardized(place.formula.tokens))
    return bool(is_common) and not is_lasting and not (place.holder and place.holder.kind == "definition")


def _reached(symbols: Iterable[Symbol], known: Known, closed: Symbol) -> set[Symbol]:
    """The symbols and those in their definitions, other than in that of `closed`."""
    reached = set(symbols)
    waiting = sorted(reached - {closed})
    while waiting and len(reached) < MOST_REACHED:
        for definition in known.definitions(waiting.pop())[:1]:
            waiting += sorted(definition.mentions - reached - {closed})
            reached |= definition.mentions
    return reached
