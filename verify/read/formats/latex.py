"""What TeX would typeset of a LaTeX source: its formulas, its prose and its parts."""

from __future__ import annotations

import re
from typing import Literal

from verify.read.errors import PastLimit, Unreadable
from verify.read.formats.blocks import PartKind, Span
from verify.read.formats.latex_arguments import UnknownArguments
from verify.read.formats.latex_ending import Ending
from verify.read.formats.latex_files import Includes
from verify.read.formats.latex_preamble import OPENERS, Front
from verify.read.formats.latex_strays import OUTSIDE, Strays
from verify.read.formats.latex_text import (
    DROPPED_ARGUMENTS,
    REFERENCES,
    SAVING,
    SECTIONS,
    SHOWING_A_BOX,
    SPELLED,
    TABLES,
    UNSHOWN,
)
from verify.read.formats.lists import ENVIRONMENT, Listing
from verify.read.formats.outline import Closing, Naming
from verify.read.formats.part_names import kind_of
from verify.read.formats.reading import Reading, span_of
from verify.read.formats.source import Source
from verify.read.formats.templates import SPACED, filled_in
from verify.read.tex.characters import short_verbs
from verify.read.tex.environments import MATHEMATICS, OWN, environment_of
from verify.read.tex.hidden import shown_of_listing, unsettle_definitions
from verify.read.tex.macros import with_commands
from verify.read.tex.mathematics import Gathered, gather, next_cell
from verify.read.tex.meanings import Meanings
from verify.read.tex.tokens import (
    CODE,
    CONTEXT_LINE,
    PARAGRAPH,
    Lexer,
    Token,
    Tokens,
    commands,
    find,
    spell,
    split,
    texts,
    written,
)

MATH_COLUMN = r">\{[^{}]*(?:\$|\\\(|\\ensuremath)|mode=[di]?math"
TAKE_CODE = commands("verb Verb spverb lstinline mintinline url nolinkurl")
LONGEST_CODE = 500  # characters
HAS_CELLS = "(?i)tabular|longtable|tblr|tabbing"
ENDS_CELL = ("&", *commands("\\ tabularnewline cr > ="))
PATCHES = re.compile(r"\\x?(?:patch|appto|preto)cmd")
END_OF_TITLE = r"\end of title."  # no source can spell it, and it is no control word


def read_latex(reading: Reading, source: Source) -> None:
    Typesetter(reading, Lexer(source.text, source.first_line, origin=source.origin, document=True)).run()


