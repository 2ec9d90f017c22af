r"""Groups and environments. \begin and \end are handed on, so that whoever typesets sees where each starts and ends."""

from __future__ import annotations

import re

from verify.read.tex.conditionals import perhaps
from verify.read.tex.expander import FROZEN, Command, Expander
from verify.read.tex.hidden import OPENS_DISPLAY, pass_over_drawing, pass_over_listing, set_options
from verify.read.tex.meanings import Macro
from verify.read.tex.tokens import Token, texts, written


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


DISPLAYS = _names("equation align alignat flalign gather eqnarray multline displaymath IEEEeqnarray")
INNER_DISPLAYS = _names("aligned alignedat gathered split multlined")  # MathJax shows them without delimiters too
MATHEMATICS = DISPLAYS | INNER_DISPLAYS | {"math"}
DRAWINGS = _names("tikzpicture pgfpicture picture pspicture circuitikz tikzcd forest asy axis quantikz")
VERBATIM = _names(
    "verbatim Verbatim BVerbatim LVerbatim spverbatim lstlisting minted comment alltt filecontents tcblisting "
    "pycode pyblock pyverbatim sagesilent sageblock luacode Sinput Soutput Highlighting CCSXML "
    "verbatimtab boxedverbatim SaveVerbatim VerbatimOut pyconsole sagecommandline gnuplot Scode semiverbatim "
    "markdown"
)
# A class rebuilds a display from these, and it goes on meaning what it did.
INTERNAL = re.compile(r"@(?!(?:begin|end)$)|^\$|\\halign")
LONGEST_OPENING = 100  # tokens
OWN = "own"  # starts the `words` of the \begin and \end of an environment that was defined; its title follows


def environment_of(token: Token) -> str:
    """Without its star."""
    return token.text.partition("{")[2].rstrip("*}")


def _whole(expander: Expander, token: Token) -> tuple[Token, str]:
    """As one token even where a macro gives the name, and that name."""
    if "{" not in token.text:
        token = token.saying(f"{token.text}{{{expander.name_of(token)}}}")
    return token, token.text.partition("{")[2][:-1]


def _definition(expander: Expander, token: Token, name: str) -> Macro | None:
    macro, ending = expander.meanings.get(rf"\{name}"), expander.meanings.get(rf"\end{name}")
    if token.font == FROZEN or macro is None or ending is None or macro.primitive or macro.doubt:
        return None
    if name.rstrip("*") not in MATHEMATICS:
        return macro
    is_renewed = expander.scoped and name.rstrip("*") in DISPLAYS and not (macro.ours and ending.ours)
    is_plain = is_renewed and not any(map(INTERNAL.search, texts((*macro.body, *ending.body))))
    return macro if is_plain and _opens_display(expander, macro) else None


def _opens_display(expander: Expander, macro: Macro) -> bool:
    """By itself, or by the macros and environments that it names."""
    waiting, seen = texts(macro.body), set[str]()
    while waiting and len(seen) < LONGEST_OPENING:
        if (text := waiting.pop(0)) == r"\@begin" or OPENS_DISPLAY.fullmatch(text):
            return True
        if text not in seen:
            seen.add(text)
            named = expander.meanings.get(re.sub(r"begin\{(.*)\}", r"\1", text))
            waiting += texts(named.body[:LONGEST_OPENING]) if named else []
    return False


def _as_copied(expander: Expander, token: Token, name: str, prefix: str) -> Token:
    r"""In a formula, after \let\pmatrix\vmatrix and its like."""
    copy = expander.meanings.own(prefix + name)
    if expander.uses is None or not expander.scoped or not copy or not copy.primitive.startswith(prefix):
        return token
    if copy.if_only:  # on the other outcome it is the environment that is built in
        expander.stream.push(perhaps([], token.saying(copy.if_only)), token)
    return token._replace(text=token.text.replace(f"{{{name}}}", f"{{{copy.primitive.removeprefix(prefix)}}}"))


def _is_hidden(expander: Expander, name: str, macro: Macro | None) -> bool:
    """One that may be shown is not."""
    meanings = expander.meanings
    if excluded := meanings.own(rf"\excluded@{name}"):
        return not excluded.doubt
    alias = meanings.own(rf"\{name}")
    if meanings.own(rf"\verbatim@{name}") or (alias and alias.primitive in (r"\comment", r"\verbatim")):
        return not (alias and alias.doubt)
    is_known = name.rstrip("*") in VERBATIM or (name in DRAWINGS and not expander.in_math)
    return is_known and not macro and not any(meanings.get(rf"\{mark}@{name}") for mark in ("shown", "heading"))


