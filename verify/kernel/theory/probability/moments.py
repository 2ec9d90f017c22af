"""An equation between expectations, such as Var(X) = σ², gives the value of its highest moment."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product as pairs
from typing import TYPE_CHECKING, Any

from verify import terms as t
from verify.kernel.algebra.rational import Atom, Value
from verify.kernel.evidence import Rejected
from verify.kernel.theory.probability.sources import instances, sources

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context


def states_a_moment(prop: t.Prop) -> bool:
    match prop:
        case t.Surely(body) | t.Every(_, _, _, body) | t.ForAll(_, body) | t.Implies(_, body):
            return states_a_moment(body)
        case t.And(parts):
            return any(map(states_a_moment, parts))
    return isinstance(prop, t.Rel) and prop.op == "=" and any(isinstance(n, t.Expectation) for n in t.walk(prop))


def stated_value(context: Context, mean: Atom) -> t.Term | None:
    """In terms of lower moments. `context` holds at every outcome."""
    monomial: Value = mean.args[0]
    for prop in instances(context, sources(monomial.term)):
        if isinstance(prop, t.Rel) and states_a_moment(prop):
            without = context.without(states_a_moment)
            for i, j in _places(monomial, prop.left.shape):
                with suppress(Rejected):
                    if found := _solved(without.algebra.entry(prop.left - prop.right, i, j), mean):
                        return found
    return None


def _places(monomial: Value, shape: t.Shape) -> Iterator[tuple[Any, ...]]:
    """Rows and columns that are in range, since the monomial has entries there."""
    entries = [each.term for each in monomial.atoms if each.kind == "entry"]
    used = [
        pair for u in entries if isinstance(u, t.Entry) for pair in zip((u.row, u.column), u.operand.shape, strict=True)
    ]
    return pairs(*[[t.ONE] if dim == 1 else dict.fromkeys(k for k, size in used if size == dim) for dim in shape])


def _rank(mean: Atom) -> tuple[Any, ...]:
    (monomial,) = mean.args[0].top
    return sum(abs(n) for _, n in monomial), int(mean)


def _solved(difference: Value, mean: Atom) -> t.Term | None:
    slope = difference.top.get(((mean, 1),))
    if slope is None or any(mean in p.atoms for p in difference.bottom):
        return None
    rest = Value({m: c for m, c in difference.top.items() if m != ((mean, 1),)})
    means = [each for each in rest.atoms if each.kind == "mean"]
    if any(_rank(each) >= _rank(mean) for each in means) or mean.term in t.walk(rest.term):
        return None
    return rest.scaled(-1 / slope).term
