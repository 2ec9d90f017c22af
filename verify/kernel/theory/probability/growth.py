"""Which formulas in values of named laws have a mean: those that grow slowly enough for the tails.

What holds an unknown function, or random values of no named law alone, is taken to be as good as bounded.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from verify import terms as t
from verify.kernel.theory.probability.laws import record_of
from verify.kernel.theory.probability.sources import drawn_variable

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context

# LIGHT is at most linear in values whose tails are light. TAME has every moment.
BOUNDED, LIGHT, TAME, UNKNOWN = range(4)
NOT_SHOWN = "an expectation under a named law is not shown to exist"


def of_law(law: t.Law) -> int:
    if law.is_random:
        return UNKNOWN
    return {"finite": BOUNDED, "bounded": BOUNDED, "light": LIGHT, "exponential": TAME}[record_of(law).tails]


def growth(context: Context, term: t.Node, drawn: Callable[[t.Node], int | None], *, by_signs: bool = True) -> int:
    """`drawn` gives the growth of a symbol or family that has infinitely many values under a named law.

    Without `by_signs` nothing cancels, so one symbol may stand for several values.
    """
    done: dict[t.Node, int] = {}

    def varies(node: t.Node) -> bool:
        if isinstance(node, t.Expectation) and not node.given:
            return any(drawn(each) is not None for each in node.free if not each.is_random)
        return any(drawn(each) is not None for each in node.free)

    def is_over(u: t.Term, bound: int) -> bool:
        return by_signs and u.is_scalar and context.evident(t.rel(u, ">=", bound))

    def of(node: t.Node) -> int:
        if node not in done:
            done[node] = worked_out(node) if varies(node) else BOUNDED
        return done[node]

    def product(*parts: int) -> int:
        return max(*parts, min(sum(parts), TAME))

    def worked_out(node: t.Node) -> int:
        match node:
            case t.Sym() | t.Family():
                return own if (own := drawn(node)) is not None else UNKNOWN
            case t.Term() if any(isinstance(dim, t.Term) and varies(dim) for dim in node.shape):
                return UNKNOWN
            case t.Apply(t.Function()) | t.Grad(t.Function()) | t.Hess(t.Function()):
                return BOUNDED
            case t.At(t.Family() as family, index) if not varies(index):
                return of(family)
            case t.Expectation() if any(drawn(each) is not None for each in node.free if not each.is_random):
                return UNKNOWN  # 𝔼 exp(xY) grows with x in a way that the law of Y decides
            case t.Neg(u) | t.Transpose(u) | t.Norm(u) | t.Trace(u) | t.Entry(u) | t.Expectation(u):
                return of(u)
            case t.Table((row, column)):
                row = context.unknown(row, node)
                return of(node.at(row, context.unknown(column, node, row)))
            case t.Fold("sum" | "min" | "max", index, first, last) if not (varies(first) or varies(last)):
                return of(node.at(context.unknown(index, node)))
            case t.Add(terms) | t.Extremum(_, terms):
                return max(map(of, terms))
            case t.Cases(branches) if not any(context.domain.conditions(u) for _, u in branches if varies(u)):
                return max(of(u) for _, u in branches)
            case t.Mul(u, v) | t.Hadamard(u, v):
                return product(of(u), of(v))
            case t.Div(u, v) if not varies(v) or is_over(v, 1):
                return of(u)
            case t.Pow(u, t.Num(n)) if n >= 0:
                return product(of(u), of(u))
            case t.Func("sin" | "cos" | "tanh", _):
                return BOUNDED
            case t.Func("exp", u) if is_over(-u, 0):
                return BOUNDED
            case t.Func("exp" | "sinh" | "cosh", u):
                return {BOUNDED: BOUNDED, LIGHT: TAME}.get(of(u), UNKNOWN)
            case t.Func(name, u) if name == "sqrt" or (name == "log" and is_over(u, 1)):
                return of(u)
        return UNKNOWN

    return of(term)


def _has_no_law(part: t.Node, claims: list[t.Claim]) -> bool:
    stated = (drawn_variable(each) for claim in claims for each in t.conjuncts(*claim.hypotheses))
    named = {variable for variable, _ in filter(None, stated)}
    return any(getattr(each, "nature", "") == "random" and each not in named for each in t.walk(part))


def takes_existence(*parts: t.Node) -> bool:
    """Whether a mean or an integral in a claim, its certificate or its lemmas may be of something with no formula."""
    claims = [each for each in parts if isinstance(each, t.Claim)]
    # A lemma's X is not the claim's X. A certificate speaks of both.
    is_lawless = any(_has_no_law(each, [each] if each in claims else claims) for each in parts)
    nodes = list(t.walk(*parts))
    for node in nodes:
        if isinstance(node, t.Total) and node.space.measure == "length":
            return True
        if not isinstance(node, t.Expectation | t.Average | t.Integral):
            continue
        # A hypothesis may write a function into a mean. An integral is granted only for those that it mentions.
        reach = node.free if isinstance(node, t.Integral) else nodes
        if is_lawless or any(isinstance(each, t.Function | t.Joint) for each in reach):
            return True
    return False
