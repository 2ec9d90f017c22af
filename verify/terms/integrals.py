"""Integrals over intervals and whole spaces, and the gamma function."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from verify.terms.expressions import ZERO, Cases, Shape, Sym, Term, need_scalars
from verify.terms.node import substitute
from verify.terms.operators import Operation
from verify.terms.probability import need_real
from verify.terms.statements import TRUE, And, rel


@dataclass(frozen=True, eq=False)
class Integral(Operation):
    """None is -∞ as the lower limit, and ∞ as the upper. Swapping the limits changes the sign.

    Over a vector or a matrix it has no limits, and is over the whole space.
    """

    variable: Sym
    lower: Term | None
    upper: Term | None
    body: Term
    binder = "variable"
    scope = ("body",)

    def infer(self) -> Shape:
        need_real(self.variable)
        if limits := [each for each in (self.lower, self.upper) if each is not None]:
            need_scalars("a variable with limits, or a limit of integration", self.variable, *limits)
        return self.body.shape

    def at(self, value: Term) -> Term:
        return substitute(self.body, {self.variable: value})


@dataclass(frozen=True, eq=False)
class Special(Operation):
    """Γ or ψ = Γ'/Γ, of a positive number."""

    name: Literal["gamma", "digamma"]
    operand: Term

    def infer(self) -> Shape:
        return need_scalars(f"the argument of the {self.name} function", self.operand)


def factorial(n: Term) -> Term:
    return Special("gamma", n + 1)


def binomial(n: Term, k: Term) -> Term:
    """For a natural n and an integer k."""
    within = And((rel(k, ">=", 0), rel(k, "<=", n)))
    return Cases(((within, factorial(n) / (factorial(k) * factorial(n - k))), (TRUE, ZERO)))
