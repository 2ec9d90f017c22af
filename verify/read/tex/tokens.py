"""LaTeX as a list of tokens that remember their place in the file."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from verify.read import size_limits as limits
from verify.read.errors import PastLimit, Unreadable

TOKEN = re.compile(
    r"(?P<skip>\s+|(?<![0-9])%[^\n]*|%[ \t]*(?=\n))|\\(?:begin|end)\s*\{[A-Za-z*]+\}|\\[A-Za-z]+|\\.|.", re.DOTALL
)
PAIRS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\langle": r"\rangle"}
CLOSERS = frozenset(PAIRS.values())


class Token(NamedTuple):
    text: str
    line: int
    column: int
    spaced: bool = False  # white space comes before it
    font: str = ""  # "bold", "arrow" or "qualified"
    words: str = ""  # what \text or \mathrm held
    end_line: int = 0
    end_column: int = 0  # one past its last character

    def saying(self, text: str) -> Token:
        """Another token at the same place."""
        return Token(text, self.line, self.column, self.spaced, "", "", self.end_line, self.end_column)


Tokens: TypeAlias = Sequence[Token]


def tokenize(source: str, line: int = 1, column: int = 1) -> list[Token]:
    tokens: list[Token] = []
    line_start, spaced = 1 - column, False
    for found in TOKEN.finditer(source):
        text = found[0]
        if not found["skip"]:
            spelled = r"\ " if text[1:].isspace() else "".join(text.split())
            start = found.start() - line_start + 1
            tokens.append(Token(spelled, line, start, spaced, "", "", line, start + len(text)))
            if len(tokens) > limits.TOKENS:
                raise PastLimit(f"the formula has more than {limits.TOKENS:,} tokens", tokens[0])
        spaced = bool(found["skip"])
        if "\n" in text:
            line, line_start = line + text.count("\n"), found.start() + text.rindex("\n") + 1
    return tokens


def texts(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens]


def spell(tokens: Tokens) -> str:
    """The tokens as LaTeX."""
    return re.sub(r"(\\[A-Za-z]+) (?=[A-Za-z])| ", lambda found: found[0] if found[1] else "", " ".join(texts(tokens)))


def step(token: Token) -> int:
    """1 for an opening bracket or environment, -1 for a closing one, else 0."""
    text = token.text
    if text in PAIRS or text.startswith(r"\begin{"):
        return 1
    return -1 if text in CLOSERS or text.startswith(r"\end{") else 0


def closing(tokens: Tokens, start: int) -> int:
    """Where the bracket at `start` is closed, by a bracket of any kind: [0, 1) is an interval."""
    depth = 0
    for place in range(start, len(tokens)):
        depth += step(tokens[place])
        if depth == 0:
            return place
    raise Unreadable(f"{tokens[start].text} is never closed", tokens[start])


def group_end(tokens: Tokens, start: int) -> int:
    """Where the brace at `start` is closed. As in TeX, other brackets do not count."""
    depth = 0
    for place in range(start, len(tokens)):
        depth += (tokens[place].text == "{") - (tokens[place].text == "}")
        if depth == 0:
            return place
    raise Unreadable("{ is never closed", tokens[start])


def outermost(tokens: Tokens) -> Iterator[tuple[int, Token]]:
    """The tokens outside all brackets, with their places."""
    depth = 0
    for place, token in enumerate(tokens):
        change = step(token)
        if depth == 0 and change == 0:
            yield place, token
        depth = max(depth + change, 0)


def find(tokens: Tokens, wanted: Container[str]) -> int | None:
    return next((place for place, token in outermost(tokens) if token.text in wanted), None)


def is_sum(tokens: Tokens) -> bool:
    return any(place > 0 and token.text in ("+", "-") for place, token in outermost(tokens))


def cut(tokens: Tokens, separators: Container[str]) -> tuple[list[Tokens], list[Token]]:
    """The parts between the separators that stand outside all brackets, and those separators."""
    places = [place for place, token in outermost(tokens) if token.text in separators]
    parts = [tokens[start + 1 : end] for start, end in zip([-1, *places], [*places, len(tokens)], strict=True)]
    return parts, [tokens[place] for place in places]


def split(tokens: Tokens, *separators: str) -> list[Tokens]:
    return cut(tokens, separators)[0]


def is_bracketed(tokens: Tokens) -> bool:
    """Whether one pair of brackets holds everything."""
    depth = 0
    for place, token in enumerate(tokens):
        depth += step(token)
        if depth <= 0:
            return 0 < place == len(tokens) - 1
    return False
