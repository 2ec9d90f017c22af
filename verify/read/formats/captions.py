"""Titles and captions that are given as settings: in attributes, in the options of a chunk, and in front matter."""

from __future__ import annotations

import re
from collections.abc import Iterator
from heapq import merge

from verify.read.tex.tokens import blanked

KEY = r"(?:(?:sub)?title|name|caption|header|abstract|description|summary|excerpt|thanks|(?:myst_)?substitutions"
KEY += r"|include-(?:before|after)|[a-z]{3}[-.](?:sub|s)?cap)"
STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
ATTRIBUTE = re.compile(rf"(?<![\w.-]){KEY}[ ]*=[ ]*(?P<value>(?:c\()?(?:(?:{STRING})(?:,[ ]*(?=[\"']))?)++)")
# A value goes on over the lines that are indented further, or are items.
ENTRY = re.compile(
    rf"(?m)^(?P<indent>[ \t>]*+(?:(?:\#|//|%%|--)\|)?[ ]*+):?{KEY}:"
    r"(?P<value>[^\n]*(?:\n(?:[ \t]*\n)*+(?P=indent)[ \t-][^\n]*)*+)"
)
CHUNK_LINE = re.compile(r"(?m)^[ \t>]*(?:#|//|%%|--)\|")
FORMULA = re.compile(
    r"\$\$(?P<display>[^$]+)\$\$|(?:\{math\}|:math:)`(?P<role>[^`]+)`|\\\((?P<brackets>[^$]{1,2000}?)\\?\\\)"
    r"|(?<!\\)\$(?!\s)(?P<dollars>[^$]+)(?<!\s)\$(?!\d)"
)


def caption_formulas(text: str, start: int, end: int) -> Iterator[tuple[int, int, bool, str]]:
    """The start and end of each, whether it is a display, and its text at the same lines and columns."""
    place, settings = start, merge(*(way.finditer(text, start, end) for way in (ATTRIBUTE, ENTRY)), key=re.Match.start)
    for setting in settings:
        if (first := setting.start("value")) < place:
            continue
        place, value = setting.end(), CHUNK_LINE.sub(lambda found: blanked(found[0]), setting["value"])
        quote = '"' if setting.re is ATTRIBUTE else value.lstrip(" \t\n[-")[:1]
        for found in FORMULA.finditer(value):
            kind = found.lastgroup or 0
            yield first + found.start(kind), first + found.end(kind), kind == "display", _unescaped(found[kind], quote)


def _unescaped(text: str, quote: str) -> str:
    if quote == '"':
        return re.sub(r"(?:\\\\)+", lambda run: run[0][::2].rjust(len(run[0])), text)
    return text.replace("''", "' ") if quote == "'" else text
