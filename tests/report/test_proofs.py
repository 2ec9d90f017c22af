"""Certificates, told as proofs."""

from dataclasses import replace
from fractions import Fraction

import pytest

from tests.kernel.test_facts import CASES, METHOD_CASES
from verify import Theorem, grad, norm
from verify import terms as t
from verify.claims.result import Result
from verify.kernel.evidence import Fact, Gram, Known, Proof, Summand
from verify.kernel.proof.check import check_proof
from verify.report.html.facts import entries, generalised
from verify.report.html.mathml import mathml
from verify.report.html.proof import explained
from verify.report.html.squares import as_squares
from verify.report.html.steps import Cited, Latex
from verify.terms.printing.latex import latex
from verify.terms.printing.text import text

a, b, c = map(t.Sym, "abc")


def told(result):
    def word(each):
        match each:
            case Cited(words) | Latex(words) | (str() as words):
                return words
        return text(each)

    def lines(step):
        yield f"{step.label} {''.join(map(word, step.words))}".strip()
        yield from (f"{line.sign} {line.formula} [{''.join(map(word, line.reasons))}]" for line in step.lines)
        yield from (line for part in step.parts for line in lines(part))

    return "\n".join(lines(explained(result, {})))


def proved(claim, proof):
    check_proof(claim, proof)
    return Result("claim", "file.py", 1, "proved", "", claim, certificate=proof)


def test_the_descent_lemma_states_its_fact_and_where_it_is_applied(judge):
    theorem = Theorem("Descent")
    L, y = theorem.positive("L"), theorem.vector("y")
    f = theorem.function("f", smooth=L)
    proof = told(judge(theorem, f(y - grad(f)(y) / L) <= f(y) - norm(grad(f)(y)) ** 2 / (2 * L)))
    assert "Apply f(x) ≤ f(y) + ∇f(y)ᵀ (x - y) + (L/2) ‖x - y‖^2 (the quadratic upper bound" in proof
    assert " at x = y - ∇f(y)/L." in proof


def test_an_induction_shows_both_cases_and_no_bookkeeping(judge):
    theorem = Theorem("Halving")
    x, n = theorem.sequence("x"), theorem.natural("t")
    theorem.recurrence(x[n + 1], x[n] / 2)
    proof = told(judge(theorem, norm(x[n]) ** 2 <= norm(x[0]) ** 2))
    assert "Base case, " in proof
    assert "Step, from " in proof
    assert "integer" not in proof


def test_a_step_names_the_earlier_steps_that_it_needs():
    claim = t.Claim((t.rel(a, ">", 1), t.rel(a, "<=", b), t.rel(b, "<=", a)), t.rel(b - 1, ">", 0))
    evident = Proof("evident")
    known = [Summand(t.ONE, (Known(each),)) for each in claim.hypotheses]
    last = Proof("have", (t.rel(b, ">", 1),), (Proof("combine", (t.ONE, *known[:2])), evident))
    proof = told(proved(claim, Proof("have", (t.rel(c**2, ">=", 0),), (evident, last))))
    assert "(2) b > 1. " in proof
    assert "(2)" in proof.splitlines()[-1]
    assert "(1)" not in proof.splitlines()[-1]


def test_no_identity_has_the_same_text_on_both_sides():
    bound = t.rel(a, "<=", b)
    result = proved(t.Claim((bound,), bound), Proof("combine", (t.ONE, Summand(t.ONE, (Known(bound),)))))
    assert told(result) == "This is a hypothesis."


def test_a_gram_matrix_is_written_as_squares_or_its_letters_are_named():
    def gram(corner):
        matrix = tuple(tuple(map(Fraction, row)) for row in ((corner, -1, 0), (-1, 3, 0), (0, 0, 0)))
        claim = t.Claim((), t.rel(t.term(corner) * a**2 - 2 * a * b + 3 * b**2, ">=", 0))
        return proved(claim, Proof("combine", (t.ONE, Summand(t.ONE, (Gram((a, b, c), matrix),)))))

    short = gram(2)
    squares = as_squares(short.certificate.args[1])
    check_proof(short.claim, replace(short.certificate, args=(t.ONE, *squares)))
    assert told(short).count("[a square]") == len(squares) == 2
    long = told(gram(Fraction(2_000_003, 1_000_003)))
    assert r"Here \mathsf{v}_{1} = a, \mathsf{v}_{2} = b, \mathsf{v}_{3} = c, and \mathsf{S} is a positive" in long
    assert r"\text{2} & \text{−1}" in long


@pytest.mark.parametrize("name", CASES | METHOD_CASES)
def test_every_fact_can_be_stated_with_letters_and_listed(name):
    use = Fact(name, (CASES | METHOD_CASES)[name][0])
    general = generalised([use])
    values = {general.fact.args[place]: use.args[place] for place in general.letters}
    assert t.substitute(general.fact, values) is use
    (entry,) = entries([Result("claim", "file.py", 1, "proved", "", certificate=Proof("use", (use,)))]).values()
    assert all("<code>" not in mathml(latex(each)) for each in (general.statement, entry.statement))
