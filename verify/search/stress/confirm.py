"""A failure in floats is only a lead. Here it is made exact and put to the kernel."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np

from verify import terms as t
from verify.kernel.evidence import Proof, Rejected, Witness
from verify.kernel.exact.reals import Undecided
from verify.kernel.proof.witness import Holds, TooClose
from verify.kernel.theory import opened
from verify.search.stress.construct import Constructor
from verify.search.stress.duals import Array
from verify.search.stress.exact import witnesses
from verify.search.stress.inputs import Layout
from verify.search.stress.numeric import OutOfReach
from verify.search.stress.refine import shrunk, ugliness

Prover = Callable[[t.Claim], Proof | None]
FOR_A_LEAD = 100_000
PLAIN = 2  # the ugliness of a small whole number or a half


@contextmanager
def attempt() -> Iterator[None]:
    """Overflow is routine in a trial, and a structure that is too large to try is passed over."""
    with np.errstate(all="ignore"), suppress(OutOfReach, RecursionError):
        yield


def _overflows(layout: Layout, state: Array) -> bool:
    try:
        with np.errstate(over="raise", under="raise"):
            layout.room(state[None])
    except FloatingPointError:
        return True
    return False


def _is_endless(goal: t.Prop) -> bool:
    """That a series converges, or that something exists: no one value shows it to be false."""
    if isinstance(goal, t.Tends):
        return not any(isinstance(each, t.Family) for each in goal.free) or isinstance(goal.value, t.Fold)
    if isinstance(goal, t.Rel):
        return any(isinstance(each, t.Limit) for each in t.walk(goal))
    return isinstance(goal, t.Not) and isinstance(goal.operand, t.ForAll)


def _with_proofs(claim: t.Claim, witness: Witness, prove: Prover) -> Witness:
    """Evaluation seldom settles a hypothesis about all points. Once the function is a formula, a proof may."""
    general: list[t.Prop] = [
        each for each in t.conjuncts(*opened(claim).hypotheses) if isinstance(each, t.ForAll | t.Has | t.Minimizes)
    ]
    parts = t.conjuncts(opened(claim).goal)
    steps = [each for each in t.walk(*claim.hypotheses) if isinstance(each, t.Prox)]
    general += dict.fromkeys(t.Has(each.of, "convex") for each in steps if isinstance(each.of, t.Definition))
    general += [t.negation(each) for each in parts if _is_endless(each)]
    general += [each for each in parts[:-1] if isinstance(each, t.ForAll)]  # they are read before the last
    proofs = []
    for prop in general:
        with suppress(t.ShapeError):  # a class of maps is not said of a formula
            closed = witness.put_into(prop)
            if not closed.free and (proof := prove(t.Claim((), closed))):
                proofs.append((prop, proof))
    return witness.replace(proofs=tuple(proofs))


@dataclass
class Judge:
    claim: t.Claim
    check: Callable[[t.Claim, Witness], object]  # raises `Rejected`
    patience: int  # leads to follow; after them only plain ones are, since rounding is at fault in most wild ones
    doubts: int = 0  # leads that the kernel could neither confirm nor clear
    stamina: int = 12  # times that the kernel may be left undecided, which is its slowest answer
    prove: Prover | None = None  # for the hypotheses that leave it so

    def accepted(self, constructor: Constructor, state: Array) -> Witness | Rejected:
        refusal = Rejected()
        constructor.layout.allowance.left = FOR_A_LEAD
        for witness in witnesses(constructor, state):
            if self.stamina <= 0:
                return Undecided()
            answer = self._answer(witness)
            if type(answer) is Undecided:
                self.stamina -= 1
                if self.prove and (backed := _with_proofs(self.claim, witness, self.prove)).proofs:
                    answer = self._answer(backed)
            if isinstance(answer, Witness | Holds | TooClose):
                return answer
            refusal = answer
        return refusal

    def _answer(self, witness: Witness) -> Witness | Rejected:
        try:
            self.check(self.claim, witness)
        except Rejected as error:
            return error
        return witness

    def confirmed(self, constructor: Constructor, states: Array, room: Array) -> Witness | None:
        """Follows the plainest failure, the clearest, and the plainest trial with no value."""
        layout, order = constructor.layout, ugliness(states)
        failing, missing = room < 0, np.isnan(room)
        leads = [np.where(failing, order, np.inf), np.where(failing, room + order / 1000, np.inf)]
        leads += [np.where(missing, order, np.inf)]
        for lane in dict.fromkeys(int(lead.argmin()) for lead in leads if np.isfinite(lead).any()):
            layout.allowance.left = FOR_A_LEAD
            wild = order[lane] > PLAIN * layout.width
            if (wild and self.patience <= 0) or (missing[lane] and _overflows(layout, states[lane])):
                continue
            self.patience -= 1
            if isinstance(found := self.accepted(constructor, states[lane]), Holds | TooClose):
                continue

            def still(trials: Array, undefined: bool = missing[lane]) -> Array:
                return np.isnan(layout.room(trials)) if undefined else layout.room(trials) < 0

            plainer = shrunk(constructor, states[lane], still)
            again = found if np.array_equal(plainer, states[lane]) else self.accepted(constructor, plainer)
            for answer in (again, found):
                if isinstance(answer, Witness):
                    return answer
            self.doubts += bool(room[lane] < -1e-6) and type(again) is Undecided
        return None
