"""The commands that define commands and environments: those of TeX, LaTeX, xparse, amsmath and mathtools."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from verify.read.errors import Unreadable
from verify.read.tex.expander import Command, Expander
from verify.read.tex.meanings import STANDARD, Macro, Meanings, Parameter, compiled, placeless
from verify.read.tex.stream import Stream
from verify.read.tex.tokens import Lexer, Token, Tokens, commands, is_control_word, texts, tokenize, ungrouped

STAR, OPTION = Parameter("flag", ("*",)), Parameter("bracketed", ("[", "]"))
GLOBAL_BEFORE = commands("def edef protected@edef let LetLtxMacro protected mathcode")
BUILT_IN_NOTATION = commands("R Reals reals N Z norm abs grad dd dv pdv")
# The names that packages give to their ways of defining a macro. Those for fonts change no meaning.
OTHER_DEFINER = re.compile(
    r"(?i)\\(?:(?:re)?new|provide|declare)(?!.*(?:font|text|mathdelim)).*(?:command|cmd|macro|operator|delim|function).*"
    r"|(?-i:\\\w+(?:cmd|macro)|\\foreach)|\\\w+_(?:new|const|g?set|g?put)\w*:[Nc]\w*"
)


def _def(expander: Expander, definer: Token) -> None:
    stream, pattern = expander.stream, list[Token]()
    name = stream.name(definer)
    while stream.peek() not in ("{", "}", "") and len(pattern) < 200 and (token := stream.take()):
        pattern.append(token)
    stretches: list[list[str]] = [[]]
    for text in texts(compiled(pattern)):
        if text[0] == "#" and text[1:]:
            stretches.append([])
        else:
            stretches[-1].append("{" if text == "#" else text)
    prefix, *endings = stretches
    parameters = [Parameter("prefix", tuple(prefix))] if prefix else []
    parameters += [Parameter("until", tuple(ending)) if ending else Parameter() for ending in endings]
    for number in _ended_by_space([*pattern, *stream.pending[-1:]]):
        if number <= len(endings):
            place = number - 1 + bool(prefix)
            parameters[place] = parameters[place]._replace(has_space=True) if endings[number - 1] else Parameter("word")
    is_robust, expander.is_robust = expander.is_robust, False
    body = stream.argument(definer)
    body = _expanded(expander, body, definer) if definer.text.endswith(("edef", "xdef")) else body
    macro = Macro(compiled(body), tuple(parameters), is_robust=is_robust)
    expander.define(name, macro, globally=definer.text[-4] in "gx")


def _ended_by_space(pattern: Tokens) -> Iterator[int]:
    """The numbers of such parameters. A line may end in a comment, which is no space."""
    number = 0
    for last, following in pairwise(pattern):
        is_spaced = following.spaced and last.line == following.line and last.column < following.column
        if number and following.text in ("#", "{") and is_spaced and not is_control_word(last):
            yield number
        number += following.text.isdecimal() and last.text == "#"


def _expanded(expander: Expander, body: Tokens, definer: Token) -> list[Token]:
    expander.in_definition = True
    try:
        return expander.fully(body, definer)
    finally:
        expander.in_definition = False


def _protected(expander: Expander, _: Token) -> None:
    expander.is_robust = expander.stream.peek().endswith(("def", "long"))


def _extend(expander: Expander, definer: Token) -> None:
    r"""\appto, \preto and their kin."""
    stream, kind = expander.stream, definer.text[1:]
    name, added = stream.name(definer), stream.argument(definer)
    added = _expanded(expander, added, definer) if kind[0] in "ex" else added
    macro = expander.meanings.get(name)
    if macro and not macro.primitive:
        more = compiled(added) if kind.endswith("cmd") else placeless(added)
        body = (*more, *macro.body) if "pre" in kind else (*macro.body, *more)
        stream.spend(len(body), definer)
        expander.define(name, replace(macro, body=body, inner=""), globally=kind[0] in "gx")
    elif macro is None and not kind.endswith("cmd") and kind != "g@addto@macro":
        expander.define(name, Macro(placeless(added), doubt=definer.text), globally=kind[0] in "gx")
    if kind.endswith("cmd"):  # what to do on success, and on failure
        success, _ = stream.argument(definer), stream.argument(definer)
        stream.push(success, definer)


def may_be_set(meanings: Meanings, name: str) -> bool:
    """A macro or a symbol, and no part of TeX's control flow."""
    if (macro := meanings.get(name)) is None:
        return name in STANDARD
    return name in BUILT_IN_NOTATION if macro.ours else not macro.primitive.startswith(r"\if")


