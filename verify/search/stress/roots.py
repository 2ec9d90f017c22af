"""The values of one variable at which some relations may change their truth, from exact real roots."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from math import floor, prod
from typing import Any

from flint import fmpq, fmpq_poly, fmpz_poly

from verify import terms as t
from verify.kernel.algebra.rational import Atom, Value
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.context import Context
from verify.search.budget import spend
from verify.search.prove.occurrences import atoms_in
from verify.search.worst_case.exact import fraction, simplest

MOST_DEGREE, MOST_BITS = 60, 10_000


def around_roots(differences: Iterable[t.Term], x: t.Sym) -> list[t.Term]:
    """A plain number between each two neighbouring roots and beyond the last, then each root that can be written.

    The roots are those of the polynomials in x that the terms are made of, so they include poles and kinks.
    """
    factors = {str(p): p for whole in _polynomials(differences, x) for p, _ in whole.factor()[1]}.values()
    together = prod(factors, start=fmpz_poly([1]))
    if not 0 < together.degree() <= MOST_DEGREE or together.height_bits() > MOST_BITS:
        return []
    spend(together.degree() ** 2 * (1 + together.height_bits() // 100))
    isolated: list[Any] = together.complex_roots()
    roots = sorted(_ends(root.real) for root, _ in isolated if root.imag.is_zero())
    if x.kind != "real":
        return [t.term(k) for low, _ in roots for k in range(floor(low) - 1, floor(low) + 3)]
    gaps = [(low, high) for (_, low), (high, _) in pairwise(roots) if low < high]
    gaps += [(roots[-1][1], roots[-1][1] + 2), (roots[0][0] - 2, roots[0][0])] if roots else []
    inside = [fraction(simplest(low + (high - low) / 4, high - (high - low) / 4)) for low, high in gaps]
    return [*map(t.term, inside), *(root for factor in factors for root in _written(factor))]


def _polynomials(differences: Iterable[t.Term], x: t.Sym) -> Iterator[fmpz_poly]:
    algebra = Context().algebra
    (variable,) = algebra.value(x).atoms
    for difference in differences:
        with suppress(Rejected):
            spend(100)
            value = algebra.value(difference)
            inside = [each for atom in atoms_in(value) for each in atom.args if isinstance(each, Value)]
            for part in (value, *inside):
                yield from filter(None, (_polynomial(each, variable) for each in (part, *part.bottom)))


def _polynomial(value: Value, variable: Atom) -> fmpz_poly | None:
    """The numerator, if it has no other atom."""
    powers = {dict(monomial).get(variable, 0): c for monomial, c in value.top.items()}
    if Value(value.top).atoms != [variable] or any(n != int(n) or abs(n) > MOST_DEGREE for n in powers):
        return None
    coefficients = [powers.get(n, 0) for n in range(min(int(min(powers)), 0), int(max(powers)) + 1)]
    return fmpq_poly([fmpq(int(c.numerator), int(c.denominator)) for c in coefficients]).numer()


def _ends(ball: Any) -> tuple[Fraction, Fraction]:
    middle, radius = (int(m) * Fraction(2) ** int(e) for m, e in (ball.mid().man_exp(), ball.rad().man_exp()))
    return middle - radius, middle + radius


def _written(factor: fmpz_poly) -> list[t.Term]:
    match [int(c) for c in factor.coeffs()]:
        case [b, a]:
            return [t.term(Fraction(-b, a))]
        case [c, b, a] if b * b > 4 * a * c:
            centre, root = Fraction(-b, 2 * a), t.Func("sqrt", t.term(Fraction(b * b - 4 * a * c, 4 * a * a)))
            return [centre + root, centre - root] if centre else [root, -root]
    return []
