"""On random terms, the kernel's normal form, signs, derivatives and exact values agree with numpy."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from verify import terms as t
from verify.kernel.algebra.signs import NEGATIVE, NIL, POSITIVE
from verify.kernel.evidence import Rejected, Witness
from verify.kernel.meaning.context import Context
from verify.kernel.meaning.derivative import along, unfolded
from verify.kernel.meaning.point import Point
from verify.search.stress.exact import floats
from verify.search.stress.numeric import Batch, scalar
from verify.search.stress.tidy import constant
from verify.terms.printing.text import text

n, m, N = (t.Sym(name, kind="count") for name in "nmN")
steps = t.Sym("t", kind="natural")
SHAPES = [t.SCALAR, (n, 1), (m, 1), (2, 1), (n, n), (n, m), (2, 2)]
a, b, p, q = map(t.Sym, "abpq")
x, y, A, S = t.Sym("x", (n, 1)), t.Sym("y", (n, 1)), t.Sym("A", (n, n)), t.Sym("S", (n, n))
SYMBOLS = [
    a,
    b,
    p,
    q,
    x,
    y,
    A,
    S,
    *(t.Sym(name, shape) for name, shape in zip("wuXB", SHAPES[2:4] + SHAPES[5:], strict=True)),
]
FAMILIES = [t.Family("c", t.SCALAR, 1, N), t.Family("v", (n, 1), 1, N)]
f, z = t.Function("f", (n, 1)), t.Sym("z", (n, 1))
FUNCTIONS = {f: t.Definition("", (z,), t.Func("log", 2 + t.Norm(z) ** 2) + t.Entry(z, t.ONE, t.ONE) ** 3)}
HYPOTHESES = (t.rel(p, ">", 0), t.rel(q, "<=", 0), t.Is(S, "symmetric"), t.Has(f, "twice differentiable"))
SEEDS, TERMS_A_SEED, LANES = range(8), 50, 6


class Terms:
    """Random terms of any shape. `indices` maps each bound index in scope to its last value."""

    def __init__(self, seed):
        self.random = Random(seed)

    def pick(self, *options):
        return self.random.choice(options)

    def any(self, depth=3):
        return self.term(self.pick(t.SCALAR, t.SCALAR, *SHAPES), depth, {})

    def index(self, last, indices):
        return self.pick(t.ONE, t.term(last), *[k for k, end in indices.items() if end == last] * 4)

    def leaf(self, shape, indices):
        options = [each for each in SYMBOLS if each.shape == shape] * 2
        options += [each.T for each in SYMBOLS if each.shape == shape[::-1]]
        options += [each[self.index(N, indices)] for each in FAMILIES if each.size == shape] * (1 + 4 * bool(indices))
        number = t.term(self.pick(0, 1, 2, 3, -1, Fraction(1, 2)))
        if shape == t.SCALAR:
            return self.pick(*options, number, number, number, N, steps, *indices)
        return self.pick(*options, t.Fill(number, shape), *([t.Identity(shape)] if shape[0] == shape[1] else []))

    def term(self, shape, depth, indices):
        if not depth or self.random.random() < 0.1:
            return self.leaf(shape, indices)

        def of(shape=t.SCALAR, **inside):
            return self.term(shape, depth - 1, indices | {t.Sym(k, kind="integer"): v for k, v in inside.items()})

        def fold(op):
            first, last = self.pick((1, N), (1, N), (1, N), (2, N), (1, n), (0, steps), (1, steps), (1, 2))
            return t.Fold(op, i, t.term(first), t.term(last), of(shape, **{i.name: last if first else None}))

        def entry():
            whole = self.pick(*SHAPES[1:])
            return t.Entry(of(whole), *[self.index(last, indices) for last in whole])

        i, j = (t.Sym(name, kind="integer") for name in self.random.sample("ijk", 2))
        (rows, columns), between, square = shape, self.pick(n, n, m, 2), self.pick((n, n), (2, 2))
        options = [
            *[lambda: of(shape) + of(shape), lambda: of(shape) - of(shape), lambda: of() * of(shape)] * 2,
            *[lambda: of((rows, between)) * of((between, columns)), lambda: fold("sum")] * 2,
            lambda: of(shape) / of(),
            lambda: t.Func(self.pick("exp", "log", "sqrt", *t.ELEMENTARY), of(shape)),
            lambda: t.Cases(((t.rel(of(), self.pick("<", ">="), of()), of(shape)), (t.TRUE, of(shape)))),
        ]
        if shape == t.SCALAR:
            options += [
                lambda: of() ** self.pick(2, 2, 3, -1, -2, 0, Fraction(1, 2), Fraction(3, 2), steps, a),
                lambda: self.pick(p, t.term(2), t.Func("exp", of())) ** of(),
                lambda: t.Func(self.pick("log", "sqrt"), self.pick(p, of() ** 2, t.Func("exp", of())) * of()),
                lambda: t.Norm(of(self.pick(*SHAPES))) ** self.pick(1, 2, 3),
                lambda: t.Norm(of()),
                lambda: t.Extremum(self.pick("min", "max"), (of(), of())),
                lambda: fold(self.pick("prod", "prod", "min", "max")),
                lambda: self.pick(t.Trace, t.Det)(of(square)),
                lambda: f(of((n, 1))),
                entry,
            ]
        else:
            options += [
                lambda: of(shape[::-1]).T,
                lambda: t.Hadamard(of(shape), of(shape)),
                lambda: t.Table((i, j), shape, of(**{i.name: rows, j.name: columns})),
            ]
            options += [lambda: t.Inverse(of(shape)), lambda: t.Diag(of((rows, 1)))] * (rows == columns)
            options += [lambda: t.Grad(f, of(shape))] * (shape == (n, 1))
            options += [lambda: t.Matrix(((of(),), (of(),)))] * (shape == (2, 1))
        return self.pick(*options)()


def batches(seed):
    """Quarters, so that zeros and ties are exact in floats."""
    rng = np.random.default_rng(seed)
    for sizes in ({n: 1, m: 2, N: 1, steps: 0}, {n: 2, m: 1, N: 2, steps: 1}, {n: 3, m: 2, N: 3, steps: 3}):
        shapes = {each: each.shape for each in SYMBOLS}
        shapes |= {(each, k + 1): each.size for each in FAMILIES for k in range(sizes[N])}
        values = {
            key: rng.integers(-6, 9, (LANES, *[sizes.get(d, d) for d in shape])) / 4 for key, shape in shapes.items()
        }
        values |= {p: abs(values[p]) + 0.25, q: -abs(values[q]), S: values[S] + values[S].swapaxes(1, 2)}
        yield Batch(values | {symbol: scalar(k) for symbol, k in sizes.items()}, FUNCTIONS, {})


def in_floats(batch, term):
    with np.errstate(all="ignore"):
        return batch.value(term) + np.zeros((LANES, 1, 1))


def exactly(batch, lane, term):
    """None where the kernel is not sure that the term has a value."""
    names = {key: key if isinstance(key, t.Sym) else key[0][key[1]] for key in batch.values}
    values = tuple((names[key], constant(value[lane % len(value)])) for key, value in batch.values.items())
    with suppress(Rejected):
        return floats(Point(Witness(values, tuple(FUNCTIONS.items())), ()).value(term))[0]
    return None


def close(left, right):
    return np.allclose(left, right, 1e-6, 1e-7)


def agreements(term, other, seed):
    """At how many points `other` was seen to equal `term`. Exact values settle what rounding puts in doubt."""
    count = 0
    for batch in batches(seed):
        for lane, (wanted, found) in enumerate(zip(in_floats(batch, term), in_floats(batch, other), strict=True)):
            if not np.abs(wanted).max() < 1e6:
                continue
            if close(wanted, found):
                count += 1
            elif (certain := exactly(batch, lane, term)) is not None and close(certain, wanted):
                if isinstance(other, t.Grad | t.Hess):  # its exact value would come from the rules under test
                    assert np.isnan(found).any(), f"{text(term)} is not {text(other)}"
                else:
                    again = exactly(batch, lane, other)
                    assert again is not None and close(certain, again), f"{text(term)} is not {text(other)}"
    return count


def normal_form(term):
    return Context(HYPOTHESES).algebra.matrix(term).term


@pytest.mark.parametrize("seed", SEEDS)
def test_the_normal_form_equals_the_term_wherever_it_has_a_value(seed):
    terms, count = Terms(seed), 0
    for term in (terms.any() for _ in range(TERMS_A_SEED)):
        with suppress(Rejected):
            count += agreements(term, normal_form(term), seed)
    assert count > 8 * TERMS_A_SEED


@pytest.mark.parametrize("seed", SEEDS)
def test_a_derivative_by_the_chain_rule_equals_numpys(seed):
    terms, count = Terms(seed), 0
    for _ in range(TERMS_A_SEED):
        body = terms.term(t.SCALAR, 3, {})
        variable = terms.pick(*[each for each in SYMBOLS if each in body.free] or [a])
        second = variable.shape[1] == 1 and terms.pick(True, False, False)
        derivative = (t.Hess if second else t.Grad)(t.Definition("", (variable,), body), variable)
        with suppress(Rejected):
            written = unfolded(unfolded(derivative)) if second else unfolded(derivative)
            has_value = t.Fill(0 * body, derivative.shape)
            count += agreements(written + has_value, derivative, seed)
            count += agreements(written + has_value, normal_form(derivative), seed)
    assert count > 12 * TERMS_A_SEED


@pytest.mark.parametrize("seed", SEEDS)
def test_a_directional_derivative_of_any_shape_equals_numpys(seed):
    terms, count, s = Terms(seed), 0, t.Sym("s")
    for body in (terms.any() for _ in range(TERMS_A_SEED)):
        variable = terms.pick(*[each for each in SYMBOLS if each in body.free] or [a])
        direction = terms.leaf(variable.shape, {})
        line = t.Definition("", (s,), t.substitute(body, {variable: variable + s * direction}))
        with suppress(Rejected):
            count += agreements(along(body, variable, direction) + 0 * body, t.Grad(line, t.ZERO), seed)
    assert count > 6 * TERMS_A_SEED


@pytest.mark.parametrize("seed", SEEDS)
def test_a_term_has_one_of_the_signs_that_the_kernel_allows(seed):
    terms, narrowed = Terms(seed), 0
    for term in (terms.term(t.SCALAR, terms.pick(1, 2, 3), {}) for _ in range(2 * TERMS_A_SEED)):
        with suppress(Rejected):
            allowed = Context(HYPOTHESES).sign(term)
            narrowed += allowed != NEGATIVE | NIL | POSITIVE
            for batch in batches(seed):
                for lane, value in enumerate(in_floats(batch, term).ravel()):
                    if np.isfinite(value) and not allowed & sign_of(value):
                        certain = exactly(batch, lane, term)
                        assert certain is None or 0 < abs(certain) < 1e-20 or allowed & sign_of(certain.item()), text(
                            term
                        )
    assert narrowed > TERMS_A_SEED // 4


def sign_of(value):
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NIL


@pytest.mark.parametrize("seed", SEEDS)
def test_a_term_with_no_side_condition_left_has_a_value(seed):
    terms = Terms(seed)
    total = [term for term in (terms.any() for _ in range(TERMS_A_SEED)) if not Context(HYPOTHESES).missing(term)]
    assert len(total) > TERMS_A_SEED // 8
    for batch in batches(seed):
        for term in total:
            for lane in np.flatnonzero(np.isnan(in_floats(batch, term)).any(axis=(1, 2))):
                assert exactly(batch, lane, term) is not None, text(term)


@pytest.mark.parametrize("seed", SEEDS)
def test_exact_values_equal_numpys(seed):
    terms, count = Terms(seed), 0
    for batch in batches(seed):
        for term in (terms.any() for _ in range(TERMS_A_SEED)):
            if (certain := exactly(batch, 0, term)) is not None and np.abs(certain).max() < 1e6:
                assert close(certain, in_floats(batch, term)[0]), text(term)
                count += 1
    assert count > TERMS_A_SEED


@pytest.mark.parametrize(
    ("term", "wrong"), [(A * S, S * A), (t.Func("sqrt", a**2), a), (t.Func("log", a**2), 2 * t.Func("log", a))]
)
def test_the_comparison_notices_a_wrong_form(term, wrong):
    with pytest.raises(AssertionError):
        agreements(term, wrong, 0)
