"""Where results are marked in the document, and how its formulas are typeset."""

import pytest
from bs4 import BeautifulSoup

from verify.claims.result import result_of
from verify.read import read_document
from verify.read.appearance import read_appearance
from verify.report.html import render


def sheet(path):
    results = [result_of(each, "open", "") for each in read_document(path)]
    page = BeautifulSoup(render(results, documents=[read_appearance(path)]), "html.parser")
    assert sorted(mark["href"] for mark in page.select(".mark")) == sorted(
        f"#{a['id']}" for a in page.select("article")
    )
    return page.select_one(".sheet")


def marked(path):
    """The text of the formulas, with ? after each sign that is marked."""
    return ["".join(each.text.split()) for each in sheet(path).select(".row")]


@pytest.mark.parametrize(
    ("source", "rows"),
    [
        (r"\[ a = b \le c \]", ["a=?b≤?c"]),
        (r"\[ \sum_{i=1}^n a = n a \]", ["∑i=1na=?na"]),
        (r"\begin{align} a &= b \label{x} \\[2pt] &\overset{(i)}{<} c \nonumber \end{align}", ["a=?b", "<?(i)c"]),
        (r"\begin{eqnarray} a &=& b \\ &=& c \end{eqnarray}", ["a=?b", "=?c"]),
        (r"\begin{alignat}{2} a &= b &&\text{by $c^2$} \end{alignat}", ["a=?bbyc2"]),
        (r"\[ a = b \] so \[ = c \]", ["a=?b", "=?c"]),
        (r"\newcommand{\chain}{a = b < \mathbb{E}} \[ \chain \]", ["a=?b<?𝔼"]),
        (r"\[ \boxed{a = b} \]", ["a=b?"]),
        (r"\[ a := \left( b \right) \]", ["a:=?(b)"]),
    ],
)
def test_a_link_is_marked_on_its_own_sign(project, source, rows):
    assert marked(project.write("paper.tex", source)) == rows


def test_what_cannot_be_read_or_typeset_is_still_shown_and_marked(project):
    path = project.write("paper.tex", "% verify: let ) be\n\\input{missing}\n\\[ a = \\frac{b \\]\n")
    assert len(sheet(path).select(".mark")) >= 2
    assert sheet(path).select_one(".context .mark")


def test_included_files_and_parts_stand_in_the_order_of_reading(project):
    project.write("part.tex", r"\begin{lemma} Always \[ a = a \] \end{lemma}")
    found = sheet(project.write("paper.tex", "\\section{One}\n\\input{part}\n\nThen ``this'' \\[ b < c \\]"))
    assert ["".join(each.text.split()) for each in found.select(".paragraph")] == [
        "One",
        "Lemma.Alwaysa=?a",
        "Then“this”b<?c",
    ]
    assert found.select_one("[role=heading]").text.strip() == "One"


def test_a_binomial_coefficient_is_no_fraction(project):
    assert sheet(project.write("post.md", r"$$\binom{n}{k} = 1$$")).select_one("mfrac")["linethickness"] == "0"


def test_a_formula_brings_no_markup(project):
    formula = "\\href{page.html}{a} \\style{color:red}{b} \\text{<img src=x>} \\text{\ue0007} = \\class{mark}{c}"
    found = sheet(project.write("post.md", f"$${formula}$$"))
    assert found.select("img, [style], math [href]:not(.mark)") == []


def test_pytest_shows_the_documents_that_it_checked(project):
    project.write("post.md", "Some words.\n\n$$1 + 1 = 2$$\n")
    assert project.pytest("-o", "verify_documents=post.md", "--verify-html=out.html").returncode == 0
    assert BeautifulSoup(project.read("out.html"), "html.parser").select(".sheet .mark.proved")


def test_a_document_from_standard_input_is_shown(project):
    with project.write("in.md", "Some words.\n\n$$1 + 1 = 2$$\n").open() as source:
        assert project.verify("check", "-", "--html", "out.html", "-j", "1", stdin=source).returncode == 0
    page = BeautifulSoup(project.read("out.html"), "html.parser")
    assert ("Some words." in page.select_one(".sheet").text, len(page.select(".mark.proved"))) == (True, 1)
