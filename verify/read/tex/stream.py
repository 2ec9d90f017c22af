"""The tokens that are still to be read, and the taking of arguments from them. Nothing here expands."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

from verify.read import size_limits as limits
from verify.read.errors import PastLimit, Unreadable
from verify.read.tex.tokens import PARAGRAPH, Lexer, Token, Tokens, is_control_word

BURST = 4 * limits.TOKENS  # the tokens that one command of the source may write
SMALL_BURST = 2_000  # the same, once the document has used up its reserve
PER_TOKEN = 40  # what each token of the source adds to both


@dataclass
class Budget:
    """Of one document. It keeps the work linear in the length of the source, whatever the macros do."""

    reserve: int = 10 * BURST


class Stream:
    def __init__(self, lexer: Lexer, budget: Budget) -> None:
        self.lexer, self.budget = lexer, budget
        self.pending: list[Token] = []  # the next one is last
        self.suspended: list[tuple[Lexer, list[Token]]] = []  # the files that include this one
        self.last = Token("", lexer.line, 1, origin=lexer.origin)  # the latest that was taken
        self.allowance = BURST

    def peek(self) -> str:
        """The text of the next token, which is empty at the end of a file."""
        if not self.pending:
            if (token := self.lexer.next()) is None:
                return ""
            self.pending.append(token)
            self.allowance += PER_TOKEN
            self.budget.reserve += PER_TOKEN
        return self.pending[-1].text

    def take(self) -> Token | None:
        if not self.pending and not self.peek():
            return None
        self.last = self.pending.pop()
        return self.last

    def skip(self, text: str) -> bool:
        return self.peek() == text and self.take() is not None

    def renew(self) -> None:
        self.allowance = BURST if self.budget.reserve > 0 else SMALL_BURST

    def push(self, tokens: Tokens, owner: Token) -> None:
        self.spend(len(tokens), owner)
        self.pending += reversed(tokens)

    def spend(self, tokens: int, owner: Token) -> None:
        self.allowance -= tokens + 5
        self.budget.reserve -= tokens + 5
        if self.allowance < 0:
            raise self.overrun(owner)

    def overrun(self, owner: Token) -> PastLimit:
        self.pending.clear()
        return PastLimit(f"the macro {owner.text} calls itself or expands past the limit", owner)

    def enter(self, lexer: Lexer) -> None:
        self.suspended.append((self.lexer, self.pending))
        self.lexer, self.pending = lexer, []

    def argument(self, owner: Token) -> list[Token]:
        if self.peek() in ("", "}"):
            raise Unreadable(f"{owner.text} lacks an argument", owner)
        if self.peek() == "{":
            return self.bracketed("{", "}") or []
        self.take()
        return [self.last]

    def word(self, owner: Token) -> list[Token]:
        """Up to a space outside braces."""
        inside: list[Token] = []
        while self.peek() not in ("", "}", PARAGRAPH):
            if inside and self.pending[-1].spaced and not is_control_word(inside[-1]):
                break
            inside += (
                [self.pending[-1], *self.argument(owner), self.last] if self.peek() == "{" else self.argument(owner)
            )
        return inside

    def name(self, owner: Token) -> str:
        return "".join(token.text for token in self.argument(owner))

    def optional(self) -> list[Token] | None:
        return self.bracketed("[", "]", "")

    def bracketed(self, opener: str, closer: str, nested: str | None = None) -> list[Token] | None:
        """The opener nests, as in xparse, unless `nested` is empty, as in LaTeX."""
        if not self.skip(opener):
            return None
        return self.until((closer,), self.last, opener if nested is None else nested)

    def until(self, ending: tuple[str, ...], owner: Token, nested: str = "") -> list[Token]:
        """Up to these tokens outside braces. Each `nested` on the way takes one such ending for itself."""
        inside: list[Token] = []
        braces = depth = 0
        while (token := self.take()) is not None:
            inside.append(token)
            text = token.text
            if text == ending[-1] and not braces and tuple(each.text for each in inside[-len(ending) :]) == ending:
                if not depth:
                    return inside[: -len(ending)]
                depth -= 1
            elif text in "{}":
                braces += 1 if text == "{" else -1
                if braces < 0:
                    break
            elif text == nested and not braces:
                depth += 1
        if token is None and ending == (PARAGRAPH,):
            return inside
        self.push(inside, owner)
        raise Unreadable(f"{owner.text} is never closed", owner)

    def skip_verbatim(self, endings: Collection[str], owner: Token) -> None:
        """Up to one of these ends of environments, which is left to be read."""
        while self.pending and self.pending[-1].text not in endings:
            self.pending.pop()
        if self.pending:
            return
        pattern = "|".join(re.escape(ending).replace("end", r"end\s*", 1) for ending in endings)
        found = re.compile(pattern).search(self.lexer.text, self.lexer.place)
        self.lexer.move_to(found.start() if found else len(self.lexer.text))
        if not found:
            raise Unreadable(f"{owner.text} is never closed, so the rest of the file was not read", owner)
