"""Macros that code gives to MathJax or KaTeX. Plain strings are read; a macro that is set in another way is doubted."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from verify.read.errors import DocumentError
from verify.read.formats.captions import STRING
from verify.read.formats.reading import Reading, first_file
from verify.read.formats.source import read_text
from verify.read.tex.macros import DEFINER
from verify.read.tex.meanings import Macro
from verify.read.tex.tokens import Lexer

TABLE = re.compile(r"""[Mm]acros["'\]]{0,2}\s*[:=]\s*\{""")
COMMENT = re.compile(r"(?m)^[ \t]*+(?://[^\n]*|/\*(?s:.*?)(?:\*/|\Z))")
HIDDEN_SCRIPT = re.compile(r"(?s)<!--\s*<script.*?(?:-->|\Z)")
GAP = r"(?:[\s,]|//[^\n]*|/\*(?s:.*?)\*/)*+"
KEY = r"""\\*["']?\\*(?P<name>\w+)\\*["']?\s*:\s*"""
PLAIN_ENTRY = re.compile(
    rf"""{GAP}{KEY}(?P<list>\[\s*)?(?P<body>{STRING}|(?:String\.raw)?`[^`$]*`)
    (?(list)(?:\s*,\s*["']?(?P<count>\d)["']?(?:\s*,\s*(?P<default>{STRING}))?)?[\s,]*\])(?=\s*(?:[,}}]|/[/*]))""",
    re.VERBOSE,
)
OTHER_ENTRY = re.compile(
    rf"{GAP}(?:{KEY})?(?:{STRING}|`[^`]*`|\[(?:{STRING}|[^\]])*+\]|\{{(?:{STRING}|[^{{}}])*+\}}|[^,{{}}\[\"'`])++"
)
SET_ALONE = re.compile(
    r"""[Mm]acros["'\]]{0,2}(?:\.|\[["']\\*)([A-Za-z]+)["'\]]{0,2}\s*=(?!=)|(?:\.|define)Macro\(\s*["']\\*([A-Za-z]+)"""
)
DEFINED = re.compile(rf"{DEFINER}[*\s{{]*+\\+([A-Za-z]+)")
LINKED = re.compile(r"""<script\b[^<>]{0,200}?\bsrc=(?![^<>]{0,9}//)[^<>]{0,99}?(?<![\w./-])/?([\w./-]+\.js)\b""")
PHYSICS = re.compile(r"""\[tex\]/physics|\[\+\]["']\s*:\s*\[[^\]]{0,500}\bphysics""")
MINIFIED = re.compile(r"(?m)^.{5000}")


def take_settings(reading: Reading, text: str) -> None:
    """In JavaScript, or in HTML that holds some."""
    text = COMMENT.sub("", HIDDEN_SCRIPT.sub("", text))
    if PHYSICS.search(text):
        reading.load_physics()
    for entry in _entries(text):
        if entry.re is PLAIN_ENTRY:
            parts = filter(None, entry.group("body", "count", "default"))
            take_macro(reading, entry["name"], list(map(_value, parts)))
        else:
            _doubt(reading, entry["name"])
    for names in SET_ALONE.findall(text):
        _doubt(reading, "".join(names))


def take_script(reading: Reading, text: str) -> None:
    take_settings(reading, text)
    for name in DEFINED.findall(COMMENT.sub("", text)):
        _doubt(reading, name)


def take_script_file(reading: Reading, options: Iterable[Path]) -> None:
    """What is minified is a library, such as MathJax itself."""
    with suppress(DocumentError):
        if (path := first_file(options)) and not MINIFIED.search(text := read_text(path)):
            take_script(reading, text)


def take_linked_scripts(reading: Reading, html: str, folders: list[Path]) -> None:
    for name in LINKED.findall(html):
        take_script_file(reading, (folder / name for folder in folders))


def doubt_macros(reading: Reading, code: str) -> None:
    """Of code in another language, whose strings have escapes of their own."""
    names = [entry["name"] for entry in _entries(code)]
    for name in (*names, *map("".join, SET_ALONE.findall(code)), *DEFINED.findall(code)):
        _doubt(reading, name)


def take_macro(reading: Reading, name: str, meaning: object) -> None:
    """From MathJax's `[body, count, default]`, or from a body alone, whose arguments are those that it uses."""
    meaning = meaning.get("macro") if isinstance(meaning, dict) else meaning
    parts, name = meaning if isinstance(meaning, list) else [meaning], name.removeprefix("\\")
    if not parts or not all(isinstance(part, str) for part in parts):
        _doubt(reading, name)
    elif re.fullmatch("[A-Za-z]+", name):
        count = parts[1] if parts[1:] else max(re.findall(r"#(\d)", str(parts[0])), default="0")
        default = "".join(f"[{each}]" for each in parts[2:3])
        reading.alone(f"\\newcommand\\{name}[{count}]{default}{{{parts[0]}}}")


def _doubt(reading: Reading, name: str | None) -> None:
    if name:
        reading.expander(Lexer("")).define(f"\\{name}", Macro(doubt="what code sets it to"), globally=True)


def _entries(text: str) -> Iterable[re.Match[str]]:
    place = 0
    while table := TABLE.search(text, place):
        place = table.end()
        while entry := PLAIN_ENTRY.match(text, place) or OTHER_ENTRY.match(text, place):
            yield entry
            place = entry.end()


def _value(literal: str) -> str:
    if literal.startswith("String.raw"):
        return literal.split("`")[1]
    return literal if literal.isdecimal() else re.sub(r"\\(.)", r"\1", literal[1:-1])
