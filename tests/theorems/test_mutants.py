"""A seeded sample of the mutation run, and signs that its judge can object."""

from random import Random

import pytest

from benchmarks.judge.verdicts import at_witness, on_instances
from benchmarks.mutation.mutants import mutants, proved_claims
from benchmarks.mutation.trial import tried
from verify import terms as t
from verify.search.stress import find_witness

ORIGINALS = {each.id: each for each in proved_claims()}


def test_a_sample_is_decided_and_the_judge_contradicts_no_verdict():
    """A checker that called everything `open` would contradict no judge either."""
    every = [mutant for original in ORIGINALS.values() for mutant in mutants(original)]
    trials = list(map(tried, Random(0).sample(every, 40)))
    assert [each.id for each in trials if each.contradicted] == []
    false = [each for each in trials if each.on_instances == "false"]
    assert sum(each.caught for each in false) >= 0.95 * len(false) >= len(trials) / 2
    assert sum(each.verdict == "proved" for each in trials) >= len(trials) / 20


@pytest.mark.parametrize("name", ["descent_lemma.any_step", "logistic_gradient.chain_rule", "linear_convergence.rate"])
def test_the_judge_tells_a_theorem_from_its_opposite(name):
    claim = ORIGINALS[name].claim
    opposite = claim.replace(goal=t.negation(claim.goal))
    assert (on_instances(claim).opinion, on_instances(opposite).opinion) == ("survives", "false")
    witness = find_witness(opposite)
    assert (at_witness(claim, witness), at_witness(opposite, witness)) == ("survives", "false")
