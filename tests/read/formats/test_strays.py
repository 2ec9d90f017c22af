"""Signs that look like markup, and must hide no formula."""

import pytest

UNCLEAR = "!tools differ on whether this <!-- hides the next paragraphs; start a line with it"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Type <!-- first.\n\n$a=1$\n\n<!-- $b=1$ -->", "a=1"),
        ("Type <!-- first.\n\n$a=1$\n\nA --> B $b=1$", f"{UNCLEAR} ; b=1"),
        ("Text <!-- $a=1$\n$b=1$ --> $c=1$", "c=1"),
        ("Text <!-- one\n\ntwo --> $c=1$", "c=1"),
        ("<!--\n\n$a=1$\n\n<!-- b --> $c=1$", "c=1"),
        ("Text <!-- verify\nlet a\n\nlet b\n-->", "%let a ; %let b"),
        ("The <code> tag\n\n$a=1$\n\n<code>$b=1$</code>", "a=1"),
        ("The <script> tag\n\n$a=1$\n\n<script>$b=1$</script>", "a=1"),
        ("It costs $5 ($a=1$).", "a=1"),
        ("In US$ **$a=1$**", "a=1"),
        ("$ a $=1$ b $", "a ; b"),
        (r"Use \def for it: $a^{2}=1$", "a^{2}=1"),
        ("<table>\n\n    <td>$a=1$</td>\n</table>\n\n    $b=1$", "a=1"),
        ("```python\nx```\n\n$a=1$", "!this fence is never closed"),
        ("```python\n'$a=1$'", ""),
        ("II. Second\n\n    $$a=1$$", "[a=1]"),
        ("> ```{math}\n> a=1\n>\n> b\n> > 1\n> ```", r"[a=1\\b>1]"),
        ("::: {.note} $a=1$\n:::", "a=1"),
        (
            "---\nNote: a\n\n$$a=1$$\n\n---\n$b=1$",
            "!the front matter is not valid YAML, and the display in it was not read ; b=1",
        ),
    ],
)
def test_in_markdown(found, text, expected):
    assert found(text, "a.md") == expected


def test_pandoc_lets_any_comment_span_paragraphs(found):
    assert found("Text <!-- one\n\n$a=1$ --> $b=1$", "a.qmd") == "b=1"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So on\n.. up to :math:`a=1`\n\n.. not :math:`b=1`", "a=1"),
        ("- So on\n  .. up to :math:`a=1`\n\n  .. not :math:`b=1`", "a=1"),
        ("Text\n.. verify: let a", "%let a"),
        ("See::math:`a=1`", "a=1"),
        ("Two (``) and :MATH:`a=1` and ``:math:`b=1` ``", "a=1"),
        ("== ===========\na  b\n== ===========\n.. :math:`a=1`\n== ===========\n\n.. :math:`b=1`", "a=1"),
        ("+----+-----------+\n|a:: |b          |\n|    |           |\n|  c |:math:`a=1`|\n+----+-----------+", "a=1"),
        (".. parsed-literal::\n\n   >>> :math:`a=1`", "a=1"),
        (".. plot:: a.py\n\n   :math:`a=1`\n\n.. plot::\n\n   ':math:`b=1`'", "a=1"),
        (".. math::\n\na=1", "!this directive holds no formula; indent the formula under it"),
    ],
)
def test_in_rst(found, text, expected):
    assert found(text, "a.rst") == expected


@pytest.mark.parametrize(
    ("text", "files", "expected"),
    [
        ("`a`\n\n.. default-role:: math\n\n`b`\n\n.. default-role::\n\n`c`", {}, "b"),
        ("`a`\n\n.. default-role:: code\n\n`b`", {"conf.py": "default_role = 'math'"}, "a"),
        ("`a`", {"conf.py": "rst_prolog = '''\n.. default-role:: math\n'''"}, "a"),
        ("`a`\n\n.. include:: b.txt\n\n`c`", {"b.txt": ".. default-role:: math\n\n`b`"}, "b ; c"),
        (".. role:: m(math)\n.. default-role:: m\n\n`a`", {}, "a"),
        ("::\n\n   .. default-role:: math\n\n`a`", {}, ""),
    ],
)
def test_a_default_role_holds_until_the_next(found, text, files, expected):
    assert found(text, "a.rst", files) == expected
