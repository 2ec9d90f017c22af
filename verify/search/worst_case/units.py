"""Dimensional analysis: which parameters only set a scale, and the power of them that each term carries.

Rescaling points and function values maps a claim to itself with other values of L, R or G. So those can be set to 1
in the search, and put back into its certificate as monomials.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from operator import mul
from typing import Any

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.derivative import unfolded
from verify.search.elimination import Elimination
from verify.search.worst_case.exact import Vector, combined, difference, fraction


class Units:
    """A unit is a vector of exponents. Of the `parameters`, the first are the ones preferred as scales."""

    def __init__(self, statements: Iterable[t.Prop], parameters: Sequence[t.Term]) -> None:
        self._names: dict[Any, int] = {parameter: k for k, parameter in enumerate(parameters)}
        self._equal = Elimination()
        self._units: dict[t.Node, Vector | None] = {}
        for statement in statements:
            self._unit(statement)
        self.scales = {k: parameter for k, parameter in enumerate(parameters) if k not in self._equal.solved}

    def of(self, u: t.Term) -> Vector:
        return {k: n for k, n in self._equal.reduced(self._unit(u) or {}).items() if k in self.scales}

    def monomial(self, c: t.Term, unit: Vector) -> t.Term:
        """The term times the scales to these powers."""

        def powers(sign: int) -> list[t.Term]:
            exponents = [(self.scales[k], n * sign) for k, n in sorted(unit.items()) if n * sign > 0]
            return [base if n == 1 else base ** fraction(n) for base, n in exponents]

        above, below = powers(1), powers(-1)
        top = reduce(mul, above if c is t.ONE and above else [c, *above] if c.is_scalar else [*above, c])
        return top / reduce(mul, below) if below else top

    def _named(self, name: Any) -> Vector:
        return {self._names.setdefault(name, len(self._names)): mpq(1)}

    def _same(self, *units: Vector | None) -> Vector | None:
        """Make these units one. Zero has any unit, which is written None."""
        known = [unit for unit in units if unit is not None]
        for other in known[1:]:
            self._equal.add(difference(known[0], other))
        return known[0] if known else None

    def _product(self, *factors: tuple[Any, t.Term]) -> Vector | None:
        units = [(n, self._unit(u)) for n, u in factors]
        known = [(n, unit) for n, unit in units if unit is not None]
        return combined(known) if len(known) == len(units) else None

    def _derivative(self, f: t.Function, order: int) -> Vector:
        return combined([(1, self._named(f)), (-order, self._named((f, "domain")))])

    def _unit(self, node: t.Node) -> Vector | None:
        if node not in self._units:
            unit = self._infer(node)
            self._units[node] = self._same(unit, self._named(node)) if node in self._names else unit
        return self._units[node]

    def _infer(self, node: t.Node) -> Vector | None:
        unit = self._unit
        match node:
            case t.Num(number):
                return {} if number else None
            case t.Sym():
                return self._named(node) if node.kind == "real" else {}
            case t.At(t.Family() as family):
                return self._named(family)
            case t.Apply(t.Function() as f, (at,)) | t.Grad(t.Function() as f, at) | t.Minimizes(at, t.Function() as f):
                self._same(unit(at), self._named((f, "domain")))
                return self._derivative(f, int(isinstance(node, t.Grad)))
            case t.Has(t.Function() as f, name, t.Term() as constant):
                return self._same(unit(constant), self._derivative(f, 1 if name == "lipschitz" else 2))
            case t.Prox(of, step, at) | t.Resolvent(of, step, at):
                if not isinstance(of, t.Region | t.Definition):
                    move = self._derivative(of, int(isinstance(node, t.Prox)))
                    self._same(combined([(1, unit(step) or {}), (1, move)]), self._named((of, "domain")))
                return self._same(unit(at), self._named((of, "domain")))
            case t.NearestSubgradient(t.Function() as f, at, slope) | t.Subgradient(slope, t.Function() as f, at):
                return self._same(unit(slope), unit(t.Grad(f, at)))
            case t.LinearMinimiser(region, slope, at) | t.Subgradient(slope, t.Region() as region, at):
                unit(slope)
                return self._same(unit(at), self._named((region, "domain")))
            case t.Belongs(at, region) | t.SetIs(region, _, t.Term() as at):
                return self._same(unit(at), self._named((region, "domain")))
            case t.MinimizesOver(at, objective, region):
                return self._same(unit(at), self._named((region, "domain"))) and unit(objective(at))
            case t.OperatorIs(t.Function() as f, quality, t.Term() as constant):
                slope_unit = combined([(-1 if quality == "cocoercive" else 1, self._derivative(f, 1))])
                return self._same(unit(constant), slope_unit)
            case t.Minimizes(at, t.Definition() as formula):
                return unit(formula(at))
            case t.Mul(left, right):
                return self._product((1, left), (1, right))
            case t.Div(above, below):
                return self._product((1, above), (-1, below))
            case t.Pow(base, t.Num(n)):
                return self._product((mpq(n), base))
            case t.Pow(base, t.Div(t.Num(n), t.Num(root))) if root:
                return self._product((mpq(n / root), base))
            case t.Func("sqrt", operand):
                return self._product((mpq(1, 2), operand))
            case t.Add(parts) | t.Extremum(_, parts):
                return self._same(*map(unit, parts))
            case t.Rel(left, _, right) | t.Recurrence(_, left, right):
                return self._same(unit(left), unit(right))
            case t.Neg(inside) | t.Norm(inside) | t.Transpose(inside) | t.Trace(inside) | t.Fill(inside):
                return unit(inside)
            case t.Fold("sum" | "min" | "max"):
                return unit(node.body)
            case t.Cases(branches):
                for guard, _ in branches:
                    unit(guard)
                return self._same(*[unit(branch) for _, branch in branches])
            case t.Term():
                with suppress(Rejected):  # as the derivative of an integral is
                    if (plain := unfolded(node)) is not None:
                        return unit(plain)
        inside_units = [unit(child) for child in node.children if isinstance(child, t.Term | t.Prop)]
        return self._same({}, *inside_units) if isinstance(node, t.Term) else None
