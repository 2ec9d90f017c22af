"""The operands, signs and scripts of a sum of products in one row, for those who settle what applies to what."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.read.errors import Unreadable
from verify.read.syntax import tree as t
from verify.read.tex.tokens import PAIRS, Token

COMPOUND = r"\compound"  # what `peek` gives for a part that its first token says nothing about


def spine(tree: t.Tree) -> list[t.Tree]:
    return list(_flat(tree))


def _flat(tree: t.Tree) -> Iterator[t.Tree]:
    match tree:
        case t.Sum(parts, signs) | t.Product(parts, signs):
            for sign, part in zip((None, *signs), parts, strict=True):
                yield from [t.Sign(tokens=[sign])] if sign else []
                yield from _flat(part)
        case t.Signed(before, operand):
            yield from (t.Sign(tokens=[sign]) for sign in before)
            yield from _flat(operand)
        case t.Scripted(base, scripts):
            yield from (base, *scripts)
        case _:
            yield tree


@dataclass
class Spine:
    items: Sequence[t.Tree]
    place: int = 0

    def item(self, ahead: int = 0) -> t.Tree | None:
        return self.items[self.place + ahead] if 0 <= self.place + ahead < len(self.items) else None

    def peek(self, ahead: int = 0) -> str:
        """The token that an item starts with."""
        item = self.item(ahead)
        if isinstance(item, t.Listed | t.Related | t.Postfix | t.Missing | t.Unparsed):
            return COMPOUND
        return item.start.text if item else ""

    @property
    def here(self) -> Token:
        return self.items[min(self.place, len(self.items) - 1)].start

    @property
    def next_script(self) -> str:
        """The label of the script here, if there is one."""
        return item.label if isinstance(item := self.item(), t.Script) else ""

    def take(self) -> t.Tree:
        if (item := self.item()) is None:
            raise Unreadable(f"something is missing after {self.items[-1].tokens[-1].text}", self.here)
        self.place += 1
        return item

    def scripts(self) -> tuple[t.Script, ...]:
        found = []
        while isinstance(script := self.item(), t.Script):
            found.append(script)
            self.place += 1
        return tuple(found)

    def bracketed(self) -> t.Tree:
        """What the brackets here hold."""
        if not isinstance(group := self.take(), t.Group):
            raise Unreadable(f"a bracket is expected in place of {group.start.text}", group.start)
        if group.tokens[-1].text != PAIRS[group.start.text]:
            raise Unreadable(f"{group.start.text} is closed by {group.tokens[-1].text}", group.tokens[-1])
        return group.inside

    def written(self, start: int, end: int | None = None) -> list[Token]:
        return [token for item in self.items[start:end] for token in item.tokens]
