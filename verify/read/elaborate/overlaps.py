"""Rows of `cases` that apply at the same point. The first usually counts, but nothing on the page says so."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

from verify.read.elaborate.progressions import linear
from verify.read.forks import Forks
from verify.terms import ONE, TRUE, Cases, Prop, Rel, Term, conjuncts
from verify.terms.printing.text import text

FIRST_ROW = "the first row of cases that applies counts"
LAST_ROW = "the last row of cases that applies counts"
OVERLAP = "the later of two overlapping rows of cases counts"
SIGNS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}

Bound = tuple[Fraction, set[int]]  # the signs that a quantity less this number may have


def by_cases(rows: Sequence[tuple[Prop, Term]], forks: Forks) -> Cases:
    guarded, rest = ([row for row in rows if (row[0] is TRUE) == is_rest] for is_rest in (False, True))
    overlaps = {_overlap(one, other) for (one, a), (other, b) in combinations(guarded, 2) if a is not b} - {False}
    is_reversed = bool(overlaps) and (
        forks.takes(OVERLAP, first=FIRST_ROW) if True in overlaps else forks.takes(LAST_ROW)
    )
    return Cases((*guarded[:: -1 if is_reversed else 1], *rest))


def _overlap(one: Prop, other: Prop) -> bool | None:
    """Whether both can hold. None unless they only compare one quantity with numbers."""
    bounds: list[Bound] = []
    quantities: set[frozenset[tuple[Term, Fraction]]] = set()
    for each in conjuncts(one, other):
        if not (isinstance(each, Rel) and each.left.is_scalar):
            return None
        form = linear(each.left - each.right)
        constant = form.pop(ONE, Fraction(0))
        if not form:
            return None
        scale = form[min(form, key=text)]
        quantities.add(frozenset((part, size / scale) for part, size in form.items()))
        bounds.append((-constant / scale, {sign if scale > 0 else -sign for sign in SIGNS[each.op]}))
    if len(quantities) > 1:
        return None
    ends = sorted(end for end, _ in bounds)
    points = [ends[0] - 1, *ends, *((a + b) / 2 for a, b in combinations(ends, 2)), ends[-1] + 1]
    return any(all((point > end) - (point < end) in signs for end, signs in bounds) for point in points)
