"""Printing a term and reading it back gives the same term."""

from fractions import Fraction
from functools import cache

from hypothesis import example, given, settings
from hypothesis import strategies as st

from verify import terms as t
from verify.read import read_term
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import standardized
from verify.read.syntax.tree import Unparsed, subtrees
from verify.read.tex.tokens import tokenize
from verify.terms.printing.latex import latex

CONTEXT = r"""
let a, \mu, b_1, \hat{c} \in \mathbb{R}
let x, y_*, \theta \in \mathbb{R}^n
let A, B \in \mathbb{R}^{n \times n}
let p_i \in \mathbb{R} for i = 1..N
let u_i \in \mathbb{R}^n for i = 1..N
let f : \mathbb{R}^n \to \mathbb{R}
let g : \mathbb{R} \to \mathbb{R}
"""
n, N, i = t.Sym("n", kind="count"), t.Sym("N", kind="count"), t.Sym("i", kind="integer")
REALS = [t.Sym(name) for name in ("a", r"\mu", "b_1", r"\hat{c}")]
VECTORS = [t.Sym(name, (n, 1)) for name in ("x", "y_*", r"\theta")]
MATRICES = [t.Sym(name, (n, n)) for name in "AB"]
p, u = t.Family("p", t.SCALAR, 1, N), t.Family("u", (n, 1), 1, N)
f, g = t.Function("f", (n, 1)), t.Function("g", t.SCALAR)
NUMBERS = [t.term(value) for value in (1, 2, 10, -3, Fraction(1, 2), Fraction(7, 3))]


def symbolic(parts):
    """A quotient or a negation of numbers is read as one number."""
    return parts.filter(lambda part: not isinstance(part, t.Num))


def linear(scalar, part, member):
    return [
        st.builds(lambda left, right: t.Add((left, right)), part, part),
        st.builds(lambda left, right, last: t.Add((left, t.Neg(right), last)), part, part, part),
        st.builds(t.Neg, symbolic(part)),
        st.builds(t.Mul, scalar, part),
        st.builds(t.Div, symbolic(part), scalar),
        st.builds(lambda weight: t.Fold("sum", i, t.ONE, N, weight * member), scalar),
    ]


@cache
def scalars(depth):
    leaves = st.sampled_from(REALS + NUMBERS)
    if depth == 0:
        return leaves
    scalar, vector, matrix = scalars(depth - 1), vectors(depth - 1), matrices(depth - 1)
    return st.one_of(
        leaves,
        *linear(scalar, scalar, p[i]),
        st.builds(t.Pow, scalar, st.sampled_from(REALS + NUMBERS[:2])),
        st.builds(t.Func, st.sampled_from(t.ELEMENTARY), scalar),
        st.builds(t.Norm, scalar | vector | matrix),
        st.builds(t.inner, vector, vector),
        st.builds(t.Trace, matrix) | st.builds(t.Det, matrix),
        st.builds(t.Extremum, st.sampled_from(["min", "max"]), st.tuples(scalar, scalar)),
        st.builds(f, vector) | st.builds(g, scalar) | st.builds(t.Grad, st.just(g), scalar),
        st.builds(lambda part: t.derivative(part * REALS[0], REALS[0]), scalar),
        st.builds(lambda edge, low, high: t.Cases(((t.rel(edge, "<", 1), low), (t.TRUE, high))), *[scalar] * 3),
    )


@cache
def vectors(depth):
    leaves = st.sampled_from(VECTORS)
    if depth == 0:
        return leaves
    scalar, vector = scalars(depth - 1), vectors(depth - 1)
    return st.one_of(
        leaves,
        *linear(scalar, vector, u[i]),
        st.builds(t.Mul, matrices(depth - 1), vector),
        st.builds(t.Hadamard, vector, vector),
        st.builds(t.Grad, st.just(f), vector),
        st.builds(lambda part: t.derivative(part * f(VECTORS[0]), VECTORS[0]), scalar),
    )


@cache
def matrices(depth):
    leaves = st.sampled_from([*MATRICES, t.Identity((n, n))])
    if depth == 0:
        return leaves
    vector, matrix = vectors(depth - 1), matrices(depth - 1)
    return st.one_of(
        leaves,
        *linear(scalars(depth - 1), matrix, u[i] * u[i].T),
        st.builds(t.Mul, matrix, matrix),
        st.builds(t.Transpose, matrix) | st.builds(t.Inverse, matrix),
        st.builds(lambda left, right: left * right.T, vector, vector),
        st.builds(t.Diag, vector) | st.builds(t.Hess, st.just(f), vector),
    )


@settings(max_examples=400)
@given(scalars(4) | vectors(4) | matrices(4))
@example(t.Norm(t.Norm(REALS[1])))
@example(t.Norm(t.Norm(t.Norm(-REALS[1]))))
def test_a_printed_term_reads_back_as_itself(term):
    assert read_term(latex(term), CONTEXT)[0] is term, latex(term)
    assert not any(isinstance(part, Unparsed) for part in subtrees(parse(standardized(tokenize(latex(term))))))


@settings(max_examples=60)
@given(vectors(2) | matrices(2))
def test_the_solver_finds_the_shape_of_a_printed_term(term):
    member, _ = read_term("s_1", CONTEXT + f"define s_{{t+1}} = s_t + ({latex(term)})")
    assert member.shape == term.shape, latex(term)
