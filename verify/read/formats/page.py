"""A page of Markdown or reStructuredText, as stretches that mean something and the prose between them.

The libraries of these formats say where blocks are, but not where anything stands within a line. So each reader marks
stretches of the source itself, and they are then played in order.
"""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from heapq import merge
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from verify.read.errors import DocumentError, Unreadable
from verify.read.formats.bare import HIDDEN, bare_formulas
from verify.read.formats.blocks import PartKind
from verify.read.formats.captions import caption_formulas
from verify.read.formats.outline import Closing, Event, Opening
from verify.read.formats.part_names import kind_of
from verify.read.formats.reading import Format, Reading, first_file
from verify.read.formats.scripts import take_linked_scripts, take_script, take_settings
from verify.read.formats.source import Source, read_text
from verify.read.formats.tables import Tables
from verify.read.formats.templates import foreign_markup
from verify.read.formats.unfollowed import (
    BRINGS_IN,
    FILE_NAME,
    LINKS,
    NAMES_MATHEMATICS,
    holds_a_statement,
    is_lost_equation,
)
from verify.read.tex.tokens import blanked

OPTION = re.compile(r"[ \t>]*:([\w-]+):(?=\s)([^\n]*)\n?")
LATE_OPTIONS = re.compile(r"[^\n]*\n(?:[ \t]*+[^\n]+\n)*?((?:[ \t]*:(?:label|name|class|no-?wrap):[^\n]*\n?)+)")
ROW_END = re.compile(r"(?<=[^\s\\])(?=[ \t]*\n[ \t]*\n\s*\S)")
YAML_OPTIONS = re.compile(r"[ \t]*---\n((?:[^\n]*\n){0,50}?)[ \t]*---\n")
CODE_DIRECTIVES = re.compile(
    r"(?:code|ipython|jupyter|doctest|test(?:code|setup|cleanup|output)|runpython|glue(?!:figure)|literal|toc|bibliograph|mermaid|graphviz|digraph|tikz"
    r"|plot|uml|plantuml|sourcecode|highlight(?!s)|(?:index|meta)(?![a-z])|image|contents|productionlist|nbinput|nboutput|eval-code)[\w:-]*"
    r"|python\d?|r|julia|ojs|dot|bash|sh|sql|stan|cpp|js|css|yaml|json|text|shell|console|default-role|role"
)
CHOOSING_DIRECTIVES = ("only", "ifconfig")
MATH_ELEMENT = r"""<(?P<element>span|div|p)\b[^<>]{0,200}?\bclass=["']?"""
MATH_ELEMENT += r"""(?:[\w -]{0,99}[ ])?math(?:-inline|-display)?(?![\w-])[^<>]{0,200}>"""
DELIMITER = re.compile(r"\$|(?<!\\)\\[\[(]|\\\\\(")
OWN_DELIMITERS = re.compile(r"\s*(?:\$\$|\\\[)")
IN_HTML = re.compile(  # what MathJax passes over, and what it typesets
    r"<!--.*?(?:-->|\Z)|<(pre|code|script|style|textarea)\b.*?(?:</\1>|\Z)"
    r"|\$\$(?P<dollars>.+?)(?:\$\$|\Z)|\\\[(?P<display>.+?)(?:\\\]|\Z)|\\\((?P<inline>.+?)(?:\\\)|\Z)"
    r"|(?P<bare>\\begin\{(?P<name>[A-Za-z]+\*?)\}.*?(?:\\end\{(?P=name)\}|\Z))"
    rf"|{MATH_ELEMENT}",
    re.DOTALL,
)
LONGEST_ELEMENT = 5_000  # characters that are searched for delimiters and tags
TEX_SCRIPT = re.compile(r"""<script[^<>]*?\stype=["']math/tex(; *mode=display)?["'][^<>]*>""")
NO_INDENT = "\u00a0"  # white space that makes no code block
ENTITY = re.compile(r"&(?:[A-Za-z]{2,20}|#\d{2,6}|#x[\dA-Fa-f]{2,5});")
SUFFIX_FORMATS: dict[str, Format] = {".tex": "latex", ".sty": "latex", ".rst": "rst"}


