"""Uses of chance that the kernel gives no meaning to. No proof and no witness is accepted for a claim with one."""

from collections.abc import Iterator
from functools import lru_cache

from verify import terms as t
from verify.kernel.evidence import Rejected
from verify.terms.node import nodes_in
from verify.terms.probability import AboutAllOutcomes


@lru_cache(maxsize=256)
def refusal(node: t.Node) -> str | None:
    """The first such use in a claim, a statement or a certificate."""
    return next((fault for each in t.walk(node) for fault in _faults(each)), None)


def check_use_of_chance(*nodes: t.Node) -> None:
    for fault in filter(None, map(refusal, nodes)):
        raise Rejected(f"{fault} is not supported")


def _faults(node: t.Node) -> Iterator[str]:
    if any(each.is_random for each in _sizes(node)):
        yield "a random dimension or number of members"
    match node:
        case t.Cases(branches) if any(isinstance(u, AboutAllOutcomes) for g, _ in branches for u in t.walk(g)):
            yield "a case that depends on a law or on all outcomes"
        # A law is conditional on the random symbols in it, and here it is not clear which those are.
        case t.Distributed(_, law) if any(_hides_a_symbol(each) for each in t.walk(law)):
            yield "a law with a conditional mean or a bound random symbol in its parameters"
        case t.Claim():
            stated = (each.law for each in t.walk(*node.hypotheses) if isinstance(each, t.Distributed))
            if any(isinstance(each, t.Expectation) for each in t.walk(*stated)):
                yield "an assumed law with a mean in its parameters"
            yield from _out_of_place(node)


def _out_of_place(claim: t.Claim) -> Iterator[str]:
    """A proof reads more into some statements of chance than they say. They stand only where that does no harm."""
    # A mean of no named law is taken to converge, so nothing may turn on whether it does.
    if any(isinstance(each, t.Converges) for node in t.walk(claim) for each in t.walk(*_tested(node))):
        yield "a condition on whether a mean or an integral converges"
    # Each rules out some outcomes of probability 0. One such set for each real number could be all the outcomes.
    goal = claim.goal
    while isinstance(goal, t.ForAll):  # its symbol is as good as free
        goal = goal.body
    assumed = (each for prop in claim.hypotheses for each in _supposed_for_each_real(prop, True))
    if _supposed_for_each_real(goal, False) or not all(isinstance(each, t.Surely) for each in assumed):
        yield "a law, independence or an almost sure statement that is supposed for every real number"


def _tested(node: t.Node) -> tuple[t.Node, ...]:
    """The parts of it that may be false while it holds."""
    match node:
        case t.Not() | t.Or() | t.Iff():
            return node.children
        case t.Implies(premise, _):
            return (premise,)
        case t.Cases(branches):
            return tuple(guard for guard, _ in branches)
    return ()


@lru_cache(maxsize=1024)
def _supposed_for_each_real(
    prop: t.Prop, is_supposed: bool, moving: frozenset[t.Sym] = frozenset()
) -> frozenset[t.Prop]:
    """The statements about all outcomes that a proof may come to assume at uncountably many values of a symbol."""
    parts: list[tuple[t.Prop, bool]] = []
    match prop:
        case t.And(each) | t.Or(each):
            parts = [(part, is_supposed) for part in each]
        case t.Not(operand):
            parts = [(operand, not is_supposed)]
        case t.Implies(premise, conclusion):
            parts = [(premise, not is_supposed), (conclusion, is_supposed)]
        case t.Iff(left, right):
            parts = [(side, way) for side in (left, right) for way in (False, True)]
        case t.ForAll(_, body) | t.Every(_, _, _, body) | t.Surely(body):
            parts = [(body, is_supposed)]
    own = [prop] * (is_supposed and isinstance(prop, AboutAllOutcomes) and not moving.isdisjoint(prop.free))
    # One value is enough to deny a "for all", unless that value may vary with the outcome or with an outer symbol.
    if isinstance(prop, t.ForAll) and prop.symbol.kind == "real" and (is_supposed or prop.is_random or moving):
        moving |= {prop.symbol}
    return frozenset(own).union(*[_supposed_for_each_real(part, way, moving) for part, way in parts])


def _sizes(node: t.Node) -> tuple[t.Node, ...]:
    if node.is_variable:
        return () if isinstance(node, t.Joint) else node.children
    return tuple(dim for dim in node.shape if isinstance(dim, t.Term)) if isinstance(node, t.Term) else ()


def _hides_a_symbol(node: t.Node) -> bool:
    if isinstance(node, t.Expectation):
        return node.is_random
    return node.binder is not None and any(each.is_random for each in nodes_in(getattr(node, node.binder)))
