"""A best constant is reported only where no smaller one will do."""

from fractions import Fraction

import pytest

from verify import Theorem, exp, grad, norm
from verify import terms as t
from verify.kernel.evidence import Rejected, Witness
from verify.kernel.proof.least import check_lower_end

BOUNDS = {
    "linear": (lambda x, C: 2 * x <= x**2 + C, lambda x, C: [], 1),
    "slope of no evident sign": (lambda x, C: x - 1 <= C * (x**2 - 1), lambda x, C: [x >= 3], Fraction(1, 4)),
    "square of a positive constant": (lambda x, C: 4 * x**2 <= C**2 * x**2, lambda x, C: [C > 0], 2),
    "cube": (lambda x, C: 8 * x**2 <= C**3 * x**2, lambda x, C: [C > 0], 2),
    "strict": (lambda x, C: 2 * x < x**2 + C, lambda x, C: [], 1),
    "exponential": (lambda x, C: x + 1 <= exp(x) + C, lambda x, C: [], 0),
    "square": (lambda x, C: x**2 <= C**2 * x**2, lambda x, C: [], None),
    "absolute value": (lambda x, C: 2 * x <= x**2 + abs(C), lambda x, C: [], None),
    "holds again further down": (lambda x, C: (C - 1) * C * (C + 1) * x**2 >= 0, lambda x, C: [], -1),
    "hypotheses that close in": (lambda x, C: x <= C, lambda x, C: [x <= 1, x <= 2 * C - Fraction(1, 2)], None),
}


@pytest.mark.parametrize("name", BOUNDS)
def test_the_least_constant(judge, name):
    bound, hypotheses, least = BOUNDS[name]
    theorem = Theorem("Bounds")
    x, C = theorem.real("x", "C")
    result = judge(theorem, bound(x, C), assuming=hypotheses(x, C), least=C, examples=0)
    if least is None:
        assert (result.verdict, result.best_constant) == ("open", None)
        assert "give C a range" in result.reason
    else:
        lower, upper = result.best_constant
        assert least - Fraction(1, 50) <= lower <= least <= upper <= least + Fraction(1, 50)


def test_a_contraction_factor(judge):
    theorem = Theorem("Contraction")
    f, C = theorem.function("f", strongly_convex=1, smooth=3), theorem.positive("C")
    x, best, k = theorem.sequence("x"), theorem.minimizer(f), theorem.natural("k")
    theorem.recurrence(x[k + 1], x[k] - grad(f)(x[k]) / 2)
    gaps = judge(theorem, f(x[1]) - f(best) <= C * (f(x[0]) - f(best)), least=C, examples=0)
    distances = judge(theorem, norm(x[1] - best) <= C * norm(x[0] - best), least=C, examples=0)
    assert (gaps.best_constant, distances.best_constant) == ((Fraction(1, 4),) * 2, (Fraction(1, 2),) * 2)


def test_the_kernel_refuses_a_witness_that_only_fails_nearby():
    x, C = t.Sym("x"), t.Sym("C")
    bound, witness = t.rel(x**2, "<=", C**2 * x**2), Witness(((x, t.ONE),))
    check_lower_end(t.Claim((t.rel(C, ">", 0),), bound), C, Fraction(1), witness, None)
    with pytest.raises(Rejected, match="every smaller constant"):
        check_lower_end(t.Claim((), bound), C, Fraction(1), witness, None)
    with pytest.raises(Rejected, match="goal holds"):
        check_lower_end(t.Claim((t.rel(C, ">", 0),), bound), C, Fraction(2), witness, None)


def test_a_size_is_no_constant(judge):
    theorem = Theorem("Size")
    n, x = theorem.count("n"), theorem.vector("x")
    result = judge(theorem, x[1] ** 2 <= n * norm(x) ** 2, least=n, examples=0)
    assert (result.verdict, result.best_constant) == ("open", None)
    assert "not a size" in result.reason


def test_a_bound_symbol_is_not_taken_for_the_constant():
    x, C = t.Sym("x"), t.Sym("C")
    bound, witness = t.given(t.rel(C, ">", 0), t.rel(x**2, "<=", C * x**2)), Witness(((x, t.ONE),))
    check_lower_end(t.Claim((), bound), C, Fraction(1), witness, None)
    with pytest.raises(Rejected, match="depends on"):
        check_lower_end(t.Claim((), t.ForAll(C, bound)), C, Fraction(1), witness, None)