class Typesetter:
    def __init__(self, reading: Reading, lexer: Lexer, includes: Includes | None = None) -> None:
        self.reading, self.includes = reading, includes or Includes(reading)
        self.expander = reading.expander(lexer, with_commands(self.includes.commands()))
        self.stream = self.expander.stream
        self.line: list[Token] = []  # prose that is not yet handed over
        self.strays = Strays()
        self.front, self.arguments = Front(self.expander), UnknownArguments(self.expander)

    def run(self) -> None:
        stream, meanings, token = self.stream, self.reading.meanings, None
        while True:
            try:
                if token is None and self.front.is_due:
                    self.front.release()
                if token is None and not stream.pending and (words := stream.lexer.words(short_verbs(meanings))):
                    self.say(words)
                    self.arguments.follow(words)
                if token is None:
                    self.arguments.look_ahead()
                if (token := token or self.expander.next()) is not None:
                    token = self.typeset(token)
                elif self.front.formulas:  # the document never began
                    self.includes.in_preamble = False
                    self.front.release()
                else:
                    break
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
            self.strays.prose(text)
            span = self.span(first._replace(end_line=last.end_line, end_column=last.end_column))
            self.line = []
            self.reading.prose(self.source(first), span, text)

    def end_paragraph(self) -> None:
        self.flush()
        if stray := self.strays.end_paragraph():
            self.problem(stray, f"{stray.text} {OUTSIDE}")
        self.reading.break_paragraph()

    def typeset(self, token: Token) -> Token | None:
        """Gives back a token that was read too far."""
        text = token.text
        self.arguments.follow(token)
        if self.source(token).is_package:
            return None
        if text in ENDS_CELL and re.search(HAS_CELLS, self.reading.meanings.innermost):
            next_cell(self.expander)
        if text == CONTEXT_LINE:
            self.flush()
            self.reading.context_line(self.source(token), self.span(token), token.words)
        elif text == "$" and self.stream.peek() == "$" and not self.stream.pending[-1].spaced:
            self.stream.take()
            return self.formula(token._replace(text="$$", end_column=self.stream.last.end_column))
        elif text == r"\[" or (text in ("$", r"\(") and self.is_shown(token)):
            return self.formula(token)
        elif text in OPENERS:
            self.front.keep(token)
        elif text == CODE and token.words:
            self.say(token, "")
            self.inline_listing(token)
        elif text in TAKE_CODE:
            self.say(token, "")
            self.pass_over_code(token)
        elif len(text) == 1 and text in short_verbs(self.reading.meanings) and self.pass_over_short_verb(token):
            self.say(token, "")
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

    def pass_over_code(self, command: Token) -> None:
        """After a macro that ends in such a command."""
        stream = self.stream
        for _ in range(2):
            if stream.pending and not stream.skip("*") and stream.peek() == "[":
                stream.optional()
        if command.text == r"\mintinline" and stream.pending:
            stream.argument(command)
        if not stream.pending:
            stream.lexer.skip_code()

    def pass_over_short_verb(self, sign: Token) -> bool:
        lexer = self.stream.lexer
        if self.stream.pending or not self.is_shown(sign) or not lexer.text.startswith(sign.text, lexer.place - 1):
            return False
        code, closer, _ = lexer.text[lexer.place : lexer.place + LONGEST_CODE].partition("\n")[0].partition(sign.text)
        if not closer or re.match(r"[^{]*\}.*[$\\]", code):  # the sign was in an argument, as among a table's columns
            return False
        lexer.move_to(lexer.place + len(code) + 1)
        return True

    def inline_listing(self, token: Token) -> None:
        source = self.source(token)
        text = source.text[source.offset(token.line, token.column) : source.offset(token.end_line, token.end_column)]
        rest = text.removeprefix(r"\lstinline")
        if rest != text and (shown := shown_of_listing(self.reading.meanings, "lstlisting", rest)):
            self.stream.enter(Lexer(shown, token.line, token.column + len(text) - len(rest), token.origin))

    def command(self, token: Token) -> None:
        name, stream = token.text, self.stream
        if name in (PARAGRAPH, END_OF_TITLE, r"\item", r"\caption", r"\frametitle"):
            self.end_paragraph()
            self.reading.events += [Listing("item")] * (name == r"\item")
        elif not self.is_shown(token):
            self.includes.notice(self.expander, token)
        elif name in SECTIONS:
            stream.skip("*")
            short, title = stream.optional() or [], stream.argument(token)
            self.keep_formulas(short if spell(short) not in spell(title) else [], token)
            self.end_paragraph()
            self.reading.open_part("section", name[1:], self.span(token), level=SECTIONS[name])
            self.entitle(title, token)
        elif name == r"\title" and stream.peek() in ("[", "{"):
            self.front.keep_title(token)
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
            inside = [token.saying(r"\begingroup"), *stream.argument(token), token.saying(r"\endgroup")]
            stream.push([token.saying("(")._replace(spaced=True), *inside, stream.last.saying(")")], token)
        else:
            self.drop_arguments(token, DROPPED_ARGUMENTS.get(name))
            self.notice(token)
            if name not in DROPPED_ARGUMENTS:
                self.includes.notice(self.expander, token)
            self.say(token, SPELLED.get(name, ""))

    def drop_box(self, token: Token) -> None:
        """Its register, its size and what it holds, in a document that shows no saved box."""
        stream, passed = self.stream, list[Token]()
        stream.argument(token)
        while len(passed) < 20 and stream.peek() not in ("{", "", "$", PARAGRAPH, CONTEXT_LINE):
            passed.append(stream.pending.pop())
            if passed[-1].text == r"\bgroup":  # an environment that hides its body
                if self.reading.meanings.own(rf"\end{(name := self.reading.meanings.innermost)}"):
                    stream.skip_verbatim({rf"\end{{{name}}}"}, token)
                return
        if token.text == r"\setbox" and {r"\hbox", r"\vbox", r"\vtop"}.isdisjoint(texts(passed)):
            stream.push(passed, token)
        else:
            unsettle_definitions(self.expander, stream.bracketed("{", "}") or [])

    def notice(self, token: Token) -> None:
        if self.is_shown(token):
            self.strays.token(token, self.source(token))

    def keep_formulas(self, tokens: Tokens, owner: Token) -> None:
        if {*OPENERS, CONTEXT_LINE} & set(texts(tokens)):
            self.stream.push([owner.saying("{"), *tokens, owner.saying("}")], owner)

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
        self.arguments.pass_over(token, taken)
        if environment_of(token) not in TABLES:
            self.keep_formulas(taken, token)
        elif self.has_math_column(taken) and self.is_shown(token):
            self.problem(token, "a table's column of mathematics is not read")

    def has_math_column(self, columns: Tokens) -> bool:
        if self.stream.peek().startswith(r"\end{"):
            return False
        own = (self.reading.meanings.get(rf"\column@{token.text}") for token in columns)
        return any(re.search(MATH_COLUMN, spell(each)) for each in (columns, *(m.body for m in own if m)))

    def entitle(self, title: Tokens, owner: Token) -> None:
        self.reading.in_title = True
        self.stream.push([owner.saying("{"), *title, owner.saying("}"), owner.saying(END_OF_TITLE)], owner)

    def begin(self, token: Token) -> Token | None:
        name, is_own = environment_of(token), token.words.startswith(OWN)
        if (name in MATHEMATICS or name == "empheq") and not is_own:
            return self.formula(token)
        meanings = self.reading.meanings
        is_declared = is_own or bool(named_part(meanings, name) or meanings.get(rf"\shown@{name}"))
        self.strays.begin(token, is_declared=is_declared or not self.is_shown(token))
        self.note_list(name, "open")
        if name == "document":
            self.front.wait_for_title()
            self.includes.begin_document(self.expander, token)
        elif found := named_part(self.reading.meanings, name):
            if name == "restatable":
                title = self.stream.optional()
                found = named_part(self.reading.meanings, self.stream.name(token)) or found
                self.stream.argument(token)
                self.keep_formulas(title or [], token)
            self.end_paragraph()
            part = self.reading.open_part(*found, self.span(token), name)
            if is_own:
                part.title = re.sub(
                    r"\\[A-Za-z]*ref\b\s*", r"\\ref", token.words.removeprefix(OWN).replace("-NoValue-", "")
                )
            elif (title := self.stream.optional()) and part.kind != "algorithm":
                self.entitle(title, token)
        elif not is_own:
            self.drop_arguments(token, TABLES.get(token.text[7:-1], TABLES.get(name, 0)))
        return None

    def end(self, token: Token) -> None:
        name = environment_of(token)
        if self.strays.unknown:
            self.flush()
        if opener := self.strays.end(token, self.source(token)):
            self.problem(opener, f"the environment {name} is not known, so the equation in it was not read")
        self.note_list(name, "close")
        if name == "document":
            self.includes.end_document(self.expander)
        elif named_part(self.reading.meanings, name):
            self.end_paragraph()
            self.reading.events.append(Closing(name))

    def note_list(self, name: str, what: Literal["open", "close"]) -> None:
        if ENVIRONMENT.fullmatch(name):
            self.flush()
            self.reading.events.append(Listing(what, name))

    def formula(self, opener: Token) -> Token | None:
        self.flush(opener)
        source, meanings = self.source(opener), self.reading.meanings
        self.reading.reach(source.anchor(opener.line))
        is_environment = opener.text.startswith(r"\begin")
        before, after = _boxed(self, opener) if environment_of(opener) == "empheq" else ([opener] * is_environment, [])
        ending = Ending(self.stream, opener, in_braces=meanings.innermost == "{")
        if not ending.is_inline:
            self.strays.unknown.clear()
        doubt = self.expander.borrowed[0] if self.expander.borrowed else ""
        meanings.open("$")
        found = gather(self.expander, ending)
        if PATCHES.fullmatch(doubt):
            found.error = Unreadable(f"the meaning of the macro that opens it depends on {doubt}, which is not known")
        meanings.close("$")
        if not ending.is_proper or found.closer is None:
            if found.closer and found.closer.text == "}":
                meanings.close("{")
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
        if template := SPACED.search(source.text, source.offset(*start), source.offset(*end)):
            found.error = found.error or Unreadable(filled_in(template[0]))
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
