"""What is random in one link, from what the document has said and from how the link uses its symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from verify.read.elaborate.expectations import COMPLEMENTS, spelled_role
from verify.read.elaborate.laws import NAMES, spelled_law, word_ahead
from verify.read.infer import chance, drawn
from verify.read.infer.drawn import DENSITIES, LawName, OfChance, Random
from verify.read.infer.facts import Known
from verify.read.infer.symbols import COUNTERS, Habits, Symbol, Written, source
from verify.read.shapes.constraints import SEPARATORS, Local
from verify.read.syntax import tree as t
from verify.read.syntax.names import Key
from verify.read.syntax.spine import Spine, spine
from verify.read.tex.tokens import texts
from verify.terms import SCALAR, Shape

if TYPE_CHECKING:
    from verify.read.infer.usage import Usage

PARAMETERS = frozenset(
    {*"abcknN", *(rf"\{each}" for each in ["mu", "sigma", "theta", "alpha", "beta", "gamma", "lambda", "eta", "Sigma"])}
)
MOMENTS = ("mean", "variance", "covariance", "correlation")
WITH_GAMMA = re.compile(r"(?<!\\)\b(?:Ga|Beta|Exp|Pois)|\\Gamma\(")
ORDERS = {"<", ">", r"\le", r"\ge"}


@dataclass
class Randomness:
    known: Known | None = None
    names_laws: bool = False  # each p and q of the link stands for a named law
    has_events: bool = False
    has_gamma: bool = False
    is_sparing: bool = False  # only what has to be random is
    is_about: bool = False  # it has an expectation, a probability or a law
    depth: int = 0  # of the expectations around what is being read
    averaged: list[Written] = field(default_factory=list)
    outside: set[Symbol] = field(default_factory=set)
    alone: set[Symbol] = field(default_factory=set)  # an expectation has nothing else to average
    certain: set[Symbol] = field(default_factory=set)  # drawn from a law, or conditioned on
    parameters: set[Symbol] = field(default_factory=set)  # of laws
    events: set[Symbol] = field(default_factory=set)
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
        return Randomness(known, names_laws, has_events, has_gamma, is_sparing)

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
        if symbol in self.certain or not self.is_about:
            return symbol in self.certain
        if symbol in self.parameters and not self.said(symbol):
            return False
        if self.said(symbol) or (symbol in self.alone and not (is_outside and written.letter in PARAMETERS)):
            return not (self.is_sparing and is_outside)
        return self.is_averaged(symbol) and not (is_outside or self.is_sparing or written.letter in PARAMETERS)

    def described(self, written: Written) -> tuple[str, Random | None]:
        """How its `let` line ends, and the saying behind that."""
        if not self.is_random(written):
            return " be constant" * self.is_averaged(written.symbol), None
        said = self.said(written.symbol)
        sample = max((each for each in said if each.sample), key=lambda each: each.sample == "i.i.d.", default=None)
        if sample and written.index is not None:
            return f" be random, {sample.sample}", sample
        return " be random", next(iter(said), None)

    def bears(self, fact: OfChance) -> bool:
        return self.is_about and self.known is not None and drawn.still_holds(self.known, fact)

    def law(self, written: Written) -> LawName | None:
        return drawn.law_named(self.known, written) if self.known and self.names_laws else None

    def law_lines(self) -> Iterator[tuple[str, LawName]]:
        return ((f"let {each.name} be the law {source(each.law.tokens)}", each) for each in self.laws)


def _densities_in(tree: t.Tree, habits: Habits) -> Iterator[Written]:
    row = Spine(spine(tree))
    while (item := row.item()) is not None:
        if isinstance(item, t.Letter) and row.peek() in DENSITIES:
            written = habits.take(Spine(row.items, row.place))
            yield from [written] if written.bracket and not _is_a_bound(written.bracket.inside) else []
        for child in row.take().children:
            yield from _densities_in(child, habits)


def _is_a_bound(inside: t.Tree) -> bool:
    return any(isinstance(each, t.Related) and ORDERS & {*texts(each.signs)} for each in t.subtrees(inside))


def drawn_from(usage: Usage, tree: t.Tree, local: Local) -> Shape | None:
    """Of X ∼ law."""
    if not isinstance(tree, t.Related) or texts(tree.signs) != [r"\sim"]:
        return None
    if (shape := _whole_law(usage, tree.sides[1], local)) is None:
        return None
    state, subject = usage.randomness, tree.sides[0]
    state.is_about = True
    stacked = t.items(subject.inside) if isinstance(subject, t.Group) else []
    shapes = _averaged(usage, stacked or [subject], local)
    written = list(usage.habits.occurrences(subject))
    state.certain |= {each.symbol for each in written if len(written) == max(len(stacked), 1)}
    for each in shapes:
        usage.solver.same(each, SCALAR if stacked[1:] else shape)
    return SCALAR


def factor(usage: Usage, row: Spine, local: Local) -> Shape | None:
    """The shape of the expectation, probability, law or divergence of laws here, which is then passed."""
    item = row.item()
    if isinstance(item, t.Group) and row.peek() == r"\langle" and len(t.items(item.inside)) == 1:
        row.take()
        below = [row.take()] if row.next_script.startswith("_") else []
        return _moment(usage, Spine([*below, item]), "mean", local)
    if not isinstance(item, t.Letter | t.Operator | t.Command) or usage.naming(row, local) is not None:
        return None
    if _law(usage, row, local) is not None or _special(usage, row, local):
        return SCALAR
    role, count = spelled_role(row)
    ahead = Spine(row.items, row.place + count)
    if role in MOMENTS and _is_an_operator(usage, row, count):
        row.place = ahead.place
        return _moment(usage, row, role, local)
    if not role or not isinstance(group := ahead.item(), t.Group):
        return None
    if role == "probability" and _probability(usage, group.inside, local):
        row.place = ahead.place + 1
        return SCALAR
    if role in ("divergence", "entropy") and _of_laws(usage, group.inside, local):
        row.place = ahead.place + 1
        return SCALAR
    return None


def _special(usage: Usage, row: Spine, local: Local) -> bool:
    """Γ(a) and ψ(a) are the gamma and digamma functions where the text has a law that brings them."""
    state = usage.randomness
    if row.peek() not in (r"\Gamma", r"\psi") or row.peek(1) != "(" or not state.has_gamma:
        return False
    if usage.definition_of(usage.habits.take(Spine(row.items, row.place)).symbol) is not None:
        return False
    row.take()
    usage.scalar(row.bracketed(), local)
    return True


def _is_an_operator(usage: Usage, row: Spine, count: int) -> bool:
    """A plain E or V may be an energy or a value, unless it is applied to what looks random."""
    if count > 1 or row.peek() not in ("E", "V") or row.here.font:
        return True
    written = usage.habits.take(Spine(row.items, row.place))
    if written.bracket is None or usage.definition_of(written.symbol) is not None:
        return False
    inside = list(usage.habits.occurrences(written.bracket.inside))
    is_said = any(usage.randomness.said(each.symbol) for each in inside)
    if row.peek() == "V":
        return is_said
    is_listed = len(t.items(written.bracket.inside)) > 1
    has_capital = any(each.letter in ("X", "Y", "Z", r"\bar{X}") for each in inside)
    return written.bracket.start.text == "[" or (not is_listed and (is_said or has_capital))


def _law(usage: Usage, row: Spine, local: Local) -> Shape | None:
    """A law, by its own name or by one that stands for it. The shape is that of a value."""
    if not isinstance(row.item(), t.Letter):
        return None
    word, count = word_ahead(row)
    if word in NAMES and isinstance(group := row.item(count), t.Group) and row.peek() != r"\Gamma":
        is_at_a_value = len(t.items(group.inside, ("|", ";"))) == 2
        if (len(word) > 1 and word != "Exp") or row.peek() != word[0] or is_at_a_value:
            row.place += count + 1
            return _parameters(usage, NAMES[word], group.inside, local)
    written = usage.habits.take(ahead := Spine(row.items, row.place))
    if (named := usage.randomness.law(written)) is None or written.bracket is None:
        return None
    row.place = ahead.place + 1
    shape = _named(usage, named, local)
    return usage.solver.same(shape, usage.of(t.items(written.bracket.inside, SEPARATORS)[0], local))


def _parameters(usage: Usage, name: str, inside: t.Tree, local: Local) -> Shape:
    parts = t.items(inside, SEPARATORS)
    if name == "Uniform" and isinstance(parts[-1], t.Group):
        parts = t.items(parts[-1].inside)
        ends = parts[-1].tokens if parts[2:] else ()
        usage.wholes |= {each.name.key: each.name for each in usage.habits.occurrences(parts[-1]) if ends}
    state = usage.randomness
    values = [usage.of(each, local) for each in parts[: len(parts) > 2 and name == "Normal"]]
    *means, spread = (usage.of(each, local) for each in parts[len(values) :])
    is_at_a_value = isinstance(inside, t.Listed) and "," not in texts(inside.signs)
    state.parameters |= {each.symbol for part in parts[is_at_a_value:] for each in usage.habits.occurrences(part)}
    if name != "Normal":
        for shape in (*means, spread):
            usage.solver.same(shape, SCALAR)
        return SCALAR
    for shape in (*values, *means):
        usage.solver.same(shape, (spread[0], 1))
    usage.solver.unify(*spread)
    if any(each.is_capital for each in usage.habits.occurrences(parts[-1]) if each.letter not in "NLT"):
        usage.normed.append((spread[0], 1))
    return spread[0], 1


def _named(usage: Usage, named: LawName, local: Local) -> Shape:
    state, known = usage.randomness, spelled_law(named.law)
    assert known is not None
    state.laws[named] = None
    shape = _parameters(usage, *known, local)
    typed = state.known.typed(named.drawn) if state.known and named.drawn else None
    if typed and typed.shape:
        usage.solver = usage.solver.preferring(shape, typed.shape)
    return shape


def _is_a_law(usage: Usage, tree: t.Tree) -> LawName | bool:
    row = Spine(spine(tree))
    if spelled_law(tree) or not isinstance(row.item(), t.Letter):
        return spelled_law(tree) is not None
    written = usage.habits.take(row)
    return row.item(written.bracket is not None) is None and (usage.randomness.law(written) or False)


def _whole_law(usage: Usage, tree: t.Tree, local: Local) -> Shape | None:
    if isinstance(named := _is_a_law(usage, tree), LawName):
        return _named(usage, named, local)
    known = spelled_law(tree)
    return _parameters(usage, *known, local) if known else None


def _of_laws(usage: Usage, inside: t.Tree, local: Local) -> bool:
    sides = t.items(inside, (r"\|", "|", ","))
    sides = [inside] if _is_a_law(usage, inside) else sides
    if not all(_is_a_law(usage, each) for each in sides):
        return False
    shape = usage.solver.shape()
    for each in sides:
        usage.solver.same(shape, _whole_law(usage, each, local) or shape)
    return True


def _subscript(usage: Usage, below: t.Tree, local: Local) -> bool:
    """Whether it names a law or a density, and so binds what is averaged."""
    *variable, law = below.sides if isinstance(below, t.Related) else (below,)
    if (shape := _whole_law(usage, law, local)) is not None:
        bracket = spine(law)[-1]
        variable = variable or (t.items(bracket.inside, SEPARATORS)[:1] if isinstance(bracket, t.Group) else [])
        for each in variable:
            usage.solver.same(shape, usage.of(each, local))
        return True
    if chance.averages_over(usage, below, local):
        return True
    state = usage.randomness
    subject, *conditions = t.items(variable[0] if variable else law, ("|",))
    for each in conditions:
        _condition(usage, each, local)
    for each in t.items(subject):
        for written in usage.habits.occurrences(each):
            if state.said(written.symbol) or variable or written.letter not in PARAMETERS | COUNTERS:
                state.certain.add(written.symbol)
                usage.use(written)
    return False


def _moment(usage: Usage, row: Spine, role: str, local: Local) -> Shape:
    state, scripts = usage.randomness, row.scripts()
    is_bound = any(_subscript(usage, each.body, local) for each in scripts if each.mark.text == "_")
    state.is_about |= not is_bound
    if isinstance(row.item(), t.Group):
        first, *given = t.items(row.bracketed(), ("|",))
        operands = t.items(first)
    else:
        given, operands = [], []
    if not operands and row.item() is None:
        return SCALAR
    if is_bound:
        shapes = [usage.of(each, local) for each in operands] or [usage.factor(row, local)]
    else:
        shapes = _averaged(usage, operands or [row], local)
    for each in given:
        _condition(usage, each, local)
    return shapes[0] if role == "mean" else (shapes[0][0], shapes[-1][0])


def _condition(usage: Usage, given: t.Tree, local: Local) -> None:
    for part in t.items(given):
        subject = part.sides[0] if isinstance(part, t.Related) else part
        usage.randomness.certain |= {written.symbol for written in usage.habits.occurrences(subject)}
        _averaged(usage, [part], local)


def _averaged(usage: Usage, operands: Sequence[t.Tree | Spine], local: Local) -> list[Shape]:
    state, shapes = usage.randomness, []
    state.depth += 1
    try:
        for each in operands:
            start = len(state.averaged)
            shapes.append(usage.factor(each, local) if isinstance(each, Spine) else usage.of(each, local))
            _note_operand(usage, state.averaged[start:])
    finally:
        state.depth -= 1
    return shapes


def _note_operand(usage: Usage, inside: list[Written]) -> None:
    state = usage.randomness
    sampled = {n for each in inside for n in each.index_letters if state.said(Symbol(Key(n))) and n not in usage.bound}
    for letter in sorted(sampled):
        usage.of(drawn.tree_of(letter), {})
    values = {each.symbol: each for each in inside if (use := usage.uses[each.symbol]).domain is None}
    values = {symbol: each for symbol, each in values.items() if usage.uses[symbol].definition is None}
    likely = [symbol for symbol, each in values.items() if each.letter not in PARAMETERS] or list(values)
    state.alone |= set(likely) if len(likely) == 1 and not sampled and not any(map(state.said, values)) else set()
    for symbol, written in values.items():
        use, typed = usage.uses[symbol], state.known.typed(symbol) if state.known else None
        if written.is_capital and state.is_random(written) and not (use.is_array or typed):
            usage.numbers.append(use.shape)  # a random variable, and no matrix


def _probability(usage: Usage, inside: t.Tree, local: Local) -> bool:
    """P(X = x) is a density's, unless X has a named law."""
    state, written = usage.randomness, list(usage.habits.occurrences(inside))
    relations = [each for each in t.subtrees(inside) if isinstance(each, t.Related)]
    if state.has_events and not relations and written and all(each.is_capital for each in written):
        state.is_about = True
        for each in written:
            state.events.add(each.symbol)
            state.certain.add(each.symbol)
            usage.solver.same(usage.use(each).shape, SCALAR)
        return True
    stated = (fact for each in written for fact in state.known.hypotheses(each.symbol)) if state.known else ()
    if not relations or not (_is_a_bound(inside) or any(isinstance(each, OfChance) and each.is_law for each in stated)):
        return False
    state.is_about = True
    _averaged(usage, relations, local)
    return True
