"""What the laws in a claim add to the hypotheses of its proof."""

from collections.abc import Iterator

from verify import terms as t
from verify.kernel.meaning.context import Context
from verify.kernel.theory.probability.images import stays_in_support, strays_with_no_chance
from verify.kernel.theory.probability.laws import support


def reminders(claim: t.Claim, context: Context) -> list[t.Prop]:
    """Empty statements that name each law which the claim supposes and which is not known at every outcome.

    Without them its subject would pass for a value of no named law, all of whose means are taken to exist.
    """
    parts = t.walk(*claim.hypotheses, *_suppositions(claim.goal))
    if not (supposed := [each for each in parts if isinstance(each, t.Distributed)]):
        return []
    known = set(t.walk(*context.sure.hypotheses))
    return [
        t.Implies(t.FALSE, t.for_all(tuple(u for u in t.variables(each) if u not in claim.free), each))
        for each in supposed
        if each not in known
    ]


def _suppositions(goal: t.Prop) -> Iterator[t.Prop]:
    """All of it but the laws that it concludes."""
    match goal:
        case t.And(parts):
            yield from (each for part in parts for each in _suppositions(part))
        case t.ForAll() | t.Every():
            yield from _suppositions(goal.body)
        case t.Implies(premise, conclusion):
            yield from (premise, *_suppositions(conclusion))
        case _ if not isinstance(goal, t.Distributed):
            yield goal


def support_of_lemma(premises: list[t.Prop], goal: t.Prop) -> list[t.Prop]:
    """A proof of a law may be granted this, so a lemma needs it as a premise."""
    if not isinstance(goal, t.Distributed) or not (inside := _support_of(goal)):
        return []
    return [] if stays_in_support(Context(tuple(premises)).sure, goal.subject, goal.law) else inside


def support_of_claimed_law(context: Context, goal: t.Prop) -> list[t.Prop]:
    """Where it fails only with probability 0, as |X| > 0 does for a continuous X."""
    if not isinstance(goal, t.Distributed) or context.missing(goal):
        return []
    return _support_of(goal) if strays_with_no_chance(context.sure, goal.subject, goal.law) else []


def _support_of(stated: t.Distributed) -> list[t.Prop]:
    return [t.surely(each) for each in support(stated.subject, stated.law)]
