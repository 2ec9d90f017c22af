"""Notation that has a usual reading and a second one, such as sin(a + b) x or a logarithm of unstated base.

The usual reading is the one that is checked. A formula is convicted only if its other readings fail as well.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from verify.read.errors import Unreadable
from verify.read.tex.tokens import Token
from verify.terms import ShapeError

if TYPE_CHECKING:
    from verify.read.context.entries import Entry

T = TypeVar("T")
MOST_READINGS = 24
MIXED_READINGS = 8  # of those, how many take a reading in some places and not in others


class Fork(NamedTuple):
    other: str  # the second reading, in words
    at: Token | None  # None where one choice holds throughout a formula
    first: str = ""  # the first reading in words, where it is no likelier than the second: a proof has to cover both


Choice = frozenset[Fork | str]  # words alone choose their reading wherever it arises


@dataclass
class Forks:
    chosen: Choice = frozenset()
    met: dict[Fork, None] = field(default_factory=dict)
    has_misfit: bool = False  # the shapes of the usual reading disagree
    lines: Sequence[Entry] = ()  # the context lines that the formula rests on, whose forks are its own too

    def takes(self, other: str, at: Token | None = None, first: str = "") -> bool:
        """Whether to take the second reading here."""
        self.met[fork := Fork(other, at, first)] = None
        return self.has(fork)

    def needs(self, other: str, at: Token | None = None) -> bool:
        """The same for a reading of another shape, which arises only where the usual one does not fit."""
        return self.takes(other, at) if self.has_misfit else False

    def has(self, fork: Fork) -> bool:
        return fork in self.chosen or fork.other in self.chosen

    def choosing(self, chosen: Choice) -> Forks:
        return Forks(chosen, has_misfit=self.has_misfit, lines=self.lines)

    @property
    def taken(self) -> str:
        return ", and ".join(dict.fromkeys(each.other for each in self.met if self.has(each)))


def other_readings(read: Callable[[Forks], T], usual: Forks) -> Iterator[tuple[str, T | Unreadable | ShapeError]]:
    """Each with its words. First come those that keep to one habit throughout, which are never left out in silence."""
    habits, mixed = deque[Choice](), deque[Choice]()
    seen = {Choice()}

    def branch(forks: Forks, taken: Choice) -> None:
        untaken = [each for each in forks.met if each not in taken]
        if all(isinstance(each, str) for each in forks.chosen):
            habits.extend(forks.chosen | {each.other} for each in untaken)
        mixed.extend(taken | {each} for each in untaken if each.at)

    branch(usual, Choice())
    left, mixed_left = MOST_READINGS, MIXED_READINGS
    while habits or (mixed and mixed_left and left):
        waiting = habits or mixed
        if (chosen := waiting.popleft()) in seen:
            continue
        if not left:
            yield "its notation is read in yet another way", Unreadable("it has too many readings; add brackets")
            return
        forks, left, mixed_left = usual.choosing(chosen), left - 1, mixed_left - (waiting is mixed)
        reading: T | Unreadable | ShapeError
        try:
            reading = read(forks)
        except (Unreadable, ShapeError) as error:
            reading = error
        if (taken := Choice(each for each in forks.met if forks.has(each))) not in seen:
            yield forks.taken, reading
            branch(forks, taken)
        seen |= {taken, chosen}
