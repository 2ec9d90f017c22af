"""Each proved claim with a sign, a constant, an exponent or a relation changed, or a hypothesis dropped."""

import pkgutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from itertools import count

import theorems
from verify import Theorem
from verify import terms as t
from verify.claims.obligation import Obligation

RELATIONS = {
    "=": ["<", ">=", "!="],
    "!=": ["=", ">"],
    "<": [">", "<=", "="],
    "<=": [">=", "<", "="],
    ">": ["<", ">=", "="],
    ">=": ["<=", ">", "="],
}


def proved_claims() -> list[Obligation]:
    modules = [import_module(f"theorems.{each.name}") for each in pkgutil.iter_modules(theorems.__path__)]
    stated = [each for module in modules for each in vars(module).values() if isinstance(each, Theorem)]
    found = {each.id: each for theorem in stated for each in theorem.obligations}
    return [each for each in found.values() if not (each.settled or each.erratum or each.least)]


def kind(claim: t.Claim) -> str:
    if any(isinstance(each, t.Recurrence) for each in claim.hypotheses):
        return "rate"
    if any(
        isinstance(each, t.Grad | t.Hess) and isinstance(each.function, t.Definition) for each in t.walk(claim.goal)
    ):
        return "derivative"
    return "identity" if isinstance(claim.goal, t.Rel) and claim.goal.op == "=" else "inequality"


def mutants(original: Obligation) -> list[Obligation]:
    claim = original.claim
    changed = [claim.replace(goal=goal) for goal in _changed(claim.goal)]
    for k in range(len(claim.hypotheses)):
        changed.append(claim.replace(hypotheses=claim.hypotheses[:k] + claim.hypotheses[k + 1 :]))
    distinct = [each for each in dict.fromkeys(changed) if each is not claim]
    return [replace(original, id=f"{original.id}#{k}", claim=each) for k, each in enumerate(distinct)]


def _changed(node: t.Node) -> Iterator[t.Node]:
    """With one change at one place. Definitions, indices and ranges are left as they are."""
    yield from _changed_here(node)
    if isinstance(node, t.At | t.Sym | t.Definition | t.Function | t.Fill):
        return
    parts: list[t.Node] = []
    node.map(lambda part: parts.append(part) or part)
    for place, part in enumerate(parts):
        if isinstance(node, t.Fold | t.Every) and part is not node.body:
            continue
        for new in _changed(part):
            places = count()
            with suppress(t.ShapeError):
                yield node.map(lambda old, new=new, place=place, places=places: new if next(places) == place else old)


def _changed_here(node: t.Node) -> Iterator[t.Node]:
    match node:
        case t.Rel(left, op, right):
            yield from (node.replace(op=new) for new in RELATIONS[op] if left.is_scalar or new in ("=", "!="))
            yield from (node.replace(right=c * right) for c in (-1, 2, t.term(999) / 1000) if right is not t.ZERO)
            yield from (node.replace(left=c * left) for c in (-1, 2))
        case t.Num(value):
            yield from (t.term(new) for new in (value + 1, value - 1, 2 * value, -value) if new != value)
        case t.Neg(operand):
            yield operand
        case t.Add(terms):
            for k, each in enumerate(terms):
                news = [2 * each] if isinstance(each, t.Neg) else [-each, 2 * each]
                yield from (t.Add((*terms[:k], new, *terms[k + 1 :])) for new in news)
        case t.Div(top, bottom):
            yield from (top / (2 * bottom), top / bottom**2)
