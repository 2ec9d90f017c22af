"""The pages in headless Chromium, opened from a file. Any console error or request fails the test that caused it."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from verify import check_data
from verify.apps.data.guarantees import bundled
from verify.apps.data.page import render_data
from verify.claims.options import Options
from verify.claims.result import Plot, Result, Shown, UsedLine, result_of
from verify.read import read_claim, read_document
from verify.read.appearance import read_appearance
from verify.report.html import render
from verify.report.html.chart import LEFT
from verify.search.decide import decide
from verify.terms.printing.text import text

SAMPLES = Path(__file__).parent.parent / "samples"
MARKUP = "<img src=x onerror=alert(1)></script><b>\"'&amp;"
RATE = """
from verify import Theorem, grad, norm

theorem = Theorem("A rate")
mu, L = theorem.positive("mu", "L")
f = theorem.function("f", strongly_convex=mu, smooth=L)
best, x, t = theorem.minimizer(f), theorem.sequence("x"), theorem.natural("t")
theorem.recurrence(x[t + 1], x[t] - grad(f)(x[t]) / L)
theorem.claim("linear", norm(x[t] - best) ** 2 <= (1 - mu / L) ** t * norm(x[0] - best) ** 2, expect="tested")
"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "these tests need Chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def report(shared_project):
    shutil.copy(SAMPLES / "lemmas.py", shared_project.folder)
    shared_project.write("rate.py", RATE)
    shared_project.document("post.md", "a (a + b) = a^2 + a b", "(a - b)^2 = a^2 + 2 a b + b^2", "a + q = 1")
    assert shared_project.verify("check", "lemmas.py", "rate.py", "post.md", "--html", "out.html").returncode == 1
    return shared_project.read("out.html")


@pytest.fixture
def show(browser, tmp_path):
    faults, pages = [], []

    def show(html, anchor="", **device):
        (path := tmp_path / "page.html").write_text(html, encoding="utf-8")
        pages.append(page := browser.new_page(offline=True, **device))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url))
        page.goto(path.as_uri() + anchor)
        return page

    yield show
    for page in pages:
        page.close()
    assert faults == []


def card(page, words):
    return page.locator("article", has=page.locator("h3", has_text=words))


def test_it_opens_with_the_gate_what_is_wrong_and_what_was_not_checked(show, report):
    page = show(report)
    expect(page.locator("h1")).to_contain_text("The gate failed")
    expect(page.locator("#wrong li")).to_contain_text(["post.md, line 7"])
    expect(page.locator("#unchecked summary")).to_have_text("What was not checked (2)")
    expect(page.locator("#unchecked li")).to_contain_text(["Squares are useful", "post.md, line 9"])
    expect(page.locator("#unchecked")).to_be_in_viewport()


def test_formulas_are_typeset(show, report):
    goal = card(show(report), "lemmas.descent").locator(".goal")
    goal.scroll_into_view_if_needed()
    above, below = (part.bounding_box() for part in goal.locator("mfrac").last.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]
    assert "\\" not in goal.text_content()


def test_a_proof_names_its_inequalities_and_a_refutation_shows_witness_and_repair(show, report):
    page = show(report)
    expect(card(page, "lemmas.descent").locator(".proof")).to_contain_text("smooth function")
    expect(card(page, "rate.linear").locator(".why")).to_contain_text(["a square"])
    rows = ["As written", "As understood", "Witness", "Left side", "Right side", "Did you mean"]
    expect(page.locator("article.refuted", has=page.locator("pre")).locator("dt")).to_contain_text(rows)
    assert card(page, "rate.linear").locator("svg path.solid").count() > 0


