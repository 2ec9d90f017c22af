"""The chain rule through unknown maps, against the judge's finite differences on random terms."""

from random import Random

import gmpy2
import numpy as np
import pytest

from benchmarks.judge.instances import drawn
from benchmarks.judge.numbers import QUICK
from verify import terms as t
from verify.kernel.evidence import Proof, Rejected
from verify.kernel.meaning.derivative import unfolded
from verify.kernel.proof.check import check_proof
from verify.terms.codec import decode, encode

PAIR = (2, 1)
s, x, y = t.Sym("s"), t.Sym("x", PAIR), t.Sym("y", PAIR)
F, g = t.Function("F", PAIR, PAIR), t.Function("g", PAIR, leading=(PAIR,))
family = t.Function("f", PAIR, t.SCALAR, (t.SCALAR,), 1, t.term(3))
SMOOTH = [t.Has(each, "three times differentiable") for each in (F, g, family)]


def vector(random, depth):
    if not depth:
        return random.choice([x + s * y, s * s * x, y])
    u, v = vector(random, depth - 1), vector(random, 0)
    return random.choice(
        [
            F(u),
            t.applied(g, u, v) * x,
            t.applied(family, t.term(2), u) * v,
            t.Grad(t.section(g, random.randrange(2), (v,)), u),
            t.softmax(u),
            t.Func("arctan", u),
            t.Blocks(((u, v),)) * x,
        ]
    )


@pytest.mark.parametrize("seed", range(24))
def test_a_derivative_is_the_limit_of_differences(seed):
    slope = t.derivative(t.inner(x, vector(Random(seed), 1) + s * y), s)
    with gmpy2.context(precision=QUICK.bits):
        world = drawn(SMOOTH, 4 * seed + 3, QUICK)
        assert np.allclose(world.value(slope).astype(float), world.value(unfolded(slope)).astype(float))


def test_partial_derivatives_alone_give_no_chain_rule():
    slope = t.derivative(t.applied(g, s * x, s * y), s)
    goal = t.Rel(slope, "=", slope)
    check_proof(t.Claim((t.Has(g, "differentiable"),), goal), Proof("evident"))
    separately = tuple(t.Has(t.section(g, k, (s * other,)), "differentiable") for k, other in enumerate((y, x)))
    with pytest.raises(Rejected):
        check_proof(t.Claim(separately, goal), Proof("evident"))


def test_a_family_has_no_member_past_its_end():
    def same(k):
        return t.Claim((), t.Rel(t.applied(family, t.term(k), x), "=", t.applied(family, t.term(k), x)))

    check_proof(same(3), Proof("evident"))
    assert decode(encode(same(3)), t.Claim) is same(3)
    with pytest.raises(Rejected):
        check_proof(same(4), Proof("evident"))
