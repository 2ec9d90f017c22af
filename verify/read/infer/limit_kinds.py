"""An undeclared letter such as n or t counts to ∞ in whole steps, unless the text says that it is real."""

from __future__ import annotations

import re
from dataclasses import replace

from verify import terms as t
from verify.claims.obligation import Obligation
from verify.read.context.scope import Scope
from verify.read.elaborate.variation import rewritten
from verify.read.infer.facts import Memory, Typed
from verify.read.syntax.names import Key

REAL = re.compile(r"\b(?:reals?|continuous)\b")
TIMES = ("s", "t")  # as often real as whole


def with_real_limits(found: Obligation, scope: Scope, memory: Memory) -> Obligation:
    """A limit over the reals is one over the whole numbers too. That reading stays as a rival."""
    if found.claim is None or found.settled:
        return found

    def is_real(n: t.Sym, body: t.Term) -> bool:
        is_free = n.kind == "natural" and scope.entry(Key(n.name)) is None
        return is_free and body.is_scalar and _may_oscillate(n, body) and _may_be_real(n.name, memory)

    def widened(node: t.Node) -> t.Node | None:
        match node:
            case t.Tends(n, body, other) if is_real(n, body):
                return t.Rel(_over_the_reals(n, body), "=", other)
            case t.Limit(n, None, "below", body) if is_real(n, body):
                return _over_the_reals(n, rewritten(body, widened))
        return None

    if (goal := rewritten(found.claim.goal, widened)) is found.claim.goal:
        return found
    rivals = (*found.rivals, ("the limit is taken over the whole numbers", found.claim))
    return replace(found, claim=found.claim.replace(goal=goal), rivals=rivals)


def _over_the_reals(n: t.Sym, body: t.Term) -> t.Term:
    x = n.replace(kind="real")
    return t.Limit(x, None, "below", t.substitute(body, {n: x}))


def _may_be_real(letter: str, memory: Memory) -> bool:
    said = [fact for symbol, facts in memory.about.items() if symbol.key == Key(letter) for fact in facts]
    typed = [each for each in said if isinstance(each, Typed)]
    if typed:
        return not max(typed, key=lambda each: each.number).whole
    return letter in TIMES or any(REAL.search(each.place.sentence.text) for each in said)


def _may_oscillate(n: t.Sym, body: t.Term) -> bool:
    """Otherwise both limits are the same, or only the one over whole numbers has a meaning."""
    if n not in body.free:
        return False
    parts = [each for each in t.walk(_written_out(body)) if n in each.free]
    counts = any(isinstance(each, t.At | t.Entry | t.Fold) for each in parts)
    return not counts and any(
        isinstance(each, t.Apply | t.Cases) or (isinstance(each, t.Func) and each.name in ("sin", "cos"))
        for each in parts
    )


def _written_out(u: t.Term) -> t.Term:
    def opened(node: t.Node) -> t.Term | None:
        if isinstance(node, t.Apply) and isinstance(node.function, t.Definition):
            return _written_out(node.function.expand(*node.args))
        return None

    return rewritten(u, opened)
