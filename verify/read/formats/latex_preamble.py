"""The formulas of a preamble, which are typeset later."""

from __future__ import annotations

import re
from bisect import bisect
from functools import lru_cache

from verify.read.formats.bare import RELATION
from verify.read.tex.expander import Expander
from verify.read.tex.tokens import PARAGRAPH, Lexer, Token

OPENERS = {"$": "$", r"\(": r"\)"}
SHOWS_TITLE = re.compile(r"(?<!\\)%[^\n]*|(\\(?:maketitle|titlepage)(?![A-Za-z]))")
LONGEST_FORMULA = 500  # tokens


class Front:
    """The inline formulas of a preamble, as in a title. They are typeset with the macros of the title's page."""

    def __init__(self, expander: Expander) -> None:
        self.stream, self.meanings = expander.stream, expander.meanings
        self.formulas: list[Token] = []
        self.title: tuple[Lexer, int] | None = None  # the place that they wait for

    def keep(self, opener: Token) -> None:
        """Settings have dollar signs too, so only what is closed and may be a statement counts."""
        stream, inside, depth = self.stream, [opener], 0
        while len(inside) < LONGEST_FORMULA and stream.peek() not in ("", "#", PARAGRAPH, r"\begin{document}"):
            inside.append(token := stream.pending.pop())
            if (depth := depth + (token.text == "{") - (token.text == "}")) < 0:
                break
            if token.text == OPENERS[opener.text] and not depth:
                if any(RELATION.fullmatch(each.text) or self.meanings.own(each.text) for each in inside):
                    self.formulas += [*inside, token.saying(PARAGRAPH)]
                return
        stream.pending += reversed(inside[1:])

    def wait_for_title(self) -> None:
        lexer = self.stream.lexer
        places = _title_places(lexer.text)
        if (ahead := bisect(places, lexer.place)) < len(places):
            self.title = lexer, places[ahead]
        else:
            self.release()

    def keep_title(self, command: Token) -> None:
        """One that is given after the preamble."""
        for title in (self.stream.optional() or [], self.stream.argument(command)):
            self.formulas += [command.saying("{"), *title, command.saying("}"), command.saying(PARAGRAPH)]
        if self.title is None:
            self.wait_for_title()

    @property
    def is_due(self) -> bool:
        return self.title is not None and self.title[0].place >= self.title[1]

    def release(self) -> None:
        self.stream.pending += reversed(self.formulas)
        self.formulas, self.title = [], None


@lru_cache(maxsize=1)
def _title_places(text: str) -> list[int]:
    return [found.end() for found in SHOWS_TITLE.finditer(text) if found[1]]
