"""Reading a name where it is used: as what a line declares it, or by convention."""

from __future__ import annotations

from verify.read.context.entries import AnyDensity, Defined
from verify.read.elaborate.arguments import at_its_argument, note_operator
from verify.read.elaborate.calls import called
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.indexing import (
    COMPONENT_LETTERS,
    MEMBER_LETTERS,
    Found,
    component,
    lookup,
    member,
    read_index,
    subscripts,
    undeclared,
)
from verify.read.errors import Unreadable
from verify.read.syntax.names import (
    TRANSPOSES,
    Key,
    Name,
    index_parts,
    is_label,
)
from verify.read.syntax.parser import parse
from verify.read.syntax.tree import (
    Letter,
    Script,
)
from verify.read.tex.tokens import split, texts
from verify.terms import (
    ONE,
    Apply,
    Entry,
    Family,
    Func,
    Function,
    Identity,
    Joint,
    Law,
    Pi,
    Region,
    Space,
    Sym,
    Term,
    applied,
)


def symbol(p: Cursor) -> Term:
    if (found := lookup(p)) is None:
        return _conventional(p)
    p.place = found.end
    meaning, rest = found.meaning, found.rest
    if isinstance(meaning, Region):
        raise Unreadable(
            rf"{found.name} is a set, and is checked only after \in or in a projection", found.name.head[0]
        )
    if isinstance(meaning, AnyDensity | Joint | Space | Law):
        raise undeclared(p, found.name)
    if isinstance(meaning, Function) and found.index is not None and meaning.first is None:
        return p.scripted(_at_indices(p, found, meaning, found.index), rest)
    if isinstance(meaning, Function | Defined):
        return called(p, found)
    if isinstance(meaning, Term) and 1 not in meaning.shape and (entry := _raised_entry(p, found, meaning)) is not None:
        return entry
    if isinstance(meaning, Family):
        assert found.index is not None
        value = member(p, found, meaning, found.index)
    elif found.index is not None:
        value = component(p, found.name, meaning, found.index)
    elif isinstance(meaning, Apply) and all(script.label[1:].isdigit() and script.mark.text == "^" for script in rest):
        value = at_its_argument(p, found.name, meaning)
    else:
        value = meaning
        note_operator(p, found)
    for script in rest:
        if script.mark.text == "_":
            value = component(p, found.name, value, script)
        elif is_label(script) or (script.mark.text == "'" and isinstance(value, Sym) and value.is_scalar):
            raise undeclared(p, found.name)
    return p.scripted(value, tuple(script for script in rest if script.mark.text != "_"))


def _at_indices(p: Cursor, found: Found, family: Function, script: Script) -> Term:
    """g_{s,t} and G_{s:t}. A family over the integers in several indices is a function of them."""
    parts = index_parts(script.index.tokens)
    if len(parts) != len(family.arguments) or any(each.mark.text != "^" or is_label(each) for each in found.rest):
        raise undeclared(p, found.name)
    return applied(family, *(read_index(p, found.name, parse(part), MEMBER_LETTERS) for part in parts))


def _raised_entry(p: Cursor, found: Found, matrix: Term) -> Term | None:
    """A^T_{ij} is an entry of the transpose. A^{-1}_{ij} and A_{ij}^{-1} print alike, so their order is only a hint."""
    scripts = [*([found.index] if found.index else []), *found.rest]
    below, above = ([each for each in scripts if (each.mark.text == "_") == wanted] for wanted in (True, False))
    if len(below) != 1 or len(above) != 1:
        return None
    is_first = (above[0].mark.line, above[0].mark.column) < (below[0].mark.line, below[0].mark.column)
    inverted = texts(above[0].body.tokens)[:1] == ["-"]
    if matrix.shape[0] == matrix.shape[1] and above[0].label not in TRANSPOSES and (is_first or inverted):
        if is_first and inverted:
            p.notes.by_convention(f"{found.name} was read as an entry of the inverse")
        else:
            p.notes.guesses.append("it is not clear whether the matrix or its entry is raised; add brackets")
    if above[0].label in TRANSPOSES or (is_first and inverted):
        return component(p, found.name, p.scripted(matrix, (above[0],)), below[0])
    return None


def _conventional(p: Cursor) -> Term:
    """The letters that mean something without a declaration: a free index, e, π, I and Kronecker's δ."""
    token = p.take().start
    if len(token.text) == 1 and token.text in p.index_letters:
        return p.notes.free_indices.setdefault(Key(token.text), Sym(token.text, kind="integer"))
    before = p.peek(-2)
    head = [token, p.take().start] if token.text == r"\Delta" and isinstance(p.item(), Letter) else [token]
    name = Name(head, p.scripts())
    below = [script.body for script in name.scripts if script.mark.text == "_"]
    above = tuple(script for script in name.scripts if script.mark.text != "_")
    is_plain = token.font in ("", "upright")
    match token.text, below:
        case "e", [] if is_plain and all(s.mark.text == "^" and s.label not in ("^T", r"^\top") for s in above):
            power = p.read(above[0].body) if above else ONE
            if not power.free:
                p.notes.by_convention("e is not declared, and was read as Euler's number")
            return p.scripted(Func("exp", power), above[1:])
        case r"\pi", [] if is_plain and (before.isdigit() or p.peek() != "("):
            if not before.isdigit():
                p.notes.by_convention(r"\pi is not declared, and was read as the circle constant")
            return p.scripted(Pi(), above)
        case "I" | r"\mathbb{I}" | r"\mathrm{Id}", [] | [_]:
            sizes = {p.read(parse(part, token)) for each in below for part in split(each.tokens, r"\times")}
            if len(sizes) > 1:
                raise Unreadable("an identity matrix that is not square is not checked", token)
            size = sizes.pop() if sizes else p.notes.sizes.size()
            return p.scripted(Identity((size, size)), above)
        case r"\delta", [pair] if len(parts := subscripts(pair, False)) == 2:
            row, column = (read_index(p, name, part, COMPONENT_LETTERS) for part in parts)
            size = p.notes.sizes.size()
            return p.scripted(Entry(Identity((size, size)), row, column), above)
    raise undeclared(p, name)
