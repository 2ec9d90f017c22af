"""The Markdown family and reStructuredText, as their renderers read them."""

import codecs
import json

import pytest
from docutils.statemachine import ViewList

from verify.read import DocumentError
from verify.read.formats import files
from verify.read.formats.blocks import Formula

JEKYLL = "---\nlayout: post\n---\n"
MYST = "```{note}\n```\n"
MISSING = "was not found, so its formulas and macros are missing"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "Term\n\n:   Meaning\n\n    $$a$$", "[a]"),
        ("a.md", "(iv) Item\n\n     $$a$$\n\n(@b) Item\n\n     $$b$$", "[a] ; [b]"),
        ("a.md", '=== "Tab"\n\n    $$a$$\n\n??? tip\n\n    $$b$$', "[a] ; [b]"),
        ("a.md", "```{code-cell} python\n$a$\n```\n```{own-box}\n$b$\n```", "b"),
        ("a.md", ":::{code-block}\n$a$\n:::\n::::{grid} $b$\n:::{math}\nc\n:::\n::::\n$d$", "b ; [c] ; d"),
        ("a.md", "```{math}\n---\nlabel: x\n---\na\n\nb\n```", r"[a\\b]"),
        ("a.md", "````{tip}\n:class: x\n```python\n$a$\n```\n$b$\n````", "b"),
        ("a.md", MYST + "% $a$\n% verify: skip\n$b$", "%skip ; b"),
        ("a.md", "% $a$", "a"),
        ("a.md", "```{math}\na % note\n\nb\n```", r"[a\\b]"),
        ("a.md", "```katex\na\n```\n{% katex display %}b{% endkatex %} <d-math>c</d-math>", "[a] ; [b] ; c"),
        ("a.md", '[//]: # ($$a$$)\n\n<img alt="$b$"> <textarea>$c$</textarea> $d$', "d"),
        ("a.md", "{{< katex display >}}a{{< /katex >}} {{< katex >}}b{{< /katex >}}", "[a] ; b"),
        ("a.md", "{{< katex >}}\n$a$ {{< math >}}$$b$${{< /math >}}", "a ; [b]"),
        ("a.md", '{{< math "a=b" >}}', "!a formula in a shortcode's argument is not read"),
        ("a.md", "![[a.png|200]] ![[gone]]", f"!the file /gone.md {MISSING}"),
        ("a.md", "![[b#Proof]]", "!a part of the note b is not followed"),
        ("a.md", "%% $a$ %%", "a"),
        ("a.md", '<span class="math">a<b</span> <span class="x math display">c</span>', "a<b ; [c]"),
        ("a.md", '<div class="math">\na\n</div>\n\n<span class="math inline">\\(b\\)</span>', "[a] ; b"),
        ("a.md", '<div class="math-note">a</div> <span class="aftermath">b</span>', ""),
        ("a.md", '<span class="math"><em>a</em> = 1</span>', "!a formula as a picture or a tag is not read"),
        ("a.rst", '.. raw:: html\n\n    <span class="math">a</span> <p class="math">$$b$$</p>', "a ; [b]"),
        ("a.rst", ".. raw:: html\n\n    <p>\\(a\\) <code>\\(b\\)</code> $$c$$</p>", "a ; [c]"),
        ("a.md", "![](https://latex.codecogs.com/svg.latex?a=b)", "!a formula as a picture or a tag is not read"),
        ("a.mdx", '<InlineMath math="a=b" />', "!a formula as a picture or a tag is not read"),
        ("a.md", "```ad-note\n$a$\n```", "a"),
        ("a.qmd", "{{{< include b.qmd >}}}", ""),
        ("a.qmd", "::: {.content-hidden}\n$$\\def\\b{c} a$$\n:::\n$\\b$", "c"),
        ("a.qmd", '::: {.content-hidden when-format="pdf"}\n$a$\n:::', "a"),
        ("a.rst", ".. role:: m(math)\n\n:m:`a` :raw-latex:`\\[b\\]`", "a ; [b]"),
        ("a.md", "```{eval-rst}\n.. math::\n\n   a\n```", "[a]"),
        ("a.md", r"As in \[1\] and \[Ames, 2001\].", ""),
        ("a.md", r"$\begin{aligned}\newcommand\f{a}\end{aligned}$ $\f$", r"\begin{aligned}\end{aligned} ; a"),
        ("a.md", "\\newenvironment{e}{\\[}{\\]}\n\n\\begin{e}a\\end{e}", "[a]"),
        ("a.md", "\\DeclareMathOperator*{\\f}{f} $\\f$", r"\operatorname{f}"),
        ("a.md", "\\newcommand{\\f}{a\n\n$b$", "!this definition of a macro is never closed ; b"),
        ("a.md", '<script type="math/tex; mode=display">a</script>', "[a]"),
        ("a.md", "So $$a$$ holds.", "[a]"),
        ("a.md", JEKYLL + "So $$a$$ holds.\n\n$$b$$\n\nAnd\n$$\nc\n$$ too.", "a ; [b] ; [c]"),
        ("a.md", JEKYLL + r"$a\_i \\{b\\}$ {% m %}c{% em %} {% math %}d{% endmath %}", r"a_i\{b\} ; c ; [d]"),
        ("a.md", "{% comment %}$a${% endcomment %}{% highlight c %}$b${% endhighlight %}", ""),
        ("a.md", "---\nmath:\n  '\\f': 'a_#1'\n---\n$\\f b$", "a_b"),
        (
            "a.md",
            "---\nx: [\nheader-includes: \\def\\f{a}\n---\n",
            "!the front matter is not valid YAML, so its macros are missing",
        ),
        ("a.qmd", "---\nformat:\n  pdf:\n    include-in-header:\n      text: |\n        \\def\\f{a}\n---\n$\\f$", "a"),
        ("a.qmd", "```{haskell}\n$a$\n```\n```{=latex}\n\\[b\\] % $c$\n```\n::: {.hidden}\n$d$\n:::", "[b] ; d"),
        ("a.Rmd", "```{r x, echo=FALSE}\nd$a = d$b\n```\n```{theorem, name='x'}\n$a$\n```\n`r d$a` $b$", "a ; b"),
        ("a.mdx", "{/* verify: skip */}\n{/* $a$ */}\n<Box>\n\n    $b$\n\n</Box>", "%skip ; b"),
        ("a.md", "```{include} gone.md\n```", f"!the file gone.md {MISSING}"),
        (
            "a.rst",
            ".. math:: a\n\n.. math::\n   :label: x\n\n   b\n\n   c\n\n:math:`d` `e`:math: `f`",
            r"[a] ; [b\\c] ; d ; e",
        ),
        ("a.rst", "Code::\n\n   :math:`a`\n\n.. :math:`b`\n   :math:`c`\n\n``:math:`d` `` :math:`e`", "e"),
        (
            "a.rst",
            ".. code-block:: rst\n\n   .. math:: a\n\n.. own:: :math:`b`\n\n   * Item\n\n     .. math:: c",
            "b ; [c]",
        ),
        (
            "a.rst",
            ".. verify\n   let a\n   let b\n\n* Item\n\n  .. verify: skip\n\n  :math:`a`",
            "%let a ; %let b ; %skip ; a",
        ),
        ("a.rst", ".. default-role:: math\n\n`a` `link`_", "a"),
        ("a.rst", "Text\n.. math:: a", "!.. math:: is not read as markup where it stands"),
        ("a.rst", ".. raw:: html\n   :file: a.rst\n\n.. csv-table::\n   :file: a.rst\n\n:math:`a`", "a"),
        ("a.qmd", '::: {.callout-note title="If $a$, \\\\(b\\\\)" icon="$x$"}\n$c$\n:::', "a ; b ; c"),
        ("a.qmd", '```{r}\n#| fig-cap: "$\\\\alpha$"\n#| fig-alt: $x$\nd$x = d$y\n```', r"\alpha"),
        ("a.qmd", "```{python}\n#| fig-subcap:\n#|   - '$a''$'\n#|   - $b$\n#| label: $x$\n```", "a' ; b"),
        ("a.qmd", "```{r}\n#| tbl-cap: |\n#|   $a\n#|   = b$\n```", "a=b"),
        (
            "a.Rmd",
            "```{r, fig.cap=c('$\\\\alpha$', '$b$'), x='$x$'}\n```\n```{lemma, name='$c$'}\n```",
            r"\alpha ; b ; c",
        ),
        ("a.qmd", '![$a$](a.png){#fig-a fig-cap="$b$"}', "a ; b"),
        ("a.qmd", r"`$a$`{=latex} `\[b\]`{=tex} `\(c\)`{=html} `$x$`", "a ; [b] ; c"),
        ("a.qmd", "```{=html}\n    <p>\\[a=1\\]</p>\n```", "[a=1]"),
        ("a.qmd", "::: {.content-hidden}\n```{=latex}\n\\def\\f{a}\\[x\\]\n```\n:::\n$\\f$", "a"),
        ("a.qmd", "> ```{=latex}\n> \\[a\n> = b\\]\n> ```", "[a=b]"),
        ("a.qmd", "```{python}\nchild = node.left\n```", ""),
        ("a.Rmd", "$a = `r b`$, $c$", "a=`rb` ; c"),
        (
            "a.md",
            "---\ntitle: $\\f$\nabstract: |\n  So\n\n  $$b$$\nx: $x$\nmath: {f: a}\nmacros: {f: a}\n---\n",
            "a ; [b]",
        ),
        ("a.md", "```{code-block} c\n:caption: $a$\n$x$\n```\n```{glue:figure} x\n$b$\n```", "a ; b"),
        ("a.md", "::: math\na = b\n:::", "[a=b]"),
        ("a.md", "For 10$, $a = 1$ and US$ 5, $b$; $2 < c $, $2 if d = 1$.", "a=1 ; b ; 2<c ; 2ifd=1"),
        ("a.md", "From $5 to $10, or $5 = US$6.", ""),
        ("a.md", "- a ` b\n- $a$ `$x$`", "a"),
        ("a.md", "# a ` b\n$a$ `$x$`\n\n| ` | $b$ |\n| `$x$` | |\n\n`c\n$x$`", "a ; b"),
        ("a.rst", ".. math:: a\n   = b\n   :label: c\n\n   d\n.. math::\n   e\n   :name: f\n", r"[a=b\\d] ; [e]"),
        ("a.rst", ".. role:: m(math)\n\n:M:`a` and the math `x`", "a"),
        ("a.md", "<div>\n\n    $$a$$\n\n</div>\n\n    $$x$$", "[a]"),
        ("a.md", "<p>\n\n    $$a$$\n\n</p>\n\n<p>Open\n\n    $$x$$", "[a]"),
        ("a.Rmd", "\\begin{proof}\n% $$x$$\n$a$\n\\end{proof}\n\n% $b$", "a ; b"),
        ("a.Rmd", "\\def\\be{\\[}\\def\\ee{\\]}\n\n\\be\na = b\n\\ee\n\n\\beta = 1", r"[a=b] ; [\beta=1]"),
        ("a.md", "{::comment}\n$$x$$\n{:/comment}{{< highlight c >}}$x${{< /highlight >}}<d-code>$x$</d-code>$a$", "a"),
        ("a.md", '{% mathjax %}a{% endmathjax %}<script id="b" type="math/tex">b</script>', "a ; b"),
        (
            "a.md",
            r"""<script>M = {macros: {R: "\\bf Q", 'f': ['#1#2', 2, 'a'], g: "x" + y}}</script>$\R\f b$""",
            r"\bf Qab",
        ),
        ("a.qmd", '---\ninclude-in-header:\n  text: <p style="width:9%">\\(\\def\\f{a}\\)</p>\n---\n$\\f$', "a"),
        ("a.Rmd", '```{r fig.cap="`f` at $a$"}\nx\n\ny\n```\n\n$$b$$\n\n```{r}\nz\n```', "a ; [b]"),
        ("a.txt", "One\n~~~~\n\n$$a$$\n\nTwo\n~~~~\n\n$$b$$", "[a] ; [b]"),
        ("a.md", "$$\na\n~~~ = b\n$$\n\n```math\nc\n```\n~~~ python\n$x$\n~~~", "[a~~~=b] ; [c]"),
        ("a.md", "\\begin{itemize}\n\n    \\item $a$\n\\end{itemize}\n\n    $$x$$", "a"),
        ("a.md", '===+ "Tab"\n\n    $$a$$', "[a]"),
        ("a.md", "$a &le; b &#60; c &notes;$", "a≤b<c&notes;"),
        ("a.rst", ".. highlights::\n\n   :math:`a`\n\n.. math::\n   :nowrap:\n\n   \\[b\\] \\[c\\]", "a ; [b] ; [c]"),
        ("a.md", "```\n\n$$a$$\n", "!this fence is never closed"),
        ("a.md", "\\begin{array}{c}\na = b\n\\end{array}", r"[\begin{array}{c}a=b\end{array}]"),
        ("a.md", "\\begin{e}\na = b\n\\end{e}", "!the environment e is not known, so the equation in it was not read"),
        ("a.md", "\\begin{verbatim}\n$x$\n\\end{verbatim}\n$a$", "a"),
        ("a.md", r"$\def\a{x+1}\sqrt\a$ $\require{physics}\sin[2](x)$", r"\sqrt{x+1} ; \require{physics}\sin^{2}(x)"),
        ("a.rst", ".. code-block:: c\n   :caption: :math:`a`\n\n   x\n\n.. autoclass:: A\n\n   :math:`b` $x$", "a ; b"),
        ("a.rst", ".. |a| replace:: :math:`a`\n\n|a|", "a"),
    ],
)
def test_what_is_shown(found, name, text, expected):
    assert found(text, name) == expected


