"""Macros that scripts, settings and the code of notebooks set."""

import json

import pytest

SETTINGS = "MathJax.Hub.Config({TeX: {Macros: {norm: ['|#1|_1', 1]}}})"
SCRIPT = f"<script>{SETTINGS}</script>"
DEFINITION = r"\newcommand{\norm}[1]{|#1|_1}"
USE, ROLE = r"$\norm x$", r":math:`\norm x`"
OWN, BUILT_IN = "|x|_1", r"\left\lVert x\right\rVert"
DOUBTED = r"!the meaning of \norm depends on what code sets it to, which is not known"


def code(source, shown=None):
    return {"cell_type": "code", "source": source, "outputs": [{"data": shown or {}}]}


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (code(f"%%javascript\n{SETTINGS}"), OWN),
        (code(f"%%js\n{SETTINGS}"), OWN),
        (code(f"%%javascript\n// {SETTINGS}"), BUILT_IN),
        (code("%%javascript\nMathJax.Macro('norm', '|#1|_1', 1)"), DOUBTED),
        (code(f'display(Javascript("{SETTINGS}"))'), DOUBTED),
        (code(f"Latex(r'${DEFINITION}$')"), DOUBTED),
        (code("set_up()", {"text/latex": [f"${DEFINITION}$"]}), DOUBTED),
        (code(r"Latex(r'$\def\other{1} \norm y = 1$')"), BUILT_IN),
        (code(f"rcParams['text.latex.preamble'] = r'{DEFINITION}'"), BUILT_IN),
    ],
)
def test_the_code_of_a_notebook_sets_macros_for_all_its_cells(found, cell, expected):
    text = {"cell_type": "markdown", "source": USE}
    assert found(json.dumps({"cells": [text, cell, text]}), "a.ipynb") == f"{expected} ; {expected}"


def test_a_raw_cell_gives_its_macros_and_no_formula(found):
    cells = [{"cell_type": "raw", "source": f"{DEFINITION} $a=b$"}, {"cell_type": "markdown", "source": USE}]
    assert found(json.dumps({"cells": cells}), "a.ipynb") == OWN


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (r"const macros = {'\\norm': '|#1|_1'}", OWN),
        ("M = {macros: {a: {b: 1}, c: d + 'e', norm: ['|#1|_1', '1',]}}", OWN),
        ("M = {macros: {norm: ['|#1|' + '_1', 1]}}", DOUBTED),
        ("M.tex.macros.norm = ['|#1|_1', 1]", DOUBTED),
        (r"katex.__defineMacro('\\norm', '|#1|_1')", DOUBTED),
        (r"p.innerHTML = '$\\def\\norm#1{|#1|_1}$'", DOUBTED),
        (f"\n/* {SETTINGS} */", BUILT_IN),
    ],
)
def test_a_macro_of_a_script_is_read_or_doubted(found, script, expected):
    assert found(f"{USE}\n\n<script>{script}</script>\n\n{USE}", "a.md") == f"{expected} ; {expected}"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f'<script src="_static/m.js"></script>\n\n{USE}'),
        ("a.md", f"---\nlayout: post\n---\n{USE}"),
        ("a.md", f"{USE}\n```{{raw}} html\n{SCRIPT}\n```"),
        ("a.Rmd", f"{USE}\n\n```{{js, echo=FALSE}}\n{SETTINGS}\n```"),
        ("a.qmd", f"---\ninclude-after-body: layout.html\n---\n{USE}"),
        ("a.qmd", f"---\nours: &m {{norm: '|#1|_1'}}\nmacros: *m\n---\n{USE}"),
        ("a.rst", f"{ROLE}\n\n.. raw:: html\n\n   {SCRIPT}"),
        ("a.rst", f".. raw:: html\n   :file: layout.html\n\n{ROLE}"),
    ],
)
def test_where_a_page_keeps_its_script(found, name, text):
    files = {"_static/m.js": SETTINGS, "layout.html": SCRIPT}
    files["_layouts/post.html"] = """<script src="{{ '/_static/m.js' | relative_url }}"></script>"""
    assert found(text, name, files) == OWN


