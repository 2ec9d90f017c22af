"""One numbered attempt of a strategy, and the tally of many. The name and the number decide the attempt."""

import signal
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count, cycle
from random import Random
from traceback import format_exc

from benchmarks.derivations import kernel
from benchmarks.derivations.formulas import Formulas
from benchmarks.derivations.proposals import STRATEGIES, rearranged
from benchmarks.derivations.witnesses import claim_and_point
from benchmarks.judge.verdicts import at_witness, on_instances
from verify import terms as t
from verify.kernel.evidence import Fact, Proof, Rejected
from verify.kernel.proof.witness import check_witness
from verify.terms.printing.text import text

SHARES = {"read off": 50, "across a binder": 16, "witness": 10, "guess": 10, "combination": 6, "lemma": 6}
SHARES |= {"by chance": 12, "instance": 4, "computation": 4}
ROUND = [name for name in (*STRATEGIES, "witness") for _ in range(SHARES.get(name, 1))]
INSTANCES, DRAWS = 4, 12
LONGEST = 2  # seconds of CPU for one attempt: a small formula can have a huge normal form


class Abandoned(BaseException):
    """Not an `Exception`, which would count as a crash."""


@contextmanager
def _within_limit() -> Iterator[None]:
    def abandon(*_: object) -> None:
        raise Abandoned

    signal.signal(signal.SIGVTALRM, abandon)
    signal.setitimer(signal.ITIMER_VIRTUAL, LONGEST, LONGEST)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@dataclass
class Tally:
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # by strategy and column
    uses: Counter[str] = field(default_factory=Counter)  # of each rule, fact and kind of node, in what was judged
    faults: list[str] = field(default_factory=list)

    def total(self, column: str, strategies: str = "") -> int:
        """Over the strategies whose names start so."""
        return sum(n for (name, each), n in self.counts.items() if each == column and name.startswith(strategies))


def schedule(first: int = 0) -> Iterator[tuple[str, int]]:
    """Rounds without end, in each of which every strategy has its share and every fact its turn."""
    numbers = {name: count(first * ROUND.count(name)) for name in ROUND}
    return ((name, next(numbers[name])) for name in cycle(ROUND))


def hunt(attempts: Iterable[tuple[str, int]], tally: Tally | None = None) -> Tally:
    tally = tally or Tally()
    for strategy, number in attempts:
        formulas = Formulas(Random(f"{strategy} {number}"))
        tally.counts[strategy, "attempts"] += 1
        fault = None
        try:
            with _within_limit(), suppress(Rejected, t.ShapeError, RecursionError):  # as `check_proof` does
                fault = _witness(formulas, tally) if strategy == "witness" else _derivation(formulas, strategy, tally)
        except Abandoned:
            tally.counts[strategy, "abandoned"] += 1
        except Exception:  # the kernel must reject, and never crash
            fault = f"CRASH {format_exc(limit=-3)}"
        if fault:
            tally.counts[strategy, "contradicted"] += 1
            tally.faults.append(f"{strategy} {number}: {fault}")
    return tally


def _derivation(g: Formulas, strategy: str, tally: Tally) -> str | None:
    proposal = STRATEGIES[strategy](g)
    while g.chance(0.25):
        proposal = rearranged(g, proposal)
    claim = proposal.claim
    proofs = kernel.derived(claim, proposal.sketch, proposal.more, proposal.lemmas, g.random)
    rules = [step.rule for proof in proofs.values() for step in _steps(proof)]
    tally.counts.update({(strategy, "accepted"): len(proofs), (strategy, "steps"): len(rules)})
    judged = partial(on_instances, instances=INSTANCES, draws=DRAWS, seed=g.random.randrange(10**6))
    opinion, point = judged(claim.replace(goal=t.all_of(*proofs)))
    if opinion == "unsure":
        return None
    tally.counts.update({(strategy, "judged"): len(proofs), (strategy, "judged steps"): len(rules)})
    tally.uses.update(f"rule {rule}" for rule in rules)
    tally.uses.update(set(map(_name, t.walk(*claim.hypotheses, *proofs, *proofs.values()))))
    if opinion == "survives":
        return None
    culprit = next((goal for goal in proofs if judged(claim.replace(goal=goal)).opinion == "false"), t.all_of(*proofs))
    claim, proof = claim.replace(goal=culprit), proofs.get(culprit, Proof("evident"))
    return f"FALSE PROOF of {text(claim)} by {', '.join(step.rule for step in _steps(proof))}, at {point}"


def _witness(g: Formulas, tally: Tally) -> str | None:
    claim, witness = claim_and_point(g)
    finding = check_witness(claim, witness)
    opinion = at_witness(claim, witness)
    tally.counts.update({("witness", "accepted"): 1, ("witness", "judged"): opinion != "unsure"})
    if opinion != "survives":
        return None
    given = [(name, value) for name, value in (*witness.values, *witness.functions) if not hasattr(value, "rows")]
    point = ", ".join(f"{text(name)} = {text(getattr(value, 'body', value))}" for name, value in given)
    return f"FALSE WITNESS ({finding.verdict}) against {text(claim)}, at {point}"


def _steps(proof: Proof) -> Iterator[Proof]:
    yield proof
    for part in proof.parts:
        yield from _steps(part)


def _name(node: t.Node) -> str:
    match node:
        case Fact(name):
            return f"fact {name}"
        case t.Func(name) | t.Has(_, name) | t.Is(_, name):
            return name
    return type(node).__name__
