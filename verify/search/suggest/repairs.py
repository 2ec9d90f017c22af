""" "Did you mean": the plainest edit of a false claim that the kernel proves."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

from verify import terms as t
from verify.claims.result import Edit, EditKind
from verify.kernel.evidence import Proof, Rejected, Witness
from verify.search.budget import spend, within
from verify.search.checks import checked_instance, checked_witness
from verify.search.prove import find_proof
from verify.search.stress import find_instance, find_witness
from verify.search.suggest.emptiness import is_empty
from verify.search.suggest.places import Side, negated, parts, scaled, summands, unsigned
from verify.search.suggest.screen import Screen, screen_for
from verify.search.suggest.slips import Names, changes, lost_terms
from verify.terms.printing.text import text

MOST_PARTS = 150
SHORT_SUM, LONGEST_QUOTE = 20, 60  # characters; of a longer sum, a note quotes only the term that changes
IN_A_MODEL = 5_000  # steps: the kernel first works out each expectation and integral of the claim
SIDES: tuple[Literal["right", "left"], ...] = ("right", "left")  # a slip is likelier in what was written last
SIMILAR = {"<": ("<=", ">"), ">": (">=", "<"), "<=": (">=",), ">=": ("<=",), "!=": ("=",), "=": ("<=", ">=")}
LOST_TERM, BOUND_FOR_EQUATION = 5, 20  # their ranks
Edited: TypeAlias = tuple[Edit, t.Prop]


@dataclass(frozen=True)
class Suggestion:
    claim: t.Claim
    note: str
    proof: Proof
    edit: Edit


def suggestion(
    claim: t.Claim,
    witness: Witness,
    for_a_proof: float,
    kinds: Collection[EditKind] | None = None,
    claim_of: Callable[[t.Prop], t.Claim] | None = None,
) -> Suggestion | None:
    """`claim_of` says what an edited goal would claim, if that is not the same hypotheses with the new goal."""
    if not isinstance(goal := claim.goal, t.Rel | t.Distributed):
        return None
    screen = screen_for(claim, witness)
    refute = find_witness if witness.model is None else _briefly_refuted
    edits = _of_a_relation(claim, goal, screen, kinds) if isinstance(goal, t.Rel) else _of_a_law(claim, goal, kinds)
    for edit, changed in _screened(edits, screen, goal):
        edited = claim_of(changed) if claim_of else claim.replace(goal=changed)
        if _fails_at(edited, witness) or refute(edited) is not None:
            continue
        proof = within(for_a_proof, partial(find_proof, edited, efforts=range(1, 2), refute=refute))
        if proof and (set(edited.hypotheses) <= set(claim.hypotheses) or _can_be_met(edited, witness)):
            return Suggestion(edited, _note(edit), proof, edit)
    return None


def _can_be_met(edited: t.Claim, witness: Witness) -> bool:
    """It assumes that its sides have a value, and would be proved of a side that never has one."""
    with suppress(Rejected):
        checked_instance(edited, witness)
        return True
    return find_instance(edited) is not None


def _screened(edits: Iterable[Edited], screen: Screen, goal: t.Prop) -> Iterator[Edited]:
    """Those that the screen can't judge are dear, and come last."""
    seen, later = {goal}, []
    for edit, changed in edits:
        if changed in seen:
            continue
        seen.add(changed)
        if screen.fails(changed):
            continue
        if isinstance(goal, t.Rel) and isinstance(changed, t.Rel) and is_empty(goal, changed, edit, screen):
            continue
        if screen.knows(changed):
            yield edit, changed
        else:
            later.append((edit, changed))
    yield from later


def _of_a_relation(claim: t.Claim, goal: t.Rel, screen: Screen, kinds: Collection[EditKind] | None) -> Iterator[Edited]:
    sides = {name: Side(getattr(goal, name)) for name in SIDES}
    ranked = list(_edits(claim, goal))
    if kinds is None or "term" in kinds:
        ranked += _lost_term(goal, screen)
    for _, edit in sorted(ranked, key=lambda each: each[0]):
        if kinds is None or edit.kind in kinds:
            spend(10)
            if (changed := _applied(edit, goal, sides, claim.free)) is not None:
                yield edit, changed


