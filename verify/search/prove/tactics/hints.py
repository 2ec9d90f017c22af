"""What the author showed on the way: lemmas and steps become hypotheses, once they are proved to apply."""

from dataclasses import replace
from itertools import permutations

from verify.claims.obligation import Hints, LemmaUse
from verify.kernel.evidence import Lemma, Proof
from verify.kernel.proof.rules import Goal
from verify.kernel.proof.sources import premises_and_conclusion, statement_of
from verify.search.prove.search import Search, Trail
from verify.terms import ForAll, Implies, Inverse, Node, Rel, Sym, conjuncts, for_all, given, substitute, variables


def with_hints(search: Search, goal: Goal, hints: Hints) -> Proof | None:
    # A formula for an inverse is also the way to show that there is one.
    equations = [each for each in conjuncts(goal.prop) if isinstance(each, Rel) and each.op == "="]
    inverses = [v for each in equations for u, v in permutations((each.left, each.right)) if isinstance(u, Inverse)]
    search, trail = replace(search, points=(*hints.points, *inverses)), Trail(goal)
    for use in hints.lemmas:
        trail = _with_lemma(search, trail, use) or trail
    for step in hints.steps:
        trail = search.have(trail, step) or trail
    return search.finish(trail)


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
        renamed = {old: new for old, new in names.items() if old in lemma.free} | {
            old: substitute(new, names) for old, new in bindings
        }
        return search.finish(search.use(left, Lemma(use.lemma.id, tuple(renamed.items()))))

    own = [each for each in premises if not each.free.isdisjoint(general)]
    return search.have(
        longer, for_all(tuple(general), given(*own, conclusion)), lambda left: from_lemma(left, {}, general)
    )
