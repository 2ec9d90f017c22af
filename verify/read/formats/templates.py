"""What a site fills in or takes for markup before a formula is typeset. To TeX it would be symbols."""

from __future__ import annotations

import re
from bisect import bisect
from functools import lru_cache

from verify.read.formats.source import Source

VALUE = r"[A-Za-z_][^{}\\^\n]{0,200}"
SPACED = re.compile(rf"\{{\{{-?[ ]{VALUE}[ ]-?\}}\}}")
# Without spaces it is also how editors write an argument, or a letter with its index.
TIGHT = re.compile(rf"\{{\{{[ ]?({VALUE})\}}\}}")
BEFORE_ARGUMENT = re.compile(r"(?:\\[A-Za-z]+|[\^_{}\]])[ ]*\Z")
WORD = re.compile(r"[A-Za-z]{2,}[\w. ]*")
VARIABLE = re.compile(r"\{%-?[ ]*(?:set|assign|capture|for)[ ]+(\w+)")
SETTINGS = re.compile(r"(?s)\s*---[ \t]*\n.*?\n---")
SETTING = re.compile(r"(?m)^[ ]*(\w+):[ ]")
STATEMENT = re.compile(r"\{%-?[ ]*[a-z][^\n]{0,200}?%\}|\{\{[<%][ ]*[a-z][^\n]{0,200}?[>%]\}\}")
RAW = re.compile(r"\{%-?\s*(end)?raw\s*-?%\}")
HTML = re.compile(r"<!--|<br[ ]*/?>|</[a-z]{1,9}>")
ESCAPED_EQUALS = re.compile(r"(?<!\\)\\=")


def foreign_markup(source: Source, start: int, text: str) -> str:
    """Why the formula of a page that has this text is not read, if it holds any."""
    if found := STATEMENT.search(text) or (None if "{{" in text and is_raw(source, start) else _value(source, text)):
        return filled_in(found[0])
    found = HTML.search(text) or ESCAPED_EQUALS.search(text)
    return f"the formula holds {found[0]}, which is markup and not LaTeX" if found else ""


def filled_in(template: str) -> str:
    return f"the formula holds {template}, which a template may fill in"


def is_raw(source: Source, place: int) -> bool:
    """Whether templates are switched off there."""
    return bisect(_raw_edges(source.text), place) % 2 == 1


@lru_cache(maxsize=1)
def _raw_edges(page: str) -> list[int]:
    edges: list[int] = []
    for switch in RAW.finditer(page):
        if bool(switch[1]) == len(edges) % 2:
            edges.append(switch.end())
    return edges[: len(edges) // 2 * 2]


def _value(source: Source, text: str) -> re.Match[str] | None:
    if "{{" not in text:
        return None
    for found in TIGHT.finditer(text):
        is_argument = BEFORE_ARGUMENT.search(text, max(found.start() - 40, 0), found.start())
        is_variable = found[1].strip() in _variables(source.text) | source.variables
        if is_variable or (WORD.fullmatch(found[1]) and not is_argument):
            return found
    return SPACED.search(text)


@lru_cache(maxsize=1)
def _variables(page: str) -> frozenset[str]:
    front = SETTINGS.match(page)
    return frozenset([*VARIABLE.findall(page), *SETTING.findall(front[0] if front else "")])
