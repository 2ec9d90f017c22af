"""Numbers as spreadsheets write them. One decimal mark holds for a whole file, and the cells decide which."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from verify.apps.data.dataset import DataError

SPACES = " '’\u00a0\u2009\u202f"  # what may group thousands under either mark
JOINT = "\x1f"
LONGEST = 400  # characters in a number


def _number(mark: str, group: str) -> str:
    whole = rf"(?:[0-9]++|[1-9][0-9]{{0,2}}(?:[{group}{SPACES}][0-9]{{3}})+)"
    return rf"[-+−]?(?:{whole}(?:[{mark}][0-9]*+)?|[{mark}][0-9]++)(?:[eE][-+−]?0*[0-9]{{1,3}})?"


NUMBER = {".": re.compile(_number(".", ",")), ",": re.compile(_number(",", "."))}
ROW = {mark: re.compile(rf"(?:{number.pattern}{JOINT})*") for mark, number in NUMBER.items()}
PLAIN = {
    mark: str.maketrans({mark: ".", "−": "-", JOINT: " "} | dict.fromkeys(group + SPACES))
    for mark, group in (".,", ",.")
}


def is_number(cell: str) -> bool:
    return any(number.fullmatch(cell) for number in NUMBER.values())


@dataclass
class Numerals:
    """Collects rows of cells, and narrows down the decimal marks under which all of them are numbers."""

    names: Sequence[str]
    marks: str  # those still possible
    rows: list[str] = field(default_factory=list)
    decided_by: str = "--decimal"
    doubts: dict[str, str] = field(default_factory=dict)  # the first cell with each mark, while both are possible

    def add(self, cells: Sequence[str], place: str) -> None:
        row = JOINT.join([*cells, ""])
        settled = len(self.marks) == 1 and row.count(JOINT) == len(cells) and ROW[self.marks].fullmatch(row)
        if not settled or max(map(len, cells), default=0) > LONGEST:
            for name, cell in zip(self.names, cells, strict=True):
                if not (cell.isascii() and cell.isdigit() and len(cell) <= LONGEST):
                    self._narrow(cell, f"{place}, column {name!r}")
        self.rows.append(row)

    def _narrow(self, cell: str, place: str) -> None:
        if not cell:
            raise DataError(f"{place}: the value is missing; fill it in or remove the row")
        if len(cell) > LONGEST:
            raise DataError(f"{place}: a number may have at most {LONGEST} characters")
        fitting = "".join(mark for mark in self.marks if NUMBER[mark].fullmatch(cell))
        if not fitting and is_number(cell):
            cause = f"{cell!r} does not use {self.marks!r} as its decimal mark, as {self.decided_by} does"
            raise DataError(f"{place}: {cause}; write all numbers one way")
        if not fitting:
            special = cell.lstrip("+-").casefold() in ("nan", "inf", "infinity")
            raise DataError(f"{place}: {cell!r} is not a {'finite ' * special}number")
        if fitting != self.marks:
            self.marks, self.decided_by = fitting, f"{cell!r} at {place}"
        for mark in NUMBER:
            if mark in cell and mark not in self.doubts:
                self.doubts[mark] = f"{place}: {cell!r}"

    def plain(self, *, points_are_decimal: bool) -> list[str]:
        """Each row as plain decimals between spaces. 1,234 and 1.234 need another cell, or the caller, to settle."""
        if len(self.marks) > 1:
            for mark, where in self.doubts.items():
                if mark == "," or not points_are_decimal:
                    advice = "give the decimal mark with --decimal . or --decimal ,"
                    raise DataError(f"{where} may be a decimal or a number of thousands; {advice}")
        return [row.translate(PLAIN[self.marks[0]]) for row in self.rows]
