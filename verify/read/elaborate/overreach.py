"""Indices that may pass the limits which their author had in mind."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import TypeAlias

from verify.read.context.entries import Defined, Entry, Resolved
from verify.read.elaborate.cursor import Notes
from verify.read.elaborate.indices import index_uses, offset, whole_number
from verify.read.forks import Forks
from verify.terms import (
    Add,
    Apply,
    At,
    Claim,
    Definition,
    Family,
    Fold,
    Neg,
    Node,
    Num,
    Prop,
    Recurrence,
    Rel,
    Sym,
    Term,
    conjuncts,
    rel,
    walk,
)
from verify.terms.printing.text import text

Order: TypeAlias = tuple[Term, Term, int]  # (a, b, k) says that a + k ≤ b
LEAST = {"natural": 0, "count": 1}
NEAR = 3  # an index that is bounded so close after a limit is tied to it
STEPS = 3  # how many bounds are chained


def note_overreach(notes: Notes, claim: Claim, entries: Sequence[Entry], quantified: Collection[Sym]) -> None:
    """A free index may be meant within the limits of a definition. Any other that leaves them has no meaning."""
    meanings = (entry.state.meaning for entry in entries if isinstance(entry.state, Resolved))
    limited = {each.definition.name: each.limits for each in meanings if isinstance(each, Defined) and each.limits}
    known = tuple(order for each in conjuncts(*claim.hypotheses) if isinstance(each, Rel) for order in _orders(each))
    members = [
        (name, index, orders)
        for prop in ((claim.goal, *claim.hypotheses) if limited else ())
        for name, index, orders in _members(prop, known, limited, set())
        if prop is claim.goal or all(getattr(each, "kind", "") == "count" for each in index.free)
    ]
    for body, _ in notes.derivatives if limited else ():  # a derivative may have written the definitions out
        around = [node for node in walk(claim.goal) if isinstance(node, Fold) and node.index in body.free]
        bounds = [order for fold in around for order in ((fold.first, fold.index, 0), (fold.index, fold.last, 0))]
        members += _members(body, (*known, *bounds), limited, set())
    for name, index, orders in members:
        first, last = limited[name]
        if not all(_is_at_most(low, high, 0, orders) for low, high in ((first, index), (index, last)) if low and high):
            free = (each for each in index.free & claim.goal.free if each not in quantified)
            is_free = any(getattr(each, "kind", "") != "count" for each in free)
            reason = f"{name} is used at {text(index)}, which may be outside the range of its definition"
            (notes.doubts if is_free else notes.guesses).append(reason)
    for state in (entry.state for entry in entries):
        if isinstance(state, Resolved) and isinstance(state.meaning, Family) and state.horizon:
            _note_horizon(notes, claim, state.meaning.name, state.horizon, known)
    folds = [node for node in walk(claim.goal) if isinstance(node, Fold) and whole_number(node.last) is not None]
    numbered = [(fold.last, use) for fold in folds for use in index_uses(fold.body) if fold.index in use.index.free]
    numbered += [(use.index, use) for use in index_uses(claim.goal) if isinstance(use.index, Num)]
    for greatest, use in numbered:
        if use.last is not None and use.last.free and not _is_at_most(greatest, use.last, 0, known):
            notes.doubts.append(f"it may be meant only where {text(greatest)} ≤ {text(use.last)}; assume that")


def from_the_start(goal: Prop, hypotheses: Sequence[Prop], forks: Forks) -> list[Prop]:
    """Whoever starts a recurrence at x_1, and names no x_0, may mean no t that reaches x_0."""
    found: list[Prop] = []
    for rule in (each for each in hypotheses if isinstance(each, Recurrence)):
        family = rule.sequence
        earlier = [offset(each.index, rule.index) or 0 for each in _uses(family, rule.body)]
        start = rule.first + min([rule.offset, *earlier])
        numbered = [whole_number(each.index) for each in _uses(family, goal, *hypotheses)]
        if start > family.first and all(each is None or each >= start for each in numbered):
            indices = [each.index for each in _uses(family, goal) if each.index.free and each.index.free <= goal.free]
            if indices and forks.takes(f"{family.name} starts at {start}"):
                found += [rel(index, ">=", start) for index in indices]
    return found


def _uses(family: Family, *roots: Node) -> list[At]:
    return [each for each in walk(*roots) if isinstance(each, At) and each.family is family]


def _note_horizon(notes: Notes, claim: Claim, name: str, last: Term, known: tuple[Order, ...]) -> None:
    """A recurrence is run for ever. That says more than its line only in a claim that knows where the line stops."""
    if last.free and last.free.isdisjoint(claim.free):
        return
    for prop in (claim.goal, *claim.hypotheses):
        for _, index, orders in _members(prop, known, [name], set()):
            if _is_at_most(index, last, 0, orders):
                continue
            reason = f"{name} is used at {text(index)}, which may be past the end of its recurrence"
            is_fixed = index.free <= last.free and bool(index.free) == bool(last.free)
            if is_fixed or (index.free and _is_at_most(index, last, -NEAR, orders)):
                notes.guesses.append(reason)
            elif prop is claim.goal:
                notes.doubts.append(reason)


def _orders(relation: Rel) -> Iterator[Order]:
    if relation.op in ("<", "<=", "="):
        yield relation.left, relation.right, int(relation.op == "<")
    if relation.op in (">", ">=", "="):
        yield relation.right, relation.left, int(relation.op == ">")


def _members(
    node: Node, orders: tuple[Order, ...], names: Collection[str], seen: set[tuple[Node, tuple[Order, ...]]]
) -> Iterator[tuple[str, Term, tuple[Order, ...]]]:
    """Each use of these definitions or sequences, with its index and what is known there."""
    if (node, orders) in seen:
        return
    seen.add((node, orders))
    children: Sequence[Node] = node.children
    if isinstance(node, Fold):
        orders = (*orders, (node.first, node.index, 0), (node.index, node.last, 0))
    elif isinstance(node, At) and node.family.name in names:
        yield node.family.name, node.index, orders
    elif isinstance(node, Apply) and isinstance(node.function, Definition):
        if node.function.name in names:
            yield node.function.name, node.args[0], orders
        children = [node.function.expand(*node.args)]
    for child in children:
        yield from _members(child, orders, names, seen)


def _shifted(value: Term) -> tuple[Term | None, int]:
    """As a term, or nothing, plus a whole number."""
    match value:
        case Add((*left, right)) if left and (more := _shifted(right))[0] is None:
            stem, shift = _shifted(Add(tuple(left)) if left[1:] else left[0])
            return stem, shift + more[1]
        case Neg(inside) if (number := whole_number(inside)) is not None:
            return None, -number
    return (value, 0) if (number := whole_number(value)) is None else (None, number)


def _is_at_most(small: Term, large: Term, gap: int, orders: Sequence[Order], steps: int = STEPS) -> bool:
    """Whether small + gap ≤ large plainly follows."""
    (low, low_shift), (high, high_shift) = _shifted(small), _shifted(large)
    gap += low_shift - high_shift
    if low is high:
        return gap <= 0
    if low is None and isinstance(high, Sym) and high.kind in LEAST and gap <= LEAST[high.kind]:
        return True
    return steps > 0 and any(
        _is_at_most(above, large, gap + high_shift - shift - step, orders, steps - 1)
        for below, above, step in orders
        for stem, shift in [_shifted(below)]
        if stem is low
    )
