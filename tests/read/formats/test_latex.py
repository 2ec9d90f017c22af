"""LaTeX as TeX reads it."""

import re

import pytest

from verify.read import DocumentError
from verify.read.formats.blocks import ContextLine, Formula
from verify.read.tex.tokens import spell, tokenize


def rows(table):
    return [
        tuple(side.strip().replace("¶", "\n") for side in row.split("⟶")) for row in re.split(r"\n(?! )", table.strip())
    ]


MACROS = r"""
\def\p(#1,#2){#2-#1} $\p(a,{b,c})$ ⟶ b,c-a
\def\a#1\stop{(#1)} $\a x+y\stop$ ⟶ (x+y)
\def\a#1#{#1} $\a x{y}$ ⟶ x{y}
\def\a{x}\edef\b{\a}\def\a{y} $\b\a$ ⟶ xy
\def\a{x}\let\b=\a\def\a{y} $\b\a$ ⟶ xy
\let\old\sqrt \renewcommand\sqrt[1]{\old{#1+1}} $\sqrt x$ ⟶ \sqrt{x+1}
\newcommand\mk[1]{\expandafter\newcommand\csname v#1\endcsname[1]{#1_{##1}}}\mk{x} $\vx i$ ⟶ x_{i}
\def\l#1{\ifx\l#1\else\expandafter\def\csname b#1\endcsname{#1#1}\expandafter\l\fi}\l AB\l $\bB$ ⟶ BB
\def\f{x}{\def\f{y}}\begingroup\def\f{z}\endgroup $\f$ ⟶ x
\def\f{x}{\def\f{y}{\gdef\f{z}}} $\f$ ⟶ z
\def\f{x}{\global\def\f{y}\def\f{z}} $\f$ ⟶ y
\def\f{x} $\def\f{y}\f$ $\f$ ⟶ y ; x
\newcommand\f{x}\providecommand\f{y} $\f$ ⟶ x
\usepackage{changes}\deleted{$a$}\replaced[id=x]{$b$}{$c$}\added{$d$} ⟶ b ; d
\setbox0=\hbox to 2cm{$a$}\sbox\b{$b$}\phantom{$c$}\settowidth\w{$d$} $e$ ⟶ e
\sbox\b{$b$}\usebox\b ⟶ b
\def\f{x}\[\begin{matrix}\def\f{y}\f&\f\gdef\f{z}\\\f\end{matrix}\] ⟶ [\begin{matrix}y&x\\z\end{matrix}]
\def\f{x}\begin{align}\def\f{y}\f&=\f\end{align} ⟶ [\begin{align}y&=x]
\setbox0\null {$a$} ⟶ a
\newcolumntype{C}{>{$}c<{$}}\begin{tabular}{lC}a&b=c\end{tabular} ⟶ !a table's column of mathematics is not read
\begin{subeqnarray}a\end{subeqnarray} ⟶ [\begin{eqnarray}a]
\providecommand\R{Q} $\R$ ⟶ Q
\let\abs\relax $\abs x$ ⟶ \abs x
\def\a{x+1}\def\b{y+1} $\frac\a\b \frac{1}\b \sqrt\a$ ⟶ \frac{x+1}{y+1}\frac{1}{y+1}\sqrt x+1
\makeatletter\def\n{\@ifstar\n@s\n@p}\def\n@s#1{s#1}\def\n@p#1{p#1}\makeatother $\n*x\n y$ ⟶ sxpy
\NewDocumentCommand\f{s O{2} m}{\IfBooleanTF{#1}{-}{+}#3^#2} $\f x\f*[3]y$ ⟶ +x^2-y^3
\NewDocumentCommand\f{o d()}{f\IfValueT{#1}{_{#1}}\IfNoValueF{#2}{(#2)}} $\f[a[1]]((x))\f$ ⟶ f_{a[1]}((x))f
\NewDocumentCommand\f{e{^_}}{#2#1} $\f_a^b$ ⟶ ab
\NewDocumentCommand\f{m O{#1}}{#1#2} $\f a\f b[c]$ ⟶ aabc
\NewDocumentCommand\f{>{\SplitList{,}}m}{#1} $\f{a}$
    ⟶ !the meaning of \f depends on a type of argument in its definition, which is not known
\DeclarePairedDelimiterX\ip[2]\langle\rangle{#1,#2} $\ip[\big]ab$ ⟶ \left\langle a,b\right\rangle
\def\e{\ensuremath{x=1}} \e $\e\text{\e}$ ⟶ x=1 ; x=1\text{$x=1$}
\documentclass{a}\def\f{x}\AtBeginDocument{\def\f{y}}\def\f{z}\begin{document}$\f$ ⟶ y
$\dv[2]{f}{x} \pdv{f}{x}{y} \dv{x} \dd[3]x$
    ⟶ \frac{d^{2}f}{dx^{2}}\frac{\partial^2f}{\partial x\partial y}\frac{d}{dx}d^{3}x
\usepackage{physics}\providecommand\norm[1]{#1} $\norm*{x}\qty(a)\sin[2](x)\log[x]$
    ⟶ \left\lVert x\right\rVert(a)\sin^{2}(x)\log[x]
\def\a{x+1}\def\b{\bm{x}} $\sqrt[3]\a \phantom\a \widehat\a \widehat\b$
    ⟶ \sqrt[3]{x+1}\phantom{x+1}\widehat x+1\widehat{\bm{x}}
\let\p\partial\def\b{y+1}\newcommand\o[1][]{a+b} $\frac\p\b \frac\o\b$ ⟶ \frac\partial{y+1}\frac{a+b}{y+1}
\def\s#1 {(#1)} $\s x+\alpha +y -z \s{a} b$ ⟶ (x+\alpha+y)-z(a)b
\def\s#1%¶{(#1)} $\s x+y$ ⟶ (x)+y
\NewDocumentCommand\f{m !o}{#1\IfValueT{#2}{_#2}} $\f{a}[i] \f{a} [b]$ ⟶ a_ia[b]
\def\a{x}\edef\b{\unexpanded{\a}\a}\def\a{y} $\b$ ⟶ yx
\def\a{x}\edef\a{\expandonce\a+1} $\a$ ⟶ x+1
\protected\def\a{x}\def\c{u}\edef\b{\a\c}\def\a{y}\def\c{v} $\b$ ⟶ yu
\def\f{x}\appto\f{+1}\preto\f{2} $\f$ {\appto\f{a}\gappto\f{b}} $\f$ ⟶ 2x+1 ; 2x+1ab
\newcommand\f[1]{#1}\apptocmd\f{-#1}{}{$e$} $\f x$ ⟶ x-x
\def\f{x}\patchcmd\f{x}{y}{}{} $\f$ ⟶ !the meaning of \f depends on \patchcmd, which is not known
\def\f{x}\pgfmathsetmacro\f{2} $\f$ ⟶ !the meaning of \f depends on \pgfmathsetmacro, which is not known
\def\f{x}\def\g{y}{\csgdef{f}{z}}\cslet{g}\f\letcs\h{g}\csedef{i}{\h} $\f\g\h\i$ ⟶ zzzz
\newcommand\f{x}\newcommand\f{x} $\f$ \newcommand\f{y} $\f$
    ⟶ x ; !the meaning of \f depends on which \newcommand of it counts, which is not known
\def\f{x}\IfSubStr{a}{b}{\def\f{y}}{} $\f$ ⟶ !the meaning of \f depends on \IfSubStr, which is not known
\def\f{x}\textbf{\def\f{y}} $\f$ ⟶ x
\documentclass{a}\def\f{x}\AddToHook{b}{\def\f{y}}\begin{document}$\f$
    ⟶ !the meaning of \f depends on \AddToHook, which is not known
\documentclass{a}\def\f{x}¶¶{\def\f{y}}\begin{document}$\f$ ⟶ x
\documentclass{a}\AtEndPreamble{\def\f{y}}\def\f{x}\begin{document}$\f$ ⟶ y
\def\s#1, #2.{(#1)#2} $\s a,b, c.$ ⟶ (a,b)c
\newcommand\f[1][{a+b}]{x^#1} $\f \f[{b+c}]$ ⟶ x^a+bx^b+c
\providecommand\le{>}\let\Pr\relax\providecommand\Pr{P} $\le\Pr$ ⟶ \le P
\def~{+} $a~b$ $c$ ⟶ !the document defines ~ as a command, which is not followed ; c
\def\f{x}\ExplSyntaxOn\tl_set:Nn\f{y}\ExplSyntaxOff $\f$ ⟶ !the meaning of \f depends on \tl_set:Nn, which is not known
\def\f{x}\csundef{f}\providecommand\f{y} $\f$ ⟶ y
\def\f{x}\def\g{\def\f{y}}{\aftergroup\g} $\f$ ⟶ !the meaning of \f depends on \aftergroup, which is not known
\def\f{x}{\aftergroup\ignorespaces} $\f$ $\bgroup a\aftergroup\egroup$ ⟶ x ; {a\aftergroup}
\def\do#1{\csdef{b#1}{#1#1}}\docsvlist{a, b ,{c},} $\ba\bb\bc$ ⟶ aabbcc
\def\l#1{\ifx\l#1\else\expandafter\def\csname c#1\endcsname{#1}\expandafter\l\fi}\l A B¶ C\l $\cB\cC$ ⟶ BC
\def\f{x}\loop\def\f{y}\ifnum\n<3\repeat $\f$ $a$ ⟶ !the meaning of \f depends on \loop, which is not known ; a
\def\f{x} $\left(\def\f{y}\f\middle|\f\def\f{z}\right)\f$ ⟶ \left(y\middle|x\right)x
\let\l\left\def\left{\mathopen{}\mathclose\bgroup\l} $\left(a\right)$ ⟶ \left(a\right)
\let\l\left\def\left{2\l} $\left(a\right)$ ⟶ !the meaning of \left depends on its new definition, which is not known
\newcommand\f[1][a]{#1}\let\g\f\LetLtxMacro\h\f $\g$ \renewcommand\f[1][a]{2#1} $\g$ $\h$
    ⟶ a ; !the meaning of \g depends on what \let copies of a robust macro, which is not known ; a
\DeclareRobustCommand\f{x}\appto\f{y}\let\g\f\renewcommand\f{\g+1} $\f$ ⟶ xy+1
"""
CONDITIONALS = r"""
\def\f{x}\ifdefempty\g{$a$}{$b$}\def\f{y} \iffalse\ifdefempty\g{}{}\fi $\f$ ⟶ a ; b ; y
\def\f#1{\ifthenelse{\equal{#1}{a}}{x}{y}} $\f{a}\f{ b}$ $\f{a }$
    ⟶ xy ; !the formula depends on \ifthenelse, whose outcome is not known
\def\f#1{\ifstrempty{#1}{x}{y}} $\f{}\f{a}$ $\f{ }$
    ⟶ xy ; !the formula depends on \ifstrempty, whose outcome is not known
\def\a{1} $\ifnum\a=1 2\else 3\fi$ $\ifnum 1=\a 2\else 3\fi$
    ⟶ 2 ; !the formula depends on \ifnum, whose outcome is not known
\csdef{a b}{}\makeatletter\@ifundefined{a b}{$x$}{$a$} ⟶ a
\newif\ifa \ifa $a$ \else $b$ \fi \atrue \ifa $c$ \else $d$ \fi ⟶ b ; c
\newif\ifa {\atrue} \unless\ifa $a$\fi ⟶ a
\iffalse \ifpdf \else $a$ \fi $p \iff q$ \newif\ifb \else $b$ \fi ⟶ b
\def\v{2} \ifnum\v>1 $a$\else $b$\fi \ifcase\v $c$\or $d$\or $e$\else $f$\fi ⟶ a ; e
\def\v{0} \if\v 1 $a$\else $b$\fi \if0\v $c$\fi ⟶ b ; c
\ifdefined\v $a$\fi \ifx\v\undefined $b$\fi \ifcsname v\endcsname $c$\fi ⟶ b
\expandafter\ifx\csname v\endcsname\relax $a$\fi ⟶ a
\newcommand\f[1][]{\ifx\relax#1\relax f\else f_#1\fi} $\f \f[i] \f[\alpha]$ ⟶ ff_if_\alpha
\newcommand\f[1]{\if\relax\detokenize{#1}\relax 0\else 1\fi} $\f{}\f{\alpha}$ ⟶ 01
\newcommand\f[1]{\ifthenelse{\equal{#1}{}\OR\NOT 1<2}{0}{1}} $\f{}\f x$ ⟶ 01
\newtoggle{t}\toggletrue{t}\iftoggle{t}{$a$}{$b$} \newboolean{u}\ifthenelse{\boolean{u}}{$c$}{$d$} ⟶ a ; d
\ifpdf $a$ \else $b$ \fi $c$ ⟶ a ; b ; c
\ifpdf\def\f{x}\else\def\f{y}\fi $\f$ $z$ ⟶ !the meaning of \f depends on \ifpdf, which is not known ; z
\ifpdf\def\f{x}\else\def\f{x}\fi $\f$ ⟶ x
\newif\ifa\ifpdf\atrue\fi \ifa $a$\else $b$\fi ⟶ a ; b
$a \ifnum\value{page}>1 + b\fi$ $c$ ⟶ !the formula depends on \ifnum, whose outcome is not known ; c
$a$ \iffalse $b$ ⟶ a ; !\iffalse has no \fi, so the rest of the file was not read
\newif\ifa\IfSubStr{\jobname}{s}{\atrue}{} \ifa $a$\else $b$\fi ⟶ a ; b
\ifthenelse{\equal{\jobname}{s}}{$a$}{$b$} \ifthenelse{\equal{\alpha}{s}}{$c$}{$d$} ⟶ a ; b ; d
\edef\j{\jobname}\def\s{s}\ifx\j\s $a$\else $b$\fi ⟶ a ; b
\ifpdf\def\s#1{#1}\else\def\s#1{}\fi \s{\[a\]} ⟶ [a]
\ifpdf\def\s{}\else\def\s#1{}\fi \s{\[a\]} ⟶ [a]
\ifpdf\def\s#1{\[#1+1\]}\else\def\s#1{\[#1\]}\fi \s{a} ⟶ [a] ; [a+1]
\ifpdf\newenvironment{s}{}{}\else\NewEnviron{s}{}\fi \begin{s}\[a\]\end{s} ⟶ [a]
\ifpdf\excludecomment{s}\fi \begin{s}\[a\]\end{s} ⟶ [a]
\ifpdf\endinput\fi ¶$a$ \iftrue\endinput\fi ¶$b$ ⟶ a
\begin{document}\ifpdf\end{document}\fi $a$\end{document} $b$ ⟶ a
\def\f#1{\ifx#1\relax a\else b\fi} $\f\alpha \ifdefined\det c\fi \ifdefined\g x\fi$ ⟶ bc
\def\u{1}\def\f#1{\def\t{#1}\ifx\t\u a\else b\fi} $\f 1\f{2}\ifstrequal{\u}{1}{x}{c}$ ⟶ abc
\newtoggle{a}\newboolean{a}\toggletrue{a} $\ifbool{a}{x}{a} \setboolean{a}{True}\ifbool{a}{b}{x}$ ⟶ ab
"""
ENVIRONMENTS = r"""
\newenvironment{my own}{\[}{\]}\begin{my own}a\end{my own} ⟶ [a]
\newtcolorbox{b}[2][]{colback=red,title={$#2=1$},#1}\begin{b}[x]{a}$c$\end{b} ⟶ a=1 ; c
\newmdenv[frametitle={$a$}]{b}\begin{b}$c$\end{b} ⟶ a ; c
\newtcolorbox{b}[1][]{ams equation*,title=$c$,#1}\begin{b}[red]a=b\end{b} ⟶ c ; [a=b]
\def\be{\begin{equation}}\def\ee{\end{equation}} \be a \ee \be b \end{equation} ⟶ [a] ; [b]
\newenvironment{e}[1][x]{\[#1=}{\]} \begin{e}a\end{e} \begin{e}[y]b\end{e} ⟶ [x=a] ; [y=b]
\newenvironment{e}{\equation}{\endequation} \begin{e}a\end{e} ⟶ [a]
\NewEnviron{e}{\[\BODY\]} \begin{e}a\end{e} ⟶ [a]
\NewEnviron{e}{} \begin{e}\[a\]\end{e} $b$ ⟶ b
\NewDocumentEnvironment{e}{m +b}{$#2$}{$#1$} \begin{e}{a}b\end{e} ⟶ b ; a
\newenvironment{m}{\left(}{\right)} $\begin{m}a\end{m}$ ⟶ \left(a\right)
\def\[#1\]{\begin{equation}#1+1\end{equation}} \[a\] ⟶ [a+1]
\newcommand\w[2]{\begin{#1}#2\end{#1}} \w{equation}{a} ⟶ [a]
\begin{dmath*}[label=x]a\end{dmath*} ⟶ [a]
\begin{empheq}[left=\empheqlbrace]{align}a\\b\end{empheq} ⟶ [\left\{a\\b\right.]
\begin{numcases}{f=}a\end{numcases} ⟶ [f=\begin{cases}a\end{cases}]
\[a\\*[-1ex]b\\[0,1]\] ⟶ [a\\b\\[0,1]]
$a$$b$ $$c \text{ if $d$}$$ ⟶ a ; b ; [c\text{if$d$}]
\excludecomment{s}\begin{s}$a$ {\end{s} \includecomment{s}\begin{s}$b$\end{s} ⟶ b
\newenvironment{s}{\comment}{\endcomment}\begin{s}$a$\end{s} $b$ ⟶ b
\lstnewenvironment{s}{}{}\begin{s}$a % \end{s} $b$ ⟶ b
\url{a%b$} \lstinline|$| \verb+$+ $b$ ⟶ b
\begin{tikzpicture}\draw ($(a)+(b)$);\end{tikzpicture} \begin{tabular}{>{$}c<{$}}\end{tabular} $b$ ⟶ b
\newcommand\hide[1]{} \hide{% verify: skip¶} \textbf{% verify: given¶} ⟶ %given
\begin{proof} \[ a \end{proof} \[ b \] ⟶ !\[ is never closed ; [b]
\[ a ¶ \begin{equation} b \end{equation} ⟶ !\[ is never closed ; [b]
$ a ¶¶ $b$ ⟶ !$ is never closed ; b
\begin{verbatim} $a$ ⟶ !\begin{verbatim} is never closed, so the rest of the file was not read
\[a\intertext{so $b$, \(c\)}d\] ⟶ [a\intertext{so$b$,\(c\)}d] ; b ; c
\be x=1\ee
    ⟶ !\be stands outside every formula; a macro or an environment that is not known may open one here
\bi an item \ei ¶¶ \bf size = 1 $a$ ⟶ a
\beq \frac12 = a \eeq
    ⟶ !\frac stands outside every formula; a macro or an environment that is not known may open one here
\def\a{x\a} \a ¶ $b$ ⟶ !the macro \a calls itself or expands past the limit ; b
\documentclass{a} $a$ ⟶ a
"""
LAYOUT = r"""
$a\displaybreak[0]\\[2pt plus 1pt] \smash[b]{c} [1]$ ⟶ a\\\smash{c}[1]
$\begin{pmatrix*}[r]a\end{pmatrix*}\begin{matrix}[r]\end{matrix}$
    ⟶ \begin{pmatrix*}a\end{pmatrix*}\begin{matrix}[r]\end{matrix}
$\textcolor<2->{red}{a} \pause {\color<+>{red}b} \alert<1,3>{c} < d >$ ⟶ \textcolor{red}{a}{\color{red}b}{c}<d>
\newcommand<>\f[1]{\only#2{#1}} $\f<2>{a}$ $a<b$ ⟶ !the meaning of \f depends on the slide, which is not known ; a<b
\newenvironment<>{e}{}{}\begin{e}$a<b$\end{e} ⟶ a<b
$\arraycolsep=1.4pt \medmuskip=0mu plus 1mu \setlength\jot{2pt} a=b \addtocounter{equation}{1}$ ⟶ a=b
$\arraycolsep=.5\jot a=b$ ⟶ !the length that \arraycolsep is set to is not read
$a\\ \noalign{\vskip 2pt} b \noalign{if}$ ⟶ a\\b\noalign{if}
\[\resizebox{.9\hsize}{!}{$a=b$,}\] \[\scalebox{.9}{$a$ if $b$}\] ⟶ [a=b,] ; [\scalebox{$a$if$b$}]
$\begin{multlined}[t][5cm]a\end{multlined}$ ⟶ \begin{multlined}a\end{multlined}
$\begin{array}{r@{{}+{}}l}a&b\end{array}$ ⟶ !the columns of this array put a sign into each row, which is not followed
\newcolumntype{E}{@{{}={}}} $\begin{array}{rEl}a&b\end{array}$
    ⟶ !the columns of this array put a sign into each row, which is not followed
$\begin{array}{@{\hspace{-1em}}>{{}}l}a\end{array}$ ⟶ \begin{array}{@{\hspace{-1em}}>{{}}l}a\end{array}
$\begin{split}a\end{split}\begin{split}b\end{split}$ ⟶ \begin{split}a\end{split}\\\begin{split}b\end{split}
$\begin{matrix}a\end{matrix}\begin{matrix}b\end{matrix}$ ⟶ \begin{matrix}a\end{matrix}\begin{matrix}b\end{matrix}
"""
SHOWN_OR_HIDDEN = r"""
\documentclass{a}\title[$s=1$]{On $\f=1$\thanks{\(b<1\)}}\def\f{a}\begin{document}$c$ ⟶ s=1 ; a=1 ; b<1 ; c
\documentclass{a}\setbeamertemplate{i}{$\bullet$}\catcode`$=3 \foo{>{$}c<{$}}\foo{$#1=1$}\begin{document}$c$ ⟶ c
\documentclass{a}\def\title#1{\gdef\t{#1}}\makeatletter\def\@maketitle{\t}\title{$a=1$}\begin{document}\maketitle
    ⟶ a=1
\section[$a$]{b} \section[$c$]{$c$} \begin{restatable}[$d$]{lemma}{e}\end{restatable} ⟶ a ; c ; d
\begin{alltt}$a$ 5% \(b\)¶\[c\]\end{alltt} $d$ ⟶ b ; [c] ; d
\begin{lstlisting}[mathescape]¶x % $a$¶\end{lstlisting}\begin{lstlisting}[caption={$b$}]¶$x$\end{lstlisting} ⟶ a ; b
\lstset{mathescape=true}\begin{lstlisting}$a$\end{lstlisting}\begin{lstlisting}[mathescape=false]$x$\end{lstlisting}
    ⟶ a
{\lstset{mathescape}}\begin{lstlisting}$x$\end{lstlisting}\lstinline[mathescape]{$a$}\lstinline{$x$} ⟶ a
\lstdefinestyle{s}{mathescape}\lstnewenvironment{e}{\lstset{style=s}}{}\begin{e}$a$\end{e} ⟶ a
\lstdefinelanguage{s}{mathescape}\begin{lstlisting}[language=s]$a$\end{lstlisting} ⟶ a
\lstset{escapeinside={(*@}{@*)}}\begin{lstlisting}$x$ (*@ $a$ @*)\end{lstlisting} ⟶ a
\begin{lstlisting}[escapechar=\%]¶$x$ %$a$%¶\end{lstlisting} ⟶ a
\begin{minted}[mathescape]{php}¶$x = $y // $a$¶\end{minted} ⟶ a
\begin{minted}[escapeinside=||]{c}¶$x$ |$a$|¶\end{minted} ⟶ a
\begin{Verbatim}[commandchars=\\\{\},codes={\catcode`$=3}]¶$a$¶\end{Verbatim} ⟶ a
\begin{tcblisting}{}\[a\]\end{tcblisting}\begin{tcblisting}{listing only}\[x\]\end{tcblisting} ⟶ [a]
\newtheorem{comment}{Comment}\begin{comment}$a$\end{comment} ⟶ a
\let\proof\comment \begin{proof}$x$\end{proof} $a$ ⟶ a
\newenvironment{s}{\setbox0\vbox\bgroup}{\egroup}\begin{s}$x$\end{s} $a$ ⟶ a
\begin{tikzpicture}\node{$x$\\[1ex]};\node{\begin{minipage}{1cm}$a$\end{minipage}\[b\]};\end{tikzpicture} ⟶ a ; [b]
\def\b#1{\begin{tikzpicture}\node{#1};\draw($(x)$);\end{tikzpicture}}\b{\[a\]} $b$ ⟶ [a] ; b
\NewEnviron{e}{\begin{tikzpicture}\node{\BODY};\end{tikzpicture}}\begin{e}\[a\]\end{e} ⟶ [a]
\newenvironment{e}{\begin{tikzpicture}\node\bgroup}{\egroup;\end{tikzpicture}}\begin{e}\[a\]\end{e} $b$ ⟶ [a] ; b
\newenvironment{e}{\begin{tikzpicture}}{\end{tikzpicture}}\begin{e}\draw($(x)$);\end{e} $b$ ⟶ b
\begin{e}a = b + c\end{e} ⟶ !the environment e is not known, so the equation in it was not read
\begin{e}[x]\label{it}a < b \text{ for all } b\end{e}
    ⟶ !the environment e is not known, so the equation in it was not read
\begin{center}n = 1\end{center}\begin{e}[a=b]Take n = 1\end{e}\begin{e}{width=1}$a=b$\end{e} ⟶ a=b
\begin{e}a = 1 \text{ if $b$}\end{e} ⟶ b ; !the environment e is not known, so the equation in it was not read
\def\b{\begin{equation}}\ifpdf\def\b{\begin{equation*}}\fi\b a\end{equation*} $b$ ⟶ [a] ; b
\footnote{$a$}\renewcommand\footnote[1]{}\footnote{$x$} ⟶ a
\usepackage[disable]{todonotes}\todo[inline]{$x$} $a$ ⟶ a
\usepackage{todonotes}\todo{$a$} ⟶ a
\myeq{a = b} ⟶ !\myeq stands outside every formula; a macro or an environment that is not known may open one here
\texttt{a = b} \url{a\_b%c} $a$ \bye ¶$x$ ⟶ a
\begin{tabular*}{1cm}{>{$}c<{$}}a=b\end{tabular*} ⟶ !a table's column of mathematics is not read
"""


