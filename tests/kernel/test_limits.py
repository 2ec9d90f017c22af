"""Limits by expansion, against values in long floats very near the point."""

from operator import add, mul, sub, truediv
from random import Random

import gmpy2
import pytest
from gmpy2 import mpfr

from verify import terms as t
from verify.kernel.evidence import Witness
from verify.kernel.meaning.context import Context
from verify.kernel.meaning.point import Point, holds
from verify.kernel.theory.limits import limit_of

x, a, n = t.Sym("x"), t.Sym("a"), t.Sym("n", kind="natural")
f, k = t.Function("f", t.SCALAR), t.Sym("k", kind="integer")
NEAR = 400  # the distance is 2 to minus this, and the slowest approach is as 1/log


def formula(random, depth):
    """A term, and the same as a function of long floats."""
    if not depth or random.random() < 0.1:
        c = random.choice([None, None, None, 1, 2, -1])
        return (x, lambda z: z) if c is None else (t.term(c), lambda z: mpfr(c))
    u, g = formula(random, depth - 1)
    match random.choice([*t.ELEMENTARY, "abs", *["arithmetic"] * 14, "power", "max"]):
        case "abs":
            return t.Norm(u), lambda z: abs(g(z))
        case name if name in t.ELEMENTARY:
            return t.Func(name, u), lambda z: getattr(gmpy2, name.replace("arc", "a"))(_in_reach(name, g(z)))
        case kind:
            v, h = formula(random, depth - 1)
            if kind == "max":
                return t.Extremum("max", (u, v)), lambda z: max(g(z), h(z))
            op = pow if kind == "power" else random.choice([add, sub, sub, mul, truediv, truediv])
            return op(u, v), lambda z: op(g(z), h(z))


def _in_reach(name, z):
    if name in ("sin", "cos") and abs(z) > mpfr(2) ** (4 * NEAR):
        raise OverflowError
    return z


def test_a_limit_is_what_the_values_come_to():
    compared = 0
    for seed in range(600):
        random = Random(seed)
        u, g = formula(random, 3)
        point, (side, direction) = random.choice([0, 0, 1, None]), random.choice([("above", 1), ("below", -1)])
        found = limit_of(Context(), t.Limit(x, None if point is None else t.term(point), side, u))
        if found is None or x not in u.free:
            continue
        with gmpy2.context(precision=8 * NEAR, trap_overflow=True, trap_underflow=True):
            h = direction * mpfr(2) ** -NEAR
            try:
                near = g(-1 / h if point is None else point + h)
            except (OverflowError, gmpy2.InexactResultError):
                continue
        close = t.rel(t.Norm(found.term - t.term(round(float(near) * 1000)) / 1000), "<", t.ONE / 10)
        assert Point(Witness(()), ()).truth(close), seed
        compared += 1
    assert compared > 150


@pytest.mark.parametrize(
    ("limit", "enough"),
    [
        (t.Limit(x, t.ZERO, "both", x / (a * x + x**2)), t.rel(a, "!=", 0)),
        (t.Limit(x, None, "below", t.Func("exp", -a * x)), t.rel(a, ">", 0)),
        (t.Limit(x, t.ZERO, "above", x**a), t.rel(a, ">", 0)),
        (t.Limit(x, a, "both", t.Func("sqrt", x)), t.rel(a, ">", 0)),
        (t.Limit(x, t.ZERO, "both", t.Cases(((t.rel(x, ">", -1), 1 / a), (t.TRUE, x)))), t.rel(a, "!=", 0)),
        (t.Limit(x, None, "below", t.Fold("sum", k, t.ONE, n, t.Func("exp", k / x) / a)), t.rel(a, ">", 0)),
        (t.Limit(x, a, "both", f(x)), t.Has(f, "continuous")),
        (t.Limit(x, a, "both", t.Grad(f, x)), t.Has(f, "twice differentiable")),
        (t.Limit(x, t.ZERO, "both", (f(x) + f(-x) - 2 * f(t.ZERO)) / x**2), t.Has(f, "twice differentiable")),
    ],
    ids=range(9),
)
def test_a_limit_exists_only_under_what_it_needs(limit, enough):
    weaker = t.rel(a, ">=", 0), *[t.Has(f, "differentiable")] * (enough is t.Has(f, "twice differentiable"))
    assert Context((enough,)).evident(t.Finite(limit))
    assert not Context(weaker).evident(t.Finite(limit))


@pytest.mark.parametrize(
    "limit",
    [
        t.Limit(x, t.ZERO, "both", t.Norm(x) / x),
        t.Limit(x, t.ZERO, "both", x * t.Func("log", x)),
        t.Limit(x, t.ZERO, "above", t.Func("sin", 1 / x)),
        t.Limit(x, t.ZERO, "above", 0 / (x - x)),
        t.Limit(x, t.ZERO, "above", x / t.Func("sin", 1 / x)),
        t.Limit(x, None, "below", t.Fold("sum", k, t.ONE, n, x**k) / x**n / t.Func("sin", x)),
        t.Limit(x, None, "below", t.Fold("sum", k, t.ONE, n, x ** (k - 1))),
        t.Limit(n, None, "below", t.term(-1) ** n),
    ],
    ids=range(8),
)
def test_a_formula_that_jumps_or_swings_or_has_no_value_has_no_limit(limit):
    assert not Context().evident(t.Finite(limit))


def test_that_a_limit_is_finite_has_a_truth_value_where_the_limit_has_no_value():
    assert holds(t.Not(t.Finite(t.Limit(x, t.ZERO, "above", 1 / x))))
    assert holds(t.Not(t.Finite(t.Limit(x, t.ONE, "above", 1 / x)))) is False
