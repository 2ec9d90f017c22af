"""A CSV file to a dataset. Blank lines and a title are passed over; every other row is read or is an error."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import TextIO
from unicodedata import normalize

import numpy as np
from bs4.dammit import UnicodeDammit

from verify.apps.data.dataset import DataError, Dataset, dataset
from verify.apps.data.numerals import Numerals, is_number

DELIMITERS = ",;\t"
TRUTHS = {"true": "1", "false": "0"}
INDEX_NAMES = ("", "Unnamed: 0")  # as pandas and R save the row names, and as pandas saves them a second time
HEAD = 50  # the header is among this many rows


@dataclass(frozen=True)
class Header:
    delimiter: str
    line: int
    names: Sequence[str]


def read_table(path: Path, label: str, decimal: str | None = None, drop: Sequence[str] = ()) -> Dataset:
    """The column `label` holds the classes, and all others are features but the index and those dropped."""
    if decimal not in (None, ".", ","):
        raise DataError(f"the decimal mark is '.' or ',', not {decimal!r}")
    try:
        encoding = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252", "latin-1"]).original_encoding
        with path.open(encoding=encoding, newline="") as file:
            return _read(file, label.strip(), decimal, drop)
    except OSError as error:
        raise DataError(f"{path}: {error.strerror or error}") from error
    except DataError as error:
        raise DataError(f"{path}: {error}") from None


def _rows(file: TextIO, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, from the top, each with the line on which it starts."""
    file.seek(0)
    lines = chain([file.readline().removeprefix("\ufeff")], file)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            if any(cells := list(map(str.strip, row))):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"line {line}: {error}; is a quotation mark left open, or inside a cell?") from error


def _matches(names: Sequence[str], label: str) -> list[int]:
    """The columns of that name, or else those that have it in another case or with other spacing."""
    same = [k for k, name in enumerate(names) if name == label]
    return same or [k for k, name in enumerate(names) if name.casefold().split() == label.casefold().split()]


def _header(file: TextIO, label: str) -> Header:
    """The first row that names the label column and is followed by numbers, under the delimiter that makes one."""
    ranked: list[tuple[tuple[int, ...], Header]] = []
    for delimiter in DELIMITERS:
        head: list[tuple[int, list[str]]] = []
        with suppress(DataError):  # quotes need not pair up under the wrong delimiter
            head.extend(islice(_rows(file, delimiter), HEAD))
        for (line, names), (_, below) in pairwise([*head, (0, [])]):
            named, several = bool(_matches(names, label)), sum(map(bool, names)) > 1
            rank = (named, several, any(map(is_number, below)), -line, len(names))
            ranked.append((rank, Header(delimiter, line, names)))
    if not ranked:
        raise DataError("the file is empty")
    return max(ranked, key=lambda each: each[0])[1]


def _column(header: Header, label: str) -> int:
    match _matches(header.names, label):
        case [column]:
            return column
        case []:
            listed = ", ".join(map(repr, header.names[:30])) + (", ..." if len(header.names) > 30 else "")
            raise DataError(f"no column is named {label!r}; the header, at line {header.line}, has {listed}")
        case columns:
            numbers = " and ".join(str(column + 1) for column in columns)
            raise DataError(f"line {header.line}: columns {numbers} are all named {label!r}; rename all but one")


def _names_the_rows(file: TextIO, header: Header) -> bool:
    """Whether the first column is an index: whole numbers or words, and no measurement."""
    firsts = (cells[0] for line, cells in _rows(file, header.delimiter) if line > header.line)
    return all(cell.isdigit() or not is_number(cell) for cell in firsts)


def _read(file: TextIO, label: str, decimal: str | None, drop: Sequence[str]) -> Dataset:
    header = _header(file, label)
    target = _column(header, label)
    dropped = {_column(header, name.strip()) for name in drop}
    if target in dropped:
        raise DataError(f"{label!r} holds the classes, so it can't be dropped")
    has_index = header.names[0] in INDEX_NAMES and _names_the_rows(file, header)
    others = [k for k in range(has_index, len(header.names)) if k != target and k not in dropped]
    columns, unnamed = [k for k in others if header.names[k]], [k for k in others if not header.names[k]]
    width = max([target, *columns]) + 1
    numerals = Numerals([header.names[k] for k in columns], decimal or ".,")
    labels: list[str] = []
    lines: list[int] = []

    def place(row: int) -> str:
        return f"row {row + 1} (line {lines[row]})"

    for line, cells in _rows(file, header.delimiter):
        if line <= header.line:
            if line < header.line and len(cells) >= width and sum(map(is_number, cells)) >= max(len(columns), 2):
                raise DataError(f"line {line} holds data, but the row that names {label!r} is line {header.line}")
            continue
        lines.append(line)
        here = place(len(labels))
        if len(cells) < width:
            cause = f"the value is missing, as the row ends after {len(cells)} of {width} cells"
            raise DataError(f"{here}, column {header.names[len(cells)]!r}: {cause}")
        if any(cells[len(header.names) :]):
            cause = f"it has {len(cells)} cells, and the header {len(header.names)}"
            raise DataError(f"{here}: {cause}; a cell that holds {header.delimiter!r} must be in quotes")
        for k in unnamed:
            if k < len(cells) and cells[k]:
                raise DataError(f"{here}: column {k + 1} has no name; name it, or remove it")
        numerals.add([TRUTHS.get(cells[k].lower(), cells[k]) for k in columns], here)
        labels.append(normalize("NFC", cells[target]))
    if not labels:
        raise DataError(f"no rows follow the header at line {header.line}")
    if header.names[target] in labels and all(map(is_number, numerals.names)):
        raise DataError(f"{label!r} is a class, not the name of a column; --label takes a name from the header row")
    # Semicolons are the sign of a locale in which a point may group thousands.
    rows = numerals.plain(points_are_decimal=header.delimiter != ";")
    features = np.empty((len(rows), len(columns)))
    for k, row in enumerate(rows):
        features[k] = row.split()
    return dataset(numerals.names, features, labels, lambda k: rows[k].split(), place, header.names[target])
