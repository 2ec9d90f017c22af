"""A relation between sums, from the same relation between their terms."""

from collections.abc import Iterator

from verify.kernel.algebra.rational import UNIT, Atom, Value, add
from verify.kernel.algebra.signs import NIL, POSITIVE
from verify.kernel.evidence import Fact, Proof
from verify.kernel.proof.combination import margin
from verify.kernel.proof.rules import Goal
from verify.search.prove.linear.candidates import from_hypotheses
from verify.search.prove.matrix_products import halves, monomial_value, only_links, opened
from verify.search.prove.occurrences import target_of
from verify.search.prove.readable_terms import Writer, plus
from verify.search.prove.search import Search
from verify.terms import ONE, ZERO, Apply, Every, Fold, Norm, Rel, Relation, Sym, Transpose, fresh, walk


def term_by_term(search: Search, goal: Goal) -> Proof | None:
    target, wanted = target_of(goal), margin(goal.prop)[1]
    sums = [atom.args for atom in Value(target.top).atoms if atom.kind == "sum"]
    # A matrix product is better left whole.
    sizes = [size for limits, body in sums for k, size in limits if not size.indices and not only_links(body, k)]
    if not any(isinstance(each, Norm | Transpose) for each in walk(goal.prop)):
        sizes += [limits[0][1] for limits, _ in sums if len(limits) == 1]
    op: Relation = "=" if wanted == NIL else ">" if wanted == POSITIVE else ">="
    # A sum in a denominator stays in every term, and opening it again would never end.
    below = [atom for each in target.bottom for atom in each.atoms] + [a for m in target.top for a, n in m if n < 0]
    if any(atom.kind == "sum" for atom in below):
        search = search.without(term_by_term)
    for size in list(dict.fromkeys(sizes))[:3]:
        for each in _statements(goal, target, size, op):
            trail = search.use(goal, Fact("termwise", (each,)))
            if proof := search.finish(
                trail, lambda left: search.apply(left, "evident") or from_hypotheses(search, left)
            ):
                return proof
    return None


def by_equal_terms(search: Search, goal: Goal) -> Proof | None:
    """Two sums or products, compared as they are written."""
    assert isinstance(goal.prop, Rel)
    sides = [goal.context.algebra.leaf(u) if isinstance(u, Apply) else u for u in (goal.prop.left, goal.prop.right)]
    folds = tuple(each for each in sides if isinstance(each, Fold))
    if goal.prop.op != "=" or len(folds) < 2:
        return None
    return search.finish_evidently(search.use(goal, Fact("same terms", folds)))


def _statements(goal: Goal, target: Value, size: Value, op: Relation) -> Iterator[Every]:
    """About the terms of the sums of this length; then with the rest of the goal shared out among them."""
    context = goal.context
    count = Writer(context).scalar(size)
    inside, k = context.enter(Fold("sum", fresh(Sym("i", kind="integer"), count), ONE, count, ZERO), goal.prop)
    writer, bottom = Writer(inside, goal.prop), Value(UNIT.top, target.bottom)
    groups: dict[Atom | None, list[Value]] = {}
    for monomial, c in target.top.items():
        fitting = [a for a, n in monomial if n > 0 and a.kind == "sum" and size in dict(a.args[0]).values()]
        fitting.sort(key=lambda a: all(only_links(a.args[1], index) for index, _ in a.args[0]))
        coefficient = monomial_value(monomial) * monomial_value(((fitting[0], -1),) if fitting else ())
        groups.setdefault(fitting[0] if fitting else None, []).append(coefficient.scaled(c) * bottom)
    rest, parts = add(groups.pop(None, [])), []
    known: set[Value] = set()
    for atom in sorted(groups, key=lambda a: len(a.args[0]) % 2 == 0 if a else 0):
        assert atom is not None
        index, pair = halves(inside, atom, k, known, size)
        known |= set(pair or ()) if pair and pair[0] == pair[1] else set()
        parts.append(writer.factored(add(groups[atom]) * opened(inside, atom, index, k)))
    if rest.top and not context.algebra.table.of(size) & NIL:
        yield Every(k, ONE, count, Rel(plus([*parts, writer.scalar(rest) / count]), op, ZERO))
    yield Every(k, ONE, count, Rel(plus(parts), ">=" if op == ">" and rest.top else op, ZERO))
