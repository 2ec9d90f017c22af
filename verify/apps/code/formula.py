"""What the code is meant to compute, from any of the ways to say it."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from verify import terms as t
from verify.author.notation import Expr
from verify.author.theorem import Statement, Theorem
from verify.kernel.theory import opened
from verify.read import Unreadable, read_claim, read_term
from verify.terms.printing.text import text

Written: TypeAlias = str | Expr | t.Prop | Statement


@dataclass(frozen=True)
class Formula:
    value: t.Term
    hypotheses: tuple[t.Prop, ...]
    other_side: t.Term | None = None  # of an equation, which must agree with `value`


def formula_of(written: Written, context: str | Theorem) -> Formula:
    match written:
        case Statement(obligation):
            if obligation.erratum or obligation.claim is None:
                raise ValueError(f"{obligation.id} is an erratum; check the code against its repair")
            found = _computed_in(obligation.claim)
        case str() if isinstance(context, str):
            found = _read(written, context)
        case Expr(term) if isinstance(context, Theorem):
            found = Formula(term, tuple(context.hypotheses_for(term)))
        case t.Prop() if isinstance(context, Theorem):
            found = _computed_in(t.Claim(tuple(context.hypotheses_for(written)), written))
        case _:
            raise TypeError("give LaTeX and its context lines, an expression and its Theorem, or a claim of a Theorem")
    return _one_step(found)


def together(parts: list[Formula]) -> Formula:
    """One formula that has the variables and the hypotheses of all."""
    if not parts:
        raise ValueError("give at least one formula")
    hypotheses = dict.fromkeys(each for part in parts for each in part.hypotheses)
    return Formula(t.Add(tuple(t.Norm(part.value) for part in parts)), tuple(hypotheses))


def _read(latex: str, context: str) -> Formula:
    try:
        return Formula(*read_term(latex, context))
    except Unreadable as as_expression:
        try:
            return _computed_in(read_claim(latex, context))
        except Unreadable:
            raise as_expression from None


def _computed_in(claim: t.Claim) -> Formula:
    """Either side of an equation; for any other claim, the update step that it is about."""
    claim = opened(claim)
    hypotheses = tuple(t.conjuncts(*claim.hypotheses))
    match claim.goal, [each for each in hypotheses if isinstance(each, t.Recurrence)]:
        case t.Rel(left, "=", right), _:
            return Formula(left, hypotheses, right)
        case _, [rule]:
            return Formula(rule.member, hypotheses)
    raise ValueError(f"{text(claim.goal)} is no equation and is not about one recurrence; give the expression itself")


def _one_step(formula: Formula) -> Formula:
    """x_{t+1} becomes its recurrence's right side, from any x_t. x_t alone stays the whole run from x_0."""
    hypotheses = t.conjuncts(*formula.hypotheses)
    steps = {each.member: each.body for each in hypotheses if isinstance(each, t.Recurrence) and each.offset}
    if steps.keys().isdisjoint(t.walk(formula.value)):
        return formula

    def unfolded(node: Any, depth: int = len(steps)) -> Any:
        if node in steps and depth:
            return unfolded(steps[node], depth - 1)
        return node.map(lambda part: unfolded(part, depth))

    kept = tuple(each for each in hypotheses if not (isinstance(each, t.Recurrence) and each.member in steps))
    return Formula(unfolded(formula.value), kept, formula.other_side and unfolded(formula.other_side))
