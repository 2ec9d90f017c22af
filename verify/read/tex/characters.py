"""The commands that give a single character another meaning, in text or in mathematics."""

from __future__ import annotations

import re
import string
import unicodedata

from verify.read.errors import Unreadable
from verify.read.tex.expander import ACTIVE, Command, Expander
from verify.read.tex.meanings import Macro, Meanings, placeless
from verify.read.tex.tokens import Token, commands, spell, texts, written

LETTERS = frozenset(string.ascii_letters)
SHORT_VERBS = r"\short@verbs"
# Where TeX's mathematical fonts keep the signs that are not at their ASCII place.
SLOTS = {",": 0x3B, ".": 0x3A, "/": 0x3D, "-": 0x00, "*": 0x03, "|": 0x6A}
CATEGORIES = {"\\": 0, "{": 1, "}": 2, "$": 3, "%": 14}  # those that decide where formulas are
NUMBER = r"""`\\?.|"[\dA-F]{1,4}|'[0-7]{1,6}|\d{1,5}"""
ASSIGNMENT = re.compile(rf"({NUMBER})(?: ?=? ?({NUMBER}))?")
LONGEST_ASSIGNMENT = 14  # tokens


def short_verbs(meanings: Meanings) -> str:
    """The characters that start and end code."""
    return "".join(texts(macro.body)) if (macro := meanings.get(SHORT_VERBS)) else ""


def _short_verb(expander: Expander, token: Token) -> None:
    expander.stream.skip("*")
    expander.stream.optional()
    sign = expander.stream.name(token)[-1:]
    signs = short_verbs(expander.meanings).replace(sign, "") + sign * bool(re.search("Make|Define", token.text))
    macro = Macro(placeless([token.saying(each) for each in signs]))
    expander.meanings.define(SHORT_VERBS, macro, globally=token.text.endswith(("MakeShortVerb", "DeleteShortVerb")))


def _number(text: str) -> int | None:
    if not re.fullmatch(NUMBER, text):
        return None
    return ord(text[-1]) if text[0] == "`" else int(text.lstrip("\"'"), {'"': 16, "'": 8}.get(text[0], 10))


def _assignment(expander: Expander) -> tuple[str, int | None]:
    """The character, and its new code, as far as they are written out."""
    stream, ahead = expander.stream, list[Token]()
    while len(ahead) < LONGEST_ASSIGNMENT and stream.peek():
        if texts(ahead[-1:]) == ["="] and stream.peek() in (r"\string", r"\number"):
            stream.take()
            continue
        if texts(ahead[-1:]) != ["`"] and not re.fullmatch(r"""[\dA-F`"'=]""", stream.peek()):
            break
        ahead.append(stream.pending.pop())
    found = ASSIGNMENT.match(written(ahead))
    while len(written(ahead)) > (found.end() if found else 0):
        stream.pending.append(ahead.pop())
    return (chr(_number(found[1]) or 0), _number(found[2] or "")) if found else ("", None)


def _set_slot(expander: Expander, sign: str, slot: int | None) -> None:
    """Another font or another spacing changes no meaning."""
    if slot not in (ord(sign), SLOTS.get(sign, ord(sign))):
        expander.meanings.define(ACTIVE + sign, Macro(), globally=expander.is_global)


def _math_code(expander: Expander, _: Token) -> None:
    sign, code = _assignment(expander)
    if sign and code is not None:
        _set_slot(expander, sign, None if code == 0x8000 else code % 256)  # the first makes it a command
    expander.is_global = False


def _category(expander: Expander, token: Token) -> None:
    sign, code = _assignment(expander)
    if code is None or expander.meanings.innermost.startswith(("{", "\\")):
        return
    if sign == "%" and code != CATEGORIES[sign]:
        raise Unreadable("the document makes % an ordinary character, but it is still read as a comment", token)
    if sign and CATEGORIES.get(sign) != (code if code in CATEGORIES.values() else None):
        raise Unreadable(f"the document gives {sign} another category, which is not followed", token)


def _by_number(expander: Expander, token: Token) -> Token:
    """The character after a backtick is only named, so it opens nothing."""
    stream = expander.stream
    if token.text == r"\symbol" and stream.peek() == "{":
        stream.argument(token)
    elif token.text == r"\meaning" or stream.skip("`"):
        stream.take()
    return token


def _math_symbol(expander: Expander, token: Token) -> None:
    stream = expander.stream
    if len(sign := spell(stream.argument(token))) == 1:
        _set_slot(expander, sign, _number([stream.name(token) for _ in range(3)][-1]))
    elif expander.meanings.get(sign):  # a symbol of TeX's own only gets another font
        expander.unsettle(sign, token.text)


def _unicode(expander: Expander, token: Token) -> None:
    name, body = expander.stream.name(token), expander.stream.argument(token)
    if token.text == r"\DeclareUnicodeCharacter":
        name = chr(int(name, 16)) if re.fullmatch(r"[\dA-Fa-f]{2,5}", name) else ""
    body = body[1:-1] if texts(body[:1]) == texts(body[1:][-1:]) == ["$"] else body
    # Its own name gives it another font, and scripts side by side are one script.
    if len(name) == 1 and name not in texts(body) and not unicodedata.decomposition(name).startswith("<su"):
        macro = Macro(placeless(body or [token.saying(r"\empty")]))
        earlier = expander.meanings.get(ACTIVE + name)
        expander.meanings.define(ACTIVE + name, Macro() if expander.doubt and earlier not in (None, macro) else macro)


def _change_case(expander: Expander, token: Token) -> None:
    """Of the letters that are written out, in formulas too. Its braces are no group."""
    stream, change = expander.stream, str.upper if token.text == r"\uppercase" else str.lower
    stream.push([each for each in [expander.unexpandable()] if each], token)
    changed = [t._replace(text=change(t.text)) if t.text in LETTERS else t for t in stream.argument(token)]
    stream.push([each._replace(spaced=token.spaced) for each in changed[:1]] + changed[1:], token)


CHARACTERS: dict[str, Command] = {
    **dict.fromkeys(commands("MakeShortVerb DefineShortVerb lstMakeShortInline"), _short_verb),
    **dict.fromkeys(commands("DeleteShortVerb UndefineShortVerb lstDeleteShortInline"), _short_verb),
    **dict.fromkeys(commands("newunicodechar DeclareUnicodeCharacter"), _unicode),
    **dict.fromkeys(commands("char symbol meaning number lccode uccode sfcode delcode"), _by_number),
    **dict.fromkeys(commands("uppercase lowercase"), _change_case),
    r"\mathcode": _math_code,
    r"\catcode": _category,
    r"\DeclareMathSymbol": _math_symbol,
}
