"""The other reading of √2 = 1.414 and x/3 = 0.33x, in which later digits are rounded or cut off."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from verify.read.elaborate.cursor import Notes
from verify.read.elaborate.variation import rewritten
from verify.read.errors import PastLimit
from verify.read.syntax.tree import Number, Signed, Tree, subtrees
from verify.read.tex.tokens import Token
from verify.terms import Add, Node, Norm, Num, Prop, Term, rel

ALMOST = Fraction(99, 100)  # a whole unit in the last place is a slip
MOST_DECIMALS = 24
MOST_PLACES = 17  # as many as a program prints


def to_its_digits(notes: Notes, sign: Token, written: Sequence[Tree], sides: Sequence[Term]) -> Prop | None:
    """The sides differ by less than the last digits of their decimals can account for."""
    if sign.text != "=" or notes.claimed is None or sign != notes.claimed.sign or sides[0].shape != sides[1].shape:
        return None
    decimals = [(side, *each) for tree, side in zip(written, sides, strict=True) for each in _decimals(tree)]
    if not decimals or not notes.forks.takes("its decimals are rounded"):
        return None
    if len(decimals) > MOST_DECIMALS:
        raise PastLimit(f"it has more than {MOST_DECIMALS} decimals", sign)
    errors = [Norm(_moved(side, value, unit * ALMOST) - side) for side, value, unit in decimals]
    return rel(Norm(sides[0] - sides[1]), "<=", Add(tuple(errors)) if errors[1:] else errors[0])


def _decimals(side: Tree) -> Iterator[tuple[Fraction, Fraction]]:
    """Each with the unit of its last place. Inside a term, one with a single place, such as 0.5, is exact."""
    is_alone = isinstance(side, Number) or (isinstance(side, Signed) and isinstance(side.operand, Number))
    for digits in dict.fromkeys(part.digits for part in subtrees(side) if isinstance(part, Number)):
        if (not is_alone) < (places := len(digits.partition(".")[2])) <= MOST_PLACES:
            yield Fraction(digits), Fraction(1, 10**places)


def _moved(side: Term, decimal: Fraction, step: Fraction) -> Term:
    def moved(node: Node) -> Term | None:
        return Num(node.value + step) if isinstance(node, Num) and abs(node.value) == decimal else None

    return rewritten(side, moved)
