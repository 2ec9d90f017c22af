"""Each trusted fact holds on real functions and numbers, and does not carry over to a false neighbour."""

import pytest

from tests.kernel.chance_cases import CHANCE_CASES
from tests.kernel.test_methods import CASES as METHOD_CASES
from verify import terms as t
from verify.claims.options import Options
from verify.kernel.evidence import Fact, Proof, Rejected
from verify.kernel.meaning.domain import Domain
from verify.kernel.proof.check import check_proof
from verify.kernel.proof.rules import apply_rule, first_goal
from verify.kernel.proof.sources import premises_and_conclusion
from verify.kernel.proof.witness import check_witness
from verify.kernel.theory import FACTS
from verify.search.stress import find_witness, stress
from verify.terms import Det, Fold, Func, Grad, Has, Inverse, Norm, inner, rel

n, N = t.Sym("n", kind="count"), t.Sym("N", kind="count")
a, b, c, z, mu, L = map(t.Sym, ["a", "b", "c", "z", "mu", "L"])
x, y = (t.Sym(name, (n, 1)) for name in "xy")
A, B = (t.Sym(name, (n, n)) for name in "AB")
i, j, k = (t.Sym(name, kind="integer") for name in "ijk")
step = t.Sym("t", kind="natural")
f = t.Function("f", (n, 1))
u = t.Family("u", t.SCALAR, 1, N)
rise, gap, change = f(x) - f(y) - inner(Grad(f, y), x - y), Norm(x - y) ** 2, Grad(f, x) - Grad(f, y)
cube, bowl = t.Definition("", (z,), z**3), t.Definition("", (z,), c * z**2)
total, largest = (Fold(op, i, t.ONE, N, u[i]) for op in ("sum", "max"))
larger = t.Extremum("max", (a, b))
geometric, harmonic = t.Tends(step, a * c**step, t.ZERO), t.Tends(step, a / (step + 1), t.ZERO)
expanded = Fold("sum", k, t.ZERO, step, t.binomial(step, k) * a**k * b ** (step - k))
ONE_WEIGHT = t.Matrix(((t.ONE,),))


def exp(v):
    return Func("exp", v)


def every(body):
    return t.Every(i, t.ONE, N, body)


