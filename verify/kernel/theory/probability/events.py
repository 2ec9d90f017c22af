"""Cases as sums of indicators, so that the probabilities of events obey their algebra."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify import terms as t
from verify.kernel.algebra.rational import NOTHING, UNIT, Atom, Rational, Value, add, product
from verify.kernel.algebra.signs import NONNEGATIVE

if TYPE_CHECKING:
    from verify.kernel.meaning.normal import Algebra


def with_indicators(algebra: Algebra, value: Value) -> Value:
    """An indicator is its own square."""
    if not any(atom.kind in ("opaque", "indicator") for atom in value.atoms):
        return value

    def power(atom: Atom, n: Rational) -> Value:
        opened = _opened(algebra, atom.term) if atom.kind == "opaque" and n > 0 and n % 1 == 0 else None
        return Value({((atom, n),): UNIT.top[()]}) if opened is None else opened ** int(n)

    top = add(product(power(*each) for each in monomial).scaled(c) for monomial, c in value.top.items())
    once = [
        Value({tuple((a, 1 if a.kind == "indicator" and n > 0 else n) for a, n in m): c}, top.bottom)
        for m, c in top.top.items()
    ]
    return add(once) * Value(UNIT.top, value.bottom)


def _opened(algebra: Algebra, cases: t.Term) -> Value | None:
    """Only where every guard and every branch has a value, whichever is taken."""
    if not isinstance(cases, t.Cases) or not cases.is_scalar:
        return None
    parts = [each for guard, branch in cases.branches for each in (*_comparisons(guard), branch)]
    is_plain = len(cases.branches) == 2 and isinstance(cases.branches[0][0], t.Rel) and cases.branches[1][0] is t.TRUE
    if not all(_is_total(algebra, each) for each in parts[is_plain:]):
        return None
    found, left = NOTHING, UNIT
    for guard, branch in cases.branches:
        if (holds := _indicator(algebra, guard)) is None:
            return None
        found, left = found + left * holds * with_indicators(algebra, algebra.value(branch)), left * (UNIT - holds)
    return found


def _comparisons(guard: t.Prop) -> list[t.Prop]:
    if isinstance(guard, t.And | t.Or | t.Not):
        return [each for part in guard.children if isinstance(part, t.Prop) for each in _comparisons(part)]
    return [guard]


def _is_total(algebra: Algebra, node: t.Node) -> bool:
    return all(map(algebra.evident, algebra.domain.conditions(node)))


def _indicator(algebra: Algebra, event: t.Prop) -> Value | None:
    match event:
        case t.And(parts) | t.Or(parts):
            found = [each for part in parts if (each := _indicator(algebra, part)) is not None]
            if len(found) < len(parts):
                return None
            return product(found) if isinstance(event, t.And) else UNIT - product(UNIT - each for each in found)
        case t.Not(operand):
            return None if (inside := _indicator(algebra, operand)) is None else UNIT - inside
        case t.Rel(left, op, right) if left.is_scalar:
            if algebra.evident(event) or algebra.evident(t.negation(event)):
                return UNIT if algebra.evident(event) else NOTHING
            return _of_sign(algebra, op, algebra.value(left - right))
    return None


def _of_sign(algebra: Algebra, op: t.Relation, gap: Value) -> Value:
    """In terms of the events gap > 0, gap ≥ 0 and gap = 0, for a monic gap."""
    lead = gap.top[max(gap.top)]
    gap = gap.scaled(1 / lead)

    def atom(sign: t.Relation) -> Value:
        build = lambda: t.indicator(t.rel(gap.term, sign, 0))  # noqa: E731
        return algebra.ring.atom("indicator", (sign, gap), build, sign=lambda _: NONNEGATIVE).value

    above, at_least = atom(">"), atom(">=")
    if op in ("=", "!="):
        return atom("=") if op == "=" else UNIT - atom("=")
    if (">" in op) == (lead > 0):
        return at_least if "=" in op else above
    return UNIT - (above if "=" in op else at_least)
