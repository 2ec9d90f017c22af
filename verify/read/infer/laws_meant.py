"""A context line takes a rate or a variance, where the text may give a scale, a mean or a precision."""

from __future__ import annotations

import re

from verify.read.infer.sentences import Place
from verify.read.infer.symbols import source
from verify.read.syntax import tree as t
from verify.read.syntax.spelling import standardized
from verify.read.tex.tokens import Tokens, cut, texts

QUANTITY = r"(mean|precision|standard deviation)(?: parameter| matrix)?"
NAMED_BEFORE = re.compile(rf"\b{QUANTITY}(?: is| of)? $")
NAMED_AFTER = re.compile(rf" (?:is|being|denotes) (?:the|its|a) (?:\w+ )?{QUANTITY}")
RATE = re.compile(r"\b(?:rate|inverse[ -]scale)\b")
USUAL = {
    ("Exponential", "mean"): "1/({})",
    ("Exponential", "scale"): "1/({})",
    ("Gamma", "scale"): "1/({})",
    ("Normal", "precision"): "({})^{{-1}}",
    ("Normal", "standard deviation"): "({})^2",
}


def as_meant(place: Place, law: Tokens, name: str, inside: t.Tree) -> str:
    *others, last = (each.tokens for each in t.items(inside))
    words = place.sentence.text
    is_scale = not RATE.search(words) and (source(last) == r"\theta" or re.search(r"\bscale\b", words))
    usual = USUAL.get((name, _called(place, last) or "scale" * bool(is_scale)))
    if usual is None or law[0].text == r"\chi":
        return source(law)
    return rf"\mathrm{{{name}}}({', '.join([*map(source, others), usual.format(source(last))])})"


def _called(place: Place, parameter: Tokens) -> str:
    """What its sentence calls it, as in "with precision τ" or "where β is the mean"."""
    gaps = place.sentence.gaps
    for position, formula in enumerate(place.sentence.formulas):
        subject = cut(standardized(formula.tokens), {">", r"\in", ".", ","})[0][0]
        found = NAMED_BEFORE.search(gaps[position]) or NAMED_AFTER.match(gaps[position + 1])
        if found and texts(subject) == texts(parameter):
            return found[1]
    return ""
