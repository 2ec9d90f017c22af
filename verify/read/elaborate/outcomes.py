"""Whether a premise on a random value holds at every outcome, or speaks of the same one as its conclusion."""

from verify.kernel.theory.probability.sources import Source, sources, whole
from verify.read.forks import Forks
from verify.terms import Expectation, Prop, surely, walk

AT_EVERY_OUTCOME = "its premise holds at every outcome"
AT_ONE_OUTCOME = "its premise speaks of one outcome"


def as_meant(premises: list[Prop], goal: Prop, assumed: list[Prop], forks: Forks) -> list[Prop]:
    """X ≥ 0 ⟹ 𝔼X ≥ 0 means every outcome, and X ≥ 𝔼X + 1 ⟹ (X − 𝔼X)² ≥ 1 means one."""
    if not (supposed := _varying(*premises)):
        return premises
    spans_outcomes = any(each.spans_outcomes for each in walk(goal))
    if spans_outcomes and supposed.isdisjoint(_varying(goal)):
        is_sure = not forks.takes(AT_ONE_OUTCOME)
    else:
        may_differ = spans_outcomes or any(isinstance(each, Expectation) for each in walk(*premises, *assumed))
        is_sure = may_differ and forks.takes(AT_EVERY_OUTCOME)
    return [*map(surely, premises)] if is_sure else premises


def _varying(*props: Prop) -> set[Source]:
    return {whole(source) for each in props for source in sources(each)}
