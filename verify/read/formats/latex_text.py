"""What LaTeX's commands do to prose. Any other command is left out of it, and its arguments are prose."""

import re

from verify.read.tex.tokens import commands

SECTIONS = {
    name: level
    for level, name in enumerate(commands("part chapter section subsection subsubsection paragraph subparagraph"), 1)
}
REFERENCES = frozenset(commands("ref eqref cref Cref autoref Autoref vref Vref nameref fullref labelcref thmref"))
# How many arguments are not prose, beside the optional ones.
DROPPED_ARGUMENTS = {
    **dict.fromkeys(commands("\\ hyperref bibitem"), 0),
    **dict.fromkeys(
        commands(
            "cite citep citet citealp citeauthor citeyear parencite textcite autocite nocite index includegraphics "
            "vspace hspace color textcolor colorbox pagestyle thispagestyle pagenumbering bibliography pageref "
            "bibliographystyle hypersetup tikzset captionsetup raisebox scalebox parbox cline cmidrule "
            "stepcounter refstepcounter hypertarget hyperlink newlength newcounter"
        ),
        1,
    ),
    **dict.fromkeys(
        commands("setlength addtolength setcounter addtocounter resizebox rule multicolumn fontsize setkeys"), 2
    ),
    r"\addcontentsline": 3,
}
# These are known to set no macro, and to run no definition outside its group.
ONLY_TYPESET = re.compile(
    r"\\(?:text(?:bf|it|rm|sf|tt|sc|sl|up|normal)?|emph|underline|[mfhv]box|(?:make|frame)box|footnote(?:text)?|caption"
    r"|(?:sub)*(?:section|paragraph)|chapter|part|(?:frame|sub)?title|author|date|thanks|frame|item|label|[A-Za-z]*ref"
    r"|(?:no)?indent|centering|centerline|ragged(?:left|right)|q?quad|[hv]fill|(?:small|med|big)skip|new(?:line|page)"
    r"|clearpage|(?:line|page)break|hline|(?:top|mid|bottom)rule|relax|protect|xspace|pause|alert|[lc]?dots|@maketitle"
    r"|bf|it|em|rm|sf|tt|sc|(?:bf|md)series|(?:it|sc|up)shape|(?:rm|sf|tt)family|normalfont|selectfont|(?:un)?boldmath"
    r"|tiny|small|(?:script|footnote|normal)size|(?i:large|huge)|(?:display|script)style|si|SI|num|sisetup|setlist"
    r"|shorthando(?:n|ff)|robustify|MakeRobust|typeout|show|(?:Declare|Set)\w*(?:Alphabet|Font\w*|Accent|Delimiter))"
)
# These set no macro that they are handed, but a definition in their arguments may outlast them.
ONLY_SHOW = re.compile(
    r"\\(?:text(?:su(?:per|b)script|degree|e[mn]dash)|(?:La)?TeX|[SP]|(?:en)?space|hfil|marginpar|nomenclature|multirow"
    r"|uncover|(?:in)?visible|onslide|structure|framesubtitle|institute|keywords|hl|ul|uline|sout|todo|makecell"
    r"|(?i:state|require|ensure|return|comment)|verb)"
)
# What is only measured, by the number of arguments.
UNSHOWN = dict.fromkeys(commands("phantom hphantom vphantom"), 1)
UNSHOWN |= dict.fromkeys(commands("settowidth settoheight settodepth"), 2)
SAVING = commands("setbox sbox savebox")
SHOWING_A_BOX = r"\\(?:usebox|(?:un[hv])?(?:box|copy))(?![A-Za-z])"
TABLES = {"tabular": 1, "longtable": 1, "array": 1, "minipage": 1, "subfigure": 1, "column": 1, "multicols": 1}
TABLES |= {"tabularx": 2, "tabulary": 2, "xltabular": 2, "tabular*": 2, "wrapfigure": 2, "thebibliography": 1}
TABLES |= dict.fromkeys(["supertabular", "xtabular", "NiceTabular", "tblr", "longtblr"], 1)
TEXT_ENVIRONMENTS = (TABLES.keys() - {"array"}) | {
    name
    for names in (
        "document abstract center flushleft flushright quote quotation verse itemize enumerate description list",
        "figure table frame block alertblock exampleblock columns tabbing titlepage algorithmic",
        "tiny scriptsize footnotesize small large Large",
    )
    for name in names.split()
}
SPELLED = {
    **dict.fromkeys("{}", ""),
    **dict.fromkeys(["~", "&", "\\\\", r"\ ", r"\,", r"\;", *commands("quad qquad newline space hfill")], " "),
    **{"\\" + sign: sign for sign in "%$&#_{}"},
    **dict.fromkeys(commands("ldots dots"), "…"),
    **dict.fromkeys(commands("qed qedsymbol"), "∎"),
    **dict.fromkeys(commands("cite citep citet citealp parencite textcite autocite"), "[…]"),
    r"\LaTeX": "LaTeX",
    r"\TeX": "TeX",
    r"\S": "§",
    r"\ss": "ß",
}
MATH_ONLY = {"^"} | frozenset(
    commands(
        "frac dfrac sum prod int sqrt partial nabla left mathbb mathbf mathcal cdot le leq ge geq "
        "alpha beta gamma lambda mu sigma theta eta"
    )
)
