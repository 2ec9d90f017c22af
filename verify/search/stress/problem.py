"""What drawing inputs needs to know about a claim: its sizes, its unknown functions and its recurrences."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import cycle

import numpy as np

from verify import terms as t
from verify.search.stress.maps import candidates
from verify.search.stress.margins import margin
from verify.search.stress.numeric import Batch, scalar

LEAST = {"count": 1, "natural": 0}


@dataclass(frozen=True)
class Structure:
    """What the trials of one batch share. Each tuple is dealt out, round and round, to the symbols of its kind."""

    dimensions: tuple[int, ...] = (1,)
    counts: tuple[int, ...] = (1,)
    steps: tuple[int, ...] = (0,)
    members: tuple[int, ...] = (0,)  # places in the list of members of each function's class
    solved: bool = False  # whether members may need a solver for their minimiser


class Problem:
    def __init__(self, claim: t.Claim) -> None:
        self.claim, self.goal = claim, claim.goal
        self.hypotheses = t.conjuncts(*claim.hypotheses)
        nodes, variables = list(t.walk(claim)), t.variables(claim)
        self.classes = {f: candidates(f, self.hypotheses) for f in variables if isinstance(f, t.Function)}
        self.recurrences = _explicit([prop for prop in self.hypotheses if isinstance(prop, t.Recurrence)])
        self.numbers = sorted({float(n.value) for n in nodes if isinstance(n, t.Num) and abs(n.value) < 1e30})
        sizes = [dim for node in nodes for dim in _shape(node) if isinstance(dim, t.Term)]
        self.dimensions = frozenset().union(*[dim.free for dim in sizes])
        positions = _positions(nodes) | self.dimensions
        # Other whole numbers are only counted with, and so can differ between the trials of a batch.
        self.integers: list[t.Sym] = [v for v in variables if isinstance(v, t.Sym) and v in positions and v.is_scalar]
        self.farthest = max([0, *(k for node in nodes if (k := _numeric_index(node)) is not None)])

    def sizes(self, structure: Structure) -> dict[t.Sym, int]:
        """The structure's numbers, or the nearest that meet the hypotheses on them."""
        dimensions, counts, steps = map(cycle, (structure.dimensions, structure.counts, structure.steps))
        dealt = [
            next(dimensions if v in self.dimensions else counts if v.kind == "count" else steps) for v in self.integers
        ]
        own = t.And(tuple(p for p in self.hypotheses if isinstance(p, t.Rel | t.Or) and p.free <= set(self.integers)))
        if own.free and not margin(Batch(dict(zip(self.integers, map(scalar, dealt), strict=True)), {}, {}), own) >= 0:
            dealt = self._nearest(np.array(dealt), own)
        return dict(zip(self.integers, dealt, strict=True))

    def _nearest(self, wanted: np.ndarray, conditions: t.Prop) -> list[int]:
        rng = np.random.default_rng(0)
        marks = [0, *(int(n.value) for n in t.walk(conditions) if isinstance(n, t.Num) and abs(n.value) < 1e6)]
        shape = (1000, len(wanted))
        tried = np.where(rng.random(shape) < 0.7, wanted, rng.choice(marks, shape))
        tried += rng.integers(-3, 5, shape) * rng.choice([0, 1, 1, 3], shape)
        tried = np.maximum(tried, [LEAST.get(v.kind, -(10**6)) for v in self.integers])
        batch = Batch({v: tried[:, k, None, None].astype(float) for k, v in enumerate(self.integers)}, {}, {})
        moves = np.where(tried < wanted, 3 * (wanted - tried), tried - wanted).sum(axis=1)  # growing keeps variety
        return [int(k) for k in tried[np.argmin(np.where(margin(batch, conditions) >= 0, moves, np.inf))]]


def _shape(node: t.Node) -> tuple[t.Dim, ...]:
    match node:
        case t.Term():
            return node.shape
        case t.Family():
            return node.size
    return sum((*node.arguments, node.codomain), ()) if isinstance(node, t.Function) else ()


def _positions(nodes: list[t.Node]) -> frozenset[t.Node]:
    """The symbols that indices and limits depend on."""
    found: set[t.Node] = set()
    for node in nodes:
        match node:
            case t.At(t.Family(), index) | t.Family(last=t.Term() as index):
                found |= index.free
            case t.Function(last=t.Term() as index):
                found |= index.free
            case t.Section(t.Function(first=int()), _, (index, *_)):
                found |= index.free
            case t.Fold(_, _, a, b) | t.Every(_, a, b) | t.Entry(_, a, b):
                found |= a.free | b.free
    calls = [(n.function, n.args) for n in nodes if isinstance(n, t.Apply)]
    calls += [(n.family, (n.index,)) for n in nodes if isinstance(n, t.At)]  # type: ignore[misc]
    passed = [pair for f, args in calls if isinstance(f, t.Definition) for pair in zip(f.params, args, strict=True)]
    while more := {v for param, arg in passed if param in found for v in arg.free} - found:
        found |= more
    return frozenset(found)


def _numeric_index(node: t.Node) -> int | None:
    match node:
        case t.At(_, t.Num(k)) | t.Fold(last=t.Num(k)) | t.Every(last=t.Num(k)):
            return int(k)
    return None


def _explicit(recurrences: list[t.Recurrence]) -> dict[t.Family, t.Recurrence]:
    """The recurrences that can be run: the first of each sequence, unless a member is defined by itself."""
    runnable: dict[t.Family, t.Recurrence] = {}
    for rule in recurrences:
        if rule.member not in set(t.walk(rule.body)):
            runnable.setdefault(rule.sequence, rule)
    return runnable
