"""A relation that its sentence speaks about and does not lay down: "vanishes at x < 0", "a > 1 leads to divergence"."""

from __future__ import annotations

import re

from verify.read.infer.sentences import SLOT, Place
from verify.read.syntax.spelling import standardized
from verify.read.tex.tokens import texts

LAYING_DOWN = re.compile(
    r"(?i)\b(?:let|(?:assum|suppos|consider|restrict|defin|denot)\w*|fix|given|recall|work(?:ing)?|throughout|focus"
    r"|we (?:\w+ )?(?:use|run|study|take|choose|pick|start|begin|stay|are)|from now on|henceforth)\b"
)
LISTED = rf"(?:{SLOT}(?:,| and|, and) )*$"
AS_A_PLACE = re.compile(
    r"(?i)\b(?:at|on|in|into|over|to|towards?|from|near|around|inside|within|along|across|against|versus|beyond|after"
    r"|before|once|while|wherever|as soon as|(?:in|on|to) the (?:\w+ )?(?:region|regime|range|half[ -]\w+|branch|side)"
    rf"|allow(?:s|ing)?|permits?|includ(?:es?|ing)|exclud(?:es?|ing)|covers?|handles?|tests?|testing|detects?"
    rf"|distinguish"
    rf"|(?<!this )(?<!that )(?<!which )means|(?:null|alternative)(?: hypothesis)?(?: is| that)*|chances? (?:that|of))"
    rf":? {LISTED}"
)
PICKING_OUT = re.compile(rf"(?i)[a-z] (?:with|where|satisfying|having) {LISTED}")
SOME_THING = re.compile(r"(?i)\ban? ")  # "a geometric series with r < 1" brings in what the text goes on with
NAMING = re.compile(r" (?:is|are|being) (?:an?|the|some)\b| denotes?\b| (?:is|are) (?:\w+ )?(?:constant|fixed|given)")
SPOKEN_OF = re.compile(
    r"(?i)[,)]? (?:means|indicates?|signals|corresponds? to|leads? to|results? in|causes|would|(?:can|may) (?:happen"
    r"|occur)"
    r"|occurs|happens|is (?:also )?(?:allowed|permitted|possible|rare|likely|unlikely|excluded|similar|analogous"
    r"|symmetric|trivial|handled|treated|left)|(?:is|are|gets?) (?:set to|mapped|sent|clipped|zeroed|discarded|ignored"
    r"|rejected|(?:mis)?classified|said to))\b|\) (?:or|versus)\b|, but we\b"
)
A_CASE = re.compile(r"(?i)\b(?:regime|region|range|situation|scenario|branch) \(?$")
ANY_SUCH = re.compile(r"(?i)\W*(?:an?|any|every|each) (?:[\w-]+ ){1,2}(?:with|satisfying|having) $")
BEHAVING = re.compile(
    r"(?i)\b(?:vanish\w*|zero|flat|(?:in|de)creas\w+|(?:con|di)verges|cross\w*|meets?|intersects?|undefined|attained"
    rf"|(?:is|are) (?:positive|negative|constant|unbiased))(?: \w+ly)? (?:at|on|where|under) {LISTED}"
)
AT_A_POINT = re.compile(r"(?i)\b(?:at(?: the point)?|the (?:line|curve|plane|parabola)) $")
GOING_THERE = re.compile(
    r"(?i)\b(?:substitut\w+|plug\w*|insert\w*|evaluat\w+|there|then|hence|thus|therefore|th(?:is"
    r"|at) (?:\w+ )?(?:point|value|choice|line))\b"
)
SIGNS = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\in"}


def is_only_mentioned(place: Place, *, is_bound: bool) -> bool:
    before, after = place.words_before, place.trail
    if place.is_stated or place.formula.display or NAMING.match(after):
        return False
    if not is_bound and SIGNS.isdisjoint(texts(standardized(place.formula.tokens))):
        return False
    if BEHAVING.search(before) or (ANY_SUCH.match(before) and after.startswith(" is ")):
        return True
    if not is_bound or LAYING_DOWN.search(before) or "following" in after:
        return False
    found = PICKING_OUT.search(before)
    is_picked = found and SLOT not in before[: found.start()] and not SOME_THING.search(before)
    is_a_case = A_CASE.search(before) and re.match(r"\)? (?:is|has) ", after)
    return bool(is_picked or is_a_case or AS_A_PLACE.search(before) or SPOKEN_OF.match(after))


def has_left_its_point(place: Place, here: Place) -> bool:
    """ "The slope vanishes at x = a + 1" defines no x, unless the text goes on at that point."""
    if place.is_stated or place.formula.display or not AT_A_POINT.search(place.lead):
        return False
    is_next = here.sentence.number - place.sentence.number <= 2
    return not LAYING_DOWN.search(place.words_before) and not (is_next and GOING_THERE.search(here.sentence.text))
