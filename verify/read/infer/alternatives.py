"""The several readings of one link."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import permutations

from verify import terms as t
from verify.claims.obligation import OtherReading
from verify.read.elaborate.opaque import has_unnamed_norm
from verify.read.errors import Unreadable
from verify.read.infer import excuses
from verify.read.infer.facts import Defining, Known
from verify.read.infer.held import held_name
from verify.read.infer.readings import Attempt, Inferred
from verify.read.infer.statements import Statements
from verify.read.infer.symbols import Symbol


def likely_readings(attempt: Attempt) -> tuple[list[Inferred], Unreadable]:
    """With its defined names left as symbols, and with their definitions. The error says why there is neither."""
    known = attempt.proposer.known

    def latest(symbol: Symbol) -> Defining | None:
        return next(iter(known.definitions(symbol)), None)

    found = [attempt.read(lambda _: None)]
    mentioned = Statements(attempt.proposer.habits, known.here).mentions(attempt.proposer.link.tree)
    symbols = found[0].proposal.usage.uses if isinstance(found[0], Inferred) else mentioned
    found += [attempt.read(latest)] if any(map(latest, symbols)) else []
    readings: dict[object, Inferred] = {}
    for place, each in enumerate(found):
        if isinstance(each, Inferred):
            if why := excuses.guess(each, known) or held_name(each, known) or next(iter(each.reading.guesses), ""):
                found[place] = Unreadable(why)
            else:
                readings.setdefault(each.reading.claim, each)
    errors = [each for each in found if isinstance(each, Unreadable)]
    return list(readings.values()), errors[-1] if errors else Unreadable("")


def trusting_reading(attempt: Attempt, symbols: Iterable[Symbol]) -> Inferred | None:
    """With what may have ended, and with the conditions of the rows beside it. It can only excuse."""
    known, link = attempt.proposer.known, attempt.proposer.link
    if not (link.nearby or any(attempt.stale.values()) or known.doubts_any(symbols)):
        return None
    known = Known(known.memory, known.here, is_trusting=True)
    link = replace(link, conditions=(*link.conditions, *link.nearby))
    trusting = Attempt(replace(attempt.proposer, known=known, link=link), attempt.marks)
    found = trusting.read(lambda symbol: next(iter(known.definitions(symbol)), None))
    found = found if isinstance(found, Inferred) else trusting.read(lambda _: None)
    return found if isinstance(found, Inferred) else None


def other_readings(attempt: Attempt, full: Inferred) -> list[OtherReading]:
    """With the definitions that repeated ones replaced, and with scalars for the arrays that nothing forces."""
    known, used = attempt.proposer.known, {each.subjects[0]: each for each in full.definitions}

    def earlier(symbol: Symbol) -> Defining | None:
        return next((each for each in known.definitions(symbol) if not each.step), None)

    tried = [(attempt.read(earlier), True)] if any(each.step for each in used.values()) else []
    if any(getattr(each, "size", (1, 1)) != (1, 1) for each in full.reading.claim.free):
        tried.append((attempt.read(used.get, as_scalars=True), False))
    if (trusting := trusting_reading(attempt, full.proposal.usage.uses)) is not None:
        tried.append((trusting, False))
    return [
        OtherReading(each.reading.claim, each.lines, may_prove)
        for each, may_prove in tried
        if isinstance(each, Inferred) and each.reading.claim is not full.reading.claim
        if not (excuses.guess(each, known) or held_name(each, known) or each.reading.guesses)
        if may_prove or not has_unnamed_norm(each.reading.claim)  # it cannot fail, so it would excuse any slip
    ]


def as_a_class(found: Inferred) -> list[OtherReading]:
    """The y of Σₖ 1[y = k] may be one of the classes that it is compared with. This can only excuse."""
    claim = found.reading.claim
    equations = [each for each in t.walk(claim.goal) if isinstance(each, t.Rel) and each.op == "="]
    pairs = [pair for each in equations if each is not claim.goal for pair in permutations((each.left, each.right))]
    classes: dict[t.Sym, list[t.Term]] = {}
    for fold in (each for each in t.walk(claim.goal) if isinstance(each, t.Fold) and each.first.free <= claim.free):
        for y, other in pairs:
            if other is fold.index and isinstance(y, t.Sym) and y in claim.free:
                classes[y] = [fold.first, *(k for same, k in pairs if same is y and k.free <= claim.free)]
    among = [t.Or(tuple(t.rel(y, "=", k) for k in values)) for y, values in classes.items()]
    return [OtherReading(claim.replace(hypotheses=(*claim.hypotheses, *among)))] if among else []
