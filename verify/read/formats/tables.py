"""Tables that are drawn in plain text, in which the lines of one cell are interleaved with those of its neighbours."""

from __future__ import annotations

import re
from bisect import bisect
from itertools import pairwise
from typing import NamedTuple

from verify.read.formats.source import Source

GRID = re.compile(r"(?m)^(?P<rule>[ >]*+\+(?:[-=:]++\+)++)[ ]*(?:\n[ >]*+[|+][^\n]*)++")
RULE = re.compile(r"(?m)^[ ]*+(?P<sign>[-=])(?P=sign)(?:[ ]*+(?P=sign))*+(?=[ ]*$)")
ENDS_PARAGRAPH = re.compile(r"[ ]*(?:\Z|\n[ \t]*(?:\n|\Z))")
FOREIGN = re.compile(r"[$`]|\\[\[\]()]|\+[-=:]{3}")  # another formula, or the next row


class Table(NamedTuple):
    start: int
    end: int
    edges: list[int]  # of its columns, from 0: where its bars stand, or else where each column starts
    is_grid: bool


class Tables:
    def __init__(self, source: Source) -> None:
        self.source, text = source, source.text
        self.tables = [Table(*found.span(), _places(r"\+", found["rule"]), True) for found in GRID.finditer(text)]
        opener: re.Match[str] | None = None
        for rule in RULE.finditer(text):
            if ENDS_PARAGRAPH.match(text, rule.end()):
                if opener and len(opener[0]) == len(rule[0]):
                    self.tables.append(Table(opener.start(), rule.end(), _places(r"\S+", opener[0]), False))
                opener = None
            elif " " in rule[0].strip() and not (opener and opener[0] == rule[0] and rule["sign"] == "="):
                opener = rule
        self.tables.sort()

    def at(self, place: int) -> Table | None:
        index = bisect(self.tables, place, key=lambda table: table.start)
        return self.tables[index - 1] if index and place < self.tables[index - 1].end else None

    def in_its_cell(self, start: int, end: int, text: str) -> str | None:
        """The text of a formula with the cells beside it made blank, or None if they can't be told from it."""
        if not (table := self.at(start)) or not (table.is_grid or "\n" in text):
            return text
        column = self.source.position(start)[1] - 1
        left = max((edge for edge in table.edges if edge <= column - table.is_grid), default=0)
        right = min((edge for edge in table.edges if edge > column - table.is_grid), default=column + len(text))
        lines = (" " * column + text).split("\n")
        if len(lines) == 1:  # a cell may span columns, and then has no bar at their edge
            return None if lines[0][right - 1 : right + 2].startswith(" |") else text
        beside = [line[: left + table.is_grid] + line[right:] for line in lines]
        if not table.is_grid:
            return None if "".join(beside).strip() else text
        is_aligned = all(above[right : right + 1] == below[left : left + 1] == "|" for above, below in pairwise(lines))
        if not is_aligned or len(lines[-1]) > right or end > table.end or any(map(FOREIGN.search, beside)):
            return None
        return "\n".join(" " * (left + 1) + line[left + 1 : right] for line in lines)[column:]


def _places(pattern: str, rule: str) -> list[int]:
    return [found.start() for found in re.finditer(pattern, rule)]
