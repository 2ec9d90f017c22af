"""The true value of a formula at a sample: exact or interval arithmetic, rounded once at the end."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache

import numpy as np
from gmpy2 import mpq
from numpy.typing import ArrayLike

from verify import terms as t
from verify.apps.code.arguments import Meaning, Oracle
from verify.kernel.evidence import Witness
from verify.kernel.exact import reals
from verify.kernel.exact.grids import Grid
from verify.kernel.meaning.point import Point
from verify.search.stress.duals import Array
from verify.search.stress.inputs import Layout
from verify.search.stress.tidy import matrix

PRECISIONS = (192, 2048)  # bits
WIDTH = 4 * np.finfo(float).eps  # of an enclosure that is tight enough, relative to its largest entry
LATER = t.Sym("#later", kind="integer")


class Reference:
    """Every method raises `Rejected` where there is no value, or none that a float can hold."""

    def __init__(self, layout: Layout, state: Sequence[float]) -> None:
        values: list[tuple[t.Sym | t.At, t.Term]] = [(symbol, t.term(k)) for symbol, k in layout.integers.items()]
        for key, slot in layout.slots.items():
            name = key if isinstance(key, t.Sym) else t.At(key[0], LATER if key[1] is None else t.term(key[1]))
            rows = slot.of(np.array([state]))[0].tolist()
            values.append((name, matrix([[t.Num(Fraction(entry)) for entry in row] for row in rows])))
        witness = Witness(tuple(values), tuple(layout.functions.items()))
        self._conditions = layout.conditions
        self._point = cache(lambda bits: Point(witness, layout.problem.recurrences.values(), bits))

    def is_allowed(self) -> bool:
        """Floats meet an equation only up to rounding, but a bound or a quality of a matrix must hold exactly."""
        for each in self._conditions:
            if isinstance(each.prop, t.Is) or (isinstance(each.prop, t.Rel) and each.prop.op != "="):
                scope = self._point(PRECISIONS[0]).bind({index: ((mpq(k),),) for index, k in each.indices})
                if scope.truth(each.prop) is False:
                    return False
        return True

    def value(self, term: t.Term) -> Array:
        """A number has no axis, a row or a column one, and a matrix two, even where a dimension happens to be 1."""
        return self._rounded(lambda point: point.value(term), term.shape)

    def argument(self, meaning: Meaning) -> object:
        match meaning:
            case Oracle():
                return lambda at: self._called(meaning, at)
            case t.Family(_, _, first, last):
                assert last is not None
                return np.array([self.value(meaning[k]) for k in range(first, int(self.value(last)) + 1)])
            case t.Sym(kind="integer" | "natural" | "count"):
                return int(self.value(meaning))
        return self.value(meaning)[()]

    def _called(self, oracle: Oracle, at: ArrayLike) -> object:
        f, (rows, _) = oracle.function, oracle.function.domain
        shape = {t.Apply: f.codomain, t.Grad: f.domain, t.Hess: (rows, rows)}[oracle.kind]
        entries = np.reshape(np.asarray(at, dtype=float), self._point(PRECISIONS[0]).size(f.domain))
        grid = tuple(tuple(map(mpq, row)) for row in entries.tolist())
        return self._rounded(lambda point: point.call(oracle.kind, f, grid), shape)[()]

    def _rounded(self, evaluate: Callable[[Point], Grid], shape: t.Shape) -> Array:
        for bits in PRECISIONS:
            try:
                grid = evaluate(self._point(bits))
            except reals.Undecided:
                continue
            ends = np.array([[[float(end) for end in reals.bounds(x, bits)] for x in row] for row in grid])
            low, high = ends[..., 0], ends[..., 1]
            if np.isfinite(ends).all() and np.max(high - low) <= WIDTH * np.max(np.abs(high)):
                return high.reshape([size for size, dim in zip(high.shape, shape, strict=True) if dim != 1]) + 0.0
        raise reals.Undecided("the value cannot be pinned down to a float")
