"""Whether a phrase is all of its clause. One more word at either end may change what it says, or of what."""

from __future__ import annotations

import re

from verify.read.infer.sentences import SLOT

FORMULA = rf"{SLOT}\d+{SLOT}"
DETERMINERS = r"an?|the|this|these|those|some|any|each|every|all|both|another|other|its|their|our|two|three|such"
CONJUNCTIONS = r"and|that|if|when|whenever|where|since|because|as|so|then|hence|thus|therefore|but|while|let|given"
PREPOSITIONS = (
    r"of|in|on|at|to|for|from|with|by|about|above|across|after|against|along|among|around|before|below|between|beyond"
    r"|during|inside|into|near|onto|outside|over|through|towards?|under|within|without|times|plus|minus|modulo"
)
KINDS = (
    r"(?:function(?:al)?|map(?:ping)?|operator|vector|scalar|number|integer|real|constant|parameter|hyperparameter"
    r"|weight|coefficient|value|quantity|sequence|objective|loss|cost|regulari[sz]er|penalty|kernel|projection|term"
    r"|variable|variate|noise|error|innovation|increment|observation|sample|draw|trial|rv|count|root"
    r"|quadratic|direction)s?|matri(?:x|ces)|copies"
)
# Each of these begins something new, or adds to what was said.
GOING_ON = (
    r"and|then|so|hence|thus|therefore|we|one|it|its|there|this|the|an?|which|whose|that|where(?! it)|such"
    r"|satisfying|having|since|because|by(?! parts)|due to|as(?= well| in| above| before| \w+ed\b)|but(?! only| just)"
    r"|everywhere(?! except| but)|again|defined|given (?:by|as)|denoted|let|follows|implies|means|gives|yields|using"
    r"|with|i\.e|e\.g|representing|denoting|describing|controlling|depending|independent|used|chosen|while|too|here"
    r"|(?:less|smaller|greater|larger) than|to (?:be|get|obtain|write|conclude|bound|show|see|find)"
)
RESERVING = (
    r"(?:but |and )?(?:only|provided|unless|except|apart|up to|at (?:least|most)|as long as|so long as|locally"
    r"|approximately|asymptotically|relative to|(?:with|in) (?:respect|regard|high|probability)|w\.r\.t)"
)
ENDS = re.compile(
    rf"(?i)(?:\s*\b(?:(?:linear|rational|\w+ing|\w+ation) )?(?:{KINDS})\b(?!-))*(?![\s,(]*(?:{RESERVING})\b)"
    rf"(?:\s*(?:$|[^\w\s'’-]|[^\x00-\u024f’])|(?:(?<=\s)|\s+)(?:-|(?:{GOING_ON})\b))"
)
ADDED = re.compile(r"(?i)(?:,| and)(?: (?:and|an?|the|also|both))*[\s,]*$")
PLACES = r"on|over|near|around|outside|inside|within|along|away from"
# In "convex and bounded on C" the place may be meant for both.
PLACE_AFTER = re.compile(rf"(?i)(?:,? and \w+ | ?\()(?:{PLACES})\b| ?\((?:in|at|for|if|when)\b")
PLACE_BEFORE = re.compile(
    rf"(?i)(?:^|[,;:] |\b(?:{CONJUNCTIONS}) )(?:{PLACES}) (?!the (?:other|one|contrary)|one )"
    rf"(?:[\w-]+\b ?|{FORMULA} ?){{1,3}},? (?:the (?:{KINDS}) )?$"
)
NARROWS = re.compile(
    rf"(?i)\s*(?:(?!(?:with|of|from|for|on|across|over)\b)(?:{PREPOSITIONS})|[,(\s]*(?:{RESERVING}))\b"
)
NO_OWNERS = r"assume|suppose|now|also|have|rest|remainder|purposes?"
# In "the domain of f is convex" and "the square of the matrix A is symmetric" the formula is not the subject.
OWNER = re.compile(
    rf"(?i)(?P<noun>\b(?!(?:{CONJUNCTIONS}|{NO_OWNERS})\b)\w+|{FORMULA}) (?:{PREPOSITIONS}) "
    rf"(?:(?:{DETERMINERS}) (?:(?!(?:{CONJUNCTIONS}|{DETERMINERS}) )[\w-]+ )?)?(?:(?:{KINDS}) )?$"
)
SELDOM = re.compile(
    r"(?i)\b(?:rarely|seldom|never|sometimes|occasionally|perhaps|maybe|for|would like"
    rf"|for (?:\w+ly )?(?:large|small|some|most) (?:enough )?{FORMULA}(?: enough)? ?),? $"
)
# What may stand before an adjective and leave its meaning as it is.
PLAIN = re.compile(
    rf"(?i)(?:^|[^\w\s-]|[^\x00-\u024f]|(?<![\w-])(?:{DETERMINERS}|{CONJUNCTIONS}|{PREPOSITIONS}|is|are|be|being|has"
    r"|have|consider|take|fix|choose|pick|assume|suppose|exists?|define|use|using|m(?:in|ax)imi[sz](?:e|ing)|arbitrary"
    r"|general|generic|smooth|small|large|known|unknown|strong|strict|unique|integrable|single|same|new|suitable"
    r"|certain|finite|bounded|diagonal|sparse|dense|quadratic|linear|increasing|decreasing|scalar|deterministic"
    r"|universal|absolute|[\w-]*-(?:valued|dimensional|rank)|(?:strict|strong|global|joint|uniform|continuous)ly))\s*$"
)
SEPARATOR = r"(?:,| and|, and)"
RUN = re.compile(rf"{FORMULA}(?:{SEPARATOR} {FORMULA})+")
OF_ONE = re.compile(r" (?:is|has|denotes|follows|satisfies|minimi[sz]es|maximi[sz]es)\b")
OF_SEVERAL = re.compile(r" (?:are|be|have|denote|follow)\b")
ONE_THING = re.compile(
    rf"(?i)(?:\ban? (?:(?!(?:{PREPOSITIONS}|{CONJUNCTIONS}|pair|sample|sequence|few) )[\w{SLOT}-]+ ){{1,4}}"
    r"|\b(?:matrix|vector|function|number|scalar|constant|variable|size|rate) )$"
)
AN_OBJECT = re.compile(
    r"(?i)(?:\b(?:is|equals|know|observe)|(?:^|[,;:] )(?:unlike|like|besides|given|for|with|under)) $"
)


