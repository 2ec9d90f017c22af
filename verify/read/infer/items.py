"""How far an item of a list supposes: a part of an exercise for itself, and a list of assumptions for what follows."""

from __future__ import annotations

import re
from collections.abc import Sequence

from verify.read.formats.blocks import Block, Formula, Item, Prose
from verify.read.formats.lists import LABEL

CONCLUDES = re.compile(
    r"(?i)\b(?:show|prove|verify|compute|calculate|find|derive|deduce|determine|evaluate|simplify|solve|explain"
    r"|then|hence|thus|therefore|we (?:have|get|obtain))\b|\?"
)
NEXT_STEP = re.compile(r"(?i)\W*(?:then|hence|thus|therefore|so|it follows|this|step)\b")
OF_ASSUMPTIONS = ("assumption", "algorithm", "definition")


def item_ends(blocks: Sequence[Block]) -> dict[Item, int]:
    """The number of the block from which what an item supposed may have ended, if the item has put it to use."""
    first: dict[Item, int] = {}
    last: dict[Item, int] = {}
    concluding: set[Item] = set()
    ends: dict[Item, int] = {}
    continued: set[Item] = set()
    latest_use = -1  # a display may stand between two items, for want of an indent
    for number, block in enumerate(blocks):
        kinds = {part.kind for part in block.within[-1:]}
        if not isinstance(block, Formula | Prose) or not kinds.isdisjoint(OF_ASSUMPTIONS):
            continue
        if isinstance(block, Prose) and (label := LABEL.search(block.text)):
            latest_use = number if CONCLUDES.search(block.text, 0, label.start()) else latest_use
        for item in block.items:
            if item not in first and item.before in first:
                if isinstance(block, Prose) and NEXT_STEP.match(block.text) and "exercise" not in kinds:
                    continued.add(item.before)
                elif latest_use >= first[item.before]:
                    ends[item.before] = number
            first.setdefault(item, number)
            last[item] = number
        if isinstance(block, Prose) and CONCLUDES.search(block.text):
            concluding.update(block.items)
            latest_use = number
        elif isinstance(block, Formula) and block.display and "theorem" not in kinds:
            latest_use = number
    is_indented = {item: not (isinstance(each := blocks[last[item]], Prose) and _leads_on(each)) for item in concluding}
    return {item: last[item] + 1 for item in concluding - continued if is_indented[item]} | ends


def _leads_on(prose: Prose) -> bool:
    """Whether its sentence goes on in a display that stands outside the item."""
    return not prose.text.rstrip().endswith((".", "?", ";", "!"))
