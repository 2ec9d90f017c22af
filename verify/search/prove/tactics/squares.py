"""Proofs by completing squares: subtract a few rows, and factor the quadratic form that is left.

The rows' multipliers are fixed by what must cancel: every term that is not quadratic and, for a tight bound,
the form at the quadratic function that attains it. Numbers choose the rows; the solution is then made symbolic.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice, permutations

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from verify.kernel.algebra.rational import NOTHING, UNIT, Monomial, Value, add
from verify.kernel.algebra.signs import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE
from verify.kernel.algebra.sums import unused_indices
from verify.kernel.evidence import Fact, Proof, Square, Summand
from verify.kernel.proof.combination import margin
from verify.kernel.proof.rules import Goal
from verify.search.budget import spend
from verify.search.elimination import Elimination
from verify.search.prove import classes, instances
from verify.search.prove.linear.candidates import surveyed
from verify.search.prove.linear.combination import conclude
from verify.search.prove.linear.known_signs import Row, rows_of, unique
from verify.search.prove.linear.parameters import Parameters, evaluated, is_plain, parameters_of, sampled
from verify.search.prove.matrix_products import halves, monomial_value
from verify.search.prove.occurrences import target_of
from verify.search.prove.readable_terms import Writer, times
from verify.search.prove.search import Search, Trail
from verify.terms import ONE, ZERO, Div, Grad, Relation, Sym, Term, rel, walk

Pair = tuple[Value, Value]
Form = dict[Pair | Monomial, Value]  # the coefficient of each inner product, and of each other monomial
MOST_ROWS, MOST_CHOSEN, MOST_VECTORS, SAMPLES, MOST_CANDIDATES, MOST_ORDERS = 14, 4, 9, 24, 4, 24


@dataclass(frozen=True)
class Space:
    """Reads values as quadratic forms in some vectors, each known by its entry at `index`."""

    writer: Writer
    parameters: Parameters
    scalars: bool  # the vectors are numbers
    shapes: dict[Value, Term | int]

    @property
    def index(self) -> Sym:
        return unused_indices(14, ())[-1]

    def form(self, value: Value) -> Form:
        found: Form = {}
        for monomial, c in self.parameters.coefficients(value).items():
            key = self._pair(monomial) or monomial
            found[key] = found.get(key, NOTHING) + c
        return found

    def _pair(self, monomial: Monomial) -> Pair | None:
        atoms = [atom for atom, n in monomial if n in (1, 2) for _ in range(int(n))]
        if len(atoms) != sum(abs(n) for _, n in monomial):
            return None
        pair, length = None, 1
        if len(atoms) == 1 and atoms[0].kind == "sum" and not self.scalars:
            index, pair = halves(self.writer.context, atoms[0], self.index, set(self.shapes))
            length = dict(atoms[0].args[0])[index].term
        elif self.scalars and len(atoms) <= 2 and not any(atom.kind == "value" for atom in atoms):
            one, other, *_ = *[atom.value for atom in atoms], UNIT, UNIT
            pair = one, other
        if pair is None:
            return None
        self.shapes.update(dict.fromkeys(pair, length))
        first, second = sorted(pair, key=lambda each: each.key)
        return first, second

    def coordinates(self, vector: Term) -> dict[Value, Value]:
        entry = self.writer.context.algebra.entry(vector, self.index, ONE)
        return {monomial_value(m): c for m, c in self.parameters.coefficients(entry).items()}

    def vector(self, coordinates: dict[Value, Value]) -> Term:
        general = add(u * c for u, c in coordinates.items())
        length = self.shapes[next(iter(coordinates))]
        return self.writer.array(general, self.index, unused_indices(15, ())[-1], (length, 1))


def by_squares(search: Search, goal: Goal) -> Proof | None:
    context, target, terms = goal.context, target_of(goal), surveyed(goal)
    if margin(goal.prop)[1] == NIL:
        return None
    members = classes.members(context, terms, search.points)
    sources = [
        *instances.hypotheses(context, terms, search.points),
        *[f for m in members for f in classes.sharpest_facts(m)],
    ]
    rows = [row for row in unique(rows_of(context, sources)) if row.needs is None]
    writer = Writer(context, *terms)
    for scalars, parameters in _readings(goal, [target, *[row.value for row in rows]]):
        if any(not parameters.atoms.issuperset(p.atoms) for p in target.bottom):
            continue
        space = Space(writer, parameters, scalars, {})
        usable = [
            row
            for row in rows
            if not parameters.atoms.issuperset(row.value.atoms)
            and all(parameters.atoms.issuperset(p.atoms) for p in row.value.bottom)
        ][:MOST_ROWS]
        forms = [space.form(value) for value in (target, *[-row.value for row in usable])]
        if not 0 < len(space.shapes) <= MOST_VECTORS or set(space.shapes) == {UNIT}:
            continue
        for multipliers in islice(_multipliers(space, forms, usable, members), MOST_CANDIDATES):
            if proof := _completed(search, goal, space, forms, usable, multipliers):
                return proof
    return None


def _readings(goal: Goal, values: list[Value]) -> Iterator[tuple[bool, Parameters]]:
    parameters = parameters_of(goal.context, values, is_plain)
    plain = frozenset(atom for value in values for atom in value.atoms if is_plain(atom))
    if any(atom.kind == "sum" for value in values for atom in value.atoms):
        yield False, Parameters(parameters.atoms | plain, parameters.generators)
    yield True, parameters
    # A square may also be completed in one bounded atom, with the others as parameters.
    for atom in values[0].atoms:
        if max(dict(monomial).get(atom, 0) for monomial in values[0].top) == 2 and len(values[0].atoms) <= 4:
            others = frozenset(values[0].atoms) - {atom}
            yield True, Parameters(others, tuple(g for g in parameters.generators if others.issuperset(g.atoms)))


def _matrix(form: Form, u: Value, v: Value) -> Value:
    found = form.get((u, v)) or form.get((v, u)) or NOTHING
    return found if u == v else found.scaled(mpq(1, 2))


def _solve(space: Space, equations: list[dict[int, Value]]) -> dict[int, dict[int, Value]]:
    return Elimination(lambda c: space.writer.context.ring.power(c, -1), lambda c: not c.top).solve(equations)


def _tight_directions(space: Space, members: list[classes.Member]) -> Iterator[list[dict[Value, Value]]]:
    """For each extreme curvature, the values that the vectors take when the function is that quadratic."""
    yield []
    vectors = list(space.shapes)
    for member in members[:1]:
        for c in [each for each in (member.mu or ZERO, member.L) if each and member.has_gradient]:
            f = member.f
            laws = [space.coordinates(Grad(f, x) - Grad(f, y) - c * (x - y)) for x, y in member.pairs]
            if all(set(law) <= set(vectors) for law in laws):
                solved = _solve(space, [{vectors.index(u): a for u, a in law.items()} for law in laws])
                free = [k for k in range(len(vectors)) if k not in solved]
                yield [
                    {vectors[k]: UNIT} | {vectors[j]: rest[k] for j, rest in solved.items() if k in rest} for k in free
                ]


def _multipliers(
    space: Space, forms: list[Form], rows: list[Row], members: list[classes.Member]
) -> Iterator[dict[int, Value]]:
    samples, size = sampled(space.parameters, SAMPLES)
    vectors = list(space.shapes)
    others = list(
        {key: None for form in forms for key in form if key not in [(u, v) for u in vectors for v in vectors]}
    )
    if not size:
        return

    def numbers(table: list[list[Value]]) -> NDArray[np.float64]:
        return np.array([[evaluated(each, samples, size) for each in line] for line in table]).reshape(
            len(table), len(table[0]) if table else len(forms), size
        )

    matrices = np.array([numbers([[_matrix(form, u, v) for v in vectors] for u in vectors]) for form in forms])
    signed = np.array([False, *[row.signs != NIL for row in rows]])
    for directions in _tight_directions(space, members):
        equations = [[form.get(key, NOTHING) for form in forms] for key in others]
        equations += [
            [add(_matrix(form, u, v) * c for v, c in d.items()) for form in forms] for d in directions for u in vectors
        ]
        equations = [line for line in equations if any(each.top for each in line)]
        table = numbers(equations)
        for count in range(MOST_CHOSEN + 1):
            for chosen in map(list, combinations(range(1, len(forms)), count)):
                if all(_fits(table[..., s], matrices[..., s], chosen, signed) for s in range(size)):
                    solved = _solve(space, [{k: line[k] for k in (0, *chosen)} for line in equations])
                    if 0 not in solved and all(set(solved.get(k, ())) == {0} for k in chosen):
                        yield {0: UNIT} | {k: solved[k][0] for k in chosen}


def _fits(
    table: NDArray[np.float64], matrices: NDArray[np.float64], chosen: list[int], signed: NDArray[np.bool_]
) -> bool:
    spend(2)
    if len(table) < len(chosen) or not np.isfinite(table).all() or not np.isfinite(matrices).all():
        return False
    amounts, _, rank, _ = np.linalg.lstsq(table[:, chosen], -table[:, 0]) if chosen else (np.zeros(0), 0, 0, 0)
    if rank < len(chosen) or np.abs(table[:, chosen] @ amounts + table[:, 0]).sum() > 1e-8 * np.abs(table[:, 0]).sum():
        return False
    if (amounts[signed[chosen]] < 1e-12).any() or (np.abs(amounts) < 1e-12).any():
        return False
    left = matrices[0] + np.tensordot(amounts, matrices[chosen], 1)
    return bool(np.linalg.eigvalsh(left)[0] >= -1e-9 * (np.abs(matrices[0]).max() + np.abs(left).max()))


def _completed(
    search: Search, goal: Goal, space: Space, forms: list[Form], rows: list[Row], multipliers: dict[int, Value]
) -> Proof | None:
    context, writer = goal.context, space.writer
    vectors = list(space.shapes)
    matrix = {
        (u, v): add(_matrix(forms[k], u, v) * c for k, c in multipliers.items()) for u in vectors for v in vectors
    }
    live = sorted([u for u in vectors if matrix[u, u].top], key=lambda u: u == UNIT)
    options = [
        found
        for order in islice(permutations(live), MOST_ORDERS)
        if (found := _factored(space, matrix, order)) is not None
    ]

    def doubts(squares: list[tuple[Value, dict[Value, Value]]]) -> tuple[int, int]:
        values = [each for pivot, root in squares for each in (pivot, *root.values())]
        divisors = {p for each in values for p, n in context.ring.factors(each)[1] if n < 0}
        return sum(bool(context.algebra.table.of(p) & NIL) for p in divisors), sum(len(each.top) for each in values)

    for squares in sorted(options, key=doubts)[:2]:
        summands = [
            (Summand(times(writer.factored(c), rows[k - 1].weight), rows[k - 1].factors), rows[k - 1].signs != NIL)
            for k, c in multipliers.items()
            if k
        ]
        for pivot, root in squares:
            factors = () if set(root) == {UNIT} else (Square(space.vector(root)),)
            summands.append((Summand(writer.factored(pivot), factors), True))
        if proof := _off_the_edges(search, goal, summands):
            return proof
    return None


def _off_the_edges(search: Search, goal: Goal, summands: list[tuple[Summand, bool]]) -> Proof | None:
    """Where a divisor such as L − μ may vanish, that is a case of its own."""
    divisors = [u.denominator for summand, _ in summands for u in walk(summand) if isinstance(u, Div)]
    factors = [p for each in divisors for p, _ in goal.context.ring.factors(goal.context.algebra.value(each))[1]]
    edge = next((p for p in factors if goal.context.algebra.table.of(p) in (NONNEGATIVE, NONPOSITIVE)), None)
    if edge is None:
        return _with_signs(search.easier(by_squares), goal, summands)
    apart = rel(Writer(goal.context).scalar(edge), "!=", 0)

    def case(left: Goal) -> Proof | None:
        return _off_the_edges(search, left, summands) if apart in left.context.hypotheses else search.prove(left)

    return (
        None
        if apart in goal.context.hypotheses
        else search.apply(goal, "cases", Fact("excluded middle", (apart,)), by=case)
    )


def _with_signs(search: Search, goal: Goal, summands: list[tuple[Summand, bool]]) -> Proof | None:
    trail: Trail | None = Trail(goal)
    for summand, needs_sign in summands:
        roots = [each.root for each in summand.factors if isinstance(each, Square)]
        for divisor in [u.denominator for u in walk(summand.weight, *roots) if isinstance(u, Div)]:
            trail = _with_factor_signs(search, trail, divisor)
        op: Relation = ">" if margin(goal.prop)[1] == POSITIVE and not summand.factors else ">="
        if trail and needs_sign:
            trail = _with_factor_signs(search, trail, summand.weight)
            if trail and not trail.context.evident(sign := rel(summand.weight, op, 0)):
                trail = search.have(trail, sign)
    return conclude(search, trail, ONE, [summand for summand, _ in summands])


def _with_factor_signs(search: Search, trail: Trail | None, u: Term) -> Trail | None:
    for p, _ in trail.context.ring.factors(trail.context.algebra.value(u))[1] if trail else ():
        if trail and (signs := trail.context.algebra.table.of(p)) & POSITIVE and signs & NEGATIVE:
            written = Writer(trail.context).scalar(p)
            ops: tuple[Relation, ...] = (">", "<", ">=", "<=")
            trail = next(filter(None, (search.have(trail, rel(written, op, 0)) for op in ops)), trail)
    return trail


def _factored(
    space: Space, matrix: dict[Pair, Value], order: tuple[Value, ...]
) -> list[tuple[Value, dict[Value, Value]]] | None:
    """The form as a sum of pivot * ‖vector‖², by eliminating the vectors in this order."""
    squares = []
    for u in order:
        if (pivot := matrix[u, u]).top:
            spend(3 * sum(len(c.top) for c in matrix.values()))
            inverse = space.writer.context.ring.power(pivot, -1)
            root = {v: UNIT if v == u else matrix[u, v] * inverse for v in order if matrix[u, v].top}
            squares.append((pivot, root))
            matrix = {
                (v, w): c - matrix[u, v] * root[w] if v in root and w in root else c for (v, w), c in matrix.items()
            }
    return None if any(c.top for c in matrix.values()) else squares
