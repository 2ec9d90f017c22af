"""The numbers that a claim leaves open, and the values at which to look for a counterexample."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count, pairwise

from gmpy2 import mpq

from verify import terms as t
from verify.search.worst_case.evaluation import Evaluation, definitions
from verify.search.worst_case.exact import Number
from verify.search.worst_case.giving_up import Unsupported
from verify.search.worst_case.units import Units

STEP_COUNTS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 14, 20, 28, 40, 60)
BETWEEN = tuple(map(mpq, ("1/2", "1/10", "9/10", "1/100", "99/100", "1/4", "3/4", "1/1000", "999/1000")))
BEYOND = tuple(map(mpq, ("1", "1/2", "2", "1/10", "10", "1/100", "100", "1/1000")))


@dataclass(frozen=True)
class Parameters:
    claim: t.Claim
    reals: tuple[t.Term, ...]  # the best scales first
    integers: tuple[t.Sym, ...]
    scalar_points: frozenset[t.Node]  # where a function has one variable: the scalars that are its points
    conditions: tuple[t.Prop, ...]  # the hypotheses on parameters alone

    @staticmethod
    def of(claim: t.Claim, lengths: tuple[t.Term, ...] = ()) -> Parameters:
        """`lengths` are norms, assumed positive, that count as parameters too."""
        nodes, points, fixed = list(t.walk(claim)), _scalar_points(claim), definitions(claim.hypotheses)
        sizes = {symbol for variable in claim.free for symbol in variable.free if symbol is not variable}
        scalars = [u for u in nodes if isinstance(u, t.Sym) and u in claim.free and u.is_scalar and u not in points]
        symbols = [u for u in scalars if u not in fixed and u not in sizes]
        constants = [u.constant for u in nodes if isinstance(u, t.Has) and u.property != "strongly convex"]
        reals = sorted((u for u in symbols if u.kind == "real"), key=lambda u: u not in constants)
        conditions = [h for h in claim.hypotheses if isinstance(h, t.Rel | t.Or | t.Is) and h.free <= set(scalars)]
        integers = tuple(u for u in symbols if u.kind != "real")
        return Parameters(claim, (*reals, *lengths), integers, points, tuple(conditions))

    def units(self) -> Units:
        """For a proof, which needs no inequality between parameters to keep its meaning under scaling."""
        kept = [h for h in self.claim.hypotheses if h not in self.conditions or getattr(h, "op", "") == "="]
        return Units((*kept, self.claim.goal), self.reals)

    def allow(self, values: Mapping[t.Term, Number]) -> bool:
        """Whether no condition is seen to fail."""
        evaluation = Evaluation(self.claim.hypotheses, values, ())
        for condition in self.conditions:
            with suppress(Unsupported):
                if not evaluation.truth(condition):
                    return False
        return all(values.get(u, 1) >= 1 for u in self.integers if u.kind == "count") and all(
            values.get(u, 1) > 0 for u in self.reals if not isinstance(u, t.Sym)
        )

    def instances(self) -> Iterator[dict[t.Term, Number]]:
        """Allowed values for all the parameters, simple ones and edges first."""
        scales = list(Units((*self.claim.hypotheses, self.claim.goal), self.reals).scales.values())
        order = [*scales, *[u for u in self.reals if u not in scales], *self.integers]
        tickets = count()
        waiting: list[tuple[int, int, dict[t.Term, Number]]] = [(0, next(tickets), {})]
        while waiting:
            cost, _, values = heappop(waiting)
            if len(values) == len(order):
                yield values
                continue
            u = order[len(values)]
            tried = map(mpq, (1, -1)) if u in scales else self._candidates(u, values)
            allowed = [more for value in dict.fromkeys(tried) if self.allow(more := {**values, u: value})]
            for rank, more in enumerate(allowed[:1] if u in scales else allowed):
                heappush(waiting, (cost + rank, -next(tickets), more))

    def _candidates(self, u: t.Term, values: Mapping[t.Term, Number]) -> list[Number]:
        relations = [node for node in t.walk(*self.conditions) if isinstance(node, t.Rel)]
        edges = sorted({edge for each in relations if (edge := self._edge(each, u, values)) is not None} or {mpq(0)})
        if u in self.integers:
            starts = {max(0, int(edge)) for edge in edges} | {0}
            return sorted({mpq(start + k) for start in starts for k in STEP_COUNTS})
        inside = [a + (b - a) * share for share in BETWEEN for a, b in pairwise(edges)]
        outside = [value for step in BEYOND for value in (edges[-1] + step, edges[0] - step)]
        return [*inside[: len(edges) - 1], *edges[::-1], *inside, *outside]

    def _edge(self, relation: t.Rel, u: t.Term, values: Mapping[t.Term, Number]) -> Number | None:
        """Where the two sides meet, if their difference is a ratio of linear functions of u."""
        a, b, c = mpq(101, 7), mpq(103, 7), mpq(107, 7)
        try:
            p, q, r = (
                Evaluation(self.claim.hypotheses, {**values, u: value}, ()).number(relation.left - relation.right)
                for value in (a, b, c)
            )
            ratio = p * (q - r) * (b - a) / (r * (q - p) * (b - c))  # cross ratios are kept
            edge = (a - ratio * c) / (1 - ratio)
        except (Unsupported, ZeroDivisionError):
            return None
        return edge if edge.denominator < 10**9 else mpq(round(edge * 1000), 1000)


def _scalar_points(claim: t.Claim) -> frozenset[t.Node]:
    """The scalar variables that are added into an argument of an unknown function."""
    if not any(isinstance(f, t.Function) and f.domain == t.SCALAR for f in claim.free):
        return frozenset()
    nodes = list(t.walk(claim))
    pending: list[t.Term] = []
    for node in nodes:
        match node:
            case t.Apply(t.Function(), (at,)) | t.Grad(t.Function(), at) | t.Minimizes(at, _):
                pending.append(at)
    found: set[t.Node] = set()
    while pending:
        match u := pending.pop():
            case t.Sym():
                found.add(u)
            case t.At(t.Family() as family) if family not in found:
                found.add(family)
                pending += [each.body for each in nodes if isinstance(each, t.Recurrence) and each.sequence is family]
            case t.Add(parts):
                pending += parts
            case t.Neg(inside) | t.Mul(_, inside) | t.Div(inside, _):
                pending.append(inside)
            case t.Apply(t.Definition() as f, args):
                pending.append(f.expand(*args))
    return frozenset(found)
