"""A bracket that is read as a factor, though it may hold the argument of what stands before it."""

from __future__ import annotations

import re
from collections.abc import Container

from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.indexing import Found
from verify.read.elaborate.variation import exposed
from verify.read.syntax import tree as t
from verify.read.syntax.names import Name, as_name, names_in
from verify.read.tex.tokens import is_sum, texts
from verify.terms import Sym, Term, substitute

OPERATOR_LETTERS = (r"\delta", r"\Delta", "D", r"\sigma", r"\mu")
SCRIPTS_AND_BRACKET = re.compile(r"(?:[_^]\{[^{}]*\})*\(")
SHIFT = re.compile(r"\([kmnt][-+][0-9]+\)")
COMBINED = "the bracket after a combination of functions may hold their argument; write it for each"
ROUND = {"[": "(", "]": ")"}
LONGEST_CALL = 20  # tokens


def _bracket(p: Cursor, openers: Container[str] = ("(",)) -> t.Tree | None:
    return group.inside if isinstance(group := p.item(), t.Group) and p.peek() in openers else None


def _is_needless(inside: t.Tree) -> bool:
    """No factor of this kind needs brackets."""
    name = as_name(inside)
    is_name = name is not None and len(name.head) == 1 and all(each.mark.text == "_" for each in name.scripts)
    return is_name or isinstance(inside, t.Number | t.Listed)


def at_its_argument(p: Cursor, name: Name, value: Term) -> Term:
    """The other reading of w(3), w[x] and w(x + 1), where w abbreviates a term in x."""
    if (inside := _bracket(p, ("(", "["))) is None or isinstance(inside, t.Listed):
        return value
    own = sorted((each for each in value.free if isinstance(each, Sym) and each.kind == "real"), key=lambda x: x.name)
    spelled, head = [ROUND.get(each, each) for each in texts(p.notes.whole)], name.head[-1].text
    after = ["".join(spelled[place + 1 : place + LONGEST_CALL]) for place, each in enumerate(spelled) if each == head]
    brackets = [each[each.index("(") :] for each in after if SCRIPTS_AND_BRACKET.match(each)]
    shown = [x for x in own if any(each.startswith(f"({x.name})") for each in brackets)]  # by a w(x) in the formula
    is_even = bool(shown) or (_is_needless(inside) and len(brackets) == len(after))
    named = {each.head[0].text for each in names_in(inside)}
    for x in shown or [x for x in own if _is_needless(inside) or named == {x.name}]:
        first = f"the bracket after {name} is a factor" * is_even
        if p.notes.forks.takes(f"{name}(…) is its value at that {x.name}", first=first):
            return substitute(exposed(value, x), {x: p.read(p.bracketed())})
    return value


def note_combined_functions(p: Cursor, inside: t.Tree) -> None:
    """In (f + g)(x) the functions are not without their argument."""
    if (following := _bracket(p)) is None:
        return
    these, those = ([str(name) in p.notes.bare for name in names_in(each)] for each in (inside, following))
    if any(these) and _is_needless(following):
        p.notes.guess(COMBINED)
    elif these[1:] and all(these) and not any(those):
        p.notes.doubts.append(COMBINED)


def note_operator(p: Cursor, found: Found) -> None:
    """Where no line says that they are numbers, δ(xy) may be a variation and σ²(X) a variance."""
    inside, name, letter = _bracket(p), found.name, found.name.head[-1].text
    entry = p.scope.entry(name._replace(scripts=()).key, name.font) if inside else None
    if inside is None or entry is None or entry.origin.kind != "inferred":
        return
    reason = f"{letter} may act on the bracket after it; declare it if it is a number"
    if entry.role == "let" and _is_only_shifted(p, letter):
        p.notes.guesses.append(reason)
    elif letter in OPERATOR_LETTERS and not is_sum(inside.tokens) and p.peek(1) not in ("^", "'"):
        (p.notes.guesses if _is_needless(inside) else p.notes.doubts).append(reason)


def _is_only_shifted(p: Cursor, letter: str) -> bool:
    """x(t - 1) and x(t + 1), in a formula that has no other x."""
    spelled = texts(p.notes.whole)
    after = ("".join(spelled[place + 1 : place + LONGEST_CALL]) for place, each in enumerate(spelled) if each == letter)
    shifts = {shift and shift[0] for shift in map(SHIFT.match, after)}
    return len(shifts) > 1 and None not in shifts
