"""Derivatives of integrals and means. Each rule moves the derivative inside only where that is shown to be allowed.

Of unknown functions, densities and laws, the regularity that it needs is taken for granted. A kink or a jump that
moves is never differentiated.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.theory.domination import POLYNOMIAL, domination
from verify.kernel.theory.integrands import (
    expanded,
    has_an_unknown_factor,
    is_a_formula_in,
    is_continuous,
    is_unknown,
    unknowns,
)
from verify.kernel.theory.probability.laws import record_of

if TYPE_CHECKING:
    from verify.kernel.meaning.derivative import Motion

SMOOTH = (t.Sym, t.Add, t.Neg, t.Mul, t.Div, t.Transpose, t.Func, t.Special, t.Matrix, t.Hadamard, t.Fill, t.Entry)
SMOOTH_IN_PARTS = (t.Table, t.Trace, t.Det, t.Inverse, t.Total, t.Integral, t.Expectation, t.Average, t.Law)


def _is_smooth(motion: Motion, node: t.Node) -> bool:
    """As it moves, near each point where it and its derivative have values."""
    match node:
        case _ if not motion.moves(node):
            return True
        case t.Apply(t.Definition() as f, args):
            return _is_smooth(motion, f.expand(*args))
        case t.Grad(t.Definition() as f, at) | t.Hess(t.Definition() as f, at):
            return _is_smooth(motion, f.expand(at))
        case t.Pow(t.Norm(u), t.Num(power)) if power > 0 and power % 2 == 0:
            return _is_smooth(motion, u)
        case t.Pow(_, t.Num(power)) if power.denominator != 1:
            return False
        case t.Pow(base, power) if not isinstance(power, t.Num) and not motion.moves(power):
            return getattr(power, "kind", "real") != "real" and _is_smooth(motion, base)
        case t.Cases(((t.Has(_, name), u),)) if name in t.DIFFERENTIABLE:  # an earlier derivative
            return _is_smooth(motion, u)
        case t.Fold(op):
            allowed = op in ("sum", "prod")
        case _:
            uses = (t.Pow, t.Section)
            allowed = is_unknown(node) or isinstance(node, SMOOTH + SMOOTH_IN_PARTS + uses)
    return allowed and all(_is_smooth(motion, each) for each in node.children)


def _change(motion: Motion, body: t.Term) -> t.Term:
    if motion.x.is_random or motion.direction.is_random or not _is_smooth(motion, body):
        raise Rejected("a derivative is moved inside an integral or a mean only if what it holds is smooth")
    return motion.of(body)


def _moves_only_unknowns(motion: Motion, node: t.Node, x: t.Sym) -> bool:
    """And polynomial factors. Over an endless range a formula such as a³ exp(-a² x) allows no exchange."""

    def holds_x(part: t.Node) -> bool:
        return x in part.free

    match node:
        case _ if not motion.moves(node) or not is_a_formula_in(node, holds_x):
            return True
        case t.Pow(u, t.Num(power)) if power >= 0 and power.denominator == 1:
            return _moves_only_unknowns(motion, u.operand if isinstance(u, t.Norm) else u, x)
        case t.Div(u, below) if not is_a_formula_in(below, holds_x):
            return _moves_only_unknowns(motion, u, x)
    is_linear = isinstance(node, (*POLYNOMIAL, t.Total)) or (isinstance(node, t.Fold) and node.op == "sum")
    return is_linear and all(_moves_only_unknowns(motion, each, x) for each in node.children)


def _over_an_endless_range(motion: Motion, body: t.Term, x: t.Sym) -> t.Term:
    if not _moves_only_unknowns(motion, expanded(body), x):
        raise Rejected("a derivative is not moved inside an improper integral of a formula")
    return _change(motion, body)


def _guarded(derivative: t.Term, *guards: t.Prop) -> t.Term:
    return t.Cases(((t.all_of(*guards), derivative),)) if guards else derivative


def of_total(motion: Motion, u: t.Total) -> t.Term:
    x = t.fresh(u.variable, u, motion.x, motion.direction)
    is_finite = u.space.measure == "counting"
    return t.Total(x, u.space, motion.of(u.at(x)) if is_finite else _over_an_endless_range(motion, u.at(x), x))


def of_integral(motion: Motion, u: t.Integral) -> t.Term:
    """Leibniz's rule. On a closed interval, an integrand and its derivative that are continuous are enough."""
    x = t.fresh(u.variable, u, motion.x, motion.direction)
    body = u.at(x)
    is_bounded = u.lower is not None and u.upper is not None
    change = _change(motion, body) if is_bounded else _over_an_endless_range(motion, body, x)
    parts: list[t.Term] = [t.Integral(x, u.lower, u.upper, change)] if motion.moves(body) else []
    ends = [(side, end) for side, end in ((-1, u.lower), (1, u.upper)) if end and motion.moves(end)]
    parts += [side * u.at(end) * motion.of(end) for side, end in ends]
    if (ends or is_bounded) and not is_continuous(body, x, granted=True):
        raise Rejected("the integrand is not shown to be continuous")
    if not is_bounded and motion.moves(body) and not has_an_unknown_factor(body, x):
        raise Rejected("a derivative is not moved inside an improper integral of a formula")
    guards = [*_continuity(body, x)] if ends else []
    if is_bounded:
        assert u.lower is not None and u.upper is not None
        low, high = (t.Extremum(op, (u.lower, u.upper)) for op in ("min", "max"))
        guards += _has_values(x, [t.rel(low, "<=", x), t.rel(x, "<=", high)], body, change)
    return _guarded(t.Add(tuple(parts)), *guards)


