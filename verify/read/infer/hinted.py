"""Words that make a symbol random and give no law that can be read: "the noise η", "we put a prior on μ"."""

from __future__ import annotations

import re
from dataclasses import dataclass

from verify.read.infer.facts import Fact
from verify.read.infer.sentences import SLOT, Place

LAWS = {  # the words for each
    "Normal": "normal|gaussian",
    "Bernoulli": "bernoulli",
    "Binomial": "binomial",
    "Poisson": "poisson",
    "Exponential": "exponential",
    "Gamma": "gamma|chi-squared?",
    "Beta": "beta",
    "Uniform": "uniform",
    "Laplace": "laplace",
    "Other": r"geometric|cauchy|student\S*|log-?normal|pareto|rademacher|dirichlet|weibull|gumbel",
}
LAW = "|".join(f"(?P<{name}>{words})" for name, words in LAWS.items())
OTHERS = rf"(?:(?:,| and|, and) {SLOT})*"
VERB = r"(?:,? which)? (?:is|are|be|has|have|follows?|denotes?)(?: (?:now|also|itself|instead|an?|the|standard))*"
LAW_AFTER = re.compile(
    rf"(?i){OTHERS}{VERB} (?:{LAW})(?:(?:ly)? (?:distribut|random|prior|law|noise)| (?:with|on)\b|\s*(?:[,.;]|$))"
)
LAW_BEFORE = re.compile(rf"(?i)(?<![\w-])(?:{LAW})(?:ly distributed)? (?:random )?(?:variable|variate|noise)s? $")
DRAW = (
    r"(?:noise(?: term| vector)?|random (?!variable|seed|walk|forest)\w+|estimator|latent variable|sample (?:mean"
    r"|average|variance))s?"
    r"(?=\s*(?:[,.;]|$)| (?:and|of|for|in|at|with|that|which|from|added)\b)"
)
RANDOM_AFTER = re.compile(
    rf"(?i){OTHERS}(?:{VERB}(?: (?!of |for |in |to |and )[\w-]+){{0,3}}? {DRAW}"
    rf"|{VERB}(?: \w+ly)? (?:drawn|sampled|(?:chosen|picked|selected) (?:\w+ )?(?:at random|randomly))\b"
    r"| (?:is|are|be) (?:stochastic(?! \w)|data-dependent|not (?:a )?constant|correlated with|estimated from)\b"
    r"| (?:depends? on|(?:is|be) a function of) the (?:data|noise|sample|observations)\b(?! (?:size|level|var|dim))"
    r"| as (?:an? )?random\b| at random\b| (?:is|be) [\w -]{1,40}, which is random\b)"
)
RANDOM_BEFORE = re.compile(
    r"(?i)(?:(?<!of )(?<!of the )\b(?:noise(?: term| vector)?|estimator|latent variable)"
    r"|(?:^\W*|\b(?:we|then|and|first) )(?:draw|sample)|\brandom (?!seed)\w+|\bprior(?: distribution)? (?:on|over"
    r"|for)(?: the \w+)?) $"
)
OF_A_DRAW = re.compile(r"(?i)\b(?:variance|level|scale|deviation|precision|power|covariance|number|mean|amount) of\b")
CONSTANT_AFTER = re.compile(rf"{OTHERS} (?:is|are|be) (?:an? |any )?(?:\w+ )?(?:constant|fixed|known|deterministic)")
CONSTANT_BEFORE = re.compile(rf"(?i)\b(?:constants?|fixed)(?: \w+)? (?:{SLOT}(?:,| and|, and) )*$")


@dataclass(eq=False, kw_only=True)
class Fixed(Fact):
    """That it was random in an earlier section no longer counts."""


def is_called_constant(place: Place) -> bool:
    after = SLOT.join(place.sentence.gaps[place.position + 1 :][:4])
    return bool(CONSTANT_AFTER.match(after) or CONSTANT_BEFORE.search(place.words_before))


def hinted_law(place: Place) -> str | None:
    """The name of the law, which is empty if there is none. None if nothing makes the symbol random."""
    after = SLOT.join(place.sentence.gaps[place.position + 1 :][:4])
    if found := LAW_AFTER.match(after) or LAW_BEFORE.search(place.lead):
        return found.lastgroup
    is_named = RANDOM_BEFORE.search(place.lead) and not OF_A_DRAW.search(place.lead[-45:])
    return "" if is_named or RANDOM_AFTER.match(after) else None
