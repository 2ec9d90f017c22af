"""Sums of symbolic length. Products of vectors and matrices are such sums too, so a proof holds in every dimension.

A sum is linear, so only sums of single monomials become atoms. Nested sums are merged into one over several indices,
named in a canonical order: x^T A y, y^T A^T x and tr(A y x^T) all become the same atom.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import chain, count, groupby, islice, permutations
from itertools import product as choices
from typing import TYPE_CHECKING, Any, TypeAlias

from gmpy2 import mpq

from verify.kernel.algebra.rational import (
    UNIT,
    Atom,
    Monomial,
    Polynomial,
    Rational,
    Value,
    add,
    indices_in,
    product,
    reduced,
    times,
)
from verify.kernel.algebra.signs import is_integer
from verify.terms import ONE, Fold, Sym, Term, term

if TYPE_CHECKING:
    from verify.kernel.meaning.normal import Algebra

Ranges: TypeAlias = dict[Sym, Value]  # each index runs from 1 to its count, which is at least 0
LONGEST_EXPANDED, MOST_INDICES, MOST_ORDERS = 6, 12, 200


@cache
def _index(number: int) -> Sym:
    return Sym(f"#{number}", (1, 1), "integer")


def unused_indices(how_many: int, taken: Iterable[Sym]) -> list[Sym]:
    taken = set(taken)
    return list(islice((k for n in count() if (k := _index(n)) not in taken), how_many))


def total(algebra: Algebra, body: Value, ranges: Ranges, *, has_a_term: bool = False) -> Value:
    """What does not vary leaves the sum. An empty sum has a value whatever its body, so what leaves needs one.

    `has_a_term` says that the body is known to have a value at some indices, in the ranges or not.
    """
    for k, size in ranges.items():
        if (n := size.number) is not None and n <= LONGEST_EXPANDED:
            rest = {other: size for other, size in ranges.items() if other is not k}
            return total(algebra, add(algebra.renamed(body, {k: term(j + 1)}) for j in range(int(n))), rest)
    if not ranges:
        return body
    is_safe = has_a_term or _are_nonempty(algebra, ranges)
    if is_safe and len(ranges) == 1 and not body.bottom and (found := _of_entries(algebra, body, ranges)) is not None:
        return found

    def stays(part: Atom | Value, n: Rational) -> bool:
        return not (part.indices.isdisjoint(ranges) and (is_safe or algebra.has_value(part, n)))

    inside = {p: n for p, n in body.bottom.items() if stays(p, -n)}
    groups: dict[Monomial, dict[Monomial, Any]] = {}
    for monomial, c in body.top.items():
        moving = tuple([each for each in monomial if stays(*each)])
        groups.setdefault(moving, {})[tuple([each for each in monomial if each not in moving])] = c
    sums = add([Value(fixed) * _of_monomial(algebra, moving, inside, ranges) for moving, fixed in groups.items()])
    outside = {p: n for p, n in body.bottom.items() if p not in inside}
    return sums * Value(UNIT.top, outside) if outside else sums


def _of_entries(algebra: Algebra, body: Value, ranges: Ranges) -> Value | None:
    """A short cut for inner products: only entries vary, and the one index has its canonical name already."""
    ((k, size),) = limits = tuple(ranges.items())
    if k is not _index(0) or size.indices:
        return None
    known, only = algebra.ring.sums.setdefault(limits, {}), {k}
    top: Polynomial = {}
    for monomial, c in body.top.items():
        moving = tuple([each for each in monomial if each[0].indices])
        if (atom := known.get(moving)) is None:
            if not moving or any(each.kind != "entry" or each.indices != only for each, _ in moving):
                return None
            atom = known[moving] = _atom(algebra, Value({moving: mpq(1)}), limits)
        summed: Monomial = ((atom, 1),)
        if len(moving) < len(monomial):
            summed = times(summed, tuple([each for each in monomial if not each[0].indices]))
        top[summed] = top[summed] + c if summed in top else c
    return reduced(top, {})


def _are_nonempty(algebra: Algebra, ranges: Ranges) -> bool:
    return all(algebra.at_least(size, 1) for size in ranges.values())


def _of_monomial(algebra: Algebra, monomial: Monomial, bottom: dict[Value, int], ranges: Ranges) -> Value:
    body = Value({monomial: mpq(1)}, bottom)
    for atom, n in monomial:
        if atom.kind == "delta" and n > 0:
            # Both indices of a delta lie in its own range, so the sum has exactly one term left.
            i, j, size, _ = atom.args
            for one, other in ((i, j), (j, i)):
                if isinstance(k := one.term, Sym) and ranges.get(k) == size and k not in other.indices:
                    rest = {index: length for index, length in ranges.items() if index is not k}
                    return total(algebra, algebra.renamed(body, {k: other.term}), rest)
        if atom.kind == "sum" and n > 0 and _can_merge(algebra, atom, ranges):
            inner_ranges, inner = atom.args
            names = unused_indices(len(inner_ranges), indices_in([body, *ranges, *ranges.values()]))
            opened = algebra.renamed(inner, {k: name for (k, _), name in zip(inner_ranges, names, strict=True)})
            more = {name: size for (_, size), name in zip(inner_ranges, names, strict=True)}
            return total(algebra, body * Value({((atom, -1),): mpq(1)}) * opened, ranges | more)
    if len(ranges) == 1:
        return _canonical(algebra, body, ranges) if monomial or bottom else product(ranges.values())
    links = [part.indices & set(ranges) for part in (*[atom.value for atom, _ in monomial], *bottom)]
    joined = set(list(ranges)[:1])
    for _ in ranges:
        joined = joined.union(*[link for link in links if link & joined])
    together = {k: size for k, size in ranges.items() if k in joined}
    if not _are_nonempty(algebra, together):  # the rest of the body may have to stay inside such a sum
        together = {k: size for k, size in ranges.items() if k not in joined}
    if len(joined) == len(ranges) or not _are_nonempty(algebra, together):
        return _canonical(algebra, body, ranges)
    first = total(algebra, body, together)
    return total(algebra, first, {k: size for k, size in ranges.items() if k not in together})


def _can_merge(algebra: Algebra, inner: Atom, ranges: Ranges) -> bool:
    """Merged sums may be taken in any order, so the inner counts need values even where the outer sum is empty."""
    sizes = [size for _, size in inner.args[0]]
    rectangular = all(size.indices.isdisjoint(ranges) for size in sizes)
    fits = rectangular and not inner.indices.isdisjoint(ranges) and len(ranges) + len(sizes) <= MOST_INDICES
    return fits and (all(map(is_integer, sizes)) or _are_nonempty(algebra, ranges))


def _canonical(algebra: Algebra, body: Value, ranges: Ranges) -> Value:
    """Name the indices in the order that gives the least body, trying only orders that their roles allow."""
    names = unused_indices(len(ranges) + 1, indices_in([body, *ranges.values()]).difference(ranges))

    def role(k: Sym) -> tuple[Any, ...]:
        marks = {other: names[other is not k] for other in ranges}
        parts = [algebra.renamed(atom.value, marks).key for atom in body.atoms if k in atom.indices and not atom.cycle]
        return ranges[k].key, sorted(parts)

    alike = [list(ranges)] if len(ranges) == 1 else [list(ks) for _, ks in groupby(sorted(ranges, key=role), role)]
    candidates = []
    for orders in islice(choices(*[islice(permutations(ks), MOST_ORDERS) for ks in alike]), MOST_ORDERS):
        naming = dict(zip(chain(*orders), names, strict=False))
        candidates.append((algebra.renamed(body, naming), tuple((naming[k], ranges[k]) for k in naming)))
    named, limits = candidates[0] if len(candidates) == 1 else min(candidates, key=lambda each: each[0].key)
    if not named.top:
        return named
    lead = named.top[max(named.top)]
    return _atom(algebra, named if lead == 1 else named.scaled(1 / lead), limits).value.scaled(lead)


def _atom(algebra: Algebra, monic: Value, limits: tuple[tuple[Sym, Value], ...]) -> Atom:
    def build() -> Term:
        written = monic.term
        for k, size in limits:
            written = Fold("sum", k, ONE, size.term, written)
        return written

    return algebra.ring.atom("sum", (limits, monic), build, binds=[k for k, _ in limits])
