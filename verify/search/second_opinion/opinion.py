"""Ask sympy about a proved equation, and look for a point that confirms a disagreement."""

from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import prod

import sympy as sp

from verify import terms as t
from verify.claims.result import Result
from verify.kernel.evidence import Witness
from verify.kernel.proof.witness import check_instance
from verify.kernel.theory import opened
from verify.search.second_opinion.simplifying import vanishes
from verify.search.second_opinion.unknowns import Point, Unknowns
from verify.search.second_opinion.written_out import Bound, Expr, Writer
from verify.terms.printing.text import text

MOST_CASES, POINTS = 16, 12


def with_second_opinion(result: Result) -> Result:
    """The verdict stays as it is. A confirmed disagreement marks the result as our own fault."""
    if result.verdict != "proved" or result.claim is None or not _is_equation((claim := opened(result.claim)).goal):
        return result
    # Whatever sympy can't do, or raises, leaves the question undecided.
    with suppress(Exception):
        if _agrees(claim):
            return replace(result, sympy="agrees")
    for seed in range(POINTS):
        with suppress(Exception):
            if (witness := _disagreement(claim, Point(claim.hypotheses, seed))) is not None:
                values = ", ".join(f"{text(name)} = {text(value)}" for name, value in witness.values)
                reason = f"The kernel accepted a certificate, but sympy finds the sides to differ{values and ' at '}"
                return replace(result, sympy="disagrees", inconsistent=True, reason=f"{reason}{values}.")
    return replace(result, sympy="undecided")


def _is_equation(goal: t.Prop) -> bool:
    match goal:
        case t.And(parts):
            return bool(parts) and all(map(_is_equation, parts))
        case t.Every(body=body):
            return _is_equation(body)
    return isinstance(goal, t.Rel) and goal.op == "="


def _gaps(writer: Writer, goal: t.Prop, bound: Bound) -> list[Expr]:
    """Left side minus right side, for each entry of each equation."""
    if isinstance(goal, t.Rel):
        return list(writer.grid(goal.left, bound) - writer.grid(goal.right, bound))
    if isinstance(goal, t.Every):
        return [gap for inside in writer.over(goal, bound) for gap in _gaps(writer, goal.body, inside)]
    return [gap for part in t.conjuncts(goal) for gap in _gaps(writer, part, bound)]


def _agrees(claim: t.Claim) -> bool:
    unknowns = Unknowns(claim.hypotheses)

    def in_every_case(gap: Expr) -> bool:
        choices = {symbol: values for symbol, values in unknowns.choices.items() if gap.has(symbol)}
        if prod(map(len, choices.values())) > MOST_CASES:
            return vanishes(gap)
        return all(vanishes(gap.xreplace(dict(zip(choices, case, strict=True)))) for case in product(*choices.values()))

    gaps = _gaps(unknowns.writer, claim.goal, {})
    return bool(gaps) and all(map(in_every_case, gaps))


def _disagreement(claim: t.Claim, point: Point) -> Witness | None:
    if not any(map(_is_not_zero, _gaps(point.writer, claim.goal, {}))):
        return None
    witness = point.witness(claim)
    check_instance(claim, witness)
    return witness


def _is_not_zero(number: Expr) -> bool:
    """The leading digits must stay as the precision doubles, which rounding noise does not."""
    if any(
        abs(each.args[0].evalf(5)) > 1e4 for each in sp.postorder_traversal(number) if isinstance(each, sp.Function)
    ):
        return False  # exp of a huge number takes as many digits
    rough, fine = number.evalf(30), number.evalf(60)
    return bool(rough.is_Float and fine.is_Float and abs(rough - fine) < abs(fine) / 10**20)
