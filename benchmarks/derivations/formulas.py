"""Random terms and statements. Each kind of node is built from the types of its fields, so a new one joins unasked."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from benchmarks.derivations import chance, methods
from verify import terms as t
from verify.kernel.theory import CLASSES, QUALITIES
from verify.terms.node import nodes_in

d, N, n = t.Sym("d", kind="count"), t.Sym("N", kind="count"), t.Sym("n", kind="natural")
j, k = t.Sym("j", kind="integer"), t.Sym("k", kind="integer")
NUMBERS = [t.term(Fraction(x)) for x in (0, 0, 1, 1, 1, -1, 2, 2, -2, 3, "1/2", "1/2", "-1/2", "3/2")]
FIRSTS = [t.ONE] * 7 + [t.ZERO, t.term(2), n]
LASTS = [N, N, N - 1, N - 1, N - 1, n, n, n + 1, N + 1, j, t.ZERO, t.ONE, t.term(2), t.term(3)]
INDICES = [t.ONE, t.ONE, t.ONE, t.ZERO, t.term(2), j, n, n + 1, N]
SIZES = (1, 1, 1, 1, d, d, N, 2, 2)
NAMES = {"name": t.ELEMENTARY, "property": CLASSES, "quality": QUALITIES}  # fields that name a record
NODES = [kind for kind in vars(t).values() if isinstance(kind, type) and is_dataclass(kind)]
KINDS = [kind for kind in NODES if issubclass(kind, t.Term | t.Prop) and kind not in (t.Sym, t.Num, t.Recurrence)]
KINDS = [kind for kind in KINDS if not issubclass(kind, chance.KINDS)]  # those have a strategy of their own
RARE = dict.fromkeys([kind for kind in KINDS if issubclass(kind, t.Step | t.Predicate)], 0.15)  # few have a value
WEIGHTS = RARE | {t.Add: 4, t.Mul: 5, t.Div: 2, t.Pow: 3, t.Func: 6, t.Fold: 4, t.Norm: 2, t.Rel: 14, t.Every: 2}
Scope = tuple[t.Sym, ...]
Plan = tuple[t.Shape, t.Shape, str]  # the shape of the first operand, that of the others, the kind of a bound symbol


class Formulas:
    """Few variables, so that they meet often, and a random half of the kinds of term, so that these nest."""

    def __init__(self, random: Random, size: t.Dim | None = None) -> None:
        self.random, self.size = random, size or random.choice(SIZES)
        self.kinds = {kind for kind in KINDS if issubclass(kind, t.Prop) or random.random() < 0.6}
        self.last: t.Node | None = None

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *options: Any) -> Any:
        return options[int(self.random.random() * len(options))]

    def shape(self) -> t.Shape:
        return self.pick(t.SCALAR, t.SCALAR, (self.size, 1), (self.size, 1), (self.size, self.size))

    def number(self) -> t.Term:
        return self.pick(*NUMBERS)

    def family(self, shape: t.Shape) -> t.Family:
        return _families(shape)[self.chance(0.5)]

    def index(self, scope: Scope) -> t.Term:
        whole = [each for each in scope if each.kind != "real"]
        if whole and self.chance(0.85):
            index = self.pick(*whole)
            return index if self.chance(0.8) else index + self.pick(1, -1)
        return self.pick(*INDICES) if self.chance(0.95) else self.leaf(t.SCALAR, ())

    def leaf(self, shape: t.Shape, scope: Scope) -> t.Term:
        if scope and self.chance(0.55):
            bound = self.pick(*scope)
            if bound.kind != "real" and (shape != t.SCALAR or self.chance(0.5)):
                return self.family(shape)[self.index(scope)]
            if bound.shape == shape:
                return bound
        if shape == t.SCALAR and self.chance(0.35):
            return self.number() if self.chance(0.8) else self.pick(n, N, j)
        return self.pick(*_symbols(shape))

    def term(self, shape: t.Shape, depth: int, scope: Scope = ()) -> t.Term:
        if depth <= 0 or self.chance(0.1):
            return self.leaf(shape, scope)
        return self._any(shape, depth, scope) or self.leaf(shape, scope)

    def statement(self, depth: int, scope: Scope = ()) -> t.Prop:
        plain = depth <= 0 or (found := self._any(None, depth, scope)) is None
        return self.relation(self.leaf(t.SCALAR, scope), self.term(t.SCALAR, 0, scope)) if plain else found

    def relation(self, left: t.Term, right: t.Term) -> t.Rel:
        return t.Rel(left, self.pick(*(get_args(t.Relation) if left.is_scalar else ("=", "!="))), right)

    def recurrence(self) -> t.Recurrence:
        shape, index = self.pick(t.SCALAR, (self.size, 1)), self.pick(n, k)
        x = _families(shape)[1]
        body = t.substitute(self.term(shape, 2, (index, _symbols(shape)[0])), {_symbols(shape)[0]: x[index]})
        return t.Recurrence(index, x[index + 1], body, self.pick(0, 0, 1))

    def function(self, shape: t.Shape, depth: int, scope: Scope = (), value: t.Shape = t.SCALAR) -> t.AnyFunction:
        if value == t.SCALAR and self.chance(0.05):
            return self.section(shape, scope)
        return (
            t.Function("f" if value == t.SCALAR else "F", shape, value)
            if self.chance(0.4)
            else self.definition(shape, depth, scope, value)
        )

    def section(self, shape: t.Shape, scope: Scope) -> t.AnyFunction:
        """Of a function of two arguments, a family of functions, or a map."""
        two, family = t.Function("g", shape, leading=(shape,)), t.Function("h", shape, t.SCALAR, (t.SCALAR,), 1, N)
        return self.pick(
            t.section(two, self.pick(0, 1), (self.leaf(shape, scope),)),
            t.section(family, 1, (self.index(scope),)),
            t.section(t.Function("F", shape, (2, 1)), 0, (), (self.index(scope), t.ONE)),
        )

    def partial(self, shape: t.Shape, depth: int, scope: Scope) -> t.Term:
        call = t.Call.of(self.section(shape, scope), self.term(shape, depth - 1, scope))
        places = range(call.whole.first is not None, len(call.args))
        return t.Partial(
            *call,
            tuple(
                (self.pick(*places), self.pick(t.ONE, t.ONE, self.index(scope)), t.ONE)
                for _ in range(self.pick(2, 3, 3, 3))
            ),
        )

    def definition(self, shape: t.Shape, depth: int, scope: Scope = (), value: t.Shape = t.SCALAR) -> t.Definition:
        z = self._bound("real", shape)
        return t.Definition("", (z,), self._using(z, lambda: self.term(value, max(depth, 1), (*scope, z))))

    def twin(self, node: t.Node, scope: Scope = ()) -> Any:
        """The same with one part changed."""
        bound = tuple(nodes_in(getattr(node, node.binder))) if node.binder else ()
        parts = [each for each in node.children if isinstance(each, t.Term | t.Prop) and each not in bound]
        if bound and parts and self.chance(0.8):
            parts, scope = parts[-1:], (*scope, *bound)
        if isinstance(node, t.Rel) and self.chance(0.4):
            return self.relation(node.left, node.right)
        if not parts or isinstance(node, t.Sym):
            return self.term(node.shape, 1, scope) if isinstance(node, t.Term) else self.statement(1, scope)
        old = self.pick(*parts)
        new = self.twin(old, scope)
        with suppress(t.ShapeError):
            return node.map(lambda part: new if part is old else part)
        return node

    def of_kind(self, kind: type, shape: t.Shape, depth: int, scope: Scope = ()) -> t.Node:
        """A node of this class, or of one in this union. `shape` is that of a term, or of a function's argument."""
        if kind is t.Term:
            return self.term(shape, depth, scope)
        if kind is t.Prop:
            return self.statement(depth, scope)
        if kind == t.AnyFunction or kind is t.Definition:
            return (self.definition if kind is t.Definition else self.function)(shape, depth, scope)
        if isinstance(kind, UnionType):
            return self.of_kind(self.pick(*get_args(kind)), shape, depth, scope)
        if kind is t.Function:
            return t.Function("f", shape)
        if kind is t.Recurrence:
            return self.recurrence()
        if kind.is_variable:
            return self.family(shape) if kind is t.Family else kind(kind.__name__[0], shape)
        plans = _plans(self.size)
        fitting = plans[None if issubclass(kind, t.Prop) else shape].get(kind) or plans[t.SCALAR][kind]
        return self.built(kind, self.pick(*fitting), max(depth, 1), scope)

    def _any(self, shape: t.Shape | None, depth: int, scope: Scope) -> Any:
        plans = _plans(self.size)[shape] if self.kinds else {}
        kinds = [kind for kind in plans if kind in self.kinds]
        if kinds:
            (kind,) = self.random.choices(kinds, [WEIGHTS.get(kind, 1) for kind in kinds])
            with suppress(t.ShapeError):
                node = self.built(kind, self.pick(*plans[kind]), depth, scope)
                if node.free is not None and getattr(node, "shape", None) == shape:
                    return node
        return None

    def _bound(self, kind: str, shape: t.Shape) -> t.Sym:
        """Now and then it has the name of a free symbol."""
        if kind == "real":
            return t.Sym("z", shape) if self.chance(0.8) else _symbols(shape)[0]
        return self.pick(k, k, k, j) if kind == "integer" else self.pick(t.Sym("t", kind="natural"), n)

    def _using(self, symbol: t.Sym, make: Any) -> Any:
        found = make()
        return found if symbol in found.free else make()

    def built(self, kind: type, plan: Plan, depth: int, scope: Scope) -> Any:
        if kind is t.Partial:
            return self.partial(plan[0], depth, scope)
        if issubclass(kind, t.Step | t.Predicate):
            return methods.built(self, kind, plan[0], depth, scope)
        values: dict[str, Any] = {}
        inside, shapes = scope, iter((plan[0], *[plan[1]] * 5))
        for name, hint in _fields(kind):
            if name == kind.binder:
                values[name] = self._bound(plan[2], plan[0]) if hint is t.Sym else (k, j)
                inside = (*scope, *([values[name]] if hint is t.Sym else values[name]))
            elif name in ("first", "last"):
                values[name] = self.pick(*(FIRSTS if name == "first" else LASTS), *[s for s in scope if s is k])
            elif name in ("index", "row", "column"):
                values[name] = self.index(scope)
            elif name == "exponent" and self.chance(0.7):
                values[name] = self.pick(*NUMBERS, t.term(2), n, N)
            elif name == "constant":
                values[name] = self.term(t.SCALAR, depth - 2) if CLASSES[values["property"]].takes_constant else None
            elif name in NAMES:
                values[name] = self.pick(*NAMES[name])
            elif name == "size":
                values[name] = next(shapes)
            elif name == "right" and plan[0] == plan[1] and depth > 1 and self.chance(0.2):
                values[name] = self.twin(values["left"], scope)
            else:
                shape = None if get_origin(hint) is Literal else next(shapes)
                values[name] = self._field(hint, shape, depth - 1, inside if name in kind.scope else scope)
        return kind(*values.values())

    def _field(self, hint: Any, shape: Any, depth: int, scope: Scope) -> Any:
        origin, options = get_origin(hint), get_args(hint)
        if origin is Literal:
            return self.pick(options[0], *options)
        if origin is tuple and options[-1] is Ellipsis:
            count = (1, 2, 2) if options[0] is t.Term and shape != t.SCALAR else (1, 2, 2, 2, 2, 2, 3)
            return tuple(self._field(options[0], shape, depth, scope) for _ in range(self.pick(*count)))
        if origin is tuple:
            return tuple(self._field(each, shape, depth, scope) for each in options)
        if t.Family in options:
            return self.family(shape)
        if hint == t.AnyFunction:
            return self.function(shape, depth, scope, shape if self.chance(0.1) else t.SCALAR)
        if origin in (Union, UnionType):
            return None if (hint := self.pick(*options)) is NoneType else self._field(hint, shape, depth, scope)
        return self.of_kind(hint, shape, depth, scope)


