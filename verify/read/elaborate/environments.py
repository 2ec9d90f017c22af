"""Matrices written out, `cases`, and indicators."""

from __future__ import annotations

from itertools import combinations

from verify.read import vocabulary as v
from verify.read.elaborate import algebra, indexing, matrices
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.overlaps import by_cases
from verify.read.errors import Unreadable
from verify.read.syntax.bounds import are_alternatives, is_symbol, may_be_alternatives
from verify.read.syntax.names import Key
from verify.read.syntax.tree import Branches, Grid, Group, Script, Tree, items
from verify.read.tex.tokens import find, texts
from verify.terms import ONE, TRUE, ZERO, Cases, Det, Matrix, Num, Prop, Sym, Term, binomial

MATRICES = frozenset(rf"\begin{{{kind}}}" for kind in ("bmatrix", "pmatrix", "matrix", "array", "smallmatrix"))
DETERMINANT = r"\begin{vmatrix}"
BINOMIAL = "a column of two whole numbers is a binomial coefficient"
INDICATORS = ([r"\mathbb{I}"], ["I"], ["1"])


def indicator(p: Cursor) -> Term | None:
    """1[y = 1], with a bold or double-struck 1 or an I."""
    match p.item(), p.item(1):
        case Tree(tokens=sign), (Group(inside) | Script(inside)) if texts(sign[:2]) in INDICATORS and p.peek(1) != "^":
            inside = inside.inside if isinstance(inside, Group) else inside
            if find(inside.tokens, v.RELATIONS) is not None:
                p.place += 2
                if p.peek(-1) == "_" and p.peek() == "(" and is_symbol(p.items[p.place].tokens[1:-1]):
                    p.notes.guess("the bracket after an indicator may be a factor or its argument")
                return Cases(((read_guard(p, inside), ONE), (TRUE, ZERO)))
    return None


def read_guard(p: Cursor, tree: Tree) -> Prop:
    """In i = j, letters that are not declared are indices."""
    for token in tree.tokens if len(tree.tokens) == 3 else ():
        if token.text in tuple(indexing.COMPONENT_LETTERS) and p.find(Key(token.text)) is None:
            p.notes.free_indices[Key(token.text)] = Sym(token.text, kind="integer")
    known = len(p.notes.widened)
    guard = p.condition(tree)
    p.notes.guesses += p.notes.widened[known:]
    return guard


def _lists_alternatives(guard: Tree) -> bool:
    pairs = combinations([each.tokens for each in items(guard)], 2)
    return any(are_alternatives(*pair) or ("=" in texts(pair[0]) and may_be_alternatives(*pair)) for pair in pairs)


def _is_whole(*entries: Term) -> bool:
    return all(getattr(each, "kind", "real") != "real" for entry in entries for each in entry.free) and not any(
        isinstance(each, Num) and (each.value < 0 or each.value.denominator > 1) for each in entries
    )


def environment(p: Cursor, tree: Grid | Branches) -> Term:
    opener = tree.start
    if isinstance(tree, Branches) and tree.rows:
        if any(guard and _lists_alternatives(guard) for _, guard in tree.rows):
            p.notes.guesses.append(r"a comma between conditions that exclude each other may mean \text{ or }")
        guards = [TRUE if guard is None else read_guard(p, guard) for _, guard in tree.rows]
        values = algebra.alike([p.read(value) for value, _ in tree.rows])
        return by_cases([*zip(guards, values, strict=True)], p.notes.forks)
    if isinstance(tree, Branches) or opener.text not in (*MATRICES, DETERMINANT) or not tree.rows:
        raise Unreadable(f"cannot read {opener.text}", opener)
    if all(len(row) == 1 for row in tree.rows) and any(texts(row[0].tokens[:1]) == ["+"] for row in tree.rows[1:]):
        raise Unreadable("these rows may be the lines of one sum", opener)
    if opener.text == DETERMINANT and len(tree.rows) == 1:
        p.notes.guesses.append("bars around one entry may be a determinant or an absolute value")
    if matrices.has_dots(tree):
        whole = matrices.dotted(p, tree)
    else:
        entries = tuple(tuple(map(p.read, row)) for row in tree.rows)
        is_plain = all(entry.is_scalar for row in entries for entry in row)
        if is_plain and [len(row) for row in entries] == [1, 1] and _is_whole(entries[0][0], entries[1][0]):
            p.notes.shapes_are_sure = False  # in other brackets, it may be a Stirling number
            if opener.text not in (r"\begin{bmatrix}", DETERMINANT) and p.notes.forks.takes(BINOMIAL, opener):
                return binomial(entries[0][0], entries[1][0])
        whole = Matrix(entries) if is_plain else matrices.blocks(entries, opener)
    return Det(whole) if opener.text == DETERMINANT else whole
