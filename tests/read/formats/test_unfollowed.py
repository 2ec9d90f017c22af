"""What a file holds beside LaTeX is not read as mathematics, and what is not followed is said to be so."""

import pytest

FILES = {
    "b.tex": "$a=b$",
    "b.md": "$a=b$",
    "b.html": "<p>$$a=b$$</p>",
    "b.csv": ":math:`a=b`",
    "head.html": '<script>f("$$a=b$$")</script>',
    "macros.tex": r"\def\f{a}",
}
BESIDE = "!this formula can't be told from the cells beside it; write it on one line"
TAG = "!a formula as a picture or a tag is not read"


def paper(body, preamble=""):
    return f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"


@pytest.mark.parametrize(
    ("name", "text", "held"),
    [
        ("a.md", "$$x+x={{ c }}x$$", "{{ c }}"),
        ("a.md", "$$x+x={{rate}}x$$", "{{rate}}"),
        ("a.md", "---\nsubstitutions:\n  c: 2\n---\n$$x+x={{c}}x$$", "{{c}}"),
        (
            "a.ipynb",
            '{"cells":[{"cell_type":"markdown","metadata":{"variables":{"c":"2"}},"source":"${{c}}$"}]}',
            "{{c}}",
        ),
        ("a.md", r"{% assign c = 2 %} $$\frac{{c}}{2}=1$$", "{{c}}"),
        ("a.md", "{% raw %}{% endraw %} $$x={{ c + 1 }}$$", "{{ c + 1 }}"),
        ("a.md", "$$x{% if a %}=1{% endif %}$$", "{% if a %}"),
        ("a.qmd", "$$x={{< var c >}}$$", "{{< var c >}}"),
        ("a.rst", ".. math:: x={{ c }}", "{{ c }}"),
        ("a.tex", r"\[x={{ c }}\]", "{{ c }}"),
    ],
)
def test_a_template_is_no_symbol(found, name, text, held):
    assert found(text, name) == f"!the formula holds {held}, which a template may fill in"


@pytest.mark.parametrize("held", ["<br>", "</sup>", "<!--", r"\="])
def test_markup_is_no_relation(found, held):
    assert found(f"$$x {held} y$$", "a.md") == f"!the formula holds {held}, which is markup and not LaTeX"


@pytest.mark.parametrize("formula", [r"\frac{{dx}}{{dt}}", r"\frac{{{x}}}{2}", "1+{{x_i}}", "{{x}^{2}}", r"a<b\\=c>d"])
def test_braces_and_signs_of_latex_are_read(found, formula):
    assert found(f"$${formula}$$", "a.md") == f"[{formula}]"


def test_nothing_is_filled_in_where_templates_are_off(found):
    assert found("{% raw %}$${{ c }}$${% endraw %}", "a.md") == "[{{c}}]"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.rst", "+----------+---+\n| :math:`a | x |\n| = b`     | y |\n+----------+---+", "a=b"),
        ("a.md", "+---+-----+\n| x | $$  |\n| y | a=b |\n| z | $$  |\n+---+-----+", "[a=b]"),
        ("a.md", "+-----+-----+\n| $a= b +c$ |\n+-----+-----+\n|$|a|$|$a=b$|\n+-----+-----+", "a=b+c ; |a| ; a=b"),
        (
            "a.rst",
            "+----------+----------+\n| :math:`a | :math:`c |\n| = b`     | = d`     |\n+-----+",
            f"!:math: is not read as markup where it stands ; {BESIDE}",
        ),
        ("a.rst", "======== ==\nh        h\n======== ==\n:math:`a x\n=b`      y\n======== ==", BESIDE),
        ("a.rst", "== ========\nx  :math:`a\n   = b`\n== ========\n\n:math:`c\n= d`", "a=b ; c=d"),
        ("a.md", "------ -----\n$a=b   x\n+c$    y\n------ -----", BESIDE),
        ("a.md", "a   b\n--- ---\n1   2\n\n$$a=b+c+d\n+e$$\n\n---\n", "[a=b+c+d+e]"),
    ],
)
def test_a_formula_takes_nothing_from_the_cells_beside_it(found, name, text, expected):
    assert found(text, name) == expected


