"""Code that TeX runs later or several times: loops, hooks, and the titles in the definition of a box."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.read.errors import Unreadable
from verify.read.tex.conditionals import perhaps
from verify.read.tex.definitions import signature
from verify.read.tex.expander import SHOWS_MATHEMATICS, Command, Expander
from verify.read.tex.meanings import Macro, compiled
from verify.read.tex.tokens import Token, Tokens, commands, spell, texts, tokenize, ungrouped

SHOWN_KEY = re.compile(r"(?:[a-z]*title|(?:before|after)(?:upper|lower)?\*?)=")
DISPLAY_KEY = re.compile(r"ams(equation|align|gather)\*?|math(?:upper)?")


def _items(tokens: Tokens) -> Iterator[list[Token]]:
    """What the commas outside braces part."""
    item, depth = list[Token](), 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        if token.text != "," or depth:
            item.append(token)
        elif item:
            yield item
            item = []
    yield from [item] if item else []


def _for_each(expander: Expander, loop: Token) -> None:
    stream = expander.stream
    handler, items = stream.argument(loop), _items(stream.argument(loop))
    for item in reversed(list(items)):
        first, *rest = ungrouped(item) or [loop.saying(r"\empty")]
        opener, closer = (loop.saying(brace)._replace(spaced=False) for brace in "{}")
        stream.push([*handler, opener, first._replace(spaced=False), *rest, closer], loop)


def _loop(expander: Expander, loop: Token) -> None:
    r"""Its body holds a conditional, which \repeat ends."""
    body = expander.stream.until((r"\repeat",), loop)
    expander.stream.push(perhaps([*body, loop.saying(r"\fi")], loop), loop)


def _after(expander: Expander, hook: Token) -> Token | None:
    r"""\aftergroup and \afterassignment. What the macro defines is in doubt from here on."""
    stream, meanings = expander.stream, expander.meanings
    if (macro := meanings.own(name := stream.peek())) and not macro.primitive and not macro.parameters:
        if meanings.innermost and hook.text == r"\aftergroup":
            meanings.take_as_argument(hook.text)
        stream.push(perhaps(stream.argument(hook), hook), hook)
    elif name.endswith(("def", "let")):
        stream.take()
        raise Unreadable(f"{hook.text} is not followed", hook)
    return hook


def _box(expander: Expander, definer: Token) -> None:
    """An environment of tcolorbox. Where its titles may hold formulas, they are read with its arguments."""
    stream = expander.stream
    stream.optional()
    name = stream.name(definer)
    parameters, doubt = signature(stream, name, definer)
    shown: list[Token] = []
    display = ""
    for option in _items(compiled(stream.argument(definer))):
        if found := DISPLAY_KEY.fullmatch(spell(option)):
            display = found[1] or "equation"
        may_show = any(SHOWS_MATHEMATICS.fullmatch(text) or expander.meanings.own(text) for text in texts(option))
        if may_show and SHOWN_KEY.match(spell(option)):
            shown += [definer.saying("{"), *option[texts(option).index("=") + 1 :], definer.saying("}")]
    others = [f"#{number}" for number in range(1, len(parameters) + 1) if f"#{number}" not in texts(shown)]
    body = (*shown, *compiled(tokenize("".join(f"{{{each}}}" for each in others))))
    expander.define(rf"\shown@{name}", Macro(body, parameters) if shown and not doubt else Macro(), globally=True)
    if display and not doubt:
        opening, closing = (compiled(tokenize(rf"\{edge}{{{display}}}")) for edge in ("begin", "end"))
        expander.define(rf"\{name}", Macro((*shown, *opening), parameters), globally=True)
        expander.define(rf"\end{name}", Macro(closing), globally=True)


DEFERRED: dict[str, Command] = {
    r"\forcsvlist": _for_each,
    r"\loop": _loop,
    **dict.fromkeys(commands("aftergroup afterassignment"), _after),
    **dict.fromkeys(commands("newtcolorbox renewtcolorbox NewTColorBox RenewTColorBox DeclareTColorBox"), _box),
}
