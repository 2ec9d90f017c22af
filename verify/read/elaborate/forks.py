"""Notation that has a usual reading and a second one, such as sin(a + b) x or a logarithm of unstated base.

The usual reading is the one that is checked. A formula is convicted only if its other readings fail as well.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from verify.read.errors import Unreadable
from verify.read.tex.tokens import Token
from verify.terms import ShapeError

T = TypeVar("T")
MOST_READINGS = 12


class Fork(NamedTuple):
    other: str  # the second reading, in words
    at: Token | None  # None where one choice holds throughout a formula


@dataclass
class Forks:
    chosen: frozenset[Fork | str] = frozenset()  # words alone choose their reading wherever it arises
    met: dict[Fork, None] = field(default_factory=dict)
    has_misfit: bool = False  # the shapes of the usual reading disagree

    def takes(self, other: str, at: Token | None = None) -> bool:
        """Whether to take the second reading here."""
        self.met[fork := Fork(other, at)] = None
        return fork in self.chosen or other in self.chosen

    def needs(self, other: str, at: Token | None = None) -> bool:
        """The same for a reading of another shape, which arises only where the usual one does not fit."""
        return self.takes(other, at) if self.has_misfit else False

    @property
    def taken(self) -> str:
        others = (each.other for each in self.met if each in self.chosen or each.other in self.chosen)
        return ", and ".join(dict.fromkeys(others))


def other_readings(read: Callable[[Forks], T], usual: Forks) -> Iterator[tuple[str, T | Unreadable | ShapeError]]:
    """Each with its words. Those that differ in one way come first."""
    single = [frozenset[Fork | str]([each]) for each in usual.met if each.at]
    throughout = [frozenset[Fork | str]([way]) for way in dict.fromkeys(each.other for each in usual.met)]
    waiting, seen = deque([*throughout, *single]), set[frozenset[Fork | str]]()
    left = MOST_READINGS
    while waiting and left:
        if (chosen := waiting.popleft()) in seen:
            continue
        forks, left = Forks(chosen, has_misfit=usual.has_misfit), left - 1
        reading: T | Unreadable | ShapeError
        try:
            reading = read(forks)
        except (Unreadable, ShapeError) as error:
            reading = error
        taken = frozenset[Fork | str](each for each in forks.met if each in chosen or each.other in chosen)
        if taken not in seen:
            yield forks.taken, reading
        seen.add(taken)
        waiting += [taken | {each} for each in forks.met if each not in taken]
