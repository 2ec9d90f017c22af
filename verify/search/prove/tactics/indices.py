"""Moves on indices that let the normal form do the rest: counting from one step earlier, and leaving one term out."""

from verify import terms as t
from verify.kernel.evidence import Fact, Instance, Known, Proof
from verify.kernel.proof.rules import Goal
from verify.search.prove.linear.candidates import from_hypotheses
from verify.search.prove.occurrences import relations, terms_in
from verify.search.prove.search import Search, Trail


def by_shifting(search: Search, goal: Goal) -> Proof | None:
    """Products up to t − 1 and up to t are compared as those up to s and s + 1, whose last factor splits off."""
    context = goal.context
    ends = {u.last: None for u in terms_in(context, goal.prop) if isinstance(u, t.Fold) and u.op == "prod"}
    values = set(map(context.algebra.value, ends))
    for last in ends:
        if isinstance(last, t.Sym) and last.kind == "natural" and context.algebra.value(last - 1) in values:
            s = t.fresh(t.Sym("s", kind="natural"), goal.prop, *context.hypotheses)
            statement = t.given(*(each for each in relations(context) if last in each.free), goal.prop)
            general = t.ForAll(s, t.substitute(statement, {last: s + 1}))
            trail = search.without(by_shifting).have(goal, general)
            return search.finish_evidently(search.use(trail, Instance(Known(general), (last - 1,))))
    return None


def by_leaving_out(search: Search, goal: Goal) -> Proof | None:
    """A sum over j ≠ i is the sum over all j with the weights 1 − δ_ij."""
    trail: Trail | None = Trail(goal)
    pairs = {u: whole for u in terms_in(goal.context, goal.prop) if (whole := _with_weights(u)) is not None}
    for pair in pairs.items():
        trail = search.without(by_leaving_out).use(trail, Fact("same terms", pair))
    finished = lambda left: search.apply(left, "evident") or from_hypotheses(search, left)  # noqa: E731
    return search.finish(trail, finished) if pairs else None


def _with_weights(u: t.Term) -> t.Fold | None:
    match u:
        case t.Fold("sum", j, t.ONE, t.Sym(kind="count") as n, t.Cases(((t.Rel(left, "!=", i), body), _))) if left is j:
            return u.replace(body=(1 - t.Entry(t.Identity((n, n)), i, j)) * body)
    return None
