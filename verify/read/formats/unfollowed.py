"""Markup of a page that looks like an include or like mathematics, in a dialect that is not known."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from verify.read.errors import DocumentError
from verify.read.formats.bare import NOTATION, RELATION, is_plain_equation
from verify.read.formats.captions import FORMULA
from verify.read.formats.source import read_text

BRINGS_IN = re.compile(
    r"(?i)includ|embed|import|insert|snippet|partial|render|template|child|read-?file|8<|<<\[|^\{\{[\w./-]+\}\}"
)
LINKS = re.compile(r"(?i)ref\b|link|url|download|title|code|highlight")
DOCUMENT = r"(?i:md|mdx|markdown|[qr]md|ipynb|tex|rst)"
FILE_NAME = re.compile(rf"(?<![\w./:-])[\w./-]{{1,200}}\.(?:(?P<document>{DOCUMENT})|html?|txt|csv)(?![\w.])")
COMPUTED_NAME = re.compile(r"include\w*[ ]+[\w./-]*\{\{")
# A tag of a template, and the ways in which tools without templates bring in a file.
TAG = r"""\{\{[^{}\n]{1,500}\}\} | \{%(?:[^%\n]|(?<!\{)%(?!\})){1,500}%\}
    | \[!(?i:include)[^\n]{1,300}?\)\] | <<\[[^\]\n]{1,200}\]
    | ^::[ ]?include\b[^\n]* | ^[ \t]*-+8<-+[ \t]*\n(?:[^\n]+\n){1,50}?[ \t]*-+8<-+
    | \]\([^\s()]{1,200}[ ]["']:include[^()\n]{0,99}\)
    | \\(?:subfile|(?:sub)?import\{[^{}\n]{0,200}\})\{[^{}\n]{1,200}\}"""
NAMES_MATHEMATICS = re.compile(r"(?i)math|tex(?!t)|equation|formula")
UNSHOWN = re.compile(r"(?s)<!--.*?(?:-->|\Z)|<(pre|code|script|style)\b.*?(?:</\1>|\Z)")
DISPLAY = re.compile(r"(?s)\\\[.{1,2000}?\\\]|\\begin\{.{1,2000}?\\end\{")


def holds_a_statement(path: Path) -> bool:
    with suppress(DocumentError):
        text = UNSHOWN.sub("", read_text(path))
        return any(RELATION.search(found[0]) for way in (FORMULA, DISPLAY) for found in way.finditer(text))
    return False


def is_lost_equation(text: str, *, finds_bare: bool) -> bool:
    """One that has no delimiters, and would not be found as bare LaTeX either."""
    is_found = re.search(r"[$`]|\\[\[(]|\\begin", text) or NOTATION.search(text)
    return is_plain_equation(text) and not (is_found if finds_bare else "`" in text)
