"""A certificate for a method with roots in its coefficients, from one that was found with the roots rounded.

The multipliers stay rational. The rest is then a quadratic form with irrational coefficients, very near a definite
rational one. The difference is written as small squares, whose weights the kernel shows to be positive by enclosure.
"""

from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from math import sqrt
from typing import NamedTuple

from verify import terms as t
from verify.kernel.algebra.rational import Monomial, Polynomial, Value, add, constant, product
from verify.kernel.evidence import Gram, Known, Proof, Rejected, Square, Summand
from verify.kernel.meaning.context import Context
from verify.kernel.proof.combination import margin
from verify.kernel.proof.rules import apply_rule, first_goal
from verify.kernel.proof.sources import premises_and_conclusion, statement_of
from verify.search.budget import spend
from verify.search.worst_case.exact import fraction, on_grid
from verify.search.worst_case.problem import Problem, smaller_and_larger

SHARE = 1e-10  # of the diagonal: far above the rounding, and far below any room that the solver can see


class Squares(NamedTuple):
    """weight * sum of matrix[i][j] <vectors[i], vectors[j]>. Of the vectors, only the i-th has the term leads[i]."""

    weight: t.Term
    vectors: tuple[t.Term, ...]
    matrix: tuple[tuple[Fraction, ...], ...]
    leads: tuple[t.Term, ...]


def with_roots(
    problem: Problem, summands: list[Summand], squares: Squares | None, unit: t.Term
) -> list[Summand] | None:
    """All the summands of the proof. `unit` is the product of scales that a bare number is multiplied by."""
    with suppress(Rejected):
        context, used = _context(problem), [each for each in summands if each.factors]
        small, large = (side**2 if problem.squared else side for side in smaller_and_larger(problem.relation))
        rest = _Coefficients(add([context.algebra.value(large - small), *[-_value(context, each) for each in used]]))
        if (spare := rest.of(context.algebra.value(unit))).top:
            used.append(Summand(unit, (_not_negative(spare),)))
        return used + (_as_squares(context, rest, squares) if squares else [])
    return None


def with_values_shown(claim: t.Claim, proof: Proof) -> Proof:
    """That a root or a quotient of roots has a value may take an enclosure."""
    if not isinstance(whole := first_goal(claim).prop, t.And):
        return proof
    return Proof("split", (), (*[Proof("evident" if each.free else "compute") for each in whole.parts[:-1]], proof))


def _context(problem: Problem) -> Context:
    goal = first_goal(problem.claim)
    if isinstance(goal.prop, t.And):
        goal = apply_rule(goal, "split", (), {})[-1]
    for rule, argument, _ in problem.preparations():
        goal = apply_rule(goal, rule, (argument,), {})[-1]
    return goal.context


def _value(context: Context, summand: Summand) -> Value:
    stated = [premises_and_conclusion(statement_of(each, {}))[1] for each in summand.factors]  # type: ignore[arg-type]
    value = product(map(context.algebra.value, [summand.weight, *[margin(each)[0] for each in stated]]))
    spend(5 * len(value.top))
    return value


class _Coefficients:
    """A value as a polynomial in its variables, with irrational numbers for coefficients."""

    def __init__(self, value: Value) -> None:
        self.bottom = value.bottom
        self.groups: dict[Monomial, Polynomial] = {}
        for monomial, c in value.top.items():
            variable = tuple(each for each in monomial if each[0].term.free)
            self.groups.setdefault(variable, {})[tuple(each for each in monomial if each not in variable)] = c

    def of(self, part: Value) -> Value:
        if len(part.top) != 1 or part.bottom:
            raise Rejected("a basis vector is not an unknown to the kernel")
        ((monomial, c),) = part.top.items()
        return Value(self.groups.get(monomial, {}), self.bottom).scaled(1 / c)


def _not_negative(number: Value) -> Known:
    written = Value(number.top).term
    for factor, n in number.bottom.items():  # one at a time, so that the kernel finds the same factors
        for _ in range(n):
            written /= factor.term
    return Known(t.rel(written, ">=", 0))


def _as_squares(context: Context, rest: _Coefficients, squares: Squares) -> list[Summand]:
    weight, vectors, rounded, leads = squares
    matrix = [list(row) for row in rounded]

    def error(i: int, j: int) -> Value:
        spend(50)
        exact = rest.of(context.algebra.value(weight * t.inner(leads[i], leads[j])))
        return (exact if i == j else exact * constant(0.5)) - constant(rounded[i][j])

    def allowance(i: int, j: int) -> Fraction:
        size = SHARE * sqrt(abs(rounded[i][i] * rounded[j][j]))
        return fraction(on_grid(size, size / 2))

    diagonal, summands = [error(i, i) for i in range(len(vectors))], []
    for i, j in combinations(range(len(vectors)), 2):
        if (off := error(i, j)).top:
            room = allowance(i, j)
            summands.append(Summand(weight, (_not_negative(off + constant(room)), Square(vectors[i] + vectors[j]))))
            for a, b in ((i, j), (j, i)):
                diagonal[a] -= off
                matrix[a][b] -= room
                matrix[a][a] -= room
    for i, left in enumerate(diagonal):
        room = allowance(i, i)
        matrix[i][i] -= room
        summands.append(Summand(weight, (_not_negative(left + constant(room)), Square(vectors[i]))))
    return [*summands, Summand(weight, (Gram(vectors, tuple(map(tuple, matrix))),))]
