"""The parts of a side that its author wrote there, and the side with one of them replaced."""

from collections.abc import Iterator
from functools import cache
from itertools import count

from verify import terms as t
from verify.terms.node import map_nodes, nodes_in


def parts(node: t.Node) -> Iterator[t.Term]:
    """Every occurrence, outermost first and then from left to right."""
    if isinstance(node, t.Term):
        yield node
    for name in _written_fields(node):
        yield from (part for child in nodes_in(getattr(node, name)) for part in parts(child))


def _written_fields(node: t.Node) -> list[str]:
    """A named function was defined elsewhere, and is not this formula's to change."""
    if node.is_variable or (isinstance(node, t.Definition) and node.name):
        return []
    return [name for name in node.__match_args__ if name not in (node.binder, "size")]


class Side:
    def __init__(self, whole: t.Term) -> None:
        self.whole = whole
        self._inside = cache(lambda node: frozenset(parts(node)))

    def replaced(self, old: t.Term, new: t.Term, occurrence: int | None) -> t.Term:
        """At one occurrence, counted from 0, or at all."""
        seen = count()

        def visit(node: t.Node) -> t.Node:
            if node is old:
                return new if occurrence in (None, next(seen)) else node
            if old not in self._inside(node):
                return node
            return node.replace(**{name: map_nodes(visit, getattr(node, name)) for name in _written_fields(node)})

        changed = visit(self.whole)
        assert isinstance(changed, t.Term)
        return changed


def summands(term: t.Term) -> list[t.Term]:
    """With their signs, through brackets."""
    match term:
        case t.Add(terms):
            return [summand for each in terms for summand in summands(each)]
        case t.Neg(operand):
            return list(map(negated, summands(operand)))
    return [term]


def negated(term: t.Term) -> t.Term:
    return term.operand if isinstance(term, t.Neg) else -term


def unsigned(term: t.Term) -> t.Term:
    return term.operand if isinstance(term, t.Neg) else term


def total(terms: list[t.Term]) -> t.Term:
    return terms[0] if len(terms) == 1 else t.Add(tuple(terms))


def scaled(number: int, term: t.Term) -> t.Term:
    """2ab, and not 2(ab)."""
    return scaled(number, term.left) * term.right if isinstance(term, t.Mul) else number * term
