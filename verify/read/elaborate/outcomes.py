"""Which outcomes a condition on a random value speaks of: all of them, one, or some that may have no chance."""

from collections.abc import Iterator

from verify.kernel.theory.probability.laws import record_of
from verify.kernel.theory.probability.sources import Source, sources, whole
from verify.read.forks import Forks
from verify.terms import Cases, Claim, Distributed, Div, Expectation, Node, Or, Prop, Rel, surely, walk

AT_EVERY_OUTCOME = "its premise holds at every outcome"
AT_ONE_OUTCOME = "its premise speaks of one outcome"
GIVEN_A_VALUE = "a probability given that a value is taken was read only where that has some chance"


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


def _varying(*props: Node) -> set[Source]:
    return {whole(source) for each in props for source in sources(each)}


def null_event_doubts(claim: Claim) -> Iterator[str]:
    """P(A | Y = y) is read as a ratio, and who writes it of a continuous Y means something else."""
    stated = set(walk(*claim.hypotheses))
    discrete = {each for node in stated if _lists_values(node) for each in _varying(node.children[0])}
    for node in walk(claim.goal):
        match node:
            case Div(_, Expectation(Cases(((event, _), *_))) as chance) if chance not in stated:
                pinned = _varying(*(each for each in walk(event) if _is_an_equation(each)))
                if any(getattr(each, "kind", "real") == "real" for each in pinned - discrete):
                    yield GIVEN_A_VALUE


def _lists_values(node: Node) -> bool:
    if isinstance(node, Distributed):
        return record_of(node.law).is_discrete
    return isinstance(node, Or) and bool(node.parts) and all(map(_is_an_equation, node.parts))


def _is_an_equation(node: Node) -> bool:
    return isinstance(node, Rel) and node.op == "="
