"""Counted work: shares that are kept apart, and results that depend on nothing but the claim and the options."""

import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import verify.search
from verify.claims.options import Options
from verify.kernel.proof.rules import first_goal
from verify.read.document import read_document
from verify.search.budget import Share, count, spend, within
from verify.search.decide import decide
from verify.search.prove import find_proof
from verify.search.prove.linear import combination
from verify.search.prove.linear.known_signs import rows_of
from verify.terms import SCALAR, Claim, Function, Sym, rel

CONTEXT = r"""<!-- verify
let a, b > 0
let f : \mathbb{R}^n \to \mathbb{R} be convex, L-smooth
let x_* minimize f
let t \in \mathbb{N}
define x_{t+1} = x_t - \frac{1}{L} \nabla f(x_t)
-->
"""
TRUE = r"\log(1 + a) \ge \frac{2a}{2 + a}"
MIXED = [
    TRUE,
    r"f(x_{t+1}) \le f(x_t)",
    r"f(x_2) - f(x_*) \le \frac{L}{10} \|x_0 - x_*\|^2",
    r"f(x_2) - f(x_*) \le \frac{L}{11} \|x_0 - x_*\|^2",
    r"(a + b)^2 = a^2 + ab + b^2",
    r"ab \le 10^{40}",
]


def document(project, formulas):
    return project.write("a.md", CONTEXT + "".join(f"\n$${formula}$$\n" for formula in formulas))


def endless():
    while True:
        spend(1)


def test_a_search_stops_at_its_limit_and_leaves_the_rest():
    share = Share(100)
    assert (share.run(endless, 30), share.spent, share.cut_short) == (None, 31, True)
    assert (share.run(lambda: spend(9) or "found"), share.spent, share.cut_short) == ("found", 40, False)
    assert (share.run(endless, 500), share.spent) == (None, 101)
    assert share.run(lambda: "found") is None


def test_an_inner_search_is_paid_for_unless_it_has_a_share_of_its_own():
    share, other = Share(100), Share(1000)
    assert share.run(lambda: within(10, endless) or other.run(endless) or "found") == "found"
    assert (share.spent, other.spent) == (11, 1001)


def test_what_was_found_past_the_limit_is_kept():
    assert Share(1).run(lambda: count(50) or "found") == "found"


def test_no_search_reads_a_clock():
    clock = re.compile(r"^\s*(from|import) (time|datetime|signal)\b|time_limit", re.MULTILINE)
    sources = list(Path(verify.search.__file__).parent.rglob("*.py"))
    assert sources
    assert [path.name for path in sources if clock.search(path.read_text(encoding="utf-8"))] == []


def test_a_search_that_runs_out_says_so_and_the_trials_still_run(project):
    (obligation,) = read_document(document(project, [TRUE]), None)
    options = Options(examples=8, budget=0.002)
    starved = decide(obligation, {}, options)
    assert (starved.verdict, starved.trials) == ("tested", 8)
    assert "out of budget (--budget 0.008" in starved.reason
    assert decide(obligation, {}, replace(options, budget=1)).verdict == "proved"


def test_results_and_counts_depend_on_neither_hash_seeds_nor_the_claims_before(project):
    def run(formulas, hash_seed):
        arguments = ("check", document(project, formulas).name, "-j", "1", "--no-cache", "--examples", "40")
        project.verify(*arguments, "--json", "out.json", env={"PYTHONHASHSEED": hash_seed})
        fields = ("verdict", "steps", "trials", "certificate", "witness", "instance", "suggestion")
        return [[result[field] for field in fields] for result in project.results()]

    forward = run(MIXED, "1")
    assert [verdict for verdict, *_ in forward] == ["proved"] * 3 + ["refuted"] * 3
    assert forward == run(MIXED[::-1], "2")[::-1]


def test_the_budget_is_a_setting_and_is_replayed(project):
    project.document("a.md", r"3ab \le a^2 + b^2")
    project.write("pyproject.toml", "[tool.verify]\nbudget = 2.5\n")
    assert "--budget 2.5" in project.verify("check", "a.md", "-j", "1").stdout
    assert project.verify("check", "a.md", "--budget", "0").returncode == 2


def test_a_search_whose_normal_forms_swell_runs_out_of_steps():
    a, b, c, d = map(Sym, "abcd")
    outcomes = []
    for n in (2, 12):
        share, claim = (
            Share(300),
            Claim((), rel((a + b + c + d) ** n, "=", (a + b + c + d) ** (n - 1) * (d + c + b + a))),
        )
        outcomes.append((share.run(lambda claim=claim: find_proof(claim)) is not None, share.cut_short))
    assert outcomes == [(True, False), (False, True)]
    assert find_proof(claim) is not None


def test_divisions_that_find_no_cofactor_are_paid_for(monkeypatch):
    f, divide, divisions = Function("f", SCALAR), combination.over, []
    monkeypatch.setattr(combination, "over", lambda *pair: divisions.append(pair) or divide(*pair))
    products = [f(i) * f(j) * f(k) for i, j, k in combinations(range(12), 3)]
    goal = first_goal(Claim((rel(sum(products[::2]), ">=", 0),), rel(sum(products[1::2]), ">=", 0)))
    rows, share = rows_of(goal.context, goal.context.hypotheses), Share(500)
    share.run(lambda: combination.combine(None, goal, rows, combination.SMALL))
    assert 0 < len(divisions) <= 2 * combination.DIVISIONS_A_STEP * share.limit
