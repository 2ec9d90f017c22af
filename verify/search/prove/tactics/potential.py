"""The search for a potential V with V(t+1) <= ρ V(t), from which a bound follows as V(t) <= ρ^t V(0).

V is an unknown combination of gaps, distances and sums. One linear program asks for both certificates at once:
the step's terms carry a marker, so that they cancel among themselves.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from verify.kernel.algebra.rational import UNIT, Monomial, Rational, Value, fraction
from verify.kernel.algebra.signs import NIL, NONNEGATIVE
from verify.kernel.evidence import Known, Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.rules import Goal
from verify.search.elimination import Elimination
from verify.search.prove import classes
from verify.search.prove.averaged import is_a_random_run
from verify.search.prove.linear.candidates import further_rows, mean_rows, plain_rows
from verify.search.prove.linear.combination import LARGE, solution_for, value_of
from verify.search.prove.linear.known_signs import Row
from verify.search.prove.occurrences import target_of, terms_in
from verify.search.prove.readable_terms import Writer, plus, times
from verify.search.prove.search import Search
from verify.terms import (
    ONE,
    TRUE,
    ZERO,
    At,
    Expectation,
    Family,
    Fold,
    Func,
    Grad,
    LinearMinimiser,
    NearestSubgradient,
    Norm,
    Pow,
    Prop,
    Recurrence,
    Sym,
    Term,
    fresh,
    rel,
    substitute,
    term,
    walk,
)


def potentials(search: Search, goal: Goal, s: Sym, start: int) -> Iterator[tuple[Prop, int]]:
    """Statements about s that give the goal when they are taken at s + shift."""
    context, prop = goal
    terms = terms_in(context, prop)
    offsets = [context.algebra.value(u.index - s).number for u in walk(prop) if isinstance(u, At) and s in u.free]
    offsets += [context.algebra.value(u.last + 1 - s).number for u in terms if isinstance(u, Fold) and s in u.free]
    for shift in list(dict.fromkeys(int(each) for each in offsets if each is not None and each >= 0))[:2]:
        for ratio in _ratios(context, terms, s):
            with suppress(Rejected):
                if (potential := _potential(search, goal, s, shift, ratio)) is not None:
                    first = substitute(potential, {s: ZERO})
                    yield rel(potential, "<=", first if ratio is ONE else ratio**s * first), shift


def _ratios(context: Context, terms: list[Term], s: Sym) -> list[Term]:
    writer = Writer(context, *terms)
    found = []
    for u in terms:
        if isinstance(u, Pow | Func) and s in u.free and (exponent := u.exponent if isinstance(u, Pow) else u.operand):
            growth = context.algebra.value(substitute(exponent, {s: s + 1}) - exponent)
            if isinstance(u, Pow) and s not in u.base.free and growth.number:
                found.append(u.base if growth == UNIT else u.base ** fraction(growth.number))
            elif isinstance(u, Func) and u.name == "exp" and s not in (step := writer.scalar(growth)).free:
                found.append(Func("exp", step))
    return list(dict.fromkeys(found))[:2] or [ONE]


def _potential(search: Search, goal: Goal, s: Sym, shift: int, ratio: Term) -> Term | None:
    context, algebra = goal.context, goal.context.algebra
    parts = list(dict.fromkeys(_parts(goal, s, shift, geometric=ratio is not ONE)))
    in_the_mean = is_a_random_run(context)
    parts = [_in_the_mean(part) for part in parts] if in_the_mean else parts
    marker = algebra.value(Norm(fresh(Sym("m", (Sym("m", kind="count"), 1)), goal.prop)) ** 2)
    now = s + shift if shift else s
    owners: dict[object, Term] = {}
    rows, later, ends = [], [], []
    for part in parts:
        first, last, following = (substitute(part, {s: each}) for each in (ZERO, now, s + 1))
        value = algebra.value(ratio**now * first - last) - marker * algebra.value(ratio * part - following)
        if not any(s in p.term.free for p in value.bottom):
            name = Known(rel(part, "=", part))
            rows.append(Row(value, NIL, (name,), independent_of=algebra.value(s).atoms[0]))
            owners[name] = part
            later += [part, following]
            ends += [last] * (part in parts[:2])
    step, whole = terms_in(context, *later), terms_in(context, goal.prop, *ends)
    offered = mean_rows if in_the_mean else plain_rows
    step_rows, end_rows = offered(search, context, step, None), offered(search, context, whole, goal)
    if not in_the_mean and any(isinstance(u, Fold | Func) for u in walk(goal.prop)):
        end_rows += further_rows(search, context, whole, goal, end_rows)
    if isinstance(ratio, Func):
        step_rows += further_rows(search, context, [ratio, *step], None, [])
    step_rows += [Row(UNIT, NONNEGATIVE, (Known(TRUE),))]
    rows += [replace(row, value=row.value * marker) for row in step_rows] + end_rows
    writer = Writer(context, goal.prop)
    solution = solution_for(writer, target_of(goal), NONNEGATIVE, rows, LARGE)
    chosen = []
    for row, multiplier in solution.multipliers if solution else ():
        if row.independent_of is not None:
            # What depends on s here only cleared the denominators of ρ^s, and is the same for every part.
            steady = [(c, [each for each in factors if s not in each[0].term.free]) for c, factors in multiplier]
            chosen.append(times(writer.factored(value_of(context, steady)), owners[row.factors[0]]))
    return plus(chosen) if chosen else None


def _in_the_mean(part: Term) -> Term:
    if isinstance(part, Fold):
        return part.replace(body=_in_the_mean(part.body))
    return Expectation(part) if part.is_random else part


def _parts(goal: Goal, s: Sym, shift: int, geometric: bool) -> Iterator[Term]:
    context = goal.context
    terms = terms_in(context, goal.prop, *[f[s + 1] for f in _sequences(context, goal.prop)])
    sequences = _sequences(context, *terms)
    powers = [ONE] if geometric else [ONE, s, s**2][: 2 + (len(sequences) > 1 or _has_square(goal, s))]
    members = classes.members(context, terms)
    summed = {g for each in members if each.best and each.f.name == "" for g in each.f.free}  # measured as their sum
    for member in [each for each in members if each.f not in summed]:
        f, best = member.f, member.best
        own = [each for each in sequences if each.size == f.domain and not _is_chosen(context, each)]
        for x in [each for each in own if each in goal.prop.free]:
            yield _measures(member, x[s])[0]
            yield from [Norm(x[s] - best) ** 2] if best else []
            yield from (times(power, each) for power in powers for each in _measures(member, x[s]))
        yield from (Norm(z - best) ** 2 for z in _drifting(context, own, s) if best)
        for fold in [u for u in terms_in(context, goal.prop) if isinstance(u, Fold) and s in u.last.free]:
            points = [u for u in walk(fold.body) if isinstance(u, At) and u.family in own and fold.index in u.free]
            bodies = [fold.body] * fold.body.is_scalar + [each for x in points for each in _measures(member, x)]
            last = context.algebra.value(fold.last - shift).term
            yield from (Fold("sum", fold.index, fold.first, last, body) for body in bodies if s not in body.free)
    yield from [] if geometric else [s]


def _is_chosen(context: Context, sequence: Family) -> bool:
    rule = context.algebra.recurrences[sequence]
    return isinstance(rule.body, NearestSubgradient | LinearMinimiser)


def _measures(member: classes.Member, x: Term) -> list[Term]:
    f = member.f
    gap = f(x) - f(member.best) if member.best else f(x)
    return [gap, *[Norm(Grad(f, x)) ** 2] * member.has_gradient]


def _has_square(goal: Goal, s: Sym) -> bool:
    (atom,) = goal.context.algebra.value(s).atoms
    target = target_of(goal)
    return any(dict(monomial).get(atom, 0) > 1 for p in (target, *target.bottom) for monomial in p.top)


def _sequences(context: Context, *roots: Term | Prop) -> list[Family]:
    rules = [each for each in context.hypotheses if isinstance(each, Recurrence)]
    mentioned = {each for root in roots for each in root.free}
    return [rule.sequence for rule in rules if rule.sequence in mentioned]


def _drifting(context: Context, sequences: list[Family], s: Sym) -> Iterator[Term]:
    """Points x + (p + q s)(y − x) that move only along gradients: the z of Nesterov's proof."""
    algebra = context.algebra
    for x, y in combinations(sequences, 2):
        i, j, _ = algebra.probes(x[s])
        pieces = [x[s], y[s] - x[s], s * (y[s] - x[s])]
        moves = [algebra.entry(substitute(piece, {s: s + 1}) - piece, i, j) for piece in pieces]
        common = Value(UNIT.top)
        for p, n in {p: n for move in moves for p, n in move.bottom.items()}.items():
            common *= p**n
        equations: dict[Monomial, dict[int, Rational]] = {}
        for k, move in enumerate(moves):
            for monomial, c in (move * common).top.items():
                if not any("grad" in (atom.kind, getattr(atom.args[0], "kind", "")) for atom, _ in monomial):
                    equations.setdefault(monomial, {})[k] = c
        solved = Elimination().solve(equations.values())
        if 0 not in solved:
            base, slope = (term(fraction(solved.get(k, {}).get(0, 0))) for k in (1, 2))
            yield x[s] + algebra.value(base + slope * s).term * (y[s] - x[s])
