"""A range beside a formula, as in `, x ∈ [-1, 1]`, may reach past a bound that the context lines give its variable."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from verify import terms as t
from verify.read.elaborate.laws import number
from verify.read.elaborate.statements import Setting


class End(NamedTuple):
    """Of the range of x. A lower end is kept as an upper end of -x."""

    x: t.Sym
    sign: int
    value: Fraction | None  # None if it is no plain number
    is_included: bool


def _ends(prop: t.Prop) -> Iterator[End]:
    match prop:
        case t.Rel(small, "<" | "<=" as op, large) | t.Rel(large, ">" | ">=" as op, small):
            is_included, least = "=" in op, number(small)
            if isinstance(small, t.Norm) and isinstance(x := small.operand, t.Sym) and x.is_scalar:
                yield from (End(x, sign, number(large), is_included) for sign in (1, -1))
            if isinstance(small, t.Sym):
                yield End(small, 1, number(large), is_included)
            if isinstance(large, t.Sym):
                yield End(large, -1, None if least is None else -least, is_included)
        case t.Or(parts):  # the members of a finite set
            for part in parts:
                if isinstance(part, t.Rel) and part.op == "=" and isinstance(part.left, t.Sym):
                    yield from (each for op in ("<=", ">=") for each in _ends(part.replace(op=op)))


def reaches_past(setting: Setting, bound: t.Prop) -> bool:
    """Whether the conditions give a variable a range that need not keep this bound on it."""
    if bound in setting.beside:
        return False
    stated = [each for prop in setting.beside for each in _ends(prop)]
    intervals = {each.x for each in stated if each.sign > 0} & {each.x for each in stated if each.sign < 0}
    if isinstance(bound, t.Every | t.Or):  # on the entries of a vector, or a finite set
        own = {each for each in bound.free if getattr(each, "kind", "") != "count"}
        is_a_range = isinstance(bound, t.Every) or any(_ends(bound))
        return is_a_range and len(own) == 1 and own <= setting.placed | intervals
    for old in (each for each in _ends(bound) if each.value is not None):
        ends = [each for each in stated if (each.x, each.sign) == (old.x, old.sign)]
        if known := [(each.value, each.is_included) for each in ends if each.value is not None]:
            if max(known) > (old.value, old.is_included):
                return True
        elif old.x in setting.placed or (old.x in intervals and old.x.kind == "real"):
            return True  # but x > y alone may well be meant on top of x > 0
    return False


def type_guesses(conditions: Sequence[t.Prop]) -> Iterator[str]:
    """A natural number keeps its type, and so would not take the negative values of its range."""
    for each in (each for prop in conditions for each in _ends(prop)):
        if (
            each.x.kind in ("natural", "count")
            and each.sign < 0
            and (each.value or 0) >= (1 if each.is_included else 2)
        ):
            yield f"{each.x.name} is declared natural, and may be negative here; write `for all` and its set"
