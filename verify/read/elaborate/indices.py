"""Where an index is used, and so which values it can take."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from verify.terms import (
    ONE,
    Add,
    Apply,
    At,
    Cases,
    Definition,
    Entry,
    Family,
    Function,
    Neg,
    Node,
    Num,
    Prop,
    Section,
    Sym,
    Term,
    rel,
    term,
)
from verify.terms.node import nodes_in


@dataclass(frozen=True)
class Use:
    index: Term
    first: Term
    last: Term | None
    is_component: bool


def index_uses(*roots: Node, guarded: bool = True) -> list[Use]:
    """Each subscript that has no bound symbol in it, with the range of what it indexes. Definitions are looked into.

    Unless `guarded`, the branches of cases are not: their guards may be what keeps a subscript in its range.
    """
    known: dict[Node, list[Use]] = {}

    def uses(node: Node) -> list[Use]:
        if node not in known:
            if isinstance(node, Apply) and isinstance(node.function, Definition):
                found = uses(node.function.expand(*node.args))
            elif isinstance(node, Cases) and not guarded:
                found = [
                    use
                    for child in node.children
                    for use in uses(child)
                    if isinstance(use.index, Sym) and use.index.kind == "integer"
                ]
            else:
                found = [*_own(node), *(use for child in node.children for use in uses(child))]
            bound = set(nodes_in(getattr(node, node.binder))) if node.binder else set()
            known[node] = list(dict.fromkeys(use for use in found if bound.isdisjoint(use.index.free)))
        return known[node]

    return list(dict.fromkeys(use for root in roots for use in uses(root)))


def _own(node: Node) -> list[Use]:
    match node:
        case At(Family(first=first, last=last), index):
            return [Use(index, term(first), last, False)]
        case Section(Function(first=int(first), last=last), _, (index, *_)):
            return [Use(index, term(first), last, False)]
        case Entry(operand, row, column):
            sides = zip((row, column), operand.shape, strict=True)
            return [Use(index, ONE, term(size), True) for index, size in sides if size != 1]
    return []


def offset(index: Term, symbol: Sym) -> int | None:
    """k, if the index is `symbol` + k."""
    match index:
        case Add((left, Num(value))) if left is symbol and value.denominator == 1:
            return int(value)
        case Add((left, Neg(Num(value)))) if left is symbol and value.denominator == 1:
            return -int(value)
    return 0 if index is symbol else None


def natural_range(symbol: Sym, body: Node) -> tuple[Term, Term | None] | None:
    """The range of the families and vectors that `symbol` indexes, if they agree and it is never shifted."""
    uses = [use for use in index_uses(body) if symbol in use.index.free]
    ranges = {(use.first, use.last) for use in uses}
    return ranges.pop() if len(ranges) == 1 and all(use.index is symbol for use in uses) else None


def whole_number(value: Term) -> int | None:
    match value:
        case Num(number) if number.denominator == 1:
            return int(number)
        case Add((Num(first), Num(second))):
            return whole_number(Num(first + second))
    return None


def range_conditions(symbols: Collection[Sym], *roots: Node) -> list[Prop]:
    """What keeps each subscript that is one of `symbols`, perhaps shifted, within what it indexes."""
    found: list[Prop] = []
    for use in index_uses(*roots, guarded=False):
        for symbol in symbols:
            if (shift := offset(use.index, symbol)) is None or (first := whole_number(use.first)) is None:
                continue
            if symbol.kind == "integer" or first - shift > (symbol.kind == "count"):
                found.append(rel(first - shift, "<=", symbol))
            if use.last is not None:
                found.append(rel(use.index, "<=", use.last))
    return list(dict.fromkeys(found))
