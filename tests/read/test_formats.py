"""Finding the mathematics, on its true line, in each format."""

import codecs
import json

import pytest

from verify.read import DocumentError, read_document
from verify.terms.printing.text import text

LET = r"let a, b \in \mathbb{R}"
CHAIN = "(a + b)^2 &= (a + b)(a + b) \\\\\n&= a^2 + ab + b^2"
ALIGN = f"\\begin{{align*}}\n{CHAIN}\n\\end{{align*}}\n"
COMMENT = f"<!-- verify\n{LET}\n-->\n"
SLIP = "(a + b) (a + b) = a^2 + a b + b^2"


def notebook(*cells):
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": k, "source": s.splitlines(True)} for k, s in cells]})


def places(found):
    return [(each.line, text(each.claim) if each.claim else each.reason) for each in found]


FORMATS = {
    "notes.md": (f"{COMMENT}\nExpand:\n$$\n\\begin{{aligned}}\n{CHAIN}\n\\end{{aligned}}\n$$\n", None, 9),
    "notes.qmd": (f"---\nimage-alt: $a = b$\n---\n{COMMENT}\n$$\n{CHAIN}\n$$ {{#eq-square}}\n", None, 10),
    "notes.tex": (f"\\begin{{document}}\n% verify: {LET}\nExpand:\n{ALIGN}\\end{{document}}\n$a = b$", None, 6),
    "notes.ipynb": (notebook(("markdown", COMMENT), ("code", "s = '$a = b$'"), ("markdown", f"展开\n{ALIGN}")), 3, 4),
    "notes.txt": (f"{COMMENT}Разложим:\n{ALIGN}", None, 7),
}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(("start", "line_end"), [(b"", "\n"), (codecs.BOM_UTF8, "\r\n"), (b"", "\r")])
def test_the_same_slip_is_on_its_true_line(document, name, start, line_end):
    content, cell, line = FORMATS[name]
    escaped = json.dumps(line_end)[1:-1]
    content = content.replace(r"\n", escaped) if name.endswith("ipynb") else content.replace("\n", line_end)
    found = document(start + content.encode(), name)
    assert [(each.cell, each.line) for each in found] == [(cell, line - 1), (cell, line)]
    assert text(found[1].claim) == SLIP
    assert found[1].unless_proved is None


def test_macros_and_formulas_come_through_input(document, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "local.sty").write_text(
        r"\DeclareMathOperator{\sq}{sq} \def\be{\begin{equation}} \def\ee{\end{equation}}"
    )
    (tmp_path / "macros.tex").write_text("\\newcommand{\\twice}[2][a]{%\n  (#1 + #2)\n(#1 + #2)}\n")
    (tmp_path / "parts" / "one.tex").write_text("Text.\n\\be\n\\sq(a) = a\n\\ee\n")
    main = rf"""\usepackage{{amsmath, local}}
        \input{{macros}}
        % verify: {LET}
        % verify: define \sq(z) = z^2
        \[ \twice{{b}}
           = a^2 + ab + b^2 \]
        \include{{parts/one}}
        \input{{missing}}
        \input{{main}}"""
    found = document(main, "main.tex")
    assert places(found) == [
        (6, SLIP),
        (3, "sq(a) = a"),
        (8, "the file missing was not found, so its formulas and macros are missing"),
        (9, "the file main includes itself"),
    ]
    assert found[1].file == str(tmp_path / "parts" / "one.tex")


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("$$a = b$$", 1),
        ("text\n\\[\na\n= b\n\\]", 4),
        ("\\\\[ a = b \\\\]", 1),
        ("```math\na = b\n```", 2),
        ("```{math}\n:label: one\n\na = b\n```", 4),
        ("```{math} a = b\n```", 1),
        (":::{math}\n:label: one\na = b\n:::", 3),
        ("````{prf:theorem} Name\n:label: x\n\n```{math}\na = b\n```\n````", 5),
        ("```{note}\ntext\n\n$$\na = b\n$$\n```", 5),
        ("> text\n>\n> $$\n> a\n> = b\n> $$", 5),
        ("> > ```math\n> > a = b\n> > ```", 2),
        ("1. text\n\n    $$\n    a = b\n    $$", 4),
        ("- text\n  - more\n\n    ```math\n    a = b\n    ```", 5),
        ("!!! note\n\n    $$\n    a = b\n    $$", 4),
        ("$$\na\n=\n\n    b\n$$", 3),
        ("$$\n\\newcommand{\\same}{=}\n$$\n\n$$a \\same b$$", 5),
        ("It costs $5.\n\n$$a = b$$\n\nor $6.", 3),
        ("\\begin{equation}\\label{eq:x}\n\\begin{split}\na\n&= b\n\\end{split}\n\\end{equation}", 4),
        ("\\begin{eqnarray}\na &=& b \\nonumber\n\\end{eqnarray}", 2),
        ("\\begin{gather*}\na = b % a = 2\n\\end{gather*}", 2),
        ("\\begin{multline}\na \\\\\n= b\n\\end{multline}", 3),
        ("因此：\n\\pmb a = b。", 2),
    ],
)
def test_displays_of_markdown(document, content, line):
    found = document(content, context=LET)
    assert places(found) == [(line, "a = b")]
    assert found[0].unless_proved is None


