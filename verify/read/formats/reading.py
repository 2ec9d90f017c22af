"""One document while it is read: its macros, its files, and what has been found in it."""

from __future__ import annotations

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from verify.read import size_limits as limits
from verify.read.errors import DocumentError
from verify.read.formats.blocks import Anchor, ContextLine, Formula, Label, Part, PartKind, Problem, Prose, Span
from verify.read.formats.outline import Event, Opening
from verify.read.formats.source import Source, read_text
from verify.read.tex.expander import Expander, Primitives
from verify.read.tex.macros import PRIMITIVES, Macros, package_lexer
from verify.read.tex.mathematics import Gathered, between_rows, gather
from verify.read.tex.meanings import Lookup, Macro, Meanings
from verify.read.tex.prelude import PACKAGES
from verify.read.tex.stream import Budget, Stream
from verify.read.tex.tokens import Lexer, Token

Format: TypeAlias = Literal["latex", "markdown", "rst"]


@dataclass(frozen=True)
class PlacedLine:
    """A line of a context file."""

    anchor: Anchor
    span: Span
    text: str


class Reading:
    def __init__(
        self,
        path: Path,
        macros: Lookup,
        readers: Mapping[Format, Callable[[Reading, Source], None]],
        context: Iterable[PlacedLine] = (),
    ) -> None:
        self.path, self.readers, self.context = path, readers, deque(context)
        self.folder = path.parent  # where the author's tool runs
        self.meanings, self.budget = Meanings(macros), Budget()
        self.sources: list[Source] = []
        self.events: list[Event] = []
        self.files = self.size = self.paragraph = 0
        self.in_title = False
        self.choices: list[str] = []  # what decides whether the text here counts, such as the format of the output
        self.sphinx = ""  # the text of conf.py
        self.default_role: str | None = None  # of reStructuredText, once a directive has set it
        self._seen: set[tuple[Span, Anchor, tuple[Token, ...]]] = set()
        self._last: Formula | None = None

    def add(self, source: Source, *, is_file: bool = True) -> Source:
        source.origin = len(self.sources)
        self.sources.append(source)
        self.files += is_file and source.cell is None
        self.size += len(source.text)
        if self.files > limits.INCLUDED_FILES or self.size > limits.INCLUDED_BYTES:
            raise DocumentError(f"{self.path}: it includes more files or more text than the limits allow")
        return source

    def included(self, name: str, options: Iterable[Path], parent: Source, span: Span) -> Source | None:
        """The first of the options that is a file. If there is none that can be read, a problem says so."""
        if (path := first_file(options)) is None:
            cause = "was not found, so its formulas and macros are missing"
        elif path.resolve() in (each.path.resolve() for each in parent.lineage):
            cause = "includes itself"
        elif len(parent.lineage) >= limits.NESTING:
            raise DocumentError(f"{self.path}: it includes more files or more text than the limits allow")
        else:
            try:
                text = read_text(path)
            except DocumentError as error:
                if path.stat().st_size > limits.FILE_BYTES:
                    raise
                cause = f"could not be read ({error})"
            else:
                return self.add(
                    Source(text, path, None, parent, parent.anchor(span.line), parent.folder, parent.is_package)
                )
        self.problem(parent, span, f"the file {name} {cause}")
        return None

    def expander(self, lexer: Lexer, primitives: Primitives = PRIMITIVES) -> Expander:
        expander = Expander(Stream(lexer, self.budget), self.meanings, primitives)
        expander.choice = "".join(self.choices[-1:])
        return expander

    def open_choice(self, cause: str = "the format of the output") -> None:
        self.choices.append(cause)

    def close_choice(self) -> None:
        del self.choices[-1:]

    def alone(self, text: str, line: int = 1, column: int = 1, origin: int = 0) -> Gathered:
        """A formula as MathJax reads it: it ends with its text, and its definitions last."""
        if r"\require{physics}" in text:
            self.load_physics()
        expander = self.expander(Lexer(text, line, column, origin))
        expander.scoped = False
        return gather(expander, lambda *_: False)

    def load_physics(self) -> None:
        """MathJax's extension of that name."""
        if not self.meanings.get(r"\ver@physics"):
            self.meanings.define(r"\ver@physics", Macro(), globally=True)
            expander = self.expander(package_lexer(PACKAGES["physics"]))
            expander.scoped = False
            gather(expander, lambda *_: False)

    def break_paragraph(self) -> None:
        self.paragraph += 1
        self.in_title = False

    def open_part(self, kind: PartKind, name: str, span: Span, key: str = "", level: int = 0) -> Part:
        part = Part(kind, name, span)
        self.break_paragraph()
        self.events.append(Opening(part, key, level))
        return part

    def prose(self, source: Source, span: Span, text: str) -> None:
        if text.strip():
            anchor = self.reach(source.anchor(span.line))
            text = re.sub(r"\s+", " ", text)
            text = unicodedata.normalize("NFC", text)  # an accent that stands apart would split its word
            self.events.append(
                Prose(span=span, anchor=anchor, paragraph=self.paragraph, in_title=self.in_title, text=text)
            )

    def problem(self, source: Source, span: Span, cause: str) -> None:
        if not source.is_package:
            anchor = self.reach(source.anchor(span.line))
            self.events.append(Problem(span=span, anchor=anchor, paragraph=self.paragraph, cause=cause))

    def formula(self, source: Source, span: Span, found: Gathered, display: bool, labels: Iterable[str] = ()) -> None:
        anchor, tokens = source.anchor(span.line), () if found.error else tuple(found.tokens)
        # Both branches of a conditional may show the same argument.
        if (tokens or found.error) and (span, anchor, tokens) not in self._seen:
            self._seen.add((span, anchor, tokens))
            named = [Label(name, token.line) for name, token in found.labels]
            self._last = Formula(
                span=span,
                anchor=anchor,
                paragraph=self.paragraph,
                in_title=self.in_title,
                display=display,
                tokens=tokens,
                source=source.text[source.offset(span.line, span.column) : source.offset(*span[4:])],
                labels=(*named, *(Label(name, max(token.line for token in tokens)) for name in labels if tokens)),
                error=str(found.error or ""),
            )
            self.events.append(self._last)
        for line in found.context_lines:
            inside = line.line + 1 if tokens and line.line < span.end_line else None
            self.context_line(source, span_of(source, line), line.words, inside)
        for inline in between_rows(tokens):
            self.reach(source.anchor(span.end_line))  # the lines that stand inside the display come first
            place = span._replace(line=inline[0].line, column=inline[0].column)
            place = place._replace(end_line=inline[-1].end_line, end_column=inline[-1].end_column)
            self.formula(source, place, Gathered(inline), False)

    def context_line(self, source: Source, span: Span, text: str, inside: int | None = None) -> None:
        self._context_line(PlacedLine(self.reach(source.anchor(span.line)), span, text), inside)

    def reach(self, anchor: Anchor) -> Anchor:
        """Bring in the lines of the context file that hold from here or before."""
        while self.context and self.context[0].anchor <= anchor:
            line, last, inside = self.context.popleft(), self._last, None
            if last and last.anchor < line.anchor <= (
                last.anchor.cell,
                last.anchor.line + last.span.end_line - last.span.line,
            ):
                inside = line.anchor.line
            self._context_line(line, inside, from_context_file=True)
        return anchor

    def _context_line(self, line: PlacedLine, inside: int | None, *, from_context_file: bool = False) -> None:
        text = line.text.replace("$", " ").strip()
        if text[:1] in ("", "#", "%"):
            return
        if text[0] == "\\" and not (found := self.alone(text)).tokens and not found.error:
            return
        self.events.append(
            ContextLine(
                span=line.span,
                anchor=line.anchor,
                paragraph=self.paragraph,
                text=line.text,
                macros=Macros(self.meanings.frozen()),
                from_context_file=from_context_file,
                inside=inside,
            )
        )


def span_of(source: Source, token: Token) -> Span:
    return Span(source.file, source.cell, token.line, token.column, token.end_line, token.end_column)


def first_file(options: Iterable[Path]) -> Path | None:
    for option in options:
        with suppress(OSError):  # a name that is too long, or a folder that may not be entered
            if option.is_file():
                return option
    return None
