"""Sections, theorems with their proofs, and the prose around the formulas."""

from itertools import groupby

import pytest

from verify.read.formats.blocks import Formula, Prose

# Each has a lemma about a, a theorem about b with its proof c, the lemma's proof d, and e outside them all.
SAME = {
    "a.tex": r"""\newtheorem{lm}{Lemma} \section{One} \begin{lm}\label{x} $a$ \end{lm}
        \begin{theorem}[Name] $b$ \end{theorem} \begin{proof} $c$ \end{proof}
        \begin{proof}[Proof of \Cref{x}] $d$ \end{proof} $e$""",
    "own.tex": r"""\newenvironment{pf}[1][]{\textit{Proof #1.}}{\qed} \section{One}
        \begin{lemma}\label{x} $a$ \end{lemma}
        \begin{thm} $b$ \end{thm} \begin{pf} $c$ \end{pf} \begin{pf}[of \ref{x}] $d$ \end{pf} $e$""",
    "plain.tex": "\\section{One}\n\n\\textbf{Lemma 1.} $a$\n\n{\\bf Theorem 2.} $b$\n\n\\emph{Proof.} $c$\n\n"
    "\\emph{Proof of Lemma 1.} $d$ \\qed\n\nSo $e$",
    "a.md": "# One\n**Lemma 1.** $a$\n\n**Theorem** (Name). Let\n\n$b$\n\n*Proof:* So\n\nWe see $c$\n\n"
    "**Proof of Lemma 1.** $d$ ∎\n\nSo $e$",
    "quoted.md": "One\n===\n> **Lemma 1** Let $a$\n\n> **Theorem.**\n>\n> Let $b$\n\nProof. $c$\n\n"
    "Proof of Lemma 1: $d$ $\\square$\n\nSo $e$",
    "myst.md": "# One\n```{prf:lemma}\n:label: x\n$a$\n```\n:::{prf:theorem} Name\n$b$\n:::\n"
    "```{admonition} Proof\n$c$\n```\n~~~{prf:proof} of {prf:ref}`x`\n$d$\n~~~\n$e$",
    "a.qmd": "# One\n::: {#lem-x}\n$a$\n:::\n\n::: {#thm-y}\n## Name\n$b$\n:::\n\n::: proof\n$c$\n:::\n\n"
    '::: {.proof name="of Lemma \\ref{lem-x}"}\n$d$\n:::\n\n$e$',
    "a.rst": "One\n===\n\n.. lemma::\n   :label: x\n\n   :math:`a`\n\n.. admonition:: Theorem\n\n   :math:`b`\n\n"
    ".. proof::\n\n   :math:`c`\n\n.. proof:: of :ref:`x`\n\n   :math:`d`\n\n:math:`e`",
}


def parts(blocks):
    return {block.source: block.within for block in blocks if isinstance(block, Formula)}


def kinds(blocks):
    return {name: " ".join(part.kind for part in within) for name, within in parts(blocks).items()}


@pytest.mark.parametrize("name", SAME)
def test_every_format_gives_the_same_outline(blocks, name):
    within = parts(blocks(SAME[name], name))
    (section,) = within["e"]
    assert (section.kind, section.title) == ("section", "One")
    assert [[part.kind for part in within[each][1:]] for each in "abcd"] == [["theorem"]] * 2 + [["proof"]] * 2
    assert within["a"][1].name.startswith("lem")
    assert (within["c"][1].proves, within["d"][1].proves) == (within["b"][1], within["a"][1])


def test_headings_nest_and_may_open_a_theorem_or_a_proof(blocks):
    within = parts(blocks("# A\n$a$\n## Theorem 1\n$b$\n## Proof\n$c$\n### Step\n$d$\n# Proofs matter\n$e$", "a.md"))
    assert [len(within[each]) for each in "abcde"] == [1, 2, 2, 3, 1]
    assert within["d"][1].proves is within["b"][1]
    assert within["e"][0].kind == "section"


def test_a_statement_without_a_proof_ends_with_its_sentences(blocks):
    text = "**Theorem.**\n\nLet $a$ be so.\n\n$$b$$\n\nThen $c$ holds.\n\nNext, $d$.\n\nTheorem 2 shows $e$."
    assert kinds(blocks(text, "a.md")) == {"a": "theorem", "b": "theorem", "c": "theorem", "d": "", "e": ""}


def test_a_proof_passes_over_a_remark_and_never_takes_another_theorem_for_the_one_it_names(blocks):
    text = r"""\begin{theorem}$a$\end{theorem} \begin{remark}$b$\end{remark}
        \begin{proof}\begin{claim}$c$\end{claim}\begin{proof}$d$\end{proof} $e$\end{proof}
        \begin{lemma}$f$\end{lemma} \begin{proof}[Proof of Theorem \ref{elsewhere}]$g$\end{proof}"""
    within = parts(blocks(text))
    assert [within[each][-1].proves for each in "deg"] == [within["c"][-1], within["a"][-1], None]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "\\def\\w{convex}Let $f$ be \\emph{\\w},\nby~\\eqref{e_1}\\index{x}. % no\n\n\\item Then $g$ too."),
        ("a.md", "Let $f$ be **convex**,\nby {eq}`e_1`.\n\n- Then $g$ [too](a.md)."),
        ("a.qmd", "> Let $f$ be _convex_,\n> by \\eqref{e_1}.\n\n1. Then $g$ <b>too</b>."),
        ("a.rst", "Let :math:`f` be *convex*,\nby :eq:`e_1`.\n\n* Then :math:`g` too."),
    ],
)
def test_prose_and_formulas_join_into_sentences(blocks, name, text):
    paragraphs = [list(group) for _, group in groupby(blocks(text, name), lambda block: block.paragraph)]
    joined = ["".join(b.text if isinstance(b, Prose) else f"${b.source}$" for b in each) for each in paragraphs]
    assert [" ".join(each.split()) for each in joined] == [r"Let $f$ be convex, by \eqref{e_1}.", "Then $g$ too."]
    assert [block.span.line for block in paragraphs[0]] == [1, 1, 1, 2]
