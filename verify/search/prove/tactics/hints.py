"""What the author showed on the way: lemmas and steps become hypotheses, once they are proved to apply."""

from dataclasses import replace
from itertools import permutations

from verify.claims.obligation import Hints, LemmaUse
from verify.kernel.evidence import Lemma, Proof
from verify.kernel.proof.rules import Goal
from verify.kernel.proof.sources import premises_and_conclusion, statement_of
from verify.search.prove.search import Search, Trail
from verify.terms import (
    And,
    ForAll,
    Implies,
    Inverse,
    Node,
    Recurrence,
    Rel,
    Surely,
    Sym,
    conjuncts,
    for_all,
    given,
    substitute,
    surely,
    variables,
)


def with_hints(search: Search, goal: Goal, hints: Hints) -> Proof | None:
    # A formula for an inverse is also the way to show that there is one.
    equations = [each for each in conjuncts(goal.prop) if isinstance(each, Rel) and each.op == "="]
    inverses = [v for each in equations for u, v in permutations((each.left, each.right)) if isinstance(u, Inverse)]
    search, trail = replace(search, points=(*hints.points, *inverses)), Trail(goal)
    for k, use in enumerate(hints.lemmas):
        if _waits(use, trail.goal, search):
            later = replace(hints, lemmas=hints.lemmas[k:])
            return search.finish(trail, lambda left: _by_parts(search, left, later))  # noqa: B023
        trail = _with_lemma(search, trail, use) or trail
    for step in hints.steps:
        trail = search.have(trail, step) or trail
    return search.finish(trail)


def _waits(use: LemmaUse, goal: Goal, search: Search) -> bool:
    """A recurrence whose steps are not evidently defined is a premise of the goal, and the lemma may need it."""
    needed = premises_and_conclusion(statement_of(Lemma(use.lemma.id, use.bindings), search.lemmas))[0]
    premises = [each.premise for each in conjuncts(goal.prop) if isinstance(each, Implies)]
    return any(isinstance(each, Recurrence) and each in needed for each in premises)


def _by_parts(search: Search, goal: Goal, hints: Hints) -> Proof | None:
    def part(left: Goal) -> Proof | None:
        if isinstance(left.prop, Implies):
            return _by_parts(search, left, hints)
        return search.prove(left) if isinstance(goal.prop, And) else with_hints(search, left, hints)

    return search.apply(goal, "split", by=part)


def _with_lemma(search: Search, trail: Trail, use: LemmaUse) -> Trail | None:
    """A lemma is taken for all values of the variables that the claim does not fix, and for every t."""
    lemma, bindings = use.lemma.claim, use.bindings
    assert lemma is not None
    statement = statement_of(Lemma(use.lemma.id, bindings), search.lemmas)
    fixed = set(variables(trail.goal.prop, *trail.context.hypotheses, *[new for _, new in bindings]))
    symbols = [each for each in variables(statement) if isinstance(each, Sym)]
    general = [each for each in symbols if each.kind == "natural" or (each.kind == "real" and each not in fixed)]
    if not general:
        return search.use(trail, Lemma(use.lemma.id, bindings))
    premises, conclusion = premises_and_conclusion(statement)
    longer: Trail | None = trail
    for premise in premises:
        if premise.free.isdisjoint(general) and longer is not None and not longer.context.evident(premise):
            longer = search.have(longer, premise)

    def from_lemma(left: Goal, names: dict[Node, Node], pending: list[Sym]) -> Proof | None:
        if pending and isinstance(left.prop, ForAll):
            named = names | {pending[0]: left.context.enter(left.prop)[1]}
            return search.apply(left, "split", by=lambda inside: from_lemma(inside, named, pending[1:]))
        if isinstance(left.prop, Implies):
            return search.apply(left, "split", by=lambda inside: from_lemma(inside, names, []))
        if isinstance(left.prop, Surely) and pending:
            return search.apply(left, "split", by=lambda inside: from_lemma(inside, names, pending))
        renamed = {old: new for old, new in names.items() if old in lemma.free} | {
            old: substitute(new, names) for old, new in bindings
        }
        return search.finish(search.use(left, Lemma(use.lemma.id, tuple(renamed.items()))))

    own = [each for each in premises if not each.free.isdisjoint(general)]
    whole = for_all(tuple(general), given(*own, conclusion))
    # What is said of one outcome holds at all of them, unless the claim has assumed something of this one.
    found = (search.have(longer, each, lambda left: from_lemma(left, {}, general)) for each in (surely(whole), whole))
    return next(found) or (next(found) if whole.is_random else None)
