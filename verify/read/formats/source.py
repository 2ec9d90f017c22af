"""The text of a file, and places in it."""

from __future__ import annotations

import re
import sys
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import BinaryIO

from bs4.dammit import UnicodeDammit

from verify.claims.settings import STANDARD_STREAM
from verify.read import size_limits as limits
from verify.read.errors import DocumentError
from verify.read.formats.blocks import Anchor, Span


@cache  # the report shows the document that was checked
def _read_once(stream: BinaryIO, most: int) -> bytes:
    return stream.read(most)


def _read_bytes(path: Path, most: int) -> bytes:
    too_large = DocumentError(f"{path}: the file is larger than the limit of {most // 10**6} MB")
    if path == STANDARD_STREAM:
        data = _read_once(sys.stdin.buffer, most + 1) if sys.stdin else b""
        if len(data) > most:
            raise too_large
        return data
    try:
        if path.stat().st_size > most:
            raise too_large
        if not path.is_file():
            raise DocumentError(f"{path}: this is not a file")
        return path.read_bytes()
    except OSError as error:
        raise DocumentError(f"{path}: cannot open the file: {error.strerror}") from None


_EDITED: ContextVar[tuple[Path, str] | None] = ContextVar("edited", default=None)


@contextmanager
def as_if_written(path: Path, text: str) -> Iterator[None]:
    """To try an edit without touching the file."""
    before = _EDITED.set((path.resolve(), text))
    try:
        yield
    finally:
        _EDITED.reset(before)


def read_text(path: Path, most: int = limits.FILE_BYTES) -> str:
    if (edited := _EDITED.get()) and edited[0] == path.resolve():
        return edited[1]
    data = _read_bytes(path, most)
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup if data else ""
    text = with_plain_line_ends(text or "")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise DocumentError(f"{path}:{line}: the file is not text (it has a zero byte); save it as UTF-8")
    return text


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


@dataclass(eq=False)
class Source:
    """A file, or a cell of a notebook."""

    text: str
    path: Path
    cell: int | None = None
    parent: Source | None = None  # the one that includes it
    included_at: Anchor | None = None
    folder: Path | None = None  # where \import has said that its own includes are
    is_package: bool = False  # only its definitions count
    shown_as: str = ""  # for a cell that is not Markdown: "latex", "rst", "html", "javascript", "code" or "raw"
    variables: frozenset[str] = frozenset()  # those that a notebook fills into the cell
    first_line: int = 1  # in the file, for a stretch of one
    origin: int = 0  # that of its tokens
    _next: dict[str, re.Match[str] | None] = field(default_factory=dict)

    @cached_property
    def file(self) -> str:
        return str(self.path) if self.path.name else ""

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    @property
    def lineage(self) -> list[Source]:
        return [self, *self.parent.lineage] if self.parent else [self]

    def anchor(self, line: int) -> Anchor:
        return self.included_at or Anchor(self.cell or 1, line)

    def offset(self, line: int, column: int = 1) -> int:
        index = line - self.first_line
        return self.line_starts[index] + column - 1 if index < len(self.line_starts) else len(self.text)

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line + self.first_line - 1, offset - self.line_starts[line - 1] + 1

    def span(self, start: int, end: int) -> Span:
        return Span(self.file, self.cell, *self.position(start), *self.position(end))

    def search(self, pattern: str, start: int) -> re.Match[str] | None:
        """The next match. Scanning only moves forward, so no stretch is searched twice for the same thing."""
        if pattern not in self._next or ((found := self._next[pattern]) is not None and found.start() < start):
            self._next[pattern] = re.compile(pattern).search(self.text, start)
        return self._next[pattern]
