"""reStructuredText. docutils finds its blocks, and is given no directive that could open a file or run anything."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from unittest.mock import patch

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, states

from verify.read.errors import DocumentError
from verify.read.formats.lists import LATER_NUMBER, Listing
from verify.read.formats.outline import Naming
from verify.read.formats.page import CODE_DIRECTIVES, Directive, Mark, Page
from verify.read.formats.reading import Reading
from verify.read.formats.source import Source, read_text

MARKUP = re.compile(
    r"""(?P<literal>``(?![\s)])(?:[^\n]|\n(?![ \t]*\n)){1,500}?``(?!`))
    | (?::(?P<role>[\w:+-]{1,40}):|(?<![A-Za-z\d\\]))`(?P<text>(?:[^`\n]|\n(?![ \t]*\n)){1,2000})(?<!(?i::math:))`
        (?::(?P<after>\w+):|(?P<link>_+))?
    | ^[ \t]*\.\.[ ]_(?P<target>[^:\n]+):[^\n]*
    | (?P<lost>\.\.[ ]*(?:math::?|include::)|(?<![\w:])(?::math:?[ ]*|math:)(?=`)|\$\$(?=[^$]{1,2000}\$\$))
    | (?<![\\$])\$(?![\s$])(?P<dollars>[^$`\n]{1,2000})(?<!\s)\$(?!\d)
    | (?P<comment>^[ \t]*\.\.(?=\s)(?![ ]+(?:\[|math:|include::)))
    | (?P<blank>\n(?=[ \t]*(?:\n|(?:[-*+]|\#\.|\d+\.)[ ])))""",
    re.VERBOSE | re.MULTILINE,
)
DECORATION = re.compile(r"\A\n\s*(?:[-*+]\s|#\.|\d+\.\s|([^\w\s])\1{2,}\s*$)|\*+|\\ |:(?=:\s*$)")
HEAD = re.compile(r"\.\.[ ]+(?:\|[^|\n]+\|[ ]+)?([\w:+.-]+?)[ ]?::(?=\s|\Z)")
CONTEXT = re.compile(r"[ \t]*\.\.\s+verify(?::|[ \t]*(?=\n))")
CONFIGURED_ROLE = re.compile(r"""(?m)^(?:default_role *= *["']|[^#\n]*\.\. default-role:: *)([\w:+-]+)""")
MOST_INCLUDES = 10  # that are searched for roles
WITHOUT_BLOCKS = ("math", "include", "mdinclude", "raw", "parsed-literal")


def read_rst(reading: Reading, source: Source) -> None:
    page = Page(reading, source, "rst", partial(DECORATION.sub, ""))
    settings = "\n".join([reading.sphinx, *(each.text for each in source.lineage), *_included_texts(source)])
    if reading.default_role is None and (roles := CONFIGURED_ROLE.findall(reading.sphinx)):
        reading.default_role = roles[-1]
    own_roles = dict(re.findall(r"\.\. role:: *([\w:+-]+)\((math|raw)\)", settings.lower()))
    document = _parsed(source)
    page.scan(_blocks(page, document), MARKUP, partial(_marked, page, _running_lines(document), own_roles))
    page.play()


def _running_lines(document: nodes.document) -> set[int]:
    """Those that go on with a paragraph, counted from 0. No block starts on them."""
    return {
        line
        for node in document.findall(nodes.paragraph)
        if node.line and not isinstance(node.parent, nodes.system_message)
        for line in range(node.line, node.line + node.rawsource.count("\n"))
    }


def _included_texts(source: Source) -> Iterator[str]:
    """Roles are often declared in a file that every page includes."""
    for name in set(re.findall(r"(?m)^\.\. include:: *(\S+)", source.text)[:MOST_INCLUDES]):
        with suppress(DocumentError):
            yield read_text(source.path.parent / name)


def _marked(page: Page, running: set[int], own_roles: dict[str, str], found: re.Match[str]) -> None:
    (start, end), role = found.span(), (found["role"] or found["after"] or "").lower()
    role = "math" if role.endswith(":math") else own_roles.get(role, role)  # a colon of the prose may come before
    if found["blank"]:
        page.mark(start + 1, start + 1, page.reading.break_paragraph)
    elif found["comment"] and _is_text(page, running, start):
        return
    elif found["comment"]:  # docutils keeps no line for these
        end = _block_end(page.text, start)
        context = CONTEXT.match(page.text, start, end)
        page.mark(start, end, partial(page.context_lines, context.end(), end) if context else None)
    elif found["target"]:
        page.mark(start, end, partial(page.reading.events.append, Naming(found["target"].strip("`"), ahead=True)))
    elif found["lost"]:
        page.mark(start, end, partial(page.problem, start, end, f"{found[0]} is not read as markup where it stands"))
    elif found["dollars"] and re.search("math_dollar|texext", page.reading.sphinx):
        page.mark(start, end, partial(page.formula, *found.span("dollars"), False))
    elif found["text"] and not role and not found["link"]:
        page.mark(start, end, partial(_in_default_role, page, own_roles, *found.span("text")))
    elif role == "math":
        page.mark(start, end, partial(page.formula, *found.span("text"), False))
    elif re.search("raw|math|latex", role) and re.search(r"\$|\\[\[(]|\\begin", found["text"]):
        page.mark(start, end, partial(page.embedded, *found.span("text"), "latex"))
    elif role in ("eq", "ref", "numref", "math:numref", "prf:ref"):
        label = found["text"].rpartition("<")[2].rstrip(">")
        page.mark(start, end, says=rf"\{'eq' * (role in ('eq', 'math:numref'))}ref{{{label}}}")
    else:
        page.mark(start, end, says=(found["text"] or found[0]).replace("\n", " "))


def _is_text(page: Page, running: set[int], dots: int) -> bool:
    """Also in a table, where two dots stand for an empty cell."""
    line = page.source.position(dots)[0] - page.source.first_line
    return (line in running or bool(page.tables.at(dots))) and not CONTEXT.match(page.text, dots)


def _in_default_role(page: Page, own_roles: dict[str, str], start: int, end: int) -> None:
    """Which that is depends on the directives before, also those of included files."""
    role = (page.reading.default_role or "").lower()
    if own_roles.get(role, role) == "math":
        page.formula(start, end, False)
    else:
        page.reading.prose(page.source, page.source.span(start - 1, end + 1), page.text[start:end])


class _AnyDirective(rst.Directive):
    """Stands in for every directive, also those of Sphinx, and notes where it is."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        node = nodes.container(directive=self.name.lower(), lines=self.block_text.rstrip().count("\n") + 1)
        node["first"] = self.lineno
        if node["directive"] not in WITHOUT_BLOCKS and not CODE_DIRECTIVES.fullmatch(node["directive"]):
            # What shares the line of the directive is its title, and is indented differently from the body.
            skipped = int(self.content_offset < self.lineno)
            self.state.nested_parse(self.content[skipped:], self.content_offset + skipped, node)
        return [node]


def _parsed(source: Source) -> nodes.document:
    settings = frontend.get_default_settings(rst.Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = 5
    settings.line_length_limit = len(source.text) * 8
    document = utils.new_document(source.file, settings)
    text = re.sub("[\v\f\x1c-\x1e\x85\u2028\u2029]", " ", source.text)  # docutils would count them as line ends
    try:
        with (
            patch.object(directives, "directive", lambda *_: (_AnyDirective, [])),
            # It copies the rest of the text at each directive, only to find those that follow without a blank line.
            patch.object(states.Body, "explicit_list", lambda *_: None),
            patch.object(states.Inliner, "parse", lambda _, text, *__: ([nodes.Text(text)], [])),
        ):
            rst.Parser().parse(text, document)
    except (RecursionError, IndexError) as error:
        raise DocumentError(f"{source.file}: docutils cannot parse it: {error}") from None
    return document


def _blocks(page: Page, document: nodes.document) -> Iterator[Mark]:
    source = page.source

    def offset(line: int) -> int:
        return source.offset(max(line, 1) + source.first_line - 1)

    for node in document.findall(nodes.Element):
        line = node.line or 0
        if isinstance(node.parent, nodes.system_message) or _would_hide_cells(node):
            continue
        if isinstance(node, nodes.container) and "directive" in node:
            end = offset(node["first"] + node["lines"])
            head = HEAD.search(page.text, offset(node["first"]), offset(node["first"] + 1))
            if head and node["directive"] == "default-role":
                role = page.text[head.end() : end].strip()
                yield Mark(head.start(), end, partial(setattr, page.reading, "default_role", role))
            elif head and not page.text[offset(node["first"]) : head.start()].lstrip().startswith("|"):
                yield from page.directive(Directive(node["directive"], head.start(), head.end(), end, end))[0]
        elif isinstance(node, nodes.title) and isinstance(node.parent, nodes.section):
            start, level = offset(line - 1), sum(isinstance(each, nodes.section) for each in _ancestors(node))
            yield Mark(start, start, partial(page.heading, start, level))
            yield Mark(offset(line), offset(line + 1), page.reading.break_paragraph)
        elif isinstance(node, nodes.list_item) and line:
            yield from _item(page, node, offset(line))
        elif isinstance(node, nodes.literal_block | nodes.doctest_block) and line:
            yield Mark(offset(line), offset(line + node.astext().count("\n") + 1))


def _would_hide_cells(node: nodes.Element) -> bool:
    """A block takes whole lines, and in a table it shares them. A display in the last column minds its neighbours."""
    if not isinstance(node, nodes.container | nodes.literal_block | nodes.doctest_block):
        return False
    cell = next((each for each in _ancestors(node) if isinstance(each, nodes.entry)), None)
    return cell is not None and not (node.get("directive") == "math" and cell is cell.parent.children[-1])


def _item(page: Page, node: nodes.list_item, start: int) -> Iterator[Mark]:
    key, siblings = f"list {id(node.parent)}", node.parent.children
    events = [(start, Listing("item", key))]
    if node is siblings[0]:
        events.insert(0, (start, Listing("resume" if LATER_NUMBER.match(page.text, start) else "open", key)))
    if node is siblings[-1]:
        events.append((min(_block_end(page.text, start) + 1, len(page.text)), Listing("close", key)))
    yield Mark(start, start, page.reading.break_paragraph)
    yield from (Mark(at, at, partial(page.reading.events.append, event)) for at, event in events)


def _ancestors(node: nodes.Node) -> Iterator[nodes.Node]:
    while node.parent is not None:
        node = node.parent
        yield node


def _block_end(text: str, start: int) -> int:
    """After the lines that are indented under the one at `start`."""
    found = re.compile(
        r"([ \t]*)(?:\.\.[ \t]*\n(?=[ \t]*\n)|[^\n]*(?:(?:\n[ \t]*(?=\n))*+\n\1[ \t]+\S[^\n]*)*+)"
    ).match(text, start)
    return found.end() if found else start
