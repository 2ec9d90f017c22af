"""LaTeX with no delimiters, among prose in any script. A line of nothing else is a display; a part of one is inline."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate

HIDDEN = "\0"  # stands for text that was recognised as something else
LONGEST_EQUATION = 5_000  # characters that are looked at
PART = re.compile(r"\\[A-Za-z]+|\\.|[{}]|[^\W\d_]+|[\0。，、；：！？（）「」“”\"]|[.;?!](?=\s+[^\W\d_]{2}|\s+[A-Z]\s)")
RELATION = re.compile(
    r"[=<>≤≥≠≈]|\\(?:[lg]eq?(?:slant)?|[lg]t|neq?|approx|doteq|equiv|succ(?:eq)?|prec(?:eq)?)(?![a-z])"
)
NOTATION = re.compile(r"\\[A-Za-z|]|\^|_\{|[‖∇∂∑²≤≥]")
PARAGRAPH = re.compile(r"\n[ \t>]*\n([^\n%]+)")
MARKER = re.compile(r"[ \t]*(?:>[ \t]+)*(?P<item>(?:[-*+•]|#+|\d+[.)]|\[\^[^\]]{1,99}\]:)[ \t]+(?:>[ \t]+)*)?")
SHORT_WORDS = re.compile("a[nst]|b[ey]|d[eo]|e[nst]|i[fnst]|l[ae]|o[fnr]|so|to|u[mnps]|we|zu")
FUNCTION = re.compile(r"(?:exp|log|sinh?|cosh?|tanh?|sqrt|max|min|det|diag|softplus|sigmoid)[A-Za-z]?")


def bare_formulas(text: str, *, plain: bool) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each, and whether it is a display.

    `text` is the source with code and delimited formulas hidden. Only `plain` text has formulas without LaTeX.
    """
    lines = text.split("\n")
    starts, number = [0, *accumulate(len(line) + 1 for line in lines)], 0
    while number < len(lines):
        line, start = lines[number], starts[number]
        number += 1
        if not line.strip(HIDDEN + " "):
            continue
        marker = MARKER.match(line)
        assert marker is not None
        runs = _runs(line, marker.end())
        if runs == [(marker.end(), len(line))] and not marker["item"] and line.strip():
            while number < len(lines) and _continues(lines[number - 1], lines[number]):
                number += 1
            line = text[start : starts[number] - 1]
            leads = number < len(lines) and RELATION.match(lines[number].lstrip(" \t&")) and NOTATION.search(line)
            if _is_statement(line[marker.end() :], plain) or leads:
                yield start + marker.end(), start + len(line), True
        else:
            yield from ((start + a, start + b, False) for a, b in runs if _is_statement(line[a:b], plain))


def has_prose(text: str) -> bool:
    return any(part[0].isalpha() and _is_word(text, part) for part in _outside_braces(text, 0))


def is_plain_equation(text: str) -> bool:
    """LaTeX that has a relation outside its braces and formulas, and neither words nor settings such as `width=3`."""
    text = re.sub(r"(?<!\\)%[^\n]*|\{[^{}]*\}|\$[^$]*\$|\\\([^\n]{0,500}?\\\)", " ", text[:LONGEST_EQUATION])
    is_setting = re.match(r"\s*[A-Za-z]{4,}=", text)
    return bool(RELATION.search(re.sub(r"<[\d+,-]+>", "", text))) and not is_setting and not has_prose(text)


def holds_paragraph(text: str, start: int, end: int) -> bool:
    """Whether prose follows a blank line, which shows that the closing delimiter belongs to another formula."""
    return any(has_prose(found[1]) for found in PARAGRAPH.finditer(text, start, end))


def _is_statement(text: str, plain: bool) -> bool:
    is_markup = re.search(r"</?[A-Za-z]+[^<>]*>|^[\W_]*$|=[\"']|^\s*(?::::|\|.*\|.*\|\s*$(?<= \|))", text)
    return bool(RELATION.search(text)) and (plain or bool(NOTATION.search(text))) and not is_markup


def _continues(line: str, following: str) -> bool:
    if not following.strip() or _runs(following, 0) != [(0, len(following))]:
        return False
    added = following.lstrip(" \t&").startswith(("+", "-", r"\cdot", r"\times")) and not RELATION.search(following)
    return (added and bool(following.strip(" \t-"))) or line.rstrip().endswith(("+", "-", "=", "\\\\"))


def _runs(line: str, start: int) -> list[tuple[int, int]]:
    """The stretches between words. Closing punctuation alone is no prose."""
    runs = []
    for part in _outside_braces(line, start):
        if part[0].isalpha() and not _is_word(line, part):
            continue
        if part[0] in "。，" and not line[part.end() :].strip():
            break
        # Letters that touch a word of another script, as in "x是", belong to the formula.
        edges = [place for place, letter in enumerate(part[0]) if _is_foreign(letter)] or [0, len(part[0]) - 1]
        runs.append((start, part.start() + edges[0]))
        start = part.start() + edges[-1] + 1
    return [*runs, (start, len(line))]


def _outside_braces(text: str, start: int) -> Iterator[re.Match[str]]:
    depth = 0
    for part in PART.finditer(text, start):
        depth = max(depth + (part[0] == "{") - (part[0] == "}"), 0)
        if part[0] == HIDDEN or (depth == 0 and part[0][0] not in "\\}"):
            yield part


def _is_foreign(letter: str) -> bool:
    plain = unicodedata.normalize("NFKD", letter)[0]
    return letter.isalpha() and not plain.isascii() and not unicodedata.name(plain, "").startswith("GREEK")


def _is_word(text: str, letters: re.Match[str]) -> bool:
    """Letters side by side are a product or a name where an operator or a script touches them."""
    word, (start, end) = letters[0], letters.span()
    if any(map(_is_foreign, word)):
        return True
    before, after = text[max(start - 3, 0) : start], text[end : end + 3]
    attached = re.search(r"[\d_^]$|[=+<>/] *$", before) or re.match(r"[_^(]| *[=+<>/]", after)
    if attached or FUNCTION.fullmatch(word):
        return False
    spoken = not word.isascii() or re.search("[aeiou]|^[a-z]{4}", word)
    return bool(SHORT_WORDS.fullmatch(word.lower())) or (len(word) > 2 and bool(spoken))
