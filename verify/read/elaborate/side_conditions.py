"""A condition beside a formula, on a variable that the formula binds. It may say over what that variable runs."""

from __future__ import annotations

from collections.abc import Sequence

from verify.read import vocabulary as v
from verify.read.context.lines import WHOLE_SPACE
from verify.read.elaborate.bound_variables import stem_of
from verify.read.elaborate.cursor import Notes
from verify.read.syntax.clauses import Clause
from verify.read.syntax.links import Link
from verify.read.syntax.spelling import is_letter
from verify.read.tex.tokens import Tokens, cut, split, texts
from verify.terms import Fold, Prop, Rel, walk

ITS_RANGE = "the range of a bound variable may be limited from outside; write it below the operator"


def note_side_conditions(notes: Notes, link: Link, goal: Prop, premises: Sequence[Prop]) -> None:
    """As in min_x u = m s.t. x ≥ 1, and Σ_j a_j (j ≠ i). A premise would say nothing of the bound variable."""
    if not (beside := [*link.conditions, *(Clause("condition", each) for each in link.premises)]):
        return
    free = {each.name for each in goal.free}
    folds = [each for each in walk(goal) if isinstance(each, Fold) and each.index.name not in free]
    limited = {x for x in notes.optimized for each in beside if _constrains(each, x)}
    for fold in folds:
        name = fold.index.name
        is_other_range = name in notes.unranged and not _repeats_its_range(fold, premises)
        if any(_picks(each.tokens, name, by_a_range=is_other_range) for each in link.conditions):
            limited.add(name)
    notes.guesses += [ITS_RANGE] * bool(limited)


def _constrains(clause: Clause, letter: str) -> bool:
    """Neither `x ∈ ℝⁿ` nor `where f(x) = x²` does."""
    sides, signs = cut(clause.tokens, v.RELATIONS)
    has_it = [any(is_letter(token) and stem_of(token.text) == letter for token in side) for side in sides]
    if texts(signs) == [r"\in"] and len(sides[0]) == 1 and WHOLE_SPACE.fullmatch("".join(texts(sides[1]))):
        return False
    defines = clause.lead in ("where", "with") and texts(signs) == ["="] and texts(sides[0][1:2]) == ["("]
    return bool(signs) and any(has_it) and not (defines and all(has_it))


def _picks(condition: Tokens, index: str, *, by_a_range: bool) -> bool:
    """Whether the index stands alone on a side: of any relation, or else of ≠ or of i < j."""
    sides, signs = cut(condition, v.RELATIONS)
    if not signs or [index] not in [texts(part) for side in sides for part in split(side, ",")]:
        return False
    is_of_two = all(len(side) == 1 and side[0].text in tuple("ijkl") for side in sides)
    return by_a_range or is_of_two or r"\ne" in texts(signs)


def _repeats_its_range(fold: Fold, premises: Sequence[Prop]) -> bool:
    own = [(x, each) for each in premises for x in each.free if x.name == fold.index.name]
    ordered = [(x, each) for x, each in own if isinstance(each, Rel) and each.op in ("<=", ">=")]
    bounds = [(u.left, u.right, x) if u.op == "<=" else (u.right, u.left, x) for x, u in ordered]
    return all((low, high) in ((fold.first, x), (x, fold.last)) for low, high, x in bounds) and len(bounds) > 1
