"""TeX's expansion. Macros, conditionals and definitions go in; what is left to be typeset comes out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from verify.read import size_limits as limits
from verify.read.errors import PastLimit, Unreadable
from verify.read.tex.meanings import FALSE, TRUE, Macro, Meanings, Parameter
from verify.read.tex.stream import Stream
from verify.read.tex.tokens import CODE, WHOLE, Token, Tokens, is_control_word, spell, ungrouped

Command: TypeAlias = Callable[["Expander", Token], Token | None]  # may give a token to be typeset
FROZEN = "frozen"  # the font of a token that keeps its built-in meaning
# Classes rebuild these from primitives, and they go on meaning what they did.
KEPT = frozenset(
    "\\" + name
    for names in (
        "begin end par item label ref eqref cite left right caption footnote document enddocument \\",
        "chapter section subsection subsubsection paragraph subparagraph",
    )
    for name in names.split()
)
FENCES = (r"\left", r"\right")
# What a new definition of a fence may hold, so that it changes sizes and spaces alone.
OF_FENCES = re.compile(
    r"[{}.]|#1|\\(?:m?left|m?right|[Bb]igg?[lr]?|math(?:open|close)|[be]group|aftergroup|relax|ifx|else|fi|[!,])"
)
SHOWS_MATHEMATICS = re.compile(r"\$|\\[\[(]|\\begin\{.*|\\ensuremath|\\in(?:put|clude)")
EDGE = re.compile(r"\\[\[\]]|\$\$|\\(?:begin|end)\{(?:equation|align|eqnarray|gather|multline|displaymath)\*?\}")
DEFINITION = re.compile(r"\\(?:[gex]?def|let|\w*[Cc]ommand|DeclareMathOperator)\*?\{?(\\[A-Za-z@]+)")
ACTIVE = r"\active@"  # before a character that was defined as a command
LONGEST_COMPARED = 20  # tokens of an argument that a macro may compare with a word
MOST_RIVALS = 8  # definitions of one macro in the branches of conditionals


class Primitives(NamedTuple):
    expandable: Mapping[str, Command]
    executed: Mapping[str, Command]  # by name; \begin and \end stand for every environment
    is_unknown_conditional: Callable[[Expander, str], bool]
    unknown: Command  # for every other control word


class Expander:
    def __init__(self, stream: Stream, meanings: Meanings, primitives: Primitives) -> None:
        self.stream, self.meanings, self.primitives = stream, meanings, primitives
        self.scoped = True  # as in TeX; in MathJax every definition is global
        self.is_global = False  # \global has just been read
        self.is_robust = False  # so has \protected
        self.in_definition = False  # the body of an \edef is being expanded
        self.in_math = False
        self.padded: set[str] = set()  # the arguments that had a space at an edge, which tokens do not keep
        self.uses: int | None = None  # of macros in this formula, while one is being read
        self.conditions: list[str] = []  # those that are open: the name of one that can't be decided, else ""
        self.choice = ""  # what decides whether the text around this stream counts
        self.borrowed: tuple[str, int] | None = None  # the doubt of a macro, and the tokens below its expansion
        self.doubted_uses = 0
        self.depth = 0

    def next(self) -> Token | None:
        """The next token to be typeset."""
        stream, executed = self.stream, self.primitives.executed
        while True:
            if self.borrowed and len(stream.pending) <= self.borrowed[1]:
                self.borrowed = None
            if not stream.pending:
                stream.renew()
                self.padded.clear()
            if (token := stream.take()) is None:
                if not stream.suspended:
                    return None
                stream.lexer, stream.pending = stream.suspended.pop()
                continue
            if token.text[0] == "\\" and (token := self.expanded(token)) is None:
                continue
            name = token.text.partition("{")[0] or token.text
            command = executed.get(name) or (self.primitives.unknown if name[0] == "\\" else None)
            if command is None or (token := command(self, token)) is not None:
                return token._replace(font="") if token.font else token

    def expanded(self, token: Token) -> Token | None:
        """One step. Gives the token if it can't be expanded, and otherwise leaves its expansion to be read."""
        if token.text[0] != "\\":
            return token
        if token.font != FROZEN and (macro := self.meanings.get(token.text)):
            if macro.doubt and macro.primitive in (r"\iftrue", r"\iffalse"):
                return self.primitives.expandable[r"\if@unknown"](self, token)
            if self.uses is not None and (doubt := macro.doubt or self._doubt_of_copy(macro)) and not _is_edge(macro):
                if not _is_whole(macro.body):  # it may still end the formula
                    self.call(macro, token)
                raise Unreadable(f"the meaning of {token.text} depends on {doubt}, which is not known", token)
            if macro.is_robust and self.in_definition:
                return token
            if not macro.primitive:
                self.call(macro, token)
                return None
            self.doubted_uses += bool(macro.doubt)
            token = token._replace(text=macro.primitive, font=FROZEN)
        if command := self.primitives.expandable.get(token.text):
            with self.nested(token):
                return command(self, token)
        if self.primitives.is_unknown_conditional(self, token.text):
            return self.primitives.expandable[r"\if@unknown"](self, token)
        return token

    def _doubt_of_copy(self, macro: Macro) -> str:
        return r"what \let copies of a robust macro" if macro.inner and self.meanings.get(macro.inner) != macro else ""

    def unexpandable(self) -> Token | None:
        while (token := self.stream.take()) is not None:
            if (token := self.expanded(token)) is not None:
                return token
        return None

    def fully(self, tokens: Tokens, owner: Token) -> list[Token]:
        r"""As \edef expands them."""
        with self.apart(tokens, owner):
            return list(iter(self.unexpandable, None))

    def text_of(self, owner: Token) -> str:
        """The next argument, expanded."""
        tokens = self.fully(self.argument(owner), owner)
        return "".join(" " * token.spaced + token.text for token in tokens).strip()

    def name_of(self, owner: Token) -> str:
        r"""The same without spaces, as \csname gives it."""
        return self.text_of(owner).replace(" ", "")

    def argument(self, owner: Token) -> list[Token]:
        is_braced, inside = self.stream.peek() == "{", self.stream.argument(owner)
        return self._noting_spaces(inside) if is_braced else inside

    def _noting_spaces(self, inside: list[Token]) -> list[Token]:
        """Of an argument whose closing bracket has just been taken."""
        ends_spaced = self.stream.last.spaced and not (inside and is_control_word(inside[-1]))
        if len(inside) <= LONGEST_COMPARED and (ends_spaced or (inside and inside[0].spaced)):
            self.padded.add(spell(inside))
        return inside

    @contextmanager
    def apart(self, tokens: Tokens, owner: Token) -> Iterator[None]:
        """While this lasts, the stream holds these tokens and no others."""
        stream = self.stream
        text, pending, last, in_math = stream.lexer.text, stream.pending, stream.last, self.in_math
        stream.lexer.text, stream.pending, self.in_math = "", [], False
        try:
            with self.nested(owner):
                stream.push(tokens, owner)
                yield
        finally:
            stream.lexer.text, stream.pending, stream.last, self.in_math = text, pending, last, in_math

    @contextmanager
    def nested(self, owner: Token) -> Iterator[None]:
        if self.depth > 2 * limits.NESTING:
            raise self.stream.overrun(owner)
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    @property
    def doubt(self) -> str:
        """An open conditional whose outcome is not known."""
        return next(filter(None, self.conditions[-limits.NESTING :]), self.choice)

    def define(self, name: str, macro: Macro | None, *, globally: bool = False) -> None:
        globally, self.is_global = globally or self.is_global or not self.scoped, False
        if len(name) == 1 and not name.isalnum() and self.scoped and "@" not in self.stream.lexer.letters:
            self.meanings.define(ACTIVE + name, Macro(), globally=globally)
        hides = name == r"\footnote" and macro and macro.parameters and not macro.body and not self.doubt
        if name in FENCES and macro and not self._is_fence(macro):
            self.meanings.define(name, Macro(primitive=name, doubt="its new definition"), globally=globally)
        if (name in KEPT and not hides) or not name.startswith("\\"):
            return
        self.meanings.define(name, self._with_doubt(name, macro), globally=globally)

    def _with_doubt(self, name: str, macro: Macro | None) -> Macro | None:
        """A new name needs none in a branch: if that is not taken, no formula can use it."""
        if not (doubt := self.borrowed[0] if self.borrowed else self.doubt):
            return macro
        earlier = self.meanings.own(name) or (Macro(primitive=name) if self.meanings.is_defined(name) else None)
        if macro is None:
            return earlier and replace(earlier, doubt=doubt, if_only=doubt)
        if self.borrowed or ((earlier != macro or earlier.doubt) if earlier else name.startswith(r"\excluded@")):
            return macro.or_else(earlier, doubt)
        return macro if earlier else replace(macro, if_only=doubt)

    def _is_fence(self, macro: Macro) -> bool:
        names = [macro.primitive] if macro.primitive else [token.text for token in macro.body]
        return all(OF_FENCES.fullmatch((self.meanings.get(name) or Macro()).primitive or name) for name in names)

    def call(self, macro: Macro, use: Token, after: Tokens = ()) -> list[list[Token]]:
        """Leaves the body to be read, and gives the arguments."""
        if self.uses is not None:
            self.uses += 1
            if self.uses > limits.MACRO_USES:
                raise self.stream.overrun(use)
        arguments = self.arguments(macro.parameters, use)
        if macro.doubt:
            self.doubt_definitions(macro.rival, macro.doubt)
            self.borrowed = self.borrowed or (macro.doubt, len(self.stream.pending))
            self.doubted_uses += 1
            if not _is_whole(macro.body) and not _is_edge(macro):  # a formula that it opens is refused
                after = [use.saying(r"\if@unknown")._replace(words=macro.doubt), use.saying(r"\fi"), *after]
        self.stream.push([*self.filled(macro.body, arguments, use), *self._rivals(macro, arguments, use), *after], use)
        return arguments

    def doubt_definitions(self, macro: Macro | None, doubt: str) -> None:
        """Those that it or its rivals would make, if they were run."""
        for _ in range(MOST_RIVALS):
            if macro is None:
                return
            self.stream.spend(len(macro.body), self.stream.last)
            for name in DEFINITION.findall(spell(macro.body)):
                if self.meanings.is_defined(name):
                    self.unsettle(name, doubt)
            macro = macro.rival

    def unsettle(self, name: str, cause: str, *, globally: bool = False) -> None:
        """It gets a meaning that only running TeX would tell. It may be built in, or not yet defined."""
        macro = self.meanings.get(name) or Macro(primitive=name)
        self.define(name, replace(macro, doubt=cause, ours=False), globally=globally)

    def _rivals(self, macro: Macro, arguments: list[list[Token]], use: Token) -> Iterator[Token]:
        """The formulas that its other definitions would show."""
        rival = macro.rival if macro.rival and _is_whole(macro.body) else None
        for _ in range(MOST_RIVALS):
            if rival is None:
                return
            fits = rival.parameters == macro.parameters and not rival.primitive
            for shown in [self.filled(rival.body, arguments, use)] if fits else arguments:
                if _is_whole(shown) and any(SHOWS_MATHEMATICS.fullmatch(token.text) for token in shown):
                    yield from (use.saying("{"), *shown, use.saying("}"))
            rival = rival.rival

    def arguments(self, parameters: tuple[Parameter, ...], use: Token) -> list[list[Token]]:
        marked: dict[str, list[Token]] = {}
        found = [self._argument(parameter, use, marked) for parameter in parameters]
        values = [each or [] for each in found]
        missing = [place for place, given in enumerate(found) if given is None]
        for place in missing * len(missing):  # a default may name another argument that is missing
            values[place] = self.filled(parameters[place].default, values, use)
        return [value for parameter, value in zip(parameters, values, strict=True) if parameter.kind != "prefix"]

    def filled(self, body: Tokens, arguments: list[list[Token]], use: Token) -> list[Token]:
        """The body's own tokens take the span of the whole call."""
        last, line, column, origin = self.stream.last, use.line, use.column, use.origin
        end_line, end_column = max(use[6:8], last[6:8]) if last.origin == origin else use[6:8]
        done: list[Token] = []
        for token in body:
            text = token.text
            if text[0] != "#" or len(text) == 1 or int(text[1]) > len(arguments):
                done.append(Token(text, line, column, token.spaced, "", token.words, end_line, end_column, origin))
            elif given := arguments[int(text[1]) - 1]:
                done += [given[0]._replace(spaced=True), *given[1:]] if token.spaced else given
                if len(done) > self.stream.allowance:
                    raise PastLimit(f"the macro {use.text} expands past the limit", use)
        if done and (use.spaced or self.in_math):  # letters that only a macro puts side by side are no word
            done[0] = done[0]._replace(spaced=True)
        return done

    def _argument(self, parameter: Parameter, use: Token, marked: dict[str, list[Token]]) -> list[Token] | None:
        stream, signs = self.stream, parameter.signs
        if parameter.is_tight and stream.peek() and stream.pending[-1].spaced and not is_control_word(stream.last):
            return [use.saying(FALSE)] if parameter.kind == "flag" else None
        match parameter.kind:
            case "plain":
                return self.argument(use)
            case "verbatim":
                is_code = not stream.pending and stream.lexer.skip_code(unless_argument=True)
                return [use.saying(CODE)._replace(words=WHOLE)] if is_code else self.argument(use)
            case "word":
                return ungrouped(stream.word(use))
            case "bracketed":
                if (given := stream.bracketed(*signs)) is not None:
                    self._noting_spaces(given)
                return ungrouped(given) if given and signs[0] != "{" else given
            case "flag":
                return [use.saying(TRUE if stream.skip(signs[0]) else FALSE)]
            case "marked":  # its own mark is first, and the others may come in any order
                while (mark := stream.peek()) in signs and mark not in marked:
                    stream.take()
                    marked[mark] = stream.argument(use)
                return marked.get(signs[0])
            case "prefix":
                if not all(map(stream.skip, signs)):
                    raise Unreadable(f"{use.text} is not used as it was defined", use)
                return []
            case "body":
                ending = use.text.replace("begin", "end", 1)
                body = stream.until((ending,), use, nested=use.text)
                stream.push([stream.last], use)
                return body
            case "until":
                inside = stream.until(signs, use)
                while parameter.has_space and stream.peek() and not stream.pending[-1].spaced:
                    inside += [*map(stream.last.saying, signs), *stream.until(signs, use)]
                if signs[-1] == "{":
                    stream.push([stream.last], use)
                return ungrouped(inside)


def _is_edge(macro: Macro) -> bool:
    """Whether each of its definitions does nothing but start or end a display."""
    each: Macro | None = macro
    for _ in range(MOST_RIVALS):
        if each is None or each.parameters or not EDGE.fullmatch(spell(each.body)):
            break
        each = each.rival
    return each is None and macro.rival is not None


def _is_whole(tokens: Tokens) -> bool:
    """Whether they close each formula and environment that they open."""
    count = Counter(token.text.partition("{")[0] for token in tokens)
    pairs = (r"\begin", r"\end"), (r"\[", r"\]"), (r"\(", r"\)")
    is_half = [token.text for token in tokens] == ["$", "$"]
    return count["$"] % 2 == 0 and not is_half and all(count[opener] == count[closer] for opener, closer in pairs)
