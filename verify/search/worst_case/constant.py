"""The least constant for which a bound holds, between a witness below it and a proof above it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.evidence import Proof, Rejected, Witness
from verify.kernel.proof.least import claim_at, room_below
from verify.kernel.theory import opened
from verify.search.budget import OutOfBudget
from verify.search.checks import checked_witness
from verify.search.worst_case.exact import fraction, near, simplest
from verify.search.worst_case.giving_up import GaveUp, Unsupported
from verify.search.worst_case.parameters import Parameters
from verify.search.worst_case.problem import Problem, smaller_and_larger
from verify.search.worst_case.relaxation import Relaxation
from verify.search.worst_case.search import Search, is_fixed, plain

Prover: TypeAlias = Callable[[t.Claim], Proof | None]
Refuter: TypeAlias = Callable[[t.Claim], Witness | None]

MOST_TRIALS, LARGEST_TRIED = 40, 10**9
WIDTH = Fraction(1, 100_000)  # relative: an interval this narrow is not narrowed further
LOOSE = 0.99  # a bound that would survive this factor is worth a remark


@dataclass(frozen=True)
class LeastConstant:
    """`proof` proves `claim`, the bound at `upper`. `witness` refutes `room_below` at `lower`, and no more."""

    lower: Fraction
    upper: Fraction
    claim: t.Claim
    proof: Proof
    witness: Witness


def least_constant(
    claim: t.Claim, constant: t.Sym, prove: Prover | None = None, refute: Refuter | None = None
) -> LeastConstant | None:
    """None unless some value is proved and some value is refuted. `prove` and `refute` try what the solver cannot."""
    bracket = _Bracket(claim, constant, prove, refute)
    with suppress(OutOfBudget):  # the bracket is then only wider
        if (estimate := _estimate(claim, constant)) is not None:
            bracket.close_in(estimate)
        bracket.bisect()
    if bracket.lower is None or bracket.upper is None:
        return None
    (lower, witness), (upper, proof) = bracket.lower, bracket.upper
    return LeastConstant(lower, upper, claim_at(claim, constant, upper), proof, witness)


def slack(claim: t.Claim) -> Fraction | None:
    """A factor clearly below 1, and near the least, by which the larger side of a loose bound is proved to shrink."""
    goal = claim.goal
    if not (isinstance(goal, t.Rel) and goal.op in ("<=", ">=") and is_fixed(claim)):
        return None
    (small, large), factor = smaller_and_larger(goal), t.fresh(t.Sym("C"), claim)
    scaled = claim.replace(goal=t.rel(small, "<=", factor * large))
    estimate = _estimate(scaled, factor)
    if estimate is None or not 1e-6 < estimate < LOOSE:
        return None
    for value in dict.fromkeys(fraction(simplest(estimate * (1 + low), estimate * 1.001)) for low in (-1e-6, 1e-4)):
        if isinstance(Search(claim_at(scaled, factor, value)).run(), Proof):
            return value
    return None


def _estimate(claim: t.Claim, constant: t.Sym) -> float | None:
    """The solver's value, for a claim with no other parameter than scales whose goal is linear in a power of it."""
    trials = [opened(plain(claim_at(claim, constant, Fraction(value)))) for value in (1, 2, 4)]
    if not isinstance(trials[0].goal, t.Rel) or not is_fixed(trials[0]):
        return None
    parameters = Parameters.of(trials[0])
    with suppress(Unsupported, GaveUp, RecursionError, OverflowError):
        ones = dict.fromkeys(parameters.reals, mpq(1))
        problem, *others = (Problem(each, ones, parameters.scalar_points) for each in trials)
        relaxation = Relaxation(problem)
        first, second = (other.goal - problem.goal for other in others)
        # For C^p the second change is 1 + 2^p times the first.
        growth = round(relaxation.size(second) / relaxation.size(first)) - 1
        if growth >= 2:
            *_, solution = relaxation.solutions(first)
            power = 1 - solution.value * (growth - 1)
            return power if growth == 2 else float(max(power, 0) ** (1 / (growth.bit_length() - 1)))
    return None