@pytest.mark.parametrize(
    ("name", "text", "others", "expected"),
    [
        ("a.md", "```{include} b.md\n:start-after: one\n:end-before: two\n```", {"b.md": "$x$ one $b$ two $y$"}, "b"),
        ("a.md", "```{include} b.md\n:literal:\n```", {"b.md": "$b$"}, ""),
        ("a.Rmd", "```{r child='b.Rmd'}\n```", {"b.Rmd": "$b$"}, "b"),
        ("p/a.md", "{% include b.md %}", {"_includes/b.md": "$b$"}, "b"),
        ("a.md", '--8<-- "b.md"', {"b.md": "$b$"}, "b"),
        ("a.rst", ".. include:: b.inc", {"b.inc": ":math:`b`"}, "b"),
        ("p/a.md", r"$\f b \g$", {"_config.yml": r"x: {macros: {f: ['a_#1', 1], g: c}}"}, "a_bc"),
        ("p/a.qmd", r"$\f$", {"_quarto.yml": "include-in-header: m.tex", "m.tex": r"\def\f{a}"}, "a"),
        ("a.rst", r":math:`\f`", {"conf.py": "raise SystemExit\nc = {'tex': {'macros': {'f': 'a'}}}"}, "a"),
        ("a.md", r"$\f$", {"_config.yml": "macros: [ \\"}, r"\f"),
        ("a.md", '{% include-markdown "b.md" %} {!b.md!} <!--@include: ./b.md-->', {"b.md": "$b$"}, "b ; b ; b"),
        ("a.md", '@import "b.md"\n\n!include b.md\n\n{% include "b.md" %}', {"b.md": "$b$"}, "b ; b ; b"),
        ("a.qmd", "```{r}\n#| echo: false\n#| child: b.qmd\n```", {"b.qmd": "$b$"}, "b"),
        ("a.rst", "`a` $b$", {"conf.py": "default_role = 'math'\nextensions = ['sphinx_math_dollar']"}, "a ; b"),
        ("a.rst", ".. include:: b.inc\n\n:m:`a`", {"b.inc": ".. role:: m(math)"}, "a"),
        ("a.rst", ".. raw:: latex\n   :file: b.tex", {"b.tex": "$b$"}, "b"),
        ("a.md", r"$\sin[2](x)$", {"_config.yml": "tex: {packages: {'[+]': [physics]}}"}, r"\sin^{2}(x)"),
        ("a.tex", r"\lstinputlisting[mathescape]{b.c} \lstinputlisting{b.c}", {"b.c": "% $b$"}, "b"),
    ],
)
def test_what_comes_from_other_files(found, name, text, others, expected):
    assert found(text, name, others) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "$$a$$ (x)"),
        ("a.md", "$$a \\label{x}$$"),
        ("a.md", "$$a \\tag{x}$$"),
        ("a.md", "$$a$$\n:eqlabel:`x`"),
        ("a.md", "```{math}\n:label: x\na\n```"),
        ("a.qmd", "$$a$$ {#x}"),
        ("a.Rmd", "$$a (\\#x)$$"),
        ("a.rst", ".. math:: a\n   :label: x"),
    ],
)
def test_labels(blocks, name, text):
    (formula,) = blocks(text, name)
    assert [label.name for label in formula.labels] == ["x"]


