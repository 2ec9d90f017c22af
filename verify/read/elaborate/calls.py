"""A declared function with its arguments, its primes or its gradient."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from verify.read.context.entries import Defined
from verify.read.elaborate.algebra import fitted
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.indexing import (
    MEMBER_LETTERS,
    Found,
    component,
    read_index,
    undeclared,
)
from verify.read.errors import Unreadable
from verify.read.shapes.constraints import SEPARATORS
from verify.read.syntax.names import (
    Name,
    as_name,
)
from verify.read.syntax.tree import (
    Product,
    Sum,
    items,
    letters,
    subtrees,
)
from verify.read.tex.tokens import cut, is_sum, texts
from verify.terms import (
    ONE,
    SCALAR,
    Apply,
    Definition,
    Entry,
    Function,
    Grad,
    Hess,
    Matrix,
    ShapeError,
    Sym,
    Term,
    applied,
    describe,
    fresh,
    on_each_entry,
    section,
    term,
    value_shape,
)


def call(p: Cursor, found: Found) -> tuple[Function | Definition, tuple[Term, ...]]:
    """The function just read, with its arguments. Without brackets, these are the symbols it was defined with."""
    name, meaning = found.name, found.meaning
    assert isinstance(meaning, Function | Defined)
    slots = (
        meaning.slots if isinstance(meaning, Defined) else (None,) * len(meaning.arguments[meaning.first is not None :])
    )
    args = [read_index(p, name, found.index.index, MEMBER_LETTERS)] if found.index else []
    function = meaning.definition if isinstance(meaning, Defined) else meaning
    shapes = [param.shape for param in function.params] if isinstance(function, Definition) else [*function.arguments]
    if slots and p.peek() in ("(", "[") and not _is_factor(p, name):
        parts = items(inside := p.bracketed(), SEPARATORS)
        _note_separators(p, name, texts(cut(inside.tokens, SEPARATORS)[1]) if parts[1:] else [])
        if len(parts) != len(slots) or any(
            s not in (None, letters(part.tokens)) for s, part in zip(slots, parts, strict=True)
        ):
            raise Unreadable(f"this use of {name} does not match its declaration", name.head[0])
        args += [p.read(part) for slot, part in zip(slots, parts, strict=True) if slot is None]
        if len(parts) == 1 and is_sum(parts[0].tokens):
            p.notes.applied.add(str(name))
    elif slots:
        own = function.params[len(args) :] if isinstance(function, Definition) else ()
        p.notes.bare.add(str(name))
        if isinstance(function, Function) or not all(
            param in p.bound.values() or p.scope.declaring(param) for param in own
        ):
            raise Unreadable(f"{name} is a function, and needs its argument", name.head[0])
        args += own
    args = [fitted(arg, shape) for arg, shape in zip(args, shapes, strict=True)]
    try:
        if isinstance(meaning, Defined) and [arg.shape for arg in args] != shapes:
            with suppress(ShapeError, Unreadable):
                function = meaning.for_shapes(tuple(arg.shape for arg in args))
        if not _acts_on_entries(function, args):
            applied(function, *args)
    except (ShapeError, Unreadable):
        given = ", ".join(describe(arg.shape) for arg in args)
        raise Unreadable(f"this use of {name}, on {given}, does not match its declaration", name.head[0]) from None
    return function, tuple(args)


def _note_separators(p: Cursor, name: Name, signs: list[str]) -> None:
    """h(x | y) and h(x, y) may be a conditional and a joint density."""
    for place, sign in enumerate(signs):
        (seen := p.notes.separators.setdefault((name.key, place), set())).add(sign)
        if seen >= {"|", ","}:
            p.notes.guesses.append(f"{name} stands with a bar and with a comma, which may be two functions")


def _acts_on_entries(function: Function | Definition, args: Sequence[Term]) -> bool:
    """Whether a function of one number is given a vector or a matrix."""
    shapes = [param.shape for param in function.params] if isinstance(function, Definition) else function.arguments
    is_of_a_number = bool(args) and shapes[-1] == value_shape(function) == SCALAR and not args[-1].is_scalar
    return is_of_a_number and len(args) == 1


def value_at(function: Function | Definition, args: Sequence[Term], order: int = 0) -> Term:
    """The value, or a derivative in the last argument. A function of one number acts on each entry."""
    if _acts_on_entries(function, args):
        return on_each_entry(lambda z: value_at(function, [z], order), args[0])
    if not order:
        return applied(function, *args)
    one = in_one_argument(function, tuple(args), len(args) - 1)
    if order > 2 and not args[-1].is_scalar:
        raise Unreadable("derivatives beyond the second are checked only in one variable")
    if order > 2:
        z = fresh(Sym("z"), one)
        return Grad(Definition("", (z,), value_at(one, [z], order - 1)), args[-1])
    return Hess(one, args[-1]) if order == 2 else Grad(one, args[-1])


def _is_factor(p: Cursor, name: Name) -> bool:
    """In σ(1 - σ), where σ stands without its argument, the bracket is a factor."""
    sums = [part for part in subtrees(p.items[p.place]) if isinstance(part, Sum)]
    ends = (term.factors[-1] if isinstance(term, Product) else term for each in sums for term in each.terms)
    is_summed = is_sum(p.items[p.place].tokens[1:-1])
    return is_summed and any((other := as_name(end)) is not None and other.key == name.key for end in ends)


def in_one_argument(function: Function | Definition, args: tuple[Term, ...], place: int) -> Function | Definition:
    """The function of one of its arguments, with the others held at their values."""
    return function if len(args) == 1 else section(function, place, args[:place] + args[place + 1 :])


def differentiated(p: Cursor, found: Found, order: int) -> Term:
    """f'(x), f''(x), ∇f(x) or ∇²f(x)."""
    function, args = call(p, found)
    if found.index is None and len(args) > 1 and order <= 2 and all(arg.is_scalar for arg in args) and not found.rest:
        return _partials(p, function, args, order)
    if len(args) != 1 + (found.index is not None):
        raise Unreadable(f"say with respect to what {found.name} is differentiated", found.name.head[0])
    if not args[-1].is_scalar and value_shape(function) != SCALAR:
        raise Unreadable(r"a Jacobian depends on the layout convention; write it with \partial", found.name.head[0])
    return value_at(function, args, order)


