"""Where an author may mean more of the space of a declared density than its claim says."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify import terms as t
from verify.read.context.entries import Resolved
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.sets import Space, read_set
from verify.read.errors import Unreadable
from verify.read.syntax.names import Name
from verify.terms.printing.text import text
from verify.terms.probability import spaces_in


def space_doubts(p: Cursor, claim: t.Claim) -> list[str]:
    p.notes.guesses += _moved_sets(p, claim)
    return [*_range_doubts(p, claim), *_one_point_doubts(claim), *_support_doubts(p, claim)]


def _moved_sets(p: Cursor, claim: t.Claim) -> list[str]:
    """A derivative by T, or a value for T, does not reach the set that ∫_T runs over."""
    nodes = list(t.walk(claim))
    curves = [each.function for each in nodes if isinstance(each, t.Grad | t.Hess)]
    moved = {z for f in curves if isinstance(f, t.Definition) for z in f.params}
    moved |= {z for _, by in p.notes.derivatives for z in by.free} | {z for _, z in p.notes.evaluated}
    totals = (each for each in nodes if isinstance(each, t.Total) and not _places(each))
    both = {each.space.name for each in totals if each.space.name != each.variable.name} & {z.name for z in moved}
    return [f"{name} varies, and also names a set that is taken to be fixed" for name in sorted(both)]


def _support_doubts(p: Cursor, claim: t.Claim) -> Iterator[str]:
    """If q ≥ 1 everywhere, the common support is small. A proof does without that, but a witness may not."""
    for space in sorted(spaces_in(claim), key=repr):
        for each in p.scope.stated_of(space):
            if each.prop.free.isdisjoint(claim.free):
                yield f"it may hold on each range of {space.name} that allows {text(each.prop)}"


def _places(node: t.Node) -> list[tuple[t.Space, t.Term | None]]:
    """Where its densities are taken. None is a variable that is summed out."""
    densities = (each for each in t.walk(node) if isinstance(each, t.Density))
    return [pair for each in densities for pair in zip(each.joint.spaces, each.at, strict=True)]


def _one_point_doubts(claim: t.Claim) -> Iterator[str]:
    """An assumption on p(x) holds for that one x, though its author may mean every x."""
    summed = {each.space for each in t.walk(claim.goal) if isinstance(each, t.Total)}
    for prop in claim.hypotheses:
        own = _places(prop)
        general = {space for space, u in own if isinstance(u, t.Sym) and u in prop.free and u.name == space.name}
        elsewhere = {space for space, u in _places(claim.goal) if (space, u) not in own}
        if general & (summed | elsewhere):
            yield f"{text(prop)} is assumed at one point only; add `for all` if it holds at each"


def _range_doubts(p: Cursor, claim: t.Claim) -> Iterator[str]:
    """A witness has two cells that start at 0, whatever the range of the variable is."""
    totals = [each for each in t.walk(claim) if isinstance(each, t.Total)]
    counted = {*[each.space for each in totals], *[space for space, u in _places(claim) if isinstance(u, t.Num)]}
    for entry in p.scope.added if counted else ():
        space = entry.state.meaning if isinstance(entry.state, Resolved) else None
        if not isinstance(space, t.Space) or space not in counted or entry.name is None:
            continue
        explicit = [each for each in totals if each.space is space and _is_explicit(each.variable, each.body)]
        x, stated = _range_of(p, entry.name)
        if space.measure == "counting" and {*stated} == {t.Or((t.rel(x, "=", 0), t.rel(x, "=", 1)))}:
            continue
        if stated and (explicit or _says_its_size(x, stated, claim, space)):
            yield f"it may hold on the range that is stated for {entry.name}, which the densities do not use"
        elif any(_degree(each.body, each.variable) <= 0 for each in explicit):
            yield f"{entry.name} may run over all numbers, and not only over a support of the densities"


def _is_explicit(x: t.Sym, node: t.Node) -> bool:
    """Whether x stands anywhere but as an argument of a density."""
    if isinstance(node, t.Density):
        return any(_is_explicit(x, each) for each in node.children if each is not x)
    return node is x or (x in node.free and any(_is_explicit(x, each) for each in node.children))


def _degree(u: t.Term, x: t.Sym) -> Fraction:
    """In the densities of x. Where it is positive, it matters little whether a density is small or 0."""
    match u:
        case t.Density(_, at) if x in at:
            return Fraction(1)
        case t.Mul(a, b):
            return _degree(a, x) + _degree(b, x)
        case t.Div(a, b):
            return _degree(a, x) - _degree(b, x)
        case t.Pow(a, t.Num(n)):
            return _degree(a, x) * n
        case t.Add(terms):
            return min(_degree(each, x) for each in terms)
        case t.Neg(a) | t.Norm(a) | t.Total(_, _, a) | t.Fold("sum", _, _, _, a):
            return _degree(a, x)
    return Fraction(0)


def _range_of(p: Cursor, name: Name) -> tuple[t.Sym, list[t.Prop]]:
    """The variable and what is stated of it, also by a line that the declaration of the densities has replaced."""
    found = p.scope.entry(name.key, name.font)
    meaning = found.state.meaning if found and isinstance(found.state, Resolved) else None
    x = meaning if isinstance(meaning, t.Sym) else t.Sym(str(name))
    stated = [each.prop for _, each in p.scope.hypotheses([x], lambda *_: False) if _is_explicit(x, each.prop)]
    for written in [each.space for each in p.scope.added if each.key == name.key and each.space][-1:]:
        with suppress(Unreadable):
            space = read_set(p, written)
            if space != Space() and space.shape == x.shape:
                stated += [
                    *space.constraints(x),
                    *([t.Is(x, "integer")] if space.kind != "real" and x.is_scalar else []),
                ]
    return x, t.conjuncts(*stated)


def _says_its_size(x: t.Sym, stated: list[t.Prop], claim: t.Claim, space: t.Space) -> bool:
    """Other than as two members, or by a symbol that the claim leaves free to be 2."""
    others = {each for prop in stated for each in prop.free} - {x}
    if others:
        return not others.isdisjoint(claim.free)
    if listed := [each for each in stated if isinstance(each, t.Or)]:
        return space.measure != "counting" or any(len(each.parts) != 2 for each in listed)
    sides = {">" in each.op for each in stated if isinstance(each, t.Rel) and each.left is x}
    return len(sides) == 2 or any(isinstance(each, t.Rel) and each.left is not x for each in stated)
