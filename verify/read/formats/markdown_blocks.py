"""The blocks of a Markdown page, as markdown-it finds them: code, fences, headings, quotations and paragraphs."""

from __future__ import annotations

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from verify.read.formats.bare import RELATION
from verify.read.formats.captions import FORMULA
from verify.read.formats.configuration import is_jekyll_site, take_front_matter
from verify.read.formats.lists import LATER_NUMBER, Listing
from verify.read.formats.outline import Closing, Opening
from verify.read.formats.page import CODE_DIRECTIVES, Directive, Mark, Page
from verify.read.formats.part_names import kind_of
from verify.read.formats.site import is_hugo_site, take_templates
from verify.read.formats.source import Source
from verify.read.tex.tokens import blanked

FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n(?=(?:[ \t]*(?:#[^\n]*)?\n)*[\w-]+:)((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
AROUND_BODY = re.compile(r"(?:before|after)[-_]body:[^\n]*(?:\n[ ]*-[ ][^\n]*)*")
DIRECTIVE = re.compile(r"(?m)^[ \t>]*(?:```|~~~|:::)+[ ]?\{([A-Za-z][\w:-]*)\}")
# Pandoc's other lists and the tabs of MkDocs, which markdown-it is shown as lists and admonitions of the same width.
LIST_MARKER = re.compile(
    r"(?m)^([ \t>]*)(\(?(?:[a-z]|[ivx]{2,5}|[IVX]{2,5}|#|@[\w-]{0,7})[.)]|\((?:[A-Z]|\d{1,3})\)|[A-Z][.)](?=  ))(?= )"
)
TAB = re.compile(r'(?m)^([ \t]*)===[+!]{0,2}(?= +")')
# What markdown-it would take for a fence, or fail to: spaces in a display, and the caption of a chunk.
TILDES = re.compile(r"(?m)^[ \t>]*+~{3,}+[ \t]*+(?:[=&+(<>-]|(?!\{)[^\n]*\\)")
CHUNK_HEAD = re.compile(r"(?m)^([ \t>]*`{3,}\{\w+[ ,])([^\n]*\})(?=[ \t]*$)")
ELEMENT = re.compile(  # of HTML, or a shortcode of Hugo
    r"(?m)(?P<leads>^[ ]{0,3})?(?:\{\{[<%][ ]*|<)(?P<closes>/?)[ ]?(?P<name>[A-Za-z][\w-]{0,40})(?![\w-])"
)
ENVIRONMENT = re.compile(r"(?m)(?P<leads>^[ ]{0,3})?\\(?:begin|(?P<closes>end))\{(?P<name>[A-Za-z]+)\*?\}")
DISPLAY = re.compile(r"\$\$|\\[\[(]|\\begin\{")
CHUNK_OPTIONS = re.compile(r"[^\n]*\n(?:[ \t>]*(?:#|//|%%|--)\|[^\n]*\n)*")  # with the line of the fence
NESTED_FENCES = 10


class Dialect(NamedTuple):
    is_plain: bool  # a formula needs no LaTeX
    indents_code: bool
    runs_chunks: bool  # ```{name} is code in the language of that name
    has_directives: bool
    is_jekyll: bool
    is_hugo: bool  # a formula may be written as code, to keep Markdown out of it
    is_obsidian: bool  # %% starts and ends a comment


def dialect_of(source: Source) -> Dialect:
    root = source.lineage[-1]
    suffix, front = root.path.suffix.lower(), FRONT_MATTER.match(root.text)
    runs_chunks = suffix in (".qmd", ".rmd")
    names = DIRECTIVE.findall(source.text)
    has_directives = not runs_chunks and any(
        name == "code-cell" or not CODE_DIRECTIVES.fullmatch(name) for name in names
    )
    is_jekyll = suffix in (".md", ".markdown") and not has_directives and front and is_jekyll_site(root.path, front[1])
    in_vault = "%%" in source.text and any((each / ".obsidian").is_dir() for each in root.path.absolute().parents)
    indents_code = suffix not in (".txt", ".mdx") and source.shown_as != "html"
    is_hugo = "`" in source.text and is_hugo_site(root.path)
    return Dialect(suffix == ".txt", indents_code, runs_chunks, has_directives, bool(is_jekyll), is_hugo, in_vault)


@cache
def _parser(indents_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).use(deflist_plugin).use(admon_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    return parser.disable(["inline", "reference", *([] if indents_code else ["code"])])


def block_marks(page: Page, dialect: Dialect) -> Iterator[Mark]:
    text = LIST_MARKER.sub(lambda found: found[1] + "1.".zfill(len(found[2])), TAB.sub(r"\1!!!", page.text))
    text = CHUNK_HEAD.sub(lambda found: found[1] + found[2].replace("`", "'"), text)
    text = TILDES.sub(lambda found: found[0].replace("~", "x"), text)
    text = text.replace("~", "x") if dialect.is_plain else text  # there they underline a title
    if (front := FRONT_MATTER.match(page.text)) and (page.source.cell or 1) == 1:  # later it is two rules
        yield Mark(0, 0, partial(take_templates, page.reading, front[1], page.source.path))
        yield Mark(0, 0, partial(take_front_matter, page, *front.span(1)))
        for setting in AROUND_BODY.finditer(page.text, *front.span(1)):
            yield Mark(0, 0, partial(page.unfollowed, *setting.span(), of_any_name=True))
        yield Mark(0, front.end(), partial(page.captions, *front.span(1)))
        text = blanked(front[0]) + text[front.end() :]
    yield from _marks(page, dialect, text, page.source.first_line, NESTED_FENCES)


def _edges(tags: re.Pattern[str], text: str) -> list[int]:
    """The places at which the text goes into and out of such elements or environments, in turn."""
    places: list[int] = []
    unclosed: defaultdict[str, list[re.Match[str]]] = defaultdict(list)  # by name, since a <p> needs no end
    for tag in tags.finditer(text):
        openers = unclosed[tag["name"]]
        if not tag["closes"]:
            openers.append(tag)
        elif openers and (opener := openers.pop())["leads"] is not None:
            outside = bisect(places, opener.start())
            places[outside:] = [tag.end()] if outside % 2 else [opener.start(), tag.end()]
    return places


def _marks(page: Page, dialect: Dialect, text: str, first_line: int, levels: int) -> Iterator[Mark]:
    source = page.source
    elements, environments = (_edges(tags, page.text * (levels == NESTED_FENCES)) for tags in (ELEMENT, ENVIRONMENT))
    lists: dict[int, str] = {}  # the latest at each level
    for token in _parser(dialect.indents_code).parse(text):
        if token.map is None:
            continue
        start, end = (source.offset(first_line + line) for line in token.map)
        match token.type:
            case "code_block" if bisect(elements, start) % 2 and _has_formula(token.content):
                continue  # it is indented as HTML is, and kramdown and Pandoc show it
            case "code_block" if bisect(environments, start) % 2:
                continue  # Pandoc hands it to LaTeX
            case "code_block":
                yield Mark(start, end)
            case "fence":
                yield from _fence(page, dialect, token, first_line + token.map[0], end, levels)
            case "heading_open" if "#" in token.markup or _is_underlined(page.text[start:end]):
                yield Mark(start, start, partial(page.heading, start, int(token.tag[1])))
                yield Mark(end, end, page.reading.break_paragraph)
            case "blockquote_open" | "admonition_open":
                yield Mark(start, start, partial(page.event, Opening(None, token.type)))
                if token.type == "admonition_open":
                    head = re.compile(r'[^"\n]*(?=")|[^!?=\n]*\S*').match(page.text, start)
                    yield Mark(start, head.end() if head else start)
                yield Mark(end, end, partial(page.event, Closing(token.type)))
            case "bullet_list_open" | "ordered_list_open":
                key = lists[token.level] = f"list at {start}"
                opening = Listing("resume" if LATER_NUMBER.match(page.text, start) else "open", key)
                yield Mark(start, start, partial(page.reading.events.append, opening))
                yield Mark(end, end, partial(page.reading.events.append, Listing("close", key)))
            case "list_item_open":
                yield Mark(start, start, partial(page.reading.events.append, Listing("item", lists[token.level - 1])))
            case "paragraph_open" | "heading_open" | "dt_open":
                yield Mark(start, start, page.reading.break_paragraph)


def _has_formula(text: str) -> bool:
    return bool(DISPLAY.search(text)) or any(RELATION.search(found[0]) for found in FORMULA.finditer(text))


def _is_underlined(lines: str) -> bool:
    """A line of = or - may also be the middle of a display."""
    return lines.rstrip().count("\n") == 1 and not re.search(r"\$\$|\\\[|\\begin", lines)


def _fence(page: Page, dialect: Dialect, token: Token, line: int, end: int, levels: int) -> Iterator[Mark]:
    source, info = page.source, token.info.strip()
    start, body = source.offset(line), source.offset(line + 1)
    body_end = source.offset(line + 1 + token.content.count("\n") + (token.content[-1:] not in "\n"))
    named = re.match(r"(?i:(math|katex))\b|\{\.(math)(?: [^{}]*)?\}|\{([A-Za-z][\w:-]*)\}", info)
    name = next(filter(None, named.groups())).lower().replace("katex", "math") if named else ""
    chunk = re.match(r"\{(\w+)[ ,}]", info) if dialect.runs_chunks or not named else None
    prose: int | None = None
    options = CHUNK_OPTIONS.match(page.text, start, end)
    head_end = options.end() if options and chunk else body
    if info.startswith("{") or chunk:
        yield Mark(start, start, partial(page.captions, start, head_end))
    may_be_prose = token.content.partition("\n\n")[2] if info else token.content
    is_code = not named or dialect.runs_chunks
    if is_code and body_end >= end and _has_formula(may_be_prose) and not page.text[end:].strip():
        yield Mark(start, end, partial(page.problem, start, body - 1, "this fence is never closed"))
    elif info.replace(" ", "") in ("{=latex}", "{=tex}", "{=beamer}"):
        yield Mark(start, end, partial(page.raw, body, body_end, "latex"))
    elif info.startswith("{=") and info != "{=html}" and FORMULA.search(token.content):
        yield Mark(start, end, partial(page.problem, start, body - 1, f"formulas in {info} are not read"))
    elif chunk and (child := re.search(r"\bchild\s*[=:]\s*(.*)", page.text[start:head_end])):
        for file in re.findall(r"""["']([^"']+)["']""", child[1]) or [child[1].strip("} ")]:
            yield Mark(start, start, partial(page.include, start, file))
        yield Mark(start, end)
    elif (
        info == "{=html}"
        or info.startswith("ad-")
        or (chunk and (chunk[1] in ("asis", "block", "block2") or kind_of(chunk[1])))
    ):
        if info == "{=html}":
            yield Mark(start, start, page.reading.open_choice)
            yield Mark(end, end, page.reading.close_choice)
        yield Mark(start, body, partial(division, page, start, info, "chunk"))
        yield Mark(body_end, end, partial(page.event, Closing("chunk")))
        prose, dialect = body, dialect._replace(indents_code=dialect.indents_code and info != "{=html}")
    elif chunk and chunk[1] == "js" and not re.search(r"eval\s*[=:]\s*[Ff]", page.text[start:head_end]):
        yield from (Mark(*span, partial(page.script, body, body_end)) for span in ((0, 0), (start, end)))
    elif info.startswith("{.include"):
        yield Mark(start, end, partial(page.unfollowed, start, end))
    elif named and (name == "math" or not dialect.runs_chunks):
        argument = page.text.index(named[0], start) + len(named[0])
        marks, prose = page.directive(Directive(name, start, argument, body_end, end))
        yield from marks
    else:
        yield Mark(start, end)
    if prose is not None and levels:
        skipped = source.position(prose)[0] - line - 1
        yield from _marks(page, dialect, "\n" * skipped + token.content.split("\n", skipped)[-1], line + 1, levels - 1)


def division(page: Page, start: int, attributes: str, key: str) -> None:
    """Opens `::: {#thm-name}`, `::: {.proof}`, a chunk of bookdown such as ```{lemma, label="name"}, or a mere box."""
    label = re.search(r"""(?:#|label\s*=\s*["'])([\w:.-]+)""", attributes)
    title = re.search(r"""(?:name|title)\s*=\s*["']([^"']*)""", attributes)
    words = re.findall(r"(?:^\{?|(?<![^\s{])[.#])([A-Za-z]+)", attributes)
    if (word := next(filter(kind_of, words), "")) and (kind := kind_of(word)):
        page.part(start, kind, word.lower(), key, [label[1]] if label else [], title[1] if title else "")
    else:
        page.event(Opening(None, key))
