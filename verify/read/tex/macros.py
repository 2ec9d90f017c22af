r"""Macros: \newcommand, \def, \let, \DeclareMathOperator and \DeclarePairedDelimiter."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass

from verify.read import size_limits as limits
from verify.read.errors import PastLimit, Unreadable
from verify.read.tex.tokens import Token, Tokens, tokenize

DEFINERS = (
    *("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand", "def", "gdef", "let"),
    *("DeclareMathOperator", "DeclarePairedDelimiter"),
)
# What KaTeX and the physics and commath packages provide. A document's own definition wins.
COMMON = r"""
\def\R{\mathbb{R}} \def\Reals{\mathbb{R}} \def\reals{\mathbb{R}} \def\N{\mathbb{N}} \def\Z{\mathbb{Z}}
\DeclarePairedDelimiter\norm\lVert\rVert \DeclarePairedDelimiter\abs\lvert\rvert \def\grad{\nabla}
\def\pdv#1#2{\frac{\partial #1}{\partial #2}} \def\dv#1#2{\frac{d #1}{d #2}} \def\dd{d}
"""


@dataclass(frozen=True)
class Macro:
    body: Tokens
    arguments: int = 0
    default: Tokens | None = None  # of an optional first argument
    sized: bool = False  # takes a star or a size, which say nothing
    primitive: bool = False  # the body is not expanded again


class Macros:
    def __init__(self) -> None:
        self.table: dict[str, Macro] = {}
        self.expand(tokenize(COMMON))

    def snapshot(self) -> Macros:
        other = copy(self)
        other.table = dict(self.table)
        return other

    def expand(self, tokens: Tokens) -> list[Token]:
        """The tokens with macros written out, and with definitions taken in and removed."""
        ahead, done = list(reversed(tokens)), list[Token]()
        uses = written = 0
        while ahead:
            token = ahead.pop()
            if token.text[0] == "\\" and token.text[1:] in DEFINERS:
                self._define(token, ahead)
            elif (macro := self.table.get(token.text)) is None:
                done.append(token)
            else:
                body = _filled(macro, token, ahead)
                uses, written = uses + 1, written + len(body)
                if uses > limits.MACRO_USES or written > 4 * limits.TOKENS:
                    raise PastLimit(f"the macro {token.text} calls itself or expands past the limit", token)
                if macro.primitive:
                    done += body
                else:
                    ahead += reversed(body)
        if len(done) > limits.TOKENS:
            raise PastLimit(f"the macros expand to more than {limits.TOKENS:,} tokens", done[0])
        return done

    def _define(self, definer: Token, ahead: list[Token]) -> None:
        _skip(ahead, "*")
        name = "".join(token.text for token in _argument(definer, ahead))
        match definer.text:
            case r"\DeclareMathOperator":
                macro = Macro([*tokenize(r"\operatorname{"), *_argument(definer, ahead), definer.saying("}")])
            case r"\DeclarePairedDelimiter":
                left, right = _argument(definer, ahead), _argument(definer, ahead)
                body = [*tokenize(r"\left"), *left, *tokenize(r"#1\right"), *right]
                macro = Macro(body, 1, sized=True)
            case r"\let":
                _skip(ahead, "=")
                other = _argument(definer, ahead)
                macro = self.table.get(other[0].text if other else "") or Macro(other, primitive=True)
            case r"\def" | r"\gdef":
                pattern = ""
                while ahead and ahead[-1].text != "{":
                    pattern += ahead.pop().text
                macro = Macro(_argument(definer, ahead), pattern.count("#"))
                if pattern != "#1#2#3#4#5#6#7#8#9"[: 2 * macro.arguments]:
                    macro = Macro([definer.saying(name)], primitive=True)  # delimited arguments: left unknown
            case _:
                count = "".join(token.text for token in _optional(ahead) or ()) or "0"
                if count not in tuple("0123456789"):
                    raise Unreadable(f"the macro {name} must take 0 to 9 arguments", definer)
                default = _optional(ahead)
                macro = Macro(_argument(definer, ahead), int(count), default)
        if name.startswith("\\") and not (definer.text == r"\providecommand" and name in self.table):
            self.table[name] = macro


def _filled(macro: Macro, use: Token, ahead: list[Token]) -> list[Token]:
    """The body with its arguments. Its own tokens take the place of the use, so that lines stay true."""
    if macro.sized:
        _skip(ahead, "*")
        _optional(ahead)
    arguments: list[Tokens] = []
    if macro.default is not None:
        given = _optional(ahead)
        arguments.append([use.saying(token.text) for token in macro.default] if given is None else given)
    while len(arguments) < macro.arguments:
        arguments.append(_argument(use, ahead))
    numbered = {str(number): argument for number, argument in enumerate(arguments, 1)}
    filled: list[Token] = []
    for token in macro.body:
        if filled and filled[-1].text == "#" and token.text in numbered:
            filled[-1:] = numbered[token.text]
        else:
            filled.append(use._replace(text=token.text, spaced=token.spaced or not filled))
        if len(filled) > limits.TOKENS:
            raise PastLimit(f"the macro {use.text} expands past the limit", use)
    return filled


def _skip(ahead: list[Token], text: str) -> None:
    if ahead and ahead[-1].text == text:
        ahead.pop()


def _argument(owner: Token, ahead: list[Token]) -> list[Token]:
    if not ahead or ahead[-1].text == "}":
        raise Unreadable(f"{owner.text} lacks an argument", owner)
    return _until(ahead, "}") if ahead[-1].text == "{" else [ahead.pop()]


def _optional(ahead: list[Token]) -> list[Token] | None:
    return _until(ahead, "]") if ahead and ahead[-1].text == "[" else None


def _until(ahead: list[Token], end: str) -> list[Token]:
    opener, inside, depth = ahead.pop(), list[Token](), 0
    while ahead:
        token = ahead.pop()
        if token.text == end and depth == 0:
            return inside
        depth += (token.text == "{") - (token.text == "}")
        inside.append(token)
    raise Unreadable(f"{opener.text} is never closed", opener)