def _continuity(body: t.Term, x: t.Sym) -> Iterator[t.Prop]:
    """A limit that moves reads the integrand at one point."""
    for use in unknowns(body, x):
        if not isinstance(use, t.Apply) or not isinstance(use.function, t.Function):
            raise Rejected("the integrand is not shown to be continuous")
        call = t.Call.of(use.function, use.args[0])
        if not all(is_continuous(each, x, granted=True) for each in call.args):
            raise Rejected("the integrand is not shown to be continuous")
        has_classes = call.whole.codomain == t.SCALAR and not call.whole.leading
        yield t.Has(call.whole, "continuous" if has_classes else "differentiable")


def _has_values(x: t.Sym, within: list[t.Prop], *terms: t.Term) -> list[t.Prop]:
    """An equation has a value where its sides do."""
    partial = (t.Div, t.Pow, t.Func, t.Special, t.Inverse)
    doubtful = [u for u in terms if any(isinstance(each, partial) and _may_fail(each) for each in t.walk(u))]
    return [t.ForAll(x, t.given(*within, t.Rel(u, "=", u))) for u in doubtful]


def _may_fail(node: t.Node) -> bool:
    match node:
        case t.Pow(_, t.Num(power)) if power >= 0 and power.denominator == 1:
            return False
        case t.Div(_, below):
            return not isinstance(below, t.Num) and bool(below.free)
        case t.Func(name):
            return name not in ("exp", "sin", "cos", "sinh", "cosh", "tanh")
    return True


def of_expectation(motion: Motion, u: t.Expectation) -> t.Term:
    """The random values stay as they are."""
    if motion.moves(*u.given):
        raise Rejected("no rule differentiates by what is given")
    inside = u.replace(operand=_change(motion, u.operand))
    return _guarded(inside, *domination(motion, u, inside.operand))


def of_average(motion: Motion, u: t.Average) -> t.Term:
    """A normal law that moves adds its score."""
    x, record = t.fresh(u.variable, u, motion.x, motion.direction), record_of(u.law)
    body = u.at(x)
    if record.summed is not None:
        return motion.of(record.summed(t.Definition("", (x,), body), *u.law.parameters))
    change = _change(motion, body)
    guards = domination(motion, t.Average(x, u.law, body), change)
    if motion.moves(u.law):
        if u.law.name != "Normal" or record.log_density is None:
            raise Rejected("only a normal or a finite law is differentiated by its parameters")
        change = change + body * motion.of(record.log_density(x, *u.law.parameters))
    return _guarded(t.Average(x, u.law, change), *guards)
