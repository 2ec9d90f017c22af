"""A stretch of a context line, which mixes English keywords with LaTeX."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from verify.read.syntax.spelling import standardized
from verify.read.tex.macros import Macros
from verify.read.tex.tokens import Tokens, tokenize

NEXT_LINE = re.compile(r"(?<!\\);(?=\s*(?:let|define|assume|find|reset|given|skip|claim|erratum)\b)")


@dataclass(frozen=True)
class LineText:
    text: str
    line: int
    column: int
    macros: Macros

    def part(self, start: int, end: int | None = None) -> LineText:
        return replace(self, text=self.text[start:end], column=self.column + start)

    def tokens(self) -> Tokens:
        tokens = standardized(self.macros.expand(tokenize(self.text, self.line, self.column)))
        return tokens[:-1] if tokens and tokens[-1].text in ".,;" else tokens

    def statements(self) -> list[LineText]:
        """A semicolon parts several context lines on one line."""
        ends = [found.start() for found in NEXT_LINE.finditer(self.text)]
        return [self.part(start + 1, end) for start, end in zip([-1, *ends], [*ends, None], strict=True)]

    def cut(self, keywords: str) -> list[tuple[str, LineText]]:
        """The stretches between the keywords that stand outside braces, each with the keyword before it."""
        parts, depth, start, keyword = [], 0, 0, ""
        for found in re.finditer(rf"\\.|[{{}}]|(?<![^\s,])(?P<keyword>{keywords})(?!\S)", self.text):
            depth += (found[0] == "{") - (found[0] == "}")
            if found["keyword"] and depth == 0:
                end = start + len(self.text[start : found.start()].rstrip(", \t"))
                parts.append((keyword, self.part(start, end)))
                start, keyword = found.end(), found["keyword"]
        return [*parts, (keyword, self.part(start))]
