"""A document for the report to show. Nothing here bears on a verdict."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from html import unescape
from itertools import groupby, pairwise
from pathlib import Path

from verify.claims.document import Cell, Document, Paragraph, Piece, Row, Sign
from verify.claims.obligation import Span
from verify.read import vocabulary as v
from verify.read.errors import Unreadable
from verify.read.formats.blocks import REFERENCE, Block, ContextLine, Formula, Part, Problem, Prose
from verify.read.formats.files import read_blocks
from verify.read.formulas import SOURCE_LENGTH
from verify.read.syntax.spelling import LENGTH, standardized
from verify.read.tex.tokens import Token, Tokens, commands, group_end, step, texts

UNSEEN = frozenset(
    commands(
        "displaystyle textstyle nonumber notag allowbreak displaybreak qedhere relax protect xspace ensuremath small "
        "large Large normalsize footnotesize scriptsize smash mathclap shoveleft shoveright lefteqn nolimits"
    )
)
UNSEEN_WITH_ARGUMENT = frozenset(commands("label require color textcolor colorbox vspace vphantom"))
WORDS = v.TEXT | frozenset(commands("tag intertext shortintertext textsc eqref ref"))
WITH_COLUMNS = ("alignat", "alignedat", "IEEEeqnarray")
RESPELLED = {r"\mathds": r"\mathbb", r"\mathbbm": r"\mathbb", r"\mleft": r"\left", r"\mright": r"\right"}
RESPELLED |= {
    r"\arg": r"\operatorname{arg}",
    r"\argmin": r"\operatorname{argmin}",
    r"\argmax": r"\operatorname{argmax}",
}
RESPELLED |= {r"\begin{dcases}": r"\begin{cases}", r"\end{dcases}": r"\end{cases}"}
SIGN_STARTS = (":", r"\not", "<", ">", "!")
LIGATURES = {"``": "“", "''": "”", "---": "—", "--": "–"}


def read_appearance(path: Path, context: Path | None = None) -> Document:
    """Raises `DocumentError`."""
    paragraphs, seen = [], set[Part]()
    for _, group in groupby(read_blocks(path, context), _paragraph_of):
        first, *_ = blocks = list(group)
        part = next((each for each in reversed(first.within) if each.kind != "section"), None)
        is_heading = first.in_title and bool(first.within) and (part is None or part is not first.within[-1])
        lead = ""
        if part and part not in seen and not isinstance(first, ContextLine):
            seen.add(part)
            says_so = isinstance(first, Prose) and part.name in first.text[: len(part.name) + 8].lower()
            lead = "" if says_so else part.name.capitalize()
        level = len(first.within) * is_heading
        paragraphs.append(Paragraph(_with_punctuation([*map(_piece, blocks)]), level, part.kind if part else "", lead))
    return Document(str(path), tuple(paragraphs))


def _paragraph_of(block: Block) -> object:
    return None if isinstance(block, ContextLine) else (block.paragraph, block.in_title, block.within)


def _piece(block: Block) -> Piece:
    place = block.span.file, block.span.cell, Span(*block.span[2:])
    match block:
        case Prose():
            return Piece("prose", *place, _typeset_words(block))
        case ContextLine():
            return Piece("context", *place, block.text)
        case Problem():
            return Piece("display", *place, block.cause)
    labels = tuple(label.name for label in block.labels)
    return Piece("display" if block.display else "inline", *place, block.source[:SOURCE_LENGTH], _rows(block), labels)


def _typeset_words(prose: Prose) -> str:
    words = REFERENCE.sub(r"(\1)", prose.text)
    if prose.span.file.endswith(".tex"):
        return re.sub("|".join(LIGATURES), lambda found: LIGATURES[found[0]], words)
    return words if prose.span.file.endswith((".rst", ".txt")) else unescape(words)


def _with_punctuation(pieces: list[Piece]) -> tuple[Piece, ...]:
    """A comma or full stop joins the inline formula before it, or a browser may start a line with it."""
    for place, (formula, words) in enumerate(pairwise(list(pieces))):
        if formula.kind == "inline" and formula.rows and words.kind == "prose" and words.text[0] in ".,;:)?":
            *above, (*before, last) = formula.rows
            pieces[place] = replace(formula, rows=(*above, (*before, (*last, rf"\text{{{words.text[0]}}}"))))
            pieces[place + 1] = replace(words, text=words.text[1:])
    return tuple(pieces)


def _rows(formula: Formula) -> tuple[Row, ...]:
    rows: list[list[list[str | Sign]]] = [[[]]]
    try:
        for part in _parts(list(_seen(formula.tokens))):
            if part is None:
                rows.append([[]])
            elif part == "&" and len(rows[-1]) == 1:
                rows[-1].append([])
            elif part == "&":  # it closes a relation's own column, or leads to a remark
                rows[-1][-1] += [r"\quad"] * (len(rows[-1][-1]) > 1)
            else:
                rows[-1][-1].append(part)
    except Unreadable:
        return ()
    return tuple(tuple(map(_joined, row)) for row in rows if any(row))


def _seen(tokens: Tokens) -> Iterator[Token]:
    """Without what prints nothing, and with each run of words as one token."""
    place = 0
    while place < len(tokens):
        token, place = tokens[place], place + 1
        name = token.text.rstrip("*}").partition("{")[2]
        ahead = "".join(texts(tokens[place : place + 12]))
        if token.text in WORDS | UNSEEN_WITH_ARGUMENT or (name in WITH_COLUMNS and step(token) > 0):
            place += ahead.startswith("*")
            end = group_end(tokens, place) if texts(tokens[place : place + 1]) == ["{"] else place
            inside, place = tokens[place + 1 : end] if end > place else tokens[place : end + 1], end + 1
            yield from _words(token, inside) if token.text in WORDS else [token] * bool(name)
        elif token.text in v.KERNS:
            place += length.end() if (length := LENGTH.match(ahead)) else 0
        elif token.text not in UNSEEN:
            yield token._replace(text=RESPELLED.get(token.text, token.text))
            if option := (token.text == v.ROW or name in v.LAYOUTS) and re.match(
                rf"\[({LENGTH.pattern}|[tbc])]", ahead
            ):
                place += option.end()


def _words(command: Token, inside: Tokens) -> Iterator[Token]:
    """Words may hold formulas of their own, between dollar signs."""
    is_cited = command.text in (r"\tag", r"\eqref", r"\ref")
    runs: list[list[Token]] = [[]]
    for token in inside:
        runs[-1] += [token.saying("")] if token.text in ("$", r"\(", r"\)") else [token]
        runs += [[]] * (token.text in ("$", r"\(", r"\)"))
    yield command.saying(r"\quad(" if command.text == r"\tag" else "(" if is_cited else "{")
    for number, run in enumerate(runs):
        if number % 2:
            yield from (token for token in _seen([each for each in run if each.text not in WORDS]) if token.text)
        elif words := "".join(" " * token.spaced + _letter(token.text) for token in run):
            yield command.saying(rf"\text{{{words}}}")
    yield command.saying(")" if is_cited else "}")


def _letter(text: str) -> str:
    if text in ("~", r"\ ", r"\,", r"\;", r"\quad"):
        return " "
    return "" if text in ("{", "}") or text[1:].isalpha() else text[-1:]


def _parts(tokens: Sequence[Token]) -> Iterator[str | Sign | None]:
    """None ends a row. Only the outermost rows and columns are ours to lay out; inner ones become a table."""
    groups = brackets = 0
    spelled = ["", *texts(tokens), ""]
    for place, token in enumerate(tokens):
        before, text, after = spelled[place : place + 3]
        is_layout = text.rstrip("*}").partition("{")[2] in v.LAYOUTS and bool(step(token))
        if is_layout and not groups:
            continue
        is_fence = text in (r"\left", r"\right")
        change = 1 - 2 * (text == r"\right") if is_fence else step(token)
        if is_fence or text in ("{", "}") or text.startswith((r"\begin{", r"\end{")):
            groups = max(groups + change, 0)
        elif before not in (r"\left", r"\right"):
            brackets = max(brackets + change, 0)
        is_outside = not brackets and groups == ((before, after) == ("{", "}"))  # as the second of \overset{…}{=}
        if is_layout:
            yield r"\begin{array}{rlrlrlrl}" if change > 0 else r"\end{array}"
        elif text in (v.ROW, "&") and not groups:
            yield None if text == v.ROW else text
        elif text in SIGN_STARTS and is_outside and _is_relation(after):
            continue
        elif is_outside and _is_relation(text) and before not in v.SIZES | {"^", "_"}:
            sign = before + text if before in SIGN_STARTS else text
            yield Sign(r"\ne" if sign == r"\not=" else sign, token.line, token.column)
        else:
            yield " & " if text == "&" else text + " " * (text[0] == "\\" and after[:1].isalpha())


@cache
def _is_relation(text: str) -> bool:
    try:
        return bool(text) and any(token.text in v.RELATIONS for token in standardized([Token(text, 1, 1)]))
    except Unreadable:
        return False


def _joined(parts: list[str | Sign]) -> Cell:
    cell: list[str | Sign] = []
    for is_latex, run in groupby(parts, lambda part: isinstance(part, str)):
        found = list(run)
        cell += ["".join(map(str, found))] if is_latex else found
    return tuple(cell)
