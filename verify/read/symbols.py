"""Reading a name where it is used: a symbol, a member of a family, a component, or a function with its arguments."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from verify.read.algebra import fitted, unknown_size
from verify.read.cursor import Cursor
from verify.read.errors import Undeclared, Unreadable
from verify.read.guesses import is_counter, undeclared
from verify.read.names import TRANSPOSES, Key, Name, Script, key_of, letters, scripts_at
from verify.read.scope import Defined, Meaning
from verify.read.spelling import is_letter
from verify.read.tex.tokens import Tokens, closing, is_sum, split, texts
from verify.terms import (
    ONE,
    Apply,
    Definition,
    Entry,
    Family,
    Func,
    Function,
    Grad,
    Hess,
    Identity,
    Matrix,
    Num,
    Pi,
    ShapeError,
    Sym,
    Term,
    describe,
    fresh,
    term,
)

MEMBER_LETTERS, COMPONENT_LETTERS = "ijklmnst", "ijkl"
SEPARATORS = (",", ";", "|")


@dataclass(frozen=True)
class Found:
    name: Name
    meaning: Meaning
    index: Script | None
    rest: tuple[Script, ...]  # the scripts that are no part of the name
    end: int


def lookup(p: Cursor) -> Found | None:
    """The longest declared name that starts here."""
    run = 1
    while run < p.scope.longest_head and p.peek(run) and is_letter(p.tokens[p.place + run]):
        run += 1
    for length in range(run, 0, -1):
        head = p.tokens[p.place : p.place + length]
        scripts, end = scripts_at(p.tokens, p.place + length)
        for labels, index, rest in _readings(p, head, scripts):
            key = key_of(head, [script.label for script in labels] + ([index.slot] if index else []))
            if (meaning := p.find(key, head[-1].font)) is not None:
                return Found(Name(head, scripts), meaning, index, rest, end)
    return None


def _readings(
    p: Cursor, head: Tokens, scripts: tuple[Script, ...]
) -> Iterator[tuple[list[Script], Script | None, tuple[Script, ...]]]:
    """Each way to take the scripts as labels, an index and the rest, the longest names first."""
    for roles in sorted(product("lnr", repeat=len(scripts)), key=lambda roles: roles.count("r")):
        labels, indices, rest = ([s for s, role in zip(scripts, roles, strict=True) if role == r] for r in "lnr")
        varies = any(isinstance(s := p.bound.get(key_of(label.index)), Sym) and s.kind != "real" for label in labels)
        if not varies and len(indices) < 2 and all(_may_index(p, head, index) for index in indices):
            yield labels, indices[0] if indices else None, tuple(rest)


def _may_index(p: Cursor, head: Tokens, script: Script) -> bool:
    spelled = texts(script.inside)
    if not spelled or spelled in (["*"], [r"\top"]):
        return False
    if script.slot == "^#" and (spelled == ["T"] or spelled[0].isdigit()):
        if spelled == ["T"] and p.find(Key("T")) is None:
            return False
        if p.scope.entry(key_of(head, ["^#"])) and p.scope.entry(key_of(head)) and spelled not in (["0"], ["1"]):
            raise Unreadable("this superscript may be an index, a power or a transpose", script.mark)
    return True


def symbol(p: Cursor) -> Term:
    if (found := lookup(p)) is None:
        return _conventional(p)
    p.place = found.end
    meaning, rest = found.meaning, found.rest
    if isinstance(meaning, Function | Defined):
        return _called(p, found)
    if isinstance(meaning, Term) and 1 not in meaning.shape and (entry := _raised_entry(p, found, meaning)) is not None:
        return entry
    if isinstance(meaning, Family):
        assert found.index is not None
        value = _member(p, found, meaning, found.index)
    elif found.index is not None:
        value = _component(p, found.name, meaning, found.index)
    else:
        value = meaning
    for script in rest:
        is_label = texts(script.inside) in (["*"], ["+"], ["-"]) or (script.slot != "^#" and is_counter(script))
        if script.mark.text == "_":
            value = _component(p, found.name, value, script)
        elif (script.mark.text == "^" and is_label) or (
            script.mark.text == "'" and isinstance(value, Sym) and value.is_scalar
        ):
            raise undeclared(p, found.name)
    return p.scripted(value, tuple(script for script in rest if script.mark.text != "_"))


def _raised_entry(p: Cursor, found: Found, matrix: Term) -> Term | None:
    """A^T_{ij} is an entry of the transpose. A^{-1}_{ij} and A_{ij}^{-1} print alike, so their order is only a hint."""
    scripts = [*([found.index] if found.index else []), *found.rest]
    below, above = ([each for each in scripts if (each.mark.text == "_") == wanted] for wanted in (True, False))
    if len(below) != 1 or len(above) != 1:
        return None
    is_first = (above[0].mark.line, above[0].mark.column) < (below[0].mark.line, below[0].mark.column)
    inverted = texts(above[0].inside)[:1] == ["-"]
    if matrix.shape[0] == matrix.shape[1] and above[0].label not in TRANSPOSES and (is_first or inverted):
        p.notes.doubts.append("it is not clear whether the matrix or its entry is raised; add brackets")
    if above[0].label in TRANSPOSES or (is_first and inverted):
        return _component(p, found.name, p.scripted(matrix, (above[0],)), below[0])
    return None


def _index(p: Cursor, name: Name, tokens: Tokens, free: str) -> Term:
    try:
        index = p.read(tokens, free)
    except Undeclared:
        if len(tokens) == 1 and tokens[0].text.isupper():
            raise Undeclared(tokens[0].text, rf"let {tokens[0].text} \in \mathbb{{N}}", tokens[0]) from None
        raise undeclared(p, name) from None
    if not index.is_scalar or any(isinstance(each, Sym) and each.kind == "real" for each in index.free):
        raise undeclared(p, name)
    return index


def _subscripts(tokens: Tokens, digits_too: bool) -> list[Tokens]:
    """i,j and ij are two indices."""
    pair = len(tokens) == 2 and all(is_letter(t) or (digits_too and t.text.isdigit()) for t in tokens)
    return [tokens[:1], tokens[1:]] if pair else split(tokens, ",")


def _member(p: Cursor, found: Found, family: Family, script: Script) -> Term:
    entry = p.scope.entry(found.name.family_key(script), found.name.font)
    letter = entry.letter if entry else ""
    if p.scope.entry(key_of(found.name.head)) and letter not in texts(script.index):
        p.notes.shapes_are_sure = False  # it may be a component of the vector of the same name
    first, *others = _subscripts(script.index, False)
    value = family[_index(p, found.name, first, MEMBER_LETTERS + letter)]
    for other in others:
        value = _component(p, found.name, value, Script(script.mark, other))
    return value


def _component(p: Cursor, name: Name, array: Term, script: Script) -> Term:
    """x_j or A_{ij}, unless the subscript may as well name another vector."""
    sizes = [size for size in array.shape if size != 1]
    parts = _subscripts(script.index, len(sizes) == 2)
    if len(parts) != len(sizes) or (name.font and len(sizes) == 1 and len(name.scripts) == 1):
        raise undeclared(p, name)
    counts_steps = len(sizes) == 1 and not p.notes.has_components
    indices = [_index(p, name, part, "ij" if counts_steps else COMPONENT_LETTERS) for part in parts]
    for index, size in zip(indices, sizes, strict=True):
        within = isinstance(index, Num) and isinstance(size, int) and 1 <= index.value <= size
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
    parts = _subscripts(script.inside, count == 2)
    if len(parts) != count:
        raise Unreadable("this subscript does not pick an entry", script.mark)
    return entry_of(array, [p.read(part, COMPONENT_LETTERS) for part in parts])


def call(p: Cursor, found: Found) -> tuple[Function | Definition, tuple[Term, ...]]:
    """The function just read, with its arguments. Without brackets, these are the symbols it was defined with."""
    name, meaning = found.name, found.meaning
    assert isinstance(meaning, Function | Defined)
    slots = meaning.slots if isinstance(meaning, Defined) else (None,)
    args = [_index(p, name, found.index.index, MEMBER_LETTERS)] if found.index else []
    function = meaning.definition if isinstance(meaning, Defined) else meaning
    shapes = [param.shape for param in function.params] if isinstance(function, Definition) else [function.domain]
    if slots and p.peek() in ("(", "[") and not _is_factor(p, name):
        parts = split(p.bracketed(), *SEPARATORS)
        if len(parts) != len(slots):  # the bars may be those of an absolute value
            parts = split(p.tokens[found.end + 1 : p.place - 1], ",", ";")
        if len(parts) != len(slots) or any(
            s not in (None, letters(part)) for s, part in zip(slots, parts, strict=True)
        ):
            raise Unreadable(f"this use of {name} does not match its declaration", name.head[0])
        args += [p.read(part) for slot, part in zip(slots, parts, strict=True) if slot is None]
        if len(parts) == 1 and is_sum(parts[0]):
            p.notes.applied.add(str(name))
    elif slots:
        own = function.params[len(args) :] if isinstance(function, Definition) else ()
        p.notes.bare.add(str(name))
        if isinstance(function, Function) or not all(
            param in p.bound.values() or p.scope.holds(param) for param in own
        ):
            raise Unreadable(f"{name} is a function, and needs its argument", name.head[0])
        args += own
    args = [fitted(arg, shape) for arg, shape in zip(args, shapes, strict=True)]
    try:
        if isinstance(meaning, Defined) and [arg.shape for arg in args] != shapes:
            function = meaning.for_shapes(tuple(arg.shape for arg in args))
        Apply(function, tuple(args))
    except (ShapeError, Unreadable):
        given = ", ".join(describe(arg.shape) for arg in args)
        raise Unreadable(f"this use of {name}, on {given}, does not match its declaration", name.head[0]) from None
    return function, tuple(args)


def _is_factor(p: Cursor, name: Name) -> bool:
    """In σ(1 - σ), where σ stands without its argument, the bracket is a factor."""
    inside = p.tokens[p.place + 1 : closing(p.tokens, p.place)]
    ends = [end for place, token in enumerate(inside) if (end := _name_end(inside, place, name)) is not None]
    return is_sum(inside) and any(texts(inside[end : end + 1]) in ([], ["+"], ["-"]) for end in ends)


def _name_end(tokens: Tokens, place: int, name: Name) -> int | None:
    if tokens[place].text != name.head[0].text or (place > 0 and tokens[place - 1].text == "{"):
        return None
    scripts, end = scripts_at(tokens, place + len(name.head))
    return end if Name(tokens[place : place + len(name.head)], scripts).key == name.key else None


def in_one_argument(function: Function | Definition, args: tuple[Term, ...], place: int) -> Function | Definition:
    """The function of one of its arguments, with the others held at their values."""
    if isinstance(function, Function) or len(args) == 1:
        return function
    variable = fresh(function.params[place], function, *args[:place], *args[place + 1 :])
    return Definition("", (variable,), function(*args[:place], variable, *args[place + 1 :]))


def differentiated(p: Cursor, found: Found, order: int) -> Term:
    """f'(x), f''(x), ∇f(x) or ∇²f(x)."""
    function, args = call(p, found)
    if found.index is None and len(args) > 1 and order <= 2 and all(arg.is_scalar for arg in args) and not found.rest:
        return _partials(p, function, args, order)
    if len(args) != 1 + (found.index is not None) or order > 2:
        raise Unreadable(f"say with respect to what {found.name} is differentiated, once or twice", found.name.head[0])
    function = in_one_argument(function, args, len(args) - 1)
    if not args[-1].is_scalar and not function(args[-1]).is_scalar:
        raise Unreadable("a Jacobian depends on the layout convention", found.name.head[0])
    return (Grad if order == 1 else Hess)(function, args[-1])


