"""Relations between terms, membership of sets, and conditions made of them."""

from __future__ import annotations

import re
from fractions import Fraction
from itertools import pairwise

from verify.read import vocabulary as v
from verify.read.elaborate.algebra import alike, mismatch, with_identities
from verify.read.elaborate.approximations import approximation
from verify.read.elaborate.constants import up_to_a_constant
from verify.read.elaborate.cursor import Cursor, Notes
from verify.read.elaborate.decimals import to_its_digits
from verify.read.elaborate.laws import law_in
from verify.read.elaborate.plus_minus import double_signs, with_each_sign
from verify.read.elaborate.sets import read_set
from verify.read.elaborate.unsupported import refusal
from verify.read.errors import Unreadable
from verify.read.syntax.parser import parse
from verify.read.syntax.shared_bounds import with_shared_bounds
from verify.read.syntax.spine import spine
from verify.read.syntax.tree import (
    Group,
    Listed,
    Number,
    Related,
    Tree,
    Unparsed,
    items,
)
from verify.read.tex.tokens import Token, find, texts
from verify.terms import ZERO, Diag, Distributed, Grad, Is, Mul, Or, Prop, Rel, ShapeError, Term, all_of, conjuncts, rel

DECIMAL = re.compile(r"-?[0-9]{1,30}\.([0-9]{1,30})")


def related(left: Term, sign: Token, right: Term, notes: Notes) -> Prop:
    zero_on = [side is ZERO for side in (left, right)]
    left, right = alike([left, right])
    is_outer = any(isinstance(side, Mul) and side.left.shape[1] == 1 != side.left.shape[0] for side in (left, right))
    numbers = [side for side in (left, right) if side.is_scalar]
    if sign.text == "=" and not is_outer and all(each.free <= left.free & right.free for each in numbers):
        left, right = with_identities([left, right], notes)
    is_diagonal = not right.is_scalar and right.shape[1] == 1 and left.shape == (right.shape[0],) * 2
    if is_diagonal and notes.has_jacobian and not notes.shapes_are_sure and isinstance(left, Grad):
        notes.by_convention("a vector that is equated with a Jacobian was read as its diagonal")
        right = Diag(right)
    if notes.may_be_scalar and any(zero_on) and sign.text in v.COMPARISONS and 1 not in left.shape:
        notes.doubts.append(notes.may_be_scalar)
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


def link(p: Cursor, left: Tree, sign: Token, right: Tree) -> Prop:
    if not left.tokens or not right.tokens:
        raise Unreadable(f"a side of {sign.text} is missing", sign)
    if sign.text == r"\sim" and (law := law_in(p, right)) and (subject := p.read(left)).is_random:
        return Distributed(subject, law)
    if sign.text in v.COMPARISONS and (double_signs(left) or double_signs(right)):
        return with_each_sign(left, sign, right, p.notes, lambda one, other: link(p, one, sign, other))
    if (loosely := up_to_a_constant(p, left, sign, right)) is not None:
        return loosely
    if sign.text == r"\approx" and (rounding := rounds_to(p, left, sign, right)) is not None:
        return rounding
    if (exact := approximation(p, left, sign, right)) is not None:
        return exact
    if sign.text in v.INFORMAL:
        raise Unreadable(f"{sign.text} is informal, and is not checked", sign)
    if sign.text != r"\in":
        # The side that starts with a bare det or tr comes second, since its reach may depend on the other's shape.
        turn = -1 if left.start.text in (r"\det", r"\tr") and left.tokens[1:2] and left.tokens[1].text != "(" else 1
        first, second = (left, right)[::turn]
        known = p.read(first)
        sides = (known, p.read_all(spine(second), must_be_array=not known.is_scalar))[::turn]
        rounded = to_its_digits(p.notes, sign, (left, right), sides)
        return related(sides[0], sign, sides[1], p.notes) if rounded is None else rounded
    value, space = p.read(left), read_set(p, right)
    if value.shape != space.shape:
        raise Unreadable("the set holds values of another shape", sign)
    p.notes.widened += [space.doubt] * bool(space.doubt)
    return all_of(*space.membership(value))


def rounds_to(p: Cursor, left: Tree, sign: Token, right: Tree) -> Prop | None:
    """1 - 1/e ≈ 0.63, to the last digit that is written."""
    written = DECIMAL.fullmatch("".join(texts(right.tokens)))
    if written is None or p.notes.claimed is None or sign != p.notes.claimed.sign:
        return None
    try:
        value = p.read(left)
    except Unreadable:
        return None
    if value.free or not value.is_scalar:
        return None
    decimal, half = Fraction(written[0]), Fraction(1, 2 * 10 ** len(written[1]))
    p.notes.by_convention(f"≈ was read as: it rounds to {written[0]}")
    return all_of(rel(decimal - half, "<=", value), rel(value, "<=", decimal + half))


def _is_one_number(before: Tree, after: Tree) -> bool:
    """Whether the comma between them may be a decimal comma."""
    has_digits = before.tokens[-1].text.isdigit() and after.start.text.isdigit()
    return has_digits and (isinstance(before, Number) or not after.start.spaced)


def condition(p: Cursor, tree: Tree) -> Prop:
    """Chains of relations, joined by commas, "and" and "or". In `a, b > 0` the relation holds for both."""
    if isinstance(tree, Listed) and (spelled := with_shared_bounds(tree.tokens)) is not tree.tokens:
        tree = parse(spelled)
    if len(options := items(tree, [r"\lor"])) > 1:
        return Or(tuple(condition(p, option) for option in options))
    parts: list[Prop] = []
    waiting: list[Tree] = []
    for clause in items(tree, (",", r"\land")):
        match clause:
            case Group(inside) if find(inside.tokens, v.RELATIONS | {r"\lor"}) is not None:
                parts.append(condition(p, inside))
            case Related(sides, signs):
                if waiting and parts and len(signs) == 1 and signs[0].text != r"\in":
                    raise Unreadable("it is not clear which relation this belongs to", waiting[0].start)
                if waiting and _is_one_number(waiting[-1], sides[0]):
                    raise Unreadable("write a number with a decimal point, and no separators", waiting[-1].start)
                if texts(signs).count(r"\ne") == len(signs) > 1:
                    p.notes.doubts.append("a chain of ≠ may say that all its terms differ; write each pair")
                parts += [link(p, other, signs[0], sides[1]) for other in waiting]
                parts += [
                    link(p, left, sign, right) for (left, right), sign in zip(pairwise(sides), signs, strict=True)
                ]
                waiting = []
            case Listed() | Unparsed():
                raise refusal(clause)
            case _:
                waiting += [clause] if clause.tokens else []
    if waiting or not parts:
        raise Unreadable("a relation is expected", (waiting[0] if waiting else tree).start)
    return all_of(*conjuncts(*parts))
