"""Rows: quantities of known sign, which a linear program may add up to a goal."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from verify.kernel.algebra.rational import UNIT, Atom, Value
from verify.kernel.algebra.signs import NIL, NONNEGATIVE, POSITIVE, Signs, of_product
from verify.kernel.evidence import Known, Rejected, Source, Square
from verify.kernel.meaning.context import Context
from verify.kernel.proof.combination import margin
from verify.kernel.proof.sources import arguments_of, premises_and_conclusion, statement_of
from verify.search.budget import spend
from verify.terms import ONE, Norm, Prop, Rel, ShapeError, Term, conjuncts, negation


@dataclass(frozen=True)
class Row:
    value: Value
    signs: Signs
    factors: tuple[Source | Square, ...] = ()
    weight: Term = ONE
    # What has to be proved before the row may be used. That is put off until a solution asks for the row.
    needs: Source | Prop | None = None
    cost: float = 1.0
    independent_of: Atom | None = None  # its multiplier may not depend on this atom

    def times(self, value: Value, written: Term, signs: Signs) -> Row:
        weight = written if self.weight is ONE else written * self.weight
        return replace(self, value=self.value * value, signs=of_product(self.signs, signs), weight=weight)


UNIT_ROW = Row(UNIT, POSITIVE, cost=0.5)


def rows_of(context: Context, sources: Iterable[Source | Prop]) -> list[Row]:
    """The scalar relations that the sources conclude. A bare statement is one that is expected to be provable."""
    rows = []
    for source in sources:
        spend(20)
        with suppress(Rejected, ShapeError):
            statement = source if isinstance(source, Prop) else statement_of(source, {})
            premises, conclusion = premises_and_conclusion(statement)
            brought = [statement] if isinstance(source, Prop) else [*arguments_of(source), statement]
            defined = all(each in context.hypotheses or not context.missing(each) for each in brought)
            unproved = [each for each in premises if not context.evident(each)]
            if any(context.evident(negation(each)) for each in unproved):
                continue
            for part in conjuncts(conclusion):
                if isinstance(part, Rel) and (part.left.is_scalar or part.op == "!="):
                    written, signs = margin(part)
                    value, cost = context.algebra.value(written), 1 + (part.op == "!=")
                    spend(5 * len(value.top))
                    if isinstance(source, Prop) or unproved or not defined or part is not conclusion:
                        rows.append(Row(value, signs, (Known(part),), needs=source, cost=3))
                    else:
                        rows.append(Row(value, signs, (source,), cost=cost))
    return rows


def squares_of(context: Context, roots: Iterable[Term]) -> list[Row]:
    rows = []
    for root in roots:
        spend(5)
        with suppress(Rejected):
            if not context.missing(root):
                rows.append(Row(context.algebra.value(Norm(root) ** 2), NONNEGATIVE, (Square(root),), cost=0.9))
    return rows


def unique(rows: Iterable[Row]) -> list[Row]:
    """Without rows that say nothing, or what a cheaper row says."""
    kept: dict[tuple[Value, Signs], Row] = {}
    for row in rows:
        if row.value.top or row.signs == POSITIVE:
            lead = row.value.top[max(row.value.top)] if row.value.top else 1
            key = row.value.scaled(1 / (lead if row.signs == NIL else abs(lead))), row.signs
            if key not in kept or row.cost < kept[key].cost:
                kept[key] = row
    return list(kept.values())
