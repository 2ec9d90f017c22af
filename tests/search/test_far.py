"""Formulas that fail only far from the origin or in a narrow range, each beside a true one."""

import pytest

from verify.claims.options import Options
from verify.read.document import read_document
from verify.search.checks import checked_witness
from verify.search.decide import decide
from verify.search.stress import far_point

X, POSITIVE, N = r"let x, y \in \mathbb{R}", "let x, y > 0", r"let k \in \mathbb{N}"
SEQUENCE = r"let a_t \in \mathbb{R} for t \in \mathbb{N}" "\n" r"let t \in \mathbb{N}"
COUNTING = f"{SEQUENCE}\ndefine a_{{t+1}} = a_t + 1"
CASES = {
    "a bound": (X, r"x \le 10^{40}", r"x \le x^2 + 10^{40}"),
    "past the floats": (X, r"x \ge -10^{900}", r"x^2 \ge -10^{900}"),
    "a large root": (X, r"x^3 - 10^{9} x^2 \le 1", r"x^3 - 10^{9} x^4 \le 1"),
    "a narrow range": (X, r"(x + 871.25)^4 > 10^{-20}", r"(x + 871.25)^4 > -10^{-20}"),
    "between close roots": (X, r"(x - 10^{30})(x - 10^{30} - 10^{-30}) \ge 0", r"(x - 10^{30})^2 \ge 0"),
    "an irrational tie": (X, r"(x^2 - 2 \cdot 10^{41})^2 > 0", r"(x^2 + 2 \cdot 10^{41})^2 > 0"),
    "a kink": (X, r"|x - 10^{30} - 7| \ge 10^{-9}", r"|x - 10^{30} - 7| \ge -10^{-9}"),
    "a pole": (X, r"\frac{x - 10^{30} - 7}{x - 10^{30} - 7} = 1", r"\frac{x^2 + 10^{30}}{x^2 + 10^{30}} = 1"),
    "tiny": (POSITIVE, r"x \ge 10^{-40}", r"x \ge -10^{-40}"),
    "a product": (X, r"xy \le 10^{40}", r"xy \le x^2 + y^2 + 10^{40}"),
    "a logarithm": (POSITIVE, r"\log x \le 2000", r"\log x \le x + 2000"),
    "a root": (POSITIVE, r"\sqrt{x} \le 10^{300}", r"\sqrt{x} \le x + 10^{300}"),
    "a constant that is no rational": (X, r"x \le e^{2000}", r"-x^2 \le e^{2000}"),
    "a slow function": (POSITIVE, r"\log(1 + \log(1 + x)) \le 6", r"\log(1 + \log(1 + x)) \le x"),
    "an equation to follow": (f"{X}\nassume y = x + 1", r"x + y \le 10^{40}", r"x - y \le 10^{40}"),
    "far hypotheses": (f"{X}\nassume x > 10^{{500}}", r"x > 10^{501}", r"x > 10^{499}"),
    "a vector": (r"let v \in \mathbb{R}^n", r"\|v\| \le 10^{40}", r"\|v\| \le \|v\|^2 + 10^{40}"),
    "a matrix": (r"let A \in \mathbb{R}^{n \times n}", r"\det A \le 10^{40}", r"\det(A^T A) \ge -10^{40}"),
    "a whole number": (N, r"k \le 10^{40}", r"k \le k^2 + 10^{40}"),
    "one whole number": (N, r"(k - 10^{30} - 7)^2 > 0", r"(2k - 10^{30} - 7)^2 > 0"),
    "a member": (SEQUENCE, r"a_t \le 10^{40}", r"a_t \le a_t^2 + 10^{40}"),
    "late members": (SEQUENCE, r"a_{100} = a_{101}", r"a_{100} = a_{99 + 1}"),
    "huge indices": (SEQUENCE, r"a_{10^{40}} = a_{10^{40} + 1}", r"a_{10^{40}} = a_{100^{20}}"),
    "a long run": (COUNTING, r"a_t \le a_0 + 10^{40}", r"a_t \ge a_0 - 10^{40}"),
    "the end of a long run": (COUNTING, r"a_{10^{9}} = a_0 + 10^{8}", r"a_{10^{9}} = a_0 + 10^{9}"),
    "a sum": (
        r"let p_i > 0 for i = 1..N",
        r"\sum_{i=1}^N p_i \le 10^{40}",
        r"\sum_{i=1}^N p_i \ge -10^{40}",
    ),
    "many terms": (r"let 0 < p_i < 1 for i = 1..N", r"N \le 1000 + 0 p_1", r"N \ge p_1 - 1000"),
}


@pytest.mark.parametrize("name", CASES)
def test_the_false_one_is_caught_and_the_true_one_is_not(project, name):
    context, *formulas = CASES[name]
    text = f"<!-- verify\n{context}\n-->\n\n" + "".join(f"$${formula}$$\n\n" for formula in formulas)
    false, true = read_document(project.write("a.md", text), None)
    assert far_point(false.claim, checked_witness) is not None
    assert far_point(true.claim, checked_witness) is None


def test_a_far_witness_makes_the_verdict_and_a_far_instance_lets_a_proof_count(project):
    text = "<!-- verify\nlet x > 10^{500}\n-->\n\n$$x > 10^{501}$$\n\n$$x > 10^{499}$$\n"
    results = [decide(each, {}, Options(examples=20)) for each in read_document(project.write("a.md", text), None)]
    assert [each.verdict for each in results] == ["refuted", "proved"]
