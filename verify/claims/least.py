"""The two statements that certify a best constant: one is proved and the other refuted."""

from fractions import Fraction

from verify.terms import Claim, Or, Rel, Sym, opened, substitute, term


def claim_at(claim: Claim, constant: Sym, value: Fraction) -> Claim:
    """The claim with a number for its constant."""
    return substitute(claim, {constant: term(value)})


def room_below(claim: Claim, constant: Sym, value: Fraction) -> Claim:
    """The bound holds strictly at this value, or it holds just below it.

    A witness against this reaches the bound at the value and passes it below, so no smaller constant will do.
    """
    claim = opened(claim)
    there = claim_at(claim, constant, value)
    below = claim_at(claim, constant, value - (abs(value) or Fraction(1)) / 1000)
    match there.goal:
        case Rel(left, "<=" | ">=" as op, right):
            return Claim(there.hypotheses, Or((Rel(left, "<" if op == "<=" else ">", right), below.goal)))
    return there
