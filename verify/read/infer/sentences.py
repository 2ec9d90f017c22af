"""The sentence around each formula, and what its words say the formula is for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal, TypeAlias

from verify.read.formats.blocks import Block, Formula, Part, Prose
from verify.read.infer.items import item_ends
from verify.read.infer.turns import Turn, turns_in

Cue: TypeAlias = Literal["", "assumed", "case", "concluded", "wished", "example", "denied"]
CUES: dict[Cue, str] = {
    "assumed": r"let|letting|assum\w+|suppos\w+|where|with|given|consider|defin\w+|denot\w+|fix|recall|since"
    r"|(?<![a-z] )here|because|provided|satisf\w+|for (?:all|any|each|every)|soit|soient|où|avec|sei|wobei",
    "case": r"if|when|whenever|case|unless|otherwise|either|si|wenn|falls",
    "concluded": r"then|hence|thus|therefore|so|we (?:\w+ )?(?:have|get|obtain|find|see|conclude|arrive)|gives?|yields?"
    r"|impl(?:y|ies)|follows|holds|becomes|alors|donc|dann",
    "wished": r"want|wish|need|requires?|ensures?|seek|aim|goal|solv(?:e|ing)|choos(?:e|ing)|pick|set|setting|must"
    r"|should|subject to|such that|so that|show|prove|claim|whether|conditions?|constraints?|equat(?:e|ing)|iff"
    r"|only if",
    "example": r"for (?:example|instance)|e\.g|such as|say|par exemple|zum Beispiel",
    "denied": r"not|cannot|never|no longer|wrong|false|incorrect|mistake|fails?|contradict\w*|\w+n't",
}
UNSPACED: dict[Cue, str] = {
    "assumed": "其中|[假]?[设設]|假定|令|[给給]定|定[义義]|[满滿]足",
    "case": "如果|若|[当當]",
    "concluded": "[则則]|可得|因此|所以",
    "wished": "需要|保[证證]|使得|希望",
    "example": "[例比譬]如",
}
CUE = re.compile(
    "|".join(
        rf"(?P<{cue}>\b(?:{words})\b{'|' + UNSPACED[cue] if cue in UNSPACED else ''})" for cue, words in CUES.items()
    ),
    re.IGNORECASE,
)
IDIOM = re.compile(r"\b(?:given (?:by|as)|with (?:respect|regard) to)\b", re.IGNORECASE)  # these make no condition
END = re.compile(
    r"(?<!\b[a-z]\.[a-z])(?<!\bresp)(?<!\b[Ee]q)(?<!\bcf)[.!?][*_)]*(?:\s+|$)|[。！？]"
    r"|(?<=i\.i\.d)\.\s+(?=(?:We|Now|Next|The|This|In|If|Let|Suppose|Without)\b)"
)
GOES_ON = re.compile(r"\W*(?:[a-zà-ÿ]|Where\b|Here\b|其中)")
IMPLYING = re.compile(r",? (?:(?:would |will |together )?impl(?:y|ies)(?: that)?|is equivalent to|iff|if and only if) ")
LISTING = re.compile(r",? (?:and )?")
SPACES = re.compile(r"\s+")
SLOT = "\ue000"  # stands for a formula in the text of a sentence
LONGEST = 40  # formulas in one sentence
NEAR = 7  # words
LOOK_BACK = 400  # characters
MOST_TURNS = 100  # no hypothesis outlasts so many


@dataclass(eq=False)
class Sentence:
    number: int
    formulas: list[Formula] = field(default_factory=list)
    gaps: list[str] = field(default_factory=lambda: [""])  # the words before each formula, and after the last
    is_question: bool = False

    @cached_property
    def text(self) -> str:
        return SLOT.join(gap[-LOOK_BACK:] for gap in self.gaps)

    @cached_property
    def cues(self) -> list[list[Cue]]:
        """Those of each gap."""
        named: dict[str | None, Cue] = {cue: cue for cue in CUES}
        return [[named[found.lastgroup] for found in CUE.finditer(gap[-LOOK_BACK:])] for gap in self.gaps]


@dataclass(frozen=True, eq=False)
class Place:
    """Where a formula stands."""

    formula: Formula
    sentence: Sentence
    position: int  # among the formulas of the sentence
    turns: list[Turn] = field(default_factory=list, repr=False)  # of the whole document
    turned: int = 0  # how many of them come before it
    number: int = 0  # of its block
    item_end: int | None = None  # the block from which what its item of a list supposed may have ended

    def turns_to(self, other: Place) -> list[Turn]:
        first, last = sorted((self.turned, other.turned))
        return self.turns[first : min(last, first + MOST_TURNS)]

    @property
    def trail(self) -> str:
        return self.sentence.gaps[self.position + 1][:LOOK_BACK]

    @cached_property
    def cues(self) -> list[Cue]:
        """Those before it in its sentence."""
        return [cue for gap in self.sentence.cues[: self.position + 1] for cue in gap]

    @property
    def cue(self) -> Cue:
        return self.cues[-1] if self.cues else ""

    @property
    def lead(self) -> str:
        return self.sentence.gaps[self.position][-LOOK_BACK:]

    @property
    def words_before(self) -> str:
        """Those of its sentence, with a mark for each formula."""
        return SLOT.join(self.sentence.gaps[: self.position + 1][-NEAR:])[-LOOK_BACK:]

    @property
    def is_cue_near(self) -> bool:
        """Whether a cue is among the last few words before it, and so surely meant for it."""
        words = " ".join(self.words_before.split()[-NEAR:])
        return CUE.search(IDIOM.sub("", words)) is not None

    @property
    def is_qualified(self) -> bool:
        """Whether a condition follows it at once, or it is one end of an inline "A implies B"."""
        pairs, gaps = enumerate(pairwise(self.sentence.formulas), 1), self.sentence.gaps
        is_an_end = any(
            (self.position == n or (self.position < n and all(map(LISTING.fullmatch, gaps[self.position + 1 : n]))))
            and not (pair[0].display or pair[1].display)
            and IMPLYING.fullmatch(gaps[n])
            for n, pair in pairs
        )
        return is_an_end or re.match(r"\W*(?:if|when|whenever)\b", self.trail) is not None

    @property
    def stands_alone(self) -> bool:
        """Whether it is all of its sentence, as in an item of a list."""
        return len(self.sentence.formulas) == 1 and not re.search(r"[^\W\d]{2}", self.sentence.text)

    @cached_property
    def section(self) -> Part | None:
        return next((part for part in reversed(self.formula.within) if part.kind == "section"), None)

    @cached_property
    def holder(self) -> Part | None:
        """The innermost theorem, proof, example or the like."""
        return next((part for part in reversed(self.formula.within) if part.kind != "section"), None)

    @property
    def is_stated(self) -> bool:
        """Whether it is in the statement of a theorem or an exercise."""
        return self.holder is not None and self.holder.kind in ("theorem", "exercise")

    @property
    def is_conclusion(self) -> bool:
        """Of a theorem: whatever its words do not offer as a hypothesis."""
        if not self.is_stated or re.search(r"\b(?:iff|only if|equivalent)\b", self.sentence.text):
            return self.is_stated
        if self.cue == "wished":
            return re.search(r"\b(?:such that|subject to)\b", self.lead) is None or self.cues[0] != "assumed"
        if self.formula.display and re.search(r"\b(?:for|satisfies|given by)\b", self.lead, re.IGNORECASE):
            return "concluded" in self.cues or not re.search(r"(?i)\b(?:assum|suppos|let\b|if\b)", self.sentence.text)
        return self.cue not in ("assumed", "case") and (self.formula.display or bool(self.cue))


def places(blocks: Sequence[Block]) -> dict[int, Place]:
    """By the identity of each formula. A display does not end its sentence if the words after it go on."""
    found: dict[int, Place] = {}
    sentence, before = Sentence(0), None
    turns, words = list[Turn](), defaultdict[int, str](str)  # the words since the last formula, by sentence
    ends = item_ends(blocks)
    for count, block in enumerate(blocks):
        if not isinstance(block, Formula | Prose):
            continue
        if before is not None and (_parted(before, block) or len(sentence.formulas) >= LONGEST):
            sentence = Sentence(sentence.number + 1)
        if words and before is not None and (isinstance(block, Formula) or before.within != block.within):
            opening = block.source.lstrip("$\\( ")[:2] if isinstance(block, Formula) else ""  # as in "under H_1"
            words[max(words)] += f" {opening}"
            turns += [turn for number, said in words.items() for turn in turns_in(said, before.within, number)]
            words.clear()
        if isinstance(block, Formula):
            end = min((ends[item] for item in block.items if item in ends), default=None)
            found[id(block)] = Place(block, sentence, len(sentence.formulas), turns, len(turns), count, end)
            sentence.formulas.append(block)
            sentence.gaps.append("")
        else:
            first, *others = END.split(block.text)
            is_new_line = before is not None and before.span.end_line != block.span.line
            sentence.gaps[-1] = SPACES.sub(" ", sentence.gaps[-1][-LOOK_BACK:] + " " * is_new_line + first)
            words[sentence.number] += f" {block.text[: len(first) + 1]}"
            if others:
                sentence.is_question = block.text[len(first)] == "?"
                sentence = Sentence(sentence.number + 1, gaps=[others[-1]])
                words[sentence.number] += block.text[len(first) + 1 :]
        before = block
    return found


def _parted(before: Formula | Prose, block: Formula | Prose) -> bool:
    if before.within != block.within or before.in_title != block.in_title:
        return True
    if isinstance(before, Formula) and before.display and isinstance(block, Prose):
        return GOES_ON.match(block.text) is None
    if isinstance(before, Formula) and not before.display and before.tokens and before.tokens[-1].text == ".":
        return True
    return before.paragraph != block.paragraph and not (isinstance(block, Formula) and block.display)
