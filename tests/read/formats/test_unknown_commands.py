"""What is not understood may change a macro, and the doubt passes to whatever depends on that macro."""

import pytest


def paper(body):
    return f"\\documentclass{{article}}\\def\\f{{x}}\n\\begin{{document}}\n{body}\n\\end{{document}}"


def drawing(code):
    return rf"\begin{{tikzpicture}}{code}\end{{tikzpicture}}"


@pytest.mark.parametrize(
    "body",
    [
        r"\opt{a}{\def\f{y}}$\f$",
        r"\opt{a}{\gdef\f{y}}$\f$",
        r"\uncover<2>{\def\f{y}}$\f$",
        r"\opt{a}{\let\f\relax}$\f$",
        r"\foo[a=\def\f{y}]$\f$",
        r"\pgfkeys{a/.code={\def\f{y}}}$\f$",
        r"\pgfkeys{/a/.store in = \f , b}$\f$",
        r"\tikzset{a/.store in=\f}$\f$",
        r"\StrSubstitute{a}{b}{c}[\f]$\f$",
        r"\def\set#1{\read1 to#1}\set\f $\f$",
        r"\foreach\i/\pi in {1/2}{$\pi$}",
        r"\begin{foo}{\f}$\f$\end{foo}",
        r"\tikzpicture\def\f{y}\endtikzpicture $\f$",
        r"\ExplSyntaxOn\cs_set:cpn{f}{y}\ExplSyntaxOff $\f$",
        r"\makeatletter\define@key{a}{b}{\def\f{#1}}\setkeys{a}{b=y}$\f$",
        r"\AtBeginEnvironment{equation}{\def\f{y}}\def\f{z}\begin{equation}\f\end{equation}",
        drawing(r"\foreach\i/\pi in{1/2}\node{\[\pi\]};"),
    ],
)
def test_a_macro_in_the_hands_of_an_unknown_command_is_in_doubt(found, body):
    assert found(paper(body)).startswith("!the meaning of")


@pytest.mark.parametrize(
    "body",
    [
        r"\pgfmathsetmacro\f{2}\edef\g{\f}$\g$",
        r"\ifpdf\def\f{y}\fi\expandafter\def\expandafter\g\expandafter{\f}$\g$",
        r"\ifpdf\def\f{y}\fi\ifthenelse{\equal{\f}{y}}{\def\g{1}}{\def\g{2}}$\g$",
        r"\def\n{1}\ifpdf\def\n{2}\fi\ifnum\n=1 \def\g{1}\else\def\g{2}\fi$\g$",
        r"\def\s{\def\f{y}}\ifpdf\def\s{\def\f{z}}\fi\s$\f$",
        r"\def\s{\def\f{y}}\ifpdf\def\s{}\fi\s$\f$",
        r"\newenvironment{e}{\def\f{y}}{}\ifpdf\renewenvironment{e}{}{}\fi\begin{e}$\f$\end{e}",
        r"\ifpdf\let\f\relax\newcommand\f{z}\fi$\f$",
        r"\ifpdf\def\g{y}\fi\providecommand\g{z}$\g$",
        r"\ifpdf\def\g{}\fi\ifdefined\g\def\f{z}\fi$\f$",
        r"\def\s{\[a=b\]}\patchcmd\s{a}{c}{}{}\s",
        r"\newcommand\e{}\ifx\e\empty\def\f{y}\fi$\f$",
        r"\ifpdf\def\pi{3}\fi$\pi$",
        r"\ifpdf\renewcommand\binom[2]{#1/#2}\fi$\binom ab$",
        r"\ifpdf\renewenvironment{pmatrix}{|}{|}\fi$\begin{pmatrix}a\end{pmatrix}$",
        r"\usepackage{mathtools}\makeatletter\@ifpackageloaded{amsmath}{\def\f{y}}{}$\f$",
    ],
)
def test_doubt_passes_to_what_depends_on_it(found, body):
    assert found(paper(body)).startswith("!the meaning of")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"\textbf{\def\f{y}}\emph{\f}\noindent\f $\f$", "x"),
        (r"\foo{$\f$ and \f\ here}$\f$", "x ; x"),
        (r"\foo{\alpha+\beta}$\alpha$", r"\alpha"),
        ("\\foo\n\\f $\\f$", "x"),
        (r"\foo{\def\f{z}}\def\f{y}$\f$", "y"),
        (r"\foreach\g in{1}{}\newcommand\g{y}$\g$", "y"),
        (r"\ifpdf\def\g{y}\fi$\g$", "y"),
        (r"\usepackage{bm}\makeatletter\@ifpackageloaded{bm}{\def\f{y}}{}$\f$", "y"),
        (r"\providecommand\cup{+}$a\cup b$", r"a\cup b"),
        (r"\begin{tabular}{c}\def\f{z}\tabularnewline$\f$\end{tabular}", "x"),
        (r"\catcode`\|=3 |a=b|", "!the document gives | another category, which is not followed"),
        (r"\catcode`\@=11 \catcode`\$=3 $a$", "a"),
        (r"\ifcolorempty[a]{b}{}{}\def\f{y}$\f$", "y"),
        (r"$\bullet\in A$", r"\bullet\in A"),
        (r"\ligature{->}{y}$a->b$ $a-b>c$", "!the document defines -> as a command, which is not followed ; a-b>c"),
        (r"\def\n{1}\foreach\n in{1,2}{\ifnum\n=2 $a$\fi}", "a"),
        (drawing(r"\node{$\f$};\node{\[\f\]};"), "[x]"),
        (drawing(r"\iffalse\node{\[a\]};\else\node{\[b\]};\fi"), "[b]"),
        (drawing(r"\ifnum\i=1\node{\[a\]};\fi"), "[a]"),
        (drawing(r"\iffalse") + "$a$" + drawing(r"\fi\node{$b$};") + "$c$", "c"),
        (r"\begin{markdown}50% of $a$\end{markdown}$b$ % $c$", "a ; b"),
        (r"\verb[$[ $a$ \verb\$\ $b$ \verb*a$a $c$ \verb |$| $d$", "a ; b ; c ; d"),
        (r"\verb dX $e$ d", "e"),  # a space ends the code in older LaTeX, and papers rely on that
        (r"A\textsuperscript{*} \affil{+}{B} $x^*+1$", "x^*+1"),
        (r"\paragraph{A} \f\ \marginpar{\f} \uncover<2>{\f} \State\f \href{a}{\f} $\f$", "x"),
        (r"\newtheorem{claim}{Claim}\begin{claim}{\f}$\f$\end{claim}", "x"),
        (r"$\gdef\f{y}a$ $\f$", "a ; y"),
        (
            r"$\only<2>{\gdef\f{y}}$ $\f$",
            r"\only<2>{} ; !the meaning of \f depends on a command in a formula, which is not known",
        ),
        (r"\begin{onlyenv}<2>\gdef\f{y}\end{onlyenv}$\f$", "y"),  # beamer runs it on every slide
    ],
)
def test_the_rest_is_read(found, body, expected):
    assert found(paper(body)) == expected


