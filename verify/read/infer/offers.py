"""Whether the words around an inline relation offer it as a hypothesis, and whether they set a symbol free."""

from __future__ import annotations

import re

from verify.read.infer.sentences import SLOT, Place
from verify.read.syntax.spelling import standardized

SUPPOSING = re.compile(r"(?i)\b(?:suppos\w+|assum\w+|if|when|whenever|case|under|special\w*)\b")
ADDING = re.compile(r"(?i)\b(?:also|further\w*|moreover|addition\w*|too|as well|still)\b")
LISTED = rf"(?:{SLOT}\W*(?:and\W*)?)*$"  # the formulas before it in the same list
DENIED_BEFORE = re.compile(
    r"(?i)(?:\b(?:unless|except|without(?! loss)|rather than|instead of|neither|nor|whether|no longer"
    r"|even (?:if|when|for)|(?:may|might|can|could) (?:happen|be|have)|possible that|event|probability (?:that|of)"
    r"|(?:not|cannot|never) (?:conclude|deduce|infer|guarantee|expect)|(?:may|might|could) (?:think|expect|hope|guess)"
    r"|no (?:\w+ )?(?:guarantee|reason|need|assumption)(?: to \w+)?|(?:mistake|error|wrong|tempting)(?: is| \w+ be)? to"
    r"|would be \w+ to have|hope|(?:some|many|other) (?:authors|books|texts)|(?:so far|until now|previously"
    r"|last (?:week|lecture|time))"
    r",? we (?:have )?(?:\w+ )?(?:assumed|supposed|required)"
    rf"|(?:true|case) that|not (?:\w+ )?(?:assum|suppos|requir|need|ha[vs]|impl|know)\w*)|n't \w+)"
    rf"(?:\W+\w+){{0,2}}?\W*?{LISTED}"
)
DENIED_AFTER = re.compile(
    r"(?i)\s*(?:\?|fails\b|is (?:false|impossible|violated|not (?:true|needed|required|assumed|necessary|guaranteed))"
    r"|(?:need|does|may|might|can) ?(?:not|n't) (?:hold|be true))"
)
OR = re.compile(r"(?i)\W*(?:or|ou|oder|或者?)(?: else| if| when| for)?\W*")
TO_BE_SHOWN = re.compile(rf"(?i)\b(?:show|prove|check|verify|claim)\b.*\bthat\W*?{LISTED}")
DRAWN_FROM_IT = re.compile(
    r"(?i)\b(?:which (?:means|shows|proves|forces)|meaning|in particular|equality|strict\w*"
    r"|useful|tight|for (?:example|instance)|e\.g|i\.e|that is|equivalent\w*)\b"
)
NEXT_CLAUSE = re.compile(r"(?i)(?:;|\b(?:and|but|while|whereas))\W*(?:if|when|for(?! all| any| each| every))\s*$")
NEXT_SENTENCE = re.compile(r"^\W*(?:Suppose|Assume|Let|Now|Next|Conversely|Consider|Take|If)\b")  # after a label
FOR = re.compile(rf"(?i)\bfor(?: all| any| each| every)?\s*{LISTED}")
INTRODUCING = re.compile(r"(?i)\b(?:let|assum\w+|suppos\w+|defin\w+|consider|fix|where|given|denot\w+)\b")
FOR_SOME = re.compile(
    r"(?i)\W*for (?:some|at least one|one|a certain|most|infinitely many"
    r"|(?:all |each |every )?(?:odd|even|(?:sufficiently )?(?:large|small)|other|but|the (?:first|last|other)))\b"
)
LIKELY = (
    r"with (?:\w+ )?probability(?! (?:1|one)\b| (?:density|mass|distribution|vector))|w\.h\.p|on average|in expectation"
)
LIKELY_AFTER = re.compile(rf"(?i)[\s,]*(?:holds )?(?:{LIKELY})")
LIKELY_BEFORE = re.compile(rf"(?i)\b(?:{LIKELY})(?: at least)?(?: ?{SLOT})?,?(?: we have| it holds)?(?: that)?\s*$")
LEAVING_OUT = (
    r"(?:ignoring|dropping|omitting|neglecting|apart from|except for) (?:[\w-]+ ){0,2}(?:constant|term|factor)"
)
ALTERED_BEFORE = re.compile(
    rf"(?i)\b(?:up to (?:[\w-]+ ){{0,2}}(?:constant|sign|factor)|{LEAVING_OUT})[^;{SLOT}]{{0,40}}$"
)
ALTERED = re.compile(
    rf"(?i)[\s,(]*(?:up to (?!time|step|iter|index|now|and)[a-z]|{LEAVING_OUT}|approximately"
    r"|modulo|plus|minus|to (?:leading|first|second) order|in the limit|locally|(?:only )?near\b|in a neighbou?rhood"
    r"|asymptotically|extended periodically|clipped|truncated|rounded)"
)
PARTLY = re.compile(
    r"(?i)\s*(?:only (?:if|when|for|on|in|at|near)\b|initially|somewhere|sometimes"
    r"|for some [a-z]+s[,.]?$|(?:half|most|some|part) of the time|in (?:some|most|many) "
    r"|on (?:an?|some) (?:sub)?set\b|within each|provided|(?:as|so) long as|is (?:dropped|relaxed|removed|ignored))"
)
ONLY_NAMED = re.compile(
    r"(?i)\b(?:(?:relax|remov|drop|ignor|omit|violat|reject|test)\w* the (?:\w+ )?(?:constraint|condition|hypothesis"
    r"|requirement|restriction)(?: that)?|until|(?:indicator|real part|mean|average) of) $"
)
AT_TIMES = (
    r"typically|usually|often|normally|commonly|frequently|mostly|sometimes|ideally|in practice"
    r"|in (?:most|many|some) (?:cases|applications|problems|models|settings)"
)
AT_TIMES_BEFORE = re.compile(
    rf"(?i)(?:\b(?:{AT_TIMES}),?(?: (?:we|one|ha(?:ve|s)|it|is|holds|that))*"
    rf"|(?:^\W*|\b(?:loop|repeat|iterat|continu|run|do)\w*(?: \w+){{0,3}} )while)\W*?{LISTED}"
)
AT_TIMES_AFTER = re.compile(rf"(?i)[\s,(]*(?:holds )?(?:{AT_TIMES})(?: holds)?\s*(?:[,.;)]|$)")
ELSEWHERE = re.compile(r"(?<!stated )(?<!unless )\b(?:otherwise|elsewhere|outside)\b")
REPLACING = re.compile(r"(?i)\b(?:replac|substitut)\w+|\bin place of\b")
SWAPPING = re.compile(rf"(?i)\b(?:swap|interchang|exchang|switch)\w*(?: the roles of)?\s*{LISTED}")
SOME_BEFORE = re.compile(
    r"(?i)\b(?:some|exists?|there (?:is|are)|at least one|(?:pick|choose|take|fix|select)(?: an?| one)?(?: index)?"
    rf"|(?:those|indices|(?:set|number) of)(?: all)?(?: indices)?) ?"
    rf"(?:{SLOT}(?:,| with| such that| for which| where) ?)?$"
)
PICKING = re.compile(
    rf"(?i)\b(?:(?:set|number|fraction) of|region|points|those)\b[^,]{{0,30}}\b(?:with|where|which) {LISTED}"
    rf"|\b(?:is|are) \w+ (?:in|on) the (?:region|regime|half[ -]\w+) {LISTED}"
)
ARBITRARY_BEFORE = re.compile(
    r"(?i)\b(?:arbitrary|general|generic|(?:for|now,? (?:take|consider)) any)(?: (?!of|in|and)\w+){0,2}\s*$"
    r"|\b(?:regardless of|whatever) the (?:sign|value) of $"
)
ARBITRARY_AFTER = re.compile(
    r"(?i)\s*(?:be|is|are) (?:now )?(?:an? )?(?:any|arbitrary|general|free|unconstrained|unrestricted)\b"
    r"| (?:of|has|(?:may|can) have) (?:either|any|arbitrary) sign"
)
EVERY = re.compile(r"(?i)\bfor (?:all|each|every)(?: (?!of|in|and)\w+){0,2}\s*$")
WEAKENED = re.compile(
    r"(?i)\s*(?:is|are|be) (?:merely|(?:only|just) (?!an? |the |used|needed|\w+ed\b)\w|[\w -]{1,30} instead(?! of))"
)
AFRESH = re.compile(
    r"(?i)\b(?:(?:now|next|instead|time)\W+(?:we |let us |let's )?(?:suppose|assume|let)"
    r"|(?:suppose|assume|let) (?:now|next|instead))(?: that)?\s*$"
)
NAMING_ANEW = re.compile(
    rf"(?i)(?:(?:,| and|, and) {SLOT})* (?:be|denote) (?:the|an?|our) (?!(?:\w+ )?(?:same|above|previous"
    rf"|corresponding)\b)"
)
ANY_OF_ITS_KIND = re.compile(
    r"(?i)(?:[\w-]+ ){0,3}(?:point|vector|matrix|function|number|constant|scalar|integer|variable|sample|sequence"
    r"|objective|loss)s?"
    r"(?:\s*(?:[,.;]|$)| (?:and|in|with|such|satisfying|on|from)\b)|.*\b(?:above|before|as in)\b"
)


