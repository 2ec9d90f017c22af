"""The other reading of √2 = 1.414 and x/3 = 0.33x, in which later digits are rounded or cut off."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from verify.read.elaborate.cursor import Cursor, Notes
from verify.read.elaborate.variation import rewritten
from verify.read.errors import PastLimit
from verify.read.syntax.tree import Group, Number, Tree, subtrees
from verify.read.tex.tokens import Token, texts
from verify.terms import Add, Extremum, Node, Norm, Num, Pow, Prop, Term, rel, term

ALMOST = Fraction(99, 100)  # a whole unit in the last place is a slip
A_NUMBER = re.compile(r"[-+]?(?P<digits>[0-9.]+)(?P<power>(?:\\times|\\cdot|\*)10\^\{[-+]?[0-9]+\})?")
MOST_DECIMALS = 24
MOST_PLACES = 17  # as many as a program prints


def to_its_digits(notes: Notes, sign: Token, written: Sequence[Tree], sides: Sequence[Term]) -> Prop | None:
    """The sides differ by less than the last digits of their decimals can account for."""
    if sign.text != "=" or notes.claimed is None or sign != notes.claimed.sign or sides[0].shape != sides[1].shape:
        return None
    is_numeric = not any(side.free for side in sides)
    pairs = zip(written, sides, strict=True)
    decimals = [(side, *each) for tree, side in pairs for each in _decimals(tree, is_numeric=is_numeric)]
    if not decimals or not notes.forks.takes("its decimals are rounded"):
        return None
    if len(decimals) > MOST_DECIMALS:
        raise PastLimit(f"it has more than {MOST_DECIMALS} decimals", sign)
    errors: list[Term] = [Norm(_moved(side, value, unit * ALMOST) - side) for side, value, unit in decimals]
    if errors[1:] and all(A_NUMBER.fullmatch("".join(texts(each.tokens))) for each in written):
        errors = [Extremum("max", tuple(errors))]  # one is the other, rounded
    return rel(Norm(sides[0] - sides[1]), "<=", Add(tuple(errors)) if errors[1:] else errors[0])


def _decimals(side: Tree, *, is_numeric: bool) -> Iterator[tuple[Fraction, Fraction]]:
    """Each with the unit of its last place. Inside a term, one with a single place, such as 0.5, is exact."""
    alone = A_NUMBER.fullmatch("".join(texts(side.tokens)))
    if alone and is_numeric and alone["digits"].isdigit() and (alone["digits"][1:] or alone["power"]):
        yield Fraction(alone["digits"]), Fraction(1, 1 if alone["digits"][2:] else 2)  # a short one is never cut off
    for digits in dict.fromkeys(part.digits for part in subtrees(side) if isinstance(part, Number)):
        if (not alone) < (places := len(digits.partition(".")[2])) <= MOST_PLACES:
            yield Fraction(digits), Fraction(1, 10**places)


def with_its_period(p: Cursor, digits: str) -> Fraction:
    """The other reading of 0.1(6) repeats the 6."""
    period = "".join(texts(group.inside.tokens)) if isinstance(group := p.item(), Group) and p.peek() == "(" else ""
    may_repeat = "." in digits and period.isdecimal() and len(period) <= MOST_PLACES and not p.here.spaced
    if not (may_repeat and p.notes.forks.takes("digits in brackets repeat")):
        return Fraction(digits)
    p.take()
    return Fraction(digits) + Fraction(int(period), (10 ** len(period) - 1) * 10 ** len(digits.partition(".")[2]))


def _moved(side: Term, decimal: Fraction, step: Fraction) -> Term:
    def moved(node: Node) -> Term | None:
        if isinstance(node, Pow) and node.base is term(10) and decimal.denominator == 1:  # as in 3.0 × 10³
            return node
        return Num(node.value + step) if isinstance(node, Num) and abs(node.value) == decimal else None

    return rewritten(side, moved)
