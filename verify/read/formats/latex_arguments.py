"""What a command that is not known may do with what follows it, outside formulas.

It may set a macro that it is handed. It may run the definitions in its arguments outside a group, or not at all.
Either way, the meaning of that macro is in doubt from there on.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from verify.read.formats.latex_text import DROPPED_ARGUMENTS, ONLY_SHOW, ONLY_TYPESET, TEXT_ENVIRONMENTS
from verify.read.tex.definitions import DEFINERS, may_be_set
from verify.read.tex.environments import MATHEMATICS, environment_of
from verify.read.tex.expander import ACTIVE, Expander
from verify.read.tex.meanings import Macro
from verify.read.tex.tokens import PARAGRAPH, Token, Tokens, commands, is_control_word, written

CHOOSES = re.compile(r"\\(?:@?[Ii]f|(?:only|alt|temporal|mode)$)")
TAKE_KEYS = commands("tikzset setkeys")  # of those whose arguments are dropped
# What may stand between the arguments of a command: an overlay, a number, a sign or a keyword.
JOINS = re.compile(r"\s*(?:<[^<>]*>|[\d*=/+!-]*\s*t?o?)\s*")
BEFORE_ITEM = re.compile(r"(?:[{\[,/=]|\b(?:in|to|as))\s*\Z")
AFTER_ITEM = re.compile(r"\s*(?:[}\],/=%]|(?:using|in|as|from)\b)")
SETS_SIGNS = re.compile(r"(?i)(?<!a)lig(?!ht)|activ|shorthand|def|declare|new|char")  # in the name of a command
SIGNS = re.compile(r"\{\s*([-+*/<>=|:!]{1,4})\s*\}")
NEARBY = 12  # tokens or characters


@dataclass
class Level:
    """Of braces."""

    around: str = ""  # the command in whose argument this is
    command: str = ""  # the one that may take what comes next
    brackets: int = 0  # of its options, that are open
    moment: int = 0  # at which they were opened


class UnknownArguments:
    def __init__(self, expander: Expander) -> None:
        self.expander, self.meanings = expander, expander.meanings
        self.levels = [Level()]
        self.before, self.line = "", 0  # the end of what has been typeset
        self.started: dict[str, int] = {}  # the moment of each command, by the \end… that would close it

    def follow(self, token: Token) -> None:
        """Each token that is typeset, and each run of words."""
        text, level = token.text, self.levels[-1]
        self.line = token.end_line
        self.before = (self.before + " " * token.spaced + text)[-NEARBY:]
        if text == "{":
            if owner := level.command or level.around:
                self.meanings.take_as_argument(owner)
            self.levels.append(Level(owner))
        elif text == "}":
            del self.levels[max(len(self.levels) - 1, 1) :]
        elif text in "[]" and level.command:
            self._bracket(text, level)
        elif text == PARAGRAPH or text.startswith((r"\begin{", r"\end{")):
            name = environment_of(token)
            is_known = token.words or name in TEXT_ENVIRONMENTS | MATHEMATICS or self.meanings.get(rf"\heading@{name}")
            takes_more = text.startswith(r"\begin") and not is_known and self._ahead(0).startswith("{")
            level.command, level.brackets = text * takes_more, 0
        elif level.brackets:
            return
        elif is_control_word(token):
            self._command(text, level)
        elif not JOINS.fullmatch(text) and not CHOOSES.match(level.command):
            level.command = ""

    def _bracket(self, sign: str, level: Level) -> None:
        if level.brackets == 0:
            level.moment = self.meanings.moment
        level.brackets = max(level.brackets + (1 if sign == "[" else -1), 0)
        if level.brackets == 0:
            self.meanings.doubt_since(level.moment, level.command)

    def _command(self, name: str, level: Level) -> None:
        if name in self.started:
            self.meanings.doubt_since(self.started.pop(name), name)
        is_known = ONLY_TYPESET.fullmatch(name) or name in DROPPED_ARGUMENTS
        if not is_known and not may_be_set(self.meanings, name):
            self.started[rf"\end{name[1:]}"] = self.meanings.moment
            level.command = level.command if CHOOSES.match(level.command) else name
            if SETS_SIGNS.search(name) and (signs := SIGNS.match(self._ahead(0))):
                self.meanings.define(ACTIVE + signs[1], Macro())
        elif is_known and not CHOOSES.match(level.command):  # else it is what the test asks about
            level.command = ""

    def look_ahead(self) -> None:
        """At the next token, before it is expanded."""
        level = self.levels[-1]
        owner = level.command or level.around
        if not owner or CHOOSES.match(owner) or ONLY_SHOW.fullmatch(owner):
            return
        if not may_be_set(self.meanings, name := self.expander.stream.peek()):
            return
        follows = level.command and not level.brackets and self.expander.stream.pending[-1].line == self.line
        if follows or _is_item(self.before, self._ahead(1)):
            self.expander.unsettle(name, owner)

    def pass_over(self, command: Token, arguments: Tokens) -> None:
        """Those that are dropped unread."""
        if command.text in TAKE_KEYS or command.text.startswith(r"\begin{"):
            for place, token in enumerate(arguments):
                before, after = arguments[max(place - NEARBY, 0) : place], arguments[place + 1 : place + NEARBY]
                is_set = written(before).endswith(tuple(DEFINERS)) or _is_item(written(before), written(after) + ",")
                if is_set and may_be_set(self.meanings, token.text):
                    self.expander.unsettle(token.text, command.text)

    def _ahead(self, skipped: int) -> str:
        pending, lexer = self.expander.stream.pending, self.expander.stream.lexer
        return written(pending[-1 - skipped : -NEARBY : -1]) + lexer.text[lexer.place : lexer.place + NEARBY]


def _is_item(before: str, after: str) -> bool:
    """Whether what stands between them is a whole argument, or a whole key or value."""
    return bool(BEFORE_ITEM.search(before) and AFTER_ITEM.match(after))