def is_not_offered(place: Place) -> bool:
    """Whether it is denied, asked, still to be shown, or one of two alternatives."""
    before, after, gaps = place.words_before, place.trail, place.sentence.gaps
    is_first, is_last = place.position == 0, place.position + 2 == len(gaps)
    is_alternative = (not is_first and OR.fullmatch(place.lead)) or (not is_last and OR.fullmatch(after))
    is_aim = not place.is_stated and place.cue not in ("assumed", "case") and TO_BE_SHOWN.search(before)
    is_asked = place.sentence.is_question and not SUPPOSING.search(before) and not INTRODUCING.search(before)
    return bool(DENIED_BEFORE.search(before) or DENIED_AFTER.match(after) or is_alternative or is_aim or is_asked)


def is_altered(place: Place) -> bool:
    """Whether the words beside it change it, as "plus noise" and "up to a constant" do."""
    inside = (each.words for each in standardized(place.formula.tokens)[-2:] if each.words)
    return bool(ALTERED_BEFORE.search(place.lead) or any(map(ALTERED.match, [place.trail, *inside])))


def is_said_in_part(place: Place) -> bool:
    """Whether a relation holds only at times, or is named and not asserted."""
    is_at_times = AT_TIMES_BEFORE.search(place.words_before) or AT_TIMES_AFTER.match(place.trail)
    return bool(is_at_times or PARTLY.match(place.trail) or ONLY_NAMED.search(place.lead))


