"""What stands by a derivative and may be the point at which that is taken."""

from __future__ import annotations

from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.variation import moves
from verify.read.syntax import tree as t
from verify.read.syntax.names import as_name
from verify.terms import Apply, Sym, Term

FACTOR_OR_POINT = r"the bracket after a derivative may be a factor or its argument; write \cdot or an evaluation bar"


def note_point(p: Cursor) -> None:
    """After a derivative, a bracket with a number, a name or a list in it may be where that is taken."""
    if isinstance(bracket := p.item(), t.Group) and p.peek() == "(":
        name = as_name(bracket.inside)
        if isinstance(bracket.inside, t.Number | t.Listed) or (name is not None and len(name.head) == 1):
            p.notes.guesses.append(FACTOR_OR_POINT)
            p.notes.shapes_are_sure = False


def note_fixed_point(p: Cursor, body: Term, by: Term, *, is_likely: bool = False) -> None:
    """df(0)/dx and df(x_0)/dx are usually the derivative at that point, though as written they are 0."""
    if isinstance(body, Apply) and body.args and isinstance(by, Sym) and not moves(body, by):
        is_named_after = any(each.name.startswith(by.name) for point in body.args for each in point.free)
        if is_named_after or any(not point.free for point in body.args) or (is_likely and len(body.args) == 1):
            p.notes.guess("this may be the derivative at that point; write it with a prime or an evaluation bar")
