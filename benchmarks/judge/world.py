"""Terms at one concrete instance, in long floats. Derivatives are differences."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpfr

from benchmarks.judge import chance, limits, methods
from benchmarks.judge.functions import Member, Table
from benchmarks.judge.maps import partial_value, section_value
from benchmarks.judge.numbers import (
    LARGEST,
    SMALLEST,
    Array,
    Care,
    NoValue,
    Unknown,
    Unsupported,
    adjugate,
    determinant,
    length,
    scalar,
    table,
)
from benchmarks.judge.spectra import spectral_value
from benchmarks.judge.statements import holds
from verify import terms as t

FOLDS = {"sum": operator.add, "prod": operator.mul, "min": np.minimum, "max": np.maximum}
ELEMENTARY = ("exp", "log", "sqrt", "sinh", "cosh", "tanh", "sin", "cos", "arctan")


@dataclass
class Instance:
    """The free variables, each made when it is first asked for."""

    make: Callable[[World, Any], Any]  # the value of a symbol, a function, a set or a (family, index[, outcome])
    care: Care
    values: dict[Any, Any] = field(default_factory=dict)
    terms: dict[t.Term, Array] = field(default_factory=dict)  # those without a bound symbol
    built: set[t.Prop] = field(default_factory=set)  # hypotheses that hold by construction
    sampled: bool = False  # whether a statement about all points was only tried at some
    work: int = 0


class World:
    """An instance, with values for the bound symbols. `depth` counts the derivatives around."""

    def __init__(self, instance: Instance, bound: dict[Any, Any] | None = None, depth: int = 0) -> None:
        self.instance, self.bound, self.depth = instance, bound or {}, depth
        self.tie = instance.care.ties[depth > 0]

    def get(self, key: Any) -> Any:
        values = self.instance.values
        if key not in values:
            values[key] = None
            try:
                values[key] = self.instance.make(World(self.instance), key)
            except (NoValue, Unknown):
                del values[key]
                raise
        if values[key] is None:
            raise Unknown  # it is made from itself
        return values[key]

    def where(self, symbol: t.Sym | t.Family, value: Any) -> World:
        value = scalar(value) if isinstance(value, int) else value
        return World(self.instance, self.bound | {symbol: value}, self.depth)

    def sign(self, a: Any, b: Any = 0) -> int:
        return 0 if abs(a - b) <= self.tie * (1 + abs(a) + abs(b)) else 1 if a > b else -1

    def is_whole(self, x: Any) -> bool:
        if abs(x) > LARGEST:
            raise Unknown
        return not self.sign(x - gmpy2.rint(x))

    def number(self, u: t.Term) -> Any:
        return self.value(u)[0, 0]

    def whole(self, u: t.Term | int) -> int:
        if isinstance(u, int):
            return u
        if not self.is_whole(x := self.number(u)):
            raise NoValue
        if abs(x) > 5000:
            raise Unknown
        return int(gmpy2.rint(x))

    def size(self, shape: t.Shape) -> tuple[int, int]:
        return self.whole(shape[0]), self.whole(shape[1])

    def over(self, binder: t.Fold | t.Every) -> Iterator[World]:
        return (self.where(binder.index, k) for k in range(self.whole(binder.first), self.whole(binder.last) + 1))

    def holds(self, prop: t.Prop) -> bool:
        return holds(self, prop)

    def value(self, u: t.Term) -> Array:
        instance = self.instance
        if self.bound and not u.free.isdisjoint(self.bound):
            return self._value(u)
        if (found := instance.terms.get(u)) is None:
            found = instance.terms[u] = (World(instance) if self.bound or self.depth else self)._value(u)
        return found

    def _value(self, u: t.Term) -> Array:
        self.instance.work += 1
        if self.instance.work > self.instance.care.work:
            raise Unknown
        of = self.value
        match u:
            case t.Sym():
                return self.bound[u] if u in self.bound else self.get(u)
            case t.Num(x):
                return scalar(mpfr(x.numerator) / x.denominator)
            case t.Add(terms):
                return reduce(operator.add, map(of, terms))
            case t.Mul(v, w):
                return of(v) * of(w) if v.is_scalar or w.is_scalar else of(v) @ of(w)
            case t.Neg(v):
                return -of(v)
            case t.Div(v, w):
                return of(v) / self._nonzero(self.number(w))
            case t.Pow(v, w):
                return scalar(self._power(self.number(v), self.number(w)))
            case t.Func(name, v):
                entries = of(v)
                return table(entries.shape, lambda r, c: self._elementary(name, entries[r, c]))
            case t.At(t.Definition() as f, k):
                return self.call(f, of(k))
            case t.At(family, index):
                if (k := self.whole(index)) < family.first or (family.last is not None and k > self.whole(family.last)):
                    raise NoValue
                if family.nature == "random":
                    return self.get((family, k, self.bound.get(family, chance.OUTCOMES[0])))
                return self.get((family, k))
            case t.Apply(f, args):
                return self.call(f, *map(of, args))
            case t.Grad(f, x):
                return self.gradient(f, of(x))
            case t.Hess(f, x):
                return self.hessian(f, of(x))
            case t.Norm(v):
                return scalar(length(of(v)))
            case t.Extremum(op, terms):
                return reduce(FOLDS[op], map(of, terms))
            case t.Fold(op, _, _, _, body):
                if parts := [each.value(body) for each in self.over(u)]:
                    return reduce(FOLDS[op], parts)
                if op in ("min", "max"):
                    raise NoValue
                return np.full(self.size(u.shape), mpfr(op == "prod"))
            case t.Cases(branches):
                for guard, branch in branches:
                    if self.holds(guard):
                        return of(branch)
                raise NoValue
            case t.Prox() | t.Resolvent() | t.NearestSubgradient() | t.LinearMinimiser():
                return methods.value(self, u)
            case t.Pi():
                return scalar(gmpy2.const_pi())
        return self._array(u)

    def _array(self, u: t.Term) -> Array:
        of = self.value
        match u:
            case t.Transpose(v):
                return of(v).T
            case t.Hadamard(v, w):
                return of(v) * of(w)
            case t.Trace(v):
                return scalar(of(v).trace())
            case t.Det(v):
                return scalar(determinant(of(v)))
            case t.Inverse(v):
                return adjugate(of(v)) / self._nonzero(determinant(of(v)))
            case t.Diag(v):
                return table(self.size(u.shape), lambda r, c: of(v)[r, 0] if r == c else 0)
            case t.Identity(shape):
                return table(self.size(shape), operator.eq)
            case t.Fill(x, shape):
                return np.full(self.size(shape), self.number(x))
            case t.Matrix(rows):
                return table(u.shape, lambda r, c: self.number(rows[r][c]))
            case t.Table((i, j), shape, body):
                return table(self.size(shape), lambda r, c: self.where(i, r + 1).where(j, c + 1).number(body))
            case t.Entry(v, i, j):
                entries, row, column = of(v), self.whole(i), self.whole(j)
                if not (1 <= row <= entries.shape[0] and 1 <= column <= entries.shape[1]):
                    raise NoValue
                return scalar(entries[row - 1, column - 1])
            case t.Blocks(rows):
                return np.vstack([np.hstack([of(each) for each in row]) for row in rows])
            case t.LargestEigenvalue() | t.OperatorNorm() | t.MatrixRoot():
                return spectral_value(self, u)
            case t.Limit():
                return limits.value(self, u)
            case t.Partial():
                return partial_value(self, u)
        if isinstance(u, chance.TERMS):
            return chance.value(self, u)
        raise Unsupported(type(u).__name__)

    def _nonzero(self, x: Any) -> Any:
        if not self.sign(x):
            raise NoValue
        return x

    def _power(self, base: Any, exponent: Any) -> Any:
        side, whole = self.sign(base), self.is_whole(exponent)
        if (side == 0 and self.sign(exponent) < 0) or (side < 0 and not whole):
            raise NoValue
        if side == 0:
            return not self.sign(exponent)
        return self._in_range(base ** (gmpy2.rint(exponent) if whole else exponent))

    def _elementary(self, name: str, x: Any) -> Any:
        if name not in ELEMENTARY:
            raise Unsupported(name)
        if name in ("log", "sqrt") and (side := self.sign(x)) <= 0:
            if side < 0 or name == "log":
                raise NoValue
            return 0
        if abs(x) > LARGEST:
            raise Unknown
        if name in ("exp", "sinh", "cosh", "tanh") and abs(x) > 90:
            raise Unknown
        return getattr(gmpy2, name.replace("arc", "a"))(x)

    def _in_range(self, x: Any) -> Any:
        """A number too small would pass for zero, and one too large would drown the others."""
        if abs(x) > LARGEST or (abs(x) < SMALLEST and not self.depth):
            raise Unknown
        return x

    def call(self, f: t.AnyFunction, *args: Array) -> Array:
        if isinstance(f, t.Section):
            return section_value(self, f, args[0])
        if isinstance(f, t.Function):
            if not isinstance(given := self.get(f), t.Definition):
                return given.value(self, *args)
            return World(self.instance, None, self.depth).call(given, *args)
        return World(self.instance, self.bound | dict(zip(f.params, args, strict=True)), self.depth).value(f.body)

    def gradient(self, f: t.AnyFunction, x: Array) -> Array:
        if f.is_variable and isinstance(given := self.get(f), Table | Member):
            return given.gradient(self, x)
        return self.slopes(lambda inside, z: inside.call(f, z), x)

    def hessian(self, f: t.AnyFunction, x: Array) -> Array:
        if f.is_variable and isinstance(given := self.get(f), Member) and given.derivatives < 2:
            raise NoValue
        return self.slopes(lambda inside, z: inside.gradient(f, z), x)

    def slopes(self, f: Callable[[World, Array], Array], x: Array) -> Array:
        """The gradient, derivative or Jacobian. It has no value at a kink or a jump."""
        if self.depth >= len(self.instance.care.steps):
            raise Unsupported("a third derivative")
        f(self, x)  # it needs a value here
        inside = World(self.instance, self.bound, self.depth + 1)
        here = f(inside, x)  # with the same steps as its neighbours, so that their errors cancel
        step = self.instance.care.steps[self.depth]

        def quotients(unit: Array, h: Any) -> list[Array]:
            found = []
            for side in (h, -h):
                with suppress(NoValue):
                    found.append((f(inside, x + side * unit) - here) / side)
            if not found:
                raise Unknown
            return found

        def along(unit: Array) -> Array:
            sides = quotients(unit, step)
            if len(sides) == 1:  # at the edge of the domain, only an infinite slope is sure to be none
                raise NoValue if length(quotients(unit, step / 2**20)[0]) > 2 * length(sides[0]) else Unknown
            gap, mean = length(sides[0] - sides[1]), (sides[0] + sides[1]) / 2
            if gap <= step * 2**40 * (1 + length(here)) and length(mean) < LARGEST:
                return mean
            closer = quotients(unit, step / 2**20)
            raise NoValue if gap and length(closer[0] - closer[-1]) > gap * 0.999 else Unknown

        parts = [along(unit.reshape(x.shape)) for unit in np.eye(x.size, dtype=object)]
        return np.array(parts).reshape(x.shape) if here.size == 1 else np.hstack(parts)
