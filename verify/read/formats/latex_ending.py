"""Where a formula of a LaTeX document ends."""

from __future__ import annotations

from verify.read.formats.bare import has_prose
from verify.read.formats.latex_text import SECTIONS
from verify.read.tex.environments import DISPLAYS, MATHEMATICS, environment_of
from verify.read.tex.stream import Stream
from verify.read.tex.tokens import PARAGRAPH, Token


class Ending:
    """Whether a token ends the formula: as it should, or by showing that it was never closed."""

    def __init__(self, stream: Stream, opener: Token, *, in_braces: bool) -> None:
        self.stream, self.opener, self.in_braces = stream, opener.text, in_braces
        self.is_inline = opener.text in ("$", r"\(", r"\begin{math}")
        self.is_proper, self.is_first, self.environments = False, True, 0

    def __call__(self, token: Token, braces: int) -> bool:
        text, stream, is_first = token.text, self.stream, self.is_first
        if text == "}" and not braces and self.in_braces and self.is_inline:
            return True  # the sign was a character of an argument, and pairs with none outside it
        if token.words or text[0] not in "\\$":
            self.is_first &= bool(token.words)
            return False
        self.is_first = False
        if text.startswith(r"\begin{"):
            self.environments += 1
            return environment_of(token) in DISPLAYS and not is_first and not braces
        if text.startswith(r"\end{"):
            self.environments -= 1
            self.is_proper = environment_of(token) in MATHEMATICS | {"empheq"} and self.environments < 0
            return self.environments < 0 or text == r"\end{document}"
        if text == PARAGRAPH:
            line = stream.lexer.text[stream.lexer.place : stream.lexer.place + 200].partition("\n")[0].partition("%")[0]
            return (
                not braces
                if self.is_inline and stream.pending
                else self.is_inline or (not stream.pending and has_prose(line))
            )
        if self.is_inline:
            self.is_proper = text in ("$", r"\)") and not braces
        else:
            self.is_proper = text == r"\]" or (text == "$" and not braces and stream.skip("$"))
        return self.is_proper or (text == r"\[" and not braces) or (text in SECTIONS and text != r"\part")
