"""What LaTeX and common packages define, written in TeX. A document's own definition wins over all of it."""

from verify.read.tex.environments import DISPLAYS

KERNEL = r"""
\let\bgroup={ \let\egroup=} \def\empty{} \def\@empty{} \def\long{} \def\outer{}
\def\@firstofone#1{#1} \def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@gobble#1{} \def\@gobbletwo#1#2{}
\def\@ifstar#1{\@ifnextchar*{\@firstoftwo{#1}}} \let\kernel@ifnextchar\@ifnextchar
\let\new@ifnextchar\@ifnextchar
\def\@namedef#1{\expandafter\def\csname#1\endcsname} \def\@nameuse#1{\csname#1\endcsname}
\let\csdef\@namedef \let\csuse\@nameuse \def\undef#1{\let#1\undefined}
\def\@globally#1{\expandafter\gdef\csname#1\endcsname}
\let\csgdef\@globally \def\csedef#1{\expandafter\edef\csname#1\endcsname}
\def\csxdef#1{\expandafter\xdef\csname#1\endcsname} \def\cslet#1{\expandafter\let\csname#1\endcsname}
\def\letcs#1#2{\expandafter\let\expandafter#1\csname#2\endcsname} \def\csletcs#1{\expandafter\letcs\csname#1\endcsname}
\def\@byname#1{\@namedef{cs#1}##1{\csname#1\expandafter\endcsname\csname##1\endcsname}}
\forcsvlist\@byname{appto,gappto,eappto,xappto,preto,gpreto,epreto,xpreto}
\def\csundef#1{\cslet{#1}\undefined} \def\expandonce#1{\unexpanded\expandafter{#1}}
\def\@begindocumenthook{} \def\AtBeginDocument{\g@addto@macro\@begindocumenthook}
\let\AtEndPreamble\AtBeginDocument \let\AfterEndPreamble\AtBeginDocument
\def\@ifclassloaded#1#2#3{\@ifundefined{ver@#1}{#3}{#2}}
\NewDocumentCommand\DeclareOption{s m}{\IfBooleanF{#1}{\@namedef{ds@#2}}}
\NewDocumentCommand\define@key{m m o m}{\@key{#4}} \def\pdfstringdefDisableCommands#1{}
\NewDocumentCommand\newcolumntype{m o m}{\@globally{column@#1}{#3}}
\NewDocumentCommand\DeclareMathOperator{s m m}{\def#2{\operatorname{#3}}}
\def\@theme#1{\expandafter\NewDocumentCommand\csname use#1theme\endcsname{O{} m}{\usepackage[##1]{beamer#1theme##2}}}
\@theme{} \@theme{color} \@theme{font} \@theme{inner} \@theme{outer}
\def\RequirePackageWithOptions{\RequirePackage} \def\LoadClassWithOptions{\LoadClass}
\NewDocumentCommand\AddToHook{m o}{\ifstrequal{#1}{begindocument}{\AtBeginDocument}{\noexpand\AddToHook}}
\def\ensuremath#1{\ifmmode\expandafter\@firstofone\else\expandafter\@inline\fi{#1}} \def\@inline#1{$#1$}
\def\mathpalette#1#2{#1\displaystyle{#2}} \def\mathchoice#1#2#3#4{#1} \def\texorpdfstring#1#2{#1}

\def\IfBooleanT#1#2{\IfBooleanTF{#1}{#2}{}} \def\IfBooleanF#1{\IfBooleanTF{#1}{}}
\def\IfNoValueT#1#2{\IfNoValueTF{#1}{#2}{}} \def\IfNoValueF#1{\IfNoValueTF{#1}{}}
\def\IfValueTF#1#2#3{\IfNoValueTF{#1}{#3}{#2}} \let\IfValueT\IfNoValueF \let\IfValueF\IfNoValueT
\def\ifcsundef{\@ifundefined} \def\ifcsdef#1#2#3{\@ifundefined{#1}{#3}{#2}}
\let\IfBlankTF\ifblank \def\notblank#1#2#3{\ifblank{#1}{#3}{#2}} \def\ifundef#1#2#3{\ifdef{#1}{#3}{#2}}
\def\newbool#1{\expandafter\newif\csname if#1\endcsname} \def\setbool#1#2{\csname#1#2\endcsname}
\def\providebool#1{\@ifundefined{if#1}{\newbool{#1}}{}} \def\notbool#1#2#3{\ifbool{#1}{#3}{#2}}
\def\booltrue#1{\setbool{#1}{true}} \def\boolfalse#1{\setbool{#1}{false}}
\let\newboolean\newbool \let\provideboolean\providebool \def\setboolean#1#2{\setbool{#1}{\@nameuse{@truth@#2}}}
\def\@truth@true{true} \def\@truth@false{false} \let\@truth@True\@truth@true \let\@truth@False\@truth@false
\let\@truth@TRUE\@truth@true \let\@truth@FALSE\@truth@false
\def\newtoggle#1{\newbool{toggle@#1}} \def\providetoggle#1{\providebool{toggle@#1}}
\def\settoggle#1{\setbool{toggle@#1}}
\def\toggletrue#1{\booltrue{toggle@#1}} \def\togglefalse#1{\boolfalse{toggle@#1}}
\def\nottoggle#1{\notbool{toggle@#1}}

\def\excludecomment#1{\@globally{excluded@#1}{}} \let\excludeversion\excludecomment
\def\includecomment#1{\@globally{shown@#1}{}\global\expandafter\let\csname excluded@#1\endcsname\undefined}
\let\includeversion\includecomment \def\specialcomment#1#2#3{\includecomment{#1}}
\def\@listing#1#2#3{\@globally{verbatim@#2}{#1,#3}}
\def\DefineVerbatimEnvironment#1#2{\@listing\Verbatim{#1}} \let\CustomVerbatimEnvironment\DefineVerbatimEnvironment
\let\RecustomVerbatimEnvironment\DefineVerbatimEnvironment
\NewDocumentCommand\lstnewenvironment{m o o m m}{\@listing\lstlisting{#1}{#4}}
\NewDocumentCommand\newtcblisting{o m o o m}{\@listing\tcblisting{#2}{#5}} \let\renewtcblisting\newtcblisting
\NewDocumentCommand\NewTCBListing{o m m m}{\@listing\tcblisting{#2}{#4}} \let\DeclareTCBListing\NewTCBListing
\NewDocumentCommand\newminted{o m m}{\IfValueTF{#1}{\@listing\minted{#1}}{\@listing\minted{#2code}}{#3}}
\def\CustomVerbatimCommand#1#2#3{\def#1{\Verb}} \def\DeclareUrlCommand#1#2{\def#1{\url}}
\NewDocumentCommand\SaveVerb{o m}{\verb} \NewDocumentCommand\newmintinline{o m m}
  {\IfValueTF{#1}{\@namedef{#1}}{\@namedef{#2inline}}{\Verb}}
\def\lstset{\@options\lstlisting} \def\fvset{\@options\Verbatim} \def\tcbset{\@options\tcblisting}
\NewDocumentCommand\setminted{o}{\@options\minted}
\def\lstdefinestyle#1{\@globally{style@#1}} \NewDocumentCommand\lstdefinelanguage{o m o}{\IfValueTF{#3}
  {\@firstoftwo{\lstdefinestyle{#2}}}{\lstdefinestyle{#2}}}
\NewDocumentCommand\newtheorem{s m o m o}{\@globally{heading@#2}{#4}}
\NewDocumentCommand\spnewtheorem{s m o m o m m}{\@globally{heading@#2}{#4}}
\NewDocumentCommand\newmdtheoremenv{o m o m o}{\@globally{heading@#2}{#4}}
\NewDocumentCommand\newtcbtheorem{o m m m m}{\@globally{heading@#2}{#3}}
\NewDocumentCommand\declaretheorem{O{} m O{}}{\@globally{heading@#2}{#1,#3}}
\NewDocumentCommand\newmdenv{O{} m}{\newtcolorbox{#2}{#1}} \def\docsvlist{\forcsvlist\do} \def\maketitle{\@maketitle}
"""
ENVIRONMENTS = r"""
\def\start@align#1#2#3{\@begin{align}}
\def\IEEEnonumber{\@ifstar{}{}} \let\IEEEyesnumber\IEEEnonumber \let\IEEEyessubnumber\IEEEnonumber
\let\IEEEnosubnumber\IEEEnonumber \def\IEEEeqnarraymulticol#1#2#3{#3} \def\IEEEQEDhere{} \def\IEEEeqnarraynumspace{}
\NewDocumentCommand\MoveEqLeft{o}{} \def\lefteqn#1{#1} \def\Aboxed#1{#1} \def\delimsize{} \def\hiderel#1{#1}
\def\empheqlbrace{\{} \def\empheqrbrace{\}} \let\empheqbiglbrace\empheqlbrace \let\empheqbigrbrace\empheqrbrace
\def\eqno{\quad} \let\leqno\eqno \def\eqalign#1{#1} \def\displaylines#1{#1}
\def\ensurestackMath#1{#1} \NewDocumentCommand\stackon{o m m}{\overset{#3}{#2}}
\newenvironment{numcases}[1]{\@begin{equation}#1\@begin{cases}}{\@end{cases}\@end{equation}}
\newenvironment{subeqnarray}{\@begin{eqnarray}}{\@end{eqnarray}} \let\slabel\label
\let\subnumcases\numcases \let\endsubnumcases\endnumcases
\NewDocumentEnvironment{IEEEeqnarraybox}{o o o m}{\@begin{aligned}}{\@end{aligned}}
"""
ENVIRONMENTS += "".join(
    rf"\@namedef{{{name}{star}}}{{\@begin{{{name}}}}} \@namedef{{end{name}{star}}}{{\@end{{{name}}}}}"
    for name in sorted(DISPLAYS)
    for star in ("", "*")
)
ENVIRONMENTS += "".join(
    rf"\NewDocumentEnvironment{{{name}{star}}}{{{arguments}}}{{\@begin{{{shown}}}}}{{\@end{{{shown}}}}}"
    for name, arguments, shown in [("dmath", "o", "equation"), ("xalignat", "m", "align"), ("xxalignat", "m", "align")]
    for star in ("", "*")
)
# Used so widely, and so alike, that they need no definition.
CUSTOMARY = r"""
\def\R{\mathbb{R}} \def\Reals{\mathbb{R}} \def\reals{\mathbb{R}} \def\N{\mathbb{N}} \def\Z{\mathbb{Z}}
"""
PHYSICS = r"""
\DeclarePairedDelimiter\norm\lVert\rVert \DeclarePairedDelimiter\abs\lvert\rvert \def\grad{\nabla}
\def\@power#1{\IfValueT{#1}{^{#1}}} \NewDocumentCommand\dd{o}{d\@power{#1}}
\def\@derivative#1#2#3#4{\IfValueTF{#4}
  {\frac{#1\@power{#2} #3}{#1 #4\@power{#2}}}{\frac{#1\@power{#2}}{#1 #3\@power{#2}}}}
\NewDocumentCommand\dv{s o m g}{\@derivative{d}{#2}{#3}{#4}}
\NewDocumentCommand\pdv{s o m g g}{\IfValueTF{#5}
  {\frac{\partial^2 #3}{\partial #4 \partial #5}}{\@derivative{\partial}{#2}{#3}{#4}}}
"""
PACKAGES = {
    "physics": PHYSICS
    + r"""
\let\derivative\dv \let\partialderivative\pdv \let\pderivative\pdv \let\absolutevalue\abs \let\gradient\grad
\NewDocumentCommand\qty{g}{\IfValueT{#1}{\left\{#1\right\}}} \let\quantity\qty
\DeclarePairedDelimiter\pqty() \DeclarePairedDelimiter\bqty[] \DeclarePairedDelimiter\vqty\lvert\rvert
\DeclarePairedDelimiter\Bqty\{\} \NewDocumentCommand\vb{s m}{\mathbf{#2}} \NewDocumentCommand\va{s m}{\vec{#2}}
\NewDocumentCommand\vu{s m}{\hat{\mathbf{#2}}} \def\vdot{\cdot} \def\div{\divergence} \def\laplacian{\Delta}
\def\Re{\operatorname{Re}} \def\flatfrac#1#2{#1/#2} \NewDocumentCommand\qq{s m}{\quad\text{#2}\quad} \def\qc{,\quad}
\def\qif{\qq{if}} \def\qand{\qq{and}} \def\qfor{\qq{for}} \def\order#1{\mathcal{O}(#1)}
\NewDocumentCommand\ip{s m g}{\langle #2, \IfValueTF{#3}{#3}{#2}\rangle} \let\innerproduct\ip
\def\pmqty#1{\begin{pmatrix}#1\end{pmatrix}} \def\bmqty#1{\begin{bmatrix}#1\end{bmatrix}}
\def\vmqty#1{\begin{vmatrix}#1\end{vmatrix}} \let\mdet\vmqty
\NewDocumentCommand\mqty{d() o d||}{\IfValueT{#1}{\pmqty{#1}}\IfValueT{#2}{\bmqty{#2}}\IfValueT{#3}{\vmqty{#3}}}
\def\@function#1{\expandafter\let\csname @\string#1\endcsname#1
  \NewDocumentCommand#1{o d()}{\IfValueTF{##2}{\csname @\string#1\endcsname\@power{##1}(##2)}
  {\csname @\string#1\endcsname\IfValueT{##1}{[##1]}}}}
\@function\sin \@function\cos \@function\tan \@function\sinh \@function\cosh \@function\tanh
\@function\log \@function\ln
""",
    "changes": r"""
\NewDocumentCommand\added{o m}{#2} \NewDocumentCommand\deleted{o m}{} \NewDocumentCommand\replaced{o m m}{#2}
""",
    "todonotes": r"\DeclareOption{disable}{\NewDocumentCommand\todo{o m}{}}\ProcessOptions",
    "commath": r"""
\DeclarePairedDelimiter\del() \DeclarePairedDelimiter\sbr[] \DeclarePairedDelimiter\cbr\{\} \def\dif{d}
\NewDocumentCommand\od{o m m}{\@derivative{d}{#1}{#2}{#3}} \let\dod\od \let\tod\od
\NewDocumentCommand\pd{o m m}{\@derivative{\partial}{#1}{#2}{#3}} \let\dpd\pd \let\tpd\pd
""",
}
PRELUDE = KERNEL + ENVIRONMENTS + CUSTOMARY + PHYSICS