# The arguments of each fact, and its neighbour: another conclusion, or the place of a premise to leave out.
CASES = {
    "limit of formula": ((t.Tends(step, a + 1 / step, b),), 0),
    "limit of sequence": ((t.Tends(step, a + 1 / step, b),), 0),
    "telescoping series": (
        (
            t.Tends(step, Fold("sum", k, t.ONE, step, a / t.term(2) ** k), b),
            t.ONE,
            t.Tends(step, -2 * a / t.term(2) ** step, t.ZERO),
        ),
        rel(b, ">", a),
    ),
    "power series": (
        (t.Tends(step, Fold("sum", k, t.ZERO, step, a**k / t.factorial(k)), b), t.ONE, exp(a), t.ZERO, ONE_WEIGHT),
        rel(b, ">", 1 + a),
    ),
    "binomial theorem": ((expanded, a, b, ONE_WEIGHT), rel(expanded, "=", a**step + b**step)),
    "taylor": ((bowl, t.term(2)), t.exists(z, rel(c, "=", 2 * c + 0 * z))),
    "lasting steps": ((t.Tends(step, a * step, t.ZERO), b), 0),
    "damped limit": ((geometric, c, a, t.ZERO, t.ZERO), 1),
    "divergence": ((t.Tends(step, a * step, t.ZERO), b), 0),
    "unique limit": ((t.Tends(step, a, b), c), 0),
    "minimiser exists": ((bowl, mu), t.Minimizes(a, bowl)),
    "rayleigh": ((A,), rel(inner(x, A * x), ">=", -t.LargestEigenvalue(A) * Norm(x) ** 2)),
    "eigenvalue bound": ((a * t.Identity((1, 1)), c), rel(a, "<", c)),
    "operator norm": ((A,), rel(Norm(A * x), ">=", t.OperatorNorm(A) * Norm(x))),
    "operator norm bound": ((a, c), 0),
    "symmetric norm bound": ((a, c), 2),
    "matrix root": ((A,), t.Rel(t.MatrixRoot(A), "=", A)),
    "blockwise": ((t.Rel(t.Blocks(((A, B),)) * t.Blocks(((x,), (y,))), "=", x),), 0),
    "schur determinant": ((A, x, y.T, c), rel(Det(t.Blocks(((A, x), (y.T, c)))), "=", c * Det(A))),
    "determinant multiple": ((c, A), rel(Det(c * A), "=", c * Det(A))),
    "determinant update": ((A, x, y.T), rel(Det(A + x * y.T), "=", Det(A) * (1 + y.T * x))),
    "convex": ((f, x, y), rel(rise, ">=", gap / 100)),
    "concave": ((f, x, y), rel(rise, ">=", 0)),
    "strongly convex": ((f, mu, x, y), rel(rise, ">=", mu * gap)),
    "smooth upper": ((f, L, x, y), rel(rise, "<=", L / 3 * gap)),
    "smooth lower": ((f, L, x, y), rel(rise, ">=", -L / 3 * gap)),
    "smooth convex": ((f, L, x, y), 0),
    "smooth strongly convex": ((f, mu, L, x, y), rel(rise, ">=", L / 2 * gap)),
    "strong cocoercivity": ((f, mu, L, x, y), rel(inner(change - mu * (x - y), L / 2 * (x - y) - change), ">=", 0)),
    "smooth nonconvex": ((f, L, x, y), rel(rise, ">=", 0)),
    "quasiconvex": ((f, x, y), 0),
    "class constants": ((f, mu, L), rel(mu, "<", L)),
    "bounded gradient": ((f, L, x), rel(Norm(Grad(f, x)), "<=", L / 2)),
    "stationary": ((f, x), 0),
    "minimum": ((f, y, x), rel(f(x), ">", f(y))),
    "smooth minimum": ((f, L, y, x), rel(f(x) - Norm(Grad(f, x)) ** 2 / L, ">=", f(y))),
    "strong minimum": ((f, mu, y, x), rel(f(x), ">=", f(y) + mu * gap)),
    "class from derivatives": ((Has(bowl, "convex"),), Has(bowl, "strongly convex", t.ONE)),
    "derivatives from class": ((Has(bowl, "smooth", L),), rel(4 * c, "<=", L)),
    "definition": ((Has(f, "convex"),), rel(f(x / 2 + y / 2), ">=", f(x) / 2 + f(y) / 2)),
    "by definition": ((t.Minimizes(a, bowl),), 0),
    "mean value": ((bowl, a, b), 1),
    "strict mean value": ((cube, a, b), 0),
    "exp tangent": ((a, b), rel(exp(a), ">", exp(b) * (1 + a - b))),
    "log tangent": ((a, b), rel(Func("log", a), ">=", Func("log", b) + a / b - 1)),
    "increasing": ((rel(exp(a), "<=", exp(b)),), rel(exp(a), "<", exp(b))),
    "power of larger": ((a, b, c), 2),
    "compare squares": ((a, b), 0),
    "cauchy schwarz": ((x, y), rel(inner(x, y), "=", Norm(x) * Norm(y))),
    "cauchy schwarz squared": ((x, y), rel(inner(x, y) ** 2, "<=", Norm(x) * Norm(y))),
    "triangle": ((x, y), rel(Norm(x + y) ** 2, "<=", Norm(x) ** 2 + Norm(y) ** 2)),
    "triangle sum": ((total,), rel(Norm(total), ">=", total.replace(body=Norm(u[i])))),
    "zero distance": ((x, y), 0),
    "same inner products": ((a, b), 0),
    "inverse": ((A,), t.Rel(A * Inverse(A.T), "=", t.Identity(A.shape))),
    "left inverse": ((A, B), 0),
    "determinant product": ((A, B), rel(Det(A + B), "=", Det(A) + Det(B))),
    "determinant sign": ((A,), t.Implies(t.Is(A, "invertible"), rel(Det(A), ">", 0))),
    "extremum bound": ((larger, c), 0),
    "extremum attained": ((larger,), rel(larger, "=", a)),
    "one term": ((total, k), 2),
    "all terms": ((rel(largest, "<=", c),), rel(total, "<=", c)),
    "termwise": ((every(rel(u[i], "<=", c)),), rel(total, "<=", c)),
    "same terms": ((total.replace(op="prod"), Fold("prod", i, t.ONE, N, u[i] ** 2)), 0),
    "end terms": ((total,), rel(total, "=", total.replace(last=N - 1) + u[t.ONE])),
    "induction": ((t.ForAll(step, rel(c + step, ">=", 0)),), 0),
    "geometric limit": ((geometric, a, c), 1),
    "harmonic limit": ((harmonic, a), t.Tends(step, a / (step + 1), t.ONE)),
    "integer gap": ((j, k), rel(j + 1, "<", k)),
    "trichotomy": ((a, b), t.Or((rel(a, "<", b), rel(a, ">", b)))),
    "antisymmetry": ((a, b), 1),
    "congruence": ((f, x, y), 0),
    "excluded middle": ((rel(a, "<", b),), t.Or((rel(a, "<", b), rel(a, ">", b)))),
}
CASES |= CHANCE_CASES


def claims(name):
    """The fact and its neighbour, each wherever its terms have values."""
    args, neighbour = CASES[name]
    premises, conclusion = premises_and_conclusion(FACTS[name].at(args))

    def claim(assumed, goal):
        return t.Claim((*assumed, *Domain().conditions(goal)), goal)

    if isinstance(neighbour, int):
        return claim(premises, conclusion), claim(premises[:neighbour] + premises[neighbour + 1 :], conclusion)
    return claim(premises, conclusion), claim(premises, neighbour)


def cite(name, claim):
    check_proof(claim, Proof("use", (Fact(name, CASES[name][0]),), (Proof("evident"),)))


def test_every_fact_has_a_case():
    assert CASES.keys() | METHOD_CASES.keys() == FACTS.keys()


@pytest.mark.parametrize("name", CASES)
def test_a_fact_holds_on_real_functions_and_numbers(name):
    claim = claims(name)[0]
    trials = stress(claim, Options(examples=100))
    assert trials.count > 0
    assert trials.witness is None
    assert trials.doubts == 0


@pytest.mark.parametrize("name", CASES)
def test_a_fact_proves_itself_and_not_its_false_neighbour(name):
    claim, neighbour = claims(name)
    cite(name, claim)
    assert check_witness(neighbour, find_witness(neighbour, thorough=True)).verdict == "refuted"
    with pytest.raises(Rejected):
        cite(name, neighbour)


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("same terms", (total, largest)),
        ("same terms", (total, total.replace(last=N + 1))),
        ("increasing", (rel(exp(a), "<=", Func("log", b)),)),
        ("induction", (t.ForAll(z, rel(z, ">=", 0)),)),
        ("one term", (total.replace(op="prod"), k)),
        ("termwise", (every(rel(u[i], "!=", 0)),)),
        ("class from derivatives", (Has(f, "convex"),)),
        ("convex", (f, x)),
    ],
)
def test_a_fact_refuses_arguments_that_it_is_not_about(name, args):
    with pytest.raises(Rejected):
        apply_rule(first_goal(t.Claim((), rel(a, "=", b))), "use", (Fact(name, args),), {})
