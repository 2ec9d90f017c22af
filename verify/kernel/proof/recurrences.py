"""A recurrence speaks of every t, so a witness meets it only if its run goes on for ever.

That is shown by induction: each step has a value, given the members made before it and bounds that they all keep.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from verify import terms as t
from verify.kernel.evidence import Rejected, Witness
from verify.kernel.exact.reals import Undecided, compare
from verify.kernel.meaning.context import Context
from verify.kernel.meaning.point import Point
from verify.kernel.proof.hypotheses import conditions_of, is_taken_to_exist, mentions

LIMITS: tuple[tuple[t.Relation, int], ...] = ((">", 0), (">=", 0), ("<", 0), ("<=", 0), (">=", 1), ("<=", 1), ("<", 1))


class Bound(NamedTuple):
    """On every member of a sequence."""

    sequence: t.Family
    op: t.Relation
    limit: int


Rules = tuple[t.Recurrence, ...]
Props = tuple[t.Prop, ...]
Bounds = tuple[Bound, ...]


def check_recurrences(point: Point, witness: Witness, met: tuple[t.Prop, ...]) -> None:
    """`met` holds at the point."""
    rules = tuple(point.recurrences.values())
    for rule in rules:
        start = rule.first + rule.offset
        if start < rule.sequence.first or any(k >= start for k in point.listed.get(rule.sequence, ())):
            raise Rejected(f"the witness gives a member of {rule.sequence.name} that its recurrence fixes")
    known = tuple(each for each in met if each.free.isdisjoint(point.recurrences))
    if not rules or go_on(rules, known, ()):
        return
    conditions = [(each, rule.index) for rule in rules for each in conditions_of(rule.body)]
    timeless = tuple(each for each, index in conditions if each.free.isdisjoint((index, *point.recurrences)))
    if all(_holds(point, each) for each in timeless):
        known, bounds = known + timeless, tuple(_bounds_so_far(point, rules))
        if go_on(rules, known, bounds):
            return
        # A formula in place of an unknown function meets the chain rule's conditions, and not those of a class.
        formulas = {f for f, given in witness.functions if isinstance(given, t.Definition)}
        of_classes = [each for each, _ in conditions if each not in timeless and mentions(t.Has, each)]
        known = tuple(each for each in known if each.free.isdisjoint(formulas))
        rules = tuple(_guarded(rule, timeless) for rule in rules)
        rules, known, sequences = witness.put_into((rules, known, tuple(each.sequence for each in bounds)))
        bounds = tuple(each._replace(sequence=new) for each, new in zip(bounds, sequences, strict=True))
        if not of_classes and go_on(rules, known, bounds):
            return
    raise Undecided("a recurrence is not shown to go on for ever")


def _guarded(rule: t.Recurrence, shown: Props) -> t.Recurrence:
    """With its side conditions in its body: a formula in place of f_t no longer says that f has a member t."""
    needs = [each for each in conditions_of(rule.body) if each not in shown and not mentions(t.Has, each)]
    return rule.replace(body=t.Cases(((t.all_of(*needs), rule.body),))) if needs else rule


def _holds(point: Point, prop: t.Prop) -> bool:
    with suppress(Rejected):
        return bool(point.truth(prop))
    return False


def _bounds_so_far(point: Point, rules: Rules) -> Iterator[Bound]:
    """Those that the first members of a run keep, or all the members of a sequence that is given."""
    for family in t.variables(*rules):
        if isinstance(family, t.Family) and family.last is None and point.size(family.size) == (1, 1):
            rule = point.recurrences.get(family)
            for op, limit in LIMITS:
                bound = Bound(family, op, limit)
                if rule is None:
                    yield from [bound] * any(_holds(point, each) for each in _stated(bound, family))
                    continue
                with suppress(Rejected):
                    starts = [point.value(family[k]) for k in range(family.first, rule.first + rule.offset)]
                    yield from [bound] * all(compare(start[0][0], op, limit) for start in starts)


def _stated(bound: Bound, family: t.Family) -> list[t.Prop]:
    """The bound as a hypothesis on `family`, if one can say it."""
    if family.size != t.SCALAR or (family.last is None and family.first not in (0, 1)):
        return []
    k = t.fresh(t.Sym("k", kind="integer" if family.last else "count" if family.first else "natural"), family)
    each = t.rel(family[k], bound.op, bound.limit)
    return [t.ForAll(k, each) if family.last is None else t.Every(k, t.term(family.first), family.last, each)]


@lru_cache(maxsize=256)
def go_on(rules: Rules, known: Props, bounds: Bounds) -> bool:
    """Finds an order for the steps of one time, and drops the bounds that a step may break until none is left."""
    if any(is_taken_to_exist(rule.body) for rule in rules):
        return False
    done: list[t.Family] = []
    broken: set[Bound] = set()
    for _ in rules:
        steps = ((rule, *_step(rule, rules, done, known, bounds)) for rule in rules if rule.sequence not in done)
        if (found := next((each for each in steps if not each[1].missing(each[2])), None)) is None:
            break
        rule, context, member = found
        for each in bounds:
            if each.sequence is rule.sequence and not (member.is_scalar and context.evident(t.rel(member, *each[1:]))):
                broken.add(each)
        done.append(rule.sequence)
    if broken:
        return go_on(rules, known, tuple(each for each in bounds if each not in broken))
    return len(done) == len(rules)


def _step(
    rule: t.Recurrence, rules: Rules, done: list[t.Family], known: Props, bounds: Bounds
) -> tuple[Context, t.Term]:
    """The new member, in terms of sequences that end with what has been made: a later member has no value."""
    index = t.fresh(rule.index, *rules, *known)
    time = index + rule.offset
    so_far = {
        other.sequence: other.sequence.replace(last=time if other.sequence in done else time - 1)
        for other in rules
        if rule.sequence in _sources(other, rules)
    }
    used = [each for each in bounds if each.sequence in _sources(rule, rules)]  # the others' may rest on this one
    kept = [prop for each in used for prop in _stated(each, so_far.get(each.sequence, each.sequence))]
    context = Context((*known, t.rel(index, ">=", rule.first), *kept))
    return context, t.substitute(rule.body, {rule.index: index, **so_far})


def _sources(rule: t.Recurrence, rules: Rules) -> frozenset[t.Node]:
    """All that a sequence is made from, through other recurrences too."""
    found = rule.free
    for _ in rules:
        found = found.union(*[other.free for other in rules if other.sequence in found])
    return found
