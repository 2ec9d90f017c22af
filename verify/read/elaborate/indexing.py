"""Which declared name is written, and the members and components that its scripts pick."""

from __future__ import annotations

from dataclasses import dataclass

from verify.read.context.entries import Meaning
from verify.read.context.lookup import namings
from verify.read.elaborate import numbered
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.unsupported import OF_STATISTICS, STATISTICS
from verify.read.errors import Undeclared, Unreadable
from verify.read.syntax.names import (
    STARS,
    Name,
    key_of,
    script_of,
)
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import is_letter
from verify.read.syntax.tree import (
    Script,
    Tree,
    items,
)
from verify.read.tex.tokens import texts
from verify.terms import (
    ONE,
    Entry,
    Family,
    Num,
    Sym,
    Term,
)

MEMBER_LETTERS, COMPONENT_LETTERS = "ijklmnst", "ijkl"
EARLY = range(-2, 4)  # the members of a sequence that may be given a value of their own


@dataclass(frozen=True)
class Found:
    name: Name
    meaning: Meaning
    index: Script | None
    rest: tuple[Script, ...]  # the scripts that are no part of the name
    end: int


def lookup(p: Cursor) -> Found | None:
    """The longest declared name that starts here."""
    counters = [key for key, value in p.bound.items() if isinstance(value, Sym) and value.kind != "real"]
    for name, key, index, rest, end in namings(p, p.scope, p.bound, counters):
        if (meaning := p.find(key, name.font)) is not None:
            return Found(name, meaning, index, rest, end)
    return None


def undeclared(p: Cursor, name: Name) -> Unreadable:
    first = name.head[0]
    if first.text in STATISTICS or (first.text == "O" and p.peek() == "("):
        return Unreadable(OF_STATISTICS, first)
    shown = Name(name.head, tuple(s for s in name.scripts if s.slot != "^#" or s.label in STARS))
    return Undeclared(str(shown), rf"let {shown} \in \mathbb{{R}}", first)


def read_index(p: Cursor, name: Name, tree: Tree, free: str) -> Term:
    tokens = tree.tokens
    try:
        index = p.read(tree, free)
    except Undeclared:
        if len(tokens) == 1 and tokens[0].text.isupper():
            raise Undeclared(tokens[0].text, rf"let {tokens[0].text} \in \mathbb{{N}}", tokens[0]) from None
        raise undeclared(p, name) from None
    if not index.is_scalar or any(isinstance(each, Sym) and each.kind == "real" for each in index.free):
        raise undeclared(p, name)
    return index


def subscripts(tree: Tree, digits_too: bool) -> list[Tree]:
    """i,j and ij are two indices."""
    tokens = tree.tokens
    pair = len(tokens) == 2 and all(is_letter(t) or (digits_too and t.text.isdigit()) for t in tokens)
    return [parse([token]) for token in tokens] if pair else items(tree)


def member(p: Cursor, found: Found, family: Family, script: Script) -> Term:
    entry = p.scope.entry(found.name.family_key(script), found.name.font)
    letter = entry.letter if entry else ""
    if p.scope.entry(key_of(found.name.head)) and letter not in texts(script.index.tokens):
        p.notes.shapes_are_sure = False  # it may be a component of the vector of the same name
    if entry and (apart := _named_like_a_member(p, found.name, script, family, is_sequence=entry.is_sequence())):
        p.notes.doubts.append(f"{apart} has a line of its own, and was not read as a member; use `assume` for it")
    first, *others = subscripts(script.index, False)
    value = family[read_index(p, found.name, first, MEMBER_LETTERS + letter)]
    for other in others:
        value = component(p, found.name, value, script_of(script.mark, other))
    return value


def _named_like_a_member(p: Cursor, name: Name, script: Script, family: Family, *, is_sequence: bool) -> Name | None:
    """The x_5 or x_N that a line defines beside a family x. Only a sequence has members with lines, its first ones."""
    own = name.family_key(script)
    entries = [each for key, fonts in p.scope.named.items() if key.head == own.head for each in fonts.values()]
    for entry in entries:
        other, says_more = entry.name, is_sequence or entry.role == "define"
        if other is None or entry.key == own or entry.origin.kind != "declared" or not says_more:
            continue
        for index in [each.index.tokens for each in other.scripts if other.family_key(each) == own]:
            if (written := "".join(texts(index))).isdigit():
                if int(written) >= (EARLY.stop if is_sequence else family.first):
                    return other
            elif getattr(p.find(key_of(index[:1])), "kind", "real") != "real":
                return other
    return None


def component(p: Cursor, name: Name, array: Term, script: Script) -> Term:
    """x_j or A_{ij}, unless the subscript may as well name another vector."""
    sizes = [size for size in array.shape if size != 1]
    parts = subscripts(script.index, len(sizes) == 2)
    if len(parts) != len(sizes) or (name.array_font and len(sizes) == 1 and len(name.scripts) == 1):
        raise undeclared(p, name)
    counts_steps = len(sizes) == 1 and not p.notes.has_components
    indices = [read_index(p, name, part, "ij" if counts_steps else COMPONENT_LETTERS) for part in parts]
    for index, size in zip(indices, sizes, strict=True):
        within = isinstance(index, Num) and isinstance(size, int) and 1 <= index.value <= size
        within = within or (len(sizes) == 1 and numbered.is_component(p, name, index, size))
        if not within and not (isinstance(index, Sym) and index.kind == "integer"):
            raise undeclared(p, name)
    p.notes.shapes_are_sure = False
    return entry_of(array, indices)


def entry_of(array: Term, indices: list[Term]) -> Term:
    if len(indices) == 2:
        return Entry(array, *indices)
    return Entry(array, indices[0], ONE) if array.shape[1] == 1 else Entry(array, ONE, indices[0])


def subscripted(p: Cursor, array: Term, script: Script) -> Term:
    """(Ax)_i: a subscript on a bracket can only be a component."""
    count = sum(size != 1 for size in array.shape)
    parts = subscripts(script.body, count == 2)
    if len(parts) != count:
        raise Unreadable("this subscript does not pick an entry", script.mark)
    return entry_of(array, [p.read(part, COMPONENT_LETTERS) for part in parts])