class Mark(NamedTuple):
    start: int
    end: int
    act: Callable[[], object] | None = None
    says: str = ""  # what stands for it in the prose


class Directive(NamedTuple):
    """Its places: ```{name} `argument` options `body` ... `body_end` ``` `end`."""

    name: str
    start: int
    argument: int
    body_end: int
    end: int


class Page:
    def __init__(self, reading: Reading, source: Source, own_format: Format, cleaned: Callable[[str], str]) -> None:
        self.reading, self.source, self.text = reading, source, source.text
        self.format, self.cleaned = own_format, cleaned
        self.marks: list[Mark] = []
        self.tables = Tables(source)
        self.place = 0  # the end of the last mark
        self.hidden = 0  # how many divisions that show nothing are open; their macros still count

    def hide(self, change: int) -> None:
        self.hidden += change

    def mark(self, start: int, end: int, act: Callable[[], object] | None = None, says: str = "") -> None:
        self.marks.append(Mark(start, end, act, says))
        self.place = end

    def scan(self, blocks: Iterable[Mark], markup: re.Pattern[str], marked: Callable[[re.Match[str]], None]) -> None:
        """Between the blocks, `marked` is given each match."""
        for block in [*sorted(blocks, key=lambda mark: mark[:2]), Mark(len(self.text), len(self.text))]:
            ahead = self.place
            while ahead < block.start and (found := markup.search(self.text, ahead, block.start)) is not None:
                marked(found)
                ahead = max(self.place, found.end())
            # What looked like a block inside a display or a comment was part of it.
            if block.start >= self.place:
                self.mark(*block)

    def play(self, *, bare: bool = False, plain: bool = False) -> None:
        place, line = 0, list[tuple[int, int, str]]()
        for mark in merge(self.marks, self._bare(plain) if bare else [], key=lambda mark: mark[:2]):
            if mark.start < place:
                continue
            for found in re.compile(r"[^\n]+\n?|\n").finditer(self.text, place, mark.start):
                line.append((*found.span(), found[0]))
                if found[0].endswith("\n"):
                    self._say(line)
            if mark.act:
                self._say(line)
                mark.act()
            elif mark.says:
                line.append((mark.start, mark.end, mark.says))
            place = mark.end
        self._say(line)

    def _say(self, line: list[tuple[int, int, str]]) -> None:
        if line:
            start, text = line[0][0], "".join(each[2] for each in line)
            at_start = not self.text[max(start - 1, 0) : start].strip("\n")
            span = self.source.span(start, line[-1][1] - text.endswith("\n"))
            self.reading.prose(self.source, span, self.cleaned("\n" * at_start + text).removeprefix("\n"))
            line.clear()

    def _bare(self, plain: bool) -> Iterator[Mark]:
        parts, place = [], 0
        for mark in self.marks:
            parts += [self.text[place : mark.start], blanked(self.text[mark.start : mark.end], HIDDEN)]
            place = mark.end
        for start, end, display in bare_formulas("".join(parts), plain=plain):
            yield Mark(start, end, partial(self.formula, start, end, display))

    def formula(self, start: int, end: int, display: bool, labels: Iterable[str] = (), text: str | None = None) -> None:
        """`text` stands in for the source, with everything at the same line and column."""
        text = self._unquoted(start, self.text[start:end] if text is None else text)
        if (own := self.tables.in_its_cell(start, end, text)) is None:
            self.problem(start, end, "this formula can't be told from the cells beside it; write it on one line")
            return
        text = ENTITY.sub(_character, own)
        span = self.source.span(start, end)
        self.reading.reach(self.source.anchor(span.line))
        found = self.reading.alone(text, span.line, span.column, self.source.origin)
        if found.tokens and (cause := foreign_markup(self.source, start, own)):
            found.error = Unreadable(cause)
        if not self.hidden:
            self.reading.formula(self.source, span, found, display, labels)

    def captions(self, start: int, end: int) -> None:
        """The formulas of the titles and captions among these settings."""
        for first, last, display, text in caption_formulas(self.text, start, end):
            self.formula(first, last, display, text=text)

    def _unquoted(self, start: int, text: str) -> str:
        """Without the marks of the block quote in which it starts. Any further > is a relation."""
        if "\n" not in text:
            return text
        line_start = self.source.offset(self.source.position(start)[0])
        before = re.compile(r"(?:[ \t>*+:-]|\d+[.)]|\[\^[^\]]*\])*").match(self.text, line_start, start)
        depth = before[0].count(">") if before else 0
        return re.sub(rf"(?<=\n)(?:[ \t]*>){{0,{depth}}}", lambda found: blanked(found[0]), text) if depth else text

    def problem(self, start: int, end: int, cause: str) -> None:
        self.reading.problem(self.source, self.source.span(start, end), cause)

    def context_lines(self, start: int, end: int) -> None:
        for found in re.compile(r"[^\s>][^\n]*").finditer(self.text, start, end):
            self.reading.context_line(self.source, self.source.span(*found.span()), found[0])

    def event(self, event: Event) -> None:
        self.reading.break_paragraph()
        self.reading.events.append(event)

    def heading(self, start: int, level: int) -> None:
        self.reading.open_part("section", "section", self.source.span(start, start), level=level)
        self.reading.in_title = True

    def part(
        self, start: int, kind: PartKind, name: str, key: str, labels: Iterable[str] = (), title: str = ""
    ) -> None:
        part = self.reading.open_part(kind, name, self.source.span(start, start), key)
        part.labels, part.title = [label for label in labels if label], title

    def include(
        self, start: int, name: str, options: dict[str, str] | None = None, as_format: Format | None = None
    ) -> None:
        names = [name, *([f"{name}.tex"] if as_format == "latex" else [])]
        paths = self._paths(names, in_site="site" in (options or {}))
        if name.lower().endswith(".ipynb"):
            self.problem(start, start, f"the notebook {name} is not followed as an include")
        elif source := self.reading.included(name, paths, self.source, self.source.span(start, start)):
            source.text = _excerpt(source.text, options or {})
            self.reading.break_paragraph()
            self.reading.readers[as_format or SUFFIX_FORMATS.get(source.path.suffix.lower(), self.format)](
                self.reading, source
            )

    def _paths(self, names: list[str], *, in_site: bool) -> list[Path]:
        """A path that starts with / counts from the root of the site, which is some folder above."""
        here = self.source.path.parent
        above = [here / up for up in ("..", "../..", "../../..", "../../../..")]
        folders = [here, self.reading.folder, *(above if names[0].startswith("/") else [])]
        folders += [each / "_includes" for each in (here, *above)] if in_site else []
        return [folder / name.lstrip("/") for folder in folders for name in names]

    def unfollowed(self, start: int, end: int, *, of_any_name: bool = False) -> None:
        """Markup that names files. A document may be out of sight; any other file counts if it has formulas."""
        markup = self.text[start:end]
        brings_in = not of_any_name and BRINGS_IN.search(FILE_NAME.sub("x", markup))
        if not (brings_in or of_any_name) and LINKS.search(FILE_NAME.sub("x", markup)):
            return
        for name in FILE_NAME.finditer(markup):
            path = first_file(self._paths([name[0]], in_site=True))
            if path and path.suffix.startswith(".htm") and (brings_in or of_any_name):
                with suppress(DocumentError):
                    take_settings(self.reading, read_text(path))
            is_link = LINKS.search(markup[: name.start()].rpartition(" ")[2]) and not of_any_name
            if not is_link and ((brings_in and name["document"]) or (path and holds_a_statement(path))):
                self.problem(start, end, f"this way to bring in {name[0]} is not followed, so the file was not read")

    def options(self, start: int, end: int) -> tuple[dict[str, str], int]:
        """Those of a directive, and where they end."""
        if block := YAML_OPTIONS.match(self.text, start, end):
            return dict(re.findall(r"(?m)^\s*([\w-]+):[ \t]*(.*)", block[1])), block.end()
        found: dict[str, str] = {}
        while option := OPTION.match(self.text, start, end):
            found[option[1]], start = option[2].strip(), option.end()
        return found, start

    def directive(self, directive: Directive) -> tuple[list[Mark], int | None]:
        """Its marks, and where its body starts if that is prose."""
        name, start, argument, body_end, end = directive
        line_end = min(self.source.offset(self.source.position(argument)[0] + 1), end)
        options, body = self.options(line_end, body_end + 1)
        title, body = self.text[argument:line_end].strip(), min(body, end)
        labels = [options[key] for key in ("label", "name", "lid") if key in options]
        if name == "math" and options.keys() & {"nowrap", "no-wrap"} and OWN_DELIMITERS.match(self.text, body):
            return [Mark(start, end, partial(self.html, body, body_end))], None
        if name == "math":
            return [
                Mark(start, end, partial(self._math, argument, line_end, body, max(body_end, argument), labels))
            ], None
        if name in ("include", "mdinclude") and not options.keys() & {"literal", "code"} and not title.startswith("<"):
            as_format: Format | None = "markdown" if name == "mdinclude" or "parser" in options else None
            return [Mark(start, end, partial(self.include, start, title, options, as_format))], None
        if name == "raw" and title in ("latex", "tex") and "file" in options:
            return [Mark(start, end, partial(self.include, start, options["file"], as_format="latex"))], None
        if name == "raw" and "file" in options:
            return [Mark(start, end, partial(self.unfollowed, line_end, body, of_any_name=True))], None
        if name == "embed":
            return [Mark(start, end, partial(self.problem, start, line_end, "what is embedded is not followed"))], None
        if name == "raw" and title == "html":
            take_settings(self.reading, self.text[body:body_end])  # they also hold for the formulas above them
        if name == "raw" and title in ("latex", "tex", "html"):
            return [Mark(start, end, partial(self.raw, body, body_end, title))], None
        if name == "eval-rst":
            return [Mark(start, end, partial(self.embedded, body, body_end, "rst"))], None
        is_caption = name == "plot" and title  # the code is then in a file
        if name in ("include", "raw") or (CODE_DIRECTIVES.fullmatch(name) and not is_caption):
            return [Mark(start, end, partial(self.captions, line_end, body))], None
        inside = self.text[argument:line_end] + self.text[body:body_end]
        if NAMES_MATHEMATICS.search(name) and is_lost_equation(inside, finds_bare=self.format == "markdown"):
            cause = f"the directive {name} is not known, so the equation in it was not read"
            return [Mark(start, end, partial(self.problem, start, line_end, cause))], None
        word, _, gate = name.rpartition(":")[2].partition("-")
        words = [word, *options.get("tag", "").split(), *options.get("class", "").split()]
        opening: Callable[[], object] = partial(self._begin_directive, word)
        if named := next(filter(kind_of, words), ""):
            kind, is_titled = kind_of(named) or "remark", bool(title)
            if kind == "solution" and title and " " not in title:  # it names its exercise
                options["title"], argument, is_titled = rf"\ref{{{title}}}", line_end, False
            opening = partial(
                self._titled_part, start, kind, named.lower(), word, labels, options.get("title", ""), is_titled
            )
        closing = partial(self.end_directive, word)
        marks = [
            Mark(start, argument, None if gate == "end" else opening),
            Mark(line_end, body, partial(self._end_title, line_end, body)),
        ]
        return [*marks, Mark(max(body, body_end), end, None if gate == "start" else closing)], body

    def _begin_directive(self, word: str) -> None:
        self.event(Opening(None, word))
        if word in CHOOSING_DIRECTIVES:
            self.reading.open_choice()

    def end_directive(self, word: str) -> None:
        self.event(Closing(word))
        if word in CHOOSING_DIRECTIVES:
            self.reading.close_choice()

    def raw(self, start: int, end: int, language: str) -> None:
        """What is handed to one format of output alone."""
        self.reading.open_choice()
        if language == "html":
            self.html(start, end)
        else:
            self.embedded(start, end, "latex")
        self.reading.close_choice()

    def _end_title(self, options: int, body: int) -> None:
        self.captions(options, body)
        if file := re.compile(r":file:[^\n]*").search(self.text, options, body):
            self.unfollowed(*file.span(), of_any_name=True)
        self.reading.break_paragraph()

    def _titled_part(
        self, start: int, kind: PartKind, name: str, key: str, labels: list[str], title: str, is_titled: bool
    ) -> None:
        self.part(start, kind, name, key, labels, title)
        self.reading.in_title = is_titled

    def _math(self, start: int, line_end: int, body: int, end: int, labels: list[str]) -> None:
        """Blank lines part its formulas."""
        text = self.text[start:line_end] + blanked(self.text[line_end:body]) + self.text[body:end]
        if self.format == "rst" and not text.strip():
            self.problem(start, line_end, "this directive holds no formula; indent the formula under it")
        text = re.sub(r"(?<!\\)%(?![ \t]*verify)[^\n]*(?=\n[ \t]*\n)", "", text)  # it would hide the row's end
        if self.format == "rst" and (late := LATE_OPTIONS.match(text)):
            labels = [*labels, *re.findall(r":(?:label|name):[ ]*(\S+)", late[1])]
            text = text[: late.start(1)] + blanked(late[1]) + text[late.end() :]
        ends = [found.start() for found in ROW_END.finditer(self._unquoted(start, text))]
        self.formula(start, end, True, labels, r"\\".join(text[a:b] for a, b in pairwise([0, *ends, len(text)])))

    def html(self, start: int, end: int) -> None:
        for found in IN_HTML.finditer(self.text, start, end):
            if found.lastgroup in ("dollars", "display", "inline", "bare"):
                self.formula(*found.span(found.lastgroup), found.lastgroup != "inline")
            elif found.lastgroup == "element" and (mark := self.element(found)) and mark.act:
                mark.act()
            elif found[1] == "script":
                self.script(found.start(), found.end() - len("</script>"))

    def script(self, start: int, end: int) -> None:
        """The form in which kramdown hands mathematics to MathJax, or the settings of MathJax."""
        if found := TEX_SCRIPT.match(self.text, start, end):
            self.formula(found.end(), end, bool(found[1]))
        else:
            take_linked_scripts(self.reading, self.text[start:end], self._paths(["/"], in_site=False))
            take_script(self.reading, self.text[start:end])

    def element(self, opener: re.Match[str]) -> Mark | None:
        """An element of the class `math`, unless delimiters in it say where its formula is."""
        (start, end), closer = opener.span(), self.source.search(rf"</{opener['element']}>", opener.end())
        inside = self.text[end : min(closer.start(), end + LONGEST_ELEMENT)] if closer else ""
        if closer is None or not inside.strip() or DELIMITER.search(inside) or re.match(r"\s*\\(?:begin|\\\[)", inside):
            return None
        if re.search(r"</[A-Za-z]", inside):
            return Mark(start, end, partial(self.problem, start, end, "a formula as a picture or a tag is not read"))
        display = "inline" not in opener[0] and (opener["element"] != "span" or "display" in opener[0])
        return Mark(start, closer.end(), partial(self.formula, end, closer.start(), display))

    def embedded(self, start: int, end: int, as_format: Format) -> None:
        """A stretch in another format, read at its own lines and columns."""
        source, (line, column) = self.source, self.source.position(start)
        text = " " * (column - 1) + self._unquoted(max(start - 1, 0), "\n" + self.text[start:end])[1:]
        inner = Source(text, source.path, source.cell, source.parent, source.included_at, first_line=line)
        inner.is_package = bool(self.hidden)
        self.reading.readers[as_format](self.reading, self.reading.add(inner, is_file=False))


def _character(entity: re.Match[str]) -> str:
    """At the same width. HTML would also decode the start of a name that it does not know."""
    text = html.unescape(entity[0])
    return re.sub(r"\s", " ", text).ljust(len(entity[0])) if len(text) == 1 else entity[0]


def _excerpt(text: str, options: dict[str, str]) -> str:
    """What the options of an include leave, on its true lines."""
    first, last = (
        int(options[key]) if re.fullmatch(r"-?\d{1,9}", options.get(key, "")) else None
        for key in ("start-line", "end-line")
    )
    lines = text.split("\n")
    kept = range(len(lines))[first:last]
    text = "\n".join(line if number in kept else "" for number, line in enumerate(lines))
    if (after := options.get("start-after", "").strip("'\"")) and after in text:
        cut = text.index(after) + len(after)
        text = "\n" * text.count("\n", 0, cut) + NO_INDENT * (cut - text.rfind("\n", 0, cut) - 1) + text[cut:]
    before = options.get("end-before", "").strip("'\"")
    return text.partition(before)[0] if before else text
