"""Expectations, densities and integrals for the judge: four equally likely outcomes, and spaces of two points."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb, prod
from typing import TYPE_CHECKING, Any

import gmpy2
from gmpy2 import mpfr

from benchmarks.judge.numbers import Array, NoValue, Unknown, scalar
from verify import terms as t

if TYPE_CHECKING:
    from benchmarks.judge.world import World

OUTCOMES = list(product((0, 1), repeat=2))
LATEST = 40  # member of a random run
TERMS = (t.Expectation, t.Average, t.Total, t.Density, t.Integral, t.Special)


def _at(world: World, variable: t.Sym, outcome: tuple[int, int]) -> Array:
    """In half of the instances, X follows one coin and Y the other."""
    if world.get(t.Sym("coins"))[0, 0] >= 0 and variable.name in ("X", "Y"):
        outcome = (outcome[0], 0) if variable.name == "X" else (0, outcome[1])
    other = variable.replace(name=f"{variable.name}{outcome}", nature="fixed")
    return world.get(other if any(outcome) else variable)


def _there(world: World, node: t.Node, outcome: tuple[int, int]) -> World:
    """A random symbol is bound to its value, and a random family to the outcome."""
    there = world
    for variable in (each for each in t.variables(node) if each.is_random):
        if not isinstance(variable, t.Sym | t.Family) or any(each.is_random for each in variable.children):
            raise Unknown
        there = there.where(variable, _at(world, variable, outcome) if isinstance(variable, t.Sym) else outcome)
    return there


def outcomes(world: World, node: t.Node) -> Iterator[World]:
    return (_there(world, node, outcome) for outcome in OUTCOMES)


def member(world: World, hypotheses: list[t.Prop], family: t.Family, k: int, outcome: tuple[int, int]) -> Array:
    """As sure equations make it. Otherwise only the first two vary, and in half of the instances each with one coin."""
    for said in (each.statement for each in hypotheses if isinstance(each, t.Surely)):
        match said:
            case t.Rel(first, "=", value) if first is family[k]:
                return _there(world, said, outcome).value(value)
            case t.Recurrence(index, _, body, first) if said.sequence is family and k - said.offset >= first:
                if k > LATEST:
                    raise Unknown
                return _there(world, said, outcome).where(index, k - said.offset).value(body)
    place = k - family.first
    if place > 1:
        outcome = OUTCOMES[0]
    elif world.get(t.Sym("coins"))[0, 0] >= 0:
        outcome = (outcome[0], 0) if place == 0 else (0, outcome[1])
    return world.get(t.Sym(f"{family.name}[{k}]{outcome}", family.size) if any(outcome) else (family, k))


def _same(world: World, u: Array, v: Array) -> bool:
    return not any(map(world.sign, u.flat, v.flat))


def value(world: World, u: t.Term) -> Array:
    match u:
        case t.Expectation(operand, given):
            if not all(isinstance(each, t.Term) for each in given):
                raise Unknown
            rows = [(each.value(operand), [each.value(part) for part in given]) for each in outcomes(world, u)]
            here = [world.value(part) for part in given]
            alike = [x for x, seen in rows if all(_same(world, *pair) for pair in zip(seen, here, strict=True))]
            return sum(alike) / len(alike)
        case t.Average(x, law, body):
            return sum(p * world.where(x, k).value(body) for k, p in _masses(world, law).items())
        case t.Total(x, space, body):
            return sum(world.where(x, k).value(body) * _cell(space) for k in (0, 1))
        case t.Density(joint, at):
            return scalar(_marginal(world, joint, [u and int(world.number(u) > 0) for u in at]))
        case t.Integral(x, lower, upper, body) if lower and upper:
            return _integral(world, lambda z: world.where(x, scalar(z)).value(body), *map(world.number, (lower, upper)))
        case t.Special(name, operand):
            if world.sign(x := world.number(operand)) <= 0:
                raise NoValue
            if x < 30:
                return scalar(getattr(gmpy2, name)(x))
    raise Unknown


def _cell(space: t.Space) -> Any:
    return mpfr(1) / (1 if space.measure == "counting" else 3)


def _marginal(world: World, joint: t.Joint, cells: list[Any]) -> Any:
    def mass(wanted: list[Any]) -> Any:
        points = product(*[(0, 1) if k is None else (k,) for k in wanted])
        return sum(world.get(t.Sym(f"{joint.name}{each}"))[0, 0] ** 2 + mpfr(1) / 4 for each in points)

    sizes = [_cell(space) for space, k in zip(joint.spaces, cells, strict=True) if k is not None]
    return mass(cells) / mass([None] * len(cells)) / prod(sizes)


def _masses(world: World, law: t.Law) -> dict[int, Any]:
    match law.name, law.parameters:
        case "UniformIndex", (count,):
            if (n := world.whole(count)) < 1:
                raise NoValue
            return dict.fromkeys(range(1, n + 1), mpfr(1) / n)
        case "Bernoulli" | "Binomial", (*count, chance):
            n, p = world.whole(*count or [1]), world.number(chance)
            if n < 0 or world.sign(p) < 0 or world.sign(p, 1) > 0:
                raise NoValue
            return {k: comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)}
    raise Unknown


@cache
def _open_rule(n: int) -> list[Fraction]:
    """Weights at k/(n + 1) that are exact for polynomials of degree below n on [0, 1]."""
    nodes, weights = [Fraction(k, n + 1) for k in range(1, n + 1)], []
    for node in nodes:
        basis = [Fraction(1)]
        for other in nodes:
            if other != node:
                basis = [(a - other * b) / (node - other) for a, b in zip([0, *basis], [*basis, 0], strict=True)]
        weights.append(sum(c / (k + 1) for k, c in enumerate(basis)))
    return weights


def _integral(world: World, f: Callable[[Any], Array], a: Any, b: Any) -> Array:
    """Two rules agree to the last digit only where the integrand is a polynomial."""
    if not world.sign(a, b):
        raise Unknown
    found = [
        sum(
            f(a + (b - a) * k / (n + 1)) * (b - a) * w.numerator / w.denominator for k, w in enumerate(_open_rule(n), 1)
        )
        for n in (7, 10)
    ]
    if not _same(world, *found):
        raise Unknown
    return found[0]


def holds(world: World, prop: t.Assertion) -> bool:
    match prop:
        case t.Surely(statement):
            return False not in [each.holds(statement) for each in outcomes(world, prop)]
        case t.Converges(operand):
            return world.value(operand) is not None
        case t.Independent(parts) if all(isinstance(each, t.Term) for each in parts):
            rows = [[each.value(part) for part in parts] for each in outcomes(world, prop)]
            for row in rows:
                alike = [[_same(world, *pair) for pair in zip(row, other, strict=True)] for other in rows]
                if Fraction(sum(map(all, alike)), 4) != prod(
                    Fraction(sum(each), 4) for each in zip(*alike, strict=True)
                ):
                    return False
            return True
        case t.Sample(t.Family() as family, "any"):
            last = family.first + 3 if family.last is None else min(family.first + 3, world.whole(family.last))
            return holds(world, t.Independent(tuple(family[k] for k in range(family.first, last + 1))))
        case t.Distributed(subject, law) if not law.is_random:
            taken = [each.number(subject) for each in outcomes(world, prop)]
            shares = ((sum(not world.sign(x, k) for x in taken), p) for k, p in _masses(world, law).items())
            return not any(world.sign(mpfr(count) / 4, p) for count, p in shares)
    raise Unknown
