"""The mean under a named law of a formula with jumps or kinks, taken piece by piece between them."""

from __future__ import annotations

from contextlib import suppress
from itertools import pairwise
from math import floor
from typing import TYPE_CHECKING

from verify import terms as t
from verify.kernel.algebra.rational import Value, indices_in
from verify.kernel.algebra.ring import atom_of
from verify.kernel.evidence import Rejected
from verify.kernel.theory.probability.laws import allowed, density, record_of, support

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context

MOST_CUTS, MOST_MASSES = 3, 12


def by_pieces(context: Context, monomial: Value, x: t.Sym, law: t.Law) -> t.Term | None:
    if not x.is_scalar or context.is_learning or indices_in([monomial, law]) != {x}:
        return None
    cuts = _cuts(context, monomial, x)
    if not 0 < len(cuts) <= MOST_CUTS:
        return None
    context = context.assume(*allowed(law))  # or else the mean has no value
    y = t.fresh(t.Sym("y"), monomial.term, law, *context.hypotheses)
    body = t.Definition("", (y,), t.substitute(monomial.term, {x: y}))
    with suppress(Rejected):
        if not record_of(law).is_discrete:
            return _integrated(context, body, law, cuts + _cuts(context, context.algebra.value(_height(x, law)), x))
        atom = atom_of(monomial)
        if atom and atom.kind == "indicator" and atom.args[0] == "=" and (root := _root(context, atom.args[1].term, x)):
            return None if context.missing(mass := density(root, law)) else mass
        return _summed(context, body, law, cuts)
    return None


def _height(value: t.Term, law: t.Law) -> t.Term:
    return record_of(law).density(value, *law.parameters)


def _cuts(context: Context, value: Value, x: t.Sym) -> list[t.Term]:
    """Where the linear argument of an indicator or of an absolute value is 0."""
    kinks = [each.operand for each in t.walk(value.term) if isinstance(each, t.Norm) and each.operand.is_scalar]
    gaps = [*kinks, *(atom.args[1].term for atom in value.atoms if atom.kind == "indicator")]
    return sorted({root for gap in gaps if (root := _root(context, gap, x))}, key=repr)


def _root(context: Context, gap: t.Term, x: t.Sym) -> t.Term | None:
    """The r for which the gap is a multiple of x - r, and not 0 times it."""
    with suppress(Rejected):
        slope = context.algebra.value(t.Grad(t.Definition("", (x,), gap), x))
        if x not in slope.indices and context.evident(t.rel(slope.term, "!=", 0)):
            root = context.algebra.value(x - gap / slope.term)
            return None if x in root.indices else root.term
    return None


def _integrated(context: Context, body: t.Definition, law: t.Law, cuts: list[t.Term]) -> t.Term | None:
    """Any points of the support in rising order part it, so the cuts have only to be of use."""
    (y,) = body.params
    ends = {each.op: each.right for each in support(y, law) if isinstance(each, t.Rel)}
    points = [ends.get(">"), ends.get("<")]
    for cut in cuts:
        for k, (low, high) in enumerate(pairwise(points)):
            if context.evident(t.all_of(*_between(low, cut, high))):
                points.insert(k + 1, cut)
                break
    found: t.Term = t.ZERO
    for k, (low, high) in enumerate(pairwise(points), 1):
        inside = context.assume(*(each for a in points[:k] for b in points[k:] for each in _between(a, y, b)))
        piece = t.Integral(y, low, high, inside.algebra.value(body(y) * _height(y, law)).term)
        if low is None and high is not None:  # mirrored, since more is known of integrals up to ∞
            piece = t.Integral(y, -high, None, piece.at(-y))
        if (low is None and high is None) or context.missing(piece):
            return None
        found += context.algebra.value(piece).term
    return None if any(isinstance(each, t.Integral | t.Average) for each in t.walk(found)) else found


def _between(low: t.Term | None, value: t.Term, high: t.Term | None) -> list[t.Prop]:
    return [t.rel(a, "<", b) for a, b in ((low, value), (value, high)) if a is not None and b is not None]


def _summed(context: Context, body: t.Definition, law: t.Law, cuts: list[t.Term]) -> t.Term | None:
    """Over the first few whole numbers one by one, and beyond the last cut by the formula that holds there."""
    (y,) = body.params
    numbers = [context.algebra.value(each).number for each in cuts]
    if any(each is None or each > MOST_MASSES for each in numbers):
        return None
    last = max(floor(each) for each in numbers if each is not None)
    beyond = context.assume(t.rel(y, ">=", last + 1)).algebra.value(body(y)).term
    if any(isinstance(each, t.Cases | t.Norm) and y in each.free for each in t.walk(beyond)):
        return None
    found: t.Term = t.Average(y, law, beyond)
    for k in map(t.term, range(last + 1)):
        found += density(k, law) * (body(k) - t.substitute(beyond, {y: k}))
    return None if context.missing(found) else found
