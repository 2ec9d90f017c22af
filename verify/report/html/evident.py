"""Why a step that the kernel finds evident holds, and which earlier steps it needs."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import TypeAlias

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.kernel.meaning.context import Context
from verify.kernel.proof.rules import Goal
from verify.report.html.steps import Words, listed
from verify.terms.printing.latex import latex

MOST_CITED, MOST_TRIED = 4, 8
HYPOTHESIS = "a hypothesis"
Names: TypeAlias = Mapping[t.Prop, str]  # how to cite each statement that is in force


def named(names: Names, prop: t.Prop, name: str) -> Names:
    return dict.fromkeys((prop, *t.conjuncts(prop)), name) | dict(names)


def goes_without_saying(prop: t.Prop) -> bool:
    """The kernel's bookkeeping: that an index is whole, plain arithmetic, or sides that differ only inside it."""
    match prop:
        case t.Is(_, "integer"):
            return True
        case t.Rel(left, "=" | "<=" | ">=", right) if latex(left) == latex(right):
            return True
        case t.Rel():
            return all(isinstance(node, t.Rel | t.Num | t.Add | t.Mul | t.Neg) for node in t.walk(prop))
        case t.And(parts):
            return all(map(goes_without_saying, parts))
        case t.Every() | t.ForAll():
            return goes_without_saying(prop.body)
    return False


def why_evident(goal: Goal, names: Names) -> Words:
    if goal.prop in names:
        return (f"This is {names[goal.prop]}.",)
    reason = goal.context.explained(goal.prop)
    because = [each for each in reason.because if _can_be_cited(each)] if reason else []
    cited = listed((each,) for each in because[:MOST_CITED])
    steps = ", ".join(_needed(goal, names))
    using = f", using {steps}" * bool(steps)
    since = (using, ", since ", *cited, ".") if cited else (f"{using}.",)
    if goal.prop is t.FALSE:
        return ("That cannot be", *since)
    match reason and reason.ground, goal.prop:
        case "hypothesis", _:
            return ("Otherwise a term above would have no value.",)
        case "identity", t.Rel():
            return (f"Written out and simplified exactly, both sides are the same{using}.",)
        case "signs", _:
            return ("Written out and simplified exactly, the difference of the sides shows its sign", *since)
    return ("This is immediate", *since)


def _can_be_cited(prop: t.Prop) -> bool:
    return not any("#" in getattr(node, "name", "") for node in t.walk(prop)) and not goes_without_saying(prop)


def _needed(goal: Goal, names: Names) -> list[str]:
    """The numbered steps without which the goal is no longer evident. The kernel does not record them."""
    labels = list(dict.fromkeys(name for name in names.values() if name != HYPOTHESIS))
    needed = list(labels)
    for label in labels if len(labels) <= MOST_TRIED else ():
        kept = {None, HYPOTHESIS, *needed} - {label}
        with suppress(Rejected):
            if Context(tuple(each for each in goal.context.hypotheses if names.get(each) in kept)).evident(goal.prop):
                needed.remove(label)
    return needed
