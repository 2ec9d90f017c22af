"""Sums and products over a set that is only named, and its size |S|.

A set of indices is given by an unknown function that is 1 at its members. Any other set is a list of its members.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from verify import terms as t
from verify.read.elaborate import opaque
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.indexing import undeclared
from verify.read.elaborate.indices import natural_range
from verify.read.errors import Unreadable
from verify.read.syntax import tree as syntax
from verify.read.syntax.names import Key, Name, key_of, names_in
from verify.read.syntax.parser import parse
from verify.read.syntax.ranges import named_set, without_guards
from verify.read.syntax.spine import spine
from verify.read.tex.tokens import Token, Tokens, spell, texts


def _scripts(p: Cursor) -> Iterator[tuple[syntax.Tree, syntax.Script]]:
    """Those of the whole formula, each with what it stands on."""
    for part in syntax.subtrees(parse(p.notes.whole)):
        yield from ((part.base, each) for each in part.scripts) if isinstance(part, syntax.Scripted) else ()


def is_index(p: Cursor, letter: Token) -> bool:
    scripts = [each for base, each in _scripts(p) if isinstance(base, syntax.Letter) and each.slot != "^#"]
    return letter.text in "ijk" or any(letter.text in texts(each.body.tokens) for each in scripts)


def _arguments(p: Cursor, name: syntax.Tree) -> tuple[str, list[t.Term]]:
    """The C_k of a cluster and the N(i) of a node's neighbours are families of sets."""
    args: list[t.Term] = []
    shown = list(name.tokens)
    for each in names_in(name)[1:]:
        meaning = p.find(each.key, each.font) or p.find(key_of(each.head))
        if meaning is None and each.head[0].text in tuple("ijkt"):
            meaning = p.notes.free_indices.setdefault(each.key, t.Sym(each.head[0].text, kind="integer"))
        if meaning is not None:
            if each.scripts or not isinstance(meaning, t.Term):
                raise Unreadable(f"it is not clear what the set {spell(name.tokens)} depends on", name.start)
            args.append(meaning)
            shown = [token.saying("*") if token == each.head[0] else token for token in shown]
    return spell(shown), args


def _count(label: str) -> t.Sym:
    return t.Sym(f"{opaque.SIZE}{label}|", kind="natural")


def size(p: Cursor, bars: syntax.Bars) -> t.Term | None:
    """|S|, if the formula has a sum over S."""
    if bars.doubled or r"\in" not in texts(p.notes.whole):
        return None
    ranges = (each.body.tokens for base, each in _scripts(p) if base.start.text in (r"\sum", r"\prod"))
    summed = (named_set(without_guards(tokens)[0]) for tokens in ranges)
    if texts(bars.inside.tokens) not in [texts(found[1].tokens) for found in summed if found]:
        return None
    p.take()
    label, args = _arguments(p, bars.inside)
    return opaque.atom(_count(label).name, *args) if args else _count(label)


def over_indices(p: Cursor, name: syntax.Tree, index: t.Sym, body: t.Term) -> tuple[t.Prop, t.Term, t.Term]:
    """That the index is a member, and a range that holds all the members."""
    label, args = _arguments(p, name)
    if index in t.variables(*args):
        raise Unreadable("this set depends on its own index", name.start)
    member = t.rel(opaque.atom(f"{opaque.MEMBERSHIP}{{{label}}}", *args, index), "=", 1)
    first, last = natural_range(index, body) or p.notes.set_ranges.get(label) or (None, None)
    least, greatest = (t.Sym(rf"\{end} {label}", kind="integer") for end in ("min", "max"))
    first, last = p.notes.set_ranges[label] = first or least, last or greatest
    if not args and _has_size(p.notes.whole, name.tokens):
        p.notes.implied.append(t.Rel(_count(label), "=", t.Fold("sum", index, first, last, indicator(member))))
    return member, first, last


def _has_size(whole: Tokens, name: Tokens) -> bool:
    bars = (part for part in syntax.subtrees(parse(whole)) if isinstance(part, syntax.Bars))
    return any(texts(each.inside.tokens) == texts(name) for each in bars)


def indicator(condition: t.Prop) -> t.Term:
    return t.Cases(((condition, t.ONE), (t.TRUE, t.ZERO)))


def point(p: Cursor, letter: Token) -> t.Sym:
    """The x of x ∈ D. Only a declaration says whether it is a number or a vector."""
    if not isinstance(found := p.find(Key(letter.text), letter.font), t.Sym) or found.kind == "count":
        raise undeclared(p, Name([letter]))
    return found


def over_points(p: Cursor, op: Literal["sum", "prod"], name: syntax.Tree, x: t.Sym, body: t.Term) -> t.Term:
    label, args = _arguments(p, name)
    if args or len(spine(name)) > 3:
        raise Unreadable("a sum over a set of points is checked only if the set is fixed", name.start)
    members = t.Family(label, x.shape, 1, _count(label))
    index = t.fresh(t.Sym("i", kind="integer"), body)
    return t.Fold(op, index, t.ONE, _count(label), t.substitute(body, {x: members[index]}))


def not_empty(goal: t.Prop) -> list[t.Prop]:
    """Whoever divides by |S| means a set that has members."""
    below = t.variables(*(each.denominator for each in t.walk(goal) if isinstance(each, t.Div)))
    sizes = (each for each in below if isinstance(each, t.Sym) and each.name.startswith(opaque.SIZE))
    return [t.rel(each, ">=", 1) for each in sizes]
