"""Listings, comments and drawings. They are passed over, but for the stretches in which TeX typesets after all."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from verify.read.errors import Unreadable
from verify.read.tex.conditionals import CHOICES
from verify.read.tex.definitions import CHANGERS, DEFINERS, OTHER_DEFINER, may_be_set
from verify.read.tex.expander import Expander
from verify.read.tex.meanings import Macro, Meanings
from verify.read.tex.tokens import Lexer, Token, Tokens, blanked, texts, written

OPTIONS = re.compile(r"[ \t]*(?:\[(?:[^\[\]{}]|\{(?:[^{}]|\{[^{}]*\})*+\}|\[[^\[\]]*\])*+\])?")
BRACED = re.compile(r"[ \t]*\{(?:[^{}]|\{[^{}]*\})*+\}")
STYLE = re.compile(r"\b(?:style|language)\s*=\s*\{?([\w +-]+)\}?")
SIGN = r"(?:\{([^{}]+)\}|(\\?[^\s{}]))"
DOLLARS = r"(?<!\\)\$(?:\\.|[^$\\\n])+\$"
IN_COMMENT = r"(?:#|//|%|--|/\*)[^\n$]{0,200}+(\$[^\n]*\$)"
BRACKETS = r"\\\((?s:.{1,2000}?)\\\)|(?<!\\)\\\[(?s:.{1,2000}?)\\\]|\\ensuremath\{(?:[^{}]|\{[^{}]*\})*+\}"
DISPLAY = r"equation|align|alignat|flalign|gather|eqnarray|multline|displaymath|dmath|IEEEeqnarray|empheq"
TEXT_BOX = re.compile(rf"(?<!\\)\\\[|\\begin\s*\{{(?:minipage|varwidth|{DISPLAY})\*?\}}")
OPENS_DISPLAY = re.compile(rf"\\\[|\\begin\{{(?:{DISPLAY})\*?\}}")
COMMAND = re.compile(r"\\[A-Za-z]+")
COMMENT = re.compile(r"(?<!\\)%[^\n]*")
NEVER_RUN = r"\\iffalse\b(?:[^\\]|\\(?!if|(?:fi|else)\b))*+"
GLOBAL = re.compile(r"\\(?:global|[gx](?:def|appto|preto))\b")
DRAWN = "drawn"  # the `words` of an \input whose file is part of a drawing
SETTINGS = 20  # of listings: so many of the first are kept, and so many of the last
DEEPEST_DRAWING = 5
LONGEST_FRAME = 100_000  # characters of a drawing that may frame a display


def set_options(expander: Expander, token: Token) -> None:
    r"""\@options\family{...}. Each setting is kept once, as one token."""
    name = expander.stream.name(token) + "@options"
    latest = Token(written(expander.stream.argument(token)) + ",", 0, 0)
    earlier = [each for each in (expander.meanings.get(name) or Macro()).body if each != latest]
    expander.meanings.define(name, Macro((*earlier[:SETTINGS], *earlier[SETTINGS:][-SETTINGS:], latest)))


def pass_over_listing(expander: Expander, token: Token, name: str, endings: set[str]) -> None:
    stream, lexer = expander.stream, expander.stream.lexer
    start, line, column, given = lexer.place, lexer.line, lexer.place - lexer.line_start + 1, stream.pending[::-1]
    stream.skip_verbatim(endings, token)
    text = lexer.text[start : lexer.place]
    stream.skip(rf"\end{{{name}}}")
    if shown := shown_of_listing(expander.meanings, name, text, written(given[:500])):
        stream.enter(Lexer(shown, line, column, lexer.origin, document=True))


def shown_of_listing(meanings: Meanings, name: str, text: str, given: str = "") -> str:
    """The text, which starts with its options, with all that is not LaTeX made blank."""
    own = meanings.get(rf"\verbatim@{name}")
    family = written(own.body[:1]) if own and own.body else rf"\{name.rstrip('*')}"
    head = OPTIONS.match(text)
    head = (family == r"\tcblisting" and head and BRACED.match(text, head.end())) or head
    start = head.end() if head else 0
    options = _options(meanings, family, f"{written(own.body) if own else ''},{given},{text[:start]}")
    kept = [found.span() for found in re.compile(DOLLARS).finditer(text, 0, start) if _is_in_caption(found)]
    if family == r"\markdown":  # where % is a character
        return re.sub(r"(?<!\\)%(?!%*[ \t]*verify[ \t]*:)", "\N{FULLWIDTH PERCENT SIGN}", text)
    if family == r"\tcblisting" and not re.search("listing only|comment", options):
        kept.append((start, len(text)))
    elif patterns := "|".join(_escapes(family, options)):
        kept += [found.span(found.lastindex or 0) for found in re.compile(patterns).finditer(text, start)]
    parts, place = [], 0
    for first, last in kept:
        parts += [blanked(text[place:first]), text[first:last]]
        place = last
    return "".join(parts)


def has_escapes(meanings: Meanings, name: str, given: str) -> bool:
    return any(_escapes(rf"\{name}", _options(meanings, rf"\{name}", given)))


def _is_in_caption(formula: re.Match[str]) -> bool:
    keys = re.findall(r"[\[{,]\s*(\w{3,})\s*=", formula.string[max(formula.start() - 500, 0) : formula.start()])
    return keys[-1:] in (["caption"], ["title"], ["label"])


def _options(meanings: Meanings, family: str, own: str) -> str:
    """Those set for all listings of the family, then its own, with styles written out. The last one wins."""

    def stored(name: str) -> str:
        return written(macro.body) if (macro := meanings.get(name)) else ""

    options = stored(rf"{family}@options") + "," + own
    for _ in range(3):  # a style may name another
        options = STYLE.sub(lambda found: "," + stored(rf"\style@{found[1].strip()}") + ",", options, count=20)
    return options


def _escapes(family: str, options: str) -> Iterator[str]:
    """Patterns for what is typeset, which is the group if there is one."""

    def is_on(key: str) -> bool:
        return re.findall(rf"\b{key}\b(?:\s*=\s*\{{?(\w))?", options)[-1:] in ([""], ["t"])

    pairs = [(a or b, a or b) for a, b in re.findall(rf"escapechar\s*=\s*(?![,\]]){SIGN}", options)]
    pairs += [(a or b, c or d) for a, b, c, d in re.findall(rf"escapeinside\s*=\s*{SIGN}\s*{SIGN}", options)]
    for pair in pairs[-1:]:
        signs = [re.sub(r"\\(\W)", r"\1", sign) for sign in pair]
        opener, closer = list(signs[0]) if signs[1] in ",]" and len(signs[0]) == 2 else signs  # {||} is one argument
        yield rf"{re.escape(opener)}((?s:.{{0,2000}}?)){re.escape(closer)}"
    if family == r"\alltt" or "commandchars" in options:
        yield BRACKETS
    if (is_on("mathescape") and family != r"\minted") or re.search(r"catcode\s*`\\?\$\s*=?\s*3", options):
        yield DOLLARS
    elif any(map(is_on, ("mathescape", "texcl", "texcomments"))):
        yield IN_COMMENT


def pass_over_drawing(expander: Expander, token: Token, name: str, endings: set[str]) -> None:
    """A drawing may be the frame of a box of text."""
    stream, lexer = expander.stream, expander.stream.lexer
    given, start, line = stream.pending[::-1], lexer.place, lexer.line
    column = start - lexer.line_start + 1
    is_whole = any(each.text in endings for each in given)
    if not is_whole and _opens_a_box(given):  # the body of the author's environment is its text
        stream.pending.clear()
        return
    stream.skip_verbatim(endings, token)
    if not is_whole and len(endings) == 1:
        _pass_over_false_ends(lexer, name, start)
    inside, text = given[: len(given) - len(stream.pending)], lexer.text[start : lexer.place]
    stream.skip(rf"\end{{{name}}}")
    if (TEXT_BOX.search(text) or re.search(rf"\$\$|\\input\b|{GLOBAL.pattern}", text)) and len(text) < LONGEST_FRAME:
        inside += iter(Lexer(text, line, column, lexer.origin, document=True).next, None)
    if boxes := list(_text_boxes(inside)):
        expander.meanings.open(r"\begingroup")
        stream.push([*_with_conditionals(expander, inside, boxes), token.saying(r"\endgroup")], token)
        _unsettle_mentioned(expander, inside, boxes)
    unsettle_definitions(expander, inside, boxes)
    for name in sorted(set(COMMAND.findall(text)).difference(texts(boxes))):
        body = (expander.meanings.own(name) or Macro()).body
        unsettle_definitions(expander, body)
        if any(map(OPENS_DISPLAY.fullmatch, texts(body))):
            raise Unreadable(f"the display that {name} opens in this drawing is not read", token)


def _pass_over_false_ends(lexer: Lexer, name: str, start: int) -> None:
    """The end of a drawing inside it, or one that is commented out."""
    depth = 1
    edges = re.compile(rf"{COMMENT.pattern}|{NEVER_RUN}|\\(?:(begin)|(end))\s*\{{{re.escape(name)}\}}")
    for edge in edges.finditer(lexer.text, start, lexer.place + LONGEST_FRAME):
        if not (depth := depth + bool(edge[1]) - bool(edge[2])):
            lexer.move_to(max(edge.start(), lexer.place))
        if not 0 < depth <= DEEPEST_DRAWING:
            return


def unsettle_definitions(expander: Expander, hidden: Tokens, shown: Tokens = ()) -> None:
    """Those in code that is not run: the global ones, and the others if a part of it is shown."""
    played = set(shown)
    for place, token in enumerate(hidden):
        is_definer = token.text in DEFINERS or token.text in CHANGERS or OTHER_DEFINER.fullmatch(token.text)
        if is_definer and token not in played:
            name = next((each for each in texts(hidden[place + 1 : place + 4]) if each not in "*{"), "")
            is_global = any(map(GLOBAL.match, texts(hidden[max(place - 1, 0) : place + 1])))
            if COMMAND.fullmatch(name) and name not in (*DEFINERS, r"\expandafter") and (is_global or shown):
                expander.unsettle(name, f"what {token.text} does in a drawing or a box", globally=is_global)


def _unsettle_mentioned(expander: Expander, drawing: Tokens, boxes: Tokens) -> None:
    """Whatever the code of a drawing names outside its labels, it may set."""
    shown, in_label = set(boxes), False
    for token in drawing:
        if token not in shown:
            in_label = in_label != (token.text == "$") if token.text not in (r"\(", r"\)") else token.text == r"\("
            if not in_label and may_be_set(expander.meanings, token.text):
                expander.unsettle(token.text, "what a drawing does with it")


def _with_conditionals(expander: Expander, drawing: Tokens, boxes: list[Token]) -> list[Token]:
    """The boxes, in the branches that hold them. Only a switch is decided, since a test may ask about the drawing."""
    shown, done, depth = {token._replace(words=""): token for token in boxes}, list[Token](), 0
    named = set(texts(drawing))
    for token, following in pairwise([*drawing, Token("", 0, 0)]):
        text = token.text
        if box := shown.get(token._replace(words="")):
            done.append(box)
        elif text.startswith(r"\if") and text not in (r"\iff", *CHOICES) and following.text != "{":
            is_switch = (expander.meanings.get(text) or Macro(primitive=text)).primitive in (r"\iftrue", r"\iffalse")
            is_plain = is_switch and named.isdisjoint([r"\unless", rf"\{text[3:]}true", rf"\{text[3:]}false"])
            done.append(token if is_plain else token.saying(r"\if@unknown")._replace(words=text))
            depth += 1
        elif text in (r"\else", r"\fi") and depth:
            done.append(token)
            depth -= text == r"\fi"
    return boxes if depth else done


def _opens_a_box(tokens: Tokens) -> bool:
    spelled = texts(tokens)
    return any(
        spelled.count(opener) > spelled.count(closer)
        for opener, closer in ((r"\bgroup", r"\egroup"), (r"\begin{minipage}", r"\end{minipage}"))
    )


def _text_boxes(tokens: Tokens) -> Iterator[Token]:
    in_name = False  # of a file
    closer, dollars = "", 0  # those of a display that are still to come, or minus those of a label
    for token, following in pairwise([*tokens, Token("", 0, 0)]):
        if in_name or (not closer and not dollars and (token.text, following.text) == (r"\input", "{")):
            yield token if in_name else token._replace(words=DRAWN)
            in_name = token.text != "}"
        elif not closer and (dollars > 0 or token.text == "$"):
            if dollars == 0:
                dollars = 4 if following.text == "$" and not following.spaced else -2
            if dollars > 0:
                yield token
            dollars += (token.text == "$") * (1 if dollars < 0 else -1)
        elif closer or token.text == r"\BODY":
            closer = "" if token.text == closer else closer
            yield token
        elif TEXT_BOX.fullmatch(token.text):
            closer = token.text.replace("begin", "end", 1).replace("[", "]")
            yield token
