"""In a model, a random sequence may be what its recurrence makes of named laws. Its members are then written out."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from verify import terms as t
from verify.kernel.evidence import Model, Rejected, specialised
from verify.kernel.meaning.context import Context
from verify.kernel.proof.recurrences import go_on

MOST_STEPS = 8


def written_out(claim: t.Claim, model: Model) -> t.Claim:
    """A special case of the claim at the model's times, without the sequences that no draw decides.

    Each starts from constants and goes on for ever, so it exists in any model of the rest.
    """
    if not all(symbol.kind in ("natural", "count") and isinstance(k, t.Num) for symbol, k in model.times):
        raise Rejected("a time is a whole number")
    if len(dict(model.times)) < len(model.times) or any(symbol.is_random for symbol, _ in model.times):
        raise Rejected("a time is given once, and is not random")
    claim = specialised(claim, dict(model.times))
    hypotheses = [*t.conjuncts(*claim.hypotheses), *[t.Rel(symbol, "=", k) for symbol, k in model.times]]
    sure = [each.statement for each in hypotheses if isinstance(each, t.Surely)]
    rules = {
        each.sequence: each
        for each in sure
        if isinstance(each, t.Recurrence) and each.sequence.is_random and each.sequence not in dict(model.draws)
    }
    if not rules and not model.times:
        return claim
    starts = [_start(rule, k, sure) for rule in rules.values() for k in _unruled(rule)]
    used = {t.Surely(each) for each in (*rules.values(), *starts)}
    rest = [each for each in hypotheses if each not in used]
    rest += [each for start in starts for each in Context().domain.conditions(start.right)]
    known = tuple(each for each in rest if not each.is_random and each.free.isdisjoint(rules))
    if any(_may_diverge(each, rules) for each in t.walk(*rules.values())) or not go_on(
        tuple(rules.values()), known, ()
    ):
        raise Rejected("a random recurrence is not shown to go on for ever")
    members = _Members(claim, rules, {each.left: each.right for each in starts})
    found: t.Claim = members.put_into(t.Claim(tuple(rest), claim.goal))
    return found


def _may_diverge(node: t.Node, runs: Collection[t.Family]) -> bool:
    """A proof takes such a mean to exist, and a witness would have to show it at every step."""
    is_mean = isinstance(node, t.Expectation | t.Average | t.Integral | t.Total)
    return is_mean and any(each in runs or isinstance(each, t.Function) for each in node.free)


def _unruled(rule: t.Recurrence) -> range:
    if rule.first + rule.offset < rule.sequence.first:
        raise Rejected("a recurrence starts before its sequence")
    return range(rule.sequence.first, rule.first + rule.offset)


def _start(rule: t.Recurrence, k: int, statements: list[t.Prop]) -> t.Rel:
    for each in statements:
        match each:
            case t.Rel(first, "=", value) if first is rule.sequence[k] and not any(v.is_random for v in value.free):
                return each
    raise Rejected("a first member is not a constant")


class _Members:
    def __init__(self, claim: t.Claim, rules: dict[t.Family, t.Recurrence], values: dict[t.Term, t.Term]) -> None:
        self.rules, self.values, self.algebra = rules, values, Context().algebra
        self.names = [getattr(each, "name", "") for each in t.walk(claim)]

    def put_into(self, node: Any) -> Any:
        """By way of new symbols, so that no binder captures a part of a member."""
        members: dict[t.Term, t.Term] = {}

        def marked(part: Any) -> Any:
            match part:
                case _ if part.free.isdisjoint(self.rules):
                    return part
                case t.At(t.Family() as family, index) if family in self.rules:
                    value = self._member(self.rules[family], self._whole(index))
                    mark = t.fresh(t.Sym("member", part.shape, nature="random"), *members, taken=self.names)
                    members[mark] = value
                    return mark
                case t.Fold("sum", index, first, last, body) if any(
                    isinstance(u, t.At) and u.family in self.rules and index in u.free for u in t.walk(body)
                ):
                    terms = [marked(part.at(k)) for k in range(self._whole(first), self._whole(last) + 1)]
                    return t.Add(tuple(terms)) if terms else t.zero(part.shape)
                case t.Law():  # it is conditional on the symbols in it, which writing out would change
                    raise Rejected("a run is not written out inside a law")
                case t.Family():
                    raise Rejected("a run is used only by its members")
            return part.map(marked)

        return t.substitute(marked(node), members)

    def _whole(self, u: t.Term) -> int:
        number = None if u.free or Context().missing(u) else self.algebra.value(u).number
        if number is None or number % 1 or abs(number) > MOST_STEPS:
            raise Rejected("a run is written out only at its first few steps")
        return int(number)

    def _member(self, rule: t.Recurrence, k: int) -> t.Term:
        if (member := rule.sequence[k]) not in self.values:
            if k < rule.first + rule.offset:
                raise Rejected("an index out of range")
            self.values[member] = self.put_into(t.substitute(rule.body, {rule.index: t.term(k - rule.offset)}))
        return self.values[member]