def other_definer(expander: Expander, token: Token) -> Token | None:
    """A command that is not known, and whose name says that it defines the next one, which may be new."""
    stream = expander.stream
    if not OTHER_DEFINER.fullmatch(token.text):
        return token
    stream.skip("*")
    if ":c" in token.text:  # by its name
        stream.push([token.saying("\\" + expander.name_of(token))], token)
    brace = [stream.last] if stream.skip("{") else []
    if re.fullmatch(r"\\[\w@:]+", stream.peek()):
        is_global = bool(re.search("_(?:new|const|g)", token.text))
        expander.unsettle(stream.pending.pop().text, token.text, globally=is_global)
    stream.push(brace, token)
    return token


def _let(expander: Expander, definer: Token) -> None:
    name = expander.stream.name(definer)
    expander.stream.skip("=")
    if (other := expander.stream.take()) is None:
        return
    macro = expander.meanings.get(other.text) or Macro(primitive=other.text)
    is_shallow = definer.text == r"\let" and not macro.ours
    undefined = macro.primitive in (r"\relax", r"\undefined", r"\@undefined")
    expander.define(name, None if undefined else replace(macro, ours=False, inner=macro.inner * is_shallow))


def _global(expander: Expander, prefix: Token) -> None:
    """It reaches through macros to the first command that does not expand."""
    if command := expander.unexpandable():
        expander.stream.push([command], prefix)
        expander.is_global = command.text in GLOBAL_BEFORE


def _name(expander: Expander, definer: Token) -> str:
    expander.stream.skip("*")
    return expander.stream.name(definer)


def _counted(stream: Stream, name: str, definer: Token) -> tuple[Parameter, ...]:
    """LaTeX's `[2][default]`."""
    count = "".join(texts(stream.optional() or ())) or "0"
    if count not in tuple("0123456789"):
        raise Unreadable(f"the macro {name} must take 0 to 9 arguments", definer)
    parameters = [Parameter()] * int(count)
    if (default := stream.optional()) is not None:
        parameters[:1] = [Parameter("bracketed", ("[", "]", ""), placeless(ungrouped(default)))]
    return tuple(parameters)


def _specified(stream: Stream, name: str, definer: Token) -> tuple[Parameter, ...]:
    """xparse's `{s o m}`."""
    letters, parameters = Stream(Lexer(""), stream.budget), list[Parameter]()
    letters.push(stream.argument(definer), definer)
    is_tight = False
    while (token := letters.take()) is not None:
        kind = token.text.lower()
        if kind in "+!":
            is_tight |= kind == "!"
            continue
        if kind in "dr":
            found = [Parameter("bracketed", (letters.name(definer), letters.name(definer)))]
        elif kind == "e":
            marks = texts(letters.argument(definer))
            found = [Parameter("marked", (mark, *marks)) for mark in marks]
        elif kind in "tu":
            found = [Parameter("flag" if kind == "t" else "until", tuple(texts(letters.argument(definer))) or ("*",))]
        elif kind in SIMPLE:
            found = [SIMPLE[kind]]
        else:  # such as a processor, which rewrites the argument
            raise Unreadable(f"the macro {name} has an argument of the type {token.text}, which is not supported")
        if token.text.isupper():
            defaults = letters
            if kind == "e":
                defaults = Stream(Lexer(""), stream.budget)
                defaults.push(letters.argument(definer), definer)
            found = [p._replace(default=compiled(defaults.argument(definer))) if defaults.peek() else p for p in found]
        parameters += [each._replace(is_tight=is_tight) for each in found]
        is_tight = False
    return tuple(parameters)


SIMPLE = {"m": Parameter(), "v": Parameter("verbatim"), "o": OPTION, "s": STAR, "b": Parameter("body")}
SIMPLE |= {"g": Parameter("bracketed", ("{", "}")), "l": Parameter("until", ("{",))}


def signature(stream: Stream, name: str, definer: Token) -> tuple[tuple[Parameter, ...], str]:
    """The parameters, and what is not supported in them."""
    if "Document" not in definer.text and "TColorBox" not in definer.text:
        return _counted(stream, name, definer), ""
    try:
        return _specified(stream, name, definer), ""
    except Unreadable:
        return (), "a type of argument in its definition"


def _command(expander: Expander, definer: Token) -> None:
    has_overlay = _skip_overlay(expander.stream)
    is_long = expander.stream.peek() != "*"
    name = _name(expander, definer)
    parameters, doubt = signature(expander.stream, name, definer)
    body = compiled(expander.stream.argument(definer))
    is_robust = bool(re.search("(?i)robust|(?<!Expandable)Document", definer.text))
    inner = _inner_name(name, parameters, definer) if expander.scoped else ""
    macro = Macro(() if doubt else body, parameters, doubt=doubt, is_long=is_long, is_robust=is_robust, inner=inner)
    macro = replace(macro, doubt="the slide") if has_overlay else macro
    earlier = expander.meanings.own(name)
    is_taken = earlier and earlier != macro and earlier.primitive != name
    if is_taken and definer.text == r"\newcommand" and expander.scoped and not expander.doubt:
        macro = macro.or_else(earlier, r"which \newcommand of it counts")  # LaTeX complains, and keeps the first
    macro = _renewed(expander, name, macro, definer)
    is_kept = definer.text.lower().startswith(r"\provide") and expander.meanings.is_surely_defined(name)
    if is_kept is None and earlier and earlier != macro:
        macro = macro.or_else(earlier, earlier.doubt or earlier.if_only)
    if not is_kept and not (is_kept is None and earlier and earlier.doubt):
        expander.define(name, macro)
        expander.define(inner, macro)