def _partials(p: Cursor, function: Function | Definition, args: tuple[Term, ...], order: int) -> Term:
    """∇f(x, y), the gradient in the vector of its scalar arguments."""
    p.notes.shapes_are_sure = False
    point = fresh(Sym("z", (len(args), 1)), function)
    entries = tuple(Entry(point, term(n + 1), ONE) for n in range(len(args)))
    stacked = Definition("", (point,), Apply(function, entries))
    return (Grad if order == 1 else Hess)(stacked, Matrix(tuple((arg,) for arg in args)))


def _called(p: Cursor, found: Found) -> Term:
    primes = sum(script.mark.text == "'" for script in found.rest)
    powers = tuple(script for script in found.rest if script.mark.text != "'")
    if isinstance(found.meaning, Defined) and not found.meaning.slots:
        value: Term = Apply(*call(p, found))
        for script in found.rest:
            value = _component(p, found.name, value, script) if script.mark.text == "_" else value
        return p.scripted(value, tuple(script for script in found.rest if script.mark.text != "_"))
    if any(script.label == "^- 1" for script in powers):
        raise Unreadable("the inverse of a function is not checked", found.name.head[0])
    if any(script.label not in ("^2", "^3", "^4", "^T", r"^\top") for script in powers):
        raise undeclared(p, found.name)
    return p.scripted(differentiated(p, found, primes) if primes else Apply(*call(p, found)), powers)