@pytest.mark.parametrize(
    ("name", "text", "file"),
    [
        ("a.qmd", "{{< embed gone.ipynb#cell >}}", "gone.ipynb"),
        ("a.md", '{{< own file="b.md" >}}', "b.md"),
        ("a.md", "{% include b.html %}", "b.html"),
        ("a.md", "{{#template b.md}}", "b.md"),
        ("a.md", "--8<--\nb.md\n--8<--", "b.md"),
        ("a.md", "[!INCLUDE [x](b.md)]", "b.md"),
        ("a.md", "[x](b.md ':include')", "b.md"),
        ("a.md", "```{.include}\nb.md\n```", "b.md"),
        ("a.Rmd", '`r knitr::knit_child("b.md")`', "b.md"),
        ("a.qmd", "---\ninclude-after-body: b.tex\n---\n", "b.tex"),
        ("a.rst", ".. raw:: html\n   :file: b.html", "b.html"),
        ("a.rst", ".. csv-table::\n   :file: b.csv", "b.csv"),
    ],
)
def test_a_file_that_a_page_brings_in_is_not_lost(found, name, text, file):
    assert found(text, name, FILES) == f"!this way to bring in {file} is not followed, so the file was not read"


@pytest.mark.parametrize(
    ("text", "command"),
    [
        (paper(r"\load{t}", r"\def\load#1{\ExecuteMetaData[b.tex]{#1}}"), r"\ExecuteMetaData"),
        (paper(r"\CatchFileDef\x{b.tex}{}"), r"\CatchFileDef"),
        (paper("", r"\CatchFileDef{\x}{b}{}"), r"\CatchFileDef"),
        (paper(r"\LTXtable{\textwidth}{b.tex}"), r"\LTXtable"),
    ],
)
def test_a_file_that_a_command_brings_in_is_not_lost(found, text, command):
    assert found(text, "a.tex", FILES) == f"!{command} is not known, so the file b.tex was not read"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", paper(r"\texttt{b.tex} \includegraphics{b} \gls{b}", r"\includeonly{b}\typeout{b.tex}")),
        ("a.md", '{% link b.md %} {{< ref "b.md" >}} {% include card.html url="gone.md" %} {% include head.html %}'),
        ("a.md", "![a](https://math.example.org/a.png?v=1) [a](https://math.example.org/q?a=b)"),
        ("a.qmd", "---\ninclude-before-body: macros.tex\n---\n"),
    ],
)
def test_a_file_that_is_only_named_or_has_no_formula_gives_no_result(found, name, text):
    assert found(text, name, FILES) == ""


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", '<Latex>a=b</Latex> {% equation %}a=b{% endequation %} <TeX math="a=b" />', " ; ".join([TAG] * 3)),
        ("a.md", '<Latex>$a$</Latex> {{ "$b$" | markdownify }}', "a ; b"),
        ("a.md", "![](https://math.example.org/?from=a=b)", TAG),
        ("a.md", "{% include_relative {{ name }} %}", "!a template names the file, so it was not read"),
        ("a.md", ":::{embed} #cell\n:::\n$a$", "!what is embedded is not followed ; a"),
        ("a.md", r"\subfile{b}", r"!\subfile{b} is not followed outside LaTeX"),
        ("a.md", "```{.math #name}\na\n```\nhttps://example.org,\\(b\\)", "[a] ; b"),
        ("a.md", "[^1]: > $$a\n    > =b$$", "[a=b]"),
        ("a.qmd", "---\ninclude-after: |\n  $$a$$\n---\n", "[a]"),
        ("a.rst", r":Math:`a` :nbsphinx-math:`\[b\]` :raw-html:`\(c\)`", "a ; [b] ; c"),
        ("a.rst", ".. mymath::\n\n   a=b", "!the directive mymath is not known, so the equation in it was not read"),
        ("a.tex", r"\begin{tikzpicture}\node{$a$$b$};\node{$$c$$ $d$};\end{tikzpicture}", "[c]"),
        ("a.tex", r"\Verb|$| $a$ \mint{c}|$| \nolinkurl{a%20b} $b$", "a ; b"),
        ("a.md", "<d-footnote>\n\n    $$a$$\n\n</d-footnote>\n\n    $$x$$", "[a]"),
        ("a.md", "{{< notice >}}\n\n    $$a$$\n\n{{< /notice >}}\n\n<pre>\n\n    $$x$$\n\n</pre>", "[a]"),
        ("a.qmd", "```{=typst}\n$a=b$\n```", "!formulas in {=typst} are not read"),
        ("a.ipynb", '{"cells": [{"cell_type": "code", "source": "%md $a$"}]}', "a"),
        (
            "a.tex",
            r"\def\q{\[a\]}\begin{tikzpicture}\node{\q};\end{tikzpicture}$b$",
            r"!the display that \q opens in this drawing is not read ; b",
        ),
        ("a.md", r"$$a\\[5px]b\\[1rem]c$$", r"[a\\b\\c]"),
    ],
)
def test_mathematics_in_other_markup_is_read_or_reported(found, name, text, expected):
    assert found(text, name) == expected