def _begin(expander: Expander, token: Token) -> Token | None:
    (token, name), stream, meanings = _whole(expander, token), expander.stream, expander.meanings
    macro, outer = _definition(expander, token, name), meanings.innermost
    if _is_hidden(expander, name, macro):
        # Where a definition opens it, the end of that environment ends it.
        closing = texts((meanings.own(rf"\end{outer}") or Macro()).body)
        endings = {rf"\end{{{name}}}"}
        endings |= {rf"\end{{{outer}}}"} if stream.pending or endings & set(closing) else set()
        (pass_over_drawing if name in DRAWINGS else pass_over_listing)(expander, token, name, endings)
        return None
    meanings.open(name)
    if macro is None:
        if (doubted := meanings.own(rf"\{name}")) and doubted.doubt:
            expander.doubt_definitions(doubted, doubted.doubt)
            if expander.uses is not None and name.rstrip("*") not in MATHEMATICS:
                expander.stream.push([token.saying(rf"\{name}")], token)  # to be refused, as any macro in doubt is
        if (titles := meanings.get(rf"\shown@{name}")) and titles.body:
            expander.call(titles, token)
        return _as_copied(expander, token, name, "\\")
    arguments = expander.call(macro, token)
    if any("#" in text for text in texts((meanings.get(rf"\end{name}") or Macro()).body)):
        ending = expander.filled((meanings.get(rf"\end{name}") or Macro()).body, arguments, token)
        meanings.define(rf"\end{name}", Macro(tuple(ending)))
    titled = macro.parameters and macro.parameters[0].kind != "body" and len(arguments[0]) < 500
    return token._replace(words=OWN + (written(arguments[0]) if titled else ""))


def _end(expander: Expander, token: Token) -> Token | None:
    token, name = _whole(expander, token)
    if not token.words and _definition(expander, token, name) and (macro := expander.meanings.get(rf"\end{name}")):
        expander.call(macro, token, after=[token._replace(words=OWN)])
        return None
    expander.meanings.close(name)
    return _as_copied(expander, token, name, r"\end")


def _built_in(expander: Expander, token: Token) -> None:
    r"""\@begin{name} and \@end{name} pass over any definition of the environment."""
    text = f"\\{token.text[2:]}{{{expander.stream.name(token)}}}"
    expander.stream.push([token._replace(text=text, font=FROZEN, words="")], token)


def _hide_rest(expander: Expander, token: Token) -> Token | None:
    r"""\comment or \verbatim, in the definition of an environment."""
    name = expander.meanings.innermost
    ending = expander.meanings.own(rf"\end{name}")
    if ending is None or r"\end" + token.text[1:] not in texts(ending.body):
        return token
    while expander.stream.pending and expander.stream.peek() in (r"\else", r"\fi"):
        expander.expanded(expander.stream.pending.pop())
    expander.stream.skip_verbatim({rf"\end{{{name}}}"}, token)
    return None


def _open(expander: Expander, token: Token) -> Token | None:
    expander.meanings.open(token.text)
    return token if token.text == "{" else None


def _close(expander: Expander, token: Token) -> Token | None:
    opener = "{" if token.text == "}" else r"\begingroup"
    if expander.meanings.innermost == opener:
        expander.meanings.close(opener)
    return token if token.text == "}" else None


def _letters(letters: str) -> Command:
    def command(expander: Expander, _: Token) -> None:
        expander.stream.lexer.letters = letters

    return command


STRUCTURE: dict[str, Command] = {
    r"\begin": _begin,
    r"\end": _end,
    r"\@begin": _built_in,
    r"\@end": _built_in,
    r"\@options": set_options,
    r"\comment": _hide_rest,
    r"\verbatim": _hide_rest,
    "{": _open,
    "}": _close,
    r"\begingroup": _open,
    r"\endgroup": _close,
    r"\makeatletter": _letters("@"),
    r"\makeatother": _letters(""),
    r"\ExplSyntaxOn": _letters("@_:"),
    r"\ExplSyntaxOff": _letters("@"),
}