def is_only_likely(place: Place) -> bool:
    """Whether it holds "with probability 1 − δ" or "on average", and so not at every outcome."""
    if not (found := LIKELY_AFTER.match(place.trail)):
        return LIKELY_BEFORE.search(place.words_before) is not None
    following = place.sentence.formulas[place.position + 1 :][:1] if found.end() >= len(place.trail) - 1 else []
    return not any(each.source.strip("$\\() .,") == "1" for each in following)


def is_a_multiple(spelled: list[str]) -> bool:
    """As 2a is, which has the sign of a."""
    return len(spelled) > 1 and "".join(spelled[:-1]).isdigit()


def is_drawn_from(place: Place, display: Place) -> bool:
    """Whether it follows the display in its sentence as a consequence, and not as a condition."""
    between = place.sentence.gaps[display.position + 1 : place.position + 1]
    return place.sentence is display.sentence and any(map(DRAWN_FROM_IT.search, between))


def opens_a_clause(place: Place) -> bool:
    """In "A, and if x < 0 then B" the bound is not for A."""
    is_followed = place.position + 1 < len(place.sentence.formulas)
    return bool((is_followed and NEXT_CLAUSE.search(place.lead)) or NEXT_SENTENCE.search(place.lead))


def is_out_of_range(place: Place, here: Place) -> bool:
    """In "A for x > 0" the bound is for its sentence, and in "For x > 0, A" for its paragraph."""
    if PICKING.search(place.words_before) and not place.is_stated and not INTRODUCING.match(place.words_before.strip()):
        return place.sentence is not here.sentence  # it describes a set
    found = FOR.search(place.words_before)
    if found is not None and has_another_case(place):
        return place.sentence is not here.sentence
    if found is None or place.is_stated or place.sentence is here.sentence or INTRODUCING.search(place.sentence.text):
        return False
    opens = len(place.words_before[: found.start()].split()) < 2 and SLOT not in place.words_before[: found.start()]
    return not opens or place.formula.paragraph != here.formula.paragraph


def has_another_case(place: Place) -> bool:
    """Whether its sentence goes on as in "and 0 otherwise"."""
    return ELSEWHERE.search(" ".join(place.sentence.gaps[place.position + 1 :][:4])) is not None


def is_supposed(place: Place) -> bool:
    return SUPPOSING.search(place.words_before) is not None


def adds(place: Place) -> bool:
    return ADDING.search(place.words_before) is not None


def is_arbitrary(place: Place) -> bool:
    return bool(ARBITRARY_BEFORE.search(place.lead) or ARBITRARY_AFTER.match(place.trail))


def renames(place: Place) -> bool:
    """ "Let x be the log-odds" gives the letter to another thing. "Let f be a smooth function" may only add to it."""
    after = SLOT.join(place.sentence.gaps[place.position + 1 :][:4])
    found = re.search(rf"(?i)\blet {LISTED}", place.words_before) and NAMING_ANEW.match(after)
    return bool(found and not ANY_OF_ITS_KIND.match(after, found.end()) and not ADDING.search(place.sentence.text))


def starts_afresh(place: Place) -> bool:
    """ "Now let f be concave" takes the place of what was assumed of f. So does "f is merely smooth"."""
    is_zero = re.search(r"(?i)\b(?:if|when) $", place.lead) and re.match(r" (?:is zero|vanishes)\b", place.trail)
    return bool(AFRESH.search(place.lead) or WEAKENED.match(place.trail) or is_zero) and not ADDING.search(
        place.sentence.text
    )
