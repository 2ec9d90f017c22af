"""Real numbers with certainty: a rational where there is one, and otherwise an enclosing interval."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial, reduce
from operator import neg
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import ctx
from gmpy2 import iroot, mpq

from verify.kernel.algebra.signs import NEGATIVE, NIL, OF_RELATION, POSITIVE, Signs, within
from verify.kernel.evidence import Rejected
from verify.kernel.exact import enclosures
from verify.kernel.exact.enclosures import Enclosure, Ends
from verify.terms import Add, Div, Extremum, Is, Mul, Neg, Norm, Num, Pow, Prop, Relation, Sym, Term, rel

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context

Real: TypeAlias = Any  # an mpq or an Interval
LONGEST = 16384  # bits of a rational; a longer one becomes an interval
LARGEST = 1 << 24  # binary exponent of a bound
LONGEST_FORM = 400  # the size of a number whose normal form is still worth trying
BUDGET = 4_000_000  # about one unit for each operation on short numbers


class Undecided(Rejected):
    """Evaluation cannot tell."""


class Undefined(Rejected):
    """A term certainly has no value."""


@dataclass
class Effort:
    """The precision of one evaluation, and the work that it may still do."""

    bits: int
    knowing: Callable[[tuple[Prop, ...]], Context]  # settles the signs that bounds cannot
    left: int = BUDGET

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise Rejected("the witness takes too long to evaluate")


@dataclass(frozen=True, eq=False)
class Interval:
    """A number within `bounds`. It remembers how it was made, since bounds alone can never show that it is zero."""

    bounds: Ends
    effort: Effort
    build: Callable[..., Term]
    operands: tuple[Real, ...] = ()
    size: int = 1
    where: frozenset[Prop] = frozenset()  # the ranges of the quantified symbols that it depends on

    @cached_property
    def form(self) -> Term:
        return self.build(*map(form, self.operands))

    @cached_property
    def signs(self) -> Signs:
        low, high = self.bounds
        possible: Signs = NEGATIVE * (low < 0) | NIL * (low <= 0 <= high) | POSITIVE * (high > 0)
        # A single number that is not zero shows its sign at a higher precision.
        relations: tuple[Relation, ...] = ("=", ">", "<", ">=", "<=") if self.where else ("=",)
        for op in relations if possible & NIL else ():
            narrower = OF_RELATION[op]
            if narrower != possible and within(narrower, possible) and self.evidently(partial(rel, op=op, right=0)):
                return narrower
        return possible

    @cached_property
    def context(self) -> Context:
        self.effort.spend(10_000 + 300 * self.size)
        return self.effort.knowing(tuple(sorted(self.where, key=repr)))

    def evidently(self, statement: Callable[[Term], Prop]) -> bool:
        return self.size <= LONGEST_FORM and self.context.evident(statement(self.form))

    def __add__(self, other: Real) -> Real:
        return self if other == 0 else derived(enclosures.add, lambda *terms: Add(terms), self, other)

    def __mul__(self, other: Real) -> Real:
        if other is self:
            return power(self, mpq(2), self.effort)
        return mpq(0) if other == 0 else self if other == 1 else derived(enclosures.multiply, Mul, self, other)

    def __neg__(self) -> Real:
        return derived(enclosures.negate, Neg, self)

    def __sub__(self, other: Real) -> Real:
        return mpq(0) if other is self else self + -other

    def __rsub__(self, other: Real) -> Real:
        return -self + other

    def __truediv__(self, other: Real) -> Real:
        return derived(enclosures.divide, Div, self, other)

    def __rtruediv__(self, other: Real) -> Real:
        return mpq(0) if other == 0 else derived(enclosures.divide, Div, other, self)

    __radd__, __rmul__ = __add__, __mul__


def form(x: Real) -> Term:
    """The number as an exact term."""
    if not isinstance(x, Interval):
        return Num(Fraction(int(x.numerator), int(x.denominator)))
    if x.size > LONGEST_FORM:
        raise Undecided("a number is too long to write out")
    return x.form


def bounds(x: Real, bits: int) -> Ends:
    if isinstance(x, Interval):
        return x.bounds
    with ctx.workprec(bits):
        return enclosures.of_rational(x)


def middle(x: Real) -> Real:
    """A rational near the number, for people and for search. No verdict rests on it."""
    if not isinstance(x, Interval):
        return x
    if enclosures.magnitude(x.bounds) > LONGEST or not all(end.is_finite() for end in x.bounds):
        raise Undecided("a number is too large or too small to write out")
    return sum(map(enclosures.rational, x.bounds)) / 2


def length(x: Real) -> int:
    return x.effort.bits if isinstance(x, Interval) else int(x.numerator.bit_length() + x.denominator.bit_length())


def shortened(x: Real, effort: Effort) -> Real:
    if isinstance(x, Interval) or length(x) <= LONGEST:
        return x
    return Interval(bounds(x, effort.bits), effort, partial(form, x), size=LONGEST_FORM + 1)


def derived(enclose: Enclosure, build: Callable[..., Term], *operands: Real, effort: Effort | None = None) -> Real:
    """The result of an operation, given how to enclose it and how to write it."""
    inexact = [x for x in operands if isinstance(x, Interval)]
    effort = effort or inexact[0].effort
    with ctx.workprec(effort.bits):
        ends = enclose(*[x.bounds if isinstance(x, Interval) else enclosures.of_rational(x) for x in operands])
    if (magnitude := enclosures.magnitude(ends)) > LARGEST:
        raise Undecided("a number is too large or too small to evaluate")
    if ends[0] == ends[1] and ends[0].is_finite() and magnitude < LONGEST:
        return enclosures.rational(ends[0])
    size = min(_cost(build, operands) + sum(x.size for x in inexact), LONGEST_FORM + 1)
    where = frozenset().union(*[x.where for x in inexact])
    return Interval(ends, effort, build, operands if size <= LONGEST_FORM else (), size, where)


def _cost(build: Callable[..., Term], operands: tuple[Real, ...]) -> int:
    """What an operation adds to a normal form. Fractions multiply out, and exp(p/q) is a power of high degree."""
    if build is Div and isinstance(operands[1], Interval):
        return 9
    if not operands or any(isinstance(x, Interval) for x in operands):
        return 1
    exponential = isinstance(build, partial) and build.args[0] in ("exp", "sinh", "cosh", "tanh")
    return int(abs(operands[0].numerator) + operands[0].denominator) if exponential else length(operands[0])


def anywhere(symbol: Sym, low: Real | None, high: Real | None, effort: Effort) -> Real:
    """Stands for each value of `symbol` from low to high at once. None is no bound."""
    start = enclosures.BELOW_ALL if low is None else bounds(low, effort.bits)[0]
    ends = start, enclosures.ABOVE_ALL if high is None else bounds(high, effort.bits)[1]
    pairs: list[tuple[Term, Term]] = [(form(low), symbol)] if low is not None else []
    pairs += [(symbol, form(high))] if high is not None else []
    return Interval(ends, effort, lambda: symbol, where=frozenset(rel(a, "<=", b) for a, b in pairs))


def signs(x: Real) -> Signs:
    return x.signs if isinstance(x, Interval) else POSITIVE if x > 0 else NEGATIVE if x < 0 else NIL


def compare(left: Real, op: Relation, right: Real = 0) -> bool | None:
    possible = signs(left - right)
    return True if within(possible, OF_RELATION[op]) else None if possible & OF_RELATION[op] else False


def require(condition: bool | None, otherwise: str) -> None:
    if not condition:
        raise Undecided(f"cannot rule out {otherwise}") if condition is None else Undefined(otherwise)


def is_whole(x: Real) -> bool | None:
    if not isinstance(x, Interval):
        return bool(x.denominator == 1)
    if x.bounds[0].ceil() > x.bounds[1]:
        return False
    return x.evidently(partial(Is, quality="integer")) or None


def absolute(x: Real) -> Real:
    if not isinstance(x, Interval):
        return abs(x)
    return derived(enclosures.absolute, Norm, x) if compare(x, ">=") is None else x if compare(x, ">=") else -x


def larger(x: Real, y: Real) -> Real:
    possible = signs(x - y)
    if possible & NEGATIVE and possible & POSITIVE:
        return derived(enclosures.larger, lambda *terms: Extremum("max", terms), x, y)
    return y if possible & NEGATIVE else x


def extreme(op: str, numbers: list[Real]) -> Real:
    require(bool(numbers), f"the {op}imum of no terms")
    return reduce(larger, numbers) if op == "max" else -reduce(larger, map(neg, numbers))


def exact_root(x: Real, degree: int) -> Real | None:
    """The root of a number that is not negative, if it is plainly rational."""
    if isinstance(x, Interval) or degree > LONGEST:
        return None
    (top, exact_top), (bottom, exact_bottom) = iroot(x.numerator, degree), iroot(x.denominator, degree)
    return mpq(top, bottom) if exact_top and exact_bottom else None


def power(base: Real, exponent: Real, effort: Effort) -> Real:
    exact = not isinstance(exponent, Interval)
    if exact and exponent.denominator == 1 and abs(exponent) < LARGEST:
        n = int(exponent)
        require(n >= 0 or compare(base, "!="), "division by zero")
        if n in (0, 1) or (not isinstance(base, Interval) and length(base) * abs(n) <= LONGEST):
            return mpq(1) if n == 0 else base if n == 1 else base**n
        return derived(lambda a, _: enclosures.whole_power(a, n), Pow, base, exponent, effort=effort)
    if signs(base) == NEGATIVE:
        return _power_of_negative(base, exponent, effort)
    if signs(base) == NIL:
        require(compare(exponent, ">="), "division by zero")
        if (vanishes := compare(exponent, ">")) is not None:
            return mpq(not vanishes)
    if not (compare(base, ">") or (compare(base, ">=") and compare(exponent, ">"))):
        raise Undecided("the base of a power has no certain sign")
    if exact and exponent.denominator > 1 and (root := exact_root(base, int(exponent.denominator))) is not None:
        return power(root, mpq(exponent.numerator), effort)
    return derived(enclosures.power, Pow, base, exponent, effort=effort)


def _power_of_negative(base: Real, exponent: Real, effort: Effort) -> Real:
    if not is_whole(exponent):
        # An odd root of a negative number has a value for many authors, so it is no ground for a verdict.
        even_root = not isinstance(exponent, Interval) and exponent.denominator % 2 == 0
        require(False if even_root else None, "an even root of a negative number")
    size = power(-base, exponent, effort)
    for sign, half in ((1, exponent / 2), (-1, (exponent + 1) / 2)):
        if is_whole(half):
            return sign * size
    ends = bounds(size, effort.bits)
    return derived(lambda *_: (enclosures.negate(ends)[0], ends[1]), Pow, base, exponent, effort=effort)
