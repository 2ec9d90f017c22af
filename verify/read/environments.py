"""Matrices written out, `cases`, and indicators."""

from __future__ import annotations

from verify.read import algebra, symbols
from verify.read import vocabulary as v
from verify.read.cursor import Cursor
from verify.read.errors import Unreadable
from verify.read.names import Key
from verify.read.tex.tokens import Token, Tokens, closing, find, is_bracketed, split, texts
from verify.terms import ONE, TRUE, ZERO, Cases, Det, Matrix, Prop, Sym, Term

MATRICES = frozenset(rf"\begin{{{kind}}}" for kind in ("bmatrix", "pmatrix", "matrix", "array", "smallmatrix"))
DETERMINANT = r"\begin{vmatrix}"
INDICATORS = (r"\mathbb{I}", "I", "1")
OTHERWISE = ("otherwise", "else", "o.w", "o/w", "elsewhere")


def indicator(p: Cursor) -> Term | None:
    """1[y = 1], with a bold or double-struck 1 or an I."""
    opener = p.place + 1 + (p.peek(1) == "_")
    if p.peek() not in INDICATORS or p.peek(opener - p.place) not in ("(", "[", r"\{", "{"):
        return None
    end = closing(p.tokens, opener)
    inside = p.tokens[opener + 1 : end]
    inside = inside[1:-1] if is_bracketed(inside) else inside
    if find(inside, v.RELATIONS) is None:
        return None
    p.place = end + 1
    return Cases(((_guard(p, inside), ONE), (TRUE, ZERO)))


def _guard(p: Cursor, tokens: Tokens) -> Prop:
    """In i = j, letters that are not declared are indices."""
    for token in tokens if len(tokens) == 3 else ():
        if token.text in tuple(symbols.COMPONENT_LETTERS) and p.find(Key(token.text)) is None:
            p.notes.free_indices[Key(token.text)] = Sym(token.text, kind="integer")
    return p.condition(tokens)


def environment(p: Cursor) -> Term:
    opener = p.here
    rows = [row for row in split(p.bracketed(), v.ROW) if row]
    if opener.text == r"\begin{cases}" and rows:
        guards, values = zip(*(_branch(p, row) for row in rows), strict=True)
        return Cases(tuple(zip(guards, algebra.alike(values), strict=True)))
    if opener.text not in (*MATRICES, DETERMINANT) or not rows:
        raise Unreadable(f"cannot read {opener.text}", opener)
    matrix = Matrix(tuple(tuple(p.read(_trimmed(entry)) for entry in split(row, "&")) for row in rows))
    return Det(matrix) if opener.text == DETERMINANT else matrix


def _branch(p: Cursor, row: Tokens) -> tuple[Prop, Term]:
    value, *rest = (cell for cell in map(_trimmed, split(row, "&", v.GAP)) if cell)
    guard = [token for cell in rest for token in cell]
    words = guard[0].words.lower().strip(" .,") if guard else ""
    if "".join(texts(guard)) in ("otherwise", "else") or (len(guard) == 1 and words in OTHERWISE):
        return TRUE, p.read(value)
    if words in ("if", "for", "when") or texts(guard[:2]) == ["i", "f"]:
        guard = guard[1 if words else 2 :]
    return _guard(p, guard), p.read(value)


def _trimmed(tokens: Tokens) -> Tokens:
    kept: list[Token] = [token for token in tokens if token.text != v.GAP]
    while kept and kept[-1].text in ",.;":
        kept.pop()
    return kept[1:] if kept and kept[0].text == "," else kept
