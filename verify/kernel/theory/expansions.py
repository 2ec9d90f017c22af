"""Asymptotic expansions as t → ∞: finitely many terms, and an error in little o.

A *level* (p, q) is the growing function tᵖ (log t)^q, and (0, 0) is log log t. A *scale* is the exponential of a
combination of levels, such as t², 1/log t or exp(-λt). Levels grow in their order as pairs, so two scales compare as
their coefficients do at the highest level where these differ.

Each operation keeps one promise: if its operands have values for all large t, and these expansions, then so has its
result. Where it can't tell, it raises `Rejected`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cmp_to_key, reduce
from math import factorial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.algebra.rational import NOTHING, UNIT, Rational, Value, constant
from verify.kernel.algebra.signs import NEGATIVE, NIL, POSITIVE
from verify.kernel.evidence import Rejected

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context

Level: TypeAlias = tuple[Rational, Rational]
Scale: TypeAlias = frozenset[tuple[Level, Value]]
LOG, LOG_LOG = (0, 1), (0, 0)
FLAT: Scale = frozenset()


def scale_of(*parts: tuple[Level, Value]) -> Scale:
    """The product of the scales exp(c level)."""
    sums: dict[Level, Value] = {}
    for level, c in parts:
        sums[level] = sums.get(level, NOTHING) + c
    return frozenset((level, c) for level, c in sums.items() if c.top)


def raised(scale: Scale, power: Value) -> Scale:
    return scale_of(*[(level, c * power) for level, c in scale])


def of_level(p: Rational, q: Rational) -> Scale:
    return scale_of((LOG, constant(p)), (LOG_LOG, constant(q)))


class Expansion(NamedTuple):
    terms: tuple[tuple[Scale, Value], ...]  # the largest first, and none smaller than the error
    error: Scale | None = None  # None if there is none

    @property
    def size(self) -> Scale | None:
        """It is at most a multiple of this scale. None if it is 0."""
        return self.terms[0][0] if self.terms else self.error


def fixed(c: Value) -> Expansion:
    return Expansion(((FLAT, c),) if c.top else ())


BOUNDED = Expansion((), of_level(0, 1))


class Asymptotics:
    """The signs of coefficients come from `context`. Series are cut after the power `order`."""

    def __init__(self, context: Context, order: int) -> None:
        self.context, self.order = context, order

    def _sign(self, c: Value) -> int:
        signs = self.context.algebra.table.of(c) & self.context.sign(c.term)
        if signs not in (NEGATIVE, POSITIVE):
            raise Rejected("the sign of a coefficient is not known")
        return 1 if signs == POSITIVE else -1

    def _compare(self, a: Scale, b: Scale) -> int:
        if a == b:
            return 0
        if not (ratio := dict(scale_of(*a, *raised(b, -UNIT)))):
            raise Rejected("one scale is written in two ways")
        return self._sign(ratio[max(ratio)])

    def _collected(self, terms: Iterable[tuple[Scale, Value]], errors: Iterable[Scale | None]) -> Expansion:
        by_size, sums = cmp_to_key(self._compare), dict[Scale, Value]()
        error = max((each for each in errors if each is not None), key=by_size, default=None)
        for scale, c in terms:
            if error is None or self._compare(scale, error) >= 0:
                sums[scale] = sums.get(scale, NOTHING) + c
        scales = [scale for scale, c in sums.items() if c.top and self.context.algebra.table.of(c) != NIL]
        kept = sorted(scales, key=by_size, reverse=True)[: 2 * self.order + 1]
        return Expansion(tuple((each, sums[each]) for each in kept), error if len(kept) == len(scales) else kept[-1])

    def sum(self, *parts: Expansion) -> Expansion:
        return self._collected([term for each in parts for term in each.terms], [each.error for each in parts])

    def product(self, u: Expansion, v: Expansion) -> Expansion:
        terms = [(scale_of(*a, *b), c * d) for a, c in u.terms for b, d in v.terms]
        pairs = ((u.error, v.size), (v.error, u.size))
        return self._collected(terms, [scale_of(*a, *b) for a, b in pairs if a is not None and b is not None])

    def negative(self, u: Expansion) -> Expansion:
        return u._replace(terms=tuple((scale, -c) for scale, c in u.terms))

    def sign(self, u: Expansion) -> int:
        """For all large t."""
        if not u.terms and u.error is not None:
            raise Rejected("an expansion has no term")
        return self._sign(u.terms[0][1]) if u.terms else 0

    def is_growing(self, u: Expansion) -> bool:
        """Whether it tends to ∞ or -∞, where it has a first term that is not 0."""
        return bool(u.terms) and self._compare(u.terms[0][0], FLAT) > 0 and bool(self.sign(u))

    def settled(self, u: Expansion) -> tuple[Value, Expansion]:
        """Its limit, and the rest."""
        if u.size is not None and self._compare(u.size, FLAT) > 0:
            raise Rejected("an expansion is not shown to be bounded")
        return dict(u.terms).get(FLAT, NOTHING), u._replace(terms=tuple(each for each in u.terms if each[0] != FLAT))

    def composed(self, coefficients: Sequence[Value], small: Expansion) -> Expansion:
        """g(c + small), where g(c + h) is this polynomial in h up to little o of its last power."""
        found = reduce(lambda u, c: self.sum(self.product(u, small), fixed(c)), coefficients[::-1], Expansion(()))
        last = None if small.size is None else raised(small.size, constant(len(coefficients) - 1))
        return self.sum(found, Expansion((), last))

    def _factored(self, u: Expansion) -> tuple[Scale, Value, Expansion]:
        """As c scale (1 + small), where c is not 0."""
        if not u.terms or not self.context.evident(t.rel(u.terms[0][1].term, "!=", 0)):
            raise Rejected("the first term of an expansion is not known")
        scale, c = u.terms[0]
        inverse = Expansion(((raised(scale, -UNIT), self.context.ring.power(c, -1)),))
        return scale, c, self.product(u._replace(terms=u.terms[1:]), inverse)

    def power(self, u: Expansion, p: Value) -> Expansion:
        is_whole = (n := p.number) is not None and n % 1 == 0
        if n is not None and is_whole and 0 <= n <= 2 * self.order:
            return reduce(self.product, [u] * int(n), fixed(UNIT))
        scale, c, small = self._factored(u)
        if not is_whole and self._sign(c) < 0:
            raise Rejected("a power of a negative number")
        binomials = [UNIT]
        for k in range(self.order):
            binomials.append((binomials[-1] * (p - constant(k))).scaled(mpq(1, k + 1)))
        first = Expansion(((raised(scale, p), self.context.algebra.value(c.term**p.term)),))
        return self.product(first, self.composed(binomials, small))

    def log(self, u: Expansion) -> Expansion:
        scale, c, small = self._factored(u)
        if self._sign(c) < 0 or LOG_LOG in dict(scale):
            raise Rejected("the logarithm of a negative number, or of a logarithm")
        levels = self._collected([(of_level(*level), weight) for level, weight in scale], ())
        series = [NOTHING, *[constant(mpq((-1) ** k, k + 1)) for k in range(self.order)]]
        return self.sum(levels, fixed(self.context.algebra.value(t.Func("log", c.term))), self.composed(series, small))

    def exp(self, u: Expansion) -> Expansion:
        growing = [(scale, c) for scale, c in u.terms if self._compare(scale, FLAT) > 0]
        levels = [(_level(scale), c) for scale, c in growing]
        if any(level is None for level, _ in levels):
            if self._compare(growing[0][0], of_level(0, 1)) <= 0 or self.sign(u) > 0:
                raise Rejected("an exponential is beyond the scales")
            return Expansion((), of_level(-10 * self.order, 0))  # it is below every power of t
        c, small = self.settled(u._replace(terms=u.terms[len(growing) :]))
        scale = scale_of(*[(level, weight) for level, weight in levels if level])
        first = Expansion(((scale, self.context.algebra.value(t.Func("exp", c.term))),))
        series = [constant(mpq(1, factorial(k))) for k in range(self.order + 1)]
        return self.product(first, self.composed(series, small))


def _level(growing: Scale) -> Level | None:
    weights = dict(growing)
    p, q = (weights.pop(level, NOTHING).number for level in (LOG, LOG_LOG))
    return None if weights or p is None or q is None else (p, q)
