"""Which letters of a link are densities, and what their arguments and definitions say of its symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from verify.read.elaborate.bound_variables import TRAJECTORY
from verify.read.elaborate.unknown_densities import at_its_variable, matched, parameters_in, patterns, whole
from verify.read.infer.facts import Defining, Fact, Known, Reach
from verify.read.infer.sentences import Place
from verify.read.infer.symbols import COUNTERS, Calls, Habits, Symbol, Written, source
from verify.read.infer.value_sets import HasValues, stated_values
from verify.read.shapes.constraints import Local
from verify.read.syntax import tree as t
from verify.read.syntax.densities import (
    INDEX_LETTERS,
    Variable,
    WrittenDensity,
    densities_in,
    is_literal,
    written_density,
)
from verify.read.syntax.names import Key, Name, is_label, names_in
from verify.read.syntax.parser import parse
from verify.read.syntax.spelling import standardized
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import Tokens, spell, texts, tokenize
from verify.terms import SCALAR

if TYPE_CHECKING:
    from verify.read.infer.usage import Usage

AVERAGED = re.compile(r"\\mathbb\{E\}|\\rangle_\{?[pq]|E[\[_]|\\int|KL|\\sum_\{[xyz]")
LIKELIHOOD = re.compile(r"\\log|\\prod|\\int|\\sum|\\propto")
OF_CHANCE = re.compile(r"\\mathbb\{E\}|E[\[_]|KL|\\log|\\sim|[pqPQ][^(]{0,12}\([^()]*\|")
OTHER_KIND = r"(?:un-?normali[sz]ed|improper|sub-?probability|arbitrary function|polynomial|quadratic)"
OTHER_BEFORE = re.compile(rf"\b{OTHER_KIND}(?: density| distribution| posterior| prior| function)?\s*$")
OTHER_AFTER = re.compile(rf"\s*(?:is|be|denotes?) (?:(?:an?|the|any) )?{OTHER_KIND}")
NAMED_BEFORE = re.compile(r"(?i)\bthe (?P<noun>(?:\w+ )?\w+) $")
NAMED_AFTER = re.compile(r" (?:is|be|denotes?) the (?P<noun>\w+(?: \w+)?)")
# What a text that has densities calls them, or a part of a formula.
OF_A_DENSITY = re.compile(
    r"(?i)probab|densit|distribut|prior|posterior|likelihood|marginal|conditional|joint|evidence|law|p[dm]f|mass|measure"
    r"|gauss|normal|uniform|mixture|model|policy|proposal|target|[ed][ne]coder|approxim|variation|kernel|weight|data"
    r"|true|optim|best|same|function|term|factor|ator\b|integrand|quantit|express|value|solution|form|number|dimension"
    r"|random|sampl|entrop|diverg|expect|bayes|estimat|famil|choice|first|second|last|other|new|old|one\b"
)


@dataclass(eq=False, kw_only=True)
class NoDensity(Fact):
    """The text calls it something that need not add up to 1."""

    is_sure: bool = True  # else it only has a name that is not one of chance, as "the pressure" is


def other_functions(place: Place, tokens: Tokens) -> Iterator[NoDensity]:
    is_named = OTHER_BEFORE.search(place.lead) or OTHER_AFTER.match(place.sentence.gaps[place.position + 1])
    if (is_named or _is_another_quantity(place, tokens)) and tokens and tokens[0].text in ("p", "q", "P", "Q"):
        yield NoDensity(place=place, subjects=(Symbol(Key(tokens[0].text)),), is_sure=bool(is_named))


def _is_another_quantity(place: Place, tokens: Tokens) -> bool:
    """As "the pressure p(x)" is, in a sentence with no word of chance."""
    spelled = "".join(texts(tokens))
    is_plain = re.fullmatch(r"[pqPQ](?:\([^|;()]*\))?[,.]?", spelled) and not place.formula.display
    is_named = NAMED_BEFORE.search(place.lead) or NAMED_AFTER.match(place.trail)
    return bool(is_plain and is_named and not OF_A_DENSITY.search(place.sentence.text))


def is_no_density(head: str, known: Known, spelled: str) -> bool:
    """`spelled` is the link, which may show that it is about chance."""
    said = (each for each in known.current(Symbol(Key(head))) if isinstance(each, NoDensity))
    return any(not known.is_far(each) and (each.is_sure or not OF_CHANCE.search(spelled)) for each in said)


def heads_in(tree: t.Tree, habits: Habits) -> set[str]:
    """The letters that are densities here. Q(s, a) and Q(θ | θ') are values, and f(x | w) may be a network."""
    found, spelled = densities_in(tree), "".join(texts(tree.tokens))
    heads = {each.head for each in found if each.is_marked}
    heads |= {*"pqPQ"} if heads or AVERAGED.search(spelled) else habits.densities
    if re.search(r"(?:\\sim|_\{)\\pi", spelled):
        heads.add(r"\pi")
    if any(each.head == "Q" and (each.of[1:] or each.of[0].letter == r"\theta") for each in found):
        heads.discard("Q")
    is_named = any(each.head == "f" and each.of[0].is_set for each in found)
    return heads if is_named or LIKELIHOOD.search(spelled) or len({each.head for each in found}) > 1 else heads - {"f"}


def _stand_in(density: WrittenDensity, pattern: str) -> Written:
    """The symbol under which the facts about one pattern of arguments are kept."""
    return Written(Name([density.start.saying(pattern)]), None, (), None)


def definition(left: Tokens, right: Tokens, habits: Habits, place: Place, reach: Reach) -> Defining | bool:
    """`p(x | z) = …` defines that density, unless it says how the values of p hang together. False if p is none."""
    density = whole(parse(left))
    if density is None or not (density.is_marked or density.head in habits.densities):
        return False
    body = parse(right)
    if density.head not in heads_in(parse([*left, left[0].saying("="), *right]), habits):
        return False
    is_of_a_law = not density.given and any(each.is_set and each.letter.isupper() for each in density.of)
    if is_of_a_law or any(each.head == density.head for each in densities_in(body)):
        return True
    own = {each.symbol for variable in density.variables for each in habits.occurrences(variable.value)}
    mentions = frozenset(each.symbol for each in habits.occurrences(body))
    written = _stand_in(density, density.pattern())
    return Defining(
        place=place,
        subjects=(written.symbol,),
        reach=reach if mentions or place.is_stated else "sentence",
        line=left[0].line,
        text=f"define {source(left)} = {source(right)}",
        written=Written(written.name, None, (), t.Group(parse(left), tokens=left)),
        parameters=(),
        body=body,
        mentions=mentions - own,
        is_value=not mentions,
    )


@dataclass
class AnyDensities:
    """Those of one link that are declared with no list of variables."""

    known: Known | None = None
    calls: Calls = field(default_factory=Calls)
    heads: dict[str, None] = field(default_factory=dict)
    ranges: dict[Symbol, HasValues] = field(default_factory=dict)
    stand_ins: set[Symbol] = field(default_factory=set)

    def is_ordinary(self, density: WrittenDensity, habits: Habits) -> bool:
        """Whether a p(x) is a factor, or a function that the document has defined as such."""
        symbol = habits.take(Spine([t.Letter(tokens=[density.start]), *density.scripts])).symbol
        is_defined = self.known is not None and bool(self.known.definitions(symbol))
        return not density.is_marked and (is_defined or (bool(density.of) and symbol in self.calls.bare))

    def rule_for(self, density: WrittenDensity, habits: Habits) -> Defining | None:
        stated = self.range_of(density.of[0], habits)
        for use, pattern in patterns(density, stated is not None and stated.values.replace(" ", "") == r"\{0,1\}"):
            for each in self.known.definitions(Symbol(Key(pattern)))[:1] if self.known else ():
                if matched(_defined(each), use) is not None:
                    return each
        return None

    def range_of(self, variable: Variable, habits: Habits) -> HasValues | None:
        """The finite set that the document gives for its values."""
        written = habits.take(Spine([t.Letter(tokens=variable.name.head), *variable.name.scripts]))
        symbols = [written.symbol, Symbol(Name(variable.name.head).key)]
        is_plain = not variable.extent and not variable.labels
        return stated_values(self.known, symbols) if self.known and is_plain else None

    def take(self, usage: Usage, density: WrittenDensity, local: Local) -> None:
        self.heads[density.head] = None
        for variable in density.variables:
            self.variable(usage, variable, local)
        for each in (*density.parameters, *(each for script in density.scripts for each in _parameters(script))):
            usage.of(each, local)
        if density.of:
            self._note_definition(usage, density, local)

    def variable(self, usage: Usage, variable: Variable, local: Local) -> None:
        if not variable.extent:
            shape = usage.of(variable.value, local)
            usage.numbers += [shape] if variable.value.start.text.isupper() and not variable.value.start.font else []
        for tree in variable.ends or ([variable.index.index] if variable.index else []):
            names = [each for each in names_in(tree) if spell(each.head) not in COUNTERS | usage.habits.counters]
            usage.wholes |= {each.key: each for each in names if spell(each.head) in INDEX_LETTERS}
        if (stated := self.range_of(variable, usage.habits)) and variable.letter not in usage.habits.counters - {"t"}:
            self.ranges[Symbol(Name(variable.name.head).key)] = stated
            usage.wholes |= {each.key: each for each in names_in(parse(standardized(tokenize(stated.values))))}

    def _note_definition(self, usage: Usage, density: WrittenDensity, local: Local) -> None:
        from verify.read.infer.usage import Use

        rule = self.rule_for(density, usage.habits)
        written = _stand_in(density, rule.subjects[0].key.head if rule else density.pattern())
        is_new = written.symbol not in usage.uses
        use = usage.uses.setdefault(written.symbol, Use([written], SCALAR, domain=[]))
        self.stand_ins.add(written.symbol)
        if rule is None or (found := usage.definition_of(written.symbol)) is None:
            return
        own, use.definition = _defined(found), found
        pairs = [*zip(own.variables, density.variables, strict=True)]
        values = [(mine.value, theirs.value) for mine, theirs in pairs if not mine.extent]
        for mine, theirs in (*values, *zip(own.parameters, density.parameters, strict=True)):
            usage.solver.same(usage.of(mine, local), usage.of(theirs, local))
        if is_new:
            usage.scalar(at_its_variable(own, found.body), local)

    def lines(self, usage: Usage) -> Iterator[tuple[str, HasValues | None]]:
        if self.heads:
            yield f"let {', '.join(self.heads)} be {'densities' if len(self.heads) > 1 else 'a density'}", None
        indices = {letter for use in usage.uses.values() for each in use.written for letter in each.index_letters}
        for symbol, fact in self.ranges.items():
            if symbol.key.head not in indices:
                yield rf"let {symbol.key.head} \in {fact.values}", fact


def is_implied(rule: Defining, known: Known, habits: Habits) -> bool:
    """Whether another definition already gives this density, as that of P(t = 1) gives P(t = 0) for a binary t."""
    bracket = rule.written.bracket
    density = whole(bracket.inside) if bracket and rule.parameters == () else None
    other = AnyDensities(known).rule_for(density, habits) if density else None
    return other is not None and other.subjects != rule.subjects


def _defined(rule: Defining) -> WrittenDensity:
    assert rule.written.bracket is not None
    found = whole(rule.written.bracket.inside)
    assert found is not None
    return found


def _parameters(script: t.Script) -> list[t.Tree]:
    """A small Latin letter is a label, unless it counts."""
    named = parameters_in(script)
    return [each for each in named if each.start.text.startswith("\\") or each.start.text in "ijktw" or each.start.font]


def fit_one_joint(tree: t.Tree, heads: set[str], densities: AnyDensities, habits: Habits) -> bool:
    """Whether they are all marginals over a fixed list of variables, so that a model can give them values."""
    found = [each for each in densities_in(tree) if each.head in heads]
    spelled = "".join(texts(tree.tokens))
    listed = [each for density in found for each in density.variables]
    summed = set(re.findall(r"\\(?:sum|prod)_\{([a-z])", spelled))
    labels = {token.text for each in found for script in each.scripts for token in script.tokens}
    labels |= {token.text for each in listed for script in each.name.scripts for token in script.tokens}
    if re.search(r"\\nabla|\\partial|\\frac\{d|\\dots|\(\\cdot", spelled) or labels & summed or not heads <= {*"pqPQ"}:
        return False
    if isinstance(tree, t.Related) and {"<", ">", r"\ne"} & {*texts(tree.signs)}:  # one joint density is positive
        return False
    if any(each.extent or (each.is_set and not is_literal(each.value)) for each in listed):
        return False
    if len({(each.stem, *each.place) for each in listed}) > len({each.stem for each in listed}):
        return False
    if any(len({each.stem for each in density.variables}) < len(density.variables) for density in found):
        return False
    if any(not all(isinstance(part, t.Letter) for part in each.parameters) for each in found):
        return False
    if any(densities.rule_for(each, habits) for each in found) or any(
        densities.range_of(each, habits) for each in listed
    ):
        return False
    outside = list(_outside(tree, heads))
    if not AVERAGED.search(spelled) and not re.search(r"[HI][(\[]", spelled):
        return not outside
    names, letters = {str(each.name) for each in listed}, {each.letter for each in listed}
    shown = [each for each in outside if spell(each.head) in letters]
    if any(str(each).rstrip("'") not in names for each in shown) or (TRAJECTORY in letters and outside):
        return False
    has_arrays = re.search(r"\^\{(?:T|\\top)\}|\\mathcal\{N\}", spelled) or any(each.font for each in shown)
    return not (shown and has_arrays)


def _outside(tree: t.Tree, heads: set[str]) -> Iterator[Name]:
    """The names that stand in no density and in no differential, with their subscripts."""
    row = Spine(spine(tree))
    while (item := row.item()) is not None:
        found = written_density(ahead := Spine(row.items, row.place))
        if found and found.head in heads:
            row.place = ahead.place
        elif row.peek() in ("d", r"\mathrm{d}") and isinstance(row.item(1), t.Letter):
            row.place += 2
        elif isinstance(row.take(), t.Letter):
            scripts = Spine(row.items, row.place).scripts()
            yield Name(item.tokens, tuple(each for each in scripts if each.mark.text == "_" or is_label(each)))
        elif not (isinstance(item, t.Script) and item.mark.text == "_"):
            for child in item.children:
                yield from _outside(child, heads)
