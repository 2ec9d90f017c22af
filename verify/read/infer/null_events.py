"""P(Y = y) is 0 for a continuous Y, so a proof that divides by it would be about some other Y."""

from __future__ import annotations

import re

from verify.kernel.theory.probability.laws import LAWS
from verify.read.elaborate.laws import spelled_law
from verify.read.infer.drawn import OfChance, said_random
from verify.read.infer.facts import Known
from verify.read.infer.readings import Inferred
from verify.read.infer.symbols import Symbol
from verify.read.syntax import tree as t
from verify.read.tex.tokens import texts

PROBABILITY = r"(?:P|\\Pr|\\mathbb\{P\})(?:[(\[]|\\\{)"
GIVEN_OR_DIVISOR = re.compile(rf"(?:{PROBABILITY}[^()|]*\||(?:/|\}}\{{){PROBABILITY})(?P<event>[^()\]]*)")
CONTINUOUS = re.compile(r"(?i)\b(?:normal(?:ly)?|gaussian|continuous|exponential(?:ly)?)\b")
DISCRETE = re.compile(r"(?i)\b(?:discrete|bernoulli|binary|binomial|poisson|categorical|label|class)")


def null_event(found: Inferred, known: Known) -> str:
    events = [each["event"] for each in GIVEN_OR_DIVISOR.finditer("".join(texts(found.link.tokens)))]
    pinned = [part.partition("=")[0] for each in events for part in each.split(",") if "=" in part]
    for written in found.proposal.usage.habits.occurrences(found.link.tree) if pinned else ():
        if any(written.letter in each for each in pinned) and _is_continuous(written.symbol, known):
            return f"{written.name} is continuous, so each of its values has probability 0; write a density"
    return ""


def _is_continuous(symbol: Symbol, known: Known) -> bool:
    stated = (each.trees[0] for each in known.hypotheses(symbol) if isinstance(each, OfChance) and each.is_law)
    if laws := [law[0] for each in stated if isinstance(each, t.Related) and (law := spelled_law(each.sides[-1]))]:
        return not all(LAWS[each].is_discrete for each in laws)
    sentences = (each.place.sentence.text for each in said_random(known, symbol))
    return any(CONTINUOUS.search(each) and not DISCRETE.search(each) for each in sentences)