def test_a_file_that_a_doubtful_macro_names_is_one_of_several(found):
    body = r"\ifpdf\def\n{a}\else\def\n{b}\fi\input{\n}$\g$"
    other, inside, after = found(paper(body), "main.tex", {"b.tex": r"\def\g{2}$\g$"}).split(" ; ")
    assert (other, inside) == (r"!\input may bring in another file than b, which was not read", "2")
    assert after.startswith(r"!the meaning of \g")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"\uppercase{$a=b\f$} \lowercase\expandafter{\f $A$} \uppercase{\def\g{a}}$\g$", "A=Bx ; a ; A"),
        (
            r"\let\pmatrix\vmatrix\let\endpmatrix\endvmatrix$\begin{pmatrix}a\end{pmatrix}$",
            r"\begin{vmatrix}a\end{vmatrix}",
        ),
        (r"\renewenvironment{equation}{\[2(}{)\]}\begin{equation}a\end{equation}$c$", "[2(a)] ; c"),
        (r"\let\old\equation\def\equation{\def\f{y}\old}\begin{equation}\f\end{equation}$\f$", "[y] ; x"),
        (r"\renewenvironment{equation}{\foo}{\oof}\begin{equation}a\end{equation}", "[a]"),
        (r"\def\equation{$$}\def\endequation{\eqno(1)$$}\begin{equation}a\end{equation}", "[a]"),
        (r"\NewDocumentCommand\g{O{1}O{#1}m}{#1+#2+#3}$\g a$ $\g[2]a$", "1+1+a ; 2+2+a"),
        (r"\newtoggle{t}{\global\settoggle{t}{true}}\iftoggle{t}{$a$}{$b$}", "a"),
        (r"\def\s{\def\f{y}}{\global\s\global\advance\n1 \def\f{z}}$\f$", "y"),
        (
            r"\ifpdf\let\pmatrix\vmatrix\fi$\begin{pmatrix}a\end{pmatrix}$",
            r"!the formula depends on \ifpdf, whose outcome is not known",
        ),
        (r"\newcommand*\e{}\ifx\e\empty\def\f{y}\fi$\f$", "y"),
    ],
)
def test_what_tex_would_print_is_read(found, body, expected):
    assert found(paper(body)) == expected


@pytest.mark.parametrize(
    ("opener", "closer", "expected"),
    [
        (r"\begin{equation}", r"\end{equation}", "[a]"),
        (r"\[", r"+1\]", r"!the meaning of \ee depends on \ifpdf, which is not known"),
        (r"\[-", r"\]", r"!the formula depends on \ifpdf, whose outcome is not known"),
    ],
)
def test_the_ends_of_a_display_may_differ_between_branches(found, opener, closer, expected):
    body = rf"\ifpdf\def\be{{{opener}}}\def\ee{{{closer}}}\else\def\be{{\[}}\def\ee{{\]}}\fi \be a\ee $b$"
    assert found(paper(body)) == f"{expected} ; b"
