"""The lines that one link needs: its symbols' types, the definitions behind them, and the hypotheses on them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from verify.read import vocabulary as v
from verify.read.context.scope import Scope
from verify.read.errors import Mismatch
from verify.read.infer.chance import Chance
from verify.read.infer.declaring import Declaring, Line
from verify.read.infer.drawn import OfChance
from verify.read.infer.facts import Assuming, Defining, Known, Start
from verify.read.infer.index_ranges import runs_past
from verify.read.infer.randomness import Randomness
from verify.read.infer.sandwiches import sandwiched
from verify.read.infer.shaping import solved
from verify.read.infer.symbols import Calls, Habits, Symbol, Written, looks_like_a_function, name_source, source
from verify.read.infer.usage import Usage, Use
from verify.read.shapes.solver import Form
from verify.read.syntax.links import Link
from verify.read.syntax.parser import parse
from verify.read.syntax.tree import Related, Tree
from verify.read.tex.tokens import texts
from verify.terms import SCALAR

IDENTITY = re.compile(r"(?:\\boldsymbol\{I\}|(?<![A-Za-z\\{])I)(?![_A-Za-z(])")
MOST_HYPOTHESES = 12
MOST_DEFINITIONS = 12


@dataclass
class Passage:
    """What the formulas of one section say together."""

    calls: Calls = field(default_factory=Calls)
    forms: Mapping[Symbol, Form] = field(default_factory=dict)


@dataclass(frozen=True)
class Proposal:
    lines: list[Line]
    usage: Usage


@dataclass
class Proposer:
    link: Link
    scope: Scope
    habits: Habits
    known: Known
    passage: Passage
    display: Calls  # of the whole formula that the link is in
    is_sparing: bool = False  # only what has to be random is

    def proposal(
        self,
        definition_of: Callable[[Symbol], Defining | None],
        *,
        without: Collection[Assuming] | None = (),
        as_scalars: bool = False,
    ) -> Proposal:
        """`without` names the hypotheses to leave out, and None leaves out all. Raises `Unreadable`."""
        self.scope.steps = 0

        def bounded(symbol: Symbol) -> Defining | None:
            count = sum(use.definition is not None for use in usage.uses.values())
            is_used = symbol in usage.uses and usage.uses[symbol].definition is not None
            return definition_of(symbol) if is_used or count < MOST_DEFINITIONS else None

        usage = Usage(self.scope, habits=self.habits, is_function=self.is_function, definition_of=bounded)
        usage.chance = Chance.of(self.link.tree, self.habits, self.known)
        usage.randomness = Randomness.of(self.link.tree, self.habits, self.known, is_sparing=self.is_sparing)
        usage.may_omit_arguments = not {r"\partial", r"\nabla", "d"}.isdisjoint(texts(self.link.tokens))
        conditions = [each.tree for each in self.link.conditions if v.DOTS not in texts(each.tokens)]
        trees = [self.link.tree, *map(parse, self.link.premises)]
        usage.all_of([*trees, *(each for each in conditions if isinstance(each, Related))])
        for use in usage.uses.values():  # before a hypothesis on another sense of a bold letter can make it a scalar
            if use.first.name.font and usage.solver.is_scalar(use.shape) is None:
                usage.solver.not_scalar(use.shape)
        if not as_scalars:
            self._note_matrices(usage)
        hypotheses = [] if without is None else self._hypotheses(usage, without)
        if (solver := solved(usage, self.known, self.passage.forms, as_scalars=as_scalars)) is None:
            raise Mismatch("no shapes fit all the uses of its symbols", self.link.sign)
        definitions = [use.definition for use in usage.uses.values() if use.definition]
        trees += [*conditions, *(each.body for each in definitions), *(t for each in hypotheses for t in each.trees)]
        trees += [each.law for each in usage.randomness.laws]
        declaring = Declaring(usage, solver, self.known, {token.text for tree in trees for token in tree.tokens})
        lets = declaring.lines()
        optima = {symbol for each in hypotheses if each.text.startswith("let") for symbol in each.subjects}
        lines = [
            *(line for line in lets if line.symbol not in optima and not usage.chance.declares(line.symbol)),
            *(Line(*each) for each in usage.chance.lines(usage)),
            *(Line(text, fact, fact.subjects[0]) for text, fact in usage.randomness.law_lines()),
            *(_defining(use, use.definition, declaring) for use in usage.uses.values() if use.definition),
            *(Line(each.text, each) for each in hypotheses),
        ]
        return Proposal(lines, usage)

    def _note_matrices(self, usage: Usage) -> None:
        """Before "A > 0" can make a number of the A of xᵀAy."""
        for written in sandwiched(self.link.tree, self.habits, self.passage.forms):
            use, typed = usage.uses.get(written.symbol), self.known.typed(written.symbol)
            is_said = typed is not None and (typed.shape == SCALAR or typed.form == "scalar")
            if use is not None and use.definition is None and not is_said:
                usage.solver.propagate()
                trial = usage.solver.copy()
                trial.require(use.shape, "matrix")
                trial.propagate()
                usage.solver = trial if trial.clashes == usage.solver.clashes else usage.solver

    def is_function(self, written: Written) -> bool:
        """The nearest evidence decides whether the bracket after a letter holds an argument or a factor."""
        symbol, typed = written.symbol, self.known.typed(written.symbol)
        own = Calls().learn([written]).says(symbol)
        if own is None and (own := self.display.says(symbol)) is False:
            own = None if any(each.parameters for each in self.known.definitions(symbol)[:1]) else own
        if own is not None:
            return own
        for definition in self.known.definitions(symbol)[:1]:
            if definition.parameters is not None or not self.known.is_far(definition):
                return definition.parameters is not None
        if typed is not None and (typed.is_function or not self.known.is_far(typed)):
            return typed.is_function
        said = self.passage.calls.says(symbol)
        return not written.rest and (looks_like_a_function(written) if said is None else said)

    def _hypotheses(self, usage: Usage, without: Collection[Assuming]) -> list[Assuming]:
        """Those on its symbols, and those on the symbols that these bring in."""
        found: dict[Assuming, None] = {}
        for _ in range(2):
            present = set(usage.uses) | usage.declared_symbols
            candidates = {each: None for symbol in sorted(present) for each in self.known.hypotheses(symbol)}
            for each in sorted(candidates, key=lambda each: -each.number):
                bears = each.is_bound or each.is_class or each.place.is_stated or len(each.mentions - present) < 2
                bears = usage.randomness.bears(each) if isinstance(each, OfChance) else bears
                if isinstance(each, Start):
                    bears = each.first not in present and r"\sum" in texts(self.link.tokens)
                if each.last and not self.known.is_trusting:
                    bears = bears and not runs_past(self.link.tree, self.habits, each)
                is_new = each not in found and each not in without and len(found) < MOST_HYPOTHESES
                if bears and is_new and each.place.formula is not self.known.here.formula and _fits(usage, each):
                    found[each] = None
        return sorted(found, key=lambda each: each.number)


def _defining(use: Use, definition: Defining, declaring: Declaring) -> Line:
    """A function that stands without its arguments, as in ∂L/∂w, is an abbreviation."""
    is_bare = definition.parameters is not None and use.domain is None
    text = f"define {name_source(definition.written.name)} = {source(definition.body.tokens)}"
    text = text if is_bare else definition.text
    if size := declaring.size_of_identity(use):
        text = IDENTITY.sub(lambda found: f"{found[0]}_{{{size}}}", text)
    return Line(text, definition, definition.subjects[0])


def _fits(usage: Usage, hypothesis: Assuming) -> bool:
    """Adds what it says of shapes, unless it speaks of its symbols in another sense."""
    subject = usage.uses.get(hypothesis.subjects[0])
    if subject is not None and not hypothesis.trees and (subject.domain is not None) != hypothesis.is_class:
        return False
    if hypothesis.is_class and subject is not None and subject.domain is None:
        return False
    usage.solver.propagate()
    saved = usage.solver.copy(), dict(usage.uses)
    roles = {symbol: use.domain is None for symbol, use in usage.uses.items()}
    for tree in hypothesis.trees:
        _add(usage, tree, hypothesis)
    if subject is not None and hypothesis.is_square:
        usage.solver.unify(*subject.shape)
    usage.solver.propagate()
    changed = [usage.uses[symbol] for symbol, role in roles.items() if role != (usage.uses[symbol].domain is None)]
    if usage.solver.clashes == saved[0].clashes and not changed:
        return True
    usage.solver, usage.uses = saved
    for use in changed:
        use.domain = None
    return False


def _add(usage: Usage, tree: Tree, hypothesis: Assuming) -> None:
    if hypothesis.is_class or (hypothesis.is_bound and not isinstance(tree, Related)):
        usage.scalar(tree, {})
    else:
        usage.all_of([tree])
