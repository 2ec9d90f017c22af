"""Densities named by their arguments, and their entropies and divergences."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from verify import terms as t
from verify.kernel.theory.probability import laws as named
from verify.read.elaborate import laws, unknown_densities
from verify.read.elaborate.cursor import Cursor, Notes
from verify.read.elaborate.indexing import lookup
from verify.read.elaborate.supports import note_value
from verify.read.elaborate.unknown_densities import Weight
from verify.read.errors import Unreadable
from verify.read.syntax.densities import PROBABILITY, densities_in, written_density
from verify.read.syntax.names import Key, Name, leading_name, names_of
from verify.read.syntax.parser import parse
from verify.read.syntax.spine import Spine, spine
from verify.read.syntax.tree import Group, Listed, Related, Script, Tree, items, letters
from verify.read.tex.tokens import texts

Point = dict[t.Space, t.Term]


class Conditional(NamedTuple):
    joint: t.Joint
    of: Point
    given: Point
    notes: Notes

    @property
    def value(self) -> t.Term:
        def at(point: Point) -> t.Term:
            found = t.Density(self.joint, tuple(map(point.get, self.joint.spaces)))
            is_moved = unknown_densities.is_differentiated(self.notes, self.joint)
            return unknown_densities.as_a_function(self.notes, found) if is_moved else found

        return at(self.of | self.given) / at(self.given) if self.given else at(self.of)

    def summed(self, body: t.Term) -> t.Term:
        """The mean of the body."""
        found = self.value * body
        for space, x in reversed(self.of.items()):
            if not isinstance(x, t.Sym):
                raise Unreadable(f"only a variable can be averaged over {space.name}")
            if any(each.name == x.name and each is not x for each in body.free):
                self.notes.guesses.append(f"{x.name} is declared with another type than the variable of this density")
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
    if p.peek() in PROBABILITY[1:] and written_density(Spine(p.items, p.place)) and not isinstance(p.item(1), Script):
        if not isinstance(joint := p.find(Key("P")), t.Joint):
            return None
        p.take()
        return _of_arguments(p, joint, p.bracketed())
    found = lookup(p)
    if found is None or not isinstance(joint := found.meaning, t.Joint):
        return None
    if found.rest or found.index:
        raise Unreadable(f"cannot read the scripts on the density {joint.name}", found.name.head[0])
    p.place = found.end
    if p.peek() not in ("(", "[")[: 1 + (joint.name == "P")]:
        return Conditional(joint, {space: t.Sym(space.name) for space in joint.spaces}, {}, p.notes)
    return _of_arguments(p, joint, p.bracketed())


def _of_arguments(p: Cursor, joint: t.Joint, inside: Tree) -> Conditional:
    sides = items(inside, ("|", ";"))
    if len(sides) > 2:
        raise Unreadable("a density has at most one bar", inside.start)
    if (entry := p.scope.declaring(joint)) and entry.origin.kind == "inferred":
        p.notes.by_convention("no variables of a density were taken to be independent")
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
            if is_set:
                note_value(p, name, point[space])
                if p.notes.densities.set_names.setdefault(space, name.key) != name.key:
                    p.notes.guesses.append(f"{name} may be a variable of its own; declare {joint.name} a density of it")
    return Conditional(joint, points[0], points[1], p.notes)


def whole_conditional(p: Cursor, tree: Tree) -> Conditional | None:
    row = p.over(spine(tree))
    found = conditional(row)
    return None if row.peek() else found


def at_a_point(p: Cursor) -> t.Term | None:
    """The value of the density here."""
    start = p.here
    if found := conditional(p):
        if not isinstance(p.item(-1), Group):
            raise Unreadable(f"the density {found.joint.name} needs its arguments", start)
        return found.value
    written = unknown_densities.ahead(p)
    return None if written is None else unknown_densities.value(p, written)


def weight(p: Cursor, tree: Tree, drawn: Tree | None = None) -> Conditional | Weight | None:
    """A density to average under, perhaps with what is drawn from it. It may bind names in `p`."""
    found = whole_conditional(p, tree)
    if found is None:
        return unknown_densities.weight(p, tree, drawn)
    found = found if drawn is None else _of_the_drawn(p, found, drawn)
    if not isinstance(spine(tree)[-1], Group):
        written = [each for each in densities_in(parse(p.notes.whole)) if each.start.text == tree.start.text]
        if written and all(each.given or len(each.of) != len(found.of) for each in written):
            names = ", ".join(space.name for space in found.of)
            p.notes.by_convention(f"{found.joint.name} alone was read as {found.joint.name}({names})")
    return found


def _of_the_drawn(p: Cursor, found: Conditional, drawn: Tree) -> Conditional:
    names = names_of(drawn.inside if isinstance(drawn, Group) else drawn)
    spaces = {space_of(p, name): name for name in names}
    if not found.of.keys() >= spaces.keys() or len(spaces) < len(names):
        raise Unreadable("this is not a density of the variable that is drawn from it", drawn.start)
    return found._replace(of={space: _drawn(p, spaces[space], x) for space, x in found.of.items() if space in spaces})


def _drawn(p: Cursor, name: Name, argument: t.Term) -> t.Term:
    """In x' ∼ p(x) it is x' that is averaged over."""
    if not isinstance(argument, t.Sym) or argument.name == str(name) or p.find(name.key, name.font) is argument:
        return argument
    x = t.Sym(str(name), argument.shape)
    p.bound = p.binding(name, x)
    return x


def _of_variables(p: Cursor, inside: Tree) -> Conditional:
    """H(x | y) is under the one density that the variables have."""
    if {"=", ";"} & {*texts(inside.tokens)}:  # H(x | y = a) is no mean over y, and H(x; y) may be joint
        raise Unreadable("an entropy is checked of variables, with a bar before those that are given", inside.start)
    space = space_of(p, leading_name(items(items(inside, ("|", ";"))[0])[0])[0])
    entries = [entry for fonts in p.scope.named.values() for entry in fonts.values() if entry.is_density]
    joints = [p.find(entry.key) for entry in entries if entry.key]
    own = [each for each in joints if isinstance(each, t.Joint) and space in each.spaces]
    if len(own) != 1:
        raise Unreadable("it is not clear under which density this is; write H(p(x))", inside.start)
    return _of_arguments(p, own[0], inside)


def _entropy(of: Conditional) -> t.Term:
    return -of._replace(of=of.of | of.given, given={}).summed(t.Func("log", of.value))


def entropy(p: Cursor, inside: Tree) -> t.Term:
    if found := weight(p.over(p.items), inside):
        if found.given:
            p.notes.by_convention("the entropy of a conditional density was read at one value of its condition")
        return -found.summed(t.Func("log", found.value))
    if law := laws.law_in(p, inside):
        return named.entropy(law)
    if len(pair := items(inside)) == 2 and (both := _of_the_same_variables(p, *pair)):
        return -both[0].summed(t.Func("log", both[1].value))
    return _entropy(_of_variables(p, inside))


def information(p: Cursor, inside: Listed) -> t.Term:
    """I(x; y) and I(x; y | z)."""
    one, other = (_of_variables(p, each) for each in inside.parts)
    if one.given or one.of.keys() & (other.of | other.given).keys():
        raise Unreadable("cannot read this mutual information", inside.start)
    return _entropy(one._replace(given=other.given)) - _entropy(one._replace(given=other.given | other.of))


def _of_the_same_variables(p: Cursor, first: Tree, second: Tree) -> tuple[Conditional | Weight, ...]:
    inside = p.over(p.items)
    one, other = weight(inside, first), weight(inside, second)
    if one and other and one.of != other.of:
        raise Unreadable("the two densities must be of the same variables")
    return (one, other) if one and other else ()


def divergence(p: Cursor, group: Group) -> t.Term:
    sides = items(group.inside, (r"\|", "|", ",", r"\lVert", r"\rVert"))
    if len(sides) == 2:
        if both := _of_the_same_variables(p, *sides):
            return both[0].summed(t.Func("log", both[0].value / both[1].value))
        if law := laws.law_in(p, sides[0]):
            with suppress(t.ShapeError):
                return named.divergence(law, laws.required_law(p, sides[1]))
    raise Unreadable(
        "a divergence is checked between two declared densities, or two named laws of one kind and support", group.start
    )
