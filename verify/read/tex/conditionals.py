r"""Conditionals, and the other primitives that expand.

Where the outcome can't be known, as for \ifpdf or a counter, both branches are read: either may be what is printed.
A formula that holds such a conditional, or a macro that the branches define differently, has no certain reading.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from verify.read.errors import Unreadable
from verify.read.tex.expander import FROZEN, Command, Expander
from verify.read.tex.meanings import NO_VALUE, TRUE, Macro
from verify.read.tex.tokens import Token, Tokens, commands, spell, texts, written

Outcome = TypeVar("Outcome")
Test = Callable[[Expander, Token], bool | None]
COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
OF_THE_RUN = re.compile(  # what only a run of TeX can expand
    r"[\\/](?:jobname|languagename|the(?!ta|refore)|value|arabic|[Rr]oman|[Aa]lph(?!a)|number|today|curr|insert)"
)
CONSTANTS = {r"\z@": 0, r"\@ne": 1, r"\tw@": 2, r"\m@ne": -1}


def is_unknown_conditional(expander: Expander, name: str) -> bool:
    """One of a package that is not at hand. Those that take their branches as arguments are no conditionals to TeX."""
    is_test = name.startswith(r"\if") and name != r"\iff" and name not in CHOICES
    return is_test and expander.stream.peek() not in ("{", "[")


def _unknown(expander: Expander, token: Token) -> None:
    name = token.words or token.text
    expander.conditions.append(name)
    if expander.uses is not None:
        raise Unreadable(f"the formula depends on {name}, whose outcome is not known", token)


def _outcome(test: Callable[[Expander, Token], Outcome], expander: Expander, token: Token) -> Outcome | None:
    """None if the test has used a macro that is in doubt."""
    before, borrowed, outcome = expander.doubted_uses, expander.borrowed, test(expander, token)
    expander.borrowed = borrowed
    return outcome if expander.doubted_uses == before else None


def _conditional(test: Test) -> Command:
    def command(expander: Expander, token: Token) -> None:
        _branch(expander, token, _outcome(test, expander, token))

    return command


def _branch(expander: Expander, token: Token, outcome: bool | None) -> None:
    if outcome is None:
        _unknown(expander, token)
    elif outcome or _skip(expander, token, r"\else") != r"\fi":
        expander.conditions.append("")


def _skip(expander: Expander, owner: Token, *stops: str) -> str:
    r"""Pass over a branch, and give what ends it: \fi, or one of `stops`."""
    stream, depth, before = expander.stream, 0, ""
    while (token := stream.take()) is not None:
        if token.text[0] != "\\":
            continue
        macro = expander.meanings.get(token.text)
        name = macro.primitive if macro else token.text
        if not depth and name in (r"\fi", *stops):
            return name
        unknown = not macro and before not in (r"\newif", r"\let", r"\def") and is_unknown_conditional(expander, name)
        depth += (name in TESTS or name == r"\ifcase" or (unknown and stream.peek() != "}")) - (name == r"\fi")
        before = name
    raise Unreadable(rf"{owner.text} has no \fi, so the rest of the file was not read", owner)


def _else(expander: Expander, token: Token) -> None:
    if expander.conditions and not expander.conditions[-1]:
        expander.conditions.pop()
        _skip(expander, token)


def _fi(expander: Expander, _: Token) -> None:
    del expander.conditions[-1:]


def _ifcase(expander: Expander, token: Token) -> None:
    if (case := _outcome(lambda *_: _number(expander), expander, token)) is None:
        return _unknown(expander, token)
    ending = r"\or"
    while case and ending == r"\or":
        ending, case = _skip(expander, token, r"\or", r"\else"), case - 1
    return _branch(expander, token, True) if ending != r"\fi" else None


def _unless(expander: Expander, token: Token) -> None:
    name = expander.stream.name(token)
    macro = expander.meanings.get(name)
    test = None if macro and macro.doubt else TESTS.get(macro.primitive if macro else name)
    outcome = _outcome(test, expander, token) if test else None
    _branch(expander, token, _negated(outcome))


def _number(expander: Expander) -> int | None:
    """None for a register or a counter."""
    stream, digits, has_macro = expander.stream, "", False
    while (ahead := stream.peek()) and len(digits) < 12:
        is_macro, is_spaced = bool(expander.meanings.get(ahead)), stream.pending[-1].spaced
        if digits.strip("-") and is_spaced and has_macro and _starts_with_digit(expander, ahead):
            return None  # a space after a macro is none, unless that was an argument
        if digits.strip("-") and (is_spaced or not (is_macro or ahead.isdecimal())):
            break
        has_macro |= is_macro
        if (token := expander.unexpandable()) is None:
            break
        if re.fullmatch(r"-?[0-9]*", digits + token.text):
            digits += token.text
        elif digits.strip("-"):
            stream.push([token._replace(font=FROZEN)], token)
            break
        else:
            stream.bracketed("{", "}")
            return None if digits else CONSTANTS.get(token.text)
    return int(digits) if digits.strip("-") else None


def _starts_with_digit(expander: Expander, text: str) -> bool:
    macro = expander.meanings.get(text)
    return (macro.body[0].text if macro and macro.body else text).isdecimal()


def _ifnum(expander: Expander, _: Token) -> bool | None:
    left = _number(expander)
    if (compare := COMPARISONS.get(expander.stream.peek())) is None:
        return None
    expander.stream.take()
    right = _number(expander)
    return None if left is None or right is None else bool(compare(left, right))


def _ifodd(expander: Expander, _: Token) -> bool | None:
    return None if (number := _number(expander)) is None else number % 2 == 1


def _ifx(expander: Expander, _: Token) -> bool | None:
    def meaning(token: Token | None) -> Macro:
        name = token.text if token else ""
        macro = expander.meanings.get(name)
        if name in (r"\empty", r"\@empty") or (macro and not macro.ours):
            body = macro.body if macro else ()  # an argument may have brought a space along
            return replace(macro or Macro(), body=(body[0]._replace(spaced=False), *body[1:]) if body else ())
        if expander.meanings.is_defined(name):
            return Macro(primitive=name)
        # \csname makes \relax of what is undefined, and the two are tested for alike.
        return Macro(primitive=r"\relax" if name.startswith("\\") else name)

    tokens = expander.stream.take(), expander.stream.take()
    first, second = map(meaning, tokens)
    names = {token.text for token in tokens if token}
    spelled = written((*first.body[:9], *second.body[:9])) + first.primitive + second.primitive
    if first.doubt or second.doubt or first.if_only or second.if_only:
        return None
    if first != second and OF_THE_RUN.search(spelled):
        return None
    if any(OF_THE_RUN.match(name) and not expander.meanings.get(name) for name in names):
        return None
    if first == second == Macro(primitive=r"\relax") and len(names) == 2:
        # \ifx\relax#1\relax asks whether an argument is empty, and \alpha is not.
        asks_if_defined = any("undefined" in name.lower() for name in names) or any(t and t.words for t in tokens)
        return asks_if_defined or (tokens[1] is not None and tokens[1].text == r"\relax" and names != {r"\relax"})
    is_padded = first == second and not first.primitive and spell(first.body) in expander.padded
    return None if is_padded or (first == second and first.is_long != second.is_long) else first == second


def _if(expander: Expander, _: Token) -> bool | None:
    first, second = (token.text if (token := expander.unexpandable()) else "" for _ in range(2))
    return None if OF_THE_RUN.search(first + second) else first[:1] == second[:1]


def _negated(outcome: bool | None) -> bool | None:
    return None if outcome is None else not outcome


def _ifdefined(expander: Expander, token: Token) -> bool | None:
    return expander.meanings.is_surely_defined(expander.stream.name(token))


def _ifundefined(expander: Expander, token: Token) -> bool | None:
    return _negated(expander.meanings.is_surely_defined("\\" + expander.name_of(token)))


def _is_loaded(expander: Expander, token: Token) -> bool | None:
    """An installed package or class may load any other."""
    return expander.meanings.is_surely_defined(rf"\ver@{expander.name_of(token)}") or None


def _ifcsname(expander: Expander, token: Token) -> bool | None:
    return expander.meanings.is_surely_defined(_command_name(expander, token))


def _command_name(expander: Expander, owner: Token) -> str:
    """Without spaces, since a token can't tell whether TeX would have seen the one before it."""
    name = "\\"
    while (token := expander.unexpandable()) is not None and token.text not in (r"\endcsname", r"\par"):
        name += token.text
    if token is None or token.text == r"\par":
        raise Unreadable(rf"{owner.text} has no \endcsname", owner)
    return name if name != "\\" else r"\relax"


