"""A goal may be true whatever its long terms are. Then it is proved for variables, and the terms are put back."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from verify.kernel.algebra.signs import NONNEGATIVE, POSITIVE, Signs
from verify.kernel.evidence import Instance, Known, Proof
from verify.kernel.proof.rules import Goal
from verify.search.prove.occurrences import relations
from verify.search.prove.search import Search
from verify.terms import (
    Apply,
    Claim,
    Definition,
    Fold,
    Grad,
    Hess,
    Node,
    Relation,
    Sym,
    Term,
    for_all,
    fresh,
    given,
    rel,
    walk,
)

MOST_TERMS = 6
BOUNDS: dict[Signs, Relation] = {POSITIVE: ">", NONNEGATIVE: ">="}


def for_any_values(search: Search, goal: Goal) -> Proof | None:
    context = goal.context
    related = [each for each in relations(context) if any(_long_terms(each))]
    uses = Counter(term for each in (goal.prop, *related) for term in _long_terms(each))
    if not uses or len(uses) > MOST_TERMS or min(uses.values()) < 2:
        return None
    names: dict[Node, Sym] = {}
    for term in uses:
        names[term] = fresh(Sym("a", term.shape), goal.prop, *context.hypotheses, *names.values())
    bounds = [rel(term, op, 0) for term in uses if term.is_scalar and (op := BOUNDS.get(context.sign(term)))]

    def renamed(node: Node) -> Node:
        return names[node] if node in names else node if node.binder else node.map(renamed)

    *premises, conclusion = (each.map(renamed) for each in (*bounds, *related, goal.prop))
    if search.refute(Claim((*context.hypotheses, *premises), conclusion)):
        return None
    general = for_all(tuple(names.values()), given(*premises, conclusion))
    trail = replace(search.without(for_any_values), effort=1).have(goal, general)
    return search.finish_evidently(search.use(trail, Instance(Known(general), tuple(uses))))


def _long_terms(node: Node) -> Iterator[Term]:
    """The outermost sums and products, and the values and derivatives of functions that are defined by one."""
    match node:
        case Fold():
            yield node
        case Apply(Definition() as f) | Grad(Definition() as f) | Hess(Definition() as f):
            if any(isinstance(each, Fold) for each in walk(f)):
                yield node
        case _ if node.binder is None:
            for part in node.children:
                yield from _long_terms(part)
