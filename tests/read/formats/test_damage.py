"""Whatever the markup, reading gives blocks at true places, and a sound display after a damaged start is not lost."""

import random
import re

import pytest

from verify.read.formats.blocks import ContextLine, Formula, Problem, Prose

LATEX = r"""
{ } { } [ ] $ $$ \[ \] \( \) #1 ## # % * ^ \\ a 1 = < \a \a \b \def \def\a \edef\b \let \global \newcommand
\newcommand\a \newenvironment{e} \NewEnviron{e} \NewDocumentCommand\b {s o m} {e{^_}} {r()} {u} {b} {t} {d} \begin{e}
\end{e} \begin \end \begin{align} \end{align} \begin{proof} \end{proof} \begin{empheq} \begin{verbatim} \end{verbatim}
\begin{document} \documentclass{a} \usepackage{physics} \iffalse \iftrue \ifx \ifnum \ifcase \ifpdf \ifthenelse \else
\or \fi \unless \newif \csname \endcsname \expandafter \noexpand \string \@ifnextchar \makeatletter \input
\input{other} \import \section \label \tag \frac \text \ensuremath \footnote \ref \dv \DeclarePairedDelimiterX \verb
\begingroup \endgroup \ProcessOptions \equal \not
"""
MARKDOWN = r"""
$ $$ \[ \] \\( \\) ` ``` ```` ~~~ ::: :::: {math} {note} {prf:proof} {include} {eval-rst} {raw} {r} {=latex} latex
other.tex :label: --- === # > - 1. (a) [^1]: : !!! <!-- --> verify: % {% %} math endmath {#thm-a} (a)= {eq} Theorem.
Proof. a = ∎ \newcommand\a{ } \begin{align} \end{align} \begin{proof} \input{other} macros: layout: .. math:: note::
include:: :math: :: _a:
"""
SPACES = ["", "", "", " ", " ", "\n", "\n\n", "\n   ", "\n\n    "]


def damaged(rng, words):
    return "".join(rng.choice(words) + rng.choice(SPACES) for _ in range(rng.randint(1, 25)))


def fuzz(blocks, name, seed, rounds):
    rng, words = random.Random(seed), (LATEX if name.endswith("tex") else MARKDOWN).split()
    for _ in range(rounds):
        text = damaged(rng, words)
        lines = text.split("\n")
        for block in blocks(text, name, {"other.tex": r"\def\b{b}"}):
            _, _, line, column, end_line, end_column = block.span
            assert (1, 1) <= (line, column) <= (end_line, end_column), text
            assert end_line <= len(lines), text
            match block:
                case Formula(tokens=tokens, error=error):
                    assert bool(tokens) != bool(error), text
                    assert all(line <= token.line <= end_line for token in tokens), text
                case Prose(text=said) | ContextLine(text=said) | Problem(cause=said):
                    assert said.strip(), text


@pytest.mark.parametrize("name", ["a.tex", "a.md", "a.qmd", "a.rst", "a.txt"])
def test_damaged_markup_is_read(blocks, name):
    fuzz(blocks, name, 0, 200)


def test_damaged_latex_hides_no_display_in_silence(blocks):
    """Without the commands whose purpose is to hide or to take what follows."""
    rng = random.Random(0)
    words = [word for word in LATEX.split() if re.fullmatch(r"\W+|\w|\\(?:begin|end)\{.*|\\(?:iffalse|fi|frac)", word)]
    for _ in range(300):
        text = damaged(rng, words) + "\n\nSome words here.\n\n\\[ z = 9 \\]\n"
        found = blocks(text)
        assert any(isinstance(b, Problem) or (isinstance(b, Formula) and "z = 9" in b.source) for b in found), text
