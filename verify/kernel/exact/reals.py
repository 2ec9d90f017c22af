"""Real numbers with certainty: a rational where there is one, and otherwise an enclosing interval."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, TypeAlias

from gmpy2 import iroot, mpq
from mpmath import libmp

from verify.kernel.algebra.signs import NEGATIVE, NIL, OF_RELATION, POSITIVE, Signs, within
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.context import Context
from verify.terms import Add, Div, Extremum, Func, Is, Mul, Neg, Norm, Num, Pi, Pow, Prop, Relation, Sym, Term, rel

Real: TypeAlias = Any  # an mpq or an Interval
Bounds: TypeAlias = tuple[Any, Any]  # the ends, as mpmath's interval functions take them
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
    left: int = BUDGET

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise Rejected("the witness takes too long to evaluate")


@dataclass(frozen=True, eq=False)
class Interval:
    """A number within `bounds`. It remembers how it was made, since bounds alone can never show that it is zero."""

    bounds: Bounds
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
        low, high = map(libmp.mpf_sign, self.bounds)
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
        return Context(tuple(sorted(self.where, key=repr)))

    def evidently(self, statement: Callable[[Term], Prop]) -> bool:
        return self.size <= LONGEST_FORM and self.context.evident(statement(self.form))

    def __add__(self, other: Real) -> Real:
        return self if other == 0 else _derived(libmp.mpi_add, lambda *terms: Add(terms), self, other)

    def __mul__(self, other: Real) -> Real:
        if other is self:
            return power(self, mpq(2), self.effort)
        return mpq(0) if other == 0 else self if other == 1 else _derived(libmp.mpi_mul, Mul, self, other)

    def __neg__(self) -> Real:
        return _derived(libmp.mpi_neg, Neg, self)

    def __sub__(self, other: Real) -> Real:
        return mpq(0) if other is self else self + -other

    def __rsub__(self, other: Real) -> Real:
        return -self + other

    def __truediv__(self, other: Real) -> Real:
        return _derived(libmp.mpi_div, Div, self, other)

    def __rtruediv__(self, other: Real) -> Real:
        return mpq(0) if other == 0 else _derived(libmp.mpi_div, Div, other, self)

    __radd__, __rmul__ = __add__, __mul__


def form(x: Real) -> Term:
    """The number as an exact term."""
    if not isinstance(x, Interval):
        return Num(Fraction(int(x.numerator), int(x.denominator)))
    if x.size > LONGEST_FORM:
        raise Undecided("a number is too long to write out")
    return x.form


def bounds(x: Real, bits: int) -> Bounds:
    if isinstance(x, Interval):
        return x.bounds
    low, high = (libmp.from_rational(x.numerator, x.denominator, bits, side) for side in "fc")
    return low, high


def middle(x: Real) -> Real:
    """A rational near the number, for people and for search. No verdict rests on it."""
    if not isinstance(x, Interval):
        return x
    if _magnitude(x.bounds) > LONGEST or {libmp.finf, libmp.fninf} & set(x.bounds):
        raise Undecided("a number is too large or too small to write out")
    return sum(mpq(*libmp.to_rational(end)) for end in x.bounds) / 2


def length(x: Real) -> int:
    return x.effort.bits if isinstance(x, Interval) else int(x.numerator.bit_length() + x.denominator.bit_length())


def shortened(x: Real, effort: Effort) -> Real:
    if isinstance(x, Interval) or length(x) <= LONGEST:
        return x
    return Interval(bounds(x, effort.bits), effort, partial(form, x), size=LONGEST_FORM + 1)


def _derived(
    enclose: Callable[..., Bounds], build: Callable[..., Term], *operands: Real, effort: Effort | None = None
) -> Real:
    inexact = [x for x in operands if isinstance(x, Interval)]
    effort = effort or inexact[0].effort
    low, high = enclose(*[bounds(x, effort.bits) for x in operands], effort.bits)
    if libmp.fnan in (low, high) or _magnitude((low, high)) > LARGEST:
        raise Undecided("a number is too large or too small to evaluate")
    if low == high and _magnitude((low, high)) < LONGEST and low not in (libmp.finf, libmp.fninf):
        return mpq(*libmp.to_rational(low))
    size = min(_cost(build, operands) + sum(x.size for x in inexact), LONGEST_FORM + 1)
    where = frozenset().union(*[x.where for x in inexact])
    return Interval((low, high), effort, build, operands if size <= LONGEST_FORM else (), size, where)


def _cost(build: Callable[..., Term], operands: tuple[Real, ...]) -> int:
    """What an operation adds to a normal form. Fractions multiply out, and exp(p/q) is a power of high degree."""
    if build is Div and isinstance(operands[1], Interval):
        return 9
    if any(isinstance(x, Interval) for x in operands):
        return 1
    exponential = isinstance(build, partial) and build.args[0] in ("exp", "sinh", "cosh", "tanh")
    return int(abs(operands[0].numerator) + operands[0].denominator) if exponential else length(operands[0])


def _magnitude(ends: Bounds) -> int:
    return max((abs(exponent + width) for _, mantissa, exponent, width in ends if mantissa), default=0)


def pi(effort: Effort) -> Real:
    return Interval((libmp.mpf_pi(effort.bits, "f"), libmp.mpf_pi(effort.bits, "c")), effort, Pi)


def anywhere(symbol: Sym, low: Real | None, high: Real | None, effort: Effort) -> Real:
    """Stands for each value of `symbol` from low to high at once. None is no bound."""
    bits = effort.bits
    ends = libmp.fninf if low is None else bounds(low, bits)[0], libmp.finf if high is None else bounds(high, bits)[1]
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
    if libmp.mpf_gt(libmp.mpf_ceil(x.bounds[0]), x.bounds[1]):
        return False
    return x.evidently(partial(Is, quality="integer")) or None


def absolute(x: Real) -> Real:
    if not isinstance(x, Interval):
        return abs(x)
    return _derived(libmp.mpi_abs, Norm, x) if compare(x, ">=") is None else x if compare(x, ">=") else -x


def larger(x: Real, y: Real) -> Real:
    def enclose(a: Bounds, b: Bounds, _: int) -> Bounds:
        low, high = (q if libmp.mpf_lt(p, q) else p for p, q in zip(a, b, strict=True))
        return low, high

    possible = signs(x - y)
    if possible & NEGATIVE and possible & POSITIVE:
        return _derived(enclose, lambda *terms: Extremum("max", terms), x, y)
    return y if possible & NEGATIVE else x


def power(base: Real, exponent: Real, effort: Effort) -> Real:
    exact = not isinstance(exponent, Interval)
    if exact and exponent.denominator == 1 and abs(exponent) < LARGEST:
        n = int(exponent)
        require(n >= 0 or compare(base, "!="), "division by zero")
        if n in (0, 1) or (not isinstance(base, Interval) and length(base) * abs(n) <= LONGEST):
            return mpq(1) if n == 0 else base if n == 1 else base**n
        return _derived(lambda a, _, precision: libmp.mpi_pow_int(a, n, precision), Pow, base, exponent, effort=effort)
    if signs(base) == NEGATIVE:
        return _power_of_negative(base, exponent, effort)
    if signs(base) == NIL:
        require(compare(exponent, ">="), "division by zero")
        if (vanishes := compare(exponent, ">")) is not None:
            return mpq(not vanishes)
    if not (compare(base, ">") or (compare(base, ">=") and compare(exponent, ">"))):
        raise Undecided("the base of a power has no certain sign")
    if exact and not isinstance(base, Interval) and 1 < exponent.denominator <= LONGEST:
        roots = [iroot(part, int(exponent.denominator)) for part in (base.numerator, base.denominator)]
        if all(perfect for _, perfect in roots):
            return power(mpq(roots[0][0], roots[1][0]), mpq(exponent.numerator), effort)
    return _derived(lambda a, b, p: _exp(libmp.mpi_mul(_log(a, p), b, p), p), Pow, base, exponent, effort=effort)


def _power_of_negative(base: Real, exponent: Real, effort: Effort) -> Real:
    if not is_whole(exponent):
        # An odd root of a negative number has a value for many authors, so it is no ground for a verdict.
        even_root = not isinstance(exponent, Interval) and exponent.denominator % 2 == 0
        require(False if even_root else None, "an even root of a negative number")
    size = power(-base, exponent, effort)
    for sign, half in ((1, exponent / 2), (-1, (exponent + 1) / 2)):
        if is_whole(half):
            return sign * size
    high = bounds(size, effort.bits)[1]
    return _derived(lambda *_: (libmp.mpf_neg(high), high), Pow, base, exponent, effort=effort)


def elementary(name: str, x: Real, effort: Effort) -> Real:
    if name == "sqrt":
        require(compare(x, ">="), "the square root of a negative number")
        if not isinstance(x, Interval) and all(iroot(part, 2)[1] for part in (x.numerator, x.denominator)):
            return power(x, mpq(1, 2), effort)
    if name == "log":
        require(compare(x, ">"), "the logarithm of 0" if signs(x) == NIL else "the logarithm of a negative number")
    return _derived(ENCLOSURES[name], partial(Func, name), x, effort=effort)


def _moderate(ends: Bounds) -> Bounds:
    if any(mantissa and exponent + width > LARGEST.bit_length() for _, mantissa, exponent, width in ends):
        raise Undecided("a number is too large to evaluate")
    return ends


def _nonnegative(ends: Bounds) -> Bounds:
    """Tighter bounds for a number that is known not to be negative."""
    return (libmp.fzero, ends[1]) if libmp.mpf_sign(ends[0]) < 0 else ends


def _widened(ends: Bounds, bits: int) -> Bounds:
    """mpmath rounds an approximation of exp and log, so its ends can miss the true value by a last digit."""
    slack = (libmp.from_man_exp(2**bits - 16, -bits), libmp.from_man_exp(2**bits + 16, -bits))
    low, high = libmp.mpi_mul(ends, slack, bits)
    return low, high


def _exp(ends: Bounds, bits: int) -> Any:
    low, high = _widened(libmp.mpi_exp(_moderate(ends), bits), bits)
    return libmp.fone if ends[0] == libmp.fzero else low, libmp.fone if ends[1] == libmp.fzero else high


def _log(ends: Bounds, bits: int) -> Any:
    return _widened(libmp.mpi_log(_nonnegative(ends), bits), bits)


def _hyperbolic(combine: Callable[..., Bounds], ends: Bounds, bits: int) -> Any:
    both = combine(_exp(ends, bits), _exp(libmp.mpi_neg(ends), bits), bits)
    return libmp.mpi_div(both, bounds(mpq(2), bits), bits)


def _tanh(ends: Bounds, bits: int) -> Any:
    one, two = bounds(mpq(1), bits), bounds(mpq(2), bits)
    below = libmp.mpi_add(_exp(libmp.mpi_mul(two, ends, bits), bits), one, bits)
    return libmp.mpi_sub(one, libmp.mpi_div(two, below, bits), bits)


ENCLOSURES: dict[str, Callable[[Bounds, int], Bounds]] = {
    "exp": _exp,
    "log": _log,
    "sqrt": lambda ends, bits: libmp.mpi_sqrt(_nonnegative(ends), bits),
    "sinh": partial(_hyperbolic, libmp.mpi_sub),
    "cosh": partial(_hyperbolic, libmp.mpi_add),
    "tanh": _tanh,
    "sin": lambda ends, bits: libmp.mpi_sin(_moderate(ends), bits),
    "cos": lambda ends, bits: libmp.mpi_cos(_moderate(ends), bits),
}