@pytest.mark.parametrize(
    "files",
    [
        {"mkdocs.yml": "extra_javascript: [{path: m.js}]", "docs/m.js": SETTINGS},
        {"myst.yml": "extends: m.yml", "m.yml": "project: {math: {'\\norm': '|#1|_1'}}"},
        {"mkdocs.yaml": "docs_dir: src\nextra_javascript: [m.js]", "src/m.js": SETTINGS},
        {"mkdocs.yml": "theme: {custom_dir: ours}", "ours/main.html": SCRIPT},
        {"_site.yml": "output: {html_document: {includes: {in_header: m.html}}}", "m.html": SCRIPT},
        {"book.toml": "[preprocessor.katex]\nmacros = 'm.txt'", "m.txt": "\\a:{b}\n\\norm:|#1|_1"},
        {"book.toml": "[output.html]\nadditional-js = ['m.js']", "m.js": SETTINGS},
        {"book.toml": "", "theme/head.hbs": SCRIPT},
        {"hugo.toml": "", "layouts/partials/math.html": SCRIPT},
        {"docusaurus.config.js": SETTINGS},
        {".vscode/settings.json": r'{"markdown.math.macros": {"\\norm": "|#1|_1"}}'},
        {".obsidian/app.json": "", "preamble.sty": DEFINITION},
    ],
)
def test_where_a_site_keeps_its_macros(found, files):
    assert found(USE, "a.md", files) == OWN


def test_templates_that_disagree_leave_a_macro_to_the_page(found):
    files = {"hugo.toml": "", "layouts/a.html": SCRIPT, "layouts/b.html": SCRIPT.replace("_1", "_2")}
    doubted = r"!the meaning of \norm depends on a template, which is not known"
    assert found(f"{USE} ${DEFINITION}$ {USE}", "a.md", files) == f"{doubted} ; {OWN}"


def test_a_script_may_load_physics(found):
    script = "<script>M = {packages: {'[+]': ['physics']}, macros: {norm: '|#1|_1'}}</script>"
    assert found(rf"{script} $\sin[2](x)$ {USE}", "a.md") == rf"\sin^{{2}}(x) ; {OWN}"


def test_a_library_is_not_taken_for_settings(found):
    assert found(f'<script src="m.js"></script>\n\n{USE}', "a.md", {"m.js": SETTINGS + ";" * 5000}) == BUILT_IN


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("ours = {'norm': '|#1|_1'}\nours['a'] = 'b'\nconfig: dict = {'tex': {'macros': ours}}", OWN),
        ("config['tex']['macros']['norm'] = ['|#1|_1', 1]", OWN),
        ("config = {'macros': {'norm': [bars('1'), 1]}}", DOUBTED),
        ("mathjax_config_path = 'm.js'", OWN),
        ("def setup(app):\n    app.add_js_file('m.js')", OWN),
        ("templates_path = ['_templates']", OWN),
        ("rst_prolog = '.. include:: /m.txt'", OWN),
        (f"latex_elements = {{'preamble': r'{DEFINITION}'}}\nmacros = {{'norm': '|#1|_1'}}", OWN),
        (
            f"latex_elements = {{'preamble': r'{DEFINITION}'}}\nmacros = {{'norm': '|#1|_2'}}",
            r"!the meaning of \norm depends on the format of the output, which is not known",
        ),
    ],
)
def test_where_sphinx_keeps_its_macros(found, settings, expected):
    files = {"_static/m.js": SETTINGS, "_templates/layout.html": SCRIPT, "m.txt": f".. math:: {DEFINITION}"}
    assert found(ROLE, "a.rst", {"conf.py": settings, **files}) == expected