@cache
def _symbols(shape: t.Shape) -> tuple[t.Sym, ...]:
    names = "aab" if shape == t.SCALAR else "uuv" if shape[1] == 1 else "rrs" if shape[0] == 1 else "AAB"
    return tuple(t.Sym(name, shape) for name in names)


@cache
def _families(shape: t.Shape) -> tuple[t.Family, t.Family]:
    mark = "" if shape == t.SCALAR else f"_{_symbols(shape)[0].name}"
    return t.Family(f"y{mark}", shape, 1, N), t.Family(f"x{mark}", shape, 0, None)


@cache
def _fields(kind: type) -> list[tuple[str, Any]]:
    hints = get_type_hints(kind, localns=vars(t))
    return [(each.name, hints[each.name]) for each in fields(kind) if each.default in (MISSING, None)]


@cache
def _plans(size: t.Dim) -> dict[t.Shape | None, dict[type, list[Plan]]]:
    """For each shape, and under None for statements, the operands that give it. They are found by trying."""
    shapes = [t.SCALAR] if size == 1 else [t.SCALAR, t.SCALAR, (size, 1), (1, size), (size, size)]
    formulas, found = Formulas(Random(0), size), defaultdict(dict)
    formulas.kinds = set()
    for kind in KINDS:
        for plan in product(shapes, shapes, ("integer", "natural", "real") if kind.binder else ("",)):
            for _ in range(8 if size == 1 else 3):
                with suppress(t.ShapeError):
                    node = formulas.built(kind, plan, 1, ())
                    found[getattr(node, "shape", None)].setdefault(kind, []).append(plan)
    return found
