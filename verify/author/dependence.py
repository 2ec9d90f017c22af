"""A function of η holds all else fixed, yet the hypotheses may make an iterate, or another symbol, depend on η."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from verify import terms as t
from verify.terms.printing.text import text

LONGEST_RUN = 12


class HiddenDependence(Exception):
    """The message says what depends on what."""


def with_dependence_shown(claim: t.Claim, stated: Sequence[t.Prop]) -> t.Claim:
    """Inside each function, the iterates that depend on its parameter are written out. Raises where they can't be."""
    varied = {f for node in t.walk(claim) for f in node.children if isinstance(f, t.Definition) and _varies(node, f)}
    rules = {each.sequence: each for each in reversed(stated) if isinstance(each, t.Recurrence)}

    @cache
    def shown(node: Any) -> Any:
        found = node.map(shown)
        for parameter in node.params if node in varied else ():
            found = found.replace(body=_written_out(found.body, parameter, stated, rules))
        return found

    result: t.Claim = shown(claim) if varied else claim
    return result


def _varies(use: t.Node, f: t.Definition) -> bool:
    return not (isinstance(use, t.Apply) and use.args == f.params)


def _written_out(body: t.Term, by: t.Sym, stated: Sequence[t.Prop], rules: dict[t.Family, t.Recurrence]) -> t.Term:
    tied, run = _dependents(by, stated, implicitly=by not in body.free)

    @cache
    def written(node: Any) -> Any:
        match node:
            case _ if node.free.isdisjoint(tied | run):
                return node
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
    for _ in range(len(stated) if by.kind == "real" else 0):
        for prop in [each for each in stated if each.free & {by, *tied, *run}]:
            if isinstance(prop, t.Recurrence):
                run.add(prop.sequence)
            else:
                tied |= {v for node in t.walk(prop) for v in _fixed_by(node, {by, *tied, *run}, implicitly)} & prop.free
    return tied - {by}, run


def _fixed_by(node: t.Node, moving: set[t.Node], implicitly: bool) -> list[t.Node]:
    """An equation that is not solved for a symbol counts only if nothing else in the function moves."""
    match node:
        case t.Minimizes(point, f) if f.free & moving:
            return list(point.free)
        case t.Rel(left, "=", right) if node.free & moving:
            solved = [one for one, other in ((left, right), (right, left)) if other.free & moving]
            alone = [each.family if isinstance(each, t.At) else each for each in solved]
            others = [each for each in node.free if getattr(each, "kind", "real") == "real"] * implicitly
            return [each for each in (*alone, *others) if isinstance(each, t.Sym | t.Family)]
    return []
