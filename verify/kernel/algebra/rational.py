"""Rational functions of atoms, with exact coefficients.

Each operation keeps one promise: where its arguments have values, so has its result, and it is the right one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from operator import mul
from typing import Any, TypeAlias

from gmpy2 import mpq

from verify.kernel.evidence import Rejected
from verify.terms import ZERO, Add, Neg, Node, Sym, Term, term
from verify.terms.node import remembered

Rational: TypeAlias = Any  # an int or a gmpy2.mpq
Monomial: TypeAlias = tuple[tuple["Atom", Rational], ...]  # newest atom first, so tuple order is lexicographic order
Polynomial: TypeAlias = dict[Monomial, Rational]
MOST_PRODUCTS, MOST_BITS, MOST_DIVISION_STEPS = 400_000, 200_000, 3_000


class Atom(int):
    """An indeterminate, numbered in order of creation. It stands for `term`, whatever the hypotheses."""

    kind: str
    args: tuple[Any, ...]
    indices: frozenset[Sym]  # the bound indices that it depends on
    build: Callable[[], Term]
    sign: Callable[[Callable[[Value], int]], int] | None = None  # its signs, given a way to ask for others'
    cycle: tuple[int, Value] | None = None  # atom ** cycle[0] == cycle[1]

    @remembered
    def term(self) -> Term:
        return self.build()

    @remembered
    def value(self) -> Value:
        return Value({((self, 1),): mpq(1)})


class Value:
    """A polynomial, whose exponents may be negative, over a product of monic polynomials."""

    def __init__(self, top: Polynomial, bottom: dict[Value, int] | None = None) -> None:
        self.top, self.bottom = top, bottom if bottom and top else {}

    @remembered
    def key(self) -> tuple[Any, ...]:
        return tuple(sorted(self.top.items())), tuple(sorted((p.key, n) for p, n in self.bottom.items()))

    @remembered
    def _hash(self) -> int:
        return hash(self.key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Value) and self.top == other.top and self.bottom == other.bottom

    @remembered
    def atoms(self) -> list[Atom]:
        return sorted({atom for p in (self, *self.bottom) for monomial in p.top for atom, _ in monomial})

    @remembered
    def indices(self) -> frozenset[Sym]:
        return indices_in(self.atoms)

    @property
    def number(self) -> Rational | None:
        return None if self.bottom or any(self.top) else self.top.get((), mpq(0))

    @remembered
    def term(self) -> Term:
        return self.written(lambda atom: atom.term)

    def written(self, write: Callable[[Atom], Term]) -> Term:
        def product(powers: Iterable[tuple[Term, Rational]]) -> Term:
            return reduce(mul, [u if n == 1 else u ** fraction(n) for u, n in powers] or [term(1)])

        parts = []
        for monomial, c in sorted(self.top.items(), key=lambda item: (item[1] < 0, item[0][::-1])):
            above = [(term(abs(fraction(c))), 1)] * (abs(c) != 1) + [(write(a), n) for a, n in monomial[::-1] if n > 0]
            below = [(write(a), -n) for a, n in monomial[::-1] if n < 0]
            part = product(above) / product(below) if below else product(above)
            parts.append(part if c > 0 else Neg(part))
        top = Add(tuple(parts)) if len(parts) > 1 else parts[0] if parts else ZERO
        return top / product((p.written(write), n) for p, n in self.bottom.items()) if self.bottom else top

    def scaled(self, c: Rational) -> Value:
        return Value({monomial: c * old for monomial, old in self.top.items()} if c else {}, self.bottom)

    def __neg__(self) -> Value:
        return self.scaled(-1)

    def __add__(self, other: Value) -> Value:
        return add((self, other))

    def __sub__(self, other: Value) -> Value:
        return add((self, -other))

    def __mul__(self, other: Value) -> Value:
        if len(self.top) * len(other.top) > MOST_PRODUCTS:
            raise Rejected("the expanded formula is too large")
        top: Polynomial = {}
        for left, a in self.top.items():
            for right, b in other.top.items():
                monomial = times(left, right)
                top[monomial] = top[monomial] + a * b if monomial in top else a * b
        both = self.bottom | other.bottom
        return reduced(top, both and {p: self.bottom.get(p, 0) + other.bottom.get(p, 0) for p in both})

    def __pow__(self, n: int) -> Value:
        assert n >= 0
        bits = max([abs(c.numerator * c.denominator).bit_length() - 1 for c in self.top.values()], default=0)
        if n * bits > MOST_BITS or (n > 500 and len(self.top) + len(self.bottom) > 1):
            raise Rejected("a power is too large")
        half = self ** (n // 2) if n > 1 else UNIT
        return self if n == 1 else half * half * self if n % 2 else half * half


def constant(c: Rational) -> Value:
    return Value({(): mpq(c)} if c else {})


NOTHING, UNIT = constant(0), constant(1)


def fraction(c: Rational) -> Fraction:
    return Fraction(int(c.numerator), int(c.denominator))


def indices_in(parts: Iterable[object]) -> frozenset[Sym]:
    found: set[Sym] = set()
    for part in parts:
        if isinstance(part, Atom | Value):
            found |= part.indices
        elif isinstance(part, Node):
            found |= _reserved(part.free)
        elif isinstance(part, tuple):
            found |= indices_in(part)
    return frozenset(found)


@lru_cache(maxsize=1024)
def _reserved(variables: frozenset[Any]) -> frozenset[Sym]:
    return frozenset(each for each in variables if each.name.startswith("#"))


def times(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right or left[-1][0] > right[0][0]:
        return left + right
    if right[-1][0] > left[0][0]:
        return right + left
    powers = dict(left)
    for atom, n in right:
        powers[atom] = powers.get(atom, 0) + n
    return tuple(sorted([item for item in powers.items() if item[1]], reverse=True))


def over(left: Monomial, right: Monomial) -> Monomial:
    return times(left, tuple((atom, -n) for atom, n in right))


def product(values: Iterable[Value]) -> Value:
    return reduce(mul, values, UNIT)


def add(values: Iterable[Value]) -> Value:
    values = list(values)
    bottom: dict[Value, int] = {}
    for value in values:
        for p, n in value.bottom.items():
            bottom[p] = max(n, bottom.get(p, 0))
    if bottom:
        values = [product([Value(v.top), *[p ** (n - v.bottom.get(p, 0)) for p, n in bottom.items()]]) for v in values]
    top: Polynomial = dict(values[0].top) if values else {}
    for value in values[1:]:
        for monomial, c in value.top.items():
            top[monomial] = top[monomial] + c if monomial in top else c
    if not all(top.values()):
        top = {monomial: c for monomial, c in top.items() if c}
    return _cancelled(top, bottom) if bottom else Value(top)


def reduced(top: Polynomial, bottom: dict[Value, int]) -> Value:
    """The value with |u|^2, (sqrt u)^2 and the like replaced, and common factors cancelled."""
    plain: Polynomial = {}
    replaced = []
    for monomial, c in top.items():
        for atom, n in monomial:
            if atom.cycle and n >= atom.cycle[0]:
                period, value = atom.cycle
                turns = int(n // period)
                replaced.append(Value({over(monomial, ((atom, turns * period),)): c}) * value**turns)
                break
        else:
            if c:
                plain[monomial] = c
    return _cancelled(add([Value(plain), *replaced]).top if replaced else plain, bottom)


def _cancelled(top: Polynomial, bottom: dict[Value, int]) -> Value:
    left = {}
    for p, n in bottom.items():
        while n and (quotient := _quotient(top, p)) is not None:
            top, n = quotient, n - 1
        if n:
            left[p] = n
    return Value(top, left)


def content(top: Polynomial) -> tuple[Monomial, Polynomial]:
    """The greatest monomial that divides a polynomial, and what is left: no negative exponent, no common atom."""
    rows = [dict(monomial) for monomial in top]
    candidates = {atom for row in rows for atom, n in row.items() if n < 0}.union(*rows[:1])
    least = [(atom, min(row.get(atom, 0) for row in rows)) for atom in sorted(candidates, reverse=True)]
    common = tuple(item for item in least if item[1])
    return common, {over(monomial, common): c for monomial, c in top.items()} if common else dict(top)


def _quotient(top: Polynomial, divisor: Value) -> Polynomial | None:
    if len(top) < 2:
        return None
    common, rest = content(top)
    lead = max(divisor.top)
    quotient: Polynomial = {}
    while rest and len(quotient) < MOST_DIVISION_STEPS:
        first = max(rest)
        step, c = over(first, lead), rest[first]
        if any(n < 0 for _, n in step):
            return None
        quotient[times(step, common)] = c
        for monomial, d in divisor.top.items():
            target = times(step, monomial)
            rest[target] = rest.get(target, 0) - c * d
            if not rest[target]:
                del rest[target]
    return None if rest else quotient
