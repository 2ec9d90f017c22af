"""Terms and statements at one concrete instance, in 700-bit floats. Derivatives are central differences."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import pairwise, product
from random import Random
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpfr

from verify import terms as t

BITS, STEP, TIE = 700, 2.0**-200, 1e-45
Array = Any  # two-dimensional, of mpfr
FOLDS = {"sum": operator.add, "prod": operator.mul, "min": np.minimum, "max": np.maximum}
SIGNS = {"<": [-1], "<=": [-1, 0], "=": [0], ">=": [0, 1], ">": [1], "!=": [-1, 1]}


class NoValue(Exception):
    """The term is undefined here."""


class Unknown(Exception):
    """The judge cannot tell."""


def scalar(x: Any) -> Array:
    return np.array([[mpfr(x)]], dtype=object)


def dot(u: Array, v: Array) -> Any:
    return (u * v).sum()


def length(u: Array) -> Any:
    return gmpy2.sqrt(dot(u, u))


def sign(a: Any, b: Any = 0) -> int:
    return 0 if abs(a - b) <= TIE * (1 + abs(a) + abs(b)) else 1 if a > b else -1


def slope(f: Callable[[Array], Array], x: Array) -> list[Array]:
    steps = [STEP * unit.reshape(x.shape).astype(object) for unit in np.eye(x.size)]
    return [(f(x + step) - f(x - step)) / (2 * STEP) for step in steps]


@dataclass(frozen=True)
class Table:
    rows: list[tuple[Array, Array, Array]]  # point, gradient, value

    def at(self, x: Array) -> tuple[Array, Array, Array]:
        for row in self.rows:
            if not sign(length(row[0] - x)):
                return row
        raise Unknown

    def __call__(self, x: Array) -> Array:
        return self.at(x)[2]


@dataclass(frozen=True)
class World:
    missing: Callable[[World, Any], Any]  # the value of a symbol, a function or a (family, index), asked for once
    values: dict[Any, Any] = field(default_factory=dict)
    bound: dict[t.Sym, Array] = field(default_factory=dict)
    probed: list[t.Prop] = field(default_factory=list)  # statements about all points that were only sampled

    def get(self, key: Any) -> Any:
        if key not in self.values:
            self.values[key] = self.missing(replace(self, bound={}), key)
        return self.values[key]

    def where(self, symbol: t.Sym, value: Any) -> World:
        return replace(self, bound=self.bound | {symbol: scalar(value) if isinstance(value, int) else value})

    def number(self, u: t.Term) -> Any:
        return self.value(u)[0, 0]

    def whole(self, u: t.Term | int) -> int:
        if isinstance(u, int):
            return u
        if not gmpy2.is_integer(x := self.number(u)) or abs(x) > 5000:
            raise Unknown
        return int(x)

    def size(self, shape: t.Shape) -> tuple[int, int]:
        return self.whole(shape[0]), self.whole(shape[1])

    def over(self, binder: t.Fold | t.Every) -> Iterator[World]:
        return (self.where(binder.index, k) for k in range(self.whole(binder.first), self.whole(binder.last) + 1))

    def function(self, f: t.AnyFunction) -> Callable[..., Array]:
        if isinstance(f, t.Function):
            return self.get(f)
        return lambda *xs: replace(self, bound=self.bound | dict(zip(f.params, xs, strict=True))).value(f.body)

    def gradient(self, f: t.AnyFunction, x: Array) -> Array:
        g = self.function(f)
        return g.at(x)[1] if isinstance(g, Table) else np.array(slope(g, x)).reshape(x.shape)

    def value(self, u: t.Term) -> Array:
        of = self.value
        match u:
            case t.Num(x):
                return scalar(x.numerator) / x.denominator
            case t.Pi():
                return scalar(gmpy2.const_pi())
            case t.Sym():
                return self.bound[u] if u in self.bound else self.get(u)
            case t.At(t.Definition() as f, k):
                return self.function(f)(of(k))
            case t.At(family, index):
                if (k := self.whole(index)) < family.first or (family.last is not None and k > self.whole(family.last)):
                    raise NoValue
                return self.get((family, k))
            case t.Apply(f, args):
                return self.function(f)(*map(of, args))
            case t.Grad(f, x):
                return self.gradient(f, of(x))
            case t.Hess(f, x):
                return np.hstack(slope(lambda z: self.gradient(f, z), of(x)))
            case t.Add(terms):
                return sum(map(of, terms))
            case t.Neg(v):
                return -of(v)
            case t.Mul(v, w):
                return of(v) * of(w) if v.is_scalar or w.is_scalar else of(v) @ of(w)
            case t.Div(v, w):
                if not sign(below := self.number(w)):
                    raise NoValue
                return of(v) / below
            case t.Pow(v, w) if v.is_scalar:
                return scalar(_power(self.number(v), self.number(w)))
            case t.Func(name, v) if v.is_scalar:
                x = self.number(v)
                if (name == "log" and (x <= 0 or abs(x) < 2**-650)) or (name == "sqrt" and sign(x) < 0):
                    raise NoValue
                if not gmpy2.is_finite(y := getattr(gmpy2, name)(abs(x) if name == "sqrt" else x)) or abs(y) > 1e40:
                    raise Unknown
                return scalar(y)
            case t.Norm(v):
                return scalar(length(of(v)))
            case t.Transpose(v):
                return of(v).T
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
            case t.Fill(x, shape):
                return np.full(self.size(shape), self.number(x))
            case t.Matrix(rows):
                return np.array([[self.number(x) for x in row] for row in rows], dtype=object)
            case t.Entry(v, i, j):
                return scalar(of(v)[self.whole(i) - 1, self.whole(j) - 1])
        raise Unknown

    def probes(self, shape: t.Shape) -> list[Array]:
        """At and around zero and the points of the instance."""
        size, random = self.size(shape), Random(0)
        known = [x for x in self.values.values() if isinstance(x, np.ndarray) and x.shape == size]
        centres = [np.full(size, mpfr(0)), *known[-6:]]
        offsets = [np.array([random.gauss(0, s) for _ in range(size[0] * size[1])]) for s in (1e-9, 0.02, 0.5, 4)]
        return centres + [
            x + side * d.reshape(size).astype(object) for d in offsets for x in centres for side in (1, -1)
        ]

    def holds(self, prop: t.Prop) -> bool:
        match prop:
            case t.Rel(left, op, right):
                signs = [sign(a, b) for a, b in zip(self.value(left).flat, self.value(right).flat, strict=True)]
                return max(signs, key=abs) in SIGNS[op]
            case t.And(parts):
                return all(map(self.holds, parts))
            case t.Or(parts):
                return any(map(self.holds, parts))
            case t.Not(inside):
                return not self.holds(inside)
            case t.Implies(premise, conclusion):
                return not self.holds(premise) or self.holds(conclusion)
            case t.Iff(left, right):
                return self.holds(left) == self.holds(right)
            case t.Every(_, _, _, body):
                return all(each.holds(body) for each in self.over(prop))
        self.probed.append(prop)
        for symbol in t.variables(prop):
            if isinstance(symbol, t.Sym):
                self.value(symbol)  # so that probes are made around it
        match prop:
            case t.ForAll(z, body):
                values = self.probes(z.shape) if z.kind == "real" else range(z.kind == "count", 8)
                return all(self.where(z, x).holds(body) for x in values)
            case t.Minimizes(point, f):
                g, x = self.function(f), self.value(point)
                others = [row[0] for row in g.rows] if isinstance(g, Table) else self.probes(point.shape)
                flat = not isinstance(g, Table) or not sign(length(g.at(x)[1]))
                return flat and all(sign(g(x)[0, 0], g(z)[0, 0]) <= 0 for z in others)
            case t.Has(f, name, constant):
                return self._belongs(f, name, self.number(constant or t.ZERO))
        raise Unknown

    def _belongs(self, f: t.AnyFunction, name: str, c: Any) -> bool:
        g = self.function(f)
        if isinstance(g, Table):
            pairs = list(product(g.rows, repeat=2))
        else:
            pairs = list(pairwise((x, self.gradient(f, x), g(x)) for x in self.probes(f.domain)[::3]))
        return all(_fits(name, c, *pair) for pair in pairs + [pair[::-1] for pair in pairs])


def _fits(name: str, c: Any, one: tuple[Array, Array, Array], other: tuple[Array, Array, Array]) -> bool:
    (x, gx, fx), (y, gy, fy) = one, other
    rise, distance = (fx - fy)[0, 0] - dot(gy, x - y), length(x - y)
    room = {
        "convex": rise,
        "concave": -rise,
        "strongly convex": rise - c / 2 * distance**2,
        "smooth": min(c * distance - length(gx - gy), c / 2 * distance**2 - abs(rise)),
        "lipschitz": c * distance - abs((fx - fy)[0, 0]),
    }
    return sign(room.get(name, 0)) >= 0


def _power(base: Any, exponent: Any) -> Any:
    base = base if abs(base) > 2**-650 else mpfr(0)
    if (base == 0 and exponent < 0) or (base < 0 and not gmpy2.is_integer(exponent)):
        raise NoValue
    return base**exponent
