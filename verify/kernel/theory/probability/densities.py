"""Densities named by their arguments, and sums or integrals over their spaces, in any order."""

from __future__ import annotations

from itertools import islice, permutations
from typing import TYPE_CHECKING, TypeAlias

from gmpy2 import mpq

from verify import terms as t
from verify.kernel.algebra.functionals import linearly, sign_alone, unused_variable, varying_with
from verify.kernel.algebra.rational import UNIT, Value, indices_in
from verify.kernel.algebra.signs import POSITIVE

if TYPE_CHECKING:
    from verify.kernel.meaning.normal import Algebra

Spaces: TypeAlias = dict[t.Sym, t.Space]
MOST_ORDERS = 24


def density(algebra: Algebra, u: t.Density, *_: t.Term) -> Value:
    if not any(u.at):
        return UNIT
    joint, at = u.joint, tuple(None if each is None else algebra.value(each) for each in u.at)
    build = lambda: t.Density(joint, tuple(None if each is None else each.term for each in at))  # noqa: E731
    return algebra.ring.atom("density", (joint, at), build, sign=lambda _: POSITIVE).value


def total(algebra: Algebra, u: t.Total, i: t.Term, j: t.Term) -> Value:
    x = unused_variable(u.variable.shape, u, i, j)
    return _over(algebra, algebra.entry(u.at(x), i, j), {x: u.space})


def _over(algebra: Algebra, body: Value, spaces: Spaces) -> Value:
    if not spaces:
        return body
    return linearly(algebra, body, varying_with(*spaces), lambda monomial: _of_monomial(algebra, monomial, spaces))


def _of_monomial(algebra: Algebra, body: Value, spaces: Spaces) -> Value:
    (monomial,) = body.top
    for atom, n in monomial:
        rest = body * Value({((atom, -1),): mpq(1)})
        if atom.kind == "total" and n == 1:
            inner_spaces, inner = atom.args
            more, names = dict(spaces), {}
            for x, space in inner_spaces:
                names[x] = unused_variable(x.shape, *body.indices, *more)
                more[names[x]] = space
            return _over(algebra, rest * algebra.renamed(inner, names), more)
        if atom.kind == "density" and n == 1 and isinstance(written := atom.term, t.Density):
            for place, x in enumerate(written.at):
                if isinstance(x, t.Sym) and spaces.get(x) is written.joint.spaces[place]:
                    marginal = written.replace(at=(*written.at[:place], None, *written.at[place + 1 :]))
                    if x not in rest.indices | marginal.free:
                        left = {other: space for other, space in spaces.items() if other is not x}
                        return _over(algebra, rest * algebra.value(marginal), left)
    links = [part.indices & set(spaces) for part in (*[atom.value for atom, _ in monomial], *body.bottom)]
    joined = set(list(spaces)[:1])
    for _ in spaces:
        joined = joined.union(*[link for link in links if link & joined])
    if len(joined) == len(spaces):
        return _canonical(algebra, body, spaces)
    first = _over(algebra, body, {x: space for x, space in spaces.items() if x in joined})
    return _over(algebra, first, {x: space for x, space in spaces.items() if x not in joined})


def _canonical(algebra: Algebra, body: Value, spaces: Spaces) -> Value:
    unused: list[t.Sym] = []
    for _ in spaces:
        unused.append(unused_variable(t.SCALAR, *indices_in([body]).difference(spaces), *unused))

    def names_of(order: tuple[t.Sym, ...]) -> list[t.Sym]:
        return [name.replace(size=x.shape) for name, x in zip(unused, order, strict=True)]

    candidates = [
        ([repr(spaces[x]) for x in order], algebra.renamed(body, dict(zip(order, names_of(order), strict=True))), order)
        for order in islice(permutations(spaces), MOST_ORDERS)
    ]
    _, named, order = min(candidates, key=lambda each: (each[0], each[1].key))
    if not named.top:
        return named
    names = names_of(order)
    lead, bound = named.top[max(named.top)], tuple((name, spaces[x]) for name, x in zip(names, order, strict=True))
    monic = named.scaled(1 / lead)
    signs = sign_alone(algebra.ring, monic)

    def build() -> t.Term:
        written = monic.term
        for x, space in bound:
            written = t.Total(x, space, written)
        return written

    return algebra.ring.atom("total", (bound, monic), build, names, sign=lambda _: signs).value.scaled(lead)
