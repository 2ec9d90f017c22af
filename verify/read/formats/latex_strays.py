"""Signs that a macro or an environment that is not known has opened a formula."""

from __future__ import annotations

import re

from verify.read.formats.bare import RELATION, is_plain_equation
from verify.read.formats.latex_text import MATH_ONLY, TEXT_ENVIRONMENTS
from verify.read.formats.source import Source
from verify.read.tex.environments import environment_of
from verify.read.tex.hidden import BRACED, OPTIONS
from verify.read.tex.tokens import Token

OPENER = re.compile(r"\\(?:begin|beg(?=eq)|start|b)([A-Za-z]+)")
NAMES_A_FORMULA = re.compile(r"(?i)\\[a-z]*(?:eq|math|disp|align|formula)[a-z]*")
OUTSIDE = "stands outside every formula; a macro or an environment that is not known may open one here"


class Strays:
    def __init__(self) -> None:
        self.stray: Token | None = None  # in this paragraph, something that only mathematics holds
        self.related = False  # this paragraph's prose has a relation sign
        self.openers: dict[str, Token] = {}  # its commands such as \be, by the \ee that would close each
        self.unknown: list[Token] = []  # the environments that are open and have held nothing that is known

    def end_paragraph(self) -> Token | None:
        found = self.stray if self.related else None
        self.stray, self.related, self.openers = None, False, {}
        if found:
            self.unknown.clear()
        return found

    def prose(self, text: str) -> None:
        self.related |= bool(re.search(r"[=≤≥≠]|\s[<>]\s", text))

    def token(self, token: Token, source: Source) -> None:
        is_written_out = token.end_column - token.column == len(token.text)
        self.related |= token.text[0] == "\\" and bool(RELATION.fullmatch(token.text))
        if token.text in MATH_ONLY and is_written_out:
            self.stray = self.stray or token
        elif token.text in self.openers:
            self.stray = self.stray or self.openers[token.text]
        elif NAMES_A_FORMULA.fullmatch(token.text) and is_written_out and _takes_equation(token, source):
            self.stray, self.related = self.stray or token, True
        elif opener := OPENER.fullmatch(token.text):
            self.openers |= {rf"\{end}{opener[1]}": token for end in ("e", "en", "end", "stop")}

    def begin(self, token: Token, *, is_declared: bool) -> None:
        if is_declared or environment_of(token) in TEXT_ENVIRONMENTS:
            self.unknown.clear()
        else:
            self.unknown.append(token)

    def end(self, token: Token, source: Source) -> Token | None:
        """The start of an environment that is not known and holds just an equation."""
        if not self.unknown or (opener := self.unknown.pop()).origin != token.origin:
            return None
        start, end = source.offset(opener.end_line, opener.end_column), source.offset(token.line, token.column)
        options = OPTIONS.match(source.text, start, end)
        if (self.stray and self.related) or not is_plain_equation(
            source.text[options.end() if options else start : end]
        ):
            return None
        self.unknown.clear()
        return opener


def _takes_equation(command: Token, source: Source) -> bool:
    place = source.offset(command.end_line, command.end_column)
    for _ in range(2):  # the first may be a label
        if not (argument := BRACED.match(source.text, place, place + 2_000)):
            break
        if is_plain_equation(argument[0].strip()[1:-1]):
            return True
        place = argument.end()
    return False
