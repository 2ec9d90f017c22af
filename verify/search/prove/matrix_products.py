"""Sum atoms taken apart again: a matrix product is a network of entries joined by shared indices."""

from collections.abc import Iterable

from gmpy2 import mpq

from verify.kernel.algebra.rational import Atom, Monomial, Value, indices_in
from verify.kernel.algebra.sums import Ranges, total, unused_indices
from verify.kernel.meaning.context import Context
from verify.terms import Sym, Term


def monomial_value(monomial: Monomial) -> Value:
    return Value({monomial: mpq(1)})


def opened(context: Context, atom: Atom, index: Sym, at: Term) -> Value:
    """The term of a sum at which one of its indices is `at`."""
    limits, body = atom.args
    others = [k for k, _ in limits if k is not index]
    names = dict(zip(others, unused_indices(len(others), indices_in((atom, at, *dict(limits)))), strict=True))
    ranges = {names[k]: size for k, size in limits if k is not index}
    return total(context.algebra, context.algebra.renamed(body, {index: at, **names}), ranges)


def flattened(context: Context, value: Value, avoid: Iterable[Sym]) -> tuple[Value, Ranges]:
    """A monomial with its sums written as their bodies, and the new indices that this frees."""
    (monomial,) = value.top
    ranges: Ranges = {}
    for atom, n in monomial:
        if atom.kind == "sum" and n == 1:
            limits, body = atom.args
            names = unused_indices(len(limits), {*avoid, *ranges, *value.indices, *body.indices})
            ranges |= {name: size for name, (_, size) in zip(names, limits, strict=True)}
            inside = context.algebra.renamed(body, dict(zip(dict(limits), names, strict=True)))
            value = value * monomial_value(((atom, -1),)) * inside
    return value, ranges


def only_links(body: Value, index: Sym) -> bool:
    """Whether the index does nothing but join two entries, as in a matrix product."""
    if len(body.top) != 1 or any(index in p.indices for p in body.bottom):
        return False
    ends = 0
    for atom, n in next(iter(body.top)):
        if index in atom.indices:
            if atom.kind != "entry" or index in atom.args[0].indices or n < 0:
                return False
            places = [place for place in atom.args[1:] if index in place.indices]
            if any(place.term is not index for place in places):
                return False
            ends += n * len(places)
    return ends == 2


def halves(
    context: Context, atom: Atom, at: Sym, known: set[Value], size: Value | None = None
) -> tuple[Sym, tuple[Value, Value] | None]:
    """The index at which a sum is best read as an inner product, and the entries of its two vectors if it is one."""
    limits, body = atom.args
    options = []
    for index in [k for k, length in limits if size in (None, length)]:
        term = opened(context, atom, index, at)
        monomial = next(iter(term.top)) if len(term.top) == 1 and not term.bottom else ()
        factors = [a.value for a, n in monomial if n % 1 == 0 for _ in range(int(n))]
        pair = (factors[0], factors[1]) if len(factors) == sum(abs(n) for _, n in monomial) == 2 else None
        rank = (not only_links(body, index), pair is not None and pair[0] == pair[1], len(known & set(pair or ())))
        options.append((rank, index, pair))
    _, index, pair = max(options, key=lambda option: option[0])
    return index, pair
