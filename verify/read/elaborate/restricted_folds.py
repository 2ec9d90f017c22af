"""Sums and products over part of a range: over a set, over the pairs i < j, or where a condition holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from verify import terms as t
from verify.read.elaborate import finite_sets, folds
from verify.read.elaborate.cursor import Cursor
from verify.read.elaborate.dependence import tied_to
from verify.read.elaborate.environments import read_guard
from verify.read.errors import Unreadable
from verify.read.syntax.names import Key, Name
from verify.read.syntax.parser import parse
from verify.read.syntax.ranges import WrittenPair, named_set, without_guards, written_pair
from verify.read.syntax.tree import Script, Tree
from verify.read.tex.tokens import Token, Tokens, texts

OPS: dict[str, Literal["sum", "prod"]] = {r"\sum": "sum", r"\prod": "prod"}
BOTH = "a sum may run over both of its indices; give each its limits"


def fold(p: Cursor, operator: Token, scripts: tuple[Script, ...]) -> t.Term:
    below, above = (next((s.body for s in scripts if s.mark.text == mark), None) for mark in "_^")
    if below is None or operator.text not in OPS:
        return folds.fold(p, operator, scripts)
    written, guards = without_guards(below.tokens)
    member = named_set(written) if above is None else None
    if member and not guards and not finite_sets.is_index(p, member[0]):
        x = finite_sets.point(p, member[0])
        body = folds.fold_body(p, operator, {x})
        held = tied_to(x, [each.prop for _, each in p.scope.hypotheses(x.free, lambda *_: False)]) & body.free
        for name in sorted(each.name for each in held):
            p.notes.guesses.append(f"{name} would be held fixed, though it depends on {x.name}; give it by `define`")
        return finite_sets.over_points(p, OPS[operator.text], member[1], x, body)
    if member or guards:
        span = folds.Range([member[0]]) if member else folds.index_range(p, written, above)
        if span is None or len(span.letters) != 1 or span.excluded is not None:
            raise Unreadable(f"cannot read the range of {operator.text}", operator)
        return _guarded(p, operator, span, guards, member[1] if member else None)
    if above is None and (pair := written_pair(written)) and _runs_over_both(p, pair):
        return _ordered_pairs(p, operator, pair)
    return folds.fold(p, operator, scripts)


@contextmanager
def _bound(p: Cursor, letters: Sequence[Token]) -> Iterator[dict[t.Sym, t.Sym]]:
    """Gives the index for each symbol that stands for one: an abbreviation that mentions the declared t follows it."""
    outer, indices = p.bound, dict[t.Sym, t.Sym]()
    for letter in letters:
        index, old = t.Sym(letter.text, kind="integer"), p.find(Key(letter.text))
        if isinstance(old, t.Sym) and old.kind == "real":
            raise Unreadable(f"{letter.text} is an index here, and a real number elsewhere", letter)
        indices |= {index: index} | ({old: index} if isinstance(old, t.Sym) and old.kind == "natural" else {})
        p.bound = p.binding(Name([letter]), index)
    try:
        yield indices
    finally:
        p.bound = outer


def _guarded(p: Cursor, operator: Token, span: folds.Range, guards: list[Tokens], within: Tree | None) -> t.Term:
    known = set(p.notes.free_indices.values())
    with _bound(p, span.letters) as indices:
        index = next(iter(indices))
        conditions = [t.substitute(read_guard(p, parse(each, operator)), indices) for each in guards]
        body = t.substitute(folds.fold_body(p, operator, {*indices}), indices)
        if within is not None:
            member, first, last = finite_sets.over_indices(p, within, index, body)
    if any(index not in each.free for each in conditions):
        raise Unreadable(f"cannot read the range of {operator.text}", operator)
    new = set(p.notes.free_indices.values()) - known
    p.notes.guesses += [BOTH for other in t.variables(*conditions) if other in new and other.name > index.name]
    if within is None:
        first, last = folds.fold_limits(span, index, t.Cases(((t.And(tuple(conditions)), body),)), operator)
    else:
        conditions.insert(0, member)
    op = OPS[operator.text]
    neutral = t.zero(body.shape) if op == "sum" else t.ONE
    match conditions:
        case [t.Rel(left, "!=", right) as apart] if left is index:  # as Σ_{j ≠ i} is written
            return t.Fold(op, index, first, last, t.Cases(((apart, body), (t.Rel(left, "=", right), neutral))))
    if op == "sum" and (
        not guards or _is_polynomial(body)
    ):  # as a weight, the condition stays out of the algebra's way
        return t.Fold(op, index, first, last, finite_sets.indicator(t.all_of(*conditions)) * body)
    return t.Fold(op, index, first, last, t.Cases(((t.all_of(*conditions), body), (t.TRUE, neutral))))


def _is_polynomial(body: t.Term) -> bool:
    """Then no condition is there to give it a value."""
    match body:
        case t.At(t.Family(), index):
            return isinstance(index, t.Sym)
        case t.Pow(base, t.Num(power)):
            return power >= 0 and power.denominator == 1 and _is_polynomial(base)
        case t.Add() | t.Mul() | t.Neg() | t.Transpose() | t.Norm():
            return all(isinstance(each, t.Term) and _is_polynomial(each) for each in body.children)
    return isinstance(body, t.Num | t.Sym)


def _runs_over_both(p: Cursor, pair: WrittenPair) -> bool:
    """In Σ_{i<j} it does unless j has a value already, or the summand lacks one of them."""
    letters = pair.lower.text, pair.upper.text
    head = texts(p.notes.claimed.head) if p.notes.claimed else []
    ahead = texts(p.written(p.place))
    is_fixed = not OPS.keys() & set(head) and not set(letters).isdisjoint(head)
    return bool(pair.ends) or (not is_fixed and all(each in ahead and p.find(Key(each)) is None for each in letters))


def _ordered_pairs(p: Cursor, operator: Token, pair: WrittenPair) -> t.Term:
    span = folds.index_range(p, pair.ends) if pair.ends else folds.Range([])
    if span is None:
        raise Unreadable(f"cannot read the range of {operator.text}", operator)
    with _bound(p, [pair.lower, pair.upper]) as indices:
        body = t.substitute(folds.fold_body(p, operator, {*indices}), indices)
    i, j = dict.fromkeys(indices.values())
    (first, last), other = (folds.fold_limits(span, index, body, operator) for index in (i, j))
    if (first, last) != other:
        raise Unreadable(BOTH, operator)
    p.notes.ordered_pairs |= set() if pair.ends else {i.name, j.name}
    op = OPS[operator.text]
    return t.Fold(op, j, first, last, t.Fold(op, i, first, j - 1 if pair.is_strict else j, body))
