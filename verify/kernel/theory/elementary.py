"""exp, log, roots, the hyperbolic and circular functions, and π."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

from gmpy2 import mpq

from verify.kernel.algebra import powers
from verify.kernel.algebra.rational import NOTHING, UNIT, Value, constant
from verify.kernel.algebra.signs import ANY, POSITIVE, Signs, of_power
from verify.kernel.evidence import Rejected
from verify.kernel.exact import enclosures, grids, reals
from verify.kernel.exact.grids import Grid
from verify.kernel.exact.reals import Real, compare, require
from verify.kernel.theory.ranges import for_every_entry, row_and_column
from verify.kernel.theory.records import Operator, fact, nothing, theory_of
from verify.kernel.theory.triggers import AtOperands
from verify.terms import ONE, ZERO, Entry, Func, Hadamard, Pi, Prop, Rel, Relation, Table, Term, given, rel

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context
    from verify.kernel.meaning.derivative import Motion
    from verify.kernel.meaning.evaluate import Scope
    from verify.kernel.meaning.normal import Algebra


CALCULUS = "calculus"
HALF = mpq(1, 2)
MOST_ANGLES = 3


def _on_each_entry(
    name: str,
    *,
    domain: Relation | None,
    normal: Callable[[Algebra, Value], Value],
    sign: Callable[[Context, Term], Signs],
    slope: Callable[[Term], Term],
    value: Callable[[Real, reals.Effort], Real],
) -> Operator:
    """The record of a function of one number, whose `domain` is how that number must compare with 0."""

    def conditions(use: Func) -> list[Prop]:
        u, (i, j) = use.operand, row_and_column(use)
        inside: list[Prop] = [rel(u if u.is_scalar else Entry(u, i, j), domain, 0)] if domain else []
        return for_every_entry(i, j, u.shape, inside)

    def derivative(motion: Motion, use: Func) -> Term:
        u, (i, j) = use.operand, row_and_column(use)
        if u.is_scalar:
            return slope(u) * motion.of(u)
        return Hadamard(Table((i, j), u.shape, slope(Entry(u, i, j))), motion.of(u))

    def evaluate(scope: Scope, use: Func) -> Grid:
        grid = scope.value(use.operand)
        scope.point.spend(10 * len(grids.entries(grid)) * grids.weight(grid))
        return grids.each(lambda x: value(x, scope.point.effort), grid)

    return Operator(
        name=name,
        source=CALCULUS,
        conditions=conditions,
        entry=lambda algebra, use, i, j: normal(algebra, algebra.entry(use.operand, i, j)),
        sign=lambda context, use: sign(context, use.operand),
        derivative=derivative,
        value=evaluate,
    )


def _enclosed(name: str, enclose: enclosures.Enclosure) -> Callable[[Real, reals.Effort], Real]:
    return lambda x, effort: reals.derived(enclose, partial(Func, name), x, effort=effort)


def _logarithm(x: Real, effort: reals.Effort) -> Real:
    require(compare(x, ">"), "the logarithm of 0" if compare(x, "=") else "the logarithm of a negative number")
    return _enclosed("log", enclosures.log)(x, effort)


def _root(x: Real, effort: reals.Effort) -> Real:
    require(compare(x, ">="), "the square root of a negative number")
    exact = reals.exact_root(x, 2)
    return _enclosed("sqrt", enclosures.sqrt)(x, effort) if exact is None else exact


def _sinh(algebra: Algebra, u: Value) -> Value:
    return (powers.exp(algebra, u) - powers.exp(algebra, -u)).scaled(HALF)


def _cosh(algebra: Algebra, u: Value) -> Value:
    return (powers.exp(algebra, u) + powers.exp(algebra, -u)).scaled(HALF)


def _circular(name: str, algebra: Algebra, u: Value) -> Value:
    return _turned(algebra, u)[name == "sin"]


def _turned(algebra: Algebra, u: Value) -> tuple[Value, Value]:
    """The cosine and the sine. Short sums and small multiples are opened by the addition theorems."""
    if not u.top:
        return UNIT, NOTHING
    if (c := u.top[last := max(u.top)]) < 0:
        cosine, sine = _turned(algebra, -u)
        return cosine, -sine
    unit = Value({last: mpq(1)}, u.bottom)
    if len(u.top) == 1 and unit == algebra.value(Pi()) and (2 * c) % 1 == 0:
        return [(UNIT, NOTHING), (NOTHING, UNIT), (-UNIT, NOTHING), (NOTHING, -UNIT)][int(2 * c) % 4]
    is_sum = 1 < len(u.top) <= MOST_ANGLES and not u.bottom
    is_multiple = len(u.top) == 1 and last and c in range(2, MOST_ANGLES + 2)
    if is_sum or is_multiple:
        first = unit.scaled(c) if is_sum else unit
        rest = Value({m: k for m, k in u.top.items() if m != last} if is_sum else {last: c - 1}, u.bottom)
        (a, b), (p, q) = _turned(algebra, first), _turned(algebra, rest)
        return a * p - b * q, a * q + b * p
    cosine = algebra.ring.atom("cos", (u,), lambda: Func("cos", u.term)).value
    return cosine, algebra.ring.atom("sin", (u,), lambda: Func("sin", u.term), cycle=(2, UNIT - cosine * cosine)).value


def _arctan(algebra: Algebra, u: Value) -> Value:
    if not u.top or u == UNIT:
        return u * algebra.value(Pi() / 4)
    if u.top[max(u.top)] < 0:
        return -_arctan(algebra, -u)
    return algebra.ring.atom("arctan", (u,), lambda: Func("arctan", u.term)).value


EXP = _on_each_entry(
    "exp",
    domain=None,
    normal=powers.exp,
    sign=lambda *_: POSITIVE,
    slope=partial(Func, "exp"),
    value=_enclosed("exp", enclosures.exp),
)
LOG = _on_each_entry(
    "log",
    domain=">",
    normal=powers.log,
    sign=lambda context, u: context.sign(u - 1),
    slope=lambda u: 1 / u,
    value=_logarithm,
)
SQRT = _on_each_entry(
    "sqrt",
    domain=">=",
    normal=lambda algebra, u: powers.power(algebra, u, constant(HALF)),
    sign=lambda context, u: of_power(context.sign(u), 2),
    slope=lambda u: 1 / (2 * Func("sqrt", u)),
    value=_root,
)
SINH = _on_each_entry(
    "sinh",
    domain=None,
    normal=_sinh,
    sign=lambda context, u: context.sign(u),
    slope=partial(Func, "cosh"),
    value=_enclosed("sinh", enclosures.sinh),
)
COSH = _on_each_entry(
    "cosh",
    domain=None,
    normal=_cosh,
    sign=lambda *_: POSITIVE,
    slope=partial(Func, "sinh"),
    value=_enclosed("cosh", enclosures.cosh),
)
TANH = _on_each_entry(
    "tanh",
    domain=None,
    normal=lambda algebra, u: _sinh(algebra, u) * algebra.ring.power(_cosh(algebra, u), -1),
    sign=lambda context, u: context.sign(u),
    slope=lambda u: 1 - Func("tanh", u) ** 2,
    value=_enclosed("tanh", enclosures.tanh),
)
SIN = _on_each_entry(
    "sin",
    domain=None,
    normal=partial(_circular, "sin"),
    sign=lambda *_: ANY,
    slope=partial(Func, "cos"),
    value=_enclosed("sin", enclosures.sin),
)
COS = _on_each_entry(
    "cos",
    domain=None,
    normal=partial(_circular, "cos"),
    sign=lambda *_: ANY,
    slope=lambda u: -Func("sin", u),
    value=_enclosed("cos", enclosures.cos),
)
ARCTAN = _on_each_entry(
    "arctan",
    domain=None,
    normal=_arctan,
    sign=lambda context, u: context.sign(u),
    slope=lambda u: 1 / (1 + u**2),
    value=_enclosed("arctan", enclosures.arctan),
)
PI = Operator(
    name="Pi",
    source=CALCULUS,
    conditions=nothing,
    entry=lambda algebra, *_: algebra.ring.atom("pi", (), Pi, sign=lambda _: POSITIVE).value,
    sign=lambda *_: POSITIVE,
    derivative=lambda *_: ZERO,
    value=lambda scope, _: ((reals.derived(enclosures.pi, Pi, effort=scope.point.effort),),),
)


@fact(
    "exp lies above its tangents",
    CALCULUS,
    AtOperands(("exp", "sinh", "cosh", "tanh"), ZERO, lambda found: [(-u, ZERO) for u in found]),
)
def exp_tangent(u: Term, a: Term) -> Prop:
    return rel(Func("exp", u), ">=", Func("exp", a) * (1 + u - a))


def _products(found: list[Term]) -> list[tuple[Term, Term]]:
    return [pair for u, v in combinations(found[:3], 2) for pair in ((u * v, ONE), (ONE, u * v))]


@fact("log lies below its tangents", CALCULUS, AtOperands(("log",), ONE, _products))
def log_tangent(u: Term, a: Term) -> Prop:
    return rel(Func("log", u), "<=", Func("log", a) + u / a - 1)


@fact("exp, log and the square root are strictly increasing", CALCULUS)
def increasing(comparison: Rel) -> Prop:
    match comparison:
        case Rel(Func("exp" | "log" | "sqrt" as name, a), op, Func(other, b)) if name == other:
            return given(Rel(a, op, b), comparison)
    raise Rejected("both sides must apply the same increasing function")


@fact("a power with a nonnegative exponent grows with its base", CALCULUS)
def power_of_larger(a: Term, b: Term, p: Term) -> Prop:
    return given(rel(0, "<=", a), rel(a, "<=", b), rel(p, ">=", 0), rel(a**p, "<=", b**p))


THEORY = theory_of(globals())