def _of_a_law(claim: t.Claim, goal: t.Distributed, kinds: Collection[EditKind] | None) -> Iterator[Edited]:
    """Of one of its parameters."""
    names, written = Names(claim), goal.law.parameters
    ranked = [
        (change, k, part)
        for k, whole in enumerate(written)
        for part in list(dict.fromkeys(parts(whole)))[:MOST_PARTS]
        for change in changes(part, part is whole, names)
        if (kinds is None or change.kind in kinds) and not change.new.is_random
    ]
    for (_, kind, new), k, part in sorted(ranked, key=lambda each: each[0].rank):
        spend(10)
        with suppress(t.ShapeError):
            parameters = (*written[:k], Side(written[k]).replaced(part, new, None), *written[k + 1 :])
            yield Edit(kind, "right", part, new), goal.replace(law=goal.law.replace(parameters=parameters))


def _briefly_refuted(claim: t.Claim) -> Witness | None:
    """A search through all the models would leave nothing for the proof."""
    return within(2 * IN_A_MODEL, partial(find_witness, claim))


def _fails_at(claim: t.Claim, witness: Witness) -> bool:
    spend(0 if witness.model is None else IN_A_MODEL)
    with suppress(Rejected):
        return checked_witness(claim, witness) is not None
    return False


def _edits(claim: t.Claim, goal: t.Rel) -> Iterator[tuple[int, Edit]]:
    """Each with how far-fetched it is."""
    for k, op in enumerate(SIMILAR[goal.op] if goal.left.is_scalar else ()):
        rank = 0 if goal.op in "<>" and not k else BOUND_FOR_EQUATION if goal.op == "=" else 3
        is_turned = {goal.op[0], op[0]} == {"<", ">"}
        yield rank, Edit("direction" if is_turned else "relation", None, goal, goal.replace(op=op))
    names = Names(claim)
    for handicap, side in enumerate(SIDES):
        whole: t.Term = getattr(goal, side)
        exponents = Counter(each.exponent for each in parts(whole) if isinstance(each, t.Pow))
        for part, times in Counter(list(parts(whole))[:MOST_PARTS]).items():
            for rank, kind, new in changes(part, part is whole, names):
                spend(2)
                if kind == "factor" and part in exponents and times == exponents[part] and new in names.reals:
                    continue  # the 2 of a square is no lost factor
                for occurrence in [None, *range(times)] if times > 1 else [None]:
                    yield 2 * rank + 3 * handicap + (occurrence is not None), Edit(kind, side, part, new, occurrence)


def _lost_term(goal: t.Rel, screen: Screen) -> Iterator[tuple[int, Edit]]:
    for lost in lost_terms(goal) if goal.op == "=" and goal.right is not t.zero(goal.right.shape) else ():
        if lost not in (goal.left, goal.right) and (ratio := screen.ratio(goal.left - goal.right, lost)):
            if any(screen.ratio(each, lost) for each in summands(goal.right)):
                return  # the side has that term already, with another sign or factor
            size = lost if abs(ratio.numerator) == 1 else scaled(abs(ratio.numerator), lost)
            size = size if ratio.denominator == 1 else size / ratio.denominator
            yield LOST_TERM, Edit("term", "right", goal.right, goal.right + (size if ratio > 0 else -size))
            return


def _applied(
    edit: Edit, goal: t.Rel, sides: dict[Literal["right", "left"], Side], known: frozenset[t.Node]
) -> t.Rel | None:
    match edit:
        case Edit(new=t.Rel() as changed):
            return changed
        case Edit(_, "left" | "right" as side, t.Term() as old, t.Term() as new, occurrence):
            with suppress(t.ShapeError):
                changed = goal.replace(**{side: sides[side].replaced(old, new, occurrence)})
                return changed if changed.free <= known else None
    return None


def _note(edit: Edit) -> str:
    old, new, side = edit.old, edit.new, edit.side
    if isinstance(old, t.Rel) and isinstance(new, t.Rel):
        return f"write {new.op} for {old.op}"
    if edit.kind == "term" or len(text(old)) > SHORT_SUM:
        before, after = (Counter(each.terms if isinstance(each, t.Add) else [each]) for each in (old, new))
        match list((before - after).elements()), list((after - before).elements()):
            case [], [added]:
                return f"add {text(added)} on the {side}"
            case [dropped], []:
                return f"drop {text(dropped)} on the {side}"
            case [t.Term() as was], [now] if now is negated(was):
                return f"turn the sign of {text(unsigned(was))} on the {side}"
            case [old], [new]:
                pass
    if isinstance(old, t.Sym | t.At | t.Num) or len(text(old)) <= LONGEST_QUOTE:
        return f"write {text(new)} for {text(old)} on the {side}"
    return f"a small change on the {side}"
