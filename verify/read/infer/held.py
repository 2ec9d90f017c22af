"""A defined name that is read as a plain symbol is held fixed, though its definition may move."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify import terms as t
from verify.read.elaborate.bound_variables import stem_of
from verify.read.infer.facts import Known
from verify.read.infer.readings import Inferred
from verify.read.infer.symbols import Symbol
from verify.read.tex.tokens import texts

AVERAGES = re.compile(r"\\mathbb\{E\}|E[\[(_]|Var|Cov|\\langle|\\int")
FARTHEST = 100  # definitions behind one name


def held_name(found: Inferred, known: Known) -> str:
    """Why the y of y = 2x can't be left as a symbol in a sum, integral or limit over x, or in a mean if x is random."""
    uses = found.proposal.usage.uses
    names = {str(use.first.name): symbol for symbol, use in uses.items() if not (use.definition or use.first.index)}
    for node, letter in _moving(found.reading.claim.goal):
        for name in sorted(each.name for each in node.free if isinstance(each, t.Sym) and not each.is_random):
            if name in names and stem_of(name) != letter and _has_free(known, names[name], letter):
                return f"{name} would be held fixed, though it is defined through {letter}"
    return ""


def _moving(goal: t.Prop) -> Iterator[tuple[t.Node, str]]:
    random = sorted({stem_of(each.name) for each in goal.free if getattr(each, "nature", "") == "random"})
    for node in t.walk(goal):
        match node:
            case (
                t.Fold(index=x) | t.Tends(index=x) | t.Limit(variable=x) | t.Integral(variable=x) | t.Total(variable=x)
            ):
                yield node, stem_of(x.name)
            case t.Expectation():
                yield from ((node, letter) for letter in random)


def _has_free(known: Known, symbol: Symbol, letter: str) -> bool:
    """Whether the letter stands in the definitions behind the symbol, other than as a variable of their own."""
    binding = re.compile(rf"(?:\\(?:sum|prod|lim|min|max)_\{{|d\}}?){re.escape(letter)}")
    reached, waiting = {symbol}, [symbol]
    while waiting and len(reached) < FARTHEST:
        for definition in known.definitions(waiting.pop())[:1]:
            written = texts(definition.body.tokens)
            own = {*definition.written.index_letters, *(each.letter for each in definition.parameters or () if each)}
            if letter in own or binding.search("".join(written)) or AVERAGES.search("".join(written)):
                continue
            if letter in written:
                return True
            waiting += definition.mentions - reached
            reached |= definition.mentions
    return False
