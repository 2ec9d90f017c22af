"""The expander with all its primitives, and the macros that are in force at one moment."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from verify.read.tex.characters import CHARACTERS
from verify.read.tex.conditionals import EXPANDABLE, is_unknown_conditional
from verify.read.tex.deferred import DEFERRED
from verify.read.tex.definitions import CHANGERS, DEFINERS, other_definer
from verify.read.tex.environments import STRUCTURE
from verify.read.tex.expander import Command, Expander, Primitives
from verify.read.tex.mathematics import gather
from verify.read.tex.meanings import Lookup, Macro, Meanings
from verify.read.tex.prelude import PRELUDE
from verify.read.tex.stream import Budget, Stream
from verify.read.tex.tokens import Lexer, Token, Tokens

PRIMITIVES = Primitives(
    EXPANDABLE, DEFINERS | CHANGERS | CHARACTERS | STRUCTURE | DEFERRED, is_unknown_conditional, other_definer
)
DEFINER = "(?:" + "|".join(map(re.escape, [*DEFINERS, r"\DeclareMathOperator"])) + ")(?![A-Za-z])"


def with_commands(commands: Mapping[str, Command]) -> Primitives:
    return PRIMITIVES._replace(executed={**PRIMITIVES.executed, **commands})


def package_lexer(text: str, origin: int = 0) -> Lexer:
    lexer = Lexer(text, origin=origin, document=True)
    lexer.letters = "@"
    return lexer


@cache
def _prelude() -> dict[str, Macro]:
    meanings = Meanings(lambda _: None)
    expander = Expander(Stream(package_lexer(PRELUDE), Budget()), meanings, PRIMITIVES)
    while expander.next():
        pass
    return {name: replace(macro, ours=True) for name, macro in meanings.defined().items()}


def built_in() -> Lookup:
    return _prelude().get


class Macros:
    def __init__(self, lookup: Lookup | None = None) -> None:
        self.lookup = lookup or built_in()

    def expand(self, tokens: Tokens) -> list[Token]:
        """The tokens with macros written out. Definitions among them hold for these tokens alone."""
        stream = Stream(Lexer(""), Budget())
        stream.pending += reversed(tokens)
        found = gather(Expander(stream, Meanings(self.lookup), PRIMITIVES), lambda *_: False)
        if found.error:
            raise found.error
        return found.tokens
