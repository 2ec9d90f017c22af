"""What a document has said of its symbols so far, and how far each saying reaches."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from verify.read.formats.blocks import Part
from verify.read.infer import offers
from verify.read.infer.mentions import has_left_its_point, is_only_mentioned
from verify.read.infer.sentences import MOST_TURNS, Place
from verify.read.infer.symbols import Symbol, Written
from verify.read.shapes.solver import Form
from verify.read.syntax.tree import Tree
from verify.read.tex.tokens import Tokens
from verify.terms import Shape

Reach: TypeAlias = Literal["sentence", "paragraph", "part"]
REMEMBERED = 24  # facts about one symbol
SHARED = ("definition", "assumption", "algorithm", "remark")  # the parts whose definitions hold after them too


@dataclass(eq=False, kw_only=True)
class Fact:
    place: Place
    subjects: tuple[Symbol, ...]
    reach: Reach = "part"
    line: int = 0  # of the source
    number: int = -1  # in the order of the document
    is_unsure: bool = False  # the text may not mean it to hold as it stands
    last: str = ""  # the n of x_1, …, x_n, if it is said of these members
    is_from_one: bool = False  # and so says nothing of x_0


@dataclass(eq=False, kw_only=True)
class Typed(Fact):
    """x ∈ ℝⁿ, f : ℝⁿ → ℝ, or "the matrix A"."""

    shape: Shape | None = None
    form: Form | None = None  # when there is only a noun
    domain: Shape | None = None
    is_function: bool = False
    inputs: Tokens = ()  # the A of f : A → B
    whole: str = ""  # the set, if it is one of whole numbers


@dataclass(eq=False, kw_only=True)
class Defining(Fact):
    text: str
    written: Written
    parameters: tuple[Written | None, ...] | None  # of a function; None for a label between its brackets
    body: Tree
    mentions: frozenset[Symbol]
    step: str = ""  # the link that it repeats, if that is checked too
    is_value: bool = False  # a number or another name, which as a rule holds for one example
    is_partial: bool = False  # it holds under a condition, so it only says that the symbol is not free
    domain: tuple[Tokens, ...] = ()  # the bounds on its parameters
    outside: Literal["unsaid", "no values", "other values"] = "unsaid"  # of that domain


@dataclass(eq=False, kw_only=True)
class Assuming(Fact):
    text: str
    trees: tuple[Tree, ...]  # the terms and relations in it
    mentions: frozenset[Symbol]
    is_bound: bool = False  # a later bound on its subject replaces it
    is_square: bool = False  # its subject is a square matrix
    is_class: bool = False  # its subject is a function, and its trees are scalars


@dataclass(eq=False, kw_only=True)
class Start(Assuming):
    """That a sequence starts at 0. It bears only on a sum that unrolls it, and has no term for its first member."""

    first: Symbol


@dataclass(eq=False, kw_only=True)
class Normalized(Fact):
    """Its entries sum to 1, as those of a one-hot vector do."""


@dataclass(eq=False, kw_only=True)
class Freed(Fact):
    """ "For arbitrary x", or "now let f be concave": what was supposed of the symbol may have ended."""

    is_arbitrary: bool = False  # so may its definition


@dataclass
class Memory:
    about: defaultdict[Symbol, list[Fact]] = field(default_factory=lambda: defaultdict(list))
    facts: list[Fact] = field(default_factory=list)

    @property
    def count(self) -> int:
        return len(self.facts)

    def add(self, fact: Fact) -> None:
        fact.number = self.count
        self.facts.append(fact)
        fact.line = fact.line or fact.place.formula.span.line
        for symbol in fact.subjects:
            self.about[symbol].append(fact)

    def seen_from(self, here: Place) -> Known:
        return Known(self, here)


@dataclass
class Known:
    """The facts in force at one place. One that may have ended is in no proof, and may still excuse a formula."""

    memory: Memory
    here: Place
    is_trusting: bool = False  # those that may have ended are taken to hold
    _facts: dict[Symbol, tuple[list[Fact], Fact | None]] = field(default_factory=dict)
    _reached: dict[Symbol, list[Fact]] = field(default_factory=dict)
    _ended: dict[Fact, bool] = field(default_factory=dict)

    def _about(self, symbol: Symbol) -> tuple[list[Fact], Fact | None]:
        """Latest first, and the fact that last gave the symbol a new meaning."""
        if symbol not in self._facts:
            facts = [each for each in self._reaching(symbol) if not isinstance(each, Freed)]
            start = next(filter(_introduces, facts), None)
            ended = [each for each in facts if isinstance(each, Assuming | Defining) and self.may_have_ended(each)]
            self._facts[symbol] = [each for each in facts if each not in ended], start
        return self._facts[symbol]

    def _reaching(self, symbol: Symbol) -> list[Fact]:
        if symbol not in self._reached:
            latest = self.memory.about.get(symbol, [])[-REMEMBERED:][::-1]
            self._reached[symbol] = [each for each in latest if _reaches(each, self.here)]
        return self._reached[symbol]

    def doubts_any(self, symbols: Iterable[Symbol]) -> bool:
        facts = (each for symbol in symbols for each in self._reaching(symbol))
        return any(isinstance(each, Assuming | Defining) and self.may_have_ended(each) for each in facts)

    def may_have_ended(self, fact: Fact, text: str = "") -> bool:
        """`text` is what it says, if it has no line of its own."""
        if self.is_trusting:
            return False
        if fact not in self._ended:
            self._ended[fact] = fact.is_unsure or self._is_freed(fact) or self._is_withdrawn(fact, text)
        return self._ended[fact]

    def _is_freed(self, fact: Fact) -> bool:
        later = (each for symbol in fact.subjects for each in self._reaching(symbol) if each.number > fact.number)
        return any(
            isinstance(each, Freed)
            and each.place.sentence is not fact.place.sentence
            and (each.is_arbitrary or _is_supposition(fact))
            and not (isinstance(fact, Assuming) and not fact.is_bound and "for all" in fact.place.sentence.text)
            for each in later
        )

    def _is_withdrawn(self, fact: Fact, text: str) -> bool:
        place, here = fact.place, self.here
        is_past_its_item = place.item_end is not None and here.number >= place.item_end
        if is_past_its_item and place.sentence is not here.sentence and (_is_supposition(fact) or _is_value(fact)):
            return True
        if place.sentence is not here.sentence and _was_mentioned(fact, here):
            return True
        if not _is_supposition(fact):
            return place.cue == "concluded" and self._has_lost_its_ground(fact)
        if offers.is_drawn_from(place, here) or (isinstance(fact, Assuming) and offers.is_out_of_range(place, here)):
            return True
        others = (each for symbol in _symbols(fact) for each in self._reaching(symbol))
        is_other_item = place.is_stated and here.holder is place.holder and "case" in place.cues
        if is_other_item and place.sentence is not here.sentence and place.formula.paragraph != here.formula.paragraph:
            return True
        return any(_is_rival(each, fact) for each in others) or has_turned(place, here, getattr(fact, "text", text))

    def _has_lost_its_ground(self, fact: Fact) -> bool:
        """The a = 1 - b that was concluded from "suppose a + b = 1" ends with it."""
        earlier = (each for symbol in _symbols(fact) for each in self._reaching(symbol) if each.number < fact.number)
        supposed = (each for each in earlier if isinstance(each, Assuming | Defining) and _is_supposition(each))
        return any(
            offers.is_supposed(each.place) and self.may_have_ended(each)
            for each in supposed
            if not (each.is_unsure or has_turned(each.place, fact.place))
        )

    def holds(self, fact: Assuming | Defining) -> bool:
        subject = fact.subjects[0]
        return fact in (self.hypotheses(subject) if isinstance(fact, Assuming) else self.definitions(subject))

    def is_current(self, symbol: Symbol, number: int, place: Place) -> bool:
        """Whether the symbol still means what it did at that count of facts."""
        start = self._about(symbol)[1]
        return start is None or start.number <= number or start.place.sentence.number - place.sentence.number <= 1

    def current(self, symbol: Symbol) -> Iterator[Fact]:
        return (each for each in self._about(symbol)[0] if self.is_current(symbol, each.number, each.place))

    def typed(self, symbol: Symbol) -> Typed | None:
        found = [each for each in self._about(symbol)[0] if isinstance(each, Typed)]
        return next((each for each in found[:2] if each.form is None), next(iter(found), None))

    def definitions(self, symbol: Symbol) -> list[Defining]:
        """The one in force, then those that it replaced. A bound on a bare letter ends its life as a function."""
        found = []
        for each in self._about(symbol)[0]:
            if isinstance(each, Defining):
                found.append(each)
            elif not found and isinstance(each, Typed) and _introduces(each):
                found = [fact for fact in self.current(symbol) if isinstance(fact, Defining)]
                break
        bounds = (each for each in self._about(symbol)[0] if isinstance(each, Assuming) and each.is_bound)
        is_number = found and found[0].parameters and any(each.number > found[0].number for each in bounds)
        return [] if is_number or (found and self._is_any_function(symbol, found[0])) else found

    def _is_any_function(self, symbol: Symbol, definition: Defining) -> bool:
        """Whether an example for f has since given way to "let f be convex" or f : ℝⁿ → ℝ."""
        later = (each for each in self._about(symbol)[0] if each.number > definition.number)
        return self.is_far(definition) and any(
            (isinstance(each, Assuming) and each.is_class) or (isinstance(each, Typed) and each.domain)
            for each in later
        )

    def hypotheses(self, symbol: Symbol) -> Iterator[Assuming]:
        bounded: Place | None = None
        for each in self.current(symbol):
            if not isinstance(each, Assuming):
                continue
            if each.is_bound and each.subjects[0] == symbol:
                if bounded and bounded.sentence is not each.place.sentence and not each.place.is_stated:
                    continue
                bounded = bounded or each.place
            if all(self.is_current(other, each.number, each.place) for other in each.mentions):
                yield each

    def normalized(self, symbol: Symbol) -> Normalized | None:
        """It holds in the sections beside its own too, like the type that it is."""
        for fact in (each for each in self.current(symbol) if isinstance(each, Normalized)):
            around = [part for part in fact.place.formula.within if part.kind == "section"][-2:-1]
            if not self.is_far(fact) or any(is_under(part, self.here) for part in around):
                return fact
        return None

    def is_far(self, fact: Fact) -> bool:
        """Whether it is from another section, where its symbol may have meant something else."""
        return not _in_section(fact.place, self.here)


def has_turned(place: Place, here: Place, text: str = "") -> bool:
    """Whether the prose between them may take back what was said at the place."""
    turns = place.turns_to(here)
    for turn in turns:
        if turn.holder is not None and not is_under(turn.holder, here) and turn.holder is not place.holder:
            continue
        if turn.kind == "quality":
            if turn.sentence != place.sentence.number and turn.quality.lower() in text.lower():
                return True
        elif turn.kind == "retraction" or turn.holder is place.holder:
            return True
    return len(turns) == MOST_TURNS


def _is_supposition(fact: Fact) -> bool:
    """A plain definition outlasts a change of case."""
    return not isinstance(fact, Defining) or (not fact.place.formula.display and offers.is_supposed(fact.place))


def _was_mentioned(fact: Fact, here: Place) -> bool:
    if isinstance(fact, Defining):  # x* and ŷ name the point
        is_plain = re.fullmatch(r"\\?[A-Za-z]+", fact.subjects[0].key.head) and not fact.written.name.scripts
        return bool(is_plain) and fact.parameters is None and has_left_its_point(fact.place, here)
    return isinstance(fact, Assuming) and is_only_mentioned(fact.place, is_bound=fact.is_bound)


def _is_value(fact: Fact) -> bool:
    return isinstance(fact, Defining) and fact.is_value


def _symbols(fact: Fact) -> frozenset[Symbol]:
    return frozenset({*fact.subjects, *getattr(fact, "mentions", ())})


def _is_rival(other: Fact, fact: Fact) -> bool:
    """Whether it is a later case of the same symbols, as b ≥ a is after a ≥ b."""
    first, second = fact.place, other.place
    if other.number > fact.number and first.sentence is not second.sentence and _is_contrary(other, fact):
        return True
    is_relation = isinstance(other, Defining) or (isinstance(other, Assuming) and other.trees and not other.is_class)
    if other.number <= fact.number or not is_relation or _symbols(other) != _symbols(fact) or offers.adds(second):
        return False
    if first.sentence is second.sentence:
        return any(each.display for each in first.sentence.formulas[first.position + 1 : second.position])
    if _is_value(other) and isinstance(fact, Assuming) and offers.is_supposed(second):  # "if a = 0", after a > 0
        return True
    is_outer = first.holder is not second.holder or (first.is_stated and "case" not in first.cues)
    return not is_outer and offers.is_supposed(first) and offers.is_supposed(second)


def _is_contrary(other: Fact, fact: Fact) -> bool:
    """As "for concave f" is after "let f be convex"."""
    if not (isinstance(other, Assuming) and isinstance(fact, Assuming)) or other.subjects != fact.subjects:
        return False
    last_words = {each.text.rpartition(" ")[2] for each in (other, fact)}
    return last_words in ({"convex", "concave"}, {"positive", "negative"}) and not offers.adds(other.place)


def _introduces(fact: Fact) -> bool:
    if isinstance(fact, Typed):
        return fact.form is None and not fact.is_function and fact.place.cue != "concluded"
    return isinstance(fact, Defining) and fact.reach != "sentence" and not fact.step


def _reaches(fact: Fact, here: Place) -> bool:
    place = fact.place
    if place.sentence is here.sentence:
        return True
    if fact.reach == "sentence":
        return False
    if fact.reach == "paragraph" and place.formula.paragraph != here.formula.paragraph:
        return False
    holder = place.holder
    if holder is None or holder.kind == "assumption":
        return not isinstance(fact, Assuming) or _in_section(place, here)
    return is_under(holder, here) or (holder.kind in SHARED and not isinstance(fact, Assuming))


def is_under(part: Part, here: Place) -> bool:
    """Whether the place is in the part, or in its proof."""
    return any(part is each or part is each.proves for each in here.formula.within)


def _in_section(place: Place, here: Place) -> bool:
    if place.holder is not None and is_under(place.holder, here):
        return True
    return is_under(place.section, here) if place.section else here.section is None
