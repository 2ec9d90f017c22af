"""Sums in closed form, by the pattern of their terms: telescoping, a power series, or the binomial theorem."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from operator import mul
from typing import Any

from verify import terms as t
from verify.kernel.evidence import Fact, Proof, Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.rules import Goal
from verify.kernel.proof.sources import premises_and_conclusion, statement_of
from verify.kernel.theory.limits import limit_of
from verify.kernel.theory.series import POWER_SERIES
from verify.search.budget import spend
from verify.search.prove.closed_forms import by_sympy
from verify.search.prove.readable_terms import Writer
from verify.search.prove.search import Search, Trail
from verify.search.prove.tactics.means import outermost

LONGEST_TERM = 40  # nodes
SHIFTS = (0, -1, 1, -2)


def series_facts(context: Context, limit: t.Tends) -> Iterator[tuple[t.Term, Fact]]:
    """Each with the sum that it gives."""
    fold = limit.value
    if not (isinstance(fold, t.Fold) and fold.op == "sum" and fold.last is limit.index and fold.is_scalar):
        return
    if len(list(t.walk(fold.body))) > LONGEST_TERM or any(isinstance(each, t.Family) for each in fold.free):
        return
    for fact in _patterns(context, limit, fold):
        with suppress(Rejected, t.ShapeError):
            total = premises_and_conclusion(statement_of(fact, {}))[0][-1]
            assert isinstance(total, t.Rel)
            yield Writer(context).factored(context.algebra.value(total.right)), fact


def _patterns(context: Context, limit: t.Tends, fold: t.Fold) -> Iterator[Fact]:
    m = t.fresh(t.Sym("m", kind="natural"), limit, *context.hypotheses)
    start = context.algebra.value(fold.first + 2).term
    if context.evident(t.rel(fold.at(start + m), "=", 0)):  # as a power series is at 0
        yield Fact("telescoping series", (limit, start, t.Tends(m, t.ZERO, t.ZERO)))
        return
    is_divided = any(isinstance(u, t.Div) and fold.index in u.denominator.free for u in t.walk(fold.body))
    for name, series in POWER_SERIES.items() if is_divided else ():
        rising, falling = _bases(fold, 1 if name in ("exp", "log") else 2)
        for x in (rising, -rising) if falling is t.ONE else (rising / falling, -rising / falling):
            function = t.Func(name, 1 - x if name == "log" else x)
            for shift in SHIFTS:
                spend(200)
                j = start + m + shift
                quotient = fold.at(start + m) / series.term(function.operand, j)
                weights = _falling_weights(context, quotient, m, start + shift)
                if weights and (name == "exp" or len(weights) == 1):
                    row = t.Matrix((tuple(w if w is t.ZERO else w * x**k for k, w in enumerate(weights)),))
                    yield Fact("power series", (limit, start, function, t.term(shift), row))
                    break
    for rest in _differences(fold, m):
        if (end := limit_of(context, t.Limit(m, None, "below", rest))) is not None:
            yield Fact("telescoping series", (limit, start, t.Tends(m, rest, end.term)))


def _bases(fold: t.Fold, stride: int = 1) -> tuple[t.Term, t.Term]:
    """What multiplies the term at each step, and what divides it: the a and b of aᵏ bⁿ⁻ᵏ, with k in this stride."""
    found: dict[bool, list[t.Term]] = {True: [], False: []}

    def visit(u: t.Term, above: bool) -> None:
        match u:
            case t.Mul(a, b) | t.Div(a, b):
                visit(a, above)
                visit(b, above == isinstance(u, t.Mul))
            case t.Neg(a):
                visit(a, above)
            case t.Func("exp", exponent) if fold.index in exponent.free:
                rate = t.substitute(exponent, {fold.index: t.ONE}) - t.substitute(exponent, {fold.index: t.ZERO})
                found[True].append(t.Func("exp", rate if above else -rate))
            case t.Pow(base, exponent) if fold.index in exponent.free - base.free:
                slope = Context().algebra.value(t.substitute(exponent, {fold.index: fold.index + 1}) - exponent).number
                factor = base ** (int(abs(slope)) // stride) if slope and abs(slope) >= 2 * stride else base
                found[(slope or 0) > 0].append(factor if above else 1 / factor)

    visit(fold.body, True)
    return reduce(mul, found[True] or [t.ONE]), reduce(mul, found[False] or [t.ONE])


def _falling_weights(context: Context, quotient: t.Term, m: t.Sym, offset: t.Term) -> list[t.Term]:
    """p, q and r of p + q j + r j (j - 1), where j = offset + m; without the last ones that are 0."""
    with suppress(Rejected):
        algebra = context.algebra
        value = algebra.value(quotient)
        moving = [atom for atom in value.atoms if m in atom.term.free]
        if any(atom.term is not m for atom in moving) or any(m in each.term.free for each in value.bottom):
            return []
        p, q, r = (t.substitute(value.term, {m: j - offset}) for j in range(3))
        weights = [Writer(context).factored(algebra.value(each)) for each in (p, q - p, (r - 2 * q + p) / 2)]
        while weights and weights[-1] is t.ZERO:
            weights.pop()
        return weights
    return []


def _differences(fold: t.Fold, m: t.Sym) -> Iterator[t.Term]:
    """Sequences whose steps may be the terms."""
    body = fold.at(m)
    if isinstance(body, t.Add) and len(body.terms) == 2:
        yield from (-each for each in body.terms)
    spend(5_000)
    with suppress(NotImplementedError):
        yield by_sympy(_partial_sum, body, m)


def _partial_sum(term: Any, k: Any) -> Any:
    import sympy
    from sympy.concrete.gosper import gosper_term

    with suppress(sympy.PolynomialError):
        if (ratio := gosper_term(term, k)) is not None:
            return sympy.factor(ratio * term)
    return None


def by_pattern(search: Search, goal: Goal) -> Proof | None:
    if not isinstance(limit := goal.prop, t.Tends):
        return None
    for _, fact in series_facts(goal.context, limit):
        if proof := search.finish(search.use(goal, fact)):
            return proof
    return None


def by_binomial_theorem(search: Search, goal: Goal) -> Proof | None:
    trail, helper = Trail(goal), search.without(by_binomial_theorem)
    for fold in outermost(t.Fold, goal.prop):
        if fold.op == "sum" and fold.is_scalar and any(isinstance(each, t.Special) for each in t.walk(fold.body)):
            (a, b), (inside, k) = _bases(fold), goal.context.enter(fold)
            quotient = fold.at(k) / (t.binomial(fold.last, k) * a**k * b ** (fold.last - k))
            if weights := _falling_weights(inside, quotient, k, t.ZERO):
                trail = helper.use(trail, Fact("binomial theorem", (fold, a, b, t.Matrix((tuple(weights),))))) or trail
    return helper.finish(trail) if trail.steps else None
