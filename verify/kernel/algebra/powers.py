"""Normal forms of exp, log, powers and absolute values, valid wherever the term has a value."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gmpy2 import mpq, remove

from verify.kernel.algebra.rational import NOTHING, UNIT, Rational, Value, add, constant, product
from verify.kernel.algebra.ring import atom_of
from verify.kernel.algebra.signs import NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE, is_integer, within
from verify.terms import Func, Norm

if TYPE_CHECKING:
    from verify.kernel.meaning.normal import Algebra


def exp(algebra: Algebra, u: Value) -> Value:
    def of_part(part: Value, c: Rational) -> Value:
        if (atom := atom_of(part)) is not None and atom.kind == "log":
            return _magnitude_to(algebra, atom.args[0], c)
        return algebra.ring.power(algebra.ring.atom("exp", (part,), lambda: Func("exp", part.term)).value, c)

    return product(of_part(Value({monomial: mpq(1)}, u.bottom), c) for monomial, c in u.top.items())


def log(algebra: Algebra, u: Value) -> Value:
    """log |u|, split over the factors of u: each is nonzero, whatever its sign."""

    def of_factor(p: Value) -> Value:
        if (atom := atom_of(p)) is not None and atom.kind in ("exp", "abs", "root"):
            inside: Value = atom.args[0]
            return inside if atom.kind == "exp" else log(algebra, inside)
        return algebra.ring.atom("log", (p,), lambda: Func("log", Norm(p.term))).value

    algebra.ring.power(constant(len(u.top)), -1)  # rejects the logarithm of zero
    lead, factors = algebra.ring.factors(u)
    return add(of_factor(p).scaled(n) for p, n in _prime_powers(lead) + factors)


def _prime_powers(c: Rational) -> list[tuple[Value, Rational]]:
    found = []
    for rest, sign in ((abs(c.numerator), 1), (c.denominator, -1)):
        for prime in range(2, min(rest + 1, 1000)):
            rest, count = remove(rest, prime)
            found.append((constant(prime), sign * count))
        found.append((constant(rest), sign * (rest > 1)))
    return [(p, n) for p, n in found if n]


def absolute(algebra: Algebra, u: Value) -> Value:
    if within(signs := algebra.sign(u), NONNEGATIVE) or within(signs, NONPOSITIVE):
        return u if within(signs, NONNEGATIVE) else -u
    lead, factors = algebra.ring.factors(u)
    return product(_magnitude_to(algebra, p, n) for p, n in factors).scaled(abs(lead))


def _magnitude_to(algebra: Algebra, p: Value, n: Rational, signs: int | None = None) -> Value:
    """|p| ** n for a single factor p."""
    atom, ring = atom_of(p), algebra.ring
    if n % 2 == 0 or (atom is not None and atom.kind in ("exp", "root")):
        return ring.power(p, n)
    signs = signs or algebra.sign(p)
    if within(signs, NONNEGATIVE) or within(signs, NONPOSITIVE):
        size = p if within(signs, NONNEGATIVE) else -p
    else:
        size = ring.atom("abs", (p,), lambda: Norm(p.term), cycle=(2, p * p)).value
    # A root atom stands for its nonnegative argument, and occurs only with exponents between 0 and 1.
    return ring.power(size if n % 1 == 0 else ring.atom("root", (size,), lambda: size.term, cycle=(1, size)).value, n)


def power(algebra: Algebra, base: Value, exponent: Value) -> Value:
    n = exponent.number
    if n is not None and n % 1 == 0:
        return algebra.ring.power(base, int(n))
    if n is not None and base.top:
        # The base is nonnegative, or the power would have no value.
        lead, factors = algebra.ring.factors(base)
        deduced = dict(filter(None, [algebra.table.sole_unknown(lead, factors, NONNEGATIVE)]))
        return product(_magnitude_to(algebra, p, k * n, deduced.get(p)) for p, k in _prime_powers(lead) + factors)
    if not base.top and algebra.sign(exponent) == POSITIVE:
        return NOTHING
    if algebra.sign(base) == POSITIVE:
        return exp(algebra, exponent * log(algebra, base))
    split = _integer_power(algebra, base, exponent) if is_integer(exponent) and base.top else None
    return _power_atom(algebra, base, exponent) if split is None else split


def _integer_power(algebra: Algebra, base: Value, exponent: Value) -> Value | None:
    """base^(2t+1) as base * (base^t)^2, factor by factor. No piece may divide by a base that can be zero."""
    pieces: dict[Value, int] = {UNIT: 0}
    for monomial, c in exponent.top.items():
        count = Value({monomial: mpq(1)})
        if algebra.at_least(count, 1):
            count, pieces[UNIT] = count - UNIT, pieces[UNIT] + int(c)
        if count.top:
            pieces[count] = int(c)
    if algebra.sign(base) & NIL and not all(c >= 0 and algebra.at_least(count, 0) for count, c in pieces.items()):
        return None
    lead, factors = algebra.ring.factors(base)
    parts = [(algebra.ring.power(p, n), 1) if n % 1 else (p, n) for p, n in factors]
    flips = (lead < 0) + sum(n for p, n in parts if within(algebra.sign(p), NONPOSITIVE))
    parts = [(-p if within(algebra.sign(p), NONPOSITIVE) else p, n) for p, n in parts]

    def raised(p: Value, count: Value) -> Value:
        simple = count == UNIT or algebra.sign(p) == POSITIVE
        return power(algebra, p, count) if simple else _power_atom(algebra, p, count)

    parts += [(constant(abs(lead)), 1), (-UNIT, flips % 2)]
    return product(algebra.ring.power(raised(p, count), n * c) for p, n in parts for count, c in pieces.items())


def _power_atom(algebra: Algebra, base: Value, exponent: Value) -> Value:
    cycle = (2, UNIT) if base == -UNIT else None
    return algebra.ring.atom("power", (base, exponent), lambda: base.term**exponent.term, cycle=cycle).value