def test_filters_search_and_links(show, report):
    page = show(report)
    shown, total = page.locator("article:not([hidden])"), page.locator("article").count()
    page.click("button[value=refuted]")
    expect(shown.locator("h3")).to_contain_text(["too_strong", "line 7"])
    page.fill("#search", "TOO_strong")
    expect(page.locator("#showing")).to_have_text(f"Showing 1 of {total}")
    page.click("#unchecked summary")
    page.click("#unchecked a")
    expect(shown).to_have_count(total)
    expect(page.locator("article:target")).to_contain_text("lemmas.remark")
    expect(page.locator("article:target")).to_be_in_viewport()
    targets = page.eval_on_selector_all("a[href]", "links => links.map(link => link.getAttribute('href'))")
    ids = page.eval_on_selector_all("[id]", "all => all.map(each => '#' + each.id)")
    assert set(targets) <= set(ids)
    assert len(set(ids)) == len(ids)


def test_the_lemma_graph_leads_to_its_claims(show, report):
    page = show(report)
    page.click("#graph summary")
    page.click("#graph a.proved:has-text('quartic')")
    expect(page.locator("article:target")).to_contain_text("lemmas.quartic")


def test_dark_phone_and_print(show, report):
    page = show(report, color_scheme="dark", viewport={"width": 360, "height": 700})
    brightness = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] / 255"
    assert page.evaluate(brightness) < 0.2
    for each in page.locator("article").all():
        each.scroll_into_view_if_needed()
        assert each.evaluate("card => card.scrollWidth <= card.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(media="print")
    assert page.evaluate(brightness) == 1
    expect(page.locator("#search")).to_be_hidden()


def test_what_users_wrote_stays_text(show):
    texts = dict.fromkeys(("id", "file", "reason", "source", "title"), MARKUP)
    shown = Shown(((rf"\text{{{MARKUP}}}", r"\href{page.html}{1}"),))
    result = Result(**texts, line=1, verdict="refuted", origin="document", warnings=(MARKUP,), shown=shown)
    user = Result("user", "file", 2, "open", "", lemmas=(MARKUP,), cites=(MARKUP,))
    page = show(render([result, user], problems=[MARKUP]))
    assert page.locator("pre").text_content() == MARKUP
    assert page.locator("img, main script, math [href]").count() == 0


def test_a_link_finds_its_result_among_a_thousand(show):
    claim = read_claim(r"\frac{a}{2} \le a^2 + 1", r"let a \in \mathbb{R}")
    results = [Result(f"n{k}", "long.md", k, "tested" if k % 10 else "open", "", claim) for k in range(1000)]
    page = show(render(results), "#r-n876")
    expect(page.locator("#r-n876")).to_be_in_viewport()
    page.click("button[value=open]")
    expect(page.locator("article:not([hidden])")).to_have_count(100)


def test_the_data_page_plots_the_run_under_each_bound_that_applies(show):
    report = check_data([1, 2, 3, 4], [0, 1, 0, 1], steps=50)
    page = show(render_data(report, MARKUP))
    expect(page.locator("header")).to_contain_text(MARKUP)
    assert page.locator("svg.chart").count() == sum(each.applies for each in report.guarantees) > 0
    expect(page.locator("article.open").first).to_contain_text("--ridge")


def test_the_data_page_says_first_which_theorems_apply(show):
    report = check_data([1, 2, 3, 4], [0, 1, 0, 1], steps=50)
    page = show(render_data(report, "table.csv"))
    expect(page.locator("#applying a")).to_have_text([each.id for each in report.guarantees if each.applies])
    expect(page.locator("#applying")).to_be_in_viewport()
    assert (
        page.locator("article.proved").last.bounding_box()["y"] < page.locator("article.open").first.bounding_box()["y"]
    )
    excluded = [each for each in report.guarantees if not each.applies]
    shown = page.locator("main").text_content()
    assert all(each.id in shown for each in excluded)
    assert {shown.lower().count(unmet.why.lower()) for each in excluded for unmet in each.unmet} == {1}


def checked(path):
    return [decide(each, {}, Options(examples=20)) for each in read_document(path, infer=False)]


def test_the_document_comes_first_with_each_link_marked_and_a_click_from_its_evidence(show, project):
    chain = r"\begin{aligned} (a + b)^2 &= (a + b)(a + b) \\ &= a^2 - 2 a b + b^2 \end{aligned}"
    path = project.document("post.md", chain)
    path.write_text(f"# Squares\n\n{path.read_text()}\nSo much for $\\alpha_1$ and &lt;img src=x&gt;.\n")
    true, false = checked(path)
    true = replace(true, inferred=(UsedLine("assume a > 0", true.file, 1),))
    page = show(render([true, false], documents=[read_appearance(path)]), viewport={"width": 360, "height": 740})
    expect(page.get_by_role("heading", name="Squares")).to_be_in_viewport()
    expect(page.locator(".paragraph").last).to_contain_text("<img src=x>")
    expect(page.locator(".inline msub")).to_have_text("α1")
    expect(page.locator(".display .mark")).to_have_class(["mark proved", "mark refuted"])
    page.click(".mark.refuted")
    expect(page.locator(".sheet article dt")).to_contain_text(["Witness", "Did you mean"])
    expect(page.locator(".sheet article h3")).to_be_in_viewport()
    page.click(".mark.refuted")
    page.click(".mark.proved")
    expect(page.locator(".sheet article .proof p").first).to_be_visible()
    expect(page.locator(".sheet article .inferred")).to_contain_text("assume a > 0")
    page.click("#wrong a")
    expect(page.locator(".sheet article.refuted")).to_be_in_viewport()
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.fixture(scope="module")
def library():
    """The bundled claims of the lemma graph, as they are stated. Only two results have a proof."""
    users = [each for each in bundled() if each.hints.lemmas]
    claims = {each.id: each for user in users for each in (*(use.lemma for use in user.hints.lemmas), user)}
    results = {
        name: replace(result_of(each, "proved", ""), lemmas=tuple(use.lemma.id for use in each.hints.lemmas))
        for name, each in claims.items()
    }
    angle = read_claim(r"\theta^2 \ge 0", r"let \theta \in \mathbb{R}")
    results = {"angle": Result("angle", "first.py", 1, "tested", "", angle)} | results
    results["descent_lemma.descent_1"] = decide(claims["descent_lemma.descent_1"], {}, Options(examples=5))
    inner = read_claim(r"x^T y \le \|x\| \|y\|", r"let x, y \in \mathbb{R}^n")
    results["inner"] = decide(
        replace(claims["descent_lemma.descent_1"], id="inner", claim=inner), {}, Options(examples=5)
    )
    results["inner"] = replace(results["inner"], origin="document", title="Last", file="last.md")
    return list(results.values()), render(list(results.values()))


def at_the_top(page, target):
    page.wait_for_function(
        "card => Math.abs(card.getBoundingClientRect().top - filters.getBoundingClientRect().bottom - 8) < 3",
        arg=target.element_handle(),
        timeout=20_000,
    )


def test_a_link_opens_its_result_at_the_top_with_its_proof(show, library):
    page = show(library[1], "#r-inner")
    at_the_top(page, page.locator("#r-inner"))
    expect(page.locator("#r-inner .proof")).to_have_attribute("open", "")
    for words in ("descent", "nothing of the kind"):  # a filter that shows the result, and one that hides it
        page.fill("#search", words)
        page.evaluate("document.querySelector('#graph a[href$=\"lemma.descent_1\"]').click()")
        at_the_top(page, page.locator("article:target"))
        expect(page.locator("article:target .proof")).to_have_attribute("open", "")
    page.click("article:target .proof a")
    expect(page.locator(".fact:target")).to_contain_text("Nesterov")
    expect(page.locator(".fact:target")).to_be_in_viewport()


def test_the_lemma_graph_is_whole_and_legible(show, library):
    page = show(library[1], viewport={"width": 1280, "height": 800})
    page.click("#graph summary")
    clipped = "all => all.filter(it => it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight + 1).length"
    assert page.eval_on_selector_all("#graph .scroll, .graph a, .graph a > span", clipped) == 0
    sizes = page.eval_on_selector_all(".graph a > *", "all => all.map(it => parseFloat(getComputedStyle(it).fontSize))")
    assert min(sizes) >= 12
    expect(page.locator(".graph a[href='#r-linear_convergence.contraction']")).to_contain_text("used by rate")
    page.click(".graph a[href='#r-linear_convergence.rate']")
    expect(page.locator("article:target dt:text('Used by') + dd")).to_contain_text("linear_convergence.limit")


def test_a_search_finds_every_result_that_shows_it_from_the_first(show, library):
    results, html = library
    page = show(html, "#r-inner")
    shown = page.locator("article:not([hidden])")

    def stating(words):
        return {f"r-{each.id}" for each in results if each.claim and words in text(each.claim)}

    for words, wanted in [
        ("strongly convex", stating("strongly convex")),
        ("theta", stating("θ")),
        ("cauchy-schwarz", {"r-inner"}),
    ]:
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        page.fill("#search", words)
        assert set() < wanted <= set(shown.evaluate_all("all => all.map(it => it.id)"))
        assert shown.count() < len(results)
        expect(shown.first).to_be_in_viewport()


def test_the_heading_counts_what_was_checked_and_a_card_names_its_file(show):
    erratum = Result("notes.slip", "theorems/notes.py", 7, "refuted", "", erratum=True)
    others = [Result(verdict, "post.md", 3, verdict, "", origin="document") for verdict in ("proved", "open", "given")]
    page = show(render([erratum, replace(erratum, id="notes.other"), *others]))
    expect(page.locator("header")).to_contain_text("Checked 3 of 5 results")
    expect(page.locator("header")).to_contain_text("2 refuted (all known errata)")
    expect(card(page, "notes.slip")).to_contain_text("theorems/notes.py, line 7")
    expect(page.locator("#r-open h3")).to_contain_text("post.md")
    assert "2 refuted (known errata: 1)" in render([erratum, replace(erratum, id="new", erratum=False)])


@pytest.mark.parametrize(
    ("name", "display"), [("post.md", "$$%s$$\n"), ("paper.tex", "\\[ %s \\]\n"), ("page.rst", ".. math::\n\n   %s\n")]
)
def test_copied_advice_works_as_pasted(show, project, name, display):
    source = display % r"x^T (c y) = c y^T x"
    (unread,) = read_document(project.write(name, source), infer=False)
    page = show(render([result_of(unread, "open", unread.reason)]))
    page.click(".advice")
    (found,) = checked(project.write(name, page.evaluate("getSelection().toString()") + "\n" + source))
    assert found.verdict == "proved"


def test_a_plot_names_its_axes_and_draws_the_witness_where_it_is(show):
    terms = " + ".join(f"a^{{{k}}}" for k in range(2, 24))
    claim = read_claim(f"{terms} > a", r"let a \in \mathbb{R}")
    points = (0.0, 0.05, 1.0, 10.0, 100.0, 1000.0)
    plot = Plot("a", points, tuple(each**2 for each in points), points, marked=0.0)
    page = show(render([Result("bound", "f.py", 1, "refuted", "", claim, plots=(plot,))]))
    expect(page.locator(".chart .across")).to_have_text("value of each side")
    expect(page.locator(".along")).to_have_text("a")
    origin = page.locator(".chart g[text-anchor=middle] text").first
    assert (origin.text_content(), float(origin.get_attribute("x"))) == ("0", LEFT)
    assert float(re.match(r"M(\S+)", page.locator("path.marked").get_attribute("d"))[1]) == LEFT
    expect(page.locator("figcaption")).to_contain_text("the witness, at a = 0")
    assert page.eval_on_selector_all("figcaption .tex", "all => all.every(it => it.scrollWidth <= it.clientWidth + 1)")
