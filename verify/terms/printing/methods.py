"""The layout of subgradients, sets and operators."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.terms import methods as m
from verify.terms.expressions import Region, Sym, Term
from verify.terms.node import fresh

if TYPE_CHECKING:
    from verify.terms.printing.layout import Level, Printer


def step(printer: Printer, u: m.Step, factor: Level) -> str:
    """A choice is written as what it is: the projection on the set that it is chosen from."""

    def call(name: str, script: str, argument: Term) -> str:
        return f"{name}_{printer.notation.script(script)}{printer.round(printer.term(argument))}"

    projection = printer.notation.name(r"\Pi")
    match u:
        case m.Prox(Region() as region, _, at):
            return call(projection, printer.show(region), at)
        case m.Prox(of, size, at) | m.Resolvent(of, size, at):
            assert not isinstance(of, Region)
            name = printer.form("operator", "prox" if isinstance(u, m.Prox) else "res")
            return call(name, printer.form("times", printer.term(size, factor), printer.function(of)), at)
        case m.NearestSubgradient(of, at, near):
            return call(projection, _subdifferential(printer, of, at), near)
    point = fresh(Sym("u", u.shape), u)
    place = printer.notation.script(printer.form("in", printer.term(point), printer.show(u.of)))
    lowest = f"{printer.form('operator', 'argmin')}_{place} {printer.term(u.slope.T * point)}"
    return call(projection, lowest, u.near)


def _subdifferential(printer: Printer, of: m.FunctionOrSet, at: Term) -> str:
    name = printer.form("normals", printer.show(of)) if isinstance(of, Region) else printer.function(of)
    return (name if isinstance(of, Region) else printer.form("subgradients", name)) + printer.round(printer.term(at))


def predicate(printer: Printer, prop: m.Predicate, factor: Level) -> str:
    match prop:
        case m.Subgradient(slope, of, at):
            return printer.form("in", printer.term(slope), _subdifferential(printer, of, at))
        case m.MinimizesOver(point, function, region):
            return printer.form("minimises over", printer.term(point), printer.function(function), printer.show(region))
        case m.SetIs(region, quality, None):
            return printer.form("is", printer.show(region), quality.replace(" ", ", ", 1))
        case m.SetIs(region, _, Term() as constant):
            return printer.form("diameter", printer.show(region), printer.term(constant))
        case m.OperatorIs(function, quality, None):
            return printer.form("is", printer.function(function), quality)
        case m.OperatorIs(function, quality, Term() as constant):
            words = quality.replace("lipschitz", "Lipschitz")
            return printer.form("is with", printer.function(function), printer.term(constant, factor), words)
    raise TypeError(f"cannot print {type(prop).__name__}")
