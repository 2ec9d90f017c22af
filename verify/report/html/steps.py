"""What a proof is told in: sentences with formulas and links, and sums with a reason for each term."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

from verify.terms import Node

SHORT = 12  # sentences and terms in a proof that is shown unfolded


@dataclass(frozen=True)
class Cited:
    """A lemma by its id, or a trusted fact by its name."""

    title: str
    fact: str = ""


@dataclass(frozen=True)
class Latex:
    formula: str


Word: TypeAlias = str | Node | Cited | Latex
Words: TypeAlias = tuple[Word, ...]


@dataclass(frozen=True)
class Line:
    """One term of a sum, with what gives it its sign."""

    sign: str
    formula: str
    reasons: Words = ()


@dataclass(frozen=True)
class Step:
    words: Words = ()
    lines: tuple[Line, ...] = ()
    parts: tuple[Step, ...] = ()
    omitted: int = 0
    label: str = ""  # by which later steps cite it

    @property
    def size(self) -> int:
        return bool(self.words) + len(self.lines) + self.omitted + sum(part.size for part in self.parts)

    @property
    def short(self) -> bool:
        return self.size <= SHORT

    def after(self, *words: Word) -> Step:
        return replace(self, words=(*words, *self.words))


def listed(items: Iterable[Words], between: str = ", ") -> Words:
    return tuple(word for item in items for word in (between, *item))[1:]
