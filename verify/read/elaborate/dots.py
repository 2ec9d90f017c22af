"""x_1 + x_2 + ... + x_n, where the terms that are written leave only one way to fill in the dots."""

from __future__ import annotations

from collections.abc import Sequence

from verify.read.elaborate.variation import rewritten
from verify.read.errors import Unreadable
from verify.read.tex.tokens import Token
from verify.terms import ONE, At, Div, Fold, Node, Num, Pow, Sym, Term, fresh, term, variables, walk


def filled_sum(before: Sequence[Term], last: Term, dots: Token) -> tuple[Term, int]:
    """The sum that ends with `last`, and how many of the terms `before` the dots are part of it."""
    for end in dict.fromkeys(node.index for node in walk(last) if isinstance(node, At) and node.index.free):
        index = fresh(Sym("i", kind="integer"), last)
        body = _reindexed(last, end, index)
        for count, first in ((count, first) for count in (3, 2, 1) for first in (1, 0)):
            whole = Fold("sum", index, term(first), end, body)
            if list(before[-count:]) == [whole.at(first + step) for step in range(count)]:
                return whole, count
    exponents = [node.exponent for node in walk(last) if isinstance(node, Pow)]
    for end in [each for each in (*exponents, *variables(last)) if _counts(each)]:
        index = fresh(Sym("i", kind="integer"), last)
        body = rewritten(last, {end: index}.get)
        for count, first in ((count, first) for count in (4, 3, 2) for first in (0, 1)):
            whole = Fold("sum", index, term(first), end, body)
            if list(before[-count:]) == [rewritten(whole.at(first + step), _as_written) for step in range(count)]:
                return whole, count
    raise Unreadable(r"these dots follow no plain pattern; write \sum", dots)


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
