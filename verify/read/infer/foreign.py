"""Symbols and signs that look like real numbers and their product, and that the text means as something else."""

from __future__ import annotations

import re
from dataclasses import dataclass

from verify.read import vocabulary as v
from verify.read.infer.conventions import COMPLEX as ALL_COMPLEX
from verify.read.infer.facts import Fact, Known, Typed
from verify.read.infer.norms import in_force
from verify.read.infer.sentences import SLOT, Place
from verify.read.infer.symbols import Habits, Symbol
from verify.read.tex.tokens import Tokens, cut, texts

COMPLEX = "complex"
NOUNS = (
    r"(?P<complex>complex(?:-valued| (?:number|scalar|vector|matri|variable)\w*|(?=\s*(?:[.,;]|$))))"
    r"|quaternions?|operators?|permutations?|(?:group|ring) elements?|elements? of (?:an?|the) (?:\w+ )?(?:group|ring)"
)
NAMED_AFTER = re.compile(rf"(?i)\s*(?:be|is|are) (?:(?:an?|two|three|any) )?(?:\w+ )??(?:{NOUNS})\b")
NAMED_BEFORE = re.compile(rf"(?i)\b(?:{NOUNS})\s+$")
# A formula without these that holds for real numbers holds for complex ones.
ONLY_REAL = re.compile(
    r"\||\\(?:bar|overline|sqrt|log|ln|le|ge|succ|prec|langle|dagger|ne)|[<>]|\^\{(?:[*H]|\\frac|\d[./])"
)
SPECIAL = r"(?:project(?:ion|or)|idempotent|nilpotent|involution|perpendicular|orthonormal|collinear|cent(?:red|ered))"
CALLED_SPECIAL = re.compile(rf"(?i)(?:(?:,| and|, and) {SLOT})* (?:is|are|be) (?:\w+ ){{0,2}}{SPECIAL}")
CROSS_PRODUCT = re.compile(r"(?i)\b(?:cross|vector)[ -]products?\b|叉[乘积積]")
OPERAND = r"\\?[A-Za-z]+(?:_\{\w\})?"
TRIPLE_PRODUCT = re.compile(rf"×\({OPERAND}×{OPERAND}\)|\({OPERAND}×{OPERAND}\)×")
CONVOLUTION = re.compile(r"(?<![A-Za-z])[fgh]\*\(?[fgh](?![(_])")


@dataclass(eq=False, kw_only=True)
class Foreign(Fact):
    """z ∈ ℂ, or "the quaternions p, q"."""

    is_complex: bool


@dataclass(eq=False, kw_only=True)
class Special(Fact):
    """ "P is a projection": a property that no context line says."""


def is_called_special(place: Place) -> bool:
    after = SLOT.join(place.sentence.gaps[place.position + 1 :][:4])
    return not place.formula.display and CALLED_SPECIAL.match(after) is not None


def kind_given(place: Place, tokens: Tokens) -> tuple[Tokens, bool] | None:
    """The names that the formula or its words take out of the real numbers, and whether they are complex."""
    sides, signs = cut(tokens, v.RELATIONS)
    if texts(signs) == [r"\in"] and texts(sides[1][:1]) in ([r"\mathbb{C}"], [r"\mathbb{H}"]):
        return sides[0], sides[1][0].text == r"\mathbb{C}"
    if not signs and (found := NAMED_AFTER.match(place.trail) or NAMED_BEFORE.search(place.lead)):
        return tokens, bool(found[COMPLEX])
    return None


def foreign_symbol(symbol: Symbol, is_scalar: bool, link: Tokens, known: Known) -> str:
    said = (
        each for each in known.current(symbol) if isinstance(each, Foreign) or (isinstance(each, Typed) and each.shape)
    )
    if (fact := next(said, None)) is None and (setting := in_force(known, ALL_COMPLEX)):
        fact = Foreign(place=setting.place, subjects=(symbol,), line=setting.line, is_complex=True)
    if not isinstance(fact, Foreign) or known.is_far(fact):
        return ""
    if fact.is_complex:
        return f"line {fact.line} makes {symbol.key.head} complex" * bool(ONLY_REAL.search("".join(texts(link))))
    return f"by line {fact.line}, {symbol.key.head} is no number, and may not commute" * is_scalar


def foreign_product(link: Tokens, habits: Habits) -> str:
    spelled = "".join(texts(link)).replace(r"\times", "×")
    if TRIPLE_PRODUCT.search(spelled) or (habits.has_cross_products and re.search(r"[^\d]×[^\d]", spelled)):
        return r"\times may be a cross product; write \cdot, or declare its factors"
    return r"* may be a convolution; write \cdot" * bool(CONVOLUTION.search(spelled))
