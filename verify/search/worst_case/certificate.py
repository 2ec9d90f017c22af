"""From the solver's multipliers to a proof: goal = sum of multiplier * constraint + a positive semidefinite rest S.

A loose bound leaves room to round. A tight one does not, but then S vanishes on the worst cases: with those made exact,
that is a set of linear equations, and inside its solutions there is room again.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np
from gmpy2 import lcm, mpq

from verify import terms as t
from verify.kernel.evidence import Fact, Gram, Proof, Summand
from verify.search.worst_case.axes import echelon, exact_axes
from verify.search.worst_case.exact import Number, Vector, combined, difference, fraction, near, on_grid, solve_near
from verify.search.worst_case.forms import Array, Form
from verify.search.worst_case.problem import Problem, smaller_and_larger
from verify.search.worst_case.relaxation import Relaxation, Solution
from verify.search.worst_case.roots import Squares, with_roots, with_values_shown
from verify.search.worst_case.units import Units

# A multiplier counts as positive when it is this many times its partner in the worst case; their product is near 0.
RATIOS = (1e2, 1e5, 1e-1, 1e-4, 1e-6)  # the last are for a worst case that is approached and never attained
TOLERANCES = (1e-6, 1e-8, 1e-4, 1e-2)
FEW_VECTORS = 12
SHORT = 160  # bits of a common denominator
FEW_MULTIPLIERS = 8  # up to here they are short fractions, which people can read


def certificates(relaxation: Relaxation, solution: Solution, units: Units) -> Iterator[Proof]:
    """Candidates for the kernel, the likeliest first."""
    for support, axes, room in _faces(relaxation, solution):
        for tolerance in (room / (4 * len(support) + 1), room * 1e-7):
            multipliers = _multipliers(relaxation, solution, support, axes, tolerance)
            if multipliers is None:
                break
            if _looks_right(relaxation, solution, multipliers):
                yield from filter(None, [_written(relaxation.problem, solution, multipliers, units, axes)])


def _faces(relaxation: Relaxation, solution: Solution) -> Iterator[tuple[list[int], list[Vector], float]]:
    """Guesses of the constraints that are used and of the kernel of S, with how far the others are from zero."""
    optimum, constraints = solution.optimum, solution.constraints
    signed = np.array([not each.equation for each in constraints], dtype=bool)
    multipliers, slacks = optimum.y[:-1], np.zeros(len(constraints))
    slacks[signed] = optimum.x
    if solution.value > 10 * optimum.error:
        yield list(range(len(constraints))), [], float(multipliers[signed].min(initial=solution.value))
        return
    eigenvalues, vectors = np.linalg.eigh(optimum.Z)
    partners = np.einsum("ij,ij->j", vectors, optimum.X @ vectors)
    seen = []
    for ratio in RATIOS:
        used, flat = ~signed | (multipliers > ratio * slacks), eigenvalues < ratio * partners
        room = float(np.concatenate((multipliers[used & signed], eigenvalues[~flat])).min(initial=1))
        columns, _ = echelon(vectors[:, flat])
        for axes in _guesses(relaxation, columns, optimum.Z):
            face = np.flatnonzero(used).tolist(), axes
            if face not in seen:
                seen.append(face)
                yield *face, room


def _guesses(relaxation: Relaxation, columns: Array, rest: Array) -> Iterator[list[Vector]]:
    """Long numbers are often noise, and make the exact work slow, so then the shortest guess goes first."""

    def length(axes: list[Vector]) -> int:
        return int(lcm(*[c.denominator for axis in axes for c in axis.values()]).bit_length())

    sharp = exact_axes(relaxation, columns, 1e-4, rest)
    others = (exact_axes(relaxation, columns, each) for each in TOLERANCES)
    yield from chain([sharp], others) if length(sharp) <= SHORT else sorted([sharp, *others], key=length)


def _multipliers(
    relaxation: Relaxation, solution: Solution, support: list[int], axes: list[Vector], tolerance: float
) -> dict[int, Number] | None:
    """Exact multipliers that cancel the scalar unknowns, and for which S is zero along the axes."""
    problem, sizes, found = relaxation.problem, solution.sizes[support], solution.optimum.y[support]
    # A bound that is loose by less than the solver can see leaves a small multiple of the identity.
    spare = Form(tuple((1 / relaxation.lengths[k] ** 2, {k: 1}, {k: 1}) for k in problem.kept), {})
    forms = [*[solution.constraints[k].form for k in support], spare, problem.goal]
    equations: dict[tuple[int, int], Vector] = defaultdict(dict)
    kept = set(problem.kept)
    for column, form in enumerate(forms):
        for k, c in form.scalars.items():
            equations[-1, k][column] = c
        for a, axis in enumerate(axes):
            for k, c in form.times(axis).items():
                if k in kept:
                    equations[a, k][column] = c
    rounded = near if len(support) <= FEW_MULTIPLIERS else on_grid
    guess = [rounded(value / size, tolerance / size) for value, size in zip(found, sizes, strict=True)]
    freedom = np.maximum(np.abs(found), 1e-9) / sizes
    values = solve_near(list(equations.values()), [*guess, mpq(0), mpq(-1)], [*freedom.tolist(), 1e-200, 0])
    return None if values is None or values[-2] < 0 else dict(zip(support, values, strict=False))


def _looks_right(relaxation: Relaxation, solution: Solution, multipliers: dict[int, Number]) -> bool:
    if any(value < 0 and not solution.constraints[k].equation for k, value in multipliers.items()):
        return False
    scaled: Array = np.zeros(len(solution.sizes))
    scaled[list(multipliers)] = list(map(float, multipliers.values()))
    change = scaled * solution.sizes - solution.optimum.y[:-1]
    rest = solution.optimum.Z + solution.value * np.eye(len(solution.optimum.Z)) - relaxation.A.combined(change)
    return bool(np.linalg.eigvalsh(rest)[0] > -1e-9)


def _written(
    problem: Problem, solution: Solution, multipliers: dict[int, Number], units: Units, axes: list[Vector]
) -> Proof | None:
    small, large = smaller_and_larger(problem.relation)
    unit = combined([(1 + problem.squared, units.of(large - small))])
    used = [(value, solution.constraints[k]) for k, value in multipliers.items() if value]
    summands = [
        Summand(units.monomial(t.term(fraction(value)), difference(unit, units.of(each.unit))), each.factors)
        for value, each in used
        if each.factors is not None
    ]
    rest = Form.sum([(mpq(1, 2), problem.goal), *[(-value / 2, each.form) for value, each in used]])
    squares = _squares(problem, rest, unit, units, axes)
    if problem.evaluation.inexact:
        if (exact := with_roots(problem, summands, squares, units.monomial(t.ONE, unit))) is None:
            return None
        summands = exact
    elif squares:
        summands.append(Summand(squares.weight, (Gram(squares.vectors, squares.matrix),)))
    proof = Proof("combine", (t.ONE, *summands))
    if problem.squared:
        last = Proof("combine", (t.ONE, Summand(t.ONE, (Fact("compare squares", (small, large)),))))
        proof = Proof("have", (t.rel(small**2, "<=", large**2),), (proof, last))
    for rule, argument, side_proofs in problem.preparations()[::-1]:
        proof = Proof(rule, (argument,), (*side_proofs, proof))
    return with_values_shown(problem.claim, proof) if problem.evaluation.inexact else proof


def _squares(problem: Problem, half: Form, unit: Vector, units: Units, axes: list[Vector]) -> Squares | None:
    """The rest, in the basis vectors less the one that can be put at zero.

    Each axis along which it vanishes takes out one more. It is then definite, which roots need and is quicker to check.
    """
    basis, shift = problem.evaluation.basis, problem.translation
    matrix = half.matrix(len(basis))
    pivots: dict[int, Vector] = {}
    for axis in axes if problem.evaluation.inexact or len(problem.kept) > FEW_VECTORS else ():
        if not half.times(axis).keys().isdisjoint(problem.kept):
            continue
        own = [k for k in axis if sum(k in other for other in axes) == 1]
        pivots |= dict.fromkeys(own[:1], axis)
    rows = [k for k in problem.kept if matrix[k][k] and k not in pivots]
    if not rows:
        return None
    first = units.of(basis[rows[0]])

    def scaled(k: int, u: t.Term) -> t.Term:
        return units.monomial(u, difference(first, units.of(basis[k])))

    def moved(k: int) -> t.Term:
        return scaled(k, basis[k] - basis[min(shift)] if k in shift else basis[k])

    def vector(k: int) -> t.Term:
        along = [-fraction(axis[k] / axis[p]) * moved(p) for p, axis in pivots.items() if k in axis]
        return t.Add((moved(k), *along)) if along else moved(k)

    return Squares(
        units.monomial(t.ONE, combined(((1, unit), (-2, first)))),
        tuple(map(vector, rows)),
        tuple(tuple(fraction(matrix[i][j]) for j in rows) for i in rows),
        tuple(scaled(k, basis[k]) for k in rows),
    )
