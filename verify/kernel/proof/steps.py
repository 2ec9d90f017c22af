"""Densities in a model. A finite space is {0, 1}; any other is two cells of one width, on which each is constant."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import product
from operator import mul
from typing import Any

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.terms.node import nodes_in

CELLS = (0, 1)


class Steps:
    def __init__(self, claim: t.Claim, width: t.Term, named: Callable[[Any], Any], hypotheses: list[t.Prop]) -> None:
        """What makes the steps densities is added to the hypotheses."""
        if not isinstance(width, t.Num) or width.value <= 0:
            raise Rejected("the width of a cell is a positive number")
        self.claim, self.width, self.named, self.hypotheses = claim, width, named, hypotheses
        self.spaces: dict[str, tuple[t.Space, ...]] = {}

    def written(self, term: t.Density | t.Total, inside: Callable[[Any], Any]) -> t.Term:
        if isinstance(term, t.Density):
            self._declare(term)
            return self._density(term.joint, [each and inside(each) for each in term.at])
        x, size, parts = term.variable, self._size(term.space), []
        if not x.is_scalar:
            raise Rejected("no model has a space of vectors")
        is_nested = any(isinstance(each, t.Total) for each in t.walk(term.body))
        if is_nested and term.space.measure == "length" and any(isinstance(u, t.Function) for u in term.free):
            raise Rejected("a nest of integrals of unknown functions is too costly to enclose")
        for cell in CELLS:
            start = t.term(cell * size.value)
            body = _pinned(term.body, x, term.space, start)
            if term.space.measure == "counting" or x not in body.free:
                parts.append(size * inside(t.substitute(body, {x: start})))
            else:
                parts.append(t.Integral(x, start, t.term((cell + 1) * size.value), inside(body)))
        return t.Add(tuple(parts))

    def by_cells(self, statement: t.ForAll) -> t.Prop | None:
        """If the symbol is only ever the argument of densities on one space."""
        x = statement.symbol
        for space in dict.fromkeys(each for each in t.walk(statement) if isinstance(each, t.Space)):
            parts = t.And(tuple(_pinned(statement.body, x, space, t.term(k * self._size(space).value)) for k in CELLS))
            reaches_both = x.kind == "real" or (x.kind != "count" and self._size(space) is t.ONE)
            if reaches_both and x not in parts.free:
                return parts
        return None

    def _size(self, space: t.Space) -> Any:
        return t.ONE if space.measure == "counting" else self.width

    def _declare(self, use: t.Density) -> None:
        joint = use.joint
        if self.spaces.setdefault(joint.name, joint.spaces) != joint.spaces:
            raise Rejected("two densities have one name")
        heights = [self._height(joint, cells) for cells in product(CELLS, repeat=len(joint.spaces))]
        self.hypotheses += [t.rel(each, ">", 0) for each in heights]
        self.hypotheses.append(t.rel(self._density(joint, [None] * len(joint.spaces)), "=", 1))
        for space, u in zip(joint.spaces, use.at, strict=True):
            self.hypotheses += [] if u is None else [self._in_a_cell(u, space)]

    def _in_a_cell(self, u: t.Term, space: t.Space) -> t.Prop:
        """The steps say nothing of other points."""
        if not u.free <= self.claim.free or u.is_random:
            raise Rejected("an argument of a density may leave the cells of the model")
        if space.measure == "counting":
            return t.Or(tuple(t.rel(u, "=", cell) for cell in CELLS))
        if isinstance(u, t.Num):
            return t.And((t.rel(u, ">=", 0), t.rel(u, "<", 2 * self.width)))
        return t.And((t.rel(u, ">", 0), t.rel(u, "<", 2 * self.width), t.rel(u, "!=", self.width)))

    def _height(self, joint: t.Joint, cells: tuple[int, ...]) -> t.Term:
        def place(space: t.Space, cell: int) -> str:
            low, high = (k * self.width.value for k in (cell, cell + 1))
            return f"{space.name} = {cell}" if space.measure == "counting" else f"{low} < {space.name} < {high}"

        height: t.Term = self.named(t.Sym(f"{joint.name}({', '.join(map(place, joint.spaces, cells))})"))
        return height

    def _density(self, joint: t.Joint, at: list[t.Term | None], cells: tuple[int, ...] = ()) -> t.Term:
        if len(cells) == len(at):
            return reduce(
                mul, [self._size(s) for s, u in zip(joint.spaces, at, strict=True) if not u], self._height(joint, cells)
            )
        u, edge = at[len(cells)], self._size(joint.spaces[len(cells)])
        low, high = (self._density(joint, at, (*cells, cell)) for cell in CELLS)
        if isinstance(u, t.Num):
            return low if u.value < edge.value else high
        return low + high if u is None else t.Cases(((t.rel(u, "<", edge), low), (t.TRUE, high)))


def _pinned(node: Any, x: t.Sym, space: t.Space, start: t.Term) -> Any:
    """With the start of a cell for x, where x is the argument of a density on that space."""
    if x not in node.free:
        return node
    if node.binder is not None and x in nodes_in(getattr(node, node.binder)):
        raise Rejected("the variable of a density is bound twice")
    if isinstance(node, t.Density):
        return node.replace(
            at=tuple(start if (u, s) == (x, space) else u for u, s in zip(node.at, node.joint.spaces, strict=True))
        )
    return node.map(lambda part: _pinned(part, x, space, start))
