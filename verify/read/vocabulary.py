"""The signs that the reader knows, and the many ways to write each."""

from verify.terms import Relation


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _aliases(table: dict[str, str]) -> dict[str, str]:
    return {alias: standard for standard, aliases in table.items() for alias in aliases.split()}


GREEK = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho "
    "sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
    "ell varkappa digamma omicron varGamma varDelta varTheta varLambda varXi varPi varSigma varUpsilon varPhi "
    "varPsi varOmega"
)
GAP, ROW, DOTS, PROSE, DEFINED, REQUIRED, EVALUATED = (
    r"\quad",
    "\\\\",
    r"\dots",
    r"\text",
    ":=",
    r"\overset{!}{=}",
    r"\at",
)
UNCLOSED = r"\unclosed"  # stands for a bracket that is never closed
COLUMN = r"\column"  # an & that starts another column
SAME = _aliases(
    {
        r"\le": r"\leq \leqslant \leqq ≤ ⩽ ≦",
        r"\ge": r"\geq \geqslant \geqq ≥ ⩾ ≧",
        r"\ne": r"\neq ≠",
        "<": r"\lt ＜",
        ">": r"\gt ＞",
        "=": "＝",
        DEFINED: r"\doteq \triangleq \coloneqq \coloneq \eqqcolon \equiv \defeq ≔ ≜ ≐ ≡",
        r"\approx": r"\simeq \cong \approxeq \thickapprox ≈ ≃",
        r"\succeq": r"\succcurlyeq ⪰ ≽",
        r"\preceq": r"\preccurlyeq ⪯ ≼",
        r"\succ": "≻",
        r"\prec": "≺",
        r"\propto": "∝",
        r"\in": r"∈ \isin",
        r"\implies": r"\Rightarrow \Longrightarrow \therefore ⇒ ⟹ ∴",
        r"\impliedby": r"\Leftarrow \Longleftarrow ⇐ ⟸",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
        r"\to": r"\rightarrow \longrightarrow → ⟶",
        r"\gets": r"\leftarrow \longleftarrow ←",
        r"\leftrightarrow": r"\longleftrightarrow ↔",
        r"\leadsto": r"\rightsquigarrow",
        r"\mapsto": r"\longmapsto ↦",
        r"\sim": "∼",
        r"\pm": "±",
        r"\mp": "∓",
        r"\int": "∫",
        r"\binom": r"\dbinom \tbinom",
        r"\setminus": r"\backslash \smallsetminus",
        r"\neg": r"\lnot ¬",
        r"\exists": "∃",
        r"\forall": "∀",
        r"\because": "∵",
        r"\land": r"\wedge ∧",
        r"\lor": r"\vee ∨",
        "-": "− –",
        "*": r"\ast \star ∗ ⋆",
        r"\cdot": r"\cdotp \centerdot \bullet · ⋅ ∙",
        r"\times": "×",
        "/": r"\div ÷ ∕",
        r"\odot": r"\circ ⊙ ∘",
        r"\top": r"\intercal ⊤",
        "'": r"\prime ′ ’",
        "|": r"\vert \mid ∣",
        r"\|": r"\Vert \parallel ‖ ∥",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "(": r"\lparen （",
        ")": r"\rparen ）",
        ",": "，",
        ".": "。",
        ":": r"\colon",
        r"\langle": r"\lang ⟨ 〈",
        r"\rangle": r"\rang ⟩ 〉",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\nabla": r"∇ \triangledown \bigtriangledown",
        r"\partial": "∂",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\sqrt": "√",
        r"\infty": r"∞ \infin",
        r"\ell": "ℓ",
        r"\mathbb{R}": r"ℝ \Re",
        r"\mathbb{N}": "ℕ",
        r"\mathbb{Z}": "ℤ",
        r"\log": r"\ln",
        r"\arsinh": r"\arcsinh \asinh",
        r"\arcosh": r"\arccosh \acosh",
        r"\artanh": r"\arctanh \atanh",
        r"\tr": r"\Tr \trace",
        r"\hat": r"\widehat",
        r"\tilde": r"\widetilde",
        r"\bar": r"\overline",
        r"\mathbb": r"\Bbb \mathbbm \mathds",
        DOTS: r"\ldots \cdots \dotsc \dotsb \vdots \ddots … ⋯",
        GAP: r"\qquad \hfill",
        ROW: r"\cr \newline",
    }
)
SILENT = frozenset({"~", r"\ ", r"\,", r"\;", r"\:", r"\!", r"\>", r"\/", "\u200b", "\u2061", "\u2062"}) | commands(
    "displaystyle textstyle scriptstyle limits nolimits nonumber notag thinspace medspace thickspace enspace space "
    "negthinspace allowbreak displaybreak qedhere qed square blacksquare Box checkmark strut mathstrut relax "
    "small large Large normalsize footnotesize scriptsize middle hline xspace protect mathop mathrel mathbin mathord "
    "mathopen mathclose ensuremath lightning it"
)
KERNS = commands("kern mkern mskip hskip")
SIZES = commands(" ".join(size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")))
SILENT_WITH_ARGUMENT = commands("tag label require color phantom hphantom vphantom hspace vspace mspace eqref ref cite")
DECORATIONS = commands(
    "boxed cancel bcancel xcancel underbrace overbrace underline smash mathclap shoveleft shoveright"
)
BOLD = commands("mathbf boldsymbol bm pmb bold mathbfit symbf vb")
UPRIGHT = commands("mathrm operatorname mathit mathsf mathtt")
FACES = {r"\mathrm": "upright", r"\mathsf": "sans", r"\mathtt": "typewriter", r"\mathit": "italic"}
TEXT_FACES = {r"\text": "upright", r"\textrm": "upright", r"\textsf": "sans", r"\texttt": "typewriter"}
ARRAY_FONTS = ("bold", "arrow")
FONT_COMMANDS = {"bold": r"\boldsymbol", "arrow": r"\vec"} | {font: name for name, font in FACES.items()}
# Fonts that keep what one spelling says beyond the others: a heavy dot between matrices is an inner product, a ring
# may compose, ln has a base, the sign √ has no bar to show its reach, ÷ binds less than a slash, and ⋆ is
# no product.
BULLET, RING, NATURAL, BARLESS, OBELUS, STAR = "bullet", "ring", "natural", "barless", "obelus", "star"
SPELLED_AS = _aliases(
    {BULLET: r"\bullet ∙", RING: r"\circ ∘", NATURAL: r"\ln", BARLESS: "√", OBELUS: r"\div ÷", STAR: r"\star ⋆"}
)
TEXT = commands("text textrm textit textsf texttt textnormal textup textbf mbox hbox emph")
ALPHABETS = commands("mathcal mathbb mathscr mathfrak")
ACCENTS = commands("hat tilde bar dot ddot check breve")
LAYOUTS = words(
    "equation align aligned alignat alignedat flalign gather gathered split eqnarray multline multlined displaymath "
    "math subequations dmath IEEEeqnarray"
)

FUNCTIONS = commands(
    "exp log sin cos tan sinh cosh tanh coth sech tr det diag softplus sigmoid logit relu sign sgn sqrt "
    "cot sec csc arcsin arccos arctan arsinh arcosh artanh csch softmax lg"
)
OPERATORS = FUNCTIONS | commands("min max lim arg argmin argmax sup inf")
COMPARISONS: dict[str, Relation] = {"=": "=", r"\ne": "!=", "<": "<", r"\le": "<=", ">": ">", r"\ge": ">="}
ORDERS = commands("succeq preceq succ prec")
INFORMAL = commands(
    "approx propto sim ll gg lesssim gtrsim to gets mapsto subset subseteq notin asymp supset supseteq subsetneq ni "
    "leftrightarrow leadsto perp nleq ngeq nless ngtr nsim lessapprox gtrapprox lessgtr gtrless models vdash"
)
RELATIONS = frozenset({*COMPARISONS, DEFINED, REQUIRED, r"\in"}) | ORDERS | INFORMAL
CONNECTIVES = commands("implies impliedby iff")
PRODUCTS = frozenset({r"\cdot", r"\times", "*", "/", r"\odot"})
SIGNS = frozenset({"+", "-"})
# These have a place in the tree, and no meaning yet.
OTHER_SUMS = commands("pm mp cup setminus oplus ominus uplus sqcup")
OTHER_PRODUCTS = commands("cap otimes oslash bmod circledast boxtimes")
POSTFIXES = ("!", "%", r"\%")
OF_TWO_ARGUMENTS = commands("binom")
PREFIXES = OPERATORS | commands(
    "sum prod int iint iiint oint bigcup bigcap bigoplus bigotimes bigodot bigvee bigwedge coprod limsup liminf nabla "
    "partial forall exists neg at Pr ker dim deg gcd hom"
)
# Words that are never names.
KEYWORDS = words(
    "if for all any each every when whenever where with provided and or otherwise else then so thus hence therefore "
    "since because by as using from be is at let suppose iff implies unless but whereas except while whilst"
)
CAPITAL = "capital"  # the font of the \exp that is written Exp, as the law is
QUALIFIED = "qualified"  # the font of a relation that holds under a condition which was not read
