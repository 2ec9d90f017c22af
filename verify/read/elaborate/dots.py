"""x_1 + ... + x_n and a_1 a_2 ... a_n, where the terms that are written leave only one way to fill in the dots."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Literal, TypeAlias

from verify.read.elaborate.cursor import Factor, Notes
from verify.read.elaborate.progressions import is_written, linear, progression
from verify.read.elaborate.variation import rewritten
from verify.read.errors import Unreadable
from verify.read.tex.tokens import Token
from verify.terms import (
    ONE,
    At,
    Div,
    Fold,
    Mul,
    Neg,
    Node,
    Num,
    Pow,
    ShapeError,
    Sym,
    Term,
    fresh,
    term,
    variables,
    walk,
)

Placed: TypeAlias = list[tuple[Factor, int]]
JOINTS = ("", r"\cdot", r"\times", "*")
WIDEST = 3
BACKWARDS = "the dots may be meant only where there are terms for them to stand for"


def filled_sum(before: Sequence[Term], last: Term, dots: Token, notes: Notes) -> tuple[Term, int]:
    """The sum that ends with `last`, and how many of the terms `before` the dots are part of it."""
    if (spaced := _in_longer_steps("sum", before, last, notes)) is not None:
        return spaced
    for end in dict.fromkeys(node.index for node in walk(last) if isinstance(node, At) and node.index.free):
        index = fresh(Sym("i", kind="integer"), last)
        body = _reindexed(last, end, index)
        for count, first in ((count, first) for count in (3, 2, 1) for first in (1, 0)):
            whole = Fold("sum", index, term(first), end, body)
            if list(before[-count:]) == [whole.at(first + step) for step in range(count)]:
                return whole, count
    exponents = [node.exponent for node in walk(last) if isinstance(node, Pow)]
    sizes = {size for each in variables(last) for size in each.free - {each}}
    for end in [each for each in (*exponents, *variables(last)) if _counts(each) and each not in sizes]:
        index = fresh(Sym("i", kind="integer"), last)
        body = rewritten(last, {end: index}.get)
        for count, first in ((count, first) for count in (4, 3, 2) for first in (0, 1)):
            whole = Fold("sum", index, term(first), end, body)
            if list(before[-count:]) == [rewritten(whole.at(first + step), _as_written) for step in range(count)]:
                return whole, count
    if (found := progression("sum", before, last)) is None:
        raise Unreadable(r"these dots follow no plain pattern; write \sum", dots)
    notes.doubts += [BACKWARDS] * found.may_run_backwards
    if found.written == 2 and found.whole.first is ONE and _is_a_power_of_two(found.whole.last):
        notes.doubts.append("after 1 and 2 the numbers may double; write a third term")
    return found.whole, found.written


def _in_longer_steps(
    op: Literal["sum", "prod"], before: Sequence[Term], last: Term, notes: Notes
) -> tuple[Term, int] | None:
    """The other reading of z_0 + ... + z_{2n}, where what is written is the last term at the first values of n."""
    ends = [node.index for node in walk(last) if isinstance(node, At) and _counts(node.index)]
    if not ends or len(ends[0].free) != 1 or not isinstance(n := next(iter(ends[0].free)), Sym):
        return None
    if linear(ends[0] - n).keys() <= {ONE}:
        return None
    index = fresh(Sym("i", kind="integer"), last)
    for count, first in ((count, first) for count in (3, 2, 1) for first in (0, 1)):
        whole = Fold(op, index, term(first), n, rewritten(last, {n: index}.get))
        expected = [rewritten(whole.at(first + step), _as_written) for step in range(count)]
        is_all = len(before) == count or (
            len(before) > count and variables(before[-count - 1]) != variables(expected[0])
        )
        if is_all and all(map(is_written, expected, before[-count:])):
            return (whole, count) if notes.forks.takes(f"it is {n.name} that the dots move by one") else None
    return None


def _is_a_power_of_two(end: Term) -> bool:
    if isinstance(end, Num):
        return end.value > 4 and end.value.numerator.bit_count() == 1
    return isinstance(end, Pow) and end.base is term(2)


def filled_product(before: Placed, after: Placed, dots: Token, notes: Notes) -> Placed:
    """All the factors, with one for the dots and those next to them. Several may repeat: a_1 b_1 ... a_n b_n."""
    first, place = before[0]
    if first.start.text == "-" and isinstance(first.term, Neg):  # the sign of the whole product
        before = [(first._replace(term=term(-1)), place), (first._replace(term=first.term.operand), place), *before[1:]]
    for width in range(1, min(len(before), len(after), WIDEST) + 1):
        if not all(factor.term.is_scalar for factor, _ in (*before[-width:], *after[:width])):
            raise Unreadable("dots in a product of vectors or matrices are not checked", dots)
        groups = [before[end - width : end] for end in range(len(before), width - 1, -width)][::-1]
        try:
            *written, last = (reduce(Mul, [factor.term for factor, _ in group]) for group in (*groups, after[:width]))
        except ShapeError:
            continue
        if (found := progression("prod", written, last)) is not None:
            filled, count = _in_longer_steps("prod", written, last, notes) or (found.whole, found.written)
            start = len(before) - count * width
            if all(factor.sign in JOINTS for factor, _ in (*before[start:], *after[:width])):
                notes.doubts += [BACKWARDS] * found.may_run_backwards
                whole = before[start][0]._replace(term=filled), after[width - 1][1]
                return [*before[:start], whole, *after[width:]]
    raise Unreadable(r"these dots follow no plain pattern; write \prod", dots)


def _reindexed(body: Term, old: Term, new: Term) -> Term:
    return rewritten(body, lambda node: node.replace(index=new) if isinstance(node, At) and node.index is old else None)


def _counts(node: Node) -> bool:
    return bool(node.free) and all(isinstance(each, Sym) and each.kind != "real" for each in node.free)


def _as_written(node: Node) -> Term | None:
    """Nobody writes β^0, β^1 or 1/1."""
    match node:
        case Pow(_, Num(0)) | Div(Num(1), Num(1)):
            return ONE
        case Pow(base, Num(1)):
            return base
    return None
