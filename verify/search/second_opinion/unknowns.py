"""What the free variables of a claim stand for once it is written out: sympy's symbols, or the numbers of a point."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from random import Random
from typing import Any

import sympy as sp

from verify import terms as t
from verify.kernel.evidence import Witness
from verify.search.second_opinion.written_out import Expr, Grid, Unwritable, Writer, single

WHOLE_NUMBERS = {"count": 2, "natural": 2, "integer": 2}
SIGNS = {">": "positive", ">=": "nonnegative", "<": "negative", "<=": "nonpositive"}
NUMBERS = [sp.Rational(n, 2) for n in (0, 0, 1, 1, 2, 2, 3, 4, 6, -1, -2, -4)]


class Unknowns:
    """Hypotheses that fix a variable, or give its sign, symmetry or few values, are built in. Others are not used."""

    def __init__(self, hypotheses: tuple[t.Prop, ...]) -> None:
        self.hypotheses = t.conjuncts(*hypotheses)
        self.writer = Writer(self._value, self.function)
        self.values: dict[t.Sym | t.At, Grid | None] = {}  # None while it is being worked out
        self.fixed: dict[t.Sym | t.At, t.Term] = {}
        self.choices: dict[Expr, list[Expr]] = {}

    def function(self, f: t.Function, at: Grid) -> Expr:
        return _unknown_function(f.name, len(at), 0)(*at)

    def entry(self, name: str, **signs: bool) -> Expr:
        return sp.Symbol(name, real=True, **signs)

    def whole_number(self, kind: str) -> int:
        return WHOLE_NUMBERS[kind]

    def one_of(self, name: str, values: list[Expr]) -> Expr:
        self.choices[symbol := self.entry(name)] = values
        return symbol

    def _value(self, name: t.Sym | t.At) -> Grid:
        if name not in self.values:
            self.values[name] = None
            self.values[name] = self._made(name, f"v{len(self.values)}")
        if (found := self.values[name]) is None:
            raise Unwritable
        return found

    def recurrence(self, name: t.Term) -> t.Term | None:
        for rule in self.hypotheses:
            if isinstance(rule, t.Recurrence) and isinstance(name, t.At) and rule.sequence is name.family:
                step = self.writer.whole(name.index, {}) - rule.offset
                return t.substitute(rule.body, {rule.index: t.term(step)}) if step >= rule.first else None
        return None

    def _about(self, name: t.Sym | t.At) -> Iterator[t.Prop]:
        for prop in self.hypotheses:
            if isinstance(prop, t.Every) and isinstance(name, t.At) and name.family in prop.free:
                first, k, last = (self.writer.whole(each, {}) for each in (prop.first, name.index, prop.last))
                yield from t.conjuncts(prop.at(name.index)) if first <= k <= last else ()
            else:
                yield prop

    def _made(self, name: t.Sym | t.At, label: str) -> Grid:
        if (step := self.recurrence(name)) is not None:
            return self.writer.grid(step, {})
        signs, options, symmetric = {}, [], False
        for prop in self._about(name):
            match prop:
                case t.Rel(left, "=", right) if left is name and right is name.T:
                    symmetric = True
                case t.Rel(left, "=", right) if left is name and name not in t.walk(right):
                    self.fixed[name] = right
                    return self.writer.grid(right, {})
                case t.Rel(left, op, t.ZERO) if left is name and op in SIGNS:
                    signs = {SIGNS[op]: True}
                case t.Or(parts) if all(isinstance(p, t.Rel) and p.fields[:2] == (name, "=") for p in parts):
                    options = [part.fields[2] for part in parts]
                case t.Is(subject, "symmetric" | "positive semidefinite" | "positive definite") if subject is name:
                    symmetric = True
        if options and name.is_scalar:
            return single(self.one_of(label, [self.writer.scalar(each, {}) for each in options]))
        if isinstance(name, t.Sym) and name.kind != "real":
            return single(self.whole_number(name.kind))
        grid = sp.Matrix(*self.writer.size(name.shape, {}), lambda r, c: self.entry(f"{label}_{r}_{c}", **signs))
        return sp.Matrix(*grid.shape, lambda r, c: grid[min(r, c), max(r, c)]) if symmetric else grid


@cache
def _unknown_function(name: str, arity: int, *slots: int) -> Any:
    """A function of which nothing is known, or its derivative in these arguments, counted from 1."""

    def fdiff(self: Any, slot: int = 1) -> Expr:
        return _unknown_function(name, arity, *sorted((*slots, slot)))(*self.args)

    return type(f"{name}{slots}", (sp.Function,), {"fdiff": fdiff, "is_real": True})


class Point(Unknowns):
    """Small numbers, drawn at random. Every unknown function is half the squared norm."""

    def __init__(self, hypotheses: tuple[t.Prop, ...], seed: int) -> None:
        super().__init__(hypotheses)
        self.random = Random(seed)

    def function(self, f: t.Function, at: Grid) -> Expr:
        return sum(entry**2 for entry in at) / 2

    def entry(self, name: str, **signs: bool) -> Expr:
        return self.random.choice([x for x in NUMBERS if all(getattr(x, f"is_{sign}") for sign in signs)])

    def whole_number(self, kind: str) -> int:
        return self.random.randint(kind == "count", 3)

    def one_of(self, name: str, values: list[Expr]) -> Expr:
        return self.random.choice(values)

    def witness(self, claim: t.Claim) -> Witness:
        """The point as the kernel reads one, with values for what only the hypotheses speak of."""
        functions = []
        for variable in t.variables(claim):
            if isinstance(variable, t.Sym):
                self._value(variable)
            elif isinstance(variable, t.Family):
                last = variable.first if variable.last is None else self.writer.whole(variable.last, {})
                for k in range(variable.first, last + 1):
                    self.writer.grid(variable[k], {})
            else:
                z = t.fresh(t.Sym("z", variable.domain), claim)
                functions.append((variable, t.Definition("", (z,), t.Norm(z) ** 2 / 2)))
        given = [(name, grid) for name, grid in self.values.items() if self.recurrence(name) is None]
        return Witness(tuple((name, self._constant(name, grid)) for name, grid in given), tuple(functions))

    def _constant(self, name: t.Sym | t.At, grid: Grid) -> t.Term:
        if not all(entry.is_Rational for entry in grid):
            if name not in self.fixed:
                raise Unwritable
            return self.fixed[name]
        rows = tuple(tuple(t.term(Fraction(int(x.p), int(x.q))) for x in row) for row in grid.tolist())
        return rows[0][0] if len(grid) == 1 else t.Matrix(rows)