@pytest.mark.parametrize(
    "content",
    [
        "so $a = b$, then",
        "so $ a = b $ then",
        r"so \(a = b\) then",
        "so {math}`a = b` then",
        "so $`a = b`$ then",
        "It costs $5, and $a = b$.",
        r"It costs \$5, and $a = b$.",
        "| one | $a = b$ |",
        r"其中\pmb a = b，并且",
        r"Hence \mathbf{a} = b holds.",
        r"Άρα \mathbf{a} = b ισχύει.",
    ],
)
def test_inline_formulas_cannot_fail_the_gate(document, content):
    (found,) = document(content, context=LET)
    assert (text(found.claim), found.unless_proved, found.expect) == ("a = b", "open", "open")


@pytest.mark.parametrize(
    "content",
    [
        "```\n$$a = b$$\n```",
        "```latex\n\\[a = b\\]\n```",
        "```{python}\na = b^2\n```",
        "~~~\n<!-- verify\nnonsense\n-->\n~~~",
        "text\n\n    $$a = b$$",
        "`$a = b$` and ``$$a = `b`$$``",
        "<!--\n$$a = b$$\n-->",
        "<!-- verify this with the author -->",
        "<pre>\n$$a = b$$\n</pre>",
        "from $5 = cheap to $10",
        "Set $HOME=/x and $PATH=/y.",
        "[link](https://example.org/?a=$b&c=$d)",
        '<img src="a.png" width=50>',
        "Title\n=====\n\nx = load()",
    ],
)
def test_what_is_not_mathematics(document, content):
    assert document(content, context=LET) == []


@pytest.mark.parametrize(
    "content",
    [
        "% $a = b$",
        "\\begin{verbatim}\n$a = b$\n\\end{verbatim}",
        r"\verb|$a = b$|",
        "\\iffalse\n\\[a = b\\]\n\\fi",
        r"\$5 = \$6",
        r"line\\[2pt] a = b \]",
        r"\newcommand{\law}{$a = b$}",
    ],
)
def test_what_is_not_mathematics_in_latex(document, content):
    assert document(content, "notes.tex", LET) == []


def test_a_comment_hides_a_closing_delimiter_and_may_follow_a_digit(document):
    found = document("\\begin{align}\na &= 2% b\n%\\end{align}\n+ b\n\\end{align}", "notes.tex", LET)
    assert places(found) == [(2, "a = 2 + b")]


def test_markdown_takes_macros_from_included_files(document, tmp_path):
    (tmp_path / "_one.qmd").write_text(r"$$\newcommand{\one}{a}$$")
    (tmp_path / "two.tex").write_text(r"\newcommand\two[1][\one]{#1 + b}")
    found = document("{{< include _one.qmd >}}\n\\input{two}\n\n$$\\one = \\two$$", "notes.qmd", LET)
    assert places(found) == [(4, "a = a + b")]


def test_a_greater_than_sign_is_no_block_quote(document):
    assert places(document("$$\na\n> b\n$$", context=LET)) == [(3, "a > b")]


@pytest.mark.parametrize("name", ["notes.md", "notes.tex"])
def test_an_unclosed_display_does_not_hide_the_next(document, name):
    found = document("$$a = 1\n\nSome prose here.\n\n$$a = b$$\n", name, LET)
    assert places(found) == [(1, "$$ is never closed"), (5, "a = b")]


def test_bare_lines_of_plain_text_form_a_chain(document):
    found = document("We expand.\n(a + b)^2\n= (a + b)(a + b)\n= a^2 + ab\n+ b^2\nDone.", "notes.txt", LET)
    assert places(found)[1:] == [(4, SLIP)]


def test_a_context_file_holds_from_its_lines_and_cells(document):
    cells = notebook(("markdown", "$$a = b$$"), ("markdown", "$$a = b$$\n\n$$a = b$$"))
    found = document(cells, "notes.ipynb", f"{LET}\nat cell 2 line 3\nassume a > 0")
    assert [text(each.claim) for each in found] == ["a = b", "a = b", "a > 0 ⟹ a = b"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("notes.txt", "$a$".encode("utf-16-le"), "notes.txt:1: the file is not text"),
        ("notes.ipynb", '{"cells": [\n{"cell_type": ', "notes.ipynb:2: the notebook is not valid JSON"),
        ("notes.ipynb", "[]", 'no list of "cells"'),
        ("notes.ipynb", '{"cells": [3]}', 'cell 1 of the notebook has no "cell_type"'),
        ("notes.ipynb", '{"cells": [{"cell_type": "markdown", "source": [1]}]}', '"source" of cell 1'),
        ("notes.ipynb", "[" * 100_000, "nested too deeply"),
        ("notes.md", "x" * 5_000_001, "larger than the limit of 5 MB"),
        ("notes.pdf", "", "not a document"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_file_that_cannot_be_used_says_why(document, name, content, message):
    with pytest.raises(DocumentError, match=message):
        document(content, name)


def test_a_missing_file_and_a_bad_context_file_say_why(document, tmp_path):
    with pytest.raises(DocumentError, match=r"absent\.md: cannot open"):
        read_document(tmp_path / "absent.md")
    with pytest.raises(DocumentError, match=r"notes\.context:2: expected `at line N`"):
        document("", context=f"{LET}\nat row five")