def _partials(p: Cursor, function: Function | Definition, args: tuple[Term, ...], order: int) -> Term:
    """∇f(x, y), the gradient in the vector of its scalar arguments."""
    p.notes.shapes_are_sure = False
    point = fresh(Sym("z", (len(args), 1)), function)
    entries = tuple(Entry(point, term(n + 1), ONE) for n in range(len(args)))
    stacked = Definition("", (point,), applied(function, *entries))
    return (Grad if order == 1 else Hess)(stacked, Matrix(tuple((arg,) for arg in args)))


def called(p: Cursor, found: Found) -> Term:
    primes = sum(script.mark.text == "'" for script in found.rest)
    powers = tuple(script for script in found.rest if script.mark.text != "'")
    if isinstance(found.meaning, Defined) and not found.meaning.slots:
        value: Term = Apply(*call(p, found))
        for script in found.rest:
            value = component(p, found.name, value, script) if script.mark.text == "_" else value
        return p.scripted(value, tuple(script for script in found.rest if script.mark.text != "_"))
    if any(script.label == "^- 1" for script in powers):
        raise Unreadable("the inverse of a function is not checked", found.name.head[0])
    if any(script.label not in ("^2", "^3", "^4", "^T", r"^\top") for script in powers):
        raise undeclared(p, found.name)
    value = differentiated(p, found, primes) if primes else value_at(*call(p, found))
    is_gradient = isinstance(value, Grad) and not value.is_scalar
    if is_gradient and not powers and p.notes.forks.needs("a derivative with a prime is a row"):
        value = value.T
    if not primes and any(script.label[1:].isdigit() for script in powers) and _may_iterate(p, found.name):
        p.notes.guesses.append(f"a power on {found.name} may mean that it is applied again; put it after the argument")
        p.notes.shapes_are_sure = False
    return p.scripted(value, powers)


def _may_iterate(p: Cursor, name: Name) -> bool:
    """f²(x) is a square, unless the formula composes functions."""
    letter, spelled = name.head[0].text, texts(p.notes.whole)
    inner = (
        spelled[place + 1 : place + 2]
        for place, text in enumerate(spelled)
        if text == "(" and letter in _stem(spelled, place)
    )
    return r"\circ" in spelled or [letter] in inner


def _stem(spelled: list[str], place: int) -> list[str]:
    """What stands before this place, less a superscript of one sign."""
    place -= 4 * (spelled[max(place - 4, 0) : place][:2] == ["^", "{"])
    return spelled[max(place - 1, 0) : place]
