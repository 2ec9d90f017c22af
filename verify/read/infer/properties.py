"""Properties that words give without naming a symbol: "the data have been centred". They can only excuse."""

from __future__ import annotations

import re

from verify.read.infer.facts import Known
from verify.read.infer.norms import in_force
from verify.read.infer.symbols import Symbol
from verify.read.syntax.names import Key

PRODUCTS = r"\^\{(?:T|\\top|\\intercal)\}|\\langle|\\cdot|\\\||\\lVert"
BEING = r"\b(?:is|are|be|been|was|were)(?: \w+){0,2}"
# For each: the words, and the notation of a formula that it may bear on.
PROPERTIES = {
    Symbol(Key("centred")): (
        rf"(?:{BEING} (?:mean-)?|\bwe (?:\w+ )?)(?:cent(?:red?|er(?:ed)?)|standardi[sz]ed?|de-?mean(?:ed)?"
        rf"|whiten(?:ed)?)\b"
        r"(?! (?:at|on|around|about)\b)|\b(?:cent(?:red|ered)|standardi[sz]ed) (?:data|inputs|features|predictors"
        r"|columns)"
        r"|\bafter (?:cent(?:r|er)|standardi[sz])ing|\b(?:subtract|remov)\w* (?:off )?(?:the|their"
        r"|its) (?:\w+ )?(?:mean|average)"
        r"|\b(?:data|inputs|features|predictors|columns|residuals|deviations) (?:\w+ )?(?:have (?:mean zero"
        r"|zero mean)|sum to zero)",
        r"\\sum|\\bar|\\overline",
    ),
    Symbol(Key("unit")): (
        rf"\b(?:on the unit (?:sphere|circle)|unit[ -](?:length|norm)|(?:length|norm) one)\b|{BEING} normali[sz]ed\b",
        PRODUCTS,
    ),
    Symbol(Key("orthogonal")): (
        rf"{BEING} (?:orthogonal (?:to|and)|perpendicular|orthonormal)\b|\bby (?:orthogonality|pythagoras)"
        r"|\b(?:vectors|columns|rows|they) are (?:\w+ )?orthogonal",
        PRODUCTS,
    ),
    Symbol(Key("binary")): (
        r"\b(?:labels?|outcomes?|responses?|targets?|entries|variables?|spins?) (?:is|are) (?:either )?"
        r"(?:binary|(?:zero|0) or (?:one|1)|plus or minus|\\pm)",
        r"(?<![)|])\^\{2\}",
    ),
}
VANISHING = re.compile(
    r"(?i)\b(?:cross|mixed|middle|last|first|second|third|linear|boundary)[ -]terms? (?:\w+ )?"
    r"(?:vanish|drops? out|(?:is|are) zero|disappear)"
    r"|\b(?:dropping|neglecting|ignoring|omitting|discarding) (?:[\w-]+ ){0,3}(?:constant|term)|\bto (?:first|second"
    r"|leading) order"
    r"|\b(?:by|using|from) the (?:normal equations|first-order condition|optimality condition)"
    r"|\b(?:is|are) (?:an? )?(?:\w+ )?(?:idempotent|project(?:ion|or)s?\b(?! of))"
)


def unread_property(spelled: str, known: Known) -> str:
    if VANISHING.search(known.here.lead):
        return "the words before it give a reason for a term to vanish"
    for subject, (_, notation) in PROPERTIES.items():
        if (fact := in_force(known, subject)) and not known.is_far(fact) and re.search(notation, spelled):
            return f"what line {fact.line} calls {subject.key.head} cannot be read"
    return ""
