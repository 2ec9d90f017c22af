"""Conventions that words alone set for what follows: "all norms are 1-norms", "logarithms are to base 2"."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from verify import terms
from verify.read import vocabulary as v
from verify.read.formats.blocks import Block, Formula, Prose
from verify.read.infer import norms
from verify.read.infer.facts import Known
from verify.read.infer.invariance import is_alike_in_every_base
from verify.read.infer.norms import NORM, PRODUCT, Meaning, in_force
from verify.read.infer.properties import PROPERTIES
from verify.read.infer.sentences import END, GOES_ON, Place, Sentence
from verify.read.infer.symbols import Symbol
from verify.read.syntax.names import TRANSPOSES, Key
from verify.read.syntax.tree import Tree, subtrees
from verify.read.tex.tokens import texts

BASE, ANGLE, COMPLEX, ROWS, FINITE = (Symbol(Key(each)) for each in ("base", "angle", "complex", "rows", "finite"))
LONGEST = 600  # characters of a sentence
WE = r"\bwe (?:(?:will|shall|now|always|only|also) )*"
WORKING = rf"(?:{WE}|\blet us )(?:work|are working|compute)"
ARE = r"(?:is|are|be|means?|denotes?|refers? to|stands? for)"
BARS = r"(?:\\?\||\\lVert|\\langle)"  # words beside these are read with them
SUBJECT = r"(?:\b(?:all|every|the|our)|^\W*|,) ?[\"“]?(?:(?:vector|matrix|underlying|unmarked|unsubscripted) )?"
NORM_IS = re.compile(
    rf"(?i){SUBJECT}(?P<noun>norms?|inner products?|lengths|distances)[\"”]?(?: (?!of |and |{BARS})\S+){{0,6}}? {ARE}"
    r"(?: (?:always|now|taken|understood|measured|meant|to be|in|with respect to|with|as))* "
    rf"(?:{norms.NAME}|(?!(?:one|1|0|zero|max\w*)\b)"  # these are its value
    r"(?P<short>(?:the |not necessarily )?[^\s,;]+)(?: one)?(?=\W*$|,| unless| throughout))"
)
WE_USE = re.compile(
    rf"(?i)(?:(?P<verb>{WE}(?:use|adopt|fix))|(?:{WORKING}|{WE}(?:switch|return|go back)"
    rf"|(?:{WE}measure|measured)(?: \w+){{0,2}}|\b(?:equip|endow)\w*(?: \S+){{0,3}}) (?:with|in|to)"
    rf"|\bcarries|\bby (?:the |a )?\W?norm\W? we (?:always )?mean) {norms.NAME}"
    rf"(?!,? (?:penalt|regulari|ball|constraint|loss|term|{BARS}))"
)
FOR_A_PURPOSE = re.compile(r"(?i) (?:of|as|to|for|because|in the (?:penalty|loss|objective))\b(?! (?:the rest|all) )")
ANY_SPACE = re.compile(
    r"(?i)\b(?:(?:be|is|in) an?|in (?:any|every)) (?:[\w-]+ ){0,2}(?:normed (?:\w+ )?|banach )space"
    r"|(?:^\W*|\bholds )(?:for|in) (?:any|every|an arbitrary) norm\b"
)
HILBERT_SPACE = re.compile(r"(?i)\bbe an? (?:[\w-]+ ){0,2}(?:hilbert|inner product|(?<!non-)euclidean) space")
LOGS = r"(?:\blog(?:arithm)?s?\b(?![ _-]?(?:likel|loss|odds|_|\d)))"
ALL_OF = r"\ball (?:the |our )?(?:\w+ and )?(?:vectors|matrices|numbers|scalars|quantities|variables|signals|entries)"
# For each: the words that set it, and those that bring back what is usual.
SETTINGS = {
    BASE: (
        rf"^(?!.*(?:\\log_|natural))(?:.*){LOGS}(?: \S+){{0,7}} base[ -](?:2|two|10|ten)\b|{LOGS} {ARE} (?:the )?binary"
        rf"|(?:{WE}(?:use|take)|{LOGS} {ARE})(?: the)? (?:base[ -](?:2|two|10|ten)|binary) {LOGS}",
        rf"{LOGS}(?: \S+){{0,4}} (?:natural|base[ -]e)\b|{WE}(?:use|take|switch to)(?: the)? natural {LOGS}",
    ),
    ANGLE: (r"\bangles(?: \S+){0,5} in degrees\b(?! of)", r"\bin radians\b"),
    COMPLEX: (
        rf"{ALL_OF}(?: \S+){{0,4}} (?:are|have|be) complex|{WORKING} (?:over|in|with) (?:the complex|\\mathbbC)",
        rf"{ALL_OF}(?: \S+){{0,4}} (?:are|have|be) real|{WORKING} (?:over|in|with) (?:the real|\\mathbbR)",
    ),
    ROWS: (
        rf"(?:^\W*|, |\ball |{WE}(?:treat|write) )vectors(?: \S+){{0,5}} (?:are|as|be) row",
        r"\bvectors(?: \S+){0,5} (?:are|as|be) column",
    ),
    FINITE: (
        rf"(?:\barithmetic(?: \S+){{0,3}}|{WORKING}) mod(?:ulo)?\b"
        r"|(?:\b(?:over|in) |\\in ?)(?:\\mathbb[FZ]_(?![+>]|\\ge)|\S*GF\(|(?:an?|the) finite field)",
        rf"{WORKING} (?:over|in|with) (?:the real|\\mathbbR)",
    ),
}
DENIAL = re.compile(r"(?i)\b(?:not(?! necessarily)|never|if|some|other authors|often|sometimes|could|would)\b|n't")
TRIGONOMETRIC = re.compile(r"\\(?:arc)?(?:sin|cos|tan|cot|sec|csc)(?!h)")
IN_RADIANS = re.compile(r"\\frac\{d|'|[<>]|\\(?:partial|nabla|int|lim|pi|approx|le|ge|infty|arc)")


def conventions(blocks: Sequence[Block]) -> dict[int, list[Meaning]]:
    """By the identity of the first formula that they hold for, which may be earlier in their sentence."""
    found, waiting = defaultdict[int, list[Meaning]](list), list[Meaning]()
    for text, members in _sentences(blocks):
        if start := next((each for each in members if isinstance(each, Prose)), None):
            blank = Formula(
                span=start.span, anchor=start.anchor, within=start.within, display=False, tokens=(), source=""
            )
            waiting += _set_by(" ".join(text[:LONGEST].split()), Place(blank, Sentence(-1), 0))
        if waiting and (first := next((each for each in members if isinstance(each, Formula)), None)):
            found[id(first)] += waiting
            waiting = []
    return found


def _sentences(blocks: Sequence[Block]) -> Iterator[tuple[str, list[Formula | Prose]]]:
    text, members = "", list[Formula | Prose]()
    for block in (each for each in blocks if isinstance(each, Formula | Prose)):
        for last in members[-1:]:
            is_after_a_display = isinstance(last, Formula) and last.display and isinstance(block, Prose)
            is_parted = last.paragraph != block.paragraph and not getattr(block, "display", False)
            if last.within != block.within or (not GOES_ON.match(_spelled(block)) if is_after_a_display else is_parted):
                yield text, members
                text, members = "", []
            elif last.span.end_line != block.span.line:
                text += " "
        *ended, rest = END.split(block.text) if isinstance(block, Prose) else [_spelled(block)]
        for each in ended:
            yield text + each, [*members, block]
            text, members = "", []
        if rest:
            text = (text + rest)[:LONGEST]
            members.append(block)
    yield text, members


def _spelled(block: Formula | Prose) -> str:
    if isinstance(block, Prose):
        return block.text
    return " ; " if block.display else re.sub(r"[{}\s]", "", "".join(texts(block.tokens[:40]))) or "?"


def _set_by(text: str, place: Place) -> Iterator[Meaning]:
    def offered(pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        found = re.search(pattern, text, 0 if isinstance(pattern, re.Pattern) else re.IGNORECASE)
        return found if found and not DENIAL.search(text[: found.end()].rpartition(",")[2]) else None

    for subject, (other, usual) in SETTINGS.items():
        if (is_other := bool(offered(other))) or offered(usual):
            yield Meaning(place=place, subjects=(subject,), is_usual=not is_other)
    for subject, (words, _) in PROPERTIES.items():
        if re.search(words, text, re.IGNORECASE):
            yield Meaning(place=place, subjects=(subject,), is_usual=False)
    if offered(ANY_SPACE) and not norms.HILBERT.search(text):
        yield Meaning(place=place, subjects=(NORM,), is_usual=False, is_a_norm=True, is_of_a_space=True)
    elif offered(HILBERT_SPACE):
        yield Meaning(place=place, subjects=(NORM,), is_usual=True, is_of_a_space=True)
    elif found := offered(NORM_IS):
        subject = PRODUCT if "product" in found["noun"].lower() else NORM
        name = found["name"] or f"{found['short']} {found['noun']}"
        yield from norms.named(place, subject, ("matrix " if "matrix" in found[0].lower() else "") + name)
    elif (found := offered(WE_USE)) and not (found["verb"] and FOR_A_PURPOSE.match(text, found.end())):
        yield from norms.named(place, NORM if "norm" in found["name"] else PRODUCT, found["name"])


def misread_row(link: Tree, claim: terms.Claim, known: Known) -> str:
    """Where vectors are rows, xᵀy is no number."""
    if (fact := in_force(known, ROWS)) is None or not any(
        getattr(e, "label", "") in TRANSPOSES for e in subtrees(link)
    ):
        return ""
    products = (each for each in terms.walk(claim.goal) if isinstance(each, terms.Mul))
    is_misread = any(isinstance(e.left, terms.Transpose) and e.left.shape[0] == 1 != e.left.shape[1] for e in products)
    return f"line {fact.line} makes vectors rows; give their sizes as 1 × n" * is_misread


def other_convention(formulas: Sequence[Tree], claim: terms.Claim, known: Known) -> str:
    """Why the usual reading of a link, and of the lines behind it, is not what the text means."""
    if fact := in_force(known, BASE):
        rows = [each.tokens for each in formulas]
        logs = [(row[n], texts(row[n + 1 : n + 2])) for row in rows for n in range(len(row)) if row[n].text == r"\log"]
        is_bare = [token.font != v.NATURAL and after != ["_"] for token, after in logs]
        if any(is_bare) and not (all(is_bare) and is_alike_in_every_base(claim)):
            return rf"line {fact.line} gives the logarithm another base; write \log_2 or \ln"
    if fact := in_force(known, ANGLE):
        spelled = " ".join("".join(texts(each.tokens)) for each in formulas)
        if TRIGONOMETRIC.search(spelled) and IN_RADIANS.search(spelled):
            return f"line {fact.line} measures angles in degrees, and this may hold only in radians"
    return norms.other_meaning(formulas, claim, known)
