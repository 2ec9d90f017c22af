"""Which commands LaTeX and its usual packages provide, so that a macro of the author's is told from them."""

from verify.read import vocabulary as v
from verify.read.syntax.spelling import is_letter
from verify.read.tex.tokens import Token, Tokens

SYMBOLS = v.commands(
    "infty emptyset varnothing aleph hbar imath jmath Im wp dagger ddagger dag ddag bot top angle triangle diamond "
    "Diamond sharp flat natural clubsuit spadesuit heartsuit diamondsuit "
    "not because land lor frac at column "
    "unclosed text quad dots lvert rvert lVert rVert lfloor rfloor lceil rceil langle rangle substack choose atop over "
    "overset underset stackrel pmod mod textdegree degree uparrow downarrow Uparrow Downarrow nearrow searrow "
    "overleftarrow mathring acute grave dddot xrightarrow xleftarrow multicolumn cline vline hdots iddots dotsm dotsi "
    "complement nexists blacktriangle bigstar S P square Box overrightarrow"
)
KNOWN = SYMBOLS.union(
    *(v.PREFIXES, v.RELATIONS, v.CONNECTIVES, v.PRODUCTS, v.OTHER_PRODUCTS, v.OTHER_SUMS),
    *(v.ALPHABETS, v.ACCENTS, v.OF_TWO_ARGUMENTS),
)


def unknown_macro(tokens: Tokens) -> Token | None:
    """The first command that neither the document nor LaTeX defines."""
    commands = (token for token in tokens if token.text[0] == "\\" and token.text[1:].isalpha())
    return next((token for token in commands if token.text not in KNOWN and not is_letter(token)), None)
