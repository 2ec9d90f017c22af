"""A class that is stated in symbols: ‖∇f(x) − ∇f(y)‖ ≤ L‖x − y‖ says in any language that f is L-smooth."""

from __future__ import annotations

import re
from collections.abc import Iterable

from verify.read.infer.facts import Assuming, Known
from verify.read.infer.phrases import Phrase, Quality
from verify.read.infer.statements import Statements
from verify.read.tex.tokens import Tokens, texts, tokenize

BAR = r"(?:\\?\||\\[lr]?[Vv]ert)(?:_\{2\})?"
LIPSCHITZ = re.compile(
    rf"{BAR}(?P<gradient>(?:\\nabla)?)(?P<f>[a-zA-Z])\((?P<x>[a-z])\)-(?P=gradient)(?P=f)\((?P<y>[a-z])\){BAR}"
    rf"\\le(?P<constant>[a-zA-Z]|\\[a-z]+){BAR}(?:(?P=x)-(?P=y)|(?P=y)-(?P=x)){BAR}"
)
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
