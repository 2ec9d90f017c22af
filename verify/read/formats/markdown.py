"""Finding the mathematics of Markdown, of its dialects MyST and Quarto, and of plain text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from heapq import merge
from typing import NamedTuple

from markdown_it import MarkdownIt

from verify.read.formats.bare import HIDDEN, bare_pieces, has_prose, holds_paragraph
from verify.read.formats.source import DEFINER, ENVIRONMENT, INLINE_DOLLARS, Piece, PieceKind, Source, blanked

MARKUP = re.compile(
    rf"""(?P<comment><!--)
    | ^[ \t]*%+[ \t]*verify[ \t]*:(?P<directive>[^\n]*)
    | (?:\{{math\}}|\$)`(?P<role>[^`\n]+)`\$?
    | ^[ \t]*:::+[ ]*\{{math\}}[^\n]*\n(?P<colons>(?:(?![ \t]*:::)[^\n]*\n){{1,200}}+)
    | (?P<ticks>`+)
    | <(?P<tag>pre|code|script|style)\b
    | \]\([^\s()]*\) | https?://[^\s$<>]+
    | (?:\\input\{{|\{{\{{<[ ]*include[ ]+)(?P<include>[^\s{{}}<>]+)(?:\}}|[ ]*>\}}\}})
    | (?P<macro>{DEFINER})
    | (?P<opener>{ENVIRONMENT}|\$\$|\\\\?[\[(])
    | (?P<dollar>\$) | \\.""",
    re.VERBOSE | re.MULTILINE,
)
CONTEXT = re.compile(
    r"\s*[Vv]erify(?::|[ \t]*(?=\n)|[ \t]+(?=(?:let|define|assume|reset|given|skip|claim|erratum|find)\b|.*[\\=<>]))"
)
FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(?:[^\n]*\n){1,200}?(?:---|\.\.\.)[ \t]*\n")
MATH_FENCE = re.compile(r"math\b|\{\.?math\}")
# Directives and raw blocks whose body is more of the document.
PROSE_FENCE = re.compile(
    r"\{(?:=(?:la)?tex|prf:\w+|admonition|attention|caution|danger|dropdown|error|exercise|hint|important|margin|note"
    r"|proof|seealso|sidebar|solution|theorem|tip|topic|warning)\}"
)
ADMONITION = re.compile(r"(?:!!!|\?\?\?\+?|===) ")  # MkDocs indents its body
OPTIONS = re.compile(r"\A(?:[ \t>]*:[\w-]+:[^\n]*\n)+|\A[ \t]*---\n(?:[^\n]*\n)*?[ \t]*---\n")
ENTITIES = {"&lt;": "<   ", "&gt;": ">   ", "&amp;": "&    "}
NESTED_FENCES = 5


class Block(NamedTuple):
    start: int
    end: int
    is_math: bool = False


def markdown_pieces(source: Source, *, plain: bool = False) -> Iterator[Piece]:
    """In `plain` text, indentation does not make code."""
    scanner = _Scanner(source)
    front = FRONT_MATTER.match(source.text)
    blocks = [Block(0, front.end())] if front else []
    blocks += _blocks(source, source.text, 0, plain, NESTED_FENCES)
    delimited = list(scanner.pieces(blocks))
    bare = bare_pieces(source, "".join(scanner.remainder), plain=plain)
    return merge(delimited, bare, key=lambda piece: (piece.line, piece.column))


def _blocks(source: Source, text: str, lines_before: int, plain: bool, levels: int) -> Iterator[Block]:
    """Code, and fences of mathematics."""
    above = ""  # the last paragraph
    for token in MarkdownIt("commonmark", {"html": False}).disable("inline").parse(text):
        above = token.content if token.type == "inline" else above
        if token.map is None or token.type not in (("fence",) if plain else ("fence", "code_block")):
            continue
        first, last = (lines_before + line for line in token.map)
        body_start, body_end = source.offset(first + 1), source.offset(first + 1 + token.content.count("\n"))
        if token.type == "code_block" and ADMONITION.match(above) and levels:
            yield from _blocks(source, token.content, first, plain, levels - 1)
            continue
        if MATH_FENCE.match(token.info.strip()):
            start = source.text.index("math", source.offset(first)) + len("math") + ("}" in token.info)
            yield from (Block(source.offset(first), start), Block(start, max(start, body_end), True))
        elif PROSE_FENCE.match(token.info.strip()) and levels:
            yield Block(source.offset(first), body_start)
            yield from _blocks(source, token.content, first + 1, plain, levels - 1)
        else:
            body_end = source.offset(first)
        yield Block(body_end, source.offset(last))


class _Scanner:
    def __init__(self, source: Source) -> None:
        self.source, self.text = source, source.text
        self.remainder: list[str] = []  # the text, with all that was recognised hidden
        self.place = 0

    def hide(self, start: int, end: int) -> None:
        self.remainder += [self.text[self.place : start], blanked(self.text[start:end], HIDDEN)]
        self.place = end

    def pieces(self, blocks: list[Block]) -> Iterator[Piece]:
        for block in [*blocks, Block(len(self.text), len(self.text))]:
            ahead = self.place
            while (found := MARKUP.search(self.text, ahead, block.start)) is not None:
                yield from self.marked(found)
                ahead = max(self.place, found.end())
            # What looked like a block inside a display or a comment was part of it.
            if block.start >= self.place:
                if block.is_math:
                    yield from self.directive_body(block.start, block.end)
                self.hide(block.start, block.end)

    def marked(self, found: re.Match[str]) -> Iterator[Piece]:
        source, (start, end) = self.source, found.span()
        match found.lastgroup:
            case "comment" if closer := source.search("-->", end):
                if context := CONTEXT.match(self.text, end, closer.start()):
                    yield from source.directives(context.end(), closer.start())
                end = closer.end()
            case "comment" if CONTEXT.match(self.text, end):
                yield source.piece("problem", start, "this comment of context lines is never closed by -->")
            case "directive":
                yield source.piece("directive", found.start("directive"), found["directive"])
            case "include":
                yield source.piece("include", start, found["include"])
            case "role":
                yield source.piece("inline", found.start("role"), found["role"])
            case "colons":
                yield from self.directive_body(found.start("colons") - 1, end)
            case "ticks" if closer := source.search(rf"(?<!`){found[0]}(?!`)|\n[ \t]*\n", end):
                end = closer.end() if closer[0] == found[0] else end
            case "tag" if closer := source.search(f"</{found['tag']}>", end):
                end = closer.end()
            case "macro":
                end = source.macro_end(found)
                yield source.piece("macros", start, self.text[start:end])
            case "opener":
                yield from self.delimited(found)
                return
            case "dollar" if (inline := INLINE_DOLLARS.match(self.text, start)) and not self.is_money(inline):
                yield from self.formula("inline", *inline.span(1))
                end = inline.end()
            case None if found[0][0] == "\\" and found[0] != r"\$":
                return
        self.hide(start, end)

    def delimited(self, opener: re.Match[str]) -> Iterator[Piece]:
        closer = self.source.closer(opener[0], opener.end())
        if closer is None or holds_paragraph(self.text, opener.end(), closer.start()):
            if not opener[0].startswith("\\\\"):
                yield self.source.piece("problem", opener.start(), f"{opener[0]} is never closed")
                self.hide(*opener.span())
            return
        start = opener.start() if opener[0].startswith(r"\begin") else opener.end()
        yield from self.formula("inline" if opener[0].endswith(("(", "{math}")) else "display", start, closer.start())
        self.hide(opener.start(), closer.end())

    def is_money(self, inline: re.Match[str]) -> bool:
        inside = inline[1]
        if self.text[inline.end() : inline.end() + 1].isdigit() or "`" in inside:
            return True
        loose = inside[0].isspace() or inside[-1].isspace()
        amount = inside[0].isdigit()
        return (amount and loose and not re.search(r"[\\=^_]", inside)) or ((amount or loose) and has_prose(inside))

    def directive_body(self, start: int, end: int) -> Iterator[Piece]:
        """The formulas of a math fence, which blank lines separate."""
        first, newline, rest = self.text[start:end].partition("\n")
        body = self.unquoted(start, first + newline + OPTIONS.sub(lambda found: blanked(found[0]), rest))
        yield from self.source.formula("display", start, re.sub(r"(?<=[^\s\\])\n[ \t]*\n(?=.)", r"\\\\\n\n", body))

    def formula(self, kind: PieceKind, start: int, end: int) -> Iterator[Piece]:
        text = re.sub("|".join(ENTITIES), lambda found: ENTITIES[found[0]], self.unquoted(start, self.text[start:end]))
        return self.source.formula(kind, start, text)

    def unquoted(self, start: int, text: str) -> str:
        """Without the marks of the block quote in which it starts. Any further > is a relation."""
        if "\n" not in text:
            return text
        before = re.match(r"(?:[ \t>*+-]|\d+[.)])*", self.text[self.text.rfind("\n", 0, start) + 1 : start])
        depth = before[0].count(">") if before else 0
        return re.sub(rf"(?<=\n)(?:[ \t]*>){{0,{depth}}}", lambda found: blanked(found[0]), text) if depth else text
