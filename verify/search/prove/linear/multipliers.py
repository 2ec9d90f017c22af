"""A linear program for D * target = Σ multiplier * row, with D and the multipliers polynomials in the parameters.

Each is a nonnegative combination of products of generators, so its sign is evident. Floats only choose which
products take part; their coefficients are then solved for exactly.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from random import Random

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from verify.kernel.algebra.rational import Atom, Monomial, Rational, Value, fraction, product
from verify.kernel.algebra.signs import NIL, POSITIVE, Signs
from verify.kernel.meaning.context import Context
from verify.search.budget import spend
from verify.search.elimination import Elimination
from verify.search.prove.linear.known_signs import Row
from verify.search.prove.linear.parameters import Factors, Parameters, cleared
from verify.search.prove.linear.solver import Columns, cheapest

Multiplier = list[tuple[Rational, Factors]]  # a sum of products
Coded = dict[int, float]  # a polynomial whose monomials are numbers that add when the monomials multiply
HIGHEST_DEGREE, EXPONENT_GRID = 6, 720


@dataclass(frozen=True)
class Solution:
    scale: Multiplier
    multipliers: list[tuple[Row, Multiplier]]


def degree_within(columns: int, generators: int, rows: int) -> int:
    fitting = [d for d in range(1, HIGHEST_DEGREE + 1) if comb(generators + d, d) * (rows + 1) <= columns]
    return max(fitting, default=0) if generators else 0


class Program:
    def __init__(self, context: Context, target: Value, wanted: Signs, rows: list[Row], parameters: Parameters) -> None:
        self.context, self.wanted = context, wanted
        self.rows = [Row(-target, POSITIVE, cost=0.1), *rows]
        self.cleared = [cleared(context, row.value, parameters.atoms) for row in self.rows]
        polynomials = [*[value for value, _ in self.cleared], *parameters.generators]
        positive = [a for a in parameters.atoms if not a.cycle and context.algebra.table.of(a.value) == POSITIVE]
        self.gradings = _gradings(polynomials, positive)
        # An atom with a grading of its own is set to 1, and its powers are put back afterwards.
        self.codes = {
            a: Random(int(a)).getrandbits(44) * (a not in self.gradings) for p in polynomials for a in p.atoms
        }
        self.generators = list(
            {frozenset(c.items()): g for g in parameters.generators if any(c := self._coded(g))}.values()
        )

    def _coded(self, value: Value) -> Coded:
        largest = max(map(abs, value.top.values()), default=1)
        return {self._code(monomial): float(c / largest) for monomial, c in value.top.items()}

    def _code(self, monomial: Monomial) -> int:
        return sum(self.codes[atom] * int(n * EXPONENT_GRID) for atom, n in monomial)

    def solve(self, degree: int) -> Solution | None:
        products = self._products(degree)
        strict = [self.context.algebra.table.of(each) == POSITIVE for each in self.generators]
        choices = [(r, side) for r, row in enumerate(self.rows) for side in ((1, -1) if row.signs == NIL else (1,))]
        is_strict = np.array([all(strict[k] for k in each) for each in products])
        degrees = np.array([len(each) for each in products])
        costs = np.concatenate([self.rows[r].cost * (1 + degrees / 4) for r, _ in choices])
        allowed = np.concatenate([self._allowed(self.rows[r], list(products)) for r, _ in choices])
        needs = [np.concatenate([is_strict & (r == 0) for r, _ in choices])]
        if self.wanted == POSITIVE:
            needs.append(np.concatenate([is_strict & (r > 0 and self.rows[r].signs == POSITIVE) for r, _ in choices]))
        coded = [{m: side * c for m, c in self._coded(self.cleared[r][0]).items()} for r, side in choices]
        spend(sum(map(len, coded)) * sum(map(len, products.values())) // 50)
        found = cheapest(_outer(coded, list(products.values())), costs, allowed, needs)
        if found is None:
            return None
        names = list(products)
        return self._exact(
            [(*choices[k // len(names)], names[k % len(names)], found[k]) for k in np.flatnonzero(found > 1e-9)]
        )

    def _allowed(self, row: Row, products: list[tuple[int, ...]]) -> NDArray[np.bool_]:
        barred = {k for k, each in enumerate(self.generators) if row.independent_of in each.atoms}
        return np.array([barred.isdisjoint(each) for each in products]) if barred else np.ones(len(products), bool)

    def _products(self, degree: int) -> dict[tuple[int, ...], Coded]:
        coded = [self._coded(each) for each in self.generators]
        products: dict[tuple[int, ...], Coded] = {(): {0: 1.0}}
        for length in range(degree):
            for name, left in [item for item in products.items() if len(item[0]) == length]:
                for k in range(name[-1] if name else 0, len(coded)):
                    longer = products[*name, k] = {}
                    for m, c in left.items():
                        for other, d in coded[k].items():
                            longer[m + other] = longer.get(m + other, 0.0) + c * d
        return products

    def _exact(self, support: list[tuple[int, int, tuple[int, ...], float]]) -> Solution | None:
        power = self.context.ring.power
        columns, level = [], None
        for r, side, name, amount in support:
            factors: Factors = [(self.generators[k], n) for k, n in Counter(name).items()]
            parts = [(self.cleared[r][0], 1), *factors]
            degrees = [sum(n * _degree(grading, p) for p, n in parts) for grading in self.gradings.values()]
            level = degrees if level is None else level
            shifts = [Fraction(a - b).limit_denominator(EXPONENT_GRID) for a, b in zip(level, degrees, strict=True)]
            if parts[0][0].top and all(shift.denominator == 1 for shift in shifts):
                factors += [(atom.value, int(n)) for atom, n in zip(self.gradings, shifts, strict=True) if n]
            size = product(
                [Value({(): 1 / max(map(abs, p.top.values()), default=mpq(1))}) ** n for p, n in parts]
            ).number
            value = product([self.cleared[r][0].scaled(side), *[power(p, n) for p, n in factors]])
            columns.append((r, side, factors, value, mpq(amount) * (size or 1)))
        equations: dict[Monomial, dict[int, Rational]] = {}
        for k, (*_, value, _) in enumerate(columns):
            for monomial, c in value.top.items():
                equations.setdefault(monomial, {})[k] = c
        solved = Elimination().solve(equations.values())
        guesses = [mpq(fraction(column[-1] / columns[0][-1]).limit_denominator(10**6)) for column in columns]
        amounts = [
            sum(c * guesses[j] for j, c in solved[k].items()) if k in solved else g for k, g in enumerate(guesses)
        ]
        if min(amounts) < 0 or not amounts[0]:
            return None
        sums: dict[int, Multiplier] = {}
        for (r, side, factors, *_), amount in zip(columns, amounts, strict=True):
            if amount:
                sums.setdefault(r, []).append((side * amount, factors + self.cleared[r][1]))
        return Solution(sums.pop(0), [(self.rows[r], multiplier) for r, multiplier in sums.items()])


def _degree(grading: dict[Atom, float], polynomial: Value) -> float:
    return sum(grading[atom] * float(n) for atom, n in next(iter(polynomial.top), ()))


def _gradings(polynomials: list[Value], positive: list[Atom]) -> dict[Atom, dict[Atom, float]]:
    """For some positive atoms, degrees that make every polynomial homogeneous: 1 for it and 0 for the others."""
    atoms = sorted({atom for p in polynomials for atom in p.atoms})
    if not positive:
        return {}
    place = {atom: k for k, atom in enumerate(atoms)}
    normal = np.zeros((len(atoms), len(atoms)))
    cycles = [Value({((a, a.cycle[0]),): 1, **a.cycle[1].top}) for a in atoms if a.cycle]
    for p in polynomials + [each for each in cycles if place.keys() >= set(each.atoms)]:
        exponents = np.zeros((len(p.top), len(atoms)))
        for r, monomial in enumerate(p.top):
            for atom, n in monomial:
                exponents[r, place[atom]] = float(n)
        differences = exponents[1:] - exponents[:1]
        normal += differences.T @ differences
    sizes, vectors = np.linalg.eigh(normal)
    basis = vectors[:, sizes < 1e-8]
    pivots: list[Atom] = []
    for atom in sorted(positive, key=lambda each: (-normal[place[each], place[each]], each)):
        if basis.size and np.linalg.matrix_rank(basis[[place[a] for a in (*pivots, atom)]], tol=1e-6) > len(pivots):
            pivots.append(atom)
    gradings = basis @ np.linalg.pinv(basis[[place[atom] for atom in pivots]]) if pivots else basis
    return {pivot: dict(zip(atoms, gradings[:, k], strict=True)) for k, pivot in enumerate(pivots)}


def _outer(lefts: list[Coded], rights: list[Coded]) -> Columns:
    """One column for each product of a left and a right polynomial, and one row for each monomial."""

    def flat(polynomials: list[Coded]) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]:
        owners = np.repeat(np.arange(len(polynomials)), [len(p) for p in polynomials])
        codes = np.array([m % 2**64 for p in polynomials for m in p], dtype=np.uint64).view(np.int64)
        return owners, codes, np.array([c for p in polynomials for c in p.values()], dtype=float)

    (left, left_codes, a), (right, right_codes, b) = flat(lefts), flat(rights)
    monomials, rows = np.unique(np.add.outer(left_codes, right_codes).ravel(), return_inverse=True)
    height = max(len(monomials), 1)
    cells, owner = np.unique(np.add.outer(left * len(rights), right).ravel() * height + rows, return_inverse=True)
    entries = np.bincount(owner, np.multiply.outer(a, b).ravel()).astype(float)
    kept = np.abs(entries) > 1e-13
    return Columns(cells[kept] // height, cells[kept] % height, entries[kept], height)
