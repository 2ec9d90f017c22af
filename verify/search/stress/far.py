"""Points that sampling can't reach: huge, tiny, or in a narrow range. No float is asked about them.

One variable moves away from a plain point, to the roots of the relations on it and past the constants of the formula.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from verify import terms as t
from verify.kernel.algebra.rational import fraction
from verify.kernel.evidence import Rejected, Witness
from verify.kernel.meaning.context import Context, gap
from verify.kernel.proof.models import needs_a_model
from verify.kernel.theory import opened
from verify.search.budget import spend
from verify.search.stress.confirm import attempt
from verify.search.stress.construct import Constructor
from verify.search.stress.exact import INDEX, geometric, witnesses
from verify.search.stress.inputs import Layout
from verify.search.stress.numeric import LONGEST
from verify.search.stress.problem import LEAST, Problem, Structure
from verify.search.stress.refine import ugliness
from verify.search.stress.tidy import tidy

Values: TypeAlias = dict[Any, t.Term]  # of symbols and members
MOST_LINES, MOST_CONSTANTS, MOST_MEMBERS = 8, 4, 4
ORDINARY = 20  # sampling covers the numbers up to this size, and down to its inverse
HUGE = t.term(10) ** 400  # past every float


def far_point(claim: t.Claim, check: Callable[[t.Claim, Witness], object]) -> Witness | None:
    """A point that `check` accepts. It raises `Rejected` at the others."""
    if needs_a_model(claim):
        return None
    problem = Problem(opened(claim))
    marks = _marks(problem.claim)
    for start in _starts(problem):
        for values in _points(problem, dict(start.values), marks):
            if _is_within_reach(problem, values):
                with suppress(Rejected):
                    check(claim, point := start.replace(values=tuple(values.items())))
                    return point
    return None


def _points(problem: Problem, start: Values, marks: list[t.Term]) -> Iterator[Values]:
    yield start
    for s, line in _lines(problem, start):
        for value in _stops(problem.claim, line, s, marks):
            yield {name: _at(u, s, value) for name, u in line.items()}


def _is_within_reach(problem: Problem, values: Values) -> bool:
    """The kernel takes every step of a run that has no formula, and every term of a sum, so those are paid for."""
    spend(0)
    nodes = list(t.walk(problem.claim))
    runs = [family for family in problem.recurrences if t.At(family, INDEX) not in values]
    ends = [each.index for each in nodes if isinstance(each, t.At) and each.family in runs]
    ends += [each.last for each in nodes if isinstance(each, t.Fold | t.Every)]
    length = max([0, *(_number(u, values) or 0 for u in ends)])
    if length > LONGEST:
        return False
    spend(int(length) * len(nodes) // 4)
    return True


def _at(u: t.Term, s: t.Sym, value: t.Term) -> t.Term:
    return tidy(t.substitute(u, {s: value})) if s in u.free else u


def _starts(problem: Problem) -> list[Witness]:
    """A plain point with few zeros, which hide what they multiply; and the same with its runs as formulas."""
    with attempt():
        layout = Layout(problem, Structure())
        layout.allowance.left = 10_000
        constructor = Constructor(layout)
        states = constructor.draw(np.random.default_rng(0), 16)
        states = states if len(states) else np.ones((1, layout.width))  # the hypotheses may be what is far away
        state = states[np.argmin(ugliness(states) + 10 * (states == 0).sum(axis=1))]
        for start in islice(witnesses(constructor, state), 1):
            batch = layout.batch(state[None])
            runs = {t.At(family, INDEX): geometric(family, batch) for family in problem.recurrences}
            formulas = {name: formula for name, formula in runs.items() if formula is not None}
            values = dict(start.values)
            for name, value in start.values:
                if isinstance(name, t.At) and name.family not in problem.recurrences:
                    values.setdefault(name.replace(index=INDEX), value)  # the members that a larger count adds
            kept = {name: u for name, u in values.items() if _general(name) not in formulas}
            return [start.replace(values=tuple(each.items())) for each in (values, *[kept | formulas] * bool(formulas))]
    return []


def _general(name: t.Sym | t.At) -> t.At | None:
    return name.replace(index=INDEX) if isinstance(name, t.At) else None


def _lines(problem: Problem, values: Values) -> Iterator[tuple[t.Sym, Values]]:
    """The values with one of them moving, and last with all real ones in proportion. The goal's own come first."""
    claim, movable = problem.claim, values.keys() - problem.dimensions
    s = t.fresh(t.Sym("s"), claim)
    symbols = [v for v in t.variables(claim.goal, claim) if v in movable]
    lines: list[tuple[t.Sym, Values]] = []
    for name in [*symbols, *_members(claim, values)]:
        moving = s.replace(kind=name.kind) if isinstance(name, t.Sym) else s
        direction = values.get(name, values.get(_general(name)))
        if direction is not None and not direction.free:
            lines.append((moving, {name: moving if direction.is_scalar else moving * direction}))
    reals = {name: s * u for name, u in values.items() if getattr(name, "kind", "real") == "real"}
    for moving, moved in [*lines[: MOST_LINES - 1], *[(s, reals)] * (len(reals) > 1)]:
        yield moving, _following(claim, values | moved, set(moved))


