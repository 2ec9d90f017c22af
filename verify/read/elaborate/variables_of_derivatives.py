"""What the subscript or the denominator of a derivative names."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.indexing import COMPONENT_LETTERS
from verify.read.errors import Undeclared, Unreadable
from verify.read.syntax import tree as t
from verify.read.syntax.names import Name, as_name
from verify.read.syntax.parser import parse
from verify.read.tex.tokens import Token, texts
from verify.terms import Definition, Function, Mul, Sym, Term


def variables_below(p: Cursor, below: t.Tree, order: int, at: Token) -> list[t.Tree]:
    """One for each order. ∂_{xy} is a mixed derivative, and not the derivative by the product of x and y."""
    if isinstance(below, t.Product) and not any(below.signs) and _lists_numbers(p, below):
        listed = [*below.factors]
        is_repeated = len({t.letters(each.tokens) for each in listed}) == 1
        if order != len(listed) and not (order == 1 and (at.text == r"\partial" or is_repeated)):
            raise Unreadable(r"it is not clear which derivative this is; write it with \frac", at)
        return listed
    written = below.tokens
    if written and texts(half := written[: len(written) // 2]) == texts(written[len(half) :]):
        return [parse(half)] * 2
    return [below] * order


def _lists_numbers(p: Cursor, below: t.Product) -> bool:
    with suppress(Undeclared):
        if all(map(as_name, below.factors)) and isinstance(p.read(below), Mul):
            return all(p.read(each).is_scalar for each in below.factors)
    return False


def may_name_a_part(name: Name, variable: Term | None, function: Function | Definition, args: Sequence[Term]) -> bool:
    """In ∇_i f(x) and ∂f(x)/∂x_1 the name is no label for the whole argument."""
    if variable in args or (isinstance(function, Definition) and str(name) in [x.name for x in function.params]):
        return False
    head = str(name._replace(scripts=()))
    if name.scripts and any(isinstance(x, Sym) and x.name == head for each in args for x in each.free):
        return True
    is_raised = any(each.label[1:].isdigit() and each.mark.text == "^" for each in name.scripts)
    return variable is None and (is_raised or {*texts(name.head)} <= {*COMPONENT_LETTERS})
