"""The lower end of a best constant: one witness breaks the bound at every smaller value that the constant may take.

Evaluation shows what the witness does at the lower end and just below it. A certificate carries that to all the values
below, since a bound need not grow with its constant: x² ≤ C²x² fails just below C = 1, and holds again at C = -1.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify.kernel.evidence import Known, Proof, Rejected, Summand, Witness, specialised
from verify.kernel.proof.check import Basis, check_proof
from verify.kernel.proof.combination import margin
from verify.kernel.proof.grants import EXCHANGES, MEANS
from verify.kernel.proof.hypotheses import conditions_of, mentions
from verify.kernel.proof.witness import check_instance, check_witness
from verify.kernel.theory import opened
from verify.terms import (
    FALSE,
    Add,
    Claim,
    Div,
    Mul,
    Neg,
    Node,
    Or,
    Rel,
    ShapeError,
    Space,
    Sym,
    Total,
    all_of,
    conjuncts,
    negation,
    rel,
    substitute,
    term,
    walk,
)


def check_lower_end(claim: Claim, constant: Sym, lower: Fraction, witness: Witness, proof: Proof | None) -> Proof:
    """The certificate of `none_below` that was accepted. Where none is given, the usual ones are tried."""
    if not may_vary(claim, constant):
        raise Rejected("the constant is not a number that the claim depends on, or it is a size")
    reached = room_below(claim, constant, lower)
    check_witness(reached, witness)
    check_instance(Claim((*reached.hypotheses, negation(reached.goal)), FALSE), witness)  # so its goal has a value
    for candidate in _usual_proofs(claim, constant, lower) if proof is None else [proof]:
        with suppress(Rejected):
            _refuse_grants(check_proof(none_below(claim, constant, lower), candidate), claim, constant)
            return candidate
    raise Rejected("the bound is not shown to fail at every smaller constant")


def _refuse_grants(basis: Basis, claim: Claim, constant: Sym) -> None:
    """The certificate has to hold of the witness, which is granted nothing. A goal with no value fails as it is."""
    claim = opened(claim)
    stated = [each for each in conjuncts(*claim.hypotheses) if constant in each.free]
    needs = [each for prop in stated for each in conditions_of(prop) if constant in each.free]
    moving = [each for each in walk(*needs) if isinstance(each, MEANS)]
    # That a total exists is no side condition, and it is granted even of a formula.
    totals = [each for prop in stated for each in walk(*_unsettled(prop, constant)) if isinstance(each, Total)]
    exchanges = [each for each in basis.granted if isinstance(each, EXCHANGES)]
    unknowns = [u for each in (*moving, *exchanges) for u in each.free if u.is_random or not isinstance(u, Sym)]
    if basis.further or unknowns or any(each.space.measure == "length" for each in totals):
        raise Rejected("the certificate of a lower end takes a mean or an integral to exist")


def _unsettled(node: Node, constant: Sym) -> list[Node]:
    """Its parts that may need other values at a smaller constant than those that the witness has shown."""
    if constant not in node.free:
        return []
    if isinstance(node, Rel | Add | Neg | Mul | Div):  # these need each part, and as it stands
        return [each for part in node.children for each in _unsettled(part, constant)]
    return [node]


def claim_at(claim: Claim, constant: Sym, value: Fraction) -> Claim:
    """The claim with a number for its constant."""
    return specialised(claim, {constant: term(value)})


def may_vary(claim: Claim, constant: Sym) -> bool:
    """A size can't be a fraction. A constant that the claim lacks could be taken for a symbol that its goal binds."""
    try:
        substitute(claim, {constant: term(Fraction(1, 2))})
    except ShapeError:
        return False
    return constant in claim.free and constant.is_scalar


def may_take(constant: Sym, value: Fraction) -> bool:
    """The upper end has to be a value of the constant's kind."""
    least = {"natural": 0, "count": 1}.get(constant.kind, value)
    return constant.kind == "real" or (value.denominator == 1 and value >= least)


def room_below(claim: Claim, constant: Sym, value: Fraction) -> Claim:
    """The bound holds strictly at this value, or it has no less room just below it."""
    there, below = (claim_at(opened(claim), constant, each) for each in (value, _just_below(value)))
    match there.goal:
        case Rel(left, "<" | "<=" | ">" | ">=" as op, right):
            strict = Rel(left, "<" if "<" in op else ">", right)
            return Claim(there.hypotheses, Or((strict, Rel(margin(below.goal)[0], ">=", margin(there.goal)[0]))))
    return there


def none_below(claim: Claim, constant: Sym, value: Fraction) -> Claim:
    """Whatever refutes `room_below` also refutes the claim at each smaller constant.

    Hypotheses on the constant alone say which values it may take. Any other that mentions it has to be met again.
    """
    general, reached = opened(claim), room_below(claim, constant, value)
    moving = [each for each in conjuncts(*general.hypotheses) if constant in each.free]
    # A space is no variable, but the witness chooses it.
    allowed = [each for each in moving if each.free == {constant} and not mentions(Space, each)]
    broken = all_of(*[each for each in moving if each not in allowed], negation(general.goal))
    return Claim((*reached.hypotheses, negation(reached.goal), *allowed, rel(constant, "<", value)), broken)


def _just_below(value: Fraction) -> Fraction:
    return value - (abs(value) or Fraction(1)) / 1000


def _usual_proofs(claim: Claim, constant: Sym, value: Fraction) -> Iterator[Proof]:
    """For a bound that is linear in the constant or in its square. These are checked like any other certificate."""
    match room_below(claim, constant, value).goal:
        case Or((holds, falls)):
            for power in (1, 2):
                step = term(value**power - _just_below(value) ** power)
                slope = Summand(term(value**power) - constant**power, (Known(negation(falls)),))
                yield Proof("combine", (step, slope, Summand(step, (Known(negation(holds)),))))