def _conventional(p: Cursor) -> Term:
    """The letters that mean something without a declaration: a free index, e, π, I and Kronecker's δ."""
    token = p.take()
    if len(token.text) == 1 and token.text in p.index_letters:
        return p.notes.free_indices.setdefault(Key(token.text), Sym(token.text, kind="integer"))
    before = p.peek(-2)
    head = [token, p.take()] if token.text == r"\Delta" and p.peek() and is_letter(p.here) else [token]
    name = Name(head, p.scripts())
    below = [script.inside for script in name.scripts if script.mark.text == "_"]
    above = tuple(script for script in name.scripts if script.mark.text != "_")
    match token.text, below:
        case "e", [] if not token.font and all(s.mark.text == "^" and s.label not in ("^T", r"^\top") for s in above):
            power = p.read(above[0].inside) if above else ONE
            if not power.free:
                p.notes.doubts.append("e is not declared, and was read as Euler's number")
            return p.scripted(Func("exp", power), above[1:])
        case r"\pi", [] if not token.font and (before.isdigit() or p.peek() != "("):
            if not before.isdigit():
                p.notes.doubts.append(r"\pi is not declared, and was read as the circle constant")
            return p.scripted(Pi(), above)
        case "I" | r"\mathbb{I}" | r"\mathrm{Id}", [] | [_]:
            size = p.read(split(below[0], r"\times")[0]) if below else unknown_size(p.notes)
            return p.scripted(Identity((size, size)), above)
        case r"\delta", [pair] if len(parts := _subscripts(pair, False)) == 2:
            row, column = (_index(p, name, part, COMPONENT_LETTERS) for part in parts)
            size = unknown_size(p.notes)
            return p.scripted(Entry(Identity((size, size)), row, column), above)
    raise undeclared(p, name)
