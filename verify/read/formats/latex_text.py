"""What LaTeX's commands do to prose. Any other command is left out of it, and its arguments are prose."""


def _commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


SECTIONS = {
    name: level
    for level, name in enumerate(_commands("part chapter section subsection subsubsection paragraph subparagraph"), 1)
}
REFERENCES = frozenset(_commands("ref eqref cref Cref autoref Autoref vref Vref nameref fullref labelcref thmref"))
# How many arguments are not prose, beside the optional ones.
DROPPED_ARGUMENTS = {
    **dict.fromkeys(_commands("\\ hyperref bibitem"), 0),
    **dict.fromkeys(
        _commands(
            "cite citep citet citealp citeauthor citeyear parencite textcite autocite nocite index includegraphics "
            "vspace hspace color textcolor colorbox pagestyle thispagestyle pagenumbering bibliography pageref "
            "bibliographystyle hypersetup tikzset lstset captionsetup raisebox scalebox parbox cline cmidrule "
            "stepcounter refstepcounter phantom hphantom vphantom hypertarget hyperlink newlength newcounter"
        ),
        1,
    ),
    **dict.fromkeys(_commands("setlength addtolength setcounter addtocounter resizebox rule multicolumn fontsize"), 2),
    r"\addcontentsline": 3,
}
TABLES = {"tabular": 1, "longtable": 1, "array": 1, "minipage": 1, "subfigure": 1, "column": 1, "multicols": 1}
TABLES |= {"tabularx": 2, "wrapfigure": 2, "thebibliography": 1}
SPELLED = {
    **dict.fromkeys("{}", ""),
    **dict.fromkeys(["~", "&", "\\\\", r"\ ", r"\,", r"\;", *_commands("quad qquad newline space hfill")], " "),
    **{"\\" + sign: sign for sign in "%$&#_{}"},
    **dict.fromkeys(_commands("ldots dots"), "…"),
    **dict.fromkeys(_commands("qed qedsymbol"), "∎"),
    **dict.fromkeys(_commands("cite citep citet citealp parencite textcite autocite"), "[…]"),
    r"\LaTeX": "LaTeX",
    r"\TeX": "TeX",
    r"\S": "§",
    r"\ss": "ß",
}
MATH_ONLY = {"^"} | frozenset(
    _commands(
        "frac dfrac sum prod int sqrt partial nabla left mathbb mathbf mathcal cdot le leq ge geq "
        "alpha beta gamma lambda mu sigma theta eta"
    )
)
