"""What TeX would typeset of a LaTeX source: its formulas, its prose and its parts."""

from __future__ import annotations

import re

from verify.read.errors import PastLimit, Unreadable
from verify.read.formats.bare import RELATION, has_prose
from verify.read.formats.blocks import PartKind, Span
from verify.read.formats.latex_files import Includes
from verify.read.formats.latex_text import (
    DROPPED_ARGUMENTS,
    MATH_ONLY,
    REFERENCES,
    SAVING,
    SECTIONS,
    SHOWING_A_BOX,
    SPELLED,
    TABLES,
    UNSHOWN,
)
from verify.read.formats.outline import Closing, Naming
from verify.read.formats.part_names import kind_of
from verify.read.formats.reading import Reading, span_of
from verify.read.formats.source import Source
from verify.read.tex.environments import DISPLAYS, MATHEMATICS, OWN, environment_of
from verify.read.tex.macros import with_commands
from verify.read.tex.mathematics import Gathered, gather
from verify.read.tex.meanings import Meanings
from verify.read.tex.tokens import CONTEXT_LINE, PARAGRAPH, Lexer, Token, Tokens, find, spell, split, texts, written

OPENER = re.compile(r"\\(?:begin|beg(?=eq)|start|b)([A-Za-z]+)")
END_OF_TITLE = r"\end of title"  # no source can spell it


def read_latex(reading: Reading, source: Source) -> None:
    Typesetter(reading, Lexer(source.text, source.first_line, origin=source.origin, document=True)).run()


