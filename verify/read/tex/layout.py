"""Commands in a formula that arrange the page or the slide. Their sizes and overlays look like mathematics."""

from __future__ import annotations

import re
from collections.abc import Callable

from verify.read.errors import Unreadable
from verify.read.tex.expander import Expander
from verify.read.tex.stream import Stream
from verify.read.tex.tokens import Token, commands, spell, texts

SIZE = r"[-+]?[\d.]+(?:pt|e[mx]|[mc]m|in|mu|bp|pc)"
STRETCH = rf"(?:plus{SIZE})?(?:minus{SIZE})?"
# These change how something looks on some slides, and never what is shown.
WITH_OVERLAY = commands("color textcolor colorbox textbf textit textrm textsf emph label")
OVERLAY = r"<[\w\-+,.:|()@]+>"
BREAKS = commands("pause displaybreak allowdisplaybreaks pagebreak nopagebreak linebreak nolinebreak")
PLACED = commands("smash cfrac") + [rf"\begin{{{kind}matrix*}}" for kind in ("", *"pbBvV")]  # by an option
SETTINGS = dict.fromkeys(commands("stepcounter refstepcounter index raisetag"), 1) | {r"\selectfont": 0}
SETTINGS |= dict.fromkeys(commands("addtocounter setcounter setlength addtolength fontsize"), 2)
REGISTERS = commands(
    "arraycolsep tabcolsep fboxsep jot thinmuskip medmuskip thickmuskip nulldelimiterspace scriptspace mathsurround "
    "abovedisplayskip belowdisplayskip abovedisplayshortskip belowdisplayshortskip"
)
SCALED = {r"\resizebox": 2, r"\scalebox": 1, r"\adjustbox": 1}  # by the arguments before what they hold
GAP = re.compile(rf"\\(?:small|med|big)skip|\\vskip{SIZE}|\\vspace\*?\{{{SIZE}\}}")
INSERTION = re.compile(r"[@!<>]\{((?:[^{}]|\{[^{}]*\})*+)\}")
SIGN = re.compile(r"[=<>+]|-(?![\d.]|\\\w*(?:sep|width))|\\(?:[lg]eq?|neq?|approx|pm|times|cdot)(?![a-z])")
LONGEST_SETTING = 60  # tokens


def is_layout(expander: Expander, token: Token) -> bool:
    """Takes what belongs to the layout from the stream, and says whether that includes the token."""
    handler = HANDLERS.get(token.text)
    return handler is not None and handler(expander, token)


def _skip(stream: Stream, pattern: str) -> bool:
    """The characters ahead that match."""
    ahead: list[Token] = []
    while len(ahead) < LONGEST_SETTING and len(stream.peek()) == 1 and stream.peek() not in "${}":
        ahead.append(stream.pending.pop())
    found = re.match(pattern, "".join(texts(ahead)))
    stream.pending += reversed(ahead[found.end() if found else 0 :])
    return found is not None


def _overlay(expander: Expander, _: Token) -> bool:
    if expander.stream.peek() == "<":
        _skip(expander.stream, OVERLAY)
    return False


def _highlight(expander: Expander, token: Token) -> bool:
    _overlay(expander, token)
    return True


def _break(expander: Expander, _: Token) -> bool:
    _skip(expander.stream, r"\[\d+\]")
    return True


def _placed(expander: Expander, _: Token) -> bool:
    _skip(expander.stream, r"\[(?:[tblcr]|tb)\]")
    return False


def _setting(expander: Expander, token: Token) -> bool:
    for _ in range(SETTINGS[token.text]):
        expander.stream.argument(token)
    return True


def _assignment(expander: Expander, token: Token) -> bool:
    is_set = expander.stream.skip("=")
    if is_set and not _skip(expander.stream, SIZE + STRETCH):
        raise Unreadable(f"the length that {token.text} is set to is not read", token)
    return is_set


def _gap(expander: Expander, token: Token) -> bool:
    stream = expander.stream
    if not (is_gap := bool(GAP.fullmatch(spell(inside := stream.argument(token))))):
        stream.push([token.saying("{"), *inside, token.saying("}")], token)
    return is_gap


def _scaled(expander: Expander, token: Token) -> bool:
    """A box of text that holds just a formula."""
    stream = expander.stream
    stream.skip("*")
    for _ in range(SCALED[token.text]):
        stream.argument(token)
    stream.optional()
    inside = stream.argument(token)
    marks = "".join(text if text in "$.,;" else "$" if text in (r"\(", r"\)") else "x" for text in texts(inside))
    if is_formula := expander.in_math and bool(re.fullmatch(r"\$[^$]+\$[.,;]?", marks)):
        stream.push([each for each, mark in zip(inside, marks, strict=True) if mark != "$"], token)
    else:
        stream.push([token.saying("{"), *inside, token.saying("}")], token)
    return is_formula


def _width(expander: Expander, token: Token) -> bool:
    _placed(expander, token)
    expander.stream.optional()
    return False


def _columns(expander: Expander, token: Token) -> bool:
    """Those of an array may put a sign into each row, as `r@{{}={}}l` does."""
    stream = expander.stream
    _placed(expander, token)
    if stream.peek() == "{":
        columns = [stream.pending[-1], *stream.argument(token), stream.last]
        stream.push(columns, token)
        own = (expander.meanings.get(rf"\column@{text}") for text in set(texts(columns)))
        spelled = spell(columns) + "".join(spell(macro.body) for macro in own if macro)
        if any(map(SIGN.search, INSERTION.findall(spelled))):
            raise Unreadable("the columns of this array put a sign into each row, which is not followed", token)
    return False


HANDLERS: dict[str, Callable[[Expander, Token], bool]] = {
    **dict.fromkeys(WITH_OVERLAY, _overlay),
    **dict.fromkeys(SETTINGS, _setting),
    **dict.fromkeys(REGISTERS, _assignment),
    **dict.fromkeys(SCALED, _scaled),
    **dict.fromkeys(commands("alert structure"), _highlight),
    **dict.fromkeys(BREAKS, _break),
    **dict.fromkeys(PLACED, _placed),
    r"\noalign": _gap,
    r"\begin{multlined}": _width,
    r"\begin{array}": _columns,
}
