"""The pages in headless Chromium, opened from a file. Any console error or request fails the test that caused it."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from verify import check_data
from verify.apps.data.page import render_data
from verify.claims.result import Result, Shown
from verify.read import read_claim
from verify.report.html import render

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
