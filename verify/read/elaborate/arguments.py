"""A bracket that is read as a factor, though it may hold the argument of what stands before it."""

from __future__ import annotations

from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.indexing import Found
from verify.read.elaborate.variation import exposed
from verify.read.syntax import tree as t
from verify.read.syntax.names import Name, as_name, names_in
from verify.read.tex.tokens import is_sum
from verify.terms import Sym, Term, substitute

OPERATOR_LETTERS = (r"\delta", r"\Delta", "D", r"\sigma", r"\mu")


def _bracket(p: Cursor) -> t.Tree | None:
    return group.inside if isinstance(group := p.item(), t.Group) and p.peek() == "(" else None


def _is_needless(inside: t.Tree) -> bool:
    """No factor of this kind needs brackets."""
    name = as_name(inside)
    is_name = name is not None and len(name.head) == 1 and all(each.mark.text == "_" for each in name.scripts)
    return is_name or isinstance(inside, t.Number | t.Listed)


def at_its_argument(p: Cursor, name: Name, value: Term) -> Term:
    """The other reading of w(3) and w(x + 1), where w abbreviates a term in x."""
    if (inside := _bracket(p)) is None or isinstance(inside, t.Listed):
        return value
    own = [each for each in value.free if isinstance(each, Sym) and each.kind == "real"]
    named = {each.head[0].text for each in names_in(inside)}
    for x in sorted(own, key=lambda each: each.name):
        if (_is_needless(inside) or named == {x.name}) and p.notes.forks.takes(
            f"{name}(…) is its value at that {x.name}"
        ):
            return substitute(exposed(value, x), {x: p.read(p.bracketed())})
    return value


def note_combined_functions(p: Cursor, inside: t.Tree) -> None:
    """In (f + g)(x) the functions are not without their argument."""
    is_called = (following := _bracket(p)) is not None and _is_needless(following)
    if is_called and any(str(name) in p.notes.bare for name in names_in(inside)):
        p.notes.guess("the bracket after a combination of functions may hold their argument; write it for each")


def note_operator(p: Cursor, found: Found) -> None:
    """Where no line says that they are numbers, δ(xy) may be a variation and σ²(X) a variance."""
    inside, name = _bracket(p), found.name
    if inside is None or name.head[-1].text not in OPERATOR_LETTERS or is_sum(inside.tokens) or p.peek(1) in ("^", "'"):
        return
    if (entry := p.scope.entry(name._replace(scripts=()).key, name.font)) and entry.origin.kind == "inferred":
        notes = p.notes.guesses if _is_needless(inside) else p.notes.doubts
        notes.append(f"{name.head[-1].text} may act on the bracket after it; declare it if it is a number")
