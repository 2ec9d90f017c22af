"""The rows offered to the linear program for a goal: first the plain ones, then all that might help."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import Any

from gmpy2 import mpq

from verify.kernel.algebra.rational import UNIT, Value, over
from verify.kernel.algebra.signs import NIL, NONNEGATIVE, POSITIVE, within
from verify.kernel.algebra.sums import unused_indices
from verify.kernel.evidence import Fact, Known, Proof, Rejected, Source
from verify.kernel.meaning.context import Context
from verify.kernel.proof.combination import margin
from verify.kernel.proof.rules import Goal
from verify.kernel.proof.sources import premises_and_conclusion, statement_of
from verify.search.prove import averaged, classes, instances, methods, summed
from verify.search.prove.constants import constant_bounds
from verify.search.prove.linear import classics
from verify.search.prove.linear.combination import LARGE, MEDIUM, SMALL, combine
from verify.search.prove.linear.equations import matrix_rows
from verify.search.prove.linear.known_signs import Row, rows_of, squares_of
from verify.search.prove.linear.parameters import cleared, is_elementary, is_plain
from verify.search.prove.matrix_products import halves, monomial_value, only_links
from verify.search.prove.occurrences import relations, target_of, terms_in
from verify.search.prove.readable_terms import Writer
from verify.search.prove.search import Search
from verify.terms import ONE, At, Every, Expectation, Fold, Norm, Prop, Rel, ShapeError, Term, rel, walk

MOST_HALVES = 7


def from_hypotheses(search: Search, goal: Goal) -> Proof | None:
    def attempt() -> Proof | None:
        terms = terms_in(goal.context, goal.prop)
        rows = [row for row in _hypothesis_rows(search, goal.context, terms) if not _is_doubtful(row)]
        return combine(search, goal, rows + _with_matrices(goal, rows), SMALL)

    return search.once(goal, from_hypotheses, attempt)


def from_classes(search: Search, goal: Goal) -> Proof | None:
    columns = LARGE if search.effort > 2 else MEDIUM

    def attempt() -> Proof | None:
        if margin(goal.prop)[1] == NIL:
            return None
        rows = plain_rows(search, goal.context, surveyed(goal), goal)
        return combine(search, goal, [row for row in rows if not _is_doubtful(row)], columns)

    return search.once(goal, (from_classes, columns), attempt)


def from_classics(search: Search, goal: Goal) -> Proof | None:
    columns = LARGE if search.effort > 2 else MEDIUM

    def attempt() -> Proof | None:
        plain, more = _pools(search, goal)
        sure = [row for row in more if not _is_doubtful(row)]
        return combine(search, goal, [row for row in plain if not _is_doubtful(row)] + sure, columns) if sure else None

    return search.once(goal, (from_classics, columns), attempt)


def from_guesses(search: Search, goal: Goal) -> Proof | None:
    """With rows too that hold only if something else can be proved."""
    plain, more = _pools(search, goal)
    return combine(search, goal, plain + more, MEDIUM) if any(map(_is_doubtful, plain + more)) else None


def from_families(search: Search, goal: Goal) -> Proof | None:
    """For a finite sum of functions."""
    is_in_the_mean = any(isinstance(u, Expectation) and not u.given for u in walk(goal.prop))
    if not summed.families(goal.context) or is_in_the_mean or margin(goal.prop)[1] == NIL:
        return None
    terms = terms_in(goal.context, goal.prop)
    rows = rows_of(goal.context, summed.facts(goal.context, terms))
    if not rows:
        return None
    rows += filter(_is_beyond_parameters, plain_rows(search, goal.context, terms, goal))
    return combine(search.without(from_families), goal, rows + _against_equations(goal.context, goal, rows), LARGE)


def _is_beyond_parameters(row: Row) -> bool:
    """The ranges of steps and indices would only make the multipliers many."""
    return not all(map(is_plain, row.value.atoms))


def _against_equations(context: Context, goal: Goal | None, rows: list[Row]) -> list[Row]:
    """For rows that are still to be proved too: a sum of gradients that is zero meets them in an inner product."""
    values = [*([target_of(goal)] if goal else []), *[row.value for row in rows]]
    return matrix_rows(Writer(context, *[goal.prop] if goal else []), values, widen=False)


def from_stated_means(search: Search, goal: Goal) -> Proof | None:
    """Once a step is known in the mean, a rate is about numbers."""
    rows = _hypothesis_rows(search, goal.context, terms_in(goal.context, goal.prop))
    return combine(search, goal, [row for row in rows if not _is_doubtful(row)], SMALL)


def from_means(search: Search, goal: Goal) -> Proof | None:
    """For a step of a stochastic method, in the mean or given the iterate."""
    context = goal.context
    conditions = dict.fromkeys(u.given for u in walk(goal.prop) if isinstance(u, Expectation))
    if len(conditions) != 1 or margin(goal.prop)[1] == NIL:
        return None
    terms = terms_in(context, goal.prop, *[each for each in relations(context) if not each.is_random])
    rows = mean_rows(search, context, terms, goal, *conditions)
    return combine(search.without(from_means), goal, rows, LARGE)


def mean_rows(
    search: Search, context: Context, terms: list[Term], goal: Goal | None, given: tuple[Any, ...] = ()
) -> list[Row]:
    rows = rows_of(context, averaged.facts(context, terms, given))
    stated = filter(_is_beyond_parameters, _hypothesis_rows(search, context, terms))
    rows += [row for row in stated if given or not row.value.term.is_random]
    return rows + _against_equations(context, goal, rows)


def _pools(search: Search, goal: Goal) -> tuple[list[Row], list[Row]]:
    terms = surveyed(goal)
    rows = plain_rows(search, goal.context, terms, goal)
    return rows, further_rows(search, goal.context, terms, goal, rows)


def _is_doubtful(row: Row) -> bool:
    return row.needs is not None and row.signs != NIL


def _is_absorbed(context: Context, equation: Rel) -> bool:
    difference = equation.left - equation.right
    return not context.algebra.entry(difference, *context.algebra.probes(difference)[:2]).top


def surveyed(goal: Goal) -> list[Term]:
    return terms_in(goal.context, goal.prop, *relations(goal.context))


def _hypothesis_rows(search: Search, context: Context, terms: list[Term]) -> list[Row]:
    rows = rows_of(context, instances.hypotheses(context, terms, search.points))
    writer = Writer(context, *terms)
    return rows + [longer for row in rows for longer in _without_roots(writer, row)]


def _with_matrices(goal: Goal | None, rows: list[Row]) -> list[Row]:
    if goal is None:
        return []
    values = [target_of(goal), *[row.value for row in rows if not _is_doubtful(row)]]
    return matrix_rows(Writer(goal.context, goal.prop), values, widen=False)


def plain_rows(search: Search, context: Context, terms: list[Term], goal: Goal | None) -> list[Row]:
    rows = _hypothesis_rows(search, context, terms)
    if goal is None or margin(goal.prop)[1] != NIL:
        roots = [each.operand for each in terms if isinstance(each, Norm)]
        terms = methods.with_their_points(context, terms)
        rows += rows_of(context, methods.facts(context, terms, search.points))
        roots += methods.differences(context, terms, search.points)
        members = classes.members(context, terms, search.points)
        for member in members:
            rows += rows_of(context, [*classes.textbook_facts(member), *classes.curvatures(member, terms)])
            rows += [replace(row, cost=1.5 * row.cost) for row in rows_of(context, classes.sharpest_facts(member))]
            roots += classes.differences(member)
        if goal is not None and not members:
            roots += _vectors_squared(Writer(context, goal.prop), target_of(goal))
            roots += [u - v for u, v in combinations(roots[:4], 2) if u.shape == v.shape]
        rows += squares_of(context, roots)
    return rows + _with_matrices(goal, rows)


def _vectors_squared(writer: Writer, target: Value) -> Iterator[Term]:
    """Xv, where the target has vᵀXᵀXv."""
    for atom in target.atoms:
        if atom.kind == "sum" and len(atom.args[0]) > 1 and all(only_links(atom.args[1], k) for k, _ in atom.args[0]):
            i, j = unused_indices(2, dict(atom.args[0]))
            index, pair = halves(writer.context, atom, i, set())
            if pair and pair[0] == pair[1]:
                yield writer.array(pair[0], i, j, (dict(atom.args[0])[index].term, 1))


def further_rows(search: Search, context: Context, terms: list[Term], goal: Goal | None, known: list[Row]) -> list[Row]:
    writer, wanted = Writer(context, *terms), NONNEGATIVE if goal is None else margin(goal.prop)[1]
    values = [*([target_of(goal)] if goal else []), *[row.value for row in known if isinstance(row.factors[0], Known)]]
    has_equations = (
        any(each.op == "=" and not _is_absorbed(context, each) for each in relations(context)) or wanted == NIL
    )
    rows = rows_of(context, classics.congruences(context, terms)) if has_equations else []
    rows += rows_of(context, _summed(search, context, terms))
    rows += rows_of(context, classics.geometric_sums(context, terms))
    if wanted == NIL:
        return rows + matrix_rows(writer, values, widen=True)
    tangents = rows_of(context, classics.tangents(context, terms))
    lengths = squares_of(context, [u.operand for u in terms if isinstance(u, Norm) and not u.operand.is_scalar][:4])
    rows += tangents + [
        replace(row, value=row.value * square.value, factors=row.factors + square.factors)
        for row in tangents[:6]
        for square in lengths
        if all(map(is_elementary, row.value.atoms))
    ]
    roots = [
        writer.atom(atom) ** Fraction(1, 2)
        for value in values[:1]
        for atom in value.atoms
        if atom.kind == "root" and is_plain(atom)
    ]
    rows += squares_of(context, [u - v for u, v in combinations([*roots[:3], ONE], 2)])
    rows += rows_of(context, classics.monotone(context, terms, "<" if wanted == POSITIVE else "<="))
    rows += rows_of(context, classics.extremes(context, terms))
    members = classes.members(context, terms, search.points)
    for member in members:
        rows += rows_of(context, classes.chords(context, member))
    if any(atom.kind in ("root", "abs") for value in values for atom in value.atoms):
        rows += rows_of(context, _lengths(context, terms, members))
    rows += rows_of(context, _inner_products(writer, values))
    rows += rows_of(context, constant_bounds(writer, values))
    if goal is None:
        return rows
    # A linear goal may follow from a quadratic hypothesis.
    return rows + next(filter(None, (_binomials(writer, value) for value in values[:6])), [])


def _lengths(context: Context, terms: list[Term], members: list[classes.Member]) -> Iterator[Source | Prop]:
    yield from (fact for member in members for fact in classes.length_facts(member))
    yield from classics.lengths(context, terms, [v for member in members for v in classes.vectors(member)])


def _summed(search: Search, context: Context, terms: list[Term]) -> Iterator[Source]:
    """What holds at each index of a sum, summed: Jensen's and Gibbs's inequalities come about this way."""
    ranges = {(each.first, each.last): each for each in terms if isinstance(each, Fold) and each.op != "prod"}
    for (first, last), sample in list(ranges.items())[:3]:
        inside, k = context.enter(sample, *terms)
        folds = [each for each in terms if isinstance(each, Fold) and (each.first, each.last) == (first, last)]
        inner = [each for each in terms_in(inside, *[fold.at(k) for fold in folds]) if k in each.free]
        both = [*inner, *terms]
        sources: list[Source] = [*instances.hypotheses(inside, [k, *inner], ()), *classics.tangents(inside, both)]
        sources += [Fact("one term", (fold, k)) for fold in folds if fold.op in ("min", "max")]
        for member in classes.members(inside, both):
            sources += classes.textbook_facts(member)
        found: list[Prop] = [
            rel(Norm(fold.at(k) - fold / (last - first + 1)) ** 2, ">=", 0) for fold in folds if fold.op == "sum"
        ]
        for source in sources:
            with suppress(Rejected, ShapeError):
                found.append(premises_and_conclusion(statement_of(source, {}))[1])
        weights = [u for u in inner if isinstance(u, At) and u.is_scalar and within(inside.sign(u), NONNEGATIVE)]
        for relation in dict.fromkeys(found):
            if isinstance(relation, Rel) and relation.left.is_scalar and relation.op != "!=" and k in relation.free:
                weak = relation.replace(op={"<": "<=", ">": ">="}.get(relation.op, relation.op))
                for each in (relation, *[weak.replace(left=w * weak.left, right=w * weak.right) for w in weights[:3]]):
                    yield Fact("termwise", (Every(k, first, last, each),))


def _without_roots(writer: Writer, row: Row) -> Iterator[Row]:
    """From ‖u‖ ≤ R, the product with ‖u‖ + R: a row in ‖u‖²."""
    for root in [atom for atom in row.value.atoms if atom.kind in ("root", "abs")][:2]:
        turned = Value({m: -c if root in dict(m) else c for m, c in row.value.top.items()}, row.value.bottom)
        for conjugate in (turned, -turned):
            signs = writer.context.algebra.table.of(conjugate)
            if row.signs == NIL or within(signs, NONNEGATIVE):
                yield row.times(conjugate, writer.scalar(conjugate), signs)
                break


def _inner_products(writer: Writer, values: list[Value]) -> Iterator[Source]:
    """Cauchy-Schwarz for each sum that is multiplied by itself or stands beside a root."""
    context = writer.context
    has_roots = any(atom.kind == "root" for value in values for atom in value.atoms)
    powers = {(atom, n > 1) for value in values for m in value.top for atom, n in m if atom.kind == "sum"}
    for atom in sorted({atom for atom, squared in powers if squared or has_roots})[:MOST_HALVES]:
        i, j = unused_indices(2, {k for k, _ in atom.args[0]})
        index, pair = halves(context, atom, i, set())
        shape = (dict(atom.args[0])[index].term, 1)
        with suppress(ShapeError):
            entries = pair or (context.algebra.renamed(atom.args[1], {index: i}), UNIT)
            if pair or len(atom.args[0]) == 1:
                u, v = (writer.array(each, i, j, shape) for each in entries)
                yield Fact("cauchy schwarz squared", (u, v))
                yield from (Fact("cauchy schwarz", (u, w)) for w in (v, -v) if has_roots)


def _binomials(writer: Writer, target: Value) -> list[Row]:
    """Squares of two monomials each, for a polynomial in a few scalars."""
    polynomial = cleared(writer.context, target)[0]
    if not polynomial.top or len(polynomial.atoms) > 4 or max(sum(n for _, n in m) for m in polynomial.top) < 2:
        return []
    even = [m for m in polynomial.top if all(n % 2 == 0 or a.kind == "exp" for a, n in m)]
    roots = [tuple((a, mpq(n) / 2) for a, n in m) for m in even]
    simple = [((a, min(n for m in polynomial.top for b, n in m if b == a)),) for a in polynomial.atoms]
    lower = [over(m, ((a, 1),)) for m in roots for a, n in m if n >= 1]
    basis = [
        monomial_value(m)
        for m in list(dict.fromkeys([*roots, (), *[((a, 1),) for a in polynomial.atoms], *simple, *lower]))[
            :MOST_HALVES
        ]
    ]
    ratios = [side * c for c in (mpq(1), mpq(2), mpq(1, 2)) for side in (1, -1)]
    return squares_of(
        writer.context, [writer.scalar(u - v.scaled(c)) for u, v in combinations(basis, 2) for c in ratios]
    )
