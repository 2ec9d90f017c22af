"""Limits of formulas."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from verify.terms.expressions import Shape, Sym, Term, need, need_scalars
from verify.terms.node import substitute
from verify.terms.operators import Operation
from verify.terms.probability import Assertion

Side: TypeAlias = Literal["both", "below", "above"]


@dataclass(frozen=True, eq=False)
class Limit(Operation):
    """Of a number, as `variable` comes to `point` from `side`. No point is ∞ from below, and -∞ from above."""

    variable: Sym
    point: Term | None
    side: Side
    body: Term
    binder = "variable"
    scope = ("body",)

    def infer(self) -> Shape:
        need(self.point is not None or self.side != "both", "∞ is approached from one side")
        need(self.variable.kind == "real" or (self.point, self.side) == (None, "below"), "a whole number tends to ∞")
        need(not self.variable.is_random, "the variable of a limit is not random")
        return need_scalars("each part of a limit", self.variable, self.body, *filter(None, [self.point]))

    def at(self, value: Term) -> Term:
        return substitute(self.body, {self.variable: value})


@dataclass(frozen=True, eq=False)
class Finite(Assertion):
    """The body has a value wherever its variable is near enough, and tends to a number."""

    limit: Limit
