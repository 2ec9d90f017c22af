"""A point meets a hypothesis if it holds there together with its side conditions, which a proof takes for granted."""

from collections.abc import Collection
from fractions import Fraction
from functools import lru_cache
from types import UnionType

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.exact.reals import Undecided
from verify.kernel.meaning.context import Context
from verify.kernel.meaning.domain import Domain
from verify.kernel.meaning.point import Point
from verify.terms.printing.text import text


def check_hypotheses(point: Point, hypotheses: list[t.Prop], proved: Collection[t.Prop]) -> tuple[t.Prop, ...]:
    """All but the recurrences that the point runs by. Returns them, since they now hold."""
    met: tuple[t.Prop, ...] = ()
    for prop in sorted(hypotheses, key=lambda each: len(conditions_of(each))):
        if prop in point.recurrences.values():
            continue
        _need(point.truth(prop), "a hypothesis", prop)
        for condition in conditions_of(prop):
            # A proof at the witness shows its own conditions, but it sees formulas in place of unknown functions.
            shown = prop in proved and not mentions(t.Has, condition) and not _has_a_range(prop)
            if not (shown or (mentions(t.ForAll | t.Has, condition) and _follows(met, condition))):
                _need(point.truth(condition), "a side condition of a hypothesis", condition)
        met += (prop,)
    return met


def _has_a_range(prop: t.Prop) -> bool:
    """Whether it picks a member or an entry of an unknown function. A formula in its place may have more of them."""
    return any(isinstance(f, t.Section) and (f.entry or f.whole.first is not None) for f in t.walk(prop))


def _need(answer: bool | None, role: str, prop: t.Prop) -> None:
    if not answer:
        fault, verb = (Undecided, "may fail") if answer is None else (Rejected, "fails")
        raise fault(f"{role} {verb} at the witness: {text(prop)}")


def mentions(kind: type | UnionType, prop: t.Prop) -> bool:
    return any(isinstance(node, kind) for node in t.walk(prop))


@lru_cache(maxsize=1024)
def conditions_of(node: t.Node) -> tuple[t.Prop, ...]:
    return Domain().conditions(node)


@lru_cache(maxsize=1024)
def is_taken_to_exist(node: t.Node) -> bool:
    """Whether it has a mean or an integral that a proof may grant. At a witness, that has to be shown."""
    needs = (each for each in t.walk(node, *conditions_of(node)) if isinstance(each, t.Converges))
    unknown = (variable for each in needs for variable in each.free)
    return any(isinstance(each, t.Function) or (isinstance(each, t.Family) and each.is_random) for each in unknown)


def where_it_has_a_value(goal: t.Prop) -> tuple[t.Prop, ...]:
    return tuple(map(as_meant, conditions_of(goal)))


def as_meant(condition: t.Prop) -> t.Prop:
    """A side condition as an author means it: who writes a gradient has a differentiable function in mind."""
    match condition:
        case t.Or((t.Has() as differentiable, t.Has())):
            return differentiable
        case t.Or((t.Rel() as positive, t.And((nonnegative, _)), t.And((t.Is(t.Term() as power, "integer"), _)))):
            if (value := _as_a_ratio(power)) is not None and value.denominator != 1:  # of x to that power
                return positive if value < 0 else nonnegative
    return condition


def _as_a_ratio(term: t.Term) -> Fraction | None:
    match term:
        case t.Num(value):
            return value
        case t.Neg(u) if (inner := _as_a_ratio(u)) is not None:
            return -inner
        case t.Div(u, t.Num(bottom)) if bottom and (top := _as_a_ratio(u)) is not None:
            return top / bottom
    return None


@lru_cache(maxsize=1024)
def _follows(met: tuple[t.Prop, ...], condition: t.Prop) -> bool:
    return not is_taken_to_exist(condition) and Context(met).evident(condition)
