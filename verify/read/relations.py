"""Relations between terms, membership of sets, and conditions made of them."""

from __future__ import annotations

from itertools import pairwise

from verify.read import vocabulary as v
from verify.read.algebra import alike, mismatch
from verify.read.cursor import Cursor, Notes
from verify.read.errors import Unreadable
from verify.read.sets import read_set
from verify.read.tex.tokens import Token, Tokens, cut, is_bracketed, split
from verify.terms import ZERO, Is, Or, Prop, Rel, ShapeError, Term, all_of, conjuncts


def related(left: Term, sign: Token, right: Term, notes: Notes) -> Prop:
    if sign.text in v.INFORMAL:
        raise Unreadable(f"{sign.text} is informal, and is not checked", sign)
    zero_on = [side is ZERO for side in (left, right)]
    left, right = alike([left, right])
    if notes.has_layout and 1 in left.shape and left.shape != right.shape == left.shape[::-1]:
        raise Unreadable(
            "one side is shaped like the other's transpose; a derivative is read in its variable's shape", sign
        )
    try:
        if sign.text in v.ORDERS:
            Rel(left, "=", right)
            larger, smaller, plain = (left, right, zero_on[1]) if "succ" in sign.text else (right, left, zero_on[0])
            if larger.shape[0] != larger.shape[1]:
                raise Unreadable(f"{sign.text} is checked only between square matrices", sign)
            gap = larger if plain else larger - smaller
            return Is(gap, "positive semidefinite" if sign.text.endswith("eq") else "positive definite")
        op = v.COMPARISONS.get(sign.text, "=")
        if op not in ("=", "!=") and left.shape == right.shape and not left.is_scalar:
            raise Unreadable(
                rf"{sign.text} between vectors or matrices is ambiguous; compare entries or use \preceq", sign
            )
        return Rel(left, op, right)
    except ShapeError as error:
        raise mismatch(error, notes, sign) from None


def link(p: Cursor, left: Tokens, sign: Token, right: Tokens) -> Prop:
    if not left or not right:
        raise Unreadable(f"a side of {sign.text} is missing", sign)
    if sign.text != r"\in":
        return related(p.read(left), sign, p.read(right), p.notes)
    value, space = p.read(left), read_set(p, right)
    if value.shape != space.shape:
        raise Unreadable("the set holds values of another shape", sign)
    return all_of(*space.membership(value))


def condition(p: Cursor, tokens: Tokens) -> Prop:
    """Chains of relations, joined by commas, "and" and "or". In `a, b > 0` the relation holds for both."""
    tokens = [_connective(token) for token in tokens if token.text != v.GAP]
    if len(options := split(tokens, r"\lor")) > 1:
        return Or(tuple(condition(p, option) for option in options))
    parts: list[Prop] = []
    waiting: list[Tokens] = []
    for clause in split(tokens, ",", r"\land"):
        sides, signs = cut(clause, v.RELATIONS)
        if not signs and is_bracketed(clause) and cut(clause[1:-1], v.RELATIONS | {r"\lor"})[1]:
            parts.append(condition(p, clause[1:-1]))
        elif not signs:
            waiting += [clause] if clause else []
        else:
            if waiting and parts and len(signs) == 1 and signs[0].text != r"\in":
                raise Unreadable("it is not clear which relation this belongs to", waiting[0][0])
            parts += [link(p, other, signs[0], sides[1]) for other in waiting]
            parts += [link(p, left, sign, right) for (left, right), sign in zip(pairwise(sides), signs, strict=True)]
            waiting = []
    if waiting or not parts:
        raise Unreadable("a relation is expected", waiting[0][0] if waiting else next(iter(tokens), None))
    return all_of(*conjuncts(*parts))


def _connective(token: Token) -> Token:
    return token.saying({"and": r"\land", "or": r"\lor"}[token.words]) if token.words in ("and", "or") else token
