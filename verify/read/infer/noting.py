"""Taking note of what inline mathematics and its prose say, in the order in which that starts to hold."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from verify.read import vocabulary as v
from verify.read.context.scope import Scope
from verify.read.formats.blocks import Formula
from verify.read.formulas import Joined
from verify.read.infer import drawn, index_ranges, offers
from verify.read.infer.chance_phrases import Prose
from verify.read.infer.densities import other_functions
from verify.read.infer.domains import as_a_bound, by_its_signature, is_in_a_named_set, limits
from verify.read.infer.facts import REMEMBERED, Assuming, Defining, Fact, Freed, Known, Memory, Normalized
from verify.read.infer.foreign import Foreign, Special, is_called_special, kind_given, made_complex
from verify.read.infer.hinted import Fixed, hinted_law, is_called_constant
from verify.read.infer.idioms import stated_class, stated_optimum, stated_start
from verify.read.infer.norms import MEASURED, NORM, Meaning, in_force, meanings
from verify.read.infer.phrases import Phrase, phrases
from verify.read.infer.randomness import PARAMETERS
from verify.read.infer.regimes import regimes
from verify.read.infer.sentences import Place, Sentence
from verify.read.infer.statements import Statements, is_opaque
from verify.read.infer.symbols import Habits, Symbol, Written
from verify.read.infer.value_sets import HasValues, value_sets
from verify.read.syntax.bounds import are_alternatives
from verify.read.syntax.clauses import SOME, Clause, rows
from verify.read.syntax.layouts import trimmed
from verify.read.syntax.links import Regime
from verify.read.syntax.parser import parse
from verify.read.tex.tokens import Token, Tokens, cut, texts

DEFINITION, HYPOTHESIS = "it is a definition", "it is a hypothesis"
TO_BE_SHOWN = re.compile(r"\b(?:show|prove|whether|check|verify|iff|only if)\b", re.IGNORECASE)
OF_CHANCE = re.compile(
    r"(?i)random|indep|i\.?i\.?d|mean|varia|expect|distrib|uniform|normal|gauss|correl|depend|prior|stopping"
)
SINCE = re.compile(r"(?i)\b(?:since|because)\W*$")
SOUGHT = re.compile(r"\b(?:find\w*|solv\w+|solutions?|roots?|points? (?:where|at which|with))\b", re.IGNORECASE)
RANGING = re.compile(r"\W*(?:for|when|whenever|if)(?: all| each| every| any)?\W*")
LIMITING = re.compile(
    r"(?i)\b(?:for|when|whenever|if|on|where)(?: all| each| every| any)?(?: [\w-]*(?:tive|zero))?\W*$|^\s*[,(]\s*$"
)
LISTING = re.compile(r"\W*(?:(?:and|as well as|resp|respectively)\W*(?:also )?(?:for|if|when)?\W*)?")
WHERE = re.compile(r"\W*(?:where|with|here|and|其中|且|où|avec|wobei)\W*", re.IGNORECASE)


@dataclass
class Noting:
    habits: Habits
    places: dict[int, Place]
    joined: dict[int, Joined]  # by the identity of its first block
    conventions: dict[int, list[Meaning]]  # by the identity of the first formula that they hold for
    memory: Memory = field(default_factory=Memory)
    given: dict[int, str] = field(default_factory=dict)  # why, by the identity of a relation's sign
    _noted: set[int] = field(default_factory=set)
    _phrases: dict[Sentence, list[Phrase]] = field(default_factory=dict)

    def meet(self, place: Place, scope: Scope) -> None:
        """A display also gets what the rest of its sentence says: "where A is symmetric"."""
        self._note(place, scope)
        for block in place.sentence.formulas[place.position + 1 :] if place.formula.display else ():
            later = self.places[id(block)]
            cues = later.cues[len(place.cues) :]
            if "concluded" in cues or "wished" in cues or (block.display and not self._explains(later)):
                break
            if offers.opens_a_clause(later):
                break
            self._note(later, scope, is_ahead=True)

    def regimes(self, place: Place) -> tuple[Regime, ...]:
        return tuple(regimes(place.sentence, [self._tokens(each) for each in place.sentence.formulas]))

    def _explains(self, place: Place) -> bool:
        return WHERE.fullmatch(place.lead) is not None and place.cue == "assumed"

    def _tokens(self, block: Formula) -> Tokens:
        return self.joined[id(block)].tokens if id(block) in self.joined else ()

    def _note(self, place: Place, scope: Scope, *, is_ahead: bool = False) -> None:
        if id(place.formula) in self._noted:
            return
        self._noted.add(id(place.formula))
        tokens, said = self._tokens(place.formula), Statements(self.habits, place)
        self.add(list(self.conventions.get(id(place.formula), ())), scope)
        self._note_freedom(tokens, said)
        if not place.formula.display and (kind := kind_given(place, tokens)):
            called = said.lone(parse(kind[0]), may_be_called=True)
            for name in [called] if called else said.names(kind[0]):
                self.memory.add(Foreign(place=place, subjects=(name.symbol,), is_complex=kind[1]))
        for part in list(made_complex(tokens, self.memory.seen_from(place))):
            if member := said.lone(parse(part), may_be_called=True):
                self.memory.add(Foreign(place=place, subjects=(member.symbol,), is_complex=True))
        for name in said.names(cut(tokens, v.RELATIONS)[0][0]) if is_called_special(place) else ():
            self.memory.add(Special(place=place, subjects=(name.symbol,), reach=said.reach))
        if tokens:
            sentence = [self._tokens(each) for each in place.sentence.formulas]
            self.add(list(meanings(place, sentence, self.memory.seen_from(place))), scope)
        count = self.memory.count
        self._note_facts(tokens, said, scope, is_ahead)
        for fact in self.memory.facts[count:]:
            fact.is_unsure |= isinstance(fact, Assuming | Defining | HasValues) and self._is_unsure(fact, tokens, said)
            if isinstance(fact, Assuming) and " for all " in fact.text:
                index_ranges.note_ends(fact, self._ranges(fact, tokens, place))
        if in_force(self.memory.seen_from(place), NORM):  # "f is L-smooth" is then said of that norm
            for fact in self.memory.facts[-REMEMBERED:]:
                if isinstance(fact, Assuming) and fact.place.section is place.section and MEASURED.search(fact.text):
                    fact.is_unsure = True

    def _note_freedom(self, tokens: Tokens, said: Statements) -> None:
        place, (sides, signs) = said.place, cut(tokens, v.RELATIONS | {":"})
        if place.formula.display or not tokens:
            return
        is_whole_set = texts(signs) == [r"\in"] and texts(sides[1][:1]) == [r"\mathbb{R}"]
        is_general = offers.EVERY.search(place.lead) or (is_whole_set and offers.FOR.search(place.lead))
        is_arbitrary = offers.is_arbitrary(place) and (is_whole_set or not signs)
        is_afresh = (
            offers.starts_afresh(place) or self._is_replaced(tokens, said) or (not signs and offers.renames(place))
        )
        if is_arbitrary or is_afresh or (is_general and (is_whole_set or not signs)):
            for name in said.names(sides[0]):
                if name.index is None:
                    self.memory.add(Freed(place=place, subjects=(name.symbol,), is_arbitrary=is_arbitrary))

    def _is_replaced(self, tokens: Tokens, said: Statements) -> bool:
        """In "replace a by −a" and "swap a and b", the letter goes on with another value."""
        place, own = said.place, texts(trimmed(tokens))
        if offers.SWAPPING.search(place.words_before):
            return True
        beside = place.sentence.formulas[max(place.position - 1, 0) : place.position + 2]
        others = (texts(self._tokens(each)) for each in beside if each is not place.formula and not each.display)
        return (
            len(own) == 1
            and bool(offers.REPLACING.search(place.sentence.text))
            and any(
                own[0] in each and v.RELATIONS.isdisjoint(each) and not offers.is_a_multiple(each) for each in others
            )
        )

    def _is_unsure(self, fact: Assuming | Defining | HasValues, tokens: Tokens, said: Statements) -> bool:
        place = said.place
        if isinstance(fact, HasValues):  # the "or" of "y = 0 or y = 1" is a part of it
            return offers.is_only_likely(place) or (r"\in" in texts(tokens) and offers.is_not_offered(place))
        if not place.formula.display and (offers.is_not_offered(place) or self._is_one_of_two_cases(place)):
            return True
        if isinstance(fact, Defining):
            return offers.is_altered(place)
        if (offers.is_altered(place) and not fact.is_bound) or offers.is_said_in_part(place):
            return True
        if offers.is_only_likely(place) and self._may_be_random(fact):
            return True
        clauses = [each for row in rows(tokens) for each in row.clauses]
        is_conditional = any(each.role == "connective" or each.lead in ("if", "when", "whenever") for each in clauses)
        return is_conditional or (" for all " in fact.text and self._limits_an_index(fact, tokens, place))

    def _may_be_random(self, fact: Assuming) -> bool:
        """The δ of "with probability 1 − δ, for δ > 0" is not."""
        return fact.subjects[0].key.head not in (r"\delta", r"\epsilon", r"\varepsilon", *PARAMETERS)

    def _is_one_of_two_cases(self, place: Place) -> bool:
        """As in "for x ≤ 0 and for x ≥ 0"."""
        formulas = place.sentence.formulas[max(place.position - 1, 0) : place.position + 2]
        return any(
            LISTING.fullmatch((later := self.places[id(second)]).lead)
            and not (first.display or second.display or offers.opens_a_clause(later))
            and are_alternatives(trimmed(self._tokens(first)), trimmed(self._tokens(second)))
            for first, second in pairwise(formulas)
        )

    def _ranges(self, fact: Assuming, tokens: Tokens, place: Place) -> list[str]:
        """Those of its index: in its own formula, in the next one, or after a "for" that comes before it."""
        clauses = [each for row in rows(tokens) for each in row.clauses]
        ranges = [each.tokens for each in clauses if each.role == "condition" or v.DOTS in texts(each.tokens)]
        formulas, gaps = place.sentence.formulas, place.sentence.gaps
        for following in map(self._tokens, formulas[place.position + 1 :][:1]):
            is_beside = place.trail.strip() in (",", "(") and v.DOTS in texts(following)
            ranges += [following] if is_beside or RANGING.fullmatch(place.trail) else []
        if place.position == 1 and RANGING.fullmatch(gaps[0].lower()):
            ranges.append(self._tokens(formulas[0]))
        letters = set(fact.text.rpartition(" for all ")[2].split(", "))
        ranges = [each for each in ranges if v.DOTS not in texts(each) or each[0].text in letters]
        return ["".join(texts(each)) for each in ranges if not letters.isdisjoint(texts(each))]

    def _limits_an_index(self, fact: Assuming, tokens: Tokens, place: Place) -> bool:
        """Whether x_i > 0, which was taken for all i, is said "for some i" or "for i ≥ 2"."""
        letters = fact.text.rpartition(" for all ")[2].split(", ")
        is_some = offers.FOR_SOME.match(place.trail) or any(c.lead == SOME for r in rows(tokens) for c in r.clauses)
        is_picked = offers.SOME_BEFORE.search(place.words_before) and _names_an_index(place, letters)
        return bool(is_some or is_picked) or any(map(index_ranges.PART.search, self._ranges(fact, tokens, place)))

    def _note_facts(self, tokens: Tokens, said: Statements, scope: Scope, is_ahead: bool) -> None:
        place = said.place
        if signature := list(said.signature(tokens)):
            for fact in signature:  # its formula holds on the set that the type before it gives
                self.add([self._in_its_domain(fact) if isinstance(fact, Defining) else fact], scope)
            self.given |= dict.fromkeys(map(id, tokens), DEFINITION)
        clauses = [] if signature else [each for row in rows(tokens) for each in enumerate(row.clauses)]
        for number, clause in clauses:
            if clause.role in ("statement", "condition") and not self._of_chance(clause, tokens, said, scope):
                self._clause(clause, said, scope, is_ahead, is_aside=number > 0 and _explains_a_name(clause))
        self.add(list(said.covariances(tokens)), scope)
        sentence = place.sentence
        if not place.formula.display and OF_CHANCE.search(sentence.text):
            prose = Prose(said, [self._tokens(each) for each in sentence.formulas], _may_assume(place))
            self.add(list(prose.facts()), scope)
        if not place.formula.display and place.cue != "denied":
            self._note_nature(trimmed(tokens), said)
        if not place.formula.display and _may_assume(place):
            values = value_sets(place, [self._tokens(each) for each in sentence.formulas], self.habits)
            self.add([each if place.cue == "assumed" else replace(each, reach=said.reach) for each in values], scope)
            self.add(list(other_functions(place, tokens)), scope)
        if sentence not in self._phrases:
            self._phrases[sentence] = list(phrases(sentence))
        for phrase in self._phrases[sentence]:
            if phrase.subject == place.position and not place.formula.display:
                facts = said.described(phrase, [self._tokens(each) for each in sentence.formulas])
                self.add([each for each in facts if not isinstance(each, Assuming) or _may_assume(place)], scope)
                for name in said.names(tokens) if phrase.sums_to_one and _may_assume(place) else ():
                    self.memory.add(Normalized(place=place, subjects=(name.symbol,), reach=said.reach))

    def _note_nature(self, tokens: Tokens, said: Statements) -> None:
        if (law := hinted_law(said.place)) is not None:
            for each in drawn.subjects(said, tokens):
                self.memory.add(replace(drawn.random(said, each), law=law))
        elif is_called_constant(said.place):
            for name in said.names(tokens):
                self.memory.add(Fixed(place=said.place, subjects=(name.symbol,)))

    def _of_chance(self, clause: Clause, tokens: Tokens, said: Statements, scope: Scope) -> bool:
        """Whether the clause is taken as a law, an independence or a moment, and says nothing else."""
        place, (sides, signs) = said.place, cut(clause.tokens, v.RELATIONS)
        if not signs or not all(sides) or not v.CONNECTIVES.isdisjoint(texts(tokens)):
            return False
        is_offered = not place.formula.display and _may_assume(place) and place.cue in ("assumed", "case")
        if is_offered and (moments := drawn.stated_moment(said, clause.tokens)) is not None:
            self.add(moments, scope)
            self._give(signs, HYPOTHESIS)
            return True
        known, subjects = self.memory.seen_from(place), said.mentions(parse(sides[0]))
        is_declared = any(scope.entry(*each) for each in subjects) or _is_a_defined_member(said.names(sides[0]), scope)
        is_derived = any(not known.is_far(each) for symbol in subjects for each in known.definitions(symbol)[:1])
        is_derived = is_derived or _is_an_inferred_member(said.names(sides[0]), known)
        is_open = _is_assumed(place) or not (is_declared or is_derived)
        is_assumed = _may_assume(place) and (is_open or clause.role == "condition")
        before = tokens[: next((n for n, each in enumerate(tokens) if each is clause.tokens[0]), 0)]
        facts = list(drawn.stated_laws(said, clause.tokens, before, is_assumed=is_assumed))
        self.add(facts, scope)
        if is_assumed and facts and not is_declared and (place.cue != "concluded" or signs[0].text == "="):
            self._give(signs[:1], HYPOTHESIS if signs[0].text != "=" else DEFINITION)
        return bool(facts) and signs[0].text not in ("=", v.DEFINED)

    def _clause(self, clause: Clause, said: Statements, scope: Scope, is_ahead: bool, *, is_aside: bool) -> None:
        place, (sides, signs) = said.place, cut(clause.tokens, v.RELATIONS)
        is_inline = not place.formula.display
        may_assume = _may_assume(place) and clause.role == "statement"
        if _may_assume(place) and (may_assume or is_aside) and (start := stated_start(clause.tokens, said)):
            self.memory.add(start)
        if may_assume and (optimum := self._stated_optimum(clause, said, scope)):
            self.add(optimum, scope)
            self._give(signs, DEFINITION)
        elif facts := list(said.membership(clause.tokens, is_assumed=may_assume)):
            is_declared = any(scope.entry(*symbol) for fact in facts for symbol in fact.subjects)
            if not is_declared:
                self._give(signs, HYPOTHESIS)
            if not is_declared or is_inline or _is_assumed(place):  # else it is a claim about a declared symbol
                self.add(facts, scope)
        elif may_assume and (smooth := self._stated_class(clause, said)):
            self.memory.add(smooth)
            self._give(signs, HYPOTHESIS)
        elif (is_inline or is_ahead or is_aside) and (definition := self._definition(said, sides, signs, scope)):
            self.memory.add(self.piecewise(definition))
            self._give(signs[:1], DEFINITION)
        elif may_assume and (is_inline or _is_assumed(place)) and (fact := said.relation(clause.tokens)):
            is_solved = not fact.is_bound and _is_being_solved(place, self._tokens(place.formula))
            self.memory.add(replace(fact, reach="sentence") if is_solved else fact)
            self._give(signs, HYPOTHESIS)
        elif may_assume and SINCE.search(place.lead) and (fact := said.relation(clause.tokens)) and fact.is_bound:
            self.memory.add(replace(fact, is_unsure=True))  # it is still checked, and may be meant for every index

    def _stated_optimum(self, clause: Clause, said: Statements, scope: Scope) -> list[Fact]:
        facts = stated_optimum(clause.tokens, said, self.memory.seen_from(said.place))
        symbols = said.mentions(parse(clause.tokens)) if facts else ()
        return [] if said.place.cue == "concluded" or any(scope.entry(*each) for each in symbols) else facts

    def _stated_class(self, clause: Clause, said: Statements) -> Assuming | None:
        place = said.place
        if place.cue in ("concluded", "wished") or (place.formula.display and not _is_assumed(place)):
            return None
        sentence = map(self._tokens, place.sentence.formulas)
        return stated_class(clause.tokens, said, self.memory.seen_from(place), sentence)

    def _definition(self, said: Statements, sides: list[Tokens], signs: list[Token], scope: Scope) -> Defining | None:
        if not signs or signs[0].text not in ("=", v.DEFINED) or said.place.cue == "denied":
            return None
        found = said.definition(sides[0], sides[1])
        if found is None or not self.may_define(found, said.place, scope):
            return None
        found = later_side(found, said, sides, signs)
        return replace(found, reach="part") if signs[0].text == v.DEFINED and not said.place.is_stated else found

    def piecewise(self, definition: Defining) -> Defining:
        """ "g(x) = x for x > 0 and g(x) = 0 for x ≤ 0" gives g two pieces, of which neither is all of it."""
        place, known = definition.place, self.memory.seen_from(definition.place)
        definition = self._in_its_domain(definition) if definition.parameters else definition
        if not RANGING.fullmatch(place.trail):
            return definition
        for other in known.definitions(definition.subjects[0])[:1]:
            is_near = place.sentence.number - other.place.sentence.number <= 1
            is_same = other.text.partition("=")[0] == definition.text.partition("=")[0]
            if is_near and is_same and other.text != definition.text and RANGING.fullmatch(other.place.trail):
                other.is_partial = True
                return replace(definition, is_partial=True)
        return definition

    def _in_its_domain(self, definition: Defining) -> Defining:
        place, domain = definition.place, self._domain(definition)
        if domain and offers.has_another_case(place):
            return replace(definition, domain=domain, outside="other values")
        if domain:
            is_named = all(map(is_in_a_named_set, domain))
            return replace(definition, domain=domain, outside="no values" if is_named else "unsaid")
        known = self.memory.seen_from(place)
        typed = known.typed(definition.subjects[0])
        stated = by_its_signature(typed.inputs, definition) if typed and not known.is_far(typed) else ()
        return replace(definition, domain=stated, outside="no values")

    def _domain(self, definition: Defining) -> tuple[Tokens, ...]:
        """The bounds on its parameters that stand beside it, or after a "for" or "if" in its sentence."""
        place = definition.place
        clauses = [each for row in rows(self._tokens(place.formula)) for each in row.clauses]
        found = [each.tokens for each in clauses if each.role in ("condition", "statement")]
        for position, block in enumerate(place.sentence.formulas):
            lead = place.sentence.gaps[position]
            if position <= place.position + 1 and not block.display and LIMITING.search(lead):
                found.append(as_a_bound(trimmed(self._tokens(block)), lead, definition))
        return tuple(each for each in found if limits(each, definition))

    def may_define(self, definition: Defining, place: Place, scope: Scope) -> bool:
        is_a_mean = drawn.is_a_mean(self.memory.seen_from(place), definition.written)
        return not (is_a_mean or scope.entry(*definition.subjects[0]) or self.is_circular(definition, place))

    def is_circular(self, definition: Defining, place: Place) -> bool:
        """Whether its right side is defined through its left, other than by a recurrence."""
        known, (subject,) = self.memory.seen_from(place), definition.subjects
        reached, waiting = set(definition.mentions), list(definition.mentions - {subject})
        is_sequence = definition.written.index is not None and len(definition.written.index.index.tokens) > 1
        while waiting and len(reached) < 100 and not is_sequence and subject not in definition.mentions:
            for other in known.definitions(waiting.pop())[:1]:
                if other.subjects[0] in other.mentions:
                    continue
                if subject in other.mentions:
                    return not _steps_back(other, subject) and not _steps_back(definition, other.subjects[0])
                waiting += other.mentions - reached
                reached |= other.mentions
        return False

    def add(self, facts: list[Fact], scope: Scope) -> None:
        for fact in facts:
            if not (isinstance(fact, Defining) and scope.entry(*fact.subjects[0])):
                self.memory.add(fact)

    def _give(self, signs: list[Token], why: str) -> None:
        self.given |= dict.fromkeys(map(id, signs), why)


def _is_a_defined_member(names: list[Written], scope: Scope) -> bool:
    """As x_2 is after `define x_{t+1} = …`. The first member of a recurrence is left free."""
    for name in (each.name for each in names):
        for script in name.scripts:
            number, entry = "".join(texts(script.index.tokens)), scope.entry(name.family_key(script), name.array_font)
            if number.isdecimal() and entry and entry.role == "define" and (int(number) > 1 or not entry.is_sequence()):
                return True
    return False


def _is_an_inferred_member(names: list[Written], known: Known) -> bool:
    """The same, where the text has the definition. A recurrence starts at x_1 unless the text speaks of x_0."""
    for name in (each.name for each in names):
        for script in name.scripts:
            number, family = "".join(texts(script.index.tokens)), Symbol(name.family_key(script), name.array_font)
            for rule in known.definitions(family)[:1] if number.isdecimal() else ():
                zeroth = Symbol(name.at(script, [script.mark.saying("0")]).key, name.array_font)
                first = 0 if known.memory.about.get(zeroth) else 1
                if not known.is_far(rule) and (int(number) > first or family not in rule.mentions):
                    return True
    return False


def _steps_back(definition: Defining, symbol: Symbol) -> bool:
    """Whether it has the symbol only at the index before its own, as z^l = W a^{l-1} has a."""
    uses = [each for each in Habits().occurrences(definition.body) if each.symbol == symbol]
    before = [*definition.written.index_letters, "-", "1"]
    return bool(uses) and all(each.index and texts(each.index.index.tokens) == before for each in uses)


def later_side(first: Defining, said: Statements, sides: list[Tokens], signs: list[Token]) -> Defining:
    """In p = P(A) = 1/2, the side that can be computed is the useful one."""
    for side, sign in zip(sides[1:], signs, strict=True):
        if sign.text not in ("=", v.DEFINED):
            break
        if not is_opaque(side) and (found := said.definition(sides[0], side)):
            return replace(found, line=side[0].line)
    return first


def _names_an_index(place: Place, letters: list[str]) -> bool:
    """Whether "some" speaks of the index, and not of the family as in "for some a_i > 0"."""
    if re.search(r"(?i)\b(?:one|but some|and some) ?$|^Some ?$", place.lead):
        return True
    before = place.sentence.formulas[: place.position][-1:]
    return any(texts(each.tokens[:1]) in ([letter] for letter in letters) for each in before)


def _explains_a_name(clause: Clause) -> bool:
    """Of what stands beside a formula."""
    return clause.lead in ("where", "with") or v.DEFINED in texts(clause.tokens)


def _is_being_solved(place: Place, formula: Tokens) -> bool:
    """An equation that leads to another, or picks out the points that are sought, says nothing of a later x."""
    has_arrow = not v.CONNECTIVES.isdisjoint(texts(formula))
    return not place.is_stated and (has_arrow or SOUGHT.search(place.words_before) is not None)


def _may_assume(place: Place) -> bool:
    """What is to be shown, or is denied, is no hypothesis."""
    if place.is_stated:
        return not place.is_conclusion
    return place.cue == "assumed" or (place.cue != "denied" and not TO_BE_SHOWN.search(place.lead))


def _is_assumed(place: Place) -> bool:
    """Whether a display is a hypothesis and no step."""
    if place.is_stated:
        return not place.is_conclusion
    return place.cue == "assumed" and re.search(r"(?i)\b(?:assum|suppos)\w*(?:\W+\w+){0,3}\W*$", place.lead) is not None
