""" "Did you mean": small edits of a false claim. One is offered only if the kernel proves it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count

from verify import terms as t
from verify.kernel.evidence import Proof, Rejected, Witness
from verify.search.budget import spend, within
from verify.search.checks import checked_witness
from verify.search.prove import find_proof
from verify.search.stress import find_witness
from verify.terms.node import map_nodes, nodes_in
from verify.terms.printing.text import text

Edit = tuple[int, t.Term, t.Term]  # how far-fetched it is, the old part and the new
MOST_PARTS, LONGEST_QUOTE = 150, 60
SIMILAR = {"<": ("<=", ">"), ">": (">=", "<"), "<=": (">=",), ">=": ("<=",), "!=": ("=",), "=": ("<=", ">=")}


@dataclass(frozen=True)
class Suggestion:
    claim: t.Claim
    note: str
    proof: Proof


def suggestion(claim: t.Claim, witness: Witness, for_a_proof: float) -> Suggestion | None:
    notes: dict[t.Prop, str] = {}
    for edit, note in _edited(claim) if isinstance(claim.goal, t.Rel) else ():
        notes.setdefault(edit, note)
    for goal, note in notes.items():
        spend(0)
        edited = claim.replace(goal=goal)
        if _fails_at(edited, witness) or find_witness(edited) is not None:
            continue
        if proof := within(for_a_proof, partial(find_proof, edited, efforts=range(1, 2), refute=find_witness)):
            return Suggestion(edited, note, proof)
    return None


def _fails_at(claim: t.Claim, witness: Witness) -> bool:
    with suppress(Rejected):
        return checked_witness(claim, witness) is not None
    return False


def _edited(claim: t.Claim) -> Iterator[tuple[t.Rel, str]]:
    goal = claim.goal
    assert isinstance(goal, t.Rel)
    names = [
        each for each in t.walk(goal, *claim.hypotheses) if isinstance(each, t.Sym | t.At) and each.free <= claim.free
    ]
    ranked: list[tuple[int, t.Rel, str]] = []
    for rank, op in enumerate(SIMILAR[goal.op] if goal.left.is_scalar else ()):
        weakened = goal.op in "<>" and not rank
        ranked.append((0 if weakened else 9 if goal.op == "=" else 3, goal.replace(op=op), f"write {op} for {goal.op}"))
    for handicap, side in enumerate(("right", "left")):
        whole: t.Term = getattr(goal, side)
        parts = list(_parts(whole))[:MOST_PARTS]
        for rank, old, new in [edit for part in dict.fromkeys(parts) for edit in _edits(part, part is whole, names)]:
            places = [None, *range(parts.count(old))] if parts.count(old) > 1 else [None]
            spend(len(places) * len(parts) // 2)
            for place in places:
                with suppress(t.ShapeError):
                    changed = goal.replace(**{side: _replaced(whole, old, new, place)})
                    if changed.left is not changed.right and changed.free <= claim.free:
                        ranked.append((2 * rank + 3 * handicap + (place is not None), changed, _note(old, new, side)))
    yield from ((changed, note) for _, changed, note in sorted(ranked, key=lambda each: each[0]))


def _note(old: t.Term, new: t.Term, side: str) -> str:
    if isinstance(old, t.Sym | t.At | t.Num) or len(text(old)) <= LONGEST_QUOTE:
        return f"write {text(new)} for {text(old)} on the {side}"
    return f"a small change on the {side}"


def _is_closed(node: t.Node) -> bool:
    """A named function was defined elsewhere, and is not this formula's to change."""
    return isinstance(node, t.Family | t.Function | t.Sym) or (isinstance(node, t.Definition) and bool(node.name))


def _parts(node: t.Node) -> Iterator[t.Term]:
    if isinstance(node, t.Term):
        yield node
    if not _is_closed(node):
        for name, field in zip(node.__match_args__, node.fields, strict=True):
            if name not in (node.binder, "size"):
                yield from (part for child in nodes_in(field) for part in _parts(child))


def _replaced(whole: t.Term, old: t.Term, new: t.Term, place: int | None) -> t.Term:
    """At one occurrence, or at all."""
    seen = count()

    def visit(node: t.Node) -> t.Node:
        if node is old:
            return new if place in (None, next(seen)) else node
        if _is_closed(node):
            return node
        fields = zip(node.__match_args__, node.fields, strict=True)
        return type(node)(
            *[field if name in (node.binder, "size") else map_nodes(visit, field) for name, field in fields]
        )

    changed = visit(whole)
    assert isinstance(changed, t.Term)
    return changed


def _edits(part: t.Term, is_side: bool, names: list[t.Sym | t.At]) -> Iterator[Edit]:
    with suppress(t.ShapeError):
        for rank, new in _variants(part, is_side, names):
            if new is not part:
                yield rank, part, new


def _negated(part: t.Term) -> t.Term:
    return part.operand if isinstance(part, t.Neg) else -part


def _variants(part: t.Term, is_side: bool, names: list[t.Sym | t.At]) -> Iterator[tuple[int, t.Term]]:
    scalars = [each for each in names if each.is_scalar and getattr(each, "kind", "real") in ("real", "count")][:4]
    match part:
        case t.Neg(operand):
            yield 0, operand
        case t.Add(summands):
            for k, each in enumerate(summands):
                for rank, new in ((0, _negated(each)), (2, 2 * each), (2, each / 2)):
                    yield rank, t.Add((*summands[:k], new, *summands[k + 1 :]))
            yield 0, t.Add(tuple(map(_negated, summands)))
            yield from [(3, summands[0] * _negated(summands[1]))] if len(summands) == 2 and part.is_scalar else []
        case t.Sym() | t.At():
            yield from ((1, other) for other in names if other.shape == part.shape)
            yield from [(3, part**2)] if part.is_scalar else [(2, part.T)]
            yield from (
                [(1, part.replace(index=part.index + step)) for step in (1, -1)] if isinstance(part, t.At) else []
            )
        case t.Num(value):
            others = (2 * value, value / 2, value + 1, value - 1)
            yield from ((1 + (each.denominator > value.denominator), t.term(each)) for each in others if each > 0)
            yield from ((2, each) for each in scalars)
        case t.Transpose(operand) | t.Inverse(operand):
            yield 1, operand
        case t.Mul(left, right):
            yield from ((1, kept) for kept, dropped in ((left, right), (right, left)) if dropped.is_scalar)
            yield from [(2, left / right)] if right.is_scalar else [(1, right * left)] * (left.shape == right.shape)
        case t.Div(numerator, denominator):
            yield from ((1, numerator), (2, numerator * denominator), (1, numerator / (2 * denominator)))
            yield from [(2, denominator / numerator)] if numerator.is_scalar else []
        case t.Pow(base, _):
            yield 2, base
        case t.Norm():
            yield 2, part**2
        case t.Func(_, operand):
            yield 1, part.replace(operand=_negated(operand))
    if is_side:
        yield from ((1, _negated(part)), (1, 2 * part), (1, part / 2), (2, part.T))
        yield from ((3, new) for each in scalars for new in (each * part, part / each))
        yield from [(3, 1 - _negated(part)), (3, 1 - part)] if part.is_scalar else []
