"""Densities named by their arguments, and their entropies and divergences."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from verify import terms as t
from verify.kernel.theory.probability import laws as named
from verify.read.elaborate import laws
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.indexing import lookup
from verify.read.errors import Unreadable
from verify.read.syntax.names import Key, Name, leading_name
from verify.read.syntax.spine import spine
from verify.read.syntax.tree import Group, Listed, Related, Tree, items, letters
from verify.read.tex.tokens import texts

Point = dict[t.Space, t.Term]


class Conditional(NamedTuple):
    joint: t.Joint
    of: Point
    given: Point

    @property
    def value(self) -> t.Term:
        def at(point: Point) -> t.Term:
            return t.Density(self.joint, tuple(map(point.get, self.joint.spaces)))

        return at(self.of | self.given) / at(self.given) if self.given else at(self.of)

    def summed(self, body: t.Term) -> t.Term:
        """The mean of the body."""
        found = self.value * body
        for space, x in reversed(self.of.items()):
            if not isinstance(x, t.Sym):
                raise Unreadable(f"only a variable can be averaged over {space.name}")
            found = t.Total(x, space, found)
        return found


def space_key(name: Name) -> Key:
    return Key(letters(name.head), ("space",))


def space_of(p: Cursor, name: Name) -> t.Space | None:
    """x, x' and x_i lie in the space of x, unless they have their own."""
    own = Key(letters(name.head), ("space", *name.key.labels))
    found = p.scope.find(own) or p.scope.find(space_key(name))
    return found if isinstance(found, t.Space) else None


def conditional(p: Cursor) -> Conditional | None:
    """p(x | z), or p alone for the density of all its variables."""
    found = lookup(p)
    if found is None or not isinstance(joint := found.meaning, t.Joint):
        return None
    if found.rest or found.index:
        raise Unreadable(f"cannot read the scripts on the density {joint.name}", found.name.head[0])
    p.place = found.end
    if p.peek() != "(":
        return Conditional(joint, {space: t.Sym(space.name) for space in joint.spaces}, {})
    return _of_arguments(p, joint, p.bracketed())


def _of_arguments(p: Cursor, joint: t.Joint, inside: Tree) -> Conditional:
    sides = items(inside, ("|", ";"))
    if len(sides) > 2:
        raise Unreadable("a density has at most one bar", inside.start)
    points: list[Point] = [{}, {}]
    for point, side in zip(points, sides, strict=False):
        for part in items(side):
            is_set = isinstance(part, Related) and texts(part.signs) == ["="]
            variable, value = part.sides if isinstance(part, Related) and is_set else (part, part)
            name, rest = leading_name(variable)
            space = space_of(p, name)
            if rest or space is None or space not in joint.spaces or space in points[0] | points[1]:
                raise Unreadable(
                    f"{joint.name} is not declared a density of this argument, or has it twice", part.start
                )
            point[space] = p.read(value)
    return Conditional(joint, *points)


def whole_conditional(p: Cursor, tree: Tree) -> Conditional | None:
    row = p.over(spine(tree))
    found = conditional(row)
    return None if row.peek() else found


def _of_variables(p: Cursor, inside: Tree) -> Conditional:
    """H(x | y) is under the one density that the variables have."""
    space = space_of(p, leading_name(items(items(inside, ("|", ";"))[0])[0])[0])
    entries = [entry for fonts in p.scope.named.values() for entry in fonts.values() if entry.is_density]
    joints = [p.find(entry.key) for entry in entries if entry.key]
    own = [each for each in joints if isinstance(each, t.Joint) and space in each.spaces]
    if len(own) != 1:
        raise Unreadable("it is not clear under which density this is; write H(p(x))", inside.start)
    return _of_arguments(p, own[0], inside)


def _entropy(of: Conditional) -> t.Term:
    return -Conditional(of.joint, of.of | of.given, {}).summed(t.Func("log", of.value))


def entropy(p: Cursor, inside: Tree) -> t.Term:
    if found := whole_conditional(p, inside):
        if found.given:
            p.notes.by_convention("the entropy of a conditional density was read at one value of its condition")
        return -found.summed(t.Func("log", found.value))
    if law := laws.law_in(p, inside):
        return named.entropy(law)
    if len(pair := items(inside)) == 2 and all(both := [whole_conditional(p, each) for each in pair]):
        assert both[0] is not None
        assert both[1] is not None
        return -both[0].summed(t.Func("log", _alike(both[0], both[1]).value))
    return _entropy(_of_variables(p, inside))


def information(p: Cursor, inside: Listed) -> t.Term:
    """I(x; y) and I(x; y | z)."""
    one, other = (_of_variables(p, each) for each in inside.parts)
    if one.given or one.of.keys() & (other.of | other.given).keys():
        raise Unreadable("cannot read this mutual information", inside.start)
    return _entropy(one._replace(given=other.given)) - _entropy(one._replace(given=other.given | other.of))


def _alike(one: Conditional, other: Conditional) -> Conditional:
    if one.of != other.of:
        raise Unreadable("the two densities must be of the same variables")
    return other


def divergence(p: Cursor, group: Group) -> t.Term:
    sides = items(group.inside, (r"\|", "|", ",", r"\lVert", r"\rVert"))
    if len(sides) == 2:
        one, other = (whole_conditional(p, each) for each in sides)
        if one and other:
            return one.summed(t.Func("log", one.value / _alike(one, other).value))
        if not one and not other and (law := laws.law_in(p, sides[0])):
            with suppress(t.ShapeError):
                return named.divergence(law, laws.required_law(p, sides[1]))
    raise Unreadable(
        "a divergence is checked between two declared densities, or two named laws of one kind and support", group.start
    )