class Typesetter:
    def __init__(self, reading: Reading, lexer: Lexer, includes: Includes | None = None) -> None:
        self.reading, self.includes = reading, includes or Includes(reading)
        self.expander = reading.expander(lexer, with_commands(self.includes.commands()))
        self.stream = self.expander.stream
        self.line: list[Token] = []  # prose that is not yet handed over
        self.stray: Token | None = None  # in this paragraph, something that only mathematics holds
        self.related = False  # this paragraph's prose has a relation sign
        self.openers: dict[str, Token] = {}  # its commands such as \be, by the \ee that would close each

    def run(self) -> None:
        stream, token = self.stream, None
        while True:
            try:
                if token is None and not stream.pending and (words := stream.lexer.words()):
                    self.say(words)
                if (token := token or self.expander.next()) is None:
                    break
                token = self.typeset(token)
            except Unreadable as error:
                self.problem(error.at or stream.last, error.cause)
                token = None
        self.end_paragraph()

    def source(self, token: Token) -> Source:
        return self.reading.sources[token.origin]

    def span(self, token: Token) -> Span:
        return span_of(self.source(token), token)

    def is_shown(self, token: Token) -> bool:
        return not (self.includes.in_preamble or self.source(token).is_package)

    def problem(self, token: Token, cause: str) -> None:
        self.flush()
        self.reading.problem(self.source(token), self.span(token), cause)

    def say(self, token: Token, text: str | None = None) -> None:
        if self.is_shown(token):
            if self.line and (self.line[-1].line, self.line[-1].origin) != (token.line, token.origin):
                self.flush(token)
            self.line.append(token if text is None else token._replace(text=text))

    def flush(self, following: Token | None = None) -> None:
        if self.line:
            first, last = (
                min(self.line, key=lambda t: t.column),
                max(self.line, key=lambda t: (t.end_line, t.end_column)),
            )
            text = "".join(" " * token.spaced + token.text for token in self.line) + " " * bool(
                following and following.spaced
            )
            self.related |= "=" in text
            span = self.span(first._replace(end_line=last.end_line, end_column=last.end_column))
            self.line = []
            self.reading.prose(self.source(first), span, text)

    def end_paragraph(self) -> None:
        self.flush()
        if self.stray and self.related:
            cause = "stands outside every formula; a macro or an environment that is not known may open one here"
            self.problem(self.stray, f"{self.stray.text} {cause}")
        self.stray, self.related, self.openers = None, False, {}
        self.reading.break_paragraph()

    def typeset(self, token: Token) -> Token | None:
        """Gives back a token that was read too far."""
        text = token.text
        if self.source(token).is_package:
            return None
        if text == CONTEXT_LINE:
            self.flush()
            self.reading.context_line(self.source(token), self.span(token), token.words)
        elif text == "$" and self.stream.peek() == "$" and not self.stream.pending[-1].spaced:
            self.stream.take()
            return self.formula(token._replace(text="$$", end_column=self.stream.last.end_column))
        elif text == r"\[" or (text in ("$", r"\(") and self.is_shown(token)):
            return self.formula(token)
        elif text.startswith(r"\begin{"):
            return self.begin(token)
        elif text.startswith(r"\end{"):
            self.end(token)
        elif text[0] == "\\":
            self.command(token)
        else:
            self.notice(token)
            self.say(token, SPELLED.get(text))
        return None

    def command(self, token: Token) -> None:
        name, stream = token.text, self.stream
        if name in (PARAGRAPH, END_OF_TITLE, r"\item", r"\caption", r"\frametitle"):
            self.end_paragraph()
        elif not self.is_shown(token):
            return
        elif name in SECTIONS:
            stream.skip("*")
            stream.optional()
            title = stream.argument(token)
            self.end_paragraph()
            self.reading.open_part("section", name[1:], self.span(token), level=SECTIONS[name])
            self.entitle(title, token)
        elif name == r"\label":
            stream.optional()
            self.reading.events.append(Naming(self.expander.text_of(token)))
        elif name in REFERENCES:
            stream.skip("*")
            kind = r"\eqref" if name == r"\eqref" else r"\ref"
            labels = self.expander.text_of(token).split(",")
            self.say(token, ", ".join(f"{kind}{{{label.strip()}}}" for label in labels))
        elif name in UNSHOWN:
            for _ in range(UNSHOWN[name]):
                stream.argument(token)
        elif name in SAVING and not any(each.search(SHOWING_A_BOX, 0) for each in self.reading.sources):
            self.drop_box(token)
        elif name == r"\footnote":
            stream.optional()
            stream.push(
                [token.saying("(")._replace(spaced=True), *stream.argument(token), stream.last.saying(")")], token
            )
        else:
            self.drop_arguments(token, DROPPED_ARGUMENTS.get(name))
            self.notice(token)
            self.related |= bool(RELATION.fullmatch(name))
            self.includes.notice(self.expander, token)
            self.say(token, SPELLED.get(name, ""))

    def drop_box(self, token: Token) -> None:
        """Its register, its size and what it holds, in a document that shows no saved box."""
        stream, passed = self.stream, list[Token]()
        stream.argument(token)
        while len(passed) < 20 and stream.peek() not in ("{", "", "$", PARAGRAPH, CONTEXT_LINE):
            passed.append(stream.pending.pop())
        if token.text == r"\setbox" and {r"\hbox", r"\vbox", r"\vtop"}.isdisjoint(texts(passed)):
            stream.push(passed, token)
        else:
            stream.bracketed("{", "}")

    def notice(self, token: Token) -> None:
        is_written_out = token.end_column - token.column == len(token.text)
        if token.text in MATH_ONLY and is_written_out and self.is_shown(token):
            self.stray = self.stray or token
        elif token.text in self.openers:
            self.stray = self.stray or self.openers[token.text]
        elif opener := OPENER.fullmatch(token.text):
            self.openers |= {rf"\{end}{opener[1]}": token for end in ("e", "en", "end", "stop")}

    def drop_arguments(self, token: Token, count: int | None) -> None:
        """Sizes, colours and file names, with the options among them. A formula in them is kept."""
        if count is None:
            return
        self.stream.skip("*")
        taken: list[Token] = []
        for _ in range(max(count, 1)):
            while (option := self.stream.optional()) is not None:
                taken += option
            if count and self.stream.peek() == "{":
                taken += self.stream.argument(token)
        if environment_of(token) not in TABLES and {"$", r"\(", CONTEXT_LINE} & set(texts(taken)):
            self.stream.push(taken, token)
        elif environment_of(token) in TABLES and self.has_math_column(taken) and self.is_shown(token):
            self.problem(token, "a table's column of mathematics is not read")

    def has_math_column(self, columns: Tokens) -> bool:
        if self.stream.peek().startswith(r"\end{"):
            return False
        own = (self.reading.meanings.get(rf"\column@{token.text}") for token in columns)
        return any(re.search(r">\{[^{}]*(?:\$|\\\()", spell(each)) for each in (columns, *(m.body for m in own if m)))

    def entitle(self, title: Tokens, owner: Token) -> None:
        self.reading.in_title = True
        self.stream.push([owner.saying("{"), *title, owner.saying("}"), owner.saying(END_OF_TITLE)], owner)

    def begin(self, token: Token) -> Token | None:
        name, is_own = environment_of(token), token.words.startswith(OWN)
        if name in MATHEMATICS or (name == "empheq" and not is_own):
            return self.formula(token)
        if name == "document":
            self.includes.begin_document(self.expander, token)
        elif found := named_part(self.reading.meanings, name):
            if name == "restatable":
                self.stream.optional()
                found = named_part(self.reading.meanings, self.stream.name(token)) or found
                self.stream.argument(token)
            self.end_paragraph()
            part = self.reading.open_part(*found, self.span(token), name)
            if is_own:
                part.title = re.sub(
                    r"\\[A-Za-z]*ref\b\s*", r"\\ref", token.words.removeprefix(OWN).replace("-NoValue-", "")
                )
            elif (title := self.stream.optional()) and part.kind != "algorithm":
                self.entitle(title, token)
        elif not is_own:
            self.drop_arguments(token, TABLES.get(name, 0))
        return None

    def end(self, token: Token) -> None:
        name = environment_of(token)
        if name == "document":
            self.includes.end_document(self.expander)
        elif named_part(self.reading.meanings, name):
            self.end_paragraph()
            self.reading.events.append(Closing(name))

    def formula(self, opener: Token) -> Token | None:
        self.flush(opener)
        source, meanings = self.source(opener), self.reading.meanings
        self.reading.reach(source.anchor(opener.line))
        is_environment = opener.text.startswith(r"\begin")
        before, after = _boxed(self, opener) if environment_of(opener) == "empheq" else ([opener] * is_environment, [])
        ending = _Ending(self, opener)
        meanings.open("$")
        found = gather(self.expander, ending)
        meanings.close("$")
        if not ending.is_proper or found.closer is None:
            self.problem(
                opener, found.error.cause if isinstance(found.error, PastLimit) else f"{opener.text} is never closed"
            )
            self.reading.formula(source, self.span(opener), Gathered(context_lines=found.context_lines), False)
            return found.closer
        # What comes from another file stands where the formula starts.
        here = opener[1:3] + opener[6:]
        found.tokens = [
            token if token.origin == opener.origin else Token(token.text, *here[:2], token.spaced, "", "", *here[2:])
            for token in (*before, *found.tokens, *after)
        ]
        closer = found.closer if found.closer.origin == opener.origin else opener
        start = min([opener[1:3] if is_environment else opener[6:8], *(token[1:3] for token in found.tokens)])
        end = max([closer[1:3], start, *(token[6:8] for token in found.tokens)])
        self.reading.formula(source, Span(source.file, source.cell, *start, *end), found, not ending.is_inline)
        return None