def _csname(expander: Expander, token: Token) -> None:
    expander.stream.push([token._replace(text=_command_name(expander, token), font="", words="built")], token)


def _expandafter(expander: Expander, token: Token) -> None:
    first, second = expander.stream.take(), expander.stream.take()
    same = expander.expanded(second) if second else None
    expander.stream.push([each for each in (first, same) if each], token)


def _noexpand(expander: Expander, _: Token) -> Token | None:
    return expander.stream.take()


def _unexpanded(expander: Expander, token: Token) -> None:
    stream = expander.stream
    if stream.peek() == r"\expandafter":
        expander.expanded(stream.pending.pop())
    guard = [token.saying(r"\noexpand")] * expander.in_definition
    stream.push([each for inner in stream.argument(token) for each in (*guard, inner)], token)


def _detokenize(expander: Expander, token: Token) -> None:
    """The characters, with a slash for each backslash, so that nothing in them is a command."""
    tokens = [each for each in [expander.stream.take()] if each] if token.text == r"\string" else None
    spelled = written(expander.stream.argument(token) if tokens is None else tokens)
    expander.stream.push([token.saying("/" if each in "\\{}$" else each) for each in spelled if each != " "], token)


def _ifnextchar(expander: Expander, token: Token) -> None:
    sign, branches = expander.stream.name(token), [expander.stream.argument(token) for _ in range(2)]
    expander.stream.push(branches[expander.stream.peek() != sign.replace(r"\bgroup", "{")], token)


