"""The items of lists: those that the markup names, and those that a label such as "(b)" starts in the prose."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from verify.read.formats.blocks import Block, Item, Part, Prose

LABEL = re.compile(r"(?:^\W{0,3}|[.;:?] )(?:\(([a-h]|[iv]{1,4})\)[.:]?(?= [A-Z]| ?$)|(?:Part|Question) \(?(\w)\b)")
ENVIRONMENT = re.compile(r"(?:compact|inpara|aspara)(?:enum|item|desc)|itemize|enumerate|description|list")
FIRST = ("a", "A", "i", "I", "1")
LATER_NUMBER = re.compile(rf"[ \t>]*\(?(?![0{''.join(FIRST)}][.)])\w+[.)]")
DEEPEST = 10


class Listing(NamedTuple):
    """A list resumes the one before it if its numbers go on."""

    what: Literal["open", "resume", "item", "close"]
    key: str = ""  # of its list; an item with none is in the innermost


class Lists:
    def __init__(self) -> None:
        self.open: list[Item | None] = []  # the latest item of each
        self.keys: list[str] = []
        self.closed: dict[int, Item | None] = {}  # by depth
        self.labelled: Item | None = None
        self.within: tuple[Part, ...] = ()

    def follow(self, event: Listing) -> None:
        if event.what in ("open", "resume"):
            self.open.append(self.closed.get(len(self.open)) if event.what == "resume" else None)
            self.keys.append(event.key)
            return
        depths = range(len(self.keys))[-DEEPEST:]
        depth = next((each for each in reversed(depths) if event.key in ("", self.keys[each])), None)
        if depth is not None and event.what == "item":
            self.open[depth] = Item(self.open[depth])
        elif depth is not None:
            self.closed[depth] = self.open[depth]
            del self.open[depth:], self.keys[depth:]

    def around(self, block: Block, within: tuple[Part, ...]) -> tuple[Item, ...]:
        self.labelled, self.within = self.labelled if within == self.within else None, within
        label = LABEL.search(block.text) if isinstance(block, Prose) else None
        if label and (label.start() or not self.open):  # else it is the label of the item that it is in
            before = self.labelled or next(reversed(self.open), None)
            self.labelled = Item(None if (label[1] or label[2]) in FIRST else before)
        return tuple(each for each in (self.labelled, *self.open[:DEEPEST]) if each)