class _Bracket:
    """The greatest value that a witness reaches and the least that is proved."""

    def __init__(self, claim: t.Claim, constant: t.Sym, prove: Prover | None, refute: Refuter | None) -> None:
        self.claim, self.constant, self.prove, self.refute = claim, constant, prove, refute
        self.lower: tuple[Fraction, Witness] | None = None
        self.upper: tuple[Fraction, Proof] | None = None
        self.tried: set[Fraction] = set()

    def close_in(self, estimate: float) -> None:
        """The short fraction that the estimate seems to be, then values ever further from it on both sides."""
        size = abs(estimate) or 1
        self.decide(guess := fraction(near(estimate, 1e-7 * size + 1e-10)))
        if self.upper is not None and self.upper[0] == guess:
            self.reach(guess)
        for side in (-1, 1):
            for distance in (3e-6 * size, 1e-4 * size, 1e-2 * size):
                found = self.lower if side < 0 else self.upper
                if found is None or abs(found[0] - estimate) > 2 * distance:
                    self.decide(fraction(near(estimate + side * distance, distance / 2)))

    def bisect(self) -> None:
        while len(self.tried) < MOST_TRIALS:
            value = self._next_value()
            if value is None or value in self.tried or abs(value) > LARGEST_TRIED:
                break
            self.decide(value)

    def _next_value(self) -> Fraction | None:
        """Values that were neither proved nor refuted split the interval: its two ends are narrowed apart."""
        if self.upper is None:
            largest = max([*self.tried, self.lower[0] if self.lower else Fraction(0), Fraction(0)])
            return Fraction(int(max(2 * largest, largest**2 / 2)) + (largest < 1))
        if self.lower is None:
            least = min(self.tried)
            return Fraction(0) if least > 0 else min(2 * least - 1, -(least**2))
        low, high = self.lower[0], self.upper[0]
        marks = [low, *sorted(each for each in self.tried if low < each < high), high]
        a, b = max(marks[-2:], marks[:2], key=lambda ends: ends[1] - ends[0])
        if b - a <= WIDTH * max(abs(a), abs(b)) * (1 if len(marks) == 2 else 1000):
            return None
        return fraction(simplest(a + (b - a) / 4, b - (b - a) / 4))

    def decide(self, value: Fraction) -> None:
        settled = (self.lower is not None and value < self.lower[0]) or (
            self.upper is not None and value >= self.upper[0]
        )
        if settled or value in self.tried:
            return
        self.tried.add(value)
        claim = claim_at(self.claim, self.constant, value)
        found: Proof | Witness | None = None
        searches: list[Callable[[t.Claim], Proof | Witness | None] | None] = [self.refute, self.prove]
        searches.insert(0 if is_fixed(claim) else 2, lambda claim: Search(claim).run())
        for search in filter(None, searches):
            found = found or search(claim)
        if isinstance(found, Proof):
            self.upper = value, found
        elif found is not None:
            self._record(value, found)
            if (root := self._root(found, value)) is not None and self._record(root, found):
                self._follow(root)

    def _follow(self, root: Fraction) -> None:
        """A witness that is a worst case gives the answer at once. One that is not would creep up to it for ever."""
        if len(self.tried) % 3:
            self.decide(root)

    def reach(self, value: Fraction) -> None:
        """Look for a witness at which a proved bound is an equation."""
        claim = opened(claim_at(self.claim, self.constant, value))
        target = room_below(self.claim, self.constant, value)
        if isinstance(target.goal, t.Or):
            found = Search(claim.replace(goal=target.goal.parts[0]), target).run()
            if isinstance(found, Witness):
                self.lower = value, found

    def _record(self, value: Fraction, witness: Witness) -> bool:
        with suppress(Rejected):
            if checked_witness(room_below(self.claim, self.constant, value), witness).verdict == "refuted":
                self.lower = (value, witness) if self.lower is None or value > self.lower[0] else self.lower
                return True
        return False

    def _root(self, witness: Witness, value: Fraction) -> Fraction | None:
        """The constant at which the sides meet at this witness, if they are linear in it."""
        from verify.kernel.exact.reals import middle

        margins, step = [], (abs(value) or 1) / Fraction(1000)
        for trial in (value, value - step):
            try:
                finding = checked_witness(claim_at(self.claim, self.constant, trial), witness)
            except Rejected:
                return None
            if finding.left is None or finding.right is None:
                return None
            margins.append(fraction(middle(finding.left[0][0]) - middle(finding.right[0][0])))
        return value + step * margins[0] / (margins[1] - margins[0]) if margins[0] != margins[1] else None
