"""The chain rule through unknown maps, against the judge's finite differences on random terms."""

from random import Random

import gmpy2
import numpy as np
import pytest

from benchmarks.judge.instances import drawn
from benchmarks.judge.numbers import QUICK
from verify import terms as t
from verify.kernel.evidence import Proof, Rejected, Witness
from verify.kernel.meaning.derivative import unfolded
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.witness import check_instance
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


@pytest.mark.parametrize("of_family", [True, False])
def test_a_proof_about_a_formula_gives_no_value_to_a_member_or_entry_past_the_end(of_family):
    n, i = t.Sym("n", kind="count"), t.Sym("i", kind="integer")
    G = t.Function("G", PAIR, (n, 1))
    formulas = ((family, t.Definition("", (i, x), t.ZERO)),) if of_family else ()

    def check(k):
        part = t.section(family, 1, (t.term(k),)) if of_family else t.section(G, 0, (), (t.term(k), t.ONE))
        said = t.ForAll(x, t.Rel(part(x), "=", part(x)))
        check_instance(t.Claim((said,), t.FALSE), Witness(((n, t.ONE),), formulas, ((said, Proof("evident")),)))

    check(1)
    with pytest.raises(Rejected, match="side condition"):
        check(4)
