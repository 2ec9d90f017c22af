"""Irrational constants such as e, ln 2 and √2: statements about them are computed, in interval arithmetic."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import floor

from verify.kernel.algebra.rational import Value
from verify.kernel.evidence import Proof, Rejected, Witness
from verify.kernel.exact import reals
from verify.kernel.meaning.point import Point
from verify.kernel.proof.rules import Goal
from verify.search.prove.matrix_products import monomial_value
from verify.search.prove.occurrences import atoms_in
from verify.search.prove.readable_terms import Writer
from verify.search.prove.search import Search
from verify.terms import Prop, rel

GRID = 10**6


def by_computing(search: Search, goal: Goal) -> Proof | None:
    return None if goal.prop.free else search.apply(goal, "compute")


def constant_bounds(writer: Writer, values: list[Value]) -> Iterator[Prop]:
    for atom, n in {each: None for value in values for monomial in value.top for each in monomial}:
        if all(each.kind not in ("symbol", "member") for each in atoms_in(atom)):
            constant = writer.scalar(monomial_value(((atom, n),)))
            with suppress(Rejected):
                near = reals.middle(Point(Witness(()), (), 64).value(constant)[0][0])
                below = int(floor(near * GRID))  # noqa: RUF046
                yield from (rel(constant, ">", Fraction(below, GRID)), rel(constant, "<", Fraction(below + 1, GRID)))