def test_a_letter_in_two_braces_is_a_letter(found):
    assert found("n: the size\n\n$${{x}}+{{n}}=x_{{n}}$$", "a.md") == "[{{x}}+{{n}}=x_{{n}}]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\node{$c=d$}; \[a=b\]", "[a=b] ; e=f"),
        (r"\draw (0,0) node {$c=d$};", "e=f"),
        (r"\input{gone}", "!the file gone was not found, so its formulas and macros are missing ; e=f"),
    ],
)
def test_a_file_in_a_drawing_is_part_of_it(found, text, expected):
    body = r"\begin{tikzpicture}\node{\input{part}}; \input{data\i}\end{tikzpicture} $e=f$"
    assert found(paper(body), "a.tex", {"part.tex": text}) == expected


@pytest.mark.parametrize("head", ["---\nlayout: post\n---", "{% include head.html %}"])
@pytest.mark.parametrize(
    "macros",
    [
        r"<div hidden>$$\newcommand{\abs}[1]{(#1)}$$</div><!-- \(\def\abs{}\) -->",
        r"<script>MathJax = {tex: {macros: {/* ours */ f: g(1), h: [a, 1], abs: [String.raw`(#1)`, 1]}}}</script>",
    ],
)
def test_macros_come_from_the_templates_of_jekyll(found, head, macros):
    files = {"_layouts/post.html": "---\nlayout: base\n---", "_layouts/base.html": "{% include head.html %}"}
    files |= {"_includes/head.html": "{% include head.html %}{% include math.html %}", "_includes/math.html": macros}
    assert found(head + "\n\n$\\abs{x}=x$", "_posts/a.md", files) == "(x)=x"


@pytest.mark.parametrize(("files", "expected"), [({"config.toml": ""}, "a=b ; [c=d] ; e=f"), ({}, "")])
def test_formulas_of_hugo_may_stand_in_backticks(found, files, expected):
    assert found("`$a=b$` `$$c=d$$` `\\(e=f\\)` `$A/$B` `$x`", "content/post/a.md", files) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "{% raw %}{% include x.md %} $a=b${% endraw %}", "a=b"),
        ("a.md", "{% raw %}{% endraw %}\n{% include x.md %}\n{% raw %}$a=b${% endraw %}", "c=d ; a=b"),
        ("a.md", "<pre-view>$a=b$</pre-view> <pre>$c=d$</pre>", "a=b"),
        ("a.md", '---\nmyst:\n  substitutions:\n    rule: "$a=b$"\n---\n{{ rule }}', "a=b"),
        ("a.mdx", "<Latex>{`$a=b$`}</Latex> <B>{`${a}=${b}`}</B>", "!a formula in a component is not read"),
        ("a.txt", "``One'' has $a=b$ and ``two'', but `$c='d'$` is code.", "a=b"),
        ("a.rst", "It`s `a=b`:math:.", "a=b"),
        ("a.rst", "It`s :math:`a=b`.", "a=b"),
        ("a.rst", "``One'' :math:`a=b`.\n\n``:math:`c=d` ``", "a=b"),
    ],
)
def test_what_only_looks_like_markup_hides_no_formula(found, name, text, expected):
    assert found(text, name, {"_includes/x.md": "$c=d$"}) == expected
