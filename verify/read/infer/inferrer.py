"""Going through a document beside the reader: each link gets the lines that it needs, and may add to what is known."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.claims.obligation import Inference, Obligation, OtherReading
from verify.read import vocabulary as v
from verify.read.context.lines import Marks
from verify.read.context.scope import Scope
from verify.read.elaborate.approximations import ORDER_SIGNS
from verify.read.elaborate.claims import Reading
from verify.read.elaborate.conditions import is_assignment
from verify.read.errors import Inherited, Mismatch, PastLimit, Undeclared, Unreadable
from verify.read.formats.blocks import Block, ContextLine, Prose
from verify.read.formulas import Joined
from verify.read.infer import excuses, offers
from verify.read.infer.alternatives import as_a_class, likely_readings, other_readings, trusting_reading
from verify.read.infer.context_file import ContextFile
from verify.read.infer.conventions import conventions, other_convention
from verify.read.infer.declaring import Line
from verify.read.infer.densities import is_implied
from verify.read.infer.facts import Defining, Known, Memory
from verify.read.infer.foreign import CROSS_PRODUCT
from verify.read.infer.norms import is_measured_otherwise
from verify.read.infer.noting import DEFINITION, HYPOTHESIS, SINCE, Noting, later_side
from verify.read.infer.passages import calls_in, statements_of, stretches
from verify.read.infer.premises import Steps
from verify.read.infer.proposals import Proposer
from verify.read.infer.readings import Attempt, Inferred
from verify.read.infer.sentences import Place, places
from verify.read.infer.statements import Statements, names_an_integral
from verify.read.infer.symbols import Calls, Habits, Symbol
from verify.read.infer.tacit import Tacit, hints
from verify.read.obligations import asked, marked, obligation, reading_of
from verify.read.syntax.bounds import states_a_range
from verify.read.syntax.links import Link
from verify.read.syntax.names import Key
from verify.read.tex.tokens import Token, Tokens, cut, texts

LONGEST = 1_000  # tokens of a link; a longer one is read by declared lines alone
ANEW = re.compile(
    r"\b(?:let|defin\w+|consider|denot\w+|where|instead|now|take|choose|set)\b|令|定[义義]", re.IGNORECASE
)


@dataclass(frozen=True)
class Neighbours:
    """The chain that a link is in."""

    before: Link | None
    after: tuple[Link, ...]

    def __bool__(self) -> bool:
        return bool(self.before or self.after)


class Inferrer:
    def __init__(self, blocks: Sequence[Block], formulas: Sequence[Joined], *, advises_only: bool) -> None:
        self.advises_only, self.context_file = advises_only, ContextFile()
        self.habits, self.places = Habits(), places(blocks)
        self.hints = hints(blocks)
        self.habits.has_cross_products = any(CROSS_PRODUCT.search(b.text) for b in blocks if isinstance(b, Prose))
        formulas = [each for each in formulas if id(each.block) in self.places]
        for each in formulas:
            self.habits.learn(each.tokens)
        self.stretches = stretches(formulas, self.places, self.habits)
        self.noting = Noting(self.habits, self.places, {id(each.block): each for each in formulas}, conventions(blocks))
        self.steps = Steps()
        self.declares = any(isinstance(each, ContextLine) for each in blocks)
        self.defining: set[int] = set()  # the first tokens of the links that were definitions
        self.latest: dict[bool, Link] = {}  # of the displays, and of the inline formulas
        self.waiting: list[Defining] = []  # they hold once their own chain has been checked

    def forget(self) -> None:
        self.noting.memory, self.steps, self.waiting = Memory(), Steps(), []

    def meet(self, formula: Joined, links: Sequence[Link], scope: Scope) -> None:
        self.noting.add(list(self.waiting), scope)
        self.formula, self.links, self.waiting = formula, links, []
        self.place: Place = self.places[id(formula.block)]
        self.calls: Calls | None = None
        if not self.advises_only:
            self.noting.meet(self.place, scope)

    def obligation(self, number: int, scope: Scope, marks: Marks, blank: Obligation) -> Obligation:
        """Of that link of the formula that was met last."""
        link, inline = self.links[number], self.is_inline
        chain, self.latest[inline] = self._neighbours(number, self.latest.get(inline)), link
        if not self.advises_only and {r"\approx", v.DOTS, *ORDER_SIGNS} & {*texts(link.tokens)}:
            link = replace(link, regimes=self.noting.regimes(self.place))
        plain = reading_of(link, scope, marks)
        if self.advises_only:
            plain = self._advised(plain, link, scope, marks) if isinstance(plain, Undeclared) else plain
            return obligation(link, plain, scope, marks, blank, inline)
        why = "" if marks.insists else self.noting.given.get(id(link.sign), "")
        is_declared = isinstance(plain, Reading | Mismatch) and not self._is_i_a_number(link)
        if (
            marks.words & {"skip", "given"}
            or link.refusal
            or is_assignment(link)
            or isinstance(plain, PastLimit)
            or len(link.tokens) > LONGEST
        ):
            if "given" in marks.words and not is_declared:
                self._assume(link)
            return obligation(link, plain, scope, marks, blank, inline)
        if why and not (is_declared and inline):
            given = replace(marked(blank, marks, inline), settled="given", reason=why)
            return self._as_a_ground(link, scope, marks, given) if why == HYPOTHESIS and not is_declared else given
        if not is_declared:
            link = self._without_definitions(link)
        definition = None if inline or is_declared or marks.insists else self._definition(link, chain, scope)
        if definition is not None and self._is_new(definition, link):
            self._define(definition, link, chain, "")
            found = replace(blank, settled="given", reason=DEFINITION)
            self._record(found, [Line(definition.text, definition, definition.subjects[0])])
            return found
        if is_declared:
            found = obligation(link, plain, scope, marks, blank, inline)
            claim = None if found.settled or marks.insists else found.claim
            if claim and (other := other_convention([link.tree], claim, self._known())):
                return replace(found, settled="open", reason=other)
            if not self.declares and found.claim and not found.claim.free:
                return replace(found, inference=Inference())  # so that a rounded decimal is let off
            return found if why or found.settled else self._with_hypotheses(found, link, scope, marks)
        found = self._inferred(link, chain, scope, marks, marked(blank, marks, inline), definition)
        if definition is not None:
            self._define(definition, link, chain, blank.id if found.claim is not None and not found.settled else "")
        return found

    @property
    def is_inline(self) -> bool:
        return not self.place.formula.display

    def _is_i_a_number(self, link: Link) -> bool:
        """Whether I is the name of an integral, and so no matrix."""
        if self.declares or "I" not in texts(link.tokens):
            return False
        sides, _ = cut(link.tokens, v.RELATIONS)
        return bool(self._known().definitions(Symbol(Key("I")))) or names_an_integral(sides[0], sides[-1])

    def _as_a_ground(self, link: Link, scope: Scope, marks: Marks, given: Obligation) -> Obligation:
        """What follows "since" is assumed from here on, and may be a fact that can be proved as well."""
        if not SINCE.search(self.place.lead) or states_a_range(link.tokens) or excuses.refusal(link):
            return given
        for each in likely_readings(self._attempt(link, scope, marks))[0][:1]:
            inference = Inference(each.lines, in_inferred_symbols=True, never_suspect=HYPOTHESIS)
            found = replace(given, settled=None, claim=each.reading.claim, warnings=each.reading.warnings)
            return replace(found, unless_proved="given", inference=inference)
        return given

    def _without_definitions(self, link: Link) -> Link:
        """What follows from a definition by an arrow is a claim of its own."""
        if link.premises and all(id(each[0]) in self.defining for each in link.premises):
            return replace(link, premises=(), doubts=tuple(each for each in link.doubts if "arrow" not in each))
        return link

    def _note_means(self, link: Link, scope: Scope) -> None:
        said, known = Statements(self.habits, self.place), self._known()
        spelled = "".join(texts(self.formula.tokens[:LONGEST]))
        for symbol in sorted(said.mentions(link.tree)):
            if symbol.key.head.startswith(r"\bar{") and not symbol.key.labels and not known.definitions(symbol):
                letter = re.escape(symbol.key.head[5:-1])
                summed = re.search(rf"\\sum_\{{([a-z])=1\}}\^\{{([A-Za-z])\}}[^=]*?{letter}_\{{\1\}}", spelled)
                if summed and (mean := said.mean(symbol, *summed.groups())):
                    self.noting.add([replace(mean, line=link.sign.line)], scope)

    def _advised(self, error: Undeclared, link: Link, scope: Scope, marks: Marks) -> Unreadable:
        """The error, with the lines under which the link can be read."""
        if len(link.tokens) > LONGEST or error.at is None or marks.words & {"skip", "given"}:
            return error
        read = None if excuses.refusal(link) else self._attempt(link, scope, marks).read(lambda _: None)
        lines = read.proposal.lines if isinstance(read, Inferred) else []
        return Undeclared(error.name, "; ".join(line.text for line in lines), error.at)

    def _record(self, found: Obligation, lines: Sequence[Line], why_skipped: str = "") -> None:
        block = self.place.formula
        is_own = block.anchor.line == block.span.line  # and not in an included file
        anchor = block.anchor._replace(line=found.line) if is_own and found.id != found.formula else block.anchor
        here = block.span._replace(line=found.line)
        if why_skipped and is_own:
            self.context_file.skip(why_skipped, anchor, here)
        elif found.settled:
            self.context_file.redefine(lines[0], anchor, here)
        elif block.display:
            self.context_file.need(lines, anchor, here)

    def _neighbours(self, number: int, before: Link | None) -> Neighbours:
        after = [self.links[number]]
        for link in self.links[number + 1 : number + 8]:
            after += [link] if _goes_on(after[-1], link) else []
        return Neighbours(before if before and _goes_on(before, after[0]) else None, tuple(after[1:]))

    def _known(self) -> Known:
        return self.noting.memory.seen_from(self.place)

    def _assume(self, link: Link, *, is_unsure: bool = False) -> None:
        if fact := Statements(self.habits, self.place).relation(link.tokens, insists=True):
            is_limited = link.premises or any(not each.universal for each in link.conditions)
            self.noting.memory.add(replace(fact, is_unsure=bool(is_unsure or is_limited or link.why_not_assumed)))

    def _definition(self, link: Link, chain: Neighbours, scope: Scope) -> Defining | None:
        """The definition that the link has the form of."""
        sides, signs = cut(link.tokens, v.RELATIONS)
        if len(signs) != 1 or link.sign.text not in ("=", v.DEFINED) or signs[0] is not link.sign:
            return None
        said = Statements(self.habits, self.place)
        found = said.definition(*sides)
        if found and not chain and self.noting.is_circular(found, self.place):
            self._assume(link, is_unsure=True)  # it may be one of a system of equations
        if found is None or not self.noting.may_define(found, self.place, scope):
            return None
        if chain.before and (found.subjects[0] in said.mentions(*chain.before.tree.children[:1]) or found.is_value):
            return None
        conditions = said.mentions(*(each.tree for each in link.conditions if not each.universal))
        parameters = {each.symbol for each in found.parameters or () if each}
        is_partial = any(r"\in" not in texts(each.tokens) for each in link.conditions) and bool(conditions & parameters)
        is_a_case = any(
            each.lead in ("if", "when", "whenever") and r"\ne" not in texts(each.tokens) for each in link.conditions
        )
        is_partial = is_partial or (is_a_case and not parameters)
        found = replace(found, reach="part") if link.sign.text == v.DEFINED and not self.place.is_stated else found
        is_last = link is self.links[-1] or (chain.after and chain.after[-1] is self.links[-1])
        found = replace(found, is_unsure=bool(is_last) and offers.is_altered(self.place))
        return replace(found, is_partial=True) if is_partial else self.noting.piecewise(found)

    def _is_new(self, definition: Defining, link: Link) -> bool:
        """Whether it can only be a definition. Otherwise it is checked first."""
        known = self._known()
        if is_implied(definition, known, self.habits) and link.sign.text != v.DEFINED:
            return False
        earlier = known.definitions(definition.subjects[0])[:1]
        is_announced = link.sign.text == v.DEFINED or (ANEW.search(self.place.lead) and self.place.cue != "concluded")
        if earlier and (earlier[0].parameters is None) == (definition.parameters is None):
            return bool(is_announced) or earlier[0].text == definition.text or earlier[0].is_partial
        return bool(is_announced) or not (link.premises or self.steps.mention(definition.subjects[0], self.place))

    def _define(self, definition: Defining, link: Link, chain: Neighbours, step: str) -> None:
        self.defining |= set() if chain else {id(link.tokens[0])}
        if [each.text for each in self._known().definitions(definition.subjects[0])[:1]] == [definition.text]:
            return
        said, (sides, _) = Statements(self.habits, self.place), cut(link.tokens, v.RELATIONS)
        sides += [_right(each) for each in chain.after]
        better = later_side(definition, said, sides, [link.sign, *(each.sign for each in chain.after)])
        self.noting.memory.add(replace(definition, step=step))
        better = replace(better, is_unsure=definition.is_unsure)
        self.waiting += [better] if better.text != definition.text and not definition.is_partial else []

    def _attempt(self, link: Link, scope: Scope, marks: Marks) -> Attempt:
        self.calls = self.calls or calls_in(statements_of(self.formula.tokens), self.habits)
        passage = self.stretches[id(self.formula)].passage
        return Attempt(Proposer(link, scope, self.habits, self._known(), passage, self.calls), marks)

    def _with_hypotheses(self, found: Obligation, link: Link, scope: Scope, marks: Marks) -> Obligation:
        """A link in declared symbols still has the hypotheses that its theorem or section states."""
        known = self._known()
        symbols = Statements(self.habits, self.place).mentions(link.tree)
        is_in_doubt = known.doubts_any(symbols) and not marks.insists
        trusting = trusting_reading(self._attempt(link, scope, marks), symbols) if is_in_doubt else None
        if trusting is not None and not trusting.in_inferred_symbols and trusting.reading.claim is not found.claim:
            found = replace(found, narrower=trusting.reading.claim)
        if marks.insists or not any(True for symbol in symbols for _ in known.hypotheses(symbol)):
            return found
        read = self._attempt(link, scope, marks).read(lambda _: None)
        if isinstance(read, Unreadable) or read.in_inferred_symbols or read.reading.guesses:
            return found
        if not read.lines:  # a hypothesis that the claim leaves out may still cast a doubt
            casts_doubt = read.reading.doubts and not found.unless_proved
            return replace(found, unless_proved="open", reason=read.reading.doubts[0]) if casts_doubt else found
        if other := excuses.other_meaning(read, known):
            return replace(found, settled="open", reason=other)
        again = asked(link, read.reading, marks, found, not self.place.formula.display)
        return replace(again, inference=Inference(read.lines))

    def _inferred(
        self, link: Link, chain: Neighbours, scope: Scope, marks: Marks, blank: Obligation, definition: Defining | None
    ) -> Obligation:
        inline, known = self.is_inline and not self.place.stands_alone, self._known()
        if definition is None:
            self._note_means(link, scope)
        said, written = Statements(self.habits, self.place), list(self.habits.occurrences(link.tree))
        if definition is None and not inline and (why := excuses.misfit(link, written, self.habits, known)):
            return replace(blank, settled="open", reason=why, inference=Inference(in_inferred_symbols=True, misfit=why))
        attempt = self._attempt(link, scope, marks)
        readings, error = (
            ([], Unreadable(why, link.sign)) if (why := excuses.refusal(link)) else likely_readings(attempt)
        )
        if not readings:
            plain = reading_of(link, scope, marks)
            if definition is not None or link.sign.text == v.DEFINED:
                return replace(blank, settled="given", reason=DEFINITION)
            return replace(
                blank, settled="open", reason=_reason(error, plain), inference=Inference(in_inferred_symbols=True)
            )
        (main, *others), full = readings, readings[-1]
        if line := excuses.repeated_hypothesis(main):
            return replace(blank, settled="given", reason=f"it repeats the hypothesis on line {line.line}")
        alone = excuses.one_sided(main, known)
        # Outside a chain, an equation that is one-sided either way may follow from a step, with its names as they are.
        if alone and others and (chain or not excuses.one_sided(full, known) or link.sign.text != "="):
            main, others, alone = full, [main], excuses.one_sided(full, known)
        # A convention such as e or |A| is one more inferred thing, so only a repair tells against the link.
        doubts = tuple(each for each in main.reading.doubts if each not in main.reading.warnings)
        found = asked(link, replace(main.reading, doubts=doubts), marks, blank, inline)
        in_chain = bool(chain) and link.sign.text == "=" and doubts == main.reading.doubts
        lists_values = all(said.is_a_value(side) for side in link.tree.children)  # g(a) = g(b) = 0
        is_sure = not any(map(known.is_far, main.definitions)) and not excuses.hides_a_definition(full, known)
        # What is cited may also be a definition that was read.
        citation = "" if chain or full.definitions else self.steps.unread_citation(self.place)
        inference = Inference(
            main.lines,
            in_inferred_symbols=True,
            premises=() if is_measured_otherwise(link.tree, known) else self.steps.premises(main.reading.claim, known),
            others=(
                *(OtherReading(each.reading.claim, each.lines, True) for each in others),
                *other_readings(attempt, full),
                *as_a_class(full),
            ),
            in_chain=in_chain and is_sure and not lists_values and definition is None,
            never_suspect=excuses.excuse(link, full, known, in_chain=bool(chain) or definition is not None),
            unread=excuses.unread(full, known) or citation,
            one_sided=alone,
            redefines=definition is not None,
        )
        if (state := full.proposal.usage.randomness).is_about or state.laws:
            inference = Tacit(full, self.place, self.hints[id(self.place.formula)]).added_to(inference, attempt)
        if definition is not None and not is_sure:
            inference = replace(inference, never_suspect=DEFINITION)
        if definition is None and not found.settled:
            self.steps.note(link, readings, blank, known, is_identity=inference.in_chain and not alone)
        is_alone = len(self.links) == 1 and not inline
        self._record(found, full.proposal.lines, inference.never_suspect if is_alone else "")
        return replace(found, inference=inference)


def _reason(error: Unreadable, plain: Reading | Unreadable) -> str:
    """What no line can mend comes first."""
    if isinstance(plain, Unreadable) and not isinstance(plain, Undeclared | Inherited):
        return str(plain)
    if isinstance(error, Undeclared):
        return str(Unreadable(f"it is not clear what {error.name} stands for", error.at))
    return str(error)


def _right(link: Link) -> Tokens:
    return cut(link.tokens, v.RELATIONS)[0][-1]


def _goes_on(before: Link, link: Link) -> bool:
    """Whether the right side of one is the left side of the other."""
    first: Token | None = next(iter(_right(before)), None)
    return first is link.tokens[0]
