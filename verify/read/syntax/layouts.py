"""Notation that is told by how it is laid out: a fraction that is a derivative, and the rows of `cases`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from verify.read import vocabulary as v
from verify.read.syntax.spelling import is_letter
from verify.read.tex.tokens import Token, Tokens, group_end, split, texts

DIFFERENTIALS = ("d", r"\partial")
JOINING = v.RELATIONS | v.SIGNS | v.commands("land lor")
OTHERWISE = ("otherwise", "else", "o.w", "o/w", "elsewhere")


class DerivativeParts(NamedTuple):
    operand: Tokens
    by: list[Tokens]
    order: Tokens = ()


def derivative_parts(top: Tokens, bottom: Tokens) -> DerivativeParts | None:
    if not top or top[0].text not in DIFFERENTIALS:
        return None
    if top[0].text == "d" and top[1:] and top[1].text in (*v.SIGNS, r"\cdot", r"\times"):  # as in (d - 1)/(d n)
        return None
    before, *by = split(bottom, top[0].text)
    if before or not by or not all(part and (is_letter(part[0]) or part[0].text in "({") for part in by):
        return None
    if texts(top[1:3]) != ["^", "{"]:
        return DerivativeParts(top[1:], by) if len(by) == 1 else None
    end = group_end(top, 2) + 1
    power, order, operand = texts(top[1:end]), top[3 : end - 1], top[end:]
    if len(by) == 1 and texts(by[0][-len(power) :]) == power:
        by = [by[0][: -len(power)]]
        return DerivativeParts(operand, by * 2) if texts(order) == ["2"] else DerivativeParts(operand, by, order)
    if texts(order) == [str(len(by))]:
        return DerivativeParts(operand, by)
    return DerivativeParts(operand, by, order) if len(by) > 1 else None


def guarded_rows(rows: list[Tokens]) -> list[tuple[Tokens, Tokens | None]]:
    """The value and the guard of each row of `cases`. Wherever `otherwise` stands, it comes last."""
    return sorted(_guarded_rows(rows), key=lambda row: row[1] is None)


def _guarded_rows(rows: list[Tokens]) -> Iterator[tuple[Tokens, Tokens | None]]:
    for row in rows:
        cells = [cell for cell in map(trimmed, split(row, "&")) if cell]
        if len(cells) == 1:
            cells = [cell for cell in map(trimmed, split(cells[0], v.GAP)) if cell]
        if not cells:
            continue
        guard = [token for token in _joined(cells[1:]) if token.text != v.GAP]
        words = guard[0].words.lower().strip(" .,") if guard else ""
        if "".join(texts(guard)) in ("otherwise", "else") or (len(guard) == 1 and words in OTHERWISE):
            yield cells[0], None
        else:
            yield cells[0], guard[1 if words in ("if", "for", "when") else 2 * (texts(guard[:2]) == ["i", "f"]) :]


def _joined(cells: list[Tokens]) -> Iterator[Token]:
    """Two operands in different columns are no product, so the & between them stays."""
    for before, cell in pairwise([(), *cells]):
        ends = (*before[-1:], cell[0])
        if before and texts(before) != ["i", "f"] and not any(each.words or each.text in JOINING for each in ends):
            yield cell[0].saying("&")
        yield from cell


def trimmed(cell: Tokens) -> Tokens:
    """Without the punctuation around it."""
    start, end = 0, len(cell)
    while end and cell[end - 1].text in (",", ".", ";", v.GAP):
        end -= 1
    while start < end and cell[start].text in (",", v.GAP):
        start += 1
    return cell[start:end]
