"""LaTeX as a list of tokens that remember their place in the file."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from verify.read import size_limits as limits
from verify.read.errors import PastLimit, Unreadable

OPTION = r"(?:\[[^\]\n]{0,99}\])?"
QUOTED = r"(?P<quote>[^A-Za-z@\s{}\[\\])[^\n]{0,500}?(?P=quote)"
QUOTED += r"|\{(?:[^{}\n]|\{[^{}\n]{1,99}\}|\{\}(?=\})){0,500}+\}|\{[^}\n]{0,500}\}"  # code may end in a lone brace
CODE_AHEAD = re.compile(rf"\*?[ ]?(?:\[(?:[^\]{{}}\n]|\{{[^{{}}\n]*\}}){{0,99}}\])?(?:{QUOTED})")
DEFINES = re.compile(r"\\(?:[gex]?def|let|[A-Za-z]*[Cc]ommand\*?)\s*\Z")
# In an address or a DOI, % and two digits are a character, whichever command takes it.
ADDRESS_START = re.compile(r"\{(?=[^\s{}\\$]*[/:])[\w.-]+[^\s{}\\$]*\Z")
ADDRESS_END = re.compile(r"%[\dA-Fa-f]{2}[^\s{}\\$]{0,500}\}")


def _pattern(letters: str) -> re.Pattern[str]:
    quoted = QUOTED if letters else QUOTED.replace("@", "")
    return re.compile(
        rf"""(?P<blank>\s+) | %+[ \t]*verify[ \t]*:(?P<context>[^\n]*) | (?P<comment>%[^\n]*)
        | (?P<code>\\verb(?:\*|\*?[ ]*+(?![A-Za-z*{letters}]))(?P<edge>[^\s{{}}])[^\n]*?(?P=edge)
          | \\(?:verb\*?|(?:lstinline|Verb\*?){OPTION}|mint(?:inline)?{OPTION}\{{[\w+\#-]+\}})
            (?:{quoted})
          | \\(?:url|nolinkurl|href|path){OPTION}[ ]?\{{(?:[^{{}}\n\\]|\\[_#%&~]){{0,500}}\}})
        | \\(?:begin|end)\s*\{{[A-Za-z0-9*]+\}} | \\[A-Za-z{letters}]+ | \\. | .""",
        re.DOTALL | re.VERBOSE,
    )


@cache
def _plain(stops: str) -> re.Pattern[str]:
    return re.compile(rf"(?:[ \t]*+[^\\{{}}$%&~^_#\[\]\s{re.escape(stops)}]++)++")


PATTERNS = {letters: _pattern(letters) for letters in ("", "@", "@_:")}  # by what else counts as a letter
TOKEN = PATTERNS[""]
PARAGRAPH, CONTEXT_LINE, CODE = r"\par", "%verify", r"\verb"
WHOLE = "whole"  # the `words` of a CODE that has taken its text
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
    origin: int = 0  # tells apart the files of one document

    def saying(self, text: str) -> Token:
        """Another token at the same place."""
        return Token(text, self.line, self.column, self.spaced, "", "", self.end_line, self.end_column, self.origin)


Tokens: TypeAlias = Sequence[Token]


class Lexer:
    """Tokens one at a time, since a command can change how the text after it is read.

    In a `document`, as opposed to a lone formula, a blank line is a token and a % after a digit is a comment.
    """

    def __init__(self, text: str, line: int = 1, column: int = 1, origin: int = 0, *, document: bool = False) -> None:
        self.text, self.origin, self.document = text, origin, document
        self.place, self.line, self.line_start = 0, line, 1 - column
        self.letters = ""  # a key of PATTERNS

    def next(self) -> Token | None:
        spaced = False
        while found := PATTERNS[self.letters].match(self.text, self.place):
            kind, text, words = found.lastgroup, found[0], ""
            start = found.start("context") if kind == "context" else self.place
            line, column = self.line, start - self.line_start + 1
            if kind == "comment" and (self._is_in_address() if self.document else self._is_percentage(text)):
                kind, text = None, "%"
            elif kind == "code" and DEFINES.search(self.text, max(self.place - 40, 0), self.place):
                kind, text = None, re.split(r"(?<=\w)\b", text)[0]  # its name alone
            self.move_to(self.place + len(text))
            if kind == "blank" and self.document and text.count("\n") > 1:
                text = PARAGRAPH
            elif kind in ("blank", "comment"):
                spaced = True
                continue
            elif kind == "context":
                text, words = CONTEXT_LINE, found[kind]
            elif kind == "code":
                text, words = CODE, WHOLE
            elif len(text) > 1:
                text = r"\ " if text[1:].isspace() else "".join(text.split())
            return Token(
                text, line, column, spaced, "", words, self.line, self.place - self.line_start + 1, self.origin
            )
        return None

    def words(self, stops: str = "") -> Token | None:
        """A run of plain text as one token, which is many times quicker than a token for each letter."""
        if not (found := _plain(stops).match(self.text, self.place)):
            return None
        column, self.place = self.place - self.line_start + 1, found.end()
        return Token(found[0], self.line, column, False, "", "", self.line, column + len(found[0]), self.origin)

    def skip_code(self, *, unless_argument: bool = False) -> bool:
        r"""What a command such as \verb takes, or only what could not be read as an ordinary argument."""
        found = CODE_AHEAD.match(self.text, self.place)
        if found is None or (unless_argument and not found["quote"] and "%" not in found[0]):
            return False
        self.place = found.end()
        return True

    def _is_in_address(self) -> bool:
        is_end = ADDRESS_END.match(self.text, self.place)
        return bool(is_end and ADDRESS_START.search(self.text, max(self.place - 500, 0), self.place))

    def move_to(self, place: int) -> None:
        if breaks := self.text.count("\n", self.place, place):
            self.line, self.line_start = self.line + breaks, self.text.rindex("\n", self.place, place) + 1
        self.place = place

    def _is_percentage(self, comment: str) -> bool:
        ends_line = not comment[1:].strip() and self.place + len(comment) < len(self.text)
        return self.text[self.place - 1 : self.place].isdigit() and not ends_line


def tokenize(source: str, line: int = 1, column: int = 1) -> list[Token]:
    tokens: list[Token] = []
    for token in iter(Lexer(source, line, column).next, None):
        tokens += [token] if token.text != CONTEXT_LINE else []
        if len(tokens) > limits.TOKENS:
            raise PastLimit(f"the formula has more than {limits.TOKENS:,} tokens", tokens[0])
    return tokens


def blanked(text: str, filler: str = " ") -> str:
    """As much filler as there is text, so that lines and columns stay true."""
    return "\n".join(filler * len(line) for line in text.split("\n"))


def commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


def is_control_word(token: Token) -> bool:
    """TeX sees no space after one."""
    return token.text[:1] == "\\" and token.text[-1].isalpha()


def texts(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens]


def spell(tokens: Tokens) -> str:
    """The tokens as LaTeX."""
    return re.sub(r"(\\[A-Za-z]+) (?=[A-Za-z])| ", lambda found: found[0] if found[1] else "", " ".join(texts(tokens)))


def written(tokens: Tokens) -> str:
    """The tokens as text, with their spaces."""
    return "".join(" " * token.spaced + token.text for token in tokens).strip()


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


def ungrouped(tokens: list[Token]) -> list[Token]:
    """TeX takes the braces off an argument that is one group."""
    depth = 0
    for place, token in enumerate(tokens):
        depth += (token.text == "{") - (token.text == "}")
        if depth == 0:
            return tokens[1:-1] if 0 < place == len(tokens) - 1 else tokens
    return tokens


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
