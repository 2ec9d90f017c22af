"""A stochastic method: its step in the mean or given the iterate, and its rate by induction on the means."""

from dataclasses import replace

from verify import terms as t
from verify.kernel.evidence import Proof
from verify.kernel.proof.rules import Goal
from verify.search.prove.averaged import is_a_random_run
from verify.search.prove.linear.candidates import from_families, from_means, from_stated_means
from verify.search.prove.search import Search
from verify.search.prove.tactics.induction import by_plain_induction, by_potential
from verify.search.prove.tactics.means import by_facts_of_means, by_tangents
from verify.search.prove.tactics.sums import term_by_term


def along_a_run(search: Search, goal: Goal) -> Proof | None:
    is_smooth = any(isinstance(each, t.Has) and each.property == "smooth" for each in goal.context.hypotheses)
    means = [u for u in t.walk(goal.prop) if isinstance(u, t.Expectation)]
    if not (means and (is_smooth or is_a_random_run(goal.context))):
        return None
    # These would take the goal apart by entries or by outcomes, at great cost and to no end.
    search = replace(search.without(term_by_term, by_tangents, by_facts_of_means), effort=0)
    inductions = [by_plain_induction, by_potential] if _is_a_rate(goal.prop) else []
    if any(each.free - goal.prop.free for each in means):  # a sum over the steps seldom carries an induction itself
        inductions.reverse()
    tactics = [
        each for each in (from_stated_means, from_families, from_means, *inductions) if each not in search.barred
    ]
    return next(filter(None, (tactic(search, goal) for tactic in tactics)), None)


def _is_a_rate(node: t.Node) -> bool:
    """Whether it depends on the number of steps other than through the members of a run."""
    if isinstance(node, t.Sym):
        return node.kind == "natural"
    return not isinstance(node, t.At | t.Expectation) and any(map(_is_a_rate, node.children))