def _members(claim: t.Claim, values: Values) -> list[t.At]:
    """The members that the claim names, however large their indices are."""
    found: dict[t.At, None] = {}
    for node in t.walk(claim.goal, claim):
        if isinstance(node, t.At) and isinstance(node.family, t.Family):
            index = _number(node.index, values)
            if index is not None and index.denominator == 1:
                found[node.replace(index=t.term(index))] = None
    return list(found)[:MOST_MEMBERS]


def _following(claim: t.Claim, line: Values, moved: set[Any]) -> Values:
    """A symbol that an equation defines goes along."""
    for prop in t.conjuncts(*claim.hypotheses):
        match prop:
            case t.Rel(t.Sym() as name, "=", u) | t.Rel(u, "=", t.Sym() as name):
                if name in line and name not in moved and u.free <= line.keys() and u.free & moved:
                    line[name] = t.substitute(u, {v: line[v] for v in u.free})
                    moved.add(name)
    return line


def _stops(claim: t.Claim, line: Values, s: t.Sym, marks: list[t.Term]) -> list[t.Term]:
    from verify.search.stress.roots import around_roots

    found = [*around_roots(_differences(claim, line), s), *marks]
    if s.kind == "real":
        found += [1 / mark for mark in marks[-2:]]
    found += [] if s.kind in LEAST else [-mark for mark in marks]
    return list(dict.fromkeys(map(tidy, found)))


def _differences(claim: t.Claim, line: Values) -> Iterator[t.Term]:
    """Of the sides of each relation along the line, and the divisors, which a normal form may cancel."""
    symbols: dict[t.Node, t.Node] = {name: u for name, u in line.items() if isinstance(name, t.Sym)}
    members: dict[t.Node, list[tuple[t.Prop, t.Term]]] = {}
    for name, u in sorted(line.items(), key=lambda each: getattr(each[0], "index", None) is INDEX):
        if isinstance(name, t.At):
            guard = t.TRUE if name.index is INDEX else t.Rel(INDEX, "=", name.index)
            members.setdefault(name.family, []).append((guard, u))
    for node in t.walk(claim.goal, claim):
        if not isinstance(node, t.Rel | t.Div) or not node.free <= claim.free:
            continue
        with suppress(t.ShapeError):
            families = {f: t.Definition("", (INDEX,), t.Cases(tuple(each))) for f, each in members.items()}
            yield t.substitute(gap(node) if isinstance(node, t.Rel) else node.denominator, symbols | families)


def _marks(claim: t.Claim) -> list[t.Term]:
    """Sizes at and past the unusual constants, for relations that are not polynomials."""
    found: list[t.Term] = []
    for c in islice(_constants(claim), MOST_CONSTANTS):
        size = _number(c)
        if size is None or size > ORDINARY:
            power = t.term(3) ** (c + 1) if size is not None and size <= 3000 else None
            found += [c + 1, c, 2 * c, c**2 + 1, *filter(None, [power])]
        else:
            found += [c / 2, c**3, 2 / c]
    return [*found, t.term(10) ** 12, HUGE]


def _constants(claim: t.Claim) -> Iterator[t.Term]:
    """The largest parts that have no variable, where they are not ordinary."""
    parts = [each for node in t.walk(claim.goal, claim) if node.free for each in node.children if not each.free]
    for part in dict.fromkeys(each for each in parts if isinstance(each, t.Term) and each.is_scalar):
        if (size := _number(part)) is None:
            yield from [part] * any(isinstance(each, t.Num) and abs(each.value) > ORDINARY for each in t.walk(part))
        elif size and not Fraction(1, ORDINARY) <= abs(size) <= ORDINARY:
            yield part if size > 0 else -part


def _number(u: t.Term, values: Values | None = None) -> Fraction | None:
    u = t.substitute(u, {v: values[v] for v in u.free & values.keys()} if values else {})
    with suppress(Rejected):
        if not u.free and (number := Context().algebra.value(u).number) is not None:
            return fraction(number)
    return None
