"""Integrals over intervals and whole spaces. The integrand has a value strictly inside, and the integral converges."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.algebra.functionals import linearly, unused_variable
from verify.kernel.algebra.rational import NOTHING, Value, indices_in
from verify.kernel.algebra.signs import ANY, NIL, Signs, of_sum
from verify.kernel.evidence import Rejected
from verify.kernel.exact import grids, reals
from verify.kernel.exact.grids import Grid
from verify.kernel.exact.reals import Interval, Real, Undecided, Undefined
from verify.kernel.theory import exchange
from verify.kernel.theory.antiderivatives import closed_form
from verify.kernel.theory.gaussian_integrals import as_a_mean
from verify.kernel.theory.integrands import has_an_unknown_factor, integrates_an_unknown, is_continuous
from verify.kernel.theory.records import Binding, FunctionClass, fact, nothing, theory_of
from verify.terms import Definition, Integral, Prop, Term, given, rel

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context
    from verify.kernel.meaning.domain import Domain
    from verify.kernel.meaning.evaluate import Scope
    from verify.kernel.meaning.normal import Algebra

Bound = TypeVar("Bound", bound=Term | Definition)
RUDIN = "Rudin, Real and Complex Analysis, chapters 1 and 7"
STRENGTHS: tuple[t.Relation, ...] = (">", ">=")
PIECES = 128


def _range(u: Integral, x: Term, op: t.Relation) -> list[Prop]:
    if u.lower is None or u.upper is None:
        return [rel(*pair) for pair in ((u.lower, op, x), (x, op, u.upper)) if None not in pair]
    if isinstance(u.lower, t.Num) and isinstance(u.upper, t.Num):
        low, high = sorted((u.lower.value, u.upper.value))
        return [rel(low, op, x), rel(x, op, high)]
    return [rel(t.Extremum("min", (u.lower, u.upper)), op, x), rel(x, op, t.Extremum("max", (u.lower, u.upper)))]


def throughout(u: Integral, x: t.Sym, statement: Prop, op: t.Relation = "<=") -> Prop:
    return t.ForAll(x, given(*_range(u, x, op), statement))


def _inside(domain: Domain, u: Integral) -> list[Prop]:
    x = t.fresh(u.variable, u)
    ends = [each for end in (u.lower, u.upper) if end for each in domain.conditions(end)]
    return ends + [throughout(u, x, each, "<") if x in each.free else each for each in domain.conditions(u.at(x))]


def _signs(context: Context, u: Integral) -> list[tuple[int, t.Relation]]:
    """Each (s, op) says that s x op 0 between the limits. Signs do not chain by themselves."""
    ordered = u.lower is None or u.upper is None or context.evident(rel(u.lower, "<=", u.upper))
    found: list[tuple[int, t.Relation]] = []
    for side, ends in ((1, (u.lower, u.upper)), (-1, (u.upper, u.lower))):
        for op in STRENGTHS:
            if all(end is not None and context.evident(rel(side * end, op, 0)) for end in ends[: 2 - ordered]):
                found.append((side, op))
    return found


def _with_signs_of_limits(context: Context, u: Integral) -> Context:
    if context.is_learning or indices_in((u.lower, u.upper)):
        return context
    signs = [rel(side * end, op, 0) for side, op in _signs(context, u) for end in (u.lower, u.upper) if end]
    return context.assume(*[each for each in signs if not context.evident(each)])


def _entered(context: Context, u: Integral, op: t.Relation, *avoid: Term) -> tuple[Context, t.Sym]:
    """A new variable, in the range."""
    x = t.fresh(t.Sym("x", u.variable.shape), u, *avoid, *context.hypotheses)
    if context.is_learning or indices_in((u.lower, u.upper)):
        return context, x
    signs = [rel(side * x, ">" if op == "<" else strength, 0) for side, strength in _signs(context, u)]
    return context.assume(*_range(u, x, op), *signs), x


def _has_values_at_the_ends(context: Context, u: Integral) -> bool:
    inside, x = _entered(context, u, "<=")
    return all(inside.evident(each) for each in context.domain.conditions(u.at(x)) if x in each.free)


def _check_an_empty_interval(context: Context, u: Integral, plain: Integral) -> None:
    """What leaves the integral needs a value. `plain` is in normal form, so the range may have chosen its cases."""
    needs = [each for each in context.domain.conditions(u.at(plain.variable)) if plain.variable in each.free]
    has_cases = any(isinstance(each, t.Implies) for each in t.walk(*needs))
    inside, x = _entered(context, plain, "<=")
    if not _has_values_at_the_ends(context, u) or (has_cases and inside.missing(plain.at(x))):
        raise Rejected("the interval may be empty")


def _is_proper(context: Context, u: Integral, *, granted: bool = False) -> bool:
    is_bounded = bool(u.lower and u.upper) and is_continuous(u.body, u.variable, granted=granted)
    return is_bounded and _has_values_at_the_ends(context, u)


def _entry(algebra: Algebra, u: Integral, i: Term, j: Term) -> Value:
    algebra.doubts += 1
    context = _with_signs_of_limits(algebra.context, u)
    lower, upper = (end and algebra.value(end).term for end in (u.lower, u.upper))
    if lower is not None and lower is upper:
        return NOTHING
    u = u.replace(lower=lower, upper=upper)
    inside, x = _entered(context, u, "<", i, j)

    def of_monomial(monomial: Value) -> Value:
        part = Integral(x, lower, upper, monomial.term)
        if x.is_scalar and (closed := closed_form(inside, context, monomial.term, part)) is not None:
            return context.algebra.value(closed)
        if lower is None and upper is None and (mean := as_a_mean(context, monomial, x, u.at(x))) is not None:
            return mean
        is_granted = has_an_unknown_factor(part.body, x) and integrates_an_unknown(u)
        if not (is_granted or _is_proper(context, part, granted=True)):
            raise Rejected("an integral is not shown to converge")
        return _atom(algebra, part)

    try:
        with algebra.ring.working_on(u):
            body = inside.algebra.entry(u.at(x), i, j)
        if lower and upper and not context.evident(rel(lower, "!=", upper)):
            _check_an_empty_interval(context, u, Integral(x, lower, upper, body.term))
        return linearly(
            inside.algebra, body, lambda part: x in part.term.free, of_monomial, taken=indices_in((lower, upper))
        )
    except Rejected:
        if t.Converges(u) not in context.hypotheses and not _is_proper(context, u):
            raise
        return algebra.entry_of(algebra.ring.atom("opaque", (u,), lambda: u), u.shape, i, j)


def _atom(algebra: Algebra, u: Integral) -> Value:
    if u.lower and u.upper and algebra.value(u.upper).key < algebra.value(u.lower).key:
        return -_atom(algebra, u.replace(lower=u.upper, upper=u.lower))
    x = unused_variable(u.variable.shape, u)
    body = algebra.value(u.at(x))
    build = lambda: Integral(x, u.lower, u.upper, body.term)  # noqa: E731
    return algebra.ring.atom("integral", (x, u.lower, u.upper, body), build, (x,)).value


def _sign(context: Context, u: Integral) -> Signs:
    if u.lower and u.upper and not context.evident(rel(u.lower, "<=", u.upper)):
        return ANY
    inside, x = _entered(context, u, "<")
    signs = inside.sign(u.at(x))
    return of_sum(signs, signs) | NIL


def written_out(scope: Scope, u: Bound, held: frozenset[t.Node] = frozenset()) -> Bound:
    """With numbers and formulas for its symbols and functions, other than those that are held."""
    try:
        written = t.substitute(u, {each: _written(scope, each) for each in u.free - held})
    except t.ShapeError as error:
        raise Undecided("an integrand cannot be written out") from error
    if written.free - held:
        raise Undecided("an integrand cannot be written out")
    return written


def with_known_integrands(scope: Scope, f: Definition) -> Definition:
    """The same function. What a derivative grants of an unknown integrand may fail of the formula in a witness."""
    integrals = [each for each in t.walk(f) if isinstance(each, Integral)]
    unknown = {each for u in integrals for each in u.free if isinstance(each, t.Function)}
    if not unknown:
        return f
    if not all(u.lower and u.upper for u in integrals):
        with suppress(Rejected):  # no rule differentiates an improper integral of a formula, but it may be worked out
            written, context = written_out(scope, f), scope.point.effort.knowing(())
            scope.point.spend(20_000)
            if not context.missing(written.body):
                return written.replace(body=context.algebra.matrix(written.body).term)
    return written_out(scope, f, frozenset(f.free - unknown))


def _written(scope: Scope, variable: t.Node) -> t.Node:
    if isinstance(variable, t.Sym):
        grid = grids.each(reals.form, scope.value(variable))
        return grid[0][0] if grids.size_of(grid) == (1, 1) else t.Matrix(grid)
    if isinstance(variable, t.Function) and isinstance(formula := scope.point.functions.get(variable), Definition):
        # Its symbols are those of the witness, whatever the claim has bound since.
        own = [each for each in formula.free if isinstance(each, t.Sym)]
        return t.substitute(formula, {each: _written(scope.point, each) for each in own})
    raise Undecided("an integrand is not known everywhere")


def _definite_parts(scope: Scope, u: Integral) -> list[Prop]:
    """Which matrices of numbers in an integrand over a vector are positive definite, and have inverses."""
    size = u.variable.shape[0]
    found = [each for each in t.walk(u) if isinstance(each, t.Matrix) and each.shape == (size, size) and not each.free]
    return [each for each in (t.Is(matrix, "positive definite") for matrix in found) if scope.truth(each)]


def _value(scope: Scope, u: Integral) -> Grid:
    """In closed form, or between the lower and the upper Riemann sum."""
    with suppress(Rejected):
        written = written_out(scope, u)
        context = scope.point.effort.knowing(()).assume(*_definite_parts(scope, written))
        scope.point.spend(20_000)
        closed = context.algebra.matrix(written).term
        if not any(isinstance(each, Integral) for each in t.walk(closed)) and not context.missing(written):
            return scope.value(closed)
    if u.lower is None or u.upper is None or not u.is_scalar:
        raise Undecided("only an integral of numbers over a bounded interval is enclosed")
    a, b, effort = scope.number(u.lower), scope.number(u.upper), scope.point.effort
    if isinstance(a, Interval) or isinstance(b, Interval):
        raise Undecided("the limits of an integral are not known exactly")
    if a == b:
        return ((mpq(0),),)
    step = abs(b - a) / PIECES
    nodes = [min(a, b) + k * step for k in range(PIECES + 1)]
    _refuse_a_pole(scope, u, [*nodes, *[mpq(0)] * bool(a * b < 0)])
    found: Real = mpq(0)
    for low in nodes[:-1]:
        piece = Interval(
            (reals.bounds(low, effort.bits)[0], reals.bounds(low + step, effort.bits)[1]),
            effort,
            t.Pi,
            size=reals.LONGEST_FORM + 1,
        )
        try:
            found += scope.at(u.variable, piece).number(u.body)
        except Undefined as error:
            raise Undecided("an integrand has no value on a part of its range") from error
    if isinstance(found, Interval) and not all(end.is_finite() for end in found.bounds):
        raise Undecided("an integrand is not shown to be bounded")
    return ((found * ((b - a) / PIECES),),)


def _refuse_a_pole(scope: Scope, u: Integral, nodes: list[Real]) -> None:
    """A rational function whose denominator has a root, and whose numerator has none there, is not integrable."""
    algebra = scope.point.effort.knowing(()).algebra
    try:
        written = written_out(scope, u)
        x, body = written.variable, algebra.value(written.body)
    except Rejected:
        return
    if [atom.term for atom in body.atoms] != [x]:
        return
    least = min(0, *[dict(monomial).get(body.atoms[0], 0) for monomial in body.top])
    above = algebra.value(Value(body.top).term * x ** int(-least)).term
    below = [x] * bool(least) + [p.term for p in body.bottom]
    for node in nodes if below else ():
        there = scope.at(x, node)
        with suppress(Undecided):
            is_root = any(reals.compare(there.number(p), "=") for p in below)
            if is_root and reals.compare(there.number(above), "!="):
                raise Undefined("an integral across a pole")


INTEGRAL = Binding(
    name="Integral",
    source=RUDIN,
    inside=_inside,
    conditions=lambda u: [t.Converges(u)],
    entry=_entry,
    sign=_sign,
    derivative=exchange.of_integral,
    value=_value,
)


CONTINUOUS = FunctionClass(
    name="continuous",
    source=RUDIN,
    takes_constant=False,
    implies=nothing,
    criteria=lambda member: [t.Has(member.function, each) for each in ("differentiable", "convex", "concave")],
    definition=None,
    bounds=None,
)


def _limits(u: Integral) -> tuple[Term, Term]:
    if u.lower is None or u.upper is None:
        raise Rejected("the interval must be bounded")
    return u.lower, u.upper


@fact("the fundamental theorem of calculus", RUDIN)
def fundamental_theorem(u: Integral, primitive: Definition) -> Prop:
    (a, b), x = _limits(u), t.fresh(t.Sym("x"), u, primitive)
    return given(
        throughout(u, x, t.Rel(t.Grad(primitive, x), "=", u.at(x))), t.Rel(u, "=", primitive(b) - primitive(a))
    )


@fact("the integral of what is nonnegative is nonnegative", RUDIN)
def positive_integral(u: Integral) -> Prop:
    x, forwards = t.fresh(t.Sym("x", u.variable.shape), u), [rel(u.lower, "<=", u.upper)] if u.lower and u.upper else []
    return given(*forwards, throughout(u, x, rel(u.at(x), ">=", 0), "<"), rel(u, ">=", 0))


@fact("equal integrands have equal integrals", RUDIN)
def same_integrands(one: Integral, other: Integral) -> Prop:
    if (one.lower, one.upper, one.variable.shape) != (other.lower, other.upper, other.variable.shape):
        raise Rejected("the two must run over one range")
    x = t.fresh(t.Sym("x", one.variable.shape), one, other)
    return given(throughout(one, x, t.Rel(one.at(x), "=", other.at(x)), "<"), t.Rel(one, "=", other))


@fact("integrals over adjacent intervals add", RUDIN)
def adjacent_intervals(u: Integral, middle: Term) -> Prop:
    return t.Rel(u, "=", u.replace(upper=middle) + u.replace(lower=middle))


THEORY = theory_of(globals())
