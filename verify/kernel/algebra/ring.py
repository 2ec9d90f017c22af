"""The atoms of one proof, and the operations that need factors: FLINT finds those."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import lcm
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx
from gmpy2 import mpq

from verify.kernel.algebra.rational import (
    Atom,
    Monomial,
    Polynomial,
    Rational,
    Value,
    constant,
    content,
    indices_in,
    product,
)
from verify.kernel.evidence import Rejected
from verify.terms import Node, Sym, Term

# Past these sizes a polynomial is left whole, which can lose a proof and never makes one.
MOST_TERMS, MOST_ATOMS, MOST_DEGREE = 120, 12, 40
MOST_REPEATS, MOST_NESTED = 2, 60


class Ring:
    def __init__(self) -> None:
        self._atoms: dict[tuple[Any, ...], Atom] = {}
        self.sums: dict[tuple[Any, ...], dict[Monomial, Atom]] = {}  # by their ranges and bodies, for `sums`
        self._factors: dict[Value, list[tuple[Value, int]]] = {}
        self.meter: Callable[[int], None] = lambda monomials: None  # told of the work done, so that a search can stop
        self._in_hand: list[Node] = []

    @contextmanager
    def working_on(self, node: Node) -> Iterator[None]:
        """For work that may lead back to itself in a new context or at a new argument, where no cache would see it."""
        if self._in_hand.count(node) >= MOST_REPEATS:
            raise Rejected("a term leads back to itself")
        if len(self._in_hand) >= MOST_NESTED:  # a rejection would be passed over, and the next branch tried
            raise RecursionError("terms lead on to one another too far")
        self._in_hand.append(node)
        try:
            yield
        finally:
            self._in_hand.pop()

    def atom(
        self,
        kind: str,
        args: tuple[Any, ...],
        build: Callable[[], Term],
        binds: Iterable[Sym] = (),
        cycle: tuple[int, Value] | None = None,
        sign: Callable[[Callable[[Value], int]], int] | None = None,
    ) -> Atom:
        """The one atom of this kind and arguments. Its term and its sign must come from the arguments alone."""
        atom = self._atoms.get((kind, args))
        if atom is None:
            atom = self._atoms[kind, args] = Atom(len(self._atoms) + 1)
            atom.kind, atom.args, atom.build, atom.cycle, atom.sign = kind, args, build, cycle, sign
            atom.indices = indices_in(args).difference(binds)
        return atom

    def factors(self, value: Value) -> tuple[Rational, list[tuple[Value, Rational]]]:
        """A number and powers of atoms and monic polynomials, whose product is the value."""
        if not value.top:
            return mpq(0), []
        common, rest = content(value.top)
        lead = rest[max(rest)]
        found: list[tuple[Value, Rational]] = [(atom.value, n) for atom, n in common]
        if len(rest) > 1:
            whole = Value(rest).scaled(1 / lead)
            if whole not in self._factors:
                self._factors[whole] = _factorise(whole)
            found += self._factors[whole]
        return lead, found + [(p, -n) for p, n in value.bottom.items()]

    def power(self, value: Value, n: Rational) -> Value:
        """Any integer power; a fractional one only of an exp or root atom."""
        if n >= 0 and n == int(n) and not ((atom := atom_of(value)) and atom.cycle):
            return value ** int(n)
        if (atom := atom_of(value)) is not None:
            period, repeated = atom.cycle or (1, value)
            turns = int(n // period) if atom.cycle else 0
            rest = n - turns * period
            return (Value({((atom, rest),): mpq(1)}) if rest else constant(1)) * self.power(repeated, turns)
        lead, factors = self.factors(value)
        if not lead:
            raise Rejected("a division by zero")
        powers = [
            self.power(p, k * n) if atom_of(p) is not None or k * n > 0 else Value({(): mpq(1)}, {p: int(-k * n)})
            for p, k in factors
        ]
        return product([constant(1 / lead) ** int(-n), *powers])


def atom_of(value: Value) -> Atom | None:
    """The atom that the value is, if it is one."""
    if len(value.top) == 1 and not value.bottom:
        ((monomial, c),) = value.top.items()
        if c == 1 and len(monomial) == 1 and monomial[0][1] == 1:
            return monomial[0][0]
    return None


def _factorise(whole: Value) -> list[tuple[Value, int]]:
    atoms, rows = whole.atoms[::-1], [dict(monomial) for monomial in whole.top]
    if len(rows) > MOST_TERMS or len(atoms) > MOST_ATOMS:
        return [(whole, 1)]
    scales = [lcm(*[int(row.get(atom, 0).denominator) for row in rows]) for atom in atoms]
    exponents = [tuple(int(row.get(a, 0) * scale) for a, scale in zip(atoms, scales, strict=True)) for row in rows]
    # With no common atom, a*x + b is irreducible when a or b is a single term.
    linear = any(max(column) == 1 and sum(column) in (1, len(rows) - 1) for column in zip(*exponents, strict=True))
    if linear or max(map(sum, exponents)) > MOST_DEGREE:
        return [(whole, 1)]
    coefficients = [fmpq(int(c.numerator), int(c.denominator)) for c in whole.top.values()]
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    found = []
    for factor, multiplicity in ring.from_dict(dict(zip(exponents, coefficients, strict=True))).factor()[1]:
        top: Polynomial = {}
        for powers, c in factor.terms():
            monomial = tuple((a, mpq(int(n), scale)) for a, n, scale in zip(atoms, powers, scales, strict=True) if n)
            top[monomial] = mpq(int(c.p), int(c.q))
        found.append((Value(top).scaled(1 / top[max(top)]), int(multiplicity)))
    return sorted(found, key=lambda each: (len(each[0].top), each[1], each[0].key))