@pytest.mark.parametrize(
    ("source", "expected"),
    [row for table in (MACROS, CONDITIONALS, ENVIRONMENTS, LAYOUT, SHOWN_OR_HIDDEN) for row in rows(table)],
)
def test_expansion(found, source, expected):
    assert found(source) == expected


def paper(body, preamble=""):
    return f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n$z$"


MISSING = "was not found, so its formulas and macros are missing"


@pytest.mark.parametrize(
    ("main", "files", "expected"),
    [
        (
            r"\import{s/}{a}",
            {"s/a.tex": r"\input{b}\subimport*{t}{c}", "s/b.tex": "$b$", "b.tex": "$x$", "s/t/c.tex": "$c$"},
            "b ; c",
        ),
        (r"\def\d{s}\input{\d/a_1} \input s/a_1 $b$", {"s/a_1.tex": "$a$"}, "a ; a ; b"),
        (r"\[a \input{b}\]", {"b.tex": "= b"}, "[a=b]"),
        (r"\input{a} $c$", {"a.tex": "$a$ \\endinput\n$b$"}, "a ; c"),
        (paper(r"\subfile{a} $b$"), {"a.tex": paper("$a$")}, "a ; b"),
        (r"\InputIfFileExists{a}{}{$x$} \IfFileExists{b}{$y$}{$b$}", {"a.tex": "$a$"}, "a ; b"),
        (
            paper(r"$\f$", r"\usepackage[b]{p}"),
            {
                "p.sty": r"\DeclareOption{a}{\def\f{a}}\DeclareOption{b}{\def\f{b}}"
                r"\DeclareOption{c}{\def\f{c}}\ProcessOptions $x$"
            },
            "b",
        ),
        (paper(r"$\f$"), {"article.cls": r"\def\f@{a}\def\f{\f@}\def\section{\@startsection}"}, "a"),
        (paper("$a$", r"\input{xypic}\input{macros}"), {}, f"!the file macros {MISSING} ; a"),
        (r"\foreach\n in{1}{\input{c\n}}", {"c1.tex": "$a$"}, rf"!the file c\n {MISSING}"),
        (r"\includechapter{a}", {"a.tex": "$a$"}, r"!\includechapter is not known, so the file a.tex was not read"),
        (r"\input{a} $b$", {"a.tex": "\\begin{tikzpicture}\n" + "\\draw (0,0);\n" * 400_000}, "b"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_includes(found, main, files, expected):
    assert found(main, "main.tex", files) == expected


def test_a_file_that_is_brought_in_without_end_is_refused(found):
    with pytest.raises(DocumentError, match="more files"):
        found(r"\def\a{\input{b}\a}\a", "main.tex", {"b.tex": "b"})


@pytest.mark.parametrize(
    ("start", "body", "expected"),
    [
        ("", r"\input{c/all}\def\f{late}", "b"),
        ("", r"% \include{c/one}", "a"),
        ("", r"\input{c/other}", r"\f"),
        ("% !TeX root = ../main\n", "", "a"),
        ("\\documentclass[../main.tex]{subfiles}\\begin{document}", "", "a"),
    ],
)
def test_a_chapter_has_the_macros_of_its_root(found, start, body, expected):
    files = {"main.tex": paper(body, r"\def\f{a}"), "c/all.tex": r"\def\f{b}\input{c/one}", ".git": ""}
    assert found(start + r"$\f$", "c/one.tex", files) == expected


def test_a_macro_takes_the_span_of_its_call_and_an_argument_keeps_its_own(blocks):
    (formula,) = blocks("\\def\\sq#1{#1^2}\n  \\[ \\sq{x} \\le\n y \\label{a}\\]")
    assert [(t.text, t.line, t.column, t.end_line, t.end_column) for t in formula.tokens] == [
        ("x", 2, 10, 2, 11),
        ("^", 2, 6, 2, 12),
        ("2", 2, 6, 2, 12),
        (r"\le", 2, 13, 2, 16),
        ("y", 3, 2, 3, 3),
    ]
    assert (formula.source, formula.labels) == (" \\sq{x} \\le\n y \\label{a}", (("a", 3),))


def test_a_link_leaves_the_space_before_it(blocks):
    assert [block.text for block in blocks(r"See \href{a}{this}.")] == ["See this."]


def test_a_context_line_keeps_the_macros_of_its_place(blocks):
    found = blocks("\\def\\f{a}{\\def\\f{b}\n% verify: let \\f\n}\n% verify: let \\f\n% verify: \\def\\f{c}\n$\\f$")
    lines = [block for block in found if isinstance(block, ContextLine)]
    assert [spell(line.macros.expand(tokenize(r"\f"))) for line in lines] == ["b", "a"]
    assert [spell(block.tokens) for block in found if isinstance(block, Formula)] == ["c"]
