"""What is asked of one link: to be proved or refuted, only to be proved, or nothing."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verify.claims.obligation import OTHER_LAYOUT, Obligation
from verify.read import vocabulary as v
from verify.read.context.entries import Origin
from verify.read.context.lines import Assume, Marks, Unread, definition
from verify.read.context.scope import Scope
from verify.read.elaborate.assumptions import assume
from verify.read.elaborate.claims import Reading, read_link
from verify.read.elaborate.conditions import is_assignment, is_update
from verify.read.elaborate.definitions import define
from verify.read.elaborate.directives import enter
from verify.read.elaborate.environments import BINOMIAL
from verify.read.elaborate.folds import OFFSET
from verify.read.elaborate.unsupported import root_cause
from verify.read.errors import Misfit, Mismatch, PastLimit, Undeclared, Unreadable
from verify.read.forks import Choice, Forks, other_readings
from verify.read.formats.blocks import Span
from verify.read.syntax.clauses import Clause
from verify.read.syntax.links import Link
from verify.read.syntax.names import (
    as_name,
    names_in,
)
from verify.read.syntax.parser import parse
from verify.read.tex.tokens import split
from verify.terms import And, ShapeError

DERIVATIVES = (r"\partial", r"\nabla", "d")
INLINE = "an inline formula may be a condition; mark it `claim` to have it tested"


def marked(blank: Obligation, marks: Marks, inline: bool) -> Obligation:
    """`blank` says only where the formula stands."""
    if "skip" in marks.words:
        return replace(blank, settled="open", reason="skipped by a context line", skipped=True)
    if "given" in marks.words:
        return replace(blank, settled="given", reason="marked as given")
    return replace(blank, erratum="erratum" in marks.words, expect="open" if inline and not marks.insists else None)


def obligation(
    link: Link, reading: Reading | Unreadable, scope: Scope, marks: Marks, blank: Obligation, inline: bool
) -> Obligation:
    blank = marked(blank, marks, inline)
    if blank.skipped:
        return blank
    if blank.settled:
        place = Span(blank.file, blank.cell, *blank.span) if blank.span else None
        _take_as_given(link, reading, scope, Origin(blank.source, place, "given"))
        return replace(blank, claim=reading.claim) if isinstance(reading, Reading) else blank
    if isinstance(reading, Unreadable):
        if link.sign.text == v.DEFINED and not isinstance(reading, PastLimit):
            return replace(blank, settled="given", reason="it is a definition")
        if is_assignment(link):
            return replace(blank, settled="given", reason="it is an update")
        certain = (
            isinstance(reading, Mismatch) and (marks.insists or not inline) and not link.doubts and not link.guesses
        )
        return replace(blank, settled="ill-posed" if certain else "open", reason=str(reading))
    if link.sign.text == v.DEFINED and not is_update(reading.claim.goal):
        _note_definition(link, scope)
    return asked(link, reading, marks, blank, inline)


def asked(link: Link, reading: Reading, marks: Marks, blank: Obligation, inline: bool) -> Obligation:
    """The obligation of a link that has a reading."""
    casual = inline and not marks.insists
    found = replace(
        blank, claim=reading.claim, warnings=reading.warnings, least=reading.least, other_layout=reading.other_layout
    )
    if reading.guesses:
        is_given = reading.condition_because and not marks.insists and not casual
        return replace(
            found,
            settled="given" if is_given else "open",
            reason=reading.condition_because if is_given else reading.guesses[0],
        )
    if casual:
        return replace(found, unless_proved="open", reason=INLINE)
    if reading.condition_because and not marks.insists:
        return replace(found, unless_proved="given", reason=reading.condition_because)
    if reading.doubts:
        return replace(found, unless_proved="open", reason=reading.doubts[0])
    return replace(found, rivals=reading.rivals)


def reading_of(link: Link, scope: Scope, marks: Marks) -> Reading | Unreadable:
    if link.refusal:
        return Unreadable(link.refusal, link.sign)
    try:
        return _with_its_rivals(link, scope, marks)
    except Unreadable as error:
        return root_cause(error, link.tree)
    except ShapeError as error:
        return Unreadable(str(error), link.sign)
    except RecursionError:
        return PastLimit("the formula is nested too deeply", link.sign)


def _with_its_rivals(link: Link, scope: Scope, marks: Marks) -> Reading:
    """The usual reading. If its shapes disagree, the first other one whose shapes fit, as a guess."""
    forks, spent = Forks(), scope.steps

    def read(chosen: Forks) -> Reading:
        scope.steps = spent
        with scope.read_as(chosen):
            return _in_either_layout(link, scope, marks, chosen)

    try:
        usual = read(forks)
    except (Misfit, ShapeError):
        forks.has_misfit = True
        with suppress(Misfit, ShapeError):
            read(forks)  # to meet the readings of other shapes
        for words, other in other_readings(read, forks):
            if isinstance(other, Reading):
                said = f"the shapes fit only if {words}"
                if words == BINOMIAL:  # no slip turns a vector into one
                    return replace(other, warnings=(*other.warnings, said))
                return replace(other, guesses=(said, *other.guesses))
            if not isinstance(other, Misfit | ShapeError | Undeclared):
                raise other from None
        raise
    even = [each for each in forks.met if each.first]
    rivals = {usual.claim: even[0].first if even else ""}
    for fork in even:
        with suppress(Misfit, ShapeError):
            usual = _with_both_goals(usual, read(forks.choosing(Choice([fork.other]))))
    for words, other in () if usual.guesses or usual.doubts else other_readings(read, forks):
        if isinstance(other, Reading):
            for claim in filter(None, (other.claim, other.other_layout)):
                rivals.setdefault(claim, words)
        elif not isinstance(other, Misfit | ShapeError | Undeclared):
            return replace(usual, doubts=(f"it may hold if {words}",))
    return replace(usual, rivals=tuple((words, claim) for claim, words in rivals.items() if claim is not usual.claim))


def _with_both_goals(one: Reading, other: Reading) -> Reading:
    """Where neither of two readings is the usual one, a proof has to cover both."""
    if one.claim.goal is other.claim.goal or not {*other.claim.hypotheses} <= {*one.claim.hypotheses}:
        return one
    return replace(one, claim=one.claim.replace(goal=And((one.claim.goal, other.claim.goal))))


def _in_either_layout(link: Link, scope: Scope, marks: Marks, forks: Forks) -> Reading:
    """A Jacobian has a row for each output, unless only the other layout fits the shapes."""
    read = partial(read_link, link, scope, marks.least, erratum="erratum" in marks.words, forks=forks)
    try:
        reading = read()
    except (Unreadable, ShapeError) as error:
        if not isinstance(error, Undeclared | PastLimit) and any(each.text in DERIVATIVES for each in link.tokens):
            with suppress(Unreadable, ShapeError):
                other = read(turned=True)
                return replace(other, warnings=(*other.warnings, OTHER_LAYOUT))
        raise
    if set(reading.guesses) == {OFFSET}:
        return _in_both_reaches(reading, read)
    with suppress(Unreadable, ShapeError):
        return replace(reading, other_layout=read(turned=True).claim) if reading.has_jacobian else reading
    return reading


def _in_both_reaches(reading: Reading, read: Callable[..., Reading]) -> Reading:
    """How far a sum reaches does not matter to a formula that holds either way."""
    with suppress(Unreadable, ShapeError):
        wider = read(takes_offsets=True)
        if set(wider.guesses) == {OFFSET} and wider.claim.hypotheses == reading.claim.hypotheses:
            return replace(_with_both_goals(reading, wider), guesses=(), doubts=(OFFSET, *reading.doubts))
    return reading


def _take_as_given(link: Link, reading: Reading | Unreadable, scope: Scope, origin: Origin) -> None:
    """A given equation for a new name defines it. Any other given formula is assumed from here on."""
    is_plain = not (link.conditions or link.premises or link.why_not_assumed)
    if isinstance(reading, Undeclared) and reading.at == link.tokens[0] and is_plain:
        with suppress(Unreadable):
            define(scope, definition(link.tokens), origin)
    elif isinstance(reading, Reading) and not is_update(reading.claim.goal):
        premises = [Clause("condition", tokens) for tokens in link.premises]
        is_bare = any(each.role == "statement" for each in link.conditions)
        doubt = f"the bound beside {origin} was read as its condition, and may be given too" * is_bare
        assume(scope, Assume(link.tree, [*link.conditions, *premises], False, link.why_not_assumed, doubt), origin)
    elif isinstance(reading, Unreadable) and not is_assignment(link) and _has_a_declared_name(link, scope):
        enter(Unread(reading, [], link.tokens), scope, origin)


def _has_a_declared_name(link: Link, scope: Scope) -> bool:
    return any(scope.entry(name.key, name.font) for name in names_in(link.tree))


def _note_definition(link: Link, scope: Scope) -> None:
    """After y := u, the author no longer lets y range freely, though the context lines do."""
    name = as_name(parse(split(link.tokens, v.DEFINED)[0]))
    if name and (entry := scope.entry(name.key, name.font)) and entry.role == "let":
        entry.doubt = f"line {link.sign.line} defines {name}, which the context lines leave free; mark it `given`"