def choice(test: Test) -> Command:
    """A test that takes its two branches as arguments."""

    def command(expander: Expander, token: Token) -> None:
        outcome = _outcome(test, expander, token)
        yes, no = expander.stream.argument(token), expander.stream.argument(token)
        both = perhaps([*yes, token.saying(r"\else"), *no], token)
        expander.stream.push(both if outcome is None else yes if outcome else no, token)

    return command


def _ifthenelse(expander: Expander, token: Token) -> bool | None:
    return _holds(expander, expander.stream.argument(token), token)


def _holds(expander: Expander, condition: Tokens, owner: Token) -> bool | None:
    """A test of the ifthen package, which joins its parts from left to right."""
    stream, join, negated = expander.stream, "", False
    value: bool | None = None
    with expander.apart(condition, owner):
        while name := stream.peek().lower():
            if name in (r"\not", r"\and", r"\or"):
                stream.take()
                join, negated = (join, not negated) if name == r"\not" else (name, False)
                continue
            if name == r"\(":
                part = _holds(expander, stream.bracketed(r"\(", r"\)") or [], owner)
            elif name in IFTHEN:
                stream.take()
                part = IFTHEN[name](expander, owner)
            else:
                part = _ifnum(expander, owner)
            if part is None:
                return None
            part = part != negated
            value = (value and part) if join == r"\and" else (value or part)
    return value


def _switch(expander: Expander, token: Token) -> bool | None:
    kind = "toggle@" if token.text == r"\iftoggle" else ""
    macro = expander.meanings.get(rf"\if{kind}{expander.text_of(token)}")
    return None if macro is None or macro.doubt else macro.primitive == r"\iftrue"


