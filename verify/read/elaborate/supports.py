"""A density is taken to be positive, which it is not at a value that the `let` of its variable rules out."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from verify import terms as t
from verify.read.elaborate.cursor import Cursor, Notes
from verify.read.elaborate.progressions import linear
from verify.read.elaborate.sets import Space, read_set
from verify.read.errors import Unreadable
from verify.read.syntax.names import Name
from verify.terms.printing.text import text

HOLDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}
MIRRORED: dict[str, t.Relation] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}


def note_value(p: Cursor, name: Name, value: t.Term) -> None:
    """The variable of this name is set to the value."""
    keys = [name.key, *(key for each in name.scripts for key in (name.family_key(each), name.without(each).key))]
    entry = next(filter(None, (p.scope.entry(key, name.font) for key in keys)), None)
    if entry is not None and entry.space is not None and value.is_scalar:
        with suppress(Unreadable):
            space = read_set(p, entry.space)
            space = replace(space, bounds=(*space.bounds, *_assumed_bounds(p, name)))
            p.notes.densities.set_values.append((str(name), value, space))


def _assumed_bounds(p: Cursor, name: Name) -> Iterator[tuple[t.Relation, t.Term]]:
    """Such as that of `let r > 0`."""
    if isinstance(x := p.scope.find(name.key, name.font), t.Sym):
        for _, hypothesis in p.scope.hypotheses(x.free, lambda *_: False):
            match hypothesis.prop:
                case t.Rel(left, op, right) if op in HOLDS and x in (left, right):
                    yield (op, right) if left is x else (MIRRORED[op], left)


def note_impossible_values(notes: Notes, goal: t.Prop) -> None:
    for name, value, space in notes.densities.set_values:
        for each in _with_its_ends(value, goal):
            if _is_outside(each, space):
                notes.guesses.append(f"a density is taken at {name} = {text(each)}, outside the range of {name}")


def _with_its_ends(value: t.Term, goal: t.Prop) -> Iterator[t.Term]:
    yield value
    for node in t.walk(goal):
        if isinstance(node, t.Fold) and node.index in value.free and value in t.walk(node.body):
            yield from (t.substitute(value, {node.index: end}) for end in (node.first, node.last))


def _is_outside(value: t.Term, space: Space) -> bool:
    """Plainly: a value with a symbol in it is otherwise meant to be a possible one."""
    if space.members and all(_gap(value, each) for each in space.members):
        return True
    number = None if space.kind == "real" else _gap(value, t.ZERO)
    if number is not None and (number.denominator > 1 or (number < 0 and space.kind == "natural")):
        return True
    return any((gap := _gap(value, end)) is not None and not HOLDS[op](gap, 0) for op, end in space.bounds)


def _gap(value: t.Term, other: t.Term) -> Fraction | None:
    """Their difference, if that is a number."""
    form = linear(value - other) if other.is_scalar else {other: Fraction(1)}
    return form.get(t.ONE, Fraction(0)) if form.keys() <= {t.ONE} else None