def spelled(text: str) -> str:
    """A sentence with its formulas numbered. Those that only look like one list are set apart."""
    first, *others = text.split(SLOT)
    text = " ".join((first + "".join(f"{SLOT}{n}{SLOT}{gap}" for n, gap in enumerate(others))).split())
    return RUN.sub(_parted, text)


def _parted(run: re.Match[str]) -> str:
    """As in "for a symmetric matrix A, B is its root" and "unlike Z, X and Y are independent"."""
    parts = re.split(rf"(?<={SLOT})(?={SEPARATOR} )", run[0])
    before, after = run.string[max(run.start() - 70, 0) : run.start()], run.string[run.end() :]
    is_plural = OF_SEVERAL.match(after) is not None
    is_listed = is_plural and parts[1].startswith(" and")
    cuts = (
        {1}
        if (ONE_THING.search(before) and not is_listed) or (is_plural and parts[2:] and AN_OBJECT.search(before))
        else set()
    )
    if OF_ONE.match(after) and not owner(run.string, run.start()):
        cuts.add(len(parts) - 1)
    elif owner(run.string, run.start()) and (is_plural or OF_ONE.match(after)):
        return run[0]  # it may all belong to the true subject
    return "".join(f" ,{each.removeprefix(',')}" if n in cuts else each for n, each in enumerate(parts))


def is_at_its_end(text: str, end: int) -> bool:
    added = ADDED.search(text[:end])
    end = added.start() if added else len(text[:end].rstrip())
    return ENDS.match(text, end) is not None and not PLACE_AFTER.match(text, end)


def is_narrowed(text: str, end: int) -> bool:
    """For a quality that no noun after it can change, such as independence."""
    return NARROWS.match(text, len(text[:end].rstrip(" ,"))) is not None


def owner(text: str, start: int) -> str:
    """The true subject of the verb, if the formula that starts here only belongs to it."""
    before = text[max(start - 70, 0) : start]
    return found["noun"].lower() if (found := OWNER.search(before)) else ""


def is_said_of_a_part(text: str, start: int) -> bool:
    """As in "near 0, f is convex" and "for A to be symmetric"."""
    before = text[max(start - 70, 0) : start]
    return bool(SELDOM.search(before) or PLACE_BEFORE.search(before))


def is_modified(text: str, start: int) -> bool:
    """A skew-symmetric matrix is not symmetric, nor a Schur convex function convex."""
    return PLAIN.search(text[max(start - 40, 0) : start]) is None
