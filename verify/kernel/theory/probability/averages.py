"""The mean of a formula under a named law, in closed form where the record gives one."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.algebra.functionals import linearly, unused_variable, varying_with
from verify.kernel.algebra.rational import NOTHING, UNIT, Atom, Value, add, fraction, indices_in
from verify.kernel.algebra.ring import atom_of
from verify.kernel.evidence import Rejected
from verify.kernel.theory.integrands import families_searched
from verify.kernel.theory.probability import growth
from verify.kernel.theory.probability.events import with_indicators
from verify.kernel.theory.probability.laws import is_endless, log, record_of, support
from verify.kernel.theory.probability.pieces import by_pieces

if TYPE_CHECKING:
    from verify.kernel.meaning.normal import Algebra

STANDARD = t.Law("Normal", (t.ZERO, t.ONE))
HIGHEST_MOMENT = 12


def entry(algebra: Algebra, u: t.Average, i: t.Term, j: t.Term) -> Value:
    record, x = record_of(u.law), unused_variable(u.variable.shape, u, i, j)
    algebra.doubts += 1
    if record.summed is not None:
        return algebra.entry(record.summed(t.Definition("", (x,), u.at(x)), *u.law.parameters), i, j)
    searched = families_searched(u.at(x), lambda index: x in index.free) if algebra.recurrences else ()
    if is_endless(u.law) and any(each in algebra.recurrences for each in searched):
        raise Rejected(growth.NOT_SHOWN)  # the rule may write an unknown function for it, which would pass for bounded
    body, prepared = algebra.entry(u.at(x), i, j), partial(with_indicators, algebra)
    of_monomial = partial(_of_monomial, algebra, x=x, law=u.law)
    return linearly(algebra, body, varying_with(x), of_monomial, prepared, indices_in([u.law]))


def _of_monomial(algebra: Algebra, monomial: Value, x: t.Sym, law: t.Law) -> Value:
    if monomial == UNIT:
        return UNIT
    closed = None if monomial.bottom else _moment(algebra, monomial, x, law)
    closed = closed or _in_a_range(algebra, monomial, x, law)
    closed = closed or (None if monomial.bottom else _chance(algebra, monomial, x, law))
    if closed is not None:
        return algebra.value(closed)
    parameters = tuple(algebra.matrix(each).term for each in law.parameters)
    law = law.replace(parameters=parameters)
    own = None if record_of(law).tails == "finite" else growth.of_law(law.replace(parameters=_fixed(parameters)))
    if growth.growth(algebra.context, monomial.term, lambda node: own if node is x else None) == growth.UNKNOWN:
        raise Rejected(growth.NOT_SHOWN)
    if law.name == "Normal" and x.is_scalar and law is not STANDARD:
        moved = t.substitute(monomial.term, {x: parameters[0] + t.Func("sqrt", parameters[1]) * x})
        return algebra.value(t.Average(x, STANDARD, moved))
    name = unused_variable(x.shape, *(indices_in([monomial, law]) - {x}))
    body = algebra.renamed(monomial, {x: name})
    return algebra.ring.atom("average", (name, law, body), lambda: t.Average(name, law, body.term), (name,)).value


def _in_a_range(algebra: Algebra, monomial: Value, x: t.Sym, law: t.Law) -> t.Term | None:
    """Both rules open a context, which learns the hypotheses again. One of those may hold this very mean."""
    with suppress(Rejected), algebra.ring.working_on(t.Average(x, law, monomial.term)):
        return tilted(algebra, monomial, x, law) or by_pieces(algebra.context, monomial, x, law)
    return None


def _fixed(parameters: tuple[t.Term, ...]) -> tuple[t.Term, ...]:
    """At one outcome the parameters are numbers."""
    return tuple(t.zero(each.shape) for each in parameters)


def _moment(algebra: Algebra, monomial: Value, x: t.Sym, law: t.Law) -> t.Term | None:
    """Entries of x times the exponential of a linear form: a derivative of the generating function."""
    record, directions, exponent = record_of(law), list[t.Term](), t.ZERO
    for atom, n in next(iter(monomial.top)):
        if atom.kind == "exp":
            exponent += fraction(n) * atom.args[0].term
        elif (direction := _direction(atom, x)) is not None and n % 1 == 0 and 0 < n <= HIGHEST_MOMENT:
            directions += [direction] * int(n)
        else:
            return None
    if exponent is t.ZERO and record.moment is not None:
        return record.moment(len(directions), *law.parameters)
    slope = _slope(algebra, exponent, x)
    if record.generating is None or slope is None:
        return None
    if not all(map(algebra.evident, record.generating(slope, *law.parameters)[1])):
        return None
    steps: list[t.Sym] = []
    for _ in directions:
        steps.append(t.fresh(t.Sym("s"), slope, law, *directions, *steps))
    found = record.generating(sum((s * d for s, d in zip(steps, directions, strict=True)), slope), *law.parameters)[0]
    for step in steps:
        found = t.Grad(t.Definition("", (step,), found), t.ZERO)
    return found


def tilted(algebra: Algebra, monomial: Value, x: t.Sym, law: t.Law) -> t.Term | None:
    """±exp(u S + v T), perhaps times S or T, which is its derivative: x^p log x under a gamma law, say."""
    if (tilt := record_of(law).tilt) is None or indices_in([law]) or algebra.context.is_learning:
        return None
    y = t.fresh(t.Sym("y"), monomial.term, law, *algebra.context.hypotheses)
    inside = algebra.context.assume(*support(y, law))
    value, whole = inside.algebra.value, t.substitute(monomial.term, {x: y})
    statistics = tilt(y, t.ZERO, t.ZERO, *law.parameters).statistics
    for factor in (t.ONE, *statistics):
        rest = value(whole / factor).term
        side = next((each for each in (1, -1) if inside.evident(t.rel(each * rest, ">", 0))), None)
        slopes = None if side is None else _coefficients(value(log(side * rest)), [*map(value, statistics)], y)
        if side is None or slopes is None:
            continue
        step = t.fresh(t.Sym("s"), *slopes, law)  # an equation may have brought new symbols into them
        moved = [u + step if each is factor else u for u, each in zip(slopes, statistics, strict=True)]
        if all(map(algebra.evident, tilt(y, *slopes, *law.parameters).conditions)):
            mean = tilt(y, *moved, *law.parameters).mean
            return side * (mean if factor is t.ONE else t.Grad(t.Definition("", (step,), mean), t.ZERO))
    return None


def _coefficients(whole: Value, parts: list[Value], y: t.Sym) -> list[t.Term] | None:
    """Free of y, such that the whole is that combination of the parts."""
    found = []
    for part in parts:
        if (atom := atom_of(part)) is None:
            return None
        own = {tuple(f for f in m if f != (atom, 1)): c for m, c in whole.top.items() if (atom, 1) in m}
        found.append(Value(own, whole.bottom) if own else NOTHING)
    rest = whole - add(c * part for c, part in zip(found, parts, strict=True))
    return None if rest.top or any(y in each.term.free for each in found) else [each.term for each in found]


def _direction(atom: Atom, x: t.Sym) -> t.Term | None:
    """The d for which the atom is ⟨d, x⟩."""
    if atom.term is x:
        return t.ONE
    if atom.kind != "entry" or atom.args[0].term is not x or x in atom.args[1].indices:
        return None
    row = atom.args[1].term
    a, b = (t.fresh(t.Sym(name, kind="integer"), row, x) for name in "ab")
    return t.Table((a, b), x.shape, t.Entry(t.Identity((x.shape[0], x.shape[0])), a, row))


def _slope(algebra: Algebra, exponent: t.Term, x: t.Sym) -> t.Term | None:
    """The s, free of x, for which the exponent is ⟨s, x⟩."""
    try:
        slope = algebra.matrix(t.Grad(t.Definition("", (x,), exponent), x))
    except Rejected:
        return None
    return slope.term if x not in slope.indices and not algebra.value(exponent - t.inner(slope.term, x)).top else None


def _chance(algebra: Algebra, monomial: Value, x: t.Sym, law: t.Law) -> t.Term | None:
    """Indicators of half-lines: a difference of the distribution function."""
    cumulative, lows, highs = record_of(law).cumulative, [t.ZERO], [t.ONE]
    for atom, _ in next(iter(monomial.top)):
        if cumulative is None or atom.kind != "indicator" or atom.args[0] == "=":
            return None
        gap: Value = atom.args[1]
        slope = Value({m: c for m, c in gap.top.items() if x in indices_in(a for a, _ in m)}, gap.bottom)
        slope *= algebra.ring.power(algebra.value(x), -1)
        end = algebra.value(x) - gap * algebra.ring.power(slope, -1)
        if x in slope.indices | end.indices:
            return None
        rises, falls = (algebra.evident(t.rel(slope.scaled(mpq(side)).term, ">", 0)) for side in (1, -1))
        if not (rises or falls):
            return None
        (lows if rises else highs).append(cumulative(end.term, *law.parameters))
    if len(lows) == 1 or len(highs) == 1:  # a distribution function lies between 0 and 1
        lows, highs = lows[1:] or lows, highs[1:] or highs
        return _extreme(algebra, "min", highs) - _extreme(algebra, "max", lows)
    return t.Extremum("max", (t.ZERO, _extreme(algebra, "min", highs[1:]) - _extreme(algebra, "max", lows[1:])))


def _extreme(algebra: Algebra, op: str, terms: list[t.Term]) -> t.Term:
    for one in terms:
        if all(algebra.evident(t.rel(one, "<=" if op == "min" else ">=", other)) for other in terms):
            return one
    return t.Extremum("min" if op == "min" else "max", tuple(terms))
