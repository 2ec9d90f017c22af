"""A function of η, or an integral or limit over it, holds all else fixed. Yet hypotheses may make that depend on η."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from verify import terms as t
from verify.terms.printing.text import text
from verify.terms.types import Array, Map, type_of

LONGEST_RUN = 12


class HiddenDependence(Exception):
    """The message says what depends on what."""


def with_dependence_shown(claim: t.Claim, stated: Sequence[t.Prop]) -> t.Claim:
    """Where a variable varies, the iterates that depend on it are written out. Raises where they can't be."""
    varied = {f for node in t.walk(claim) for f in node.children if isinstance(f, t.Definition) and _varies(node, f)}
    rules = {each.sequence: each for each in reversed(stated) if isinstance(each, t.Recurrence)}

    @cache
    def shown(node: Any) -> Any:
        found = node.map(shown)
        match node:
            case t.Definition(_, parameters) if node in varied:
                for parameter in parameters:
                    found = found.replace(body=_written_out(found.body, parameter, stated, rules))
            case t.Integral(variable) | t.Total(variable):
                found = found.replace(body=_written_out(found.body, variable, stated, rules))
            case t.Tends(index):
                found = found.replace(value=_written_out(found.value, index, stated, rules))
        return found

    has_a_range = any(isinstance(node, t.Integral | t.Total | t.Tends) for node in t.walk(claim))
    result: t.Claim = shown(claim) if varied or has_a_range else claim
    return result


def _varies(use: t.Node, f: t.Definition) -> bool:
    return not (isinstance(use, t.Apply) and use.args == f.params)


def _written_out(body: t.Term, by: t.Sym, stated: Sequence[t.Prop], rules: dict[t.Family, t.Recurrence]) -> t.Term:
    tied, run = _dependents(by, stated, implicitly=by not in body.free)
    drawn = _drawn({by, *tied, *run}, stated)

    @cache
    def written(node: Any) -> Any:
        match node:
            case _ if node.free.isdisjoint(tied | run | drawn):
                return node
            case t.Expectation() if not node.free.isdisjoint(drawn):
                pass
            case t.At(t.Family() as family, index) if family in run - tied:
                rule, place = rules[family], _number(index)
                if place is not None and place < rule.first + rule.offset:
                    return node
                if place is not None and place <= LONGEST_RUN and rule.member not in t.walk(rule.body):
                    return written(t.substitute(rule.body, {rule.index: t.term(place - rule.offset)}))
            case _ if node not in tied | run:
                return node.map(written)
        raise HiddenDependence(
            f"{text(node)} depends on {text(by)} through a hypothesis, and a function of {text(by)} would hold it "
            "fixed; write it as a formula, or give the parameter a name of its own."
        )

    found: t.Term = written(body)
    return found


def _number(index: t.Term) -> int | None:
    match index:
        case t.Num(value) if value.denominator == 1:
            return int(value)
        case t.Neg(operand):
            return None if (number := _number(operand)) is None else -number
        case t.Add(terms):
            numbers = [number for each in terms if (number := _number(each)) is not None]
            return sum(numbers) if len(numbers) == len(terms) else None
    return None


def _dependents(by: t.Sym, stated: Sequence[t.Prop], implicitly: bool) -> tuple[set[t.Node], set[t.Node]]:
    """What equations and minimisers make depend on a symbol, and what recurrences do."""
    tied: set[t.Node] = set()
    run: set[t.Node] = set()
    while True:
        moving = {by, *tied, *run}
        run |= {each.sequence for each in stated if isinstance(each, t.Recurrence) and each.free & moving}
        tied |= _determined(stated, moving, implicitly) - {by}
        if moving == {by, *tied, *run}:
            return tied, run


def _drawn(moving: set[t.Node], stated: Sequence[t.Prop]) -> set[t.Node]:
    """The random values whose laws move. One outcome of them may be held fixed, as in a likelihood, but no mean."""
    parts = [(node, each.free) for each in stated for node in t.walk(each)]
    laws = [(node.subject.free, node.law.free & free) for node, free in parts if isinstance(node, t.Distributed)]
    equations = [
        node.free for node, _ in parts if isinstance(node, t.Recurrence) or (isinstance(node, t.Rel) and node.op == "=")
    ]
    found: set[t.Node] = set()
    for _ in range(len(laws) + len(equations)):
        reached = [subject for subject, law in laws if law & (moving | found)]
        reached += [each for each in equations if each & found]
        found |= {variable for each in reached for variable in each if variable.is_random}
    return found


def _determined(stated: Sequence[t.Prop], moving: set[t.Node], implicitly: bool) -> set[t.Node]:
    """Equations determine a symbol that they are solved for, and all their symbols if there are enough of them.

    Fewer are only a constraint, unless nothing else in the function moves.
    """
    parts = [(node, each.free) for each in stated if not isinstance(each, t.Recurrence) for node in t.walk(each)]
    found = {
        v for node, _ in parts if isinstance(node, t.Minimizes) and node.function.free & moving for v in node.point.free
    }
    equations = {node: _unknowns(node) & free for node, free in parts if isinstance(node, t.Rel) and node.op == "="}
    moved = {node for node, free in parts if node.free & free & moving}  # a bound symbol only shares the name
    system = [each for each in equations if each in moved]
    for each in system:
        solved = [one for one, other in ((each.left, each.right), (each.right, each.left)) if other.free & moving]
        found |= {one.family if isinstance(one, t.At) else one for one in solved} & equations[each]
    for _ in range(len(equations) + 1):
        unknowns = {v for each in system for v in equations[each]} - moving
        shapes = {each.left.shape for each in system}
        if implicitly or (len(system) >= len(unknowns) and all(_shape(v) in shapes for v in unknowns)):
            return found | unknowns
        system = [each for each in equations if each in system or equations[each] & unknowns]
    return found


def _unknowns(node: t.Node) -> set[t.Node]:
    """The real variables, but not the data inside a formula whose derivative is taken."""
    if isinstance(node, t.Grad | t.Hess) and isinstance(node.function, t.Definition):
        return _unknowns(node.at)
    if node.is_variable:
        return {node} if getattr(node, "kind", "real") == "real" else set()
    return set().union(*map(_unknowns, node.children))


def _shape(variable: t.Node) -> t.Shape | None:
    match type_of(variable):
        case Array(shape) | Map(_, Array(shape)):
            return shape
    return None
