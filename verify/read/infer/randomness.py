"""What is random in one link, from what the document has said and from how the link uses its symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from verify.read.elaborate.expectations import COMPLEMENTS
from verify.read.infer import drawn
from verify.read.infer.drawn import DENSITIES, LawName, OfChance, Random
from verify.read.infer.facts import Known
from verify.read.infer.symbols import Habits, Symbol, Written, source
from verify.read.syntax import tree as t
from verify.read.syntax.names import TRANSPOSES
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import texts

PARAMETERS = frozenset(
    {*"abcknN", *(rf"\{each}" for each in ["mu", "sigma", "theta", "alpha", "beta", "gamma", "lambda", "eta", "Sigma"])}
)
WITH_GAMMA = re.compile(r"(?<!\\)\b(?:Ga|Beta|Exp|Pois)|\\Gamma\(|\\sim ?\\(?:exp|chi)")
ORDERS = {"<", ">", r"\le", r"\ge"}


@dataclass
class Randomness:
    known: Known | None = None
    names_laws: bool = False  # each p and q of the link stands for a named law
    has_events: bool = False
    has_gamma: bool = False
    is_sparing: bool = False  # only what has to be random is
    ends: frozenset[str] = frozenset()  # of its sums
    has_transpose: bool = False
    is_about: bool = False  # it has an expectation, a probability or a law
    depth: int = 0  # of the expectations around what is being read
    averaged: list[Written] = field(default_factory=list)
    outside: set[Symbol] = field(default_factory=set)
    alone: set[Symbol] = field(default_factory=set)  # an expectation has nothing else to average
    certain: set[Symbol] = field(default_factory=set)  # drawn from a law, or conditioned on
    parameters: set[Symbol] = field(default_factory=set)  # of laws
    events: set[Symbol] = field(default_factory=set)
    conditions: set[frozenset[Symbol]] = field(default_factory=set)  # of each expectation
    observed: frozenset[Symbol] | None = None  # settled once the link is read, and before any hypothesis is
    laws: dict[LawName, None] = field(default_factory=dict)

    @staticmethod
    def of(tree: t.Tree, habits: Habits, known: Known, *, is_sparing: bool = False) -> Randomness:
        names_laws = all(drawn.law_named(known, each) for each in _densities_in(tree, habits))
        has_events = not {r"\cap", r"\cup", r"\setminus"}.isdisjoint(texts(tree.tokens)) or any(
            isinstance(each, t.Script) and each.label in COMPLEMENTS[:3] for each in t.subtrees(tree)
        )
        facts = (fact for each in habits.occurrences(tree) for fact in known.current(each.symbol))
        laws = [each.text for each in facts if isinstance(each, OfChance) and each.is_law]
        has_gamma = any(WITH_GAMMA.search(each) for each in [*laws, source(tree.tokens)])
        sums = [each for each in t.subtrees(tree) if isinstance(each, t.Scripted) and each.start.text == r"\sum"]
        ends = frozenset(source(s.body.tokens) for each in sums for s in each.scripts if s.mark.text == "^")
        has_transpose = any(isinstance(each, t.Script) and each.label in TRANSPOSES[:2] for each in t.subtrees(tree))
        return Randomness(known, names_laws, has_events, has_gamma, is_sparing, ends, has_transpose)

    def note(self, written: Written) -> None:
        if self.depth:
            self.averaged.append(written)
        else:
            self.outside.add(written.symbol)

    def said(self, symbol: Symbol) -> list[Random]:
        return drawn.said_random(self.known, symbol) if self.known else []

    def is_averaged(self, symbol: Symbol) -> bool:
        return any(each.symbol == symbol for each in self.averaged)

    def is_random(self, written: Written) -> bool:
        """Whatever is averaged, unless it also stands outside every expectation or is named like a parameter."""
        symbol, is_outside = written.symbol, written.symbol in self.outside
        if symbol in (self.observed or ()):
            return False
        if symbol in self.certain or not self.is_about:
            return symbol in self.certain
        if symbol in self.parameters and not self.said(symbol):
            return False
        if self._has_a_posterior(written):
            return True
        is_alone = symbol in self.alone and not (is_outside and written.letter in PARAMETERS)
        if self.said(symbol) or is_alone or (written.letter.startswith(r"\hat") and self.is_averaged(symbol)):
            return not (self.is_sparing and is_outside)
        is_a_parameter = written.letter in PARAMETERS and not self._was_random(symbol)
        return self.is_averaged(symbol) and not (is_outside or self.is_sparing or is_a_parameter)

    def _was_random(self, symbol: Symbol) -> bool:
        """In an earlier section, with nothing said of it since."""
        latest = next(self.known.current(symbol), None) if self.known else None
        facts = self.known.current(symbol) if self.known and latest and self.known.is_far(latest) else ()
        return any(isinstance(each, Random) for each in facts)

    def _has_a_posterior(self, written: Written) -> bool:
        """As the θ of E[θ | X] has, where the link averages nothing else. A c there is a constant."""
        given = frozenset[Symbol]().union(*self.conditions)
        others = {each.symbol for each in self.averaged} - given
        return bool(given) and others == {written.symbol} and written.letter.startswith("\\")

    def described(self, written: Written) -> tuple[str, Random | None]:
        """How its `let` line ends, and the saying behind that."""
        if not self.is_random(written):
            return " be constant" * self.is_averaged(written.symbol), None
        said = self.said(written.symbol)
        sample = max((each for each in said if each.sample), key=lambda each: each.sample == "i.i.d.", default=None)
        if sample and written.index is not None and self._is_within(sample):
            return f" be random, {sample.sample}", sample
        return " be random", next(iter(said), None)

    def bears(self, fact: OfChance) -> bool:
        self.observed = self._observed() if self.observed is None else self.observed
        if not (self.is_about and self.known and drawn.still_holds(self.known, fact) and self._is_within(fact)):
            return False
        if self.observed:
            return fact.given == self.observed
        # In a hierarchy, what is given has a law of its own, and the subject has no other.
        has_law = [any(not each.given for each in self._laws_of(symbol)) for symbol in (fact.subjects[0], *fact.given)]
        return not fact.given or (not has_law[0] and all(has_law[1:]))

    def _laws_of(self, symbol: Symbol) -> list[OfChance]:
        facts = self.known.hypotheses(symbol) if self.known else ()
        return [each for each in facts if isinstance(each, OfChance) and each.is_law]

    def _observed(self) -> frozenset[Symbol]:
        """What every expectation is given, if the text has the law given just that. It is then as good as constant."""
        (given,) = self.conditions if len(self.conditions) == 1 else [frozenset[Symbol]()]
        laws = (law for each in self.averaged if given for law in self._laws_of(each.symbol))
        return given if any(law.given == given for law in laws) else frozenset()

    def _is_within(self, fact: Random | OfChance) -> bool:
        """What is said of X_1, …, X_n says nothing of X_{n+1}."""
        own = (each.index for each in self.averaged if each.symbol in fact.subjects)
        is_shifted = any(each and len(each.index.tokens) > 1 for each in own)
        return not fact.last or (not is_shifted and (not self.ends or fact.last in self.ends))

    def law(self, written: Written) -> LawName | None:
        return drawn.law_named(self.known, written) if self.known and self.names_laws else None

    def law_lines(self) -> Iterator[tuple[str, LawName]]:
        return ((f"let {each.name} be the law {source(each.law.tokens)}", each) for each in self.laws)


def _densities_in(tree: t.Tree, habits: Habits) -> Iterator[Written]:
    row = Spine(spine(tree))
    while (item := row.item()) is not None:
        if isinstance(item, t.Letter) and row.peek() in DENSITIES:
            written = habits.take(Spine(row.items, row.place))
            yield from [written] if written.bracket and not is_a_bound(written.bracket.inside) else []
        for child in row.take().children:
            yield from _densities_in(child, habits)


def is_a_bound(inside: t.Tree) -> bool:
    return any(isinstance(each, t.Related) and ORDERS & {*texts(each.signs)} for each in t.subtrees(inside))
