"""Formulas that say in any language what a phrase would: that f is L-smooth, x* minimises it, or v starts at 0."""

from __future__ import annotations

import re
from collections.abc import Iterable

from verify.read.infer.facts import Assuming, Fact, Known, Start
from verify.read.infer.phrases import Phrase, Quality
from verify.read.infer.statements import Statements
from verify.read.infer.symbols import Symbol, source
from verify.read.syntax.spelling import standardized
from verify.read.tex.tokens import Tokens, cut, texts, tokenize
from verify.read.vocabulary import RELATIONS

BAR = r"(?:\\?\||\\[lr]?[Vv]ert)(?:_\{2\})?"
LIPSCHITZ = re.compile(
    rf"{BAR}(?P<gradient>(?:\\nabla)?)(?P<f>[a-zA-Z])\((?P<x>[a-z])\)-(?P=gradient)(?P=f)\((?P<y>[a-z])\){BAR}"
    rf"\\le(?P<constant>[a-zA-Z]|\\[a-z]+){BAR}(?:(?P=x)-(?P=y)|(?P=y)-(?P=x)){BAR}"
)
LEAST = re.compile(
    r"(?P<arg>\\argmin|\\min)(?:_\{(?P<x>\\?[a-z]+)(?:\\in\\mathbb\{R\}(?:\^\{[a-zA-Z]\})?)?\})(?P<f>[a-zA-Z])\((?P=x)\)"
)
MINIMISER = r"z_{\mathrm{best}}"  # where f* = min f is attained
IN_A_SUBSET = re.compile(r"\\in(?!fty|t|\\mathbb\{R\}|R)")


def stated_class(tokens: Tokens, said: Statements, known: Known, sentence: Iterable[Tokens]) -> Assuming | None:
    """None also if it is said of a function or constant that has a formula, or only of the points of some set."""
    found = LIPSCHITZ.fullmatch("".join(texts(tokens)))
    if found is None or found["x"] == found["y"] or any(IN_A_SUBSET.search("".join(texts(each))) for each in sentence):
        return None
    function = [next(each for each in tokens if each.text == found["f"])]
    phrase = Phrase(0, (Quality("smooth" if found["gradient"] else "lipschitz", 1),))
    facts = said.described(phrase, [function, tokenize(found["constant"])])
    fact = next((each for each in facts if isinstance(each, Assuming)), None)
    formulas = [each for symbol in (fact.mentions if fact else ()) for each in known.definitions(symbol)[:1]]
    return None if any(each.parameters or each.written.letter != found["f"] for each in formulas) else fact


def stated_optimum(tokens: Tokens, said: Statements, known: Known) -> list[Fact]:
    """x* = argmin f or f* = min f, over the whole space, of a function that has no formula."""
    sides, signs = cut(tokens, RELATIONS)
    if texts(signs) not in (["="], [":="], [r"\in"]) or not (found := LEAST.fullmatch("".join(texts(sides[1])))):
        return []
    function = [next(each for each in reversed(sides[1]) if each.text == found["f"])]
    names = [*said.names(sides[0]), *said.names(function)]
    if len(names) != 2 or names[0].index or names[0].symbol == names[1].symbol or known.definitions(names[1].symbol):
        return []
    point = sides[0] if found["arg"] == r"\argmin" else standardized(tokenize(MINIMISER))
    facts = list(said.described(Phrase(0, (Quality("minimize", 1),)), [point, function]))
    value = standardized(tokenize(f"{source(function)}({MINIMISER})"))
    return facts if point is sides[0] else [*facts, *filter(None, [said.definition(sides[0], value)])]


def stated_start(tokens: Tokens, said: Statements) -> Start | None:
    """v_0 = 0 says where the sequence v_t starts."""
    sides, signs = cut(tokens, RELATIONS)
    names = said.names(sides[0]) if texts(signs) in (["="], [":="]) and texts(sides[1]) == ["0"] else []
    for first in names[:1] if len(names) == 1 else ():
        for script in (each for each in first.name.scripts if texts(each.index.tokens) == ["0"]):
            sequence = Symbol(first.name.family_key(script), first.name.array_font)
            text, mentions = f"assume {source(sides[0])} = 0", frozenset[Symbol]()
            return Start(
                place=said.place,
                subjects=(sequence,),
                reach=said.reach,
                text=text,
                trees=(),
                mentions=mentions,
                first=first.symbol,
            )
    return None
