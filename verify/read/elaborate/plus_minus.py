"""A relation with ± or ∓ is two relations: one with all the upper signs, and one with all the lower."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from verify.read.elaborate.cursor import Notes
from verify.read.syntax.parser import parse
from verify.read.syntax.tree import Tree
from verify.read.tex.tokens import Token
from verify.terms import And, Or, Prop

UNCLEAR = "it is not clear whether these ± signs go together"
CHOICES = ({r"\pm": "+", r"\mp": "-"}, {r"\pm": "-", r"\mp": "+"})


def double_signs(side: Tree) -> list[Token]:
    """Not the label of x^±."""
    return [token for token, after in pairwise(side.tokens) if token.text in CHOICES[0] and after.text != "}"]


def with_each_sign(left: Tree, sign: Token, right: Tree, notes: Notes, read: Callable[[Tree, Tree], Prop]) -> Prop:
    """A claim is made for both signs, except that x = ±1 says one or the other. A premise gives only one of them."""
    on_left, on_right = double_signs(left), double_signs(right)
    doubled = [*on_left, *on_right]

    def chosen(side: Tree, choice: dict[str, str]) -> Tree:
        return parse([each.saying(choice[each.text]) if each in doubled else each for each in side.tokens])

    both = tuple(read(chosen(left, choice), chosen(right, choice)) for choice in CHOICES)
    is_claimed = notes.claimed is not None and sign == notes.claimed.sign
    is_matched = any(each.text == r"\mp" for each in doubled)
    if sign.text == r"\ne" and not is_claimed:  # x ≠ ±1 rules out both
        notes.guesses += [UNCLEAR] * (len(doubled) > 1 and not is_matched)
        return And(both)
    if is_claimed and (on_left or sign.text != "="):
        # Without a ∓, the author may mean only that the two sides take the same pair of values.
        reading = "± was read as the upper signs throughout, and as the lower signs throughout"
        notes.warnings.append(reading)
        notes.doubts += [] if is_matched and on_left and on_right else [reading]
        return And(both)
    if not is_claimed and len(doubled) > 1 and not is_matched:
        notes.guesses.append(UNCLEAR)
    notes.by_convention("± was read as one sign or the other")
    return Or(both)
