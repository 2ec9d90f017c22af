"""A stretch of a context line, which mixes English keywords with LaTeX."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from verify.read.macros import Macros
from verify.read.spelling import standardized
from verify.read.tokens import Tokens, tokenize


@dataclass(frozen=True)
class Phrase:
    text: str
    line: int
    column: int
    macros: Macros

    def part(self, start: int, end: int | None = None) -> Phrase:
        return replace(self, text=self.text[start:end], column=self.column + start)

    def tokens(self) -> Tokens:
        return standardized(self.macros.expand(tokenize(self.text, self.line, self.column)))

    def cut(self, keywords: str) -> list[tuple[str, Phrase]]:
        """The stretches between the keywords that stand outside braces, each with the keyword before it."""
        parts, depth, start, keyword = [], 0, 0, ""
        for found in re.finditer(rf"\\.|[{{}}]|(?<![^\s,])(?P<keyword>{keywords})(?!\S)", self.text):
            depth += (found[0] == "{") - (found[0] == "}")
            if found["keyword"] and depth == 0:
                end = start + len(self.text[start : found.start()].rstrip(", \t"))
                parts.append((keyword, self.part(start, end)))
                start, keyword = found.end(), found["keyword"]
        return [*parts, (keyword, self.part(start))]
