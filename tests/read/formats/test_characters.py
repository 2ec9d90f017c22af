"""Characters that are code, or that the document gives a meaning of its own."""

import pytest

DEFINED = "!the document defines * as a command, which is not followed"


def paper(preamble, body):
    return f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"


@pytest.mark.parametrize(
    ("preamble", "code"),
    [
        (r"\DefineShortVerb{\|}", "see |5%| and |$c=d$|"),
        (r"\MakeShortVerb*{\+}", "+$+"),
        (r"\lstMakeShortInline[style=c]!", "!%!"),
        ("", r"\symbol{`$} \char`\[ \string$ \meaning$ \lccode`$=0"),
        ("", r"\verb@%@ \mintinline{bash}{echo ${A%b}}"),
        ("", r"\begin{semiverbatim}$\end{semiverbatim}"),
        ("", r"\doi{10.1/a%3Cb%3E}"),
        ("", r"\site{https://a.org/b_c%20d}"),
        ("", r"\href[page=2]{a%20b}{c} \href {a%b}{c}"),
        ("", r"\url|a%b| \lstinline {$} \SaveVerb{a}|%|"),
        ("", r"\lstinline[language={[x86masm]Assembler}]!%!"),
        (r"\let\code\verb", r"\code|$c=d$| \code*|%|"),
        (r"\newcommand\code{\lstinline[style=c]}", r"\code{5%}"),
        (r"\newcommand\code{\mintinline{c}}", r"\code|%|"),
        (r"\newmintinline{c}{}\CustomVerbatimCommand{\code}{Verb}{}", r"\cinline{%} \code|$|"),
        (r"\NewDocumentCommand\code{v}{\texttt{#1}}", r"\code|$| \code{%}"),
    ],
)
def test_code_hides_nothing_after_it(found, preamble, code):
    assert found(paper(preamble, f"{code} $a=b$ % $e=f$")) == "a=b"


@pytest.mark.parametrize(
    ("preamble", "body", "expected"),
    [
        (r"\DefineShortVerb{\|}", r"\UndefineShortVerb{\|} |$a=b$|", "a=b"),
        (r"\DefineShortVerb{\|}", "$|a|=b$ | $c=d$\n|", "|a|=b ; c=d"),
        (r"\MakeShortVerb{\|}", r"\begin{grid}{|c}$a=b$ |x|\end{grid}", "a=b"),
        ("", "\\textbf{a%20} $c=d$\n} $a=b$", "a=b"),
        ("", r"\catcode`\%=12 a", "!the document makes % an ordinary character, but it is still read as a comment"),
        (r"\newunicodechar{×}{\otimes}", "$a×b=c$", r"a\otimes b=c"),
        (r"\DeclareUnicodeCharacter{03B5}{\ensuremath{\frac12}}", "$ε=c$", r"\frac12=c"),
        (r"\newunicodechar{⁻}{{}^-}\newunicodechar{α}{$\beta$}", "$α⁻¹=c$", r"\beta⁻¹=c"),
        ("", r"$\mathcode`+=43 A=B$", "A=B"),
        (r"\newcommand\path{figures/}\def\f{a}", r"$\f=b$", "a=b"),
        (r"\providecommand\href[2]{#2}\def\url{a}", r"$\url=b$", "a=b"),
        (r"\newunicodechar{≤}{{\symbols ≤}}", "$a≤b$", "a≤b"),
        (r'\mathcode`\*="8000', "$a*b=c$ $a=b$", f"{DEFINED} ; a=b"),
        (r'\mathcode`*=\string"8000', "$a*b=c$", DEFINED),
        ("", r"\Sexpr{d$x} $a=b$ \cite{d$x} $c=d$", "!$ is never closed ; a=b ; !$ is never closed ; c=d"),
        (r"\DeclareMathSymbol{*}{\mathbin}{operators}{`+}", "$a*b=c$", DEFINED),
        ("", r'{\mathcode`*="202B $a*b=c$} $a*b=c$', f"{DEFINED} ; a*b=c"),
        (r'\mathcode`\,="013B \DeclareMathSymbol{a}{\mathalpha}{operators}{`a}', "$a,b=c$", "a,b=c"),
    ],
)
def test_a_character_means_what_the_document_says(found, preamble, body, expected):
    assert found(paper(preamble, body)) == expected


@pytest.mark.parametrize(
    "body",
    [
        r"\begin{tabular}{cc}\def\f{y}$\f=1$ & $\f=2$\end{tabular}",
        r"\begin{tabular}{c}\def\f{y}$\f=1$ \\ $\f=2$\end{tabular}",
        r"a\footnote{\def\f{y}$\f=1$} $\f=2$",
    ],
)
def test_a_definition_ends_with_its_cell_or_footnote(found, body):
    assert found(paper(r"\def\f{x}", body)) == "y=1 ; x=2"