def named_part(meanings: Meanings, environment: str) -> tuple[PartKind, str] | None:
    r"""By the heading that \newtheorem gave it, or else by its name."""
    heading = meanings.get(rf"\heading@{environment}") or meanings.get(rf"\heading@{environment}*")
    for word in (*re.findall(r"[^\W\d]+", written(heading.body) if heading else ""), environment):
        if kind := kind_of(word):
            return kind, word.lower()
    return ("remark", environment.lower()) if heading else None


def _boxed(typesetter: Typesetter, opener: Token) -> tuple[list[Token], list[Token]]:
    """What the options of `empheq` put before and after its rows."""
    options = typesetter.stream.optional() or []
    typesetter.stream.argument(opener)
    sides: dict[str, list[Token]] = {}
    for option in split(options, ","):
        if (sign := find(option, {"="})) is not None and (key := spell(option[:sign])) in ("left", "right"):
            sides[key] = typesetter.expander.fully(option[sign + 1 :], opener)
    left = sides.get("left", [])
    left = left[1:-1] if texts(left[:1]) == ["{"] and left[-1].text == "}" else left
    if texts(left[-1:]) != [r"\{"]:
        return left, sides.get("right", [])
    return [*left[:-1], opener.saying(r"\left"), left[-1]], [opener.saying(r"\right"), opener.saying(".")]


class _Ending:
    """Whether a token ends the formula: as it should, or by showing that it was never closed."""

    def __init__(self, typesetter: Typesetter, opener: Token) -> None:
        self.stream, self.opener = typesetter.stream, opener.text
        self.is_inline = opener.text in ("$", r"\(", r"\begin{math}")
        self.is_proper, self.is_first, self.environments = False, True, 0

    def __call__(self, token: Token, braces: int) -> bool:
        text, stream, is_first = token.text, self.stream, self.is_first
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
