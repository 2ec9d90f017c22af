"""What a document says of chance: what is random, with which law or moments, and what is independent."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from verify.kernel.theory.probability.laws import LAWS
from verify.read import vocabulary as v
from verify.read.context.chance import stacked
from verify.read.elaborate.expectations import spelled_role
from verify.read.elaborate.laws import arguments_label, spelled_law
from verify.read.infer.facts import Assuming, Fact, Known, Typed
from verify.read.infer.laws_meant import as_meant
from verify.read.infer.sentences import SLOT
from verify.read.infer.statements import Statements
from verify.read.infer.symbols import Symbol, Written, name_source, source
from verify.read.syntax import tree as t
from verify.read.syntax.names import Key, names_in
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import standardized
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import Tokens, cut, split, texts, tokenize

IID = r"\bi\.?\s?i\.?\s?d\b\.?|independent(?:ly)?,? (?:and )?identically[ -]distributed"
EACH = re.compile(rf"\b(?:all|every|each|any)\b|{IID}", re.IGNORECASE)
ROUGHLY = re.compile(r"(?i)approx|asymptot|\broughly|\blarge\b|\\dot\b|\{(?:a|\.|\\cdot)\}\s*\{?\\sim")
ALTERED = re.compile(
    r"[\s,]*(?:(?:but |is |be )?(?:truncated|restricted|clipped|censored|condition(?:ed|al))|with probability"
    r"|given(?! by| as| in| that)|once\b|(?:component|entry|element|coordinate)-?wise)"
)
GIVEN = re.compile(r"(?i)\b(?:given|(?P<surely>condition\w* on)|for (?:each |any |a )?(?:fixed|given))(?: the \w+)? $")
IN_A_SETTING = re.compile(
    r"(?i)(?:^\W*|[,;:] |\b(?:that|but|and) )(?:within (?:each|an?|every|one)|given (?:the|its"
    r"|their) (?!\w* ?(?:param|model|assum))"
    r"|once we (?:know|observe|condition)|(?:after )?(?:controlling|adjusting) for|in the limit|a posteriori)"
    rf"[^,{SLOT}]{{0,30}}(?:(?<=know |erve | for ){SLOT})?,|\b(?:pretend\w*|as (?:if|though)|asymptotically)\b"
)
OF_IT = re.compile(r"(?i)\b(?:suppose|assume|let|if)(?: that)? the \w+ of $")  # the log of X ∼ law
SIGNS_AS_VALUES = re.compile(r"\\pm\s*1|\{\s*-1\s*,\s*\+?1\s*\\\}")
ANY_LAW = re.compile(r"(?:\\math[a-z]+\{)?[pqPQDF]\b|\\pi|\\mu|\\nu|\\rho")
DENSITIES = ("p", "q", "P", "Q")


@dataclass(eq=False, kw_only=True)
class Random(Fact):
    sample: Literal["", "independent", "i.i.d."] = ""  # of the members of a family
    is_new: bool = False  # what was said of the symbol before no longer holds
    has_unread_law: bool = False
    law: str = ""  # the name of one that words give it


@dataclass(eq=False, kw_only=True)
class Dependent(Fact):
    """Its independence, if that was said before, no longer holds."""


@dataclass(eq=False, kw_only=True)
class OfChance(Assuming):
    """A law, a moment or an independence. It bears only on formulas about chance."""

    is_law: bool = False
    given: frozenset[Symbol] = frozenset()  # of a conditional law


@dataclass(eq=False, kw_only=True)
class LawName(Fact):
    """P, or q(z | x), stands for a named law."""

    name: str
    arguments: str
    law: t.Tree
    drawn: Symbol | None = None


@dataclass(frozen=True)
class Subject:
    """One value, or a family with the members that are written as names of their own."""

    written: Written
    members: tuple[Symbol, ...] = ()
    last: str = ""

    @property
    def text(self) -> str:
        return name_source(self.written.name)

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        return (self.written.symbol, *self.members)


def said_random(known: Known, symbol: Symbol) -> list[Random]:
    """Latest first, back to where the symbol was last introduced."""
    facts = [each for each in known.current(symbol) if isinstance(each, Random) and not known.is_far(each)]
    start = next((each.place.sentence.number for each in facts if each.is_new), 0)
    denied = next((each.number for each in known.current(symbol) if isinstance(each, Dependent)), -1)
    ended = [
        each for each in facts if each.sample and (each.number < denied or known.may_have_ended(each, "independent"))
    ]
    facts = [replace(each, sample="") if each in ended else each for each in facts]
    return [each for each in facts if each.place.sentence.number >= start - (not each.is_new)]


def still_holds(known: Known, fact: OfChance) -> bool:
    """A new law or a new "let X be random" ends it. Of two laws in one sentence, neither holds."""
    for symbol in fact.subjects:
        for other in (each for each in known.current(symbol) if each is not fact):
            gap = other.place.sentence.number - fact.place.sentence.number
            is_rival = isinstance(other, OfChance) and other.is_law and fact.is_law and other.given == fact.given
            if is_rival and (gap > 0 or (gap == 0 and getattr(other, "text", "") != fact.text)):
                return False
            if isinstance(other, Random) and other.is_new and gap > (not fact.is_law):
                return False
            if gap > 0 and (_has_another_law(other, fact) or _is_another_value(other, fact)):
                return False
            if isinstance(other, Dependent) and gap > 0 and _is_joint(fact):
                return False
    return True


def _has_another_law(other: Fact, fact: OfChance) -> bool:
    if not (isinstance(other, Random) and other.law and fact.is_law and not fact.given):
        return False
    known = spelled_law(parse(cut(fact.trees[0].tokens, {r"\sim"})[0][-1]))
    return known is not None and known[0] != other.law


def _is_another_value(other: Fact, fact: OfChance) -> bool:
    """As "with mean μ" is after "with mean 0"."""
    if not isinstance(other, OfChance) or other.subjects != fact.subjects:
        return False
    first, second = (
        re.sub(r"\\(?:math\w+|operatorname)|[\[\](){} ]", "", e.text).partition("=") for e in (other, fact)
    )
    return bool(first[1]) and first[:2] == second[:2] and first[2] != second[2]


def _is_joint(fact: OfChance) -> bool:
    return fact.text.endswith("independent") or r"\mathrm{Cov}" in fact.text


def is_a_mean(known: Known, written: Written) -> bool:
    """E(θ) = … gives a mean if θ is random, and otherwise defines an energy."""
    if written.letter not in ("E", "V") or written.bracket is None:
        return False
    return any(said_random(known, Symbol(each.key, each.array_font)) for each in names_in(written.bracket.inside))


def law_named(known: Known, written: Written) -> LawName | None:
    """The one with these very arguments, or else one for any."""
    facts = [each for each in known.current(written.symbol) if isinstance(each, LawName) and not known.is_far(each)]
    label = arguments_label(written.bracket)
    is_plain = not (written.bracket and isinstance(written.bracket.inside, t.Listed))
    fitting = (each for each in facts if each.arguments == label or (is_plain and not each.arguments))
    return next(fitting, facts[0] if len(facts) == 1 and not label else None)


def subjects(said: Statements, tokens: Tokens) -> list[Subject]:
    """Of `X, Y`, `X_i` or `X_1, …, X_n`."""
    parts = split(tokens, ",")
    if v.DOTS not in texts(tokens):
        return [Subject(each) for each in said.names(tokens)]
    first = said.lone(parse(parts[0])) if parts[0] else None
    script = next((each for each in first.name.scripts if texts(each.index.tokens) == ["1"]), None) if first else None
    if first is None or script is None or {part[0].text for part in parts if part} != {first.letter, v.DOTS}:
        return []
    last = said.lone(parse(parts[-1])) if parts[-1] else None
    end = source(last.name.scripts[-1].index.tokens) if last and last.name.scripts else ""
    if end.isdigit():
        return []
    general, second = (tree_of(name_source(first.name.at(script, [script.mark.saying(each)]))) for each in "i2")
    family, *members = (each for each in (said.lone(general), first, said.lone(second), last) if each)
    return [Subject(family, tuple(each.symbol for each in members if each.symbol != family.symbol), end)]


def tree_of(text: str) -> t.Tree:
    return parse(standardized(tokenize(text)))


def hypothesis(said: Statements, about: Sequence[Subject], statement: str) -> OfChance:
    """Of the member at i or j, it is said of each. Of that at a time t, only if the words say so."""
    tree = tree_of(statement)
    letters = sorted({letter for each in about for letter in each.written.index_letters})
    is_general = {*letters} <= {*"ij"} or r"\sim" in statement or EACH.search(said.place.sentence.text)
    return OfChance(
        place=said.place,
        subjects=tuple(symbol for each in about for symbol in each.symbols),
        reach=said.reach,
        text=f"assume {statement}" + f" for all {', '.join(letters)}" * bool(letters and is_general),
        trees=(tree,),
        mentions=said.mentions(tree),
        is_law=r"\sim" in statement,
        last=about[0].last,
        is_from_one=bool(about[0].last),
    )


def random(said: Statements, subject: Subject, *, is_new: bool = False) -> Random:
    return Random(place=said.place, subjects=subject.symbols, reach=said.reach, is_new=is_new, last=subject.last)


def independence(said: Statements, about: Sequence[Subject], *, identical: bool = False) -> Iterator[Fact]:
    """Of several names, or of the members of one family."""
    for each in about:
        is_sample = each.written.index is not None and (len(about) == 1 or bool(each.members))
        yield replace(random(said, each), sample=("i.i.d." if identical else "independent") if is_sample else "")
    if len(about) > 1:
        yield between(said, about)


def between(said: Statements, about: Sequence[Subject]) -> OfChance:
    names = ", ".join(each.text for each in about)
    averaged = tuple(tree_of(rf"\mathbb{{E}}[{each.text}]") for each in about)  # which makes each of them random
    return replace(hypothesis(said, about, names), text=f"assume {names} are independent", trees=averaged)


def with_law(said: Statements, about: Sequence[Subject], law: Tokens, *, is_assumed: bool) -> Iterator[Fact]:
    known = spelled_law(parse(law))
    is_assumed = is_assumed and not _is_altered(said) and not (known and _has_other_values(said, known[0]))
    is_named = known is not None or bool(said.lone(parse(law), may_be_called=True) and ANY_LAW.match(source(law)))
    for each in about:
        yield replace(random(said, each, is_new=is_assumed), has_unread_law=not (is_assumed and is_named))
        if known is not None and is_assumed:
            yield hypothesis(said, [each], rf"{each.text} \sim {as_meant(said.place, law, *known)}")
    if is_assumed and re.search(IID, said.place.formula.source, re.IGNORECASE):
        yield from independence(said, about, identical=True)


def in_doubt(facts: Iterable[Fact]) -> list[Fact]:
    """They are in no proof. The symbols are still random, and a law among them counts as one that is not read."""
    found = list(facts)
    has_law = any(isinstance(each, OfChance) and each.is_law for each in found)
    for each in found:
        each.is_unsure = True
        if isinstance(each, Random):
            each.has_unread_law |= has_law
    return found


def _is_altered(said: Statements) -> bool:
    """Whether the words around X ∼ law or X ⊥ Y make it approximate, conditional, or one part of a mixture."""
    place = said.place
    is_written = re.search(r"\\(?:sim|perp)|[∼⊥]", place.formula.source) is not None
    is_rough = ROUGHLY.search(place.sentence.text + place.formula.source) is not None
    following = place.sentence.formulas[place.position + 1 :][:1] if place.trail.strip(" ,") == "as" else []
    opening = place.sentence.formulas[:1] if place.position and place.sentence.gaps[0].strip() == "As" else []
    is_a_limit = any(r"\to" in texts(standardized(each.tokens)) for each in (*opening, *following))
    is_rough |= is_in_a_setting(said)
    return is_rough or (is_written and bool(ALTERED.match(place.trail) or is_a_limit or OF_IT.search(place.lead)))


def is_in_a_setting(said: Statements) -> bool:
    """As in "within each class, X and Y are independent"."""
    return IN_A_SETTING.search(said.place.words_before + SLOT + said.place.trail[:1]) is not None


def conditions_before(said: Statements) -> Tokens:
    """The Y of "Given Y, X ∼ law". After a plain "given", a small letter is a parameter."""
    sentence, position = said.place.sentence, said.place.position
    for number in range(max(position - 2, 0), position):
        found, tokens = GIVEN.search(sentence.gaps[number]), standardized(sentence.formulas[number].tokens)
        sides, signs = cut(tokens[:-1] if texts(tokens[-1:]) == [","] else tokens, v.RELATIONS)
        names = said.names(sides[0]) if found and texts(signs) in ([], ["="]) else []
        is_own_clause = not re.search(r"(?i)\b(?:and|where|with|be)\b", sentence.gaps[number + 1])
        if found and names and is_own_clause and (found["surely"] or all(each.letter in "XYZ" for each in names)):
            return tokens[:-1] if tokens[-1].text == "," else tokens
    return ()


def _has_other_values(said: Statements, name: str) -> bool:
    return name == "Bernoulli" and any(SIGNS_AS_VALUES.search(each.source) for each in said.place.sentence.formulas)


def stated_laws(said: Statements, clause: Tokens, before: Tokens, *, is_assumed: bool) -> Iterator[Fact]:
    """X ∼ law, P: X ∼ law, P = law and X ⊥ Y. `before` is the rest of the formula up to the clause."""
    sides, signs = cut(clause, v.RELATIONS)
    if not signs or not all(sides):
        return
    if texts(signs) == [r"\perp"] and is_assumed:
        both = [each for side in sides for each in subjects(said, side)]
        if len(both) == 2 and all(each.written.is_capital for each in both):
            is_an_angle = re.search(r"(?i)orthogonal|perpendicular|uncorrelated", said.place.sentence.text)
            is_unsure = is_an_angle or _is_altered(said) or conditions_before(said)
            yield replace(between(said, both), is_unsure=bool(is_unsure))
    elif texts(signs) == [r"\sim"]:
        yield from _drawn(said, sides[0], sides[1], before, is_assumed)
    elif signs[0].text in ("=", v.DEFINED) and is_assumed and spelled_law(parse(sides[1])):
        yield from _law_name(said, sides[0], parse(sides[1]))


def _drawn(said: Statements, left: Tokens, law: Tokens, before: Tokens, is_assumed: bool) -> Iterator[Fact]:
    about, is_named = subjects(said, left), spelled_law(parse(law)) is not None
    is_assumed = is_assumed and not _is_altered(said)
    lead = [token for token in before if token.text not in (v.GAP, "&")]
    label = said.names(lead[-2:-1]) if texts(lead[-1:]) == [":"] and texts(lead[-3:-2]) in ([], [v.ROW], [","]) else []
    if label and len(about) == 1 and is_named:
        yield random(said, about[0], is_new=True)
        for name in dict.fromkeys([label[0].letter, label[0].letter.lower()]) if is_assumed else ():
            yield LawName(
                place=said.place,
                subjects=(Symbol(Key(name)),),
                name=name,
                arguments="",
                law=parse(law),
                drawn=about[0].written.symbol,
            )
    elif len(sides := split(left, "|")) == 2 or (sides := [left, conditions_before(said)])[1]:
        given = frozenset(each.symbol for each in said.names(sides[1]))
        for fact in with_law(said, subjects(said, sides[0]), law, is_assumed=is_assumed and bool(given)):
            if isinstance(fact, OfChance):
                yield replace(fact, given=given)
            elif isinstance(fact, Random):  # members that are independent given something need not be so
                yield replace(fact, is_new=False, sample="")
    elif about and (is_named or _looks_like_a_law(parse(law))):
        yield from with_law(said, about, law, is_assumed=is_assumed)
    elif is_named and is_assumed and (entries := _entries(said, parse(left))):
        about = [Subject(each) for each in entries]
        yield from (random(said, each, is_new=True) for each in about)
        names = ", ".join(each.text for each in about)
        fact = hypothesis(said, about, rf"({names}) \sim {source(law)}")
        yield replace(fact, text=rf"let ({names}) \sim {source(law)}")
        yield from (Typed(place=said.place, subjects=each.symbols, form="scalar") for each in about)


def _looks_like_a_law(tree: t.Tree) -> bool:
    """Not the n² of T ∼ n², nor the B of similar matrices."""
    first = tree.start
    is_word = bool(first.words) or first.text.startswith((r"\math", r"\chi")) or first.text == "t"
    return (
        is_word or first.text in (*DENSITIES, "F", "G", r"\pi", r"\Pi", r"\nu") or tree.tokens[-1].text == ")"
    ) and "O" not in first.text


def _entries(said: Statements, tree: t.Tree) -> list[Written]:
    cells = stacked(tree)
    names = [name for cell in cells if (name := said.lone(cell)) and name.index is None]
    return names if len(names) == len(cells) > 1 else []


def _law_name(said: Statements, left: Tokens, law: t.Tree) -> Iterator[LawName]:
    written, known = said.lone(parse(left), may_be_called=True), spelled_law(law)
    if written is None or known is None or written.letter not in DENSITIES or law.start.text in (r"\Gamma", r"\exp"):
        return
    parts = t.items(known[1], ("|", ";"))
    if len(t.items(parts[-1])) != len(LAWS[known[0]].parameters):
        return
    if parts[1:]:  # the density at a value, which has to be its first argument
        arguments = t.items(written.bracket.inside, ("|", ";")) if written.bracket else []
        if len(parts) > 2 or not arguments or texts(arguments[0].tokens) != texts(parts[0].tokens):
            return
        law = tree_of(rf"\mathrm{{{known[0]}}}({source(parts[1].tokens)})")
    label = arguments_label(written.bracket)
    yield LawName(
        place=said.place, subjects=(written.symbol,), reach=said.reach, name=source(left), arguments=label, law=law
    )


def stated_moment(said: Statements, clause: Tokens) -> list[Fact] | None:
    """E[X_i] = μ holds of each member. That a moment is finite needs no line, since all are taken to exist."""
    sides, signs = cut(clause, v.RELATIONS)
    row = Spine(spine(parse(sides[0])))
    role, count = spelled_role(row)
    if not signs or role not in ("mean", "variance", "covariance") or not isinstance(group := row.item(count), t.Group):
        return None
    if texts(sides[-1]) == [r"\infty"] and signs[-1].text == "<":
        clause, signs = clause[: len(clause) - 2], signs[:-1]
        if not signs:
            return []
    about = [Subject(each) for each in said.habits.occurrences(group.inside)]
    is_one_family = len(about) == 1 and len(signs) == 1
    return [hypothesis(said, about, source(clause))] if is_one_family else None
