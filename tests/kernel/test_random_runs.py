"""A run that is made from fresh draws: when a draw is independent of the iterate, and when a model has the run."""

from collections import Counter
from itertools import product

import pytest

from verify import terms as t
from verify.kernel.evidence import Fact, Model, Proof, Rejected, Witness
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.witness import check_witness
from verify.kernel.theory import FACTS
from verify.read import read_claim
from verify.terms import Expectation as E
from verify.terms import rel
from verify.terms.codec import decode, encode

k, c = t.Sym("k", kind="natural"), t.Sym("c")
x, y, i = (t.Family(name, t.SCALAR, 0, None, "random") for name in "xyi")
DRAWS = (t.ForAll(k, t.Distributed(i[k], t.Law("UniformIndex", (t.term(2),)))), t.Sample(i, "identical"))
START = t.Surely(t.Rel(x[0], "=", c))


def rule(body):
    return t.Recurrence(k, x[k + 1], body)


GROWTH = rule(x[k] * i[k] + 1)
CASES = {"fresh draw": ((GROWTH, c), t.ForAll(k, t.Independent((i[k], x[k + 1]))))}


def cite(goal, *hypotheses):
    check_proof(t.Claim(hypotheses, goal), Proof("use", (Fact("fresh draw", (GROWTH, c)),), (Proof("evident"),)))


@pytest.mark.parametrize("start", [0, 1, -2])
def test_a_draw_is_independent_of_its_own_iterate_and_not_of_the_next(start):
    def is_independent(step):
        pairs = Counter()
        for draws in product((1, 2), repeat=3):
            run = [start]
            for draw in draws:
                run.append(run[-1] * draw + 1)
            pairs[draws[2], run[step]] += 1
        return all(pairs[1, value] == pairs[2, value] for _, value in pairs)

    assert (is_independent(2), is_independent(3)) == (True, False)


def test_the_fact_needs_each_premise_and_does_not_give_its_neighbour():
    known, goal = (t.Surely(GROWTH), START, *DRAWS), rel(E(i[k] * x[k], (x[k],)), "=", 3 * x[k] / 2)
    cite(goal, *known)
    for left_out in (t.Surely(GROWTH), START, DRAWS[1]):
        with pytest.raises(Rejected):
            cite(goal, *[each for each in known if each is not left_out])
    with pytest.raises(Rejected):
        cite(CASES["fresh draw"][1], *known)


@pytest.mark.parametrize(
    ("body", "start"),
    [
        (x[k] * i[k], y[0]),
        (x[k] * i[k], i[0]),
        (x[k] * i[k] + y[k], c),
        (x[k] * i[k] + i[k + 1], c),
        (x[k] * i[0], c),
        (x[k] * i[0 * k], c),
        (x[k + 1] * i[k], c),
        (x[k] * i[k] + x[k + 1], c),
        (x[k] + 1, c),
    ],
)
def test_the_fact_refuses_a_run_that_may_know_its_draws(body, start):
    with pytest.raises(Rejected):
        FACTS["fresh draw"].at((rule(body), start))


def refute(goal, *hypotheses, time=2):
    model = Model((t.ONE,), (), (), (), t.ONE, ((k, t.term(time)),))
    witness = Witness(((k, t.term(time)), (c, t.ONE)), model=model)
    assert decode(encode(witness), Witness) is witness
    return check_witness(t.Claim((*DRAWS, *hypotheses), goal), witness).verdict


def test_a_model_writes_out_a_run():
    mean = t.term(19) / 4
    assert refute(rel(E(x[k]), "<", mean), t.Surely(GROWTH), START) == "refuted"
    with pytest.raises(Rejected):
        refute(rel(E(x[k]), "=", mean), t.Surely(GROWTH), START)


@pytest.mark.parametrize(
    "hypotheses",
    [
        [t.Surely(GROWTH)],
        [t.Surely(rule(i[k] / (k - 5))), START],
        [t.Surely(GROWTH), t.Surely(rule(x[k])), START],
        [t.Surely(GROWTH), START, t.Surely(t.Rel(x[0], "=", c + 1))],
        [t.Surely(GROWTH), START, t.Surely(t.ForAll(k, rel(x[k], "<", 100)))],
        [t.Surely(GROWTH), START, rel(k, ">", 2)],
    ],
)
def test_a_model_meets_every_hypothesis_on_its_run(hypotheses):
    with pytest.raises(Rejected):
        refute(rel(E(x[k]), "<", -100), *hypotheses)


@pytest.mark.parametrize(("line", "is_constant"), [("", True), (r"let x_0 \in \mathbb{R} be random", False)])
def test_a_first_member_is_constant_unless_it_is_declared_random(line, is_constant):
    context = rf"""
        let g_t \in \mathbb{{R}} for t \in \mathbb{{N}} be random
        {line}
        define x_{{t+1}} = x_t - g_t
    """
    claim = read_claim(r"\mathbb{E}[x_1] = x_0 - \mathbb{E}[g_0]", context)
    try:
        check_proof(claim, Proof("evident"))
    except Rejected:
        assert not is_constant
    else:
        assert is_constant
