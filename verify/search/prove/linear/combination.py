"""Prove a relation as a combination of rows: choose the multipliers, prove what the chosen rows need, write it down."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from gmpy2 import mpq

from verify.kernel.algebra.rational import Atom, Monomial, Value, add, over, product
from verify.kernel.algebra.signs import NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs, within
from verify.kernel.evidence import Proof, Rejected, Summand
from verify.kernel.meaning.context import Context
from verify.kernel.proof.combination import margin
from verify.kernel.proof.rules import Goal
from verify.search.budget import spend
from verify.search.prove.linear.known_signs import UNIT_ROW, Row, squares_of, unique
from verify.search.prove.linear.multipliers import Multiplier, Program, Solution, degree_within
from verify.search.prove.linear.parameters import Parameters, cleared, is_elementary, is_plain, parameters_of
from verify.search.prove.matrix_products import monomial_value
from verify.search.prove.occurrences import target_of
from verify.search.prove.readable_terms import Writer, plus, times
from verify.search.prove.search import Search, Trail
from verify.terms import ONE, Prop, Term

SMALL, MEDIUM, LARGE = 250, 2500, 14000  # columns
MOST_PRODUCTS, MOST_RETRIES, FEW_ATOMS = 120, 6, 8
DIVISIONS_A_STEP = 4


def combine(search: Search, goal: Goal, rows: list[Row], columns: int) -> Proof | None:
    writer = Writer(goal.context, goal.prop)
    for _ in range(MOST_RETRIES):
        solution = solution_for(writer, target_of(goal), margin(goal.prop)[1], rows, columns)
        if solution is None:
            return None
        trail: Trail | None = Trail(goal)
        for need in dict.fromkeys(row.needs for row, _ in solution.multipliers if row.needs is not None):
            easier = search.easier()
            trail = easier.have(trail, need) if isinstance(need, Prop) else easier.use(trail, need)
            if trail is None:
                rows = [row for row in rows if row.needs is not need]
                break
        else:
            return _written(search, trail, writer, solution)
    return None


def solution_for(writer: Writer, target: Value, wanted: Signs, rows: list[Row], columns: int) -> Solution | None:
    context, tried = writer.context, set()
    rows = _connected(target, unique(row for row in (UNIT_ROW, *rows) if wanted != NIL or row.signs == NIL))
    values = [target, *[row.value for row in rows]]
    kinds: list[Callable[[Atom], bool]] = [is_plain, is_elementary]
    if columns > SMALL and len({atom for value in values for atom in value.atoms}) <= FEW_ATOMS:
        kinds.append(lambda atom: True)
    for eligible in kinds if rows else ():
        if (parameters := parameters_of(context, values, eligible)) in tried:
            continue
        tried.add(parameters)
        longer = unique([*rows, *_products(writer, target, rows, parameters, wanted)])
        spend(2 * sum(len(row.value.top) for row in longer))
        program = Program(context, target, wanted, [*longer, *_cycles(target, longer, parameters)], parameters)
        sizes = [each for each in (SMALL, MEDIUM, LARGE) if each <= columns]
        for degree in sorted({degree_within(size, len(program.generators), len(program.rows)) for size in sizes}):
            if (solution := program.solve(degree)) is not None:
                return solution
    return None


def _connected(target: Value, rows: list[Row]) -> list[Row]:
    atoms = set(target.atoms)
    for _ in rows if atoms else ():
        if (more := atoms.union(*[row.value.atoms for row in rows if atoms.intersection(row.value.atoms)])) == atoms:
            return [row for row in rows if atoms.issuperset(row.value.atoms)]
        atoms = more
    return rows


def _products(writer: Writer, target: Value, rows: list[Row], parameters: Parameters, wanted: Signs) -> Iterator[Row]:
    """Rows times what the parameters can't supply: the cofactors that make one of their monomials a needed one."""
    context = writer.context
    sign = context.algebra.table.of

    def unknowns(value: Value) -> list[Monomial]:
        return list(dict.fromkeys(parameters.split(each)[1] for each in cleared(context, value)[0].top))

    own = {r: unknowns(row.value) for r, row in enumerate(rows)}
    needed = list(dict.fromkeys([*unknowns(target), *[each for monomials in own.values() for each in monomials]]))
    seen: set[tuple[int, Monomial]] = set()

    def multiples(chosen: list[int], pending: list[Monomial]) -> Iterator[Row]:
        by_atom: dict[Atom | None, list[tuple[int, Monomial]]] = {}
        for r in chosen:
            for part in own[r]:
                if part or len(own[r]) == 1 or rows[r].signs == NIL or len(needed) <= FEW_ATOMS:
                    by_atom.setdefault(part[0][0] if part else None, []).append((r, part))
        for monomial in pending:
            divisors = [each for key in (None, *dict(monomial)) for each in by_atom.get(key, ())]
            spend(len(divisors) // DIVISIONS_A_STEP)
            for r, part in divisors:
                cofactor, row = over(monomial, part), rows[r]
                if not cofactor or (r, cofactor) in seen or any(n < 0 and not a.cycle for a, n in cofactor):
                    continue
                seen.add((r, cofactor))
                value = monomial_value(tuple((a, n % a.cycle[0] if n < 0 and a.cycle else n) for a, n in cofactor))
                if row.signs != NIL and within(sign(value), NONPOSITIVE):
                    value = -value
                if row.signs == NIL or within(sign(value), NONNEGATIVE):
                    longer = row.times(value, writer.scalar(value), sign(value))
                    spend(len(longer.value.top))
                    yield longer
                    if row.signs == NIL and len(pending) < MOST_PRODUCTS:
                        pending += [each for each in unknowns(longer.value) if each not in pending]

    free = [r for r, row in enumerate(rows) if row.independent_of is None]
    yield from multiples([r for r in free if rows[r] is UNIT_ROW], needed)
    yield from islice(multiples([r for r in free if rows[r].signs == NIL], list(needed)), MOST_PRODUCTS)
    yield from islice(multiples([r for r in free if rows[r].signs != NIL], needed), MOST_PRODUCTS)
    if wanted != NIL:
        signed = (NONNEGATIVE, NONPOSITIVE)
        unsigned = [a for a in sorted(parameters.atoms) if not any(within(sign(a.value), each) for each in signed)]
        yield from squares_of(context, map(writer.atom, unsigned))


def _cycles(target: Value, rows: list[Row], parameters: Parameters) -> Iterator[Row]:
    """The equations (√u)² = u, which the kernel applies by itself and the linear program has to be told."""
    values = [target, *[row.value for row in rows]]
    monomials = dict.fromkeys(parameters.split(each)[1] for value in values for each in value.top)
    for atom in sorted(parameters.atoms):
        if atom.cycle and not atom.cycle[1].bottom:
            equation = monomial_value(((atom, atom.cycle[0]),)) - atom.cycle[1]
            for monomial in list(monomials)[:MOST_PRODUCTS]:
                inverse = tuple((a, -n) for a, n in monomial)
                yield Row(Value({over(m, inverse): c for m, c in equation.top.items()}), NIL, cost=0.01)


def _written(search: Search, trail: Trail | None, writer: Writer, solution: Solution) -> Proof | None:
    # A single product is divided out, which leaves the multipliers that a textbook would print.
    lead, factors = solution.scale[0] if len(solution.scale) == 1 else (mpq(1), [])

    def written(multiplier: Multiplier, signs: Signs | None) -> Term:
        return weight_of(writer, [(c / lead, [*own, *[(p, -n) for p, n in factors]]) for c, own in multiplier], signs)

    summands = [
        Summand(times(written(multiplier, None if row.signs == NIL else NONNEGATIVE), row.weight), row.factors)
        for row, multiplier in solution.multipliers
        if row.factors or row.signs != NIL
    ]
    return conclude(search, trail, ONE if len(solution.scale) == 1 else written(solution.scale, POSITIVE), summands)


def conclude(search: Search, trail: Trail | None, scale: Term, summands: list[Summand]) -> Proof | None:
    for part in (scale, *[each.weight for each in summands]):
        trail = search.easier().defined(trail, part)
    return search.finish(trail, lambda goal: search.apply(goal, "combine", scale, *summands))


def value_of(context: Context, multiplier: Multiplier) -> Value:
    return add(product(context.ring.power(p, n) for p, n in factors).scaled(c) for c, factors in multiplier)


def weight_of(writer: Writer, multiplier: Multiplier, signs: Signs | None) -> Term:
    """In factors if its sign is then as evident as it is in the sum of products."""
    context = writer.context
    long = plus([writer.product(c, factors) for c, factors in multiplier])
    with suppress(Rejected):
        short = writer.factored(value_of(context, multiplier))
        if not context.missing(short) and (signs is None or within(context.sign(short), context.sign(long) | POSITIVE)):
            return short
    return long