def _renewed(expander: Expander, name: str, macro: Macro, definer: Token) -> Macro:
    """What is renewed had a meaning, which it keeps if this branch is not taken."""
    is_foreign = "renew" in definer.text.lower() and not expander.meanings.own(name)
    return macro.or_else(Macro(primitive=name), expander.doubt) if is_foreign and expander.doubt else macro


def _skip_overlay(stream: Stream) -> bool:
    r"""Beamer's \newcommand<>."""
    return stream.skip("<") and stream.skip(">")


def _inner_name(name: str, parameters: tuple[Parameter, ...], definer: Token) -> str:
    """Each way of making a macro robust has a name of its own for the body."""
    if "Document" in definer.text:
        return f"{name} code"
    if "Robust" in definer.text:
        return f"{name} "
    return f"\\{name}" if parameters and parameters[0].kind == "bracketed" else ""


def _environment(expander: Expander, definer: Token) -> None:
    _skip_overlay(expander.stream)
    stream, name = expander.stream, _name(expander, definer)
    parameters, doubt = signature(stream, name, definer)
    opening = compiled(stream.argument(definer))
    if definer.text.endswith("Environ"):  # the environ package calls the body \BODY
        parameters = (*parameters, Parameter("body"))
        opening = (*compiled(tokenize(rf"\def\BODY{{#{len(parameters)}}}")), *opening)
        closing = compiled(stream.optional() or ())
    else:
        closing = compiled(stream.argument(definer))
    if not (definer.text.lower().startswith(r"\provide") and expander.meanings.own(rf"\end{name}")):
        macro = Macro(() if doubt else opening, parameters)
        expander.define(rf"\{name}", _renewed(expander, rf"\{name}", macro, definer))
        expander.define(rf"\end{name}", Macro(() if doubt else closing))


def _paired(expander: Expander, definer: Token) -> None:
    """A star or a size says nothing of the meaning."""
    stream, name = expander.stream, _name(expander, definer)
    extended, wrapped = "X" in definer.text, definer.text.endswith("PP")
    parameters = _counted(stream, name, definer) if extended else (Parameter(),)
    before, left, right, after = (stream.argument(definer) if part else [] for part in (wrapped, True, True, wrapped))
    inside = stream.argument(definer) if extended else tokenize("#1")
    sides = [[definer.saying(size), *(sign or tokenize("."))] for size, sign in ((r"\left", left), (r"\right", right))]
    body = _shifted(compiled([*before, *sides[0], *inside, *sides[1], *after]), 2)
    expander.define(name, Macro(body, (STAR, OPTION, *parameters)))


def _shifted(body: Tokens, by: int) -> tuple[Token, ...]:
    return tuple(t.saying(f"#{min(int(t.text[1]) + by, 9)}") if t.text[0] == "#" and t.text[1:] else t for t in body)


def _newif(expander: Expander, definer: Token) -> None:
    name = expander.stream.name(definer)
    for value in ("true", "false"):
        setting = placeless([definer.saying(text) for text in (r"\let", name, rf"\if{value}")])
        expander.define(f"\\{name[3:]}{value}", Macro(setting), globally=True)
    expander.meanings.define(name, Macro(primitive=r"\iffalse"), globally=True)


def _named(command: Command, names: str) -> dict[str, Command]:
    return dict.fromkeys(commands(names), command)


XPARSE = ("New", "Renew", "Provide", "Declare")
DEFINERS: dict[str, Command] = {
    **_named(_def, "def gdef edef xdef protected@edef protected@xdef"),
    **_named(_let, "let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy"),
    **_named(_command, "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd"),
    **_named(_command, " ".join(f"{way}{kind}DocumentCommand" for way in XPARSE for kind in ("", "Expandable"))),
    **_named(_environment, "newenvironment renewenvironment provideenvironment NewEnviron RenewEnviron"),
    **_named(_environment, " ".join(f"{way}DocumentEnvironment" for way in XPARSE)),
    **_named(_paired, "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP"),
    **_named(_command, "providerobustcmd algnewcommand algrenewcommand"),
    r"\global": _global,
    r"\newif": _newif,
}
CHANGERS: dict[str, Command] = {
    **_named(_extend, "appto gappto eappto xappto preto gpreto epreto xpreto apptocmd pretocmd g@addto@macro"),
    r"\protected": _protected,
}
