"""An enclosure of a range holds the value at each point of it, by mpmath at a far higher precision."""

from itertools import combinations_with_replacement, product

import mpmath
import pytest
from flint import arb, ctx

from verify.kernel.exact import enclosures as e

POINTS = [-1e6, -7.0, -1.0, -(2.0**-80), 0.0, 2.0**-80, 0.5, 1.0, 1.5707963267948966, 3.0, 700.0]
RANGES = [*combinations_with_replacement(POINTS, 2), (-float("inf"), -1.0), (0.0, float("inf"))]
RANGES += [(-float("inf"), 0.0), (-float("inf"), float("inf"))]
UNARY = {
    **{
        name: (getattr(e, name), getattr(mpmath, name))
        for name in ("exp", "log", "sqrt", "sinh", "cosh", "tanh", "sin", "cos")
    },
    "absolute": (e.absolute, abs),
    **{f"power {n}": (lambda a, n=n: e.whole_power(a, n), lambda x, n=n: x**n) for n in (-3, -2, 2, 3)},
}
BINARY = {
    "add": (e.add, lambda x, y: x + y),
    "multiply": (e.multiply, lambda x, y: x * y),
    "divide": (e.divide, lambda x, y: x / y),
    "larger": (e.larger, max),
    "power": (e.power, lambda x, y: x**y if x > 0 else None),
}


def exact(end):
    return mpmath.mpf(tuple(map(int, end.man_exp()))) if end.is_finite() else mpmath.inf * (1 if end > 0 else -1)


def check(enclose, function, *ranges):
    with ctx.workprec(64), mpmath.workprec(600):
        low, high = map(exact, enclose(*[tuple(map(arb, each)) for each in ranges]))
        for point in product(*[[mpmath.mpf(x) for x in POINTS if a <= x <= b] for a, b in ranges]):
            try:
                value = function(*point)
            except ZeroDivisionError:
                continue
            assert not (isinstance(value, mpmath.mpf) and mpmath.isfinite(value)) or low <= value <= high, point
    return low, high


@pytest.mark.parametrize("name", UNARY)
def test_a_function_of_one_number(name):
    for each in RANGES:
        check(*UNARY[name], each)
    low, high = check(*UNARY[name], (3.0, 3.0))
    assert high - low < 1e-16


@pytest.mark.parametrize("name", BINARY)
def test_a_function_of_two(name):
    some = RANGES[::7] + RANGES[-4:]
    for pair in product(some, some):
        check(*BINARY[name], *pair)
    low, high = check(*BINARY[name], (3.0, 3.0), (0.5, 0.5))
    assert high - low < 1e-16
