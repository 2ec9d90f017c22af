"""The derivatives that the reader builds, against finite differences on random terms."""

from random import Random

import numpy as np
import pytest

from verify import terms as t
from verify.kernel.meaning.derivative import unfolded
from verify.read import read_claim
from verify.read.elaborate.functions import DEFINED
from verify.search.stress.numeric import Batch, scalar

STEP = 1e-6
PARTS = {
    r"\tanh(#)": np.tanh,
    r"\sin(#)": np.sin,
    r"\operatorname{sigmoid}(#)": lambda z: 1 / (1 + np.exp(-z)),
    r"\operatorname{arsinh}(#)": np.arcsinh,
    r"(#)^2 / 4": lambda z: z**2 / 4,
}
KNOWN = {
    "tan": np.tan,
    "cot": lambda z: 1 / np.tan(z),
    "sec": lambda z: 1 / np.cos(z),
    "csc": lambda z: 1 / np.sin(z),
    "arcsin": np.arcsin,
    "arccos": np.arccos,
    "arsinh": np.arcsinh,
    "arcosh": np.arccosh,
    "artanh": np.arctanh,
    "csch": lambda z: 1 / np.sinh(z),
    "coth": lambda z: 1 / np.tanh(z),
    "sech": lambda z: 1 / np.cosh(z),
}


def slope(g, z):
    return (g(z + STEP) - g(z - STEP)) / (2 * STEP)


@pytest.mark.parametrize("name", KNOWN)
def test_a_circular_or_hyperbolic_function_has_its_value_and_slope(name):
    z, at = t.Sym("z"), Random(name).uniform(0.1, 0.9) + (name == "arcosh")
    there = Batch({z: scalar(at)}, {}, {})
    assert there.value(DEFINED[name]).item() == pytest.approx(KNOWN[name](at))
    assert there.value(unfolded(t.derivative(DEFINED[name], z))).item() == pytest.approx(slope(KNOWN[name], at))


@pytest.mark.parametrize("by", ["w", "h_0", "h_1"])
@pytest.mark.parametrize("seed", range(5))
def test_a_derivative_through_a_recurrence_is_that_of_its_run(seed, by):
    random = Random(seed)
    (outer, f), (inner, g) = random.sample(sorted(PARTS.items()), 2)
    rule = outer.replace("#", "w h_t + " + inner.replace("#", "h_t + w"))
    w, start = random.uniform(-1, 1), random.uniform(-1, 1)

    def run(h, w, steps):
        return run(f(w * h + g(h + w)), w, steps - 1) if steps else h

    claim = read_claim(
        rf"\frac{{\partial h_3}}{{\partial {by}}} = 0", f"let w \\in \\mathbb{{R}}\ndefine h_{{t+1}} = {rule}"
    )
    rules = {each.sequence: each for each in claim.hypotheses if isinstance(each, t.Recurrence)}
    firsts = {(family, 0): scalar(start if family.name == "h" else 0) for family in rules}
    expected = {
        "w": slope(lambda z: run(start, z, 3), w),
        "h_0": slope(lambda z: run(z, w, 3), start),
        "h_1": slope(lambda z: run(z, w, 2), run(start, w, 1)),
    }
    found = Batch({t.Sym("w"): scalar(w), **firsts}, {}, rules).value(claim.goal.left)
    assert found.item() == pytest.approx(expected[by], abs=1e-7)