@pytest.mark.parametrize("name", ["a.md", "a.tex"])
@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "utf-16", "utf-16-be", "utf-8-sig"])
def test_encodings_give_the_same_blocks(blocks, name, encoding):
    text = "Café, déjà vu.\n$$a × b = b²$$ fin" + "€" * (encoding != "latin-1")
    start = codecs.BOM_UTF16_BE * (encoding == "utf-16-be")
    assert blocks(start + text.encode(encoding), name) == blocks(text, name)
    assert any(isinstance(block, Formula) and "×" in block.source for block in blocks(text, name))


@pytest.mark.parametrize(
    "settings", ["mathjax3_config = dict(tex=dict(macros=dict(R='Q')))", "config['tex']['macros'] = {'R': 'Q'}"]
)
def test_macros_of_sphinx(found, settings):
    assert found(r":math:`\R`", "a.rst", {"conf.py": settings}) == "Q"


def test_a_note_of_obsidian_hides_its_comments_and_shows_what_it_embeds(found):
    vault = {".obsidian/app.json": "{}", "b c.md": "$b$"}
    assert found("%% $x$\n\n$$y$$ %% $a$ ![[b c|shown]]", "a.md", vault) == "a ; b"


@pytest.mark.parametrize(
    "text", [".. math:\n\n   a", "..math:: a", ":math: `a`", "math:`a`", ":math:``a``", ":math:`a"]
)
def test_a_slip_in_the_markup_of_a_formula_is_reported(found, text):
    assert found(text, "a.rst").endswith("is not read as markup where it stands")


