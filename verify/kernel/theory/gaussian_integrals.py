"""An integral over a whole space, as a mean under the normal law whose exponent it holds.

∫ g dx = 𝔼[g(X) / p(X)] for any positive density p. So the law is only a suggestion, and a bad one gives no mean.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from verify import terms as t
from verify.kernel.algebra.rational import Value, fraction
from verify.kernel.evidence import Rejected
from verify.kernel.theory.probability.laws import exp, log

if TYPE_CHECKING:
    from verify.kernel.meaning.context import Context


def as_a_mean(context: Context, monomial: Value, x: t.Sym, written: t.Term) -> Value | None:
    """`written` is the whole integrand, whose matrices and differences suggest the law."""
    algebra, size = context.algebra, t.term(x.shape[0])
    parts = [fraction(n) * atom.args[0].term for atom, n in next(iter(monomial.top)) if atom.kind == "exp"]
    if not parts or x.shape[1] != 1:
        return None
    exponent = t.Add(tuple(parts))
    even = exponent + t.substitute(exponent, {x: -x}) - 2 * t.substitute(exponent, {x: t.zero(x.shape)})
    for precision, spread, log_determinant in _matrices(context, x, written):
        with suppress(Rejected):
            scale = algebra.value(-even / t.inner(x, precision * x)).term
            if x in scale.free or context.missing(scale) or not context.evident(t.rel(scale, ">", 0)):
                continue
            squares = {
                mean: scale * t.inner(x - mean, precision * (x - mean)) / 2 for mean in _means(context, x, written)
            }
            exact = (mean for mean, square in squares.items() if x not in algebra.value(exponent + square).term.free)
            mean = next(exact, t.zero(x.shape))
            volume = exp((size * log(2 * t.Pi() / scale) + log_determinant) / 2)
            law = t.Law("Normal", (mean, spread / scale))
            return algebra.value(t.Average(x, law, monomial.term * exp(squares[mean]) * volume))
    return None


def _fixed_parts(context: Context, parts: list[t.Term], x: t.Sym, written: t.Term) -> Iterator[t.Term]:
    return (each for each in parts if each.free <= written.free - {x} and not context.missing(each))


def _matrices(context: Context, x: t.Sym, written: t.Term) -> Iterator[tuple[t.Term, t.Term, t.Term]]:
    """Each with its inverse, which is positive definite, and the logarithm of that one's determinant.

    A semidefinite matrix that has an inverse is definite.
    """
    square = (x.shape[0], x.shape[0])
    one = t.ONE if x.is_scalar else t.Identity(square)
    yield one, one, t.ZERO
    found = [each for each in _terms(written) if each.shape == square and not x.is_scalar]
    for each in _fixed_parts(context, found, x, written):
        if isinstance(each, t.Inverse) and context.evident(t.Is(each.operand, "positive semidefinite")):
            yield each, each.operand, log(t.Det(each.operand))
        elif context.evident(t.Is(each, "positive definite")):
            yield each, t.Inverse(each), -log(t.Det(each))


def _means(context: Context, x: t.Sym, written: t.Term) -> Iterator[t.Term]:
    yield t.zero(x.shape)
    sums = [each.terms for each in _terms(written) if isinstance(each, t.Add) and x in each.terms and each.terms[1:]]
    others = [[each for each in terms if each is not x] for terms in sums]
    means = [_negated(rest[0]) if len(rest) == 1 else -t.Add(tuple(rest)) for rest in others if rest]
    yield from _fixed_parts(context, means, x, written)


def _negated(u: t.Term) -> t.Term:
    return u.operand if isinstance(u, t.Neg) else -u


def _terms(written: t.Term) -> list[t.Term]:
    return [each for each in t.walk(written) if isinstance(each, t.Term)]