def _is_empty(expander: Expander, token: Token) -> bool:
    return not expander.stream.argument(token)


def _is_empty_string(expander: Expander, token: Token) -> bool | None:
    return _same(expander, written(expander.argument(token)), "")


def _same(expander: Expander, first: str, second: str) -> bool | None:
    """None where only spaces could tell them apart."""
    if (tight := first.replace(" ", "")) != second.replace(" ", ""):
        return False
    return True if first == second and tight not in expander.padded else None


def _are_equal(expander: Expander, token: Token) -> bool | None:
    first, second = expander.text_of(token), expander.text_of(token)
    return None if first != second and OF_THE_RUN.search(f"{first} {second}") else _same(expander, first, second)


def _are_written_alike(expander: Expander, token: Token) -> bool | None:
    return _same(expander, written(expander.argument(token)), written(expander.argument(token)))


def perhaps(tokens: Tokens, owner: Token) -> list[Token]:
    """For code that runs at some other time, or any number of times."""
    return [owner.saying(r"\if@unknown")._replace(words=owner.text), *tokens, owner.saying(r"\fi")]


def _cannot_tell(_: Expander, __: Token) -> None:
    return None


def _untold(arguments: int) -> Test:
    def test(expander: Expander, token: Token) -> None:
        for _ in range(arguments):
            expander.stream.argument(token)

    return test


IFTHEN: dict[str, Test] = {
    r"\equal": _are_equal,
    r"\boolean": _switch,
    r"\isempty": _is_empty,
    r"\isundefined": lambda expander, token: _negated(_ifdefined(expander, token)),
}
TESTS: dict[str, Test] = {
    r"\iftrue": lambda *_: True,
    r"\iffalse": lambda *_: False,
    r"\ifmmode": lambda expander, _: expander.in_math,
    r"\ifx": _ifx,
    r"\if": _if,
    r"\ifnum": _ifnum,
    r"\ifodd": _ifodd,
    r"\ifdefined": _ifdefined,
    r"\ifcsname": _ifcsname,
    **dict.fromkeys([r"\ifdim", r"\ifcat", r"\ifvmode", r"\ifhmode", r"\ifinner", r"\if@unknown"], _cannot_tell),
}
CHOICES: dict[str, Test] = {
    r"\ifthenelse": _ifthenelse,
    r"\ifbool": _switch,
    r"\iftoggle": _switch,
    r"\ifdef": _ifdefined,
    r"\ifblank": _is_empty,
    r"\ifstrempty": _is_empty_string,
    r"\ifstrequal": _are_written_alike,
    **dict.fromkeys(commands("ifdefempty ifdefvoid ifdefmacro ifcsempty ifcsvoid ifnumodd ifboolexpr"), _untold(1)),
    **dict.fromkeys(commands("ifdefstring ifdefequal ifcsstring ifnumequal ifnumgreater ifnumless"), _untold(2)),
    **dict.fromkeys(commands("ifnumcomp ifdimcomp"), _untold(3)),
    r"\IfStrEq": _are_equal,
    r"\IfBooleanTF": lambda expander, token: expander.stream.name(token) == TRUE,
    r"\IfNoValueTF": lambda expander, token: texts(expander.stream.argument(token)) == [NO_VALUE],
    **dict.fromkeys(commands("@ifpackageloaded IfPackageLoadedTF"), _is_loaded),
    r"\@ifundefined": _ifundefined,
}
EXPANDABLE: dict[str, Command] = {
    **{name: _conditional(test) for name, test in TESTS.items()},
    **{name: choice(test) for name, test in CHOICES.items()},
    r"\ifcase": _ifcase,
    r"\unless": _unless,
    r"\else": _else,
    r"\or": _else,
    r"\fi": _fi,
    r"\csname": _csname,
    r"\expandafter": _expandafter,
    r"\noexpand": _noexpand,
    r"\unexpanded": _unexpanded,
    r"\string": _detokenize,
    r"\detokenize": _detokenize,
    r"\@ifnextchar": _ifnextchar,
}
