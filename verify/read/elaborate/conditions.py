"""Formulas that may be mere conditions: true of the values that the author has in mind, not of all."""

from __future__ import annotations

from contextlib import suppress

from verify.read import vocabulary as v
from verify.read.context.entries import Defined
from verify.read.elaborate.calculus import starts_derivative
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.indexing import lookup
from verify.read.errors import Unreadable
from verify.read.syntax.links import Link
from verify.read.syntax.parser import parse
from verify.read.syntax.spine import spine
from verify.read.syntax.tree import (
    Scripted,
    subtrees,
)
from verify.read.tex.tokens import Tokens, is_sum, split
from verify.terms import Add, At, Entry, Function, Grad, Hess, Node, Prop, Rel, Sym, walk


def why_a_condition(p: Cursor, link: Link, goal: Prop) -> str:
    """Empty for a statement that is claimed of all values."""
    if link.sign.text in (v.DEFINED, v.REQUIRED):
        return "it is a definition" if link.sign.text == v.DEFINED else "it is a requirement"
    if link.zeroed and (_is_derived(goal) or any(_shows_derivative(p, side) for side in link.zeroed)):
        return "a derivative set to 0 is a condition" if link.sets_zero else ""
    if link.is_premise == "beside" or (link.is_premise == "above" and not _is_law(goal)):
        return "it is the premise of what follows"
    return "it reads as an update, not as an equation" if is_update(goal) else ""


def is_assignment(link: Link) -> bool:
    """w ← w - η g. What follows it in the chain is checked."""
    target = split(link.tokens, r"\gets")[0]
    return link.sign.text == r"\gets" and bool(target) and not is_sum(target)


def is_update(goal: Prop) -> bool:
    """w = w - η g, as programmers write a step."""
    match goal:
        case Rel(Sym() | At() | Entry() as old, "=", Add((start, change))) if start is old:
            return _is_derived(change) or len([each for each in change.free if each not in old.free]) > 1
    return False


def _is_derived(root: Node) -> bool:
    return any(isinstance(node, Grad | Hess) for node in walk(root))


def _shows_derivative(p: Cursor, side: Tokens) -> bool:
    for part in subtrees(parse(side)):
        at = p.over(spine(part) if isinstance(part, Scripted) else [part])
        with suppress(Unreadable):
            found = lookup(at) if isinstance(part, Scripted) else None
            primed = found is not None and any(script.mark.text == "'" for script in found.rest)
            if starts_derivative(at) or (found and primed and isinstance(found.meaning, Function | Defined)):
                return True
    return False


def _is_law(goal: Prop) -> bool:
    """Both sides speak of one unknown function, or of the same several symbols. 2x + 1 = 5 is to be solved."""
    if not isinstance(goal, Rel):
        return False
    left, right = (
        {each for each in side.free if getattr(each, "kind", "") != "count"} for side in (goal.left, goal.right)
    )
    return any(isinstance(each, Function) for each in left & right) or (left == right and len(left) > 1)
