"""Which definition of a macro holds, where it stands out of the way or there are several."""

import pytest

OWN = r"\def\norm#1{|#1|_1}"
SCRIPT = "MathJax = {tex: {macros: {norm: ['|#1|_1', 1]}}}"
BOX = r"\node{\begin{minipage}{3cm}\[\f=1\]\end{minipage}};"


def paper(preamble, body):
    return f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"


def drawing(code):
    return rf"\begin{{tikzpicture}}{code}\end{{tikzpicture}}"


@pytest.mark.parametrize(
    ("preamble", "body", "expected"),
    [
        (r"\title{$\f=1$}", "%\\maketitle\n" + r"\def\f{y}\maketitle\def\f{z}$\f=2$", "y=1 ; z=2"),
        (r"\title{$\f=1$}", r"\def\f{y}$\f=2$", "x=1 ; y=2"),
        (r"\title{$\f=1$}\AtBeginDocument{\def\f{y}}", "", "y=1"),
        ("", r"\title{$\f=1$}\def\f{y}\frame{\titlepage}", "y=1"),
        (r"\AddToHook{begindocument}{\def\f{y}}\def\f{z}", r"$\f=1$", "y=1"),
        ("", drawing(r"\def\f{y}\gdef\g{y}") + r"$\f=1$", "x=1"),
        ("", drawing(drawing("") + r"\def\f{y}") + r"$\f=1$", "x=1"),
        ("", drawing("%\\end{tikzpicture}\n\\def\\f{y}") + r"$\f=1$", "x=1"),
        ("", drawing(r"\def\g{y}" + BOX), "[x=1]"),
        ("", r"\foreach \i in \f {$\f=1$}", "x=1"),
        (r"\newenvironment{a}{" + drawing("}{") + "}", r"\begin{a}\end{a}$\f=1$\def\b{\end{tikzpicture}}", "x=1"),
        ("", r"\emph{\lstinline{if (a) {} $\f=1$}", "x=1"),
        ("", r"{\csgappto{f}{y}}\cspreto{f}{z}$\f=1$", "zxy=1"),
        ("", r"\only<2>{\def\f{y}$\f=1$}", "y=1"),
        ("", r"\newpage$\f=1$\newcommandx{\g}[1]{}$\f=2$", "x=1 ; x=2"),
    ],
)
def test_the_definition_that_tex_would_use(found, preamble, body, expected):
    assert found(paper(r"\def\f{x}" + preamble, body)) == expected


@pytest.mark.parametrize(
    "body",
    [
        drawing(r"\gdef\f{y}") + r"$\f=1$",
        drawing(r"\global\let\f\alpha") + r"$\f=1$",
        drawing(r"\def\f{y}" + BOX),
        r"\def\set{\gdef\f{y}}" + drawing(r"\set") + r"$\f=1$",
        r"\foreach \i/\f in {1/2} {$\f=1$}",
        r"\foreach \i [evaluate=\i as \f using 2*\i] in {1} {$\f=1$}",
        r"\multido{\f=1+1}{2}{$\f=1$}",
        r"\FPadd\f{1}{2}$\f=1$",
        r"\sbox0{\xdef\f{y}}$\f=1$",
        r"\only<2>{\def\f{y}}$\f=1$",
        r"\newcommandx{\norm}[1]{|#1|_1}$\norm x=1$",
        r"\renewcommandx*\log[1]{\lg #1}$\log x=1$",
        r"\ExplSyntaxOn\cs_new:Npn\R{r}\ExplSyntaxOff$\R=1$",
        r"\pgfmathsetmacro\R{2}$\R=1$",
    ],
)
def test_a_definition_that_is_not_run_leaves_the_meaning_unknown(found, body):
    assert found(paper(r"\def\f{x}", body)).startswith("!the meaning of")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.qmd", '::: {.content-visible when-format="html"}\n$A$\n:::\n::: {unless-format="html"}\nB\n:::'),
        ("a.qmd", "---\nformat:\n  html:\n    header-includes: A\n  pdf:\n    header-includes: B\n---"),
        ("a.qmd", "```{=latex}\nA\n```\n```{=html}\n\\(B\\)\n```"),
        ("a.qmd", "```{=html}\n\\(A\\)\n```\n```{=latex}\nB\n```"),
        ("a.md", "```{only} html\n$A$\n```\n:::{only} latex\n$B$\n:::"),
        ("a.md", "{% if a %}$A${% else %}$B${% endif %}"),
    ],
)
def test_a_macro_must_agree_in_every_output(found, name, text):
    text = text.replace("A", r"\def\f{x}") + "\n\n" + r"$\f=1$ $\def\f{z}$ $\f=2$"
    assert found(text.replace("B", r"\def\f{x}"), name) == "x=1 ; z=2"
    doubted, settled = found(text.replace("B", r"\def\f{y}"), name).split(" ; ")
    assert doubted.startswith(r"!the meaning of \f depends on")
    assert settled == "z=2"


@pytest.mark.parametrize(
    ("name", "text", "files"),
    [
        ("a.tex", paper(r"\usetheme[a]{mine}", r"$\norm x=1$"), {"beamerthememine.sty": OWN}),
        ("a.tex", paper(r"\LoadClassWithOptions{mine}", r"$\norm x=1$"), {"mine.cls": OWN}),
        ("a.qmd", "---\nmetadata-files: [m.yml]\n---\n$\\norm x=1$", {"m.yml": f"header-includes: {OWN}"}),
        ("part/a.qmd", "---\ninclude-in-header: /m.tex\n---\n$\\norm x=1$", {"m.tex": OWN}),
        ("two.Rmd", r"$\norm x=1$", {"index.Rmd": f"{OWN}\n\n$a=b$", "_bookdown.yml": ""}),
        ("docs/a.md", r"$\norm x=1$", {"mkdocs.yml": "extra_javascript: [m.js]", "docs/m.js": SCRIPT}),
        ("a.rst", r":math:`\norm x=1`", {"conf.py": "html_js_files = ['m.js']", "_static/m.js": SCRIPT}),
    ],
)
def test_the_authors_macro_wins_over_the_built_in_one(found, name, text, files):
    assert found(text, name, files) == "|x|_1=1"
