"""From an obligation to its result: which inquiry it calls for, and with which hypotheses."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from verify.claims.gate import is_flagged
from verify.claims.obligation import OTHER_LAYOUT, Obligation
from verify.claims.options import Options
from verify.claims.result import Result, result_of
from verify.search.inferred import InferredInquiry, grounds_of, without_search
from verify.search.inquiry import Inquiry, SetAsideMatters, weak_lemma
from verify.search.schedule import Schedule


def decide(
    obligation: Obligation,
    lemmas: Mapping[str, Result],
    options: Options,
    earlier: Result | None = None,
    hand_over: Callable[[Result], object] = lambda result: None,
) -> Result:
    """`lemmas` holds the results of its lemmas, and of the earlier steps of its document that it may rest on.

    `earlier` is a stored result. Its evidence is checked again, and the kernel raises if it does not fit.
    `hand_over` gets a verdict as soon as the kernel has accepted its evidence, before trials and repairs.
    """
    if obligation.settled or obligation.claim is None:
        if obligation.inference:
            return without_search(obligation, obligation.inference)
        return result_of(obligation, obligation.settled or "open", obligation.reason)
    if obligation.rivals:
        return _unless_a_rival_holds(obligation, lemmas, options, earlier, hand_over)
    obligation = _with_lemmas_as_proved(_in_its_layout(obligation, options), lemmas)
    if earlier is not None and _needed_all(earlier, obligation):
        obligation = _widened(obligation)
    inquiry = _inquiry(obligation, lemmas, options, hand_over)
    try:
        stored = earlier if inquiry.schedule.may_prove else None
        result = inquiry.again(stored) if stored else replace(inquiry.afresh(), steps=inquiry.schedule.budget.spent)
    except SetAsideMatters:
        return decide(_widened(obligation), lemmas, options, None, hand_over)
    if obligation.origin == "module" and result.verdict == "proved" and result.sympy is None:
        from verify.search.second_opinion import with_second_opinion

        result = with_second_opinion(result)
    return result


def _unless_a_rival_holds(
    obligation: Obligation,
    lemmas: Mapping[str, Result],
    options: Options,
    earlier: Result | None,
    hand_over: Callable[[Result], object],
) -> Result:
    """A formula that fails as usually read is convicted only if each other reading has a counterexample too."""
    usual = replace(obligation, rivals=())
    result = decide(usual, lemmas, options, earlier, lambda early: is_flagged(early) or hand_over(early))
    read = obligation.claim.hypotheses if obligation.claim else ()  # a rival has its own reading of these
    added = [each for each in (result.claim.hypotheses if result.claim else ()) if each not in read]
    for words, rival in obligation.rivals if is_flagged(result) else ():
        known = dict.fromkeys((*rival.hypotheses, *added))
        if Schedule(usual, options, may_prove=False).witness(rival.replace(hypotheses=tuple(known))) is None:
            excused = replace(usual, unless_proved="open", reason=f"it may hold if {words}")
            return decide(excused, lemmas, options, None, hand_over)
    return result


def _inquiry(
    obligation: Obligation, lemmas: Mapping[str, Result], options: Options, hand_over: Callable[[Result], object]
) -> Inquiry:
    assert obligation.claim is not None
    brief = obligation.inference is not None and obligation.inference.in_inferred_symbols
    schedule = Schedule(obligation, options, may_prove=weak_lemma(obligation, lemmas) is None, brief=brief)
    if obligation.inference is None:
        return Inquiry(obligation, obligation.claim, lemmas, options, schedule, hand_over)
    grounds = grounds_of(obligation, lemmas)
    return InferredInquiry(obligation, grounds.claim, {}, options, schedule, hand_over, grounds)


def _in_its_layout(obligation: Obligation, options: Options) -> Obligation:
    """The layout of a Jacobian never refutes a formula by itself."""
    usual, other = obligation.claim, obligation.other_layout
    if usual is None or other is None:
        return obligation
    obligation = replace(obligation, other_layout=None)
    fails = [Schedule(obligation, options, may_prove=False).witness(each) is not None for each in (usual, other)]
    if fails == [True, False]:
        return replace(obligation, claim=other, warnings=(*obligation.warnings, OTHER_LAYOUT))
    return obligation


def _widened(obligation: Obligation) -> Obligation:
    assert obligation.claim is not None
    hypotheses = (*obligation.claim.hypotheses, *obligation.set_aside)
    return replace(obligation, claim=obligation.claim.replace(hypotheses=hypotheses), set_aside=())


def _needed_all(earlier: Result, obligation: Obligation) -> bool:
    stated = earlier.least[0] if earlier.least else earlier.claim
    if obligation.inference and stated:  # its claim is trimmed
        return not set(obligation.set_aside).isdisjoint(stated.hypotheses)
    return bool(obligation.set_aside) and stated is _widened(obligation).claim


def _with_lemmas_as_proved(obligation: Obligation, lemmas: Mapping[str, Result]) -> Obligation:
    """A lemma may have needed hypotheses that it had set aside."""
    uses = [replace(use, lemma=replace(use.lemma, claim=lemmas[use.lemma.id].claim)) for use in obligation.hints.lemmas]
    return replace(obligation, hints=replace(obligation.hints, lemmas=tuple(uses)))
