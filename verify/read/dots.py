"""x_1 + x_2 + ... + x_n, where the terms that are written leave only one way to fill in the dots."""

from __future__ import annotations

from collections.abc import Sequence

from verify.read.errors import Unreadable
from verify.read.tokens import Token
from verify.read.variation import rewritten
from verify.terms import At, Fold, Sym, Term, fresh, term, walk


def filled_sum(before: Sequence[Term], last: Term, dots: Token) -> tuple[Term, int]:
    """The sum that ends with `last`, and how many of the terms `before` the dots are part of it."""
    for end in dict.fromkeys(node.index for node in walk(last) if isinstance(node, At) and node.index.free):
        index = fresh(Sym("i", kind="integer"), last)
        body = _reindexed(last, end, index)
        for count, first in ((count, first) for count in (3, 2, 1) for first in (1, 0)):
            whole = Fold("sum", index, term(first), end, body)
            if list(before[-count:]) == [whole.at(first + step) for step in range(count)]:
                return whole, count
    raise Unreadable(r"these dots follow no plain pattern; write \sum", dots)


def _reindexed(body: Term, old: Term, new: Term) -> Term:
    return rewritten(body, lambda node: node.replace(index=new) if isinstance(node, At) and node.index is old else None)
