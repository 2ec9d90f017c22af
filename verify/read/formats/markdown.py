"""Markdown and its dialects (Pandoc, Quarto, R Markdown, MyST, kramdown, MDX), and plain text."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from verify.read.errors import Unreadable
from verify.read.formats.bare import NOTATION, holds_paragraph, is_plain_equation
from verify.read.formats.captions import FORMULA
from verify.read.formats.dollars import inline_formula
from verify.read.formats.latex_text import TEXT_ENVIRONMENTS
from verify.read.formats.markdown_blocks import Dialect, block_marks, dialect_of, division
from verify.read.formats.outline import Closing, Naming
from verify.read.formats.page import DELIMITER, MATH_ELEMENT, TEX_SCRIPT, Directive, Page
from verify.read.formats.part_names import kind_of
from verify.read.formats.reading import Reading
from verify.read.formats.site import take_templates
from verify.read.formats.source import Source
from verify.read.formats.templates import is_raw
from verify.read.formats.unfollowed import COMPUTED_NAME, FILE_NAME, NAMES_MATHEMATICS, TAG, is_lost_equation
from verify.read.tex.environments import DRAWINGS, MATHEMATICS, VERBATIM
from verify.read.tex.expander import Expander
from verify.read.tex.macros import DEFINER, PRIMITIVES
from verify.read.tex.meanings import Meanings
from verify.read.tex.stream import Stream
from verify.read.tex.tokens import Lexer, blanked

RENDERERS = r"(?:[\w.]{0,30}codecogs\.com|render\.githubusercontent\.com/render/math|[\w.]{0,30}zhihu\.com/equation)"
# A picture of a formula is given the formula in its address.
PICTURE = r"(?:[\w.-]{0,40}(?:math|tex)[\w.-]{0,40}/"
PICTURE += r"|[^\s<>()]{0,200}?(?:/render/math|/math/render|tex\.(?:php|cgi)|cht=tx))"
PICTURE += r"(?![^\s<>()]{0,2000}\.(?i:png|jpe?g|gif|svg|webp)[\s\"')?])"
MARKUP = re.compile(
    rf"""(?:<!--[ ]*@include:[ ]*|\{{![ ]*|^@import[ ]+|^!include[ ]+|\{{\{{?%-?[ ]*include(?:-markdown|_relative)?[ ]+)
        ["']?(?P<snippet>[^\s{{}}%"']+\.(?:md|markdown|tex))\b(?:[^%!>\n]{{0,200}}(?:%\}}\}}?|!\}}|(?<=--)>)|["']?)
    | (?P<comment><!--|\{{/\*|\{{::comment\}}|\{{%-?[ ]*comment[ ]*-?%\}})
    | ^[ \t]*%+[ \t]*verify[ \t]*:(?P<context>[^\n]*)
    | (?P<aside>(?:^[ \t]*)?%%)
    | (?P<percent>^[ \t]*%[^\n]*)
    | (?:\{{math\}}|:math:|\$)`(?P<role>[^`]{{1,2000}})`(?:\$(?![\d`]))?
    | (?:[{{:](?P<to>eq|eqref|ref|numref|prf:ref|prf:numref)[}}:]`(?:[^`<\n]*<)?|\\@?(?=(?:eq)?ref[({{])\w+.)
        (?P<reference>[^`>(){{}}$\n]+)>?[`)}}]
    | (?<![\w@])@(?P<citation>(?:eq|thm|lem|cor|prp|def|exm|exr|sec)[-:][\w:-]*\w)
    | ^\((?P<target>[\w:.-]+)\)=[ \t]*$
    | (?:\{{\#|\\label\{{|:label:`)(?P<label>[\w:.-]+)[^}}`\n]{{0,200}}[}}`]
    | ^[ \t]*(?P<colons>:::+)
    | (?P<ticks>`+)
    | <(?P<tag>pre|code|script|style|textarea|d-math|d-code)(?![\w-])
    | \{{%-?[ ]*(?P<liquid>highlight|codeblock|math|mathjax|m|katex)\b[^%\n]{{0,99}}%\}}
    | \{{\{{[<%][ ]*(?P<shortcode>highlight|katex|math|mathjax|latex|tex)\b[^\n]{{0,999}}?[>%]\}}\}}
    | {MATH_ELEMENT}
    | !\[\[(?P<embed>[^\[\]|\n]{{1,200}})(?:\|[^\[\]\n]{{0,200}})?\]\]
    | (?P<foreign>(?:<img\b[^<>]{{0,300}}?|\]\()(?:https?:)?//{RENDERERS}[^\s<>]{{0,2000}}
        | (?:<img\b[^<>]{{0,300}}?|!\[[^\]\n]{{0,300}}\]\()(?:https?:)?//{PICTURE}[^\s<>]{{0,2000}}
        | <math\b[^<>]{{0,300}}> | <(?:Inline|Block)Math\b[^<>\n]{{0,999}}> | \[latex\][^\n]{{0,999}}?\[/latex\])
    | (?P<unshown><img\b[^<>]{{0,2000}}> | ^[ ]{{0,3}}\[[^\]^\n]{{1,99}}\]:[ ]*(?:\#|<>)[ ]+[("'][^\n]*
        | \{{\{{\{{<[^\n]{{0,200}}?>\}}\}}\}})
    | \]\(\#(?P<link>[^\s()]+)\) | (?P<address>\]\([^\s()]*\)) | https?://[^\s$<>\\]+
    | \\(?:input|include)\{{(?P<input>[^\s{{}}]+)\}}
    | (?:\{{\{{<[ ]*include[ ]+|\{{\{{\#include[ ]+|^[ \t]*--8<--[ ]+|^import[ ]\w+[ ]from[ ](?=\S+\.mdx?["']))
        ["']?(?P<include>[^\s{{}}<>"']+)["']?;?(?:[ ]*>?\}}\}})?
    | (?P<unknown>{TAG} | <[A-Za-z-]{{0,20}}(?i:math|tex|equation|formula)[^<>]{{0,999}}> | \[(?:tex|math)\])
    | (?P<macro>{DEFINER})
    | \\(?P<edge>begin|end)\s*\{{(?P<environment>[A-Za-z]+)\*?\}}
    | ^[ \t]*\\b(?!egin)(?P<short>[a-z]{{1,8}})(?=\s|\\label)
    | (?P<opener>\$\$|\\\\?[\[(])
    | (?P<dollar>\$) | \\.""",
    re.VERBOSE | re.MULTILINE,
)
CONTEXT = re.compile(
    r"\s*[Vv]erify(?::|[ \t]*(?=\n)|[ \t]+(?=(?:let|define|assume|reset|given|skip|claim|erratum|find)\b|.*[\\=<>]))"
)
COMMENT_ENDS = {"<": "-->", "{/": r"\*/\}", "{:": r"\{:/(?:comment)?\}", "{%": r"\{%-?\s*endcomment\s*-?%\}"}
BEFORE_BLOCK = re.compile(r"(?:[\s>*+:-]|\d+[.)]|<[^<>]*>)*+")
PARAGRAPH_END = r"\n[ \t>]*(?:\n|(?:[-*+]|\d+[.)]|\#+)[ ]|```|~~~)"
MAY_BE_DISPLAY = re.compile(r"\\\[|\\begin\{|math\b")
RAW = re.compile(r"\{=(latex|tex|beamer|html)\}")
IN_BACKTICKS = re.compile(
    r"(?s)\$\$(?P<dollars>.+)\$\$|\\\[(?P<display>.+)\\\]|\$(?P<dollar>[^$]+)\$|\\\((?P<inline>.+)\\\)"
)
DISPLAY_OR_INLINE = re.compile(r"\$(?![{\s])[^$]{0,2000}\$(?!\{)|\\[\[(]|\\begin\{")
ONE_LINE = re.compile(r"[ ]{0,3}(?:#{1,6}[ ]|\|)")
IN_MATHJAX = re.compile(r"(?:sub)?array|[dr]?cases|[pbBvV]?matrix|CD")  # beside the displays, it needs no delimiters
LABEL_AFTER = re.compile(
    r"\s{0,9}\{#([\w:.-]+)[^}\n]*\}|[ \t]*\(([\w:.+-]+)\)(?=[ \t]*(?:\n|\Z))|\s{0,9}:eqlabel:`([^`\n]+)`"
)
HIDDEN_DIVISION = re.compile(r"\{\s*\.content-hidden\s*\}|content-hidden")  # in every output
ATTRIBUTES = re.compile(r"""[ \t]*\{(?:"[^"]*"|[^{}"])*+\}""")
HIDING, CHOOSING = ":::hidden", ":::chosen"
FOR_SOME_OUTPUTS = re.compile(r"\b(?:when|unless)-\w+=")
BRANCHES = re.compile(r"\{%-?[ ]*(end)?(?:if|unless|case)\b")
LONGEST_DEFINITION = 5_000
CITATION = re.compile(r"[\w ,.-]{1,40}")  # in brackets that are escaped
BOOKDOWN_LABEL = re.compile(r"\(\\#([\w:/-]+)\)")
DECORATION = re.compile(
    r"\A\n(?:[ \t]*(?:>|[-*+:](?=\s)|\#+(?=\s)|\d+[.)](?=\s)|[-=*_|: ]{3,}$))++"
    r"|\*+|(?<![^\W_])_+|_+(?![^\W_])|!?\[(?!\^)"
    r"|</?[A-Za-z][^<>]{0,200}>|\{%[^%]{0,200}%\}|\{\{<[^<>]{0,200}>\}\}|\{[.:][^{}]{0,200}\}|\[\^[^\]]{0,99}\]:?|\]|&nbsp;"
)


def read_markdown(reading: Reading, source: Source) -> None:
    page, dialect = Page(reading, source, "markdown", _cleaned), dialect_of(source)
    page.scan(block_marks(page, dialect), MARKUP, _Scanner(page, dialect).marked)
    page.play(bare=True, plain=dialect.is_plain)


def _cleaned(prose: str) -> str:
    """Without emphasis, tags and the marks of lists. The labels of references stay as they are."""
    parts = re.split(r"(\\(?:eq)?ref\{[^{}]*\})", prose)
    return "".join(part if number % 2 else DECORATION.sub("", part) for number, part in enumerate(parts))


class _Scanner:
    def __init__(self, page: Page, dialect: Dialect) -> None:
        self.page, self.source, self.text, self.dialect = page, page.source, page.text, dialect
        self.meanings = Meanings(page.reading.meanings.get)  # to see where definitions end, before they are played
        self.divisions: list[str] = []

    def marked(self, found: re.Match[str]) -> None:
        page, source, (start, end), kind = self.page, self.source, found.span(), found.lastgroup
        match kind:
            case _ if found[0].startswith("{%") and is_raw(source, start):
                self.rescan(start + 1, end)
            case "comment":
                self.comment(found)
            case "context":
                page.mark(start, end, partial(page.context_lines, *found.span(kind)))
            case "aside" if self.dialect.is_obsidian:
                closer = source.search("%%", end)
                page.mark(start, closer.end() if closer else end)
            case "aside" if self.dialect.has_directives and source.position(start)[1] == 1:
                page.mark(start, source.offset(source.position(start)[0] + 1))
            case "foreign":
                page.mark(start, end, partial(page.problem, start, end, "a formula as a picture or a tag is not read"))
            case "shortcode":
                self.shortcode(found)
            case "element":
                page.mark(*page.element(found) or (start, end))
            case "embed":
                self.embed(found)
            case "percent" if self.dialect.has_directives:
                page.mark(start, end)
            case "percent":
                self.rescan(self.text.index("%", start) + 1, end)
            case "role":
                page.mark(start, end, partial(page.formula, *found.span(kind), False))
            case "reference" | "citation" | "link":
                is_equation = (found["to"] or found[0].lstrip("\\")).startswith("eq") or found[kind].startswith("eq")
                page.mark(start, end, says=rf"{' ' * (kind == 'link')}\{'eq' * is_equation}ref{{{found[kind]}}}")
            case "target" | "label":
                page.mark(start, end, partial(page.reading.events.append, Naming(found[kind], kind == "target")))
                page.mark(end, end, partial(page.captions, start, end))
            case "colons":
                self.colons(found)
            case "ticks":
                self.code(found)
            case "tag" if found[kind] == "d-math" and (closer := source.search("</d-math>", end)):
                inside = self.text.index(">", end) + 1
                act = partial(
                    page.formula, min(inside, closer.start()), closer.start(), "block" in self.text[end:inside]
                )
                page.mark(start, closer.end(), act)
            case "tag" if closer := source.search(f"</{found['tag']}>", end):
                script = partial(page.script, start, closer.start()) if found[kind] == "script" else None
                self.hide(found, closer, script)
                if script and page.place > end and not TEX_SCRIPT.match(self.text, start):
                    script()  # settings also hold for the formulas above them
            case "liquid" if closer := source.search(rf"\{{%-?\s*(?:end{found[kind]}|e{found[kind]})\s*-?%\}}", end):
                act = partial(page.formula, end, closer.start(), found[kind] == "math" or "display" in found[0])
                page.mark(start, closer.end(), None if found[kind] in ("highlight", "codeblock") else act)
            case "input":
                page.mark(start, end, partial(page.include, start, found[kind], as_format="latex"))
            case "include" | "snippet":
                name = found[kind].partition(":")[0]
                page.mark(start, end, partial(page.include, start, name, {"site": ""}, "markdown"))
            case "unknown":
                self.unknown(found)
            case "macro":
                self.definition(start)
            case "environment":
                self.environment(found)
            case "short":
                self.short_environment(found)
            case "opener":
                self.delimited(found, r"(?<!\\)" + re.escape(found[0].replace("(", ")").replace("[", "]")))
            case "dollar" if inline := inline_formula(self.text, start):
                text = _unescaped(inline[1]) if self.dialect.is_jekyll else None
                page.mark(start, inline.end(), partial(page.formula, *inline.span(1), False, text=text))
            case "address" | "unshown":
                page.mark(start, end)
            case None if found[0][0] == "\\" and found[0] != r"\$":
                return
            case _:
                page.mark(start, end, says=found[0].lstrip("\\"))

    def rescan(self, start: int, end: int) -> None:
        while start < end and (found := MARKUP.search(self.text, start, end)):
            self.marked(found)
            start = max(self.page.place, found.end())

    def unknown(self, tag: re.Match[str]) -> None:
        """It stays in the prose, and may have formulas of its own."""
        page, (start, end) = self.page, tag.span()
        cause = "a formula as a picture or a tag is not read"
        if tag[0].startswith("\\"):
            page.mark(start, end, partial(page.problem, start, end, f"{tag[0]} is not followed outside LaTeX"))
            return
        if (name := re.match(r"[{<%\[ -]+([\w-]+)", tag[0])) and NAMES_MATHEMATICS.search(name[1]):
            closer = self.source.search(rf"[{{<%\[ -]+(?:/ ?|end){re.escape(name[1])}\b[ %>}}\]-]*", end)
            texts = [self.text[end : closer.start()]] if closer else re.findall(r"""["']([^"']*)["']""", tag[0])
            if any(is_lost_equation(text, finds_bare=True) for text in texts):
                page.mark(start, closer.end() if closer else end, partial(page.problem, start, end, cause))
                return
        if branch := BRANCHES.match(tag[0]):
            reading = page.reading
            page.mark(start, start, reading.close_choice if branch[1] else partial(reading.open_choice, "a template"))
        page.mark(start, start, partial(take_templates, page.reading, tag[0], self.source.path))
        if COMPUTED_NAME.search(tag[0]):
            page.mark(start, start, partial(page.problem, start, end, "a template names the file, so it was not read"))
        elif FILE_NAME.search(tag[0]):
            page.mark(start, start, partial(page.unfollowed, start, end))
        self.rescan(start + 1, end)

    def code(self, ticks: re.Match[str]) -> None:
        """It ends within its paragraph or item. Pandoc hands on what is marked as raw."""
        page, (start, end) = self.page, ticks.span()
        closer = self.source.search(rf"(?<!`){ticks[0]}(?!`)|\n[ \t]*(?:\n|[-*+][ ]|1[.)][ ]|\#+[ ])", end)
        if not closer or closer[0] != ticks[0] or self.leaves_its_line(start, closer.start()):
            page.mark(start, end, says=ticks[0])
        elif raw := RAW.match(self.text, closer.end()):
            page.mark(start, raw.end(), partial(page.raw, end, closer.start(), raw[1]))
        elif self.is_no_code(ticks, closer):
            page.mark(start, end)
        elif self.dialect.is_hugo and (inside := IN_BACKTICKS.fullmatch(self.text, end, closer.start())):
            kind = inside.lastgroup or 0
            page.mark(start, closer.end(), partial(page.formula, *inside.span(kind), kind in ("dollars", "display")))
        elif self.text.endswith(">{", 0, start) and DISPLAY_OR_INLINE.search(self.text, end, closer.start()):
            page.mark(start, closer.end(), partial(page.problem, start, end, "a formula in a component is not read"))
        elif re.match(r"r .*knit_child", self.text[end : closer.start()]):
            page.mark(start, closer.end(), partial(page.unfollowed, start, closer.end()))
        else:
            page.mark(start, closer.end(), says=self.text[start : closer.end()].replace("\n", " "))

    def leaves_its_line(self, start: int, end: int) -> bool:
        """That of a heading or of a table's row."""
        line = self.source.position(start)[0]
        return end >= self.source.offset(line + 1) and bool(ONE_LINE.match(self.text, self.source.offset(line)))

    def is_no_code(self, opener: re.Match[str], closer: re.Match[str]) -> bool:
        """Plain text may open its quotations with backticks."""
        inside = self.text[opener.end() : closer.start()]
        return self.dialect.is_plain and "'" in inside and not inside[-1:].strip(" \n(")

    def comment(self, opener: re.Match[str]) -> None:
        page, (start, end) = self.page, opener.span()
        if closer := self.source.search(COMMENT_ENDS.get(opener[0][:2], "-->"), end):
            context = CONTEXT.match(self.text, end, closer.start())
            if context:
                page.mark(start, closer.end(), partial(page.context_lines, context.end(), closer.start()))
            elif opener[0] == "<!--" and not self.dialect.runs_chunks:
                self.hide(opener, closer)
            else:
                page.mark(start, closer.end())
        elif CONTEXT.match(self.text, end):
            page.mark(
                start, end, partial(page.problem, start, end, "this comment of context lines is never closed by -->")
            )

    def hide(self, opener: re.Match[str], closer: re.Match[str], act: Callable[[], object] | None = None) -> None:
        """A comment or an element of code. Tools differ on one that starts within a paragraph and ends after it."""
        page, source, (start, end) = self.page, self.source, opener.span()
        leads = BEFORE_BLOCK.fullmatch(self.text, max(source.offset(source.position(start)[0]), start - 200), start)
        if leads or not (gap := source.search(PARAGRAPH_END, end)) or gap.start() > closer.start():
            page.mark(start, closer.end(), act)
        elif (again := source.search(opener[0], end)) and again.start() < closer.start():
            page.mark(start, end)  # the end is that of a later one
        elif not act and any(way.search(self.text, gap.start(), closer.start()) for way in (FORMULA, MAY_BE_DISPLAY)):
            cause = f"tools differ on whether this {opener[0]} hides the next paragraphs; start a line with it"
            page.mark(start, closer.end(), partial(page.problem, start, end, cause))
        else:
            page.mark(start, closer.end(), act)

    def shortcode(self, opener: re.Match[str]) -> None:
        """Hugo's. It may hold a formula, hold one with its delimiters, or only switch the renderer on."""
        page, (start, end) = self.page, opener.span()
        closer = self.source.search(rf"\{{\{{[<%]\s*(/?)\s*{opener['shortcode']}\b[^\n}}]*\}}\}}", end)
        if opener["shortcode"] == "highlight":
            page.mark(start, closer.end() if closer and closer[1] else end)
        elif closer and closer[1] and not DELIMITER.search(self.text, end, closer.start()):
            display = "display" in opener[0] or "block" in opener[0] or "\n" in self.text[end : closer.start()]
            page.mark(start, closer.end(), partial(page.formula, end, closer.start(), display))
        elif re.search(r"""["'`][^"'`]*[\\=^][^"'`]*["'`]""", opener[0]) and not (closer and closer[1]):
            page.mark(start, end, partial(page.problem, start, end, "a formula in a shortcode's argument is not read"))
        else:
            page.mark(start, end)

    def embed(self, found: re.Match[str]) -> None:
        """Obsidian's ![[note]]. What has another suffix is a picture or the like."""
        page, (start, end) = self.page, found.span()
        name, _, part = found["embed"].strip().removesuffix("\\").partition("#")
        if not name or re.search(r"\.(?!md$)[A-Za-z]\w{1,9}$", name):
            page.mark(start, end)
        elif part:
            page.mark(start, end, partial(page.problem, start, end, f"a part of the note {name} is not followed"))
        else:
            page.mark(start, end, partial(page.include, start, f"/{name.removesuffix('.md')}.md"))

    def colons(self, fence: re.Match[str]) -> None:
        """A directive of MyST, or a division of Pandoc."""
        page, start = self.page, fence.start()
        end = self.source.offset(self.source.position(start)[0] + 1)
        rest = self.text[fence.end() : end].strip().rstrip(":")
        if not rest and self.divisions[-1:] == [HIDING]:
            self.divisions.pop()
            page.mark(start, end, partial(page.hide, -1))
        elif HIDDEN_DIVISION.fullmatch(rest):
            self.divisions.append(HIDING)
            page.mark(start, end, partial(page.hide, 1))
        elif not rest and self.divisions[-1:] == [CHOOSING]:
            self.divisions.pop()
            page.mark(start, start, page.reading.close_choice)
            page.mark(start, end, partial(page.event, Closing(":::")))
        elif not rest:
            page.mark(start, end, partial(page.end_directive, self.divisions.pop()) if self.divisions else None)
        elif name := re.compile(r"[ \t]*(?:\{([A-Za-z][\w:-]*)\}|math(?=[ \t]*\n))").match(self.text, fence.end()):
            word = name[1] or "math"
            closer = self.source.search(rf"(?m)^[ \t]*{fence['colons']}+[ \t]*$", end - 1)
            body_end, last = closer.span() if closer else (len(self.text), len(self.text))
            marks, body = page.directive(Directive(word, start, name.end(), body_end, last))
            page.mark(*marks[0])
            if body is not None:
                self.rescan(page.place, marks[1].start)
                page.mark(max(marks[1].start, page.place), max(body, page.place), marks[1].act)
                self.divisions.append(word.rpartition(":")[2].partition("-")[0] * (not word.endswith("-start")))
                if word.endswith("-end"):
                    page.mark(page.place, page.place, marks[2].act)
        else:
            is_chosen = bool(FOR_SOME_OUTPUTS.search(rest))
            self.divisions.append(CHOOSING if is_chosen else ":::")
            if is_chosen:
                page.mark(start, start, page.reading.open_choice)
            attributes = ATTRIBUTES.match(self.text, fence.end(), end)
            has_text = attributes and rest[-1] != "}" and self.text[attributes.end() : end].strip(": \t\n")
            head_end = attributes.end() if attributes and has_text else end if rest[0] == "{" else fence.end()
            page.mark(start, head_end, partial(division, page, start, rest, ":::"))
            page.mark(page.place, page.place, partial(page.captions, start, page.place))

    def definition(self, start: int) -> None:
        """It ends where its last argument does, within its paragraph."""
        blank = self.source.search(r"\n[ \t]*\n|\Z", start)
        end = min(blank.start() if blank else start, start + LONGEST_DEFINITION)
        page, lexer = self.page, Lexer(self.text[start:end])
        expander = Expander(Stream(lexer, page.reading.budget), self.meanings, PRIMITIVES)
        try:
            if (token := expander.stream.take()) and token.text == r"\DeclareMathOperator":
                expander.expanded(token)
            elif token:
                PRIMITIVES.executed[token.text](expander, token)
        except Unreadable as error:
            if "never closed" in error.cause:
                cause = "this definition of a macro is never closed"
                page.mark(start, end, partial(page.problem, start, start, cause))
            return
        if "$" not in (taken := lexer.text[: lexer.place]).partition("{")[0]:  # else the prose only names the command
            page.mark(start, start + lexer.place, partial(page.reading.alone, taken))

    def environment(self, found: re.Match[str]) -> None:
        page, name, (start, end) = self.page, found["environment"], found.span()
        closer = r"\\end\s*" + re.escape(found[0][found[0].index("{") :])
        is_latex = name in {"empheq", *DRAWINGS, *VERBATIM} or self.meanings.get(rf"\end{name}")
        is_mathematics = name in MATHEMATICS or IN_MATHJAX.fullmatch(name)
        if found["edge"] == "begin" and not is_mathematics and (last := self.raw_end(end, closer)):
            page.mark(start, last, partial(page.embedded, start, last, "latex"))
        elif kind := kind_of(name):
            opening = partial(page.part, start, kind, name, name)
            page.mark(start, end, opening if found["edge"] == "begin" else partial(page.event, Closing(name)))
        elif found["edge"] == "begin" and name in MATHEMATICS:
            self.delimited(found, closer)
        elif found["edge"] == "begin" and is_latex and (ending := self.source.search(closer, end)):
            page.mark(start, ending.end(), partial(page.embedded, start, ending.end(), "latex"))
        elif found["edge"] == "begin" and name not in TEXT_ENVIRONMENTS and (ending := self.source.search(closer, end)):
            self.other_environment(found, ending)

    def raw_end(self, start: int, closer: str) -> int | None:
        """Of an environment that Pandoc hands to LaTeX, where that matters: it holds a comment, and no Markdown."""
        ending = self.source.search(closer, start) if self.dialect.runs_chunks else None
        inside = self.text[start : ending.start()] if ending and ending.start() - start < LONGEST_DEFINITION else ""
        is_raw = re.search(r"(?m)^[ \t]*%", inside) and not re.search(r"```|`r |<!--|\\begin\{document", inside)
        return ending.end() if ending and is_raw else None

    def short_environment(self, opener: re.Match[str]) -> None:
        r"""Macros such as \be and \ee around a display."""
        page, (start, end) = self.page, opener.span()
        closer = re.compile(rf"(?m)\\e{opener['short']}[ \t]*$").search(self.text, end, end + LONGEST_DEFINITION)
        if closer and not holds_paragraph(self.text, end, closer.start()):
            page.mark(start, closer.end(), partial(page.embedded, start, closer.end(), "latex"))

    def other_environment(self, opener: re.Match[str], closer: re.Match[str]) -> None:
        """On lines of its own, around an equation that would not be found as bare LaTeX."""
        page, name, start, end = self.page, opener["environment"], opener.start(), closer.end()
        if end - start > LONGEST_DEFINITION:
            return
        inside = self.text[opener.end() : closer.start()]
        before, after = self.text[max(start - 200, 0) : start], self.text[end : end + 200]
        beside = before.rpartition("\n")[2] + after.partition("\n")[0]
        if beside.strip(" \t>.,") or DELIMITER.search(inside) or not is_plain_equation(inside):
            return
        if IN_MATHJAX.fullmatch(name) and not re.search(r"[=+-]\s*\Z", before):
            page.mark(start, end, partial(page.formula, start, end, True))
        elif not IN_MATHJAX.fullmatch(name) and not NOTATION.search(inside):
            cause = f"the environment {name} is not known, so the equation in it was not read"
            page.mark(start, end, partial(page.problem, start, end, cause))

    def delimited(self, opener: re.Match[str], closing: str) -> None:
        page, closer = self.page, self.source.search(closing, opener.end())
        is_escaped = opener[0].startswith("\\\\")
        if closer is None or holds_paragraph(self.text, opener.end(), closer.start()):
            if not is_escaped:
                page.mark(*opener.span(), partial(page.problem, *opener.span(), f"{opener[0]} is never closed"))
            return
        if opener[0] == r"\[" and CITATION.fullmatch(self.text, opener.end(), closer.start()):
            return
        start, end = opener.start() if opener[0].startswith(r"\begin") else opener.end(), closer.start()
        text = _unescaped(self.text[start:end]) if is_escaped else self.text[start:end]
        display = not opener[0].endswith(("(", "{math}")) and not self.is_in_sentence(opener, closer)
        after = LABEL_AFTER.match(self.text, closer.end()) if display else None
        labels = [*BOOKDOWN_LABEL.findall(text), *filter(None, after.groups() if after else ())]
        text = BOOKDOWN_LABEL.sub(lambda found: blanked(found[0]), text)
        page.mark(opener.start(), (after or closer).end(), partial(page.formula, start, end, display, labels, text))

    def is_in_sentence(self, opener: re.Match[str], closer: re.Match[str]) -> bool:
        """kramdown has no other way to write an inline formula."""
        if (
            opener[0] != "$$"
            or not self.dialect.is_jekyll
            or re.match(r"[ \t]*\n", self.text[opener.end() : opener.end() + 9])
        ):
            return False
        before = self.text[max(opener.start() - 80, 0) : opener.start()].rpartition("\n")[2]
        after = self.text[closer.end() : closer.end() + 80].partition("\n")[0]
        beside = re.sub(r"<[^<>]*>|^[\s>]*\d+[.)]|\(\d+\)\s*$", "", before + after)
        is_aligned = re.search(r"\\begin\{(?:align|eq|gather|split)", self.text[opener.end() : closer.start()])
        return bool(re.search(r"[\w$|]", beside)) and not is_aligned


def _unescaped(text: str) -> str:
    """Where Markdown sees the formula before MathJax does, it takes a backslash off a sign of its own."""
    return re.sub(
        r"\\\\\\\\|\\(?=\\[{}|,;!]|[_*])|\\\\", lambda found: {"\\": " ", "\\\\": "\\\\"}.get(found[0], "  \\\\"), text
    )
