"""The parts of a document that matter to us, and the delimiters of mathematics that all formats share."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from verify.read import size_limits as limits
from verify.read.tex.macros import DEFINERS

PieceKind: TypeAlias = Literal["display", "inline", "directive", "macros", "include", "problem"]
LAYOUTS = (
    "equation|align|aligned|alignat|alignedat|flalign|gather|gathered|split|eqnarray|multline|multlined|displaymath"
    "|math|dmath|IEEEeqnarray"
)
ENVIRONMENT = rf"\\begin\s*\{{(?:{LAYOUTS})\*?\}}"
DEFINER = rf"\\(?:{'|'.join(DEFINERS)})(?![A-Za-z])"
TEX_DIRECTIVE = re.compile(r"%+[ \t]*verify[ \t]*:([^\n]*)")
INLINE_DOLLARS = re.compile(r"\$((?:\\(?:text|mbox)\{[^{}]{0,200}\}|\\.|[^$\\\n]|\n(?![ \t>]*\n))++)\$", re.DOTALL)
MACRO_HEAD = re.compile(r"\*?\s*(?:\{\s*\\[^{}]{1,80}\}|\\[A-Za-z@]+|\\.)(?:\s*\[[^\]]{0,80}\]|\s*=|[^{\n\\]){0,80}+")
MACRO_PART = re.compile(r"\s*(\{|\\[A-Za-z@]+|\\?.)")
BRACE = re.compile(r"\\.|%[^\n]*|[{}]")


@dataclass(frozen=True)
class Piece:
    kind: PieceKind
    text: str  # of a problem, its cause
    file: str
    cell: int | None
    line: int
    column: int = 1
    from_context_file: bool = False


class Source:
    """The text of a file or of a notebook's cell."""

    def __init__(self, text: str, file: str, cell: int | None = None) -> None:
        self.text, self.file, self.cell = text, file, cell
        self.line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._next: dict[str, re.Match[str] | None] = {}

    def piece(self, kind: PieceKind, start: int, text: str) -> Piece:
        line = bisect_right(self.line_starts, start)
        return Piece(kind, text, self.file, self.cell, line, start - self.line_starts[line - 1] + 1)

    def offset(self, lines_before: int) -> int:
        return self.line_starts[lines_before] if lines_before < len(self.line_starts) else len(self.text)

    def search(self, pattern: str, start: int) -> re.Match[str] | None:
        """The next match. Scanning only moves forward, so no stretch is searched twice for the same thing."""
        if pattern not in self._next or ((found := self._next[pattern]) is not None and found.start() < start):
            self._next[pattern] = re.compile(pattern).search(self.text, start)
        return self._next[pattern]

    def closer(self, opener: str, start: int) -> re.Match[str] | None:
        if opener.startswith(r"\begin"):
            return self.search(r"\\end\s*" + re.escape(opener[opener.index("{") :]), start)
        return self.search(r"(?<!\\)" + re.escape(opener.replace("(", ")").replace("[", "]")), start)

    def formula(self, kind: PieceKind, start: int, text: str) -> Iterator[Piece]:
        """A formula, and after it the context lines that stand inside it."""
        yield self.piece(kind, start, text)
        for found in TEX_DIRECTIVE.finditer(text):
            yield self.piece("directive", start + found.start(1), found[1])

    def directives(self, start: int, end: int) -> Iterator[Piece]:
        for found in re.compile(r"[^\s>][^\n]*").finditer(self.text, start, end):
            yield self.piece("directive", found.start(), found[0])

    def macro_end(self, definer: re.Match[str]) -> int:
        """Where the definition of a macro ends."""
        if (head := MACRO_HEAD.match(self.text, definer.end())) is None:
            return definer.end()
        place = head.end()
        for _ in range(2 if "Paired" in definer[0] else 1):
            if (part := MACRO_PART.match(self.text, place)) is not None:
                place = self._group_end(part.start(1)) if part[1] == "{" else part.end()
        return place

    def _group_end(self, start: int) -> int:
        depth, end = 0, min(start + limits.TOKENS, len(self.text))
        for brace in BRACE.finditer(self.text, start, end):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if depth == 0:
                return brace.end()
        return end


def blanked(text: str, filler: str = " ") -> str:
    """As much filler as there is text, so that lines and columns stay true."""
    return re.sub(r"[^\n]", filler, text)
