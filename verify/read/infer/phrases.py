"""What English phrases say of the formulas in a sentence: "let f be convex", "the symmetric matrix A"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from verify.read.context.qualities import CLASSES, KNOWN, OF_CHANCE, WITH_CONSTANT
from verify.read.infer import clause_ends
from verify.read.infer.clause_ends import FORMULA
from verify.read.infer.sentences import SLOT, Sentence
from verify.read.shapes.solver import Form
from verify.read.syntax.spelling import standardized
from verify.read.tex.tokens import texts

STEP_SIZE = r"step[ -]?sizes?|learning rates?"
NOUNS: dict[str, Form | None] = {
    r"(?:column )?vectors?": "column",
    r"matri(?:x|ces)": "matrix",
    rf"scalars?|(?:real )?numbers?|{STEP_SIZE}": "scalar",
    r"functions?|objective|loss": None,
}
SYNONYMS = {"covariance": "symmetric", "strictly convex": "convex", "strictly concave": "concave"}
SPELLINGS = {words: words.replace(" ", "[ -]?") for words in (*SYNONYMS, *KNOWN) if words not in OF_CHANCE}
QUALITY = "|".join(SPELLINGS.values())
CONSTANT = rf"(?:{FORMULA}|\b[A-Z]\b)"
FILLER = (
    r"an?|the|and|also|both|some|any|real|real-valued|square|fixed|constant|given|strictly|proper|closed|continuous"
    r"|random|independent|i\.?i\.?d"
)
DESCRIPTION = (
    rf"(?:(?:(?:{CONSTANT}\s*-\s*)?\b(?:{QUALITY}|{FILLER}|{'|'.join(NOUNS)})\b[\s,]*)+)"
    rf"(?:with (?:a |the )?(?:\w+ )?(?:constant|parameter|modulus) (?P<constant>{FORMULA}))?"
)
SUBJECTS = rf"(?P<subjects>{FORMULA}(?:(?:,| and|, and) {FORMULA})*)"
VERB = r"(?:,? (?:which|that))? (?:(?:is|are) assumed to be|to be|is|are|be|being|denotes?)"
AFTER = re.compile(rf"{SUBJECTS}{VERB} (?P<description>{DESCRIPTION})(?P<next>\w*)")
BEFORE = re.compile(rf"(?P<description>{DESCRIPTION})(?<![,])(?<!, )(?<!and ){SUBJECTS}(?!\s*-)")
GRADIENT = re.compile(
    rf"{SUBJECTS}(?P<between>[^{SLOT}]{{0,60}}?) (?:has|have|with) (?:an? )?(?P<constant>{CONSTANT})\s*-\s*Lipschitz"
    r"(?:[ -]continuous)? gradients?"
)
OF_A_PART = re.compile(rf"(?i)\b(?:{clause_ends.PREPOSITIONS}|whose|or|not|never|may|might)\b|n't")
WITHIN = r"(?:over|on|in|subject|among|under|within|along|restricted|s\.t)\b"
OPTIMUM = re.compile(
    rf"(?P<subjects>{FORMULA}) (?:(?:is|be|denotes?) (?:an?|the) (?:unique |global )*m(?P<most>in|ax)imi[sz]er of"
    rf"|m(?P<also>in|ax)imi[sz]es?) (?P<constant>{FORMULA})(?! {WITHIN})"
)
CONSTRAINED = re.compile(rf"[\s,(]*(?:{WITHIN}|such that|while|satisfying|with {FORMULA})")
WITH_OPTIMUM = re.compile(
    rf"(?P<constant>{FORMULA}){VERB} (?:{CONSTANT}\s*-\s*|(?:{QUALITY}|{FILLER}|function)[\s,]+)+with (?:an? |the )?"
    rf"(?:unique |global )*m(?P<most>in|ax)imi[sz]er (?P<subjects>{FORMULA})(?! {WITHIN})"
)
BY_CLASS = re.compile(
    rf"(?:\b(?:by|from|using) (?:the )?|(?=\w+ of {FORMULA} (?:implies|gives|yields)))"
    rf"(?P<quality>convex|concav)ity of (?P<subjects>{FORMULA})",
    re.IGNORECASE,
)
WEIGHTS = r"(?:one[ -]hot(?: encoded| encoding)?(?: label| target)?(?: vectors?)?|probability vectors?)"
NORMALIZED = re.compile(
    rf"(?P<after>{FORMULA})(?:{VERB} (?:an? )?{WEIGHTS}"
    r"|,? (?:which |that )?(?:sums?|adds?) (?:up )?to (?:1|one)\b(?![.,]\d))"
    rf"|{WEIGHTS} (?P<before>{FORMULA})",
    re.IGNORECASE,
)
PART = re.compile(rf"(?:(?P<constant>{CONSTANT})\s*-\s*)?\b(?P<quality>{QUALITY})\b", re.IGNORECASE)
# After these words a quality is said of something else, or holds only in places.
RESTRICTING = re.compile(r"on|in|over|near|at|around|along|if|only|iff|or|when|set|combinations?|of|for|semi\w*")
# These two are nouns, and most words before a noun leave its sign or symmetry as it is.
OTHER_QUANTITY = re.compile(r"(?i)(?:[a-z]{2}-|\b(?:cross|log|logarithmic|negative|signed) )$")
MADE_OF = re.compile(
    r"(?i)\b(?!(?:class|set|family|space|cone|case|propert\w+|definition|sum) )\w+ (?:of|between) (?:two |\w+ many )?$"
)
SAME_THING = re.compile(r"(?i)each|all|both|case|assumption")
REMARK = re.compile(
    rf" (?P<place>on|over|in|from) {FORMULA}(?: to {FORMULA}(?=[,.]| and|$))?|(?:(?<= an)|(?<= a)) {FORMULA}(?= \w)"
)
WHOLE_SPACE = re.compile(r"\\mathbb\{R\}(?:\^\{?[A-Za-z](?:\\times[A-Za-z])?\}?)?(?P<mark>[,.;]?)")
SIZE = re.compile(r"(\w)\\times\1(?P<mark>)")
# "The negative loss" is minus the loss.
NEGATED = re.compile(r"(?i)\bthe negative (?!(?:real )?(?:number|constant|scalar|integer|root))")
ENTRIES = re.compile(r"(?i)entry|entries|elements?|components?|coordinates?|values?")
SIGNS = ("positive", "negative", "nonnegative", "nonpositive", "nonzero")
UNSURE = re.compile(
    r"\b(?:not|non|necessarily|locally|if and only if|iff|called|said)\b|n't|[不非]|[证證]明|是否|[称稱]"
)
# Plain assertions of other languages, as English. A Korean ending that makes a condition or a denial is not among them.
TRANSLATIONS = {
    rf"(?<={SLOT}) ?[는은가이] ({QUALITY}) ?(?:이고|이며|이기|이다|하고|하며|하다)": r" is \1 , ",
    rf"(?<={SLOT}) ?[是为為](?:一[个個])?(?:[严嚴]格)?凸(?:函[数數]|的)": " is convex , ",
    rf"(?<={SLOT}) ?[是为為](?:一[个個])?[对對][称稱](?:矩[阵陣]|的)": " is symmetric , ",
    rf"(?<={SLOT}) (?:est|ist) (?:convexe|konvex)(?=[,.]| et\b| und\b|$)": " is convex , ",
}


class Quality(NamedTuple):
    words: str  # as a context line has them
    constant: int | str | None = None  # the position of a formula, or a letter of the prose
    is_unsure: bool = False  # the words may say it of something else, or say less


class Phrase(NamedTuple):
    subject: int  # the position of a formula in the sentence
    qualities: tuple[Quality, ...] = ()
    form: Form | None = None
    is_function: bool = False
    sums_to_one: bool = False


def phrases(sentence: Sentence) -> Iterator[Phrase]:
    text = REMARK.sub(lambda found: _unless_idle(found, sentence), clause_ends.spelled(sentence.text))
    for foreign, english in TRANSLATIONS.items():
        text = re.sub(foreign, english, text)
    for pattern in (AFTER, BEFORE):
        for found in re.finditer(pattern.pattern, text, re.IGNORECASE):
            is_restricted = pattern is AFTER and RESTRICTING.fullmatch(found["next"]) is not None
            is_unsure = UNSURE.search(text[max(found.start() - 25, 0) : found.end() + 16]) is not None
            qualities = () if is_restricted or is_unsure else tuple(_qualities(found))
            qualities = tuple(_as_meant(qualities, found))
            if pattern is BEFORE and _names_the_whole(found, sentence):
                qualities = tuple(each._replace(is_unsure=True) for each in qualities)
            nouns = [form for words, form in NOUNS.items() if re.search(rf"\b(?:{words})\b", found["description"])]
            if qualities or nouns:
                for subject in _positions(found["subjects"]):
                    yield Phrase(subject, qualities, next(iter(nouns), None), None in nouns)
    for found in NORMALIZED.finditer(text):
        if not UNSURE.search(text[max(found.start() - 25, 0) : found.end() + 16]):
            yield Phrase(_positions(found["after"] or found["before"])[0], sums_to_one=True)
    for found in GRADIENT.finditer(text):
        for subject in _positions(found["subjects"]):
            is_unsure = not _is_whole(found) or OF_A_PART.search(found["between"]) is not None
            yield Phrase(subject, (Quality("smooth", _constant(found["constant"]), is_unsure),), is_function=True)
    for found in BY_CLASS.finditer(text):
        words = "convex" if found["quality"].lower() == "convex" else "concave"
        is_modified = found.start() == found.start("quality") and clause_ends.is_modified(text, found.start())
        is_unsure = is_modified or re.match(rf" (?:{clause_ends.PLACES})\b", text[found.end() :]) is not None
        yield Phrase(_positions(found["subjects"])[0], (Quality(words, None, is_unsure),), is_function=True)
    for found in (*OPTIMUM.finditer(text), *WITH_OPTIMUM.finditer(text)):
        words = f"m{found['most'] or found.groupdict().get('also')}imize"
        yield Phrase(
            _positions(found["subjects"])[0], (Quality(words, _constant(found["constant"]), not _is_whole(found)),)
        )


def _unless_idle(found: re.Match[str], sentence: Sentence) -> str:
    """ "On ℝⁿ" restricts nothing, nor does the size in "an n × n symmetric matrix"."""
    spelled = "".join(texts(standardized(sentence.formulas[_positions(found[0])[0]].tokens)))
    idle = (WHOLE_SPACE if found["place"] else SIZE).fullmatch(spelled)
    return idle["mark"] if idle else found[0]


def _names_the_whole(found: re.Match[str], sentence: Sentence) -> bool:
    """In "a difference of convex functions f", one name follows a plural, and so is not that of its members."""
    first, *others = _positions(found["subjects"])
    name = re.split(r"=|:|\\in\b", sentence.formulas[first].source)[0]
    is_one = not others and not re.search(r"_|,.*\w", name)
    is_plural = re.search(r"(?:[^s]s|ces) $", found["description"]) is not None
    return is_one and is_plural and MADE_OF.search(found.string[: found.start()]) is not None


def _is_whole(found: re.Match[str]) -> bool:
    text = found.string
    is_of_another = clause_ends.owner(text, found.start()) and re.match(rf"{FORMULA} (?:has|is|m)", found[0])
    is_limited = clause_ends.is_said_of_a_part(text, found.start()) or (
        found.re is OPTIMUM and CONSTRAINED.match(text, found.end())
    )
    return clause_ends.is_at_its_end(text, found.end()) and not (is_of_another or is_limited)


def _qualities(found: re.Match[str]) -> Iterator[Quality]:
    parts = list(PART.finditer(found["description"]))
    if re.search(STEP_SIZE, found["description"], re.IGNORECASE) and not parts:
        yield Quality("positive")
    for part in parts:
        said = next(words for words, spelt in SPELLINGS.items() if re.fullmatch(spelt, part["quality"], re.IGNORECASE))
        words = SYNONYMS.get(said, said)
        constant = _constant(part["constant"] or (found["constant"] if part is parts[-1] else None))
        if CLASSES.get(words) not in WITH_CONSTANT:
            yield from [Quality(words)] if part["constant"] is None else []
        elif constant is not None:
            yield Quality(CLASSES[words], constant)
        elif words == "strongly convex":
            yield Quality("convex")


def _as_meant(qualities: tuple[Quality, ...], found: re.Match[str]) -> Iterator[Quality]:
    text, is_after = found.string, found.start("subjects") < found.start("description")
    is_direct = is_after and re.match(r" (?:is|are|be|to be)\b", text[found.end("subjects") :]) is not None
    noun = clause_ends.owner(text, found.start()) if is_direct else ""
    noun = "" if SAME_THING.fullmatch(noun) else noun
    is_loose = is_after and not clause_ends.is_at_its_end(text, found.start("next"))
    is_loose |= is_direct and clause_ends.is_said_of_a_part(text, found.start())
    if re.match(rf"(?i)covariance|{STEP_SIZE}", found["description"]):
        is_modified = not is_after and OTHER_QUANTITY.search(text[: found.start()]) is not None
    else:
        is_adjective = not is_after and PART.match(found["description"]) is not None
        is_modified = is_adjective and clause_ends.is_modified(text, found.start())
    for number, each in enumerate(qualities):
        if noun == "gradient" and each.words == "lipschitz":
            yield each._replace(words="smooth", is_unsure=is_loose)
            continue
        is_of_another = bool(noun) and not (ENTRIES.fullmatch(noun) and each.words in SIGNS)
        is_changed = is_modified and not number and each.words != "differentiable"
        is_negated = each.words == "negative" and NEGATED.search(text, found.start(), found.end()) is not None
        yield each._replace(is_unsure=is_of_another or is_loose or is_changed or is_negated)


def _constant(written: str | None) -> int | str | None:
    return _positions(written)[0] if written and SLOT in written else written


def _positions(text: str) -> list[int]:
    return [int(number) for number in re.findall(rf"{SLOT}(\d+){SLOT}", text)]