def test_an_included_notebook_is_not_read_as_markdown(found):
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": r"$\alpha$"}]})
    assert found("{{< include b.ipynb >}} $a$", "a.qmd", {"b.ipynb": notebook}).endswith("as an include ; a")


def test_cells_that_are_typeset_are_read(found):
    cells = [
        {"cell_type": "code", "source": ["%%latex\n", r"\[a=1\]"]},
        {"cell_type": "code", "source": "print('$b$')"},
        {"cell_type": "code", "source": "#@markdown So $e$\nprint('$b$')"},
        {"cell_type": "raw", "source": "$c$", "metadata": {"format": "text/latex"}},
        {"cell_type": "raw", "source": "$d$", "metadata": {}},
    ]
    assert found(json.dumps({"cells": cells}), "a.ipynb") == "[a=1] ; e ; c"


def test_each_cell_is_read_in_its_own_format(found):
    cells = [
        {"cell_type": "raw", "source": "---\nheader-includes: \\def\\f{a}\n---"},
        {"cell_type": "markdown", "source": "---\nProof: $\\f$\n---"},
        {"cell_type": "code", "source": "%%latex\n\n    $$b$$"},
        {"cell_type": "code", "source": "%%html\n<p>$c$</p>"},
        {"cell_type": "raw", "source": "$d$ % $x$", "metadata": {"format": "text/latex"}},
        {"cell_type": "raw", "source": ".. math:: e", "metadata": {"raw_mimetype": "text/restructuredtext"}},
    ]
    assert found(json.dumps({"cells": cells}), "a.ipynb") == "a ; [b] ; c ; d ; [e]"


def test_a_notebook_with_too_much_markdown_is_refused_before_any_is_parsed(blocks, monkeypatch):
    monkeypatch.setitem(files.READERS, "markdown", lambda *_: pytest.fail("it was parsed"))
    cells = [{"cell_type": "markdown", "source": "x" * 2_000_000}] * 3
    with pytest.raises(DocumentError, match="its Markdown is larger"):
        blocks(json.dumps({"cells": cells}), "a.ipynb")


def test_no_directive_of_rst_copies_the_rest_of_the_text(found, monkeypatch):
    lengths, create = [], ViewList.__init__
    monkeypatch.setattr(ViewList, "__init__", lambda own, *a, **k: (create(own, *a, **k), lengths.append(len(own)))[0])
    assert found(".. math:: a\n.. math:: b\n\n" * 100, "a.rst") == " ; ".join(["[a] ; [b]"] * 100)
    assert sum(lengths) < 3000
