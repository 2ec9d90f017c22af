"""A d that is declared, as a dimension often is, may still be a differential. And da/db may then be a fraction."""

from __future__ import annotations

from collections.abc import Iterator

from verify.read.elaborate.cursor import Cursor
from verify.read.syntax import tree as t
from verify.read.syntax.names import Key, as_name
from verify.read.syntax.parser import parse
from verify.read.syntax.spine import Spine
from verify.read.tex.tokens import group_end, texts
from verify.terms import Div, Term, rel

DIFFERENTIAL = r"d may be a differential; write a derivative as \frac{dy}{dx}, or put \cdot after the number d"
QUOTIENT = r"d is a number, so this derivative may be a fraction; put \cdot after d, or write \mathrm{d}"


def may_be_a_quotient(p: Cursor, tree: t.Derivative) -> bool:
    """Whether d is a number here, and is not set upright."""
    if tree.is_partial or tree.operand is None or any(k.text == "d" and k.font == "upright" for k in tree.tokens):
        return False
    return isinstance(d := p.find(Key("d")), Term) and d.is_scalar


def as_a_quotient(p: Cursor, tree: t.Derivative) -> Term | None:
    """None unless that reading is taken. A d that only a size has brought in has no such reading."""
    entry = p.scope.entry(Key("d"))
    is_declared = entry is not None and entry.role != "implicit" and entry.origin.kind != "inferred"
    if not (is_declared and may_be_a_quotient(p, tree) and p.notes.forks.takes("d is a factor", tree.start)):
        return None
    middle = group_end(tree.tokens, 1)
    top, bottom = p.read(parse(tree.tokens[2:middle])), p.read(parse(tree.tokens[middle + 2 : -1]))
    quotient = Div(top, bottom)
    p.notes.implied.append(rel(bottom, "!=", 0))
    return quotient


def note_differentials(p: Cursor, tree: t.Tree) -> None:
    """In d log y / d log x and d(xy) = x dy + y dx. An integral or a plain dy/dx is read apart."""
    entry, spelled = p.scope.entry(Key("d")), texts(tree.tokens)
    if entry is None or entry.origin.kind == "inferred" or "d" not in spelled:
        return
    parts = list(t.subtrees(tree))
    operands = {row.items[row.place - 1].start: row for part in parts for row in _operands(part)}
    in_scripts = {token for part in parts if isinstance(part, t.Script) for token in part.tokens}
    letters = [part.start for part in parts if _is_d(part) and part.start not in in_scripts]
    has_integral = not {r"\int", r"\iint", r"\iiint"}.isdisjoint(spelled)
    is_ratio = any(isinstance(part, t.Quotient) and all(map(_has_one, part.children)) for part in parts)
    is_form = len(letters) > 1 and operands.keys() >= {*letters} and any(map(_is_a_last_name, operands.values()))
    is_upright = any(each.font == "upright" for each in operands) and not (entry.name and entry.name.font)
    if is_upright and not has_integral:
        p.notes.guess(DIFFERENTIAL)
    elif is_ratio or (is_form and not has_integral and entry.role == "implicit"):
        p.notes.doubts.append(DIFFERENTIAL)
        p.notes.shapes_are_sure = False


def _is_d(tree: t.Tree) -> bool:
    return isinstance(tree, t.Letter) and texts(tree.tokens) == ["d"]


def _operands(tree: t.Tree) -> Iterator[Spine]:
    """The place after each d of a product that another factor follows with no sign."""
    if isinstance(tree, t.Product):
        for place, (factor, sign) in enumerate(zip(tree.factors, tree.signs, strict=False)):
            is_squared = isinstance(factor, t.Scripted) and [each.label for each in factor.scripts] == ["^2"]
            if sign is None and _is_d(factor.children[0] if is_squared else factor):
                yield Spine(tree.factors, place + 1)


def _has_one(side: t.Tree) -> bool:
    """Whether it is a product with such a d, or a power of one."""
    while isinstance(side, t.Signed | t.Group | t.Scripted):
        side = side.children[0]
    return any(True for _ in _operands(side))


def _is_a_last_name(row: Spine) -> bool:
    """The x of dx, unlike the σ² of dσ² and the η of dηL."""
    name = as_name(row.items[row.place])
    return name is not None and row.item(1) is None and all(each.mark.text == "_" for each in name.scripts)
