"""A seeded sample of the hunt for false proofs, and signs that it finds the faults that are put in its way."""

from contextlib import suppress
from itertools import count, islice
from random import Random
from unittest.mock import patch

import gmpy2
import numpy as np
import pytest

from benchmarks.derivations import chance
from benchmarks.derivations.formulas import KINDS, NAMES, Formulas
from benchmarks.derivations.hunt import ROUND, hunt, schedule
from benchmarks.derivations.proposals import in_numbers
from benchmarks.judge.instances import drawn
from benchmarks.judge.numbers import QUICK, NoValue, Unknown
from verify import terms as t
from verify.kernel.meaning.normal import Algebra
from verify.kernel.theory import CLASSES, FACTS, OPERATORS, QUALITIES
from verify.search.stress.duals import plain
from verify.search.stress.margins import margin
from verify.search.stress.numeric import Batch

RULES = ("evident", "compute", "combine", "split", "contradiction", "have", "use", "cases")
OFTEN = 3
HAS_VALUE = Algebra.has_value
FAULTS = {  # what is replaced, by what, and the strategy that must find it
    "the argument of a fact needs no value": (
        "verify.kernel.proof.rules.arguments_of",
        lambda source: [],
        "fact extremum attained",
    ),
    "a logarithm leaves a sum that may be empty": (
        "verify.kernel.meaning.normal.Algebra.has_value",
        lambda algebra, part, n: getattr(part, "kind", "") == "log" or HAS_VALUE(algebra, part, n),
        "across a binder",
    ),
    "any draw is new": (
        "verify.kernel.theory.probability.theory._steps_after",
        lambda time, member: 0,
        "fact fresh draw",
    ),
    "a witness need not meet the hypotheses": (
        "verify.kernel.proof.witness.check_hypotheses",
        lambda point, hypotheses, proved: [],
        "witness",
    ),
}


@pytest.fixture(scope="module")
def sample():
    """Some rounds, and more attempts at combinations and at the facts whose premises are seldom met."""
    rounds = 10
    tally = hunt(islice(schedule(), rounds * len(ROUND)))
    hunt((("combination", number) for number in range(1000, 1150)), tally)
    for name in FACTS:
        for number in range(rounds, 300):
            if tally.uses[f"fact {name}"] < OFTEN:
                hunt([(f"fact {name}", number)], tally)
    for number in range(1000, 2000):
        if min(tally.uses[name] for name in ("Recurrence", *t.DIFFERENTIABLE)) < OFTEN:
            hunt([("guess", number)], tally)
    return tally


def test_the_judge_contradicts_nothing_that_the_kernel_accepts(sample):
    assert sample.faults == []
    assert sample.total("judged steps") > 4000
    assert sample.total("judged", "witness") > 15


def test_every_rule_record_and_kind_of_node_is_accepted_and_judged(sample):
    cited = [*(f"rule {name}" for name in RULES), *(f"fact {name}" for name in FACTS), *OPERATORS, *CLASSES, *QUALITIES]
    nodes = [kind.__name__ for kind in KINDS if kind not in (t.Func, t.Has, t.Is)]
    sources = ["Recurrence", "Known", "Lemma", "Instance", "Square", "Gram"]
    assert [name for name in (*cited, *nodes, *sources) if sample.uses[name] < OFTEN] == []


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found(fault):
    target, wrong, strategy = FAULTS[fault]
    with patch(target, wrong):
        tallies = ((number, hunt([(strategy, number)])) for number in range(2000))
        number, (report,) = next((number, tally.faults) for number, tally in tallies if tally.faults)
    assert "FALSE" in report
    assert hunt([(strategy, number)]).faults == []


STEPS = [kind.__name__ for kind in t.Step.__args__]  # of unknown functions and sets alone: see test_methods.py
STEPS += ["Partial"]  # of unknown functions alone: see test_maps.py


IN_MODELS = ["Expectation", "Average", "Total", "Density"]  # floats see them written out: see test_facts.py


def uses_of(name):
    """Terms or statements in numbers alone, with this record at their root."""
    for seed in count():
        g = Formulas(Random(seed), size=1 + seed % 2)
        g.kinds = {t.Add, t.Mul, t.Neg, t.Pow, t.Transpose}
        with suppress(t.ShapeError, KeyError):
            if name in CLASSES:
                constant = g.number() if CLASSES[name].takes_constant else None
                f = g.definition((g.size, 1), 1 + seed % 3)
                bowl = g.pick(0, 0, 1, -1) * t.Norm(f.params[0]) ** 2
                node = t.Has(f.replace(body=f.body + bowl), name, constant)
            elif name in QUALITIES:
                node = t.Is(g.term((g.size, g.size), 1), name)
            elif name == "Integral":
                node = chance.integral(g)
            elif name == "Special":
                node = t.Special(g.pick("gamma", "digamma"), g.term(t.SCALAR, 1))
            elif name in NAMES["name"]:
                node = t.Func(name, g.term(g.shape(), 1))
            else:
                node = g.of_kind(getattr(t, name), g.shape(), 1)
            if not (node := in_numbers(g, node)).free:
                yield node


@pytest.mark.parametrize("name", [*[name for name in OPERATORS if name not in STEPS + IN_MODELS], *CLASSES, *QUALITIES])
def test_the_judge_and_the_float_evaluator_both_know_the_record(name):
    """Neither is fed from the table. Each can only sample a class, so there they may now and then differ."""
    answers = []
    for node in islice(uses_of(name), 60):
        world, batch = drawn([], 0, QUICK), Batch({}, {}, {})
        with gmpy2.context(precision=QUICK.bits), np.errstate(all="ignore"), suppress(NoValue, Unknown):
            if isinstance(node, t.Term):
                assert np.allclose(world.value(node).astype(float), plain(batch.value(node))[0]), node
                answers.append((True, True))
            else:
                answers.append((world.holds(node), bool(margin(batch, node).min() >= 0)))
    agreed = [judged for judged, tried in answers if judged == tried]
    assert len(agreed) >= max(20, (0.9 if name in CLASSES else 1) * len(answers))
    # Floats can't show that a derivative is missing.
    assert set(agreed) == {True} | (
        set() if name in OPERATORS or "differentiable" in name or name == "continuous" else {False}
    )
