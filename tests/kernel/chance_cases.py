"""The facts of probability and integration: their arguments, and a false neighbour of each."""

from verify import terms as t
from verify.terms import Expectation as E
from verify.terms import rel

X, Y = (t.Sym(name, nature="random") for name in "XY")
a, b, c, x, z = map(t.Sym, "abcxz")
N, k = t.Sym("N", kind="count"), t.Sym("k", kind="integer")
W, f = t.Family("W", t.SCALAR, 1, N, "random"), t.Function("f", t.SCALAR)
space = t.Space("x", "counting")
p, q = (t.Density(t.Joint(name, (space,)), (x,)) for name in "pq")
area, line = t.Integral(x, a, b, (x - c) ** 2), t.Integral(x, a, b, 2 * x)
uniform = t.Average(x, t.Law("Uniform", (a, a + 2)), x**2)

CHANCE_CASES = {
    "positive mean": ((E(X),), rel(E(X), ">", 0)),
    "equal means": ((E(X), Y), 0),
    "tower": ((E(X, (Y,)),), rel(E(X, (Y,)), "=", E(X))),
    "jensen": ((t.Has(f, "convex"), E(X)), rel(f(E(X)), ">=", E(f(X)))),
    "mean cauchy schwarz": ((E(X), Y), rel(E(X * Y) ** 2, "<=", E(X) ** 2 * E(Y) ** 2)),
    "independent product": ((E(t.Fold("prod", k, t.ONE, N, W[k])),), 0),
    "mean by density": ((uniform,), rel(uniform, "=", t.Integral(x, a, a + 2, x**2))),
    "positive total": ((t.Total(x, space, c * p),), rel(t.Total(x, space, c * p), ">", 0)),
    "log sum": ((t.Total(x, space, p), q), rel(t.Total(x, space, p * t.Func("log", q / p)), ">=", 0)),
    "mass": ((p, p.replace(at=(None,))), rel(p, "<=", t.ONE / 2)),
    "fundamental theorem": ((line, t.Definition("", (z,), z**2)), rel(line, "=", a**2 - b**2)),
    "positive integral": ((area,), rel(area, ">", 0)),
    "same integrands": ((t.Integral(x, -t.ONE, t.term(3), c * x), t.Integral(z, -t.ONE, t.term(3), z)), 0),
    "adjacent intervals": ((area, c), rel(area, "=", area.replace(upper=c) - area.replace(lower=c))),
}
