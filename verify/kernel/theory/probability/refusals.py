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


def _sizes(node: t.Node) -> tuple[t.Node, ...]:
    if node.is_variable:
        return () if isinstance(node, t.Joint) else node.children
    return tuple(dim for dim in node.shape if isinstance(dim, t.Term)) if isinstance(node, t.Term) else ()


def _hides_a_symbol(node: t.Node) -> bool:
    if isinstance(node, t.Expectation):
        return node.is_random
    return node.binder is not None and any(each.is_random for each in nodes_in(getattr(node, node.binder)))
