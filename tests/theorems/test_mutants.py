"""A seeded sample of the mutation run, and signs that its judge can object."""

from functools import cache
from random import Random

import pytest

from benchmarks.judge.verdicts import at_witness, on_instances
from benchmarks.mutation.mutants import mutants, proved_claims
from benchmarks.mutation.trial import tried
from verify import terms as t
from verify.search.stress import find_witness

ORIGINALS = {each.id: each for each in proved_claims()}
SAMPLE = Random(0).sample([mutant for original in ORIGINALS.values() for mutant in mutants(original)], 60)
once = cache(tried)


@pytest.mark.parametrize("mutant", SAMPLE, ids=lambda mutant: mutant.id)
def test_the_judge_does_not_contradict_a_verdict(mutant):
    assert not once(mutant).contradicted


def test_the_sample_is_decided():
    """A checker that calls everything `open` contradicts no judge."""
    trials = list(map(once, SAMPLE))
    false = [each for each in trials if each.on_instances == "false"]
    assert sum(each.caught for each in false) >= 0.95 * len(false) >= len(SAMPLE) / 2
    assert sum(each.verdict == "proved" for each in trials) >= len(SAMPLE) / 20


@pytest.mark.parametrize("name", ["descent_lemma.any_step", "logistic_gradient.chain_rule", "linear_convergence.rate"])
def test_the_judge_tells_a_theorem_from_its_opposite(name):
    claim = ORIGINALS[name].claim
    opposite = claim.replace(goal=t.negation(claim.goal))
    assert (on_instances(claim).opinion, on_instances(opposite).opinion) == ("survives", "false")
    witness = find_witness(opposite)
    assert (at_witness(claim, witness), at_witness(opposite, witness)) == ("survives", "false")
