"""What expectations and integrals share: they are linear, so constants leave them and finite sums pass through."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING, Any, TypeAlias

from gmpy2 import mpq

from verify.kernel.algebra.rational import UNIT, Atom, Monomial, Value, add, indices_in
from verify.kernel.algebra.ring import Ring
from verify.kernel.algebra.signs import Signs, SignTable, of_sum
from verify.kernel.algebra.sums import MOST_INDICES, total, unused_indices
from verify.terms import Node, Shape, Sym

if TYPE_CHECKING:
    from verify.kernel.meaning.normal import Algebra

Varies: TypeAlias = Callable[[Atom | Value], bool]


def unused_variable(shape: Shape, *avoid: Node) -> Sym:
    taken = {each.name for each in indices_in(avoid)}
    return Sym(next(name for n in count() if (name := f"#v{n}") not in taken), shape)


def varying_with(*variables: Sym) -> Varies:
    return lambda part: not part.indices.isdisjoint(variables)


def sign_alone(ring: Ring, body: Value) -> Signs:
    """Of its mean or integral, under no hypothesis."""
    signs = SignTable(ring, lambda _: ()).of(body)
    return of_sum(signs, signs)


def linearly(
    algebra: Algebra,
    body: Value,
    varies: Varies,
    of_monomial: Callable[[Value], Value],
    prepared: Callable[[Value], Value] = lambda value: value,
    taken: frozenset[Sym] = frozenset(),
) -> Value:
    """A linear functional, from its values at products of what varies. Its domain must not be empty."""
    body = prepared(body)
    inside = {p: n for p, n in body.bottom.items() if varies(p)}
    groups: dict[Monomial, dict[Monomial, Any]] = {}
    for monomial, c in body.top.items():
        moving = tuple([each for each in monomial if varies(each[0])])
        groups.setdefault(moving, {})[tuple([each for each in monomial if each not in moving])] = c

    def of_group(moving: Monomial) -> Value:
        whole = Value({moving: mpq(1)}, inside)
        for atom, n in moving:
            fixed_range = atom.kind == "sum" and not any(varies(size) for _, size in atom.args[0])
            if fixed_range and n > 0 and n % 1 == 0 and len(whole.indices) < MOST_INDICES:
                ranges, inner = atom.args
                names = unused_indices(len(ranges), whole.indices | taken)
                opened = algebra.renamed(inner, {k: name for (k, _), name in zip(ranges, names, strict=True)})
                one = whole * Value({((atom, -1),): mpq(1)}) * opened
                summand = linearly(algebra, one, varies, of_monomial, prepared, taken.union(names))
                return total(algebra, summand, {name: size for (_, size), name in zip(ranges, names, strict=True)})
        return of_monomial(whole)

    found = add([Value(fixed) * of_group(moving) for moving, fixed in groups.items()])
    return found * Value(UNIT.top, {p: n for p, n in body.bottom.items() if p not in inside})
