"""Where the prose changes its mind: "now drop that assumption", "otherwise", "in the nonconvex case"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from verify.read.formats.blocks import Part

# Another case ends what its own part supposed. A retraction also ends what a theorem or an outer part did.
Kind: TypeAlias = Literal["case", "retraction", "quality"]
QUALITIES = {  # the word in a context line, and its stem in prose
    "convex": "convex",
    "concave": "concav",
    "smooth": "smooth",
    "lipschitz": "lipschitz",
    "differentiable": "differentiab",
    "symmetric": "symmetr",
    "definite": "(?:semi-?)?definite",
    "invertible": "invertib",
    "orthogonal": "orthogonal",
    "independent": "independen|i\\.?i\\.?d",
    r"\mathcal{N}": "gaussian|normal(?:ity|ly)",
}
GENERAL = r"(?:to|for|treat|consider) (?:an? )?general (?:square )?"
OPPOSITES = {
    "symmetric": f"(?:asymmetric|{GENERAL}matri)",
    "definite": f"(?:indefinite|{GENERAL}matri)",
    "invertible": r"(?<!non-)singular(?! (?:val|vec))",
    "convex": f"{GENERAL}function",
    "independent": r"(?:are|be|for) (?:correlated|dependent(?! on))|without replacement"
    r"|with (?:correlated|dependent|dependence(?! on))|independent or not|for any (?:two )?random variables(?=,)",
    r"\mathbb{E}": r"(?:non-?zero|general|arbitrary|unequal|different) means?\b",
    r"\mathrm{Var}": r"(?:unequal|different) variances|heterosc?k?edastic",
}
LACKING = r"(?:\bnon-?|(?:\b(?:not|without|no longer|drop\w*|relax\w*|fails? to be)|n't)\s+(?:\w+[ -]){0,2}?)"
SUPPOSITION = r"(?:assum\w+|suppos\w+|hypothes[ie]s|conditions?|restrictions?|requir\w+|constraints?)"
CASE = (
    r"\botherwise\b(?!\s*[.;)]| (?:stated|noted|specified))|\bor else\b|\bif not\b|\bin general\b|\bmore generally\b"
    r"|\bconverse(?:ly)?\b|\bcontradict\w+|\babsurd\b|\bcase \(?(?:[2-9]|ii+|b)\b"
    r"|\b(?:general|other|second|third|last|next|remaining|opposite|another) (?:cases?|direction|situation)\b"
    r"|\b(?:different|another|new|next|second) (?:problem|example|question|setting|scenario|model)\b"
    r"|\bunder (?:the (?:null|alternative)|H_)|否[则則]|一般(?:地|情[况況])|\bsinon\b|\ben général\b|\bandernfalls\b"
    r"|\bim allgemeinen\b|\bat other points\b|\bin (?:reality|truth)\b"
)
RETRACTION = (
    r"\bno longer\b|(?:\b(?:drop\w*|remov\w+|relax\w*|lift\w*|abandon\w*|discard\w*|weaken\w*|forget\w*|violat\w+"
    rf"|without(?! loss)|dispens\w+)\s+(?:\w+\s+){{0,3}}"
    rf"|(?:\bnot|n't)\s+(?:\w+\s+)?(?=assum|suppos|requir)){SUPPOSITION}"
    rf"|\b{SUPPOSITION} (?:\w+ ){{0,2}}(?:dropped|removed|relaxed|lifted|violated|fails?|not hold)\b|不再"
    r"|\b(?:drop|remove|relax|lift) (?:this|that)(?=\s*[.,;:])"
)
PATTERNS: list[tuple[re.Pattern[str], Kind, str]] = [
    (re.compile(CASE, re.IGNORECASE), "case", ""),
    (re.compile(RETRACTION, re.IGNORECASE), "retraction", ""),
    *((re.compile(f"{LACKING}(?:{stem})", re.IGNORECASE), "quality", word) for word, stem in QUALITIES.items()),
    *((re.compile(rf"\b{opposite}", re.IGNORECASE), "quality", word) for word, opposite in OPPOSITES.items()),
]


@dataclass(frozen=True)
class Turn:
    kind: Kind
    holder: Part | None  # the theorem, proof or example that it is in
    sentence: int
    quality: str = ""


def turns_in(words: str, within: tuple[Part, ...], sentence: int) -> Iterator[Turn]:
    holder = next((part for part in reversed(within) if part.kind != "section"), None)
    words = " ".join(words.split())
    return (Turn(kind, holder, sentence, quality) for pattern, kind, quality in PATTERNS if pattern.search(words))
