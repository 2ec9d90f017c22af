"""The order in which tactics are tried, cheapest and surest first."""

from contextlib import suppress

from verify.kernel.evidence import Proof, Rejected
from verify.kernel.proof.rules import Goal
from verify.search.budget import spend
from verify.search.prove import constants
from verify.search.prove.linear import candidates as pools
from verify.search.prove.search import Search, Tactic
from verify.search.prove.tactics import (
    calculus,
    cases,
    convergence,
    densities,
    generalising,
    indices,
    induction,
    integrals,
    logic,
    matrices,
    means,
    membership,
    rewriting,
    series,
    squares,
    stochastic,
    summation,
    sums,
    taylor,
)
from verify.search.prove.tactics.preparation import prepared
from verify.terms import FALSE, Rel, ShapeError

# Each with the effort that it needs.
FOR_RELATIONS: list[tuple[int, Tactic]] = [
    (0, constants.by_computing),
    (0, cases.as_written),
    (0, matrices.by_blocks),
    (0, matrices.by_words),
    (0, matrices.by_quadratic_forms),
    (0, stochastic.along_a_run),
    (0, pools.from_hypotheses),
    (0, indices.by_shifting),
    (0, indices.by_leaving_out),
    (0, pools.from_families),
    (0, logic.in_an_impossible_case),
    (0, densities.by_logarithms_of_premises),
    (0, means.by_log_sum),
    (0, means.by_masses),
    (0, densities.by_written_logarithms),
    (0, densities.by_summands),
    (0, densities.by_densities_of_laws),
    (1, series.by_naming_limits),
    (1, summation.by_binomial_theorem),
    (1, integrals.by_primitives),
    (1, densities.by_same_integrands),
    (1, taylor.by_integral_remainder),
    (1, means.by_facts_of_means),
    (1, means.by_tangents),
    (1, integrals.by_integrands),
    (0, cases.over_finite_sets),
    (0, rewriting.for_all_terms),
    (0, cases.between_rates),
    (1, generalising.for_any_values),
    (0, pools.from_classes),
    (0, sums.by_equal_terms),
    (0, sums.term_by_term),
    (0, rewriting.by_logarithms),
    (1, squares.by_squares),
    (1, induction.by_plain_induction),
    (1, pools.from_classics),
    (1, rewriting.by_squaring),
    (0, cases.at_kinks),
    (1, induction.by_potential),
    (1, rewriting.by_factors),
    (1, rewriting.by_cancelling),
    (1, pools.from_guesses),
    (1, induction.by_induction),
    (1, rewriting.by_exponentials),
    (1, calculus.by_derivative),
    (1, taylor.by_remainder),
    (2, rewriting.from_both_sides),
    (2, cases.at_edges),
]
FOR_CONTRADICTIONS: list[tuple[int, Tactic]] = [
    (0, pools.from_hypotheses),
    (0, logic.in_an_impossible_case),
    (0, cases.over_finite_sets),
    (0, pools.from_classes),
    (1, generalising.for_any_values),
    (1, logic.against_a_denial),
    (1, pools.from_classics),
    (1, pools.from_guesses),
    (1, cases.at_kinks),
]
FOR_OTHERS: list[tuple[int, Tactic]] = [
    (0, constants.by_computing),
    (0, matrices.by_blocks),
    (1, series.by_another_limit),
    (1, series.by_naming_limits),
    (1, taylor.by_remainder),
    (0, logic.by_form),
    (0, series.by_expansion),
    (1, summation.by_pattern),
    (1, series.by_damping),
    (1, convergence.by_squeezing),
]
FOR_OTHERS += [(0, membership.by_steps), (0, membership.by_invariance)]


def attack(search: Search, goal: Goal) -> Proof | None:
    match goal.prop:
        case Rel(left, op, _) if left.is_scalar and op != "!=":
            tactics = FOR_RELATIONS
        case _ if goal.prop is FALSE:
            tactics = FOR_CONTRADICTIONS
        case _:
            return _first(search, goal, FOR_OTHERS)
    with suppress(Rejected, ShapeError):
        if search.preparing and (trail := prepared(search, goal)).steps:
            return search.finish(trail, lambda left: search.apply(left, "evident") or _first(search, left, tactics))
    return _first(search, goal, tactics)


def _first(search: Search, goal: Goal, tactics: list[tuple[int, Tactic]]) -> Proof | None:
    for effort, tactic in tactics:
        if tactic is pools.from_classes and search.is_hopeless(goal):
            return None
        if effort <= search.effort and tactic not in search.barred:
            spend(10)
            with suppress(Rejected, ShapeError):
                if (proof := tactic(search, goal)) is not None:
                    return proof
    return None
